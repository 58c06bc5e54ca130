//! The one thread that writes. It syncs the waiting commits together, and tidies between them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::batch::{Batch, Change};
use super::compaction::Compaction;
use super::generation::Generation;
use super::journal::Writes;
use super::{Shared, keys, writer_stopped};
use crate::store::{Result, StoreError};

/// The most commits that share one sync.
const GROUP: usize = 64;
/// sled is flushed whenever the journal passes this size.
const CHECKPOINT_BYTES: u64 = 512 << 10;
const TIDY_EVERY: Duration = Duration::from_secs(5);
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
    pub change: Change,
    pub done: oneshot::Sender<Result<()>>,
}

pub struct Writer {
    current: Generation,
    shared: Arc<Shared>,
    wasteful_factor: u64,
    compaction: Option<Compaction>,
    tidy_at: Instant,
    compact_from: Instant,
}

impl Writer {
    pub fn new(current: Generation, shared: Arc<Shared>) -> Self {
        Self {
            current,
            shared,
            wasteful_factor: WASTEFUL_FACTOR,
            compaction: None,
            tidy_at: Instant::now(),
            compact_from: Instant::now(),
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
        let mut waiting = Vec::new();
        loop {
            if waiting.is_empty() {
                match queue.recv_timeout(self.tidy_at.saturating_duration_since(Instant::now())) {
                    Ok(job) => waiting.push(job),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
            waiting.extend(queue.try_iter().take(GROUP - waiting.len()));
            waiting = self.write_group(waiting)?;
            if self.tidy_at <= Instant::now() {
                self.tidy()?;
            }
        }
    }

    /// Writes the first job for each scope, and hands back the others.
    fn write_group(&mut self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        let (mut group, mut scopes) = (Batch::default(), Vec::new());
        let (mut staged, mut later) = (Vec::new(), Vec::new());
        for job in jobs {
            if scopes.contains(&job.change.scope()) {
                later.push(job);
                continue;
            }
            match Batch::of(&job.change, self.current.tree(), keys::hour()) {
                Ok(batch) => {
                    group.extend(batch);
                    scopes.push(job.change.scope());
                    staged.push(job.done);
                }
                Err(refusal) => drop(job.done.send(Err(refusal))),
            }
        }
        let outcome = self.write(group);
        for done in staged {
            let _ = done.send(outcome.clone());
        }
        self.shared.check()?;
        if self.current.journal.bytes() > CHECKPOINT_BYTES {
            self.current.checkpoint()?;
        }
        Ok(later)
    }

    /// Tells whether the batch is saved. It may be, although the store broke straight after.
    fn write(&mut self, batch: Batch) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let writes = batch.into_writes();
        let added = writes
            .iter()
            .map(|(key, value)| keys::size(key, value.as_deref()));
        if !self.has_room_for(added.sum())? {
            return Err(StoreError::Full);
        }
        if let Err(error) = self.current.journal.append(&writes) {
            if let Err(fault) = self.current.journal.roll_back() {
                let _ = self.shared.fault.set(fault.into());
            }
            return Err(error.into());
        }
        self.apply(&writes);
        Ok(())
    }

    fn apply(&mut self, writes: &Writes) {
        let no_readers = self.shared.tree.write();
        if let Err(fault) = self.current.apply(writes) {
            let _ = self.shared.fault.set(fault);
        }
        drop(no_readers);
        if let Some(compaction) = &mut self.compaction
            && let Err(error) = compaction.mirror(writes)
        {
            self.abandon_compaction(&error);
        }
    }

    fn has_room_for(&self, bytes: u64) -> Result<bool> {
        Ok(self.current.free_bytes()? >= RESERVE_BYTES + WRITE_FACTOR * bytes)
    }

    /// Does one short piece of housework, and comes back at once if there is more.
    fn tidy(&mut self) -> Result<()> {
        let expired = Batch::sweep(self.current.tree(), keys::hour())?;
        let swept = !expired.is_empty() && self.write(expired).is_ok();
        self.shared.check()?;
        match self.advance_compaction() {
            Ok(Some(next)) => self.switch_to(next)?,
            Ok(None) => {}
            Err(error) => self.abandon_compaction(&error),
        }
        if !swept && self.compaction.is_none() {
            self.tidy_at = Instant::now() + TIDY_EVERY;
        }
        Ok(())
    }

    /// Returns the next generation once it holds everything.
    fn advance_compaction(&mut self) -> Result<Option<Generation>> {
        match &mut self.compaction {
            Some(compaction) => {
                if compaction.advance(self.current.tree())? {
                    return Ok(self.compaction.take().map(Compaction::into_generation));
                }
            }
            None => {
                if self.should_compact()? {
                    self.compaction = Some(Compaction::begin(&self.current)?);
                }
            }
        }
        Ok(None)
    }

    fn should_compact(&self) -> Result<bool> {
        Ok(self.compact_from <= Instant::now()
            && self.current.file_bytes()?
                > self.wasteful_factor * self.current.live_bytes + SLACK_BYTES
            && self.has_room_for(self.current.live_bytes)?)
    }

    /// An error here is a fault of the store, since it leaves open which generation is current.
    fn switch_to(&mut self, next: Generation) -> Result<()> {
        let next = next.complete()?;
        let (from, to) = (self.current.file_bytes()?, next.file_bytes()?);
        tracing::info!(
            from,
            to,
            live = self.current.live_bytes,
            "compacted the store"
        );
        // Data that packs badly must not be compacted over and over.
        self.wasteful_factor =
            WASTEFUL_FACTOR.max(to / (self.current.live_bytes + SLACK_BYTES) + 3);
        *self.shared.tree.write().map_err(|_| writer_stopped())? = next.tree().clone();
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
