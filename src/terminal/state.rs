//! What the loopback Discord remembers, and how a message is written.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::gateway::Gateway;
use super::interaction::Interaction;
use super::limits;
use super::message::{Embed, Message, SentFile, SentRow, read};
use super::rest::{ApiError, Fault};
use super::slash::Node;
use super::threads::OpenedThread;
use super::world::{APPLICATION, Channel, LONG_AGO, World, bot_json, merged};

const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;
const EPHEMERAL: u64 = 1 << 6;
const LOADING: u64 = 1 << 7;

static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("<(@&?)!?([0-9]+)>|@everyone|@here").expect("the pattern is valid")
});

/// The state, and a way to wait for it to change.
#[derive(Debug)]
pub struct SharedState {
    state: Mutex<State>,
    changed: watch::Sender<()>,
}

impl SharedState {
    pub fn new(state: State) -> Self {
        Self {
            state: Mutex::new(state),
            changed: watch::Sender::new(()),
        }
    }

    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.state.lock().expect("the loopback panicked"))
    }

    pub fn change<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        let result = act(&mut self.state.lock().expect("the loopback panicked"));
        self.changed.send_replace(());
        result
    }

    /// Waits until `look` finds something, or gives `None` when `patience` runs out.
    pub async fn until<T>(
        &self,
        patience: Duration,
        mut look: impl FnMut(&State) -> Option<T>,
    ) -> Option<T> {
        self.watch(patience, || self.read(&mut look)).await
    }

    /// [`Self::until`], for a `look` that reads the state by itself.
    pub async fn watch<T>(
        &self,
        patience: Duration,
        mut look: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let mut changes = self.changed.subscribe();
        let watch = async {
            loop {
                if let Some(found) = look() {
                    return Some(found);
                }
                changes.changed().await.ok()?;
            }
        };
        tokio::time::timeout(patience, watch).await.ok().flatten()
    }
}

#[derive(Debug, Default)]
pub struct State {
    pub origin: String,
    pub world: World,
    pub gateway: Gateway,
    /// The settings in which the application differs from the usual.
    pub application: Value,
    pub commands: Vec<Node>,
    /// Each list of commands that was registered, oldest first.
    pub registrations: Vec<Value>,
    /// How far in the past the ids of interactions lie.
    pub lag: Duration,
    pub interactions: BTreeMap<u64, Interaction>,
    /// The latest version of each message, oldest message first.
    pub messages: BTreeMap<u64, Message>,
    /// Every version of every message, in the order written.
    pub history: Vec<Message>,
    /// The messages that answer no interaction, as first posted.
    pub posts: Vec<Message>,
    pub nonces: HashMap<String, u64>,
    pub files: HashMap<u64, SentFile>,
    pub threads: Vec<OpenedThread>,
    /// The ids of the pinned messages.
    pub pins: BTreeSet<u64>,
    pub faults: Vec<Fault>,
    /// The permissions that the bot is said to lack.
    pub withheld: u64,
    pub download_delay: Duration,
    pub violations: Vec<String>,
    last_id: u64,
}

