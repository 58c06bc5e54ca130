//! Gives each place a hex of dry land and a name to itself.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Repairs;
use super::crop::Crop;
use super::names::NameList;
use crate::map::generate::{spare_names, styled};
use crate::map::import::Survey;
use crate::map::import::survey::Landmark;
use crate::map::{Hex, MAX_PLACES, Map, MapError, PlaceKind, Terrain, excerpt};

/// A generator's towns are thinned to one for this many hexes of land.
const LAND_FOR_A_TOWN: usize = 6;
/// One in this many of them is a major settlement, besides the capitals.
const TOWNS_FOR_A_CITY: usize = 10;

/// How a place came by its hex.
#[derive(Clone, Copy)]
enum Siting {
    AsDrawn,
    Ashore,
    Island,
    Aside,
}

/// Each with its index. A name counts before a kind, and a kind before a population.
pub fn greatest_first(survey: &Survey) -> impl Iterator<Item = (usize, &Landmark)> {
    let standing = |one: &Landmark| (one.name.is_empty(), one.kind != PlaceKind::Major);
    let people = |one: &Landmark| one.population.unwrap_or_default();
    let landmarks = survey.landmarks.iter().enumerate();
    landmarks.sorted_by(move |(_, a), (_, b)| {
        standing(a)
            .cmp(&standing(b))
            .then(people(b).total_cmp(&people(a)))
    })
}

/// Puts the survey's places on the map, and gives the realm of each that has one.
pub fn settle(
    survey: &Survey,
    crop: &Crop,
    map: &mut Map,
    repairs: &mut Repairs,
) -> Result<HashMap<Hex, u32>, MapError> {
    let is_centre = |one: &Landmark| crop.centres.contains(&one.name.as_str());
    let shown = greatest_first(survey).filter_map(|(_, one)| Some((one, crop.hex_at(one.at)?)));
    let shown = shown
        .sorted_by_key(|(one, _)| !is_centre(one))
        .collect_vec();
    let room = map.hexes().filter(|hex| map.is_land(*hex)).count() / LAND_FOR_A_TOWN;
    let is_crowded = shown.len() > room;
    let can_yield = |one: &Landmark| {
        one.population.is_some() && one.kind != PlaceKind::Major && !is_centre(one)
    };

    let mut sites: IndexMap<Hex, (&Landmark, Siting)> = IndexMap::new();
    // A place that must move does not take the hex in which another was drawn.
    let mut claims: HashMap<Hex, usize> = HashMap::new();
    for (index, (_, hex)) in shown
        .iter()
        .enumerate()
        .filter(|(_, (one, _))| !can_yield(one))
    {
        claims.entry(*hex).or_insert(index);
    }
    for (index, &(one, drawn)) in shown.iter().enumerate() {
        let is_free = |hex: &Hex| {
            !sites.contains_key(hex) && claims.get(hex).is_none_or(|first| *first == index)
        };
        let away = |hex: &Hex| crop.centre_of(*hex).distance(one.at);
        let beside = map
            .exits(drawn)
            .filter(is_free)
            .min_by(|a, b| away(a).total_cmp(&away(b)));
        let site = match (is_free(&drawn), map.is_land(drawn), beside) {
            (true, true, _) => Some((drawn, Siting::AsDrawn)),
            // A sign without a name, in the hex of a town, is a part of that town.
            (false, ..) if one.name.is_empty() => continue,
            (_, false, Some(shore)) => Some((shore, Siting::Ashore)),
            (_, true, Some(next)) => Some((next, Siting::Aside)),
            (true, false, None) if !can_yield(one) => Some((drawn, Siting::Island)),
            _ => None,
        };
        let is_one_too_many = |hex: Hex| {
            let has_neighbour = hex.neighbours().any(|next| sites.contains_key(&next));
            sites.len() == MAX_PLACES
                || (is_crowded && can_yield(one) && (sites.len() >= room || has_neighbour))
        };
        match site.filter(|(hex, _)| !is_one_too_many(*hex)) {
            Some((hex, siting)) => drop(sites.insert(hex, (one, siting))),
            None => repairs.left_out.push(excerpt(&one.name)),
        }
    }

    let (mut names, mut spare) = (NameList::default(), spare_names());
    let mut cities = sites.values().filter(|(one, _)| can_yield(one)).count() / TOWNS_FOR_A_CITY;
    let mut holders = HashMap::new();
    for (hex, (one, siting)) in sites {
        let mut kind = one.kind;
        if can_yield(one) && kind == PlaceKind::Minor && cities > 0 {
            (kind, cities) = (PlaceKind::Major, cities - 1);
        }
        let name = names.take(&one.name).or_else(|| {
            let free = spare
                .by_ref()
                .map(|name| styled(kind, name))
                .find(|name| !names.has(name))?;
            names.take(&free)
        });
        let name = name.ok_or(MapError::TooMany(MAX_PLACES, "places"))?;
        if one.name.is_empty() {
            repairs.named.push(name.clone());
        } else if name != one.name.split_whitespace().join(" ") {
            repairs.renamed.push((excerpt(&one.name), name.clone()));
        }
        match siting {
            Siting::AsDrawn => {}
            Siting::Ashore => repairs.moved_ashore.push(name.clone()),
            Siting::Aside => repairs.moved_aside.push(name.clone()),
            Siting::Island => {
                map.set_ground(hex, Terrain::PLAINS.into())?;
                repairs.islands.push(name.clone());
            }
        }
        map.add_place(&name, kind, hex)?;
        holders.extend(one.realm.map(|realm| (hex, realm)));
    }
    Ok(holders)
}
