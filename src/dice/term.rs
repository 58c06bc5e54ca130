//! A dice term, such as `4d6r1kh3`: a die, how many, and the stages that each goes through.

use std::ops::Range;

use super::tree::{Condition, Expr};

/// The stages run in the order of the fields. A die added by an explosion goes through them all too.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term {
    pub amount: Amount,
    pub die: Die,
    pub reroll: Option<Reroll>,
    pub explode: Option<Explode>,
    /// A die that shows this or less takes one more die off the total.
    pub implode: Option<u32>,
    pub floor: Option<i64>,
    pub cap: Option<i64>,
    pub keep: Option<Keep>,
    /// The highest dice that are dropped too, where `keep` drops the lowest.
    pub drop_highest: u32,
    pub hit: Option<Condition>,
    pub double: Option<Condition>,
    pub fail: Option<Condition>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Amount {
    Fixed(u32),
    Rolled(Expr),
}

/// Faces are numbered from 0 in rising order of value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Die {
    Sides(u32),
    Fudge,
    /// One d6 for each of this many digits: d66 and d666.
    Digits(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Reroll {
    pub on: Condition,
    pub until_clear: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Explode {
    pub on: Condition,
    pub style: ExplosionStyle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ExplosionStyle {
    /// Adds a die to the pool, which may explode in turn.
    Chain,
    /// Adds a die that does not explode.
    Once,
    /// Adds to the same die.
    Compound,
    /// As `Chain`, with 1 off each added die.
    Penetrate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Keep {
    pub dice: u32,
    /// Whether `dice` are taken from the top of the pool or the bottom.
    pub highest: bool,
    /// Whether those dice are the ones dropped.
    pub drop: bool,
}

impl Keep {
    /// Drops as many dice as advantage adds. A negative number is disadvantage.
    pub fn for_advantage(advantage: i64) -> Self {
        Self {
            dice: advantage.unsigned_abs() as u32,
            highest: advantage < 0,
            drop: true,
        }
    }

    /// How many dice of a pool are kept.
    pub fn kept(self, pool: u64) -> u64 {
        let named = pool.min(self.dice.into());
        if self.drop { pool - named } else { named }
    }

    pub fn keeps_highest(self) -> bool {
        self.highest != self.drop
    }
}

impl Die {
    #[inline]
    pub fn faces(self) -> u32 {
        match self {
            Self::Sides(sides) => sides,
            Self::Fudge => 3,
            Self::Digits(digits) => 6_u32.pow(digits),
        }
    }

    #[inline]
    pub fn value(self, face: u32) -> i64 {
        match self {
            Self::Sides(_) => i64::from(face) + 1,
            Self::Fudge => i64::from(face) - 1,
            Self::Digits(digits) => (0..digits)
                .map(|place| i64::from(face / 6_u32.pow(place) % 6 + 1) * 10_i64.pow(place))
                .sum(),
        }
    }

    pub fn lowest(self) -> i64 {
        self.value(0)
    }

    pub fn highest(self) -> i64 {
        self.value(self.faces() - 1)
    }

    /// How many faces show less than `value`.
    pub fn below(self, value: i64) -> u32 {
        match self {
            Self::Sides(sides) => (value - 1).clamp(0, sides.into()) as u32,
            _ => (0..self.faces())
                .take_while(|&face| self.value(face) < value)
                .count() as u32,
        }
    }

    pub fn matching(self, condition: Condition) -> Range<u32> {
        match condition {
            Condition::AtLeast(number) => self.below(number)..self.faces(),
            Condition::AtMost(number) => 0..self.below(number + 1),
            Condition::Exactly(number) => self.below(number)..self.below(number + 1),
        }
    }

    /// Whether some faces pass and some fail.
    pub fn splits(self, condition: Condition) -> bool {
        (1..self.faces() as usize).contains(&self.matching(condition).len())
    }
}

impl Term {
    pub fn new(amount: Amount, die: Die) -> Self {
        Self {
            amount,
            die,
            reroll: None,
            explode: None,
            implode: None,
            floor: None,
            cap: None,
            keep: None,
            drop_highest: 0,
            hit: None,
            double: None,
            fail: None,
        }
    }

    pub fn is_plain(&self) -> bool {
        let changes = !self.is_rolled_once() || self.keep.is_some();
        !changes && self.floor.or(self.cap).is_none() && self.hit.is_none()
    }

    /// Whether no die is re-rolled, and none adds another.
    #[inline]
    pub fn is_rolled_once(&self) -> bool {
        self.reroll.is_none() && self.explode.is_none() && self.implode.is_none()
    }

    /// How many dice are kept if none explodes, unless their number is rolled.
    pub fn kept(&self) -> Option<u64> {
        match self.amount {
            Amount::Fixed(dice) => Some(self.kept_of(dice.into())),
            Amount::Rolled(_) => None,
        }
    }

    pub fn kept_of(&self, pool: u64) -> u64 {
        let kept = self.keep.map_or(pool, |keep| keep.kept(pool));
        kept.saturating_sub(self.drop_highest.into())
    }

    #[inline]
    pub fn clamp(&self, value: i64) -> i64 {
        value
            .max(self.floor.unwrap_or(i64::MIN))
            .min(self.cap.unwrap_or(i64::MAX))
    }

    /// What a bare number after `ds` means: that face and those that hit more surely.
    pub fn towards_hits(&self) -> fn(i64) -> Condition {
        match self.hit {
            Some(Condition::AtMost(_)) => Condition::AtMost,
            _ => Condition::AtLeast,
        }
    }

    /// What a bare number after `f` means.
    pub fn towards_misses(&self) -> fn(i64) -> Condition {
        match self.hit {
            Some(Condition::AtMost(_)) => Condition::AtLeast,
            _ => Condition::AtMost,
        }
    }

    /// What a kept die adds to the total.
    #[inline]
    pub fn score(&self, value: i64) -> i64 {
        let Some(hit) = self.hit else { return value };
        let meets = |condition: Option<Condition>| condition.is_some_and(|on| on.holds(value));
        let hits = if meets(self.double) {
            2
        } else {
            i64::from(hit.holds(value))
        };
        hits - i64::from(meets(self.fail))
    }

    /// The faces that a die never ends on, as they are re-rolled until clear.
    pub fn barred(&self) -> Range<u32> {
        match self.reroll {
            Some(reroll) if reroll.until_clear => self.die.matching(reroll.on),
            _ => 0..0,
        }
    }

    /// How many of `faces` a die can end on.
    pub fn standing(&self, faces: Range<u32>) -> usize {
        faces.len() - overlap(&faces, &self.barred())
    }

    /// The chance that a die ends on one of `faces`, after its re-rolls.
    pub fn chance(&self, faces: Range<u32>) -> f64 {
        let all = f64::from(self.die.faces());
        match self.reroll {
            Some(reroll) if !reroll.until_clear => {
                let again = self.die.matching(reroll.on);
                let first = faces.len() - overlap(&faces, &again);
                (first as f64 + again.len() as f64 * faces.len() as f64 / all) / all
            }
            _ => self.standing(faces) as f64 / (all - self.barred().len() as f64),
        }
    }

    /// The most dice that explosions may add to `dice`, which gives every roll an end and every
    /// total a bound. By Chernoff's bound, under one roll in 10^15 would have gone further.
    pub fn allowance(&self, dice: u64) -> u64 {
        match self.explode {
            None => 0,
            Some(explode) if explode.style == ExplosionStyle::Once => dice,
            Some(_) if dice == 0 => 0,
            Some(explode) => {
                let root = self.chance(self.die.matching(explode.on)).sqrt();
                ((dice as f64 * root.ln_1p() + 35.0) / -root.ln()).ceil() as u64
            }
        }
    }
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> usize {
    (a.start.max(b.start)..a.end.min(b.end)).len()
}
