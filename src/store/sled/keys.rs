//! The layout of the tree. A key starts with its kind, and numbers are big-endian so that they sort.
//!
//! | Key | Value |
//! | --- | --- |
//! | `b` scope, !number, piece | a bundle of log entries' before-images, from that number on |
//! | `h` scope | the head |
//! | `i` hour, scope, interaction | more interactions |
//! | `l` scope, !number, piece | a bundle of log entries, from that number on |
//! | `m` name | a number about the whole store |
//! | `r` scope, name, piece | JSON |
//! | `s` scope, subject, !number | none: the bundle that holds that number mentions the subject |
//! | `t` time, scope | none |
//! | `u` scope, place | a commit that is not yet merged into `b`, `i`, `l`, `r` and `s` |
//!
//! Log numbers are inverted so that a forward scan meets the newest entry first.

use std::ops::Range;

use super::values::malformed;
use crate::{Result, Scope};
use tercio_ids::GuildId;

pub type Key = Vec<u8>;

pub const METADATA: &[u8] = b"m";
pub const LAYOUT: &[u8] = b"mlayout";
pub const CHECKSUM: &[u8] = b"mchecksum";
pub const JOURNAL_EPOCH: &[u8] = b"mlap";

/// Values are cut into pieces of this size. sled puts a node of over 128 KiB in a file of its
/// own, which it never syncs; a node holds about 16 values, so none grows that large.
pub const PIECE: usize = 4096;

/// What a key adds to the live data.
pub fn size(key: &[u8], value: Option<&[u8]>) -> u64 {
    value.map_or(0, |value| (key.len() + value.len()) as u64)
}

fn join(parts: &[&[u8]]) -> Key {
    parts.concat()
}

pub fn all() -> Range<Key> {
    Key::new()..vec![u8::MAX]
}

/// Every key that begins with `prefix`.
pub fn under(prefix: Key) -> Range<Key> {
    let last = prefix.iter().rposition(|byte| *byte < u8::MAX);
    let last = last.expect("a kind is a letter");
    let end = join(&[&prefix[..last], &[prefix[last] + 1]]);
    prefix..end
}

fn scoped(prefix: &[u8], scope: Scope) -> Key {
    join(&[
        prefix,
        &scope.guild.0.to_be_bytes(),
        &scope.war.to_be_bytes(),
    ])
}

pub fn head(scope: Scope) -> Key {
    scoped(b"h", scope)
}

pub fn heads(guild: Option<GuildId>) -> Key {
    guild.map_or(b"h".to_vec(), |guild| join(&[b"h", &guild.0.to_be_bytes()]))
}

/// The present hour since the Unix epoch, by which interactions are grouped and forgotten.
pub fn hour() -> i64 {
    jiff::Timestamp::now().as_second() / 3600
}

pub fn interactions(hour: i64) -> Key {
    join(&[b"i", &hour.to_be_bytes()])
}

pub fn interactions_of(hour: i64, scope: Scope) -> Key {
    scoped(&interactions(hour), scope)
}

pub fn interaction(hour: i64, scope: Scope, id: u64) -> Key {
    join(&[&interactions_of(hour, scope), &id.to_be_bytes()])
}

pub fn pending(scope: Scope) -> Key {
    scoped(b"u", scope)
}

pub fn pending_at(scope: Scope, place: u32) -> Key {
    join(&[&pending(scope), &place.to_be_bytes()])
}

pub fn log(scope: Scope) -> Key {
    scoped(b"l", scope)
}

pub fn before_images(scope: Scope) -> Key {
    scoped(b"b", scope)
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

/// A bundle's place under [`log`], [`before_images`] or [`subject`].
pub fn numbered(prefix: &[u8], number: u64) -> Key {
    join(&[prefix, &(!number).to_be_bytes()])
}

pub fn piece(key: &[u8], index: u32) -> Key {
    join(&[key, &index.to_be_bytes()])
}

pub fn timers(time: i64) -> Key {
    // Flipping the sign bit sorts negative times first.
    join(&[b"t", &(time ^ i64::MIN).to_be_bytes()])
}

pub fn timer(time: i64, scope: Scope) -> Key {
    scoped(&timers(time), scope)
}

/// The key that a piece belongs to.
pub fn without_piece(key: &[u8]) -> Result<&[u8]> {
    Ok(key.split_last_chunk::<4>().ok_or_else(malformed)?.0)
}

/// The scope at the end of a head's key or a timer's.
pub fn scope_of(key: &[u8]) -> Result<Scope> {
    let (rest, war) = key.split_last_chunk().ok_or_else(malformed)?;
    Ok(Scope::war(
        GuildId(last_number(rest)?),
        u32::from_be_bytes(*war),
    ))
}

/// The scope whose records, log or commits the key is a part of.
pub fn owner(key: &[u8]) -> Option<Scope> {
    let start = key.first_chunk::<13>()?;
    b"blrsu".contains(&start[0]).then(|| scope_of(start).ok())?
}

/// The log number at the end of a [`numbered`] key.
pub fn number_of(key: &[u8]) -> Result<u64> {
    Ok(!last_number(key)?)
}

pub fn last_number(bytes: &[u8]) -> Result<u64> {
    let number = bytes.last_chunk().ok_or_else(malformed)?;
    Ok(u64::from_be_bytes(*number))
}
