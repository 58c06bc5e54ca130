//! Command dice: the general's roll, its sharing out, and the re-rolls for disorder.

mod advice;
mod brigade;
#[cfg(test)]
mod tests;
mod typed;

use garde::Validate;
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

pub use advice::{Chances, best_split, split_for_needs};
pub use brigade::{Battalion, Brigade, Formation, MAX_BATTALIONS};
pub use typed::{OrdersError, has_gap, parse_allotments, parse_counts};

use crate::ranges::{items, range};
use tercio_dice::Dice;

pub const MAX_ORDERS: usize = 3;
/// The most that any battalion can carry. An army's limit is in the rulebook.
pub const MAX_DISORDER: u32 = 8;
/// The most dice of a stored roll, far above what any army has.
const MAX_COMMAND_DICE: i64 = 10_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    #[default]
    Attack,
    Fire,
    Form,
    Rally,
    Move,
    #[strum(to_string = "form {0}")]
    Change(Formation),
    /// A move that begins with a change of formation.
    #[strum(to_string = "move in {0}")]
    MoveIn(Formation),
}

pub type Wishes = ArrayVec<[Order; MAX_ORDERS]>;

/// A handful of d6 and how many of them reached `target`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Pool {
    #[garde(custom(range(0..=MAX_COMMAND_DICE)))]
    pub count: u32,
    #[garde(custom(range(1..=6)))]
    pub target: u32,
    #[garde(custom(range(0..=self.count.into())))]
    pub hits: u32,
    /// Empty when nobody is watching.
    #[garde(custom(items(0..=self.count as usize)), inner(custom(range(1..=6))))]
    pub faces: Vec<u32>,
}

impl Pool {
    pub fn roll(count: u32, target: u32, dice: &mut (impl Dice + ?Sized)) -> Self {
        let faces: Vec<u32> = (0..count).map(|_| dice.die(6)).collect();
        let hits = faces.iter().filter(|face| **face >= target).count() as u32;
        Self {
            count,
            target,
            hits,
            faces,
        }
    }

    pub fn unwatched(count: u32, target: u32, dice: &mut (impl Dice + ?Sized)) -> Self {
        Self {
            count,
            target,
            hits: dice.d6_hits(count, target),
            faces: Vec::new(),
        }
    }
}

/// The dice that a battalion is given, and what it should do with those that get through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Allotment {
    /// The unit's index in its army or brigade.
    #[garde(skip)]
    pub unit: usize,
    #[garde(custom(range(0..=MAX_COMMAND_DICE)))]
    pub dice: u32,
    #[garde(skip)]
    pub wishes: Wishes,
}

impl Allotment {
    /// The wishes that it has dice for.
    #[inline]
    pub fn orders(&self) -> impl Iterator<Item = Order> {
        self.wishes.iter().copied().take(self.dice as usize)
    }

    pub fn without_wishes(unit: usize, dice: u32) -> Self {
        let wishes = Wishes::new();
        Self { unit, dice, wishes }
    }
}

/// An allotment after the re-rolls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Share {
    #[garde(dive)]
    pub given: Allotment,
    #[garde(custom(d6_faces))]
    pub rerolls: ArrayVec<[u8; MAX_DISORDER as usize]>,
    /// How many orders got through.
    #[garde(custom(range(0..=MAX_ORDERS as i64)))]
    pub count: u32,
}

fn d6_faces(faces: &[u8], _: &()) -> garde::Result {
    faces.iter().try_for_each(|face| range(1..=6)(face, &()))
}

impl Share {
    /// Each point of disorder re-rolls a die that is still held. The cap applies afterwards.
    #[inline]
    pub fn resolve(
        given: Allotment,
        disorder: u32,
        target: u32,
        dice: &mut (impl Dice + ?Sized),
    ) -> Self {
        let (mut held, mut rerolls) = (given.dice, ArrayVec::new());
        for _ in 0..disorder {
            if held > 0 {
                let face = dice.die(6);
                rerolls.push(face as u8);
                held -= u32::from(face < target);
            }
        }
        Self {
            given,
            rerolls,
            count: held.min(MAX_ORDERS as u32),
        }
    }

    /// The wishes that got through. There may be more orders than wishes.
    pub fn orders(&self) -> impl Iterator<Item = Order> {
        self.given.wishes.iter().copied().take(self.count as usize)
    }
}

/// A force's command dice in one round.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Orders {
    #[garde(dive)]
    pub roll: Pool,
    /// This force's successes: all of the roll's, unless the parts of a split army share it.
    #[garde(custom(range(0..=MAX_COMMAND_DICE)))]
    pub successes: u32,
    /// Set once the dice are assigned.
    #[garde(dive)]
    pub shares: Option<Vec<Share>>,
}

impl From<Pool> for Orders {
    fn from(roll: Pool) -> Self {
        Self {
            successes: roll.hits,
            roll,
            ..Self::default()
        }
    }
}

impl Orders {
    /// Makes the re-rolls. `disorder` gives the disorder of the battalion at an index.
    pub fn assign(
        &mut self,
        allotments: &[Allotment],
        disorder: impl Fn(usize) -> u32,
        dice: &mut dyn Dice,
    ) {
        let resolve = |given: &Allotment| {
            Share::resolve(*given, disorder(given.unit), self.roll.target, dice)
        };
        self.shares = Some(allotments.iter().map(resolve).collect());
    }
}

pub fn dice_in(allotments: &[Allotment]) -> u32 {
    allotments.iter().map(|allotment| allotment.dice).sum()
}

/// Fills `wanted` in order while the successes last.
pub fn while_successes_last(
    wanted: &[Allotment],
    successes: u32,
) -> impl Iterator<Item = Allotment> {
    let filled = wanted.iter().scan(successes, |left, wanted| {
        let dice = wanted.dice.min(*left);
        *left -= dice;
        Some(Allotment { dice, ..*wanted })
    });
    filled.filter(|allotment| allotment.dice > 0)
}

/// Deals the successes round `units`, one each before any gets a second.
pub fn deal(
    units: impl ExactSizeIterator<Item = usize>,
    successes: u32,
) -> impl Iterator<Item = Allotment> {
    let count = (units.len() as u32).max(1);
    let (each, extra) = (successes / count, successes % count);
    let dealt = units.zip(0..successes);
    dealt.map(move |(unit, turn)| Allotment::without_wishes(unit, each + u32::from(turn < extra)))
}
