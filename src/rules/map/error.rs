//! Why a map, or a change to one, is refused.

use itertools::Itertools;

use super::terrain::MAX_KEY;
use super::{Hex, MAX_NAME, MAX_SIDE, MIN_GENERATED_SIDE, Terrain, colour};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MapError {
    #[error(transparent)]
    Ambiguous(#[from] tercio_text::Ambiguous),
    #[error("Line {0}: {1}")]
    Line(usize, Box<MapError>),
    #[error("A map has 1 to {MAX_SIDE} columns and 1 to {MAX_SIDE} rows of hexes.")]
    Size,
    #[error("A generated map is {MIN_GENERATED_SIDE} to {MAX_SIDE} hexes each way.")]
    GeneratedSize,
    #[error("A map has at most {0} {1}.")]
    TooMany(usize, &'static str),
    #[error("\"{0}\" is not a hex. Give a column and a row, such as C7.")]
    NotAHex(String),
    #[error("{0} is off the map, which runs from A1 to {1}.")]
    OffMap(Hex, Hex),
    #[error("{0} would be in open water at {1}.")]
    InWater(String, Hex),
    #[error("There is already a place called {0}, at {1}.")]
    NameTaken(String, Hex),
    #[error("{0} already holds {1}, and a hex has room for one place.")]
    HexTaken(Hex, String),
    #[error("A place stands on one hex. Give just that hex.")]
    OneHex,
    #[error("There is no place there to remove. /map show has them all.")]
    NothingToRemove,
    #[error("Either remove a place or give it a name or kind, but not both at once.")]
    RemovedAndNamed,
    #[error("There is no place at {0} yet. Give the new one a name, in the place option.")]
    Unnamed(Hex),
    #[error(
        "\"{0}\" will not do as a name. Use 1 to {MAX_NAME} characters, without , ; : | # or \
         double quotes, and no word that reads as a hex."
    )]
    BadName(String),
    #[error(
        "\"{0}\" is not a kind of ground. Use . plains, f forest, h hills, s marsh, m mountains, \
         d desert, j jungle, n snow, w water or the key of a terrain of your house rules, followed \
         by = for a road and ~ for a river."
    )]
    BadGround(String),
    #[error(
        "\"{0}\" will not do as a terrain's key. Use 3 to {MAX_KEY} letters from a to z, with _ \
         for a space, and no kind of place or battlefield."
    )]
    BadTerrainKey(String),
    #[error("There is no terrain called \"{0}\".{1} A GM can add one with /campaign rules.")]
    NoSuchTerrain(String, String),
    #[error(
        "The map has {0} at {1}, and these rules have no such terrain. Give them \
         [map.terrain.{0}], or change those hexes."
    )]
    TerrainLacking(Terrain, Hex),
    #[error(
        "\"{typed}\" is not a colour. Give a code such as #1553a8, or one of {names}.",
        typed = .0,
        names = colour::NAMED.iter().map(|(name, _)| name).join(", ")
    )]
    BadColour(String),
    #[error(
        "\"{0}\" begins neither a row of hexes nor a major, minor, fort, bridge, pass, junction \
         or region. Begin a note with #."
    )]
    BadLine(String),
    #[error("Give a name and then its hex, as in \"{0} Breda C7\".")]
    NoHex(&'static str),
    #[error("This row has {found} hexes, but the first has {expected}.")]
    Ragged { found: usize, expected: usize },
    #[error("This row is numbered {found}, but row {expected} comes next.")]
    RowNumber { found: usize, expected: usize },
}

/// As much of a user's text as an error should repeat.
pub(super) fn excerpt(text: &str) -> String {
    tercio_text::clip(text.trim(), 2 * MAX_NAME)
}
