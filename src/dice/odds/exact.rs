//! The exact odds of a sum, from those of its parts. No die appears twice, so they are independent.

use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools, iproduct};

use super::pool::FaceWeights;
use super::weights::{Budget, Priced, TooDear, Weights};
use crate::group::RollGroup;
use crate::number::Number;
use crate::term::{Amount, Term};
use crate::tree::{Expr, Operator};

/// The longest list of values, which bounds memory.
const LONGEST: usize = 1 << 20;

pub struct Exact {
    pub totals: Vec<(i64, f64)>,
    /// The chance left in explosions that were not followed to their end.
    pub cut_off: f64,
}

pub fn odds(sum: &Expr) -> Priced<Exact> {
    let mut work = Work {
        budget: Budget::new(),
        cut_off: 0.0,
    };
    let totals = work.spread(sum)?.rounded_down()?;
    let cut_off = work.cut_off;
    Ok(Exact { totals, cut_off })
}

type List = Vec<(Number, f64)>;

enum Spread {
    /// Whole numbers close together.
    Dense(Weights),
    /// Any values, rising.
    Listed(List),
}

impl Spread {
    fn listed(self, budget: &mut Budget) -> Priced<List> {
        match self {
            Self::Listed(list) => Ok(list),
            Self::Dense(weights) if weights.len() > LONGEST => Err(TooDear),
            Self::Dense(weights) => {
                budget.pay(weights.len(), 60)?;
                let number = |(value, chance): (i64, f64)| (Number::whole(value.into()), chance);
                Ok(weights.iter().map(number).collect())
            }
        }
    }

    fn rounded_down(self) -> Priced<Vec<(i64, f64)>> {
        match self {
            Self::Dense(weights) => Ok(weights.iter().collect()),
            Self::Listed(list) => {
                let floors = list
                    .into_iter()
                    .map(|(value, chance)| (value.floor(), chance));
                let whole = |(value, chance): (i128, f64)| Some((value.try_into().ok()?, chance));
                let totals = floors.coalesce(merge).map(whole);
                totals.collect::<Option<_>>().ok_or(TooDear)
            }
        }
    }
}

type Weighted<T> = (T, f64);

fn merge<T: PartialEq>(
    a: Weighted<T>,
    b: Weighted<T>,
) -> Result<Weighted<T>, (Weighted<T>, Weighted<T>)> {
    if a.0 == b.0 {
        Ok((a.0, a.1 + b.1))
    } else {
        Err((a, b))
    }
}

struct Work {
    budget: Budget,
    cut_off: f64,
}

impl Work {
    fn spread(&mut self, expr: &Expr) -> Priced<Spread> {
        match expr {
            Expr::Number { units, places } => {
                self.gather(vec![(Number::decimal(*units, *places), 1.0)])
            }
            Expr::Dice(term) => self.term(term).map(Spread::Dense),
            Expr::Brackets(inner) | Expr::Tagged(inner, _) => self.spread(inner),
            Expr::Negate(inner) => Ok(negated(self.spread(inner)?)),
            Expr::Group(group) => self.group(group),
            // A bonus for matching faces makes the dice depend on each other.
            Expr::Game(game) if game.shorthand.bonus.is_some() => Err(TooDear),
            Expr::Game(game) => self.spread(&game.sum),
            Expr::Binary(operator, sides) => self.fold(*operator, &sides[..]),
            Expr::Pick(operator, choices) => self.fold(*operator, choices),
            Expr::Call(function, inner) => {
                let mut list = self.spread(inner)?.listed(&mut self.budget)?;
                self.pay_for(list.len(), is_whole(&list))?;
                for (value, _) in &mut list {
                    *value = value.apply(*function);
                }
                self.gather(list)
            }
        }
    }

    /// Takes the members in turn, with the chance of each list of the totals kept so far.
    fn group(&mut self, group: &RollGroup) -> Priced<Spread> {
        if group.keep.is_none() && group.hit.is_none() {
            return self.fold(Operator::Add, &group.members);
        }
        let mut lists = BTreeMap::from([(Vec::new(), 1.0)]);
        for member in &group.members {
            let values = self.spread(member)?.listed(&mut self.budget)?;
            self.pay_for(lists.len() * values.len() * group.kept().max(1), false)?;
            let mut longer: BTreeMap<Vec<Number>, f64> = BTreeMap::new();
            for ((list, so_far), (value, chance)) in iproduct!(&lists, &values) {
                let all = [&list[..], &[*value][..]].concat();
                let kept = group.ranking(&all).take(group.kept()).map(|at| all[at]);
                *longer.entry(kept.collect()).or_default() += so_far * chance;
            }
            lists = longer;
        }
        let total = |(list, chance): (Vec<Number>, f64)| Some((group.total(&list)?, chance));
        let totals: Option<List> = lists.into_iter().map(total).collect();
        self.gather(totals.ok_or(TooDear)?)
    }

