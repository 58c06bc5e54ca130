//! What one request may ask for. Each is checked before any die is rolled.

pub const CHARACTERS: usize = 500;
/// Dice in all, before re-rolls and explosions.
pub const DICE: u32 = 1_000;
pub const SIDES: u32 = 1_000_000;
pub const REPEATS: u32 = 100;
pub const BRACKETS: u32 = 16;
/// The largest value at any step, and the largest denominator.
pub const VALUE: i64 = 1_000_000_000_000_000;
