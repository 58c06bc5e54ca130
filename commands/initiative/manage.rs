//! What is shown in private about a fight: how its enemies were read, its panel, and its forms.

use itertools::Itertools;

use super::cards::{conditions, state};
use crate::battle::mass::cards::{remarks, troops};
use crate::character::cards::{name_input, stats_input};
use crate::taps::InitiativeTap;
use crate::words::{bold, facts, when};
use tercio::bot::reply::{Button, Card, Choice, Input, Menu, Modal, Reply, Tone, escape};
use tercio::ids::BattleId;
use tercio::rules::field::Side;
use tercio::rules::mass::{Group, MassFight};
use tercio::text::listed;
use tercio::war::{MassReport, Result, View, refuse};

/// As many buttons as fit in three rows.
const MOST_MENDED: usize = 15;

/// The stats that the new enemies were given, unless they are only names.
pub fn reading(view: View, report: &MassReport) -> Option<Reply> {
    let fight = &report.fight;
    let (mut card, mut buttons) = (Card::new(Tone::Plain, "What was read"), Vec::new());
    for arrival in &report.arrivals {
        let index = fight.position(&arrival.name)?;
        let group = &fight.groups[index];
        if group.is_only_named() && arrival.remarks == Default::default() {
            continue;
        }
        let has_defaults = !arrival.gaps.is_empty() && !group.is_only_named();
        let others = fight.comrades(index).len() - 1;
        card = card
            .line(bold(&group.name) + &when(others > 0, format!(" and {others} more")))
            .line(escape(&fight.stats_of(index).line(view.armour())))
            .line(when(
                has_defaults,
                format!("Default {}.", listed(&arrival.gaps)),
            ))
            .line(remarks(&arrival.remarks));
        let label = when(report.arrivals.len() > 1, format!(" {}", group.name));
        let tap = InitiativeTap::AskStats(report.id, group.key(), true);
        buttons.push(Button::new(format!("Mend{label}"), tap));
    }
    buttons.truncate(MOST_MENDED);
    (!buttons.is_empty()).then(|| Reply::from(card).buttons(buttons).private())
}

/// The groups that the viewer may change, with their numbers.
pub fn panel(view: View, id: BattleId) -> Result<Reply> {
    let (battle, fight) = (view.battle(id)?, view.mass_fight(id)?);
    let own = fight
        .groups
        .iter()
        .filter(|group| view.may_change(battle, group));
    // A menu holds only some of a crowded fight.
    let own = own.sorted_by_key(|group| !group.has_a_turn()).collect_vec();
    let order = fight.turn_order.as_ref().filter(|_| view.referees(battle));
    if own.is_empty() && order.is_none() {
        return refuse(
            "Nobody in this fight is yours to change. Tap Join to bring your character in.",
        );
    }
    let line = |group: &&Group| facts([bold(&group.name), state(view, group, true)]);
    let card = Card::new(Tone::Plain, escape(&battle.name))
        .line(own.iter().map(line).join("\n"))
        .line("-# `/battle strike` deals damage, and `/battle heal` heals.");
    let choices = own
        .iter()
        .map(|group| Choice::new(&group.name, group.key()));
    let in_rounds = (view.viewer().is_gm && fight.suits_rounds())
        .then(|| Button::new("Whole rounds", InitiativeTap::InRounds(id)));
    let buttons = order.map(|order| {
        let label = if order.shows_numbers {
            "Hide numbers"
        } else {
            "Show numbers"
        };
        [
            Button::new("Add enemies", InitiativeTap::AskEnemies(id)),
            Button::new(label, InitiativeTap::Numbers(id, !order.shows_numbers)),
            Button::danger("End the fight", InitiativeTap::End(id)),
        ]
    });
    Ok(Reply::from(card)
        .menu(Menu::new(
            "Stats, conditions, taking out",
            InitiativeTap::Group(id),
            choices,
        ))
        .buttons(buttons.into_iter().flatten().chain(in_rounds))
        .private()
        .replacing())
}

pub fn group(view: View, id: BattleId, key: u32) -> Result<Reply> {
    let (fight, index) = view.changeable(id, key)?;
    let group = &fight.groups[index];
    let card = Card::new(Tone::Plain, escape(&group.name))
        .line(facts([state(view, group, true), conditions(fight, group)]))
        .line(escape(&fight.stats_of(index).line(view.armour())))
        .line(when(group.is_only_named(), "No hit points are kept."));
    let out = if group.withdrawn {
        "Bring back"
    } else {
        "Take out"
    };
    Ok(Reply::from(card)
        .buttons([
            Button::new("Change stats", InitiativeTap::AskStats(id, key, false)),
            Button::new("Condition", InitiativeTap::AskCondition(id, key)),
            Button::new(out, InitiativeTap::Out(id, key, !group.withdrawn)),
            Button::new("Back", InitiativeTap::Manage(id)),
        ])
        .private()
        .replacing())
}

fn form(title: &str, tap: InitiativeTap, inputs: Vec<Input>) -> Reply {
    Reply::from(Modal {
        title: title.to_owned(),
        tap: tap.into(),
        inputs,
    })
}

pub fn stats_form(view: View, id: BattleId, key: u32, all: bool) -> Result<Reply> {
    let (fight, index) = view.changeable(id, key)?;
    let line = fight.stats_of(index).line(view.armour());
    let input = stats_input("Stats, such as HP 7, AC 15, +4, 1d6+2", &line, true);
    Ok(form(
        &fight.groups[index].name,
        InitiativeTap::Stats(id, key, all),
        vec![input],
    ))
}

pub fn condition_form(id: BattleId, key: u32) -> Reply {
    let inputs = vec![
        name_input("Condition, such as prone", "", true),
        name_input("Rounds that it lasts; 0 lifts it", "", false),
    ];
    form("A condition", InitiativeTap::Condition(id, key), inputs)
}

pub fn enemies_form(id: BattleId) -> Reply {
    let input = stats_input("Enemies: names, or pasted stat blocks", "", true);
    form("Add enemies", InitiativeTap::Enemies(id), vec![input])
}

pub fn wading_form(id: BattleId, side: Side) -> Reply {
    let inputs = vec![
        name_input("Luck score", "", true),
        name_input("Charisma score, to rally allies", "", false),
    ];
    form(
        "Wade into the War Roll",
        InitiativeTap::Wade(id, side),
        inputs,
    )
}

pub fn side_question(id: BattleId, fight: &MassFight) -> Reply {
    let button = |side| Button::new(troops(fight, side), InitiativeTap::Join(id, Some(side)));
    Reply::from(Card::new(Tone::Plain, "Beside whom do you fight?"))
        .buttons(Side::BOTH.map(button))
        .private()
}
