//! Text Mapper's text, by itself or in an Obsidian note: a line for each hex, and one for each path.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::survey::{Landmark, MAX_POINTS, Patch, Trace};
use super::words::Keywords;
use super::{MapFileError, MapTool, Spot, Survey};
use crate::map::{MapRules, Terrain};
use tercio_text::same;

const QUOTES: [char; 3] = ['"', '“', '”'];
/// Gnomeyland's colours and ornaments, which say nothing of the ground.
const ORNAMENTS: &str = "light dark white grey gray green blue soil dust rock poisoned zone cliff arrow law chaos shrine empty";
/// With more rivers than this, a generator has drawn every stream.
const MOST_DRAWN_RIVERS: usize = 20;

/// A hex's column, row and level, as the file numbers them.
type Numbers = (i32, i32, i32);

/// `None` if no line is a hex.
pub fn read(text: &str, rules: &MapRules) -> Option<Result<Survey, MapFileError>> {
    let block = text
        .split_once("```text-mapper")
        .and_then(|(_, rest)| rest.split("```").next());
    let mut file = MapperFile::default();
    for line in block.unwrap_or(text).split(['\n', '\r']) {
        file.read_line(line.trim());
    }
    // Another level is a cave or an upper floor.
    let level = file
        .hexes
        .keys()
        .map(|(.., level)| *level)
        .min_by_key(|level| level.abs())?;
    // A text in which one line begins with a year is no map.
    let says_something = |hex: &MapperHex| {
        let phrase = Keywords::new(&hex.words.join(" "));
        phrase.terrain(rules).is_some() || phrase.has(ORNAMENTS)
    };
    (file.hexes.len() > 5 || file.hexes.values().any(says_something))
        .then(|| file.survey(level, rules))
}

#[derive(Default)]
struct MapperFile<'a> {
    hexes: BTreeMap<Numbers, MapperHex<'a>>,
    /// Each with its waypoints and its word.
    paths: Vec<(Vec<Numbers>, &'a str)>,
    is_pointy: bool,
    is_swapped: bool,
}

#[derive(Default)]
struct MapperHex<'a> {
    words: Vec<&'a str>,
    label: &'a str,
}

impl<'a> MapperFile<'a> {
    /// Like Text Mapper, it passes over a line that fits nothing, and here that takes in `include`.
    fn read_line(&mut self, line: &'a str) {
        let Some((first, rest)) = line.split_once(char::is_whitespace) else {
            return;
        };
        let (words, quoted) = rest.split_once(QUOTES).unwrap_or((rest, ""));
        let (words, quoted) = words
            .split_once('#')
            .map_or((words, quoted), |(words, _)| (words, ""));
        let mut words = words.split_whitespace().filter(|word| !word.ends_with('='));
        if first == "option" {
            self.is_pointy |= rest.trim() == "horizontal";
            self.is_swapped |= rest.trim() == "swap-even-odd";
            return;
        }
        match waypoints(first).as_deref() {
            Some(&[numbers]) => {
                let hex = self.hexes.entry(numbers).or_default();
                hex.words.extend(words.take(20));
                let label = quoted.split(QUOTES).next().unwrap_or_default();
                if hex.label.is_empty() {
                    // Obsidian writes `link|shown`.
                    hex.label = label.rsplit('|').next().unwrap_or_default();
                }
            }
            Some(points) => self
                .paths
                .extend(words.next().map(|word| (points.to_vec(), word))),
            None => {}
        }
    }

