//! Lays roads and rivers on the hexes, each as a single chain, with a bridge only where a road crosses.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pathfinding::prelude::{bfs_reach, dijkstra};

use super::Repairs;
use super::crop::Crop;
use crate::map::import::survey::{MAX_POINTS, Trace};
use crate::map::import::{MapFileError, Survey};
use crate::map::{Hex, HexGround, Map};

/// A generator's lesser lines are added only until this share of the land has one, in percent.
const ROAD_SHARE: usize = 30;
const RIVER_SHARE: usize = 20;
const SAMPLES_IN_HEX: f64 = 8.0;
/// What a new bridge costs a road that is laid again, where a new hex of road costs 2.
const BRIDGE_COST: u32 = 100;

/// Hexes, each with how much line runs through it.
type Network = BTreeMap<Hex, u32>;

pub fn lay(
    survey: &Survey,
    crop: &Crop,
    map: &mut Map,
    repairs: &mut Repairs,
) -> Result<(), MapFileError> {
    let (mut rivers, mut roads);
    (rivers, repairs.river_hexes) = network(&survey.rivers, RIVER_SHARE, crop, map)?;
    (roads, repairs.road_hexes) = network(&survey.roads, ROAD_SHARE, crop, map)?;
    thin(&mut rivers, map);
    thin(&mut roads, map);
    let bridges = |roads: &Network| roads.keys().filter(|hex| rivers.contains_key(hex)).count();
    let before = bridges(&roads);
    leave_rivers(&mut roads, &rivers, map);
    thin(&mut roads, map);
    repairs.false_bridges = before - bridges(&roads);
    for hex in map.hexes() {
        let old = map.ground(hex);
        let (road, river) = (
            old.road || roads.contains_key(&hex),
            old.river || rivers.contains_key(&hex),
        );
        map.set_ground(hex, HexGround { road, river, ..old })?;
    }
    Ok(())
}

/// The land that the greater lines run through, and how many hexes all of them touch.
fn network(
    traces: &[Trace],
    share: usize,
    crop: &Crop,
    map: &Map,
) -> Result<(Network, usize), MapFileError> {
    let room = map.hexes().filter(|hex| map.is_land(*hex)).count() * share / 100;
    let rank = |trace: &Trace| trace.rank.unwrap_or(f64::INFINITY);
    let (mut kept, mut touched, mut length) = (Network::new(), BTreeSet::new(), 0.0);
    for trace in traces.iter().sorted_by(|a, b| rank(b).total_cmp(&rank(a))) {
        let is_kept = trace.rank.is_none() || kept.len() < room;
        for (&from, &to) in trace.points.iter().tuple_windows() {
            let hexes = from.distance(to) / crop.scale;
            length += hexes;
            if length > MAX_POINTS as f64 || length.is_nan() {
                return Err(MapFileError::TooMany(MAX_POINTS, "hexes of road or river"));
            }
            let samples = (hexes * SAMPLES_IN_HEX) as u32 + 1;
            let spots = (0..=samples)
                .map(|sample| from + (to - from) * (f64::from(sample) / f64::from(samples)));
            for hex in spots
                .filter_map(|spot| crop.hex_at(spot))
                .filter(|hex| map.is_land(*hex))
            {
                touched.insert(hex);
                if is_kept {
                    *kept.entry(hex).or_default() += 1;
                }
            }
        }
    }
    Ok((kept, touched.len()))
}

/// Drops each hex whose neighbours in the network also touch each other, so that nothing is parted.
/// The sides of a broad line go before its corners, or its ends would wear away.
fn thin(network: &mut Network, map: &Map) {
    let slightest = network
        .iter()
        .sorted_by_key(|(_, amount)| **amount)
        .map(|(hex, _)| *hex);
    let slightest = slightest
        .filter(|hex| map.place_at(*hex).is_none())
        .collect_vec();
    for least_neighbours in [3, 2] {
        let mut count = usize::MAX;
        while network.len() < count {
            count = network.len();
            for hex in &slightest {
                let sides = hex
                    .sides()
                    .map(|side| side.is_some_and(|next| network.contains_key(&next)));
                let arcs = (0..6)
                    .filter(|side| sides[*side] && !sides[(side + 1) % 6])
                    .count();
                if arcs == 1 && sides.iter().filter(|has| **has).count() >= least_neighbours {
                    network.remove(hex);
                }
            }
        }
    }
}

/// A hex with both a road and a river is a bridge. So each stretch that they share is laid again
/// along the banks, and crosses only where its ends are on different ones. A place keeps its bridge.
fn leave_rivers(roads: &mut Network, rivers: &Network, map: &Map) {
    let is_shared = |hex: &&Hex| rivers.contains_key(hex) && map.place_at(**hex).is_none();
    let mut shared: BTreeSet<Hex> = roads.keys().filter(is_shared).copied().collect();
    while let Some(&first) = shared.first() {
        let along = |hex: &Hex| {
            hex.neighbours()
                .filter(|next| shared.contains(next))
                .collect_vec()
        };
        let stretch: BTreeSet<Hex> = bfs_reach(first, along).collect();
        shared.retain(|hex| !stretch.contains(hex));
        let banks: BTreeSet<Hex> = stretch
            .iter()
            .flat_map(|hex| map.exits(*hex))
            .filter(|hex| !stretch.contains(hex))
            .collect();
        let joining = banks
            .iter()
            .filter(|hex| roads.contains_key(hex))
            .map(|hex| vec![*hex]);
        // Where the road ends in the river, it now ends on either bank.
        let is_end = |hex: &&Hex| {
            hex.neighbours()
                .filter(|next| roads.contains_key(next))
                .count()
                < 2
        };
        let dry_beside = |hex: &Hex| {
            map.exits(*hex)
                .filter(|next| !rivers.contains_key(next))
                .chain([*hex])
                .collect_vec()
        };
        let ends = joining
            .chain(stretch.iter().filter(is_end).map(dry_beside))
            .collect_vec();
        roads.retain(|hex, _| !stretch.contains(hex));

        let Some((start, others)) = ends.split_first() else {
            continue;
        };
        roads.entry(start[0]).or_insert(1);
        for goals in others {
            let cost = |hex: Hex| match (roads.contains_key(&hex), rivers.contains_key(&hex)) {
                _ if !stretch.contains(&hex) && !banks.contains(&hex) => None,
                (true, _) => Some(1),
                (false, false) => Some(2),
                (false, true) => stretch.contains(&hex).then_some(BRIDGE_COST),
            };
            let steps = |hex: &Hex| {
                hex.neighbours()
                    .filter_map(|next| Some((next, cost(next)?)))
                    .collect_vec()
            };
            let way = dijkstra(&start[0], steps, |hex| goals.contains(hex));
            for hex in way.into_iter().flat_map(|(hexes, _)| hexes) {
                roads.entry(hex).or_insert(1);
            }
        }
    }
}
