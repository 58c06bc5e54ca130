//! The cards of places and their sieges.

use itertools::Itertools;

use crate::board;
use crate::taps::TurnTap;
use crate::words::{self, bold, health};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::rules::campaign::{TurnOrder, Verb};
use tercio::rules::map::{Hex, PlaceKind};
use tercio::text::counted;
use tercio::war::{Defences, Garrison, KnownPlace, View};

/// As many cards as one message shows well.
const SIEGES_SHOWN: usize = 5;

/// `major settlement, held by The Crown`
pub fn holder(view: View, place: KnownPlace) -> String {
    let kind = match place.kind {
        PlaceKind::Major | PlaceKind::Minor => format!("{} settlement", place.kind.name()),
        kind => kind.name().to_owned(),
    };
    format!(
        "{kind}, held by {}",
        place
            .holder
            .map_or("nobody", |holder| view.board().faction_name(holder))
    )
}

fn garrison(defences: &Defences) -> String {
    match &defences.garrison {
        Garrison::InBattle => "In battle".to_owned(),
        Garrison::None => "None".to_owned(),
        Garrison::Own {
            health: now,
            max_health,
            morale,
        } => format!("{} · Morale {morale}", health(*now, *max_health)),
        Garrison::Seen(size) => size.clone(),
    }
}

/// For an army that stands there.
pub fn line(defences: &Defences) -> String {
    format!(
        "Walls {} · stores for {}\nGarrison: {}",
        defences.walls,
        counted(defences.stores, "week", "weeks"),
        garrison(defences)
    )
}

pub fn place(view: View, place: KnownPlace) -> Card {
    let (board, hex) = (view.board(), place.hex);
    let title = if place.siege.is_some() {
        "Siege of "
    } else {
        ""
    };
    let besieged = place.siege.map(|(faction, since)| {
        format!(
            "Besieged by {} since turn {since}.",
            bold(board.faction_name(faction))
        )
    });
    let card = Card::new(
        Tone::Battle,
        format!("{title}{}", escape(&board.location(hex).to_string())),
    )
    .line(format!("A {}.", escape(&holder(view, place))))
    .line(besieged.unwrap_or_default());
    if !place.is_walled {
        return card;
    }
    let Some(defences) = view.defences(hex) else {
        return card.line("It lies out of your sight.");
    };
    let known = view
        .stations()
        .filter(|station| station.at == hex)
        .map(|station| board::station(view, station));
    let seen = view
        .sightings()
        .filter(|(_, seen)| seen.at == hex && seen.in_sight)
        .map(|(_, seen)| board::sighting(view, seen));
    let parley = defences.parley.as_ref().map(|terms| {
        let banes = if terms.banes > 0 {
            format!(", with {}", counted(terms.banes, "Bane", "Banes"))
        } else {
            String::new()
        };
        format!(
            "The gates open to a roll of {} or more{banes}. It can be tried from turn {}.",
            terms.target, terms.from_turn
        )
    });
    card.line(if view.knows_of_sally(hex) {
        "The garrison has a sealed order to sally."
    } else {
        ""
    })
    .stat("Walls", defences.walls)
    .stat("Stores", counted(defences.stores, "week", "weeks"))
    .field("Garrison", garrison(&defences))
    .field("Parley", parley.unwrap_or_default())
    .field("Armies there", words::some(known.chain(seen), 8))
}

/// One place, or every siege with the viewer's own first, and the orders that their army could give there.
pub fn status(view: View, only: Option<Hex>) -> Reply {
    let own = |hex: Hex| {
        view.stations()
            .find(|station| station.at == hex && view.viewer().plays(station.army.into()))
    };
    let places = view
        .board()
        .places()
        .filter(|place| only.map_or(place.siege.is_some(), |only| only == place.hex));
    let places = places
        .sorted_by_key(|place| own(place.hex).is_none())
        .collect_vec();
    let mut reply = Reply {
        cards: places
            .iter()
            .take(SIEGES_SHOWN)
            .map(|known| place(view, *known))
            .collect(),
        ..Reply::default()
    };
    match places.split_at_checked(SIEGES_SHOWN) {
        _ if places.is_empty() => {
            reply = reply.card(
                Card::new(Tone::Plain, "No sieges")
                    .line("An army begins one with `/turn order do:besiege`."),
            )
        }
        Some((_, more @ [_, ..])) => {
            reply = reply.card(
                Card::new(Tone::Plain, "More sieges")
                    .line(more.iter().map(|place| escape(place.name)).join(", ")),
            )
        }
        _ => {}
    }
    let army = places
        .first()
        .and_then(|place| own(place.hex))
        .and_then(|station| Some((station.army.id, station.post?)))
        .filter(|_| view.has_turns());
    let buttons = army.into_iter().flat_map(|(id, post)| {
        let verbs = [
            Verb::Besiege,
            Verb::Assault,
            Verb::Sap,
            Verb::Parley,
            Verb::Sally,
        ]
        .into_iter();
        verbs
            .filter(move |verb| post.can_take(&TurnOrder::here(*verb)))
            .map(move |verb| Button::new(verb.to_string(), TurnTap::Here(id, view.turn(), verb)))
    });
    let knows_a_secret = places.iter().any(|place| view.knows_of_sally(place.hex));
    reply
        .buttons(buttons)
        .private_if(view.is_fogged() || knows_a_secret || army.is_some() || view.viewer().is_gm)
        .open_in_own_room(view.is_in_own_room())
}
