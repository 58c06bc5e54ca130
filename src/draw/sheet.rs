//! Geometry, and a buffer of SVG shapes.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use super::{escape, fonts};
use tercio_rules::map::Hex;

pub const PAPER: &str = "#f7f0dd";
pub const INK: &str = "#2b2118";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    /// From the centre of a hex to the next, to the next column, and to its own corners.
    pub const HEX: f32 = 100.0;
    pub const COLUMN: f32 = 86.60254;
    pub const RADIUS: f32 = 57.73503;

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn of(hex: Hex) -> Self {
        let (x, y) = hex.centre();
        Self::new(x, y) * Self::HEX
    }

    /// The middle of the side that two neighbours share.
    pub fn between(a: Hex, b: Hex) -> Self {
        (Self::of(a) + Self::of(b)) * 0.5
    }

    /// Corner `index` of a hex, from its centre, clockwise from the west end of its north side.
    pub fn corner(index: usize) -> Self {
        let (sin, cos) = (60.0 * index as f32 - 120.0).to_radians().sin_cos();
        Self::new(cos, sin) * Self::RADIUS
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The same length, a quarter turn clockwise.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.x.round() as i32, self.y.round() as i32)
    }
}

/// How a path is filled and outlined.
#[derive(Debug, Clone, Copy)]
pub struct Pen<'a> {
    fill: &'a str,
    stroke: &'a str,
    width: f32,
    dashes: &'static str,
    opacity: f32,
}

impl<'a> Pen<'a> {
    pub const fn line(stroke: &'a str, width: f32) -> Self {
        Self {
            fill: "none",
            stroke,
            width,
            dashes: "none",
            opacity: 1.0,
        }
    }

    pub const fn solid(fill: &'a str) -> Self {
        Self::line("none", 0.0).filled(fill)
    }

    pub const fn filled(self, fill: &'a str) -> Self {
        Self { fill, ..self }
    }

    /// Outlined in its own fill.
    pub const fn widened(self, width: f32) -> Self {
        Self {
            stroke: self.fill,
            width,
            ..self
        }
    }

    pub const fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes, ..self }
    }

    pub const fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

/// How text is set.
#[derive(Debug, Clone, Copy)]
pub struct Type<'a> {
    pub size: f32,
    colour: &'a str,
    anchor: &'static str,
    weight: &'static str,
    halo: bool,
    spacing: f32,
}

impl<'a> Type<'a> {
    pub const fn new(size: f32, colour: &'a str) -> Self {
        Self {
            size,
            colour,
            anchor: "middle",
            weight: "normal",
            halo: false,
            spacing: 0.0,
        }
    }

    pub const fn bold(self) -> Self {
        Self {
            weight: "bold",
            ..self
        }
    }

    pub const fn flush_left(self) -> Self {
        Self {
            anchor: "start",
            ..self
        }
    }

    pub const fn flush_right(self) -> Self {
        Self {
            anchor: "end",
            ..self
        }
    }

    /// Outlined in the paper's colour, to be read over anything.
    pub const fn haloed(self) -> Self {
        Self { halo: true, ..self }
    }

    pub const fn spaced(self) -> Self {
        Self {
            spacing: self.size / 6.0,
            ..self
        }
    }

    /// A generous guess, as the text is shaped only when the picture is made.
    pub fn width(self, text: &str) -> f32 {
        let ems = text.chars().map(|c| match c {
            ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' => 0.34,
            'm' | 'w' | 'M' | 'W' => 0.88,
            _ if c.is_uppercase() => 0.7,
            _ if fonts::is_built_in(c) || fonts::runs_leftward(c) => 0.57,
            // The scripts of South and South-East Asia, where many characters are marks.
            '\u{900}'..='\u{1FFF}' => 0.65,
            _ => 1.0,
        });
        let em_width = if self.weight == "bold" { 1.1 } else { 1.0 } * self.size;
        ems.map(|em| em * em_width + self.spacing).sum()
    }

    /// `text`, ending in an ellipsis if it would be wider than `room`.
    pub fn fit(self, text: &str, room: f32) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut fitted = String::new();
        for c in text.chars() {
            if self.width(&fitted) + 2.0 * self.size > room {
                break;
            }
            fitted.push(c);
        }
        fitted + "…"
    }
}

#[derive(Debug, Default)]
pub struct Sheet(Vec<Mark>);

