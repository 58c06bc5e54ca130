//! Why a file cannot serve as a map, and the way on.

use super::{MAX_MAP_BYTES, MAX_OWN_BYTES, MAX_TEXT_BYTES, MapTool, spreadsheet};
use crate::map::MapError;
use tercio_text::{Ambiguous, counted, thousands};

const WHAT_SERVES: &str = "Tercio reads Worldographer's .wxx, Azgaar's .map or Full JSON, Text \
                           Mapper's text, and a CSV with one row for each hex.";
const AS_PICTURE: &str =
    "Export it as a PNG or JPEG, and attach that as the picture option to play on it.";
const AZGAAR_SAVE: &str =
    "In the generator, choose Save and then Machine, and attach that .map file.";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MapFileError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error(transparent)]
    Ambiguous(#[from] Ambiguous),
    #[error("That file is damaged or cut short. Save it again, and attach the new copy.")]
    CutShort,
    #[error("That {0} file is damaged or cut short: {1}. Save it again, and attach the new copy.")]
    Damaged(MapTool, String),
    #[error("That file unpacks to over {} MB, which is the most.", MAX_MAP_BYTES >> 20)]
    UnpacksTooLarge,
    #[error(
        "That text is too long. Tercio's own map has at most {} KB, and Text Mapper's or a \
         spreadsheet {} MB.",
        MAX_OWN_BYTES >> 10,
        MAX_TEXT_BYTES >> 20
    )]
    TextTooLarge,
    #[error("That map has over {} {}, which is the most. Save a part of it.", thousands(*.0 as i64), .1)]
    TooMany(usize, &'static str),
    #[error(
        "That file is not plain text in UTF-8. If it is text, save it again as UTF-8; Excel calls that CSV UTF-8. {WHAT_SERVES}"
    )]
    NotText,
    #[error(
        "There is no map in that file. {WHAT_SERVES} With no options, /map edit gives a map in its own text."
    )]
    NoMap,
    #[error("That is {0}, which Tercio cannot read. {WHAT_SERVES}")]
    Unknown(&'static str),
    #[error("That is {0}, which has no terrain that Tercio can read. {AS_PICTURE}")]
    Drawing(&'static str),
    #[error(
        "That is a workbook or another zipped file. Save a spreadsheet as CSV in UTF-8, or unzip \
         the map, and attach that."
    )]
    Zipped,
    #[error(
        "That is a Hexographer map. Open it in Worldographer, save it as .wxx, and attach that."
    )]
    Hexographer,
    #[error("That is a whole war from /campaign export. Attach it to /campaign import.")]
    Export,
    #[error("That is a scenario or a rules file. Attach it to /campaign start or /campaign rules.")]
    Toml,
    #[error(
        "That is a Worldographer {0}, not a campaign map. Attach a world or kingdom map with hexes."
    )]
    NotAWorld(&'static str),
    #[error("That is Azgaar's {0}, which has {1}. {AZGAAR_SAVE} Its Full JSON serves too.")]
    AzgaarPart(&'static str, &'static str),
    #[error(
        "That map is too old to read. Load it in Azgaar's generator, which updates it. {AZGAAR_SAVE}"
    )]
    AzgaarTooOld,
    #[error(
        "That spreadsheet needs a heading row that names its columns: hex and terrain, and if you \
         like place, kind, road, river, region and faction."
    )]
    NoHeadings,
    /// How many there are, and the first few.
    #[error("That spreadsheet has {}.\n{}", counted(*.0 as i64, "mistake", "mistakes"), .1.join("\n"))]
    Rows(usize, Vec<String>),
    #[error(
        "That {0} map has no land: its hexes are all blank, water or for the GM only. Give some \
         of them a terrain, and save it again."
    )]
    NoLand(MapTool),
    #[error("There is no land around there. Name a place or a state in the around option.")]
    NoLandThere,
    #[error(
        "That file has no place, state or region called \"{0}\".{1} A hex of the whole map's preview, such as C7, serves too."
    )]
    NoSuchCentre(String, String),
}

impl MapFileError {
    /// Names a file that begins as some format does that is not text.
    pub(super) fn of_binary(file: &[u8]) -> Option<Self> {
        Some(match file.first_chunk()? {
            b"PK\x03\x04" | [0xd0, 0xcf, 0x11, 0xe0] => Self::Zipped,
            b"%PDF" => Self::Drawing("a PDF"),
            b"GCPF" => Self::Drawing("a Wonderdraft map"),
            // A stream of Java objects.
            [0xac, 0xed, 0, 5] => Self::Hexographer,
            _ => return None,
        })
    }

    /// Names a text, JSON or XML that no reader takes.
    pub(super) fn of_text(text: &str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(4096)];
        let first_line = start.lines().next().unwrap_or_default();
        let has = |words: &[&str]| words.iter().all(|word| start.contains(word));
        Some(if has(&["\"tercio-war\""]) {
            Self::Export
        } else if has(&["\"FeatureCollection\""]) {
            Self::AzgaarPart("GeoJSON, or another tool's", "only one layer of a map")
        } else if first_line.starts_with("Id,") && has(&["Population"]) {
            Self::AzgaarPart("list of burgs, states or the like", "no ground")
        } else if has(&["<svg"]) {
            Self::Drawing("an SVG drawing")
        } else if text.contains("\"infoLayer\"") {
            Self::Drawing("a Hex Kit map")
        } else if has(&["<map", "tilewidth"]) || text.contains("\"tiledversion\"") {
            Self::Drawing("a Tiled map")
        } else if text.lines().any(is_toml_table) {
            Self::Toml
        } else if spreadsheet::lacks_headings(start) {
            Self::NoHeadings
        } else {
            return None;
        })
    }
}

fn is_toml_table(line: &str) -> bool {
    let key = line
        .trim_end()
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    key.is_some_and(|key| {
        key.chars()
            .all(|c| c.is_ascii_lowercase() || "[]._".contains(c))
    })
}
