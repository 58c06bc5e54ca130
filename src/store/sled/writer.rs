//! The one thread that writes. It does group commits, and checkpoints and compaction between them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use tokio::sync::{SetOnce, oneshot};

use super::batch::{self, KeyChange};
use super::compaction::Compaction;
use super::generation::Generation;
use super::locks::ScopeGuard;
use super::manifest::Manifest;
use super::recovery::Recovered;
use super::totals::Totals;
use super::tree::{Tree, Writes};
use super::{Shared, keys, writer_stopped};
use crate::{Result, StoreError};

/// The most commits that share one sync.
const GROUP: usize = 64;
const MAINTAIN_EVERY: Duration = Duration::from_secs(5);
const RETRY_COMPACTION_AFTER: Duration = Duration::from_secs(600);

/// Commits are refused with less room than this on the disk. A refusal heals when room is made,
/// whereas a write that fails inside sled needs a restart.
const RESERVE_BYTES: u64 = 2 << 20;
/// Writing data takes up to this many times its size.
const WRITE_FACTOR: u64 = 4;
/// A file is compacted when it passes this many times its data, plus the slack.
const WASTEFUL_FACTOR: u64 = 6;
const SLACK_BYTES: u64 = 8 << 20;

pub struct Job {
    pub change: KeyChange,
    /// A change is staged from the tree, so the next of its scope waits until it is there.
    pub guards: Vec<ScopeGuard>,
    pub done: oneshot::Sender<Result<()>>,
}

pub struct Writer {
    current: Generation,
    /// Of the tree with the journal's writes.
    totals: Totals,
    /// `None` until the first write to a store that needs an upgrade.
    manifest: Option<Manifest>,
    pub shared: Arc<Shared>,
    wasteful_factor: u64,
    compaction: Option<Compaction>,
    maintain_at: Instant,
    compact_from: Instant,
    /// A scope was purged since the last checkpoint, and its room is yet to be freed.
    has_purged: bool,
    /// The disk may not hold a checkpoint of a full journal.
    is_short_of_room: bool,
}

impl Writer {
    pub fn new(store: Recovered) -> Self {
        let shared = Shared {
            tree: RwLock::new(store.tree),
            fault: SetOnce::new(),
        };
        Self {
            current: store.generation,
            totals: store.totals,
            manifest: store.manifest,
            shared: Arc::new(shared),
            wasteful_factor: WASTEFUL_FACTOR,
            compaction: None,
            maintain_at: Instant::now(),
            compact_from: Instant::now(),
            has_purged: false,
            is_short_of_room: false,
        }
    }

    /// Serves `queue` until it closes or the store breaks.
    pub fn run(mut self, queue: &Receiver<Job>) {
        let served = catch_unwind(AssertUnwindSafe(|| self.serve(queue)));
        if let Err(fault) = served.unwrap_or_else(|_| Err(writer_stopped())) {
            let _ = self.shared.fault.set(fault.clone());
            // Closing sled flushes it, which may now hang.
            std::mem::forget(self);
            for job in queue {
                let _ = job.done.send(Err(fault.clone()));
            }
        }
    }

