//! The layout of the tree. A key starts with its kind, and numbers are big-endian so that they sort.
//!
//! | Key | Value |
//! | --- | --- |
//! | `h` scope | the [`Head`] |
//! | `i` hour, scope, interaction | none |
//! | `l` scope, !number, piece | subjects and JSON |
//! | `m` name | a number about the whole store |
//! | `r` scope, name, piece | JSON |
//! | `s` scope, subject, !number | none |
//! | `t` time, scope | none |
//!
//! A value in pieces is compressed first, as sled rewrites a whole node each time it splits one.
//! Log numbers are inverted so that a forward scan meets the newest entry first.

use crate::store::{LogRecord, Result, Scope, StoreError};

pub type Key = Vec<u8>;

pub const LAYOUT: &[u8] = b"mlayout";
pub const LIVE_BYTES: &[u8] = b"mlive";
pub const JOURNAL_LAP: &[u8] = b"mlap";

/// Values are cut into pieces of this size. sled puts a node of over 128 KiB in a file of its
/// own, which it never syncs; a node holds about 16 values, so none grows that large.
pub const PIECE: usize = 4096;

pub fn pack(value: &[u8]) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(value)
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    lz4_flex::block::decompress_size_prepended(packed).map_err(|_| malformed())
}

/// What a key adds to the live data.
pub fn size(key: &[u8], value: Option<&[u8]>) -> u64 {
    value.map_or(0, |value| (key.len() + value.len()) as u64)
}

fn join(parts: &[&[u8]]) -> Key {
    parts.concat()
}

fn scoped(prefix: &[u8], scope: Scope) -> Key {
    join(&[prefix, &scope.guild.to_be_bytes(), &scope.war.to_be_bytes()])
}

pub fn head(scope: Scope) -> Key {
    scoped(b"h", scope)
}

pub fn heads(guild: Option<u64>) -> Key {
    guild.map_or(b"h".to_vec(), |guild| join(&[b"h", &guild.to_be_bytes()]))
}

/// The present hour since the Unix epoch, by which interactions are filed and forgotten.
pub fn hour() -> i64 {
    jiff::Timestamp::now().as_second() / 3600
}

pub fn interactions(hour: i64) -> Key {
    join(&[b"i", &hour.to_be_bytes()])
}

pub fn interaction(hour: i64, scope: Scope, id: u64) -> Key {
    join(&[&scoped(&interactions(hour), scope), &id.to_be_bytes()])
}

pub fn log(scope: Scope) -> Key {
    scoped(b"l", scope)
}

pub fn records(scope: Scope) -> Key {
    scoped(b"r", scope)
}

pub fn record(scope: Scope, name: &str) -> Key {
    join(&[&records(scope), name.as_bytes()])
}

pub fn subjects(scope: Scope) -> Key {
    scoped(b"s", scope)
}

pub fn subject(scope: Scope, subject: u32) -> Key {
    join(&[&subjects(scope), &subject.to_be_bytes()])
}

/// A log entry's place under [`log`] or [`subject`].
pub fn numbered(prefix: &[u8], number: u64) -> Key {
    join(&[prefix, &(!number).to_be_bytes()])
}

pub fn piece(key: &[u8], index: u32) -> Key {
    join(&[key, &index.to_be_bytes()])
}

pub fn timer(time: i64, scope: Scope) -> Key {
    // Flipping the sign bit sorts negative times first.
    scoped(&join(&[b"t", &(time ^ i64::MIN).to_be_bytes()]), scope)
}

/// The key that a piece belongs to.
pub fn without_piece(key: &[u8]) -> Result<&[u8]> {
    Ok(key.split_last_chunk::<4>().ok_or_else(malformed)?.0)
}

/// The scope at the end of a head's key or a timer's.
pub fn scope_of(key: &[u8]) -> Result<Scope> {
    let (rest, war) = key.split_last_chunk().ok_or_else(malformed)?;
    Ok(Scope::war(last_number(rest)?, u32::from_be_bytes(*war)))
}

/// The log number at the end of a [`numbered`] key.
pub fn number_of(key: &[u8]) -> Result<u64> {
    Ok(!last_number(key)?)
}

pub fn last_number(bytes: &[u8]) -> Result<u64> {
    let number = bytes.last_chunk().ok_or_else(malformed)?;
    Ok(u64::from_be_bytes(*number))
}

pub fn text(bytes: &[u8]) -> Result<String> {
    Ok(str::from_utf8(bytes).map_err(|_| malformed())?.to_owned())
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Head {
    pub revision: u64,
    pub wake_at: Option<i64>,
}

impl Head {
    pub fn encode(self) -> Vec<u8> {
        let mut bytes = self.revision.to_be_bytes().to_vec();
        bytes.extend(self.wake_at.into_iter().flat_map(i64::to_be_bytes));
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (revision, rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
        Ok(Self {
            revision: u64::from_be_bytes(*revision),
            wake_at: rest.first_chunk().copied().map(i64::from_be_bytes),
        })
    }
}

/// The count of subjects, the subjects, then the JSON.
pub fn encode_entry(entry: &LogRecord) -> Vec<u8> {
    let mut bytes = (entry.subjects.len() as u32).to_be_bytes().to_vec();
    bytes.extend(entry.subjects.iter().flat_map(|id| id.to_be_bytes()));
    bytes.extend_from_slice(entry.json.as_bytes());
    bytes
}

pub fn decode_entry(key: &[u8], bytes: &[u8]) -> Result<LogRecord> {
    let (count, rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
    let length = u32::from_be_bytes(*count) as usize * size_of::<u32>();
    let (subjects, json) = rest.split_at_checked(length).ok_or_else(malformed)?;
    let (subjects, _) = subjects.as_chunks();
    Ok(LogRecord {
        number: number_of(key)?,
        subjects: subjects.iter().copied().map(u32::from_be_bytes).collect(),
        json: text(json)?,
    })
}

fn malformed() -> StoreError {
    StoreError::Damaged("a key or value has the wrong shape".into())
}
