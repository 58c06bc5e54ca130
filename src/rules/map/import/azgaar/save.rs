//! The generator's .map: records in a fixed order. It does not save where its cells are, so they
//! are rebuilt from its grid, as the generator does when it loads one.

use std::borrow::Cow;
use std::collections::HashSet;
use std::str::FromStr;

use itertools::Itertools;
use percent_encoding::percent_decode;
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_with::As;
use serde_with::base64::Base64;

use super::lenient::Entries;
use super::{
    AzgaarRoute, MAX_CELLS, Pack, PackCell, RoutePoint, SEA_LEVEL, damaged, numbered_biomes,
};
use crate::map::MapRules;
use crate::map::import::survey::MAX_POINTS;
use crate::map::import::{MapFileError, Spot, Survey};

// The numbers of the records that are read.
const BIOMES: usize = 3;
const GRID: usize = 6;
const GRID_HEIGHTS: usize = 7;
const GRID_FEATURES: usize = 9;
const GRID_COASTS: usize = 10;
const STATES: usize = 14;
const BURGS: usize = 15;
const CELL_BIOMES: usize = 16;
const CELL_STATES: usize = 25;
const RIVERS: usize = 32;
const ROUTES: usize = 37;

#[derive(Deserialize)]
struct AzgaarGrid {
    spacing: f64,
    points: Vec<[f64; 2]>,
    boundary: Vec<[f64; 2]>,
    features: Entries<GridFeature>,
}

#[derive(Deserialize)]
struct GridFeature {
    i: u32,
    r#type: String,
}

/// The text of a .map, which old versions wrote in base64. `None` for any other file.
pub fn as_save(text: &str) -> Option<Cow<'_, str>> {
    let is_save = |text: &str| {
        let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
        text.starts_with(|c: char| c.is_ascii_digit()) && first_line.contains("|File can be loaded")
    };
    // These are `0.` and `1.` in base64.
    if !text.starts_with("MC4") && !text.starts_with("MS4") {
        return is_save(text).then_some(text.into());
    }
    let bytes: Vec<u8> =
        As::<Base64>::deserialize(StrDeserializer::<ValueError>::new(text.trim_end())).ok()?;
    let decoded = percent_decode(&bytes).decode_utf8_lossy();
    is_save(&decoded).then(|| decoded.into_owned().into())
}

pub fn read_save(text: &str, rules: &MapRules) -> Result<Survey, MapFileError> {
    if text.starts_with("0.") {
        return Err(MapFileError::AzgaarTooOld);
    }
    // Record 5 is an SVG of many lines. Records end in CRLF, unless the file has lost its CRs.
    let grid_at = text
        .find("\n{\"spacing\"")
        .ok_or_else(|| damaged("its grid is missing"))?;
    let (head, tail) = text.split_at(grid_at + 1);
    let ending = if head.ends_with("\r\n") { "\r\n" } else { "\n" };
    let first_records = head.lines().take(GRID).pad_using(GRID, |_| "");
    let records = first_records
        .chain(tail.split(ending))
        .take(ROUTES + 1)
        .collect_vec();
    if records.len() <= RIVERS {
        return Err(damaged("its last records are missing"));
    }
    let size = records[0]
        .split('|')
        .skip(4)
        .map_while(|side| side.parse::<f64>().ok())
        .next_array();
    let grid: AzgaarGrid = serde_json::from_str(records[GRID]).map_err(damaged)?;
    if grid.points.len() + grid.boundary.len() > MAX_CELLS {
        return Err(MapFileError::TooMany(MAX_CELLS, "cells"));
    }
    let heights = numbers(records[GRID_HEIGHTS]);
    if heights.len() != grid.points.len() {
        return Err(damaged("its heights do not fit its grid"));
    }
    let cells = grid.pack_cells(&heights, &records);
    let cells_lost = cells.is_none();
    let mut pack = Pack {
        cells: Entries(cells.unwrap_or_else(|| grid.bare_cells(&heights))),
        burgs: list(records[BURGS])?,
        states: list(records[STATES])?,
        rivers: list(records[RIVERS])?,
        routes: match records.get(ROUTES).filter(|routes| routes.starts_with('[')) {
            Some(routes) => list(routes)?,
            None => drawn_routes(head),
        },
        // Before version 1.139, these are three lists: colours, habitability and names.
        biomes: list(records[BIOMES]).unwrap_or_else(|_| {
            let names = records[BIOMES].split('|').nth(2).unwrap_or_default();
            numbered_biomes(names.split(',').map(str::to_owned))
        }),
    };
    if cells_lost {
        pack.rivers.0.clear();
    }
    let mut survey = pack.survey(size.unwrap_or_default().into(), grid.spacing, rules)?;
    if cells_lost {
        survey.regions.clear();
        survey.omitted.cells_lost = true;
    }
    Ok(survey)
}

fn list<T: DeserializeOwned + Default>(record: &str) -> Result<T, MapFileError> {
    if record.is_empty() {
        return Ok(T::default());
    }
    serde_json::from_str(record).map_err(damaged)
}

fn numbers<T: FromStr + Default>(record: &str) -> Vec<T> {
    let numbers = record.split(',').take(MAX_CELLS + 1);
    numbers
        .map(|number| number.parse().unwrap_or_default())
        .collect()
}

