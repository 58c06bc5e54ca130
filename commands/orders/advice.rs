//! The card of `/orders advise`.

use itertools::Itertools;

use super::cards::{allotment_line, with_deal_buttons};
use crate::taps::{Deal, OrdersTap};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::rules::book::Stance;
use tercio::rules::orders::{Allotment, Chances};
use tercio::text::{counted, percent};
use tercio::war::{Advice, Roster, StanceAdvice};

pub fn card(advice: &Advice) -> Reply {
    let roster = &advice.roster;
    let is_rolled = roster
        .open_roll()
        .is_some_and(|orders| orders.successes == advice.successes);
    let basis = format!(
        "{} {}",
        if is_rolled {
            "For the roll's"
        } else {
            "Supposing"
        },
        counted(advice.successes, "success", "successes")
    );
    let card = Card::new(Tone::Army, format!("{}: advice", escape(&roster.name)));
    let (card, heading) = match (&advice.stances, &advice.goal) {
        (Some(stances), _) => (
            stance_table(card, stances),
            format!("{basis}, to {}", stances.mix.commonest()),
        ),
        (None, Some((_, chance))) => (
            card.line(format!(
                "{basis}. The best chance that all get the orders they need is **{}**.",
                percent(*chance)
            )),
            "Split".to_owned(),
        ),
        (None, None) => (
            card.line(format!(
                "{basis}. This split brings the most orders. For a goal, add `need:2 2`."
            )),
            "Split".to_owned(),
        ),
    };
    let card = card.field(heading, split(roster, &advice.split));
    match (&advice.stances, &advice.goal) {
        (Some(_), _) if roster.has_assigned() => card.into(),
        (Some(_), _) => with_deal_buttons(card.into(), roster),
        (None, goal) => {
            let tap = OrdersTap::Deal(roster.id, roster.rounds, Deal::Advised);
            let follow = goal.is_none().then(|| Button::primary("Advised", tap));
            Reply::from(card.line(format!("-# `{}`", command(&advice.split)))).buttons(follow)
        }
    }
    .private()
}

fn stance_table(card: Card, advice: &StanceAdvice) -> Card {
    let whole = |share: f64| format!("{:.0}%", share * 100.0);
    let row = |name: &str, cells: [String; 3]| {
        format!(
            "{name:<7}{}",
            cells.map(|cell| format!("{cell:>7}")).concat()
        )
    };
    let head = row("You", Stance::ALL.map(|stance| stance.to_string()));
    let rows =
        Stance::ALL.map(|own| row(&own.to_string(), advice.chances[own as usize].map(whole)));
    let mix =
        Stance::ALL.map(|stance| format!("{stance} {}", whole(advice.mix.0[stance as usize])));
    card.line("Your chance of winning the round, by your stance and the enemy's:")
        .line(format!(
            "```\n{:>21}\n{head}\n{}\n```",
            "Enemy",
            rows.join("\n")
        ))
        .field(
            "Advised",
            format!(
                "Draws from the mix that is hardest to beat: {}.",
                mix.join(", ")
            ),
        )
}

/// Each battalion's dice and orders, with its exact chances.
fn split(roster: &Roster, split: &[Allotment]) -> String {
    let odds = |given: &Allotment| {
        let chances = Chances::of(given.dice, roster.disorder[given.unit], roster.target);
        let most = given.dice.min(3);
        match chances.at_least(most as usize) {
            1.0.. => format!("{} for certain", counted(most, "order", "orders")),
            _ => {
                let chance = |orders| percent(chances.at_least(orders as usize));
                let more = (2..=most).map(|orders| format!(", {} for {orders}", chance(orders)));
                format!("{} for an order{}", chance(1), String::from_iter(more))
            }
        }
    };
    let mut lines = split.iter().map(|given| allotment_line(roster, given));
    let odds = split.iter().map(odds).collect_vec();
    match odds.iter().all_equal_value() {
        Ok(each) if odds.len() > 1 => format!("{}\n-# Each: {each}", lines.join("\n")),
        _ => (lines.zip(&odds))
            .map(|(line, odds)| format!("{line}\n-# {odds}"))
            .join("\n"),
    }
}

/// What to type for a split that names no orders.
fn command(split: &[Allotment]) -> String {
    let last = split.iter().map(|given| given.unit).max().unwrap_or(0);
    let dice = |unit| {
        split
            .iter()
            .find(|given| given.unit == unit)
            .map_or(0, |given| given.dice)
    };
    format!("/orders assign dice:{}", (0..=last).map(dice).join(" "))
}
