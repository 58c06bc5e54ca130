//! An army's objective: what to do, and to what kind of target.

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::ArmyError;
use crate::ranges::{MAX_LABEL, line};
use tercio_dice::Dice;
use tercio_text::{fold, same};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Fortify,
    Raid,
    Destroy,
    Reinforce,
    Besiege,
    Reach,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "title_case")]
pub enum Target {
    MajorSettlement,
    MinorSettlement,
    StrategicLocation,
    EnemyArmy,
    Region,
    FriendlyArmy,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(untagged)]
pub enum Objective {
    Deed {
        #[garde(skip)]
        aim: Aim,
        #[garde(skip)]
        target: Target,
        /// The target's name, once a campaign has picked a target.
        #[garde(inner(custom(line(MAX_LABEL))))]
        name: Option<String>,
    },
    /// In a GM's own words. The rules neither pursue it nor know when it is met.
    Written(#[garde(custom(line(MAX_LABEL)))] String),
}

impl Target {
    pub fn is_army(self) -> bool {
        matches!(self, Self::EnemyArmy | Self::FriendlyArmy)
    }
}

impl Aim {
    /// The aim that `typed` opens with, and the words after it.
    pub fn split_off(typed: &str) -> Option<(Self, &str)> {
        let (word, rest) = typed.trim().split_once([' ', ':', ','])?;
        let aim = Self::VARIANTS
            .iter()
            .find(|aim| same(word, &aim.to_string()))?;
        Some((*aim, rest.trim().trim_end_matches('.')))
    }
}

impl Objective {
    pub fn roll(dice: &mut dyn Dice) -> Self {
        Self::Deed {
            aim: Aim::VARIANTS[dice.pick(Aim::VARIANTS.len())],
            target: Target::VARIANTS[dice.pick(Target::VARIANTS.len())],
            name: None,
        }
    }

    pub fn deed(&self) -> Option<(Aim, Target)> {
        match self {
            Self::Deed { aim, target, .. } => Some((*aim, *target)),
            Self::Written(_) => None,
        }
    }

    /// Reads `raid a minor settlement` as a deed, and keeps any other words as they are written.
    pub fn parse(typed: &str) -> Result<Self, ArmyError> {
        const ARTICLES: [&str; 6] = ["a", "an", "the", "any", "some", "nearest"];
        let deed = Aim::split_off(typed).and_then(|(aim, rest)| {
            let rest = fold(rest);
            let kind = rest
                .split(' ')
                .filter(|word| !ARTICLES.contains(word))
                .join(" ");
            let is_named = |target: &&Target| same(kind.trim_end_matches('s'), &target.to_string());
            let target = *Target::VARIANTS.iter().find(is_named)?;
            Some(Self::Deed {
                aim,
                target,
                name: None,
            })
        });
        let objective = deed.unwrap_or_else(|| Self::Written(typed.split_whitespace().join(" ")));
        objective.validate().map_err(|_| ArmyError::BadObjective)?;
        Ok(objective)
    }
}
