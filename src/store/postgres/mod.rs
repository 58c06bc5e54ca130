//! The store for many processes, or for a host without a lasting disk.
//! A commit is one statement, guarded by the scope's revision.

mod address;
mod connection;
mod layout;
mod sql;
#[cfg(test)]
pub(super) mod tests;
mod tls;
mod write;

use std::time::Duration;

use async_trait::async_trait;

use tokio::task::JoinSet;

use self::connection::{Connection, Database, PATIENTLY, PROMPTLY};
use self::sql::Selection;
use self::write::{HeadChange, write};
use super::{
    Blobs, CheckedScope, Commit, IfAbsent, Listing, Loaded, LogRecord, PAGE_ENTRIES, Result, Scope,
    SharedStore, Snapshot, SnapshotReader, Store, StoreError, Transaction, dump,
};

use tercio_ids::GuildId;

const SWEEP_EVERY: Duration = Duration::from_secs(600);
/// A large write gets time to cross an uplink of this many bytes a second.
const SLOWEST_UPLINK: usize = 50_000;

pub struct PostgresStore {
    database: Database,
    needs_upgrade: bool,
    _chores: JoinSet<()>,
}

impl PostgresStore {
    pub async fn connect(url: &str, if_absent: IfAbsent) -> Result<Self> {
        let database = Database::connect(url).await?;
        let mut db = database.connection().await?.begin_writing().await?;
        let layout = layout::find(&mut db).await?;
        if layout.is_none() {
            if if_absent == IfAbsent::Refuse {
                let how = "the database has no Tercio tables, though there are dumps";
                return Err(StoreError::Lost(how.into()));
            }
            layout::create(&mut db).await?;
            if if_absent == IfAbsent::BeginRestore {
                write(
                    &mut db,
                    HeadChange::Create(1),
                    &Commit::blank(dump::RESTORE_MARKER, 0).into(),
                )
                .await?;
            }
        }
        db.commit().await?;

        let mut chores = JoinSet::new();
        chores.spawn(keep_sweeping(database.clone()));
        chores.spawn(database.clone().keep_probing());
        Ok(Self {
            database,
            needs_upgrade: layout.is_some_and(|layout| layout < layout::LAYOUT),
            _chores: chores,
        })
    }

    async fn db(&self) -> Result<Connection> {
        self.database.connection().await
    }

    /// A connection that waits long enough for `commit` to be sent.
    async fn db_for(&self, commit: &Commit) -> Result<Connection> {
        let records = commit.changes.iter().flat_map(|(_, json)| json);
        let log = commit.log.iter().map(LogRecord::bytes);
        let bytes: usize = records.map(String::len).chain(log).sum();
        let sending = Duration::from_secs((bytes / SLOWEST_UPLINK) as u64);
        Ok(self.db().await?.within(PATIENTLY + sending))
    }
}

/// A scope's records, and its waking time.
async fn load_one(db: &mut Connection, scope: Scope) -> Result<(Loaded, Option<i64>)> {
    let mut found = sql::load(db, scope.guild, &[(scope.war, None)], 0).await?;
    let found = found.pop().expect("a row for each scope");
    Ok((found.loaded.unwrap_or_default(), found.wake_at))
}

#[async_trait]
impl Store for PostgresStore {
    async fn load(&self, scope: Scope) -> Result<Loaded> {
        Ok(load_one(&mut self.db().await?, scope).await?.0)
    }

    async fn blobs(&self, scope: Scope, keys: Vec<String>) -> Result<Blobs> {
        sql::blobs(&mut self.db().await?, scope, Some(&keys)).await
    }

    async fn transact(&self, transaction: Transaction) -> Result<Blobs> {
        let commit = &transaction.commit;
        let mut db = self.db_for(commit).await?;
        match write(&mut db, HeadChange::of(commit), &transaction).await {
            Ok(Some(blobs)) => Ok(blobs),
            // This takes a statement of its own, as the write did not see a commit that it waited for.
            Ok(None) | Err(StoreError::Conflict) => match commit.interaction {
                Some(id) if sql::has_committed(&mut db, commit.scope, id).await? => {
                    Err(StoreError::Duplicate)
                }
                _ => Err(StoreError::Conflict),
            },
            Err(error) if db.is_unanswered() => Err(StoreError::Unconfirmed(error.to_string())),
            Err(error) => Err(error),
        }
    }

