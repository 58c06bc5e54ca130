//! The default store: one sled tree in the data folder, written by one thread.

mod batch;
mod compaction;
#[cfg(test)]
mod damage_tests;
mod folders;
mod generation;
mod journal;
mod keys;
mod locks;
mod manifest;
mod read;
mod recovery;
#[cfg(test)]
mod tests;
mod totals;
mod tree;
mod values;
mod writer;

use std::fs::{File, TryLockError};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard, mpsc};
use std::thread::JoinHandle;

use async_trait::async_trait;
use tokio::sync::{SetOnce, oneshot};

use self::batch::KeyChange;
pub use self::folders::copy;
use self::locks::{LogGuard, ScopeLocks};
use self::tree::Tree;
use self::writer::{Job, Writer};
use super::{
    Blobs, IfAbsent, Loaded, LogRecord, PAGE_ENTRIES, Result, Scope, Snapshot, SnapshotReader,
    Store, StoreError, Transaction, blocking, dump, files,
};

use tercio_ids::GuildId;

pub const LOCK: &str = "lock";

/// What the readers and the writer share.
struct Shared {
    /// Locked for writing while a batch is added, so that a read of many keys sees one revision.
    tree: RwLock<Tree>,
    /// After a failed write sled may hold half a batch, and may hang. So nothing touches it.
    fault: SetOnce<StoreError>,
}

impl Shared {
    fn tree(&self) -> Result<RwLockReadGuard<'_, Tree>> {
        self.check()?;
        self.tree.read().map_err(|_| writer_stopped())
    }

    fn tree_mut(&self) -> Result<RwLockWriteGuard<'_, Tree>> {
        self.tree.write().map_err(|_| writer_stopped())
    }

    async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Tree) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.clone();
        blocking(move || read(&*shared.tree()?)).await
    }

    fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }
}

pub struct SledStore {
    // Fields drop in this order: the writer sees its queue close, ends, and frees the folder.
    shared: Arc<Shared>,
    jobs: mpsc::Sender<Job>,
    locks: ScopeLocks,
    needs_upgrade: bool,
    _writer: JoinOnDrop,
    _lock: File,
}

/// Moves the store's files to a new folder beside them, and returns that.
pub fn set_aside(folder: &Path) -> Result<PathBuf> {
    let _lock = lock(folder)?;
    Ok(folders::set_aside(folder)?)
}

fn lock(folder: &Path) -> Result<File> {
    files::create_private_folder(folder)?;
    let lock = File::create(folder.join(LOCK))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::Locked,
        TryLockError::Error(error) => error.into(),
    })?;
    Ok(lock)
}

impl SledStore {
    pub fn open(folder: &Path, if_absent: IfAbsent) -> Result<Self> {
        let lock = lock(folder)?;
        let found = recovery::recover(folder, if_absent)?;
        let needs_upgrade = found.manifest.is_none();
        let writer = Writer::new(found);
        let (jobs, queue) = mpsc::channel();
        let thread = std::thread::Builder::new().name("store".into());
        Ok(Self {
            shared: writer.shared.clone(),
            jobs,
            locks: ScopeLocks::default(),
            needs_upgrade,
            _writer: JoinOnDrop(Some(thread.spawn(move || writer.run(&queue))?)),
            _lock: lock,
        })
    }

    /// One look-up, which costs less than a trip to another thread. Most servers never write their
    /// own scope, and every command loads it. In any doubt it says no.
    fn is_unwritten(&self, scope: Scope) -> bool {
        let has_no_head = |tree: RwLockReadGuard<Tree>| tree.get(&keys::head(scope)) == Ok(None);
        self.shared
            .tree
            .try_read()
            .is_ok_and(|tree| self.shared.check().is_ok() && has_no_head(tree))
    }

    async fn write(&self, change: KeyChange) -> Result<()> {
        self.shared.check()?;
        let (done, outcome) = oneshot::channel();
        let guards = self.locks.lock_for(&change).await;
        let sent = self.jobs.send(Job {
            change,
            guards,
            done,
        });
        sent.map_err(|_| writer_stopped())?;
        outcome.await.map_err(|_| writer_stopped())?
    }
}

