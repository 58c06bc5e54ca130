//! The map: what is where. Who holds a place, and its walls and garrison, belong to the campaign.

mod change;
mod colour;
mod edit;
mod error;
mod generate;
mod hex;
pub mod import;
mod march;
mod terrain;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

pub use change::MapChange;
pub use colour::Colour;
pub use edit::MapEdit;
pub use error::MapError;
use error::excerpt;
pub use hex::Hex;
pub use march::{Pace, Route};
use tercio_text::{equal, lowered};
pub use terrain::{MapRules, Terrain, TerrainRules, TerrainSign};

pub const MAX_SIDE: u8 = 60;
pub const MAX_HEXES: usize = (MAX_SIDE as usize).pow(2);
/// A generated map needs room for a coast and a few towns.
pub const MIN_GENERATED_SIDE: u8 = 6;
pub const MAX_PLACES: usize = 400;
pub const MAX_REGIONS: usize = 100;
pub const MAX_NAME: usize = 32;

/// What one hex holds. A road over a river is a bridge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct HexGround {
    pub terrain: Terrain,
    pub road: bool,
    pub river: bool,
}

impl HexGround {
    pub fn describe(self) -> String {
        let crossing = match (self.road, self.river) {
            (true, true) => " with a bridged river",
            (true, false) => " with a road",
            (false, true) => " with a river",
            (false, false) => "",
        };
        format!("{}{crossing}", self.terrain.name())
    }
}

impl From<Terrain> for HexGround {
    fn from(terrain: Terrain) -> Self {
        Self {
            terrain,
            ..Self::default()
        }
    }
}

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
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum PlaceKind {
    Major,
    Minor,
    Fort,
    Bridge,
    Pass,
    Junction,
}

impl PlaceKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The other kinds are strategic locations.
    pub fn is_settlement(self) -> bool {
        matches!(self, Self::Major | Self::Minor)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub name: String,
    pub hex: Hex,
    pub kind: PlaceKind,
}

/// A hex belongs to the region with the nearest anchor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub name: String,
    pub anchors: Vec<Hex>,
}

/// A checked map: every place has a hex of dry land and a name to itself. It is stored as its text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Map {
    width: u8,
    height: u8,
    cells: Vec<Cell>,
    places: Vec<Place>,
    regions: Vec<Region>,
    /// Indexes into `places`, by name in lower case.
    place_names: HashMap<String, usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Cell {
    ground: HexGround,
    place: Option<u16>,
    region: Option<u8>,
}

