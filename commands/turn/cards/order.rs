//! An order for the turn: read back, offered in a menu, or typed into a form.

use itertools::Itertools;

use super::input;
use crate::narration;
use crate::siege;
use crate::taps::TurnTap;
use crate::words::{bold, gp, when};
use tercio::bot::reply::{Choice, Menu, Modal, Reply, escape};
use tercio::ids::PieceId;
use tercio::rules::book::Stat;
use tercio::rules::campaign::{Contact, Goal, Itinerary, TurnOrder, Verb};
use tercio::text::counted;
use tercio::war::{Station, UnsealedPost, View};

const ROUTE_HEXES: usize = 12;
/// Discord's limit for the value of a choice.
const LONGEST_VALUE: usize = 100;

fn arrival(view: View, itinerary: &Itinerary) -> Option<String> {
    match itinerary.halts.len() as u32 {
        0 => None,
        1 => Some("Arrives this turn".to_owned()),
        weeks => Some(format!("Arrives in turn {}", view.turn() + weeks - 1)),
    }
}

/// What an order does, in a few words.
fn gist(view: View, post: UnsealedPost, order: &TurnOrder) -> String {
    let numbers = &view.rules().campaign.orders;
    match order.verb {
        Verb::March if post.is_afloat() => {
            "Meets nobody at sea, and fights any enemy that it meets ashore".into()
        }
        Verb::March if order.contact == Contact::Halt => {
            "Stops a hex short of any enemy that it sees".into()
        }
        Verb::March if order.army().is_some() => {
            "Follows it, and fights any enemy that is not behind walls".into()
        }
        Verb::March => "Stops to fight any enemy that it meets".into(),
        Verb::Sail => "Meets nobody at sea, and is in disorder if it lands into a battle".into(),
        Verb::Forage => format!(
            "Finds {} Supplies, more with a high Skirmish and fewer on stripped land",
            numbers.forage
        ),
        Verb::Rest => format!(
            "Health +{} in a friendly settlement",
            view.rules().raising.rest_health
        ),
        Verb::Hold => "Stays and rests until it gets another order".into(),
        Verb::Fortify if post.has_walls_for(order) => {
            format!("Walls +{}, and shelters behind them", numbers.fortify_walls)
        }
        Verb::Fortify => format!(
            "In the open, enemy Shock rolls lose {} dice",
            numbers.earthworks
        ),
        Verb::Ambush => "Hidden until an enemy enters".into(),
        Verb::Harass => "Skirmish against Skirmish, from the next hex".into(),
        Verb::Besiege => format!(
            "Batters the walls with {} a week",
            counted(post.siege_dice(), "die", "dice")
        ),
        Verb::Assault => "A battle, in which each point of wall takes a Shock die".into(),
        Verb::Sap => "One Shock roll that ignores the walls and draws no reply".into(),
        Verb::Sally => "Attacks the besiegers, with the garrison".into(),
        Verb::Parley if order.army().is_some() => format!(
            "Opposed rolls for a truce of {}",
            counted(numbers.truce_weeks, "week", "weeks")
        ),
        Verb::Parley => format!(
            "{} + Renown against the walls, to open the gates",
            numbers.parley
        ),
        Verb::Loot => format!(
            "Gold and Supplies now, then nothing for {}",
            counted(numbers.looted_weeks, "week", "weeks")
        ),
        Verb::Split => "The detachment takes its share of Health, Supplies and gold".into(),
        Verb::Merge => "Joins it, under the senior commander".into(),
        Verb::Other => "The army waits until the GM has ruled".into(),
    }
}

/// The order read back, with a warning for each way in which it is likely to end badly.
pub(super) fn order_text(view: View, station: Station, post: UnsealedPost) -> String {
    let intent = post.intent();
    let itinerary = post.itinerary(&intent).unwrap_or_default();
    let warnings = [
        army_in_the_way(view, station, &intent, &itinerary),
        walls_too_strong(view, station, &intent),
        hunger(view, station.army.id, post, &intent, &itinerary),
    ];
    let warnings = warnings
        .into_iter()
        .flatten()
        .map(|warning| format!("\n⚠ {warning}"));
    read_back(view, station, post) + &warnings.collect::<String>()
}

