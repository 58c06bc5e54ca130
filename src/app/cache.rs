//! The scopes in use, kept in memory and handed out one holder at a time.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use quick_cache::sync::Cache;
use quick_cache::{DefaultHashBuilder, Lifecycle, OptionsBuilder, Weighter};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::catch_up::is_still_trusted;
use super::failure::Failure;
use super::founding::NewListing;
use super::metrics;
use super::workers::{Worker, off_thread};
use tercio_store::table::{RecordChange, Tables};
use tercio_store::{Blobs, Commit, LogRecord, Scope, Store, StoreError, Transaction};
use tercio_war::Server;

/// With more bytes of records than this, a command on a scope can take several milliseconds.
const LARGE: usize = 256 << 10;
/// A smaller scope weighs this much in the cache too, so that most commits change no weight.
const LEAST_WEIGHT: usize = 160 << 10;

#[derive(Default)]
struct Cached<S> {
    state: S,
    revision: u64,
    /// It matches the store. Anything that stops between a change and its commit, a panic too,
    /// leaves this false, and the next holder loads the scope afresh.
    settled: bool,
    /// When the store was last asked whether another process has changed it.
    checked: Option<Instant>,
    /// The length of each record's JSON, by key, and their sum.
    sizes: HashMap<String, usize>,
    bytes: usize,
}

impl<S: Tables> Cached<S> {
    fn decode(loaded: tercio_store::Loaded) -> tercio_store::Result<Self> {
        let state = S::from_records(&loaded.records)?;
        let sizes = loaded.records.into_iter();
        let sizes: HashMap<_, _> = sizes.map(|(key, json)| (key, json.len())).collect();
        Ok(Self {
            state,
            revision: loaded.revision,
            settled: true,
            checked: None,
            bytes: sizes.values().sum(),
            sizes,
        })
    }

    fn note_size(&mut self, change: &RecordChange) {
        let old = match (&change.after, self.sizes.get_mut(&change.key)) {
            (Some(json), Some(size)) => Some(std::mem::replace(size, json.len())),
            (Some(json), None) => self.sizes.insert(change.key.clone(), json.len()),
            (None, _) => self.sizes.remove(&change.key),
        };
        self.bytes += change.after.as_ref().map_or(0, String::len);
        self.bytes -= old.unwrap_or(0);
    }
}

/// A scope's copy, and its weight in bytes.
type Slot<S> = (Arc<Mutex<Cached<S>>>, usize);
type Slots<S> = Cache<Scope, Slot<S>, Eviction, DefaultHashBuilder, Eviction>;

#[derive(Clone)]
struct Eviction;

impl<S> Weighter<Scope, Slot<S>> for Eviction {
    fn weight(&self, _: &Scope, (_, bytes): &Slot<S>) -> u64 {
        *bytes as u64
    }
}

impl<S: Tables> Lifecycle<Scope, Slot<S>> for Eviction {
    type RequestState = ();

    /// A scope that is held or awaited stays, so that there are never two copies of it.
    fn is_pinned(&self, _: &Scope, (copy, _): &Slot<S>) -> bool {
        Arc::strong_count(copy) > 1
    }

    /// Even freeing a large war takes too long for the thread that answers.
    fn on_evict(&self, (): &mut (), _: Scope, (copy, bytes): Slot<S>) {
        if bytes > LARGE && Arc::strong_count(&copy) == 1 {
            tokio::task::spawn_blocking(|| drop(copy));
        }
    }
}

pub struct ScopeCache<S> {
    store: Arc<dyn Store>,
    slots: Arc<Slots<S>>,
}

impl<S: Tables> ScopeCache<S> {
    /// Beyond `capacity` bytes of records, the idlest scopes leave memory.
    pub fn new(store: Arc<dyn Store>, capacity: usize) -> Self {
        // Shards would divide the capacity, and a large war would fit in none.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(capacity / LEAST_WEIGHT)
            .weight_capacity(capacity as u64)
            .build()
            .expect("both capacities are given");
        let slots = Cache::with_options(options, Eviction, DefaultHashBuilder::default(), Eviction);
        Self {
            store,
            slots: Arc::new(slots),
        }
    }

    /// Evicts idle scopes for one of this many `bytes`, which is decoded before it enters the cache.
    pub(super) fn make_room(&self, bytes: usize) {
        let capacity = self.slots.capacity();
        self.slots.set_capacity(
            capacity
                .saturating_sub(bytes as u64)
                .max(LEAST_WEIGHT as u64),
        );
        self.slots.set_capacity(capacity);
    }