impl Map {
    /// Empty plains.
    pub fn new(width: u8, height: u8) -> Result<Self, MapError> {
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            return Err(MapError::Size);
        }
        Ok(Self {
            width,
            height,
            cells: vec![Cell::default(); usize::from(width) * usize::from(height)],
            places: Vec::new(),
            regions: Vec::new(),
            place_names: HashMap::new(),
        })
    }

    pub fn width(&self) -> u8 {
        self.width
    }

    pub fn height(&self) -> u8 {
        self.height
    }

    pub fn contains(&self, hex: Hex) -> bool {
        hex.column < self.width && hex.row < self.height
    }

    /// Row by row, from the north-west.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Hex::new(column, row)))
    }

    /// The neighbours that an army can enter.
    pub fn exits(&self, hex: Hex) -> impl Iterator<Item = Hex> {
        hex.neighbours().filter(|next| self.is_land(*next))
    }

    /// Beyond the edge, all is water.
    pub fn ground(&self, hex: Hex) -> HexGround {
        self.cell(hex)
            .map_or(Terrain::WATER.into(), |cell| cell.ground)
    }

    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.ground(hex).terrain
    }

    pub fn is_land(&self, hex: Hex) -> bool {
        self.terrain(hex) != Terrain::WATER
    }

    /// `hex` itself, if that is land.
    pub fn nearest_land(&self, hex: Hex) -> Option<Hex> {
        let land = self.hexes().filter(|other| self.is_land(*other));
        Some(hex)
            .filter(|hex| self.is_land(*hex))
            .or_else(|| land.min_by_key(|other| other.distance(hex)))
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// Finds a place by its whole name, in any letter case and with or without accents.
    pub fn place(&self, name: &str) -> Option<&Place> {
        equal(name, self.places.iter().map(|one| (one, &*one.name)))
    }

    pub fn place_at(&self, hex: Hex) -> Option<&Place> {
        Some(&self.places[usize::from(self.cell(hex)?.place?)])
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// Finds a region by its whole name, in any letter case and with or without accents.
    pub fn region(&self, name: &str) -> Option<&Region> {
        equal(name, self.regions.iter().map(|one| (one, &*one.name)))
    }

    pub fn region_at(&self, hex: Hex) -> Option<&Region> {
        let index = self.cell(hex)?.region.filter(|_| self.is_land(hex))?;
        Some(&self.regions[usize::from(index)])
    }

    /// The hex that a player means by a place's name or a label.
    pub fn locate(&self, text: &str) -> Option<Hex> {
        match self.place(text) {
            Some(place) => Some(place.hex),
            None => text.parse().ok().filter(|hex| self.contains(*hex)),
        }
    }

    /// `Breda (C7)`, or `C7` where there is no place.
    pub fn describe(&self, hex: Hex) -> String {
        match self.place_at(hex) {
            Some(place) => format!("{} ({hex})", place.name),
            None => hex.to_string(),
        }
    }

    pub fn set_ground(&mut self, hex: Hex, ground: HexGround) -> Result<(), MapError> {
        self.check_hex(hex)?;
        if ground.terrain == Terrain::WATER {
            if let Some(place) = self.place_at(hex) {
                return Err(MapError::InWater(place.name.clone(), hex));
            }
            if ground.road || ground.river {
                return Err(MapError::InWater("A road or river".into(), hex));
            }
        }
        self.cell_mut(hex).ground = ground;
        Ok(())
    }

    pub fn add_place(&mut self, name: &str, kind: PlaceKind, hex: Hex) -> Result<(), MapError> {
        let name = text::check_name(name)?;
        self.check_hex(hex)?;
        if self.places.len() == MAX_PLACES {
            return Err(MapError::TooMany(MAX_PLACES, "places"));
        }
        if let Some(other) = self.place_names.get(&lowered(&name)) {
            return Err(MapError::NameTaken(name, self.places[*other].hex));
        }
        if let Some(other) = self.place_at(hex) {
            return Err(MapError::HexTaken(hex, other.name.clone()));
        }
        if !self.is_land(hex) {
            return Err(MapError::InWater(name, hex));
        }
        self.cell_mut(hex).place = Some(self.places.len() as u16);
        self.place_names.insert(lowered(&name), self.places.len());
        self.places.push(Place { name, hex, kind });
        Ok(())
    }

    /// Replaces all regions. Two with one name are joined, and a later anchor displaces an earlier.
    pub fn set_regions(&mut self, regions: Vec<Region>) -> Result<(), MapError> {
        let mut names = indexmap::IndexMap::new();
        let mut anchors = indexmap::IndexMap::new();
        for region in regions {
            let name = text::check_name(&region.name)?;
            let entry = names.entry(lowered(&name));
            for hex in region.anchors {
                self.check_hex(hex)?;
                anchors.insert(hex, entry.index());
            }
            entry.or_insert(Region {
                name,
                anchors: Vec::new(),
            });
        }
        for (hex, index) in anchors {
            names[index].anchors.push(hex);
        }
        names.retain(|_, region| !region.anchors.is_empty());
        if names.len() > MAX_REGIONS {
            return Err(MapError::TooMany(MAX_REGIONS, "regions"));
        }
        self.regions = names.into_values().collect();
        self.spread_regions();
        Ok(())
    }

    fn spread_regions(&mut self) {
        for cell in &mut self.cells {
            cell.region = None;
        }
        let mut frontier: VecDeque<(Hex, u8)> = (self.regions.iter().zip(0..))
            .flat_map(|(region, index)| region.anchors.iter().map(move |hex| (*hex, index)))
            .collect();
        while let Some((hex, index)) = frontier.pop_front() {
            if self.cell(hex).is_some_and(|cell| cell.region.is_none()) {
                self.cell_mut(hex).region = Some(index);
                frontier.extend(hex.neighbours().map(|next| (next, index)));
            }
        }
    }

    pub fn check_hex(&self, hex: Hex) -> Result<(), MapError> {
        let last = Hex::new(self.width - 1, self.height - 1);
        self.cell(hex).map(drop).ok_or(MapError::OffMap(hex, last))
    }

    fn index(&self, hex: Hex) -> usize {
        usize::from(hex.row) * usize::from(self.width) + usize::from(hex.column)
    }

    fn cell(&self, hex: Hex) -> Option<&Cell> {
        self.contains(hex).then(|| &self.cells[self.index(hex)])
    }

    fn cell_mut(&mut self, hex: Hex) -> &mut Cell {
        let index = self.index(hex);
        &mut self.cells[index]
    }
}
