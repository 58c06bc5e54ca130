//! Rolling damage, which in a swarm of a million is a hundred thousand dice.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution};

use super::Damage;
use tercio_dice::Dice;

/// A bigger pool is kept as a tally.
const MOST_LISTED: u32 = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Faces {
    /// In rolled order.
    Listed(Vec<u32>),
    /// How many dice show each face, from 1.
    Tally(Vec<u32>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DamageRoll {
    pub damage: Damage,
    pub faces: Faces,
    /// Never below zero.
    pub total: u64,
}

impl Damage {
    pub fn roll(self, dice: &mut (impl Dice + ?Sized)) -> DamageRoll {
        let faces = match self.dice {
            _ if self.sides == 1 => Faces::Tally(vec![self.dice]),
            ..=MOST_LISTED => Faces::Listed((0..self.dice).map(|_| dice.die(self.sides)).collect()),
            _ => Faces::Tally(self.tally(dice)),
        };
        let sum: u64 = match &faces {
            Faces::Listed(faces) => faces.iter().copied().map(u64::from).sum(),
            Faces::Tally(counts) => counts
                .iter()
                .zip(1..)
                .map(|(count, face)| u64::from(*count) * face)
                .sum(),
        };
        DamageRoll {
            damage: self,
            faces,
            total: sum.saturating_add_signed(self.bonus.into()),
        }
    }

    /// Draws the count of each face in turn. The odds are those of rolling every die, at a cost
    /// that does not grow with their number.
    fn tally(self, dice: &mut (impl Dice + ?Sized)) -> Vec<u32> {
        let mut generator = ChaCha8Rng::seed_from_u64(dice.die(u32::MAX).into());
        let mut left = self.dice;
        let count = |faces_left: u32| {
            let odds = Binomial::new(left.into(), 1.0 / f64::from(faces_left))
                .expect("the chance is from 0 to 1");
            let count = odds.sample(&mut generator) as u32;
            left -= count;
            count
        };
        (1..=self.sides).rev().map(count).collect()
    }

    pub fn can_hurt(self) -> bool {
        i64::from(self.dice) * i64::from(self.sides) + i64::from(self.bonus) > 0
    }

    /// About what a roll costs, in dice.
    pub(super) fn effort(self) -> u64 {
        if self.dice <= MOST_LISTED {
            self.dice.into()
        } else {
            4 * u64::from(self.sides)
        }
    }
}
