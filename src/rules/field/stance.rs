//! The stance that an army's orders make, and what the better stance earns.

use super::engine::Engine;
use super::{FieldEvent, Side};
use crate::book::Stance;
use crate::orders::{Allotment, Order, Orders};
use tercio_dice::Dice;

impl Stance {
    #[inline]
    pub fn order(self) -> Order {
        match self {
            Self::Charge => Order::Attack,
            Self::Hold => Order::Form,
            Self::Fire => Order::Fire,
        }
    }

    #[inline]
    fn made_by(order: Order) -> Option<Self> {
        Self::ALL.into_iter().find(|stance| stance.order() == order)
    }

    /// The stance of the order that is given most, before any re-roll. A tie goes to the one given first.
    #[inline]
    pub fn of<'a>(allotments: impl IntoIterator<Item = &'a Allotment>) -> Option<Self> {
        let (mut counts, mut firsts) = ([0; 3], tinyvec::ArrayVec::<[usize; 3]>::new());
        let orders = allotments.into_iter().flat_map(Allotment::orders);
        for stance in orders.filter_map(Self::made_by) {
            if counts[stance as usize] == 0 {
                firsts.push(stance as usize);
            }
            counts[stance as usize] += 1;
        }
        // Of several greatest, `max_by_key` gives the last.
        let most = firsts.iter().rev().max_by_key(|stance| counts[**stance]);
        most.map(|stance| Self::ALL[*stance])
    }
}

impl Orders {
    /// The stance that they make, once they are assigned.
    pub fn stance(&self) -> Option<Stance> {
        Stance::of(self.shares.iter().flatten().map(|share| &share.given))
    }
}

impl<D: Dice + ?Sized, const TOLD: bool> Engine<'_, D, TOLD> {
    /// Sets each army's stance against that of the largest enemy that stays. Returns the stances of those two.
    #[inline]
    pub fn compare_stances(&mut self) -> [Option<Stance>; 2] {
        let leading = Side::BOTH.map(|side| {
            let own = self.armies.iter().filter(|army| army.stands_for(side));
            let largest = own
                .rev()
                .max_by_key(|army| (!army.state.withdrawing, army.state.health));
            largest.and_then(|army| army.state.stance)
        });
        for part in 0..self.armies.len() {
            let army = &mut self.armies[part];
            let Some(stance) = army.state.stance.filter(|_| !army.state.withdrawing) else {
                continue;
            };
            let against = leading[army.side.enemy().index()];
            let by_ground = against == Some(stance) && self.favoured == Some((army.side, stance));
            army.state.has_better_stance =
                by_ground || against.is_none_or(|against| stance.beats() == against);
            if army.state.has_better_stance {
                let dice = army.state.tally.stance;
                self.tell(|| FieldEvent::BetterStance {
                    part,
                    stance,
                    against,
                    by_ground,
                    dice,
                });
            }
        }
        leading
    }
}
