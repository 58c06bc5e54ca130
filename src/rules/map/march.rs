//! What it costs to enter a hex, and the cheapest way between two.

use std::collections::HashSet;

use pathfinding::prelude::{astar, bfs_reach};

use super::{Hex, Map, MapRules, Place, PlaceKind};

impl MapRules {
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
        let mut penalty = pace.rules.land(ground.terrain)?.penalty;
        if ground.road {
            return Some(pace.rules.step);
        }
        let is_bridge = |place: &Place| place.kind == PlaceKind::Bridge;
        if ground.river && !self.place_at(hex).is_some_and(is_bridge) {
            penalty += pace.rules.river;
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
