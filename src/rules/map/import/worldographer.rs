//! Worldographer's .wxx, once it is unpacked: XML with the tiles column by column.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use roxmltree::{Document, Node, ParsingOptions};

use super::survey::{COLUMN, Landmark, MAX_POINTS, Patch, Trace};
use super::words::Keywords;
use super::{MapFileError, MapTool, Spot, Survey};
use crate::map::{MapRules, Terrain, excerpt};

const MAX_NODES: usize = 500_000;
const MAX_ATTRIBUTES: usize = 1_500_000;
/// The parser compares each attribute of an element with all the others.
const MAX_ATTRIBUTES_OF_ONE: usize = 200;
/// A hex is this many of the file's units each way, whatever its size on the screen.
const HEX: f64 = 300.0;
const PIECES_OF_CURVE: u32 = 12;

pub fn read(text: &str, rules: &MapRules) -> Result<Survey, MapFileError> {
    if !text.contains("hexOrientation") {
        return Err(
            MapFileError::of_text(text).unwrap_or(MapFileError::Unknown("XML from another tool"))
        );
    }
    let document = parse(text)?;
    let map = document.root_element();
    let is_pointy = match (map.attribute("type"), map.attribute("hexOrientation")) {
        (Some("BATTLEMAT"), _) => return Err(MapFileError::NotAWorld("battle mat")),
        (Some("SETTLEMENT"), _) => return Err(MapFileError::NotAWorld("plan of a settlement")),
        (Some("WORLD"), Some("COLUMNS")) => false,
        (Some("WORLD"), Some("ROWS")) => true,
        _ => return Err(MapFileError::NotAWorld("map of another kind")),
    };
    // A file may hold a world, a continent and a kingdom. The level with the most features is read.
    let features_on = |tiles: &Node| {
        let is_there = |feature: &Node| level(*feature) == tiles.attribute("viewLevel");
        listed(map, "features").filter(is_there).count()
    };
    let levels = children(map, "tiles").take(4).collect_vec();
    let tiles = *levels
        .iter()
        .rev()
        .max_by_key(|tiles| features_on(tiles))
        .ok_or_else(|| damaged("it has no tiles"))?;
    let side = |name| {
        tiles
            .attribute(name)
            .and_then(|count| count.parse::<u16>().ok())
    };
    let (wide, high) =
        (side("tilesWide").zip(side("tilesHigh"))).ok_or_else(|| damaged("its size is missing"))?;
    let last_row = high / 2 * 2;

    let (columns, rows) = if is_pointy {
        (usize::from(last_row) + 1, wide)
    } else {
        (wide.into(), high)
    };
    let is_hidden = |layer: &Node| layer.attribute("isVisible") == Some("false");
    let mut reader = WxxReader {
        survey: Survey::of_hexes(MapTool::Worldographer, columns, rows.into())?,
        turned_at: is_pointy.then_some(last_row.into()),
        level: tiles.attribute("viewLevel").filter(|_| levels.len() > 1),
        hidden_layers: children(map, "maplayer")
            .filter(is_hidden)
            .filter_map(|layer| layer.attribute("name"))
            .collect(),
        secret_hexes: HashSet::new(),
    };
    if is_pointy {
        let (east, south) = (
            (f64::from(wide) + 0.5) * HEX,
            (f64::from(high) * 0.75 + 0.25) * HEX,
        );
        reader.survey.canvas = [reader.spot(0.0, south), reader.spot(east, 0.0)];
        reader.survey.is_turned = true;
    }
    reader.read_tiles(map, tiles, (wide, high), rules)?;
    reader.read_features(map);
    reader.read_shapes(map)?;
    Ok(reader.survey)
}

fn parse(text: &str) -> Result<Document<'_>, MapFileError> {
    let mut attributes = 0;
    for tag in text.split('<') {
        let is_value = |rest: &&str| rest.trim_start().starts_with(['"', '\'']);
        let count = tag.split('=').filter(is_value).count();
        attributes += count;
        if count > MAX_ATTRIBUTES_OF_ONE || attributes > MAX_ATTRIBUTES {
            return Err(MapFileError::TooMany(MAX_ATTRIBUTES, "settings"));
        }
    }
    // The 2025 line declares XML 1.1, which the parser does not know.
    let body = text
        .strip_prefix("<?xml")
        .and_then(|rest| rest.split_once("?>"));
    let options = ParsingOptions {
        nodes_limit: MAX_NODES as u32,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(body.map_or(text, |(_, body)| body), options).map_err(|error| {
        match error {
            roxmltree::Error::NodesLimitReached => MapFileError::TooMany(MAX_NODES, "parts"),
            other => damaged(&excerpt(&other.to_string())),
        }
    })
}

