//! The land itself: ground, coasts, borders, rivers and roads, and the fog over them.

use itertools::Itertools;

use super::Scene;
use super::sheet::{INK, PAPER, Pen, Point, Sheet};
use super::symbols::{self, BORDER, FOG, HEXAGON, RIVER, ROAD};
use crate::rules::map::{Hex, Map};

pub fn draw(scene: &Scene, sheet: &mut Sheet) {
    let (map, rules) = (scene.map, &scene.overlay.palette.ground);
    for terrain in rules.terrains() {
        let covered = stamps(scene, HEXAGON, |hex| map.terrain(hex) == terrain);
        sheet.path(&covered, symbols::terrain(rules, terrain).0);
    }
    for terrain in rules.terrains() {
        let (_, sign, pen) = symbols::terrain(rules, terrain);
        let is_bare = |hex| map.terrain(hex) == terrain && map.place_at(hex).is_none();
        if !sign.is_empty() {
            sheet.path(&stamps(scene, sign, is_bare), pen);
        }
    }
    sheet.path(&sides(scene, |a, b| a < b), Pen::line(INK, 1.4).faded(0.2));

    let coast = sides(scene, |a, b| map.is_land(a) && !map.is_land(b));
    sheet.path(&coast, Pen::line("#3f7fa8", 5.0));
    let region = |hex| map.region_at(hex).map(std::ptr::from_ref);
    let is_border = |a, b| a < b && map.is_land(a) && map.is_land(b) && region(a) != region(b);
    sheet.path(&sides(scene, is_border), BORDER);

    let river = |hex| curve(hex, &river_arms(map, hex), 26.0);
    sheet.strokes(&scene.hexes().map(river).join(""), &RIVER);
    let road = |hex| curve(hex, &arms(hex, |hex| map.ground(hex).road), 0.0);
    sheet.strokes(&scene.hexes().map(road).join(""), &ROAD);

    if let (Some(picture), Some(backdrop)) = (scene.picture, scene.overlay.backdrop) {
        backdrop
            .frame
            .draw(picture, &stamps(scene, HEXAGON, |_| true), sheet);
        let grid = [
            Pen::line(PAPER, 5.0).faded(0.35),
            Pen::line(INK, 2.0).faded(0.55),
        ];
        sheet.strokes(&sides(scene, |a, b| a < b), &grid);
    }

    sheet.path(&stamps(scene, HEXAGON, |hex| scene.is_hidden(hex)), FOG);
    let horizon = sides(scene, |a, b| scene.is_hidden(a) && !scene.is_hidden(b));
    sheet.path(&horizon, Pen::line(INK, 3.0).faded(0.6));
    let is_edge = |_, beyond: Option<Hex>| beyond.is_none_or(|hex| !scene.shows(hex));
    sheet.path(&outline(scene, is_edge), Pen::line(INK, 4.0));
}

/// One path that repeats a shape on many hexes, which renders far faster than a shape for each.
fn stamps(scene: &Scene, shape: &str, is_on: impl Fn(Hex) -> bool) -> String {
    let centres = scene.hexes().filter(|hex| is_on(*hex)).map(Point::of);
    centres.map(|centre| format!("M{centre}{shape}")).collect()
}

/// The sides between the pairs of shown hexes that `parts` picks.
fn sides(scene: &Scene, parts: impl Fn(Hex, Hex) -> bool) -> String {
    outline(scene, |hex, beyond| {
        beyond.is_some_and(|beyond| scene.shows(beyond) && parts(hex, beyond))
    })
}

fn outline(scene: &Scene, parts: impl Fn(Hex, Option<Hex>) -> bool) -> String {
    let mut path = String::new();
    for hex in scene.hexes() {
        for side in hex.sides().iter().positions(|beyond| parts(hex, *beyond)) {
            let (from, to) = (Point::corner(hex, side), Point::corner(hex, side + 1));
            path += &format!("M{from}L{to}");
        }
    }
    path
}

/// The neighbours that a road or river runs on to, or `None` if the hex has none. Where three such
/// hexes touch, the north-south link is left out, so that a fork is not drawn as a loop.
fn arms(hex: Hex, carries: impl Fn(Hex) -> bool) -> Option<Vec<Hex>> {
    if !carries(hex) {
        return None;
    }
    let sides = hex.sides().map(|side| side.filter(|next| carries(*next)));
    let is_short_cut = |side: usize| {
        side.is_multiple_of(3) && (sides[side + 1].is_some() || sides[(side + 5) % 6].is_some())
    };
    let drawn = (0..6).filter(|side| !is_short_cut(*side));
    Some(drawn.filter_map(|side| sides[side]).collect())
}

/// A river's last hex also runs on into the sea.
fn river_arms(map: &Map, hex: Hex) -> Option<Vec<Hex>> {
    let mut arms = arms(hex, |hex| map.ground(hex).river)?;
    if arms.len() < 2 {
        let sea = hex
            .neighbours()
            .filter(|next| map.contains(*next) && !map.is_land(*next));
        arms.extend(sea.max_by_key(|next| arms.first().map(|source| source.distance(*next))));
    }
    Some(arms)
}

/// A course that runs straight through the hex swings `sway` to each side.
fn curve(hex: Hex, arms: &Option<Vec<Hex>>, sway: f32) -> String {
    let centre = Point::of(hex);
    let side = |next: &Hex| Point::between(hex, *next);
    match arms.as_deref() {
        None => String::new(),
        Some([]) => format!("M{centre}m-30 0h60"),
        Some([from, to]) if (side(from) + side(to) - centre * 2.0).length() < 1.0 => {
            let swing = (side(to) - centre).turned() * (sway / 50.0);
            let (out, back) = (centre + swing, centre - swing);
            format!("M{}C{out} {back} {}", side(from), side(to))
        }
        Some([from, to]) => format!("M{}Q{centre} {}", side(from), side(to)),
        Some(arms) => arms
            .iter()
            .map(|next| format!("M{}L{centre}", side(next)))
            .collect(),
    }
}
