//! How an army shares out its successes: for a stance, as advised, evenly, or as its player wrote.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::combatant::BattalionState;
use super::engine::Engine;
use crate::army::Army;
use crate::book::{Rulebook, Stance};
use crate::orders::{Allotment, MAX_ORDERS, Order, OrdersError, deal, while_successes_last};
use tercio_dice::Dice;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    /// Draws a stance from the mix that is hardest to beat.
    #[default]
    Advised,
    Stance(#[garde(skip)] Stance),
    /// Deals the successes round the line, and each unit follows its habit.
    Even,
    /// Filled in order while the successes last.
    ByHand(#[garde(dive)] Vec<Allotment>),
}

impl Plan {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Even => "even",
            Self::Advised => "advised",
            Self::Stance(Stance::Charge) => "charge",
            Self::Stance(Stance::Hold) => "hold",
            Self::Stance(Stance::Fire) => "fire",
            Self::ByHand(_) => "by hand",
        }
    }
}

/// When a commander who may re-roll Shock does so.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaper {
    /// The first time that the roll is below average and loses the round.
    #[default]
    Wisely,
    FirstLoss,
    Never,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct StandingPlan {
    #[garde(dive)]
    pub plan: Plan,
    #[garde(skip)]
    pub reaper: Reaper,
}

impl StandingPlan {
    pub fn forget_by_hand(&mut self) {
        if matches!(self.plan, Plan::ByHand(_)) {
            self.plan = Plan::Advised;
        }
    }
}

/// Makes typed allotments fit for an army: every order is named, and formations are just forming.
pub fn army_allotments(
    rules: &Rulebook,
    army: &Army,
    typed: &[Allotment],
) -> Result<Vec<Allotment>, OrdersError> {
    let complete = |given: &Allotment| {
        let soldier = &rules.soldiers[&army.units[given.unit].kind];
        let habit = BattalionState::habit(army.unit_shock(rules, soldier), soldier.skirmish as u32);
        let wishes: [Order; MAX_ORDERS] =
            std::array::from_fn(|place| match given.wishes.get(place) {
                Some(Order::Change(_)) => Order::Form,
                Some(Order::MoveIn(_)) => Order::Move,
                wish => wish.copied().unwrap_or(habit),
            });
        match wishes.iter().filter(|wish| **wish == Order::Form).count() {
            0 | 1 => Ok(Allotment {
                wishes: wishes.into(),
                ..*given
            }),
            _ => Err(OrdersError::FormsTwice),
        }
    };
    typed.iter().map(complete).collect()
}

impl<D: Dice + ?Sized, const TOLD: bool> Engine<'_, D, TOLD> {
    /// Puts what an army's plan does with so many successes into [`Self::allotments`].
    #[inline]
    pub fn allot(&mut self, part: usize, successes: u32) {
        let (army, allotments) = (&self.armies[part], &mut self.allotments);
        allotments.clear();
        let dealt = deal(army.line.iter().copied(), successes);
        let stance = match &army.plan.plan {
            _ if successes == 0 => return,
            Plan::ByHand(wanted) => {
                return allotments.extend(while_successes_last(wanted, successes));
            }
            Plan::Even => {
                return allotments.extend(dealt.map(|given| Allotment {
                    wishes: army.battalions[given.unit].habits(),
                    ..given
                }));
            }
            Plan::Advised if army.state.withdrawing => {
                return allotments.extend(dealt.map(|given| Allotment {
                    wishes: [Order::Move; MAX_ORDERS].into(),
                    ..given
                }));
            }
            Plan::Advised => army
                .temperament
                .filter(|_| self.dice.die(100) <= self.numbers.temperament_percent)
                .unwrap_or_else(|| self.mixes[army.side.index()].draw(self.dice)),
            Plan::Stance(stance) => *stance,
        };
        let numbers = (self.numbers, self.command_target);
        army.deal_for(stance, successes, numbers, &self.armies, allotments);
    }
}
