//! Gathering a server's roll of honour. Each war keeps its own part, which so follows its undo.

use itertools::Itertools;

use super::{App, Failure};
use tercio_ids::{GuildId, UserId};
use tercio_store::{Scope, StoreError};
use tercio_war::{DEFAULT_WAR, HonourRoll, Honours};

impl App {
    /// Also returns the deleted wars' honours, each with its key. The caller must hold no scope.
    pub async fn honour_roll(
        &self,
        guild: GuildId,
        user: UserId,
    ) -> Result<(HonourRoll, Vec<(u32, Honours)>), Failure> {
        let server = self.servers.hold(Scope::server(guild)).await?;
        let numbers = server.wars.keys().rev().copied().chain([DEFAULT_WAR]);
        let numbers = numbers.collect_vec();
        let deleted = server.honours.iter().rev();
        let deleted = deleted
            .map(|(key, honours)| (*key, honours.clone()))
            .collect_vec();
        drop(server);
        let mut wars = Vec::new();
        for number in numbers {
            match self
                .hold_war(Scope::war(guild, number), Some(user), |_| false)
                .await
            {
                Ok(held) => wars.extend(held.run(|held| held.honours()).await?),
                // A damaged war says so in its own channel.
                Err(Failure::Store(StoreError::Damaged(_))) => {}
                Err(failure) => return Err(failure),
            }
        }
        wars.extend(deleted.iter().map(|(_, honours)| honours.clone()));
        Ok((HonourRoll::of(wars.into_iter()), deleted))
    }
}
