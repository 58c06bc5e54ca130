//! Draws a map, with what one viewer knows laid over it, as a picture or in words.
//!
//! Nothing is told by colour alone: ground has a symbol, a faction a shape and a letter, and an army
//! a number.

mod backdrop;
mod forces;
mod ground;
mod legend;
mod lettering;
mod party;
pub mod replay;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use garde::Validate;
use itertools::iproduct;
use resvg::tiny_skia::Pixmap;
use serde::{Deserialize, Serialize};

use super::picture::Picture;
use super::sheet::{self, PAPER, Point, Sheet};
use super::symbols::{self, Livery};
use super::{Error, encode_jpeg, encode_png};
pub use party::PartyToken;
use tercio_rules::book::Rulebook;
use tercio_rules::map::{Colour, Hex, MAX_HEXES, Map, MapRules, Place};
use tercio_rules::ranges::{MAX_LABEL, MAX_ROWS, items, line, text};

pub use backdrop::{Backdrop, PictureFrame};

/// The page's width in its own units. A phone shows all of it at once.
const PAGE: f32 = 1200.0;
const HEADING: f32 = 78.0;
/// The least distance between hex centres in the picture, for those who zoom into a large map.
const HEX_PIXELS: f32 = 36.0;

/// What is on the map besides the land. It holds only what its viewer may know.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Overlay {
    #[garde(custom(text(MAX_LABEL)))]
    pub title: String,
    /// A faction's position here picks its shape, colour and letter.
    #[garde(custom(items(0..=MAX_ROWS)), inner(custom(line(MAX_LABEL))))]
    pub factions: Vec<String>,
    /// The hex of each held place, and its holder's position in `factions`.
    pub holders: BTreeMap<Hex, usize>,
    #[garde(dive, custom(items(0..=MAX_ROWS)))]
    pub armies: Vec<Marker>,
    pub battles: BTreeSet<Hex>,
    pub sieges: BTreeSet<Hex>,
    /// The hexes in sight, or `None` where there is no fog.
    pub sight: Option<BTreeSet<Hex>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<PartyToken>,
    /// It is drawn only if the scene is handed its picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backdrop: Option<Backdrop>,
    #[serde(default, skip_serializing_if = "tercio_rules::is_default")]
    pub palette: Palette,
}

/// The colours that a war has chosen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    pub ground: MapRules,
    /// In the order of the overlay's `factions`.
    pub factions: Vec<Option<Colour>>,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            ground: Rulebook::standard().map.clone(),
            factions: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Marker {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    /// The position of the army's faction in the overlay's `factions`.
    pub faction: usize,
    pub hex: Hex,
    /// A few words on the army's size, or on when it was seen.
    #[garde(custom(text(MAX_LABEL)))]
    #[serde(default, skip_serializing_if = "tercio_rules::is_default")]
    pub note: String,
    /// Last seen here, and perhaps gone.
    pub remembered: bool,
    #[serde(default, skip_serializing_if = "tercio_rules::is_default")]
    pub in_battle: bool,
    /// The hexes that the army is to enter.
    #[garde(custom(items(0..=MAX_HEXES)))]
    #[serde(default, skip_serializing_if = "tercio_rules::is_default")]
    pub route: Vec<Hex>,
}

/// A map, or a part of one, ready to be drawn or described.
#[derive(Debug, Clone)]
pub struct Scene<'a> {
    map: &'a Map,
    overlay: &'a Overlay,
    picture: Option<&'a Picture>,
    columns: Range<u8>,
    rows: Range<u8>,
}

impl<'a> Scene<'a> {
    pub fn new(map: &'a Map, overlay: &'a Overlay) -> Self {
        Self {
            map,
            overlay,
            picture: None,
            columns: 0..map.width(),
            rows: 0..map.height(),
        }
    }

    /// With the picture that the overlay's backdrop names.
    pub fn over(self, picture: Option<&'a Picture>) -> Self {
        Self { picture, ..self }
    }

    /// Keeps `radius` hexes each way from `centre`, sliding inward at an edge.
    pub fn zoom(self, centre: Hex, radius: u8) -> Self {
        let window = |at: u8, side: u8| {
            let span = radius.saturating_mul(2).saturating_add(1).min(side);
            let start = at.saturating_sub(radius).min(side - span);
            start..start + span
        };
        Self {
            columns: window(centre.column, self.map.width()),
            rows: window(centre.row, self.map.height()),
            ..self
        }
    }

    /// `scale` is 1 for the usual size.
    pub fn png(&self, scale: f32) -> Result<Vec<u8>, Error> {
        encode_png(&self.painted(scale)?)
    }

