//! A pact that is moved, offered or sealed.

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Reply, Tone, escape, mention};
use crate::commands::narration;
use crate::commands::taps::PactTap;
use crate::rules::campaign::{Pact, Relation};
use crate::war::{Parleyed, View, VoteCount};

pub fn parley(view: View, parleyed: &Parleyed) -> Reply {
    match parleyed {
        Parleyed::Moved(tally) => moved(view, tally),
        Parleyed::Withdrawn(pact) => {
            Reply::from(Card::new(Tone::Plain, "Your vote is withdrawn").line(terms(view, pact)))
                .private()
        }
        Parleyed::Offered(pact) => offered(view, pact),
        Parleyed::Sealed(pact) => sealed(view, pact),
    }
}

fn terms(view: View, pact: &Pact) -> String {
    escape(&narration::pact(&view.board().pact_terms(pact)))
}

/// `1 of the 2 votes that it needs`
fn votes(tally: &VoteCount) -> String {
    if tally.ayes >= tally.needed {
        return "the votes that it needs, and is on offer".to_owned();
    }
    format!("{} of the {} votes that it needs", tally.ayes, tally.needed)
}

/// A line for a comrade's card.
pub fn motion(view: View, tally: &VoteCount) -> String {
    format!("{} It has {}.", terms(view, &tally.pact), votes(tally))
}

pub fn agree_button(view: View, tally: &VoteCount) -> Button {
    let Pact {
        between: [_, other],
        stance,
        ..
    } = tally.pact;
    let what = match stance {
        Relation::War => "war",
        Relation::Truce(_) => "truce",
        Relation::Alliance => "alliance",
    };
    let label = format!("Agree: {what} with {}", view.board().faction_name(other));
    Button::new(label, PactTap::Agree(other, stance))
}

/// An answer to a public offer is public. Any other motion is the faction's secret.
fn moved(view: View, tally: &VoteCount) -> Reply {
    let [own, other] = tally.pact.between;
    let card = Card::new(
        Tone::Plain,
        format!(
            "{} has yet to agree",
            escape(view.board().faction_name(own))
        ),
    )
    .line(format!("> {}", terms(view, &tally.pact)))
    .line(format!(
        "Most of its players with armies must agree. The motion has {}.",
        votes(tally)
    ));
    if tally.is_answer {
        let accept = Button::primary("Accept", PactTap::Accept([other, own], tally.pact.stance));
        return Reply::from(card)
            .buttons([accept])
            .ping(&tally.awaited, "your faction needs your word.");
    }
    let awaited = tally.awaited.iter().copied().map(mention).join(" ");
    Reply::from(card.line(format!(
        "It is on the turn cards of {awaited}, until the end of next turn."
    )))
    .private()
}

fn offered(view: View, pact: &Pact) -> Reply {
    let [from, to] = pact
        .between
        .map(|faction| escape(view.board().faction_name(faction)));
    let mut card = Card::new(Tone::Plain, format!("An offer from {from}"))
        .line(format!("> {}", terms(view, pact)));
    if pact.stance == Relation::Alliance && view.factions().count() == 2 {
        card = card.line("With no enemy left, that would be the end of the war.");
    }
    Reply::from(card.line(format!(
        "Most of the players with armies of {to}, or a GM, can accept."
    )))
    .buttons([Button::primary(
        "Accept",
        PactTap::Accept(pact.between, pact.stance),
    )])
    .ping(&view.players_of(pact.between[1]), "you have an offer.")
}

fn sealed(view: View, pact: &Pact) -> Reply {
    let (title, words) = match pact.stance {
        Relation::War => ("War", "you are at war."),
        Relation::Truce(_) | Relation::Alliance => ("A pact is sealed", "your faction has a pact."),
    };
    let players = pact
        .between
        .into_iter()
        .flat_map(|faction| view.players_of(faction));
    let told = players
        .filter(|user| Some(*user) != view.viewer().user)
        .collect_vec();
    Reply::from(Card::new(Tone::Triumph, title).line(terms(view, pact))).ping(&told, words)
}
