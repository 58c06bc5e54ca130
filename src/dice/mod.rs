//! Dice: notation is read once into a tree, which is then rolled, printed or given odds.

mod bounds;
mod error;
mod formula;
pub mod limits;
mod number;
mod parse;
mod print;
mod roll;
mod source;
mod term;
mod tree;

pub use error::{Ambiguity, Error, Problem};
pub use formula::{Formula, Rolled};
pub use roll::{Face, Fate, Outcome};
pub use source::{Dice, Fixed, Generator};
pub use tree::{Condition, Request, Roll};
