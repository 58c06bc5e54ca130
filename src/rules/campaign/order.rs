//! An army's order for the week: what it is, and whether it can be given.

use garde::Validate;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::OrderError::{self, *};
use super::{Board, Holding, MAX_ARMIES, Post, Sighting};
use crate::army::parse_troops;
use crate::is_default;
use crate::map::Hex;
use crate::ranges::{MAX_LABEL, MAX_SENTENCE, items, line, text};
use tercio_ids::{FactionId, PieceId};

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

type OrderResult<T = ()> = Result<T, OrderError>;

fn require(holds: bool, otherwise: impl FnOnce() -> OrderError) -> OrderResult {
    holds.then_some(()).ok_or_else(otherwise)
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
        let hex = self.scene(post, order).ok_or(TargetLost)?;
        self.check_manner(id, order)?;
        self.check_ashore(id, order, hex)?;
        let is_here = hex == post.at && order.via.is_empty();
        match (order.verb, order.army()) {
            (_, Some(other)) if other == id => Err(OwnTarget),
            (Verb::March, None) if order.goal.is_none() => Err(MarchWhere),
            (Verb::March, None) => require(!is_here, || AlreadyThere(self.location(hex))),
            (Verb::March, Some(_)) | (Verb::Rest | Verb::Hold | Verb::Fortify, None) => Ok(()),
            (Verb::Harass, Some(enemy)) => self.check_enemy(post, order.verb, enemy).map(drop),
            (Verb::Loot, None) | (Verb::Parley, Some(_)) if !self.is_trusted(id) => {
                Err(OnProbation)
            }
            (Verb::Parley, Some(enemy)) => self.check_envoy(post, enemy),
            (Verb::Merge, Some(other)) => self.check_merge(id, other),
            (verb @ (Verb::Harass | Verb::Merge), None) => Err(NeedsArmy(verb)),
            (verb, Some(_)) => Err(NeedsHex(verb)),
            (Verb::Forage | Verb::Ambush, None) => {
                require(!(is_here && self.is_besieged(post)), || ShutIn)
            }
            (Verb::Sail, None) => self.check_voyage(id, order, hex),
            (Verb::Sally, None) => require(is_here && self.is_besieged(post), || NotBesieged),
            (Verb::Sap, None) if is_here && self.is_besieged(post) => self.check_mines(id, hex),
            (Verb::Besiege | Verb::Assault, None) => self.check_siege(id, hex).map(drop),
            (Verb::Sap, None) => self
                .check_siege(id, hex)
                .and_then(|_| self.check_mines(id, hex)),
            (Verb::Parley, None) => self.check_summons(self.check_siege(id, hex)?, is_here),
            (Verb::Loot, None) => self.check_loot(post, hex),
            (Verb::Split, None) => self.check_split(id, &order.words),
            (Verb::Other, None) => require(!order.words.is_empty(), || NeedsWords),
        }
    }

    fn check_manner(self, id: PieceId, order: &TurnOrder) -> OrderResult {
        if !order.has_manner() {
            return Ok(());
        }
        require(self.map.is_some(), || MannerWithoutMap)?;
        let is_envoy = order.verb == Verb::Parley && order.army().is_some();
        require(order.goal.is_some() && !is_envoy, || MannerWithoutMarch)?;
        require(order.via.len() <= MAX_STOPS, || TooManyStops)?;
        let can_come = |friend| friend != id && self.is_friend(id, friend);
        require(order.with.is_none_or(can_come), || NoCompanion)
    }

    /// Whether the order is carried out in a walled place of the army's own side.
    pub fn has_walls_for(self, post: &Post, order: &TurnOrder) -> bool {
        let hex = self.scene(post, order).unwrap_or(post.at);
        self.home_walls(post.faction, hex).is_some()
    }

    fn check_enemy(self, post: &Post, verb: Verb, enemy: PieceId) -> OrderResult<&'a Sighting> {
        let sighting = self
            .sighting(post.faction, enemy)
            .ok_or(EnemyUnknown(verb))?;
        let is_hostile = self.campaign.are_hostile(post.faction, sighting.faction);
        require(is_hostile, || AtPeaceWithArmy(verb))?;
        require(sighting.in_sight, || OutOfSight {
            army: sighting.name.clone(),
        })?;
        Ok(sighting)
    }

    fn check_envoy(self, post: &Post, enemy: PieceId) -> OrderResult {
        let seen = self.check_enemy(post, Verb::Parley, enemy)?;
        require(self.distance(post.at, seen.at) <= 1, || TooFarToParley {
            army: seen.name.clone(),
        })?;
        let until = self.next_parley(post.faction, seen.faction);
        require(until <= self.turn(), || EnvoyTooSoon {
            faction: self.faction_name(seen.faction).to_owned(),
            until,
        })
    }

    fn check_merge(self, id: PieceId, other: PieceId) -> OrderResult {
        let (army, faction) = (self.army(id), self.post(id).faction);
        let is_comrade = self
            .campaign
            .posts
            .get(&other)
            .is_some_and(|post| post.faction == faction);
        require(is_comrade, || MergeAcrossFactions)?;
        Ok(army.clone().merge(self.rules, self.army(other))?)
    }

    fn check_siege(self, id: PieceId, hex: Hex) -> OrderResult<&'a Holding> {
        let place = self.place(hex).filter(|place| self.is_walled(place));
        let place = place.ok_or_else(|| NoWalls(self.location(hex)))?;
        require(self.is_prize(self.post(id).faction, place), || {
            NoEnemyPlace {
                place: place.name.clone(),
            }
        })?;
        let army = self.army(id);
        require(!army.is_band(self.rules), || OnlyABand {
            army: army.name.clone(),
        })?;
        Ok(place)
    }

    fn check_mines(self, id: PieceId, hex: Hex) -> OrderResult {
        require(self.mines_left(id, hex) > 0, || NoMine)
    }

    fn check_summons(self, place: &Holding, is_here: bool) -> OrderResult {
        require(place.kind.is_settlement(), || FortHearsNoParley {
            fort: place.name.clone(),
        })?;
        let siege = place.siege.as_ref().or(place.last_siege.as_ref());
        let until = siege.map_or(0, |siege| siege.next_parley);
        require(!is_here || until <= self.turn(), || SummonsTooSoon {
            place: place.name.clone(),
            until,
        })
    }

    /// What lies out of sight is found out on arrival.
    pub(super) fn check_loot(self, post: &Post, hex: Hex) -> OrderResult {
        let place = self.place(hex).filter(|place| place.kind.is_settlement());
        let place = place.ok_or_else(|| NoSettlement(self.location(hex)))?;
        let (name, is_own) = (|| place.name.clone(), place.holder == Some(post.faction));
        require(is_own || self.is_prize(post.faction, place), || {
            AtPeaceWithHolder { place: name() }
        })?;
        if is_own || hex == post.at {
            require(!self.is_looted(place), || Looted {
                place: name(),
                until: place.looted_until + 1,
            })?;
            require(is_own || !self.is_defended(hex), || Defended {
                place: name(),
            })?;
        }
        Ok(())
    }

    fn check_split(self, id: PieceId, list: &str) -> OrderResult {
        require(!list.is_empty(), || NeedsTroops)?;
        require(self.campaign.posts.len() < MAX_ARMIES, || TooManyArmies)?;
        let (troops, mut trial) = (parse_troops(self.rules, list)?, self.army(id).clone());
        trial.split(
            self.rules,
            &troops,
            PieceId::default(),
            String::new(),
            String::new(),
        )?;
        Ok(())
    }
}
