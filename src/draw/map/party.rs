//! The player characters' token.

use serde::{Deserialize, Serialize};

use super::sheet::{INK, Pen, Plot, Point, Sheet};
use super::{Scene, Viewport};
use tercio_rules::map::Hex;

const STAR: &str = "M0-28l8 18l20 2l-15 13l4 20l-17-10l-17 10l4-20l-15-13l20-2z";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyToken {
    pub name: String,
    pub hex: Hex,
}

pub fn sign() -> Sheet {
    let pens = [
        Pen::line("#fff", 11.0),
        Pen::line(INK, 3.5).filled("#ffd23f"),
    ];
    Sheet::sign(STAR, &pens)
}

impl Scene<'_> {
    pub(super) fn party(&self) -> Option<&PartyToken> {
        self.overlay
            .party
            .as_ref()
            .filter(|party| self.shows(party.hex))
    }

    pub(super) fn party_line(&self) -> Option<String> {
        let party = self.party()?;
        Some(format!(
            "{}, at {}",
            party.name,
            self.map.describe(party.hex)
        ))
    }
}

/// Low in its hex, where it covers no place or army. Returns the room taken.
pub fn draw(scene: &Scene, frame: &Viewport, sheet: &mut Sheet) -> Option<Plot> {
    let at = Point::of(scene.party()?.hex) + Point::new(-22.0, 34.0) * frame.emphasis;
    sheet.place(at, frame.emphasis, &sign());
    Some(Plot::square(at, 56.0 * frame.emphasis))
}
