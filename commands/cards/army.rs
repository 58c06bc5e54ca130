//! The army card, which is also its builder, and the list of armies.

use itertools::Itertools;

use super::rules::{effects, soldier_line};
use super::{Page, bold, health, player, rolled};
use crate::commands::reply::{Button, Card, Choice, Input, Menu, Modal, Reply, Tone, escape};
use crate::commands::slash::army::ArmyTap;
use crate::commands::slash::battle::BattleTap;
use crate::commands::slash::orders::OrdersTap;
use crate::commands::slash::turn::TurnTap;
use crate::rules::Id;
use crate::rules::army::{Army, Enlisted, Raised, Rested, Troop, TroopKind, Verdict};
use crate::rules::book::{Entry, Rulebook, Stat, offered};
use crate::text::{counted, listed, thousands};
use crate::war::{Edited, MAX_DESCRIPTION, MAX_NAME, Result, View};

pub fn gp(amount: u32) -> String {
    format!("{} gp", thousands(amount))
}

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
                .map(|station| super::turn::position(view, station))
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
                .map(|objective| escape(&objective.to_string()))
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

fn builder(view: View, army: &Army, card: Card) -> Reply {
    let (rules, id) = (view.rules(), army.id);
    let reply = Reply::from(card).private_if(view.is_fogged());
    let details = Button::new("Details", ArmyTap::Details(id));
    if let Some(battle) = view.battle_of(id) {
        return reply.buttons([
            Button::primary("Battle", BattleTap::Status(battle.id)),
            details,
        ]);
    }
    let cost = army.cost(rules);
    let soldiers = offered(&rules.soldiers)
        .map(|(_, soldier)| (soldier.gp, &soldier.name, soldier_line(soldier)));
    let specialists = offered(&rules.specialists)
        .map(|(_, entry)| (entry.gp, &entry.name, effects(rules, entry)));
    let recruits = soldiers
        .chain(specialists)
        .sorted_by_key(|(price, ..)| *price > army.treasury);
    let recruits = recruits
        .map(|(price, name, note)| Choice::new(name, name).note(format!("{} · {note}", gp(price))));
    let leavers = army.troops().into_iter().map(|troop| {
        let refund = if army.blooded {
            "no refund".to_owned()
        } else {
            format!("refunds {}", gp(troop.price(rules)))
        };
        Choice::new(
            format!("Dismiss {}", troop.name(rules)),
            format!("1 {}", troop.name(rules)),
        )
        .note(format!("One of {} · {refund}", troop.count))
    });
    let assets = rules
        .assets
        .iter()
        .map(|(key, asset)| (army.assets.contains(key), asset));
    let assets = assets
        .filter(|(has, asset)| *has || (!asset.retired && asset.renown <= army.commander.renown))
        .sorted_by_key(|(has, _)| !has);
    let assets = assets.map(|(has, asset)| {
        Choice::new(&asset.name, &asset.name)
            .note(format!(
                "Renown {} · {}",
                asset.renown,
                effects(rules, asset)
            ))
            .chosen(has)
    });
    let fight = (!view.settings().is_campaign() && !army.is_destroyed())
        .then(|| Button::primary("Fight", BattleTap::Opponents(id)))
        .or_else(|| {
            view.has_turns()
                .then(|| Button::primary("My turn", TurnTap::Show))
        });
    reply
        .menu(Menu::new(
            format!("Recruit ({} left)", gp(army.treasury)),
            ArmyTap::Recruit(id, cost),
            recruits,
        ))
        .menu(Menu::new("Dismiss", ArmyTap::Dismiss(id, cost), leavers))
        .menu(
            Menu::new(
                format!("Assets (Renown {})", army.commander.renown),
                ArmyTap::Assets(id),
                assets,
            )
            .several(),
        )
        .buttons(
            fight
                .into_iter()
                .chain([details, Button::new("Standing plan", OrdersTap::Plans(id))]),
        )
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
                .line(super::turn::sighting(view, seen))
                .footer("The fog hides the rest."),
        )
        .private()),
        None => show(view, view.army(name)?.id, ""),
    }
}

pub fn show(view: View, id: Id, news: &str) -> Result<Reply> {
    let army = view.army(id)?;
    Ok(builder(view, army, sheet(view, army, news)))
}

