//! The connection to Discord, from start-up to shutdown.

mod application;
mod clock;
mod dispatch;
mod logins;
mod registration;
mod shard;
mod socket;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use serenity::all::UserId;
use tokio::sync::watch;
use tokio::task::JoinSet;

pub use application::{Application, POSTING, ROOM_KEEPING, invite_link};
pub use clock::DiscordClock;

use self::dispatch::Dispatcher;
use self::logins::{GatewayAdvice, Logins};
use self::shard::{Shard, ShardGroup};
use super::call::{Data, Handlers};
use super::host::{Shards, metrics};
use super::reply::hints;
use super::rest::RestClient;
use super::timers;
use tercio_app::App;

/// How long a stop waits for the replies under way, which may be maps on a slow line.
const TIME_TO_FINISH: Duration = Duration::from_secs(60);
/// The same after a fault. With a shard's longest outage before it, this stays within 30 seconds.
const TIME_TO_EXIT: Duration = Duration::from_millis(1500);

pub struct Bot {
    data: Arc<Data>,
    group: Arc<ShardGroup>,
    connections: metrics::Connections,
    pub application: Application,
    pub shards: Shards,
}

impl Bot {
    /// Checks the token and the application's settings, and registers the commands.
    pub async fn connect(
        app: Arc<App>,
        handlers: &'static Handlers,
        token: &str,
        api_url: Option<&str>,
        shards: Option<Shards>,
    ) -> anyhow::Result<Self> {
        if let Some(origin) = api_url {
            (reqwest::Url::parse(origin)
                .ok()
                .filter(reqwest::Url::has_host))
            .context("DISCORD_API_URL must be an origin, such as http://127.0.0.1:8080")?;
        }
        let share = rate_share(shards, app.store.as_shared().is_some());
        let rest = Arc::new(RestClient::new(token, api_url, share)?);
        let data = Arc::new(Data {
            app,
            rest: rest.clone(),
            clock: DiscordClock::default(),
            handlers,
        });

        let application: Application = rest.look_up("applications/@me").await?;
        if application.is_unusable() {
            bail!(
                "no command can reach the bot yet. {}",
                application.steps().trim_end()
            );
        }

        let advice: GatewayAdvice = rest.look_up("gateway/bot").await?;
        let shards = shards.unwrap_or(Shards::all(advice.shards));
        let mut commands = (handlers.commands)();
        let ids = registration::register(&rest, &application, &mut commands).await?;
        hints::learn(&commands, &ids);

        let bot = UserId::new(application.id.get());
        let dispatcher = Dispatcher::new(data.clone(), bot, commands).await?;
        let group = ShardGroup {
            url: advice.url,
            token: rest.token().to_owned(),
            total: shards.total,
            logins: Logins::new(rest.clone()),
            dispatcher: Arc::new(dispatcher),
        };
        Ok(Self {
            data,
            group: Arc::new(group),
            connections: (shards.first..=shards.last)
                .map(|shard| (shard, Arc::default()))
                .collect(),
            application,
            shards,
        })
    }

    pub fn rest(&self) -> Arc<RestClient> {
        self.data.rest.clone()
    }

    pub fn watched(&self) -> metrics::Watched {
        metrics::Watched {
            app: self.data.app.clone(),
            connections: self.connections.clone(),
        }
    }

    /// Serves until `stop` or until a shard cannot go on, then lets the commands under way finish.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let timers = tokio::spawn(timers::run(self.data.clone(), self.shards));
        let app = self.data.app.clone();
        let cards = tokio::spawn(async move { app.keep_storing_cards().await });
        let (stopping, mut shards) = (watch::Sender::new(()), JoinSet::new());
        for (id, is_connected) in self.connections {
            let shard = Shard::new(id, self.group.clone(), is_connected);
            let mut stopped = stopping.subscribe();
            shards.spawn(async move { shard.serve(stopped.changed()).await });
        }
        let result = tokio::select! {
            Some(ended) = shards.join_next() => ended.unwrap_or_else(|panic| Err(panic.into())).map(drop),
            error = self.data.app.store.broken() => Err(error.into()),
            error = self.data.rest.token_rejected() => Err(error.into()),
            () = stop => Ok(()),
        };
        drop(stopping);
        let wind_down = async {
            let sockets = shards.join_all().await;
            self.data.app.idle().await;
            self.data.app.store_cards().await;
            for socket in sockets.into_iter().flatten().flatten() {
                socket.log_out().await;
            }
        };
        let patience = if result.is_ok() {
            TIME_TO_FINISH
        } else {
            TIME_TO_EXIT
        };
        if tokio::time::timeout(patience, wind_down).await.is_err() {
            tracing::warn!("stopping with work under way");
        }
        timers.abort();
        cards.abort();
        result
    }
}

/// A process has the part of the rate limit that it has of the shards. On a shared database it has
/// half of that, as the process that replaces it may serve the same shards for a while.
fn rate_share(shards: Option<Shards>, is_store_shared: bool) -> f64 {
    let Shards { first, last, total } = shards.unwrap_or(Shards::all(1));
    let overlap = if is_store_shared { 2 } else { 1 };
    f64::from(last - first + 1) / f64::from(total * overlap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processes_and_their_replacements_stay_within_one_rate_limit() {
        let shares = ["0-4/8", "5-6/8", "7/8"].map(|shards| rate_share(shards.parse().ok(), true));
        assert_eq!(shares.iter().sum::<f64>(), 0.5);
        assert_eq!(rate_share(None, false), 1.0);
    }
}
