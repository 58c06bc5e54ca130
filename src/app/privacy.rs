//! Taking a user out of every war and log, a page at a time.

use std::sync::Arc;

use itertools::Itertools;
use tokio::sync::Semaphore;

use super::{App, Failure, in_background};
use tercio_ids::{GuildId, UserId};
use tercio_store::table::Tables;
use tercio_store::{Commit, PAGE_ENTRIES, Scope, Snapshot, is_blob};
use tercio_war::{Forgetting, War};

/// A search of every server reads the whole store, so they take turns.
static SEARCHES: Semaphore = Semaphore::const_new(1);

impl App {
    /// Also deletes the user's saved rolls and settings.
    pub async fn forget_everywhere(self: Arc<Self>, user: UserId) -> Result<(), Failure> {
        let busy = |_| Failure::refused("Another removal is under way. Tap again in a minute.");
        let _turn = SEARCHES.try_acquire().map_err(busy)?;
        let withdrawn = self.people.withdraw(Scope::user(user)).await;
        self.store.purge(Scope::user(user)).await?;
        drop(withdrawn);
        self.last_rolls.forget(user);
        in_background(self.forget_among(None, user)).await
    }

    pub async fn forget_in_server(
        self: Arc<Self>,
        guild: GuildId,
        user: UserId,
    ) -> Result<(), Failure> {
        in_background(self.forget_among(Some(guild), user)).await
    }

    async fn forget_among(
        self: Arc<Self>,
        guild: Option<GuildId>,
        user: UserId,
    ) -> Result<(), Failure> {
        for scope in self.store.scopes(guild).await? {
            if scope.is_war() {
                let _worker = self.workers.for_step(scope, Some(user)).await;
                let _withdrawn = self.wars.withdraw(scope).await;
                self.forget_in(scope, user).await?;
            } else if !scope.is_user() {
                let _withdrawn = self.servers.withdraw(scope).await;
                self.forget_in(scope, user).await?;
            }
        }
        Ok(())
    }

    /// The records go last, so that a removal which fails part of the way leaves the user in the
    /// war, where they can see that they must tap again.
    async fn forget_in(&self, scope: Scope, user: UserId) -> Result<(), Failure> {
        let (mut snapshot, _) = self.store.snapshot(scope).await?;
        if scope.is_war() {
            let bytes = snapshot.records.iter().map(|(_, json)| json.len());
            self.wars.make_room(bytes.sum());
        }
        let (forgetting, mut page) = (Forgetting::new(user), std::mem::take(&mut snapshot.log));
        while let Some(oldest) = page.last().map(|entry| entry.number) {
            let edited = page
                .into_iter()
                .filter_map(|stored| forgetting.entry(&stored));
            let log = edited.collect_vec();
            if !log.is_empty() {
                let mut commit = unchanged(&snapshot);
                commit.log = log;
                self.store.commit(commit).await?;
                snapshot.revision += 1;
            }
            page = self.store.history(scope, oldest, PAGE_ENTRIES).await?;
        }
        let commit = records_without(&forgetting, snapshot);
        if !commit.changes.is_empty() {
            self.store.commit(commit).await?;
            self.wakeups.wake(scope);
        }
        Ok(())
    }
}

fn unchanged(snapshot: &Snapshot) -> Commit {
    Commit {
        wake_at: snapshot.wake_at,
        ..Commit::blank(snapshot.scope, snapshot.revision)
    }
}

fn records_without(forgetting: &Forgetting, snapshot: Snapshot) -> Commit {
    let mut commit = unchanged(&snapshot);
    let records = snapshot.records.iter().filter(|(key, _)| !is_blob(key));
    commit
        .changes
        .extend(records.filter_map(|(key, json)| forgetting.record(key, json)));
    // The board may name this user, and the turn may have waited for them alone.
    if snapshot.scope.is_war()
        && !commit.changes.is_empty()
        && let Ok(mut war) = War::from_records(&snapshot.records)
        && commit
            .changes
            .iter()
            .all(|(key, json)| war.put(key, json.as_deref()).is_ok())
    {
        commit.changes.extend(war.redraw_board());
        commit.wake_at = war.wake_at();
    }
    commit
}
