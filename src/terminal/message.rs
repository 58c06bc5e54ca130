//! What the bot has sent, in the shape that a test or the printer reads.

use std::fmt;
use std::sync::LazyLock;

use axum::body::Bytes;
use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::world::Channel;

pub const BUTTON: u8 = 2;
pub const STRING_SELECT: u8 = 3;
pub const TEXT_INPUT: u8 = 4;

/// Reads wire JSON, in which a null means the same as a missing field.
pub fn read<T: DeserializeOwned>(wire: &Value) -> Result<T, serde_json::Error> {
    fn without_nulls(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(without_nulls).collect(),
            Value::Object(fields) => (fields.iter())
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key.clone(), without_nulls(value)))
                .collect(),
            plain => plain.clone(),
        }
    }
    serde_json::from_value(without_nulls(wire))
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Embed {
    pub title: String,
    pub description: String,
    pub fields: Vec<SentField>,
    pub color: Option<u32>,
    author: EmbedPart,
    footer: EmbedPart,
    image: EmbedPart,
    thumbnail: EmbedPart,
}

/// An embed's author, footer or picture, each of which is an object with one field that matters.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
struct EmbedPart {
    #[serde(default, alias = "name", alias = "url")]
    text: String,
}

impl Embed {
    pub fn author(&self) -> &str {
        &self.author.text
    }

    pub fn footer(&self) -> &str {
        &self.footer.text
    }

    /// The addresses of the embed's image and thumbnail, such as `attachment://map.png`.
    pub fn pictures(&self) -> impl Iterator<Item = &str> {
        [&*self.image.text, &*self.thumbnail.text]
            .into_iter()
            .filter(|url| !url.is_empty())
    }

    /// Every piece of the embed's text, in reading order.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let fields = self
            .fields
            .iter()
            .flat_map(|field| [&*field.name, &*field.value]);
        [self.author(), &self.title, &self.description]
            .into_iter()
            .chain(fields)
            .chain([self.footer()])
            .filter(|text| !text.is_empty())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SentField {
    pub name: String,
    pub value: String,
    pub inline: bool,
}

/// A button, a select or a modal's text input.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Component {
    #[serde(rename = "type")]
    pub kind: u8,
    pub custom_id: String,
    pub label: String,
    pub placeholder: String,
    pub disabled: bool,
    pub style: u8,
    pub options: Vec<SentChoice>,
    pub min_values: Option<usize>,
    pub max_values: Option<usize>,
    /// What a text input holds when its modal opens.
    pub value: String,
    pub required: Option<bool>,
    pub max_length: Option<usize>,
    emoji: EmbedPart,
}

impl Component {
    /// What a person calls the component: its label, or else its emoji or placeholder.
    pub fn name(&self) -> &str {
        let names = [&self.label, &self.emoji.text, &self.placeholder];
        names
            .into_iter()
            .find(|name| !name.is_empty())
            .map_or("", |name| name)
    }

    pub fn is_button(&self) -> bool {
        self.kind == BUTTON
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = self.options.iter().map(|option| &option.name).join(" | ");
        match (self.disabled, options.is_empty()) {
            (true, _) => write!(f, "({})", self.name()),
            (false, true) => write!(f, "[{}]", self.name()),
            (false, false) => write!(f, "[{}: {options}]", self.name()),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SentRow {
    pub components: Vec<Component>,
}

/// A suggestion, a fixed choice of an option, or an entry of a select.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SentChoice {
    #[serde(alias = "label")]
    pub name: String,
    pub value: Value,
    pub description: String,
}

impl SentChoice {
    /// The value as it would be typed.
    pub fn typed(&self) -> String {
        self.value
            .as_str()
            .map_or_else(|| self.value.to_string(), str::to_owned)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SentModal {
    pub custom_id: String,
    pub title: String,
    #[serde(rename = "components")]
    pub(super) rows: Vec<SentRow>,
}

impl SentModal {
    pub fn inputs(&self) -> impl Iterator<Item = &Component> {
        self.rows.iter().flat_map(|row| &row.components)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct SentFile {
    pub id: u64,
    pub name: String,
    pub bytes: Bytes,
    pub alt_text: String,
}

/// One version of a message. An edit makes another with the same id.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub id: u64,
    pub channel: Channel,
    /// The only user who sees the message, if it is ephemeral.
    pub viewer: Option<u64>,
    pub content: String,
    pub embeds: Vec<Embed>,
    pub files: Vec<SentFile>,
    /// Whom this version notified, such as `@ann` or `@everyone`.
    pub pings: Vec<String>,
    pub edited: bool,
    pub(super) rows: Vec<SentRow>,
    /// Deferred, and not yet filled in.
    pub(super) thinking: bool,
    /// The content, embeds and components as the bot sent them, to send back with a click.
    pub(super) wire: Value,
}

impl Message {
    pub fn components(&self) -> impl Iterator<Item = &Component> {
        self.rows.iter().flat_map(|row| &row.components)
    }

    /// The message's content, embeds and components, with the Markdown as sent. The mention of a
    /// command reads as its name.
    pub fn text(&self) -> String {
        static COMMAND: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("<(/[a-z ]+):[0-9]+>").expect("the pattern is valid"));
        let words = [&*self.content]
            .into_iter()
            .chain(self.embeds.iter().flat_map(Embed::texts));
        let controls = self.components().map(Component::to_string);
        words
            .filter(|text| !text.is_empty())
            .map(|text| COMMAND.replace_all(text, "$1").into_owned())
            .chain(controls)
            .join("\n")
    }

    pub(super) fn is_seen_by(&self, user: u64, guild: Option<u64>) -> bool {
        self.channel.guild == guild
            && self.viewer.or(self.channel.recipient).unwrap_or(user) == user
    }
}

/// All that the bot did in answer to one line. It is empty for a line such as `as ann`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SentReply {
    /// The id of the interaction.
    pub id: u64,
    pub messages: Vec<Message>,
    pub choices: Vec<SentChoice>,
    pub modal: Option<SentModal>,
}

impl SentReply {
    pub fn text(&self) -> String {
        self.messages.iter().map(Message::text).join("\n")
    }

    /// Whether there is a message, and nothing in the reply is public.
    pub fn ephemeral(&self) -> bool {
        !self.messages.is_empty() && self.messages.iter().all(|message| message.viewer.is_some())
    }

    pub fn embeds(&self) -> impl Iterator<Item = &Embed> {
        self.messages.iter().flat_map(|message| &message.embeds)
    }

    /// The value of the first field of that name.
    pub fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.embeds().flat_map(|embed| &embed.fields);
        fields
            .find(|field| field.name == name)
            .map(|field| &*field.value)
    }

    pub fn components(&self) -> impl Iterator<Item = &Component> {
        self.messages.iter().flat_map(Message::components)
    }

    /// The labels of the buttons that can be pressed.
    pub fn buttons(&self) -> Vec<&str> {
        let usable = self
            .components()
            .filter(|part| part.is_button() && !part.disabled);
        usable.map(Component::name).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &SentFile> {
        self.messages.iter().flat_map(|message| &message.files)
    }

    /// The names of the autocomplete suggestions.
    pub fn suggestions(&self) -> Vec<&str> {
        self.choices.iter().map(|choice| &*choice.name).collect()
    }
}

impl fmt::Display for SentReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}
