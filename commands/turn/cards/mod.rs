//! A player's card for the turn.

mod desk;
mod order;
pub mod report;

use itertools::Itertools;

pub use desk::{desk, petition, ruling_form};
pub use order::order_form;

use self::order::{order_menu, order_text};
use crate::board::{position, sighting, station};
use crate::notices::with_notices;
use crate::taps::{ArmyTap, BattleTap, CampaignTap, PactTap, TurnTap};
use crate::words::{bold, gp, health, some, weeks_of_food, when};
use crate::{campaign, deadline, letter, map, narration, outcome, party, siege};
use tercio::bot::reply::{
    Button, Card, Choice, Input, MapSize, Menu, Reply, Tone, escape, mention,
};
use tercio::ids::PieceId;
use tercio::rules::WEEKS_PER_MONTH;
use tercio::rules::campaign::Entitlement;
use tercio::text::{counted, thousands};
use tercio::war::{Battle, Holdup, MAX_WORDS, Result, Station, UnsealedPost, View, Which};

/// The longest list on a card. The map and `/army list` have the rest.
const LISTED: usize = 8;
/// Below so many weeks of Supplies, the card points to the market.
const LOW_ON_FOOD: u32 = 2;
/// The hexes to each side of an army that its card's picture shows.
const SURROUNDINGS: u8 = 3;

fn dispatches(view: View, station: Station) -> String {
    let is_one_week = view.dispatches(station).map(|line| line.week).all_equal();
    let mut lines = Vec::new();
    for (week, diary) in &view.dispatches(station).chunk_by(|line| line.week) {
        if !is_one_week {
            lines.push(format!("Turn {week}"));
        }
        lines.extend(diary.map(|line| format!("- {}", escape(&narration::dispatch(line)))));
    }
    lines.join("\n")
}

fn stores(view: View, station: Station, card: Card) -> Card {
    let (army, rules) = (station.army, view.rules());
    let food = army
        .weeks_of_supply(rules)
        .map_or_else(|| "it eats nothing".to_owned(), weeks_of_food);
    let pay_day = view.turn().next_multiple_of(WEEKS_PER_MONTH);
    let pay = match station.post.and_then(UnsealedPost::weeks_of_pay) {
        None => "Covered by its stipend".to_owned(),
        Some(weeks) => format!("{}, then unpaid", counted(weeks, "week", "weeks")),
    };
    let arrears = if army.unpaid {
        "\nUnpaid: no recruits until it has paid a month in full"
    } else {
        ""
    };
    let is_low = army
        .weeks_of_supply(rules)
        .is_some_and(|weeks| weeks < LOW_ON_FOOD);
    let market = if is_low && view.market(army.id) > 0 {
        "\n-# Tap **Army** to buy more here."
    } else {
        ""
    };
    let is_idle =
        view.battle_of(army.id).is_none() && station.post.is_some_and(UnsealedPost::is_quartered);
    let can_pay = army
        .soldiers(rules)
        .any(|soldier| soldier.gp <= army.treasury);
    let recruits = when(
        is_idle && can_pay && view.levy(army.id).is_ok(),
        "\n-# Tap **Army** to recruit here.",
    );
    let supplies = match army.supplies {
        0 if army.weeks_of_supply(rules).is_some() => "None".to_owned(),
        supplies => format!("{supplies} ({food})"),
    };
    card.field("Supplies", supplies + market).field(
        "Pay",
        format!(
            "{pay}\n{} in hand, pay day in turn {pay_day}{arrears}{recruits}",
            gp(army.treasury)
        ),
    )
}

/// The turn's date, and what winter does.
fn season(view: View) -> String {
    let winter = &view.rules().campaign.winter;
    match view.date(view.turn()) {
        Some(date) if date.is_winter() => format!(
            "{date} · winter: Speed -{}, forage {}%, more disease",
            winter.lost_points, winter.forage_percent
        ),
        Some(date) => format!("{date} · {}", date.season()),
        None => String::new(),
    }
}

