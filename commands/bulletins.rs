//! What a campaign posts by itself to keep its players told: pings, the war rooms' news and the board.

use itertools::Itertools;

use super::map::cards::sketched;
use super::taps::{CampaignTap, TurnTap};
use super::words::{bold, some};
use super::{deadline, map, narration, outcome};
use tercio::bot::reply::{Button, Card, MapSize, Reply, Tone, escape, mention};
use tercio::rules::campaign::{ArmyEvent, Dispatch};
use tercio::text::clip;
use tercio::war::{Bulletin, BulletinLine, Holdup, Occasion, View};

/// The most of a room's post. Each player's own card has all that concerns them.
const ARMIES: usize = 8;
const DISPATCHES: usize = 5;
const LINES: usize = 10;
/// What fits beside a message's pings, even if every character needs an escape.
const WORDS: usize = 300;
const AWAITED: usize = 20;

fn my_turn() -> Button {
    Button::primary("My turn", TurnTap::Show)
}

fn headline(view: View, occasion: Occasion) -> String {
    let due = deadline::cards::due(view, None).filter(|_| !view.deadlines().paused);
    let due = due.map_or(String::new(), |due| format!(" Deadline: {due}"));
    match occasion {
        Occasion::RoomOpened => String::new(),
        Occasion::TurnOpened(turn) => format!("Turn {turn} is open.{due}"),
        Occasion::TurnReopened(turn) => {
            format!("A GM's undo has opened turn {turn} again.{due}")
        }
        Occasion::WarEnded => format!(
            "{}. `/campaign chronicle` tells its story.",
            outcome::ending(view).title
        ),
        Occasion::Word => "Something awaits you.".to_owned(),
        Occasion::GmAwaited => "Something waits for a GM.".to_owned(),
    }
}

/// `view` is the faction's for a bulletin in its room, and otherwise the public one.
pub fn bulletin(view: View, bulletin: &Bulletin, enclosure: Option<Reply>) -> Reply {
    let (mut words, mut named) = (headline(view, bulletin.occasion), bulletin.pings.clone());
    let addressed = |line: &BulletinLine| match line.player {
        Some(player) => format!("{}: {}", mention(player), escape(&line.words)),
        None => escape(&line.words),
    };
    let news = some(bulletin.lines.iter().map(addressed), LINES);
    let mut reply = match (bulletin.occasion, &bulletin.lines[..]) {
        _ if bulletin.room.is_none() || bulletin.is_ping_only => Reply::default(),
        (Occasion::RoomOpened, _) => welcome().into(),
        (Occasion::TurnOpened(turn), _) if turn == view.turn() => sketched(
            view,
            dispatches(view, turn, &news).into(),
            view.front(),
            MapSize::Phone,
        ),
        // The map has moved on while this waited to be sent.
        (Occasion::TurnOpened(turn), _) => dispatches(view, turn, &news).into(),
        (Occasion::Word, [only]) => {
            // A player who is not pinged is named all the same.
            named.extend(
                only.player
                    .filter(|player| !bulletin.pings.contains(player)),
            );
            words = escape(&clip(&only.words, WORDS));
            enclosure.unwrap_or_default()
        }
        (_, []) => Reply::default(),
        (occasion, _) => {
            if occasion == Occasion::Word {
                words = "There is news.".to_owned();
            }
            Card::new(Tone::Army, "").line(news).into()
        }
    };
    let mentions = named.into_iter().map(|user| mention(user) + " ").join("");
    let content = format!("{mentions}{words}\n{}", reply.content);
    (reply.content, reply.pings) = (content.trim().to_owned(), bulletin.pings.clone());
    reply.private = false;
    if !reply.rows.is_empty() || !view.has_turns() {
        return reply;
    }
    match bulletin.occasion {
        Occasion::GmAwaited => reply.buttons([Button::primary("GM's desk", TurnTap::Desk)]),
        Occasion::RoomOpened | Occasion::TurnOpened(_) => {
            reply.buttons([my_turn()].into_iter().chain(map::cards::button(view)))
        }
        _ => reply.buttons([my_turn()]),
    }
}

fn welcome() -> Card {
    Card::new(Tone::Army, "Your war room")
        .line("Your faction and the GMs are in this thread. The server's moderators can read it too, \
             and their mention of somebody lets that person in.")
        .line("Each turn brings your side's dispatches and its map.")
        .line("`/map show`, `/army show`, `/army list` and `/siege status` answer here for all of you.")
        .line("-# `/turn quiet` sets when and for what you are pinged.")
}

/// What befell the faction in the week before `turn`, and then each army, those with players first.
fn dispatches(view: View, turn: u32, news: &str) -> Card {
    let week = turn.saturating_sub(1);
    let own = view
        .stations()
        .filter(|station| Some(station.faction) == view.faction());
    let item = |line: &Dispatch| format!("- {}", escape(&narration::dispatch(line)));
    let (mut of_faction, mut of_armies) = (Vec::new(), Vec::new());
    for station in own.sorted_by_key(|station| station.army.player.is_none()) {
        let mut lines = Vec::new();
        for dispatch in view.dispatches_of_week(station, week) {
            match dispatch.event {
                // Routine would crowd out the news.
                ArmyEvent::Rations | ArmyEvent::Paid { .. } => {}
                // It stands in the diary of each army.
                ArmyEvent::Faction(_) => of_faction.push(item(dispatch)),
                _ => lines.push(item(dispatch)),
            }
        }
        if !lines.is_empty() {
            let lines = some(lines.into_iter(), DISPATCHES);
            of_armies.push(format!("{}\n{lines}", bold(&station.army.name)));
        }
    }
    let card = Card::new(Tone::Army, format!("Dispatches of turn {week}"))
        .line(news)
        .line(some(of_faction.into_iter().unique(), DISPATCHES))
        .line(some(of_armies.into_iter(), ARMIES));
    if card.text.is_empty() {
        return card.line("Your armies have nothing to report.");
    }
    card
}

/// The war board. What changes within a turn is in its content, which is edited by itself.
pub fn board(view: View) -> Reply {
    let name = escape(view.settings().campaign.as_deref().unwrap_or_default());
    let reply = if view.has_turns() {
        let card = Card::new(Tone::Plain, format!("War board: {name}"))
            .line(
                view.date(view.turn())
                    .map_or(String::new(), |date| date.to_string()),
            )
            .field("Places held", outcome::standings(view))
            .field("Victory", outcome::victory(view));
        let buttons = [my_turn(), Button::new("Join", CampaignTap::JoinWar)];
        Reply {
            content: state_of_turn(view),
            ..Reply::from(card).buttons(buttons.into_iter().chain(map::cards::button(view)))
        }
    } else {
        Reply {
            content: bold(view.settings().campaign.as_deref().unwrap_or_default()),
            ..outcome::ending(view).into()
        }
    };
    sketched(view, reply, None, MapSize::Full)
}

fn state_of_turn(view: View) -> String {
    let awaited = view.awaited().into_iter().map(mention);
    let whom = match view.holdup() {
        Some(Holdup::Ruling) => "a GM's ruling".to_owned(),
        Some(Holdup::Rivals) => "a player on a hostile side, or a GM".to_owned(),
        _ if awaited.len() == 0 => "players to join, or a GM".to_owned(),
        _ => some(awaited, AWAITED).replace('\n', " "),
    };
    let deadline = deadline::cards::due(view, None);
    format!(
        "**Turn {}** waits for {whom}\nDeadline: {}",
        view.turn(),
        deadline.as_deref().unwrap_or("none")
    )
}