    fn serve(&mut self, queue: &Receiver<Job>) -> Result<()> {
        loop {
            match queue.recv_timeout(self.maintain_at.saturating_duration_since(Instant::now())) {
                Ok(job) => {
                    self.write_group([job].into_iter().chain(queue.try_iter()).take(GROUP))?
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.checkpoint_if_room(),
            }
            if self.maintain_at <= Instant::now() {
                self.maintain()?;
            }
        }
    }

    fn write_group(&mut self, jobs: impl Iterator<Item = Job>) -> Result<()> {
        let (mut group, mut staged) = (Writes::new(), Vec::new());
        for job in jobs {
            self.has_purged |= job.change.clears();
            match batch::stage(job.change, &*self.shared.tree()?, keys::hour()) {
                Ok(batch) => {
                    group.extend(batch);
                    staged.push((job.done, job.guards));
                }
                Err(refusal) => drop(job.done.send(Err(refusal))),
            }
        }
        let outcome = self.write(group);
        for (done, _guards) in staged {
            let _ = done.send(outcome.clone());
        }
        self.shared.check()?;
        if outcome.is_ok() && (self.is_short_of_room || self.current.journal.is_full()) {
            self.checkpoint()?;
        }
        Ok(())
    }

    /// Tells whether the batch is saved.
    fn write(&mut self, mut writes: Writes) -> Result<()> {
        if writes.is_empty() {
            return Ok(());
        }
        let added = writes
            .iter()
            .map(|(key, value)| keys::size(key, value.as_deref()));
        let spare = self.room_after(added.sum())?.ok_or(StoreError::Full)?;
        self.is_short_of_room = spare < WRITE_FACTOR * self.current.journal.bytes();
        if let Err(fault) = self.upgrade_if_needed() {
            let _ = self.shared.fault.set(fault.clone());
            return Err(fault);
        }
        let totals = self.totals_after(&writes)?;
        let checksum = totals.checksum.to_be_bytes();
        writes.insert(keys::CHECKSUM.to_vec(), Some((&checksum).into()));
        if let Err(error) = self.current.journal.append(&writes) {
            if let Err(fault) = self.current.journal.roll_back() {
                let _ = self.shared.fault.set(fault.into());
            }
            return Err(error.into());
        }
        if let Some(manifest) = &mut self.manifest
            && let Err(error) = manifest.record(self.current.journal.position())
        {
            tracing::warn!(%error, "a change is saved, but the manifest does not say so");
        }
        self.totals = totals;
        self.shared.tree_mut()?.memtable.extend(writes);
        Ok(())
    }

    fn upgrade_if_needed(&mut self) -> Result<()> {
        if self.manifest.is_none() {
            self.current.stamp_layout(self.totals)?;
            self.manifest = Some(self.current.write_manifest()?);
        }
        Ok(())
    }

    fn totals_after(&self, writes: &Writes) -> Result<Totals> {
        let (tree, mut totals) = (self.shared.tree()?, self.totals);
        for (key, value) in writes {
            totals.replace(key, tree.get(key)?.as_deref(), value.as_deref());
        }
        Ok(totals)
    }

    /// Moves what the journal holds into sled. Reads go on meanwhile, as they see the same either way.
    fn checkpoint(&mut self) -> Result<()> {
        let shared = self.shared.clone();
        let tree = shared.tree()?;
        if tree.memtable.is_empty() {
            return Ok(());
        }
        self.current.apply(&tree.memtable)?;
        self.current.checkpoint()?;
        if let Some(compaction) = &mut self.compaction
            && let Err(error) = compaction.mirror(&tree.memtable)
        {
            self.abandon_compaction(&error);
        }
        drop(tree);
        shared.tree_mut()?.memtable.clear();
        (self.has_purged, self.is_short_of_room) = (false, false);
        Ok(())
    }

    fn checkpoint_if_room(&mut self) -> Result<()> {
        match self.room_after(0) {
            Ok(Some(_)) => self.checkpoint(),
            _ => Ok(()),
        }
    }

    /// What is left of the disk after this much more data, and what sled has yet to take.
    fn room_after(&self, bytes: u64) -> Result<Option<u64>> {
        let needed = RESERVE_BYTES + WRITE_FACTOR * (bytes + self.current.journal.bytes());
        Ok(self.current.free_bytes()?.checked_sub(needed))
    }

    /// Does one short piece of maintenance, and comes back at once if there is more.
    fn maintain(&mut self) -> Result<()> {
        // Until it is upgraded, the store is only read.
        if self.manifest.is_none() {
            self.maintain_at = Instant::now() + MAINTAIN_EVERY;
            return Ok(());
        }
        let expired = batch::sweep(&*self.shared.tree()?, keys::hour())?;
        let swept = !expired.is_empty() && self.write(expired).is_ok();
        self.shared.check()?;
        if self.has_purged {
            self.checkpoint_if_room()?;
        }
        match self.advance_compaction() {
            Ok(true) => self.finish_compaction()?,
            Ok(false) => {}
            Err(error) => self.abandon_compaction(&error),
        }
        if !swept && self.compaction.is_none() {
            self.maintain_at = Instant::now() + MAINTAIN_EVERY;
        }
        Ok(())
    }

    /// Tells whether the next generation holds all that this one's sled does.
    fn advance_compaction(&mut self) -> Result<bool> {
        if let Some(compaction) = &mut self.compaction {
            return compaction.advance(self.current.tree());
        }
        if self.should_compact()? {
            self.compaction = Some(Compaction::begin(&self.current)?);
        }
        Ok(false)
    }

    fn should_compact(&self) -> Result<bool> {
        Ok(self.compact_from <= Instant::now()
            && self.current.file_bytes()? > self.wasteful_factor * self.totals.bytes + SLACK_BYTES
            && self.room_after(self.totals.bytes)?.is_some())
    }

    /// An error here is a fault of the store, since it leaves open which generation is current.
    fn finish_compaction(&mut self) -> Result<()> {
        self.checkpoint()?;
        let Some(compaction) = self.compaction.take() else {
            return Ok(());
        };
        let copied = compaction.totals;
        let mut next = compaction.into_generation();
        if copied != self.totals {
            let how = format!("{} has lost records", self.current.folder.name());
            return Err(StoreError::Lost(how));
        }
        // Whichever of the two the manifest names after a crash, the other is then removed.
        self.current.folder.mark()?;
        self.manifest = Some(next.make_current(self.current.journal.position().epoch)?);
        let (from, to) = (self.current.file_bytes()?, next.file_bytes()?);
        tracing::info!(from, to, live = self.totals.bytes, "compacted the store");
        // Data that packs badly must not be compacted over and over.
        self.wasteful_factor = WASTEFUL_FACTOR.max(to / (self.totals.bytes + SLACK_BYTES) + 3);
        *self.shared.tree_mut()? = Tree::over(next.tree());
        if let Err(error) = std::mem::replace(&mut self.current, next).remove() {
            tracing::warn!(%error, "the old files stay until the next start");
        }
        Ok(())
    }

    fn abandon_compaction(&mut self, error: &StoreError) {
        tracing::warn!(%error, "compaction failed, and will be tried again");
        self.compact_from = Instant::now() + RETRY_COMPACTION_AFTER;
        if let Some(compaction) = self.compaction.take() {
            // What cannot be removed now stays marked as partial.
            let _ = compaction.into_generation().remove();
        }
    }
}
