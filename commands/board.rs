//! How an army reads on the board, for every card that lists one.

use super::words::bold;
use itertools::Itertools;

use tercio::bot::reply::escape;
use tercio::rules::campaign::Sighting;
use tercio::text::capitalised;
use tercio::war::{Station, View};

pub fn sighting(view: View, seen: &Sighting) -> String {
    let board = view.board();
    let notes = [
        (seen.dug_in, ", dug in".to_owned()),
        (!seen.in_sight, format!(", in turn {}", seen.week)),
    ];
    let notes = notes
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, note)| note)
        .join("");
    format!(
        "{} ({}): {} {}{notes}",
        bold(&seen.name),
        escape(board.faction_name(seen.faction)),
        seen.size(view.rules()),
        escape(&board.location(seen.at).whereabouts())
    )
}

pub fn station(view: View, station: Station) -> String {
    let (army, board) = (station.army, view.board());
    format!(
        "{} ({}): Health {} {}",
        bold(&army.name),
        escape(board.faction_name(station.faction)),
        army.health,
        escape(&board.location(station.at).whereabouts())
    )
}

pub fn position(view: View, station: Station) -> String {
    let board = view.board();
    let ground = view.map().map(|map| map.ground(station.at).describe());
    let state = station.post.into_iter().flat_map(|post| {
        let states = [
            (post.is_quartered(), "fed in quarters"),
            (post.is_besieged(), "besieged"),
            (post.is_sheltered(), "behind the walls"),
            (post.dug_in && !post.is_sheltered(), "dug in"),
            (post.hidden, "hidden"),
        ];
        states
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, state)| state.to_owned())
    });
    [escape(&capitalised(
        &board.location(station.at).whereabouts(),
    ))]
    .into_iter()
    .chain(ground)
    .chain(state)
    .join(" · ")
}
