//! Where dice come from: a generator in play, or a fixed list in a worked check.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A supply of die rolls.
pub trait Dice {
    /// A face from 1 to `sides`, which is at least 1.
    fn die(&mut self, sides: u32) -> u32;

    /// How many of `count` d6 show `target` or more, for a caller that needs no faces.
    fn d6_hits(&mut self, count: u32, target: u32) -> u32 {
        (0..count).map(|_| u32::from(self.die(6) >= target)).sum()
    }

    /// An index into a list of `len` things, which is not empty.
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
        let Some(table) = WAYS.get((target as usize).wrapping_sub(2)) else {
            return if target < 2 { count } else { 0 };
        };
        let (mut left, mut hits) = (count as usize, 0);
        while left > 0 {
            let dice = left.min(HANDFUL);
            let ways = &table[dice];
            let draw = self.0.random_range(0..ways[HANDFUL]);
            hits += ways.partition_point(|&ways| ways <= draw);
            left -= dice;
        }
        hits as u32
    }
}

/// 6 to this power is far enough below 2^64 that a draw rarely needs a second word.
const HANDFUL: usize = 20;

/// `WAYS[target - 2][dice][hits]`: how many of the 6^dice throws have that many hits or fewer.
static WAYS: [[[u64; HANDFUL + 1]; HANDFUL + 1]; 5] = {
    let mut tables = [[[1; HANDFUL + 1]; HANDFUL + 1]; 5];
    let mut misses = 1;
    while misses <= 5 {
        let table = &mut tables[misses as usize - 1];
        let mut cell = HANDFUL + 1;
        while cell < (HANDFUL + 1) * (HANDFUL + 1) {
            let (dice, hits) = (cell / (HANDFUL + 1), cell % (HANDFUL + 1));
            let one_fewer = if hits > 0 {
                table[dice - 1][hits - 1]
            } else {
                0
            };
            table[dice][hits] = table[dice - 1][hits] * misses + one_fewer * (6 - misses);
            cell += 1;
        }
        misses += 1;
    }
    tables
};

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
    fn the_tables_are_binomial() {
        for (table, misses) in WAYS.iter().zip(1_u64..) {
            for (ways, dice) in table.iter().zip(0_u32..) {
                let mut so_far = 0;
                for hits in 0..=dice {
                    let orders = num_integer::binomial(u64::from(dice), hits.into());
                    so_far += orders * (6 - misses).pow(hits) * misses.pow(dice - hits);
                    assert_eq!(ways[hits as usize], so_far);
                }
                assert_eq!(ways[HANDFUL], 6_u64.pow(dice));
            }
        }
    }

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
