//! The opponent: how the armies without a player spend their gold and their week.
//!
//! They act as a faction. Of other factions they read only the [`Intelligence`], which holds what
//! a player of theirs would see, and they play by the rules that players do.

mod captain;
mod intelligence;
mod odds;
mod pacts;
mod plan;
mod spending;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::captain::Captain;
use self::intelligence::Intelligence;
use self::odds::Forecaster;
use super::numbers::Skill;
use super::week::TurnOrders;
use super::{Board, TurnOrder};
use tercio_ids::{FactionId, PieceId};

/// How well the armies without a player are led.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Opponent {
    Gentle,
    #[default]
    Hard,
}

impl<'a> Board<'a> {
    /// What an army will try this week.
    pub fn intent(self, id: PieceId) -> TurnOrder {
        self.intents_of([id])[&id].clone()
    }

    /// What every army will try this week.
    pub(super) fn intents(self) -> TurnOrders {
        self.intents_of(self.posts().map(|(id, _)| id))
    }

    /// Each faction plans once, however many of its armies are asked after.
    pub fn intents_of(
        self,
        armies: impl IntoIterator<Item = PieceId>,
    ) -> BTreeMap<PieceId, TurnOrder> {
        let (mut plans, mut intents) = (BTreeMap::new(), TurnOrders::new());
        for id in armies {
            let post = self.post(id);
            let order = if self.is_left_to_captain(id) {
                let plan = plans
                    .entry(post.faction)
                    .or_insert_with(|| self.plan(post.faction));
                plan.remove(&id)
            } else {
                post.order.clone()
            };
            intents.insert(id, order.unwrap_or_else(|| self.idle_order(id)));
        }
        intents
    }

    fn is_left_to_captain(self, id: PieceId) -> bool {
        self.post(id).order.is_none() && self.army(id).player.is_none()
    }

    fn skill(self) -> &'a Skill {
        match self.campaign.course.opponent {
            Opponent::Gentle => &self.rules.campaign.opponent.gentle,
            Opponent::Hard => &self.rules.campaign.opponent.hard,
        }
    }

    /// One faction's share of the work that a turn may take.
    fn ration_of(self, work: u32) -> u32 {
        work / (self.campaign.factions.len() as u32).max(2)
    }

    /// An army sees to its own needs, or else takes a part in the faction's errands, or else looks about it.
    fn plan(self, faction: FactionId) -> TurnOrders {
        let intelligence = Intelligence::gather(self, faction);
        let odds = Forecaster::new(self);
        let captain = |id| Captain::new(id, &intelligence, &odds);
        let (mut orders, mut free) = (TurnOrders::new(), Vec::new());
        for (id, post) in self.posts() {
            if post.faction == faction && self.is_left_to_captain(id) {
                match captain(id).pressing_need() {
                    Some(order) => drop(orders.insert(id, order)),
                    None => free.push(id),
                }
            }
        }
        orders.extend(plan::share_out_errands(&intelligence, &odds, &free));
        for id in free {
            if !orders.contains_key(&id) {
                orders.extend(captain(id).own_initiative().map(|order| (id, order)));
            }
        }
        orders
    }
}
