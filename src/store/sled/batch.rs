//! Turns a change into the keys that it writes and removes.
//!
//! Each key costs sled a copy of its node, and memory for as long as it is kept. So a commit is first
//! written as one pending key, and a scope's pending commits are merged several at once: each record
//! in its last state, and the log entries in one bundle.

use std::collections::BTreeMap;

use itertools::Itertools;
use sled::IVec;

use super::keys::{self, Key};
use super::read;
use super::tree::{Tree, Writes};
use super::values::{self, Head, Numbered, Pending};
use crate::{Commit, LogRecord, Result, Scope, Snapshot, StoreError, Transaction};

/// The most commits of one scope that wait to be merged.
const MOST_PENDING: u32 = 7;
/// Reading an entry unpacks its whole bundle, which ends once it has this much JSON.
const BUNDLE_BYTES: usize = 64 << 10;
/// How many old interactions one sweep forgets.
const SWEEP: usize = 512;

pub enum KeyChange {
    Transaction(Transaction),
    Purge(Scope),
    Replace(Snapshot),
    ExtendLog(Scope, Vec<LogRecord>),
}

impl KeyChange {
    /// A war comes before its server.
    pub fn scopes(&self) -> impl Iterator<Item = Scope> + use<> {
        let (scope, server) = match self {
            Self::Transaction(Transaction { commit, server, .. }) => {
                (commit.scope, server.as_ref().map(|commit| commit.scope))
            }
            Self::Purge(scope)
            | Self::ExtendLog(scope, _)
            | Self::Replace(Snapshot { scope, .. }) => (*scope, None),
        };
        [scope].into_iter().chain(server)
    }

    /// Whether it removes all that a scope held.
    pub fn clears(&self) -> bool {
        match self {
            Self::Transaction(transaction) => transaction.clears,
            Self::Purge(_) | Self::Replace(_) => true,
            Self::ExtendLog(..) => false,
        }
    }

    /// Whether it leaves every log entry up to `number` as it is.
    pub fn spares(&self, number: u64) -> bool {
        let Self::Transaction(Transaction { commit, .. }) = self else {
            return false;
        };
        !self.clears() && commit.log.iter().all(|entry| entry.number > number)
    }
}

/// The writes of a change. It reads only the tree, so the scope's last change must be there.
pub fn stage(change: KeyChange, tree: &Tree, hour: i64) -> Result<Writes> {
    let writes = Writes::new();
    let mut staging = Staging { tree, hour, writes };
    match change {
        KeyChange::Transaction(transaction) => {
            staging.commit(transaction.commit, transaction.clears)?;
            if let Some(server) = transaction.server {
                staging.commit(server, false)?;
            }
        }
        KeyChange::Purge(scope) => staging.purge(scope)?,
        KeyChange::Replace(snapshot) => staging.replace(snapshot)?,
        KeyChange::ExtendLog(scope, page) => {
            let (entries, images) = values::split(page);
            staging.merge_bundles(scope, &keys::log(scope), in_order(entries))?;
            staging.merge_bundles(scope, &keys::before_images(scope), in_order(images))?;
        }
    }
    Ok(staging.writes)
}

/// Forgets some of the interactions from before the previous hour.
pub fn sweep(tree: &Tree, hour: i64) -> Result<Writes> {
    let expired = tree.range(keys::interactions(0)..keys::interactions(hour - 1));
    expired.take(SWEEP).map_ok(|(key, _)| (key, None)).collect()
}

struct Staging<'a> {
    tree: &'a Tree,
    hour: i64,
    writes: Writes,
}

