//! Fog: the hexes that a faction watches, and what it knows of other armies.

use std::borrow::{Borrow, Cow};
use std::collections::{BTreeMap, BTreeSet};

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Board, BoardEditor, Campaign, Clash, Post};
use crate::army::Army;
use crate::book::Rulebook;
use crate::is_default;
use crate::map::{Hex, MAX_SIDE};
use crate::ranges::{HEALTH, MAX_LABEL, MAX_LIST, items, line, range};
use tercio_ids::{FactionId, PieceId};
use tercio_text::thousands;

/// An army as a faction last saw it. Nothing here changes while the army is out of sight.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Sighting {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    #[garde(skip)]
    pub faction: FactionId,
    #[garde(skip)]
    pub at: Hex,
    /// Rounded.
    #[garde(custom(range(HEALTH)))]
    pub health: u32,
    /// [`Self::THIS_WEEK`] for as long as it is watched, so that a turn need not change it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub week: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub in_sight: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub dug_in: bool,
}

/// The factions that know the same of an army. Most that know of it at all do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct SharedSighting {
    #[garde(custom(items(0..=MAX_LIST)))]
    pub by: Vec<FactionId>,
    #[garde(dive)]
    pub seen: Sighting,
}

fn sighting_by(shared: &[SharedSighting], faction: FactionId) -> Option<&Sighting> {
    let shared = shared.iter().find(|shared| shared.by.contains(&faction))?;
    Some(&shared.seen)
}

impl Campaign {
    pub fn sighting(&self, faction: FactionId, army: PieceId) -> Option<&Sighting> {
        sighting_by(self.sightings.get(&army)?, faction)
    }

    /// Replaces all that a faction knows.
    pub fn set_sightings(&mut self, faction: FactionId, mut all: BTreeMap<PieceId, Sighting>) {
        let armies: BTreeSet<_> = self.sighted_armies().chain(all.keys().copied()).collect();
        for army in armies {
            let shared = self.sightings.get(&army).into_iter().flatten();
            let mut known: BTreeMap<_, _> = shared
                .flat_map(|shared| shared.by.iter().map(|other| (*other, &shared.seen)))
                .collect();
            let own = all.remove(&army);
            known.remove(&faction);
            known.extend(own.as_ref().map(|seen| (faction, seen)));
            self.put_sightings(army, share(known));
        }
    }

    fn sighted_armies(&self) -> impl Iterator<Item = PieceId> {
        self.sightings.iter().map(|(army, _)| *army)
    }

    fn put_sightings(&mut self, army: PieceId, shared: Vec<SharedSighting>) {
        if shared.is_empty() {
            self.sightings.remove(&army);
        } else if self.sightings.get(&army) != Some(&shared) {
            self.sightings.insert(army, shared);
        }
    }
}

/// Given in the order of the factions, the same knowledge always makes the same record.
fn share<S: Borrow<Sighting>>(
    known: impl IntoIterator<Item = (FactionId, S)>,
) -> Vec<SharedSighting> {
    let mut all: Vec<SharedSighting> = Vec::new();
    for (faction, seen) in known {
        match all.iter_mut().find(|shared| shared.seen == *seen.borrow()) {
            Some(shared) => shared.by.push(faction),
            None => all.push(SharedSighting {
                by: vec![faction],
                seen: seen.borrow().clone(),
            }),
        }
    }
    all
}

impl Sighting {
    /// Turns count from 1.
    pub const THIS_WEEK: u32 = 0;

    /// The week in which the army was last seen, if it is now `this_week`.
    pub fn last_seen(&self, this_week: u32) -> u32 {
        match self.week {
            Self::THIS_WEEK => this_week,
            week => week,
        }
    }

    /// `about 4,000 soldiers`
    pub fn size(&self, rules: &Rulebook) -> String {
        size(rules, self.health)
    }
}

fn size(rules: &Rulebook, rough_health: u32) -> String {
    let soldiers =
        |health: u32| thousands(i64::from(health) * i64::from(rules.raising.soldiers_per_health));
    match rough_health {
        0 => format!(
            "under {} soldiers",
            soldiers(rules.campaign.sight.rough_health)
        ),
        health => format!("about {} soldiers", soldiers(health)),
    }
}

/// A set of hexes, with a word of bits for each row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sight([u64; MAX_SIDE as usize]);

impl Default for Sight {
    fn default() -> Self {
        Self([0; MAX_SIDE as usize])
    }
}

impl Sight {
    pub fn contains(&self, hex: Hex) -> bool {
        self.0[usize::from(hex.row)] >> hex.column & 1 == 1
    }

    fn insert(&mut self, hex: Hex) {
        self.0[usize::from(hex.row)] |= 1 << hex.column;
    }
}

impl<'a> Board<'a> {
    pub fn sight_range(self, army: &Army) -> u32 {
        self.rules.campaign.sight.hexes
            + army
                .soldiers(self.rules)
                .map(|soldier| soldier.sight)
                .max()
                .unwrap_or(0)
    }

    /// Allies share their sight. Without a map, sight reaches no farther than the place itself.
    pub fn sight(self, faction: FactionId) -> Sight {
        self.sight_from(faction, |_| true)
    }

    /// From a faction's places, and from those of its armies that `watches`.
    fn sight_from(self, faction: FactionId, watches: impl Fn(&Post) -> bool) -> Sight {
        let armies = self
            .posts()
            .filter(|(_, post)| self.campaign.are_friends(faction, post.faction) && watches(post));
        let armies = armies.map(|(id, post)| (post.at, self.sight_range(self.army(id))));
        let places = self
            .places()
            .filter(|(_, place)| self.is_home(faction, place));
        let places = places.map(|(hex, _)| (hex, self.rules.campaign.sight.hexes));
        self.sight_of(armies.chain(places))
    }

