//! The least and most that a sum can come to, found without rolling. Checking these at every step
//! is what lets a roll be infallible.

use std::cell::Cell;
use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::error::DiceProblem;
use super::extremes::extremes;
use super::group::RollGroup;
use super::limits;
use super::number::Number;
use super::term::{Amount, Term};
use super::tree::{Condition, Expr, Function, Operator};

#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub low: Number,
    pub high: Number,
    /// The most dice rolled, before re-rolls and explosions.
    pub dice: u64,
    grain: Grain,
}

/// Every value is a whole number over `fixed` times something no greater than `rolled`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Grain {
    fixed: i128,
    rolled: i128,
}

impl Grain {
    const WHOLE: Self = Self {
        fixed: 1,
        rolled: 1,
    };

    fn finest(self) -> i128 {
        self.fixed.saturating_mul(self.rolled)
    }
}

pub(super) fn check(sum: &Expr) -> Result<Bounds, DiceProblem> {
    BoundsSearch::new(None).bounds(sum)
}

/// The most dice that a sum rolls, if it is within the limits.
pub(super) fn dice_in(sum: &Expr) -> Result<u64, DiceProblem> {
    match size_of_plain(sum) {
        Some((dice, reach)) if dice <= limits::DICE.into() && reach <= limits::VALUE as u64 => {
            Ok(dice)
        }
        _ => check(sum).map(|bounds| bounds.dice),
    }
}

/// The dice of a sum such as `1d20+5`, and the furthest from 0 that any part of it can be. Most
/// rolls are such sums, which need no fractions and can only be too large.
fn size_of_plain(sum: &Expr) -> Option<(u64, u64)> {
    match sum {
        Expr::Number { units, places: 0 } => Some((0, *units)),
        Expr::Dice(term) if term.is_plain() && term.double.or(term.fail).is_none() => match term
            .amount
        {
            Amount::Fixed(dice) => Some((dice.into(), u64::from(dice) * term.die.highest() as u64)),
            Amount::Rolled(_) => None,
        },
        Expr::Binary(Operator::Add | Operator::Subtract, sides) => {
            let (left, right) = (size_of_plain(&sides[0])?, size_of_plain(&sides[1])?);
            Some((left.0 + right.0, left.1.saturating_add(right.1)))
        }
        _ => None,
    }
}

/// The least and the greatest total, or `None` for one that explosions can push without end.
pub(super) fn ends(sum: &Expr) -> [Option<i64>; 2] {
    let with = |stretch| BoundsSearch::new(stretch).bounds(sum).ok();
    // An end that moves when explosions get more room is open. Much more room sees past a high cap,
    // but can overflow.
    let surveys = [1024, 1]
        .into_iter()
        .find_map(|stretch| with(Some(stretch)).zip(with(Some(2 * stretch))));
    let Some((near, far)) = surveys else {
        return [None, None];
    };
    [(near.low, far.low), (near.high, far.high)].map(|(near, far)| {
        let end = (near.floor() == far.floor()).then_some(near.floor());
        end.and_then(|end| end.try_into().ok())
    })
}

struct BoundsSearch {
    /// Multiplies the allowance for explosions, and lifts the limits.
    stretch: Option<u64>,
    /// How many more values may be listed. This runs while parsing, so it must stay quick.
    effort: Cell<usize>,
}

impl BoundsSearch {
    fn new(stretch: Option<u64>) -> Self {
        Self {
            stretch,
            effort: Cell::new(5_000),
        }
    }

    fn bounds(&self, expr: &Expr) -> Result<Bounds, DiceProblem> {
        let bounds = match expr {
            Expr::Number { units, places } => {
                let value = Number::decimal(*units, *places);
                Bounds {
                    low: value,
                    high: value,
                    dice: 0,
                    grain: Grain {
                        fixed: value.denominator(),
                        rolled: 1,
                    },
                }
            }
            Expr::Dice(term) => self.term(term)?,
            Expr::Brackets(inner) | Expr::Tagged(inner, _) => return self.bounds(inner),
            Expr::Negate(inner) => {
                let inner = self.bounds(inner)?;
                inner.between(-inner.high, -inner.low)
            }
            Expr::Binary(operator, sides) => {
                self.combine(self.bounds(&sides[0])?, *operator, &sides[1])?
            }
            Expr::Call(function, inner) => self.call(*function, inner)?,
            Expr::Group(group) => self.group(group)?,
            Expr::Game(game) => {
                let sum = self.bounds(&game.sum)?;
                let most = game
                    .shorthand
                    .bonus
                    .map_or(0, |it| it.of(0, sum.dice as i64));
                sum.between(sum.low, Number::whole(sum.high.floor() + i128::from(most)))
            }
            Expr::Pick(operator, choices) => choices[1..]
                .iter()
                .try_fold(self.bounds(&choices[0])?, |best, next| {
                    self.combine(best, *operator, next)
                })?,
        };
        self.within_limits(bounds)
    }

