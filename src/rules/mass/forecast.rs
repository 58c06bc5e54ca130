//! The chances of a fight, from fighting it many times with the narration off.

use super::round::MassEngine;
use super::{Group, MassFight, MassRules, RuleSet};
use crate::field::{FORECAST_BATTLES, Forecast, Side};
use tercio_dice::{Dice, Generator};

/// The work after which no further fight is begun, in dice or their like.
const MOST_EFFORT: u64 = 5_000_000;
/// The work after which one fight is taken for a draw.
const MOST_IN_ONE_FIGHT: u64 = 20_000_000;
/// A War Roll whose smaller side is over this many times the multiplier is too long to sample.
const MOST_PER_MULTIPLE: u32 = 2_000;

#[derive(Debug, Clone, PartialEq)]
pub struct MassForecast {
    /// The losses are of [`MassFight::strength`], and a fight that stalls is a draw.
    pub forecast: Forecast,
    /// The multiplier that was used, which for a huge War Roll is more than the fight's own.
    pub multiplier: u32,
}

impl MassFight {
    /// A multiplier, by tens, that keeps a War Roll's smaller side within `most` times it.
    pub fn multiplier_within(&self, most: u32) -> u32 {
        let [attacker, defender] = Side::BOTH.map(|side| self.strength(side));
        let smaller = attacker.min(defender);
        let mut multiplier = self.terms.multiplier;
        while self.terms.rules == RuleSet::WarRoll && smaller / multiplier > most {
            multiplier *= 10;
        }
        multiplier
    }

    /// Whoever has not rolled initiative rolls it anew in each fight, and characters do nothing by hand.
    pub fn forecast(&self, numbers: &MassRules, dice: &mut Generator) -> MassForecast {
        let mut start = self.clone();
        start.turn_order = None;
        start.terms.multiplier = self.multiplier_within(MOST_PER_MULTIPLE);
        let (mut fights, mut effort, mut sums) = (0, 0, Forecast::default());
        while fights < FORECAST_BATTLES && effort < MOST_EFFORT {
            let mut fight = start.clone();
            effort += fight.play_out(numbers, dice);
            fights += 1;
            match fight.outcome().and_then(|outcome| outcome.winner()) {
                Some(winner) => sums.wins[winner.index()] += 1.0,
                None => sums.draws += 1.0,
            }
            sums.rounds += f64::from(fight.rounds);
            for side in Side::BOTH {
                sums.losses[side.index()] += f64::from(start.strength(side) - fight.strength(side));
            }
        }
        let mean = |sum: f64| sum / f64::from(fights);
        let forecast = Forecast {
            battles: fights,
            wins: sums.wins.map(mean),
            draws: mean(sums.draws),
            rounds: mean(sums.rounds),
            losses: sums.losses.map(mean),
        };
        MassForecast {
            forecast,
            multiplier: start.terms.multiplier,
        }
    }

    /// Fights to the end, and gives the effort that it took.
    fn play_out(&mut self, numbers: &MassRules, dice: &mut impl Dice) -> u64 {
        let has_no_place = |group: &Group| group.initiative.is_none() && self.takes_turns(group);
        if self.groups.iter().any(has_no_place) {
            self.roll_initiative(numbers, dice);
        }
        let effort = 4 * self.groups.len() as u64;
        let mut engine = MassEngine::narrated(self, numbers, dice);
        (engine.events, engine.effort) = (None, effort);
        while engine.fight.outcome().is_none()
            && engine.effort < MOST_IN_ONE_FIGHT
            && !engine.fight.is_stalled(numbers)
        {
            engine.round(false);
        }
        engine.effort
    }
}