/// `Speed 12: 6 hexes a week by road`
fn speed(view: View, post: UnsealedPost) -> String {
    let points = post.march_points();
    let (step, way) = if post.is_afloat() {
        (view.rules().campaign.sea.points_per_hex, "sea")
    } else {
        (view.rules().map.step, "road")
    };
    let hexes = counted((points / step).max(1), "hex", "hexes");
    when(
        view.map().is_some(),
        format!("Speed {points}: {hexes} a week by {way}"),
    )
}

/// What the army's side sees, the nearest first.
fn surroundings(view: View, own: Station, card: Card) -> Card {
    let (board, id) = (view.board(), own.army.id);
    let side = view.through(id).unwrap_or(view);
    let near = |hex| board.distance(own.at, hex);
    let seen = side
        .sightings()
        .map(|(_, seen)| seen)
        .sorted_by_key(|seen| near(seen.at))
        .collect_vec();
    let lines = |in_sight| {
        seen.iter()
            .filter(move |seen| seen.in_sight == in_sight)
            .map(|seen| sighting(view, seen))
    };
    let others = side
        .stations()
        .filter(|other| other.army.id != id)
        .sorted_by_key(|other| near(other.at));
    let (friends, strangers): (Vec<_>, Vec<_>) =
        others.partition(|other| board.are_friends(own.faction, other.faction));
    let in_sight = some(
        lines(true).chain(strangers.into_iter().map(|other| station(view, other))),
        LISTED,
    );
    let friend = |other: Station| {
        let order = other.post.and_then(|post| {
            Some(format!(
                " · {}",
                escape(&narration::order(&post.summary(post.order()?)))
            ))
        });
        format!(
            "{} {}{}",
            bold(&other.army.name),
            escape(&board.location(other.at).whereabouts()),
            order.unwrap_or_default()
        )
    };
    card.field(
        "In sight",
        match in_sight.as_str() {
            "" if view.is_fogged() && own.post.is_some_and(|post| post.mustering) => {
                "Its scouts go out when the turn resolves."
            }
            "" => "No enemy.",
            seen => seen,
        },
    )
    .field("Last seen", some(lines(false), LISTED / 2))
    .field(
        "Your side",
        some(friends.into_iter().map(friend), LISTED / 2),
    )
}

fn waiting(view: View, card: Card) -> Card {
    let awaited = view.awaited();
    let players = awaited
        .chunks(LISTED)
        .map(|users| users.iter().copied().map(mention).join(" "));
    let whom = match view.holdup() {
        Some(Holdup::Ruling) => "A GM's ruling.".to_owned(),
        Some(Holdup::Rivals) => {
            "A player on a hostile side, or a GM to advance the turn or set a deadline.".to_owned()
        }
        Some(Holdup::Players | Holdup::Nobody) | None => some(players, 4),
    };
    card.field(
        "Deadline",
        deadline::cards::due(view, None).unwrap_or_default(),
    )
    .field("Waiting for", whom)
    .field("On the table", crate::battle::table::pending(view))
}

fn in_battle(battle: &Battle) -> String {
    format!(
        "**In battle:** {} in <#{}>. If it has no result when the turn resolves, standing plans fight it out.",
        escape(&battle.name),
        battle.channel
    )
}

