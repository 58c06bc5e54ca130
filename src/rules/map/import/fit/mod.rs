//! Makes a map that Tercio can play of any survey, and notes all that it had to change.

mod crop;
mod lines;
mod names;
mod places;
mod realms;

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use self::crop::Crop;
use self::names::NameList;
use super::survey::Patch;
use super::{MapFileError, Spot, Survey};
use crate::map::{Hex, HexGround, MAX_REGIONS, Map, Region, Terrain, excerpt};
pub use realms::{FittedRealm, FittedRegiment};

const MAX_LANDMARKS: usize = 50_000;

#[derive(Debug, Clone, PartialEq)]
pub struct FittedMap {
    pub map: Map,
    /// Those that hold a place on the map, the likeliest factions first.
    pub realms: Vec<FittedRealm>,
    /// The corners of the tool's picture of its whole map, from the centre of A1, in hexes.
    pub canvas: [Spot; 2],
    pub repairs: Repairs,
}

/// How the map differs from its file. Places have the names that they ended with.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Repairs {
    /// What it was cropped around.
    pub centres: Vec<String>,
    /// A hex stands for several of the file's hexes or cells.
    pub is_shrunk: bool,
    /// Hexes that the file leaves blank, and that are water now.
    pub blanks: usize,
    /// The hexes that the file's roads touch, and its rivers.
    pub road_hexes: usize,
    pub river_hexes: usize,
    /// The hexes in which a road ran beside a river, and which it has been moved out of.
    pub false_bridges: usize,
    /// Each with its name in the file.
    pub renamed: Vec<(String, String)>,
    /// They had no name.
    pub named: Vec<String>,
    /// They stood in water, and moved to the shore.
    pub moved_ashore: Vec<String>,
    /// They stood in water far from any shore, and their hexes became land.
    pub islands: Vec<String>,
    /// They shared a hex, and moved to the next.
    pub moved_aside: Vec<String>,
    /// There was no room for them.
    pub left_out: Vec<String>,
}

impl Survey {
    /// The whole map, or the part `around` some places, states or regions, which commas part.
    pub fn fit(&self, around: Option<&str>) -> Result<FittedMap, MapFileError> {
        if self
            .patches
            .iter()
            .all(|patch| patch.ground.terrain == Terrain::WATER)
        {
            return Err(MapFileError::NoLand(self.tool));
        }
        if self.landmarks.len() > MAX_LANDMARKS {
            return Err(MapFileError::TooMany(MAX_LANDMARKS, "places"));
        }
        let crop = Crop::new(self, around)?;
        let mut repairs = Repairs {
            centres: crop.centres.iter().map(|name| excerpt(name)).collect(),
            is_shrunk: crop.scale > self.spacing * 1.001,
            ..Repairs::default()
        };
        let patches = self.nearest_patches(&crop);
        let mut map = Map::new(crop.columns, crop.rows)?;
        for hex in map.hexes() {
            let patch = patches.get(&hex);
            repairs.blanks += usize::from(patch.is_none() && self.grid.is_some());
            map.set_ground(
                hex,
                patch.map_or(HexGround::from(Terrain::WATER), |patch| patch.ground),
            )?;
        }
        let holders = places::settle(self, &crop, &mut map, &mut repairs)?;
        if !map.hexes().any(|hex| map.is_land(hex)) {
            return Err(MapFileError::NoLandThere);
        }
        lines::lay(self, &crop, &mut map, &mut repairs)?;
        map.set_regions(self.regions_on(&map, &patches, &holders))?;
        Ok(FittedMap {
            realms: realms::gather(self, &crop, &map, &holders),
            canvas: self.canvas.map(|corner| crop.placed(corner)),
            map,
            repairs,
        })
    }

    /// The patch that is nearest to the centre of each hex, if any is near.
    fn nearest_patches(&self, crop: &Crop) -> HashMap<Hex, &Patch> {
        // The file's hexes have holes between them, and its cells only the deep sea.
        let reach = self.spacing * if self.grid.is_some() { 0.6 } else { 1.3 };
        let mut nearest: HashMap<Hex, (f64, &Patch)> = HashMap::new();
        for patch in &self.patches {
            for hex in crop.hexes_near(patch.at) {
                let away = crop.centre_of(hex).distance(patch.at);
                if away < nearest.get(&hex).map_or(reach, |(least, _)| *least) {
                    nearest.insert(hex, (away, patch));
                }
            }
        }
        nearest
            .into_iter()
            .map(|(hex, (_, patch))| (hex, patch))
            .collect()
    }

    /// The largest regions, each as the hexes along its edge, which claim those within.
    fn regions_on(
        &self,
        map: &Map,
        patches: &HashMap<Hex, &Patch>,
        holders: &HashMap<Hex, u32>,
    ) -> Vec<Region> {
        // A town lies in its own state, though most of its hex may be another's.
        let own_region = |hex: Hex| {
            let number = holders.get(&hex)?;
            (self.regions.get(number)? == &self.realms.get(number)?.name).then_some(*number)
        };
        let of_patch = |hex: Hex| {
            patches
                .get(&hex)
                .filter(|patch| patch.ground.terrain != Terrain::WATER)?
                .region
        };
        let region_at = |hex: Hex| own_region(hex).or_else(|| of_patch(hex));
        let hexes = map
            .hexes()
            .filter_map(|hex| Some((region_at(hex)?, hex)))
            .into_group_map();
        let mut names = NameList::default();
        let largest = hexes
            .into_iter()
            .sorted_by_key(|(number, hexes)| (Reverse(hexes.len()), *number));
        let regions = largest.filter_map(|(number, mut anchors)| {
            anchors.retain(|hex| {
                hex.sides()
                    .iter()
                    .any(|next| next.and_then(region_at) != Some(number))
            });
            let name = names.take(self.regions.get(&number)?)?;
            Some(Region { name, anchors })
        });
        regions.take(MAX_REGIONS).collect()
    }
}
