//! Coasts, mountains, rivers, woods and marshes.

use std::f32::consts::TAU;

use fastnoise_lite::{FastNoiseLite, FractalType};
use pathfinding::prelude::{connected_components, dijkstra};

use crate::map::{Hex, Map, Terrain};
use tercio_dice::{Dice, Generator};

/// A smooth random value for each hex, from about -1 to 1.
struct NoiseField(FastNoiseLite);

impl NoiseField {
    fn new(hexes_per_feature: f32, fractal: FractalType, dice: &mut Generator) -> Self {
        let mut noise = FastNoiseLite::with_seed(dice.die(1 << 30) as i32);
        noise.set_frequency(Some(1.0 / hexes_per_feature));
        noise.set_fractal_type(Some(fractal));
        Self(noise)
    }

    fn at(&self, hex: Hex) -> f32 {
        let (x, y) = hex.centre();
        self.0.get_noise_2d(x, y)
    }
}

pub(super) fn shape(map: &mut Map, dice: &mut Generator) {
    let heights = heights(map, dice);
    let ridges = NoiseField::new(20.0, FractalType::Ridged, dice);
    let rain = NoiseField::new(7.0, FractalType::FBm, dice);
    let height = |map: &Map, hex| heights[map.index(hex)];
    let relief = |map: &Map, hex| height(map, hex) + 0.8 * ridges.at(hex);

    cover(map, Terrain::WATER, 17, |map, hex| -height(map, hex));
    flood_islands(map);
    cover(map, Terrain::MOUNTAINS, 7, relief);
    cover(map, Terrain::HILLS, 11, relief);
    for _ in 0..map.quota(2.0).max(1) {
        run_river(map, &heights, dice);
    }
    cover(map, Terrain::FOREST, 17, |_, hex| rain.at(hex));
    cover(map, Terrain::MARSH, 5, |map, hex| {
        let wet = hex.within(1).any(|near| is_wet(map, near));
        0.4 * f32::from(wet) + rain.at(hex) - height(map, hex)
    });
}

/// Rolling ground that tilts toward a sea on one side.
fn heights(map: &Map, dice: &mut Generator) -> Vec<f32> {
    let span = f32::from(map.width().max(map.height()));
    let swell = NoiseField::new(6.0 + span / 2.5, FractalType::FBm, dice);
    let (south, east) = (TAU * dice.die(360) as f32 / 360.0).sin_cos();
    let tilt = |hex: Hex| {
        let across = f32::from(hex.column) / f32::from(map.width());
        let down = f32::from(hex.row) / f32::from(map.height());
        east * across + south * down
    };
    map.hexes()
        .map(|hex| 0.55 * swell.at(hex) + 1.5 * tilt(hex))
        .collect()
}

/// Turns the plains that score highest into `terrain`, to `percent` of the whole map.
fn cover(map: &mut Map, terrain: Terrain, percent: usize, score: impl Fn(&Map, Hex) -> f32) {
    let plains = map
        .hexes()
        .filter(|hex| map.terrain(*hex) == Terrain::PLAINS);
    let mut ranked: Vec<_> = plains.map(|hex| (score(map, hex), hex)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, hex) in ranked.into_iter().take(map.cells.len() * percent / 100) {
        map.ground_mut(hex).terrain = terrain;
    }
}

/// There are no ships, so land that no army could reach is sunk.
fn flood_islands(map: &mut Map) {
    let mut masses = connected_components(&map.land(), |hex| map.exits(*hex));
    masses.sort_by_key(|mass| (mass.len(), mass.iter().min().copied()));
    masses.pop();
    for hex in masses.into_iter().flatten() {
        map.ground_mut(hex).terrain = Terrain::WATER;
    }
}

fn is_wet(map: &Map, hex: Hex) -> bool {
    map.contains(hex) && (map.ground(hex).river || !map.is_land(hex))
}

/// From high, dry ground down the valleys to the sea or to another river.
fn run_river(map: &mut Map, heights: &[f32], dice: &mut Generator) {
    let height = |hex: &Hex| heights[map.index(*hex)];
    let mut springs = map.land();
    springs.retain(|hex| map.terrain(*hex) != Terrain::MOUNTAINS && !map.is_edge(*hex));
    springs.retain(|hex| !hex.within(2).any(|near| is_wet(map, near)));
    springs.sort_by(|a, b| height(b).total_cmp(&height(a)));
    if springs.is_empty() {
        return;
    }
    let spring = springs[dice.pick(springs.len().div_ceil(3))];
    let bends = NoiseField::new(3.5, FractalType::None, dice);
    let effort = |from: Hex, to: Hex| {
        let climb = (height(&to) - height(&from)).max(0.0);
        let rock = match map.terrain(to) {
            Terrain::MOUNTAINS => 200.0,
            Terrain::HILLS => 20.0,
            _ if map.is_edge(to) => 40.0,
            _ => 0.0,
        };
        (2.0 + 25.0 * (1.0 + bends.at(to)).powi(2) + 100.0 * climb + rock) as u32
    };
    let onward = |&from: &Hex| map.exits(from).map(move |to| (to, effort(from, to)));
    let mouth = |hex: &Hex| hex.neighbours().any(|near| is_wet(map, near));
    let (course, _) = dijkstra(&spring, onward, mouth).unwrap_or_default();
    for hex in course {
        map.ground_mut(hex).river = true;
    }
}
