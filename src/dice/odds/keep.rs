//! The odds of keeping or dropping dice. Both methods split the throws by the value of the last die
//! named, the threshold: given that, the order of the other dice no longer matters.

use super::pool::{Algebra, FaceWeights};
use super::weights::{Budget, Priced, Weights, by_doubling};
use crate::term::{Keep, Term};

/// For a pool of exactly `dice` dice, each with the odds `values`.
pub fn of_plain(
    term: &Term,
    keep: Keep,
    values: &Weights,
    dice: u64,
    budget: &mut Budget,
) -> Priced<Weights> {
    let (dice, kept) = (dice as usize, keep.kept(dice) as usize);
    if kept == 0 {
        return Ok(Weights::point(0, 1.0));
    }
    let score = |(value, chance)| (term.score(term.clamp(value)), chance);
    let mut ranked: Vec<(i64, f64)> = values.iter().map(score).collect();
    if keep.keeps_highest() {
        ranked.reverse();
    }
    let ends = [i64::min, i64::max].map(|pick| ranked.iter().map(|face| face.0).reduce(pick));
    let ends = ends
        .into_iter()
        .flatten()
        .map(|score| (score * kept as i64, 0.0));
    let mut total = Weights::collect(ends, budget)?;
    let binomial = LogBinomial::new(dice);
    let at_or_behind = suffix_sums(&ranked);
    let mut ahead = 0.0;
    for (rank, &(threshold, chance)) in ranked.iter().enumerate() {
        let gains = ranked[..rank]
            .iter()
            .map(|(score, chance)| (score - threshold, chance / ahead));
        let gain = match kept {
            1 => Weights::default(),
            _ => Weights::collect(gains, budget)?,
        };
        // Horner's rule over the number of dice that beat the threshold.
        let mut sum = Weights::default();
        budget.pay(kept * (dice - kept + 2), LogBinomial::COST)?;
        let (level, behind) = (
            chance / at_or_behind[rank],
            at_or_behind[rank + 1] / at_or_behind[rank],
        );
        let (beats, others) = (
            binomial.of(ahead, at_or_behind[rank]),
            binomial.of(level, behind),
        );
        for better in (0..kept).rev() {
            let rest = dice - better;
            let enough: f64 = (kept - better..=rest)
                .map(|level| others(rest, level))
                .sum();
            sum = sum.plus(&gain, budget)?;
            sum.mix(
                &Weights::point(0, beats(dice, better) * enough),
                1.0,
                budget,
            )?;
        }
        total.mix(&sum.shifted(threshold * kept as i64)?, 1.0, budget)?;
        ahead += chance;
    }
    Ok(total)
}

/// For a pool that loses dice at both ends. The values are dealt to the dice from the lowest up.
pub fn of_middle(
    term: &Term,
    values: &Weights,
    dice: usize,
    budget: &mut Budget,
) -> Priced<Weights> {
    let end = dice.saturating_sub(term.drop_highest as usize);
    let start = end - term.kept_of(dice as u64) as usize;
    let ranked: Vec<(i64, f64)> = values.iter().collect();
    let (binomial, at_or_above) = (LogBinomial::new(dice), suffix_sums(&ranked));
    // The odds of the sum so far, by the number of dice that have their value.
    let mut dealt = vec![Weights::point(0, 1.0)];
    for (rank, &(value, chance)) in ranked.iter().enumerate() {
        budget.pay(dealt.len() * (dice + 1), 4 * LogBinomial::COST)?;
        let left = at_or_above[rank];
        let showing = binomial.of(chance / left, at_or_above[rank + 1] / left);
        let mut next = vec![Weights::default(); dice + 1];
        for (before, sum) in dealt.iter().enumerate() {
            for (after, odds) in next.iter_mut().enumerate().skip(before) {
                let kept = after.min(end).saturating_sub(before.max(start)) as i64;
                budget.pay(sum.len(), 2)?;
                let moved = sum.clone().shifted(kept * term.score(term.clamp(value)))?;
                odds.mix(&moved, showing(dice - before, after - before), budget)?;
            }
        }
        dealt = next;
    }
    Ok(dealt.pop().unwrap_or_default())
}

fn suffix_sums(ranked: &[(i64, f64)]) -> Vec<f64> {
    let mut sums = vec![0.0; ranked.len() + 1];
    for (rank, (_, chance)) in ranked.iter().enumerate().rev() {
        sums[rank] = sums[rank + 1] + chance;
    }
    sums
}

/// Works in logarithms, as the ways to choose among 1,000 dice nearly overflow.
struct LogBinomial {
    ln_factorials: Vec<f64>,
}

