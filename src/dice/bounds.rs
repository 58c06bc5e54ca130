//! The least and most that a sum can come to, found without rolling. Checking these at every step
//! is what lets a roll be infallible.

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::error::Problem;
use super::limits;
use super::number::Number;
use super::term::{Amount, Style, Term};
use super::tree::{Expr, Function, Operator};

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

pub(super) fn check(sum: &Expr) -> Result<Bounds, Problem> {
    Survey { stretch: None }.bounds(sum)
}

struct Survey {
    /// Multiplies the allowance for explosions, and lifts the limits.
    stretch: Option<u64>,
}

impl Survey {
    fn bounds(&self, expr: &Expr) -> Result<Bounds, Problem> {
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
            Expr::Pick(operator, choices) => choices[1..]
                .iter()
                .try_fold(self.bounds(&choices[0])?, |best, next| {
                    self.combine(best, *operator, next)
                })?,
        };
        self.within_limits(bounds)
    }

    fn within_limits(&self, bounds: Bounds) -> Result<Bounds, Problem> {
        let limit = Number::whole(limits::VALUE.into());
        if self.stretch.is_some() {
            Ok(bounds)
        } else if bounds.dice > limits::DICE.into() {
            Err(Problem::TooManyDice)
        } else if bounds.high > limit || bounds.low < -limit {
            Err(Problem::TooLarge)
        } else if bounds.grain != Grain::WHOLE && bounds.grain.finest() > limits::VALUE.into() {
            Err(Problem::TooFine)
        } else {
            Ok(bounds)
        }
    }

    fn call(&self, function: Function, inner: &Expr) -> Result<Bounds, Problem> {
        let bounds = self.bounds(inner)?;
        let (low, high) = (bounds.low.apply(function), bounds.high.apply(function));
        Ok(match function {
            Function::Abs if bounds.spans_zero() => {
                let least = beside_zero(inner).map_or(Number::ZERO, |[a, b]| a.abs().min(b.abs()));
                bounds.between(least, low.max(high))
            }
            Function::Abs => bounds.between(low.min(high), low.max(high)),
            _ => Bounds {
                grain: Grain::WHOLE,
                ..bounds.between(low, high)
            },
        })
    }

    fn combine(&self, a: Bounds, operator: Operator, right: &Expr) -> Result<Bounds, Problem> {
        let b = self.bounds(right)?;
        let at = |x: Number, y| x.combine(operator, y).ok_or(Problem::TooLarge);
        let (low, high) = match operator {
            Operator::Add | Operator::Min | Operator::Max => {
                (at(a.low, b.low)?, at(a.high, b.high)?)
            }
            Operator::Subtract => (at(a.low, b.high)?, at(a.high, b.low)?),
            Operator::Multiply | Operator::Divide | Operator::DivideDown => {
                let mut ends = vec![b.low, b.high];
                if operator != Operator::Multiply && b.spans_zero() {
                    ends.extend(beside_zero(right).ok_or(Problem::DividesByZero)?);
                }
                let corners = iproduct!([a.low, a.high], ends).map(|(x, y)| at(x, y));
                let extremes = corners.process_results(|corners| corners.minmax())?;
                extremes.into_option().ok_or(Problem::TooLarge)?
            }
        };
        self.within_limits(Bounds {
            low,
            high,
            dice: a.dice.saturating_add(b.dice),
            grain: grain(a.grain, operator, b),
        })
    }

    fn term(&self, term: &Term) -> Result<Bounds, Problem> {
        let (fewest, most, earlier) = match &term.amount {
            Amount::Fixed(dice) => (u64::from(*dice), u64::from(*dice), 0),
            Amount::Rolled(dice) => {
                let dice = self.bounds(dice)?;
                let fewest = u64::try_from(dice.low.floor()).or(Err(Problem::NegativeDice))?;
                let most = u32::try_from(dice.high.floor()).or(Err(Problem::TooManyDice))?;
                (fewest, most.into(), dice.dice)
            }
        };
        if term.keep.is_some_and(|keep| u64::from(keep.dice) > most) {
            return Err(Problem::KeepsTooMany);
        }
        if term.hit.is_none() && (term.double.is_some() || term.fail.is_some()) {
            return Err(Problem::NeedsCount);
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

/// The values nearest to 0 on either side, if the sum is known never to be 0.
fn beside_zero(_expr: &Expr) -> Option<[Number; 2]> {
    None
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

/// A value, and how many dice of a pool show it.
type Group = (i64, u64);

/// The extremes of a pool with any modifiers. Each is reached with dice that all fall alike, on
/// a face where some condition begins or ends, so only those pools are tried.
fn extremes(term: &Term, dice: u64, spare: u64) -> (i128, i128) {
    let faces = telling_faces(term);
    let fires = |face: &i64| term.explode.is_some_and(|explode| explode.on.holds(*face));
    let (going, stopping): (Vec<i64>, Vec<i64>) = faces.iter().copied().partition(fires);
    let mut totals: Vec<i128> = stopping
        .iter()
        .map(|&stop| total(term, &mut [(stop, dice)]))
        .collect();
    let named = term.keep.map_or(1, |keep| keep.dice.into());
    let bursts =
        [1, named, dice.saturating_sub(named), dice].map(|burst| burst.clamp(1, dice.max(1)));
    match term.explode.map(|explode| explode.style) {
        None => {}
        Some(_) if dice == 0 => totals.push(0),
        Some(Style::Once) => {
            for (&go, &next, burst) in iproduct!(&going, &faces, bursts) {
                totals.push(total(term, &mut [(go, dice), (next, dice)]));
                totals.extend(stopping.iter().map(|&stop| {
                    total(
                        term,
                        &mut [(go, burst), (next, burst), (stop, dice - burst)],
                    )
                }));
            }
        }
        Some(Style::Compound) => {
            let marks = [term.hit, term.double, term.fail].into_iter().flatten();
            let marks = marks.flat_map(|mark| [-1, 0, 1].map(|step| mark.number() + step));
            for (&go, &stop) in iproduct!(&going, &stopping) {
                let longest = go.saturating_mul(spare as i64).saturating_add(stop);
                totals.push(total(term, &mut [(longest, 1), (stop, dice - 1)]));
                // Shared among all the dice, the allowance reaches less far than this.
                if term.hit.is_some() || term.cap.is_some() || term.keep.is_some() {
                    totals.push(total(term, &mut [(longest, dice)]));
                }
            }
            totals.extend(
                marks
                    .filter(|&mark| compounds_to(term, mark, spare))
                    .map(|mark| total(term, &mut [(mark, dice)])),
            );
        }
        Some(style) => {
            let off = i64::from(style == Style::Penetrate);
            let pools = iproduct!(
                &going,
                &going,
                &stopping,
                &stopping,
                bursts,
                [0, named, spare]
            );
            totals.extend(pools.map(|(&go, &more, &last, &stop, burst, added)| {
                let added = added.min(spare.saturating_sub(burst));
                let exploded = [(go, burst), (more - off, added), (last - off, burst)];
                let [a, b, c] = exploded;
                total(term, &mut [a, b, c, (stop, dice - burst)])
            }));
        }
    }
    totals
        .into_iter()
        .minmax()
        .into_option()
        .unwrap_or_default()
}

/// Whether a compounding die can come to `value`. It may say yes to a value in a gap between sums.
fn compounds_to(term: &Term, value: i64, spare: u64) -> bool {
    let Some(explode) = term.explode else {
        return false;
    };
    let die = term.die;
    let firing = die.matching(explode.on);
    let (least, most) = (die.value(firing.start), die.value(firing.end - 1));
    let stops = [0..firing.start, firing.end..die.faces()];
    let stops = stops.into_iter().filter(|faces| !faces.is_empty());
    iproduct!(stops, 1..=spare.min(200) as i64).any(|(faces, links)| {
        let low = links * least + die.value(faces.start);
        (low..=links * most + die.value(faces.end - 1)).contains(&value)
    })
}

/// The values that a die can end on at its two ends and on either side of each condition.
fn telling_faces(term: &Term) -> Vec<i64> {
    let die = term.die;
    let conditions = [
        term.reroll.map(|reroll| reroll.on),
        term.explode.map(|explode| explode.on),
        term.hit,
        term.double,
        term.fail,
    ];
    let barred = term.barred();
    let beside = conditions.into_iter().flatten().flat_map(|condition| {
        let face = die.below(condition.number());
        [face.saturating_sub(1), face, face + 1, face + 2]
    });
    beside
        .chain([0, die.faces() - 1])
        .filter(|face| *face < die.faces() && !barred.contains(face))
        .sorted_unstable()
        .dedup()
        .map(|face| die.value(face))
        .collect()
}

fn total(term: &Term, groups: &mut [Group]) -> i128 {
    groups.sort_unstable();
    if term.keep.is_some_and(|keep| keep.keeps_highest()) {
        groups.reverse();
    }
    let mut left = term.kept_of(groups.iter().map(|(_, dice)| dice).sum());
    let scores = groups.iter().map(|&(value, dice)| {
        let taken = dice.min(left);
        left -= taken;
        i128::from(term.score(term.clamp(value))) * i128::from(taken)
    });
    scores.sum()
}
