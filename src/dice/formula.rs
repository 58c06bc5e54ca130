//! A plain sum for the rule tables, such as `2d10+5` or `3`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::error::{DiceProblem, Error};
use super::parse::Dialect;
use super::roll::RollOutcome;
use super::source::Dice;
use super::term::Die;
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

impl Formula {
    pub fn roll(&self, dice: &mut (impl Dice + ?Sized)) -> Rolled {
        let mut outcome = RollOutcome::default();
        self.sum.throw_into(&mut outcome, dice);
        let faces = outcome.faces.iter();
        Rolled {
            total: outcome.total,
            faces: faces.map(|face| face.natural.unsigned_abs()).collect(),
        }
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
    use crate::dice::Fixed;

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