    fn group(&self, group: &RollGroup) -> Result<Bounds, DiceProblem> {
        let members: Vec<_> = group
            .members
            .iter()
            .map(|it| self.bounds(it))
            .try_collect()?;
        let total = |end: fn(&Bounds) -> Number| {
            let ends = members.iter().map(end).collect_vec();
            group.total(&ends).ok_or(DiceProblem::TooLarge)
        };
        let (a, b) = match group.hit {
            Some(Condition::Exactly(_)) => (Number::ZERO, Number::whole(group.kept() as i128)),
            _ => (total(|member| member.low)?, total(|member| member.high)?),
        };
        let grains = members.iter();
        Ok(Bounds {
            low: a.min(b),
            high: a.max(b),
            dice: members.iter().map(|member| member.dice).sum(),
            grain: grains.fold(Grain::WHOLE, |sum, next| grain(sum, Operator::Add, *next)),
        })
    }

    fn within_limits(&self, bounds: Bounds) -> Result<Bounds, DiceProblem> {
        let limit = Number::whole(limits::VALUE.into());
        if self.stretch.is_some() {
            Ok(bounds)
        } else if bounds.dice > limits::DICE.into() {
            Err(DiceProblem::TooManyDice)
        } else if bounds.high > limit || bounds.low < -limit {
            Err(DiceProblem::TooLarge)
        } else if bounds.grain != Grain::WHOLE && bounds.grain.finest() > limits::VALUE.into() {
            Err(DiceProblem::TooFine)
        } else {
            Ok(bounds)
        }
    }

    fn call(&self, function: Function, inner: &Expr) -> Result<Bounds, DiceProblem> {
        let bounds = self.bounds(inner)?;
        let (low, high) = (bounds.low.apply(function), bounds.high.apply(function));
        Ok(match function {
            Function::Abs if bounds.spans_zero() => {
                let least = self
                    .beside_zero(inner)
                    .map_or(Number::ZERO, |[a, b]| a.abs().min(b.abs()));
                bounds.between(least, low.max(high))
            }
            Function::Abs => bounds.between(low.min(high), low.max(high)),
            _ => Bounds {
                grain: Grain::WHOLE,
                ..bounds.between(low, high)
            },
        })
    }

    fn combine(&self, a: Bounds, operator: Operator, right: &Expr) -> Result<Bounds, DiceProblem> {
        let b = self.bounds(right)?;
        let at = |x: Number, y| x.combine(operator, y).ok_or(DiceProblem::TooLarge);
        let (low, high) = match operator {
            Operator::Add | Operator::Min | Operator::Max => {
                (at(a.low, b.low)?, at(a.high, b.high)?)
            }
            Operator::Subtract => (at(a.low, b.high)?, at(a.high, b.low)?),
            Operator::Multiply | Operator::Divide | Operator::DivideDown => {
                let mut ends = vec![b.low, b.high];
                if operator != Operator::Multiply && b.spans_zero() {
                    ends.extend(self.beside_zero(right).ok_or(DiceProblem::DividesByZero)?);
                }
                let corners = iproduct!([a.low, a.high], ends).map(|(x, y)| at(x, y));
                let extremes = corners.process_results(|corners| corners.minmax())?;
                extremes.into_option().ok_or(DiceProblem::TooLarge)?
            }
        };
        self.within_limits(Bounds {
            low,
            high,
            dice: a.dice.saturating_add(b.dice),
            grain: grain(a.grain, operator, b),
        })
    }

    /// The values nearest to 0 on either side, if the sum is known never to be 0.
    fn beside_zero(&self, expr: &Expr) -> Option<[Number; 2]> {
        let values = self.values(expr)?;
        let below = values
            .iter()
            .filter(|value| **value <= Number::ZERO)
            .max()?;
        let above = values.iter().filter(|value| **value > Number::ZERO).min()?;
        (*below != Number::ZERO).then_some([*below, *above])
    }

    /// A list that holds every value of the sum, if a short one does.
    fn values(&self, expr: &Expr) -> Option<Vec<Number>> {
        let each = |inner, change: &dyn Fn(Number) -> Number| {
            let values = self.values(inner)?;
            self.spend(values.len())?;
            Some(values.into_iter().map(change).collect())
        };
        let fold = |operator, operands: &[Expr]| {
            operands[1..]
                .iter()
                .try_fold(self.values(&operands[0])?, |left, right| {
                    let right = self.values(right)?;
                    self.spend(left.len() * right.len())?;
                    let values = iproduct!(left, &right).map(|(a, b)| a.combine(operator, *b));
                    Some(Vec::from_iter(values.collect::<Option<BTreeSet<_>>>()?))
                })
        };
        match expr {
            Expr::Number { units, places } => Some(vec![Number::decimal(*units, *places)]),
            Expr::Dice(term) if matches!(term.amount, Amount::Rolled(_)) => None,
            Expr::Dice(term) => {
                self.spend(if term.is_plain() { 1 } else { 500 })?;
                let bounds = self.term(term).ok()?;
                let (low, high) = (bounds.low.floor(), bounds.high.floor());
                self.spend(usize::try_from(high - low).ok()?)?;
                Some((low..=high).map(Number::whole).collect())
            }
            Expr::Brackets(inner) | Expr::Tagged(inner, _) => self.values(inner),
            Expr::Negate(inner) => each(inner, &|value| -value),
            Expr::Call(function, inner) => each(inner, &|value| value.apply(*function)),
            Expr::Binary(operator, sides) => fold(*operator, &sides[..]),
            Expr::Pick(operator, choices) => fold(*operator, choices),
            Expr::Group(_) | Expr::Game(_) => None,
        }
    }

