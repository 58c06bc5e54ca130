//! The cards of quick mass combat: what has just happened, how the sides stand, and what is next.

mod events;
pub mod rules;

use itertools::Itertools;

use super::{bar, bold, health};
use crate::commands::reply::{Button, Card, Reply, Tone, escape, mention};
use crate::commands::slash::mass::MassTap;
use crate::rules::Id;
use crate::rules::field::{Modifier, Side};
use crate::rules::mass::{Event, Fight, Group, Odds, RuleSet};
use crate::text::{counted, listed, thousands};
use crate::war::{Arrival, FIGHTERS, Homecoming, MassReport, MassTerms, Terms, View};
use events::Teller;

/// A run of rounds with more events than this is summed up, and its dice go to the log.
const MOST_TOLD: usize = 16;
/// A War Roll whose smaller side is over this many times the multiplier gets a hint.
const LONG_FIGHT: u32 = 300;

/// In the war's own form.
pub fn armour_class(view: View, ascending: i32) -> String {
    match view.armour() {
        armour if armour.descending => format!("{} [{ascending}]", armour.convert(ascending)),
        _ => ascending.to_string(),
    }
}

pub fn pool_of(group: &Group, rules: RuleSet) -> String {
    let unit = if rules == RuleSet::Hd && !group.is_character() {
        "HD"
    } else {
        "hp"
    };
    format!("{} {unit}", thousands(group.pool as i64))
}

pub fn left_out(unused: &[String]) -> String {
    match unused {
        [] => String::new(),
        _ => format!(
            "Left out, as these rules have no use for it: {}.",
            escape(&unused.join("; "))
        ),
    }
}

fn war_dice(view: View, sides: u32, advantages: usize) -> String {
    match advantages {
        0 => format!("1d{sides}"),
        _ => format!(
            "1d{sides}+{advantages}d{}",
            view.rules().mass.war_roll.advantage_die
        ),
    }
}

/// The plain names of a side's troops.
pub fn troops(fight: &Fight, side: Side) -> String {
    const MOST_NAMED: usize = 3;
    let names = fight
        .side(side)
        .filter(|group| !group.is_character() && group.parent.is_none())
        .map(|group| &group.name)
        .collect_vec();
    match names.len() {
        ..=MOST_NAMED => listed(names),
        count => format!("{} and {} others", names[0], count - 1),
    }
}

fn side_name(fight: &Fight, side: Side) -> String {
    bold(&troops(fight, side))
}

/// What the defender of a challenge would be agreeing to.
pub fn terms(view: View, terms: &Terms) -> String {
    let Terms::Mass(MassTerms { setup, allies }) = terms else {
        return String::new();
    };
    let multiplied = setup
        .multiplier
        .map(|by| format!("losses ×{}", thousands(by)));
    let split = setup.war_rolls.map(|parts| format!("split in {parts}"));
    let allies = allies.iter().filter_map(|(id, _)| {
        Some(format!(
            "with {}",
            bold(view.find(*id, FIGHTERS).ok()?.name)
        ))
    });
    setup
        .rules
        .map(|rules| rules.name().to_owned())
        .into_iter()
        .chain(multiplied)
        .chain(split)
        .chain(allies)
        .join(" · ")
}

pub fn with_buttons(reply: Reply, id: Id, fight: &Fight) -> Reply {
    if fight.outcome().is_some() || fight.waits_on_table() {
        return reply;
    }
    let go = |rounds| MassTap::Fight(id, fight.runs, rounds);
    let next = if fight.mid_round {
        "Finish the round"
    } else {
        "Next round"
    };
    reply.buttons([
        Button::primary(next, go(1)),
        Button::new("10 rounds", go(10)),
        Button::new("To the end", go(u32::MAX)),
    ])
}

pub fn status(view: View, report: &MassReport, waiting: &str) -> Reply {
    let card = Card::new(Tone::Battle, escape(&report.name)).line(waiting);
    with_buttons(line_up(view, card, report).into(), report.id, &report.fight)
}

pub fn report(view: View, report: &MassReport) -> Reply {
    let (fight, fought) = (&report.fight, &report.fought);
    let teller = Teller { view, fight };
    let (name, last) = (escape(&report.name), thousands(fight.rounds));
    let title = match fought.rounds {
        0 => name,
        1 => format!("{name}: round {last}"),
        rounds => format!(
            "{name}: rounds {} to {last}",
            thousands(fight.rounds - (rounds - 1))
        ),
    };
    let head = Card::new(
        if fight.outcome().is_some() {
            Tone::Triumph
        } else {
            Tone::Battle
        },
        title,
    );
    let head = report
        .arrivals
        .iter()
        .fold(head, |card, one| card.line(arrival(one, report)));
    let finish = |card: Card| line_up(view, card.line(verdict(report)), report);
    // The title names a single round.
    let told = teller.lines(&fought.events[usize::from(fought.rounds == 1)..]);
    if fought.rounds <= 1 || fought.events.len() <= MOST_TOLD {
        return with_buttons(finish(head.line(told)).into(), report.id, fight);
    }
    let head = head.line(summary(report));
    let untold = fought.rounds - fought.narrated;
    let rest = if untold > 0 {
        format!(
            "The dice of the last {} were not kept.",
            counted(untold, "round", "rounds")
        )
    } else {
        String::new()
    };
    let last_round = fought
        .events
        .iter()
        .rposition(|event| matches!(event, Event::Round(_)))
        .filter(|_| untold == 0);
    let shown = head
        .clone()
        .line(last_round.map_or(String::new(), |at| teller.lines(&fought.events[at..])));
    let reply = Reply::from(finish(shown).line("-# `/log` has the dice of the earlier rounds."));
    with_buttons(
        reply.logging(vec![finish(head.line(told).line(rest))]),
        report.id,
        fight,
    )
}

