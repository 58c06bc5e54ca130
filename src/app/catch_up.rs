//! Where other processes share the store, a copy in memory may be out of date. A command asks
//! once, and the revision in its commit guards against whatever happens afterwards.

use std::time::{Duration, Instant};

use super::{App, Held};
use crate::ids::{ChannelId, GuildId};
use crate::store::{self, Listing, Scope, SharedStore};
use crate::war::{DEFAULT_WAR, Server};

/// A long command, such as an import, checks again rather than have its last commit refused.
const TRUSTED_FOR: Duration = Duration::from_secs(3);

tokio::task_local! {
    static BEGAN: Instant;
}

/// Runs part of a command that `began` then. A copy that was checked since is not checked again.
pub fn within_command<F: Future>(began: Instant, work: F) -> impl Future<Output = F::Output> {
    BEGAN.scope(began, work)
}

pub(super) fn is_still_trusted(checked: Instant) -> bool {
    BEGAN.try_with(|began| *began < checked).unwrap_or(false) && checked.elapsed() < TRUSTED_FOR
}

impl App {
    /// Brings a server and the war of `channel` up to date in one request, where holding one and
    /// then the other would take two. The caller must hold neither.
    pub async fn catch_up(&self, guild: GuildId, channel: ChannelId) -> store::Result<()> {
        // Outside a command, each would be checked again when it is held.
        let (Some(store), Ok(_)) = (self.store.as_shared(), BEGAN.try_with(|began| *began)) else {
            return Ok(());
        };
        let scope = Scope::server(guild);
        let server = self.servers.hold_unchecked(scope).await;
        if server.is_current() {
            return Ok(());
        }
        let Some(revision) = server.known_revision() else {
            return self.load_both(store, server, channel).await;
        };
        let number = server.war_in(channel);
        // Waiting for one war must not keep the server from its others.
        drop(server);

        let war = self.wars.hold_unchecked(Scope::war(guild, number)).await;
        let copies = [(scope.war, Some(revision)), (number, war.known_revision())];
        let asked = Instant::now();
        let mut changed = store.load_changed(guild, &copies).await?;
        // A damaged war is reported to whoever goes on to hold it.
        drop(war.refresh(changed.pop().flatten(), asked).await);
        let server = self.servers.hold_unchecked(scope).await;
        if server.known_revision() == Some(revision) {
            server.refresh(changed.pop().flatten(), asked).await?;
        }
        Ok(())
    }

    /// Only the store knows yet which war the channel plays.
    async fn load_both(
        &self,
        store: &dyn SharedStore,
        server: Held<Server>,
        channel: ChannelId,
    ) -> store::Result<()> {
        let listing = Listing {
            table: Server::WARS,
            holding: channel.to_string(),
            otherwise: DEFAULT_WAR,
        };
        let asked = Instant::now();
        let [(_, own), (scope, listed)] = store.load_with_listed(server.scope(), &listing).await?;
        drop(server.refresh(Some(own), asked).await?);
        let war = self.wars.hold_unchecked(scope).await;
        if war
            .known_revision()
            .is_none_or(|known| known <= listed.revision)
        {
            drop(war.refresh(Some(listed), asked).await);
        }
        Ok(())
    }
}
