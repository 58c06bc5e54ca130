//! The connection to Discord, from start-up to shutdown.

mod application;
mod clock;
mod dispatch;
mod logins;
mod shard;
mod socket;
mod startup;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use reqwest::Method;
use serenity::all::{CreateAllowedMentions, Http, HttpBuilder, UserId};
use tokio::sync::watch;
use tokio::task::JoinSet;

pub use application::{Application, PERMISSIONS};

use self::dispatch::Dispatcher;
use self::logins::{GatewayAdvice, Logins};
use self::shard::{Shard, ShardGroup};
use super::call::{Data, Handlers};
use super::host::{Shards, metrics};
use super::reply::hints;
use super::rest::RestClient;
use super::timers;
use crate::app::App;

const HTTP_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Bot {
    data: Arc<Data>,
    rest: RestClient,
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
        // No request could carry such a token, however often it was tried.
        ensure!(
            token.bytes().all(|byte| (b' '..=b'~').contains(&byte)),
            startup::REJECTED_TOKEN
        );
        let client = reqwest::Client::builder().timeout(HTTP_TIMEOUT).build()?;
        let data = Arc::new(Data {
            app,
            client,
            handlers,
        });
        // serenity's limiter ignores the proxy, and keeps a bucket for every interaction for ever.
        let mut http = HttpBuilder::new(token)
            .client(data.client.clone())
            .ratelimiter_disabled(true)
            .default_allowed_mentions(CreateAllowedMentions::new());
        if let Some(origin) = api_url {
            (reqwest::Url::parse(origin)
                .ok()
                .filter(reqwest::Url::has_host))
            .context("DISCORD_API_URL must be an origin, such as http://127.0.0.1:8080")?;
            http = http.proxy(origin.trim_end_matches('/'));
        }
        let rest = RestClient {
            client: data.client.clone(),
            http: Arc::new(http.build()),
        };

        let application: Application =
            startup::ask(&rest, Method::GET, "applications/@me", None).await?;
        if application.is_unusable() {
            bail!(
                "no command can reach the bot yet. {}",
                application.steps().trim_end()
            );
        }
        rest.http.set_application_id(application.id);
        let advice: GatewayAdvice = startup::ask(&rest, Method::GET, "gateway/bot", None).await?;
        let shards = shards.unwrap_or(Shards::all(advice.shards));
        let mut commands = (handlers.commands)();
        let ids = startup::register(&rest, &application, &mut commands).await?;
        hints::learn(&commands, &ids);

        let bot = UserId::new(application.id.get());
        let dispatcher = Dispatcher::new(data.clone(), rest.clone(), bot, commands).await?;
        let group = ShardGroup {
            url: advice.url,
            token: rest.http.token().to_owned(),
            total: shards.total,
            logins: Logins::new(rest.clone()),
            dispatcher: Arc::new(dispatcher),
        };
        Ok(Self {
            data,
            rest,
            group: Arc::new(group),
            connections: (shards.first..=shards.last)
                .map(|shard| (shard, Arc::default()))
                .collect(),
            application,
            shards,
        })
    }

    pub fn http(&self) -> Arc<Http> {
        self.rest.http.clone()
    }

    pub fn watched(&self) -> metrics::Watched {
        metrics::Watched {
            app: self.data.app.clone(),
            connections: self.connections.clone(),
        }
    }

    /// Serves until `stop` or until a shard cannot go on, then lets the commands under way finish.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let timers = tokio::spawn(timers::run(self.data.clone(), self.rest, self.shards));
        let (stopping, mut shards) = (watch::Sender::new(()), JoinSet::new());
        for (id, is_connected) in self.connections {
            let shard = Shard::new(id, self.group.clone(), is_connected);
            let mut stopped = stopping.subscribe();
            shards.spawn(async move { shard.serve(stopped.changed()).await });
        }
        let result = tokio::select! {
            Some(ended) = shards.join_next() => ended.unwrap_or_else(|panic| Err(panic.into())).map(drop),
            error = self.data.app.store.broken() => Err(error.into()),
            () = stop => Ok(()),
        };
        drop(stopping);
        let wind_down = async {
            let sockets = shards.join_all().await;
            self.data.app.idle().await;
            for socket in sockets.into_iter().flatten().flatten() {
                socket.log_out().await;
            }
        };
        if tokio::time::timeout(Duration::from_secs(5), wind_down)
            .await
            .is_err()
        {
            tracing::warn!("stopping with work under way");
        }
        timers.abort();
        result
    }
}