    async fn log(
        &self,
        scope: Scope,
        before: u64,
        limit: usize,
        subject: Option<u32>,
    ) -> Result<Vec<LogRecord>> {
        let selection = subject.map_or(Selection::Entries, Selection::About);
        sql::log(&mut self.db().await?, scope, before, limit, selection).await
    }

    async fn history(&self, scope: Scope, before: u64, limit: usize) -> Result<Vec<LogRecord>> {
        let whole = Selection::WithBeforeImages;
        sql::log(&mut self.db().await?, scope, before, limit, whole).await
    }

    /// The timers ask every second, so this is usually the first to notice a silent database.
    async fn due(&self, now: i64) -> Result<Vec<Scope>> {
        sql::due(&mut self.db().await?.within(PROMPTLY), now).await
    }

    async fn scopes(&self, guild: Option<GuildId>) -> Result<Vec<Scope>> {
        sql::scopes(&mut self.db().await?, guild).await
    }

    async fn purge(&self, scope: Scope) -> Result<()> {
        sql::purge(&mut self.db().await?, scope).await
    }

    async fn snapshot(&self, scope: Scope) -> Result<(Snapshot, Box<dyn SnapshotReader>)> {
        let mut db = self.db().await?.begin_reading().await?;
        let (
            Loaded {
                revision,
                mut records,
            },
            wake_at,
        ) = load_one(&mut db, scope).await?;
        records.extend(sql::blobs(&mut db, scope, None).await?);
        records.sort();
        let mut reader = Box::new(OpenTransaction { db, scope });
        let snapshot = Snapshot {
            scope,
            revision,
            wake_at,
            records,
            log: reader.history(u64::MAX).await?,
        };
        Ok((snapshot, reader))
    }

    async fn replace(&self, snapshot: Snapshot) -> Result<()> {
        let records = snapshot.records.into_iter();
        let commit = Commit {
            changes: records.map(|(name, json)| (name, Some(json))).collect(),
            log: snapshot.log,
            wake_at: snapshot.wake_at,
            ..Commit::blank(snapshot.scope, 0)
        };
        let mut db = self.db_for(&commit).await?.begin_writing().await?;
        sql::purge(&mut db, commit.scope).await?;
        let head = HeadChange::Create(snapshot.revision);
        let written = write(&mut db, head, &commit.into()).await?;
        written.ok_or(StoreError::Conflict)?;
        db.commit().await
    }

    async fn extend_log(&self, scope: Scope, log: Vec<LogRecord>) -> Result<()> {
        let commit = Commit {
            log,
            ..Commit::blank(scope, 0)
        };
        let mut db = self.db_for(&commit).await?;
        write(&mut db, HeadChange::Keep, &commit.into()).await?;
        Ok(())
    }

    fn needs_upgrade(&self) -> bool {
        self.needs_upgrade
    }

    async fn upgrade(&self) -> Result<()> {
        layout::stamp(&mut self.db().await?).await
    }

    fn as_shared(&self) -> Option<&dyn SharedStore> {
        Some(self)
    }

    async fn has_committed(&self, scope: Scope, interaction: u64) -> Result<bool> {
        sql::has_committed(&mut self.db().await?, scope, interaction).await
    }

    /// The pool reconnects by itself.
    async fn broken(&self) -> StoreError {
        std::future::pending().await
    }
}

#[async_trait]
impl SharedStore for PostgresStore {
    async fn load_changed(
        &self,
        guild: GuildId,
        copies: &[(u32, Option<u64>)],
        entries: usize,
    ) -> Result<Vec<CheckedScope>> {
        sql::load(&mut self.db().await?, guild, copies, entries).await
    }

    async fn load_with_listed(
        &self,
        scope: Scope,
        listing: &Listing,
        entries: usize,
    ) -> Result<Vec<CheckedScope>> {
        sql::load_with_listed(&mut self.db().await?, scope, listing, entries).await
    }
}

struct OpenTransaction {
    db: Connection,
    scope: Scope,
}

#[async_trait]
impl SnapshotReader for OpenTransaction {
    async fn history(&mut self, before: u64) -> Result<Vec<LogRecord>> {
        let whole = Selection::WithBeforeImages;
        sql::log(&mut self.db, self.scope, before, PAGE_ENTRIES, whole).await
    }
}

async fn keep_sweeping(database: Database) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let swept = async { sql::forget_old_interactions(&mut database.connection().await?).await };
        if let Err(error) = swept.await {
            tracing::warn!(%error, "could not forget old interactions");
        }
    }
}
