//! The game as pure functions. Dice and time are passed in.

pub mod map;
pub mod schedule;
