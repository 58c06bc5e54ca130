//! Settlements and forts, the roads between them, and the points on those roads worth holding.

use std::cmp::Reverse;

use itertools::Itertools;
use pathfinding::prelude::{astar, kruskal};

use crate::map::{Hex, Map, PlaceKind, Terrain};
use tercio_dice::{Dice, Generator};

pub(super) type Site = (Hex, PlaceKind);

pub(super) fn settle(map: &mut Map, dice: &mut Generator) -> Vec<Site> {
    let mut sites = Vec::new();
    for (kind, count) in [
        (PlaceKind::Major, map.quota(3.0).max(2)),
        (PlaceKind::Minor, map.quota(8.0)),
        (PlaceKind::Fort, map.quota(2.0)),
    ] {
        found(map, kind, count, &mut sites, dice);
    }
    for (from, to) in links(&sites) {
        lay_road(map, from, to);
    }
    for kind in [PlaceKind::Bridge, PlaceKind::Pass, PlaceKind::Junction] {
        found(map, kind, map.quota(1.6), &mut sites, dice);
    }
    sites
}

/// Takes the most appealing hexes, keeping them as far from other places as there is room for.
fn found(map: &Map, kind: PlaceKind, count: usize, sites: &mut Vec<Site>, dice: &mut Generator) {
    let ranked = (map.land().into_iter())
        .filter_map(|hex| Some((Reverse(appeal(map, kind, hex)? + dice.die(6)), hex)))
        .sorted()
        .collect_vec();
    let wanted = sites.len() + count;
    let mut room = vec![u32::MAX; ranked.len()];
    let crowd = |room: &mut [u32], site: Hex| {
        for (room, (_, hex)) in room.iter_mut().zip(&ranked) {
            *room = site.distance(*hex).min(*room);
        }
    };
    for (site, _) in sites.iter() {
        crowd(&mut room, *site);
    }
    let mut gap = (map.cells.len() * 2 / 3 / wanted.max(1)).isqrt() as u32;
    while sites.len() < wanted && gap >= 2 {
        match room.iter().position(|room| *room >= gap) {
            Some(best) => {
                sites.push((ranked[best].1, kind));
                crowd(&mut room, ranked[best].1);
            }
            None => gap -= 1,
        }
    }
}

/// How well a hex suits a kind of place, or `None` if not at all.
fn appeal(map: &Map, kind: PlaceKind, hex: Hex) -> Option<u32> {
    let ground = map.ground(hex);
    let near =
        |test: &dyn Fn(Hex) -> bool| hex.neighbours().filter(|hex| test(*hex)).count() as u32;

    let on_water = ground.river || near(&|hex| map.contains(hex) && !map.is_land(hex)) > 0;
    let merit = match (kind, ground.terrain) {
        (PlaceKind::Major | PlaceKind::Minor, Terrain::PLAINS) => 2 + 2 * u32::from(on_water),
        (PlaceKind::Fort, Terrain::HILLS) => 3,
        (PlaceKind::Major | PlaceKind::Minor, Terrain::HILLS | Terrain::FOREST) => 0,
        (PlaceKind::Fort, Terrain::PLAINS) => 2 * u32::from(on_water),
        (PlaceKind::Bridge, _) if ground.road && ground.river => 0,
        (PlaceKind::Pass, Terrain::MOUNTAINS) if ground.road => 6,
        (PlaceKind::Pass, Terrain::HILLS)
            if ground.road && near(&|hex| map.terrain(hex) == Terrain::MOUNTAINS) > 0 =>
        {
            0
        }
        (PlaceKind::Junction, _) if ground.road && near(&|hex| map.ground(hex).road) >= 3 => 0,
        _ => return None,
    };
    // A name at the edge has no room to be read.
    (!map.is_edge(hex)).then_some(merit)
}

/// The shortest network that joins every site, after a highway from each city to its two nearest.
fn links(sites: &[Site]) -> Vec<(Hex, Hex)> {
    let cities = sites
        .iter()
        .filter(|(_, kind)| *kind == PlaceKind::Major)
        .map(|(hex, _)| *hex);
    let highways = cities.clone().flat_map(|city| {
        let others = cities.clone().filter(move |other| *other != city);
        others
            .k_smallest_by_key(2, move |other| (city.distance(*other), *other))
            .map(move |other| (city, other))
    });
    let pairs = (sites.iter().array_combinations())
        .map(|[a, b]| (a.0, b.0, a.0.distance(b.0)))
        .collect_vec();
    let lanes = kruskal(&pairs).map(|(from, to, _)| (*from, *to));
    highways.chain(lanes).collect()
}

/// Joins roads that are there already, and crosses rivers and high ground as seldom as it can.
fn lay_road(map: &mut Map, from: Hex, to: Hex) {
    const ON_ROAD: u32 = 2;
    let toil = |hex: Hex| {
        let ground = map.ground(hex);
        let clearing = match ground.terrain {
            _ if ground.road => return ON_ROAD,
            Terrain::PLAINS => 5,
            Terrain::FOREST | Terrain::HILLS => 7,
            _ => 10,
        };
        clearing + 6 * u32::from(ground.river)
    };
    let onward = |hex: &Hex| map.exits(*hex).map(|next| (next, toil(next)));
    let at_least = |hex: &Hex| ON_ROAD * hex.distance(to);
    let (road, _) = astar(&from, onward, at_least, |hex| *hex == to).unwrap_or_default();
    for hex in road {
        map.ground_mut(hex).road = true;
    }
}