fn arrival(arrival: &Arrival, report: &MassReport) -> String {
    let usual = match &arrival.gaps[..] {
        [] => String::new(),
        gaps => format!("Not given, so the usual: {}.", listed(gaps)),
    };
    let notes = format!("{usual} {}", left_out(&arrival.left_out));
    let is_late = report.arrivals.len() == 1
        && !matches!(report.fought.events.first(), Some(Event::Waded(_)));
    match notes.trim() {
        notes if is_late => format!("Into the fight: {}. {notes}", bold(&arrival.name)),
        "" => String::new(),
        notes => format!("-# {}. {notes}", bold(&arrival.name)),
    }
}

fn summary(report: &MassReport) -> String {
    let fought = &report.fought;
    let clashes = if fought.clashes > 0 {
        format!(", with {}", counted(fought.clashes, "Clash", "Clashes"))
    } else {
        String::new()
    };
    let lost = Side::BOTH.map(|side| {
        format!(
            "{} of {}",
            thousands(fought.fallen[side.index()]),
            side_name(&report.fight, side)
        )
    });
    format!(
        "{}{clashes}. Fallen: {}; {}.",
        counted(fought.rounds, "round", "rounds"),
        lost[0],
        lost[1]
    )
}

/// How it ended, or else what the table must do before it goes on.
fn verdict(report: &MassReport) -> String {
    let fight = &report.fight;
    let up_next = fight.up_next().into_iter().map(named).collect_vec();
    match fight.outcome().map(|outcome| outcome.winner()) {
        Some(Some(side)) => format!("### Victory for {}", escape(&troops(fight, side))),
        Some(None) => "### A draw".to_owned(),
        None if report.fought.stalemate => "Nobody can hurt their target. It takes a deed, a character's blow, another target or `/battle end`.".to_owned(),
        None if fight.waits_on_table() => "What is left is fought at the table. `/battle rejoin` brings the survivors back.".to_owned(),
        None if !up_next.is_empty() => format!("To act now: {}. `/battle strike` deals their damage.", listed(up_next)),
        None => String::new(),
    }
}

fn named(group: &Group) -> String {
    group.player.map_or_else(
        || bold(&group.name),
        |player| format!("{} ({})", bold(&group.name), mention(player)),
    )
}

fn line_up(view: View, mut card: Card, report: &MassReport) -> Card {
    let fight = &report.fight;
    let standing = |fits: &dyn Fn(&Group) -> bool| {
        let groups = fight
            .groups
            .iter()
            .enumerate()
            .filter(|(_, group)| fits(group));
        groups
            .map(|(index, _)| group_lines(view, fight, index))
            .collect_vec()
    };
    for (side, title) in Side::BOTH.into_iter().zip(["Attacker", "Defender"]) {
        let groups = standing(&|group| group.side == side && group.melee.is_none());
        card = card.field(
            title,
            groups.into_iter().chain(marks(fight, side)).join("\n"),
        );
    }
    for melee in &fight.melees {
        let (how, end) = match melee.at_table {
            true => (
                "at the table",
                Some("-# `/battle rejoin` brings the survivors back.".to_owned()),
            ),
            false => ("a Swarm War", None),
        };
        let groups = standing(&|group| group.melee == Some(melee.key));
        card = card.field(
            format!("{}'s melee: {how}", escape(&melee.character)),
            groups.into_iter().chain(end).join("\n"),
        );
    }
    let order = fight.groups.iter().filter(|group| {
        group.has_a_turn() && fight.takes_turns(group) && fight.outcome().is_none()
    });
    let order = order
        .filter_map(|group| Some(format!("{} {}", escape(&group.name), group.initiative?)))
        .join(" › ");
    card.field("Initiative", order)
        .field(
            "Health",
            report.homecomings.iter().map(homecoming).join("\n"),
        )
        .footer(footer(fight))
}

