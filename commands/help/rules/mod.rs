//! The rule look-up, written from the rulebook so that it follows a war's house rules.

mod campaign;
mod entries;
mod field;
pub mod mass;
mod party;
mod terrain;

pub use entries::{battle_effects, effects, soldier_line};

use itertools::Itertools;

use self::entries::{entry_text, soldier_text};
use self::field::{aftermath, command_dice, field_battles, orders, raising, stances};
use tercio::bot::reply::{Card, Choice, Menu, Reply, Tone, escape};

use crate::taps::HelpTap;
use crate::words::when;
use tercio::dice::Formula;
use tercio::rules::book::{Named, Rows, Rulebook, find, offered};
use tercio::text::{clip, same, suggestion};
use tercio::war::{Result, refuse};

const ARMIES: &str = "Published in \"Pike & Shotte: The War, Part 2\".";
const DRUMS: &str = "Published in \"Design Notes for 'Rhythm of War Drums' Part II\".";
pub const OURS: &str = "Ours: a house rule of Tercio.";
const CHANGED: &str = "This war's own house rule.";

/// A title, and what fills its card.
pub type RulesTopic = (&'static str, fn(&Rulebook, Card) -> Card);

const TOPICS: &[RulesTopic] = &[
    ("Raising an army", raising),
    ("Soldiers", |rules, card| {
        table(card, &rules.soldiers, soldier_text)
    }),
    ("Specialists", |rules, card| {
        table(card, &rules.specialists, |entry| entry_text(rules, entry))
    }),
    ("Specialities", |rules, card| {
        table(card, &rules.specialities, |entry| entry_text(rules, entry))
    }),
    ("Assets", |rules, card| {
        let card =
            card.line("Together they may cost as much as the commander's Renown, each once.");
        table(card, &rules.assets, |entry| entry_text(rules, entry))
    }),
    ("Command dice", command_dice),
    ("Orders", orders),
    ("Stances", stances),
    ("Field battles", field_battles),
    ("Aftermath", aftermath),
];

/// Every topic. A rule set adds its own list here.
pub fn topics() -> impl Iterator<Item = &'static RulesTopic> + Clone {
    [TOPICS, mass::TOPICS, campaign::TOPICS, party::TOPICS]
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

fn table<T: Named>(mut card: Card, rows: &Rows<T>, text: impl Fn(&T) -> String) -> Card {
    for (_, row) in offered(rows) {
        card = card.field(escape(row.name()), text(row));
    }
    card.footer(ARMIES)
}

/// A topic that tells the published rules apart from ours, each as a list.
fn both(card: Card, published: &[&str], ours: &[&str]) -> Card {
    let list = |lines: &[&str]| lines.iter().map(|line| format!("- {line}")).join("\n");
    card.field("Published", list(published))
        .field("Ours", list(ours))
}

fn dice(formula: &Formula) -> String {
    escape(&formula.to_string())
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
    if let Some(topic) = titled(rules, typed) {
        return Some(topic);
    }
    let row = |name: &str, is_retired: bool, text: String| {
        let removed = "**Removed from this war.** Armies that have it keep it.";
        let card = Card::new(Tone::Plain, escape(name)).line(when(is_retired, removed));
        Some(card.line(text).footer(ARMIES))
    };
    if let Some((_, soldier)) = find(&rules.soldiers, typed) {
        return row(&soldier.name, soldier.retired, soldier_text(soldier));
    }
    let entries = [&rules.specialists, &rules.specialities, &rules.assets];
    if let Some((_, entry)) = entries.iter().find_map(|rows| find(rows, typed)) {
        return row(&entry.name, entry.retired, entry_text(rules, entry));
    }
    let mut index = INDEX.iter().chain(campaign::INDEX).chain(party::INDEX);
    let (title, _) = index.find(|(_, words)| words.iter().any(|word| same(word, typed)))?;
    titled(rules, title)
}

fn titled(rules: &Rulebook, title: &str) -> Option<Card> {
    let (title, fill) = topics().find(|(known, _)| same(known, title))?;
    Some(fill(rules, Card::new(Tone::Plain, *title)))
}

/// The name that `typed` begins, or else the first topic that holds it.
fn completed<'a>(rules: &'a Rulebook, typed: &'a str) -> Result<&'a str> {
    let begun = tercio::text::pick(typed, names(rules).map(|name| (name, name)))?;
    let titles = topics().map(|(title, _)| *title);
    let holding = || tercio::text::completions(typed, titles).first().copied();
    Ok(begun.or_else(holding).unwrap_or(typed))
}

pub fn look_up(rules: &Rulebook, topic: Option<&str>) -> Result<Reply> {
    let shown = match topic {
        Some(typed) => topic_card(rules, typed)?,
        None => Card::new(Tone::Plain, "Rules").line(
            "Pick a topic, or name any unit, speciality or asset: `/rules topic:Reaper`. Each \
             says whether it is published or ours.",
        ),
    };
    // One menu has no room for them all.
    let choices = || topics().map(|(title, _)| Choice::new(*title, title));
    let first = TOPICS.len() + mass::TOPICS.len();
    Ok(Reply::from(shown)
        .menu(Menu::new(
            "Armies and battles",
            HelpTap::Rules,
            choices().take(first),
        ))
        .menu(Menu::new(
            "Campaigns",
            HelpTap::CampaignRules,
            choices().skip(first),
        )))
}

fn topic_card<'a>(rules: &'a Rulebook, mut typed: &'a str) -> Result<Card> {
    if card(rules, typed).is_none() {
        typed = completed(rules, typed)?;
    }
    let Some(found) = card(rules, typed) else {
        let (typed, hint) = (clip(typed, 60), suggestion(typed, names(rules)));
        return refuse(format!(
            "The rules have nothing on \"{typed}\".{hint} /rules lists the topics."
        ));
    };
    if card(Rulebook::standard(), typed).as_ref() != Some(&found) {
        return Ok(found.footer(CHANGED));
    }
    Ok(found)
}