/// The sheet under news of a change, which is all that the log keeps.
pub fn changed(view: View, id: Id, what: &str, news: &str) -> Result<Reply> {
    let title = format!("{} {what}", escape(&view.army(id)?.name));
    Ok(show(view, id, news)?.logging(vec![Card::new(Tone::Army, title).line(news)]))
}

fn hit_dice(rules: &Rulebook, enlisted: &Enlisted) -> Option<String> {
    let soldier = rules
        .soldiers
        .get(&enlisted.troop.key)
        .filter(|_| !enlisted.hit_dice.is_empty())?;
    Some(format!(
        "d{}: {}",
        soldier.hit_die?,
        enlisted.hit_dice.iter().join(", ")
    ))
}

pub fn raised(view: View, raised: &Raised) -> Reply {
    let (rules, army) = (view.rules(), &raised.army);
    let left_out = match raised.left_out.as_slice() {
        [] => String::new(),
        names => format!(
            "**Left out**, as the rolled funds and Renown did not reach: {}.",
            escape(&listed(names))
        ),
    };
    let hit_dice = raised
        .enlisted
        .iter()
        .filter_map(|enlisted| hit_dice(rules, enlisted))
        .join(" · ");
    let rolls = raised
        .rolls
        .iter()
        .map(|(name, roll)| format!("{name} {}", rolled(roll)))
        .join(" · ");
    let card = sheet(view, army, &left_out).field("Rolls", format!("{rolls}\nHit dice {hit_dice}"));
    let logged = Card {
        title: format!("{} is raised", card.title),
        ..card.clone()
    };
    builder(view, army, card).logging(vec![logged])
}

pub fn recruited(view: View, id: Id, enlisted: &[Enlisted]) -> Result<Reply> {
    let rules = view.rules();
    let each = enlisted.iter().map(|enlisted| {
        let dice =
            hit_dice(rules, enlisted).map_or_else(String::new, |dice| format!(" (Health {dice})"));
        format!("{}{dice}", bold(&enlisted.troop.label(rules)))
    });
    changed(
        view,
        id,
        "recruits",
        &format!("Recruited {}.", listed(each)),
    )
}

pub fn dismissed(view: View, id: Id, troops: &[Troop], refund: u32) -> Result<Reply> {
    let names = listed(troops.iter().map(|troop| bold(&troop.label(view.rules()))));
    let refund = if refund > 0 {
        format!("{} back", gp(refund))
    } else {
        "no refund, as the army has taken the field".to_owned()
    };
    changed(
        view,
        id,
        "dismisses troops",
        &format!("Dismissed {names}: {refund}."),
    )
}

pub fn assets_chosen(view: View, id: Id) -> Result<Reply> {
    let names = view
        .army(id)?
        .assets
        .iter()
        .map(|key| bold(&view.rules().assets[key].name))
        .collect_vec();
    let news = if names.is_empty() {
        "No assets now.".to_owned()
    } else {
        format!("Chose {}.", listed(names))
    };
    changed(view, id, "chooses assets", &news)
}

pub fn rested(view: View, id: Id, rested: &Rested) -> Result<Reply> {
    let how = rested.roll.as_ref().map_or_else(
        || "A full recovery".to_owned(),
        |roll| format!("A week's rest, rolling {}", rolled(roll)),
    );
    changed(
        view,
        id,
        "rests",
        &format!(
            "{how}: Health +{}, Morale {:+}.",
            rested.health, rested.morale
        ),
    )
}

