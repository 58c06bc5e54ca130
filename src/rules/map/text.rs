//! The map as text that people can read and edit: rows of hexes, then places and regions.
//!
//! ```text
//! 1  w  .  f  h
//! 2  .= .=~ .= m
//! major Breda A2
//! region Brabant A2 C1
//! ```

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use strum::VariantArray;

use super::{
    Hex, HexGround, MAX_NAME, MAX_SIDE, Map, MapError, PlaceKind, Region, Terrain, excerpt,
};

const ROAD: char = '=';
const RIVER: char = '~';
const NOTE: char = '#';
const KEY: &str = "\
# A Tercio map. Columns B, D, F and so on sit half a hex lower than their neighbours.
# . plains   f forest   h hills   s marsh   m mountains   w water
# After any of them, = is a road and ~ is a river. Both together make a bridge.
# Places are major, minor, fort, bridge, pass or junction.
# A hex belongs to the region that lists the nearest hex.
";

fn symbol(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain::Plains => ".",
        Terrain::Forest => "f",
        Terrain::Hills => "h",
        Terrain::Marsh => "s",
        Terrain::Mountains => "m",
        Terrain::Water => "w",
    }
}

/// Spaces, and whatever a spreadsheet puts between and around its cells.
fn is_separator(c: char) -> bool {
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
        let mut cell = symbol(self.terrain).to_owned();
        cell.extend(self.road.then_some(ROAD));
        cell.extend(self.river.then_some(RIVER));
        f.pad(&cell)
    }
}

impl FromStr for HexGround {
    type Err = MapError;

    fn from_str(cell: &str) -> Result<Self, MapError> {
        let word = cell.trim_end_matches([ROAD, RIVER]);
        let spells = |terrain: &Terrain| {
            word.eq_ignore_ascii_case(symbol(*terrain)) || word.eq_ignore_ascii_case(terrain.name())
        };
        let terrain = Terrain::VARIANTS.iter().copied().find(spells);
        Ok(HexGround {
            terrain: terrain.ok_or_else(|| MapError::BadGround(excerpt(cell)))?,
            road: cell.contains(ROAD),
            river: cell.contains(RIVER),
        })
    }
}

/// `{}` is laid out for people. `{:#}` drops the key and the padding, for the store.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let padded = !f.alternate();
        if padded {
            let labels = (0..self.width).map(|column| format!("{:3}", Hex::column_label(column)));
            writeln!(f, "{KEY}\n    {}", { labels }.join(" ").trim_end())?;
        }
        for row in 0..self.height {
            let mut cells = (0..self.width).map(|column| self.ground(Hex::new(column, row)));
            if padded {
                let cells = cells.map(|ground| format!("{ground:3}")).join(" ");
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

impl FromStr for Map {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        let mut draft = MapDraft::default();
        // A lone carriage return also ends a line.
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            let content = line.split(NOTE).next().unwrap_or_default();
            let words = content.split(is_separator).filter(|word| !word.is_empty());
            draft
                .read(number, &words.collect_vec())
                .map_err(at_line(number))?;
        }
        draft.finish()
    }
}

impl TryFrom<String> for Map {
    type Error = MapError;

    fn try_from(text: String) -> Result<Self, MapError> {
        text.parse()
    }
}

impl From<Map> for String {
    fn from(map: Map) -> String {
        format!("{map:#}")
    }
}

fn at_line(number: usize) -> impl Fn(MapError) -> MapError {
    move |error| MapError::Line(number, Box::new(error))
}

/// What has been read so far, each with its line, as places may come before the rows.
#[derive(Default)]
struct MapDraft {
    rows: Vec<(usize, Vec<HexGround>)>,
    places: Vec<(usize, String, PlaceKind, Hex)>,
    regions: Vec<(usize, Region)>,
}

impl MapDraft {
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
            let expected = self.rows.len() + 1;
            if found != expected {
                return Err(MapError::RowNumber { found, expected });
            }
            self.read_row(line, rest)?;
        } else if first.parse::<HexGround>().is_ok() {
            self.read_row(line, words)?;
        } else if !(is_heading(words)
            || first.starts_with("```")
            || (self.rows.is_empty() && is_title(words)))
        {
            return Err(MapError::BadLine(excerpt(first)));
        }
        Ok(())
    }

    fn read_row(&mut self, line: usize, cells: &[&str]) -> Result<(), MapError> {
        let found = cells.len();
        if found > MAX_SIDE.into() || self.rows.len() == usize::from(MAX_SIDE) {
            return Err(MapError::Size);
        }
        let row = cells.iter().map(|cell| cell.parse()).try_collect()?;
        let expected = self.rows.first().map_or(found, |(_, first)| first.len());
        if found != expected {
            return Err(MapError::Ragged { found, expected });
        }
        self.rows.push((line, row));
        Ok(())
    }

    fn finish(self) -> Result<Map, MapError> {
        let width = self.rows.first().map_or(0, |(_, row)| row.len());
        let mut map = Map::new(width as u8, self.rows.len() as u8)?;
        for ((line, grounds), row) in self.rows.into_iter().zip(0..) {
            for (ground, column) in grounds.into_iter().zip(0..) {
                map.set_ground(Hex::new(column, row), ground)
                    .map_err(at_line(line))?;
            }
        }
        for (line, name, kind, hex) in self.places {
            map.add_place(&name, kind, hex).map_err(at_line(line))?;
        }
        for (line, region) in &self.regions {
            for hex in &region.anchors {
                map.check_hex(*hex).map_err(at_line(*line))?;
            }
        }
        map.set_regions(self.regions.into_iter().map(|(_, region)| region).collect())?;
        Ok(map)
    }
}

/// The line of column letters above the rows.
fn is_heading(words: &[&str]) -> bool {
    let mut columns = words.iter().zip(0..=MAX_SIDE);
    columns.all(|(word, column)| word.eq_ignore_ascii_case(&Hex::column_label(column)))
}

/// Words in which there is nothing of a map, so that a mistyped row or place is not taken for one.
fn is_title(words: &[&str]) -> bool {
    words
        .iter()
        .all(|word| word.parse::<HexGround>().is_err() && word.parse::<Hex>().is_err())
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
