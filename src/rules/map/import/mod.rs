//! Maps from other tools. Each reader gives a [`Survey`], and [`Survey::fit`] makes a map of any.

mod azgaar;
mod error;
mod fit;
mod spreadsheet;
mod survey;
#[cfg(test)]
mod tests;
mod text_mapper;
mod words;
mod worldographer;

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::GzDecoder;
use unicode_normalization::UnicodeNormalization;

use super::text::{is_separator, read_ground};
use super::{Map, MapRules};
pub use error::MapFileError;
pub use fit::{FittedMap, FittedRealm, FittedRegiment, Repairs};
pub use survey::{MapTool, Omissions, Spot, Survey};

/// Of a file as it is attached, and of what it unpacks to.
pub const MAX_MAP_BYTES: u32 = 32 << 20;
/// Of Tercio's own text, Text Mapper's or a spreadsheet's.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// Several times the largest of Tercio's own maps, as a spreadsheet would save it.
const MAX_OWN_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub enum MapFile {
    Own(Map),
    Foreign(Box<Survey>),
}

impl MapFile {
    /// Knows a file by what it holds, whatever it is called. It never reads anything that the file names.
    pub fn read(file: &[u8], rules: &MapRules) -> Result<Self, MapFileError> {
        let bytes = unpacked(file)?;
        if let Some(error) = MapFileError::of_binary(&bytes) {
            return Err(error);
        }
        // Decoding stops at the first bad byte, as replacing millions of them takes minutes.
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
        let text = text.ok_or(MapFileError::NotText)?;
        let start = text.trim_start();
        let survey = if let Some(save) = azgaar::as_save(start) {
            azgaar::read_save(&save, rules)?
        } else if start.starts_with('{') {
            azgaar::read_json(start, rules)?
        } else if start.starts_with("<?xml") || start.starts_with("<map") {
            worldographer::read(start, rules)?
        } else if text.contains('\0') {
            return Err(MapFileError::NotText);
        } else {
            return Self::read_text(&text, rules);
        };
        Ok(Self::Foreign(survey.into()))
    }

    fn read_text(text: &str, rules: &MapRules) -> Result<Self, MapFileError> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(MapFileError::TextTooLarge);
        }
        // Accents are composed, as a keyboard types them.
        let text: String = text.nfc().collect();
        let own = if text.len() <= MAX_OWN_BYTES {
            Map::read(&text, rules).map_err(MapFileError::from)
        } else {
            Err(MapFileError::TextTooLarge)
        };
        let not_own = match own {
            Ok(map) => return Ok(Self::Own(map)),
            Err(error) => error,
        };
        let foreign = spreadsheet::read(&text, rules).or_else(|| text_mapper::read(&text, rules));
        match foreign {
            Some(survey) => Ok(Self::Foreign(survey?.into())),
            None if has_own_rows(&text, rules) => {
                Err(MapFileError::of_text(&text).unwrap_or(not_own))
            }
            None => Err(MapFileError::of_text(&text).unwrap_or(MapFileError::NoMap)),
        }
    }
}

/// Whether some line begins as a row of Tercio's own text does, so that its mistakes are worth naming.
fn has_own_rows(text: &str, rules: &MapRules) -> bool {
    text.split(['\n', '\r']).any(|line| {
        let words = line.split(is_separator).filter(|word| !word.is_empty());
        words
            .take(2)
            .any(|word| read_ground(word, Some(rules)).is_ok())
    })
}

fn unpacked(file: &[u8]) -> Result<Cow<'_, [u8]>, MapFileError> {
    if !file.starts_with(&[0x1f, 0x8b]) {
        return Ok(file.into());
    }
    let mut bytes = Vec::new();
    let mut stream = GzDecoder::new(file).take(u64::from(MAX_MAP_BYTES) + 1);
    match stream.read_to_end(&mut bytes) {
        Err(_) => Err(MapFileError::CutShort),
        Ok(_) if stream.limit() == 0 => Err(MapFileError::UnpacksTooLarge),
        Ok(_) => Ok(bytes.into()),
    }
}
