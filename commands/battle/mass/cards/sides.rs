//! How the sides of a mass fight stand.

use itertools::Itertools;

use super::{armour_class, attack, named, pool_of, war_dice};
use crate::initiative;
use crate::words::{bar, bold, facts, health, when};
use tercio::bot::reply::{Card, escape};
use tercio::rules::field::Side;
use tercio::rules::mass::{Group, MassFight, Nerve, RuleSet, Size};
use tercio::text::{percent, thousands};
use tercio::war::{Homecoming, MassReport, View};

/// A War Roll whose smaller side is over this many times the multiplier gets a hint.
const LONG_FIGHT: u32 = 300;

pub fn line_up(view: View, mut card: Card, report: &MassReport) -> Card {
    let fight = &report.fight;
    let standing = |fits: &dyn Fn(&Group) -> bool| {
        let groups = fight.groups.iter().positions(fits);
        groups
            .map(|index| group_lines(view, fight, index))
            .collect_vec()
    };
    for (side, title) in Side::BOTH.into_iter().zip(["Attacker", "Defender"]) {
        let mut lines = standing(&|group| group.side == side && group.melee.is_none());
        lines.extend(marks(fight, side));
        card = card.field(title, lines.join("\n"));
    }
    for melee in &fight.melees {
        let mut lines = standing(&|group| group.melee == Some(melee.key));
        let how = if melee.at_table {
            lines.push("-# `/battle rejoin` brings the survivors back.".to_owned());
            "at the table"
        } else {
            "a Swarm War"
        };
        let title = format!("{}'s melee: {how}", escape(&melee.character));
        card = card.field(title, lines.join("\n"));
    }
    let order = fight.groups.iter().filter(|group| {
        group.has_a_turn() && fight.takes_turns(group) && fight.outcome().is_none()
    });
    let order = order
        .filter_map(|group| Some(format!("{} ({})", escape(&group.name), group.initiative?)))
        .join(" › ");
    let health = report.homecomings.iter().map(homecoming).join("\n");
    card.field("Initiative", order)
        .field("Health", health)
        .line(hint(fight))
        .footer(footer(fight))
}

/// Its strength and, while it fights, what it fights with.
fn group_lines(view: View, fight: &MassFight, index: usize) -> String {
    let group = &fight.groups[index];
    if group.began.0 == 0 {
        return named(&group.name, group.player);
    }
    let (left, began, unit) = if group.counts_hit_points() {
        (group.pool as u32, group.began.0 as u32, " hp")
    } else {
        (group.members(), group.began.1, "")
    };
    let head = format!(
        "{} · {}/{}{unit}",
        named(&group.name, group.player),
        thousands(left),
        thousands(began)
    );
    let details = match fight.outcome() {
        _ if group.nerve == Nerve::Fled => "fled".to_owned(),
        _ if group.withdrawn => "withdrawn".to_owned(),
        None if group.is_standing() => arms(view, fight, index),
        _ => String::new(),
    };
    format!("{head}\n{} {details}", bar(left, began))
        .trim_end()
        .to_owned()
}

/// What stands beside the bar, and then what would not fit there on a phone.
fn arms(view: View, fight: &MassFight, index: usize) -> String {
    let (group, rules, numbers) = (&fight.groups[index], fight.terms.rules, &view.rules().mass);
    let enemies = fight
        .side(group.side.enemy())
        .filter(|enemy| enemy.is_standing() && enemy.melee == group.melee);
    let has_choice = enemies.count() > 1 && !group.by_hand;
    let foe = group.foe.filter(|_| has_choice);
    let target = foe.map_or(String::new(), |foe| {
        format!("target: {}", escape(&fight.groups[foe].name))
    });
    if rules == RuleSet::WarRoll && group.melee.is_none() {
        let outnumbers = |foe| fight.outnumbers(numbers, index, foe);
        let has_numbers = group.foe.is_some_and(outnumbers);
        let advantages = fight.advantages_of(group.side).count() + usize::from(has_numbers);
        let sides = numbers
            .war_roll
            .die(group.profile.hd, fight.terms.long_chain);
        let dice = war_dice(view, sides, advantages);
        return format!("{dice}{}\n{target}", when(has_numbers, " · outnumbers"));
    }
    let beside = if group.counts_hit_points() {
        group.size.map_or("", Size::name).to_owned()
    } else {
        pool_of(group, rules)
    };
    let attacks = !group.by_hand && fight.takes_turns(group);
    let (own, all) = (group.members(), fight.band_members(index));
    let share = percent(f64::from(own) / f64::from(all));
    let below = facts([
        when(attacks, attack(fight.arms(numbers, index))),
        when(own < all, format!("{share} of the damage")),
        format!("AC {}", armour_class(view, group.profile.ac)),
        target,
        initiative::cards::conditions(fight, group),
    ]);
    format!("{beside}\n{below}")
}

/// A side's advantages, conditions and deeds.
fn marks(fight: &MassFight, side: Side) -> impl Iterator<Item = String> {
    let mut advantages = fight.advantages_of(side).map(|one| escape(&one.name));
    let conditions = fight.conditions_of(side);
    let mut conditions = conditions.map(|one| format!("{} {}", escape(&one.name), one.damage));
    // A deed is listed with the side that it changes.
    let deeds = |is_own: bool| {
        let done = fight.deeds.iter().filter(|(own, deed)| {
            fight.terms.rules != RuleSet::WarRoll
                && deed.falls_on(*own) == side
                && (*own == side) == is_own
        });
        done.map(|(_, deed)| deed.name()).join(", ")
    };
    let marks = [
        ("Advantages", advantages.join(", ")),
        ("Conditions", conditions.join(", ")),
        ("Deeds", deeds(true)),
        ("Setbacks", deeds(false)),
    ];
    marks
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(title, list)| format!("{title}: {list}"))
}

fn homecoming(army: &Homecoming) -> String {
    let healed = when(army.healed > 0, format!(", {} healed", army.healed));
    let (name, health) = (bold(&army.name), health(army.health, army.max_health));
    format!("{name}: {} lost{healed}\n{health}", army.lost)
}

fn footer(fight: &MassFight) -> String {
    let multiplier = fight.terms.multiplier;
    let multiplied = when(multiplier > 1, format!("losses ×{}", thousands(multiplier)));
    facts([fight.terms.rules.name().into(), multiplied])
}

/// What can be done before the first round.
fn hint(fight: &MassFight) -> String {
    let quicker = fight.multiplier_within(LONG_FIGHT);
    let hint = match fight.terms.rules {
        _ if fight.rounds > 0 || fight.outcome().is_some() => return String::new(),
        _ if quicker > fight.terms.multiplier => {
            &format!("`/battle multiply by:{quicker}` would shorten it")
        }
        RuleSet::WarRoll => "`/battle wade` and `/battle advantage` tip it",
        RuleSet::Creature => "`/battle deed` and `/battle condition` tip it",
        RuleSet::Swarm | RuleSet::Hd => "`/battle join` adds a character",
    };
    format!("-# {hint}.")
}
