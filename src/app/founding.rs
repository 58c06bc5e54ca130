//! Adding a war to a server.

use super::{App, Failure, Held, Worker};
use crate::ids::{ChannelId, GuildId, UserId};
use crate::store::Scope;
use crate::war::{War, WarListing};

/// A server's turn to add a war, with a thread for that war's first step. The turn keeps the new
/// war's name and number free, so the server's record is not held while the step runs.
pub struct Founding {
    server: Scope,
    pub(super) worker: Worker,
}

impl App {
    /// The caller must hold no scope.
    pub async fn wait_to_found(&self, guild: GuildId, user: UserId) -> Founding {
        let server = Scope::server(guild);
        let worker = self.workers.for_step(server, Some(user)).await;
        Founding { server, worker }
    }

    /// Hands a new war to `first_step`, and once that is committed has `channel` play it.
    pub async fn found<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        turn: Founding,
        name: &str,
        channel: ChannelId,
        first_step: impl FnOnce(Held<War>) -> F,
    ) -> Result<T, Failure> {
        let mut number = self.servers.hold(turn.server).await?.room_for(name)?;
        // The war is committed before its listing, so a crash between the two can leave one unlisted.
        let mut held = loop {
            match self
                .wars
                .hold(Scope::war(turn.server.guild, number))
                .await?
            {
                held if held.is_unwritten() => break held,
                _ => number += 1,
            }
        };
        held.worker = Some(turn.worker.clone());
        let outcome = first_step(held).await?;

        let mut server = self.servers.hold(turn.server).await?;
        let listing = WarListing {
            // An import over another war may have taken the name meanwhile.
            name: server.free_name(name),
            ..WarListing::default()
        };
        server.edit().wars.insert(number, listing);
        server.edit().bind(channel, number);
        server.commit(None).await?;
        Ok(outcome)
    }
}
