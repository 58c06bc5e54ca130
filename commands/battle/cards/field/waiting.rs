//! A round that waits adds no card. A line above the last card says so, and a ping tells those who
//! hold it up.

use itertools::Itertools;

use super::round::stance_word;
use crate::battle::cards::waiting_for;
use crate::orders::cards::given_card;
use crate::words::bold;
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::ids::UserId;
use tercio::war::{Battle, BattleCard, Given, View};

/// The ping or, where nobody is to be pinged, a word for the caller alone. `news` is for all to read.
pub fn ready(view: View, battle: &Battle, nudge: &[UserId], news: &str) -> Reply {
    let rounds = battle.fight.rounds();
    let line = format!("{news} {}", waiting_for(view, battle, true))
        .trim_start()
        .to_owned();
    let card = Card::new(Tone::Plain, format!("Ready: {}", escape(&battle.name))).line(&line);
    let reply = if nudge.is_empty() {
        Reply::from(card).private().replacing()
    } else {
        let words = format!("{news} {}", waiting_for(view, battle, false));
        Reply::default()
            .ping(nudge, words.trim_start())
            .logging(vec![card])
    };
    let waiting = BattleCard {
        battle: battle.id,
        rounds,
        says_it_waits: true,
    };
    reply.noting(waiting, line)
}

/// Tells the caller alone which stances they have sealed, where the round waits. The log gets the dice.
pub fn with_orders(reply: Reply, given: &[Given]) -> Reply {
    if reply.note.is_none() || given.is_empty() {
        return reply;
    }
    let mut stances = given.iter().map(|given| {
        let stance = given
            .roster
            .orders
            .as_ref()
            .and_then(|orders| orders.stance());
        format!(
            "{}: {}",
            escape(&given.roster.name),
            bold(&stance_word(stance))
        )
    });
    with_sealed(reply, &stances.join("\n")).logging(given.iter().map(given_card).collect())
}

/// Puts a private word of what is sealed before `reply`, where the round waits.
pub fn with_sealed(mut reply: Reply, orders: &str) -> Reply {
    let Some(note) = reply.note.take() else {
        return reply;
    };
    let sealed = Reply::from(Card::new(Tone::Plain, "Orders sealed").line(orders));
    let sealed = sealed.private().replacing().noting(note.card, note.text);
    if reply.private {
        sealed
    } else {
        sealed.followed_by(reply)
    }
}
