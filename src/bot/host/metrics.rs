//! The opt-in endpoint: `/health` for a supervisor, and `/metrics` for Prometheus.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::Context;
use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use tokio::net::TcpListener;

use tercio_app::metrics::COMMIT_SECONDS;
use tercio_app::{App, Held};
use tercio_store::Scope;
use tercio_war::War;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Unset without the endpoint, and then nothing is measured.
static METRICS: OnceLock<Metrics> = OnceLock::new();

type Label = [(&'static str, String); 1];

struct Metrics {
    registry: Registry,
    commands: Family<Label, Histogram>,

    shards: Family<Label, Gauge>,
    outbox: Gauge,
    /// The wars that had posts waiting when last seen.
    posting: Mutex<BTreeSet<Scope>>,
}

impl Metrics {
    fn new() -> Self {
        let timing: fn() -> Histogram = || Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
        let (commands, commits, shards) = (
            Family::new_with_constructor(timing),
            timing(),
            Family::default(),
        );
        let mut registry = Registry::with_prefix("tercio");
        registry.register(
            "command_seconds",
            "Time until a reply is delivered",
            commands.clone(),
        );
        registry.register(
            "commit_seconds",
            "Time until a change is durable",
            COMMIT_SECONDS.get_or_init(|| commits).clone(),
        );
        registry.register(
            "shard_connected",
            "1 while a shard is connected",
            shards.clone(),
        );
        let outbox = Gauge::default();
        registry.register("outbox_posts", "Posts waiting to be sent", outbox.clone());
        Self {
            registry,
            commands,
            shards,
            outbox,
            posting: Mutex::default(),
        }
    }

    fn posting(&self) -> MutexGuard<'_, BTreeSet<Scope>> {
        self.posting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn note_command(name: &str, started: Instant) {
    if let Some(metrics) = METRICS.get() {
        let timing = metrics
            .commands
            .get_or_create(&[("command", name.to_owned())]);
        timing.observe(started.elapsed().as_secs_f64());
    }
}

pub fn note_outbox(war: &Held<War>) {
    if let Some(metrics) = METRICS.get() {
        match war.waiting_posts() {
            0 => metrics.posting().remove(&war.scope()),
            _ => metrics.posting().insert(war.scope()),
        };
    }
}

/// Whether each shard of this process has a session whose heartbeats are answered.
pub type Connections = BTreeMap<u32, Arc<AtomicBool>>;

/// What the endpoint looks at.
pub struct Watched {
    pub app: Arc<App>,
    pub connections: Connections,
}

/// Serves in the background.
pub async fn start(address: SocketAddr, watched: Watched) -> anyhow::Result<()> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot serve metrics on {address}"))?;
    println!("Health and metrics: http://{}", listener.local_addr()?);
    METRICS.get_or_init(Metrics::new);
    let routes = Router::new()
        .route("/health", get(health))
        .route("/metrics", get(scrape));
    tokio::spawn(axum::serve(listener, routes.with_state(Arc::new(watched))).into_future());
    Ok(())
}

async fn health(State(watched): State<Arc<Watched>>) -> (StatusCode, String) {
    let mut connections = watched.connections.iter();
    let away = connections.find(|(_, connected)| !connected.load(Ordering::Relaxed));
    let trouble = match (watched.app.store.due(i64::MIN).await, away) {
        (Err(error), _) => error.to_string(),
        (_, Some((shard, _))) => format!("shard {shard} is not connected"),
        _ => return (StatusCode::OK, "ok\n".to_owned()),
    };
    (StatusCode::SERVICE_UNAVAILABLE, trouble + "\n")
}

async fn scrape(State(watched): State<Arc<Watched>>) -> impl IntoResponse {
    let metrics = METRICS.get_or_init(Metrics::new);
    for (shard, connected) in &watched.connections {
        metrics
            .shards
            .get_or_create(&[("shard", shard.to_string())])
            .set(connected.load(Ordering::Relaxed).into());
    }
    let (posting, mut posts) = (metrics.posting().clone(), 0);
    for scope in posting {
        if let Ok(war) = watched.app.wars.hold(scope).await {
            note_outbox(&war);
            posts += war.waiting_posts();
        }
    }
    metrics.outbox.set(posts as i64);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &metrics.registry)
        .expect("a String takes any text");
    ([(header::CONTENT_TYPE, OPEN_METRICS)], text)
}
