//! What it costs to enter a hex, and the cheapest way between two.

use pathfinding::prelude::astar;
use serde::{Deserialize, Serialize};

use super::{Hex, Map, PlaceKind, Terrain};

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

impl MapRules {
    pub fn validate(&self) -> Result<(), String> {
        let Penalties {
            plains,
            forest,
            hills,
            marsh,
            mountains,
            river,
        } = self.penalty;
        if !(1..=100).contains(&self.step) {
            return Err("map.step must be from 1 to 100".into());
        }
        if [plains, forest, hills, marsh, mountains, river]
            .iter()
            .any(|points| *points > 100)
        {
            return Err("each map.penalty must be from 0 to 100".into());
        }
        Ok(())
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
        let mut penalty = match ground.terrain {
            Terrain::Water => return None,
            _ if ground.road => return Some(pace.rules.step),
            Terrain::Plains => penalties.plains,
            Terrain::Forest => penalties.forest,
            Terrain::Hills => penalties.hills,
            Terrain::Marsh => penalties.marsh,
            Terrain::Mountains => penalties.mountains,
        };
        if ground.river
            && self
                .place_at(hex)
                .is_none_or(|place| place.kind != PlaceKind::Bridge)
        {
            penalty += penalties.river;
        }
        Some(pace.rules.step + penalty.saturating_mul(pace.percent) / 100)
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