fn hunger(
    view: View,
    id: PieceId,
    post: UnsealedPost,
    order: &TurnOrder,
    itinerary: &Itinerary,
) -> Option<String> {
    let turn = match post.first_hungry_turn(order, itinerary)? {
        turn if turn == view.turn() => "this turn".to_owned(),
        turn => format!("in turn {turn}"),
    };
    let advice = if post.is_besieged() {
        "The stores here feed only the garrison. Sally, or march to break out."
    } else if view.market(id) > 0 {
        "Tap **Army** to buy Supplies here first."
    } else {
        "Forage first, or make for a friendly settlement."
    };
    Some(format!("**It will starve {turn}.** {advice}"))
}

/// The first army in sight on the route, unless the order is aimed at it or at its hex.
fn army_in_the_way(
    view: View,
    station: Station,
    order: &TurnOrder,
    itinerary: &Itinerary,
) -> Option<String> {
    let (_, on_the_way) = itinerary.route.split_last()?;
    let others = view
        .through(station.army.id)
        .ok()?
        .sightings()
        .filter(|(id, seen)| {
            seen.in_sight
                && order.army() != Some(*id)
                && !view.board().are_friends(station.faction, seen.faction)
        });
    let met = others
        .filter_map(|(_, seen)| Some((on_the_way.iter().position(|hex| *hex == seen.at)?, seen)));
    let (_, seen) = met.min_by_key(|(step, _)| *step)?;
    Some(format!(
        "{} stands on this route at {}, with {}.",
        bold(&seen.name),
        seen.at,
        seen.size(view.rules())
    ))
}

fn walls_too_strong(view: View, station: Station, order: &TurnOrder) -> Option<String> {
    let hex = match (order.verb, order.goal) {
        (Verb::Assault, Some(Goal::Hex(hex))) => hex,
        (Verb::Assault, None) => station.at,
        _ => return None,
    };
    let (walls, shock) = (
        view.defences(hex)?.walls,
        station.army.stat(view.rules(), Stat::Shock),
    );
    (walls >= shock).then(|| {
        format!("**The walls ({walls}) outweigh its Shock ({shock}).** Besiege them first, or storm with more armies.")
    })
}

/// The order with its route and arrival.
fn read_back(view: View, station: Station, post: UnsealedPost) -> String {
    let board = view.board();
    let Some(order) = &post.order else {
        return match station.army.player {
            Some(_) if post.is_afloat() => {
                "None yet, so it will make for the nearest shore.".into()
            }
            Some(_) => "None yet, so it will rest.".into(),
            None => format!(
                "Its captain's: {}.",
                escape(&narration::order(&post.summary(&post.intent())))
            ),
        };
    };
    let itinerary = view.itinerary(station);
    let mut lines = vec![format!(
        "{}{}",
        bold(&narration::order(&post.summary(order))),
        if post.ordered { "" } else { " (standing)" }
    )];
    if view.map().is_some() && !itinerary.route.is_empty() {
        let rest = if itinerary.route.len() > ROUTE_HEXES {
            " …"
        } else {
            ""
        };
        lines.push(format!(
            "Route: {}{rest}",
            itinerary.route.iter().take(ROUTE_HEXES).join(" → ")
        ));
    }
    if let Some((port, fare)) = post.passage(&itinerary.route) {
        let port = escape(&board.location(port).to_string());
        lines.push(format!("Takes ship at {port}, for {}.", gp(fare)));
    }
    let halt = itinerary
        .halts
        .first()
        .filter(|_| itinerary.halts.len() > 1)
        .map(|hex| {
            format!(
                ". This week it reaches {}",
                escape(&board.location(*hex).to_string())
            )
        });
    let then = if matches!(order.verb, Verb::March | Verb::Sail | Verb::Merge) {
        ""
    } else {
        ", and begins the week after"
    };
    let company = company(view, station, order);
    let contact = company
        .as_ref()
        .map_or(order.contact, |company| company.contact);
    let unless = when(contact == Contact::Halt, ", unless an enemy bars the way");
    if company.as_ref().is_none_or(|company| company.is_ready) {
        let arrival = arrival(view, &itinerary);
        lines.extend(
            arrival.map(|arrival| format!("{arrival}{then}{unless}{}.", halt.unwrap_or_default())),
        );
    }
    lines.extend(company.map(|company| company.words));
    let in_effect = TurnOrder {
        contact,
        ..order.clone()
    };
    lines.push(format!("-# {}.", escape(&gist(view, post, &in_effect))));
    lines.join("\n")
}

