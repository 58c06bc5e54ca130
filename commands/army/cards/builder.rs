//! The menus, buttons and form under an army's sheet.

use itertools::Itertools;

use crate::army::market;
use crate::help::rules::{effects, soldier_line};
use crate::taps::{ArmyTap, BattleTap, OrdersTap, TurnTap};
use crate::words::gp;
use tercio::bot::reply::{Button, Card, Choice, Input, Menu, Modal, Reply, escape};
use tercio::rules::army::{Army, MAX_DESCRIPTION};
use tercio::rules::book::offered;
use tercio::text::counted;
use tercio::war::{MAX_NAME, View};

pub(super) fn builder(view: View, army: &Army, card: Card) -> Reply {
    let (rules, id) = (view.rules(), army.id);
    let levy = view.levy(id);
    // Without fog the sheet is public, and the note would say where an ambush lies.
    let is_exposed = !view.is_fogged() && view.public().station(army).is_none();
    let is_free = view.has_turns() && view.battle_of(id).is_none();
    let note = match &levy {
        _ if !is_free || is_exposed || !view.viewer().may_command(army.into()) => String::new(),
        Ok(None) => String::new(),
        Ok(Some(units)) => format!(
            "-# It can recruit {} here this week.",
            counted(*units, "unit", "units")
        ),
        Err(refusal) => format!("-# {}", escape(&refusal.0)),
    };
    let reply = Reply::from(card.line(note)).private_if(view.is_fogged());
    let details = Button::new("Details", ArmyTap::Details(id));
    if let Some(battle) = view.battle_of(id) {
        let status = Button::primary("Battle", BattleTap::Status(battle.id));
        return reply.buttons([status, details]);
    }
    let cost = army.cost(rules);
    let soldiers = offered(&rules.soldiers)
        .map(|(_, soldier)| (soldier.gp, &soldier.name, soldier_line(soldier)));
    let specialists = offered(&rules.specialists)
        .map(|(_, entry)| (entry.gp, &entry.name, effects(rules, entry)));
    let recruits = soldiers
        .chain(specialists)
        .filter(|_| levy.is_ok())
        .sorted_by_key(|(price, ..)| *price > army.treasury);
    let recruits = recruits
        .map(|(price, name, note)| Choice::new(name, name).note(format!("{} · {note}", gp(price))));
    let leavers = army.troops().into_iter().map(|troop| {
        let refund = if army.blooded {
            "no refund".to_owned()
        } else {
            format!("refunds {}", gp(army.refund(rules, &troop)))
        };
        let name = troop.name(rules);
        Choice::new(format!("Dismiss {name}"), format!("1 {name}"))
            .note(format!("One of {} · {refund}", troop.count))
    });
    let renown = army.commander.renown;
    let assets = rules
        .assets
        .iter()
        .map(|(key, asset)| (army.assets.contains(key), asset))
        .filter(|(has, asset)| *has || (!asset.retired && asset.renown <= renown))
        .sorted_by_key(|(has, _)| !has);
    let assets = assets.map(|(has, asset)| {
        let note = format!("Renown {} · {}", asset.renown, effects(rules, asset));
        Choice::new(&asset.name, &asset.name).note(note).chosen(has)
    });
    let mut buttons = vec![details, Button::new("Standing plan", OrdersTap::Plans(id))];
    if !view.settings().is_campaign() && !army.is_destroyed() {
        buttons.insert(0, Button::primary("Fight", BattleTap::Opponents(id)));
    } else if view.has_turns() {
        buttons.insert(0, Button::primary("My turn", TurnTap::Show));
    }
    let recruit = format!("Recruit ({} left)", gp(army.treasury));
    let choose = format!("Assets (Renown {renown})");
    reply
        .menu(Menu::new(recruit, ArmyTap::Recruit(id, cost), recruits))
        .menu(market::menu(view, army))
        .menu(Menu::new("Dismiss", ArmyTap::Dismiss(id, cost), leavers))
        .menu(Menu::new(choose, ArmyTap::Assets(id), assets).several())
        .buttons(buttons)
}

pub fn details(army: &Army) -> Reply {
    let input = |label: &str, value: Option<&String>, max_length: usize, required| Input {
        label: label.to_owned(),
        value: value.cloned().unwrap_or_default(),
        max_length: max_length as u16,
        required,
    };
    let description = army.commander.description.as_ref();
    let inputs = vec![
        input("Army", Some(&army.name), MAX_NAME, true),
        input("Commander", Some(&army.commander.name), MAX_NAME, true),
        input("Description", description, MAX_DESCRIPTION, false),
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
