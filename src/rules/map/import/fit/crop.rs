//! Which part of a survey the map shows, and at what scale.

use std::ops::Range;

use itertools::Itertools;

use crate::map::import::survey::COLUMN;
use crate::map::import::{MapFileError, Spot, Survey};
use crate::map::{Hex, MAX_SIDE, Terrain, excerpt};
use tercio_text::{pick, suggestion};

/// A crop has at least this many hexes each way, and this many beyond what it is around.
const LEAST_SIDE: i32 = 25;
const MARGIN: i32 = 3;

pub struct Crop<'a> {
    /// Where the centre of A1 is in the survey, and how many of its units lie between two hexes.
    origin: Spot,
    pub scale: f64,
    pub columns: u8,
    pub rows: u8,
    /// The names of what it is around.
    pub centres: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum CropCentre {
    Region(u32),
    Realm(u32),
    Landmark(usize),
}

impl<'a> Crop<'a> {
    pub fn new(survey: &'a Survey, around: Option<&'a str>) -> Result<Self, MapFileError> {
        // A survey without hexes is first given a grid that has about one hex for each cell.
        let (corner, size) = match survey.grid {
            Some((columns, rows)) => (
                Spot::new(-COLUMN / 2.0, -0.25),
                Spot::new(columns as f64 * COLUMN, rows as f64),
            ),
            None => (survey.canvas[0], survey.canvas[1] - survey.canvas[0]),
        };
        let whole = Self::over(corner, size, survey.spacing);
        let Some(around) = around else {
            return Ok(whole);
        };
        let (mut centres, mut spots) = (Vec::new(), Vec::new());
        for typed in around.split([',', ';']).map(str::trim).take(20) {
            let (name, covered) = whole.find(survey, typed)?;
            centres.push(name);
            spots.extend(covered);
        }
        let step = Spot::new(COLUMN, 1.0) * survey.spacing;
        // Of a grid that is too large, as much is kept as fits, with a column to spare.
        let is_too_large = survey.grid.is_some() && whole.scale > 1.001;
        let least = if is_too_large {
            i32::from(MAX_SIDE) - 1
        } else {
            LEAST_SIDE
        };
        let mut columns = span(
            spots.iter().map(|spot| (spot.x - corner.x) / step.x),
            size.x / step.x,
            least,
        );
        let rows = span(
            spots.iter().map(|spot| (spot.y - corner.y) / step.y),
            size.y / step.y,
            least,
        );
        // The first column must be one of those that sit high.
        columns.start -= columns.start % 2;
        let scaled =
            |east: i32, south: i32| Spot::new(f64::from(east) * step.x, f64::from(south) * step.y);
        let (start, end) = (
            scaled(columns.start, rows.start),
            scaled(columns.end, rows.end),
        );
        Ok(Self {
            centres,
            ..Self::over(corner + start, end - start, survey.spacing)
        })
    }

    /// The finest grid over a rectangle that is within a map's limits, and no finer than `spacing`.
    fn over(corner: Spot, size: Spot, spacing: f64) -> Self {
        let most = f64::from(MAX_SIDE);
        let scale = spacing.max(size.x / COLUMN / most).max(size.y / most);
        let count = |length: f64| (length / scale).round().clamp(1.0, most) as u8;
        Self {
            origin: corner + Spot::new(COLUMN / 2.0, 0.25) * scale,
            scale,
            columns: count(size.x / COLUMN),
            rows: count(size.y),
            centres: Vec::new(),
        }
    }

    /// The name of what was typed, and the spots that it covers.
    fn find(
        &self,
        survey: &'a Survey,
        typed: &'a str,
    ) -> Result<(&'a str, Vec<Spot>), MapFileError> {
        if let Ok(hex) = typed.parse::<Hex>()
            && hex.column < self.columns
            && hex.row < self.rows
        {
            return Ok((typed, vec![self.centre_of(hex)]));
        }
        let regions = survey
            .regions
            .iter()
            .map(|(number, name)| (CropCentre::Region(*number), name));
        let realms = survey
            .realms
            .iter()
            .map(|(number, realm)| (CropCentre::Realm(*number), &realm.name));
        // Of two places with one name, the greater is meant.
        let landmarks = super::places::greatest_first(survey)
            .map(|(index, one)| (CropCentre::Landmark(index), &one.name));
        let known = regions
            .chain(realms)
            .chain(landmarks)
            .map(|(centre, name)| (centre, name.as_str()));
        let known = known
            .filter(|(_, name)| (1..200).contains(&name.len()))
            .unique_by(|(_, name)| *name)
            .collect_vec();
        let found = pick(
            typed,
            known.iter().map(|&(centre, name)| ((centre, name), name)),
        )?;
        let (centre, name) = found.ok_or_else(|| {
            MapFileError::NoSuchCentre(
                excerpt(typed),
                suggestion(typed, known.iter().map(|(_, name)| *name)),
            )
        })?;
        let spots = match centre {
            CropCentre::Region(number) => {
                let land = survey
                    .patches
                    .iter()
                    .filter(|patch| patch.ground.terrain != Terrain::WATER);
                land.filter(|patch| patch.region == Some(number))
                    .map(|patch| patch.at)
                    .collect_vec()
            }
            CropCentre::Realm(number) => {
                let held = survey
                    .landmarks
                    .iter()
                    .filter(|one| one.realm == Some(number));
                held.map(|one| one.at).collect()
            }
            CropCentre::Landmark(index) => vec![survey.landmarks[index].at],
        };
        if spots.is_empty() {
            return Err(MapFileError::NoLandThere);
        }
        Ok((name, spots))
    }

    /// From the centre of A1, in hexes.
    pub fn placed(&self, spot: Spot) -> Spot {
        (spot - self.origin) * self.scale.recip()
    }

    pub fn centre_of(&self, hex: Hex) -> Spot {
        self.origin + Spot::of_hex(hex.column.into(), hex.row.into()) * self.scale
    }

    fn hex(&self, (column, row): (i32, i32)) -> Option<Hex> {
        let hex = Hex::new(column.try_into().ok()?, row.try_into().ok()?);
        (hex.column < self.columns && hex.row < self.rows).then_some(hex)
    }

    pub fn hex_at(&self, spot: Spot) -> Option<Hex> {
        self.hex(self.placed(spot).hex())
    }

    /// The hex of `spot` and those around it, as far as they are on the map.
    pub fn hexes_near(&self, spot: Spot) -> impl Iterator<Item = Hex> {
        let (column, row) = self.placed(spot).hex();
        let block = (column - 1..=column + 1).cartesian_product(row - 1..=row + 1);
        block.filter_map(|hex| self.hex(hex))
    }
}

/// The columns or rows, of `all`, that hold these positions with a margin.
fn span(positions: impl Iterator<Item = f64>, all: f64, least: i32) -> Range<i32> {
    let all = (all.round() as i32).max(1);
    let indexes = positions.map(|position| (position as i32).clamp(0, all - 1));
    let (first, last) = indexes.minmax().into_option().unwrap_or_default();
    let length = (last - first + 1 + 2 * MARGIN).max(least).min(all);
    let start = ((first + last + 1 - length) / 2).clamp(0, all - length);
    start..start + length
}
