//! Alliances and truces. Factions that have neither are hostile.

use std::collections::BTreeSet;
use std::fmt;

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{BoardEditor, Campaign, FactionEvent, PublicEvent};
use crate::ranges::{COUNT, range};
use tercio_ids::{FactionId, UserId};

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
    /// All others take the two factions to be at war.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[garde(skip)]
    pub secret: bool,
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
    pub fn new(between: [FactionId; 2], stance: Relation, secret: bool) -> Self {
        Self {
            between,
            stance,
            refusable_by: None,
            secret,
        }
    }

    pub fn binds(&self, a: FactionId, b: FactionId) -> bool {
        self.between == [a, b] || self.between == [b, a]
    }
}

impl Campaign {
    pub fn stance(&self, a: FactionId, b: FactionId) -> Relation {
        if a == b {
            return Relation::Alliance;
        }
        self.pact(a, b).map_or(Relation::War, |pact| pact.stance)
    }

    pub fn pact(&self, a: FactionId, b: FactionId) -> Option<Pact> {
        self.course
            .pacts
            .iter()
            .copied()
            .find(|pact| pact.binds(a, b))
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
    /// Replaces whatever held, or was offered, between two factions. All hear of a pact that is not
    /// secret, and a secret one that replaces such a pact looks to them like its breach.
    pub fn seal(&mut self, pact: Pact) {
        let [a, b] = pact.between;
        let was_known = self.campaign.pact(a, b).is_some_and(|old| !old.secret);
        let course = self.campaign.course.edit();
        course.offers.retain(|offer| !offer.binds(a, b));
        course.motions.retain(|motion| !motion.pact.binds(a, b));
        course.pacts.retain(|old| !old.binds(a, b));
        course
            .pacts
            .extend((pact.stance != Relation::War).then_some(pact));
        if !pact.secret {
            self.announce(PublicEvent::Pact(self.board().pact_terms(&pact)));
        } else if was_known {
            let breach = Pact::new(pact.between, Relation::War, false);
            self.announce(PublicEvent::Pact(self.board().pact_terms(&breach)));
        }
    }

    /// [`Self::seal`], with an entry in the diaries of both factions.
    pub fn seal_and_tell(&mut self, pact: Pact) {
        self.seal(pact);
        let terms = self.board().pact_terms(&pact);
        for faction in pact.between {
            self.tell_faction(faction, FactionEvent::Pact(terms.clone()));
        }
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
            self.seal_and_tell(Pact {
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