/// An army's card. `news` is what has just been done.
pub fn army(view: View, which: impl Into<Which>, news: &str) -> Result<Reply> {
    let (own, post) = view.posted(which)?;
    let (id, turn, board) = (own.id, view.turn(), view.board());
    let station = Station {
        army: own,
        faction: post.faction,
        at: post.at,
        post: Some(post),
    };
    let battle = view.battle_of(id);
    let objective = own.objective.as_ref().map(|objective| {
        let deed = post
            .mission
            .as_ref()
            .map_or_else(|| "A GM says when it is met".to_owned(), narration::mission);
        format!("{}\n-# {deed}.", escape(&narration::objective(objective)))
    });
    let siege = board
        .place(post.at)
        .filter(|place| place.siege.is_some())
        .and_then(|_| view.defences(post.at))
        .map(|defences| siege::cards::line(&defences));
    let card = Card::new(Tone::Army, format!("Turn {turn}: {}", escape(&own.name)))
        .line(news)
        .line(season(view))
        .line(position(view, station))
        .line(format!(
            "Health {} · {} soldiers · Morale {}",
            health(own.health, own.max_health),
            thousands(own.headcount(view.rules())),
            own.morale(view.rules())
        ))
        .line(speed(view, post))
        .line(battle.map(in_battle).unwrap_or_default())
        .line(campaign::membership::cards::probation(view));
    let (card, letter_buttons) = letter::cards::with_new(view, with_notices(view, card));
    let card = card
        .field(
            if post.ready { "Order (ready)" } else { "Order" },
            order_text(view, station, post),
        )
        .field("Since you last looked", dispatches(view, station))
        .field("Siege", siege.unwrap_or_default());
    let card = stores(view, station, surroundings(view, station, card))
        .field("Objective", objective.unwrap_or_default());
    let (card, pact_buttons) = campaign::pact::cards::with_pending(view, card, view.offers());
    let request = view.requests().next();
    let card = card.field(
        "Asking to join",
        request.iter().map(|request| mention(request.user)).join(""),
    );
    let reply = Reply::from(waiting(view, card))
        .menu(order_menu(view, id, post))
        .private();
    let mut buttons = Vec::new();
    buttons.extend(battle.map(|battle| Button::primary("Battle", BattleTap::Status(battle.id))));
    let ready = if post.ready {
        Button::new("Not ready", TurnTap::Ready(id, turn, false))
    } else {
        Button::primary("Ready", TurnTap::Ready(id, turn, true))
    };
    buttons.extend(own.player.map(|_| ready));
    buttons.push(Button::new("Another order", TurnTap::Write(id, turn)));
    buttons.extend(map::cards::button(view));
    buttons.push(Button::new("Army", ArmyTap::Sheet(id)));
    buttons.extend(
        view.refusable_truces()
            .next()
            .map(|truce| Button::danger("Refuse the truce", PactTap::Refuse(truce.between[0]))),
    );
    buttons.extend(letter_buttons.into_iter().chain(pact_buttons));
    buttons.extend(request.map(|request| Button::new("Let in", CampaignTap::LetIn(request.id))));
    buttons.extend(
        view.viewer()
            .is_gm
            .then(|| Button::new("GM's desk", TurnTap::Desk)),
    );
    let others = view.own_stations().filter(|other| other.army.id != id);
    let reply = map::cards::sketched(
        view.through(id)?,
        reply,
        Some((post.at, SURROUNDINGS)),
        MapSize::CloseUp,
    );
    Ok(reply
        .menu(army_menu(view, "Your other armies", others))
        .buttons(buttons))
}

fn army_menu<'a>(view: View, placeholder: &str, armies: impl Iterator<Item = Station<'a>>) -> Menu {
    let choice = |station: Station| {
        let order = if station.post.is_some_and(|post| post.order.is_some()) {
            "has an order"
        } else {
            "no order"
        };
        Choice::new(&station.army.name, station.army.id)
            .note(format!("{} · {order}", view.board().location(station.at)))
    };
    Menu::new(placeholder, TurnTap::Army, armies.map(choice))
}

/// The army's card after an order, of which the log keeps only the order.
pub fn ordered(view: View, id: PieceId) -> Result<Reply> {
    let (own, post) = view.posted(id)?;
    let (news, what) = match &post.order {
        Some(order) => (
            "Sealed. You can change it until the turn resolves.",
            narration::order(&post.summary(order)),
        ),
        None => ("The order is withdrawn.", "Withdrawn".to_owned()),
    };
    let logged = Card::new(
        Tone::Army,
        format!("{}: order for turn {}", escape(&own.name), view.turn()),
    )
    .line(escape(&what));
    Ok(army(view, id, news)?.logging(vec![logged]))
}

