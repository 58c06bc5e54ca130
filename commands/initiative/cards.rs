//! An ordinary fight's status card, the lines for each act, and the buttons of a turn.

use itertools::Itertools;

use crate::battle::mass::cards::{armour_class, narrated, remarks};
use crate::taps::InitiativeTap;
use crate::words::{bold, facts, when};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use tercio::ids::BattleId;
use tercio::rules::mass::{AttackEffect, Edge, Group, MassEvent, MassFight, Nerve, RuleSet};
use tercio::text::{counted, listed, thousands};
use tercio::war::{Arrival, AttackChoice, BattleCard, MassReport, Result, View};

/// A status card's footer begins so, which tells a tap on it from one on a turn's message.
pub const STATUS_FOOTER: &str = "Initiative";
/// More targets than this go in a menu.
const TARGET_BUTTONS: usize = 15;
/// The members of a swarm that a spell can be said to catch. `/battle strike` takes any number.
const AREAS: [u32; 3] = [5, 10, 20];

/// How a group stands. With `shown`, in numbers.
pub fn state(view: View, group: &Group, shown: bool) -> String {
    let (pool, whole) = (group.pool, group.began.0);
    let members = when(
        !group.counts_hit_points(),
        format!("{} left", thousands(group.members())),
    );
    match pool {
        _ if group.nerve == Nerve::Fled => "fled".to_owned(),
        _ if group.withdrawn => "out".to_owned(),
        _ if group.is_only_named() => String::new(),
        0 => "down".to_owned(),
        _ if shown => facts([
            members,
            format!("{}/{} hp", thousands(pool as i64), thousands(whole as i64)),
            format!("AC {}", armour_class(view, group.profile.ac)),
        ]),
        _ if !members.is_empty() || pool == whole => members,
        _ if 2 * pool > whole => "hurt".to_owned(),
        _ => "bloodied".to_owned(),
    }
}

/// A group's conditions, each with the rounds that it has left.
pub fn conditions(fight: &MassFight, group: &Group) -> String {
    let mut all = group
        .conditions
        .iter()
        .map(|one| match fight.rounds_left(one) {
            Some(left) => format!(
                "{} ({})",
                escape(&one.name),
                counted(left, "round", "rounds")
            ),
            None => escape(&one.name),
        });
    all.join(", ")
}

fn order_line(view: View, fight: &MassFight, index: usize) -> String {
    let group = &fight.groups[index];
    let is_current = fight.current() == Some(index) && fight.called.is_none();
    let name = if is_current {
        format!("▶ {}", bold(&group.name))
    } else if group.has_a_turn() {
        escape(&group.name)
    } else {
        format!("~~{}~~", escape(&group.name))
    };
    facts([
        format!("`{:>2}` {name}", group.initiative.unwrap_or(0)),
        state(view, group, !fight.hides(group)),
        conditions(fight, group),
    ])
}

fn verdict(fight: &MassFight) -> String {
    let party = fight.turn_order.as_ref().map(|order| order.party);
    match (
        fight.called.map(|outcome| outcome.winner()),
        fight.last_standing(),
    ) {
        (Some(None), _) => "### The fight is over",
        (Some(winner), _) if winner == party => "### Victory for the party",
        (Some(_), _) => "### Victory for the enemy",
        (None, None) => "",
        (None, side) if side == party => "**No enemy is left.**",
        (None, _) => "**The party is down.**",
    }
    .to_owned()
}

