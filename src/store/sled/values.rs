//! The values of the tree, as bytes.

use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::keys;
use crate::{LogRecord, Result, StoreError};

/// Ends the JSON of an entry in a bundle. No UTF-8 holds this byte.
const END_OF_JSON: u8 = 0xFF;
/// Records seldom pack to less than this fraction of their size.
const MOST_PACKED: usize = 16;

/// Values are compressed, as sled writes a whole node again after every few changes to it.
pub fn pack(value: &[u8]) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(value)
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    lz4_flex::block::decompress_size_prepended(packed).map_err(|_| malformed())
}

pub fn text(bytes: &[u8]) -> Result<String> {
    Ok(str::from_utf8(bytes).map_err(|_| malformed())?.to_owned())
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Head {
    pub revision: u64,
    pub wake_at: Option<i64>,
    /// How many commits wait to be merged.
    pub pending: u32,
    /// No remembered interaction has a higher id; 0 if that is unknown. Ids rise with time, so
    /// nearly every new one is known to be new without a search.
    pub newest_interaction: u64,
    /// No merged log entry has a higher number; 0 if that is unknown.
    pub newest_merged: u64,
}

impl Head {
    const NEVER: i64 = i64::MIN;

    pub fn encode(self) -> Vec<u8> {
        let wake_at = self.wake_at.unwrap_or(Self::NEVER);
        [
            &self.revision.to_be_bytes()[..],
            &wake_at.to_be_bytes(),
            &self.pending.to_be_bytes(),
            &self.newest_interaction.to_be_bytes(),
            &self.newest_merged.to_be_bytes(),
        ]
        .concat()
    }

    pub fn decode(mut bytes: &[u8]) -> Result<Self> {
        let rest = &mut bytes;
        let mut read = || {
            Some(Self {
                revision: u64::from_be_bytes(take_chunk(rest)?),
                wake_at: Some(i64::from_be_bytes(take_chunk(rest)?))
                    .filter(|time| *time != Self::NEVER),
                pending: u32::from_be_bytes(take_chunk(rest)?),
                newest_interaction: u64::from_be_bytes(take_chunk(rest)?),
                newest_merged: u64::from_be_bytes(take_chunk(rest)?),
            })
        };
        read().ok_or_else(malformed)
    }
}

/// A log entry, or its before-images, which have no subjects.
#[derive(Serialize, Deserialize)]
pub struct Numbered {
    pub number: u64,
    pub subjects: Vec<u32>,
    pub json: String,
}

/// Parts the entries from their before-images.
pub fn split(log: Vec<LogRecord>) -> (Vec<Numbered>, Vec<Numbered>) {
    let (mut entries, mut images) = (Vec::new(), Vec::new());
    for record in log {
        images.extend(record.before_images.map(|json| Numbered {
            number: record.number,
            subjects: Vec::new(),
            json,
        }));
        entries.push(Numbered {
            number: record.number,
            subjects: record.subjects,
            json: record.json,
        });
    }
    (entries, images)
}

/// What a commit changes besides the head.
#[derive(Serialize)]
pub struct Pending {
    pub interaction: Option<u64>,
    pub changes: Vec<(String, Option<String>)>,
    pub log: Vec<Numbered>,
    pub before_images: Vec<Numbered>,
}

impl Pending {
    /// `None` if it does not fit in one piece.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let records = self.changes.iter().flat_map(|(_, json)| json);
        let entries = self.log.iter().chain(&self.before_images);
        let texts = records.chain(entries.map(|entry| &entry.json));
        // Packing a whole war only to find that it is too large would take twice its memory again.
        if texts.map(String::len).sum::<usize>() > MOST_PACKED * keys::PIECE {
            return None;
        }
        let bytes = postcard::to_extend(self, Vec::with_capacity(2 * keys::PIECE)).ok()?;
        let packed = pack(&bytes);
        (packed.len() <= keys::PIECE).then_some(packed)
    }

    pub fn decode(packed: &[u8]) -> Result<Self> {
        let bytes = unpack(packed)?;
        let ((interaction, changes, log), rest) =
            postcard::take_from_bytes(&bytes).map_err(|_| malformed())?;
        // A commit of layout 2 ends here.
        let before_images = if rest.is_empty() {
            Vec::new()
        } else {
            postcard::from_bytes(rest).map_err(|_| malformed())?
        };
        Ok(Self {
            interaction,
            changes,
            log,
            before_images,
        })
    }
}

/// Entries in rising order, each as its number, its count of subjects, its subjects and its JSON.
/// The first one's number is in the key instead.
pub fn encode_bundle(entries: &[Numbered]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(entries.iter().map(|entry| entry.json.len() + 64).sum());
    for entry in entries {
        if !bytes.is_empty() {
            bytes.push(END_OF_JSON);
            bytes.extend(entry.number.to_be_bytes());
        }
        bytes.extend((entry.subjects.len() as u32).to_be_bytes());
        bytes.extend(entry.subjects.iter().flat_map(|id| id.to_be_bytes()));
        bytes.extend_from_slice(entry.json.as_bytes());
    }
    bytes
}

pub fn decode_bundle(key: &[u8], mut bytes: &[u8]) -> Result<Vec<Numbered>> {
    let (mut entries, mut next) = (Vec::new(), Some(keys::number_of(key)?));
    while let Some(number) = next {
        let count = u32::from_be_bytes(take_chunk(&mut bytes).ok_or_else(malformed)?);
        let subjects = (0..count).map(|_| take_chunk(&mut bytes).map(u32::from_be_bytes));
        let subjects = subjects.collect::<Option<_>>().ok_or_else(malformed)?;
        let end = bytes.iter().position(|byte| *byte == END_OF_JSON);
        let end = end.unwrap_or(bytes.len());
        entries.push(Numbered {
            number,
            subjects,
            json: text(&bytes[..end])?,
        });
        bytes = bytes.get(end + 1..).unwrap_or_default();
        next = take_chunk(&mut bytes).map(u64::from_be_bytes);
    }
    Ok(entries)
}

pub fn take_chunk<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

pub fn crc(parts: &[&[u8]]) -> Crc {
    let mut crc = Crc::new();
    for part in parts {
        crc.update(part);
    }
    crc
}

pub fn malformed() -> StoreError {
    StoreError::Damaged("a key or value has the wrong shape".into())
}
