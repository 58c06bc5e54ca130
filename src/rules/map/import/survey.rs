//! What a map file holds, in terms that are the same for every tool.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul, Sub};

use super::MapFileError;
use crate::map::{Colour, HexGround, PlaceKind, excerpt};

/// From one column of hexes to the next, where neighbours are 1 apart.
pub(super) const COLUMN: f64 = 0.866_025_403_784_438_6;
/// Of a file's hexes, each way.
pub(super) const MAX_FILE_SIDE: usize = 1000;
/// Of all roads and rivers together.
pub(super) const MAX_POINTS: usize = 500_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum MapTool {
    Worldographer,
    Azgaar,
    #[strum(to_string = "Text Mapper")]
    TextMapper,
    #[strum(to_string = "spreadsheet")]
    Spreadsheet,
}

/// East and south, in any unit.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug)]
pub struct Survey {
    pub tool: MapTool,
    pub omitted: Omissions,
    /// The file's hexes have pointed tops, so all of it has had a quarter turn clockwise.
    pub is_turned: bool,
    /// The columns and rows of a file that has hexes, whose centres are then at [`Spot::of_hex`].
    pub grid: Option<(usize, usize)>,
    /// The north-west and south-east corners of a picture that the tool makes of the whole map.
    pub(super) canvas: [Spot; 2],
    /// From one patch to the next.
    pub(super) spacing: f64,
    pub(super) patches: Vec<Patch>,
    pub(super) landmarks: Vec<Landmark>,
    pub(super) roads: Vec<Trace>,
    pub(super) rivers: Vec<Trace>,
    pub(super) regions: BTreeMap<u32, String>,
    pub(super) realms: BTreeMap<u32, Realm>,
}

/// What a reader has passed over.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Omissions {
    /// Hexes, signs, names and lines that are marked as the GM's own, or lie on a hidden layer.
    pub secrets: usize,
    /// The names among those, for the GM to check.
    pub secret_names: Vec<String>,
    /// Whatever belongs to another level of the same file.
    pub on_other_levels: usize,
    /// Words for terrain or for a sign that Tercio does not know.
    pub unknown_words: BTreeSet<String>,
    pub unread_columns: Vec<String>,
    /// Azgaar's cells could not be rebuilt, so its biomes, borders and rivers are missing.
    pub cells_lost: bool,
}

/// A hex or a cell of the file. Where there is none, there is water.
#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    pub at: Spot,
    pub ground: HexGround,
    pub region: Option<u32>,
}

#[derive(Debug, Clone)]
pub(super) struct Landmark {
    /// As the file has it, and empty where it has none.
    pub name: String,
    pub kind: PlaceKind,
    pub at: Spot,
    pub realm: Option<u32>,
    /// A generator founds more towns than a war can use. Those with a population give way by it.
    pub population: Option<f64>,
}

/// The course of a road or a river.
#[derive(Debug, Clone)]
pub(super) struct Trace {
    pub points: Vec<Spot>,
    /// Where the map would be crowded, the least of those that have a rank are left out.
    pub rank: Option<f64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Realm {
    pub name: String,
    pub colour: Option<Colour>,
    pub regiments: Vec<Regiment>,
}

#[derive(Debug, Clone)]
pub(super) struct Regiment {
    pub name: String,
    pub at: Spot,
    /// How many soldiers it has of each of Tercio's standard kinds.
    pub soldiers: [(&'static str, f64); 4],
}

impl Survey {
    /// An empty survey of a file that has no hexes.
    pub(super) fn of_cells(tool: MapTool, size: Spot, spacing: f64) -> Self {
        Self {
            tool,
            omitted: Omissions::default(),
            is_turned: false,
            grid: None,
            canvas: [Spot::default(), size],
            spacing,
            patches: Vec::new(),
            landmarks: Vec::new(),
            roads: Vec::new(),
            rivers: Vec::new(),
            regions: BTreeMap::new(),
            realms: BTreeMap::new(),
        }
    }

    pub(super) fn of_hexes(
        tool: MapTool,
        columns: usize,
        rows: usize,
    ) -> Result<Self, MapFileError> {
        if columns.max(rows) > MAX_FILE_SIDE {
            return Err(MapFileError::TooMany(MAX_FILE_SIDE, "hexes each way"));
        }
        Ok(Self {
            grid: Some((columns, rows)),
            canvas: Spot::corners_of_grid(columns, rows),
            ..Self::of_cells(tool, Spot::default(), 1.0)
        })
    }
}

impl Omissions {
    /// `name` is empty for what has none.
    pub(super) fn note_secret(&mut self, name: &str) {
        self.secrets += 1;
        if self.secret_names.len() < 100 && !name.trim().is_empty() {
            self.secret_names.push(excerpt(name));
        }
    }

    /// A preview has room for only a few.
    pub(super) fn note_unknown(&mut self, word: &str) {
        if self.unknown_words.len() < 100 && !word.is_empty() {
            self.unknown_words.insert(excerpt(word));
        }
    }
}

impl Landmark {
    pub fn new(name: &str, kind: PlaceKind, at: Spot) -> Self {
        Self {
            name: name.trim().to_owned(),
            kind,
            at,
            realm: None,
            population: None,
        }
    }
}

impl Spot {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The centre of a hex in a grid like Tercio's, but of any size.
    pub(super) fn of_hex(column: i32, row: i32) -> Self {
        let drop = f64::from(column.rem_euclid(2)) / 2.0;
        Self::new(f64::from(column) * COLUMN, f64::from(row) + drop)
    }

    /// The column and row of the nearest such centre.
    pub(super) fn hex(self) -> (i32, i32) {
        let west = (self.x / COLUMN).floor().clamp(-1e6, 1e6) as i32;
        let [a, b] = [west, west + 1].map(|column| {
            let row = (self.y - Self::of_hex(column, 0).y).round();
            (column, row.clamp(-1e6, 1e6) as i32)
        });
        let away = |(column, row)| self.distance(Self::of_hex(column, row));
        if away(a) <= away(b) { a } else { b }
    }

    /// The north-west and south-east corners of the rectangle that just holds such a grid.
    pub fn corners_of_grid(columns: usize, rows: usize) -> [Self; 2] {
        let radius = COLUMN / 1.5;
        let east = (columns as f64 - 1.0) * COLUMN + radius;
        [Self::new(-radius, -0.5), Self::new(east, rows as f64)]
    }

    pub(super) fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

impl From<[f64; 2]> for Spot {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

impl Add for Spot {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Spot {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Spot {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
