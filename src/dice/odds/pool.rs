//! The odds of one dice term.

use std::ops::Range;

use super::keep;
use super::weights::{Budget, Priced, Weights};
use crate::term::{ExplosionStyle, Term};

/// A chain of explosions is followed until it is less likely than this.
const CUT_OFF: f64 = 1e-15;

/// Chances that combine: of a sum, or of a sum with a tally beside it.
pub trait Algebra: Sized {
    /// Both happen, independently.
    fn and(&self, other: &Self, budget: &mut Budget) -> Priced<Self>;
    /// One or the other happens.
    fn or(self, other: &Self, budget: &mut Budget) -> Priced<Self>;
}

impl Algebra for Weights {
    fn and(&self, other: &Self, budget: &mut Budget) -> Priced<Self> {
        self.plus(other, budget)
    }

    fn or(mut self, other: &Self, budget: &mut Budget) -> Priced<Self> {
        self.mix(other, 1.0, budget)?;
        Ok(self)
    }
}

/// One die of a term after its re-rolls: the faces that stop there, and those that explode.
pub struct FaceWeights<'a> {
    pub term: &'a Term,
    stopping: Weights,
    firing: Weights,
    /// How many explosions in a row are followed.
    depth: u32,
    /// The chance that a die goes deeper.
    pub cut_off: f64,
}

impl<'a> FaceWeights<'a> {
    pub fn of(term: &'a Term, budget: &mut Budget) -> Priced<Self> {
        let (die, all) = (term.die, term.die.faces());
        let firing = term
            .explode
            .map_or(0..0, |explode| die.matching(explode.on));
        let mut weigh = |[below, above]: [Range<u32>; 2]| {
            let chances = below
                .chain(above)
                .map(|face| (die.value(face), term.chance(face..face + 1)));
            Weights::collect(chances.filter(|(_, chance)| *chance > 0.0), budget)
        };
        let (depth, cut_off) = match term.explode.map(|explode| explode.style) {
            None | Some(ExplosionStyle::Once) => (0, 0.0),
            Some(_) => {
                let chance = term.chance(firing.clone());
                let depth = CUT_OFF.log(chance).ceil();
                (depth as u32, chance.powf(depth + 1.0))
            }
        };
        Ok(Self {
            term,
            stopping: weigh([0..firing.start, firing.end..all])?,
            firing: weigh([firing, 0..0])?,
            depth,
            cut_off,
        })
    }

    /// The total of a number of dice that has the odds `amount`.
    pub fn total(&self, amount: &Weights, budget: &mut Budget) -> Priced<Weights> {
        let term = self.term;
        let single = self.single(budget)?;
        let mut total = Weights::default();
        if let Some(keep) = term.keep {
            for (dice, chance) in amount.iter() {
                let kept = match &single {
                    Some(values) if term.drop_highest > 0 => {
                        keep::of_middle(term, values, dice as usize, budget)?
                    }
                    Some(values) => keep::of_plain(term, keep, values, dice as u64, budget)?,
                    None => keep::of_exploding(self, keep, dice as u64, budget)?,
                };
                total.mix(&kept, chance, budget)?;
            }
            return Ok(total);
        }
        let scores = |values: &Weights, off: i64, budget: &mut Budget| {
            let score = |(value, chance)| (term.score(term.clamp(value - off)), chance);
            Weights::collect(values.iter().map(score), budget)
        };
        let mut one = match &single {
            Some(values) => scores(values, 0, budget)?,
            None => self.chain(scores, budget)?,
        };
        if let Some(most) = term.implode {
            let chance = term.chance(0..1);
            let faces = |last: u32| (1..=i64::from(last)).map(move |face| (face, chance));
            let imploding = Weights::collect(faces(most), budget)?;
            let taken = Weights::collect(faces(term.die.faces()), budget)?.negated();
            one.mix(&imploding, -1.0, budget)?;
            one.mix(&imploding.plus(&taken, budget)?, 1.0, budget)?;
        }
        let (mut sum, mut summed) = (Weights::point(0, 1.0), 0);
        for (dice, chance) in amount.iter() {
            sum = sum.plus(&one.repeated((dice - summed) as u64, budget)?, budget)?;
            summed = dice;
            total.mix(&sum, chance, budget)?;
        }
        Ok(total)
    }

    /// The value of a die before its floor and cap, unless explosions add dice to the pool.
    fn single(&self, budget: &mut Budget) -> Priced<Option<Weights>> {
        match self.term.explode.map(|explode| explode.style) {
            None => Ok(Some(self.stopping.clone())),
            Some(ExplosionStyle::Compound) => self
                .chain(|faces, _, _| Ok(faces.clone()), budget)
                .map(Some),
            Some(_) => Ok(None),
        }
    }

    /// A die and all that it adds. `weigh` is given some faces and how much is taken off each.
    pub fn chain<T: Algebra>(
        &self,
        weigh: impl Fn(&Weights, i64, &mut Budget) -> Priced<T>,
        budget: &mut Budget,
    ) -> Priced<T> {
        let off = self.penetration();
        let stop = weigh(&self.stopping, off, budget)?;
        let fire = weigh(&self.firing, off, budget)?;
        let mut added = weigh(&self.stopping, off, budget)?;
        if self.depth == 0 {
            added = added.or(&fire, budget)?;
        }
        for _ in 1..self.depth {
            added = fire.and(&added, budget)?.or(&stop, budget)?;
        }
        let exploded = weigh(&self.firing, 0, budget)?.and(&added, budget)?;
        exploded.or(&weigh(&self.stopping, 0, budget)?, budget)
    }

    /// Every value that a die in the pool can have, rising.
    pub fn values(&self) -> Vec<i64> {
        let faces = self.stopping.iter().chain(self.firing.iter());
        let values = faces.flat_map(|(face, _)| [face, face - self.penetration()]);
        let mut values: Vec<_> = values.map(|value| self.term.clamp(value)).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    fn penetration(&self) -> i64 {
        let style = self.term.explode.map(|explode| explode.style);
        (style == Some(ExplosionStyle::Penetrate)).into()
    }
}
