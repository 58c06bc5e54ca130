//! A reply in the forms that Discord takes: a response, an edit, a follow-up and a post.

use std::ops::Deref;

use serde::Serialize;
use serde_json::json;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateButton, CreateEmbed,
    CreateEmbedFooter, CreateInputText, CreateModal, CreateSelectMenu, CreateSelectMenuKind,
    CreateSelectMenuOption, InputTextStyle, MessageFlags,
};

use super::controls::Style;
use super::fit::{CONTENT, shorten};
use super::{Button, Card, Choice, Input, Menu, Modal, Reply, Row, Tone};
use crate::rest::Payload;
use tercio_ids::UserId;

const MESSAGE: u8 = 4;
const DEFER: u8 = 5;
const DEFER_UPDATE: u8 = 6;
const UPDATE: u8 = 7;
const MODAL: u8 = 9;

/// The first response to an interaction.
#[derive(Serialize)]
struct Callback<D> {
    #[serde(rename = "type")]
    kind: u8,
    data: D,
}

/// A first response that shows nothing new.
pub enum Bare {
    /// A placeholder, which settles who sees the message that fills it in.
    Defer { private: bool },
    /// Leaves the tapped message as it is, for now.
    DeferUpdate,
    /// Edits nothing in the tapped message, which clears its menus.
    Redraw,
}

impl Bare {
    pub fn response(&self) -> Payload<'static> {
        Payload::json(&match self {
            Self::Defer { private: true } => {
                json!({"type": DEFER, "data": {"flags": MessageFlags::EPHEMERAL}})
            }
            Self::Defer { private: false } => json!({"type": DEFER}),
            Self::DeferUpdate => json!({"type": DEFER_UPDATE}),
            Self::Redraw => json!({"type": UPDATE, "data": {}}),
        })
    }

    /// [`Self::Redraw`], after the first response.
    pub fn edit() -> Payload<'static> {
        Payload::json(&json!({}))
    }
}

#[derive(Serialize)]
struct MessageBody<'a> {
    content: &'a str,
    #[serde(flatten)]
    below: Option<BelowContent<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    components: Option<Vec<CreateActionRow>>,
    allowed_mentions: CreateAllowedMentions,
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<MessageFlags>,
}

#[derive(Serialize)]
struct BelowContent<'a> {
    embeds: Vec<CreateEmbed>,
    attachments: Vec<Attachment<'a>>,
}

#[derive(Serialize)]
struct Attachment<'a> {
    id: String,
    filename: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
}

#[derive(Serialize)]
struct Once<'a> {
    #[serde(flatten)]
    message: MessageBody<'a>,
    nonce: String,
    enforce_nonce: bool,
}

/// One message that is ready to be sent. Nothing else can be.
pub struct Outgoing(Reply);

impl Deref for Outgoing {
    type Target = Reply;

    fn deref(&self) -> &Reply {
        &self.0
    }
}

impl Outgoing {
    /// `known` is a user whom Discord itself names with the message.
    pub fn new(mut reply: Reply, known: Option<UserId>) -> Self {
        reply.fit();
        reply.introduce_users(known);
        reply.mention_commands();
        Self(reply)
    }

    pub fn into_reply(self) -> Reply {
        self.0
    }

    pub fn without_files(&self) -> Self {
        let mut reply = self.0.clone();
        reply.files.clear();
        for card in &mut reply.cards {
            card.image = None;
        }
        Self(reply)
    }

    /// Without its files, and saying so.
    pub fn with_files_lost(&self) -> Self {
        let mut reply = self.without_files().0;
        let noted = format!("-# The files could not be sent.\n{}", reply.content);
        reply.content = shorten(noted.trim_end(), CONTENT);
        Self(reply)
    }