    /// For a map over a painting or a photo, which needs more colours than a palette has.
    pub fn jpeg(&self, scale: f32) -> Result<Vec<u8>, Error> {
        encode_jpeg(&self.painted(scale)?)
    }

    /// The same picture, for another renderer.
    pub fn svg(&self) -> String {
        let ((page, size), pixels) = (self.page(), self.frame().pixels());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="0 0 {size}" stroke-linecap="round" stroke-linejoin="round"><rect width="100%" height="100%" fill="{PAPER}"/>{page}</svg>"#,
            size.x * pixels,
            size.y * pixels,
        )
    }

    fn painted(&self, scale: f32) -> Result<Pixmap, Error> {
        let (page, size) = self.page();
        page.on_paper(size, scale * self.frame().pixels())
    }

    /// The page, and its size.
    fn page(&self) -> (Sheet, Point) {
        let frame = self.frame();
        let mut land = Sheet::default();
        ground::draw(self, &mut land);
        let mut taken = forces::draw(self, &frame, &mut land);
        taken.extend(party::draw(self, &frame, &mut land));
        lettering::draw(self, &frame, taken, &mut land);

        let mut page = Sheet::default();
        legend::heading(self, &mut page);
        frame.place(land, &mut page);
        let height = legend::draw(self, HEADING + frame.size.y * frame.scale, &mut page);
        (page, Point::new(PAGE, height))
    }

    fn frame(&self) -> Viewport {
        let span = Point::new(
            (self.columns.len() - 1) as f32 * Point::COLUMN + 2.0 * Point::RADIUS,
            (self.rows.len() as f32 + 0.5) * Point::HEX,
        );
        let fit = |size: Point| (PAGE / size.x).min(1.3 * PAGE / size.y).min(2.0);
        let emphasis = (0.42 / fit(span)).clamp(1.0, 1.6);
        let prominence = (0.75 / fit(span)).max(1.0);
        let margin = Point::new(60.0, 50.0) * prominence;
        let first = Point::new(
            f32::from(self.columns.start) * Point::COLUMN - Point::RADIUS,
            (f32::from(self.rows.start) - 0.5) * Point::HEX,
        );
        let size = span + margin * 2.0;
        Viewport {
            corner: first - margin,
            size,
            margin,
            scale: fit(size),
            emphasis,
            prominence,
        }
    }

    fn shows(&self, hex: Hex) -> bool {
        self.columns.contains(&hex.column) && self.rows.contains(&hex.row)
    }

    fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        iproduct!(self.rows.clone(), self.columns.clone())
            .map(|(row, column)| Hex::new(column, row))
    }

    fn places(&self) -> impl Iterator<Item = &'a Place> + Clone {
        self.map.places().iter().filter(|one| self.shows(one.hex))
    }

    /// The armies shown, each with its number. The number is the same at any zoom.
    fn armies(&self) -> impl Iterator<Item = (usize, &'a Marker)> {
        (1..)
            .zip(&self.overlay.armies)
            .filter(|(_, army)| self.shows(army.hex))
    }

    /// The hexes shown that some army is to enter.
    fn routes(&self) -> impl Iterator<Item = Hex> {
        let hexes = self.overlay.armies.iter().flat_map(|army| &army.route);
        hexes.copied().filter(|hex| self.shows(*hex))
    }

    fn is_hidden(&self, hex: Hex) -> bool {
        self.overlay.sight.iter().any(|sight| !sight.contains(&hex))
    }

    fn livery(&self, faction: usize) -> Livery<'a> {
        let chosen = self.overlay.palette.factions.get(faction);
        Livery::new(faction, chosen.and_then(Option::as_ref))
    }

    fn faction_name(&self, faction: usize) -> &str {
        self.overlay
            .factions
            .get(faction)
            .map_or("", String::as_str)
    }
}

/// Where the land, with its margin of coordinates, goes on the page.
struct Viewport {
    corner: Point,
    size: Point,
    margin: Point,
    scale: f32,
    /// How much symbols and names are enlarged, to stay legible when a large map is pinched open.
    emphasis: f32,
    /// The same for what must be legible on a phone at first sight: armies, cities and coordinates.
    prominence: f32,
}

impl Viewport {
    /// For each unit of the page.
    fn pixels(&self) -> f32 {
        (HEX_PIXELS / (Point::HEX * self.scale)).max(1.0)
    }

    /// Puts the land on the page, below the heading.
    fn place(&self, land: Sheet, page: &mut Sheet) {
        let left = (PAGE - self.size.x * self.scale) / 2.0 - self.corner.x * self.scale;
        let top = HEADING - self.corner.y * self.scale;
        page.layer(Point::new(left, top), self.scale, land);
    }
}
