//! Durable storage behind one small interface. It holds JSON records and knows nothing of the game.

pub mod backups;
pub mod dump;
pub mod files;
mod postgres;
pub mod record;
mod sled;
pub mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use tercio_ids::{GuildId, UserId};

/// Opens the PostgreSQL database at `database_url`, or without one the sled files in `data_dir`.
/// It fails with [`StoreError::Lost`] rather than open with less than was saved.
pub async fn open(data_dir: &Path, database_url: Option<&str>) -> Result<Arc<dyn Store>> {
    let if_absent = if backups::Backups::in_data_folder(data_dir).hold_data() {
        IfAbsent::Refuse
    } else {
        IfAbsent::Create
    };
    refuse_half_restored(open_as(data_dir, database_url, if_absent).await?).await
}

/// Like [`open`], but the store may be missing or half restored.
pub async fn open_to_restore(
    data_dir: &Path,
    database_url: Option<&str>,
) -> Result<Arc<dyn Store>> {
    open_as(data_dir, database_url, IfAbsent::BeginRestore).await
}

/// Copies the sled files into the empty folder `scratch`, and opens the copy.
/// sled cannot open without writing, so this is how a store on a full disk is read.
pub async fn open_copy(data_dir: &Path, scratch: &Path) -> Result<Arc<dyn Store>> {
    files::create_private_folder(scratch)?;
    sled::copy(data_dir, scratch)?;
    refuse_half_restored(open_as(scratch, None, IfAbsent::Refuse).await?).await
}

/// Moves the sled files to a new folder within `data_dir`, and returns that.
pub fn set_aside(data_dir: &Path) -> Result<PathBuf> {
    sled::set_aside(data_dir)
}

/// What opening does where there is no store.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IfAbsent {
    Create,
    /// Dumps show that there was one.
    Refuse,
    /// Creates one that counts as half restored.
    BeginRestore,
}

async fn open_as(
    data_dir: &Path,
    database_url: Option<&str>,
    if_absent: IfAbsent,
) -> Result<Arc<dyn Store>> {
    Ok(match database_url {
        Some(url) => Arc::new(postgres::PostgresStore::connect(url, if_absent).await?),
        None => {
            let data_dir = data_dir.to_owned();
            Arc::new(blocking(move || sled::SledStore::open(&data_dir, if_absent)).await?)
        }
    })
}

async fn refuse_half_restored(store: Arc<dyn Store>) -> Result<Arc<dyn Store>> {
    if dump::is_half_restored(&*store).await? {
        return Err(StoreError::Lost("a restore stopped part of the way".into()));
    }
    Ok(store)
}

/// Whether a sled store has ever been opened there.
pub fn is_data_folder(folder: &Path) -> bool {
    folder.join(sled::LOCK).exists()
}

async fn blocking<T: Send + 'static, E: From<StoreError> + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, E> {
    let finished = tokio::task::spawn_blocking(work).await;
    finished.map_err(|error| StoreError::Unavailable(error.to_string()))?
}

/// Records that are loaded together and share a revision: a war, a server's own data or a user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Scope {
    /// The server's id, or the user's for [`Scope::user`].
    pub guild: GuildId,
    pub war: u32,
}

impl Scope {
    const SERVER: u32 = 0;
    const USER: u32 = u32::MAX;

    /// Wars are numbered from 1 within their server.
    pub fn war(guild: GuildId, war: u32) -> Self {
        Self { guild, war }
    }

    /// What a server keeps outside its wars.
    pub fn server(guild: GuildId) -> Self {
        Self::war(guild, Self::SERVER)
    }

    /// What a user keeps across servers.
    pub fn user(user: UserId) -> Self {
        Self::war(GuildId(user.0), Self::USER)
    }

    pub fn is_user(self) -> bool {
        self.war == Self::USER
    }

    pub fn is_war(self) -> bool {
        !matches!(self.war, Self::SERVER | Self::USER)
    }
}

/// A record whose key begins so is a blob. It is committed, dumped and purged like any other, but
/// it is large, so a load leaves it out.
pub const BLOBS: &str = "blob/";

