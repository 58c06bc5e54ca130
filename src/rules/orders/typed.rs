//! Reading `3 3 1 1` and `attack attack form, rally move`.

use super::{Allotment, Order, Wishes};
use tercio_text::{clip, counted, fold, suggestion};

/// More than any general rolls.
const MAX_COUNT: u32 = 999;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum OrdersError {
    #[error(
        "\"{0}\" is no count. Give a whole number for each battalion in order, such as 3 3 1 1."
    )]
    BadCount(String),
    #[error("That is for {given} battalions, and the force has {has}.")]
    TooManyBattalions { given: usize, has: usize },
    #[error("That gives out {}, and the roll has {}.", counted(*asked, "die", "dice"), counted(*successes, "success", "successes"))]
    TooManyDice { asked: u32, successes: u32 },
    #[error(
        "\"{typed}\" is no order.{suggestion} The orders are attack, fire, form, rally and move."
    )]
    UnknownOrder { typed: String, suggestion: String },
    #[error(
        "A battalion takes three orders at most. Put a comma between battalions: attack form, \
         rally move."
    )]
    TooManyOrders,
    #[error("A unit can form only once a round.")]
    FormsTwice,
    #[error(
        "That list has a gap. Give a number for each battalion up to the last that you mean, such as 0, 0, 3."
    )]
    Gap,
    #[error(
        "Only a move can be made in a formation. To change formation as well, give it as an order of its own: column attack."
    )]
    InFormation,
    #[error("Battalion {0} has orders but no dice.")]
    OrdersWithoutDice(usize),
}

/// Whether a list leaves a place empty, as `3,,1` does, so that what follows would move up.
pub fn has_gap(list: &str) -> bool {
    let places = list.trim_end_matches([',', ';', ' ']).split([',', ';']);
    places.rev().skip(1).any(|place| place.trim().is_empty())
}

/// One number for each of the first battalions of a force that has `battalions`.
pub fn parse_counts(text: &str, battalions: usize) -> Result<Vec<u32>, OrdersError> {
    if has_gap(text) {
        return Err(OrdersError::Gap);
    }
    let words = text.split(|letter: char| letter.is_whitespace() || ",;/|[]()".contains(letter));
    let count = |word: &str| {
        // Whoever types +1 means one more, and not 1.
        let count = word.parse().ok();
        let count = count.filter(|count| *count <= MAX_COUNT && !word.starts_with('+'));
        count.ok_or_else(|| OrdersError::BadCount(clip(word, 20)))
    };
    let counts: Vec<u32> = words
        .filter(|word| !word.is_empty())
        .map(count)
        .collect::<Result<_, _>>()?;
    match counts.len() {
        0 => Err(OrdersError::BadCount(clip(text, 20))),
        given if given > battalions => Err(OrdersError::TooManyBattalions {
            given,
            has: battalions,
        }),
        _ => Ok(counts),
    }
}

fn order(word: &str) -> Result<Order, OrdersError> {
    Ok(match word.strip_suffix('s').unwrap_or(word) {
        "attack" | "charge" | "a" => Order::Attack,
        "fire" | "shoot" => Order::Fire,
        "form" | "hold" | "formation" | "change" => Order::Form,
        "rally" | "r" => Order::Rally,
        "move" | "march" | "m" => Order::Move,
        word => Order::Change(word.parse().map_err(|_| OrdersError::UnknownOrder {
            typed: clip(word, 20),
            suggestion: suggestion(word, ["attack", "fire", "form", "rally", "move"]),
        })?),
    })
}

fn wishes(group: &str) -> Result<Wishes, OrdersError> {
    let (mut wishes, mut previous) = (Wishes::new(), "");
    let group = group.replace("change formation", "form");
    let words = group.split(|letter: char| !letter.is_alphanumeric());
    for word in words.filter(|word| !word.is_empty()) {
        if !["and", "then", "in", "to", "into", "none"].contains(&word) {
            match (wishes.last_mut(), order(word)?) {
                (Some(last @ Order::Form), Order::Change(formation)) => {
                    *last = Order::Change(formation)
                }
                (Some(last @ Order::Move), Order::Change(formation)) if previous == "in" => {
                    *last = Order::MoveIn(formation)
                }
                (Some(_), Order::Change(_)) if previous == "in" => {
                    return Err(OrdersError::InFormation);
                }
                (_, order) => {
                    if wishes.try_push(order).is_some() {
                        return Err(OrdersError::TooManyOrders);
                    }
                }
            }
        }
        previous = word;
    }
    Ok(wishes)
}

/// Without `dice`, each battalion gets a die for each of its orders. The groups of `orders` go to
/// the battalions that have dice, unless they are more than those or one is left empty: then they
/// go to all in order.
pub fn parse_allotments(
    dice: Option<&str>,
    orders: Option<&str>,
    battalions: usize,
) -> Result<Vec<Allotment>, OrdersError> {
    let orders = fold(&orders.unwrap_or_default().replace('\n', ","));
    let groups = orders
        .trim_end_matches([',', ';', ' '])
        .split_terminator([',', ';', '|', '/']);
    let groups: Vec<Wishes> = groups.map(wishes).collect::<Result<_, _>>()?;
    if groups.len() > battalions {
        return Err(OrdersError::TooManyBattalions {
            given: groups.len(),
            has: battalions,
        });
    }
    let counts = match dice {
        Some(dice) => parse_counts(dice, battalions)?,
        None => groups.iter().map(|group| group.len() as u32).collect(),
    };
    let given = counts.into_iter().enumerate().filter(|(_, dice)| *dice > 0);
    let given = given.map(|(unit, dice)| Allotment::without_wishes(unit, dice));
    let mut allotments: Vec<_> = given.collect();
    let by_place = groups.len() > allotments.len() || groups.iter().any(|group| group.is_empty());
    let groups = groups.into_iter().enumerate();
    for (place, group) in groups.filter(|(_, group)| !group.is_empty()) {
        let index = if by_place {
            allotments.iter().position(|given| given.unit == place)
        } else {
            Some(place)
        };
        allotments[index.ok_or(OrdersError::OrdersWithoutDice(place + 1))?].wishes = group;
    }
    Ok(allotments)
}
