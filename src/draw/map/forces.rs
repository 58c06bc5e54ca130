//! What stands on the land: places and their holders, routes, armies, sieges and battles.

use itertools::Itertools;

use super::legend::MOST_LISTED;
use super::sheet::{INK, Plot, Point, Sheet, Type};
use super::{Marker, Scene, Viewport, symbols};
use tercio_rules::map::{Hex, PlaceKind};

/// Returns the room taken, for the names to avoid.
pub fn draw(scene: &Scene, frame: &Viewport, sheet: &mut Sheet) -> Vec<Plot> {
    for army in &scene.overlay.armies {
        route(scene, army, sheet);
    }

    let mut taken = Vec::new();
    let mut put = |hex: Hex, offset: Point, scale: f32, side: f32, symbol: &Sheet| {
        let at = Point::of(hex) + offset * frame.emphasis;
        sheet.place(at, scale * frame.emphasis, symbol);
        taken.push(Plot::square(at, side * scale * frame.emphasis));
    };
    let middle = Point::new(0.0, 0.0);
    for hex in scene.overlay.sieges.iter().filter(|hex| scene.shows(**hex)) {
        put(*hex, middle, 1.0, 70.0, &symbols::siege());
    }
    let letters = letters(&scene.overlay.factions);
    for place in scene.places() {
        let holder = scene.overlay.holders.get(&place.hex).copied();
        let side = match place.kind {
            PlaceKind::Major => 62.0,
            _ => 48.0,
        };
        let symbol = symbols::place(place.kind, holder.map(|faction| scene.livery(faction)));
        put(place.hex, middle, 1.0, side, &symbol);
        if let Some(faction) = holder
            && let Some(letter) = letters.get(faction)
        {
            let beside = Point::new(-side / 2.0 - 10.0, 8.0);
            let token = symbols::token(scene.livery(faction), letter, false);
            put(place.hex, beside, 0.6, 48.0, &token);
        }
    }
    // The tokens of a crowd would hide the land, and the legend does not list them.
    let growth = if scene.armies().count() <= MOST_LISTED {
        (0.75 * frame.prominence / frame.emphasis).max(1.0)
    } else {
        1.0
    };
    let stacks = scene.armies().into_group_map_by(|(_, army)| army.hex);
    for (hex, mut stack) in stacks.into_iter().sorted_by_key(|(hex, _)| *hex) {
        stack.sort_by_key(|(_, army)| army.remembered);
        let (spots, scale) = spots(stack.len(), scene.map.place_at(hex).is_some());
        for (index, (spot, (number, army))) in spots.iter().zip(&stack).enumerate() {
            let token = if index + 1 == spots.len() && stack.len() > spots.len() {
                tally(stack.len() - index)
            } else {
                symbols::token(
                    scene.livery(army.faction),
                    &number.to_string(),
                    army.remembered,
                )
            };
            put(
                hex,
                Point::new(spot.0, spot.1) * growth,
                scale * growth,
                54.0,
                &token,
            );
        }
    }
    let battles = scene.overlay.battles.iter();
    for hex in battles.filter(|hex| scene.shows(**hex)) {
        put(*hex, Point::new(0.0, -46.0), 0.8, 44.0, &symbols::battle());
    }
    taken
}

/// Each faction's letter: the first of its name that is free, or else its number.
pub fn letters(factions: &[String]) -> Vec<String> {
    let mut letters: Vec<String> = Vec::new();
    for name in factions {
        let name = name.to_uppercase();
        let candidates = name.strip_prefix("THE ").unwrap_or(&name).chars();
        let mut candidates = candidates
            .filter(char::is_ascii_alphabetic)
            .chain('A'..='Z')
            .map(String::from);
        let free = candidates.find(|letter| !letters.contains(letter));
        letters.push(free.unwrap_or_else(|| (letters.len() + 1).to_string()));
    }
    letters
}

/// Where the armies in one hex stand, and how large they are drawn.
fn spots(armies: usize, beside_a_place: bool) -> (&'static [(f32, f32)], f32) {
    match (armies, beside_a_place) {
        (1, false) => (&[(0.0, 0.0)], 1.3),
        (2, false) => (&[(-26.0, 0.0), (26.0, 0.0)], 1.05),
        (_, false) => (&[(-25.0, -14.0), (25.0, -14.0), (0.0, 26.0)], 0.9),
        (1, true) => (&[(36.0, -24.0)], 1.1),
        (2, true) => (&[(38.0, -26.0), (-38.0, -30.0)], 1.0),
        (_, true) => (&[(38.0, -28.0), (-38.0, -30.0), (44.0, 18.0)], 0.9),
    }
}

/// Stands for the armies that a hex has no room to show.
fn tally(more: usize) -> Sheet {
    let mut sheet = Sheet::default();
    let style = Type::new(38.0, INK).bold().haloed();
    sheet.text(Point::new(0.0, 0.0), &format!("+{more}"), style);
    sheet
}

/// One arrow for each stretch of the route that is in the picture.
fn route(scene: &Scene, army: &Marker, sheet: &mut Sheet) {
    let mut hexes = [&[army.hex], &army.route[..]].concat();
    hexes.dedup();
    for stretch in hexes.split(|hex| !scene.shows(*hex)) {
        let mut points = stretch.iter().map(|hex| Point::of(*hex)).collect_vec();
        // The head stops short of the middle, where a place or an army would hide it.
        if let [.., before, last] = &mut points[..] {
            *last = *last + (*before - *last) * 0.38;
        }
        let livery = scene.livery(army.faction);
        symbols::arrow(&points, livery.colour, livery.contrast(), sheet);
    }
}