/// The one card that is kept current.
pub fn status(view: View, report: &MassReport) -> Reply {
    let fight = &*report.fight;
    let is_over = fight.called.is_some();
    let round = when(
        fight.rounds > 0,
        format!("__Round {}__", thousands(fight.rounds)),
    );
    let order = (0..fight.groups.len()).map(|index| order_line(view, fight, index));
    let of_sides = fight.conditions.iter().map(|one| escape(&one.name));
    let has_swarm = fight
        .groups
        .iter()
        .any(|group| group.is_standing() && group.members() > 1);
    let is_mass = has_swarm || fight.terms.rules != RuleSet::Swarm;
    let tone = if is_over { Tone::Triumph } else { Tone::Battle };
    let card = Card::new(tone, escape(&report.name))
        .line(verdict(fight))
        .line(round)
        .line(order.collect_vec().join("\n"))
        .line(when(
            fight.rounds == 0 && !is_over,
            "-# Players tap Join. Next begins the fight.",
        ))
        .field("Conditions", listed(of_sides))
        .footer(facts([
            STATUS_FOOTER.to_owned(),
            when(is_mass, fight.terms.rules.name()),
        ]));
    with_controls(card.into(), report.id, fight, true).into_battle_card(BattleCard {
        battle: report.id,
        rounds: fight.turn_order.as_ref().map_or(0, |order| order.edition),
        says_it_waits: false,
    })
}

/// The present group's attacks and Next, and on the status card also Join and Manage.
fn with_controls(reply: Reply, id: BattleId, fight: &MassFight, is_status: bool) -> Reply {
    if fight.called.is_some() {
        return reply;
    }
    let (runs, mut attacks) = (fight.runs, Vec::new());
    let aim = |attack| {
        InitiativeTap::Aim(
            id,
            runs,
            Some(AttackChoice(attack, Edge::Neither, false, None)),
        )
    };
    if let Some(index) = fight.current() {
        let group = &fight.groups[index];
        for (at, attack) in group.attacks.iter().enumerate() {
            if !fight.targets(index, Some(attack)).is_empty() {
                attacks.push(Button::primary(&attack.name, aim(at)));
            }
        }
        if fight.can_roll_for(index) {
            attacks.push(Button::primary(
                "Roll for them",
                InitiativeTap::Roll(id, runs),
            ));
        }
        if !group.by_hand && !fight.targets(index, None).is_empty() {
            attacks.push(Button::new("Pick a target", aim(0)));
        }
    }
    let others = [
        is_status.then(|| Button::primary("Join", InitiativeTap::Join(id, None))),
        Some(Button::new("Next", InitiativeTap::Next(id, runs))),
        (fight.last_standing()).map(|_| Button::new("End the fight", InitiativeTap::End(id))),
        Some(Button::new("Manage", InitiativeTap::Manage(id))),
    ];
    reply.buttons(attacks).buttons(others.into_iter().flatten())
}

/// The tapped message with the targets of an attack for its buttons, or with its attacks again.
pub fn aiming(
    view: View,
    id: BattleId,
    runs: u32,
    manner: Option<AttackChoice>,
    is_status: bool,
) -> Result<Reply> {
    let (fight, current) = view.turn_at(id, runs)?;
    let (Some(manner @ AttackChoice(attack, edge, goes_on, area)), Some(index)) = (manner, current)
    else {
        let name = current
            .filter(|_| !is_status)
            .map(|index| bold(&fight.groups[index].name));
        let prompt = name.map(|name| format!("Next up: {name}."));
        return Ok(with_controls(
            Reply::new_controls(prompt.unwrap_or_default()),
            id,
            fight,
            is_status,
        ));
    };
    let (group, named) = (
        &fight.groups[index],
        fight.groups[index].attacks.get(attack),
    );
    let rolls_to_hit = named.is_none_or(|named| matches!(named.effect, AttackEffect::Hit(_)));
    let how = match edge {
        Edge::Neither => "",
        Edge::Advantage => " with advantage",
        Edge::Disadvantage => " with disadvantage",
    };
    let catching = area.map_or(String::new(), |area| format!(", catching {area}"));
    let prompt = format!(
        "{}, {}{how}{catching}: at whom?{}",
        bold(&group.name),
        escape(named.map_or("attack", |named| &named.name)),
        when(goes_on, " The turn goes on afterwards.")
    );
    let targets = fight
        .targets(index, named)
        .into_iter()
        .map(|at| &fight.groups[at]);
    let targets = targets.sorted_by_key(|one| &one.name);
    let allows_save = named.is_some_and(|named| matches!(named.effect, AttackEffect::Save(_)));
    let has_area = allows_save && targets.clone().any(|one| !one.counts_hit_points());
    let tap = |key| InitiativeTap::Attack(id, runs, manner, key);
    let reply = Reply::new_controls(prompt);
    let reply = if targets.len() <= TARGET_BUTTONS {
        reply.buttons(targets.map(|one| Button::primary(&one.name, tap(Some(one.key())))))
    } else {
        let choices = targets.map(|one| Choice::new(&one.name, one.key()));
        reply.menu(Menu::new("Target", tap(None), choices))
    };
    let again = |label: &str, manner| Button::new(label, InitiativeTap::Aim(id, runs, manner));
    let edges = [
        ("Advantage", Edge::Advantage),
        ("Disadvantage", Edge::Disadvantage),
        ("Plain roll", Edge::Neither),
    ];
    let edges = edges
        .into_iter()
        .filter(|(_, other)| rolls_to_hit && *other != edge);
    let areas = AREAS
        .into_iter()
        .filter(|other| has_area && Some(*other) != area);
    let areas = areas.map(|area| {
        let choice = AttackChoice(attack, edge, goes_on, Some(area));
        again(&format!("Catch {area}"), Some(choice))
    });
    let stay = if goes_on {
        "Last attack"
    } else {
        "Keep the turn"
    };
    Ok(reply.buttons(
        edges
            .map(|(label, edge)| again(label, Some(AttackChoice(attack, edge, goes_on, area))))
            .chain(areas)
            .chain([
                again(stay, Some(AttackChoice(attack, edge, !goes_on, area))),
                again("Back", None),
            ]),
    ))
}

