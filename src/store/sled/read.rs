//! Reads from the tree: what is merged, with the pending commits laid over it.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use sled::IVec;

use super::keys::{self, Key};
use super::tree::Tree;
use super::values::{self, Head, Numbered, Pending};
use crate::{BLOBS, Loaded, LogRecord, PAGE_BYTES, PAGE_ENTRIES, Result, Scope, Snapshot, is_blob};
use tercio_ids::GuildId;

pub fn head(tree: &Tree, scope: Scope) -> Result<Head> {
    let stored = tree.get(&keys::head(scope))?;
    stored.map_or(Ok(Head::default()), |bytes| Head::decode(&bytes))
}

pub fn number(tree: &Tree, key: &[u8]) -> Result<Option<u64>> {
    let stored = tree.get(key)?;
    stored.map(|bytes| keys::last_number(&bytes)).transpose()
}

/// Oldest first.
pub fn pending(tree: &Tree, scope: Scope, head: Head) -> Result<Vec<Pending>> {
    let commit = |place| {
        let packed = tree.get(&keys::pending_at(scope, place))?;
        Pending::decode(&packed.ok_or_else(values::malformed)?)
    };
    (0..head.pending).map(commit).collect()
}

/// Those that are pending, and those merged in this hour or the one before.
fn interactions(tree: &Tree, scope: Scope, head: Head, hour: i64) -> Result<Vec<u64>> {
    let commits = pending(tree, scope, head)?.into_iter();
    let mut ids = commits
        .filter_map(|commit| commit.interaction)
        .collect_vec();
    let merged_in = |hour| tree.range(keys::under(keys::interactions_of(hour, scope)));
    for merged in merged_in(hour - 1).chain(merged_in(hour)) {
        let (key, more) = merged?;
        ids.push(keys::last_number(&key)?);
        ids.extend(more.as_chunks().0.iter().copied().map(u64::from_be_bytes));
    }
    Ok(ids)
}

/// `None` if the interaction has been committed; otherwise the head's newest interaction once it is.
pub fn admit(tree: &Tree, scope: Scope, head: Head, id: u64, hour: i64) -> Result<Option<u64>> {
    if (1..id).contains(&head.newest_interaction) {
        return Ok(Some(id));
    }
    let known = interactions(tree, scope, head, hour)?;
    Ok((!known.contains(&id)).then(|| known.into_iter().fold(id, u64::max)))
}

pub fn has_committed(tree: &Tree, scope: Scope, id: u64, hour: i64) -> Result<bool> {
    Ok(admit(tree, scope, head(tree, scope)?, id, hour)?.is_none())
}

pub fn load(tree: &Tree, scope: Scope) -> Result<Loaded> {
    let [all, blobs] = ["", BLOBS].map(|prefix| keys::under(keys::record(scope, prefix)));
    let around_blobs = [all.start..blobs.start, blobs.end..all.end];
    records(tree, scope, &around_blobs, |name| !is_blob(name))
}

pub fn blob(tree: &Tree, scope: Scope, key: &str) -> Result<Option<String>> {
    let pieces = [keys::under(keys::record(scope, key))];
    let mut found = records(tree, scope, &pieces, |name| name == key)?;
    Ok(found.records.pop().map(|(_, json)| json))
}

