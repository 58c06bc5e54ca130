//! The turn's public report, the GM's preview of it, and the end of the war.

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Reply, Tone, escape};
use crate::commands::board::station;
use crate::commands::outcome::{ending, news, standings};
use crate::commands::taps::TurnTap;
use crate::commands::words::{bold, some};
use crate::commands::{battle, deadline, map, narration};
use crate::rules::campaign::{PublicEvent, Report};
use crate::rules::field::Side;
use crate::text::listed;
use crate::war::{FieldReport, Resolved, View};

const ARMIES_LISTED: usize = 15;

/// The place of an event's heading among the report's, and the heading.
fn heading(event: &PublicEvent) -> (u8, &'static str) {
    match event {
        PublicEvent::Battle { .. } | PublicEvent::Fell(..) => (0, "Battles"),
        PublicEvent::Besieged(..) | PublicEvent::Breached(_) | PublicEvent::SiegeLifted(_) => {
            (1, "Sieges")
        }
        PublicEvent::Captured(..) => (2, "Places"),
        PublicEvent::Pact(_) => (3, "Pacts"),
        PublicEvent::Monthly(_) | PublicEvent::Text(_) => (4, "Word on the roads"),
    }
}

fn with_news(mut card: Card, report: &Report) -> Card {
    let sorted = report.public.iter().sorted_by_key(|event| heading(event));
    for ((_, name), events) in &sorted.chunk_by(|event| heading(event)) {
        card = card.field(name, news(events));
    }
    card
}

/// The one public report of a turn. The log keeps every round of its battles too.
pub fn turn(view: View, resolved: &Resolved) -> Reply {
    let view = view.public();
    let open = resolved
        .battles
        .iter()
        .filter(|battle| battle.outcome.is_none());
    let open = open
        .map(|battle| {
            let [attackers, defenders] = Side::BOTH
                .map(|side| listed(battle.armies_of(side).map(|army| escape(&army.name))));
            format!("{}: {attackers} against {defenders}", bold(&battle.name))
        })
        .join("\n");
    let is_quiet =
        resolved.report.public.is_empty() && resolved.meanwhile.is_empty() && open.is_empty();
    let card = Card::new(Tone::Triumph, format!("Turn {} report", resolved.turn))
        .line(if is_quiet {
            "No battle, and no place changed hands."
        } else {
            ""
        })
        .field("Since the last report", news(&resolved.meanwhile))
        .field("Battle is joined", open);
    let card = with_news(card, &resolved.report).field(
        "Armies",
        some(
            view.stations().map(|army| station(view, army)),
            ARMIES_LISTED,
        ),
    );
    let reply = if view.has_turns() {
        let next = if view.is_past_last_turn() {
            "That was the last turn. The war ends with its open battles.".to_owned()
        } else {
            format!("Turn {} is open for orders.", view.turn())
        };
        let card = card
            .field("Places held", standings(view))
            .field("Next", next)
            .field(
                "Deadline",
                deadline::cards::due(view, None).unwrap_or_default(),
            );
        let buttons = [Button::primary("My turn", TurnTap::Show)];
        Reply::from(card).buttons(buttons.into_iter().chain(map::cards::button(view)))
    } else {
        Reply::from(card).card(ending(view))
    };
    let battles = resolved
        .overdue
        .iter()
        .chain(&resolved.battles)
        .flat_map(|battle| battle::cards::field::told_in_full(view, battle));
    let logged = reply.cards.iter().cloned().chain(battles).collect();
    reply.logging(logged)
}

/// A battle for its thread, which calls in its players.
pub fn battle(view: View, battle: &FieldReport) -> Reply {
    let players = battle
        .armies
        .iter()
        .filter_map(|army| army.player)
        .unique()
        .collect_vec();
    let words = if battle.outcome.is_some() {
        "your battle was fought by standing plans."
    } else {
        "battle is joined."
    };
    battle::cards::field::report(view.public(), battle).ping(&players, words)
}

pub fn preview(turn: u32, resolved: &Resolved) -> Reply {
    let card = Card::new(Tone::Plain, format!("Preview of turn {turn}"))
        .line("One way that it could go. The dice will be rolled afresh, and nothing was changed.");
    let mut card = with_news(card, &resolved.report);
    let by_army = resolved
        .report
        .armies
        .iter()
        .sorted_by_key(|(army, _)| army.0);
    for (army, dispatches) in &by_army.chunk_by(|(army, _)| army) {
        let mut lines =
            dispatches.map(|(_, line)| format!("- {}", escape(&narration::dispatch(line))));
        card = card.field(escape(&army.1), lines.join("\n"));
    }
    Reply::from(card)
        .buttons([
            Button::new("Preview again", TurnTap::Preview),
            Button::primary("Advance", TurnTap::Advance(turn)),
        ])
        .private()
}