pub fn is_blob(key: &str) -> bool {
    key.starts_with(BLOBS)
}

/// Everything in a scope but its log and its blobs. A scope that was never written is empty, at revision 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Loaded {
    pub revision: u64,
    /// Keys such as `army/12`, each with its JSON.
    pub records: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogRecord {
    pub number: u64,
    /// The ids of the armies and battles that the entry is about.
    pub subjects: Vec<u32>,
    pub json: String,
    /// What undo needs. It is kept apart, and [`Store::log`] does not read it.
    /// In a commit, `None` leaves it as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_images: Option<String>,
}

impl LogRecord {
    pub fn without_before_images(&self) -> Self {
        Self {
            number: self.number,
            subjects: self.subjects.clone(),
            json: self.json.clone(),
            before_images: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.json.len() + self.before_images.as_ref().map_or(0, String::len)
    }
}

/// A page of a log ends with the entry that takes it to this size, so that no read is much larger
/// than its largest entry. Only an empty page shows the end of the log.
pub const PAGE_BYTES: usize = 2 << 20;
/// The most entries that are read or written at once, so that other wars never wait long.
pub const PAGE_ENTRIES: usize = 500;

/// One atomic, durable change to a scope, which takes it to the next revision.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    pub scope: Scope,
    pub expected_revision: u64,
    /// Remembered for at least an hour, so that a redelivered interaction acts once.
    pub interaction: Option<u64>,
    /// `None` deletes the record.
    pub changes: Vec<(String, Option<String>)>,
    /// Entries to add, or to replace where the number exists.
    pub log: Vec<LogRecord>,
    /// When the scope next needs attention, in Unix seconds. It replaces the earlier time.
    pub wake_at: Option<i64>,
}

impl Commit {
    /// It changes no record, and takes away the waking time.
    pub fn blank(scope: Scope, expected_revision: u64) -> Self {
        Self {
            scope,
            expected_revision,
            interaction: None,
            changes: Vec::new(),
            log: Vec::new(),
            wake_at: None,
        }
    }
}

/// A commit and what must go with it, in one request. All of it is done, or none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transaction {
    pub commit: Commit,
    /// The scope loses its log, and every record that the commit does not write.
    pub clears: bool,
    /// A commit to the scope's server.
    pub server: Option<Commit>,
    /// The keys of the scope's blobs to read back.
    pub blobs: Vec<String>,
}

impl From<Commit> for Transaction {
    fn from(commit: Commit) -> Self {
        Self {
            commit,
            clears: false,
            server: None,
            blobs: Vec::new(),
        }
    }
}

/// The JSON of records whose keys begin with [`BLOBS`], by key.
pub type Blobs = BTreeMap<String, String>;

/// A scope as it stood at one revision, with the newest page of its log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub scope: Scope,
    pub revision: u64,
    pub wake_at: Option<i64>,
    pub records: Vec<(String, String)>,
    /// Newest first.
    pub log: Vec<LogRecord>,
}

/// The rest of a [`Snapshot`]'s log, at the same revision. Until it is dropped, a commit that
/// rewrites one of those entries may have to wait.
#[async_trait]
pub trait SnapshotReader: Send {
    /// As [`Store::history`].
    async fn history(&mut self, before: u64) -> Result<Vec<LogRecord>>;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("the scope changed since it was loaded")]
    Conflict,
    #[error("this interaction was already committed")]
    Duplicate,
    #[error("the data folder is in use by another Tercio process")]
    Locked,
    #[error("the data has format version {0}, which needs a newer Tercio")]
    Newer(u32),
    #[error("a stored record is damaged: {0}")]
    Damaged(String),
    /// The store as a whole no longer holds all that was saved.
    #[error("the store is not whole: {0}")]
    Lost(String),
    /// The change may have been saved, or not.
    #[error("the connection was lost during a commit: {0}")]
    Unconfirmed(String),
    #[error("the disk is full")]
    Full,
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[async_trait]
pub trait Store: Send + Sync {
    async fn load(&self, scope: Scope) -> Result<Loaded>;

