//! The factions' colours and briefings, and the form in which a GM changes them.

use flate2::Crc;

use super::cards::title;
use crate::taps::FactionTap;
use crate::words::bold;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Button, Card, Input, Modal, Reply, Tone, escape};
use tercio::rules::campaign::MAX_BRIEFING;
use tercio::rules::map::Colour;
use tercio::text::{clip, name_key};
use tercio::war::{FactionEdit, FactionSheet, MAX_NAME, Refusal, Result, Step, View};

/// How much of each briefing a GM's list shows. The form has all of it.
const PREVIEW: usize = 150;

/// A faction has no id until it has an army or a place, and a button has no room for its name.
fn checksum(name: &str) -> u32 {
    let mut crc = Crc::new();
    crc.update(name_key(name).as_bytes());
    crc.sum()
}

fn find(view: View<'_>, sum: u32) -> Result<FactionSheet<'_>> {
    let found = view
        .faction_sheets()
        .find(|sheet| checksum(sheet.name) == sum);
    found.ok_or_else(|| {
        Refusal("That faction has another name now. /campaign settings leads to them all.".into())
    })
}

/// For a GM's cards.
pub fn edit_button(view: View) -> Option<Button> {
    (view.viewer().is_gm && view.has_turns())
        .then(|| Button::new("Edit factions", FactionTap::List))
}

pub fn briefing_button(view: View) -> Option<Button> {
    view.has_briefings()
        .then(|| Button::new("Briefing", FactionTap::Briefing))
}

/// Adds a new player's briefing to a reply that only they see.
pub fn briefed(view: View, mut reply: Reply) -> Reply {
    let card = briefing(view).filter(|_| reply.private);
    reply.cards.extend(card);
    reply
}

fn briefing(view: View) -> Option<Card> {
    let mut sheets = view.faction_sheets().filter(|_| !view.viewer().is_gm);
    let (name, text) = sheets.find_map(|sheet| Some((sheet.name, sheet.briefing?)))?;
    Some(Card::new(Tone::Plain, format!("Briefing: {}", escape(name))).line(escape(text)))
}

fn list(view: View, news: &str) -> Result<Reply> {
    view.viewer().require_gm("change a faction")?;
    let mut card = Card::new(Tone::Plain, format!("{}: factions", title(view.settings())))
        .line(news)
        .line(if view.settings().by_invitation {
            "-# Tap a faction to change it. Only the players whom you let into it can read its briefing."
        } else {
            "-# Tap a faction to change it. Whoever joins it can read its briefing, and in turn 1 anyone \
             may join. `/campaign settings` with by_invitation leaves that to you."
        });
    for sheet in view.faction_sheets() {
        let colour = sheet
            .colour
            .map_or("as the map picks", |colour| colour.name());
        let briefing = sheet
            .briefing
            .map_or("No briefing.".into(), |text| escape(&clip(text, PREVIEW)));
        card = card.field(escape(sheet.name), format!("Colour: {colour}\n{briefing}"));
    }
    let edit =
        |sheet: FactionSheet| Button::new(sheet.name, FactionTap::Edit(Some(checksum(sheet.name))));
    let new = Button::primary("New faction", FactionTap::Edit(None));
    Ok(Reply::from(card)
        .buttons(view.faction_sheets().map(edit).chain([new]))
        .private())
}

fn form(view: View, sum: Option<u32>) -> Result<Reply> {
    view.viewer().require_gm("change a faction")?;
    let sheet = sum.map(|sum| find(view, sum)).transpose()?;
    let input = |label: &str, value: Option<&str>, max_length: usize, required| Input {
        label: label.to_owned(),
        value: value.unwrap_or_default().to_owned(),
        max_length: max_length as u16,
        required,
    };
    let (name, colour) = (sheet.map(|it| it.name), sheet.and_then(|it| it.colour));
    let inputs = vec![
        input("Name", name, MAX_NAME, true),
        input(
            "Colour (a word like green, or #1553a8)",
            colour.map(|colour| colour.name()),
            20,
            false,
        ),
        input(
            "Briefing (for its own players alone)",
            sheet.and_then(|it| it.briefing),
            MAX_BRIEFING,
            false,
        ),
    ];
    let (title, tap) = (
        name.unwrap_or("A new faction").to_owned(),
        FactionTap::Save(sum).into(),
    );
    Ok(Modal { title, tap, inputs }.into())
}

fn save(step: &mut Step, sum: Option<u32>, mut edit: FactionEdit) -> Result<Reply> {
    let old = sum.map(|sum| find(step.view(), sum)).transpose()?;
    let saved = format!("{} is saved.", bold(&edit.name));
    let mut news = saved.clone();
    // A refusal would close the form, and lose a briefing that was typed into it.
    if !edit.colour.trim().is_empty()
        && let Err(mistake) = edit.colour.parse::<Colour>()
    {
        let kept = old.and_then(|sheet| sheet.colour);
        edit.colour = kept.map_or_else(String::new, Colour::to_string);
        news += &format!(" Its colour is as it was. {}", escape(&mistake.to_string()));
    }
    let old = old.map(|sheet| sheet.name.to_owned());
    step.edit_faction(old.as_deref(), &edit)?;
    // Players can read the log.
    let logged = Card::new(Tone::Plain, title(step.view().settings())).line(saved);
    Ok(list(step.view(), &news)?.replacing().logging(vec![logged]))
}

impl FactionTap {
    pub async fn run(self, call: &Call) -> Answered {
        let mut typed = call.values.clone().into_iter();
        call.act(move |step| match self {
            Self::Briefing if !step.view().viewer().is_gm => match briefing(step.view()) {
                Some(card) => Ok(Reply::from(card).private()),
                None => Err(Refusal(
                    "There is no briefing for you. Each faction's is for its own players, once they are let in.".into(),
                )),
            },
            Self::Briefing | Self::List => list(step.view(), ""),
            Self::Edit(sum) => form(step.view(), sum),
            Self::Save(sum) => {
                let mut next = || typed.next().unwrap_or_default();
                let (name, colour, briefing) = (next(), next(), next());
                save(step, sum, FactionEdit { name, colour, briefing })
            }
        })
        .await
    }
}