    fn term(&mut self, term: &Term) -> Priced<Weights> {
        let amount = match &term.amount {
            Amount::Fixed(dice) => Weights::point((*dice).into(), 1.0),
            Amount::Rolled(dice) => {
                let amounts = self.spread(dice)?.rounded_down()?.into_iter();
                Weights::collect(amounts.filter(|(dice, _)| *dice >= 0), &mut self.budget)?
            }
        };
        let faces = FaceWeights::of(term, &mut self.budget)?;
        let dice: f64 = amount
            .iter()
            .map(|(dice, chance)| dice as f64 * chance)
            .sum();
        self.cut_off += dice * faces.cut_off;
        faces.total(&amount, &mut self.budget)
    }

    fn fold(&mut self, operator: Operator, operands: &[Expr]) -> Priced<Spread> {
        let first = self.spread(&operands[0])?;
        operands[1..].iter().try_fold(first, |left, right| {
            let right = self.spread(right)?;
            self.combine(left, operator, right)
        })
    }

    fn combine(&mut self, left: Spread, operator: Operator, right: Spread) -> Priced<Spread> {
        match (operator, left, right) {
            (Operator::Subtract, left, right) => self.combine(left, Operator::Add, negated(right)),
            (Operator::Min, left, right) => {
                let opposite = self.combine(negated(left), Operator::Max, negated(right));
                opposite.map(negated)
            }
            (Operator::Add, Spread::Dense(left), Spread::Dense(right)) => {
                left.plus(&right, &mut self.budget).map(Spread::Dense)
            }
            (_, left, right) => {
                let left = left.listed(&mut self.budget)?;
                let right = right.listed(&mut self.budget)?;
                let list = match operator {
                    Operator::Max => self.greater(left, right)?,
                    _ => self.pairs(&left, operator, &right)?,
                };
                self.gather(list)
            }
        }
    }

    fn pairs(&mut self, left: &List, operator: Operator, right: &List) -> Priced<List> {
        let divides = matches!(operator, Operator::Divide | Operator::DivideDown);
        let whole = !divides && is_whole(left) && is_whole(right);
        self.pay_for(left.len() * right.len(), whole)?;
        iproduct!(left, right)
            .map(|(a, b)| Ok((a.0.combine(operator, b.0).ok_or(TooDear)?, a.1 * b.1)))
            .collect()
    }

    /// The greater of two values, in one pass over both.
    fn greater(&mut self, left: List, right: List) -> Priced<List> {
        self.budget.pay(left.len() + right.len(), 200)?;
        let (mut left_below, mut right_below) = (0.0, 0.0);
        let values = left.into_iter().merge_join_by(right, |a, b| a.0.cmp(&b.0));
        let chances = values.map(|entry| {
            let (value, a, b) = match entry {
                EitherOrBoth::Both((value, a), (_, b)) => (value, a, b),
                EitherOrBoth::Left((value, a)) => (value, a, 0.0),
                EitherOrBoth::Right((value, b)) => (value, 0.0, b),
            };
            let chance = a * (right_below + b) + b * left_below;
            (left_below, right_below) = (left_below + a, right_below + b);
            (value, chance)
        });
        Ok(chances.filter(|(_, chance)| *chance > 0.0).collect())
    }

    /// For making that many values, and sorting them.
    fn pay_for(&mut self, values: usize, whole: bool) -> Priced<()> {
        if values > LONGEST {
            return Err(TooDear);
        }
        self.budget.pay(values, if whole { 700 } else { 2_500 })
    }

    fn gather(&mut self, mut list: List) -> Priced<Spread> {
        list.sort_by_key(|(value, _)| *value);
        let list: List = list.into_iter().coalesce(merge).collect();
        let ends = [list.first(), list.last()];
        let dense = match ends.map(|end| i64::try_from(end?.0.floor()).ok()) {
            [Some(low), Some(high)] => high.abs_diff(low) <= 2 * list.len() as u64 + 10_000,
            _ => false,
        };
        if !dense || !is_whole(&list) {
            return Ok(Spread::Listed(list));
        }
        let entries = list
            .iter()
            .map(|(value, chance)| (value.floor() as i64, *chance));
        Weights::collect(entries, &mut self.budget).map(Spread::Dense)
    }
}

fn is_whole(list: &List) -> bool {
    list.iter().all(|(value, _)| value.is_whole())
}

fn negated(spread: Spread) -> Spread {
    match spread {
        Spread::Dense(weights) => Spread::Dense(weights.negated()),
        Spread::Listed(mut list) => {
            list.reverse();
            for (value, _) in &mut list {
                *value = -*value;
            }
            Spread::Listed(list)
        }
    }
}
