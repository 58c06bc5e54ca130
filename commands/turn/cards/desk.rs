//! The GM's card for the turn.

use itertools::Itertools;

use super::{LISTED, army_menu, input, waiting};
use crate::taps::{CampaignTap, TurnTap};
use crate::words::{bold, player, quote, some};
use crate::{campaign, letter, map, narration};
use tercio::bot::reply::{Button, Card, Choice, Menu, Modal, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::rules::army::Army;
use tercio::text::clip;
use tercio::war::{JoinRequest, Result, Station, View, refuse};

/// As many as fit in a row.
const RULING_BUTTONS: usize = 5;

/// Every army's order, and all that waits for the GM.
pub fn desk(view: View, news: &str) -> Result<Reply> {
    view.viewer().require_gm("see every order")?;
    view.require_turns()?;
    let (board, turn) = (view.board(), view.turn());
    let armies = view
        .stations()
        .sorted_by_key(|station| station.army.player.is_none());
    let intents = view.intents();
    let line = |station: Station| {
        let army = station.army;
        let state = match station.post {
            Some(post) if post.ready => " · ready",
            Some(post) if post.order.is_none() && army.player.is_some() => " · no order",
            _ => "",
        };
        let intent = station
            .post
            .map(|post| narration::order(&post.summary(&intents[&army.id])));
        format!(
            "{} {} · {}{state}\n-# {}",
            bold(&army.name),
            escape(&board.location(station.at).whereabouts()),
            player(army.player),
            escape(&intent.unwrap_or_default())
        )
    };
    let petitions = view
        .petitions()
        .map(|(army, words)| format!("{}: {}", bold(&army.name), escape(words)));
    let rest = view.stations().count().saturating_sub(Menu::MOST);
    let card = Card::new(Tone::Plain, format!("Turn {turn}: the GM's desk"))
        .line(news)
        .line(armies.clone().take(Menu::MOST).map(line).join("\n"))
        .line(if rest > 0 {
            format!("and {rest} more: name one with `/turn show army:`")
        } else {
            String::new()
        })
        .field("For your ruling", some(petitions, LISTED / 2));
    let (card, letter_buttons) = letter::cards::with_new(view, card);
    let (card, pact_buttons) =
        campaign::pact::cards::with_pending(view, card, view.offers_for_gms());
    let card = card.field(
        "News for the report",
        view.coming_news()
            .map(|news| quote(&clip(news, 80)))
            .join("\n"),
    );
    let wish = |request: &JoinRequest| request.faction.clone().unwrap_or_default();
    let asking = view.requests().enumerate().map(|(place, request)| {
        format!(
            "{}. {}: {}",
            place + 1,
            player(Some(request.user)),
            escape(&wish(request))
        )
    });
    let card = card.field("Asking to join", some(asking, LISTED)).footer(if view.settings().by_invitation {
        "Only a GM lets new players in: by_invitation is on. A player's /privacy turns it on too."
    } else {
        ""
    });
    let requests = view.requests().enumerate().map(|(place, request)| {
        Choice::new(format!("{}. {}", place + 1, wish(request)), request.id)
    });
    let rulings = view.petitions().take(RULING_BUTTONS);
    let further = (view.petitions().skip(RULING_BUTTONS))
        .map(|(army, words)| Choice::new(&army.name, army.id).note(words));
    Ok(Reply::from(waiting(view, card))
        .buttons(rulings.map(|(army, _)| ruling_button(army)))
        .menu(Menu::new(
            "Rule on another order",
            TurnTap::AskRuling,
            further,
        ))
        .menu(Menu::new(
            "Let a newcomer in",
            CampaignTap::LetInPicked,
            requests.take(LISTED),
        ))
        .menu(army_menu(view, "Show an army's turn", armies))
        .buttons(
            [
                Button::new("Preview", TurnTap::Preview),
                Button::primary("Advance", TurnTap::Advance(turn)),
            ]
            .into_iter()
            .chain(map::cards::button(view))
            .chain(letter_buttons)
            .chain(pact_buttons),
        )
        .private())
}

fn ruling_button(army: &Army) -> Button {
    Button::new(
        format!("Rule: {}", army.name),
        TurnTap::WriteRuling(army.id),
    )
}

/// A pick does not open the form itself. If that were closed unsent, the menu would keep the pick.
pub fn petition(view: View, id: PieceId) -> Result<Reply> {
    let Some((army, words)) = view.petitions().find(|(army, _)| army.id == id) else {
        return refuse("That order no longer waits for a ruling.");
    };
    let card = Card::new(Tone::Plain, escape(&army.name)).line(escape(words));
    let desk = Button::new("GM's desk", TurnTap::Desk);
    Ok(Reply::from(card)
        .buttons([ruling_button(army), desk])
        .private())
}

pub fn ruling_form(id: PieceId) -> Reply {
    let changes = ["Health", "Morale", "Supplies", "Gold"]
        .map(|what| input(&format!("{what}, such as +2 or -2"), false));
    let inputs = [input("Ruling", true)].into_iter().chain(changes).collect();
    Modal {
        title: "Rule on an order".to_owned(),
        tap: TurnTap::Rule(id).into(),
        inputs,
    }
    .into()
}
