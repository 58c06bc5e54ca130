//! A stand-alone brigade, for a game with miniatures.

use garde::Validate;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::{MAX_DISORDER, Order, Orders};
use crate::ranges::{COUNT, MAX_LABEL, items, line, range};
use tercio_ids::{ChannelId, PieceId, UserId};

pub const MAX_BATTALIONS: u32 = 40;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Formation {
    #[default]
    Line,
    Column,
    Square,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Battalion {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    #[garde(custom(range(0..=MAX_DISORDER.into())))]
    pub disorder: u32,
    #[garde(skip)]
    pub formation: Formation,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Brigade {
    pub id: PieceId,
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    #[garde(dive)]
    pub player: Option<UserId>,
    /// Without one, each player's brigades are a side.
    #[garde(inner(custom(line(MAX_LABEL))))]
    pub side: Option<String>,
    /// The brigades of one channel share their rounds.
    pub channel: ChannelId,
    #[garde(custom(range(1..=100)))]
    pub command: u32,
    #[garde(custom(range(0..=100)))]
    pub aides: u32,
    #[garde(dive, custom(items(1..=MAX_BATTALIONS as usize)))]
    pub battalions: Vec<Battalion>,
    /// The rounds that are over.
    #[garde(custom(range(COUNT)))]
    pub rounds: u32,
    /// The brigade's place among this round's activations, from 1; 0 until it activates.
    #[garde(custom(range(COUNT)))]
    pub activated: u32,
    #[garde(dive)]
    pub orders: Option<Orders>,
}

impl Brigade {
    pub fn command_dice(&self) -> u32 {
        self.command + self.aides
    }

    pub fn has_assigned(&self) -> bool {
        self.orders
            .as_ref()
            .is_some_and(|orders| orders.shares.is_some())
    }

    pub fn is_allied_with(&self, other: &Self) -> bool {
        match (&self.side, &other.side) {
            (None, None) => self.player == other.player,
            (Some(own), Some(other)) => tercio_text::same(own, other),
            _ => false,
        }
    }

    /// Records what the assigned orders do to disorder and formation. The rest happens on the table.
    pub fn carry_out_orders(&mut self) {
        let shares = self.orders.iter().flat_map(|orders| &orders.shares);
        for share in shares.flatten() {
            let battalion = &mut self.battalions[share.given.unit];
            for order in share.orders() {
                match order {
                    Order::Rally => battalion.disorder = 0,
                    Order::Change(formation) | Order::MoveIn(formation) => {
                        battalion.formation = formation
                    }
                    Order::Attack | Order::Fire | Order::Form | Order::Move => {}
                }
            }
        }
    }

    /// The number of rounds that will be over when the brigade next rolls.
    pub fn next_roll(&self) -> u32 {
        self.rounds + u32::from(self.activated > 0)
    }

    pub fn begin_round(&mut self) {
        self.rounds += 1;
        self.activated = 0;
        self.orders = None;
    }

    /// A brigade of another side that must activate before this one may, as the sides take turns.
    pub fn must_wait_for<'a>(&self, table: &[&'a Brigade]) -> Option<&'a Brigade> {
        let activated = table.iter().filter(|other| other.activated > 0);
        let last = activated.max_by_key(|other| other.activated)?;
        let mut waiting = table.iter().filter(|other| other.activated == 0);
        let waiting = waiting.find(|other| !other.is_allied_with(self));
        waiting.copied().filter(|_| last.is_allied_with(self))
    }
}