    #[cfg(test)]
    pub(super) fn has(&self, scope: Scope) -> bool {
        self.slots.contains_key(&scope)
    }

    async fn lock(&self, scope: Scope) -> OwnedMutexGuard<Cached<S>> {
        let Ok((copy, _)) = self.slots.get_or_insert_with(&scope, || {
            Ok::<_, std::convert::Infallible>((Arc::default(), LEAST_WEIGHT))
        });
        copy.lock_owned().await
    }

    /// Keeps all others from a scope while the caller changes it in the store itself.
    /// It loads nothing, so it serves for a damaged scope too.
    pub async fn withdraw(&self, scope: Scope) -> impl Send + use<S> {
        let mut copy = self.lock(scope).await;
        copy.settled = false;
        // The caller may decode the scope itself, and two copies of a large one take too much memory.
        if copy.bytes > LARGE {
            let stale = std::mem::take(&mut copy.state);
            drop(off_thread(|| drop(stale)).await);
        }
        copy
    }

    /// Waits for its turn at a scope. For more than a glance at a war, use [`super::App::hold_war`].
    pub async fn hold(&self, scope: Scope) -> tercio_store::Result<Held<S>> {
        let held = self.hold_unchecked(scope).await;
        if held.is_current() {
            return Ok(held);
        }
        let asked = Instant::now();
        let changed = match self.store.as_shared() {
            Some(store) => {
                let copy = [(scope.war, held.known_revision())];
                store
                    .load_changed(scope.guild, &copy, 0)
                    .await?
                    .remove(0)
                    .loaded
            }
            None => Some(self.store.load(scope).await?),
        };
        held.refresh(changed, asked).await
    }

    /// [`Held::refresh`], for a scope that was not held during the request. The answer is of no use
    /// if the copy has since moved on from the revision that was `known` then.
    pub(super) async fn refresh_unless_moved(
        &self,
        scope: Scope,
        known: Option<u64>,
        changed: Option<tercio_store::Loaded>,
        asked: Instant,
    ) -> tercio_store::Result<()> {
        let held = self.hold_unchecked(scope).await;
        if held.known_revision() == known {
            held.refresh(changed, asked).await?;
        }
        Ok(())
    }

    /// The copy may be out of date, or not loaded at all.
    pub(super) async fn hold_unchecked(&self, scope: Scope) -> Held<S> {
        Held {
            scope,
            store: self.store.clone(),
            slots: self.slots.clone(),
            copy: self.lock(scope).await,
            worker: None,
            recent: Vec::new(),
            listing: None,
        }
    }
}

pub struct Held<S> {
    scope: Scope,
    store: Arc<dyn Store>,
    slots: Arc<Slots<S>>,
    copy: OwnedMutexGuard<Cached<S>>,
    /// The thread that was reserved for it before it was held.
    pub(super) worker: Option<Worker>,
    /// The newest entries of its log, where the store has sent them along.
    pub(super) recent: Vec<LogRecord>,
    /// For a new war, how its first commit is to list it.
    pub(super) listing: Option<NewListing>,
}

impl<S> Deref for Held<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.copy.state
    }
}

impl<S: Tables> Held<S> {
    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub(super) fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub(super) fn known_revision(&self) -> Option<u64> {
        self.copy.settled.then_some(self.copy.revision)
    }

    pub(super) fn is_current(&self) -> bool {
        let is_checked = || self.copy.checked.is_some_and(is_still_trusted);
        self.copy.settled && (self.store.as_shared().is_none() || is_checked())
    }

    /// Takes in the store's answer to a request that was made at `asked`. `None` is no change.
    pub(super) async fn refresh(
        mut self,
        changed: Option<tercio_store::Loaded>,
        asked: Instant,
    ) -> tercio_store::Result<Self> {
        let Some(loaded) = changed else {
            self.copy.checked = self.copy.checked.max(Some(asked));
            return Ok(self);
        };
        let bytes: usize = loaded.records.iter().map(|(_, json)| json.len()).sum();
        let is_large = bytes > LARGE || self.is_large();
        let decode = move || {
            let weight = self.weight();
            *self.copy = Cached::decode(loaded)?;
            self.copy.checked = Some(asked);
            self.reweigh(weight);
            Ok(self)
        };
        if !is_large {
            return decode();
        }
        let decoded = off_thread(decode).await;
        decoded.map_err(|panic| StoreError::Unavailable(panic.to_string()))?
    }

