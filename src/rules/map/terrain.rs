//! Terrain: its key on the map, and its row in the rules.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{Colour, Map, MapError, excerpt, text};
use crate::book::{Problem, Stance, ranges, require, within};
use tercio_text::{name_key, pick, suggestion};

pub(super) const MAX_KEY: usize = 16;
/// As many as the key under a map has room for.
const MAX_TERRAINS: usize = 30;

/// The key of a row of [`MapRules::terrain`], or water. It is held inline, so that a hex is `Copy`
/// and a map means the same under any rules.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Terrain([u8; MAX_KEY]);

impl Terrain {
    pub const PLAINS: Self = Self::keyed("plains");
    pub const FOREST: Self = Self::keyed("forest");
    pub const HILLS: Self = Self::keyed("hills");
    pub const MARSH: Self = Self::keyed("marsh");
    pub const MOUNTAINS: Self = Self::keyed("mountains");
    pub const DESERT: Self = Self::keyed("desert");
    pub const JUNGLE: Self = Self::keyed("jungle");
    pub const SNOW: Self = Self::keyed("snow");
    pub const WATER: Self = Self::keyed("water");

    const fn keyed(key: &str) -> Self {
        let mut bytes = [0; MAX_KEY];
        let (start, _) = bytes.split_at_mut(key.len());
        start.copy_from_slice(key.as_bytes());
        Self(bytes)
    }

    /// `salt_flats`
    pub fn key(&self) -> &str {
        let padded = str::from_utf8(&self.0).expect("a key is ASCII");
        padded.trim_end_matches('\0')
    }

    /// `salt flats`
    pub fn name(self) -> String {
        self.key().replace('_', " ")
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::PLAINS
    }
}

impl FromStr for Terrain {
    type Err = MapError;

    /// Any key that a map's text can hold, whether or not the rules have it.
    fn from_str(typed: &str) -> Result<Self, MapError> {
        let key = typed.to_ascii_lowercase();
        let fits = (3..=MAX_KEY).contains(&key.len())
            && key.starts_with(|first: char| first.is_ascii_lowercase())
            && key.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        if !fits || text::is_keyword(&key) {
            return Err(MapError::BadTerrainKey(excerpt(typed)));
        }
        Ok(Self::keyed(&key))
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

/// What is drawn on a terrain's hexes, so that no terrain is told by its colour alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TerrainSign {
    None,
    Trees,
    Palms,
    Hills,
    Peaks,
    Reeds,
    Dunes,
    Flakes,
    #[default]
    Rocks,
    Waves,
}

/// A terrain's row. `data/map.toml` explains each field.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainRules {
    pub colour: Colour,
    #[serde(default)]
    pub sign: TerrainSign,
    #[serde(default)]
    pub penalty: u32,
    #[serde(default = "whole")]
    pub forage_percent: u32,

    pub favours: Option<Stance>,
    #[serde(default)]
    pub unhealthy: bool,
}

fn whole() -> u32 {
    100
}

/// The tables of `data/map.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapRules {
    pub step: u32,
    pub river: u32,
    /// Every kind of land.
    pub terrain: IndexMap<Terrain, TerrainRules>,
}

impl MapRules {
    pub const WATER_IS_FIXED: &str = "cannot be changed. [campaign.sea] sets what sailing costs";

    pub fn validate(&self) -> Result<(), Problem> {
        ranges!("map", self; step => 1..=100; river => 0..=100;);
        let complaint = format!("may have at most {MAX_TERRAINS} entries");
        require(
            self.terrain.len() <= MAX_TERRAINS,
            "map.terrain",
            &complaint,
        )?;
        for (terrain, row) in &self.terrain {
            let path = format!("map.terrain.{terrain}");
            require(*terrain != Terrain::WATER, &path, Self::WATER_IS_FIXED)?;
            ranges!(path, row; penalty => 0..=100; forage_percent => 0..=1000;);
        }
        Ok(())
    }

    /// `None` for water.
    pub fn land(&self, terrain: Terrain) -> Option<&TerrainRules> {
        // A route asks this of every hex, and a scan of a few keys is quicker than a hash.
        let row = self.terrain.iter().find(|(key, _)| **key == terrain);
        row.map(|(_, row)| row)
    }

    /// Every kind of land, and then water.
    pub fn terrains(&self) -> impl Iterator<Item = Terrain> + Clone {
        self.terrain.keys().copied().chain([Terrain::WATER])
    }

    /// The terrain with this key or name, in any letter case.
    pub fn terrain_named(&self, name: &str) -> Option<Terrain> {
        let sought = name_key(&name.replace(['_', '-'], " "));
        self.terrains()
            .find(|terrain| name_key(&terrain.name()) == sought)
    }

    /// The terrain that someone means by a name or its beginning.
    pub fn pick_terrain(&self, typed: &str) -> Result<Terrain, MapError> {
        let names = self.terrains().map(Terrain::name).collect_vec();
        let names = names.iter().map(String::as_str);
        pick(typed, self.terrains().zip(names.clone()))?
            .ok_or_else(|| MapError::NoSuchTerrain(excerpt(typed), suggestion(typed, names)))
    }
}

impl Map {
    /// Refuses a map with terrain that `rules` lack.
    pub fn check_terrain(&self, rules: &MapRules) -> Result<(), MapError> {
        let is_unknown = |hex: &_| self.is_land(*hex) && rules.land(self.terrain(*hex)).is_none();
        match self.hexes().find(is_unknown) {
            Some(hex) => Err(MapError::TerrainLacking(self.terrain(hex), hex)),
            None => Ok(()),
        }
    }
}
