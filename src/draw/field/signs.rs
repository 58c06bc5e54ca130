//! The signs of the field, each a path from its own centre. Those that point somewhere point up.

use tercio_rules::book::Arm;
use tercio_rules::orders::Order;

/// The orders that an army can be given.
pub const ORDERS: [Order; 5] = [
    Order::Attack,
    Order::Form,
    Order::Fire,
    Order::Rally,
    Order::Move,
];

pub const BLOCK: &str = "m-33-24h66v48h-66z";
/// All of a block but its frame.
pub const FACE: &str = "m-30-21h60v42h-60z";
pub const DISORDER: &str = "m5-12l-12 14h6l-4 10l12-15h-6z";
/// What a mark of disorder stands on.
pub const TAB: &str = "m-9-12h18v24h-18z";
pub const STAR: &str = "m0-16l4 11h12l-9 8l3 12l-10-7l-10 7l3-12l-9-8h12z";
pub const DIE: &str = "m-12-16h24l4 4v24l-4 4h-24l-4-4v-24z";
pub const PIP: &str = "m-3-3h6v6h-6z";

/// Pikes, a shooter, a horse or a gun.
pub fn unit(arm: Arm, is_heavy: bool) -> &'static str {
    match arm {
        Arm::Infantry if is_heavy => {
            "m-16-19l6 12h-4v25h-4v-25h-4zm16 0l6 12h-4v25h-4v-25h-4zm16 0l6 12h-4v25h-4v-25h-4z"
        }
        Arm::Infantry => {
            "m-9-19a5 5 0 1 0 1 0zm-6 11h9l30-5v4l-21 5l-7 4v6l7 13h-6l-7-11l-5 11h-6l6-15z"
        }
        Arm::Cavalry => "m-12 18q0-10 10-17l-6 1l-6 4l-5-5l12-14l1-6l5 4q18 3 17 33z",
        Arm::Artillery => "m-14-7l37-9l2 7l-36 13zm11 8a9 9 0 1 1-1 0zm-7 2l3 5l-17 10l-3-4z",
    }
}

/// An arrow, a fence of stakes, a burst, a flag or a two-way arrow.
pub fn order(order: Order) -> &'static str {
    match order {
        Order::Attack => "m0-16l11 15h-7v16h-8v-16h-7z",
        Order::Form => "m-11 14v-6l3-22l4 20l4-20l4 20l4-20l3 22v6z",
        Order::Fire => "m0-14l3 8l8-4l-4 8l6 4l-8 2l2 9l-7-6l-7 6l2-9l-8-2l6-4l-4-8l8 4z",
        Order::Rally => "m-9-14l21 8l-17 7v14h-4z",
        Order::Move | Order::MoveIn(_) | Order::Change(_) => "m-12 0l9-9v6h6v-6l9 9l-9 9v-6h-6v6z",
    }
}

/// Where the pips of a die's face lie, in steps from its centre.
pub fn pips(face: u32) -> impl Iterator<Item = (f32, f32)> {
    let pairs = [(1.0, -1.0), (1.0, 1.0), (1.0, 0.0)];
    let pairs = pairs.into_iter().take(face as usize / 2);
    let centre = (face % 2 == 1).then_some((0.0, 0.0));
    pairs.flat_map(|(x, y)| [(x, y), (-x, -y)]).chain(centre)
}