/// A message's parts, as a request to create or edit it gives them.
#[derive(Debug, Default)]
pub struct MessageDraft {
    pub body: Value,
    pub files: Vec<SentFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shown {
    content: String,
    embeds: Vec<Embed>,
    components: Vec<SentRow>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AllowedMentions {
    parse: Vec<String>,
    users: Vec<String>,
    roles: Vec<String>,
}

impl State {
    /// A fresh id. As on Discord it carries the time, so that no later run repeats it.
    pub fn snowflake(&mut self) -> u64 {
        let now = (jiff::Timestamp::now().as_millisecond() - DISCORD_EPOCH_MS).unsigned_abs();
        self.last_id = (now << 22).max(self.last_id + 1);
        self.last_id
    }

    pub fn upload(&mut self, name: String, bytes: Bytes) -> SentFile {
        let file = SentFile {
            id: self.snowflake(),
            name,
            bytes,
            alt_text: String::new(),
        };
        self.files.insert(file.id, file.clone());
        file
    }

    /// A message about to be written. Whether only `asker` sees it is settled here, for good.
    pub fn blank(&mut self, channel: Channel, body: &Value, asker: Option<u64>) -> Message {
        let flags = body["flags"].as_u64().unwrap_or(0);
        Message {
            id: self.snowflake(),
            channel,
            viewer: asker.filter(|_| flags & EPHEMERAL != 0),
            content: String::new(),
            embeds: Vec::new(),
            files: Vec::new(),
            pings: Vec::new(),
            edited: false,
            rows: Vec::new(),
            thinking: true,
            wire: json!({"content": "", "embeds": [], "components": []}),
        }
    }

    pub fn message(&self, id: Option<u64>) -> Result<Message, ApiError> {
        let message = id.and_then(|id| self.messages.get(&id));
        message
            .cloned()
            .ok_or(ApiError::unknown(10008, "Unknown Message"))
    }

    /// Applies a create or an edit. What the draft leaves out stays as it was.
    pub fn write(
        &mut self,
        mut message: Message,
        draft: MessageDraft,
    ) -> Result<Message, ApiError> {
        for (key, empty) in [
            ("content", json!("")),
            ("embeds", json!([])),
            ("components", json!([])),
        ] {
            if let Some(given) = draft.body.get(key) {
                message.wire[key] = if given.is_null() {
                    empty
                } else {
                    given.clone()
                };
            }
        }
        if let Some(listed) = draft.body["attachments"].as_array() {
            let listed = listed
                .iter()
                .map(|kept| kept["id"].to_string().replace('"', ""))
                .collect_vec();
            message
                .files
                .retain(|file| listed.contains(&file.id.to_string()));
        }
        for (index, mut file) in draft.files.into_iter().enumerate() {
            let described = draft.body["attachments"][index]["description"].as_str();
            file.alt_text = described.unwrap_or_default().to_owned();
            message.files.push(file);
        }
        let shown: Shown = read(&message.wire)?;
        message.pings = if shown.content == message.content {
            Vec::new()
        } else {
            self.pings(&shown.content, read(&draft.body["allowed_mentions"])?)
        };
        let message = Message {
            content: shown.content,
            embeds: shown.embeds,
            rows: shown.components,
            edited: !message.thinking,
            thinking: false,
            ..message
        };
        limits::message(&message).map_err(ApiError::invalid)?;
        let mentions = MENTION.captures_iter(&message.content);
        let mentioned = mentions.filter_map(|found| found.get(2)?.as_str().parse().ok());
        self.note_message(&message, mentioned);
        self.messages.insert(message.id, message.clone());
        self.history.push(message.clone());
        Ok(message)
    }

    /// Assumes the worst: with no `allowed_mentions`, every mention pings.
    fn pings(&self, content: &str, allowed: Option<AllowedMentions>) -> Vec<String> {
        let allows = |kind: &str, id: &str| {
            allowed.as_ref().is_none_or(|allowed| {
                let mut listed = allowed.users.iter().chain(&allowed.roles);
                allowed.parse.iter().any(|parsed| parsed == kind) || listed.any(|one| one == id)
            })
        };
        let pinged = MENTION.captures_iter(content).filter_map(|found| {
            let Some(id) = found.get(2) else {
                return allows("everyone", "").then(|| found[0].to_owned());
            };
            let kind = if &found[1] == "@&" { "roles" } else { "users" };
            let name = self.world.mention(&found[1], id.as_str().parse().ok()?);
            allows(kind, id.as_str()).then_some(name)
        });
        pinged.unique().collect()
    }

    pub fn file_json(&self, file: &SentFile) -> Value {
        let url = format!("{}/attachments/{}", self.origin, file.id);
        json!({
            "id": file.id.to_string(), "filename": file.name, "size": file.bytes.len(),
            "url": url, "proxy_url": url,
        })
    }

    pub fn message_json(&self, message: &Message) -> Value {
        let files: Vec<_> = message
            .files
            .iter()
            .map(|file| self.file_json(file))
            .collect();
        let flags =
            message.viewer.map_or(0, |_| EPHEMERAL) | if message.thinking { LOADING } else { 0 };
        let envelope = json!({
            "id": message.id.to_string(), "channel_id": message.channel.id.to_string(), "type": 0,
            "author": bot_json(), "application_id": APPLICATION.to_string(), "flags": flags,
            "attachments": files, "timestamp": LONG_AGO, "tts": false, "pinned": self.pins.contains(&message.id),
            "mention_everyone": false, "mentions": [], "mention_roles": [],
        });
        merged(envelope, message.wire.clone())
    }
}
