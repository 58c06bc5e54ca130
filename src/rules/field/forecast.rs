//! The chances of a battle, from fighting it many times with the narration off.

use super::engine::Field;
use super::{FieldBattle, Side};
use crate::dice::Dice;
use crate::rules::army::Army;
use crate::rules::book::Rulebook;

/// The standard error of a chance is then at most 0.16 points, so half a point is three of them.
pub const FORECAST_BATTLES: u32 = 100_000;

/// Every pair is the attacker's value and then the defender's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Forecast {
    pub wins: [f64; 2],
    pub draws: f64,
    /// The mean number of the last round.
    pub rounds: f64,
    /// Mean Health lost from here on, before any healing.
    pub losses: [f64; 2],
}

impl FieldBattle {
    /// Every army follows its standing plan. `opening` says that the opening is still to be rolled,
    /// and who lies in ambush.
    pub fn forecast(
        &self,
        rules: &Rulebook,
        armies: &[Army],
        opening: Option<Option<Side>>,
        battles: u32,
        dice: &mut impl Dice,
    ) -> Forecast {
        let mut field = Field::silent(rules, self, armies, dice);
        field.armies.iter_mut().for_each(|army| army.orders = None);
        let start = field.armies.clone();
        let (mut wins, mut rounds, mut losses) = ([0u32; 2], 0u64, [0u64; 2]);
        for _ in 0..battles {
            if let Some(ambusher) = opening {
                field.open(ambusher);
            }
            let outcome = loop {
                match field.outcome() {
                    Some(outcome) => break outcome,
                    None => field.round(),
                }
            };
            if let Some(winner) = outcome.winner() {
                wins[winner.index()] += 1;
            }
            rounds += u64::from(std::mem::replace(&mut field.rounds, self.rounds));
            for (army, start) in field.armies.iter_mut().zip(&start) {
                losses[army.side.index()] += u64::from(start.state.health - army.state.health);
                army.reset(start);
            }
        }
        let mean = |sum: u64| sum as f64 / f64::from(battles);
        Forecast {
            wins: wins.map(|wins| mean(wins.into())),
            draws: mean((battles - wins[0] - wins[1]).into()),
            rounds: mean(rounds),
            losses: losses.map(mean),
        }
    }
}
