//! Positions on the map, and the labels that players type for them.

use std::fmt;
use std::str::FromStr;

use itertools::iproduct;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{MAX_SIDE, MapError};

/// A flat-topped hex, counted from 0 in the north-west. Odd columns sit half a hex lower.
/// It is stored as its label, so that it can be a key in JSON.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Hex {
    pub column: u8,
    pub row: u8,
}

impl Hex {
    pub const fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    /// The hexes on each side, clockwise from north. `None` lies off the largest map.
    pub fn sides(self) -> [Option<Hex>; 6] {
        let low = (self.column % 2) as i8;
        [
            (0, -1),
            (1, low - 1),
            (1, low),
            (0, 1),
            (-1, low),
            (-1, low - 1),
        ]
        .map(|(east, south)| {
            let hex = Hex::new(
                self.column.checked_add_signed(east)?,
                self.row.checked_add_signed(south)?,
            );
            (hex.column < MAX_SIDE && hex.row < MAX_SIDE).then_some(hex)
        })
    }

    pub fn neighbours(self) -> impl Iterator<Item = Hex> {
        self.sides().into_iter().flatten()
    }

    /// The fewest steps to `other`, whatever the ground.
    pub fn distance(self, other: Hex) -> u32 {
        let slant = |hex: Hex| i32::from(hex.row) - i32::from(hex.column / 2);
        let across = i32::from(self.column) - i32::from(other.column);
        let down = slant(self) - slant(other);
        (across.unsigned_abs() + down.unsigned_abs() + (across + down).unsigned_abs()) / 2
    }

    /// This hex and all others no more than `radius` steps away.
    pub fn within(self, radius: u32) -> impl Iterator<Item = Hex> {
        let reach = radius.min(MAX_SIDE.into()) as u8;
        let span = |at: u8| at.saturating_sub(reach)..=at.saturating_add(reach).min(MAX_SIDE - 1);
        iproduct!(span(self.column), span(self.row))
            .map(|(column, row)| Hex::new(column, row))
            .filter(move |hex| self.distance(*hex) <= radius)
    }

    /// East and south of A1, where neighbours are 1 apart.
    pub fn centre(self) -> (f32, f32) {
        let drop = f32::from(self.column % 2) / 2.0;
        (
            f32::from(self.column) * 0.75f32.sqrt(),
            f32::from(self.row) + drop,
        )
    }

    /// A to Z, then AA, AB and so on, as in a spreadsheet.
    pub fn column_label(column: u8) -> String {
        let letter = |index: u8| char::from(b'A' + index);
        match column / 26 {
            0 => letter(column).to_string(),
            lap => format!("{}{}", letter(lap - 1), letter(column % 26)),
        }
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = u32::from(self.row) + 1;
        write!(f, "{}{row}", Hex::column_label(self.column))
    }
}

impl FromStr for Hex {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        read_label(text.trim()).ok_or_else(|| MapError::NotAHex(super::excerpt(text)))
    }
}

fn read_label(label: &str) -> Option<Hex> {
    let (letters, digits) = label.split_at(label.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0u8, |column, letter| {
        let value = letter.to_ascii_uppercase() - b'A' + 1;
        column.checked_mul(26)?.checked_add(value)
    })?;
    let row: u8 = digits.trim_start_matches([' ', '-']).parse().ok()?;
    let fits = |number| (1..=MAX_SIDE).contains(&number);
    (fits(column) && fits(row)).then(|| Hex::new(column - 1, row - 1))
}
