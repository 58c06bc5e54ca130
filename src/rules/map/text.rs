//! The map as text that people can read and edit: rows of hexes, then places and regions.
//!
//! ```text
//! 1  w  .  f  h
//! 2  .= .=~ .= m
//! major Breda A2
//! region Brabant A2 C1
//! ```

use std::fmt;
use std::mem::take;
use std::str::FromStr;

use itertools::Itertools;
use strum::VariantArray;

use super::{
    Hex, HexGround, MAX_NAME, MAX_SIDE, Map, MapError, MapRules, PlaceKind, Region, Terrain,
    excerpt,
};
use crate::book::Rulebook;

const ROAD: char = '=';
const RIVER: char = '~';
const NOTE: char = '#';
const MAX_MISTAKES: usize = 100;
const KEY: &str = "\
# A Tercio map. Columns B, D, F and so on sit half a hex lower than their neighbours.
# . plains   f forest   h hills   s marsh   m mountains   w water
# d desert   j jungle   n snow   A terrain of your house rules is written as its key.
# After any of them, = is a road and ~ is a river. Both together make a bridge.
# Places are major, minor, fort, bridge, pass or junction.
# A hex belongs to the region that lists the nearest hex.
";

const SYMBOLS: [(Terrain, &str); 9] = [
    (Terrain::PLAINS, "."),
    (Terrain::FOREST, "f"),
    (Terrain::HILLS, "h"),
    (Terrain::MARSH, "s"),
    (Terrain::MOUNTAINS, "m"),
    (Terrain::WATER, "w"),
    (Terrain::DESERT, "d"),
    (Terrain::JUNGLE, "j"),
    (Terrain::SNOW, "n"),
];

/// The words that begin a line of a map's text, and those that name a battle's ground.
pub(super) fn is_keyword(word: &str) -> bool {
    PlaceKind::VARIANTS.iter().any(|kind| kind.name() == word)
        || matches!(word, "region" | "river" | "earthworks" | "walls")
}

/// Spaces, and whatever a spreadsheet puts between and around its cells.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | ':' | '|' | '"' | '\u{feff}')
}

/// The name as the map keeps it, if the text format can hold it and no one could take it for a hex.
pub(super) fn check_name(typed: &str) -> Result<String, MapError> {
    let name = typed.split_whitespace().join(" ");
    let reserved = |c: char| c != ' ' && (is_separator(c) || c == NOTE || c.is_control());
    let is_hex = |word: &str| word.parse::<Hex>().is_ok();
    let fits = (1..=MAX_NAME).contains(&name.chars().count());
    if !fits || name.contains(reserved) || is_hex(&name) || name.split(' ').any(is_hex) {
        return Err(MapError::BadName(excerpt(typed)));
    }
    Ok(name)
}

impl fmt::Display for HexGround {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = SYMBOLS.iter().find(|(terrain, _)| *terrain == self.terrain);
        let mut cell = symbol
            .map_or(self.terrain.key(), |(_, symbol)| symbol)
            .to_owned();
        cell.extend(self.road.then_some(ROAD));
        cell.extend(self.river.then_some(RIVER));
        f.pad(&cell)
    }
}

/// Without `rules`, any key is a terrain.
pub(super) fn read_ground(cell: &str, rules: Option<&MapRules>) -> Result<HexGround, MapError> {
    let word = cell.trim_end_matches([ROAD, RIVER]);
    let by_symbol = SYMBOLS
        .iter()
        .find(|(_, symbol)| word.eq_ignore_ascii_case(symbol));
    let is_known = |terrain: &Terrain| rules.is_none_or(|rules| rules.terrains().contains(terrain));
    let terrain = by_symbol
        .map(|(terrain, _)| *terrain)
        .or_else(|| word.parse().ok().filter(is_known));
    Ok(HexGround {
        terrain: terrain.ok_or_else(|| MapError::BadGround(excerpt(cell)))?,
        road: cell.contains(ROAD),
        river: cell.contains(RIVER),
    })
}

