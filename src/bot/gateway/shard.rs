//! Keeping one shard connected, or saying why that cannot be done.
//!
//! serenity's own runner cannot do this. It hides most close codes, spins on a closed socket without
//! yielding its thread, and connects with no time limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::anyhow;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serenity::constants::Opcode;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::dispatch::Dispatcher;
use super::logins::Logins;
use super::socket::{Disconnect, GatewayMessage, Remedy, Socket};

/// How long a shard may be away. It leaves the process time to end within 30 seconds.
const LONGEST_OUTAGE: Duration = Duration::from_secs(28);
/// For each half of a handshake: until Discord's greeting, and from there until the session begins.
const HANDSHAKE: Duration = Duration::from_secs(6);
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);
/// After this many attempts a session is given up for a new one.
const RESUME_ATTEMPTS: u32 = 3;

/// What the shards of a process share.
pub struct ShardGroup {
    pub url: String,
    pub token: String,
    pub total: u32,
    pub logins: Logins,
    pub dispatcher: Arc<Dispatcher>,
}

#[derive(Deserialize)]
struct Session {
    session_id: String,
    resume_gateway_url: String,
    guilds: Vec<IgnoredAny>,
}

pub struct Shard {
    id: u32,
    group: Arc<ShardGroup>,
    is_connected: Arc<AtomicBool>,
    socket: Option<Socket>,
    session: Option<Session>,
    sequence: Option<u64>,
    next_attempt: Instant,
}

impl Shard {
    pub fn new(id: u32, group: Arc<ShardGroup>, is_connected: Arc<AtomicBool>) -> Self {
        Self {
            id,
            group,
            is_connected,
            socket: None,
            session: None,
            sequence: None,
            next_attempt: Instant::now(),
        }
    }

    /// Serves until the shard cannot go on, or until `stop`, when it hands over its connection.
    pub async fn serve(mut self, stop: impl Future) -> anyhow::Result<Option<Socket>> {
        let ended = format!("shard {} cannot go on", self.id);
        tokio::select! {
            Err(error) = self.stay_connected() => Err(error.context(ended)),
            _ = stop => Ok(self.socket),
        }
    }

    async fn stay_connected(&mut self) -> anyhow::Result<()> {
        let mut patience = LONGEST_OUTAGE;
        loop {
            let socket = self.connect_within(patience).await?;
            let socket = self.socket.insert(socket);
            self.is_connected.store(true, Ordering::Relaxed);
            let lost = loop {
                match socket.next_event(&mut self.sequence).await {
                    Ok(event) if is_interaction(&event) => self.group.dispatcher.live(&event),
                    Ok(_) => {}
                    Err(lost) => break lost,
                }
            };
            self.is_connected.store(false, Ordering::Relaxed);
            self.socket = None;
            self.note(&lost)?;
            patience = LONGEST_OUTAGE - lost.unnoticed;
        }
    }

    async fn connect_within(&mut self, patience: Duration) -> anyhow::Result<Socket> {
        let mut deadline = Instant::now() + patience;
        let mut cause = "the gateway did not answer".to_owned();
        for attempt in 0.. {
            if attempt == RESUME_ATTEMPTS {
                self.session = None;
            }
            if self.session.is_none() {
                // A new process would have to wait for the other shards' logins too.
                let (turn, behind_others) = self.group.logins.take_turn();
                self.next_attempt = turn;
                deadline += behind_others;
            }
            match timeout_at(deadline, self.connect(attempt)).await {
                Ok(Ok(socket)) => return Ok(socket),
                Ok(Err(lost)) => {
                    self.note(&lost)?;
                    cause = lost.cause;
                }
                Err(_) => break,
            }
        }
        let seconds = LONGEST_OUTAGE.as_secs();
        Err(anyhow!(
            "it has had no connection to Discord's gateway for {seconds} seconds: {cause}"
        ))
    }

    async fn connect(&mut self, attempt: u32) -> Result<Socket, Disconnect> {
        sleep_until(self.next_attempt).await;
        self.next_attempt = Instant::now() + BETWEEN_ATTEMPTS;
        let group = self.group.clone();
        let (url, op, request) = match &self.session {
            Some(session) => {
                // The session's own host may be what has failed.
                let url = if attempt == 0 {
                    &session.resume_gateway_url
                } else {
                    &group.url
                };
                let resume = json!({
                    "token": group.token, "session_id": session.session_id, "seq": self.sequence,
                });
                (url, Opcode::Resume, resume)
            }
            None => {
                in_time("the count of logins", group.logins.check()).await?;
                self.sequence = None;
                let identify = json!({
                    "token": group.token, "intents": 0, "shard": [self.id, group.total],
                    "properties": {"os": std::env::consts::OS, "browser": "tercio", "device": "tercio"},
                });
                (&group.url, Opcode::Identify, identify)
            }
        };
        let mut socket = in_time("the gateway's greeting", Socket::open(url)).await?;
        if let Some(date) = socket.date {
            group.dispatcher.data.clock.observe(date);
        }
        socket.send(op, request).await?;
        in_time("the session", self.await_session(&mut socket)).await?;
        Ok(socket)
    }

    async fn await_session(&mut self, socket: &mut Socket) -> Result<(), Disconnect> {
        loop {
            let event = socket.next_event(&mut self.sequence).await?;
            match event.event.as_deref() {
                Some("READY") => {
                    let servers = self.session.insert(event.data()?).guilds.len();
                    tracing::info!(shard = self.id, servers, "connected");
                    return Ok(());
                }
                Some("RESUMED") => {
                    tracing::info!(shard = self.id, "resumed");
                    return Ok(());
                }
                _ if is_interaction(&event) => self.group.dispatcher.replayed(&event),
                _ => {}
            }
        }
    }

    /// Fails if the shard must not try again.
    fn note(&mut self, lost: &Disconnect) -> anyhow::Result<()> {
        match lost.remedy {
            Remedy::Resume => {}
            Remedy::LogIn => self.session = None,
            Remedy::Exit => return Err(anyhow!("{}", lost.cause)),
        }
        tracing::warn!(shard = self.id, "reconnecting, as {}", lost.cause);
        Ok(())
    }
}

fn is_interaction(event: &GatewayMessage) -> bool {
    event.event.as_deref() == Some("INTERACTION_CREATE")
}

async fn in_time<T>(
    awaited: &str,
    step: impl Future<Output = Result<T, Disconnect>>,
) -> Result<T, Disconnect> {
    timeout(HANDSHAKE, step).await.unwrap_or_else(|_| {
        let cause = format!("{awaited} did not come within {HANDSHAKE:?}");
        Err(Disconnect::new(Remedy::Resume, cause))
    })
}
