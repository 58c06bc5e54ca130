//! An army's sheet.

mod builder;
mod list;
mod news;

use itertools::Itertools;

pub use builder::details;
pub use list::list;
pub use news::{assets_chosen, changed, dismissed, edited, raised, recruited, rested};

use self::builder::builder;
use crate::bot::reply::{Card, Reply, Tone, escape};
use crate::commands::help::rules::effects;
use crate::commands::words::{bold, gp, health, player};
use crate::commands::{board, narration};
use crate::ids::PieceId;
use crate::rules::army::{Army, Troop, TroopKind, Verdict};
use crate::rules::book::{Entry, Rulebook, Stat};
use crate::text::counted;
use crate::war::{Result, View};

fn entry_line(rules: &Rulebook, entry: &Entry) -> String {
    format!("{}: {}", escape(&entry.name), effects(rules, entry))
}

fn troop_line(rules: &Rulebook, troop: &Troop) -> String {
    match troop.kind {
        TroopKind::Soldier => escape(&troop.label(rules)),
        TroopKind::Specialist => {
            let entry = &rules.specialists[&troop.key];
            let idle = entry.stack.filter(|stack| troop.count > *stack);
            let each = if troop.count > 1 { " each" } else { "" };
            let idle = idle.map_or_else(String::new, |stack| format!(" (only {stack} can count)"));
            format!("{} {}{each}{idle}", troop.count, entry_line(rules, entry))
        }
    }
}

fn morale(rules: &Rulebook, army: &Army) -> String {
    match (army.morale(rules), army.stat(rules, Stat::Morale)) {
        (today, normal) if today == normal => today.to_string(),
        (today, normal) => format!("{today} (normally {normal})"),
    }
}

fn supplies(rules: &Rulebook, army: &Army) -> String {
    let lasts = |weeks| {
        format!(
            " ({} at {} a month)",
            counted(weeks, "week", "weeks"),
            army.supply_cost(rules)
        )
    };
    format!(
        "{}{}",
        army.supplies,
        army.weeks_of_supply(rules).map_or_else(String::new, lasts)
    )
}

fn record(army: &Army) -> String {
    let recent = army.commander.record.iter().rev().take(3).map(|battle| {
        let verb = match battle.verdict {
            Verdict::Won => "Beat",
            Verdict::Drew => "Drew with",
            Verdict::Lost => "Lost to",
        };
        format!("{verb} {}", escape(&battle.enemy))
    });
    let earlier = army
        .commander
        .record
        .len()
        .checked_sub(3)
        .filter(|more| *more > 0);
    recent
        .chain(earlier.map(|more| format!("and {more} before")))
        .join("\n")
}

/// `news` is what has just changed, if anything.
fn sheet(view: View, army: &Army, news: &str) -> Card {
    let (rules, commander) = (view.rules(), &army.commander);
    let allegiance = [&army.faction, &army.religion]
        .into_iter()
        .flatten()
        .map(|name| escape(name));
    let who = [
        format!("Led by {}", bold(&commander.name)),
        player(army.player),
    ]
    .into_iter()
    .chain(allegiance)
    .join(" · ");
    let state = match view.battle_of(army.id) {
        _ if army.is_destroyed() => "**Destroyed.**".to_owned(),
        Some(battle) => format!("In battle: {}", escape(&battle.name)),
        None if army.is_band(rules) => "A band, too small to besiege or take a place.".to_owned(),
        None => String::new(),
    };
    let mut card = Card::new(Tone::Army, escape(&army.name))
        .line(news)
        .line(who)
        .line(
            commander
                .description
                .as_deref()
                .map_or_else(String::new, |text| format!("> {}", escape(text))),
        )
        .line(state)
        .field(
            "Position",
            view.shown()
                .station(army)
                .map(|station| board::position(view, station))
                .unwrap_or_default(),
        )
        .field("Health", health(army.health, army.max_health));
    for stat in Stat::ALL {
        card = match stat {
            Stat::Morale => card.stat("Morale", morale(rules, army)),
            _ => card.stat(stat.to_string(), army.stat(rules, stat)),
        };
    }
    let free = commander.renown.saturating_sub(army.assets_cost(rules));
    let abilities = commander.abilities;
    let by_hand =
        (!army.by_hand.is_empty()).then(|| format!("\nSet by hand: {}", army.by_hand.join(", ")));
    card.stat("Cost", gp(army.cost(rules)))
        .stat("Treasury", gp(army.treasury))
        .stat(
            "Stipend",
            if view.settings().is_campaign() {
                format!("{} a month", gp(army.stipend))
            } else {
                String::new()
            },
        )
        .stat(
            "Renown",
            format!(
                "{}{}",
                commander.renown,
                if free > 0 {
                    format!(" ({free} free for assets)")
                } else {
                    String::new()
                }
            ),
        )
        .field("Supplies", supplies(rules, army))
        .field(
            "Troops",
            army.troops()
                .iter()
                .map(|troop| troop_line(rules, troop))
                .join("\n"),
        )
        .field(
            "Speciality",
            commander
                .speciality
                .iter()
                .map(|key| entry_line(rules, &rules.specialities[key]))
                .join(""),
        )
        .field(
            "Assets",
            army.assets
                .iter()
                .map(|key| entry_line(rules, &rules.assets[key]))
                .join("\n"),
        )
        .field(
            "Objective",
            army.objective
                .iter()
                .map(|objective| escape(&narration::objective(objective)))
                .join(""),
        )
        .field("Battles", record(army))
        .footer(format!(
            "Int {:+} · Wis {:+} · Cha {:+}{}",
            abilities.int,
            abilities.wis,
            abilities.cha,
            by_hand.unwrap_or_default()
        ))
}

/// The sheet, or under fog, all that the viewer knows of an army that is not of their side.
pub fn named(view: View, name: Option<String>) -> Result<Reply> {
    match name
        .as_deref()
        .and_then(|name| view.sighted(name))
        .filter(|_| view.army(name.clone()).is_err())
    {
        Some(seen) => Ok(Reply::from(
            Card::new(Tone::Army, escape(&seen.name))
                .line(board::sighting(view, seen))
                .footer("The fog hides the rest."),
        )
        .private()),
        None => show(view, view.army(name)?.id, ""),
    }
}

pub fn show(view: View, id: PieceId, news: &str) -> Result<Reply> {
    let army = view.army(id)?;
    Ok(builder(view, army, sheet(view, army, news)))
}