    /// Those of `keys` that the scope holds.
    async fn blobs(&self, scope: Scope, keys: Vec<String>) -> Result<Blobs>;

    /// Returns once the change would survive a power cut.
    async fn transact(&self, transaction: Transaction) -> Result<Blobs>;

    async fn commit(&self, commit: Commit) -> Result<()> {
        self.transact(commit.into()).await.map(drop)
    }

    /// A page of entries numbered below `before`, newest first; with a `subject`, only those about it.
    async fn log(
        &self,
        scope: Scope,
        before: u64,
        limit: usize,
        subject: Option<u32>,
    ) -> Result<Vec<LogRecord>>;

    /// As [`Self::log`], with each entry's before-images.
    async fn history(&self, scope: Scope, before: u64, limit: usize) -> Result<Vec<LogRecord>>;

    /// The scopes whose `wake_at` is `now` or earlier.
    async fn due(&self, now: i64) -> Result<Vec<Scope>>;

    /// The scopes that hold anything: a server's, or all.
    async fn scopes(&self, guild: Option<GuildId>) -> Result<Vec<Scope>>;

    /// Removes a scope with its log and its timer.
    async fn purge(&self, scope: Scope) -> Result<()>;

    async fn snapshot(&self, scope: Scope) -> Result<(Snapshot, Box<dyn SnapshotReader>)>;

    /// Replaces all that the scope holds, revision included, in one durable step.
    async fn replace(&self, snapshot: Snapshot) -> Result<()>;

    /// Adds a further page to the log of a scope that was just replaced. Its revision stays.
    async fn extend_log(&self, scope: Scope, page: Vec<LogRecord>) -> Result<()>;

    /// `Some` if other processes may be using it too.
    fn as_shared(&self) -> Option<&dyn SharedStore> {
        None
    }

    /// Whether a commit to `scope` has carried this interaction in the last hour.
    async fn has_committed(&self, scope: Scope, interaction: u64) -> Result<bool>;

    /// Whether it was opened in an earlier layout. Reading leaves that as it is.
    fn needs_upgrade(&self) -> bool;

    /// Brings it to the present layout, which earlier releases refuse.
    async fn upgrade(&self) -> Result<()>;

    /// Waits for a fault that only a restart can mend.
    async fn broken(&self) -> StoreError;
}

/// A store that other processes write to, and that may be far away. Each method is one request,
/// and reads at one moment. With each scope come its newest `entries`, as [`Store::history`] gives them.
#[async_trait]
pub trait SharedStore: Send + Sync {
    /// Takes scopes of one server as their [`Scope::war`] and the revision of the caller's copy.
    async fn load_changed(
        &self,
        guild: GuildId,
        copies: &[(u32, Option<u64>)],
        entries: usize,
    ) -> Result<Vec<CheckedScope>>;

    /// Loads `scope`, and the scope of the same server that one of its records lists.
    async fn load_with_listed(
        &self,
        scope: Scope,
        listing: &Listing,
        entries: usize,
    ) -> Result<Vec<CheckedScope>>;
}

#[derive(Debug, PartialEq, Eq)]
pub struct CheckedScope {
    /// `None` if it is still at the revision of the caller's copy.
    pub loaded: Option<Loaded>,
    pub wake_at: Option<i64>,
    pub history: RecentHistory,
    /// The highest number of any stored war of its server, listed or not.
    pub highest_war: u32,
}

/// The newest entries of a scope's log at one revision, with their before-images.
#[derive(Debug, PartialEq, Eq)]
pub struct RecentHistory {
    pub scope: Scope,
    pub revision: u64,
    /// Newest first.
    pub entries: Vec<LogRecord>,
}

/// Picks scope N by a record `table/N` whose JSON holds a text. That is only a guess at what the
/// record means, which the caller checks.
pub struct Listing {
    pub table: &'static str,
    pub holding: String,
    /// The scope to pick if there is no such record.
    pub otherwise: u32,
}
