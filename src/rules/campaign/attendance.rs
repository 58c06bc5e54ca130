//! Players who have only just come, and players who have drifted away.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{Board, Campaign};
use crate::ranges::{COUNT, range};
use tercio_ids::{PieceId, UserId};

/// A newcomer commands an army, and knows only what that army sees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Probation {
    /// It ends when they have played so many more turns, or are let in.
    Turns(#[garde(custom(range(COUNT)))] u32),
    UntilLetIn,
}

impl Campaign {
    /// The player for whom the bot keeps an army while they are away.
    pub fn absent_player_of(&self, army: PieceId) -> Option<UserId> {
        let mut absent = self.course.absent.iter();
        let (player, _) = absent.find(|(_, armies)| armies.contains(&army))?;
        Some(*player)
    }
}

impl Board<'_> {
    pub fn is_on_probation(self, player: UserId) -> bool {
        self.fog && !self.campaign.is_over() && self.campaign.course.probation.contains_key(&player)
    }

    /// Whether an army's player shares all that its faction knows.
    pub fn is_trusted(self, army: PieceId) -> bool {
        let player = self.army(army).player;
        !player.is_some_and(|player| self.is_on_probation(player))
    }

    /// Whether the player of `army` may know of `other`, where the army's faction does.
    pub fn is_told_of(self, army: PieceId, other: PieceId) -> bool {
        if self.is_trusted(army) {
            return true;
        }
        let (own, post) = (self.army(army), self.post(army));
        match self.sighting(post.faction, other) {
            Some(seen) => {
                seen.in_sight
                    && !post.mustering
                    && self.map.map_or(seen.at == post.at, |_| {
                        post.at.distance(seen.at) <= self.sight_range(own)
                    })
            }
            None => (self.armies.get(&other)).is_some_and(|other| other.player == own.player),
        }
    }
}
