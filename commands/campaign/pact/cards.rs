//! A pact that is moved, offered or sealed. Only a sealed pact that is no secret is shown in public.

use itertools::Itertools;

use crate::narration;
use crate::taps::PactTap;
use crate::words::{bold, when};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape, mention};
use tercio::rules::campaign::{Pact, Relation};
use tercio::war::{View, VoteCount};

/// Each has a button, and a turn's card has room for so many more.
const PENDING: usize = 2;

fn terms(view: View, pact: &Pact) -> String {
    escape(&narration::pact(&view.board().pact_terms(pact)))
}

fn kind(pact: &Pact) -> &'static str {
    match pact.stance {
        Relation::War => "war",
        Relation::Truce(_) => "truce",
        Relation::Alliance => "alliance",
    }
}

/// `1 of the 2 votes that it needs`
fn votes(tally: &VoteCount) -> String {
    if tally.ayes >= tally.needed {
        return "the votes that it needs, and is on offer".to_owned();
    }
    format!("{} of the {} votes that it needs", tally.ayes, tally.needed)
}

fn agree_button(view: View, pact: &Pact) -> Button {
    let other = pact.between[1];
    let label = format!(
        "Agree: {} with {}",
        kind(pact),
        view.board().faction_name(other)
    );
    if pact.secret {
        Button::new(label, PactTap::AgreeSecret(other, pact.stance))
    } else {
        Button::new(label, PactTap::Agree(other, pact.stance))
    }
}

fn accept_button(label: impl Into<String>, offer: &Pact) -> Button {
    if offer.secret {
        Button::primary(label, PactTap::AcceptSecret(offer.between, offer.stance))
    } else {
        Button::primary(label, PactTap::Accept(offer.between, offer.stance))
    }
}

/// Adds to a private card the viewer's secret pacts, and the `offers` and motions that wait for
/// their word. Returns the buttons for those too.
pub fn with_pending(
    view: View,
    card: Card,
    offers: impl Iterator<Item = Pact>,
) -> (Card, Vec<Button>) {
    let offers = offers.take(PENDING).collect_vec();
    let motions = view.motions().take(PENDING - offers.len()).collect_vec();
    let sender = |offer: &Pact| view.board().faction_name(offer.between[0]);
    let offer = |offer| format!("From {}: {}", bold(sender(offer)), terms(view, offer));
    let motion =
        |tally: &VoteCount| format!("{} It has {}.", terms(view, &tally.pact), votes(tally));
    let card = card
        .field("On offer", offers.iter().map(offer).join("\n"))
        .field("For your vote", motions.iter().map(motion).join("\n"))
        .field(
            "Secret pacts",
            view.secret_pacts()
                .map(|pact| terms(view, &pact))
                .join("\n"),
        );
    let accept = |offer| {
        let which = when(
            offers.len() > 1,
            format!(": {} with {}", kind(offer), sender(offer)),
        );
        accept_button(format!("Accept{which}"), offer)
    };
    let agree = motions.iter().map(|tally| agree_button(view, &tally.pact));
    (card, offers.iter().map(accept).chain(agree).collect())
}

pub fn withdrawn(view: View, pact: &Pact) -> Reply {
    Reply::from(Card::new(Tone::Plain, "Your vote is withdrawn").line(terms(view, pact))).private()
}

fn motion(view: View, tally: &VoteCount) -> Card {
    let own = escape(view.board().faction_name(tally.pact.between[0]));
    Card::new(Tone::Plain, format!("{own} has yet to agree"))
        .line(format!("> {}", terms(view, &tally.pact)))
        .line(format!(
            "Most of its players with armies must agree. The motion has {}.",
            votes(tally)
        ))
}

pub fn moved(view: View, tally: &VoteCount) -> Reply {
    let awaited = tally.awaited.iter().copied().map(mention).join(" ");
    let whereabouts = format!("It is on the turn cards of {awaited}, until the end of next turn.");
    Reply::from(motion(view, tally).line(whereabouts)).private()
}

/// For the faction's war room.
pub fn call_to_vote(view: View, tally: &VoteCount) -> Reply {
    Reply::from(motion(view, tally)).buttons([agree_button(view, &tally.pact)])
}

fn proposal(view: View, title: String, pact: &Pact) -> Card {
    let is_last = pact.stance == Relation::Alliance && view.factions().count() == 2;
    let to = escape(view.board().faction_name(pact.between[1]));
    Card::new(Tone::Plain, title)
        .line(format!("> {}", terms(view, pact)))
        .line(when(
            is_last,
            "With no enemy left, that would be the end of the war.",
        ))
        .line(if view.has_speakers(pact.between[1]) {
            format!("Most of the players with armies of {to}, or a GM, can accept.")
        } else {
            format!("No player speaks for {to}, so the bot answers when the turn resolves, unless a GM does.")
        })
}

/// For the war room of the faction that receives it.
pub fn offer(view: View, pact: &Pact) -> Reply {
    let from = escape(view.board().faction_name(pact.between[0]));
    Reply::from(proposal(view, format!("An offer from {from}"), pact))
        .buttons([accept_button("Accept", pact)])
}

pub fn offer_made(view: View, pact: &Pact) -> Reply {
    let to = escape(view.board().faction_name(pact.between[1]));
    let card = proposal(view, format!("Your offer has gone to {to}"), pact);
    Reply::from(card.line("-# No other faction is told of it.")).private()
}

pub fn sealed(view: View, pact: &Pact) -> Reply {
    let title = match pact.stance {
        Relation::War => "War",
        Relation::Truce(_) | Relation::Alliance => "A pact is sealed",
    };
    let is_hidden = pact.secret && pact.stance != Relation::War;
    let card = Card::new(Tone::Triumph, title)
        .line(terms(view, pact))
        .line(when(
            is_hidden,
            "-# The other factions take the two to be at war.",
        ));
    Reply::from(card).private_if(pact.secret)
}
