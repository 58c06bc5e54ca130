//! Dealing an army's successes for a stance. Each die goes where it is worth the most Shock dice,
//! so long as the stance's own order stays the one given most.

use std::sync::LazyLock;

use super::combatant::{BattalionState, Combatant};
use crate::rules::book::{BattleNumbers, Stance, Stat};
use crate::rules::orders::{Allotment, Chances, MAX_DISORDER, MAX_ORDERS, Order};

/// How often a stance turns out to be the better one.
const BETTER_STANCE: f32 = 0.4;
/// How much an enemy's orders usually add to its Shock roll.
const WITH_ATTACKS: f32 = 1.4;
/// A Skirmish hit takes a die from the enemy, and disorders them besides.
const SKIRMISH_HIT: f32 = 1.3;
/// What a point of disorder costs, for each point of the unit's strength.
const DISORDER: f32 = 0.15;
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

struct Dealer {
    stance: Stance,
    /// Of a point of Skirmish that fires.
    fire: f32,
    /// Of a die that the better stance earns. These are not scaled by Health, as all others are.
    stance_die: f32,
    /// How many more of the enemy's dice forming can take away.
    room: f32,
    /// The orders given so far, by stance.
    counts: [u32; 3],
}

impl Dealer {
    /// The best next order for a unit, and its worth. `None` is a spare die against disorder.
    #[inline]
    fn best_order(&self, unit: &BattalionState, given: &Allotment) -> (f32, Option<Order>) {
        let strength = unit.shock.max(unit.skirmish) as f32;
        if given.wishes.len() == MAX_ORDERS {
            return (strength, None);
        }
        let has = |order| given.wishes.contains(&order);
        let mut best = if unit.disorder > 0 && !has(Order::Rally) {
            (
                MOVE + unit.disorder as f32 * DISORDER * strength,
                Order::Rally,
            )
        } else {
            (MOVE, Order::Move)
        };
        let own = self.counts[self.stance as usize];
        if own == 0 {
            best.0 = 0.0;
        }
        for stance in Stance::ALL {
            let mut worth = match stance {
                Stance::Charge if has(Order::Attack) => unit.shock as f32 - DISORDER * strength,
                Stance::Charge => unit.shock as f32,
                Stance::Hold if has(Order::Form) => continue,
                Stance::Hold => self.room.min(unit.shock as f32),
                Stance::Fire => unit.skirmish as f32 * self.fire,
            };
            if stance == self.stance {
                worth += 2.0 * MOVE + unit.stance_dice[stance as usize] as f32 * self.stance_die;
            } else if self.counts[stance as usize] >= own {
                continue;
            }
            if worth > best.0 {
                best = (worth, stance.order());
            }
        }
        (best.0, Some(best.1))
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
        let enemies = all.iter().filter(|army| army.stands_for(self.side.enemy()));
        let enemy_shock: u32 = enemies
            .map(|army| army.scaled(army.stat(Stat::Shock)))
            .sum();
        let unscale = self.max_health as f32 / self.state.health.max(1) as f32;
        let hits = (7 - numbers.skirmish_hits_on) as f32 / 6.0;
        let mut dealer = Dealer {
            stance,
            fire: numbers.skirmish_dice_per_fire as f32 * hits * SKIRMISH_HIT,
            stance_die: BETTER_STANCE * unscale,
            room: (enemy_shock * numbers.blunted_percent) as f32 / 100.0 * WITH_ATTACKS * unscale,
            counts: [0; 3],
        };
        let gains = &GAINS[target as usize - 1];
        allotments.extend(self.line.iter().map(|unit| Allotment {
            unit: *unit,
            ..Allotment::default()
        }));
        for die in 0..successes {
            let (mut most, mut best) = (0.0, None);
            for (place, given) in allotments.iter().enumerate() {
                let unit = &self.battalions[given.unit];
                let (worth, order) = dealer.best_order(unit, given);
                let worth = worth * gains[unit.disorder as usize][given.dice as usize];
                if worth > most + 1e-4 {
                    (most, best) = (worth, Some((place, order)));
                }
            }
            let Some((place, order)) = best else { break };
            let given = &mut allotments[place];
            given.dice += 1;
            given.wishes.extend(order);
            if let Some(stance) = order.and_then(Stance::made_by) {
                dealer.counts[stance as usize] += 1;
            }
            if order == Some(Order::Form) {
                dealer.room = (dealer.room - self.battalions[given.unit].shock as f32).max(0.0);
            }
            // The first die is for the stance's own order, and being given first it wins any tie.
            if die == 0 {
                allotments[..=place].rotate_right(1);
            }
        }
        allotments.retain(|given| given.dice > 0);
    }
}