#[async_trait]
impl Store for SledStore {
    async fn load(&self, scope: Scope) -> Result<Loaded> {
        if self.is_unwritten(scope) {
            return Ok(Loaded::default());
        }
        self.shared.read(move |tree| read::load(tree, scope)).await
    }

    async fn blobs(&self, scope: Scope, keys: Vec<String>) -> Result<Blobs> {
        if keys.is_empty() {
            return Ok(Blobs::new());
        }
        let read = move |tree: &Tree| {
            let mut blobs = Blobs::new();
            for key in keys {
                blobs.extend(read::blob(tree, scope, &key)?.map(|json| (key, json)));
            }
            Ok(blobs)
        };
        self.shared.read(read).await
    }

    async fn transact(&self, mut transaction: Transaction) -> Result<Blobs> {
        let (scope, keys) = (transaction.commit.scope, take(&mut transaction.blobs));
        self.write(KeyChange::Transaction(transaction)).await?;
        // The change is saved, so a blob that cannot be read must not say otherwise.
        Ok(self.blobs(scope, keys).await.unwrap_or_default())
    }

    async fn log(
        &self,
        scope: Scope,
        before: u64,
        limit: usize,
        subject: Option<u32>,
    ) -> Result<Vec<LogRecord>> {
        self.shared
            .read(move |tree| read::log(tree, scope, before, limit, subject))
            .await
    }

    async fn history(&self, scope: Scope, before: u64, limit: usize) -> Result<Vec<LogRecord>> {
        self.shared
            .read(move |tree| read::history(tree, scope, before, limit))
            .await
    }

    async fn due(&self, now: i64) -> Result<Vec<Scope>> {
        self.shared.read(move |tree| read::due(tree, now)).await
    }

    async fn scopes(&self, guild: Option<GuildId>) -> Result<Vec<Scope>> {
        self.shared
            .read(move |tree| read::scopes(tree, guild))
            .await
    }

    async fn purge(&self, scope: Scope) -> Result<()> {
        self.write(KeyChange::Purge(scope)).await
    }

    async fn snapshot(&self, scope: Scope) -> Result<(Snapshot, Box<dyn SnapshotReader>)> {
        let guard = self.locks.lock(scope).await;
        let snapshot = self
            .shared
            .read(move |tree| read::snapshot(tree, scope))
            .await?;
        let newest_entry = snapshot.log.first().map_or(0, |entry| entry.number);
        let reader = GuardedLog {
            shared: self.shared.clone(),
            scope,
            _guard: LogGuard::new(guard, newest_entry).await,
        };
        Ok((snapshot, Box::new(reader)))
    }

    async fn extend_log(&self, scope: Scope, page: Vec<LogRecord>) -> Result<()> {
        self.write(KeyChange::ExtendLog(scope, page)).await
    }

    async fn replace(&self, snapshot: Snapshot) -> Result<()> {
        self.write(KeyChange::Replace(snapshot)).await
    }

    async fn has_committed(&self, scope: Scope, interaction: u64) -> Result<bool> {
        self.shared
            .read(move |tree| read::has_committed(tree, scope, interaction, keys::hour()))
            .await
    }

    fn needs_upgrade(&self) -> bool {
        self.needs_upgrade
    }

    /// The writer upgrades before its first write, and this write changes nothing else.
    async fn upgrade(&self) -> Result<()> {
        self.purge(dump::RESTORE_MARKER).await
    }

    async fn broken(&self) -> StoreError {
        self.shared.fault.wait().await.clone()
    }
}

struct GuardedLog {
    shared: Arc<Shared>,
    scope: Scope,
    _guard: LogGuard,
}

#[async_trait]
impl SnapshotReader for GuardedLog {
    async fn history(&mut self, before: u64) -> Result<Vec<LogRecord>> {
        let scope = self.scope;
        self.shared
            .read(move |tree| read::history(tree, scope, before, PAGE_ENTRIES))
            .await
    }
}

fn writer_stopped() -> StoreError {
    StoreError::Unavailable("its writer has stopped".into())
}

struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        match error {
            // A read past the end of the file, which was cut short.
            sled::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::Damaged("db is cut short".into())
            }
            sled::Error::Io(error) => error.into(),
            sled::Error::Corruption { .. } => Self::Damaged("sled cannot read it".into()),
            // Such as settings in `conf` that Tercio never wrote.
            _ => Self::Damaged(error.to_string()),
        }
    }
}