/// The records that are wanted. Those that are merged must lie within `ranges`.
fn records(
    tree: &Tree,
    scope: Scope,
    ranges: &[Range<Key>],
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Loaded> {
    let (head, prefix) = (head(tree, scope)?, keys::records(scope));
    let pieces = ranges.iter().flat_map(|range| tree.range(range.clone()));
    let merged = whole_values(pieces, |key, json| {
        let name = values::text(&key[prefix.len()..])?;
        Ok((name, Some(values::text(json)?)))
    });
    let mut records: BTreeMap<_, _> = merged.try_collect()?;
    for commit in pending(tree, scope, head)? {
        records.extend(commit.changes);
    }
    records.retain(|name, _| is_wanted(name));
    let present = |(name, json): (_, Option<_>)| Some((name, json?));
    Ok(Loaded {
        revision: head.revision,
        records: records.into_iter().filter_map(present).collect(),
    })
}

/// Of the bundles under `prefix`, the one with the highest first number that is not above `number`.
pub fn bundle_at(tree: &Tree, prefix: &[u8], number: u64) -> Result<Vec<Numbered>> {
    let found = bundles(tree, prefix.to_vec(), number).next();
    found.unwrap_or(Ok(Vec::new()))
}

pub fn log(
    tree: &Tree,
    scope: Scope,
    before: u64,
    limit: usize,
    subject: Option<u32>,
) -> Result<Vec<LogRecord>> {
    let Some(newest) = before.checked_sub(1) else {
        return Ok(Vec::new());
    };
    let prefix = keys::log(scope);
    let mut bundles: Box<dyn Iterator<Item = Result<Vec<Numbered>>>> = match subject {
        None => Box::new(bundles(tree, prefix.clone(), newest)),
        Some(subject) => Box::new(
            tree.range(from_newest(keys::subject(scope, subject), newest))
                .map(|mention| bundle_at(tree, &prefix, keys::number_of(&mention?.0)?)),
        ),
    };
    // The index keeps the subjects of an entry that was replaced.
    let is_wanted = |entry: &Numbered| {
        entry.number < before && subject.is_none_or(|subject| entry.subjects.contains(&subject))
    };
    let numbered = |entry: Numbered| (entry.number, entry);
    let commits = pending(tree, scope, head(tree, scope)?)?.into_iter();
    let mut found: BTreeMap<_, _> = commits
        .flat_map(|commit| commit.log)
        .map(numbered)
        .collect();
    let pending = found.keys().copied().collect_vec();
    found.retain(|_, entry| is_wanted(entry));
    let (mut merged, mut bytes) = (0, 0);
    while merged < limit
        && bytes < PAGE_BYTES
        && let Some(bundle) = bundles.next()
    {
        for entry in bundle?.into_iter().filter(is_wanted) {
            if !pending.contains(&entry.number) {
                (merged, bytes) = (merged + 1, bytes + entry.json.len());
                found.insert(entry.number, entry);
            }
        }
    }
    page(found.into_values().rev().take(limit).map(|entry| {
        Ok(LogRecord {
            number: entry.number,
            subjects: entry.subjects,
            json: entry.json,
            before_images: None,
        })
    }))
}

pub fn history(tree: &Tree, scope: Scope, before: u64, limit: usize) -> Result<Vec<LogRecord>> {
    let numbered = |images: Numbered| (images.number, images.json);
    let mut unmerged = BTreeMap::new();
    for commit in pending(tree, scope, head(tree, scope)?)? {
        unmerged.extend(commit.before_images.into_iter().map(numbered));
    }
    let (mut merged, mut read_from) = (BTreeMap::new(), u64::MAX);
    let entries = log(tree, scope, before, limit, None)?;
    page(entries.into_iter().map(|mut entry| {
        entry.before_images = unmerged.remove(&entry.number);
        if entry.before_images.is_none() {
            if entry.number < read_from {
                let bundle = bundle_at(tree, &keys::before_images(scope), entry.number)?;
                read_from = bundle.first().map_or(0, |first| first.number);
                merged = bundle.into_iter().map(numbered).collect();
            }
            entry.before_images = merged.remove(&entry.number);
        }
        Ok(entry)
    }))
}

fn page(mut entries: impl Iterator<Item = Result<LogRecord>>) -> Result<Vec<LogRecord>> {
    let (mut page, mut bytes) = (Vec::new(), 0);
    while bytes < PAGE_BYTES
        && let Some(entry) = entries.next().transpose()?
    {
        bytes += entry.bytes();
        page.push(entry);
    }
    Ok(page)
}

pub fn due(tree: &Tree, now: i64) -> Result<Vec<Scope>> {
    let end = keys::under(keys::timers(now)).end;
    scopes_in(tree, keys::timers(i64::MIN)..end)
}

pub fn scopes(tree: &Tree, guild: Option<GuildId>) -> Result<Vec<Scope>> {
    scopes_in(tree, keys::under(keys::heads(guild)))
}

pub fn snapshot(tree: &Tree, scope: Scope) -> Result<Snapshot> {
    let all = [keys::under(keys::records(scope))];
    let Loaded { revision, records } = records(tree, scope, &all, |_| true)?;
    Ok(Snapshot {
        scope,
        revision,
        wake_at: head(tree, scope)?.wake_at,
        records,
        log: history(tree, scope, u64::MAX, PAGE_ENTRIES)?,
    })
}

fn scopes_in(tree: &Tree, range: Range<Key>) -> Result<Vec<Scope>> {
    tree.range(range)
        .map(|entry| keys::scope_of(&entry?.0))
        .collect()
}

fn bundles(tree: &Tree, prefix: Key, newest: u64) -> impl Iterator<Item = Result<Vec<Numbered>>> {
    let pieces = tree.range(from_newest(prefix, newest));
    whole_values(pieces, values::decode_bundle)
}

/// The keys under `prefix` that are numbered `newest` or lower.
fn from_newest(prefix: Key, newest: u64) -> Range<Key> {
    keys::numbered(&prefix, newest)..keys::under(prefix).end
}

/// Joins the pieces of each value, and decodes it.
fn whole_values<T>(
    pieces: impl Iterator<Item = Result<(Key, IVec)>>,
    decode: impl Fn(&[u8], &[u8]) -> Result<T>,
) -> impl Iterator<Item = Result<T>> {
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
        .map(move |value| value.and_then(|(key, bytes)| decode(&key, &values::unpack(&bytes)?)))
}