    pub(super) fn is_large(&self) -> bool {
        self.copy.bytes > LARGE
    }

    fn weight(&self) -> usize {
        self.copy.bytes.max(LEAST_WEIGHT)
    }

    /// Tells the cache of a change from the weight `before`, which may evict other scopes.
    fn reweigh(&self, before: usize) {
        if self.weight() != before {
            let copy = OwnedMutexGuard::mutex(&self.copy).clone();
            self.slots.insert(self.scope, (copy, self.weight()));
        }
    }

    /// Runs `job` on the thread that was reserved for it, or here if it needed none.
    /// A job that returns its argument keeps both the scope and the thread.
    pub async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce(Self) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        if self.worker.is_some() {
            off_thread(|| job(self)).await
        } else {
            Ok(job(self))
        }
    }

    pub fn is_unwritten(&self) -> bool {
        self.copy.revision == 0
    }

    /// Changes are lost unless they are committed.
    pub fn edit(&mut self) -> &mut S {
        self.copy.settled = false;
        &mut self.copy.state
    }

    /// Declares that it matches the store again.
    pub(super) fn settle(&mut self) {
        self.copy.settled = true;
    }

    /// Stores what has changed, with no log entry.
    pub async fn commit(&mut self, interaction: Option<u64>) -> tercio_store::Result<()> {
        let changes = self.edit().take_changes();
        if let Some(commit) = self.prepare(interaction, changes, Vec::new()) {
            self.write(commit.into(), None).await?;
        }
        self.settle();
        Ok(())
    }

    /// Stores log entries alone, and leaves the changes in memory to a later commit.
    pub(super) async fn commit_log(
        &mut self,
        log: Vec<LogRecord>,
        wake_at: Option<i64>,
    ) -> tercio_store::Result<()> {
        let commit = Commit {
            log,
            wake_at,
            ..Commit::blank(self.scope, self.copy.revision)
        };
        self.write(commit.into(), None).await.map(drop)
    }

    /// The commit that stores these, if there is anything to store.
    pub(super) fn prepare(
        &mut self,
        interaction: Option<u64>,
        changes: Vec<RecordChange>,
        log: Vec<LogRecord>,
    ) -> Option<Commit> {
        if changes.is_empty() && log.is_empty() {
            return None;
        }
        let weight = self.weight();
        for change in changes
            .iter()
            .filter(|change| !tercio_store::is_blob(&change.key))
        {
            self.copy.note_size(change);
        }
        self.reweigh(weight);
        let changes = changes.into_iter().map(|change| (change.key, change.after));
        Some(Commit {
            interaction,
            changes: changes.collect(),
            log,
            wake_at: self.wake_at(),
            ..Commit::blank(self.scope, self.copy.revision)
        })
    }

    /// Makes `transaction`, and with it stores what has changed in `server`.
    pub(super) async fn write(
        &mut self,
        transaction: Transaction,
        server: Option<&mut Held<Server>>,
    ) -> tercio_store::Result<Blobs> {
        let blobs = transact(&*self.store, transaction, server).await?;
        self.copy.revision += 1;
        self.recent.clear();
        Ok(blobs)
    }
}

/// [`Held::write`], for a scope that is withdrawn.
pub(super) async fn transact(
    store: &dyn Store,
    mut transaction: Transaction,
    mut server: Option<&mut Held<Server>>,
) -> tercio_store::Result<Blobs> {
    if let Some(server) = &mut server {
        let changes = server.edit().take_changes();
        transaction.server = server.prepare(None, changes, Vec::new());
    }
    let (started, changes_server) = (Instant::now(), transaction.server.is_some());
    let blobs = store.transact(transaction).await?;
    metrics::note_commit(started);
    if let Some(server) = server {
        server.copy.revision += u64::from(changes_server);
        server.settle();
    }
    Ok(blobs)
}

impl Held<Server> {
    pub async fn set_absent_since(&mut self, since: Option<Timestamp>) -> tercio_store::Result<()> {
        if *self.absent_since == since {
            return Ok(());
        }
        *self.edit().absent_since.edit() = since;
        self.commit(None).await
    }
}
