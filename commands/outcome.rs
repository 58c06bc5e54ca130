//! How a campaign stands and how it ends, for every card that tells it.

use itertools::Itertools;

use super::narration;
use super::words::some;
use tercio::bot::reply::{Card, Tone, escape};
use tercio::rules::campaign::{PublicEvent, Report, Victory};
use tercio::text::{counted, listed};
use tercio::war::View;

const PRIZES_LISTED: usize = 5;

/// `The Crown 5 · The League 4`, and below it the holders of the places that would win the war.
pub fn standings(view: View) -> String {
    let board = view.board();
    let held = view
        .factions()
        .map(|(id, name)| (board.places_held(id), name))
        .filter(|(count, _)| *count > 0);
    let counts = held
        .sorted_by_key(|(count, _)| std::cmp::Reverse(*count))
        .map(|(count, name)| format!("{} {count}", escape(name)))
        .join(" · ");
    let Victory::Hold(prizes) = board.victory() else {
        return counts;
    };
    let holders = prizes
        .iter()
        .filter_map(|hex| board.place(*hex))
        .map(|place| {
            let holder = place.holder.map_or("nobody", |id| board.faction_name(id));
            escape(&format!("{}: {holder}", place.name))
        });
    format!("{counts}\n{}", some(holders, PRIZES_LISTED))
}

pub fn victory(view: View) -> String {
    let board = view.board();
    escape(&narration::victory(board.victory(), |hex| {
        board.location(hex)
    }))
}

/// What the end of a battle has changed in the campaign, but the verdict that its own card gives.
pub fn sequel(view: View, report: &Report) -> Option<Card> {
    let news = news(report.public.iter().skip(1));
    match view.conclusion().filter(|_| !report.public.is_empty()) {
        Some(_) => Some(ending(view).field("The last blow", news)),
        None => (!news.is_empty()).then(|| Card::new(Tone::Plain, "In the campaign").line(news)),
    }
}

pub fn ending(view: View) -> Card {
    let conclusion = view.conclusion();
    let reason = conclusion.map(|conclusion| narration::war_end(&conclusion.reason));
    let winners = conclusion
        .into_iter()
        .flat_map(|conclusion| &conclusion.winners)
        .map(|faction| escape(view.board().faction_name(*faction)))
        .collect_vec();
    let title = if winners.is_empty() {
        "The war is over: no victor".to_owned()
    } else {
        format!("The war is over: victory for {}", listed(winners))
    };
    Card::new(Tone::Triumph, title)
        .line(escape(&reason.unwrap_or_default()))
        .line(format!(
            "It lasted {}. The fog has lifted, and `/campaign chronicle` tells its story.",
            counted(view.turn() - 1, "turn", "turns")
        ))
        .field("Places held", standings(view))
}

pub fn news<'a>(events: impl IntoIterator<Item = &'a PublicEvent>) -> String {
    let mut lines = events
        .into_iter()
        .map(|event| escape(&narration::public_event(event)));
    lines.join("\n")
}
