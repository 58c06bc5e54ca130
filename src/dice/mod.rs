//! Dice: notation, rolls and odds.

mod source;

pub use source::{Dice, Fixed, Generator};
