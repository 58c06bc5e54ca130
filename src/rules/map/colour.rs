//! The colour of a terrain or a faction.

use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{MapError, excerpt};
use tercio_text::fold;

/// The colours that may be given by name.
pub(super) const NAMED: [(&str, &str); 13] = [
    ("red", "#b3261e"),
    ("orange", "#d9730d"),
    ("yellow", "#f2d03b"),
    ("gold", "#d4a017"),
    ("green", "#1e7a3c"),
    ("teal", "#0b6e6e"),
    ("blue", "#1553a8"),
    ("purple", "#7b3294"),
    ("pink", "#e377a8"),
    ("brown", "#7a4a21"),
    ("black", "#202226"),
    ("grey", "#70757c"),
    ("white", "#fafafa"),
];

/// Always `#rrggbb` in lower case, so it is safe in an SVG.
#[derive(Debug, Clone, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Colour(String);

impl Colour {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its name if it has one, or else its code.
    pub fn name(&self) -> &str {
        let named = NAMED.iter().find(|(_, code)| *code == self.0);
        named.map_or(&self.0, |(name, _)| name)
    }

    pub fn rgb(&self) -> u32 {
        u32::from_str_radix(&self.0[1..], 16).expect("it was checked as it was read")
    }

    /// Whether dark figures are easier to read on it than white ones.
    pub fn is_light(&self) -> bool {
        let [_, red, green, blue] = self.rgb().to_be_bytes().map(u32::from);
        299 * red + 587 * green + 114 * blue > 140_000
    }
}

impl FromStr for Colour {
    type Err = MapError;

    fn from_str(typed: &str) -> Result<Self, MapError> {
        let word = fold(typed).trim_end_matches('.').replace("gray", "grey");
        let named = NAMED.iter().find(|(name, _)| *name == word);
        let code = named.map_or(word.as_str(), |(_, code)| code);
        let digits = code.strip_prefix('#').unwrap_or(code);
        let is_hex = digits.chars().all(|digit| digit.is_ascii_hexdigit());
        match digits.len() {
            6 if is_hex => Ok(Self(format!("#{digits}"))),
            3 if is_hex => {
                let doubled = digits.chars().flat_map(|digit| [digit; 2]);
                Ok(Self(['#'].into_iter().chain(doubled).collect()))
            }
            _ => Err(MapError::BadColour(excerpt(typed))),
        }
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
