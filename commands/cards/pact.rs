//! A pact that is offered or sealed.

use crate::commands::reply::{Button, Card, Reply, Tone, escape};
use crate::commands::slash::pact::PactTap;
use crate::rules::campaign::Stance;
use crate::war::{Parleyed, View};

pub fn parley(view: View, parleyed: &Parleyed) -> Reply {
    let board = view.board();
    match parleyed {
        Parleyed::Sealed(pact) => Card::new(
            Tone::Triumph,
            if pact.stance == Stance::War {
                "War"
            } else {
                "A pact is sealed"
            },
        )
        .line(escape(&board.pact_phrase(pact)))
        .into(),
        Parleyed::Offered(pact) => {
            let [from, to] = pact
                .between
                .map(|faction| escape(board.faction_name(faction)));
            let card = Card::new(Tone::Plain, format!("An offer from {from}"))
                .line(format!("> {}", escape(&board.pact_phrase(pact))))
                .line(
                    if pact.stance == Stance::Alliance && view.factions().count() == 2 {
                        "With no enemy left, that would be the end of the war."
                    } else {
                        ""
                    },
                )
                .line(format!("A player of {to}, or a GM, can accept."));
            Reply::from(card)
                .buttons([Button::primary(
                    "Accept",
                    PactTap::Accept(pact.between, pact.stance),
                )])
                .ping(&view.players_of(pact.between[1]), "you have an offer.")
        }
    }
}
