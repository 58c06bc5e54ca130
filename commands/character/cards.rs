//! A saved character as they were read, the list of them, and the form for one.

use itertools::Itertools;

use crate::battle::mass::cards::remarks;
use crate::taps::CharacterTap;
use crate::words::{bold, when};
use tercio::bot::reply::{
    Button, Card, Choice, ControlId, Input, Menu, Modal, Reply, Tone, escape,
};
use tercio::rules::mass::Armour;
use tercio::text::{MAX_NAME, clip};
use tercio::war::{CharacterSheet, MAX_STAT_BLOCK, Personal, SavedCharacter};

/// The input of a form that takes a pasted stat block.
pub fn stats_input(label: &str, value: &str, required: bool) -> Input {
    Input {
        label: label.to_owned(),
        value: value.to_owned(),
        max_length: MAX_STAT_BLOCK as u16,
        required,
    }
}

pub fn name_input(label: &str, value: &str, required: bool) -> Input {
    Input {
        max_length: MAX_NAME as u16,
        ..stats_input(label, value, required)
    }
}

pub fn form(name: &str, stats: &str, tap: impl Into<ControlId>) -> Reply {
    Reply::from(Modal {
        title: "Your character".to_owned(),
        tap: tap.into(),
        inputs: vec![
            name_input("Name", name, true),
            stats_input("Stats, such as HP 24, AC 16, Axe +5 1d8+3", stats, false),
        ],
    })
}

pub fn saved(sheet: &CharacterSheet, armour: Armour) -> Reply {
    let stats = &sheet.line.stats;
    let attacks = sheet.attacks.iter();
    let mut attacks =
        attacks.map(|one| format!("{}: {}", bold(&one.name), escape(&one.to_string())));
    let has_health = stats.hp.is_some() || stats.hd.is_some();
    let card = Card::new(Tone::Army, "Character saved")
        .line(format!(
            "{} enters a fight when you tap **Join**.",
            bold(&sheet.name)
        ))
        .line(escape(&stats.line(armour)))
        .line(when(
            !has_health,
            "With no HP, their wounds are kept at your table.",
        ))
        .line(when(
            has_health && stats.ac.is_none(),
            "With no AC, they have the default.",
        ))
        .line(remarks(&sheet.line.remarks))
        .field("Attacks", attacks.join("\n"))
        .line(when(
            sheet.attacks.is_empty(),
            "No attack was found. One looks like Axe +5 1d8+3.",
        ))
        .footer(&sheet.name);
    Reply::from(card)
        .buttons([Button::new("Mend", CharacterTap::Mend)])
        .private()
}

pub fn deleted(saved: &SavedCharacter) -> Reply {
    let card = Card::new(Tone::Plain, escape(&saved.name))
        .line("Deleted from your characters.")
        .field("Their stats were", escape(&clip(&saved.stats, 500)));
    Reply::from(card).private()
}

pub fn list(own: &Personal, armour: Armour) -> Reply {
    let next = own.next_character();
    let line = |saved: &SavedCharacter| {
        let stats = own
            .sheet(saved, armour)
            .map(|sheet| sheet.line.stats.line(armour));
        let joins = when(next == Some(saved), " (joins next)");
        format!(
            "{}{joins} {}",
            bold(&saved.name),
            escape(&clip(&stats.unwrap_or_default(), 40))
        )
    };
    let none = "None yet. Try `/character save name:Mira stats:HP 24, AC 16, Axe +5 1d8+3`.";
    let card = Card::new(Tone::Army, "Your characters")
        .line(own.characters.values().map(line).join("\n"))
        .line(when(next.is_none(), none));
    let others = own.characters.values().filter(|saved| next != Some(*saved));
    let choices = others.map(|saved| Choice::new(&saved.name, &saved.name));
    Reply::from(card)
        .menu(Menu::new(
            "Join the next fight as",
            CharacterTap::PlayNext,
            choices,
        ))
        .private()
}