fn arrivals(report: &MassReport) -> String {
    let fight = &report.fight;
    let line = |arrival: &Arrival| {
        let index = fight.position(&arrival.name)?;
        let group = &fight.groups[index];
        if arrival.is_rearmed {
            let attacks = group
                .attacks
                .iter()
                .map(|attack| escape(&format!("{} ({attack})", attack.name)));
            return Some(format!(
                "{} has changed attacks: {}.",
                bold(&group.name),
                listed(attacks)
            ));
        }
        let others = fight.comrades(index).len() - 1;
        let who = match (others, group.counts_hit_points()) {
            (0, true) => String::new(),
            (0, false) => format!(", {} strong", thousands(group.members())),
            _ => format!(" and {others} more"),
        };
        let notes = when(group.is_character(), remarks(&arrival.remarks));
        Some(
            format!("Into the fight: {}{who}. {notes}", bold(&group.name))
                .trim_end()
                .to_owned(),
        )
    };
    report.arrivals.iter().filter_map(line).join("\n")
}

/// What has just happened. Where the turn has moved on, it pings whoever is next and has their buttons.
pub fn act(view: View, report: &MassReport) -> Reply {
    let fight = &*report.fight;
    let has_moved = (report.fought.events.iter()).any(|event| matches!(event, MassEvent::Turn(_)));
    let next = fight
        .current()
        .filter(|_| has_moved)
        .map(|index| &fight.groups[index]);
    let is_over = fight.called.is_some();
    let mut card = Card::new(if is_over { Tone::Triumph } else { Tone::Battle }, "")
        .line(arrivals(report))
        .line(narrated(view, report))
        .line(verdict(fight));
    if card.text.is_empty() {
        card = card.line("The fight goes on.");
    }
    let logged = Card {
        title: escape(&report.name),
        ..card.clone()
    };
    let mut reply = Reply::from(card).logging(vec![logged]);
    if let Some(group) = next {
        let marks = conditions(fight, group);
        let words = format!(
            "Next up: {}{}.",
            bold(&group.name),
            when(!marks.is_empty(), format!(", {marks}"))
        );
        let host = fight.turn_order.as_ref().and_then(|order| order.player);
        let player = group
            .player
            .or(host)
            .filter(|player| Some(*player) != view.viewer().user);
        reply.content.clone_from(&words);
        reply = with_controls(
            reply.ping(player.as_slice(), &words),
            report.id,
            fight,
            false,
        );
    }
    Reply {
        status_card: Some(Box::new(status(view, report))),
        ..reply
    }
}
