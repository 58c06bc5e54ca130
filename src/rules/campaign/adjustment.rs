//! A change to an army's Health, Morale, Supplies and gold.

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::army::{Army, MAX_GOLD};
use crate::book::Rulebook;
use crate::is_default;
use crate::ranges::range;

const ADJUSTMENT: std::ops::RangeInclusive<i64> = -1 << 32..=1 << 32;

/// Keeps the sums of merged and plundered Supplies far from overflowing.
const MAX_SUPPLIES: u32 = 1_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
pub struct Adjustment {
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(range(ADJUSTMENT)))]
    pub health: i64,
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(range(ADJUSTMENT)))]
    pub morale: i64,
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(range(ADJUSTMENT)))]
    pub supplies: i64,
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(range(ADJUSTMENT)))]
    pub gold: i64,
}

impl Adjustment {
    pub const NONE: Self = Self {
        health: 0,
        morale: 0,
        supplies: 0,
        gold: 0,
    };

    pub fn health(health: i64) -> Self {
        Self {
            health,
            ..Self::NONE
        }
    }

    pub fn morale(morale: i64) -> Self {
        Self {
            morale,
            ..Self::NONE
        }
    }

    pub fn supplies(supplies: i64) -> Self {
        Self {
            supplies,
            ..Self::NONE
        }
    }

    pub fn gold(gold: i64) -> Self {
        Self { gold, ..Self::NONE }
    }

    /// Returns as much of the change as the army's bounds allow.
    pub fn apply(self, rules: &Rulebook, army: &mut Army) -> Self {
        let shift = |value: &mut u32, by: i64, most: u32| {
            let old = i64::from(*value);
            *value = (old + by).clamp(0, old.max(most.into())) as u32;
            i64::from(*value) - old
        };
        let mut morale = 0;
        if self.morale != 0 {
            let old = army.morale(rules);
            army.shift_morale(
                rules,
                self.morale.clamp(i16::MIN.into(), i16::MAX.into()) as i32,
            );
            morale = i64::from(army.morale(rules)) - i64::from(old);
        }
        Self {
            health: shift(&mut army.health, self.health, army.max_health),
            morale,
            supplies: shift(&mut army.supplies, self.supplies, MAX_SUPPLIES),
            gold: shift(&mut army.treasury, self.gold, MAX_GOLD),
        }
    }
}
