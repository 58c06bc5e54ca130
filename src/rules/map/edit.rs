//! Changing a map by command: ground, places and regions.

use itertools::{Itertools, iproduct};

use super::{Hex, Map, MapError, Place, PlaceKind, Region, Terrain};
use tercio_text::{equal, pick};

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MapEdit {
    pub terrain: Option<Terrain>,
    pub road: Option<bool>,
    pub river: Option<bool>,
    /// Renames the place in the hex, moves the place of this name there, or founds one.
    pub place: Option<String>,
    pub kind: Option<PlaceKind>,
    pub remove_place: bool,
    pub region: Option<String>,
}

impl Map {
    /// A place's name, or hexes such as `C7 D7`, lines such as `C7-F9` and blocks such as `C7:F9`.
    pub fn select(&self, typed: &str) -> Result<Vec<Hex>, MapError> {
        if let Some(hex) = self.locate(typed) {
            return Ok(vec![hex]);
        }
        self.select_labels(typed).or_else(|error| {
            let places = self.places.iter().map(|place| (place.hex, &*place.name));
            pick(typed, places)?.map(|hex| vec![hex]).ok_or(error)
        })
    }

    fn select_labels(&self, typed: &str) -> Result<Vec<Hex>, MapError> {
        let read = |label: &str| {
            label
                .parse()
                .and_then(|hex| self.check_hex(hex).map(|()| hex))
        };
        let spaced = typed.replace(['-', '–', '—'], " - ").replace(':', " : ");
        let words = spaced.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
        let mut words = words.filter(|word| !word.is_empty());
        let mut hexes: Vec<Hex> = Vec::new();
        while let Some(word) = words.next() {
            match (word, hexes.last().copied()) {
                ("-", Some(from)) => hexes.extend(line(from, read(words.next().unwrap_or(word))?)),
                (":", Some(from)) => hexes.extend(block(from, read(words.next().unwrap_or(word))?)),
                _ => hexes.push(read(word)?),
            }
        }
        if hexes.is_empty() {
            return Err(MapError::NotAHex(super::excerpt(typed)));
        }
        hexes.retain(|hex| self.contains(*hex));
        Ok(hexes.into_iter().unique().collect())
    }

    pub fn edited(&self, hexes: &[Hex], edit: &MapEdit) -> Result<Map, MapError> {
        let mut map = Map::new(self.width, self.height)?;
        for hex in self.hexes() {
            map.set_ground(hex, self.ground(hex))?;
        }
        for &hex in hexes {
            let mut ground = self.ground(hex);
            ground.terrain = edit.terrain.unwrap_or(ground.terrain);
            let is_dry = ground.terrain != Terrain::WATER;
            ground.road = edit.road.unwrap_or(ground.road && is_dry);
            ground.river = edit.river.unwrap_or(ground.river && is_dry);
            map.set_ground(hex, ground)?;
        }
        for place in self.edited_places(hexes, edit)? {
            map.add_place(&place.name, place.kind, place.hex)?;
        }
        let anchors = hexes.to_vec();
        let claimed = edit.region.as_ref().map(|typed| Region {
            name: self.region(typed).map_or(typed, |old| &old.name).clone(),
            anchors,
        });
        map.set_regions(self.regions.iter().cloned().chain(claimed).collect())?;
        Ok(map)
    }

    fn edited_places(&self, hexes: &[Hex], edit: &MapEdit) -> Result<Vec<Place>, MapError> {
        let mut places = self.places.clone();
        places.retain(|place| !(edit.remove_place && hexes.contains(&place.hex)));
        let names_place = edit.place.is_some() || edit.kind.is_some();
        if edit.remove_place && names_place {
            return Err(MapError::RemovedAndNamed);
        }
        if edit.remove_place && places.len() == self.places.len() {
            return Err(MapError::NothingToRemove);
        }
        if !names_place {
            return Ok(places);
        }
        let [hex] = *hexes else {
            return Err(MapError::OneHex);
        };
        let named = || {
            let names = places.iter().map(|place| place.name.as_str());
            equal(edit.place.as_ref()?, names.enumerate())
        };
        if let Some(name) = &edit.place
            && let Some(other) = named().map(|index| &places[index])
            && other.hex != hex
            && self.place_at(hex).is_some()
        {
            return Err(MapError::NameTaken(name.clone(), other.hex));
        }
        let here = places.iter().position(|place| place.hex == hex);
        let old = here.or_else(named).map(|index| places.remove(index));
        let kind = old.as_ref().map_or(PlaceKind::Minor, |old| old.kind);
        let kind = edit.kind.unwrap_or(kind);
        let name = match (old, &edit.place) {
            (Some(moved), _) if moved.hex != hex => moved.name,
            (_, Some(name)) => name.clone(),
            (old, None) => old.ok_or(MapError::Unnamed(hex))?.name,
        };
        places.push(Place { name, hex, kind });
        Ok(places)
    }
}

/// The hexes after `from` on the straightest way to `to`.
fn line(from: Hex, to: Hex) -> impl Iterator<Item = Hex> {
    let ((x1, y1), (x2, y2)) = (from.centre(), to.centre());
    let stray = move |hex: &Hex| {
        let (x, y) = hex.centre();
        ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)).abs()
    };
    let onward = move |hex: &Hex| {
        let nearer = hex
            .neighbours()
            .filter(|next| next.distance(to) < hex.distance(to));
        nearer.min_by(|a, b| stray(a).total_cmp(&stray(b)))
    };
    std::iter::successors(onward(&from), onward)
}

fn block(a: Hex, b: Hex) -> impl Iterator<Item = Hex> {
    let between = |a: u8, b: u8| a.min(b)..=a.max(b);
    iproduct!(between(a.column, b.column), between(a.row, b.row))
        .map(|(column, row)| Hex::new(column, row))
}
