//! The chances of a battle, from fighting it many times with the narration off.

use super::combatant::Combatant;
use super::engine::Engine;
use super::{FieldBattle, Side};
use crate::army::Army;
use crate::book::Rulebook;
use tercio_dice::{Counted, Generator};

/// Three standard errors of a chance are then at most two points.
pub const FORECAST_BATTLES: u32 = 5_700;

/// For each battle that is asked for, the work that a forecast may take, in dice or their like.
const BATTLE_EFFORT: u64 = 12_000;

/// Every pair is the attacker's value and then the defender's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Forecast {
    /// How many battles were played: fewer than were asked for, when the armies are huge.
    pub battles: u32,
    pub wins: [f64; 2],
    pub draws: f64,
    /// The mean number of the last round.
    pub rounds: f64,
    /// Mean Health lost from here on, before any healing.
    pub losses: [f64; 2],
}

impl Forecast {
    /// How far a chance may be off, as a fraction: three standard errors at their largest.
    pub fn margin(&self) -> f64 {
        (1.5 / f64::from(self.battles).sqrt()).min(1.0)
    }
}

impl FieldBattle {
    /// Every army follows its standing plan, and Advised keeps to its mix of now. `opening` says that the opening is still to be rolled,
    /// and who lies in ambush. With generic dice, this would be compiled in its caller's crate, and for size.
    pub fn forecast(
        &self,
        rules: &Rulebook,
        armies: &[Army],
        opening: Option<Option<Side>>,
        most: u32,
        dice: &mut Generator,
    ) -> Forecast {
        let mut dice = Counted::new(dice);
        let mut field = Engine::<_, false>::new(rules, self, armies, &mut dice);
        for army in &mut field.armies {
            army.orders = None;
        }
        // An ambush lasts one round, and the mix must serve for all.
        let mut unsurprised = self.clone();
        for part in &mut unsurprised.parts {
            part.surprised = false;
        }
        field.mixes = unsurprised.mixes(rules, armies);
        let budget = u64::from(most) * BATTLE_EFFORT;
        let start = field.armies.clone();
        let (mut wins, mut rounds, mut losses) = ([0u32; 2], 0u64, [0u64; 2]);
        let round_effort: u64 = start.iter().map(Combatant::round_effort).sum();
        let (mut battles, mut effort) = (0, 0);
        while battles < most && field.dice.drawn() + effort < budget {
            battles += 1;
            if let Some(ambusher) = opening {
                field.open(ambusher);
            }
            let outcome = loop {
                effort += round_effort;
                match field.outcome() {
                    Some(outcome) => break outcome,
                    None => _ = field.round(),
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
            battles,
            wins: wins.map(|wins| mean(wins.into())),
            draws: mean((battles - wins[0] - wins[1]).into()),
            rounds: mean(rounds),
            losses: losses.map(mean),
        }
    }
}
