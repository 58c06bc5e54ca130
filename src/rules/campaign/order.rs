//! An army's order for the week: what it is, and whether it can be given.

use garde::Validate;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::{Board, Holding, MAX_ARMIES, Post, Sighting};
use crate::ids::{FactionId, PieceId};
use crate::ranges::{MAX_LABEL, MAX_SENTENCE, items, line, text};
use crate::rules::army::parse_troops;
use crate::rules::is_default;
use crate::rules::map::Hex;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    March,
    Sail,
    Forage,
    Rest,
    Hold,
    Fortify,
    Ambush,
    Harass,
    Besiege,
    Assault,
    Sap,
    Sally,
    Parley,
    Loot,
    Split,
    Merge,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Goal {
    Hex(Hex),
    Army(PieceId),
}

/// What an army does about an enemy that it sees in its way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contact {
    #[default]
    Fight,
    Halt,
}

pub const MAX_STOPS: usize = 5;

/// An army first marches to a distant goal, and carries out the order from the week after it arrives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct TurnOrder {
    #[garde(skip)]
    pub verb: Verb,
    /// Without a goal, the order is carried out where the army stands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub goal: Option<Goal>,
    /// The troops to detach, or the free text for the GM.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(custom(text(MAX_SENTENCE)))]
    pub words: String,
    /// The detachment's name.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(inner(custom(line(MAX_LABEL / 2))))]
    pub name: Option<String>,
    /// The stops that the army has yet to pass on its way.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(custom(items(0..=MAX_STOPS)))]
    pub via: Vec<Hex>,
    /// The friend in whose company the army marches.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub with: Option<PieceId>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub contact: Contact,
}

impl TurnOrder {
    pub fn new(verb: Verb, goal: Option<Goal>) -> Self {
        Self {
            verb,
            goal,
            words: String::new(),
            name: None,
            via: Vec::new(),
            with: None,
            contact: Contact::Fight,
        }
    }

    pub fn here(verb: Verb) -> Self {
        Self::new(verb, None)
    }

    pub fn at(verb: Verb, hex: Hex) -> Self {
        Self::new(verb, Some(Goal::Hex(hex)))
    }

    pub fn on(verb: Verb, army: PieceId) -> Self {
        Self::new(verb, Some(Goal::Army(army)))
    }

    /// Whether the order says anything of how to march.
    pub fn has_manner(&self) -> bool {
        !self.via.is_empty() || self.with.is_some() || self.contact == Contact::Halt
    }

    /// The friend that the order asks to come along, rather than one that it follows.
    pub fn companion(&self) -> Option<PieceId> {
        self.with.filter(|friend| self.army() != Some(*friend))
    }

    /// Whether the order lays siege to a place.
    pub(super) fn invests(&self) -> bool {
        let verbs = [Verb::Besiege, Verb::Assault, Verb::Sap, Verb::Parley];
        verbs.contains(&self.verb) && self.army().is_none()
    }

    pub fn army(&self) -> Option<PieceId> {
        match self.goal? {
            Goal::Army(id) => Some(id),
            Goal::Hex(_) => None,
        }
    }
}

/// Why an order cannot be given, told from what the army's own side knows.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OrderError(pub String);

type OrderResult<T = ()> = Result<T, OrderError>;

