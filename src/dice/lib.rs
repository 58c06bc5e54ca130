//! Dice: notation is read once into a tree, which is then rolled, printed or given odds.

mod binomial;
mod bounds;
mod error;
mod extend;
mod extremes;
mod formula;
mod games;
mod group;
pub mod limits;
mod number;
mod odds;
mod parse;
mod print;
mod roll;
mod show;
mod source;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod words;

pub use error::{Ambiguity, DiceProblem, Error};
pub use extend::{as_operand, extend, repeated};
pub use formula::{Formula, Rolled};
pub use odds::{Method, Odds};
pub use roll::{DieFate, Face, RollOutcome};
pub use show::{Escape, Thrown};
pub use source::{Counted, Dice, Fixed, Generator};
pub use tree::{Condition, Roll, RollRequest};