/// `{}` is laid out for people. `{:#}` drops the key and the padding, for the store.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let padded = !f.alternate();
        let mut width = 3;
        if padded {
            let cells = self.hexes().map(|hex| self.ground(hex).to_string().len());
            width = cells.fold(width, usize::max);
            let labels =
                (0..self.width).map(|column| format!("{:width$}", Hex::column_label(column)));
            writeln!(f, "{KEY}\n    {}", { labels }.join(" ").trim_end())?;
        }
        for row in 0..self.height {
            let mut cells = (0..self.width).map(|column| self.ground(Hex::new(column, row)));
            if padded {
                let cells = cells.map(|ground| format!("{ground:width$}")).join(" ");
                writeln!(f, "{:<3} {}", row + 1, cells.trim_end())?;
            } else {
                writeln!(f, "{}", cells.join(" "))?;
            }
        }
        writeln!(f)?;
        for place in &self.places {
            writeln!(f, "{} {} {}", place.kind.name(), place.name, place.hex)?;
        }
        for region in &self.regions {
            let anchors = region.anchors.iter().format(" ");
            writeln!(f, "region {} {anchors}", region.name)?;
        }
        Ok(())
    }
}

impl Map {
    /// Reads a map that may have any terrain of `rules`.
    pub fn read(text: &str, rules: &MapRules) -> Result<Self, MapError> {
        whole(MapDraft::of(text, Some(rules)).finish())
    }

    /// As much of the map as can be read, and every mistake in it.
    pub fn read_with_mistakes(text: &str, rules: &MapRules) -> (Option<Self>, Vec<MapError>) {
        MapDraft::of(text, Some(rules)).finish()
    }
}

fn whole((map, mistakes): (Option<Map>, Vec<MapError>)) -> Result<Map, MapError> {
    match mistakes.into_iter().next() {
        Some(first) => Err(first),
        None => map.ok_or(MapError::Size),
    }
}

/// Under the standard rules.
impl FromStr for Map {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        Self::read(text, &Rulebook::standard().map)
    }
}

/// A stored map is read before its war's rules are.
impl TryFrom<String> for Map {
    type Error = MapError;

    fn try_from(text: String) -> Result<Self, MapError> {
        whole(MapDraft::of(&text, None).finish())
    }
}

impl From<Map> for String {
    fn from(map: Map) -> String {
        format!("{map:#}")
    }
}

/// What has been read so far, each with its line, as places may come before the rows.
#[derive(Default)]
struct MapDraft<'a> {
    rules: Option<&'a MapRules>,
    rows: Vec<(usize, Vec<HexGround>)>,
    places: Vec<(usize, String, PlaceKind, Hex)>,
    regions: Vec<(usize, Region)>,
    mistakes: Vec<MapError>,
    last_row_number: usize,
}

