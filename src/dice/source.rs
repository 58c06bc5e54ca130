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
        self.0.random_range(1..=sides)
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
