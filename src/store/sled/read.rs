//! Reads from the tree.

use itertools::Itertools;
use sled::{IVec, Tree};

use super::keys::{self, Head, Key};
use crate::store::{Loaded, LogRecord, Result, Scope, Snapshot};

const FIRST: Scope = Scope { guild: 0, war: 0 };
const LAST: Scope = Scope {
    guild: u64::MAX,
    war: u32::MAX,
};

pub fn head(tree: &Tree, scope: Scope) -> Result<Head> {
    let stored = tree.get(keys::head(scope))?;
    stored.map_or(Ok(Head::default()), |bytes| Head::decode(&bytes))
}

pub fn number(tree: &Tree, key: &[u8]) -> Result<Option<u64>> {
    let stored = tree.get(key)?;
    stored.map(|bytes| keys::last_number(&bytes)).transpose()
}

pub fn has_committed(tree: &Tree, scope: Scope, interaction: u64, hour: i64) -> Result<bool> {
    let seen_in = |hour| tree.contains_key(keys::interaction(hour, scope, interaction));
    Ok(seen_in(hour)? || seen_in(hour - 1)?)
}

pub fn load(tree: &Tree, scope: Scope) -> Result<Loaded> {
    let prefix = keys::records(scope);
    let records = whole_values(tree.scan_prefix(&prefix), usize::MAX, |key, json| {
        Ok((keys::text(&key[prefix.len()..])?, keys::text(json)?))
    })?;
    let revision = head(tree, scope)?.revision;
    Ok(Loaded { revision, records })
}

pub fn log(tree: &Tree, scope: Scope, before: u64, limit: usize) -> Result<Vec<LogRecord>> {
    let pieces = older(tree, &keys::log(scope), before);
    whole_values(pieces, limit, keys::decode_entry)
}

pub fn log_about(
    tree: &Tree,
    scope: Scope,
    subject: u32,
    before: u64,
    limit: usize,
) -> Result<Vec<LogRecord>> {
    older(tree, &keys::subject(scope, subject), before)
        .map(|mention| {
            let key = keys::numbered(&keys::log(scope), keys::number_of(&mention?.0)?);
            whole_values(tree.scan_prefix(key), 1, keys::decode_entry)
        })
        .flatten_ok()
        // The index keeps the subjects of an entry that was replaced.
        .filter_ok(|entry| entry.subjects.contains(&subject))
        .take(limit)
        .collect()
}

pub fn due(tree: &Tree, now: i64) -> Result<Vec<Scope>> {
    scopes_in(tree.range(keys::timer(i64::MIN, FIRST)..=keys::timer(now, LAST)))
}

pub fn scopes(tree: &Tree, guild: Option<u64>) -> Result<Vec<Scope>> {
    scopes_in(tree.scan_prefix(keys::heads(guild)))
}

pub fn snapshot(tree: &Tree, scope: Scope) -> Result<Snapshot> {
    let Loaded { revision, records } = load(tree, scope)?;
    Ok(Snapshot {
        scope,
        revision,
        wake_at: head(tree, scope)?.wake_at,
        records,
        log: log(tree, scope, u64::MAX, usize::MAX)?,
    })
}

fn scopes_in(entries: sled::Iter) -> Result<Vec<Scope>> {
    entries.keys().map(|key| keys::scope_of(&key?)).collect()
}

/// The keys under `prefix` that are numbered below `before`, newest first.
fn older(
    tree: &Tree,
    prefix: &[u8],
    before: u64,
) -> impl Iterator<Item = sled::Result<(IVec, IVec)>> + use<> {
    let end = keys::piece(&keys::numbered(prefix, 0), u32::MAX);
    let newest = before.checked_sub(1);
    let range = newest.map(|newest| tree.range(keys::numbered(prefix, newest)..end));
    range.into_iter().flatten()
}

/// Joins the pieces of up to `limit` values, and decodes each.
fn whole_values<T>(
    pieces: impl Iterator<Item = sled::Result<(IVec, IVec)>>,
    limit: usize,
    decode: impl Fn(&[u8], &[u8]) -> Result<T>,
) -> Result<Vec<T>> {
    pieces
        .map(|piece| -> Result<(Key, Vec<u8>)> {
            let (key, bytes) = piece?;
            Ok((keys::without_piece(&key)?.to_vec(), bytes.to_vec()))
        })
        .coalesce(|value, next| match (value, next) {
            (Ok((key, mut bytes)), Ok((next_key, more))) if key == next_key => {
                bytes.extend(more);
                Ok(Ok((key, bytes)))
            }
            apart => Err(apart),
        })
        .take(limit)
        .map(|value| value.and_then(|(key, bytes)| decode(&key, &keys::unpack(&bytes)?)))
        .collect()
}
