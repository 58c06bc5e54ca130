//! A reply as a plain value: cards, controls and files, and who sees them.

mod battle;
mod controls;
mod fit;
pub mod hints;
mod mentions;
mod sketch;
mod stored;
mod wire;

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use battle::WaitingNote;
pub use controls::{Button, Choice, ControlId, Input, Menu, Modal, Row};
pub use fit::{length, shorten};
pub use mentions::{INTRODUCTION, mention};
pub use sketch::{MapSize, MapSketch, Sketch};
pub use wire::{Bare, Outgoing};

use tercio_app::StepOutput;
use tercio_ids::UserId;
use tercio_war::BattleCard;

/// Users' text, made safe to put in Markdown. Labels, menus and footers are plain and need none.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut starts_line = true;
    for (at, letter) in text.char_indices() {
        let is_link = letter == ':' && text[at..].starts_with("://");
        let is_mark = matches!(letter, '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<');
        if is_mark || is_link || (starts_line && matches!(letter, '#' | '>' | '-')) {
            escaped.push('\\');
        }
        escaped.push(letter);
        starts_line = letter == '\n' || (starts_line && letter == ' ');
    }
    escaped
}

/// The colour of a card's edge. It never tells anything that the text does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Army,
    Battle,
    Triumph,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub value: String,
    pub inline: bool,
}

/// An embed. Its title, text and fields are Markdown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub title: String,
    pub tone: Tone,
    pub text: String,
    pub fields: Vec<Field>,
    pub footer: String,
    /// The name of one of the reply's pictures.
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored_picture: Option<stored::StoredPicture>,
}

impl Card {
    pub fn new(tone: Tone, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            tone,
            ..Self::default()
        }
    }

    /// Adds a line to the text, unless it is empty.
    pub fn line(mut self, line: impl AsRef<str>) -> Self {
        if !self.text.is_empty() && !line.as_ref().is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line.as_ref());
        self
    }

    /// Adds a field, unless its value is empty.
    pub fn field(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.with_field(Field {
            name: name.into(),
            value: value.into(),
            inline: false,
        })
    }

    /// A short field, which may stand beside others.
    pub fn stat(self, name: impl Into<String>, value: impl ToString) -> Self {
        self.with_field(Field {
            name: name.into(),
            value: value.to_string(),
            inline: true,
        })
    }

    fn with_field(mut self, field: Field) -> Self {
        self.fields
            .extend((!field.value.is_empty()).then_some(field));
        self
    }

    pub fn footer(self, footer: impl Into<String>) -> Self {
        Self {
            footer: footer.into(),
            ..self
        }
    }

    pub fn image(self, file: &str) -> Self {
        Self {
            image: Some(file.to_owned()),
            ..self
        }
    }

    /// All of it but the title.
    fn body(&self) -> String {
        let mut parts = vec![self.text.as_str()];
        for field in &self.fields {
            let gap = if field.inline { "** " } else { "**\n" };
            parts.extend(["\n**", &field.name, gap, &field.value]);
        }
        let footer = escape(&self.footer);
        if !footer.is_empty() {
            parts.extend(["\n-# ", &footer]);
        }
        parts.concat().trim_start().to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    name: String,
    #[serde(with = "serde_with::As::<serde_with::base64::Base64>")]
    bytes: Vec<u8>,
    /// What a picture shows, for a screen reader.
    #[serde(default)]
    alt_text: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub content: String,
    pub cards: Vec<Card>,
    pub rows: Vec<Row>,
    pub files: Vec<File>,
    /// The only users whom it may notify.
    pub pings: Vec<UserId>,
    /// The messages that notify those for whom this one has no room.
    #[serde(skip)]
    pub further_pings: Vec<Reply>,
    /// Only the caller sees it, and in the log only they and the GMs.
    pub private: bool,
    /// It takes the place of the message that was tapped.
    pub replaces: bool,
    /// Opened in place of any message.
    pub modal: Option<Modal>,
    /// What the log keeps, where that is not the cards shown.
    #[serde(skip)]
    pub logged: Option<Vec<Card>>,
    /// The war that its controls act on.
    pub war: Option<u32>,
    /// A second message, for other eyes.
    #[serde(skip)]
    pub follow_up: Option<Box<Reply>>,
    #[serde(default)]
    pub sketch: Option<Sketch>,
    /// The picture that goes under a sketched map, once it has been read from the store.
    #[serde(skip)]
    pub backdrop: Option<tercio_draw::picture::Picture>,
    #[serde(default)]
    pub battle_card: Option<BattleCard>,
    #[serde(skip)]
    pub note: Option<WaitingNote>,
    /// As an edit, it leaves all but the message's content as it is.
    #[serde(skip)]
    pub keeps_cards: bool,
    /// With [`Self::keeps_cards`], it replaces the message's controls too.
    #[serde(skip)]
    pub replaces_controls: bool,
    /// What its battle's status card is to show from now on.
    #[serde(skip)]
    pub status_card: Option<Box<Reply>>,
    /// In a war room, the only users whom its content may mention.
    #[serde(skip)]
    pub room_members: Option<BTreeSet<UserId>>,
    /// As an answer, it is marked if its step is undone, as posts are.
    #[serde(skip)]
    pub is_retractable: bool,
}

