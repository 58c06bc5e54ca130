//! Alliances and truces. Factions that have neither are hostile.

use std::collections::BTreeSet;
use std::fmt;

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{BoardEditor, Campaign, PublicEvent};
use crate::ids::{FactionId, UserId};
use crate::ranges::{COUNT, range};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    War,
    /// To the end of this turn.
    Truce(#[garde(custom(range(COUNT)))] u32),
    Alliance,
}

/// Completes a sentence that begins with two factions. Refusals use it as well as cards.
impl fmt::Display for Relation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::War => write!(out, "are at war"),
            Self::Truce(until) => write!(out, "keep a truce to the end of turn {until}"),
            Self::Alliance => write!(out, "are allies"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Pact {
    /// The faction that proposed the pact, then the other.
    #[garde(skip)]
    pub between: [FactionId; 2],
    #[garde(dive)]
    pub stance: Relation,
    /// Set on a truce that a parley has won. The second faction may refuse it until the next turn resolves.
    #[garde(dive)]
    pub refusable_by: Option<UserId>,
}

/// A pact that some of a faction's players want.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Motion {
    /// The voters' faction is the first of the pact's two.
    #[garde(dive)]
    pub pact: Pact,
    #[garde(dive)]
    pub ayes: BTreeSet<UserId>,
    /// The turn of the first vote. A motion that is not yet an offer lapses when the next turn resolves.
    #[garde(custom(range(COUNT)))]
    pub week: u32,
}

impl Pact {
    pub fn binds(&self, a: FactionId, b: FactionId) -> bool {
        self.between == [a, b] || self.between == [b, a]
    }
}

impl Campaign {
    pub fn stance(&self, a: FactionId, b: FactionId) -> Relation {
        if a == b {
            return Relation::Alliance;
        }
        let pact = self.course.pacts.iter().find(|pact| pact.binds(a, b));
        pact.map_or(Relation::War, |pact| pact.stance)
    }

    /// One faction, or allies.
    pub fn are_friends(&self, a: FactionId, b: FactionId) -> bool {
        self.stance(a, b) == Relation::Alliance
    }

    pub fn are_hostile(&self, a: FactionId, b: FactionId) -> bool {
        self.stance(a, b) == Relation::War
    }
}

impl BoardEditor<'_> {
    /// Replaces whatever held, or was offered, between two factions.
    pub fn seal(&mut self, pact: Pact) {
        let (course, [a, b]) = (self.campaign.course.edit(), pact.between);
        course.offers.retain(|offer| !offer.binds(a, b));
        course.motions.retain(|motion| !motion.pact.binds(a, b));
        course.pacts.retain(|old| !old.binds(a, b));
        course
            .pacts
            .extend((pact.stance != Relation::War).then_some(pact));
        self.announce(PublicEvent::Pact(self.board().pact_terms(&pact)));
    }

    pub(super) fn end_truces(&mut self) {
        let (course, week) = (&self.campaign.course, self.campaign.turn());
        let is_over = |pact: &Pact| matches!(pact.stance, Relation::Truce(until) if until <= week);
        for pact in course
            .pacts
            .iter()
            .copied()
            .filter(is_over)
            .collect::<Vec<_>>()
        {
            self.seal(Pact {
                stance: Relation::War,
                ..pact
            });
        }
        let course = self.campaign.course.edit();
        course.offers.retain(|offer| !is_over(offer));
        course.motions.retain(|motion| {
            (motion.week >= week || course.offers.contains(&motion.pact)) && !is_over(&motion.pact)
        });
    }
}
