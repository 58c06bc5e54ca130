//! Azgaar's Fantasy Map Generator. Its .map and its Full JSON both come down to a [`Pack`].

mod json;
mod lenient;
mod save;

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use self::lenient::{Entries, Figure};
use super::survey::{Landmark, MAX_POINTS, Patch, Realm, Regiment, Trace};
use super::words::Keywords;
use super::{MapFileError, MapTool, Spot, Survey};
use crate::map::{MapRules, PlaceKind, Terrain, excerpt};
pub use json::read_json;
pub use save::{as_save, read_save};

/// The generator offers up to 100,000, and adds some along the coasts.
const MAX_CELLS: usize = 200_000;
const SEA_LEVEL: u8 = 20;
/// The generator's own biomes by number, which users may rename.
const BIOMES: [Terrain; 13] = [
    Terrain::PLAINS,
    Terrain::DESERT,
    Terrain::DESERT,
    Terrain::PLAINS,
    Terrain::PLAINS,
    Terrain::FOREST,
    Terrain::FOREST,
    Terrain::JUNGLE,
    Terrain::FOREST,
    Terrain::FOREST,
    Terrain::SNOW,
    Terrain::SNOW,
    Terrain::MARSH,
];

/// What the generator calls its finished map. Its notes, markers and zones are never read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Pack {
    cells: Entries<PackCell, MAX_CELLS>,
    burgs: Entries<Burg>,
    states: Entries<AzgaarState, 2000>,
    rivers: Entries<AzgaarRiver>,
    routes: Entries<AzgaarRoute>,
    biomes: Entries<Biome>,
}

#[derive(Deserialize)]
struct PackCell {
    i: usize,
    p: [f64; 2],
    h: u8,
    #[serde(default)]
    biome: usize,
    #[serde(default)]
    state: u32,
    /// Its neighbours, and how much road it has, where there are no routes.
    #[serde(default)]
    c: Vec<u32>,
    #[serde(default)]
    road: u32,
}

#[derive(Deserialize)]
struct Burg {
    name: String,
    x: Figure,
    y: Figure,
    #[serde(default)]
    state: Figure,
    #[serde(default)]
    capital: Figure,
    #[serde(default)]
    population: Figure,
    group: Option<String>,
    #[serde(default)]
    removed: Figure,
    #[serde(default)]
    hidden: Figure,
}

#[derive(Deserialize)]
struct AzgaarState {
    i: u32,
    name: String,
    color: Option<String>,
    military: Option<Entries<AzgaarRegiment>>,
    #[serde(default)]
    removed: Figure,
}

