//! An army in the hands of a player who did not raise it.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::Army;
use crate::book::Rulebook;
use crate::share_of;
use tercio_ids::UserId;

/// Who raised an army that has changed hands, and how much of it another player must leave standing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Loan {
    /// `None` for a GM.
    #[garde(dive)]
    pub raised_by: Option<UserId>,
    /// Half of the army's Cost when it changed hands.
    #[garde(skip)]
    pub least_cost: u32,
    /// Half of the army's maximum Health at that time.
    #[garde(skip)]
    pub least_health: u32,
}

impl Loan {
    /// Takes off the share of `part`, which has been detached from `whole`.
    pub(super) fn split(&mut self, rules: &Rulebook, part: &Army, whole: &Army) -> Self {
        let least_cost = share_of(self.least_cost, part.cost(rules), whole.cost(rules));
        let least_health = share_of(self.least_health, part.max_health, whole.max_health);
        self.least_cost -= least_cost;
        self.least_health -= least_health;
        Self {
            least_cost,
            least_health,
            ..*self
        }
    }

    /// The loan of two armies that merge. One that several have raised answers to a GM alone.
    pub(super) fn merged(senior: Option<Self>, junior: Option<Self>) -> Option<Self> {
        let (Some(senior), Some(junior)) = (senior, junior) else {
            return senior.or(junior);
        };
        Some(Self {
            raised_by: senior
                .raised_by
                .filter(|_| senior.raised_by == junior.raised_by),
            least_cost: senior.least_cost.saturating_add(junior.least_cost),
            least_health: senior.least_health.saturating_add(junior.least_health),
        })
    }
}

impl Army {
    /// Whether `player`, or with `None` a GM, raised this army.
    pub fn was_raised_by(&self, player: Option<UserId>) -> bool {
        self.loan.map_or(self.player, |loan| loan.raised_by) == player
    }

    pub fn hand_to(&mut self, rules: &Rulebook, player: Option<UserId>) {
        let half = self.cost(rules) / 2;
        let loan = self.loan.get_or_insert(Loan {
            raised_by: self.player,
            least_cost: 0,
            least_health: 0,
        });
        loan.least_cost = loan.least_cost.max(half);
        loan.least_health = loan.least_health.max(self.max_health / 2);
        if loan.raised_by == player {
            self.loan = None;
        }
        // The plan was the old player's word, and would fight the new one's rounds unasked.
        (self.player, self.plan, self.rolled_enemy) = (player, None, false);
    }
}
