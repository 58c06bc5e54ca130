//! A reply in the form that Discord takes. One message body serves a response, an edit and a post.

use serde::Serialize;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton,
    CreateEmbed, CreateEmbedFooter, CreateInputText, CreateModal, CreateSelectMenu,
    CreateSelectMenuKind, CreateSelectMenuOption, InputTextStyle, MessageFlags,
};

use super::controls::Style;
use super::fit::shorten;
use super::{Button, Card, Choice, Input, Menu, Modal, Reply, Row, Tone};

#[derive(Default, Serialize)]
pub struct MessageBody {
    content: String,
    embeds: Vec<CreateEmbed>,
    components: Vec<CreateActionRow>,
    attachments: Vec<Attachment>,
    allowed_mentions: CreateAllowedMentions,
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<MessageFlags>,
}

#[derive(Serialize)]
struct Attachment {
    id: String,
    filename: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

/// The first response to an interaction.
#[derive(Serialize)]
pub struct Callback {
    #[serde(rename = "type")]
    kind: u8,
    data: Data,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Data {
    Message(MessageBody),
    Modal(CreateModal),
    Flags { flags: MessageFlags },
}

impl Callback {
    const MESSAGE: u8 = 4;
    const DEFER: u8 = 5;
    const UPDATE: u8 = 7;
    const MODAL: u8 = 9;

    pub fn defer_privately() -> Self {
        Self {
            kind: Self::DEFER,
            data: Data::Flags {
                flags: MessageFlags::EPHEMERAL,
            },
        }
    }
}

impl Reply {
    pub fn into_callback(mut self, replaces: bool) -> (Callback, Vec<CreateAttachment>) {
        if let Some(opened) = self.modal.take() {
            return (
                Callback {
                    kind: Callback::MODAL,
                    data: Data::Modal(modal(opened, self.war)),
                },
                Vec::new(),
            );
        }
        let (kind, (message, files)) = if replaces {
            (Callback::UPDATE, self.into_edit())
        } else {
            (Callback::MESSAGE, self.into_message())
        };
        (
            Callback {
                kind,
                data: Data::Message(message),
            },
            files,
        )
    }

    pub fn into_message(self) -> (MessageBody, Vec<CreateAttachment>) {
        let flags = self.private.then_some(MessageFlags::EPHEMERAL);
        let (message, files) = self.into_edit();
        (MessageBody { flags, ..message }, files)
    }

    /// Without flags, which an edit cannot change.
    pub fn into_edit(mut self) -> (MessageBody, Vec<CreateAttachment>) {
        if self.modal.is_some() {
            self.content =
                "The war was busy, and the form could not open in time. Tap again.".to_owned();
        }
        self.fit();
        self.mention_commands();
        let attachment = |(id, file): (usize, &super::File)| Attachment {
            id: id.to_string(),
            filename: file.name.clone(),
            description: file.alt_text.clone(),
        };
        let message = MessageBody {
            content: self.content,
            embeds: self.cards.into_iter().map(embed).collect(),
            components: self
                .rows
                .into_iter()
                .map(|controls| row(controls, self.war))
                .collect(),
            attachments: self.files.iter().enumerate().map(attachment).collect(),
            allowed_mentions: CreateAllowedMentions::new()
                .users(self.pings.iter().map(|user| user.0)),
            flags: None,
        };
        (
            message,
            self.files
                .into_iter()
                .map(|file| CreateAttachment::bytes(file.bytes, file.name))
                .collect(),
        )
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