impl LogBinomial {
    const COST: usize = 40;

    fn new(most: usize) -> Self {
        let sums = (0..=most).scan(0.0, |sum, n| {
            *sum += (n.max(1) as f64).ln();
            Some(*sum)
        });
        Self {
            ln_factorials: sums.collect(),
        }
    }

    /// The chance of so many successes in so many tries.
    fn of(&self, success: f64, failure: f64) -> impl Fn(usize, usize) -> f64 {
        let [success, failure] = [success, failure].map(|chance| chance.ln().max(-1e6));
        let ln = &self.ln_factorials;
        move |tries, successes| {
            let failures = tries - successes;
            let ways = ln[tries] - ln[successes] - ln[failures];
            (ways + successes as f64 * success + failures as f64 * failure).exp()
        }
    }
}

/// For a pool that explosions add dice to. A value is the threshold when fewer than the named
/// number of dice pass it, but not fewer reach it.
pub fn of_exploding(
    faces: &FaceWeights,
    keep: Keep,
    dice: u64,
    budget: &mut Budget,
) -> Priced<Weights> {
    let term = faces.term;
    let named = keep.dice as usize;
    let when_few = |rule: &dyn Fn(i64) -> (bool, i64), budget: &mut Budget| {
        let weigh = |values: &Weights, off: i64, budget: &mut Budget| {
            let ruled = values
                .iter()
                .map(|(value, chance)| (rule(term.clamp(value - off)), chance));
            Tallied::collect(ruled, named.max(1), budget)
        };
        let one = faces.chain(weigh, budget)?;
        let none = Tallied::collect([((false, 0), 1.0)].into_iter(), named.max(1), budget)?;
        let all = by_doubling(none, &one, dice, |a, b| a.and(b, budget))?;
        (all.0.iter()).try_fold(Weights::default(), |sum, part| sum.or(part, budget))
    };
    let own = |value| if keep.drop { 0 } else { term.score(value) };
    if named == 0 {
        return when_few(&|value| (false, term.score(value) - own(value)), budget);
    }
    // A rolled number of dice may be fewer than those named.
    let mut total = when_few(&|value| (true, own(value)), budget)?;
    let direction = if keep.highest { 1 } else { -1 };
    for threshold in faces.values() {
        let level = term.score(threshold);
        let past = |value: i64| (value - threshold) * direction;
        // The named dice are each counted at the threshold's score, and this is the difference.
        let worth = |value| match (past(value) > 0, keep.drop) {
            (true, false) => term.score(value) - level,
            (false, false) => 0,
            (true, true) => level,
            (false, true) => term.score(value),
        };
        let mut sum = when_few(&|value| (past(value) > 0, worth(value)), budget)?;
        let short = when_few(&|value| (past(value) >= 0, worth(value)), budget)?;
        sum.mix(&short, -1.0, budget)?;
        let base = level * named as i64;
        total.mix(
            &sum.shifted(if keep.drop { -base } else { base })?,
            1.0,
            budget,
        )?;
    }
    Ok(total)
}

/// The odds of a sum for each tally of marked dice. Throws with a tally past the end are left out.
struct Tallied(Vec<Weights>);

impl Tallied {
    fn collect(
        dice: impl Iterator<Item = ((bool, i64), f64)> + Clone,
        tallies: usize,
        budget: &mut Budget,
    ) -> Priced<Self> {
        budget.pay(tallies, 20)?;
        let mut parts = vec![Weights::default(); tallies];
        for (part, marked) in parts.iter_mut().zip([false, true]) {
            let those = dice.clone().filter(|((mark, _), _)| *mark == marked);
            *part = Weights::collect(those.map(|((_, worth), chance)| (worth, chance)), budget)?;
        }
        Ok(Self(parts))
    }
}

impl Algebra for Tallied {
    fn and(&self, other: &Self, budget: &mut Budget) -> Priced<Self> {
        let mut parts = vec![Weights::default(); self.0.len()];
        for (tally, left) in self.0.iter().enumerate().filter(|(_, left)| left.len() > 0) {
            budget.pay(parts.len(), 30)?;
            for (part, right) in parts[tally..].iter_mut().zip(&other.0) {
                part.mix(&left.plus(right, budget)?, 1.0, budget)?;
            }
        }
        Ok(Self(parts))
    }

    fn or(mut self, other: &Self, budget: &mut Budget) -> Priced<Self> {
        budget.pay(self.0.len(), 30)?;
        for (part, more) in self.0.iter_mut().zip(&other.0) {
            part.mix(more, 1.0, budget)?;
        }
        Ok(self)
    }
}