impl<'a> MapDraft<'a> {
    fn of(text: &str, rules: Option<&'a MapRules>) -> Self {
        let mut draft = Self {
            rules,
            ..Self::default()
        };
        // A lone carriage return also ends a line.
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            let content = line.split(NOTE).next().unwrap_or_default();
            let words = content.split(is_separator).filter(|word| !word.is_empty());
            let read = draft.read(number, &words.collect_vec());
            draft.note(number, read);
        }
        draft
    }

    fn note(&mut self, line: usize, checked: Result<(), MapError>) {
        if let Err(mistake) = checked
            && self.mistakes.len() < MAX_MISTAKES
        {
            self.mistakes.push(MapError::Line(line, Box::new(mistake)));
        }
    }

    fn read(&mut self, line: usize, words: &[&str]) -> Result<(), MapError> {
        let Some((first, rest)) = words.split_first() else {
            return Ok(());
        };
        let is = |keyword: &str| first.eq_ignore_ascii_case(keyword);
        if let Some(&kind) = PlaceKind::VARIANTS.iter().find(|kind| is(kind.name())) {
            let (name, hexes) = name_and_hexes(rest, kind.name())?;
            let [hex] = hexes[..] else {
                return Err(MapError::NoHex(kind.name()));
            };
            self.places.push((line, name, kind, hex));
        } else if is("region") {
            let (name, anchors) = name_and_hexes(rest, "region")?;
            self.regions.push((line, Region { name, anchors }));
        } else if let Ok(found) = first.parse() {
            let expected = self.last_row_number + 1;
            // The rows after a missing one are no further mistakes.
            self.last_row_number = usize::saturating_sub(found, 1).min(MAX_SIDE.into());
            if found != expected {
                self.note(line, Err(MapError::RowNumber { found, expected }));
            }
            self.read_row(line, rest)?;
        } else if self.rows.is_empty() && self.is_title(words) {
            return Ok(());
        } else if read_ground(first, self.rules).is_ok() {
            self.read_row(line, words)?;
        } else if !(is_heading(words) || first.starts_with("```")) {
            return Err(MapError::BadLine(excerpt(first)));
        }
        Ok(())
    }

    /// Words with no hex and no terrain's symbol, so that a mistyped row or place is not taken for
    /// a title. Half of them may name a terrain, as in "Desert War".
    fn is_title(&self, words: &[&str]) -> bool {
        let mut named = 0;
        for word in words {
            match read_ground(word, self.rules) {
                Ok(ground) if word.eq_ignore_ascii_case(ground.terrain.key()) => named += 1,
                Err(_) if word.parse::<Hex>().is_err() => {}
                _ => return false,
            }
        }
        named * 2 <= words.len()
    }

    fn read_row(&mut self, line: usize, cells: &[&str]) -> Result<(), MapError> {
        let found = cells.len();
        if found > MAX_SIDE.into() || self.rows.len() == usize::from(MAX_SIDE) {
            return Err(MapError::Size);
        }
        let mut row = Vec::new();
        for cell in cells {
            let ground = read_ground(cell, self.rules);
            row.push(ground.clone().unwrap_or_default());
            self.note(line, ground.map(drop));
        }
        let expected = self.rows.first().map_or(found, |(_, first)| first.len());
        row.resize(expected, HexGround::default());
        self.rows.push((line, row));
        self.last_row_number += 1;
        if found != expected {
            return Err(MapError::Ragged { found, expected });
        }
        Ok(())
    }

    /// Plains stand in for a hex that could not be read, so that the rest can be checked.
    fn finish(mut self) -> (Option<Map>, Vec<MapError>) {
        let width = self.rows.first().map_or(0, |(_, row)| row.len());
        let Ok(mut map) = Map::new(width as u8, self.rows.len() as u8) else {
            self.mistakes.push(MapError::Size);
            return (None, self.mistakes);
        };
        for ((line, grounds), row) in take(&mut self.rows).into_iter().zip(0..) {
            for (ground, column) in grounds.into_iter().zip(0..) {
                self.note(line, map.set_ground(Hex::new(column, row), ground));
            }
        }
        for (line, name, kind, hex) in take(&mut self.places) {
            self.note(line, map.add_place(&name, kind, hex));
        }
        let mut regions = Vec::new();
        for (line, region) in take(&mut self.regions) {
            let checked = region
                .anchors
                .iter()
                .try_for_each(|hex| map.check_hex(*hex));
            regions.extend(checked.is_ok().then_some(region));
            self.note(line, checked);
        }
        self.mistakes.extend(map.set_regions(regions).err());
        (Some(map), self.mistakes)
    }
}

/// The line of column letters above the rows.
fn is_heading(words: &[&str]) -> bool {
    let mut columns = words.iter().zip(0..=MAX_SIDE);
    columns.all(|(word, column)| word.eq_ignore_ascii_case(&Hex::column_label(column)))
}

/// No word of a name reads as a hex, so the two may come in either order.
fn name_and_hexes(words: &[&str], kind: &'static str) -> Result<(String, Vec<Hex>), MapError> {
    let (hexes, name): (Vec<Hex>, Vec<&str>) = words
        .iter()
        .map(|word| word.parse::<Hex>().map_err(|_| *word))
        .partition_result();
    if hexes.is_empty() || name.is_empty() {
        return Err(MapError::NoHex(kind));
    }
    Ok((check_name(&name.join(" "))?, hexes))
}