/// How things stand with the friend that an order names.
struct Company {
    words: String,
    /// The friend is known to be coming.
    is_ready: bool,
    /// An army halts for an enemy if its companion does.
    contact: Contact,
}

fn company(view: View, station: Station, order: &TurnOrder) -> Option<Company> {
    let friend = view.army(order.companion()?).ok()?;
    let (name, theirs) = (escape(&friend.name), view.station(friend)?);
    let their_order = theirs.post.and_then(UnsealedPost::order);
    let alike = their_order.filter(|theirs| theirs.goal == order.goal);
    let is_willing =
        their_order.is_none() && theirs.faction == station.faction && friend.player.is_none();
    let halts_for_them = order.contact == Contact::Fight
        && alike.is_some_and(|theirs| theirs.contact == Contact::Halt);
    let words = match alike {
        Some(_) if halts_for_them => format!("{name} is to halt short of any enemy, so both do."),
        Some(theirs) if theirs.with == Some(station.army.id) => format!("{name} marches with it."),
        Some(_) => format!(
            "{name} is bound there too, and keeps its own pace unless its order names this army."
        ),
        None if is_willing => format!("{name} will come along, unless it is besieged or hungry."),
        None if theirs.post.is_none() => {
            format!("**Marches only if {name} is ordered there too.**")
        }
        None => format!("**Waits for {name}**, until that army is ordered there too."),
    };
    Some(Company {
        words,
        is_ready: alike.is_some() || is_willing,
        contact: if halts_for_them {
            Contact::Halt
        } else {
            order.contact
        },
    })
}

/// What a variation changes about the order that stands.
fn variation_label(post: UnsealedPost, order: &TurnOrder) -> String {
    let manner = |order: &TurnOrder| narration::manner(&post.summary(order).2);
    let standing = post.order().map(manner).unwrap_or_default();
    let new = manner(order)
        .into_iter()
        .find(|part| !standing.contains(part));
    format!(
        "…{}",
        new.as_deref().unwrap_or("fighting any enemy in the way")
    )
}

pub(super) fn order_menu(view: View, id: PieceId, post: UnsealedPost) -> Menu {
    let board = view.board();
    let choice = |(label, order): (String, TurnOrder)| {
        let itinerary = post.itinerary(&order)?;
        let arrival = arrival(view, &itinerary);
        let hunger = post.first_hungry_turn(&order, &itinerary);
        let hunger = hunger.map(|turn| format!("Starves in turn {turn}"));
        let fare = post
            .passage(&itinerary.route)
            .map(|(_, fare)| format!("{} by sea", gp(fare)));
        let place = match order.goal {
            Some(Goal::Hex(hex)) => board.place(hex),
            _ => None,
        };
        let holder = place.map(|place| siege::cards::holder(view, place));
        let note = arrival.map_or_else(
            || gist(view, post, &order),
            |arrival| [arrival].into_iter().chain(fare).chain(holder).join(" · "),
        );
        let value = serde_json::to_string(&order)
            .ok()
            .filter(|value| value.len() <= LONGEST_VALUE)?;
        Some(Choice::new(label, value).note(hunger.into_iter().chain([note]).join(" · ")))
    };
    let variations = post
        .variations()
        .into_iter()
        .map(|order| (variation_label(post, &order), order));
    let others = post
        .menu(Menu::MOST)
        .into_iter()
        .map(|order| (narration::order(&post.summary(&order)), order));
    let choices = variations
        .chain(others)
        .filter_map(choice)
        .unique_by(|choice| choice.value.clone());
    Menu::new(
        if post.route.is_empty() {
            "Give an order"
        } else {
            "Give an order, or say how to march"
        },
        TurnTap::Order(id, view.turn()),
        choices,
    )
}

pub fn order_form(id: PieceId, turn: u32) -> Reply {
    let inputs = vec![
        input("Order: march, split, other, cancel…", true),
        input("Target: place, hex, army, troops or words", false),
        input("By way of: places or hexes, with commas", false),
        input("In company with: a friendly army", false),
        input("On meeting an enemy: fight or halt", false),
    ];
    Modal {
        title: format!("Order for turn {turn}"),
        tap: TurnTap::Written(id, turn).into(),
        inputs,
    }
    .into()
}
