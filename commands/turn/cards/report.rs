//! The turn's public report, the GM's preview of it, and the end of the war.

use itertools::Itertools;

use crate::board::station;
use crate::headline::{Headline, Newsworthiness, date};
use crate::outcome::{ending, standings};
use crate::taps::{ArchiveTap, TurnTap};
use crate::words::{bold, quote, some};
use crate::{battle, deadline, letter, map, narration};
use tercio::bot::reply::{Button, Card, MapSize, Reply, Tone, escape};
use tercio::rules::campaign::PublicEvent;
use tercio::rules::field::Side;
use tercio::rules::map::Hex;
use tercio::text::{counted, listed};
use tercio::war::{FieldReport, KnownPlace, Resolved, View};

const ARMIES_LISTED: usize = 15;

/// The parts of a report, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReportSection {
    Battles,
    Sieges,
    Places,
    Pacts,
    Rumours,
    GmsNews,
}

fn section(event: &PublicEvent) -> ReportSection {
    match event {
        PublicEvent::Battle { .. } | PublicEvent::Fell(..) => ReportSection::Battles,
        PublicEvent::SiegeLifted(_) => ReportSection::Sieges,
        _ if siege_of(event).is_some() => ReportSection::Sieges,
        PublicEvent::Captured(..) => ReportSection::Places,
        PublicEvent::Pact(_) => ReportSection::Pacts,
        PublicEvent::News { .. } => ReportSection::GmsNews,
        _ => ReportSection::Rumours,
    }
}

/// For an event in a siege that may go on: the place, and what its line in the report says of it.
fn siege_of(event: &PublicEvent) -> Option<(Hex, &'static str)> {
    match event {
        PublicEvent::Besieged(place, _) => Some((place.0, "")),
        PublicEvent::Breached(place) => Some((place.0, " Its walls are breached.")),
        PublicEvent::Mined(place) => Some((place.0, " A mine is sprung under it.")),
        PublicEvent::Countermined(place) => {
            Some((place.0, " It springs a mine under the besiegers."))
        }
        PublicEvent::Defiant(place) => Some((place.0, " It refuses to open its gates.")),
        _ => None,
    }
}

fn line(event: &PublicEvent) -> String {
    match event {
        PublicEvent::Battle { battle, .. } => {
            let (verdict, toll) = narration::verdict(event);
            let toll = toll.map(|toll| format!("\n-# {toll}")).unwrap_or_default();
            format!("{}: {}{toll}", bold(&battle.1), escape(&verdict))
        }
        PublicEvent::News { words, .. } => quote(words),
        _ => escape(&narration::public_event(event)),
    }
}

fn lines(events: &[&PublicEvent], wanted: ReportSection) -> String {
    let own = events.iter().filter(|event| section(event) == wanted);
    own.map(|event| line(event)).join("\n")
}

/// A running siege, with what has happened in it in `turn`.
fn siege_line(view: View, turn: u32, place: KnownPlace, events: &[PublicEvent]) -> Option<String> {
    let (faction, since) = place.siege?;
    let (name, by) = (bold(place.name), escape(view.board().faction_name(faction)));
    let state = match turn.saturating_sub(since) {
        0 => format!("{name} is besieged by {by}."),
        weeks => format!("{name} has held out against {by} for {} weeks.", weeks + 1),
    };
    let here = events
        .iter()
        .filter_map(siege_of)
        .filter(|(hex, _)| *hex == place.hex);
    let defences = view.defences(place.hex).map(|defences| {
        let stores = counted(defences.stores, "week", "weeks");
        format!("\n-# Walls {} · stores for {stores}", defences.walls)
    });
    let deeds = here.map(|(_, words)| words).unique().join("");
    Some(format!("{state}{deeds}{}", defences.unwrap_or_default()))
}

fn open_battles(resolved: &Resolved) -> impl Iterator<Item = &FieldReport> {
    resolved
        .battles
        .iter()
        .filter(|battle| battle.outcome.is_none())
}

fn headline(view: View, resolved: &Resolved) -> Option<String> {
    let joined = open_battles(resolved).map(|battle| Headline {
        weight: Newsworthiness::Clash,
        words: format!("The {} begins", battle.name),
    });
    let sieges = view.board().places().filter(|place| place.siege.is_some());
    let holding = sieges.map(|place| Headline {
        weight: Newsworthiness::Stalemate,
        words: format!("{} holds out", place.name),
    });
    let told = Headline::of(
        view,
        resolved.meanwhile.iter().chain(&resolved.report.public),
    );
    let greatest = holding
        .chain(joined)
        .chain(told)
        .max_by_key(|headline| headline.weight);
    greatest.map(|headline| headline.words)
}