    /// What is seen from these hexes, each with its range.
    pub fn sight_of(self, lookouts: impl IntoIterator<Item = (Hex, u32)>) -> Sight {
        let mut sight = Sight::default();
        for (hex, range) in lookouts {
            match self.map {
                Some(_) => {
                    for hex in hex.within(range) {
                        sight.insert(hex);
                    }
                }
                None if !self.is_afield(hex) => sight.insert(hex),
                None => {}
            }
        }
        sight
    }

    pub fn sighting(self, faction: FactionId, army: PieceId) -> Option<&'a Sighting> {
        self.campaign.sighting(faction, army)
    }

    pub fn sightings(
        self,
        faction: FactionId,
    ) -> impl Iterator<Item = (PieceId, &'a Sighting)> + Clone {
        let all = self.campaign.sightings.iter();
        all.filter_map(move |(id, shared)| Some((*id, sighting_by(shared, faction)?)))
    }

    /// In sight or remembered.
    pub fn known_enemies(
        self,
        faction: FactionId,
    ) -> impl Iterator<Item = (PieceId, &'a Sighting)> + Clone {
        self.sightings(faction)
            .filter(move |(_, seen)| self.campaign.are_hostile(faction, seen.faction))
    }

    /// An army's name and hex, as far as a faction knows them.
    pub fn knowledge(self, faction: FactionId, army: PieceId) -> Option<(&'a str, Hex)> {
        match self
            .campaign
            .posts
            .get(&army)
            .filter(|post| self.campaign.are_friends(faction, post.faction))
        {
            Some(post) => Some((&self.army(army).name, post.at)),
            None => self
                .sighting(faction, army)
                .map(|seen| (seen.name.as_str(), seen.at)),
        }
    }

    fn rough_health(self, health: u32) -> u32 {
        let step = self.rules.campaign.sight.rough_health;
        (health + step / 2) / step * step
    }

    /// How large so much Health looks from outside.
    pub fn rough_size(self, health: u32) -> String {
        size(self.rules, self.rough_health(health))
    }

    /// An army as it looks from outside.
    pub fn glimpse(self, id: PieceId) -> Sighting {
        let (army, post) = (self.army(id), self.post(id));
        let health = self.rough_health(army.health);
        Sighting {
            name: army.name.clone(),
            faction: post.faction,
            at: post.at,
            health,
            week: Sighting::THIS_WEEK,
            in_sight: true,
            dug_in: post.dug_in,
        }
    }

    /// What the factions would know of each army after a look round. Their last was in `last_week`.
    fn look_round(
        self,
        factions: &[FactionId],
        last_week: u32,
    ) -> Vec<(PieceId, Vec<SharedSighting>)> {
        let campaign = self.campaign;
        let sights: Vec<_> = factions
            .iter()
            .map(|faction| (*faction, self.sight_from(*faction, |post| !post.mustering)))
            .collect();
        let fighting: BTreeSet<_> = campaign.clashes.values().flat_map(Clash::armies).collect();
        let memory = self.rules.campaign.sight.memory_weeks;
        let knowledge = |id: PieceId| {
            let present = campaign.posts.get(&id).map(|post| (post, self.glimpse(id)));
            share(sights.iter().filter_map(|(faction, sight)| {
                if let Some((post, glimpse)) = &present {
                    if campaign.are_friends(*faction, post.faction) {
                        return None;
                    }
                    let is_in_view = !self.fog || (!post.mustering && sight.contains(post.at));
                    if (is_in_view && !post.hidden) || fighting.contains(&id) {
                        return Some((*faction, Cow::Borrowed(glimpse)));
                    }
                }
                let seen = self.sighting(*faction, id)?;
                let remembered = Sighting {
                    in_sight: false,
                    week: seen.last_seen(last_week),
                    ..seen.clone()
                };
                (remembered.week + memory >= self.turn())
                    .then_some((*faction, Cow::Owned(remembered)))
            }))
        };
        let armies = self
            .posts()
            .map(|(id, _)| id)
            .merge(campaign.sighted_armies());
        armies.dedup().map(|id| (id, knowledge(id))).collect()
    }
}

impl BoardEditor<'_> {
    /// Brings every faction's knowledge up to date, after anything has moved.
    pub fn survey(&mut self) {
        self.survey_since(self.campaign.turn());
    }

    /// An army that has gone out of sight was last seen in `last_week`.
    pub(super) fn survey_since(&mut self, last_week: u32) {
        self.settle_party();
        for (army, shared) in self.board().look_round(&self.faction_ids(), last_week) {
            self.campaign.put_sightings(army, shared);
        }
    }

    /// All hear where an army has fought.
    pub(super) fn reveal(&mut self, id: PieceId) {
        let heard = Sighting {
            week: self.campaign.turn(),
            ..self.board().glimpse(id)
        };
        let known = self.faction_ids().into_iter().filter_map(|faction| {
            if self.campaign.are_friends(faction, heard.faction) {
                Some((faction, self.campaign.sighting(faction, id)?))
            } else {
                Some((faction, &heard))
            }
        });
        let shared = share(known);
        self.campaign.put_sightings(id, shared);
    }

    pub(super) fn faction_ids(&self) -> Vec<FactionId> {
        self.campaign.factions.iter().map(|(id, _)| *id).collect()
    }
}
