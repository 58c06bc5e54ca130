//! The names on the map, each set where it hides the least, and the coordinates around it.

use std::ops::Add;

use itertools::Itertools;

use super::sheet::{INK, Plot, Point, Sheet, Type};
use super::{Scene, Viewport};
use tercio_rules::map::{Hex, Place, PlaceKind};

const FAINT: &str = "#6d5f4b";
/// Up to this many hexes, there is room to label each.
const CLOSE_VIEW: usize = 130;
/// A name is still easy to read with this share of it over something else.
const CLEAR: f32 = 0.08;

pub fn draw(scene: &Scene, frame: &Viewport, taken: Vec<Plot>, sheet: &mut Sheet) {
    let mut setter = Setter {
        frame,
        taken,
        sheet,
    };
    for place in scene.places().sorted_by_key(|place| place.kind) {
        setter.name_place(place);
    }
    let is_way = |hex: &Hex| scene.map.ground(*hex).road || scene.map.ground(*hex).river;
    let ways = scene.hexes().filter(is_way).chain(scene.routes());
    setter
        .taken
        .extend(ways.map(|hex| Plot::square(Point::of(hex), 30.0)));
    let land = scene
        .hexes()
        .filter_map(|hex| Some((&scene.map.region_at(hex)?.name, hex)));
    for (name, hexes) in land.into_group_map().into_iter().sorted() {
        setter.name_region(name, &hexes);
    }
    if scene.columns.len() * scene.rows.len() <= CLOSE_VIEW {
        let is_empty = |hex: &Hex| scene.map.place_at(*hex).is_none();
        for hex in scene.hexes().filter(is_empty) {
            let spot = Point::of(hex) + Point::new(0.0, -39.0);
            setter.set(&hex.to_string(), Type::new(16.0, FAINT), [spot], 0.1);
        }
    }
    coordinates(scene, frame, sheet);
}

struct Setter<'a> {
    frame: &'a Viewport,
    taken: Vec<Plot>,
    sheet: &'a mut Sheet,
}

impl Setter<'_> {
    fn name_place(&mut self, place: &Place) {
        let Viewport {
            emphasis,
            prominence,
            ..
        } = *self.frame;
        let is_major = place.kind == PlaceKind::Major;
        if is_major && prominence > emphasis && self.name_place_at(place, prominence, CLEAR) {
            return;
        }
        // A large map drops the lesser names that do not fit. Zooming in brings them back.
        let may_drop = emphasis > 1.0 && !is_major;
        self.name_place_at(
            place,
            emphasis,
            if may_drop { CLEAR } else { f32::INFINITY },
        );
    }

    fn name_place_at(&mut self, place: &Place, enlargement: f32, tolerance: f32) -> bool {
        let emphasis = self.frame.emphasis;
        // Seen from close by, a name needs less of the map to be as easy to read.
        let size = enlargement * (1.0 / self.frame.scale).clamp(0.78, 1.0);
        let style = match place.kind {
            PlaceKind::Major => Type::new(38.0 * size, INK).bold(),
            PlaceKind::Minor => Type::new(33.0 * size, INK),
            _ => Type::new(28.0 * size, INK),
        };
        let half = style.width(&place.name) / 2.0;
        let (above, beside) = (30.0 * emphasis + style.size / 2.0, half + 34.0 * emphasis);
        let offsets = [
            (0.0, above),
            (0.0, -above),
            (beside, 8.0),
            (-beside - 24.0 * emphasis, 8.0),
            (half * 0.7, above),
            (-half * 0.7, above),
            (0.0, -above - 26.0 * enlargement),
            (0.0, above + 18.0 * enlargement),
        ];
        let spots = offsets.map(|(x, y)| Point::of(place.hex) + Point::new(x, y));
        self.set(&place.name, style.haloed(), spots, tolerance)
    }

    fn name_region(&mut self, name: &str, hexes: &[Hex]) {
        if hexes.len() < 6 {
            return;
        }
        let points = hexes.iter().map(|hex| Point::of(*hex));
        let sum = points.clone().fold(Point::new(0.0, 0.0), Point::add);
        let middle = sum * (1.0 / hexes.len() as f32);
        let central = points.sorted_by_key(|point| (*point - middle).length() as u32);
        let enlargement = (self.frame.emphasis.powi(2)).max(0.75 * self.frame.prominence);
        let style = Type::new(30.0 * enlargement, "#7b4f6b");
        let style = style.bold().spaced().haloed();
        let spots = central.take(hexes.len().min(60) * 3 / 4);
        self.set(&name.to_uppercase(), style, spots, 0.02);
    }

    /// Sets `text` at the first of the clearest `spots`, unless more than `tolerance` of it would
    /// lie over something else. Returns whether it was set.
    fn set(
        &mut self,
        text: &str,
        style: Type,
        spots: impl IntoIterator<Item = Point>,
        tolerance: f32,
    ) -> bool {
        let size = Point::new(style.width(text), style.size);
        let (corner, whole, margin) = (self.frame.corner, self.frame.size, self.frame.margin);
        let slack = ((whole.x - size.x) / 2.0 - margin.x * 0.8).max(0.0);
        let page = Plot {
            centre: corner + whole * 0.5,
            size: whole - margin * 2.0,
        };
        let plots = spots.into_iter().map(|spot| {
            let x = spot.x.clamp(page.centre.x - slack, page.centre.x + slack);
            let plot = Plot {
                centre: Point::new(x, spot.y),
                size,
            };
            let hidden: f32 = self.taken.iter().map(|other| other.overlap(&plot)).sum();
            let overhang = plot.area() - page.overlap(&plot);
            ((hidden + overhang / 4.0).round() / plot.area(), plot)
        });
        let clearest = plots.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, plot)) = clearest.filter(|(clash, _)| *clash <= tolerance) else {
            return false;
        };
        self.sheet.text(plot.centre, text, style);
        self.taken.push(plot);
        true
    }
}

/// A large map labels every second or third column and row, so that the labels can be read.
fn coordinates(scene: &Scene, frame: &Viewport, sheet: &mut Sheet) {
    let style = Type::new(32.0 * frame.prominence, FAINT).bold();
    let every = frame.prominence.round() as usize;
    let near = frame.corner + frame.margin * 0.5;
    let far = frame.corner + frame.size - frame.margin * 0.5;
    for column in scene.columns.clone().step_by(every) {
        for y in [near.y, far.y] {
            let at = Point::new(Point::of(Hex::new(column, 0)).x, y);
            sheet.text(at, &Hex::column_label(column), style);
        }
    }
    for row in scene.rows.clone().step_by(every) {
        for (x, column) in [
            (near.x, scene.columns.start),
            (far.x, scene.columns.end - 1),
        ] {
            let at = Point::new(x, Point::of(Hex::new(column, row)).y);
            sheet.text(at, &(row + 1).to_string(), style);
        }
    }
}
