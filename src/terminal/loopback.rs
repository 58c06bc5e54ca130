//! The server as a whole: starting it, waiting on the bot, and what a test may see and break.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::serve::ListenerExt;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::gateway::{GatewayFault, HandshakeFault};
use super::interaction::Act;
use super::message::{Message, SentReply};
use super::print::Printer;
use super::rest::{self, Fault};
use super::state::{SharedState, State};
use super::threads::OpenedThread;
use super::world::{Channel, guild_id, user_id};
use super::{Error, LocalTable};

/// How long to wait for what must come. It is far more than Discord allows, so that a busy
/// machine fails no test.
const PATIENCE: Duration = Duration::from_secs(60);
/// How long to wait for what may never come, such as a retry: the time that Discord allows.
pub const GRACE: Duration = Duration::from_secs(3);

/// A Discord on 127.0.0.1 with servers 1 and 2. It stops listening when its last clone is dropped.
#[derive(Debug, Clone)]
pub struct Loopback {
    pub(super) shared: Arc<SharedState>,
    origin: String,
    _server: Arc<JoinSet<std::io::Result<()>>>,
}

impl Loopback {
    pub async fn start() -> std::io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let origin = format!("http://{}", listener.local_addr()?);
        let mut state = State::default();
        state.origin.clone_from(&origin);
        state.world.guilds.extend([1, 2].map(guild_id));
        state.world.channel("general", guild_id(1));
        let shared = Arc::new(SharedState::new(state));
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, rest::router(shared.clone())).into_future());
        Ok(Self {
            shared,
            origin,
            _server: Arc::new(server),
        })
    }

    /// The bot's `DISCORD_API_URL`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The bot's `DISCORD_TOKEN`.
    pub fn token(&self) -> &'static str {
        rest::TOKEN
    }

    /// Waits until a bot has registered its commands and every one of its shards is listening.
    pub async fn ready(&self) -> Result<(), Error> {
        let known = self.shared.change(|state| {
            state.gateway.call_roll();
            state.violations.len()
        });
        let ready = |state: &State| match state.violations.get(known) {
            Some(violation) => Some(Err(Error::Rejected(violation.clone()))),
            None => (state.gateway.all_present() && !state.commands.is_empty()).then_some(Ok(())),
        };
        self.shared
            .until(PATIENCE, ready)
            .await
            .unwrap_or(Err(Error::Unanswered))
    }

    /// A place to type lines. It begins as `gm`, who has Manage Server, in `general` of server 1.
    pub fn table(&self) -> LocalTable {
        LocalTable::new(self.clone())
    }

    pub(super) async fn perform(&self, act: Act) -> Result<SentReply, Error> {
        let id = self.shared.change(|state| state.begin(act));
        self.finished(id).await
    }

    async fn finished(&self, id: u64) -> Result<SentReply, Error> {
        let outcome = |state: &State| {
            let interaction = &state.interactions[&id];
            match &interaction.rejected {
                Some(problem) => Some(Err(Error::Rejected(problem.clone()))),
                None if interaction.is_complete() => Some(Ok(interaction.answer())),
                None if state.gateway.serves(interaction.act.seat.guild) => None,
                None => Some(Err(Error::Unanswered)),
            }
        };
        let news = |state: &State| {
            (state.interactions[&id].faulted || outcome(state).is_some()).then_some(())
        };
        self.shared.until(PATIENCE, news).await;
        let whole = |state: &State| (!state.interactions[&id].may_be_followed_up()).then_some(());
        self.shared.until(GRACE, whole).await;
        self.shared
            .until(GRACE, outcome)
            .await
            .unwrap_or(Err(Error::Unanswered))
    }

    /// Sends the interaction behind a reply again, and gives the bot time to answer it twice.
    pub async fn redeliver(&self, reply: &SentReply) -> Result<SentReply, Error> {
        let responses = |state: &State| state.interactions[&reply.id].responses;
        let before = self.shared.read(responses);
        self.shared.change(|state| state.deliver(reply.id));
        self.shared
            .until(GRACE, |state| (responses(state) > before).then_some(()))
            .await;
        self.finished(reply.id).await
    }

    /// Waits until a reply has `count` messages, as follow-ups come after it is complete.
    pub async fn followed_up(&self, reply: &SentReply, count: usize) -> Result<SentReply, Error> {
        let grown = |state: &State| {
            let reply = state.interactions[&reply.id].answer();
            (reply.messages.len() >= count).then_some(reply)
        };
        self.shared
            .until(PATIENCE, grown)
            .await
            .ok_or(Error::Unanswered)
    }

    /// The messages that the bot has posted by itself, oldest first.
    pub fn posts(&self) -> Vec<Message> {
        self.shared.read(|state| state.posts.clone())
    }

    /// The first such post that holds `text`, waited for if it has yet to come.
    pub async fn post_with(&self, text: &str) -> Result<Message, Error> {
        let found = |state: &State| {
            state
                .posts
                .iter()
                .find(|post| post.text().contains(text))
                .cloned()
        };
        self.shared
            .until(PATIENCE, found)
            .await
            .ok_or(Error::Unanswered)
    }

    /// A message once its content is as `fits` wants it, waited for if that edit has yet to come.
    pub async fn edited(
        &self,
        message: &Message,
        fits: impl Fn(&str) -> bool,
    ) -> Result<Message, Error> {
        let found = |state: &State| {
            let now = state.messages.get(&message.id);
            now.filter(|now| fits(&now.content)).cloned()
        };
        self.shared
            .until(PATIENCE, found)
            .await
            .ok_or(Error::Unanswered)
    }

    /// Every message as it stands now, oldest first, ephemeral ones too.
    pub fn messages(&self) -> Vec<Message> {
        self.shared
            .read(|state| state.messages.values().cloned().collect())
    }

    /// Everyone notified so far, such as `@ann` or `@everyone`.
    pub fn pings(&self) -> Vec<String> {
        self.shared.read(|state| {
            state
                .history
                .iter()
                .flat_map(|message| message.pings.clone())
                .collect()
        })
    }

    /// The threads that the bot has opened, oldest first.
    pub fn threads(&self) -> Vec<OpenedThread> {
        self.shared.read(|state| state.threads.clone())
    }

    pub fn pinned(&self) -> Vec<Message> {
        self.shared.read(|state| {
            state
                .pins
                .iter()
                .map(|id| state.messages[id].clone())
                .collect()
        })
    }

    /// The messages of server 1 that a person can read now, oldest first.
    pub fn seen_by(&self, name: &str) -> Vec<Message> {
        self.shared.read(|state| {
            let is_seen =
                |message: &&Message| state.is_seen(message, user_id(name), Some(guild_id(1)));
            state.messages.values().filter(is_seen).cloned().collect()
        })
    }

    /// Waits until `look` finds something, as it may after any request of the bot.
    pub async fn until<T>(&self, look: impl FnMut() -> Option<T>) -> Result<T, Error> {
        self.shared
            .watch(PATIENCE, look)
            .await
            .ok_or(Error::Unanswered)
    }

    /// As a moderator might.
    pub fn delete_message(&self, message: &Message) {
        _ = self.shared.change(|state| state.delete_message(message.id));
    }

    pub fn set_member(&self, thread: &Channel, name: &str, is_in: bool) {
        _ = self
            .shared
            .change(|state| state.set_member(thread.id, user_id(name), is_in));
    }

    pub fn delete_thread(&self, thread: &Channel) {
        self.shared
            .change(|state| state.threads.retain(|other| other.channel != *thread));
    }

    /// As a long silence would.
    pub fn archive_threads(&self) {
        self.shared.change(|state| {
            for thread in &mut state.threads {
                thread.is_archived = true;
            }
        });
    }

    /// Whether a placeholder stood for this reply at first.
    pub fn was_deferred(&self, reply: &SentReply) -> bool {
        self.shared
            .read(|state| state.interactions[&reply.id].is_deferred())
    }

    /// Every request so far that Discord would have rejected.
    pub fn violations(&self) -> Vec<String> {
        self.shared.read(|state| state.violations.clone())
    }

    /// A reply as the table prints it, without colour: the form for a snapshot.
    pub fn print(&self, reply: &SentReply) -> String {
        self.shared.read(|state| {
            let printer = Printer {
                world: &state.world,
                styled: false,
            };
            reply
                .messages
                .iter()
                .map(|message| printer.message(message))
                .collect()
        })
    }

    /// Fails the next `count` requests whose `METHOD /path` matches the regular expression,
    /// such as `POST /channels` or `callback`.
    pub fn fail_next(&self, count: usize, status: u16, pattern: &str) {
        self.add_fault(count, status, pattern, false);
    }

    /// Like [`Self::fail_next`], but the requests take effect and only their answers are lost.
    pub fn lose_next(&self, count: usize, status: u16, pattern: &str) {
        self.add_fault(count, status, pattern, true);
    }

    /// Waits until no more than `left` of the wished-for failures have yet to happen.
    pub async fn faults_spent(&self, left: usize) {
        let waiting = |state: &State| state.faults.iter().map(|fault| fault.left).sum::<usize>();
        self.shared
            .until(PATIENCE, |state| (waiting(state) <= left).then_some(()))
            .await;
    }

    fn add_fault(&self, left: usize, status: u16, pattern: &str, applied: bool) {
        let status = StatusCode::from_u16(status).expect("a fault needs an HTTP status");
        let pattern = regex::Regex::new(pattern).expect("a fault needs a regular expression");
        self.shared.change(|state| {
            state.faults.push(Fault {
                left,
                status,
                pattern,
                applied,
            })
        });
    }

    /// Strikes a shard's connection, and waits for up to `patience` until it has a new one.
    pub async fn strike(&self, shard: u64, fault: GatewayFault, patience: Duration) -> bool {
        self.shared
            .change(|state| state.gateway.strike(shard, fault));
        let is_back = |state: &State| state.gateway.all_present().then_some(());
        self.shared.until(patience, is_back).await.is_some()
    }

    pub fn fail_handshakes(&self, count: usize, fault: HandshakeFault) {
        let faults = std::iter::repeat_n(fault, count);
        self.shared
            .change(|state| state.gateway.handshake_faults.extend(faults));
    }

    /// For connections that are made from now on.
    pub fn set_heartbeat(&self, milliseconds: u64) {
        self.shared
            .change(|state| state.gateway.heartbeat_ms = Some(milliseconds));
    }

    /// How often shards have logged in, and how often they have resumed.
    pub fn sessions(&self) -> (usize, usize) {
        self.shared
            .read(|state| (state.gateway.logins, state.gateway.resumes))
    }

    /// Counts logins that were made elsewhere towards the day's limit.
    pub fn spend_logins(&self, count: usize) {
        self.shared.change(|state| state.gateway.logins += count);
    }

    /// Dates the interactions that follow this far back.
    pub fn set_lag(&self, lag: Duration) {
        self.shared.change(|state| state.lag = lag);
    }

    /// Overrides these fields of the application's settings.
    pub fn set_application(&self, fields: Value) {
        self.shared.change(|state| state.application = fields);
    }

    /// Each list of commands that was registered, oldest first.
    pub fn registrations(&self) -> Vec<Value> {
        self.shared.read(|state| state.registrations.clone())
    }

    /// Tells the bot from now on that it lacks the permissions with these bits.
    pub fn withhold(&self, permissions: u64) {
        self.shared.change(|state| state.withheld = permissions);
    }

    pub fn delay_downloads(&self, delay: Duration) {
        self.shared.change(|state| state.download_delay = delay);
    }

    pub fn remove_from_guild(&self, number: u32) {
        self.shared
            .change(|state| state.world.guilds.remove(&guild_id(number)));
    }
}
