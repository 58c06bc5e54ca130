//! The signs of the map, each drawn around the origin to fit a hex 100 units high.

use super::sheet::{INK, PAPER, Pen, Point, Sheet, Type};
use crate::rules::map::{PlaceKind, Terrain};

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
pub fn terrain(terrain: Terrain) -> (Pen, &'static str, Pen) {
    let (colour, sign, pen) = match terrain {
        Terrain::Plains => ("#ebe2b7", "", Pen::solid("none")),
        Terrain::Forest => (
            "#bdd09b",
            "m0-34l13 28h-10v6h-6v-6h-10zm-20 29l13 28h-10v6h-6v-6h-10zm40 0l13 \
             28h-10v6h-6v-6h-10z",
            Pen::solid("#668a52"),
        ),
        Terrain::Hills => (
            "#dfc794",
            "m-33-2q19-34 38 0m-10 26q19-34 38 0",
            Pen::line("#98733b", 4.5),
        ),
        Terrain::Marsh => (
            "#bfd4bf",
            "m-30-6h32m-16 0v-18m-6 18l-7-13m19 13l7-13m-3 43h32m-16 0v-18m-6 18l-7-13m19 \
             13l7-13m-53 8h14m30-30h14",
            Pen::line("#4f8377", 3.2),
        ),
        Terrain::Mountains => (
            "#c6b8a4",
            "m-36 24l27-54l17 34l10-16l19 36zm27-54l-3 22l8 10l-4 22",
            Pen::line("#66574a", 3.5).filled("#e6dfd2"),
        ),
        Terrain::Water => (
            "#a5cde0",
            "m-21 0q7-9 14 0t14 0t14 0",
            Pen::line("#79aecb", 3.2),
        ),
    };
    (Pen::solid(colour), sign, pen)
}

pub fn place(kind: PlaceKind, holder: Option<usize>) -> Sheet {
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
    let pen = Pen::line(INK, 3.5).filled(holder.map_or("#fff", colour));
    Sheet::sign(outline, &[Pen::line(PAPER, 12.0), pen])
}

pub fn colour(faction: usize) -> &'static str {
    COLOURS[faction % COLOURS.len()]
}

/// A faction's shape around a letter or an army's number. A remembered army's is hollow.
pub fn token(faction: usize, label: &str, hollow: bool) -> Sheet {
    let (shape, colour) = (SHAPES[faction % SHAPES.len()], colour(faction));
    let (pen, ink) = if hollow {
        (Pen::line(colour, 4.0).dashed("5 8").filled("#fff"), colour)
    } else {
        (Pen::line(INK, 2.5).filled(colour), "#fff")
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
pub fn arrow(points: &[Point], colour: &'static str, sheet: &mut Sheet) {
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
    sheet.path(&format!("{line}{head}"), Pen::line("#fff", 15.0));
    sheet.path(&line, Pen::line(colour, 8.0));
    sheet.path(&head, Pen::line(colour, 4.0).filled(colour));
}
