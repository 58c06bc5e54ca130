//! Turns a change into the keys that it writes and removes.

use std::collections::BTreeMap;

use sled::{IVec, Tree};

use super::journal::Writes;
use super::keys::{self, Head, Key};
use super::read;
use crate::store::{Commit, LogRecord, Result, Scope, Snapshot, StoreError};

/// How many old interactions one sweep forgets.
const SWEEP: usize = 512;

pub enum Change {
    Commit(Commit),
    Purge(Scope),
    Replace(Snapshot),
}

impl Change {
    pub fn scope(&self) -> Scope {
        match self {
            Self::Commit(Commit { scope, .. })
            | Self::Purge(scope)
            | Self::Replace(Snapshot { scope, .. }) => *scope,
        }
    }
}

/// Writes that are applied together. It reads only the tree, so it holds one change for a scope.
#[derive(Default)]
pub struct Batch {
    /// `None` removes the key.
    writes: BTreeMap<Key, Option<IVec>>,
}

impl Batch {
    pub fn of(change: &Change, tree: &Tree, hour: i64) -> Result<Self> {
        let mut staging = Staging::new(tree);
        match change {
            Change::Commit(commit) => staging.commit(commit, hour)?,
            Change::Purge(scope) => staging.purge(*scope)?,
            Change::Replace(snapshot) => staging.replace(snapshot)?,
        }
        Ok(staging.batch)
    }

    /// Forgets some of the interactions from before the previous hour.
    pub fn sweep(tree: &Tree, hour: i64) -> Result<Self> {
        let mut staging = Staging::new(tree);
        let expired = tree.range(keys::interactions(0)..keys::interactions(hour - 1));
        for key in expired.keys().take(SWEEP) {
            staging.write(key?.to_vec(), None);
        }
        Ok(staging.batch)
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.writes.extend(other.writes);
    }

    pub fn into_writes(self) -> Writes {
        self.writes.into_iter().collect()
    }
}

struct Staging<'a> {
    tree: &'a Tree,
    batch: Batch,
}

impl<'a> Staging<'a> {
    fn new(tree: &'a Tree) -> Self {
        let batch = Batch::default();
        Self { tree, batch }
    }

    fn commit(&mut self, commit: &Commit, hour: i64) -> Result<()> {
        let scope = commit.scope;
        if let Some(id) = commit.interaction {
            if read::has_committed(self.tree, scope, id, hour)? {
                return Err(StoreError::Duplicate);
            }
            self.write(keys::interaction(hour, scope, id), Some(&[]));
        }
        let old = read::head(self.tree, scope)?;
        if old.revision != commit.expected_revision {
            return Err(StoreError::Conflict);
        }
        self.clear_timer(scope, old);
        self.set_head(scope, old.revision + 1, commit.wake_at);
        for (name, json) in &commit.changes {
            let json = json.as_deref().map(str::as_bytes);
            self.write_pieces(&keys::record(scope, name), json)?;
        }
        self.add_log(scope, &commit.log)
    }

    fn purge(&mut self, scope: Scope) -> Result<()> {
        self.clear_timer(scope, read::head(self.tree, scope)?);
        for kind in [keys::head, keys::records, keys::log, keys::subjects] {
            for key in self.tree.scan_prefix(kind(scope)).keys() {
                self.write(key?.to_vec(), None);
            }
        }
        Ok(())
    }

    fn replace(&mut self, snapshot: &Snapshot) -> Result<()> {
        let scope = snapshot.scope;
        self.purge(scope)?;
        self.set_head(scope, snapshot.revision, snapshot.wake_at);
        for (name, json) in &snapshot.records {
            self.write_pieces(&keys::record(scope, name), Some(json.as_bytes()))?;
        }
        self.add_log(scope, &snapshot.log)
    }

    fn clear_timer(&mut self, scope: Scope, head: Head) {
        if let Some(time) = head.wake_at {
            self.write(keys::timer(time, scope), None);
        }
    }

    fn set_head(&mut self, scope: Scope, revision: u64, wake_at: Option<i64>) {
        if let Some(time) = wake_at {
            self.write(keys::timer(time, scope), Some(&[]));
        }
        let head = Head { revision, wake_at };
        self.write(keys::head(scope), Some(&head.encode()));
    }

    fn add_log(&mut self, scope: Scope, entries: &[LogRecord]) -> Result<()> {
        for entry in entries {
            let key = keys::numbered(&keys::log(scope), entry.number);
            self.write_pieces(&key, Some(&keys::encode_entry(entry)))?;
            for &subject in &entry.subjects {
                let key = keys::numbered(&keys::subject(scope, subject), entry.number);
                self.write(key, Some(&[]));
            }
        }
        Ok(())
    }

    /// Writes or removes a value, and removes the pieces that a longer one had beyond it.
    fn write_pieces(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        let packed = value.map(keys::pack);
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
        Ok(self.batch.writes.contains_key(key) || self.tree.contains_key(key)?)
    }

    fn write(&mut self, key: Key, value: Option<&[u8]>) {
        self.batch.writes.insert(key, value.map(IVec::from));
    }
}
