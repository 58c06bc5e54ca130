//! The party's card: a GM's preparation for game night, or as much of it as the viewer may know.

use itertools::Itertools;

use super::tales;
use crate::taps::PartyTap;
use crate::words::{bold, facts, some, when};
use crate::{board, map, narration, siege};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape, mention};
use tercio::rules::campaign::{Locality, Rumour};
use tercio::text::{capitalised, clip, counted};
use tercio::war::{KnownParty, Neighbour, Preparation, Result, View, Way};

const ARMIES_LISTED: usize = 4;

fn way(view: View, way: &Way) -> String {
    let (army, halts) = match way {
        Way::With(army) => return format!("It travels with {}.", bold(army)),
        Way::To(army, halts) => (army, halts),
    };
    let place = |hex: &_| escape(&view.board().location(*hex).to_string());
    let Some(goal) = army.as_deref().map(bold).or(halts.last().map(place)) else {
        return String::new();
    };
    match &halts[..] {
        [] => format!("It has no way to {goal}, and waits."),
        [_] => format!("It reaches {goal} when this turn resolves."),
        [first, ..] => format!(
            "It reaches {goal} in {}, and {} in the first.",
            counted(halts.len() as u32, "week", "weeks"),
            place(first)
        ),
    }
}

fn locality(view: View, locality: &Locality) -> String {
    let place = locality.place.and_then(|hex| view.board().place(hex));
    let place = place.map(|place| {
        format!(
            "{}: {}.",
            bold(place.name),
            escape(&siege::cards::holder(view, place))
        )
    });
    let scars = locality.scars.iter().map(|scar| escape(&tales::scar(scar)));
    let history = locality.history.iter().map(|(turn, event)| {
        format!(
            "-# Turn {turn}: {}",
            escape(&narration::public_event(event))
        )
    });
    let is_spared = locality.scars.is_empty() && locality.history.is_empty();
    let spared = is_spared.then(|| "The war has left no mark here yet.".to_owned());
    place
        .into_iter()
        .chain(scars)
        .chain(history)
        .chain(spared)
        .join("\n")
}

fn rumours<'a>(rumours: impl Iterator<Item = &'a Rumour>) -> String {
    let sorted = rumours.sorted_by_key(|rumour| (rumour.clarity, rumour.weeks_old));
    sorted
        .map(|rumour| format!("- {}", escape(&tales::rumour(rumour))))
        .join("\n")
}

/// An army near the party, and what it is about.
fn neighbour(
    view: View,
    Neighbour {
        station,
        hexes,
        intent,
    }: &Neighbour,
) -> String {
    let distance = match hexes {
        0 => "here".to_owned(),
        _ if view.map().is_none() => String::new(),
        _ => format!("{} away", counted(*hexes, "hex", "hexes")),
    };
    let intent = match (view.battle_of(station.army.id), station.post) {
        (Some(battle), _) => format!("Fighting the {}", battle.name),
        (None, Some(post)) => narration::order(&post.summary(intent)),
        (None, None) => String::new(),
    };
    let deeds = view.waiting_deeds(station.army.id).into_iter();
    let deeds = deeds
        .map(|waiting| waiting.deed.name().to_lowercase())
        .unique();
    let about = facts([escape(&clip(&intent, 100))].into_iter().chain(deeds));
    format!(
        "{}\n-# {about}",
        facts([board::station(view, *station), distance])
    )
}

fn for_gm(view: View, card: Card, known: &KnownParty, prepared: &Preparation) -> Reply {
    let near = prepared.near.iter().take(ARMIES_LISTED);
    let more = prepared.near.len().saturating_sub(ARMIES_LISTED);
    let near = near
        .map(|army| neighbour(view, army))
        .chain((more > 0).then(|| format!("and {more} more")))
        .join("\n");
    let none = format!(
        "None within {}.",
        counted(view.rules().campaign.party.near_hexes, "hex", "hexes")
    );
    let mut hooks = (1..).zip(&prepared.hooks).map(|(number, hook)| {
        let (title, text) = tales::hook(view, hook);
        format!("{number}. **{title}.** {}", escape(&text))
    });
    let card = card
        .field("Armies near", if near.is_empty() { none } else { near })
        .field("The war here", locality(view, &known.locality))
        .field(
            "Rumours",
            rumours(known.rumours.iter().chain(&prepared.rumours)),
        )
        .field("Hooks", hooks.join("\n"))
        .field(
            "Players",
            known.party.players.iter().copied().map(mention).join(" "),
        )
        .footer("For GMs only: this card holds every side's secrets.");
    let deeds = (1..).zip(&prepared.hooks).filter_map(|(number, hook)| {
        let (army, deed) = hook.kind.deed()?;
        let tap = PartyTap::Deed(army.0, deed, view.waiting_deeds(army.0).len());
        Some(Button::primary(format!("{number}: {}", deed.name()), tap))
    });
    let is_on_its_way = matches!(known.way, Some(Way::To(..)));
    let arrive = is_on_its_way.then(|| Button::new("Arrive now", PartyTap::Arrive));
    let disband = Button::new("Take off the map", PartyTap::Disband);
    Reply::from(card).buttons(deeds).buttons(
        arrive
            .into_iter()
            .chain(map::cards::button(view))
            .chain([disband]),
    )
}

pub fn show(view: View, news: &str) -> Result<Reply> {
    let token = view.party_token()?;
    let ground = view.map().map(|map| map.ground(token.hex).describe());
    let whereabouts = escape(&capitalised(
        &view.board().location(token.hex).whereabouts(),
    ));
    let card = Card::new(Tone::Army, escape(&token.name))
        .line(news)
        .line(facts([whereabouts, ground.unwrap_or_default()]));
    let Some(known) = view.known_party()? else {
        return Ok(Reply::from(card.line("An army of your side has met it there.")).private());
    };
    let card = card.line(known.way.iter().map(|going| way(view, going)).join(""));
    let logged = vec![card.clone()];
    let reply = match view.preparation() {
        Some(prepared) => for_gm(view, card, &known, &prepared),
        None => {
            let seen = known
                .in_sight
                .iter()
                .map(|seen| board::sighting(view, seen));
            let card = card
                .field(
                    "In sight",
                    some(seen, ARMIES_LISTED) + &when(known.in_sight.is_empty(), "No army."),
                )
                .field("The war here", locality(view, &known.locality))
                .field("Rumours", rumours(known.rumours.iter()));
            Reply::from(card).buttons(map::cards::button(view))
        }
    };
    Ok(reply.logging(logged).private())
}
