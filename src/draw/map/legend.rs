//! The title above the map, and below it the key to the armies, factions and signs that it shows.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use strum::VariantArray;

use super::sheet::{INK, Pen, Point, Sheet, Type};
use super::symbols::{self, BORDER, FOG, HEXAGON, RIVER, ROAD};
use super::{HEADING, Marker, PAGE, Scene, forces};
use tercio_rules::map::{Hex, PlaceKind};

const MARGIN: f32 = 24.0;
/// The height of a line that an entry's scale fits its sign to.
const SIGN: f32 = 52.0;
/// With more armies or factions than this, only the text version lists them.
pub const MOST_LISTED: usize = 24;

/// A sign, its scale, and its meaning.
type LegendEntry = (Sheet, f32, String);

pub fn heading(scene: &Scene, page: &mut Sheet) {
    let style = Type::new(44.0, INK).bold();
    let title = style.fit(&scene.overlay.title, PAGE - 2.0 * MARGIN);
    page.text(Point::new(PAGE / 2.0, HEADING * 0.58), &title, style);
}

/// Returns the bottom of the page.
pub fn draw(scene: &Scene, top: f32, page: &mut Sheet) -> f32 {
    draw_labelled(
        scene,
        |army| format!("{} · {}", army.hex, army.name),
        top,
        page,
    )
}

/// [`draw`], with each army under its `label`.
pub fn draw_labelled(
    scene: &Scene,
    label: fn(&Marker) -> String,
    mut top: f32,
    page: &mut Sheet,
) -> f32 {
    let sides = factions(scene).into_iter().chain(armies(scene, label));
    for (entries, size) in [(sides.collect(), 30.0), (signs(scene), 25.0)] {
        if entries.is_empty() {
            continue;
        }
        let rule = format!("M{MARGIN} {top:.0}H{}", PAGE - MARGIN);
        page.path(&rule, Pen::line(INK, 1.5).faded(0.4));
        let (style, line) = (Type::new(size, INK).flush_left(), size * 1.6);
        let mut at = Point::new(MARGIN, top + 6.0 + line / 2.0);
        for (sign, scale, meaning) in entries {
            let meaning = style.fit(&meaning, PAGE / 2.0 - MARGIN - line);
            let width = line + 6.0 + style.width(&meaning);
            if at.x + width > PAGE - MARGIN {
                at = Point::new(MARGIN, at.y + line);
            }
            page.place(at + Point::new(line / 2.0, 0.0), scale * line / SIGN, &sign);
            page.text(at + Point::new(line + 6.0, 0.0), &meaning, style);
            at.x += width + size * 0.7;
        }
        top = at.y + line / 2.0 + 6.0;
    }
    top + 4.0
}

fn armies(scene: &Scene, label: fn(&Marker) -> String) -> Vec<LegendEntry> {
    if scene.armies().count() > MOST_LISTED {
        return Vec::new();
    }
    let entries = scene.armies().map(|(number, army)| {
        let token = symbols::token(
            scene.livery(army.faction),
            &number.to_string(),
            army.remembered,
        );
        (token, 0.8, label(army))
    });
    entries.collect()
}

fn factions(scene: &Scene) -> Vec<LegendEntry> {
    let holders = scene.overlay.holders.iter();
    let holders = holders.filter_map(|(hex, faction)| scene.shows(*hex).then_some(*faction));
    let present = holders.chain(scene.armies().map(|(_, army)| army.faction));
    let letters = forces::letters(&scene.overlay.factions);
    let entries = present
        .sorted()
        .dedup()
        .take(MOST_LISTED)
        .filter_map(|faction| {
            let token = symbols::token(scene.livery(faction), letters.get(faction)?, false);
            Some((token, 0.65, scene.faction_name(faction).to_owned()))
        });
    entries.collect()
}

fn signs(scene: &Scene) -> Vec<LegendEntry> {
    let (map, overlay) = (scene.map, scene.overlay);
    let mut entries = Vec::new();
    let mut add = |meaning: &str, scale, sign: Sheet, is_shown: bool| {
        if is_shown {
            entries.push((sign, scale, meaning.to_owned()));
        }
    };
    // A GM's picture covers the drawn ground.
    let drawn = scene.hexes().filter(|_| scene.picture.is_none());
    let grounds: HashSet<_> = drawn.map(|hex| map.ground(hex)).collect();
    let tile = |pen| Sheet::sign(&format!("M0 0{HEXAGON}"), &[pen]);
    for terrain in overlay.palette.ground.terrains() {
        let (colour, sign, pen) = symbols::terrain(&overlay.palette.ground, terrain);
        let mut tile = tile(colour);
        tile.path(&format!("M0 0{sign}"), pen);
        let is_shown = grounds.iter().any(|ground| ground.terrain == terrain);
        add(&terrain.name(), 0.44, tile, is_shown);
    }
    let line = |pens| Sheet::sign("M0 0m-27 0h56", pens);
    add("road", 0.8, line(&ROAD), grounds.iter().any(|it| it.road));
    add(
        "river",
        0.7,
        line(&RIVER),
        grounds.iter().any(|it| it.river),
    );
    add(
        "border",
        0.8,
        line(&[BORDER]),
        map.regions().len() > 1 && scene.picture.is_none(),
    );
    for &kind in PlaceKind::VARIANTS {
        let is_shown = scene.places().any(|place| place.kind == kind);
        add(kind.name(), 0.66, symbols::place(kind, None), is_shown);
    }
    let shows_any = |hexes: &BTreeSet<Hex>| hexes.iter().any(|hex| scene.shows(*hex));
    add(
        "battle",
        0.75,
        symbols::battle(),
        shows_any(&overlay.battles),
    );
    add("siege", 0.42, symbols::siege(), shows_any(&overlay.sieges));
    add(
        "the party",
        0.75,
        super::party::sign(),
        scene.party().is_some(),
    );
    let has_fog = scene.hexes().any(|hex| scene.is_hidden(hex));
    add("unseen", 0.44, tile(FOG), has_fog);
    if let Some((_, army)) = scene.armies().find(|(_, army)| army.remembered) {
        let token = symbols::token(scene.livery(army.faction), "", true);
        add("last seen", 0.75, token, true);
    }
    let (mut arrow, ends) = (Sheet::default(), [-32.0, 32.0].map(|x| Point::new(x, 0.0)));
    symbols::arrow(&ends, INK, "#fff", &mut arrow);
    add("route", 0.65, arrow, scene.routes().next().is_some());
    entries
}