    fn survey(&self, level: i32, rules: &MapRules) -> Result<Survey, MapFileError> {
        let turned = |&(x, y, _): &Numbers| if self.is_pointy { (-y, x) } else { (x, y) };
        let hexes = self.hexes.iter().filter(|(numbers, _)| numbers.2 == level);
        let places = hexes.clone().map(|(numbers, _)| turned(numbers));
        let span = |values: Vec<i32>| {
            values
                .into_iter()
                .minmax()
                .into_option()
                .unwrap_or_default()
        };
        let (columns, rows) = places.unzip();
        let ((west, east), (north, south)) = (span(columns), span(rows));
        // Text Mapper's even columns sit lower, and Tercio's odd ones, counted from 0.
        let west = west - (west + i32::from(!self.is_swapped)).rem_euclid(2);
        let shifted = |numbers: &Numbers| {
            let (column, row) = turned(numbers);
            (column - west, row - north)
        };
        let size = [east - west, south - north].map(|last| last as usize + 1);
        let mut survey = Survey::of_hexes(MapTool::TextMapper, size[0], size[1])?;
        survey.is_turned = self.is_pointy;
        survey.omitted.on_other_levels = self.hexes.len() - hexes.clone().count();
        for (numbers, hex) in hexes {
            let (column, row) = shifted(numbers);
            hex.add_to(&mut survey, Spot::of_hex(column, row), rules);
        }

        let mut room = MAX_POINTS;
        for (waypoints, word) in &self.paths {
            let phrase = Keywords::new(word);
            let traces = match (phrase.is_road(), phrase.is_river()) {
                _ if waypoints.iter().any(|numbers| numbers.2 != level) => continue,
                (true, _) => &mut survey.roads,
                (_, true) => &mut survey.rivers,
                _ => continue,
            };
            let legs = waypoints.iter().map(shifted).tuple_windows();
            let steps = legs.flat_map(|(from, to)| steps(from, to)).take(room + 1);
            let points = steps
                .map(|(column, row)| Spot::of_hex(column, row))
                .collect_vec();
            room = (room.checked_sub(points.len())).ok_or(MapFileError::TooMany(
                MAX_POINTS,
                "points of road and river",
            ))?;
            traces.push(Trace { points, rank: None });
        }
        if survey.rivers.len() > MOST_DRAWN_RIVERS {
            for river in &mut survey.rivers {
                river.rank = Some(river.points.len() as f64);
            }
        }
        Ok(survey)
    }
}

impl MapperHex<'_> {
    fn add_to(&self, survey: &mut Survey, at: Spot, rules: &MapRules) {
        let phrase = Keywords::new(&self.words.join(" "));
        survey.patches.push(Patch {
            at,
            ground: phrase.terrain(rules).unwrap_or(Terrain::PLAINS).into(),
            region: None,
        });
        if let Some(kind) = phrase.place() {
            let is_name = !self.words.iter().any(|word| same(word, self.label));
            let name = if is_name { self.label } else { "" };
            survey.landmarks.push(Landmark::new(name, kind, at));
        }
        for word in self
            .words
            .iter()
            .filter(|word| word.contains(char::is_alphabetic))
        {
            let alone = Keywords::new(word);
            if alone.terrain(rules).is_none() && alone.place().is_none() && !alone.has(ORNAMENTS) {
                survey.omitted.note_unknown(word);
            }
        }
    }
}

/// The hexes of `0101` or `0101-0304`, where each may also be `-01-02`, `010102` or `100.101`.
fn waypoints(mut text: &str) -> Option<Vec<Numbers>> {
    let is_dotted = text.contains('.');
    let number = |text: &mut &str| {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let run = digits
            .bytes()
            .take(5)
            .take_while(u8::is_ascii_digit)
            .count();
        let length = if is_dotted { run } else { 2 };
        let (own, rest) = text
            .split_at_checked(text.len() - digits.len() + length)
            .filter(|_| run >= 2)?;
        *text = rest;
        own.parse::<i32>().ok()
    };
    let mut points = Vec::new();
    loop {
        let x = number(&mut text)?;
        text = text.strip_prefix('.').unwrap_or(text);
        let y = number(&mut text)?;
        text = text.strip_prefix('.').unwrap_or(text);
        let has_level = text.starts_with(|c: char| c.is_ascii_digit());
        points.push((x, y, if has_level { number(&mut text)? } else { 0 }));
        if text.is_empty() {
            return Some(points);
        }
        text = text.strip_prefix('-')?;
    }
}

/// The hexes from one waypoint to the next, by Text Mapper's own rule.
fn steps(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    std::iter::successors(Some(from), move |&(column, row)| {
        let low = column.rem_euclid(2);
        let clockwise = [
            (-1, low - 1),
            (0, -1),
            (1, low - 1),
            (1, low),
            (0, 1),
            (-1, low),
        ];
        let neighbours = clockwise.map(|(east, south)| (column + east, row + south));
        let away =
            |next: &(i32, i32)| i64::from(next.0 - to.0).pow(2) + i64::from(next.1 - to.1).pow(2);
        neighbours
            .into_iter()
            .min_by_key(away)
            .filter(|_| (column, row) != to)
    })
}