impl From<Card> for Reply {
    fn from(card: Card) -> Self {
        Self::default().card(card)
    }
}

impl From<Modal> for Reply {
    fn from(modal: Modal) -> Self {
        Self {
            modal: Some(modal),
            ..Self::default()
        }
    }
}

impl Reply {
    /// Plain words for the caller alone.
    pub fn refusal(words: &str) -> Self {
        Self {
            content: escape(words),
            private: true,
            ..Self::default()
        }
    }

    /// Asks the caller before something is destroyed.
    pub fn confirm(question: Card, label: &str, tap: impl Into<ControlId>) -> Self {
        Self::from(question)
            .buttons([
                Button::danger(label, tap),
                Button::new("Cancel", ControlId::new(&"Cancel")),
            ])
            .private()
    }

    pub fn card(mut self, card: Card) -> Self {
        self.cards.push(card);
        self
    }

    /// Adds as many rows as the buttons need.
    pub fn buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let rows = buttons.into_iter().chunks(fit::BUTTONS_IN_ROW);
        self.rows
            .extend(rows.into_iter().map(|row| Row::Buttons(row.collect())));
        self
    }

    /// Adds a menu, unless it has nothing to pick.
    pub fn menu(mut self, menu: Menu) -> Self {
        self.rows
            .extend((!menu.choices.is_empty()).then_some(Row::Menu(menu)));
        self
    }

    /// Attaches a PNG or a JPEG. Its alt text is plain, says what it shows, and is cut at 1,024 characters.
    pub fn picture(self, name: &str, png: Vec<u8>, alt_text: impl Into<String>) -> Self {
        self.attach(name, png, Some(shorten(alt_text, fit::ALT_TEXT)))
    }

    /// Attaches a text file.
    pub fn file(self, name: &str, text: impl Into<String>) -> Self {
        self.attach(name, text.into().into_bytes(), None)
    }

    /// Attaches a war's export, which may be compressed.
    pub fn export(self, name: &str, bytes: Vec<u8>) -> Self {
        self.attach(name, bytes, None)
    }

    fn attach(mut self, name: &str, bytes: Vec<u8>, alt_text: Option<String>) -> Self {
        self.files.push(File {
            name: name.to_owned(),
            bytes,
            alt_text,
        });
        self
    }

    pub fn private(self) -> Self {
        self.private_if(true)
    }

    pub fn private_if(self, private: bool) -> Self {
        Self {
            private: self.private || private,
            ..self
        }
    }

    /// For a card that holds only what the viewer's faction knows: in its war room, all there see it.
    pub fn open_in_own_room(self, is_in_own_room: bool) -> Self {
        Self {
            private: self.private && !is_in_own_room,
            ..self
        }
    }

    pub fn replacing(self) -> Self {
        Self {
            replaces: true,
            ..self
        }
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self {
            follow_up: Some(Box::new(next)),
            ..self
        }
    }

    /// The reply itself, and then the messages that follow it.
    pub fn into_messages(mut self) -> impl Iterator<Item = Self> {
        let mut further = std::mem::take(&mut self.further_pings);
        if self.private {
            further.clear();
        }
        further.extend(
            self.follow_up
                .take()
                .into_iter()
                .flat_map(|next| next.into_messages()),
        );
        [self].into_iter().chain(further)
    }

    pub fn logging(self, cards: Vec<Card>) -> Self {
        Self {
            logged: Some(cards),
            ..self
        }
    }

    pub fn in_war(self, war: u32) -> Self {
        Self {
            war: self.war.or(Some(war)),
            ..self
        }
    }

    /// Says so when a GM has acted for a player.
    pub fn by_gm(mut self, gm: Option<UserId>, player: Option<UserId>) -> Self {
        if let (Some(gm), Some(player)) = (gm, player) {
            let note = format!("-# GM {} acted for {}.", mention(gm), mention(player));
            for card in self
                .cards
                .first_mut()
                .into_iter()
                .chain(self.logged.iter_mut().flat_map(|cards| cards.first_mut()))
            {
                *card = std::mem::take(card).line(&note);
            }
        }
        self
    }
}

impl StepOutput for Reply {
    fn is_secret(&self) -> bool {
        self.private
    }

    fn take_log_entry(&mut self) -> (String, String) {
        match self.logged.take().as_deref().unwrap_or(&self.cards) {
            [] => (self.content.clone(), String::new()),
            [first, rest @ ..] => (
                first.title.clone(),
                [first.body()]
                    .into_iter()
                    .chain(rest.iter().map(whole))
                    .join("\n"),
            ),
        }
    }
}

fn whole(card: &Card) -> String {
    format!("### {}\n{}", card.title, card.body())
}
