//! The game as pure functions. Dice and time are passed in.

mod arithmetic;
pub mod army;
pub mod book;
pub mod campaign;
pub mod field;
pub mod map;
pub mod mass;
pub mod orders;
pub mod ranges;
pub mod schedule;

pub use arithmetic::{Apportion, percent_of, scaled, share_of};

pub const WEEKS_PER_MONTH: u32 = 4;

/// Keeps a field at its default out of stored records.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