    pub fn response(&self) -> Payload<'_> {
        if let Some(opened) = &self.modal {
            let data = modal(opened.clone(), self.war);
            return Payload::json(&Callback { kind: MODAL, data });
        }
        let (kind, data) = if self.replaces {
            (UPDATE, self.body(false))
        } else {
            (MESSAGE, self.body(self.private))
        };
        self.payload(&Callback { kind, data })
    }

    /// An edit cannot change who sees a message.
    pub fn edit(&self) -> Payload<'_> {
        self.payload(&self.body(false))
    }

    pub fn follow_up(&self) -> Payload<'_> {
        self.payload(&self.body(self.private))
    }

    /// For a few minutes, Discord makes only one post of all that have the same nonce.
    pub fn post(&self, nonce: u64) -> Payload<'_> {
        self.payload(&Once {
            message: self.body(false),
            nonce: nonce.to_string(),
            enforce_nonce: true,
        })
    }

    fn payload(&self, json: &impl Serialize) -> Payload<'_> {
        let mut payload = Payload::json(json);
        let files = self.files.iter().map(|file| (&*file.name, &*file.bytes));
        payload.files.extend(files);
        payload.asks_for_id = self.battle_card.is_some() || self.is_retractable;
        payload
    }

    fn body(&self, is_ephemeral: bool) -> MessageBody<'_> {
        let attachments = self.files.iter().enumerate().map(|(id, file)| Attachment {
            id: id.to_string(),
            filename: &file.name,
            description: file.alt_text.as_deref(),
        });
        let rows = self.rows.iter().map(|each| row(each.clone(), self.war));
        MessageBody {
            content: &self.content,
            below: (!self.keeps_cards).then(|| BelowContent {
                embeds: self.cards.iter().cloned().map(embed).collect(),
                attachments: attachments.collect(),
            }),
            components: (!self.keeps_cards || self.replaces_controls).then(|| rows.collect()),
            allowed_mentions: CreateAllowedMentions::new()
                .users(self.pings.iter().map(|user| user.0)),
            flags: is_ephemeral.then_some(MessageFlags::EPHEMERAL),
        }
    }
}

fn embed(card: Card) -> CreateEmbed {
    let colour = match card.tone {
        Tone::Plain => 0x8A_8F98,
        Tone::Army => 0x3F_6FB0,
        Tone::Battle => 0xB0_3A2E,
        Tone::Triumph => 0xD4_A017,
    };
    let mut embed = CreateEmbed::new().colour(colour).fields(
        card.fields
            .into_iter()
            .map(|field| (field.name, field.value, field.inline)),
    );
    if !card.title.is_empty() {
        embed = embed.title(card.title);
    }
    if !card.text.is_empty() {
        embed = embed.description(card.text);
    }
    if !card.footer.is_empty() {
        embed = embed.footer(CreateEmbedFooter::new(card.footer));
    }
    card.image.into_iter().fold(embed, CreateEmbed::attachment)
}

fn row(row: Row, war: Option<u32>) -> CreateActionRow {
    match row {
        Row::Buttons(buttons) => {
            CreateActionRow::Buttons(buttons.into_iter().map(|each| button(each, war)).collect())
        }
        Row::Menu(choices) => CreateActionRow::SelectMenu(menu(choices, war)),
    }
}

fn button(button: Button, war: Option<u32>) -> CreateButton {
    let style = match button.style {
        Style::Primary => ButtonStyle::Primary,
        Style::Plain => ButtonStyle::Secondary,
        Style::Danger => ButtonStyle::Danger,
    };
    CreateButton::new(button.tap.custom_id(war))
        .label(shorten(button.label, 80))
        .style(style)
}

fn menu(menu: Menu, war: Option<u32>) -> CreateSelectMenu {
    let option = |choice: Choice| {
        let option = CreateSelectMenuOption::new(shorten(choice.label, 100), choice.value);
        let option = if choice.chosen {
            option.default_selection(true)
        } else {
            option
        };
        if choice.note.is_empty() {
            option
        } else {
            option.description(shorten(choice.note, 100))
        }
    };
    let (least, most) = if menu.several {
        (0, menu.choices.len() as u8)
    } else {
        (1, 1)
    };
    let kind = CreateSelectMenuKind::String {
        options: menu.choices.into_iter().map(option).collect(),
    };
    CreateSelectMenu::new(menu.tap.custom_id(war), kind)
        .placeholder(shorten(menu.placeholder, 150))
        .min_values(least)
        .max_values(most)
}

fn modal(modal: Modal, war: Option<u32>) -> CreateModal {
    let input = |(place, input): (usize, Input)| {
        let style = if input.max_length > 100 {
            InputTextStyle::Paragraph
        } else {
            InputTextStyle::Short
        };
        let text = CreateInputText::new(style, shorten(&input.label, 45), place.to_string())
            .max_length(input.max_length)
            .required(input.required);
        CreateActionRow::InputText(if input.value.is_empty() {
            text
        } else {
            text.value(input.value)
        })
    };
    CreateModal::new(modal.tap.custom_id(war), shorten(&modal.title, 45))
        .components(modal.inputs.into_iter().enumerate().map(input).collect())
}
