//! One roll a player: when a player may raise an army, and with what.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{Board, Campaign};
use crate::army::Army;
use crate::book::Rulebook;
use crate::percent_of;
use crate::ranges::{COUNT, range};
use tercio_ids::UserId;

/// What a player has had and lost in this war.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
pub struct Career {
    /// The funds of their first army.
    #[garde(skip)]
    pub funds: u32,
    /// The armies that they raised, or 1 if they only took over a free one. Detachments do not count.
    #[garde(custom(range(COUNT)))]
    pub armies: u32,
    /// The Cost of the armies that they have lost, since they last came back.
    #[garde(skip)]
    pub lost: u32,
    /// The Cost of what they disbanded or passed to others, less what others passed to them.
    #[garde(skip)]
    pub given_up: u32,
    /// The turn in which they last came back.
    #[garde(inner(custom(range(COUNT))))]
    pub returned: Option<u32>,
}

/// A player's right to a new army.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entitlement {
    FirstRoll,
    /// From this turn on, with these funds.
    Comeback {
        turn: u32,
        funds: u32,
    },
    Spent,
}

impl Career {
    fn count_as_first(&mut self, rules: &Rulebook, army: &Army) {
        if self.armies == 0 && army.origin.is_none() {
            // Its stipend bounds what loot may have added to its funds.
            let funds = (army.cost(rules) + army.treasury).min(army.stipend);
            (self.armies, self.funds) = (1, funds);
        }
    }
}

impl Campaign {
    /// The career of an army's player. An army that was not seen to come to them counts as their first.
    fn career_behind(&mut self, rules: &Rulebook, army: &Army) -> Option<&mut Career> {
        let is_known = self.careers.get(&army.player?).is_some();
        let career = self.careers.edit(army.player?);
        if !is_known {
            career.count_as_first(rules, army);
        }
        Some(career)
    }

    pub fn note_raised(&mut self, player: UserId, funds: u32, entitlement: Entitlement) {
        let turn = self.turn();
        let career = self.careers.edit(player);
        if career.armies == 0 {
            career.funds = funds;
        }
        match entitlement {
            Entitlement::Comeback { .. } => career.returned = Some(turn),
            Entitlement::FirstRoll | Entitlement::Spent => career.armies += 1,
        }
        (career.lost, career.given_up) = (0, 0);
    }

    /// An army leaves its player other than by defeat, and goes to `heir`, if any.
    pub fn note_handover(&mut self, rules: &Rulebook, army: &Army, heir: Option<UserId>) {
        if army.player == heir {
            return;
        }
        if let Some(career) = self.career_behind(rules, army) {
            career.given_up = career.given_up.saturating_add(army.cost(rules));
        }
        if let Some(heir) = heir {
            let career = self.careers.edit(heir);
            // Another player's gift comes unasked, so it does not use up the roll.
            if army.player.is_none() {
                career.count_as_first(rules, army);
            }
            career.given_up = career.given_up.saturating_sub(army.cost(rules));
        }
    }

    pub(super) fn note_loss(&mut self, rules: &Rulebook, army: &Army) {
        if let Some(career) = self.career_behind(rules, army) {
            career.lost = career.lost.saturating_add(army.cost(rules));
        }
    }
}

impl Board<'_> {
    /// `rolls` is how many armies a player of this war may have.
    pub fn entitlement(self, player: UserId, rolls: u32) -> Entitlement {
        let beaten = self.campaign.course.beaten.get(&player);
        let career = match self.campaign.careers.get(&player) {
            Some(career) => career.clone(),
            None => Career {
                armies: beaten.is_some().into(),
                ..Career::default()
            },
        };
        if career.armies < rolls {
            return Entitlement::FirstRoll;
        }
        // Otherwise a player could pass on all but one unit, lose that, and be given a new army.
        let Some(beaten) = beaten.filter(|_| career.lost >= career.given_up) else {
            return Entitlement::Spent;
        };
        let numbers = &self.rules.campaign.victory;
        let again = career
            .returned
            .map_or(0, |turn| turn + numbers.comeback_weeks);
        let funds = career.funds.max(self.rules.raising.funds.min() as u32);
        Entitlement::Comeback {
            turn: again.max(beaten.week + 1),
            funds: percent_of(funds, numbers.comeback_funds_percent),
        }
    }
}