/// The SVG of something small that lies around its own origin, and is likely to be drawn again.
pub type Sign = Arc<str>;

/// A sign and a layer have a position and a scale.
#[derive(Debug)]
pub enum Mark {
    Shape(String),
    Sign(Point, f32, Sign),
    Layer(Point, f32, Sheet),
}

impl Sheet {
    pub fn path(&mut self, data: &str, pen: Pen) {
        let Pen {
            fill,
            stroke,
            width,
            dashes,
            opacity,
        } = pen;
        if !data.is_empty() {
            self.put(format_args!(
                r#"<path d="{data}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" stroke-dasharray="{dashes}" fill-opacity="{opacity}" stroke-opacity="{opacity}"/>"#
            ));
        }
    }

    /// One path in several pens, each over the one before.
    pub fn strokes(&mut self, data: &str, pens: &[Pen]) {
        for pen in pens {
            self.path(data, *pen);
        }
    }

    pub fn sign(data: &str, pens: &[Pen]) -> Self {
        let mut sheet = Self::default();
        sheet.strokes(data, pens);
        sheet
    }

    /// `at` is halfway up the capitals.
    pub fn text(&mut self, mut at: Point, text: &str, style: Type) {
        let stretches = fonts::stretches(text);
        if stretches.len() == 1 {
            return self.stretch(at, text, style);
        }
        at.x -= match style.anchor {
            "start" => 0.0,
            "end" => style.width(text),
            _ => style.width(text) / 2.0,
        };
        for stretch in stretches {
            if !stretch.trim().is_empty() {
                self.stretch(at, stretch, style.flush_left());
            }
            at.x += style.width(stretch);
        }
    }

    fn stretch(&mut self, at: Point, text: &str, style: Type) {
        let Type {
            size,
            colour,
            anchor,
            weight,
            halo,
            spacing,
        } = style;
        let outline = if halo { size / 4.5 } else { 0.0 };
        let sign = format!(
            r#"<text y="{:.0}" font-size="{size:.0}" font-weight="{weight}" text-anchor="{anchor}" letter-spacing="{spacing:.0}" fill="{colour}" stroke="{PAPER}" stroke-width="{outline:.0}" paint-order="stroke">{}</text>"#,
            0.35 * size,
            escape(text),
        );
        self.stamp(at, &sign.into());
    }

    pub fn to_sign(&self) -> Sign {
        self.to_string().into()
    }

    pub fn stamp(&mut self, at: Point, sign: &Sign) {
        self.0.push(Mark::Sign(at, 1.0, sign.clone()));
    }

    /// Draws a small `part` with its origin at `at`.
    pub fn place(&mut self, at: Point, scale: f32, part: &Sheet) {
        self.0.push(Mark::Sign(at, scale, part.to_sign()));
    }

    /// [`Self::place`], for a part that is as large as a page.
    pub fn layer(&mut self, at: Point, scale: f32, part: Sheet) {
        self.0.push(Mark::Layer(at, scale, part));
    }

    pub fn put(&mut self, element: fmt::Arguments) {
        self.0.push(Mark::Shape(element.to_string()));
    }

    pub fn marks(&self) -> &[Mark] {
        &self.0
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|mark| writeln!(f, "{mark}"))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, scale, part): (_, _, &dyn fmt::Display) = match self {
            Self::Shape(element) => return f.write_str(element),
            Self::Sign(at, scale, sign) => (at, scale, sign),
            Self::Layer(at, scale, sheet) => (at, scale, sheet),
        };
        write!(
            f,
            r#"<g transform="translate({at}) scale({scale:.4})">{part}</g>"#
        )
    }
}

/// A rectangle that a name must keep clear of.
#[derive(Debug, Clone, Copy)]
pub struct Plot {
    pub centre: Point,
    pub size: Point,
}

impl Plot {
    pub fn square(centre: Point, side: f32) -> Self {
        Self {
            centre,
            size: Point::new(side, side),
        }
    }

    pub fn area(&self) -> f32 {
        self.size.x * self.size.y
    }

    pub fn overlap(&self, other: &Plot) -> f32 {
        let shared =
            |apart: f32, a: f32, b: f32| ((a + b) / 2.0 - apart.abs()).clamp(0.0, a.min(b));
        let apart = self.centre - other.centre;
        shared(apart.x, self.size.x, other.size.x) * shared(apart.y, self.size.y, other.size.y)
    }
}
