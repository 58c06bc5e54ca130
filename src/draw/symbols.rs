//! The signs of the map, each drawn around the origin to fit a hex 100 units high.

use super::sheet::{INK, PAPER, Pen, Point, Sheet, Type};
use tercio_rules::map::{Colour, MapRules, PlaceKind, Terrain, TerrainSign};

pub const RIVER: [Pen; 2] = [Pen::line("#3f7fa8", 15.0), Pen::line("#a5cde0", 8.0)];
pub const ROAD: [Pen; 2] = [
    Pen::line(PAPER, 12.0).faded(0.8),
    Pen::line("#7a4a21", 5.5).dashed("11 10"),
];
pub const BORDER: Pen = Pen::line("#7b4f6b", 5.0).dashed("0.1 11");
pub const FOG: Pen = Pen::solid("#33383f").faded(0.24);
pub const HEXAGON: &str = "m-29-50h58l29 50l-29 50h-58l-29-50z";

/// Dark enough to carry white figures, and apart for most kinds of colour blindness.
const COLOURS: [&str; 7] = [
    "#b3261e", "#1553a8", "#a86400", "#0b6e58", "#7b3294", "#30343a", "#b8437e",
];
const SHAPES: [&str; 6] = [
    "M-24 0a24 24 0 1 0 48 0a24 24 0 1 0-48 0z",
    "M-22-22h44v44h-44z",
    "M0-30l30 30l-30 30l-30-30z",
    "M-23-22h46v22q0 20-23 29q-23-9-23-29z",
    "M0-28l27 20l-10 31h-34l-10-31z",
    "M-23-22h46v50l-23-11l-23 11z",
];

/// A kind of ground: its colour, and its sign as a path from the centre of the hex.
pub fn terrain(rules: &MapRules, terrain: Terrain) -> (Pen<'_>, &'static str, Pen<'static>) {
    let land = rules.land(terrain);
    let (sign, pen) = sign(land.map_or(TerrainSign::Waves, |land| land.sign));
    let is_dark = land.is_some_and(|land| !land.colour.is_light());
    let pen = if is_dark {
        Pen::line(PAPER, 3.0).faded(0.8)
    } else {
        pen
    };
    let colour = land.map_or("#a5cde0", |land| land.colour.as_str());
    (Pen::solid(colour), sign, pen)
}

fn sign(sign: TerrainSign) -> (&'static str, Pen<'static>) {
    match sign {
        TerrainSign::None => ("", Pen::solid("none")),
        TerrainSign::Trees => (
            "m0-34l13 28h-10v6h-6v-6h-10zm-20 29l13 28h-10v6h-6v-6h-10zm40 0l13 \
             28h-10v6h-6v-6h-10z",
            Pen::solid("#668a52"),
        ),
        TerrainSign::Palms => (
            "m-4 28q7-20 4-40q-16-6-26 10m26-10q-8-16-24-10m24 10q8-16 24-10m-24 10q16-6 26 \
             10m-26-10q-12 4-13 18m13-18q12 4 14 18",
            Pen::line("#2f6b3c", 4.0),
        ),
        TerrainSign::Hills => (
            "m-33-2q19-34 38 0m-10 26q19-34 38 0",
            Pen::line("#98733b", 4.5),
        ),
        TerrainSign::Peaks => (
            "m-36 24l27-54l17 34l10-16l19 36zm27-54l-3 22l8 10l-4 22",
            Pen::line("#66574a", 3.5).filled("#e6dfd2"),
        ),
        TerrainSign::Reeds => (
            "m-30-6h32m-16 0v-18m-6 18l-7-13m19 13l7-13m-3 43h32m-16 0v-18m-6 18l-7-13m19 \
             13l7-13m-53 8h14m30-30h14",
            Pen::line("#4f8377", 3.2),
        ),
        TerrainSign::Dunes => (
            "m-32-6q16-2 26-14q4 12 18 14m-20 28q16-2 26-14q4 12 18 14m-58-4h1m-8-7h1m52-25h1",
            Pen::line("#bf8f2e", 3.8),
        ),
        TerrainSign::Flakes => (
            "m-14-26v26m-11-20l22 14m0-14l-22 14m40 6v26m-11-20l22 14m0-14l-22 14",
            Pen::line("#8aa7bf", 3.2),
        ),
        TerrainSign::Rocks => (
            "m-30 2l5-16l13-4l9 20zm26 22l6-18l16-3l10 21zm16-36l4-10l9 2l3 8z",
            Pen::line("#66574a", 3.2),
        ),
        TerrainSign::Waves => ("m-21 0q7-9 14 0t14 0t14 0", Pen::line("#79aecb", 3.2)),
    }
}