fn damaged(what: &str) -> MapFileError {
    MapFileError::Damaged(MapTool::Worldographer, what.to_owned())
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children()
        .filter(move |child| child.has_tag_name(name))
}

/// The elements within `features`, `labels` or `shapes`.
fn listed<'a, 'i>(map: Node<'a, 'i>, list: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    children(map, list)
        .flat_map(|list| list.children())
        .filter(Node::is_element)
}

fn level<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let placed = || children(node, "location").next()?.attribute("viewLevel");
    node.attribute("currentShapeViewLevel").or_else(placed)
}

fn text_of(label: Node) -> String {
    label
        .children()
        .filter(Node::is_text)
        .filter_map(|text| text.text())
        .join(" ")
}

/// `Flat Farmland` for `Classic/Flat Farmland`.
fn without_set(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, own)| own)
}

struct WxxReader<'a> {
    survey: Survey,
    /// For pointed hexes, the even row that becomes column A.
    turned_at: Option<i32>,
    /// The level that is read, where the file has several.
    level: Option<&'a str>,
    hidden_layers: HashSet<&'a str>,
    secret_hexes: HashSet<(i32, i32)>,
}

impl WxxReader<'_> {
    fn spot(&self, x: f64, y: f64) -> Spot {
        let (east, south) = (x / HEX - 0.5, y / HEX - 0.5);
        match self.turned_at {
            Some(last_row) => Spot::new((f64::from(last_row) - south / 0.75) * COLUMN, east),
            None => Spot::new(east / 0.75 * COLUMN, south),
        }
    }

    fn point(&self, node: Node, x: &str, y: &str) -> Option<Spot> {
        let number = |name| {
            node.attribute(name)?
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        Some(self.spot(number(x)?, number(y)?))
    }

    fn location(&self, node: Node) -> Option<Spot> {
        self.point(children(node, "location").next()?, "x", "y")
    }

    /// Whether players may see it on the level that is read. If not, it is counted as left out.
    fn admits(&mut self, node: Node) -> bool {
        let is_hidden = node
            .attribute("mapLayer")
            .is_some_and(|layer| self.hidden_layers.contains(layer));
        let is_on_secret_hex = || {
            self.location(node)
                .is_some_and(|at| self.secret_hexes.contains(&at.hex()))
        };
        if self.level.is_some() && level(node) != self.level {
            self.survey.omitted.on_other_levels += 1;
        } else if node.attribute("isGMOnly") == Some("true") || is_hidden || is_on_secret_hex() {
            let label = children(node, "label").next().unwrap_or(node);
            self.survey.omitted.note_secret(&text_of(label));
        } else {
            return true;
        }
        false
    }

    fn read_tiles(
        &mut self,
        map: Node,
        tiles: Node,
        (wide, high): (u16, u16),
        rules: &MapRules,
    ) -> Result<(), MapFileError> {
        let names = children(map, "terrainmap")
            .next()
            .and_then(|names| names.text());
        let names = names
            .unwrap_or_default()
            .split('\t')
            .map(str::trim)
            .tuples();
        let names: HashMap<&str, &str> = names
            .take(MAX_NODES)
            .map(|(name, number)| (number, without_set(name)))
            .collect();
        let mut terrains = HashMap::new();
        let mut count = 0;
        for (column, list) in (0..i32::from(wide)).zip(children(tiles, "tilerow")) {
            let lines = list.text().unwrap_or_default().lines().map(str::trim);
            for (row, line) in (0..i32::from(high)).zip(lines.filter(|line| !line.is_empty())) {
                count += 1;
                let (column, row) = self
                    .turned_at
                    .map_or((column, row), |last| (last - row, column));
                let [number, _height, icy, secret] = line
                    .split('\t')
                    .next_array()
                    .ok_or_else(|| damaged("a tile is incomplete"))?;
                if secret == "1" {
                    self.secret_hexes.insert((column, row));
                    self.survey.omitted.secrets += 1;
                    continue;
                }
                let name = *names
                    .get(number)
                    .ok_or_else(|| damaged("a tile's terrain is not in its list"))?;
                let terrain = match *terrains
                    .entry(number)
                    .or_insert_with(|| self.terrain(name, rules))
                {
                    Some(Terrain::PLAINS) if icy == "1" => Terrain::SNOW,
                    Some(terrain) => terrain,
                    None => continue,
                };
                self.survey.patches.push(Patch {
                    at: Spot::of_hex(column, row),
                    ground: terrain.into(),
                    region: None,
                });
            }
        }
        if count < u32::from(wide) * u32::from(high) {
            return Err(damaged("some of its tiles are missing"));
        }
        Ok(())
    }

    /// `None` for a blank hex.
    fn terrain(&mut self, name: &str, rules: &MapRules) -> Option<Terrain> {
        let phrase = Keywords::new(name);
        if phrase.has("blank") {
            return None;
        }
        // A kelp forest is no forest.
        if phrase.has("water") {
            return Some(Terrain::WATER);
        }
        let terrain = phrase.terrain(rules);
        if terrain.is_none() {
            self.survey.omitted.note_unknown(name);
        }
        Some(terrain.unwrap_or(Terrain::PLAINS))
    }

    fn read_features(&mut self, map: Node) {
        let mut free_labels = HashMap::new();
        for label in listed(map, "labels") {
            if self.admits(label)
                && let Some(at) = self.location(label)
            {
                free_labels.insert(at.hex(), label);
            }
        }
        for feature in listed(map, "features") {
            let sign = Keywords::new(without_set(feature.attribute("type").unwrap_or_default()));
            let (true, Some(at)) = (self.admits(feature), self.location(feature)) else {
                continue;
            };
            let label = children(feature, "label").next();
            let mut name = label.map(text_of).unwrap_or_default();
            if label.is_some_and(|label| label.attribute("isGMOnly") == Some("true"))
                && !name.trim().is_empty()
            {
                self.survey
                    .omitted
                    .note_secret(&format!("{} (only its name)", name.trim()));
                name.clear();
            }
            let Some(kind) = sign.place() else {
                self.survey.omitted.note_unknown(name.trim());
                continue;
            };
            // Many GMs write a name beside a sign, most often under it.
            if name.trim().is_empty() {
                let mut beside = [0.0, 0.6, -0.6]
                    .into_iter()
                    .map(|south| (at + Spot::new(0.0, south)).hex());
                name = beside
                    .find_map(|hex| free_labels.remove(&hex))
                    .map(text_of)
                    .unwrap_or_default();
            }
            self.survey.landmarks.push(Landmark::new(&name, kind, at));
        }
    }

    fn read_shapes(&mut self, map: Node) -> Result<(), MapFileError> {
        let mut count = 0;
        for shape in listed(map, "shapes") {
            let tags = Keywords::new(shape.attribute("tags").unwrap_or_default());
            if !self.admits(shape) || !(tags.is_road() || tags.is_river()) {
                continue;
            }
            let mut lines: Vec<Vec<Spot>> = Vec::new();
            for node in children(shape, "p") {
                let Some(to) = self.point(node, "x", "y") else {
                    continue;
                };
                let pulls = self
                    .point(node, "cx1", "cy1")
                    .zip(self.point(node, "cx2", "cy2"));
                match (lines.last_mut(), node.attribute("type"), pulls) {
                    (None, ..) | (_, Some("m"), _) => lines.push(vec![to]),
                    (Some(line), Some("c"), Some((first, second))) => {
                        line.extend(curve([line[line.len() - 1], first, second, to]));
                        count += PIECES_OF_CURVE as usize;
                    }
                    (Some(line), ..) => line.push(to),
                }
                if count > MAX_POINTS {
                    return Err(MapFileError::TooMany(
                        MAX_POINTS,
                        "points of road and river",
                    ));
                }
            }
            // A river road is a road.
            let traces = if tags.is_road() {
                &mut self.survey.roads
            } else {
                &mut self.survey.rivers
            };
            traces.extend(lines.into_iter().map(|points| Trace { points, rank: None }));
        }
        Ok(())
    }
}

/// The points after the first on a cubic Bézier curve.
fn curve([from, first, second, to]: [Spot; 4]) -> impl Iterator<Item = Spot> {
    (1..=PIECES_OF_CURVE).map(move |piece| {
        let gone = f64::from(piece) / f64::from(PIECES_OF_CURVE);
        let left = 1.0 - gone;
        from * left.powi(3)
            + (first * left + second * gone) * (3.0 * left * gone)
            + to * gone.powi(3)
    })
}
