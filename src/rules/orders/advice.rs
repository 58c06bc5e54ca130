//! Exact chances of orders getting through disorder, and the best way to share out successes.

use super::{Allotment, MAX_DISORDER, MAX_ORDERS};

/// The chance of each number of orders, from none to three.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chances([f64; MAX_ORDERS + 1]);

impl Chances {
    pub fn of(dice: u32, disorder: u32, target: u32) -> Self {
        let fails = f64::from(target - 1) / 6.0;
        let mut lost = [0.0; MAX_DISORDER as usize + 1];
        lost[0] = 1.0;
        for rerolled in 0..disorder.min(MAX_DISORDER) as usize {
            for gone in (0..=rerolled).rev().filter(|gone| (*gone as u32) < dice) {
                lost[gone + 1] += lost[gone] * fails;
                lost[gone] *= 1.0 - fails;
            }
        }
        let mut orders = [0.0; MAX_ORDERS + 1];
        for (gone, chance) in lost.into_iter().enumerate() {
            orders[(dice as usize).saturating_sub(gone).min(MAX_ORDERS)] += chance;
        }
        Self(orders)
    }

    /// The chance of at least that many orders, which is exactly 1 where they are certain.
    pub fn at_least(&self, orders: usize) -> f64 {
        self.0.iter().skip(orders).sum::<f64>() / self.0.iter().sum::<f64>()
    }

    pub fn mean(&self) -> f64 {
        (1..=MAX_ORDERS).map(|orders| self.at_least(orders)).sum()
    }
}

/// The split of `successes` with the greatest sum of `worth(unit, chances)`, by dynamic
/// programming. Dice that would add nothing stay unspent.
pub fn best_split(
    successes: u32,
    disorder: &[u32],
    target: u32,
    worth: impl Fn(usize, &Chances) -> f64,
) -> Vec<Allotment> {
    const TIE: f64 = 1e-9;
    let useful = |disorder: u32| disorder as usize + MAX_ORDERS;
    let budget = (successes as usize).min(disorder.iter().copied().map(useful).sum());
    let mut best = vec![0.0; budget + 1];
    let mut choices = Vec::new();
    // From the last unit back, so that the earlier of two equal units is served first.
    for (unit, disorder) in disorder.iter().copied().enumerate().rev() {
        let worth_of = |dice: usize| worth(unit, &Chances::of(dice as u32, disorder, target));
        let worths: Vec<f64> = (0..=useful(disorder).min(budget)).map(worth_of).collect();
        let mut choice = vec![0; budget + 1];
        for left in (0..=budget).rev() {
            let mut most = best[left] + worths[0];
            for dice in 1..worths.len().min(left + 1) {
                let total = best[left - dice] + worths[dice];
                if total > most - TIE && worths[dice] > worths[choice[left]] + TIE {
                    (most, choice[left]) = (total, dice);
                }
            }
            best[left] = most;
        }
        choices.push(choice);
    }
    let mut left = budget;
    let split = choices.iter().rev().enumerate().map(|(unit, choice)| {
        let dice = choice[left];
        left -= dice;
        Allotment::without_wishes(unit, dice as u32)
    });
    split.filter(|allotment| allotment.dice > 0).collect()
}

/// The split most likely to give every battalion the orders that it needs, and that chance.
/// Dice to spare, or all with no needs, go where they bring the most orders.
pub fn split_for_needs(
    successes: u32,
    disorder: &[u32],
    target: u32,
    needs: &[u32],
) -> (Vec<Allotment>, f64) {
    // The weight makes any gain in the chance count for more than all spare orders together.
    const WEIGHT: f64 = 1e6;
    const HOPELESS: f64 = 1e-30;
    let met = |unit: usize, chances: &Chances| {
        chances.at_least(needs.get(unit).map_or(0, |need| *need as usize))
    };
    let worth = |unit, chances: &Chances| {
        WEIGHT * met(unit, chances).max(HOPELESS).ln()
            + chances.mean()
            + chances.at_least(1) / 100.0
    };
    let split = best_split(successes, disorder, target, worth);
    let mut dice = vec![0; disorder.len()];
    for given in &split {
        dice[given.unit] = given.dice;
    }
    let chance = |unit| met(unit, &Chances::of(dice[unit], disorder[unit], target));
    (split, (0..disorder.len()).map(chance).product())
}
