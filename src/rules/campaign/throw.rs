//! A roll in a campaign, with its dice and all that was added to it.

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::ranges::{MAX_LIST, MAX_SENTENCE, ROLLED, items, range, text};
use tercio_dice::{Dice, Formula};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Throw {
    /// The formula as text, so that reading a diary parses no dice.
    #[garde(custom(text(MAX_SENTENCE)))]
    pub dice: String,
    #[garde(inner(custom(range(ROLLED))))]
    pub faces: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(custom(items(0..=MAX_LIST)), inner(custom(addend_in_range)))]
    pub added: Vec<(Addend, i64)>,
    #[garde(custom(range(ROLLED)))]
    pub total: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Addend {
    Skirmish,
    Renown,
    Boon,
    Bane,
    /// The Health that an army's healers saved from disease.
    Saved,
}

fn addend_in_range((_, amount): &(Addend, i64), _: &()) -> garde::Result {
    range(ROLLED)(amount, &())
}

impl Throw {
    pub(super) fn new(formula: &Formula, dice: &mut dyn Dice) -> Self {
        let rolled = formula.roll(dice);
        Self {
            dice: formula.to_string(),
            faces: rolled.faces,
            added: Vec::new(),
            total: rolled.total,
        }
    }

    pub(super) fn plus(mut self, addend: Addend, amount: impl Into<i64>) -> Self {
        let amount = amount.into();
        if amount != 0 {
            self.added.push((addend, amount));
            self.total += amount;
        }
        self
    }

    /// Adds the highest of `count` d6. A negative count is of Banes, which subtract.
    pub(super) fn boons(self, count: i32, dice: &mut dyn Dice) -> Self {
        let mut highest = 0;
        for _ in 0..count.abs() {
            highest = highest.max(i64::from(dice.die(6)));
        }
        if count > 0 {
            self.plus(Addend::Boon, highest)
        } else {
            self.plus(Addend::Bane, -highest)
        }
    }
}
