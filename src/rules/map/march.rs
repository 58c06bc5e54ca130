//! What it costs to enter a hex, and the cheapest way between two.

use std::collections::HashSet;

use pathfinding::prelude::{astar, bfs_reach};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Hex, Map, Place, PlaceKind, Terrain};
use crate::rules::book::{Problem, within};

/// The numbers of `data/map.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapRules {
    pub step: u32,
    pub penalty: Penalties,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalties {
    pub plains: u32,
    pub forest: u32,
    pub hills: u32,
    pub marsh: u32,
    pub mountains: u32,
    pub river: u32,
}

impl Penalties {
    fn of(&self, terrain: Terrain) -> Option<u32> {
        match terrain {
            Terrain::Plains => Some(self.plains),
            Terrain::Forest => Some(self.forest),
            Terrain::Hills => Some(self.hills),
            Terrain::Marsh => Some(self.marsh),
            Terrain::Mountains => Some(self.mountains),
            Terrain::Water => None,
        }
    }
}

impl MapRules {
    pub fn validate(&self) -> Result<(), Problem> {
        within("map.step", self.step, 1..=100)?;
        for &terrain in Terrain::VARIANTS {
            let path = format!("map.penalty.{}", terrain.name());
            within(&path, self.penalty.of(terrain).unwrap_or(0), 0..=100)?;
        }
        within("map.penalty.river", self.penalty.river, 0..=100)
    }

    /// The costs for an army that pays `percent` of terrain penalties: 100, or 50 with Pioneers.
    pub fn pace(&self, percent: u32) -> Pace<'_> {
        Pace {
            rules: self,
            percent,
        }
    }
}

/// What the ground costs one army.
#[derive(Debug, Clone, Copy)]
pub struct Pace<'a> {
    rules: &'a MapRules,
    percent: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// The hexes entered, in order. The start is not among them.
    pub hexes: Vec<Hex>,
    pub cost: u32,
}

impl Map {
    /// The points that it takes to enter `hex`, or `None` for open water.
    pub fn cost(&self, hex: Hex, pace: Pace) -> Option<u32> {
        let ground = self.ground(hex);
        let penalties = &pace.rules.penalty;
        let mut penalty = penalties.of(ground.terrain)?;
        if ground.road {
            return Some(pace.rules.step);
        }
        let is_bridge = |place: &Place| place.kind == PlaceKind::Bridge;
        if ground.river && !self.place_at(hex).is_some_and(is_bridge) {
            penalty += penalties.river;
        }
        Some(pace.rules.step + penalty.saturating_mul(pace.percent) / 100)
    }

    /// Two places with no way between them, if there are any.
    pub fn cut_off(&self) -> Option<(&Place, &Place)> {
        let first = self.places.first()?;
        let reached: HashSet<Hex> = bfs_reach(first.hex, |hex| self.exits(*hex)).collect();
        let is_apart = |place: &&Place| !reached.contains(&place.hex);
        Some((first, self.places.iter().find(is_apart)?))
    }

    /// The cheapest way, or `None` if water cuts it off.
    pub fn route(&self, from: Hex, to: Hex, pace: Pace) -> Option<Route> {
        self.cost(to, pace)?;
        let steps = |hex: &Hex| {
            hex.neighbours()
                .filter_map(move |next| Some((next, self.cost(next, pace)?)))
        };
        let at_least = |hex: &Hex| hex.distance(to) * pace.rules.step;
        let (mut hexes, cost) = astar(&from, steps, at_least, |hex| *hex == to)?;
        hexes.remove(0);
        Some(Route { hexes, cost })
    }
}
