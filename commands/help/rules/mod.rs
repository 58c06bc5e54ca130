//! The rule look-up, written from the rulebook so that it follows a war's house rules.

mod campaign;
mod entries;
mod field;
pub mod mass;

pub use entries::{battle_effects, effects, soldier_line};

use self::entries::{entry_text, soldier_text};
use self::field::{aftermath, command_dice, field_battles, orders, raising, stances};
use crate::bot::reply::{Card, Choice, Menu, Reply, Tone, escape};

use crate::commands::taps::HelpTap;
use crate::rules::book::{Named, Rows, Rulebook, find, offered};
use crate::text::{clip, same, suggestion};
use crate::war::{Result, refuse};

const ARMIES: &str = "Published in \"Pike & Shotte: The War, Part 2\".";
const DRUMS: &str = "Published in \"Design Notes for 'Rhythm of War Drums' Part II\".";
pub const OURS: &str = "Ours: a house rule of Tercio.";
const CHANGED: &str = "This war's own house rule.";

/// A title, and what fills its card.
pub type RulesTopic = (&'static str, fn(&Rulebook, Card) -> Card);

const TOPICS: &[RulesTopic] = &[
    ("Raising an army", raising),
    ("Soldiers", |rules, card| {
        table(card, &rules.soldiers, soldier_text).footer(ARMIES)
    }),
    ("Specialists", |rules, card| {
        table(card, &rules.specialists, |entry| entry_text(rules, entry)).footer(ARMIES)
    }),
    ("Specialities", |rules, card| {
        table(card, &rules.specialities, |entry| entry_text(rules, entry)).footer(ARMIES)
    }),
    ("Assets", |rules, card| {
        table(
            card.line("Together they may cost as much as the commander's Renown, each once."),
            &rules.assets,
            |entry| entry_text(rules, entry),
        )
        .footer(ARMIES)
    }),
    ("Command dice", command_dice),
    ("Orders", orders),
    ("Stances", stances),
    ("Field battles", field_battles),
    ("Aftermath", aftermath),
];

/// Every topic. A rule set adds its own list here.
pub fn topics() -> impl Iterator<Item = &'static RulesTopic> + Clone {
    [TOPICS, mass::TOPICS, campaign::TOPICS]
        .into_iter()
        .flatten()
}

/// Words of the game that lead to a topic.
const INDEX: &[(&str, &[&str])] = &[
    (
        "Raising an army",
        &[
            "army",
            "armies",
            "commander",
            "leadership",
            "health",
            "funds",
            "supplies",
            "cost",
            "mobility",
        ],
    ),
    (
        "Command dice",
        &["disorder", "brigade", "aides", "formations"],
    ),
    (
        "Orders",
        &["attack", "fire", "form", "rally", "move", "default plan"],
    ),
    (
        "Field battles",
        &[
            "battle",
            "skirmish",
            "shock",
            "break test",
            "morale",
            "rout",
            "pursuit",
            "withdraw",
            "withdrawal",
            "ambush",
        ],
    ),
    ("Aftermath", &["renown"]),
    (
        "War Roll",
        &[
            "war-roll",
            "mass combat",
            "quick",
            "clash",
            "advantage",
            "dice chain",
        ],
    ),
    ("Swarm War", &["force", "forces", "initiative", "saves"]),
    ("Wading in", &["wade", "luck", "melee"]),
    ("Armies as creatures", &["size", "conditions"]),
];

fn table<T: Named>(card: Card, rows: &Rows<T>, text: impl Fn(&T) -> String) -> Card {
    offered(rows).fold(card, |card, (_, row)| {
        card.field(escape(row.name()), text(row))
    })
}

/// All that can be looked up: the topics, then every entry.
pub fn names(rules: &Rulebook) -> impl Iterator<Item = &str> + Clone {
    let entries = [&rules.specialists, &rules.specialities, &rules.assets]
        .into_iter()
        .flat_map(|rows| rows.values().map(Named::name));
    topics()
        .map(|(title, _)| *title)
        .chain(rules.soldiers.values().map(Named::name))
        .chain(entries)
}

fn card(rules: &Rulebook, typed: &str) -> Option<Card> {
    let titled = |title: &str| {
        topics()
            .find(|(known, _)| same(known, title))
            .map(|(title, fill)| fill(rules, Card::new(Tone::Plain, *title)))
    };
    let row = |name: &str, retired: bool, text: String| {
        Card::new(Tone::Plain, escape(name))
            .line(if retired {
                "**Removed from this war.** Armies that have it keep it."
            } else {
                ""
            })
            .line(text)
            .footer(ARMIES)
    };
    let soldier = || {
        find(&rules.soldiers, typed)
            .map(|(_, soldier)| row(&soldier.name, soldier.retired, soldier_text(soldier)))
    };
    let entries = [&rules.specialists, &rules.specialities, &rules.assets];
    let entry = || {
        entries
            .iter()
            .find_map(|rows| find(rows, typed))
            .map(|(_, entry)| row(&entry.name, entry.retired, entry_text(rules, entry)))
    };
    let indexed = || {
        titled(
            INDEX
                .iter()
                .chain(campaign::INDEX)
                .find(|(_, words)| words.iter().any(|word| same(word, typed)))?
                .0,
        )
    };
    titled(typed)
        .or_else(soldier)
        .or_else(entry)
        .or_else(indexed)
}

/// The name that `typed` begins, or else the first topic that holds it.
fn completed<'a>(rules: &'a Rulebook, typed: &'a str) -> Result<&'a str> {
    let begun = crate::text::pick(typed, names(rules).map(|name| (name, name)))?;
    let titles = topics().map(|(title, _)| *title);
    let holding = || crate::text::completions(typed, titles).first().copied();
    Ok(begun.or_else(holding).unwrap_or(typed))
}

pub fn look_up(rules: &Rulebook, topic: Option<&str>) -> Result<Reply> {
    let topic = match topic {
        Some(typed) if card(rules, typed).is_none() => Some(completed(rules, typed)?),
        topic => topic,
    };
    let shown = match topic.map(|typed| (typed, card(rules, typed))) {
        Some((typed, Some(found)))
            if card(Rulebook::standard(), typed).as_ref() != Some(&found) =>
        {
            found.footer(CHANGED)
        }
        Some((_, Some(found))) => found,
        Some((typed, None)) => {
            return refuse(format!(
                "The rules have nothing on \"{}\".{} /rules lists the topics.",
                clip(typed, 60),
                suggestion(typed, names(rules))
            ));
        }
        None => Card::new(Tone::Plain, "Rules").line(
            "Pick a topic, or name any unit, speciality or asset: `/rules topic:Reaper`. Each \
             says whether it is published or ours.",
        ),
    };
    Ok(Reply::from(shown).menu(Menu::new(
        "Topics",
        HelpTap::Rules,
        topics().map(|(title, _)| Choice::new(*title, title)),
    )))
}