/// The week's news under its headline.
fn front_page(view: View, resolved: &Resolved, headline: &str) -> Card {
    let (turn, events) = (resolved.turn, &resolved.report.public);
    let running = view
        .board()
        .places()
        .filter_map(|place| siege_line(view, turn, place, events));
    let is_running = |hex| {
        view.board()
            .place(hex)
            .is_some_and(|place| place.siege.is_some())
    };
    // What a siege's line says is not said again, nor is the week's only event after its headline.
    let is_alone = events.len() + resolved.meanwhile.len() == 1;
    let is_left = |event: &&PublicEvent| {
        let is_headline = narration::public_event(event).trim_end_matches('.') == headline;
        let is_in_line = siege_of(event).is_some_and(|(hex, _)| is_running(hex));
        !(is_in_line || (is_alone && is_headline))
    };
    let (news, earlier): (Vec<_>, Vec<_>) = (resolved.meanwhile.iter().filter(is_left))
        .partition(|event| section(event) == ReportSection::GmsNews);
    let unpictured = news
        .into_iter()
        .filter(|event| matches!(event, PublicEvent::News { picture: None, .. }));
    let week = events.iter().filter(is_left).collect_vec();
    let joined = open_battles(resolved).map(|battle| {
        let [attackers, defenders] =
            Side::BOTH.map(|side| listed(battle.armies_of(side).map(|army| escape(&army.name))));
        format!("{}: {attackers} against {defenders}", bold(&battle.name))
    });
    let ended = lines(&week, ReportSection::Sieges);
    Card::new(
        Tone::Triumph,
        format!("Turn {turn} report · {}", date(view, turn)),
    )
    .line(format!("### {}", escape(headline)))
    .line(unpictured.map(line).join("\n\n"))
    .field(
        "Since the last report",
        earlier.into_iter().map(line).join("\n"),
    )
    .field("Battles", lines(&week, ReportSection::Battles))
    .field("Battle is joined", joined.collect_vec().join("\n"))
    .field("Sieges", running.chain([ended]).join("\n").trim_end())
    .field("Changed hands", lines(&week, ReportSection::Places))
    .field("Pacts", lines(&week, ReportSection::Pacts))
    .field("Word on the roads", lines(&week, ReportSection::Rumours))
}

/// A card shows one picture, so the GM's news with a picture has a card of its own.
fn illustrated(event: &PublicEvent) -> Option<Card> {
    let PublicEvent::News {
        words,
        picture: picture @ Some(_),
    } = event
    else {
        return None;
    };
    let card = Card::new(Tone::Triumph, "News").line(escape(words));
    Some(letter::cards::pictured(card, *picture, words))
}

/// `Turn 3 is open for orders.`
fn what_is_next(view: View) -> String {
    if view.is_past_last_turn() {
        return "That was the last turn. The war ends with its open battles.".to_owned();
    }
    let deadline = deadline::cards::due(view, None).map(|due| format!("\nDeadline: {due}"));
    let is_winter = |turn| view.date(turn).is_some_and(|date| date.is_winter());
    let season = match [view.turn() - 1, view.turn()].map(is_winter) {
        [false, true] => " Winter has come: armies march slower, forage less and sicken more.",
        [true, false] => " Winter is over.",
        _ => "",
    };
    format!(
        "Turn {} is open for orders.{season}{}",
        view.turn(),
        deadline.unwrap_or_default()
    )
}

/// The one public report of a turn. The log keeps every round of its battles too.
pub fn turn(view: View, resolved: &Resolved) -> Reply {
    let view = view.public();
    let headline = headline(view, resolved);
    let mut card = front_page(
        view,
        resolved,
        headline.as_deref().unwrap_or("A quiet week in the field"),
    );
    if view.map().is_none() {
        let armies = view.stations().map(|army| station(view, army));
        card = card.field("Armies", some(armies, ARMIES_LISTED));
    }
    if view.has_turns() {
        card = card
            .field("Places held", standings(view))
            .field("Next", what_is_next(view));
    }
    let mut reply = Reply::from(card);
    reply
        .cards
        .extend(resolved.meanwhile.iter().filter_map(illustrated));
    // Under fog, a quiet week leaves the public map as it was.
    if headline.is_some() || !view.is_fogged() {
        reply = map::cards::sketched(view, reply, None, MapSize::Full);
    }
    let reply = if view.has_turns() {
        let buttons = [Button::primary("My turn", TurnTap::Show)];
        reply.buttons(buttons.into_iter().chain(map::cards::button(view)))
    } else {
        reply
            .card(ending(view))
            .buttons([Button::primary("Chronicle", ArchiveTap::Chronicle)])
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
    let words = if battle.outcome.is_some() && battle.on_table {
        "nobody disputed your battle's result, so it stands."
    } else if battle.outcome.is_some() {
        "your battle was fought by standing plans."
    } else {
        "battle is joined."
    };
    battle::cards::field::report(view.public(), battle).ping(&players, words)
}

pub fn preview(turn: u32, resolved: &Resolved) -> Reply {
    let card = Card::new(Tone::Plain, format!("Preview of turn {turn}"))
        .line("One way that it could go. The dice will be rolled afresh, and nothing was changed.");
    let mut card = card.field(
        "What all would hear",
        resolved.report.public.iter().map(line).join("\n"),
    );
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