    fn spend(&self, values: usize) -> Option<()> {
        self.effort.set(self.effort.get().checked_sub(values)?);
        Some(())
    }

    fn term(&self, term: &Term) -> Result<Bounds, DiceProblem> {
        let (fewest, most, earlier) = match &term.amount {
            Amount::Fixed(dice) => (u64::from(*dice), u64::from(*dice), 0),
            Amount::Rolled(dice) => {
                let dice = self.bounds(dice)?;
                let fewest = u64::try_from(dice.low.floor()).or(Err(DiceProblem::NegativeDice))?;
                let most = u32::try_from(dice.high.floor()).or(Err(DiceProblem::TooManyDice))?;
                (fewest, most.into(), dice.dice)
            }
        };
        if term.keep.is_some_and(|keep| u64::from(keep.dice) > most) {
            return Err(DiceProblem::KeepsTooMany);
        }
        if term.hit.is_none() && (term.double.is_some() || term.fail.is_some()) {
            return Err(DiceProblem::NeedsCount);
        }
        let (mut low, mut high) = self.pool(term, most);
        if fewest < most {
            // A keep bends the totals where it names the whole pool.
            let bend = term.keep.map_or(most, |keep| keep.dice.into()).max(fewest);
            for dice in [fewest, bend, (fewest + 1).min(most)] {
                let (least, greatest) = self.pool(term, dice);
                (low, high) = (low.min(least), high.max(greatest));
            }
        }
        if term.implode.is_some() {
            low = i128::from(most) * i128::from(term.die.lowest() - term.die.highest());
        }
        Ok(Bounds {
            low: Number::whole(low),
            high: Number::whole(high),
            dice: most + earlier,
            grain: Grain::WHOLE,
        })
    }

    fn pool(&self, term: &Term, dice: u64) -> (i128, i128) {
        let plain = term.reroll.is_none() && term.explode.is_none();
        if plain && term.double.is_none() && term.fail.is_none() {
            let scores = [term.die.lowest(), term.die.highest()].map(|end| term.clamp(end));
            let [low, high] = match term.hit {
                None => scores,
                Some(hit) if term.floor.is_none() && term.cap.is_none() && term.die.splits(hit) => {
                    [0, 1]
                }
                Some(_) => return extremes(term, dice, 0),
            };
            let kept = i128::from(term.kept_of(dice));
            return (kept * i128::from(low), kept * i128::from(high));
        }
        extremes(term, dice, term.allowance(dice) * self.stretch.unwrap_or(1))
    }
}

impl Bounds {
    fn between(self, low: Number, high: Number) -> Self {
        Self { low, high, ..self }
    }

    fn spans_zero(&self) -> bool {
        self.low <= Number::ZERO && Number::ZERO <= self.high
    }
}

fn grain(a: Grain, operator: Operator, right: Bounds) -> Grain {
    let b = right.grain;
    let (fixed, rolled) = match operator {
        Operator::DivideDown => return Grain::WHOLE,
        Operator::Divide if right.low == right.high => (
            a.fixed.saturating_mul(right.low.numerator().abs()),
            a.rolled,
        ),
        Operator::Divide => {
            let largest = right.low.abs().max(right.high.abs()).apply(Function::Ceil);
            let numerator = largest.numerator().saturating_mul(b.finest());
            (a.fixed, a.rolled.saturating_mul(numerator))
        }
        _ if b == Grain::WHOLE => return a,
        Operator::Multiply => (
            a.fixed.saturating_mul(b.fixed),
            a.rolled.saturating_mul(b.rolled),
        ),
        _ => (
            (a.fixed / a.fixed.gcd(&b.fixed)).saturating_mul(b.fixed),
            a.rolled.saturating_mul(b.rolled),
        ),
    };
    Grain { fixed, rolled }
}

#[cfg(test)]
mod tests {
    use crate::{DiceProblem, RollRequest};

    #[test]
    fn a_plain_sum_is_held_to_every_limit() {
        for (text, expected) in [
            ("600d6+400d6", None),
            ("600d6+401d6", Some(DiceProblem::TooManyDice)),
            ("d6+999999999999994", None),
            ("d6+999999999999995", Some(DiceProblem::TooLarge)),
            ("d6-999999999999999+999999999999999", None),
            ("4d6f1+2", Some(DiceProblem::NeedsCount)),
        ] {
            let problem = text
                .parse::<RollRequest>()
                .err()
                .map(|error| error.problem());
            assert_eq!(problem, expected, "{text}");
        }
    }
}
