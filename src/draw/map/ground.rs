//! The land itself: ground, coasts, borders, rivers and roads, and the fog over them.

use std::collections::HashMap;

use itertools::Itertools;

use super::Scene;
use super::sheet::{INK, PAPER, Pen, Point, Sheet};
use super::symbols::{self, BORDER, FOG, HEXAGON, RIVER, ROAD};
use tercio_rules::map::{Hex, Map};

pub fn draw(scene: &Scene, sheet: &mut Sheet) {
    land(scene, sheet);
    if let (Some(picture), Some(backdrop)) = (scene.picture, scene.overlay.backdrop) {
        backdrop
            .frame
            .draw(picture, &hexagons(scene, |_| true), sheet);
        for pen in [
            Pen::line(PAPER, 5.0).faded(0.35),
            Pen::line(INK, 2.0).faded(0.55),
        ] {
            sides(scene, sheet, pen, |a, b| a < b);
        }
    }
    // The horizon's line covers the steps of an edge that is not smoothed, which fills far faster.
    let (hidden, mut fog) = (
        hexagons(scene, |hex| scene.is_hidden(hex)),
        Sheet::default(),
    );
    fog.path(&hidden, FOG);
    sheet.put(format_args!(r#"<g shape-rendering="crispEdges">{fog}</g>"#));
    let is_horizon = |a, b| scene.is_hidden(a) && !scene.is_hidden(b);
    sides(scene, sheet, Pen::line("#6b655a", 4.0), is_horizon);
    let is_edge = |_, beyond: Option<Hex>| beyond.is_none_or(|hex| !scene.shows(hex));
    outline(scene, sheet, Pen::line(INK, 4.0), is_edge);
}

fn land(scene: &Scene, sheet: &mut Sheet) {
    let map = scene.map;
    tiles(scene, sheet);
    let is_coast = |a, b| map.is_land(a) && !map.is_land(b);
    sides(scene, sheet, Pen::line("#3f7fa8", 5.0), is_coast);
    let region = |hex| map.region_at(hex).map(std::ptr::from_ref);
    let is_border = |a, b| a < b && map.is_land(a) && map.is_land(b) && region(a) != region(b);
    sides(scene, sheet, BORDER, is_border);
    courses(scene, sheet, &RIVER, 26.0, |hex| river_arms(map, hex));
    courses(scene, sheet, &ROAD, 0.0, |hex| {
        arms(hex, |hex| map.ground(hex).road)
    });
}

fn tiles(scene: &Scene, sheet: &mut Sheet) {
    let (map, rules, frame) = (scene.map, &scene.overlay.palette.ground, scene.frame());
    // Each tile lands on a whole pixel, so it reaches a little past its edge to leave no gap.
    let overlap = 1.6 / (frame.scale * frame.pixels());
    let hexagon = format!("M0 0{HEXAGON}");
    let tile = |terrain, is_bare| {
        let (colour, sign, pen) = symbols::terrain(rules, terrain);
        let grid = Pen::line(INK, 1.4).faded(0.2);
        let mut tile = Sheet::sign(&hexagon, &[colour.widened(overlap), grid]);
        if is_bare && !sign.is_empty() {
            tile.path(&format!("M0 0{sign}"), pen);
        }
        tile.to_sign()
    };
    let mut tiles = HashMap::new();
    for hex in scene.hexes() {
        let (terrain, is_bare) = (map.terrain(hex), map.place_at(hex).is_none());
        let entry = tiles.entry((terrain, is_bare));
        sheet.stamp(
            Point::of(hex),
            entry.or_insert_with(|| tile(terrain, is_bare)),
        );
    }
}

/// One path that covers the hexes that `is_on` picks.
fn hexagons(scene: &Scene, is_on: impl Fn(Hex) -> bool) -> String {
    let centres = scene.hexes().filter(|hex| is_on(*hex)).map(Point::of);
    centres
        .map(|centre| format!("M{centre}{HEXAGON}"))
        .collect()
}

/// Draws the sides between the pairs of shown hexes that `parts` picks.
fn sides(scene: &Scene, sheet: &mut Sheet, pen: Pen, parts: impl Fn(Hex, Hex) -> bool) {
    outline(scene, sheet, pen, |hex, beyond| {
        beyond.is_some_and(|beyond| scene.shows(beyond) && parts(hex, beyond))
    });
}

fn outline(scene: &Scene, sheet: &mut Sheet, pen: Pen, parts: impl Fn(Hex, Option<Hex>) -> bool) {
    let lines: [_; 6] = std::array::from_fn(|side| {
        let line = format!("M{}L{}", Point::corner(side), Point::corner(side + 1));
        Sheet::sign(&line, &[pen]).to_sign()
    });
    for hex in scene.hexes() {
        for side in hex.sides().iter().positions(|beyond| parts(hex, *beyond)) {
            sheet.stamp(Point::of(hex), &lines[side]);
        }
    }
}

/// Draws every road or every river, in each pen over the one before.
fn courses(
    scene: &Scene,
    sheet: &mut Sheet,
    pens: &[Pen],
    sway: f32,
    arms: impl Fn(Hex) -> Option<Vec<Hex>>,
) {
    let curves = scene
        .hexes()
        .filter_map(|hex| Some((hex, curve(hex, &arms(hex)?, sway))));
    let curves = curves.collect_vec();
    for pen in pens {
        for (hex, curve) in &curves {
            sheet.place(Point::of(*hex), 1.0, &Sheet::sign(curve, &[*pen]));
        }
    }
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

/// From the centre of the hex. A course that runs straight through swings `sway` to each side.
fn curve(hex: Hex, arms: &[Hex], sway: f32) -> String {
    let side = |next: &Hex| Point::between(hex, *next) - Point::of(hex);
    match arms {
        [] => "M-30 0h60".to_owned(),
        [from, to] if (side(from) + side(to)).length() < 1.0 => {
            let swing = side(to).turned() * (sway / 50.0);
            format!("M{}C{swing} {} {}", side(from), swing * -1.0, side(to))
        }
        [from, to] => format!("M{}Q0 0 {}", side(from), side(to)),
        arms => arms
            .iter()
            .map(|next| format!("M{}L0 0", side(next)))
            .collect(),
    }
}
