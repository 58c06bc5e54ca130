//! Dealing an army's successes for a stance. Each die goes where it is worth the most Shock dice,
//! so long as the stance's own order stays the one given most.

use std::sync::LazyLock;

use tinyvec::TinyVec;

use super::combatant::{BattalionState, Combatant};
use crate::book::{BattleNumbers, Stance, Stat};
use crate::orders::{Allotment, Chances, MAX_DISORDER, MAX_ORDERS, Order};

/// The weight of the dice that the better stance would earn. They decide the close rounds.
const BETTER_STANCE: f32 = 0.7;
/// How much an enemy's orders usually add to its Shock roll.
const WITH_ATTACKS: f32 = 1.4;
/// A Skirmish hit takes a die from the enemy, and disorders them besides.
const SKIRMISH_HIT: f32 = 1.6;
/// What a point of disorder costs, for each point of the unit's strength.
const DISORDER: f32 = 0.25;
/// A move helps only in a pursuit, so it comes last.
const MOVE: f32 = 0.01;

/// Beyond so many dice a unit is sure of its three orders.
const USEFUL_DICE: usize = MAX_ORDERS + MAX_DISORDER as usize;
type Gains = [[f32; USEFUL_DICE + 1]; MAX_DISORDER as usize + 1];

/// The orders that one more die brings on average: by the target, the unit's disorder and the dice
/// that it already has.
static GAINS: LazyLock<[Gains; 6]> = LazyLock::new(|| {
    let mean = |dice, disorder, target| {
        Chances::of(dice as u32, disorder as u32, target as u32 + 1).mean() as f32
    };
    std::array::from_fn(|target| {
        std::array::from_fn(|disorder| {
            std::array::from_fn(|dice| {
                mean(dice + 1, disorder, target) - mean(dice, disorder, target)
            })
        })
    })
});

/// What one more die for a unit is worth, by the order that it would be for.
#[derive(Clone, Copy, Default)]
struct Worths {
    /// By stance, what that stance's order adds to the Shock.
    orders: [f32; 3],
    /// What the dealer's own order earns besides, if its stance is the better one.
    earned: f32,
    /// Of a rally, a move or a spare die.
    other: f32,
}

struct Dealer<'a> {
    stance: Stance,
    /// Of a point of Skirmish that fires.
    fire: f32,
    /// Of a die that the better stance earns.
    stance_die: f32,
    gains: &'a Gains,
}

/// The order that makes no stance, and its worth. `None` is a spare die against disorder.
#[inline]
fn other_order(unit: &BattalionState, given: &Allotment) -> (Option<Order>, f32) {
    let strength = unit.shock.max(unit.skirmish) as f32;
    if given.wishes.len() == MAX_ORDERS {
        (None, strength)
    } else if unit.disorder > 0 && !given.wishes.contains(&Order::Rally) {
        (
            Some(Order::Rally),
            MOVE + unit.disorder as f32 * DISORDER * strength,
        )
    } else {
        (Some(Order::Move), MOVE)
    }
}

impl Dealer<'_> {
    #[inline]
    fn worths(&self, unit: &BattalionState, given: &Allotment) -> Worths {
        let gain = self.gains[unit.disorder as usize][given.dice as usize];
        let mut worths = Worths {
            other: gain * other_order(unit, given).1,
            ..Worths::default()
        };
        if given.wishes.len() == MAX_ORDERS {
            return worths;
        }
        let shock = gain * unit.shock as f32;
        worths.orders = [shock, shock, gain * unit.skirmish as f32 * self.fire];
        let earned = unit.stance_dice[self.stance as usize] as f32 * self.stance_die;
        worths.earned = gain * (earned + MOVE);
        if given.wishes.contains(&Order::Attack) {
            worths.orders[Stance::Charge as usize] *= 1.0 - DISORDER;
        }
        if given.wishes.contains(&Order::Form) {
            worths.orders[Stance::Hold as usize] = 0.0;
            if self.stance == Stance::Hold {
                worths.earned = 0.0;
            }
        }
        worths
    }
}

impl Combatant<'_> {
    /// Fills `allotments`, which is empty. `all` are the armies of the battle.
    #[inline]
    pub(super) fn deal_for(
        &self,
        stance: Stance,
        successes: u32,
        (numbers, target): (&BattleNumbers, u32),
        all: &[Self],
        allotments: &mut Vec<Allotment>,
    ) {
        // The stance's dice and the enemy's are not scaled by this army's Health, as its orders are.
        let unscale = self.max_health as f32 / self.state.health.max(1) as f32;
        let hits = (7 - numbers.skirmish_hits_on) as f32 / 6.0;
        let dealer = Dealer {
            stance,
            fire: numbers.skirmish_dice_per_fire as f32 * hits * SKIRMISH_HIT,
            stance_die: BETTER_STANCE * unscale,
            gains: &GAINS[target as usize - 1],
        };
        let enemies = all.iter().filter(|army| army.stands_for(self.side.enemy()));
        let enemy_shock: u32 = enemies
            .map(|army| army.scaled(army.stat(Stat::Shock)))
            .sum();
        // Forming can take only so many of the enemy's dice.
        let mut room =
            (enemy_shock * numbers.blunted_percent) as f32 / 100.0 * WITH_ATTACKS * unscale;
        let unserved = |unit| Allotment {
            unit,
            ..Allotment::default()
        };
        let worths = |unit: &usize| dealer.worths(&self.battalions[*unit], &unserved(*unit));
        let mut worths: TinyVec<[Worths; 16]> = self.line.iter().map(worths).collect();
        let (own, mut counts) = (stance as usize, [0; 3]);
        for _ in 0..successes {
            // The first die is for the stance's own order, and being given first it wins any tie.
            let mut weights = counts.map(|count| f32::from(count < counts[own]));
            weights[own] = 1.0;
            weights[Stance::Hold as usize] *= f32::from(room > 0.0);
            let other_weight = f32::from(counts[own] > 0);
            let choices = |worths: &Worths| {
                let [charge, hold, fire] = [0, 1, 2].map(|kind| {
                    worths.orders[kind] * weights[kind] + worths.earned * f32::from(kind == own)
                });
                [charge, hold, fire, worths.other * other_weight]
            };
            let (mut most, mut best) = (0.0, None);
            for (place, worths) in worths.iter().enumerate() {
                let worth = choices(worths).into_iter().fold(0.0, f32::max);
                if worth > most {
                    (most, best) = (worth, Some(place));
                }
            }
            let Some(place) = best.filter(|_| most > MOVE / 100.0) else {
                break;
            };
            let unit = self.line[place];
            let served = allotments.iter().position(|given| given.unit == unit);
            let served = served.unwrap_or_else(|| {
                allotments.push(unserved(unit));
                allotments.len() - 1
            });
            let (unit, given) = (&self.battalions[unit], &mut allotments[served]);
            let choices = choices(&worths[place]);
            let mut kinds = [stance, Stance::Charge, Stance::Hold, Stance::Fire].into_iter();
            let kind = kinds.find(|kind| choices[*kind as usize] == most);
            given
                .wishes
                .extend(kind.map(Stance::order).or(other_order(unit, given).0));
            given.dice += 1;
            if let Some(kind) = kind {
                counts[kind as usize] += 1;
                room -= unit.shock as f32 * f32::from(kind == Stance::Hold);
            }
            worths[place] = dealer.worths(unit, given);
        }
    }
}
