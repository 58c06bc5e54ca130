//! How an event refers to armies, factions, places and orders. Each is kept as it was at the time,
//! so the event can be told after an army has been renamed or a map replaced.

use std::fmt;

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{Board, Contact, MAX_STOPS, Pact, Relation, TurnOrder, Verb};
use crate::is_default;
use crate::map::Hex;
use crate::ranges::{MAX_LABEL, MAX_SENTENCE, items, line, text};
use tercio_ids::{BattleId, FactionId, PieceId};

/// An id, and the name that went with it. It displays as the name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct NamedId<Id>(
    #[garde(skip)] pub Id,
    #[garde(custom(line(MAX_LABEL)))] pub String,
);

pub type ArmyRef = NamedId<PieceId>;
pub type BattleRef = NamedId<BattleId>;
pub type FactionRef = NamedId<FactionId>;
pub type PlaceRef = NamedId<Hex>;

impl<Id> fmt::Display for NamedId<Id> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.1.fmt(out)
    }
}

/// Somewhere that an army can stand. It is stored without a tag, as most dispatches hold one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(untagged)]
pub enum Location {
    Hex(#[garde(skip)] Hex),
    Place(#[garde(dive)] PlaceRef),
    /// A place in a war with no map, whose hex is only a number.
    Unmapped {
        #[garde(dive)]
        place: PlaceRef,
    },
    /// The open country of a war with no map.
    Field,
}

/// `Breda (C7)` or `C7`; without a map, `Breda` or `the field`. Refusals use it as well as cards.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hex(hex) => hex.fmt(out),
            Self::Place(NamedId(hex, name)) => write!(out, "{name} ({hex})"),
            Self::Unmapped { place } => place.fmt(out),
            Self::Field => out.write_str("the field"),
        }
    }
}

impl Location {
    /// `at Breda (C7)`, or `in the field`.
    pub fn whereabouts(&self) -> String {
        let word = if *self == Self::Field { "in" } else { "at" };
        format!("{word} {self}")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct PactTerms {
    #[garde(dive)]
    pub between: [FactionRef; 2],
    #[garde(dive)]
    pub stance: Relation,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[garde(skip)]
    pub secret: bool,
}

/// An order, with its target as the army's own side knew it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct OrderSummary(
    #[garde(skip)] pub Verb,
    #[garde(dive)] pub OrderTarget,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub Manner,
);

/// How an order has its army march.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Manner {
    #[garde(dive, custom(items(0..=MAX_STOPS)))]
    pub via: Vec<Location>,
    #[garde(dive)]
    pub with: Option<ArmyRef>,
    #[garde(skip)]
    pub contact: Contact,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum OrderTarget {
    At(#[garde(dive)] Location),
    /// The army's own side holds these walls, and the order is to fortify them.
    Walls(#[garde(dive)] Location),
    Army(#[garde(dive)] ArmyRef),
    /// The army's side has lost all trace of the target.
    UnknownArmy,
    Detachment {
        #[garde(custom(text(MAX_SENTENCE)))]
        troops: String,
        #[garde(inner(custom(text(MAX_LABEL))))]
        name: Option<String>,
    },
    FreeText(#[garde(custom(text(MAX_SENTENCE)))] String),
}

impl Board<'_> {
    pub fn army_ref(self, id: PieceId) -> ArmyRef {
        NamedId(id, self.army(id).name.clone())
    }

    pub fn faction_ref(self, faction: FactionId) -> FactionRef {
        NamedId(faction, self.faction_name(faction).to_owned())
    }

    /// There must be a place at `hex`.
    pub(super) fn place_ref(self, hex: Hex) -> PlaceRef {
        NamedId(hex, self.campaign.places[hex].name.clone())
    }

    pub fn location(self, hex: Hex) -> Location {
        match self.map.map(|map| map.place_at(hex)) {
            Some(Some(place)) => Location::Place(NamedId(hex, place.name.clone())),
            Some(None) => Location::Hex(hex),
            None if self.place(hex).is_some() => Location::Unmapped {
                place: self.place_ref(hex),
            },
            None => Location::Field,
        }
    }

    pub fn pact_terms(self, pact: &Pact) -> PactTerms {
        PactTerms {
            between: pact.between.map(|faction| self.faction_ref(faction)),
            stance: pact.stance,
            secret: pact.secret,
        }
    }

    pub fn order_summary(self, id: PieceId, order: &TurnOrder) -> OrderSummary {
        let post = self.post(id);
        let scene = || self.location(self.scene(post, order).unwrap_or(post.at));
        let target = match (order.verb, order.army()) {
            (Verb::Split, _) => OrderTarget::Detachment {
                troops: order.words.clone(),
                name: order.name.clone(),
            },
            (Verb::Other, _) => OrderTarget::FreeText(order.words.clone()),
            (_, Some(other)) => match self.knowledge(post.faction, other) {
                Some((name, _)) => OrderTarget::Army(NamedId(other, name.to_owned())),
                None => OrderTarget::UnknownArmy,
            },
            (Verb::Fortify, None) if self.has_walls_for(post, order) => OrderTarget::Walls(scene()),
            (_, None) => OrderTarget::At(scene()),
        };
        let friend = |friend| {
            Some(NamedId(
                friend,
                self.knowledge(post.faction, friend)?.0.to_owned(),
            ))
        };
        let manner = Manner {
            via: order.via.iter().map(|stop| self.location(*stop)).collect(),
            with: order.with.and_then(friend),
            contact: order.contact,
        };
        OrderSummary(order.verb, target, manner)
    }
}
