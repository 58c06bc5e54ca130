//! The servers, channels, people and roles at the table, and their wire format.
//!
//! Each springs up when first named. Its id follows from its name, so a data folder can be reused.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde_json::{Value, json};

pub const APPLICATION: u64 = 900_000_000_000_000_001;
pub const LONG_AGO: &str = "2024-01-01T00:00:00Z";

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const MANAGE_GUILD: u64 = 1 << 5;
/// View, send, embed, attach, read history, use commands, create threads and send in them.
pub const EVERYDAY: u64 =
    1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 16 | 1 << 31 | 1 << 35 | 1 << 36 | 1 << 38;

const FIRST_GUILD: u64 = 200_000_000_000;
const SPELLED_IDS: u64 = 100_000_000_000_000_000;
const HASHED_IDS: u64 = 3 * SPELLED_IDS;
const PRIVATE_THREAD_IDS: Range<u64> = 5 * SPELLED_IDS..6 * SPELLED_IDS;
const LONGEST_SPELLED: usize = 11;

/// The id of the server that `guild=N` names. Consecutive servers land on consecutive shards.
pub fn guild_id(number: u32) -> u64 {
    (FIRST_GUILD + u64::from(number)) << 22
}

/// The id of a person. A short name is spelled out in base 36, so that a mention in a saved war
/// still reads as that name in a later run.
pub fn user_id(name: &str) -> u64 {
    let name = name.to_lowercase();
    let spellable = name.len() <= LONGEST_SPELLED && name.starts_with(char::is_alphabetic);
    match u64::from_str_radix(&name, 36) {
        Ok(number) if spellable => SPELLED_IDS + number,
        _ => hashed_id(&format!("user {name}")),
    }
}

fn spelled_name(id: u64) -> Option<String> {
    let number = (SPELLED_IDS + 1..HASHED_IDS)
        .contains(&id)
        .then(|| id - SPELLED_IDS);
    let digits: Vec<char> = std::iter::successors(number, |n| (*n >= 36).then(|| n / 36))
        .filter_map(|n| char::from_digit((n % 36) as u32, 36))
        .collect();
    number.map(|_| digits.iter().rev().collect())
}

/// FNV-1a, as the standard hasher may change between Rust releases.
pub fn hashed_id(key: &str) -> u64 {
    let hash = key.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    HASHED_IDS + (hash >> 8)
}

/// The id tells, so that one from an earlier run is never taken for a channel that all can read.
pub fn is_private_thread(id: u64) -> bool {
    PRIVATE_THREAD_IDS.contains(&id)
}

/// The fields of both objects.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

pub fn user_json(id: u64, name: &str) -> Value {
    json!({"id": id.to_string(), "username": name, "discriminator": "0", "bot": id == APPLICATION})
}

pub fn bot_json() -> Value {
    user_json(APPLICATION, "Tercio")
}

pub fn role_json(id: u64, name: &str) -> Value {
    json!({
        "id": id.to_string(), "name": name, "color": 0, "colors": {"primary_color": 0},
        "hoist": false, "managed": false, "mentionable": true, "position": 0, "flags": 0,
        "permissions": EVERYDAY.to_string(),
    })
}

pub fn guild_json(id: u64) -> Value {
    json!({
        "id": id.to_string(), "name": "The table", "owner": false, "features": [],
        "permissions": EVERYDAY.to_string(),
    })
}

/// A person, and their standing where they sit.
#[derive(Debug, Clone)]
pub struct Seat {
    pub name: String,
    /// The server's id, or `None` in a direct message.
    pub guild: Option<u64>,
    pub permissions: u64,
    pub roles: Vec<u64>,
}

impl Seat {
    pub fn user(&self) -> u64 {
        user_id(&self.name)
    }