/// Every value that a GM can set, as text.
fn values(rules: &Rulebook, army: &Army) -> Vec<(String, String)> {
    let (commander, or_none) = (&army.commander, |text: Option<&str>| {
        escape(text.unwrap_or("none"))
    });
    let all_or_none =
        |all: Vec<String>| or_none((!all.is_empty()).then(|| all.join(", ")).as_deref());
    let abilities = commander.abilities;
    let named = [
        ("Name", escape(&army.name)),
        ("Commander", escape(&commander.name)),
        ("Description", or_none(commander.description.as_deref())),
        ("Faction", or_none(army.faction.as_deref())),
        ("Religion", or_none(army.religion.as_deref())),
        (
            "Int, Wis, Cha",
            format!(
                "{:+} {:+} {:+}",
                abilities.int, abilities.wis, abilities.cha
            ),
        ),
        ("Renown", commander.renown.to_string()),
        (
            "Speciality",
            or_none(
                commander
                    .speciality
                    .as_ref()
                    .map(|key| rules.specialities[key].name.as_str()),
            ),
        ),
        (
            "Assets",
            all_or_none(
                army.assets
                    .iter()
                    .map(|key| rules.assets[key].name.clone())
                    .collect(),
            ),
        ),
        (
            "Objective",
            or_none(army.objective.as_ref().map(ToString::to_string).as_deref()),
        ),
        ("Health", format!("{}/{}", army.health, army.max_health)),
        ("Supplies", army.supplies.to_string()),
        ("Treasury", gp(army.treasury)),
        ("Stipend", gp(army.stipend)),
        (
            "Disorder",
            all_or_none(
                army.disordered(rules)
                    .map(|(name, disorder)| format!("{name} ({disorder})"))
                    .collect(),
            ),
        ),
    ];
    let stats = Stat::ALL.map(|stat| {
        (
            stat.to_string(),
            if stat == Stat::Morale {
                morale(rules, army)
            } else {
                army.stat(rules, stat).to_string()
            },
        )
    });
    named
        .map(|(name, value)| (name.to_owned(), value))
        .into_iter()
        .chain(stats)
        .collect()
}

pub fn edited(view: View, edited: &Edited) -> Result<Reply> {
    let pairs = values(view.rules(), &edited.before)
        .into_iter()
        .zip(values(view.rules(), view.army(edited.id)?));
    let mut changes = pairs
        .filter(|(old, new)| old != new)
        .map(|((name, old), (_, new))| format!("{name}: {old} → **{new}**"));
    let by = view
        .viewer
        .user
        .filter(|_| view.viewer.is_gm)
        .map_or_else(String::new, |gm| format!("GM {} set:\n", player(Some(gm))));
    changed(
        view,
        edited.id,
        "is edited",
        &format!("{by}{}", changes.join("\n")),
    )
}

pub fn details(army: &Army) -> Reply {
    let input = |label: &str, value: Option<&String>, max_length: usize, required| Input {
        label: label.to_owned(),
        value: value.cloned().unwrap_or_default(),
        max_length: max_length as u16,
        required,
    };
    let inputs = vec![
        input("Army", Some(&army.name), MAX_NAME, true),
        input("Commander", Some(&army.commander.name), MAX_NAME, true),
        input(
            "Description",
            army.commander.description.as_ref(),
            MAX_DESCRIPTION,
            false,
        ),
        input("Faction", army.faction.as_ref(), MAX_NAME, false),
        input("Religion", army.religion.as_ref(), MAX_NAME, false),
    ];
    Modal {
        title: army.name.clone(),
        tap: ArmyTap::Describe(army.id).into(),
        inputs,
    }
    .into()
}

pub fn list(view: View, page: usize) -> Reply {
    let count = view.armies().count();
    let page = Page::of(page, 10, count);
    let mut card =
        Card::new(Tone::Army, counted(count as u32, "army", "armies")).footer(page.footer());
    if count == 0 {
        card = Card::new(Tone::Army, "No armies yet")
            .line("Raise the first with the button, or with `/army create`.");
    }
    for army in page.slice(view.armies()) {
        let fights = view.battle_of(army.id).map(|_| "in battle".to_owned());
        let at = view
            .shown()
            .station(army)
            .map(|station| escape(&view.board().whereabouts(station.at)));
        let about = [player(army.player)]
            .into_iter()
            .chain(army.faction.as_deref().map(escape))
            .chain(at)
            .chain(fights)
            .join(" · ");
        card = card.field(
            escape(&army.name),
            format!(
                "{}\n{about} · Renown {}",
                health(army.health, army.max_health),
                army.commander.renown
            ),
        );
    }
    let seen = view
        .sightings()
        .map(|(_, seen)| seen)
        .sorted_by_key(|seen| !seen.in_sight);
    let card = card.field(
        "Seen by your side",
        super::turn::some(seen.map(|seen| super::turn::sighting(view, seen)), 20),
    );
    let turns = page
        .turns()
        .map(|(label, page)| Button::new(label, ArmyTap::List(page)));
    Reply::from(card)
        .menu(Menu::new(
            "Show an army",
            ArmyTap::Show,
            page.slice(view.armies())
                .map(|army| Choice::new(&army.name, army.id)),
        ))
        .buttons(turns.chain([Button::primary("Raise an army", ArmyTap::Raise)]))
        .private_if(view.is_fogged())
}
