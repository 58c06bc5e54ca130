//! The routes for threads, their members and pins, and who can read a private thread.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::message::Message;
use super::rest::ApiError;
use super::state::State;
use super::world::{Channel, is_private_thread, merged};

const PRIVATE_THREAD: u64 = 12;
pub const CREATE_PRIVATE_THREADS: u64 = 1 << 36;
pub const PIN_MESSAGES: u64 = 1 << 51;

/// A thread that the bot has opened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenedThread {
    /// Its path keeps the name that it was opened with.
    pub channel: Channel,
    pub name: String,
    /// The idle minutes after which it is archived.
    pub idle_minutes: Option<u64>,
    pub is_archived: bool,
    /// Besides the bot.
    pub members: BTreeSet<u64>,
}

impl State {
    pub fn require_permission(&self, permission: u64) -> Result<(), ApiError> {
        if self.withheld & permission == 0 {
            Ok(())
        } else {
            Err(ApiError::of(StatusCode::FORBIDDEN))
        }
    }

    /// The private threads of an earlier run are gone, as its messages are.
    pub fn thread(&mut self, id: u64) -> Result<&mut OpenedThread, ApiError> {
        let mut threads = self.threads.iter_mut().rev();
        let thread = threads.find(|thread| thread.channel.id == id);
        thread.ok_or(ApiError::unknown(10003, "Unknown Channel"))
    }

    pub fn may_read(&self, channel: &Channel, user: u64) -> bool {
        let has_them = |thread: &OpenedThread| {
            thread.channel.id == channel.id && thread.members.contains(&user)
        };
        !channel.is_private() || self.threads.iter().any(has_them)
    }

    pub fn is_seen(&self, message: &Message, user: u64, guild: Option<u64>) -> bool {
        message.is_seen_by(user, guild) && self.may_read(&message.channel, user)
    }

    pub fn active_threads(&self) -> Value {
        let active = self.threads.iter().filter(|thread| !thread.is_archived);
        let threads = active.map(|thread| {
            let is_there = |message: &&Message| message.channel == thread.channel;
            let counts = json!({
                "name": thread.name, "member_count": thread.members.len() + 1,
                "message_count": self.messages.values().filter(is_there).count(),
            });
            merged(thread.channel.json(), counts)
        });
        let threads: Value = threads.collect();
        // The bot is a member of each, and a membership has its thread's id.
        json!({"members": threads, "threads": threads})
    }

    pub fn open_thread(&mut self, parent: u64, body: &Value) -> Result<Value, ApiError> {
        let parent = self.world.channel_by_id(parent);
        let name = body["name"]
            .as_str()
            .filter(|name| (1..=100).contains(&name.chars().count()));
        let (Some(name), Some(guild), None) = (name, parent.guild, parent.parent) else {
            return Err(ApiError::invalid(
                "a thread needs a short name and a text channel".to_owned(),
            ));
        };
        let path = format!("{}/{name}", parent.path);
        let channel = if body["type"] == PRIVATE_THREAD {
            self.require_permission(CREATE_PRIVATE_THREADS)?;
            let serial = self.snowflake();
            self.world.private_thread(&parent, path, serial)
        } else {
            self.world.channel(&path, guild)
        };
        self.threads.push(OpenedThread {
            channel: channel.clone(),
            name: name.to_owned(),
            idle_minutes: body["auto_archive_duration"].as_u64(),
            is_archived: false,
            members: BTreeSet::new(),
        });
        Ok(channel.json())
    }

    pub fn change_thread(&mut self, id: u64, body: &Value) -> Result<Value, ApiError> {
        let thread = self.thread(id)?;
        thread.is_archived = body["archived"].as_bool().unwrap_or(thread.is_archived);
        thread.idle_minutes = body["auto_archive_duration"]
            .as_u64()
            .or(thread.idle_minutes);
        if let Some(name) = body["name"].as_str() {
            name.clone_into(&mut thread.name);
        }
        Ok(thread.channel.json())
    }

    pub fn set_member(&mut self, id: u64, user: u64, is_in: bool) -> Result<Value, ApiError> {
        let thread = self.thread(id)?;
        if thread.is_archived {
            return Err(ApiError::bad_request(50083, "Thread is archived"));
        }
        if is_in {
            thread.members.insert(user);
        } else {
            thread.members.remove(&user);
        }
        Ok(Value::Null)
    }

    /// A message reopens its thread. The table assumes the worst, which is that any mention in its
    /// content adds that user to a private one.
    pub fn note_message(&mut self, message: &Message, mentioned: impl Iterator<Item = u64>) {
        if is_private_thread(message.channel.id)
            && message.viewer.is_none()
            && let Ok(thread) = self.thread(message.channel.id)
        {
            thread.is_archived = false;
            thread.members.extend(mentioned);
        }
    }

    pub fn set_pinned(&mut self, id: u64, is_pinned: bool) -> Result<Value, ApiError> {
        self.message(Some(id))?;
        self.require_permission(PIN_MESSAGES)?;
        if is_pinned {
            self.pins.insert(id);
        } else {
            self.pins.remove(&id);
        }
        Ok(Value::Null)
    }

    pub fn delete_message(&mut self, id: u64) -> Result<Value, ApiError> {
        self.message(Some(id))?;
        self.messages.remove(&id);
        self.pins.remove(&id);
        Ok(Value::Null)
    }
}