pub fn readied(view: View, armies: &[PieceId], ready: bool) -> Result<Reply> {
    let news = if ready && view.holdup() == Some(Holdup::Rivals) {
        "Ready. With no rival player, the turn waits for a GM to advance it."
    } else if ready {
        "Ready. The turn resolves when everyone is."
    } else {
        "Not ready."
    };
    let logged = Card::new(
        Tone::Army,
        format!(
            "{} for turn {}",
            if ready { "Ready" } else { "Not ready" },
            view.turn()
        ),
    );
    Ok(army(view, armies[0], news)?.logging(vec![logged]))
}

/// The card for whoever asks: their first army that owes an order, the GM's desk, or the way into the war.
pub fn own(view: View) -> Result<Reply> {
    if view.conclusion().is_some() {
        return Ok(Reply::from(with_notices(view, outcome::ending(view))).private());
    }
    view.require_turns()?;
    let own = view.own_stations();
    match own.min_by_key(|station| station.post.is_some_and(|post| post.ordered)) {
        Some(station) => army(view, station.army.id, ""),
        None if view.viewer().is_gm => desk(view, ""),
        None if view.known_party().is_ok_and(|known| known.is_some())
            && view.faction().is_none() =>
        {
            Ok(party::cards::show(view, "")?
                .buttons([Button::new("Take an army", CampaignTap::JoinWar)]))
        }
        None => newcomer(view),
    }
}

/// How the viewer can come by an army, and the label of the button that raises one, if they may.
fn way_in(view: View) -> (String, Option<&'static str>) {
    if view.own_request().is_some() {
        return (
            "You have asked to join, and wait to be let in.".into(),
            None,
        );
    }
    if view.must_ask_to_join() {
        let words = "Pick an army or a faction, and you will be let in with a tap.";
        return (words.into(), None);
    }
    match view.entitlement() {
        Entitlement::FirstRoll => {
            let words = "Take over an army that has no player, or raise your own.";
            (words.into(), Some("Raise an army"))
        }
        Entitlement::Comeback { turn, funds } if turn <= view.turn() => {
            let words = format!(
                "Raise a new army with {}, or take over one that has no player.",
                gp(funds)
            );
            (words, Some("Raise a new army"))
        }
        Entitlement::Comeback { turn, funds } => {
            let words = format!(
                "From turn {turn} on you can raise a new army with {}. You can take over one that \
                 has no player now.",
                gp(funds)
            );
            (words, None)
        }
        Entitlement::Spent => {
            let words = "You have had your army in this war. With none left, you can ask for one \
                         that has no player.";
            (words.into(), None)
        }
    }
}

/// The ways into the war.
pub fn newcomer(view: View) -> Result<Reply> {
    view.require_turns()?;
    let beaten = view.own_defeat();
    let (way_in, raise) = way_in(view);
    let card = Card::new(Tone::Army, format!("Turn {}", view.turn()))
        .line(beaten.map_or_else(String::new, |beaten| {
            format!(
                "{} in turn {}.",
                escape(&narration::army_event(&beaten.epitaph)),
                beaten.week
            )
        }))
        .line(way_in);
    let free = view.unclaimed().map(campaign::cards::offer);
    let factions = view
        .faction_names()
        .filter(|_| view.faction().is_none())
        .map(|name| Choice::new(name, name));
    let (card, mut letter_buttons) = letter::cards::with_new(view, with_notices(view, card));
    letter_buttons.retain(|_| view.faction().is_some());
    Ok(Reply::from(card)
        .menu(Menu::new("Take over an army", CampaignTap::Claim, free))
        .menu(Menu::new("Join a faction", CampaignTap::Join, factions))
        .buttons(
            raise
                .map(|label| Button::primary(label, ArmyTap::Raise))
                .into_iter()
                .chain(letter_buttons),
        )
        .private())
}

fn input(label: &str, required: bool) -> Input {
    Input {
        label: label.to_owned(),
        value: String::new(),
        max_length: MAX_WORDS as u16,
        required,
    }
}
