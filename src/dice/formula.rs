//! A plain sum for the rule tables, such as `2d10+5` or `3`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::error::{DiceProblem, Error};
use super::parse::Dialect;
use super::roll::RollOutcome;
use super::show::natural;
use super::source::Dice;
use super::term::{Amount, Die, Keep, Term};
use super::tree::{Expr, Roll};
use super::{bounds, parse};

/// Within the limits of any roll: at most 1,000 dice, and totals within ±10^15.
#[derive(Debug, Clone, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Formula {
    sum: Arc<Expr>,
    min: i64,
    max: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rolled {
    pub total: i64,
    /// In rolled order.
    pub faces: Vec<u32>,
}

impl Rolled {
    fn of(outcome: &RollOutcome) -> Self {
        let faces = outcome.faces.iter();
        Self {
            total: outcome.total,
            faces: faces.map(|face| face.natural.unsigned_abs()).collect(),
        }
    }
}

impl Eq for Formula {}

impl Formula {
    /// The sum of a roll that is only that, whatever its labels.
    pub fn of(roll: &Roll) -> Option<Self> {
        let is_sum = roll.repeats == 1 && roll.test.is_none() && !roll.counts_hits();
        roll.sum.to_string().parse().ok().filter(|_| is_sum)
    }

    /// Whether it has a d20 or a d100, as a roll to hit has and damage has not.
    pub fn is_check(&self) -> bool {
        let mut checks = false;
        self.sum
            .each_term(&mut |term| checks |= matches!(term.die, Die::Sides(20 | 100)));
        checks
    }

    /// Rolls with so much `advantage` on its d20, and also returns that die's natural face.
    pub fn roll_check(
        &self,
        advantage: i64,
        dice: &mut (impl Dice + ?Sized),
    ) -> (Rolled, Option<u32>) {
        let sum = self.changed(|term| {
            let held = term
                .keep
                .map_or(0, |keep| if keep.keeps_highest() { 1 } else { -1 });
            let is_d20 = term.die == Die::Sides(20) && term.kept() == Some(1);
            if is_d20 && advantage != 0 && term.explode.is_none() && term.implode.is_none() {
                let net = (held + advantage).signum();
                term.amount = Amount::Fixed(1 + net.unsigned_abs() as u32);
                (term.keep, term.drop_highest) = ((net != 0).then(|| Keep::for_advantage(net)), 0);
            }
        });
        let mut outcome = RollOutcome::default();
        sum.throw_into(&mut outcome, dice);
        let face = natural(&sum, &outcome.faces).map(i32::unsigned_abs);
        (Rolled::of(&outcome), face)
    }

    /// Rolls twice the dice.
    pub fn roll_critical(&self, dice: &mut (impl Dice + ?Sized)) -> Rolled {
        let sum = self.changed(|term| {
            if let Amount::Fixed(number) = &mut term.amount {
                *number *= 2;
                term.drop_highest *= 2;
                term.keep = term.keep.map(|keep| Keep {
                    dice: 2 * keep.dice,
                    ..keep
                });
            }
        });
        let mut outcome = RollOutcome::default();
        sum.throw_into(&mut outcome, dice);
        Rolled::of(&outcome)
    }

    /// The sum with each term changed, unless that would break a limit.
    fn changed(&self, change: impl Fn(&mut Term)) -> Expr {
        let mut sum = Expr::clone(&self.sum);
        for term in sum.terms_mut() {
            change(term);
        }
        if bounds::check(&sum).is_ok() {
            sum
        } else {
            Expr::clone(&self.sum)
        }
    }

    pub fn roll(&self, dice: &mut (impl Dice + ?Sized)) -> Rolled {
        let mut outcome = RollOutcome::default();
        self.sum.throw_into(&mut outcome, dice);
        Rolled::of(&outcome)
    }

    pub fn min(&self) -> i64 {
        self.min
    }

    pub fn max(&self) -> i64 {
        self.max
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |problem| Error::new(problem, 0..text.chars().count());
        let Ok(
            [
                Roll {
                    repeats: 1,
                    name: None,
                    mut sum,
                    test: None,
                    comment: None,
                },
            ],
        ) = <[Roll; 1]>::try_from(parse::read(text, Dialect::Formula)?.rolls)
        else {
            return Err(refuse(DiceProblem::NotPlain));
        };
        if sum.terms_mut().iter().any(|term| term.die == Die::Fudge) {
            return Err(refuse(DiceProblem::NotPlain));
        }
        let bounds = bounds::check(&sum).map_err(refuse)?;
        Ok(Self {
            sum: Arc::new(sum),
            min: bounds.low.floor() as i64,
            max: bounds.high.floor() as i64,
        })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.sum.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fixed;

    #[test]
    fn table_entries_print_bound_and_roll() {
        let cases: [(&str, i64, i64, &[u32], i64); 4] = [
            ("2d10+5", 7, 25, &[9, 2], 16),
            ("1d4", 1, 4, &[3], 3),
            ("3d6*1000", 3000, 18000, &[1, 6, 2], 9000),
            ("3", 3, 3, &[], 3),
        ];
        for (text, min, max, faces, total) in cases {
            let formula: Formula = serde_json::from_value(text.into()).unwrap();
            assert_eq!(serde_json::to_value(&formula).unwrap(), text);
            assert_eq!((formula.min(), formula.max()), (min, max));
            let faces = faces.to_vec();
            let rolled = formula.roll(&mut Fixed::new(faces.clone()));
            assert_eq!(rolled, Rolled { total, faces });
        }
    }

    #[test]
    fn anything_but_a_sum_is_refused() {
        for text in ["2#d6", "d6; d6", "d20 vs 10", "d6 fire", "4dF"] {
            let error = text.parse::<Formula>().unwrap_err();
            assert_eq!(error.problem(), DiceProblem::NotPlain, "{text}");
        }
    }
}