/// How a faction's tokens look.
#[derive(Debug, Clone, Copy)]
pub struct Livery<'a> {
    shape: &'static str,
    pub colour: &'a str,
    is_light: bool,
}

impl<'a> Livery<'a> {
    /// Of the faction at this position, which may have chosen its colour.
    pub fn new(faction: usize, chosen: Option<&'a Colour>) -> Self {
        Self {
            shape: SHAPES[faction % SHAPES.len()],
            colour: chosen.map_or(colour(faction), Colour::as_str),
            is_light: chosen.is_some_and(Colour::is_light),
        }
    }

    /// For what is written on the colour, or drawn around it.
    pub fn contrast(self) -> &'static str {
        if self.is_light { INK } else { "#fff" }
    }
}

pub fn place(kind: PlaceKind, holder: Option<Livery>) -> Sheet {
    let outline = match kind {
        PlaceKind::Major => {
            "M-33 24v-34l8-15l8 15v10h7v-20l10-18l10 18v20h7v-10l8-15l8 15v34h-25v-9a8 8 0 0 0-16 \
             0v9z"
        }
        PlaceKind::Minor => "M-21 18v-24l7-20l7 20v4h19l9 9v11z",
        PlaceKind::Fort => {
            "M-24-24l16 4l2 5h12l2-5l16-4l-4 16l-5 2v12l5 2l4 16l-16-4l-2-5h-12l-2 5l-16 \
             4l4-16l5-2v-12l-5-2z"
        }
        PlaceKind::Bridge => "M-26 15v-22q26-16 52 0v22h-13a13 15 0 0 0-26 0z",
        PlaceKind::Pass => "M-28 16l13-34l11 34zm32 0l11-34l13 34z",
        PlaceKind::Junction => "M-4 22v-22h-16v-14h16v-8h8v8h12l7 7l-7 7h-12v22z",
    };
    let pen = Pen::line(INK, 3.5).filled(holder.map_or("#fff", |holder| holder.colour));
    Sheet::sign(outline, &[Pen::line(PAPER, 12.0), pen])
}

pub fn colour(faction: usize) -> &'static str {
    COLOURS[faction % COLOURS.len()]
}

/// A faction's shape around a letter or an army's number. A remembered army's is hollow.
pub fn token(faction: Livery, label: &str, hollow: bool) -> Sheet {
    let Livery {
        shape,
        colour,
        is_light,
    } = faction;
    let (pen, ink) = if hollow {
        let ink = if is_light { INK } else { colour };
        (Pen::line(colour, 4.0).dashed("5 8").filled("#fff"), ink)
    } else {
        (Pen::line(INK, 2.5).filled(colour), faction.contrast())
    };
    let size = [34.0, 29.0, 22.0][label.chars().count().clamp(1, 3) - 1];
    let mut sheet = Sheet::sign(shape, &[Pen::line("#fff", 10.0), pen]);
    sheet.text(Point::new(0.0, 0.0), label, Type::new(size, ink).bold());
    sheet
}

pub fn battle() -> Sheet {
    let swords = "M-20-20l40 40m-14-2l12-12M20-20l-40 40m14-2l-12-12";
    Sheet::sign(swords, &[Pen::line("#fff", 15.0), Pen::line(INK, 6.0)])
}

pub fn siege() -> Sheet {
    let ring = "M-45 0a45 45 0 1 0 90 0a45 45 0 1 0-90 0z";
    let pen = Pen::line(INK, 6.0).dashed("12 11.5");
    Sheet::sign(ring, &[Pen::line("#fff", 12.0), pen])
}

/// A line through `points` that ends in an arrowhead.
pub fn arrow(points: &[Point], colour: &str, edge: &str, sheet: &mut Sheet) {
    let [first, .., tip] = *points else { return };
    let mut line = format!("M{first}");
    for pair in points[1..].windows(2) {
        line += &format!("L{}", pair[0]);
    }
    let way = tip - points[points.len() - 2];
    let back = way * (-26.0 / way.length());
    let (base, barb) = (tip + back, back.turned() * 0.55);
    line += &format!("L{base}");
    let head = format!("M{tip}L{}L{}z", base + barb, base - barb);
    sheet.path(&format!("{line}{head}"), Pen::line(edge, 15.0));
    sheet.path(&line, Pen::line(colour, 8.0));
    sheet.path(&head, Pen::line(colour, 4.0).filled(colour));
}
