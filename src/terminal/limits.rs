//! Discord's limits on messages, modals, suggestions and commands. An error says which was broken.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::message::{
    Component, Embed, Message, STRING_SELECT, SentChoice, SentModal, SentRow, TEXT_INPUT,
};
use super::slash::Node;

pub const FILE_BYTES: usize = 10 << 20;
pub const REQUEST_BYTES: usize = 25 << 20;
const LINK_STYLE: u8 = 5;

type LimitResult = Result<(), String>;

fn count(what: &str, found: usize, allowed: RangeInclusive<usize>) -> LimitResult {
    let (least, most) = (allowed.start(), allowed.end());
    require(
        allowed.contains(&found),
        &format!("{what}: {found}, where {least} to {most} fit"),
    )
}

fn length(what: &str, text: &str, allowed: RangeInclusive<usize>) -> LimitResult {
    count(
        &format!("characters in {what}"),
        text.trim().chars().count(),
        allowed,
    )
}

fn require(holds: bool, otherwise: &str) -> LimitResult {
    if holds {
        Ok(())
    } else {
        Err(otherwise.to_owned())
    }
}

pub fn message(message: &Message) -> LimitResult {
    require(
        !(message.text().trim().is_empty() && message.files.is_empty()),
        "an empty message",
    )?;
    length("the content", &message.content, 0..=2000)?;
    count("embeds", message.embeds.len(), 0..=10)?;
    let texts = message.embeds.iter().flat_map(Embed::texts);
    count(
        "characters in all embeds",
        texts.map(|text| text.chars().count()).sum(),
        0..=6000,
    )?;
    message.embeds.iter().try_for_each(embed)?;
    count("files", message.files.len(), 0..=10)?;
    for file in &message.files {
        count(
            &format!("bytes in {}", file.name),
            file.bytes.len(),
            0..=FILE_BYTES,
        )?;
        // Discord takes a picture without alt text, but the bot must send none.
        let least = usize::from(file.bytes.starts_with(b"\x89PNG"));
        length("a file's alt text", &file.alt_text, least..=1024)?;
    }
    let pictures = message.embeds.iter().flat_map(Embed::pictures);
    for name in pictures.filter_map(|url| url.strip_prefix("attachment://")) {
        let attached = message.files.iter().any(|file| file.name == name);
        require(
            attached,
            &format!("an embed shows {name}, which is not attached"),
        )?;
    }
    rows(&message.rows)
}

fn embed(embed: &Embed) -> LimitResult {
    require(
        embed.texts().chain(embed.pictures()).next().is_some(),
        "an empty embed",
    )?;
    length("a title", &embed.title, 0..=256)?;
    length("a description", &embed.description, 0..=4096)?;
    length("an author", embed.author(), 0..=256)?;
    length("a footer", embed.footer(), 0..=2048)?;
    count("fields", embed.fields.len(), 0..=25)?;
    // Discord takes such a heading, but shows the mention in it as a number.
    let names = embed.fields.iter().map(|field| &field.name);
    for heading in names.chain([&embed.title]) {
        require(
            !heading.replace("\\<", "").contains("<@"),
            &format!("a mention in the heading {heading}"),
        )?;
    }
    embed.fields.iter().try_for_each(|field| {
        length("a field's name", &field.name, 0..=256)?;
        length(&format!("the field {}", field.name), &field.value, 0..=1024)
    })
}

fn rows(rows: &[SentRow]) -> LimitResult {
    count("rows", rows.len(), 0..=5)?;
    for SentRow { components } in rows {
        let most = if components.iter().all(Component::is_button) {
            5
        } else {
            1
        };
        count("components in a row", components.len(), 1..=most)?;
        components.iter().try_for_each(component)?;
    }
    let ids = rows
        .iter()
        .flat_map(|row| &row.components)
        .map(|part| &part.custom_id);
    require(
        ids.filter(|id| !id.is_empty()).all_unique(),
        "a custom_id is used twice",
    )
}

fn component(part: &Component) -> LimitResult {
    if !(part.is_button() && part.style == LINK_STYLE) {
        length("a custom_id", &part.custom_id, 1..=100)?;
    }
    match part.kind {
        _ if part.is_button() => length("a button's label", part.name(), 1..=80),
        TEXT_INPUT => {
            length("an input's label", &part.label, 1..=45)?;
            length("an input's placeholder", &part.placeholder, 0..=100)?;
            length("an input's value", &part.value, 0..=4000)
        }
        kind => {
            length("a placeholder", &part.placeholder, 0..=150)?;
            let offered = if kind == STRING_SELECT {
                part.options.len()
            } else {
                25
            };
            count(
                "picks allowed in a select",
                part.max_values.unwrap_or(1),
                1..=offered,
            )?;
            let distinct = part.options.iter().map(SentChoice::typed).all_unique();
            require(distinct, "a select's value is used twice")?;
            choices(&part.options)
        }
    }
}

pub fn choices(choices: &[SentChoice]) -> LimitResult {
    count("choices", choices.len(), 0..=25)?;
    choices.iter().try_for_each(|choice| {
        length("a choice's name", &choice.name, 1..=100)?;
        length("a choice's value", &choice.typed(), 0..=100)?;
        length("a choice's description", &choice.description, 0..=100)
    })
}

pub fn modal(modal: &SentModal) -> LimitResult {
    length("a modal's title", &modal.title, 1..=45)?;
    length("a custom_id", &modal.custom_id, 1..=100)?;
    count("inputs", modal.rows.len(), 1..=5)?;
    rows(&modal.rows)
}

pub fn commands(commands: &[Node]) -> LimitResult {
    count("commands", commands.len(), 0..=100)?;
    require(
        commands.iter().map(|command| &command.name).all_unique(),
        "a command is named twice",
    )?;
    commands.iter().try_for_each(|command| {
        count(
            &format!("characters in /{}", command.name),
            size(command),
            0..=8000,
        )?;
        node(command).map_err(|problem| format!("/{problem}"))
    })
}

fn size(node: &Node) -> usize {
    let choices = node
        .choices
        .iter()
        .map(|choice| format!("{}{}", choice.name, choice.typed()));
    let own = [node.name.clone(), node.description.clone()]
        .into_iter()
        .chain(choices);
    own.map(|text| text.chars().count())
        .chain(node.options.iter().map(size))
        .sum()
}

fn node(this: &Node) -> LimitResult {
    let options = &this.options;
    let checks = || {
        length("the name", &this.name, 1..=32)?;
        let plain = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "-_'".contains(c);
        require(
            this.name.chars().all(plain),
            "a name is lower-case letters, digits, - and _",
        )?;
        length("the description", &this.description, 1..=100)?;
        require(
            !this.autocomplete || this.choices.is_empty(),
            "both choices and autocomplete",
        )?;
        choices(&this.choices)?;
        count("options", options.len(), 0..=25)?;
        require(
            options.iter().map(|option| &option.name).all_unique(),
            "an option named twice",
        )?;
        require(
            options.iter().map(Node::is_subcommand).all_equal(),
            "options beside subcommands",
        )?;
        let in_order = options.is_sorted_by_key(|option| !option.required);
        require(in_order, "a required option after an optional one")?;
        options.iter().try_for_each(node)
    };
    checks().map_err(|problem| format!("{}: {problem}", this.name))
}
