//! Taking one user out of stored data. Their armies stay in the game, without a player.

use serde_json::Value;
use serde_json::value::RawValue;

use super::json::edited;
use crate::log::encode_images;
use crate::upgrade::upgraded;
use crate::{Letter, LogEntry, Room, Settings};
use tercio_ids::UserId;
use tercio_store::table::kind_of;
use tercio_store::{LogRecord, record};

/// Stands where a record must name somebody. It is nobody's id.
const FORGOTTEN: u64 = 1;

/// The edits that take a user out of a scope. Each gives `None` where the user is not found.
pub struct Forgetting {
    user: UserId,
    /// The user's id as text, for which any JSON can be searched without decoding it.
    id: String,
}

impl Forgetting {
    pub fn new(user: UserId) -> Self {
        let id = user.to_string();
        Self { user, id }
    }

    /// The change to a record, which may be its deletion.
    pub fn record(&self, key: &str, json: &str) -> Option<(String, Option<String>)> {
        let json = if self.is_theirs(key, json) {
            None
        } else if key.starts_with("room/") && json.contains(&self.id) {
            let mut room: Room = record::decode(json).ok()?;
            room.show_out(self.user);
            Some(record::encode(&room))
        } else if key == "settings/0" {
            Some(self.settings(&upgraded(key, json).unwrap_or(json.into()))?)
        } else {
            Some(self.without(json)?)
        };
        Some((key.to_owned(), json))
    }

    /// Whether a record goes with the user: one under their id, their request, or a letter of theirs.
    fn is_theirs(&self, key: &str, json: &str) -> bool {
        match kind_of(key) {
            "request" => json.contains(&self.id),
            "letter" => {
                record::decode::<Letter>(json).is_ok_and(|letter| letter.author == Some(self.user))
            }
            _ => key.contains(&self.id),
        }
    }

    /// A forgotten player could come back as a stranger, to join the enemy or roll another army. So a
    /// campaign now takes new players only through a GM.
    fn settings(&self, json: &str) -> Option<String> {
        let edited = self.without(json)?;
        let (Ok(old), Ok(mut new)) = (
            record::decode::<Settings>(json),
            record::decode::<Settings>(&edited),
        ) else {
            return Some(edited);
        };
        new.by_invitation |= old.is_campaign()
            && (old.members.contains_key(&self.user) || old.former_members.contains(&self.user));
        Some(record::encode(&new))
    }

    /// Each before-image is edited by itself, since an edit loses the order of the fields, and the
    /// order of a rulebook's rows matters.
    pub fn entry(&self, stored: &LogRecord) -> Option<LogRecord> {
        let mut texts = stored.before_images.iter().chain([&stored.json]);
        if !texts.any(|json| json.contains(&self.id)) {
            return None;
        }
        let mut images = LogEntry::before_images(stored).ok()?;
        images.retain(|(key, image)| {
            !self.is_theirs(key, image.as_deref().map_or("", RawValue::get))
        });
        for image in images.iter_mut().filter_map(|(_, image)| image.as_mut()) {
            if let Some(edited) = self.without(image.get()) {
                *image = RawValue::from_string(edited).ok()?;
            }
        }
        let mut entry = LogEntry::decode(stored).ok()?;
        entry.changed.retain(|key| !key.contains(&self.id));
        if let Some(edited) = self.without(&record::encode(&entry)) {
            entry = record::decode(&edited).ok()?;
        }
        Some(LogRecord {
            before_images: Some(encode_images(&images)),
            ..entry.record()
        })
    }

    fn without(&self, json: &str) -> Option<String> {
        let (user, id) = (self.user.0, &self.id);
        if !json.contains(id) {
            return None;
        }
        let mention = format!("<@{id}>");
        edited(json, |value| match value {
            Value::Object(fields) => {
                fields.remove(id);
                if let Some(player) = fields.get_mut("player").filter(|player| **player == user) {
                    player.take();
                }
            }
            Value::Array(items) => items.retain(|item| *item != user),
            Value::String(text) => *text = text.replace(&mention, "a former player"),
            number if *number == user => *number = FORGOTTEN.into(),
            _ => {}
        })
    }
}
