//! The states on a fitted map, with their places and regiments.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use pathfinding::prelude::connected_components;

use super::crop::Crop;
use super::names::NameList;
use crate::map::import::Survey;
use crate::map::import::survey::Regiment;
use crate::map::{Colour, Hex, Map, Place};

/// A realm's largest regiments are offered, up to this many.
const MOST_REGIMENTS: usize = 3;
/// A unit of Tercio's has about this many soldiers.
const SOLDIERS_IN_UNIT: f64 = 400.0;
/// Fewer would be a band, and more would dwarf an army that a player raises.
const UNITS: (f64, f64) = (4.0, 16.0);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FittedRealm {
    pub name: String,
    pub colour: Option<Colour>,
    /// The greatest first.
    pub places: Vec<String>,
    /// At least one.
    pub regiments: Vec<FittedRegiment>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FittedRegiment {
    pub name: String,
    /// One of its realm's places, or a hex.
    pub at: String,
    /// As a player would type them. `None` where the file does not say.
    pub troops: Option<String>,
}

/// The realms that the map was cropped around come first, and then those with the most places.
pub fn gather(
    survey: &Survey,
    crop: &Crop,
    map: &Map,
    holders: &HashMap<Hex, u32>,
) -> Vec<FittedRealm> {
    let held = map
        .places()
        .iter()
        .filter_map(|place| Some((*holders.get(&place.hex)?, place)))
        .into_group_map();
    let realms = survey
        .realms
        .iter()
        .filter_map(|(number, realm)| Some((realm, held.get(number)?)));
    let realms = realms.sorted_by_key(|(realm, places)| {
        (
            !crop.centres.contains(&realm.name.as_str()),
            Reverse(places.len()),
        )
    });
    let (mut names, mut army_names) = (NameList::default(), NameList::default());
    let fitted = realms.filter_map(|(realm, places)| {
        let shown = realm
            .regiments
            .iter()
            .filter_map(|one| Some((one, crop.hex_at(one.at)?)));
        let largest = shown.sorted_by(|(a, _), (b, _)| strength(b).total_cmp(&strength(a)));
        // At this scale a regiment's own hex may be sea, or another state's town.
        let regiments = largest.filter_map(|(one, hex)| {
            Some(FittedRegiment {
                at: places
                    .iter()
                    .min_by_key(|place| place.hex.distance(hex))?
                    .name
                    .clone(),
                troops: Some(troops(one)?),
                name: army_names.take(&one.name)?,
            })
        });
        let mut regiments = regiments.take(MOST_REGIMENTS).collect_vec();
        if regiments.is_empty() {
            regiments.push(FittedRegiment::of(places[0]));
        }
        Some(FittedRealm {
            name: names.take(&realm.name)?,
            colour: realm.colour.clone(),
            places: places.iter().map(|place| place.name.clone()).collect(),
            regiments,
        })
    });
    fitted.collect()
}

fn strength(regiment: &Regiment) -> f64 {
    regiment
        .soldiers
        .iter()
        .map(|(_, count)| count.max(0.0))
        .sum()
}

/// Units in the regiment's own proportions.
fn troops(regiment: &Regiment) -> Option<String> {
    let units = (strength(regiment) / SOLDIERS_IN_UNIT).clamp(UNITS.0, UNITS.1);
    let share = |(kind, count): &(&'static str, f64)| {
        (*kind, (count / strength(regiment) * units).round() as u8)
    };
    let kinds = regiment
        .soldiers
        .iter()
        .map(share)
        .filter(|(_, count)| *count > 0)
        .collect_vec();
    // Guns cannot take the field alone.
    let has_soldiers = kinds.iter().any(|(kind, _)| !kind.ends_with("artillery"));
    has_soldiers.then(|| {
        kinds
            .iter()
            .map(|(kind, count)| format!("{count} {kind}"))
            .join(", ")
    })
}

impl FittedRegiment {
    fn of(place: &Place) -> Self {
        Self {
            name: format!("Army of {}", place.name),
            at: place.name.clone(),
            troops: None,
        }
    }
}

impl FittedRealm {
    /// Two sides for a map whose file has no states. They halve the places of its most settled land,
    /// or without any the land itself.
    pub fn halves(map: &Map) -> Vec<Self> {
        let places_on = |hexes: &[Hex]| {
            hexes
                .iter()
                .filter_map(|hex| map.place_at(*hex))
                .collect_vec()
        };
        let land = map.hexes().filter(|hex| map.is_land(*hex)).collect_vec();
        let masses = connected_components(&land, |hex| map.exits(*hex).collect_vec());
        let masses = masses
            .into_iter()
            .map(|mass| mass.into_iter().sorted().collect_vec());
        let standing = |mass: &Vec<Hex>| (places_on(mass).len(), mass.len(), mass[0]);
        let Some(mut hexes) = masses.filter(|mass| mass.len() > 1).max_by_key(standing) else {
            return Vec::new();
        };
        if places_on(&hexes).len() > 1 {
            hexes.retain(|hex| map.place_at(*hex).is_some());
        }
        let extent = |along: fn(&Hex) -> u8| {
            let ends = hexes.iter().map(along).minmax().into_option();
            ends.map(|(least, most)| most - least)
        };
        let mut names = ["West", "East"];
        if extent(|hex| hex.row) > extent(|hex| hex.column) {
            hexes.sort_by_key(|hex| hex.row);
            names = ["North", "South"];
        }
        let side = |name: &str, hexes: &[Hex]| {
            let mut places = places_on(hexes);
            places.sort_by_key(|place| place.kind);
            let garrisons = places.iter().take(2);
            let mut regiments = garrisons
                .map(|place| FittedRegiment::of(place))
                .collect_vec();
            if regiments.is_empty() {
                regiments.push(FittedRegiment {
                    name: format!("Army of the {name}"),
                    at: hexes[hexes.len() / 2].to_string(),
                    troops: None,
                });
            }
            Self {
                name: name.to_owned(),
                colour: None,
                places: places.iter().map(|place| place.name.clone()).collect(),
                regiments,
            }
        };
        // An odd place in the middle is left for whoever takes it.
        let half = hexes.len() / 2;
        vec![
            side(names[0], &hexes[..half]),
            side(names[1], &hexes[hexes.len() - half..]),
        ]
    }
}
