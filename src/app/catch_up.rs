//! Where other processes share the store, a copy in memory may be out of date. A command asks
//! once, and the revision in its commit guards against whatever happens afterwards.

use std::time::{Duration, Instant};

use super::{App, Held};
use tercio_ids::{ChannelId, GuildId};
use tercio_store::{CheckedScope, Listing, RecentHistory, Scope, SharedStore};
use tercio_war::{DEFAULT_WAR, Server};

/// A long command, such as an import, checks again rather than have its last commit refused.
const TRUSTED_FOR: Duration = Duration::from_secs(3);

tokio::task_local! {
    static BEGAN: Instant;
}

/// Runs part of a command that `began` then. A copy that was checked since is not checked again.
pub fn within_command<F: Future>(began: Instant, work: F) -> impl Future<Output = F::Output> {
    BEGAN.scope(began, work)
}

/// For work that the running command hands to another task.
pub(super) fn within_this_command<F: Future>(work: F) -> impl Future<Output = F::Output> {
    within_command(BEGAN.try_get().unwrap_or_else(|_| Instant::now()), work)
}

pub(super) fn is_still_trusted(checked: Instant) -> bool {
    BEGAN.try_with(|began| *began < checked).unwrap_or(false) && checked.elapsed() < TRUSTED_FOR
}

/// What a shared store sent along with a server and its war.
pub struct CaughtUp {
    /// For [`Held::with_history`].
    pub history: RecentHistory,
    /// For [`App::found`].
    pub highest_war: u32,
}

impl App {
    /// Brings a server and the war of `channel` up to date in one request, where holding one and
    /// then the other would take two. That also brings the war's newest `entries`, and the
    /// `second_war` of a command that needs two, if the server is in memory to name it.
    /// The caller must hold no scope.
    pub async fn catch_up(
        &self,
        guild: GuildId,
        channel: ChannelId,
        entries: usize,
        second_war: impl FnOnce(&Server) -> Option<u32>,
    ) -> tercio_store::Result<Option<CaughtUp>> {
        // Outside a command, each would be checked again when it is held.
        let (Some(store), Ok(_)) = (self.store.as_shared(), BEGAN.try_with(|began| *began)) else {
            return Ok(None);
        };
        let scope = Scope::server(guild);
        let server = self.servers.hold_unchecked(scope).await;
        if server.is_current() {
            return Ok(None);
        }
        let Some(revision) = server.known_revision() else {
            return self
                .load_both(store, server, channel, entries)
                .await
                .map(Some);
        };
        let number = server.war_in(channel);
        let second = second_war(&server).filter(|second| *second != number);
        // Waiting for one war must not keep the server from its others.
        drop(server);

        let mut copies = vec![(scope.war, Some(revision))];
        if let Some(second) = second {
            let held = self.wars.hold_unchecked(Scope::war(guild, second)).await;
            copies.push((second, held.known_revision()));
        }
        let war = self.wars.hold_unchecked(Scope::war(guild, number)).await;
        copies.push((number, war.known_revision()));
        let asked = Instant::now();
        let mut found = store.load_changed(guild, &copies, entries).await?;
        let listed = found.pop().expect("a row for each scope");
        // A damaged war is reported to whoever goes on to hold it.
        drop(war.refresh(listed.loaded, asked).await);
        for ((number, known), checked) in copies.into_iter().zip(found) {
            if number == scope.war {
                self.servers
                    .refresh_unless_moved(scope, known, checked.loaded, asked)
                    .await?;
            } else {
                let second = Scope::war(guild, number);
                drop(
                    self.wars
                        .refresh_unless_moved(second, known, checked.loaded, asked)
                        .await,
                );
            }
        }
        Ok(Some(CaughtUp {
            history: listed.history,
            highest_war: listed.highest_war,
        }))
    }

    /// Only the store knows yet which war the channel plays.
    async fn load_both(
        &self,
        store: &dyn SharedStore,
        server: Held<Server>,
        channel: ChannelId,
        entries: usize,
    ) -> tercio_store::Result<CaughtUp> {
        let listing = Listing {
            table: Server::WARS,
            holding: channel.to_string(),
            otherwise: DEFAULT_WAR,
        };
        let asked = Instant::now();
        let found = store
            .load_with_listed(server.scope(), &listing, entries)
            .await?;
        let [own, listed]: [CheckedScope; 2] = found.try_into().expect("a row for each scope");
        drop(server.refresh(own.loaded, asked).await?);
        let war = self.wars.hold_unchecked(listed.history.scope).await;
        if war
            .known_revision()
            .is_none_or(|known| known <= listed.history.revision)
        {
            drop(war.refresh(listed.loaded, asked).await);
        }
        Ok(CaughtUp {
            history: listed.history,
            highest_war: listed.highest_war,
        })
    }
}