impl Staging<'_> {
    fn commit(&mut self, commit: Commit, clears: bool) -> Result<()> {
        let scope = commit.scope;
        let old = read::head(self.tree, scope)?;
        let newest_interaction = match commit.interaction {
            Some(id) => {
                read::admit(self.tree, scope, old, id, self.hour)?.ok_or(StoreError::Duplicate)?
            }
            None => old.newest_interaction,
        };
        if old.revision != commit.expected_revision {
            return Err(StoreError::Conflict);
        }
        if clears {
            if let Some(id) = commit.interaction {
                self.write(keys::interaction(self.hour, scope, id), Some(&[]));
            }
            let records = commit.changes.into_iter();
            return self.replace(Snapshot {
                scope,
                revision: old.revision + 1,
                wake_at: commit.wake_at,
                records: (records.filter_map(|(key, json)| Some((key, json?)))).collect(),
                log: commit.log,
            });
        }
        let (log, before_images) = values::split(commit.log);
        let new = Pending {
            interaction: commit.interaction,
            changes: commit.changes,
            log,
            before_images,
        };
        // Forgetting a user is no interaction's commit, and must leave no earlier state behind.
        let may_wait = new.interaction.is_some() && old.pending < MOST_PENDING;
        let mut head = Head {
            revision: old.revision + 1,
            wake_at: commit.wake_at,
            newest_interaction,
            ..old
        };
        match may_wait.then(|| new.encode()).flatten() {
            Some(packed) => {
                self.write(keys::pending_at(scope, old.pending), Some(&packed));
                head.pending += 1;
            }
            None => self.merge(scope, &mut head, new)?,
        }
        self.set_head(scope, old, Some(head));
        Ok(())
    }

    /// Its interactions are still remembered.
    fn purge(&mut self, scope: Scope) -> Result<()> {
        let head = read::head(self.tree, scope)?;
        // A damaged scope can be purged too.
        let commits = read::pending(self.tree, scope, head).unwrap_or_default();
        self.merge_interactions(scope, &commits);
        self.set_head(scope, head, None);
        let prefixes = [
            keys::records,
            keys::log,
            keys::before_images,
            keys::subjects,
            keys::pending,
        ];
        for prefix in prefixes {
            for entry in self.tree.range(keys::under(prefix(scope))) {
                self.write(entry?.0, None);
            }
        }
        Ok(())
    }

    fn replace(&mut self, snapshot: Snapshot) -> Result<()> {
        let scope = snapshot.scope;
        self.purge(scope)?;
        let head = Head {
            revision: snapshot.revision,
            wake_at: snapshot.wake_at,
            ..Head::default()
        };
        self.set_head(scope, Head::default(), Some(head));
        for (name, json) in &snapshot.records {
            self.write_pieces(&keys::record(scope, name), Some(json.as_bytes()))?;
        }
        let (entries, images) = values::split(snapshot.log);
        self.add_bundles(scope, &keys::log(scope), &in_order(entries))?;
        self.add_bundles(scope, &keys::before_images(scope), &in_order(images))
    }

    fn set_head(&mut self, scope: Scope, old: Head, new: Option<Head>) {
        let wake_at = new.and_then(|head| head.wake_at);
        if old.wake_at != wake_at {
            if let Some(time) = old.wake_at {
                self.write(keys::timer(time, scope), None);
            }
            if let Some(time) = wake_at {
                self.write(keys::timer(time, scope), Some(&[]));
            }
        }
        self.write(keys::head(scope), new.map(Head::encode).as_deref());
    }

    /// Merges the pending commits, and a new one.
    fn merge(&mut self, scope: Scope, head: &mut Head, new: Pending) -> Result<()> {
        let mut commits = read::pending(self.tree, scope, *head)?;
        commits.push(new);
        for place in 0..std::mem::take(&mut head.pending) {
            self.write(keys::pending_at(scope, place), None);
        }
        self.merge_interactions(scope, &commits);
        let (mut records, mut log, mut images) = (BTreeMap::new(), Vec::new(), Vec::new());
        for commit in commits {
            records.extend(commit.changes);
            log.extend(commit.log);
            images.extend(commit.before_images);
        }
        for (name, json) in records {
            let json = json.as_deref().map(str::as_bytes);
            self.write_pieces(&keys::record(scope, &name), json)?;
        }
        self.merge_log(scope, head, in_order(log), in_order(images))
    }

    fn merge_interactions(&mut self, scope: Scope, commits: &[Pending]) {
        let mut ids = commits.iter().filter_map(|commit| commit.interaction);
        if let Some(first) = ids.next() {
            let more = ids.flat_map(u64::to_be_bytes).collect_vec();
            self.write(keys::interaction(self.hour, scope, first), Some(&more));
        }
    }

    fn merge_log(
        &mut self,
        scope: Scope,
        head: &mut Head,
        entries: Vec<Numbered>,
        images: Vec<Numbered>,
    ) -> Result<()> {
        let (Some(first), Some(last)) = (entries.first(), entries.last()) else {
            return Ok(());
        };
        if head.newest_merged == 0 {
            let newest = read::bundle_at(self.tree, &keys::log(scope), u64::MAX)?;
            head.newest_merged = newest.last().map_or(0, |entry| entry.number);
        }
        let are_new = first.number > head.newest_merged;
        head.newest_merged = last.number.max(head.newest_merged);
        for (prefix, values) in [
            (keys::log(scope), entries),
            (keys::before_images(scope), images),
        ] {
            if are_new {
                self.add_bundles(scope, &prefix, &values)?;
            } else {
                self.merge_bundles(scope, &prefix, values)?;
            }
        }
        Ok(())
    }

    /// An entry within the numbers of a bundle goes into that one. The others begin new bundles.
    fn merge_bundles(
        &mut self,
        scope: Scope,
        prefix: &[u8],
        mut entries: Vec<Numbered>,
    ) -> Result<()> {
        while let Some(newest) = entries.last() {
            let mut bundle = read::bundle_at(self.tree, prefix, newest.number)?;
            let mut split_off = |after: &dyn Fn(u64) -> bool| {
                entries.split_off(entries.partition_point(|entry| !after(entry.number)))
            };
            let beyond = split_off(&|number| bundle.last().is_none_or(|last| last.number < number));
            let within = split_off(&|number| bundle[0].number <= number);
            self.add_bundles(scope, prefix, &beyond)?;
            if !within.is_empty() {
                bundle.extend(within);
                self.write_bundle(scope, prefix, &in_order(bundle))?;
            }
        }
        Ok(())
    }

    fn add_bundles(&mut self, scope: Scope, prefix: &[u8], entries: &[Numbered]) -> Result<()> {
        let mut bytes = 0;
        let is_full = |entry: &Numbered| {
            let earlier = if bytes < BUNDLE_BYTES { bytes } else { 0 };
            bytes = earlier + entry.json.len();
            bytes >= BUNDLE_BYTES
        };
        entries
            .split_inclusive(is_full)
            .try_for_each(|bundle| self.write_bundle(scope, prefix, bundle))
    }

    fn write_bundle(&mut self, scope: Scope, prefix: &[u8], entries: &[Numbered]) -> Result<()> {
        let first = entries[0].number;
        for &subject in entries.iter().flat_map(|entry| &entry.subjects) {
            let key = keys::numbered(&keys::subject(scope, subject), first);
            self.write(key, Some(&[]));
        }
        let key = keys::numbered(prefix, first);
        self.write_pieces(&key, Some(&values::encode_bundle(entries)))
    }

    /// Writes or removes a value, and removes the pieces that a longer one had beyond it.
    fn write_pieces(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        let packed = value.map(values::pack);
        let mut rest = packed.as_deref();
        for index in 0.. {
            let key = keys::piece(key, index);
            let piece = rest.map(|rest| &rest[..rest.len().min(keys::PIECE)]);
            if piece.is_none() && !self.holds(&key)? {
                break;
            }
            self.write(key, piece);
            rest = (rest.and_then(|rest| rest.get(keys::PIECE..))).filter(|rest| !rest.is_empty());
        }
        Ok(())
    }

    fn holds(&self, key: &[u8]) -> Result<bool> {
        Ok(self.writes.contains_key(key) || self.tree.get(key)?.is_some())
    }

    fn write(&mut self, key: Key, value: Option<&[u8]>) {
        self.writes.insert(key, value.map(IVec::from));
    }
}

/// By rising number. Of two with one number, the later stays.
fn in_order(entries: Vec<Numbered>) -> Vec<Numbered> {
    let numbered = entries.into_iter().map(|entry| (entry.number, entry));
    let mut last = BTreeMap::new();
    last.extend(numbered);
    last.into_values().collect()
}
