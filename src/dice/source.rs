//! Where dice come from: a generator in play, or a fixed list in a worked check.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::binomial::{BINOMIALS, HANDFUL, THROWS};

/// A supply of die rolls.
pub trait Dice {
    /// A face from 1 to `sides`, which is at least 1.
    fn die(&mut self, sides: u32) -> u32;

    /// How many of `count` d6 show `target` or more, for a caller that needs no faces.
    fn d6_hits(&mut self, count: u32, target: u32) -> u32 {
        (0..count).map(|_| u32::from(self.die(6) >= target)).sum()
    }

    /// An index into a list of `len` things, which is not empty.
    #[inline]
    fn pick(&mut self, len: usize) -> usize {
        self.die(len as u32) as usize - 1
    }
}

/// The dice of real play.
#[derive(Debug, Clone)]
pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn from_os() -> Self {
        Self(rand::make_rng())
    }

    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// An independent generator, for work on another task.
    pub fn fork(&mut self) -> Self {
        Self(ChaCha8Rng::from_rng(&mut self.0))
    }
}

impl Dice for Generator {
    #[inline]
    fn die(&mut self, sides: u32) -> u32 {
        self.0.random_range(0..sides) + 1
    }

    /// One draw settles up to `HANDFUL` dice, with the exact binomial odds.
    #[inline]
    fn d6_hits(&mut self, count: u32, target: u32) -> u32 {
        let Some(tables) = BINOMIALS.get((target as usize).wrapping_sub(2)) else {
            return if target < 2 { count } else { 0 };
        };
        let (mut left, mut hits) = (count, 0);
        while left > 0 {
            let dice = left.min(HANDFUL);
            hits += tables[dice as usize].hits(self.0.random_range(0..THROWS));
            left -= dice;
        }
        hits
    }
}

/// Other dice, with a count of how many were drawn.
pub struct Counted<'a, D: ?Sized> {
    dice: &'a mut D,
    drawn: u64,
}

impl<'a, D: ?Sized> Counted<'a, D> {
    pub fn new(dice: &'a mut D) -> Self {
        Self { dice, drawn: 0 }
    }

    pub fn drawn(&self) -> u64 {
        self.drawn
    }
}

impl<D: Dice + ?Sized> Dice for Counted<'_, D> {
    #[inline]
    fn die(&mut self, sides: u32) -> u32 {
        self.drawn += 1;
        self.dice.die(sides)
    }

    #[inline]
    fn d6_hits(&mut self, count: u32, target: u32) -> u32 {
        self.drawn += u64::from(count);
        self.dice.d6_hits(count, target)
    }
}

/// Dice that fall as listed.
#[derive(Debug, Clone)]
pub struct Fixed(VecDeque<u32>);

impl Fixed {
    pub fn new(faces: impl IntoIterator<Item = u32>) -> Self {
        Self(faces.into_iter().collect())
    }

    pub fn left(&self) -> usize {
        self.0.len()
    }
}

impl Dice for Fixed {
    /// Panics when the list runs out or a face does not fit, as the check is then wrong.
    fn die(&mut self, sides: u32) -> u32 {
        let face = self.0.pop_front().expect("the fixed dice ran out");
        assert!((1..=sides).contains(&face), "a d{sides} has no {face}");
        face
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_come_at_the_rate_of_the_target() {
        let mut dice = Generator::seeded(1);
        for target in 0..=8_u32 {
            let hits: u32 = (0..2_000).map(|_| dice.d6_hits(47, target)).sum();
            let expected = f64::from(7 - target.clamp(1, 7)) / 6.0;
            let rate = f64::from(hits) / (2_000.0 * 47.0);
            assert!((rate - expected).abs() < 0.006, "{target}+ came at {rate}");
        }
    }
}
