//! Advised: the chances of a round for each pair of stances, and the mix of stances that is
//! hardest to beat. Both come from what either side can see, and from no sealed order.

use super::combatant::Combatant;
use super::engine::Engine;
use super::{FieldBattle, Plan, Side};
use crate::army::Army;
use crate::book::{Rulebook, Stance};
use crate::orders::Orders;
use tercio_dice::{Dice, Generator};

/// The rounds that are sampled for each pair of stances. The nine pairs share their dice, so few
/// are enough to rank them.
const ROUNDS_FOR_A_MIX: u64 = 12;
/// Puts a chance within about two points.
const ROUNDS_FOR_A_TABLE: u64 = 600;
/// Of a round between two usual armies.
const USUAL_EFFORT: u64 = 500;
const SOLVER_STEPS: u32 = 100;

/// By one side's stance, then by the other's.
pub type ByStances = [[f64; 3]; 3];

/// The share of each stance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mix(pub [f64; 3]);

impl Mix {
    pub const EVEN: Self = Self([1.0 / 3.0; 3]);

    fn in_proportion_to(weights: [f64; 3]) -> Self {
        match weights.iter().sum::<f64>() {
            0.0 => Self::EVEN,
            sum => Self(weights.map(|weight| weight / sum)),
        }
    }

    #[inline]
    pub(super) fn draw(&self, dice: &mut (impl Dice + ?Sized)) -> Stance {
        let draw = (f64::from(dice.die(1000)) - 0.5) / 1000.0;
        let [charge, hold, _] = self.0;
        Stance::ALL[usize::from(draw > charge) + usize::from(draw > charge + hold)]
    }

    pub fn commonest(&self) -> Stance {
        let share = |stance: &Stance| self.0[*stance as usize];
        let most = Stance::ALL
            .into_iter()
            .max_by(|a, b| share(a).total_cmp(&share(b)));
        most.expect("there are three stances")
    }
}

/// Each side's mix in the zero-sum game of the round, by regret matching+ with linear averaging.
fn equilibrium(wins: &[ByStances; 2]) -> [Mix; 2] {
    let (mut regrets, mut sums) = ([[0.0; 3]; 2], [[0.0; 3]; 2]);
    for step in 1..=SOLVER_STEPS {
        for (side, enemy) in [(0, 1), (1, 0)] {
            let (own, theirs) = (
                Mix::in_proportion_to(regrets[side]).0,
                Mix::in_proportion_to(regrets[enemy]).0,
            );
            let (mut payoffs, mut expected) = ([0.0; 3], 0.0);
            for stance in 0..3 {
                for reply in 0..3 {
                    let lead = wins[side][stance][reply] - wins[enemy][reply][stance];
                    payoffs[stance] += theirs[reply] * lead;
                }
                expected += own[stance] * payoffs[stance];
            }
            for stance in 0..3 {
                sums[side][stance] += f64::from(step) * own[stance];
                regrets[side][stance] =
                    (regrets[side][stance] + payoffs[stance] - expected).max(0.0);
            }
        }
    }
    sums.map(Mix::in_proportion_to)
}

/// The chance that `own` dice make more hits than `theirs`, by the logistic form of the normal curve.
fn more_hits(own: u32, theirs: u32, target: u32) -> f64 {
    if own == 0 {
        return 0.0;
    }
    let (own, theirs, hit) = (
        f64::from(own),
        f64::from(theirs),
        f64::from(7 - target) / 6.0,
    );
    let spread = ((own + theirs) * hit * (1.0 - hit)).sqrt();
    1.0 / (1.0 + (-1.702 * ((own - theirs) * hit - 0.5) / spread).exp())
}

impl FieldBattle {
    /// The mix that Advised draws from in the next round, for each side.
    pub fn mixes(&self, rules: &Rulebook, armies: &[Army]) -> [Mix; 2] {
        equilibrium(&self.round_wins(rules, armies, None, ROUNDS_FOR_A_MIX))
    }

    /// The chance that the side of `part` wins the next round, by its stance and then the enemy's.
    pub fn round_chances(
        &self,
        rules: &Rulebook,
        armies: &[Army],
        part: usize,
        successes: Option<u32>,
    ) -> ByStances {
        let known = successes.map(|successes| (part, successes));
        self.round_wins(rules, armies, known, ROUNDS_FOR_A_TABLE)[self.parts[part].side.index()]
    }

    /// Plays the next round up to its Shock roll, with each side's armies all in one stance.
    /// `known` is a part whose successes are not to be rolled. The dice are its own, and always the
    /// same, so that advice takes none from the game.
    fn round_wins(
        &self,
        rules: &Rulebook,
        armies: &[Army],
        known: Option<(usize, u32)>,
        most_rounds: u64,
    ) -> [ByStances; 2] {
        let mut dice = Generator::seeded(0);
        let mut field = Engine::<_, false>::new(rules, self, armies, &mut dice);
        for army in &mut field.armies {
            army.orders = None;
            army.state.withdrawing = false;
        }
        // A great battle rolls so many dice that one round is much like another.
        let effort: u64 = field.armies.iter().map(Combatant::round_effort).sum();
        let rounds = (most_rounds * USUAL_EFFORT / effort).clamp(2, most_rounds);
        let (start, mut wins) = (field.armies.clone(), [ByStances::default(); 2]);
        for (attack, defence) in itertools::iproduct!(Stance::ALL, Stance::ALL) {
            let stances = [attack, defence];
            for seed in 0..rounds {
                *field.dice = Generator::seeded(seed);
                for (army, start) in field.armies.iter_mut().zip(&start) {
                    army.reset(start);
                    army.plan.plan = Plan::Stance(stances[army.side.index()]);
                }
                if let Some((part, successes)) = known {
                    field.armies[part].orders = Some(Orders {
                        successes,
                        ..Orders::default()
                    });
                }
                field.give_all_orders();
                field.compare_stances();
                let skirmish_hits = field.skirmish();
                let pools = field.shock_pools(skirmish_hits).map(|dice| dice.rolled());
                for (side, enemy) in Side::BOTH.map(|side| (side.index(), side.enemy().index())) {
                    wins[side][stances[side] as usize][stances[enemy] as usize] +=
                        more_hits(pools[side], pools[enemy], rules.battle.shock_hits_on)
                            / rounds as f64;
                }
            }
        }
        wins
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solver_finds_the_known_mix_of_a_weighted_cycle() {
        // Hold beats Charge by twice as much as the other two win, so half of the mix is Fire.
        let wins = [[0.0, 0.0, 0.2], [0.4, 0.0, 0.0], [0.0, 0.2, 0.0]];
        for mix in equilibrium(&[wins; 2]) {
            for (share, right) in mix.0.into_iter().zip([0.25, 0.25, 0.5]) {
                assert!((share - right).abs() < 0.01, "{mix:?}");
            }
        }
    }
}
