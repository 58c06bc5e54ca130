//! Adding a war to a server.

use std::time::Instant;

use super::{App, Failure, Held, Worker};
use tercio_ids::{ChannelId, GuildId, UserId};
use tercio_store::{Loaded, Scope};
use tercio_war::{Server, War, WarListing};

/// A server's turn to add a war, with a thread for that war's first step. The turn keeps the new
/// war's name and number free, so the server's record is not held while the step runs.
pub struct Founding {
    server: Scope,
    pub(super) worker: Worker,
}

/// What a new war is to be called, and the channel that is to play it.
pub(super) struct NewListing {
    name: String,
    channel: ChannelId,
}

impl App {
    /// The caller must hold no scope.
    pub async fn wait_to_found(&self, guild: GuildId, user: UserId) -> Founding {
        let server = Scope::server(guild);
        let worker = self.workers.for_step(server, Some(user)).await;
        Founding { server, worker }
    }

    /// An empty war, whose first step also lists it and has `channel` play it. The store is not
    /// asked about numbers above `highest_war`, as [`App::catch_up`] gave it.
    pub async fn found(
        &self,
        turn: Founding,
        name: String,
        channel: ChannelId,
        highest_war: Option<u32>,
    ) -> Result<Held<War>, Failure> {
        let least = self.servers.hold(turn.server).await?.room_for(&name)?;
        let mut number = least.max(highest_war.unwrap_or(0) + 1);
        // A deleted war keeps its number.
        let mut held = loop {
            let scope = Scope::war(turn.server.guild, number);
            let held = match highest_war {
                Some(_) => self.hold_as_unwritten(scope).await?,
                None => self.wars.hold(scope).await?,
            };
            if held.is_unwritten() {
                break held;
            }
            number += 1;
        };
        held.worker = Some(turn.worker);
        held.listing = Some(NewListing { name, channel });
        Ok(held)
    }

    /// If it has been written after all, the revision in its commit refuses the step.
    async fn hold_as_unwritten(&self, scope: Scope) -> tercio_store::Result<Held<War>> {
        let held = self.wars.hold_unchecked(scope).await;
        let empty = held.is_unwritten().then(Loaded::default);
        held.refresh(empty, Instant::now()).await
    }

    /// The server with `war` added, and yet to be committed. Elsewhere a server is held before its
    /// wars, but whoever holds it never waits for a war that it does not list.
    pub(super) async fn list(
        &self,
        war: Scope,
        new: NewListing,
    ) -> tercio_store::Result<Held<Server>> {
        let mut server = self.servers.hold(Scope::server(war.guild)).await?;
        let listing = WarListing {
            // An import over another war may have taken the name meanwhile.
            name: server.free_name(&new.name),
            ..WarListing::default()
        };
        server.edit().wars.insert(war.war, listing);
        server.edit().bind(new.channel, war.war);
        Ok(server)
    }
}