fn group_lines(view: View, fight: &Fight, index: usize) -> String {
    let (group, rules) = (&fight.groups[index], fight.terms.rules);
    let size = group
        .size
        .map_or(String::new(), |size| format!(" · {}", size.name()));
    let head = format!(
        "{}{size}{}",
        named(group),
        if group.withdrawn { " · withdrawn" } else { "" }
    );
    if group.began.0 == 0 {
        return head;
    }
    let counts_hp = group.is_character() || group.size.is_some();
    let (left, began, unit) = match counts_hp {
        true => (group.pool as u32, group.began.0 as u32, " hp"),
        false => (group.members(), group.began.1, ""),
    };
    let strength = format!(
        "{head}\n{}/{}{unit} {}",
        thousands(left),
        thousands(began),
        bar(left, began)
    );
    if !group.is_standing() || fight.outcome().is_some() {
        return strength;
    }
    let has_choice = fight
        .side(group.side.enemy())
        .filter(|enemy| enemy.is_standing() && enemy.melee == group.melee)
        .count()
        > 1;
    let target = group
        .foe
        .filter(|_| has_choice && !group.by_hand)
        .map(|foe| format!("at {}", escape(&fight.groups[foe].name)));
    let numbers = &view.rules().mass;
    let details = if rules == RuleSet::WarRoll && group.melee.is_none() {
        let has_numbers = group
            .foe
            .is_some_and(|foe| fight.outnumbers(numbers, index, foe));
        let advantages = fight.advantages_of(group.side).count() + usize::from(has_numbers);
        let dice = war_dice(
            view,
            numbers
                .war_roll
                .die(group.profile.hd, fight.terms.long_chain),
            advantages,
        );
        vec![
            Some(dice),
            Some(format!("{} HD", group.profile.hd)),
            has_numbers.then(|| "numbers".to_owned()),
        ]
    } else {
        let (attack, damage) = group.strength(numbers, rules);
        let attacks =
            (!group.by_hand && fight.takes_turns(group)).then(|| format!("{attack:+}, {damage}"));
        vec![
            attacks,
            Some(format!("AC {}", armour_class(view, group.profile.ac))),
            (!counts_hp).then(|| pool_of(group, rules)),
        ]
    };
    format!(
        "{strength}\n{}",
        details.into_iter().flatten().chain(target).join(" · ")
    )
}

/// A side's advantages, conditions and deeds.
fn marks(fight: &Fight, side: Side) -> impl Iterator<Item = String> {
    let conditions = fight
        .conditions
        .iter()
        .filter(|condition| condition.side == side);
    let deeds = fight
        .deeds
        .iter()
        .filter(|(own, _)| *own == side && fight.terms.rules != RuleSet::WarRoll);
    let marks = [
        (
            "Advantages",
            fight
                .advantages_of(side)
                .map(|advantage| escape(&advantage.name))
                .join(", "),
        ),
        (
            "Conditions",
            conditions
                .map(|condition| format!("{} {}", escape(&condition.name), condition.damage))
                .join(", "),
        ),
        ("Deeds", deeds.map(|(_, deed)| deed.name()).join(", ")),
    ];
    marks
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(title, list)| format!("{title}: {list}"))
}

fn homecoming(army: &Homecoming) -> String {
    let healed = if army.healed > 0 {
        format!(", {} healed", army.healed)
    } else {
        String::new()
    };
    format!(
        "{}: {} lost{healed}\n{}",
        bold(&army.name),
        army.lost,
        health(army.health, army.max_health)
    )
}

fn footer(fight: &Fight) -> String {
    let (multiplier, quicker) = (fight.terms.multiplier, fight.multiplier_within(LONG_FIGHT));
    let multiplied = (multiplier > 1).then(|| format!("losses ×{}", thousands(multiplier)));
    let hint = match fight.terms.rules {
        _ if fight.rounds > 0 || fight.outcome().is_some() => None,
        _ if quicker > multiplier => {
            Some(format!("/battle multiply by:{quicker} would shorten it"))
        }
        RuleSet::WarRoll => Some("/battle wade and /battle advantage tip it".to_owned()),
        RuleSet::Creature => Some("/battle deed and /battle condition tip it".to_owned()),
        RuleSet::Swarm | RuleSet::Hd => Some("/battle join adds a character".to_owned()),
    };
    [fight.terms.rules.name().to_owned()]
        .into_iter()
        .chain(multiplied)
        .chain(hint)
        .join(" · ")
}

pub fn field_deed(view: View, modifiers: &[(Id, Modifier)]) -> Reply {
    let line = |(army, modifier): &(Id, Modifier)| {
        Some(format!(
            "{}: {} {:+} for this battle.",
            bold(&view.army(*army).ok()?.name),
            modifier.stat,
            modifier.amount
        ))
    };
    let title = modifiers
        .first()
        .map_or("A deed", |(_, modifier)| &modifier.name);
    Card::new(Tone::Battle, title)
        .line(modifiers.iter().filter_map(line).join("\n"))
        .into()
}

pub fn forecast_basis(fight: &Fight, odds: &Odds) -> String {
    let margin = match odds.margin() * 100.0 {
        ..=0.5 => "half a point".to_owned(),
        points => counted(points.ceil() as u32, "point", "points"),
    };
    let multiplied = match odds.multiplier {
        1 => String::new(),
        by if by == fight.terms.multiplier => format!(", losses ×{}", thousands(by)),
        by => format!(
            ", with losses ×{} as it is too long to sample at ×{}",
            thousands(by),
            fight.terms.multiplier
        ),
    };
    format!(
        "{}{multiplied}. From {}, so within {margin}. Nothing was changed.",
        fight.terms.rules.name(),
        counted(odds.fights, "fight", "fights")
    )
}