impl AzgaarGrid {
    /// The generator drops the deep sea, and puts a cell between those neighbours along a coast that
    /// are far enough apart. How far depends on the version and on the map's settings, but the
    /// records tell how many cells there are, and so how many of the widest gaps were filled.
    fn pack_cells(&self, heights: &[u8], records: &[&str]) -> Option<Vec<PackCell>> {
        let coasts: Vec<i8> = numbers(records[GRID_COASTS]);
        let features: Vec<u32> = numbers(records[GRID_FEATURES]);
        let biomes: Vec<usize> = numbers(records[CELL_BIOMES]);
        let states: Vec<u32> = numbers(records[CELL_STATES]);
        if coasts.len() != heights.len() || features.len() != heights.len() {
            return None;
        }
        let lakes = self
            .features
            .0
            .iter()
            .filter(|feature| feature.r#type == "lake");
        let lakes: HashSet<u32> = lakes.map(|lake| lake.i).collect();
        let is_kept = |i: &usize| match coasts[*i] {
            -1 => true,
            -2 => !i.is_multiple_of(4) && !lakes.contains(&features[*i]),
            _ => heights[*i] >= SEA_LEVEL,
        };
        let spot = |i: usize| Spot::from(self.points[i]);
        let mut sources = (0..heights.len())
            .filter(is_kept)
            .map(|i| (i, i))
            .collect_vec();
        let mut gaps = self.inner_edges()?;
        gaps.retain(|(a, b)| {
            matches!(coasts[*a], 1 | -1) && coasts[*a] == coasts[*b] && is_kept(a)
        });
        let width = |(a, b): &(usize, usize)| spot(*a).distance(spot(*b));
        gaps.sort_by(|one, other| width(other).total_cmp(&width(one)));
        sources.extend(gaps.get(..biomes.len().checked_sub(sources.len())?)?);
        sources.sort();

        let cells = sources.into_iter().enumerate().map(|(i, (a, b))| {
            let Spot { x, y } = (spot(a) + spot(b)) * 0.5;
            PackCell {
                biome: biomes[i],
                state: states.get(i).copied().unwrap_or_default(),
                ..bare_cell(i, [x, y], heights[a])
            }
        });
        let cells = cells.collect_vec();
        // Biome 0 is the sea's. If the cells were out of step, it would often fall on land.
        let misfits = cells
            .iter()
            .filter(|cell| (cell.biome == 0) != (cell.h < SEA_LEVEL));
        (misfits.count() * 50 <= cells.len()).then_some(cells)
    }

    /// The pairs of neighbours, each with the lower number first, where that one is not at the edge.
    fn inner_edges(&self) -> Option<Vec<(usize, usize)>> {
        let all = self.points.iter().chain(&self.boundary);
        let points = all.map(|&[x, y]| delaunator::Point { x, y }).collect_vec();
        if points
            .iter()
            .any(|point| point.x.abs().max(point.y.abs()) > 1e6)
        {
            return None;
        }
        let triangles = delaunator::triangulate(&points).triangles;
        let sides = triangles
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges = sides
            .map(|(a, b)| (a.min(b), a.max(b)))
            .sorted()
            .dedup()
            .collect_vec();
        let mut is_outer = vec![false; points.len()];
        for (a, b) in &edges {
            is_outer[*a] |= *b >= self.points.len();
        }
        edges.retain(|(a, _)| !is_outer[*a]);
        Some(edges)
    }

    /// The grid's own cells, which have heights and nothing else.
    fn bare_cells(&self, heights: &[u8]) -> Vec<PackCell> {
        let cells = self.points.iter().zip(heights).enumerate();
        cells
            .map(|(i, (point, height))| bare_cell(i, *point, *height))
            .collect()
    }
}

fn bare_cell(i: usize, p: [f64; 2], h: u8) -> PackCell {
    PackCell {
        i,
        p,
        h,
        biome: 0,
        state: 0,
        c: Vec::new(),
        road: 0,
    }
}

/// Before version 1.99, routes are only paths in the SVG, in which each command ends at a point.
fn drawn_routes(svg: &str) -> Entries<AzgaarRoute> {
    let mut routes = Vec::new();
    for group in ["roads", "trails"] {
        let rest = svg
            .split_once(&format!("<g id=\"{group}\""))
            .unwrap_or_default()
            .1;
        let paths = rest
            .split("<g ")
            .next()
            .unwrap_or_default()
            .split(" d=\"")
            .skip(1);
        for path in paths.take(MAX_POINTS) {
            let commands = path
                .split('"')
                .next()
                .unwrap_or_default()
                .split(['M', 'L', 'C']);
            let end = |command: &str| {
                let numbers = command
                    .rsplit(',')
                    .map_while(|number| number.parse::<f64>().ok());
                let [y, x] = numbers.filter(|number| number.is_finite()).next_array()?;
                Some(RoutePoint(x, y, IgnoredAny))
            };
            routes.push(AzgaarRoute {
                group: group.to_owned(),
                points: commands.filter_map(end).take(MAX_POINTS + 1).collect(),
            });
        }
    }
    Entries(routes)
}
