//! An army's sheet.

mod builder;
mod list;
mod news;

use itertools::Itertools;

pub use builder::details;
pub use list::list;
pub use news::{assets_chosen, changed, dismissed, edited, raised, recruited, rested};

use self::builder::builder;
use crate::help::rules::effects;
use crate::words::{bold, facts, gp, health, player, weeks_of_food, when};
use crate::{board, narration};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::rules::army::{Abilities, Army, Troop, TroopKind, Verdict};
use tercio::rules::book::{Entry, Rows, Rulebook, Stat};
use tercio::war::{Result, View};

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

fn supplies(rules: &Rulebook, army: &Army) -> String {
    let (supplies, monthly) = (army.supplies, army.supply_cost(rules));
    match army.weeks_of_supply(rules).map(weeks_of_food) {
        Some(weeks) => format!("{supplies} ({weeks} at {monthly} a month)"),
        None => supplies.to_string(),
    }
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
    let earlier = army.commander.record.len().saturating_sub(3);
    let earlier = (earlier > 0).then(|| format!("and {earlier} before"));
    recent.chain(earlier).join("\n")
}

/// `news` is what has just changed, if anything.
fn sheet(view: View, army: &Army, news: &str) -> Card {
    let (rules, commander) = (view.rules(), &army.commander);
    let led = [
        format!("Led by {}", bold(&commander.name)),
        player(army.player),
    ];
    let allegiance = army.faction.iter().chain(&army.religion);
    let who = facts(led.into_iter().chain(allegiance.map(|name| escape(name))));
    let description = commander.description.as_deref().map(escape);
    let state = match view.battle_of(army.id) {
        _ if army.is_destroyed() => "**Destroyed.**".to_owned(),
        Some(battle) => format!("In battle: {}", escape(&battle.name)),
        None if army.is_band(rules) => "A band, too small to besiege or take a place.".to_owned(),
        None => String::new(),
    };
    let station = view.shown().station(army);
    let position = station.map_or(String::new(), |station| board::position(view, station));
    let mut card = Card::new(Tone::Army, escape(&army.name))
        .line(news)
        .line(who)
        .line(description.map_or(String::new(), |text| format!("> {text}")))
        .line(state)
        .field("Position", position)
        .field("Health", health(army.health, army.max_health));
    for stat in Stat::ALL {
        let (today, normal) = (army.current(rules, stat), army.stat(rules, stat));
        let normally = when(today != normal, format!(" (normally {normal})"));
        card = card.stat(stat.to_string(), format!("{today}{normally}"));
    }

    let stipend = format!("{} a month", gp(army.stipend));
    let free = commander.renown.saturating_sub(army.assets_cost(rules));
    let free = when(free > 0, format!(" ({free} free for assets)"));
    let mut troops = army.troops().into_iter().map(|one| troop_line(rules, &one));
    let line = |rows: &Rows<Entry>, key: &String| entry_line(rules, &rows[key]);
    let speciality = commander.speciality.as_ref();
    let speciality = speciality.map_or(String::new(), |key| line(&rules.specialities, key));
    let mut assets = army.assets.iter().map(|key| line(&rules.assets, key));
    let objective = army.objective.as_ref().map(narration::objective);
    let Abilities { int, wis, cha } = commander.abilities;
    let by_hand = format!("\nSet by hand: {}", army.by_hand.join(", "));
    let by_hand = when(!army.by_hand.is_empty(), by_hand);
    card.stat("Cost", gp(army.cost(rules)))
        .stat("Treasury", gp(army.treasury))
        .stat("Stipend", when(view.settings().is_campaign(), stipend))
        .stat("Renown", format!("{}{free}", commander.renown))
        .field("Supplies", supplies(rules, army))
        .field("Troops", troops.join("\n"))
        .field("Speciality", speciality)
        .field("Assets", assets.join("\n"))
        .field("Objective", escape(&objective.unwrap_or_default()))
        .field("Battles", record(army))
        .footer(format!("Int {int:+} · Wis {wis:+} · Cha {cha:+}{by_hand}"))
}

/// The sheet, or under fog, all that the viewer knows of an army that is not of their side.
pub fn named(view: View, name: Option<String>) -> Result<Reply> {
    let sighted = name.as_deref().and_then(|name| view.sighted(name));
    match (view.army(name), sighted) {
        (Err(_), Some(seen)) => {
            let card = Card::new(Tone::Army, escape(&seen.name)).line(board::sighting(view, seen));
            Ok(Reply::from(card.footer("The fog hides the rest.")).private())
        }
        (army, _) => show(view, army?.id, ""),
    }
}

pub fn show(view: View, id: PieceId, news: &str) -> Result<Reply> {
    let army = view.army(id)?;
    Ok(builder(view, army, sheet(view, army, news)))
}
