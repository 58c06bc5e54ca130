//! Paints a sheet. A map repeats a few hundred signs and names, from hex to hex and from turn to
//! turn. So each is rendered once, and is then copied to the nearest pixel.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::sheet::{Mark, PAPER, Point, Sheet, Sign};
use super::{Error, blank, parsed};

const CACHED_BYTES: u64 = 16 << 20;
const USUAL_BYTES: u64 = 16 << 10;

/// A sign, and the bits of the scale at which it was rendered.
type SpriteKey = (Sign, u32);

/// `None` for a sign that shows nothing.
static SPRITES: LazyLock<Cache<SpriteKey, Option<Arc<Sprite>>, ByBytes>> = LazyLock::new(|| {
    Cache::with_weighter((CACHED_BYTES / USUAL_BYTES) as usize, CACHED_BYTES, ByBytes)
});

#[derive(Clone)]
struct ByBytes;

impl Weighter<SpriteKey, Option<Arc<Sprite>>> for ByBytes {
    fn weight(&self, (sign, _): &SpriteKey, sprite: &Option<Arc<Sprite>>) -> u64 {
        let pixels = sprite
            .as_ref()
            .map_or(0, |sprite| sprite.pixmap.data().len());
        (sign.len() + pixels) as u64 + 1
    }
}

struct Sprite {
    pixmap: Pixmap,
    /// Of its first pixel, from the sign's origin.
    left: i32,
    top: i32,
}

impl Sheet {
    /// On a page of paper of this `size`, at `scale` pixels for each unit.
    pub fn on_paper(&self, size: Point, scale: f32) -> Result<Pixmap, Error> {
        let paper = u32::from_str_radix(&PAPER[1..], 16).expect("the paper has a colour");
        let [_, red, green, blue] = paper.to_be_bytes();
        let paper = Color::from_rgba8(red, green, blue, u8::MAX);
        let mut canvas = blank(size.x * scale, size.y * scale, paper)?;
        self.paint(&mut canvas, Point::new(0.0, 0.0), scale)?;
        Ok(canvas)
    }

    /// Paints over `canvas`, at `scale` pixels for each unit and with its origin at that pixel.
    pub fn paint(&self, canvas: &mut Pixmap, origin: Point, scale: f32) -> Result<(), Error> {
        let are_shapes =
            |one: &Mark, next: &Mark| matches!((one, next), (Mark::Shape(_), Mark::Shape(_)));
        for marks in self.marks().chunk_by(are_shapes) {
            match &marks[0] {
                Mark::Shape(_) => {
                    let shapes = parsed(&document(&marks.iter().join("")))?;
                    let placed = Transform::from_row(scale, 0.0, 0.0, scale, origin.x, origin.y);
                    resvg::render(&shapes, placed, &mut canvas.as_mut());
                }
                Mark::Sign(at, own_scale, sign) => {
                    let scale_of_sign = scale * own_scale;
                    let key = (sign.clone(), scale_of_sign.to_bits());
                    let render = || Sprite::render(sign, scale_of_sign);
                    if let Some(sprite) = SPRITES.get_or_insert_with(&key, render)? {
                        sprite.copy_to(canvas, origin + *at * scale);
                    }
                }
                Mark::Layer(at, own_scale, layer) => {
                    layer.paint(canvas, origin + *at * scale, scale * own_scale)?;
                }
            }
        }
        Ok(())
    }
}

/// resvg does not clip to the size of a document.
fn document(elements: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1" stroke-linecap="round" stroke-linejoin="round">{elements}</svg>"#
    )
}

impl Sprite {
    fn render(sign: &str, scale: f32) -> Result<Option<Arc<Self>>, Error> {
        let tree = parsed(&document(sign))?;
        let sprite = || {
            let bounds = tree.root().abs_stroke_bounding_box()?;
            let bounds = bounds.transform(Transform::from_scale(scale, scale))?;
            let bounds = bounds.outset(1.0, 1.0)?.round_out()?;
            let (left, top) = (bounds.left(), bounds.top());
            let mut pixmap = Pixmap::new(bounds.width(), bounds.height())?;
            let placed = Transform::from_row(scale, 0.0, 0.0, scale, -left as f32, -top as f32);
            resvg::render(&tree, placed, &mut pixmap.as_mut());
            Some(Arc::new(Self { pixmap, left, top }))
        };
        Ok(sprite())
    }

    /// tiny-skia's `draw_pixmap` samples a pattern in floating point, even for a plain copy.
    fn copy_to(&self, canvas: &mut Pixmap, origin: Point) {
        let (left, top) = (
            origin.x.round() as i32 + self.left,
            origin.y.round() as i32 + self.top,
        );
        let (own_width, width) = (self.pixmap.width() as usize, canvas.width() as usize);
        let rows = self.pixmap.data().as_chunks::<4>().0.chunks(own_width);
        let below = canvas.data_mut().as_chunks_mut::<4>().0.chunks_mut(width);
        let past = |edge: i32| edge.max(0) as usize;
        for (row, below) in rows.skip(past(-top)).zip(below.skip(past(top))) {
            let (Some(row), Some(below)) = (row.get(past(-left)..), below.get_mut(past(left)..))
            else {
                return;
            };
            for (pixel, below) in row.iter().zip(below) {
                match pixel[3] {
                    0 => {}
                    u8::MAX => *below = *pixel,
                    alpha => {
                        for (own, below) in pixel.iter().zip(below) {
                            let showing = u16::from(*below) * u16::from(u8::MAX - alpha) / 255;
                            *below = own + showing as u8;
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::sheet::{INK, Pen, Type};

    #[test]
    fn signs_are_painted_as_resvg_would_paint_them_also_over_each_edge() {
        let mut sheet = Sheet::default();
        let pens = [Pen::line("#00f", 9.0).faded(0.5), Pen::solid("#f00")];
        let sign = Sheet::sign("M0-20l20 20l-20 20l-20-20z", &pens);
        for (x, y) in [(0, 0), (100, 60), (50, 30), (-90, 30), (50, 400), (400, 30)] {
            sheet.place(Point::new(x as f32, y as f32), 0.5, &sign);
        }
        sheet.text(Point::new(50.0, 30.0), "Ågy", Type::new(30.0, INK).haloed());
        sheet.text(Point::new(50.0, 30.0), " ", Type::new(30.0, INK));
        sheet.path("M0 50h100", Pen::line(INK, 3.0));

        let mut painted = Pixmap::new(200, 120).unwrap();
        painted.fill(Color::WHITE);
        let mut rendered = painted.clone();
        sheet
            .paint(&mut painted, Point::new(0.0, 0.0), 2.0)
            .unwrap();
        let whole = parsed(&document(&sheet.to_string())).unwrap();
        resvg::render(
            &whole,
            Transform::from_scale(2.0, 2.0),
            &mut rendered.as_mut(),
        );
        let pairs = painted.data().iter().zip(rendered.data());
        let differing = pairs.filter(|(one, other)| one.abs_diff(**other) > 40);
        assert!(differing.count() < 100);
        assert!(
            painted
                .pixels()
                .iter()
                .filter(|pixel| pixel.green() < 99)
                .count()
                > 2000
        );
    }
}