fn refuse(cause: impl Into<String>) -> OrderResult {
    Err(OrderError(cause.into()))
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> OrderResult {
    holds.then_some(()).ok_or_else(|| OrderError(otherwise()))
}

impl<'a> Board<'a> {
    /// Where an army's side believes a goal to be.
    pub fn locate(self, faction: FactionId, goal: Goal) -> Option<Hex> {
        match goal {
            Goal::Hex(hex) => Some(hex),
            Goal::Army(id) => self.knowledge(faction, id).map(|(_, hex)| hex),
        }
    }

    /// Where an order is to be carried out.
    pub(super) fn scene(self, post: &Post, order: &TurnOrder) -> Option<Hex> {
        match order.goal {
            Some(Goal::Army(_)) if order.verb == Verb::Parley => Some(post.at),
            Some(goal) => self.locate(post.faction, goal),
            None => Some(post.at),
        }
    }

    /// Checks all but the way there, which [`Self::itinerary`] finds.
    pub fn check(self, id: PieceId, order: &TurnOrder) -> OrderResult {
        let post = self.post(id);
        let hex = self
            .scene(post, order)
            .ok_or_else(|| OrderError("Your scouts have lost all trace of that army.".into()))?;
        self.check_manner(id, order)?;
        self.check_ashore(id, order, hex)?;
        let is_here = hex == post.at && order.via.is_empty();
        match (order.verb, order.army()) {
            (_, Some(other)) if other == id => {
                refuse("An army cannot be its own target. Name another.")
            }
            (Verb::March, None) if order.goal.is_none() => {
                refuse("March where? Give a place, a hex or an army as the target.")
            }
            (Verb::March, None) => require(!is_here, || {
                format!(
                    "It is already {}. Name another target.",
                    self.location(hex).whereabouts()
                )
            }),
            (Verb::March, Some(_)) | (Verb::Rest | Verb::Hold | Verb::Fortify, None) => Ok(()),
            (Verb::Harass, Some(enemy)) => self.check_enemy(post, order.verb, enemy).map(drop),
            (Verb::Loot, None) | (Verb::Parley, Some(_)) if !self.is_trusted(id) => refuse(
                "An army whose player is on probation neither loots nor treats for its faction. \
                 Your side or a GM can let you in.",
            ),
            (Verb::Parley, Some(enemy)) => self.check_envoy(post, enemy),
            (Verb::Merge, Some(other)) => self.check_merge(id, other),
            (verb @ (Verb::Harass | Verb::Merge), None) => {
                refuse(format!("{verb} needs an army as its target."))
            }
            (verb, Some(_)) => refuse(format!(
                "{verb} takes a place or a hex as its target, or none for where the army stands."
            )),
            (Verb::Forage | Verb::Ambush, None) => {
                require(!(is_here && self.is_besieged(post)), || {
                    "It is shut in by a siege. It can sally, or march to break out.".into()
                })
            }
            (Verb::Sail, None) => self.check_voyage(id, order, hex),
            (Verb::Sally, None) => require(is_here && self.is_besieged(post), || {
                "Only an army in a besieged place can sally.".into()
            }),
            (Verb::Sap, None) if is_here && self.is_besieged(post) => self.check_mines(id, hex),
            (Verb::Besiege | Verb::Assault, None) => self.check_siege(id, hex).map(drop),
            (Verb::Sap, None) => self
                .check_siege(id, hex)
                .and_then(|_| self.check_mines(id, hex)),
            (Verb::Parley, None) => self.check_summons(self.check_siege(id, hex)?, is_here),
            (Verb::Loot, None) => self.check_loot(post, hex),
            (Verb::Split, None) => self.check_split(id, &order.words),
            (Verb::Other, None) => require(!order.words.is_empty(), || {
                "Say in the target what the army tries, for the GM to rule on.".into()
            }),
        }
    }

    fn check_manner(self, id: PieceId, order: &TurnOrder) -> OrderResult {
        if !order.has_manner() {
            return Ok(());
        }
        require(self.map.is_some(), || {
            "This war has no map, so every march takes one week and meets nobody. Leave out via, \
             with and contact."
                .into()
        })?;
        let is_envoy = order.verb == Verb::Parley && order.army().is_some();
        require(order.goal.is_some() && !is_envoy, || {
            "Via, with and contact say how an army marches, and this order takes it nowhere. Name \
             a place to go to, or leave them out."
                .into()
        })?;
        require(order.via.len() <= MAX_STOPS, || {
            format!("A march can have {MAX_STOPS} stops on its way. Name fewer.")
        })?;
        require(
            order
                .with
                .is_none_or(|friend| friend != id && self.is_friend(id, friend)),
            || {
                "The army that it is to march with is not in the field on your side. Name another."
                    .into()
            },
        )
    }

    /// Whether the order is carried out in a walled place of the army's own side.
    pub fn has_walls_for(self, post: &Post, order: &TurnOrder) -> bool {
        let hex = self.scene(post, order).unwrap_or(post.at);
        self.home_walls(post.faction, hex).is_some()
    }

    fn check_enemy(self, post: &Post, verb: Verb, enemy: PieceId) -> OrderResult<&'a Sighting> {
        let sighting = self.sighting(post.faction, enemy);
        let sighting = sighting
            .ok_or_else(|| OrderError(format!("{verb} is for an enemy that your side can see.")))?;
        require(
            self.campaign.are_hostile(post.faction, sighting.faction),
            || format!("{verb} is for enemies, and you are at peace with that army."),
        )?;
        require(sighting.in_sight, || {
            format!("{} is out of sight. March on it first.", sighting.name)
        })?;
        Ok(sighting)
    }

    fn check_envoy(self, post: &Post, enemy: PieceId) -> OrderResult {
        let seen = self.check_enemy(post, Verb::Parley, enemy)?;
        require(self.distance(post.at, seen.at) <= 1, || {
            format!(
                "{} is too far off: a parley needs an adjacent army. March closer first.",
                seen.name
            )
        })?;
        let next = self.next_parley(post.faction, seen.faction);
        require(next <= self.turn(), || {
            format!(
                "{} will hear no other parley from your faction until turn {next}.",
                self.faction_name(seen.faction)
            )
        })
    }

    fn check_merge(self, id: PieceId, other: PieceId) -> OrderResult {
        let (army, faction) = (self.army(id), self.post(id).faction);
        let is_comrade = self
            .campaign
            .posts
            .get(&other)
            .is_some_and(|post| post.faction == faction);
        require(is_comrade, || {
            "Only armies of one faction can merge.".into()
        })?;
        army.clone()
            .merge(self.rules, self.army(other))
            .map_err(|error| OrderError(error.to_string()))
    }

    fn check_siege(self, id: PieceId, hex: Hex) -> OrderResult<&'a Holding> {
        let place = self.place(hex).filter(|place| self.is_walled(place));
        let place = place.ok_or_else(|| {
            OrderError(format!(
                "There are no walls {}. Name a settlement or a fort; an army takes any other \
                 place by halting there.",
                self.location(hex).whereabouts()
            ))
        })?;
        require(self.is_prize(self.post(id).faction, place), || {
            format!("{} is not an enemy's. Name another place.", place.name)
        })?;
        let army = self.army(id);
        require(!army.is_band(self.rules), || {
            format!(
                "{} is only a band, too small to besiege or take a place. Rest, recruit or merge \
                 first.",
                army.name
            )
        })?;
        Ok(place)
    }

    fn check_mines(self, id: PieceId, hex: Hex) -> OrderResult {
        require(self.mines_left(id, hex) > 0, || {
            "It has no mine to spring: each company of Sappers digs one in a siege.".into()
        })
    }

    fn check_summons(self, place: &Holding, is_here: bool) -> OrderResult {
        require(place.kind.is_settlement(), || {
            format!(
                "{} is a fort, and only a settlement opens its gates to a parley. Storm it or \
                 starve it.",
                place.name
            )
        })?;
        let siege = place.siege.as_ref().or(place.last_siege.as_ref());
        let next = siege.map_or(0, |siege| siege.next_parley);
        require(!is_here || next <= self.turn(), || {
            format!(
                "{} will hear no other parley until turn {next}.",
                place.name
            )
        })
    }

    /// What lies out of sight is found out on arrival.
    pub(super) fn check_loot(self, post: &Post, hex: Hex) -> OrderResult {
        let place = self.place(hex).filter(|place| place.kind.is_settlement());
        let place = place.ok_or_else(|| {
            OrderError(format!(
                "There is no settlement to loot {}.",
                self.location(hex).whereabouts()
            ))
        })?;
        let is_own = place.holder == Some(post.faction);
        require(is_own || self.is_prize(post.faction, place), || {
            format!("You are at peace with those who hold {}.", place.name)
        })?;
        if is_own || hex == post.at {
            require(!self.is_looted(place), || {
                format!(
                    "{} has been looted, and has nothing until turn {}.",
                    place.name,
                    place.looted_until + 1
                )
            })?;
            require(is_own || !self.is_defended(hex), || {
                format!("{} is defended. Take it first.", place.name)
            })?;
        }
        Ok(())
    }

    fn check_split(self, id: PieceId, list: &str) -> OrderResult {
        require(!list.is_empty(), || {
            "Give the troops to detach as the target, such as: 2 light infantry.".into()
        })?;
        require(self.campaign.posts.len() < MAX_ARMIES, || {
            "This war has as many armies as it can hold.".into()
        })?;
        let split = |troops: Vec<_>| {
            self.army(id).clone().split(
                self.rules,
                &troops,
                PieceId::default(),
                String::new(),
                String::new(),
            )
        };
        parse_troops(self.rules, list)
            .and_then(split)
            .map(drop)
            .map_err(|error| OrderError(error.to_string()))
    }
}