#[derive(Deserialize)]
struct AzgaarRegiment {
    name: String,
    x: Figure,
    y: Figure,
    /// All its soldiers, and those of the usual units.
    #[serde(default)]
    a: Figure,
    u: AzgaarUnits,
    /// It is a fleet.
    #[serde(default)]
    n: Figure,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AzgaarUnits {
    infantry: Figure,
    archers: Figure,
    cavalry: Figure,
    artillery: Figure,
}

#[derive(Deserialize)]
struct AzgaarRiver {
    #[serde(default)]
    discharge: Figure,
    /// A negative one is off the map.
    cells: Vec<i32>,
}

#[derive(Deserialize)]
struct AzgaarRoute {
    group: String,
    points: Vec<RoutePoint>,
}

/// East, south and a cell.
#[derive(Deserialize)]
struct RoutePoint(f64, f64, #[serde(default)] IgnoredAny);

#[derive(Deserialize)]
struct Biome {
    i: usize,
    name: String,
}

fn damaged(what: impl ToString) -> MapFileError {
    MapFileError::Damaged(MapTool::Azgaar, excerpt(&what.to_string()))
}

fn numbered_biomes(names: impl Iterator<Item = String>) -> Entries<Biome> {
    Entries(
        names
            .take(256)
            .enumerate()
            .map(|(i, name)| Biome { i, name })
            .collect(),
    )
}

impl Pack {
    fn survey(self, size: Spot, spacing: f64, rules: &MapRules) -> Result<Survey, MapFileError> {
        let is_sound = |side: f64| (1.0..=5000.0).contains(&(side / spacing)) && side > 0.0;
        if !is_sound(size.x) || !is_sound(size.y) {
            return Err(damaged("its size is missing"));
        }
        if self.cells.0.len() > MAX_CELLS {
            return Err(MapFileError::TooMany(MAX_CELLS, "cells"));
        }
        let mut survey = Survey::of_cells(MapTool::Azgaar, size, spacing);
        self.add_ground(&mut survey, rules);
        self.add_lines(&mut survey)?;
        let burgs = self.burgs.0.iter().filter(|burg| !burg.removed.is_set());
        let (hidden, shown): (Vec<_>, Vec<_>) = burgs.partition(|burg| burg.hidden.is_set());
        for burg in hidden {
            survey.omitted.note_secret(&burg.name);
        }
        survey.landmarks = shown.into_iter().map(Burg::landmark).collect();
        for state in self
            .states
            .0
            .into_iter()
            .filter(|state| !state.removed.is_set())
        {
            // State 0 is the land that nobody owns.
            if state.i > 0 {
                survey.regions.insert(state.i, state.name.clone());
                survey.realms.insert(state.i, state.realm());
            }
        }
        Ok(survey)
    }

    fn add_ground(&self, survey: &mut Survey, rules: &MapRules) {
        let mut biomes: HashMap<usize, Terrain> = BIOMES.into_iter().enumerate().collect();
        for biome in self.biomes.0.iter().filter(|biome| biome.i >= BIOMES.len()) {
            // Heights alone say what is water.
            match Keywords::new(&biome.name)
                .terrain(rules)
                .filter(|terrain| *terrain != Terrain::WATER)
            {
                Some(terrain) => drop(biomes.insert(biome.i, terrain)),
                None => survey.omitted.note_unknown(&biome.name),
            }
        }
        for cell in &self.cells.0 {
            // These are the heights at which the generator draws hills and mountains.
            let terrain = match cell.h {
                ..SEA_LEVEL => Terrain::WATER,
                71.. => Terrain::MOUNTAINS,
                50.. => Terrain::HILLS,
                _ => biomes.get(&cell.biome).copied().unwrap_or(Terrain::PLAINS),
            };
            survey.patches.push(Patch {
                at: cell.p.into(),
                ground: terrain.into(),
                region: Some(cell.state),
            });
        }
    }

    fn add_lines(&self, survey: &mut Survey) -> Result<(), MapFileError> {
        let of_rivers = self.rivers.0.iter().map(|river| river.cells.len());
        let of_routes = self.routes.0.iter().map(|route| route.points.len());
        let of_cells = self
            .cells
            .0
            .iter()
            .filter(|cell| cell.has_road())
            .map(|cell| cell.c.len());
        if of_rivers.chain(of_routes).chain(of_cells).sum::<usize>() > MAX_POINTS {
            return Err(MapFileError::TooMany(
                MAX_POINTS,
                "points of road and river",
            ));
        }
        let cells: HashMap<usize, &PackCell> =
            self.cells.0.iter().map(|cell| (cell.i, cell)).collect();
        for river in &self.rivers.0 {
            let course = river
                .cells
                .iter()
                .filter_map(|number| cells.get(&usize::try_from(*number).ok()?));
            survey.rivers.push(Trace {
                points: course.map(|cell| cell.p.into()).collect(),
                rank: Some(river.discharge.0),
            });
        }
        for route in self
            .routes
            .0
            .iter()
            .filter(|route| !route.group.contains("sea") && !route.group.contains("air"))
        {
            let points = route.points.iter().map(|point| Spot::new(point.0, point.1));
            survey.roads.push(Trace {
                points: points.collect(),
                rank: (route.group != "roads").then_some(route.points.len() as f64),
            });
        }
        for cell in self.cells.0.iter().filter(|cell| cell.has_road()) {
            let neighbours = cell
                .c
                .iter()
                .filter_map(|number| cells.get(&(*number as usize)));
            for next in neighbours.filter(|next| next.has_road() && next.i > cell.i) {
                let points = vec![cell.p.into(), next.p.into()];
                survey.roads.push(Trace { points, rank: None });
            }
        }
        Ok(())
    }
}

impl PackCell {
    /// Before version 1.99, a road added 5 to each of its cells, and a trail or a sea route 1.
    fn has_road(&self) -> bool {
        self.road >= 5 && self.h >= SEA_LEVEL
    }
}

impl Burg {
    fn landmark(&self) -> Landmark {
        let kind = match self.group.as_deref() {
            _ if self.capital.is_set() => PlaceKind::Major,
            Some("fort") => PlaceKind::Fort,
            _ => PlaceKind::Minor,
        };
        Landmark {
            realm: Some(self.state.0 as u32),
            population: Some(self.population.0),
            ..Landmark::new(&self.name, kind, Spot::new(self.x.0, self.y.0))
        }
    }
}

impl AzgaarState {
    fn realm(self) -> Realm {
        let regiments = self.military.unwrap_or_default().0.into_iter();
        let on_land = regiments.filter(|regiment| !regiment.n.is_set());
        Realm {
            name: self.name,
            colour: self.color.and_then(|colour| colour.parse().ok()),
            regiments: on_land.map(AzgaarRegiment::regiment).collect(),
        }
    }
}

impl AzgaarRegiment {
    fn regiment(self) -> Regiment {
        let AzgaarUnits {
            infantry,
            archers,
            cavalry,
            artillery,
        } = self.u;
        // Units that a user has added count as infantry.
        let others = self.a.0 - archers.0 - cavalry.0 - artillery.0;
        Regiment {
            soldiers: [
                ("heavy infantry", others.max(infantry.0)),
                ("light infantry", archers.0),
                ("light cavalry", cavalry.0),
                // It counts guns, each with a crew of eight.
                ("light artillery", artillery.0 * 8.0),
            ],
            name: self.name,
            at: Spot::new(self.x.0, self.y.0),
        }
    }
}
