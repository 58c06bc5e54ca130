//! The GM's own picture, which covers the drawn ground and lies under the grid.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::sheet::{Point, Sheet};
use crate::picture::Picture;
use tercio_ids::PictureId;
use tercio_rules::map::Map;
use tercio_rules::map::import::Spot;
use tercio_rules::ranges::range;

/// A thousand hexes, in the units of a frame.
const REACH: i32 = 100_000;
const LEAST_SIDE: i32 = 50;
/// A picture is stretched up to this much to fill its frame, as tools differ in the shape of a hex.
const MOST_STRETCH: f32 = 1.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Backdrop {
    /// `None` where only a map's file has told where its picture would go.
    pub picture: Option<PictureId>,
    #[garde(dive)]
    pub frame: PictureFrame,
}

/// Where a picture lies, in hundredths of a hex from the centre of A1. It rides in buttons, so its
/// names are short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct PictureFrame {
    /// Its north-west corner.
    #[garde(inner(custom(range((-REACH).into()..=REACH.into()))))]
    at: [i32; 2],
    #[garde(inner(custom(range(LEAST_SIDE.into()..=REACH.into()))))]
    size: [i32; 2],
    /// Quarter turns clockwise.
    #[garde(custom(range(0..=3)))]
    turns: u8,
}

impl PictureFrame {
    /// From its north-west and south-east corners, in hexes.
    pub fn between(corners: [Spot; 2], is_turned: bool) -> Self {
        let [start, end] = corners;
        let units = |spot: Spot| {
            [spot.x, spot.y].map(|hexes| (hexes * f64::from(Point::HEX)).round() as i32)
        };
        let frame = Self {
            at: units(start),
            size: units(end - start),
            turns: is_turned.into(),
        };
        frame.changed([0, 0], [0, 0])
    }

    pub fn over(map: &Map) -> Self {
        Self::between(
            Spot::corners_of_grid(map.width().into(), map.height().into()),
            false,
        )
    }

    /// Stretched over just the map, and turned as before.
    pub fn filling(self, map: &Map) -> Self {
        Self {
            turns: self.turns,
            ..Self::over(map)
        }
    }

    /// Moved, and grown toward the east and south, within its limits.
    pub fn changed(self, moved: [i32; 2], grown: [i32; 2]) -> Self {
        Self {
            at: [0, 1].map(|axis| {
                self.at[axis]
                    .saturating_add(moved[axis])
                    .clamp(-REACH, REACH)
            }),
            size: [0, 1].map(|axis| {
                self.size[axis]
                    .saturating_add(grown[axis])
                    .clamp(LEAST_SIDE, REACH)
            }),
            turns: self.turns % 4,
        }
    }

    /// The same rectangle, with the picture a quarter turn further.
    pub fn turned(self) -> Self {
        Self {
            turns: (self.turns % 4 + 1) % 4,
            ..self
        }
    }

    /// Grown around its middle, if a picture of this many pixels is of quite another shape.
    pub fn holding(self, (width, height): (u32, u32)) -> Self {
        let [wide, high] = self.upright([width as f32, height as f32]);
        let [east, south] = self.size.map(|side| side as f32);
        let stretch = (east / south) / (wide / high);
        let grown = if stretch > MOST_STRETCH {
            [0.0, south * (stretch - 1.0)]
        } else if stretch < MOST_STRETCH.recip() {
            [east * (stretch.recip() - 1.0), 0.0]
        } else {
            [0.0; 2]
        };
        self.changed(
            grown.map(|length| (length / -2.0) as i32),
            grown.map(|length| length as i32),
        )
    }

    fn upright(self, [wide, high]: [f32; 2]) -> [f32; 2] {
        if self.turns.is_multiple_of(2) {
            [wide, high]
        } else {
            [high, wide]
        }
    }

    /// Draws `picture` within the path `hexes`.
    pub(super) fn draw(self, picture: &Picture, hexes: &str, sheet: &mut Sheet) {
        let size = self.size.map(|side| side as f32);
        let [east, south] = [0, 1].map(|axis| self.at[axis] as f32 + size[axis] / 2.0);
        let ([width, height], angle) = (self.upright(size), 90 * u32::from(self.turns));
        sheet.put(format_args!(
            r#"<clipPath id="hexes"><path d="{hexes}"/></clipPath><g clip-path="url(#hexes)"><image transform="translate({east} {south}) rotate({angle})" x="{}" y="{}" width="{width}" height="{height}" preserveAspectRatio="none" href="{}"/></g>"#,
            width / -2.0,
            height / -2.0,
            picture.data_url(),
        ));
    }
}