    pub fn member_json(&self) -> Value {
        let roles: Vec<_> = self.roles.iter().map(u64::to_string).collect();
        json!({
            "user": user_json(self.user(), &self.name), "roles": roles, "joined_at": LONG_AGO,
            "permissions": self.permissions.to_string(), "deaf": false, "mute": false, "flags": 0,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Channel {
    pub id: u64,
    /// `general`, `general/siege` for a thread, or `@ann` for direct messages.
    pub path: String,
    pub guild: Option<u64>,
    pub parent: Option<u64>,
    pub recipient: Option<u64>,
}

impl Channel {
    pub fn is_private(&self) -> bool {
        is_private_thread(self.id)
    }

    fn name(&self) -> &str {
        self.path
            .split_once('/')
            .map_or(&self.path, |(_, thread)| thread)
    }

    pub(super) fn json(&self) -> Value {
        let id = self.id.to_string();
        let Some(guild) = self.guild else {
            let recipient = user_json(self.recipient.unwrap_or(APPLICATION), &self.path[1..]);
            return json!({"id": id, "type": 1, "recipients": [recipient]});
        };
        let text = json!({
            "id": id, "type": 0, "name": self.name(), "guild_id": guild.to_string(),
            "position": 0, "flags": 0, "permission_overwrites": [],
        });
        let Some(parent) = self.parent else {
            return text;
        };
        let metadata = json!({"archived": false, "locked": false, "auto_archive_duration": 1440});
        let kind = if self.is_private() { 12 } else { 11 };
        merged(
            text,
            json!({"type": kind, "parent_id": parent.to_string(), "thread_metadata": metadata}),
        )
    }
}

#[derive(Debug, Default)]
pub struct World {
    /// The servers that the bot is in.
    pub guilds: BTreeSet<u64>,
    pub channels: HashMap<u64, Channel>,
    seats: HashMap<(Option<u64>, u64), Seat>,
    users: HashMap<u64, String>,
    roles: HashMap<u64, String>,
}

impl World {
    pub fn seat(&mut self, name: &str, guild: Option<u64>) -> &mut Seat {
        let user = user_id(name);
        self.users.insert(user, name.to_owned());
        self.seats.entry((guild, user)).or_insert_with(|| Seat {
            name: name.to_owned(),
            guild,
            permissions: EVERYDAY,
            roles: Vec::new(),
        })
    }

    pub fn role(&mut self, name: &str, guild: u64) -> u64 {
        let id = role_id(name, guild);
        self.roles.insert(id, name.to_owned());
        id
    }

    pub fn channel(&mut self, path: &str, guild: u64) -> Channel {
        let path = path.trim_start_matches('#');
        let named = self.channels.values().filter(|known| {
            known.is_private()
                && known.guild == Some(guild)
                && known.path.eq_ignore_ascii_case(path)
        });
        if let Some(newest) = named.max_by_key(|known| known.id) {
            return newest.clone();
        }
        let parent = path
            .split_once('/')
            .map(|(parent, _)| self.channel(parent, guild).id);
        self.keep(Channel {
            id: hashed_id(&format!("channel {guild} {path}")),
            path: path.to_owned(),
            guild: Some(guild),
            parent,
            recipient: None,
        })
    }

    /// `serial` is a snowflake, whose time makes the id new.
    pub fn private_thread(&mut self, parent: &Channel, path: String, serial: u64) -> Channel {
        let millisecond = PRIVATE_THREAD_IDS.start + (serial >> 22 << 10);
        let id = (millisecond..).find(|id| !self.channels.contains_key(id));
        self.keep(Channel {
            id: id.unwrap_or(millisecond),
            path,
            guild: parent.guild,
            parent: Some(parent.id),
            recipient: None,
        })
    }

    pub fn direct_channel(&mut self, name: &str) -> Channel {
        let user = user_id(name);
        self.keep(Channel {
            id: hashed_id(&format!("direct {user}")),
            path: format!("@{name}"),
            guild: None,
            parent: None,
            recipient: Some(user),
        })
    }

    /// A saved war may post to a channel that nobody has named in this run.
    pub fn channel_by_id(&self, id: u64) -> Channel {
        let unnamed = || Channel {
            id,
            path: "elsewhere".to_owned(),
            guild: Some(guild_id(1)),
            parent: None,
            recipient: None,
        };
        self.channels.get(&id).cloned().unwrap_or_else(unnamed)
    }

    fn keep(&mut self, channel: Channel) -> Channel {
        self.channels.insert(channel.id, channel.clone());
        channel
    }

    pub fn user_name(&self, id: u64) -> Option<String> {
        self.users.get(&id).cloned().or_else(|| spelled_name(id))
    }

    /// How Discord shows the mention `<{sigil}{id}>`.
    pub fn mention(&self, sigil: &str, id: u64) -> String {
        let name = match sigil {
            "#" => self
                .channels
                .get(&id)
                .map(|channel| channel.name().to_owned()),
            "@&" => self.roles.get(&id).cloned(),
            _ => self.user_name(id),
        };
        format!("{}{}", &sigil[..1], name.as_deref().unwrap_or("unknown"))
    }
}

fn role_id(name: &str, guild: u64) -> u64 {
    match name {
        "everyone" => guild,
        _ => hashed_id(&format!("role {guild} {name}")),
    }
}
