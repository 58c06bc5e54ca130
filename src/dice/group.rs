//! A group of rolls, such as `{1d8!,1d6!}kh1`, whose totals are kept or counted as dice are.

use itertools::Itertools;

use super::number::Number;
use super::term::Keep;
use super::tree::{Condition, Expr, Operator};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct RollGroup {
    /// At least two.
    pub members: Vec<Expr>,
    pub keep: Option<Keep>,
    pub hit: Option<Condition>,
}

impl RollGroup {
    pub fn kept(&self) -> usize {
        let all = self.members.len();
        self.keep.map_or(all, |keep| keep.kept(all as u64) as usize)
    }

    /// The places of `values`, from the surest to be kept.
    pub fn ranking(&self, values: &[Number]) -> impl Iterator<Item = usize> + use<> {
        let highest = self.keep.is_some_and(Keep::keeps_highest);
        let key = |at: &usize| if highest { -values[*at] } else { values[*at] };
        (0..values.len()).sorted_by_key(key)
    }

    /// What a kept member adds to the total.
    pub fn score(&self, value: Number) -> Number {
        match self.hit {
            Some(hit) => Number::whole(hit.holds(value.floor() as i64).into()),
            None => value,
        }
    }

    /// `None` for a total that does not fit.
    pub fn total(&self, values: &[Number]) -> Option<Number> {
        let mut kept = self.ranking(values).take(self.kept());
        kept.try_fold(Number::ZERO, |sum, at| {
            sum.combine(Operator::Add, self.score(values[at]))
        })
    }
}
