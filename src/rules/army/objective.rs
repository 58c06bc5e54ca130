//! An army's objective: what to do, and to what kind of target.

use garde::Validate;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::ArmyError;
use crate::dice::Dice;
use crate::ranges::{MAX_LABEL, line};
use crate::text::fold;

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
pub struct Objective {
    #[garde(skip)]
    pub aim: Aim,
    #[garde(skip)]
    pub target: Target,
    /// The target's name, once a campaign has picked a target.
    #[garde(inner(custom(line(MAX_LABEL))))]
    pub name: Option<String>,
}

impl Objective {
    pub fn roll(dice: &mut dyn Dice) -> Self {
        Self {
            aim: Aim::VARIANTS[dice.pick(Aim::VARIANTS.len())],
            target: Target::VARIANTS[dice.pick(Target::VARIANTS.len())],
            name: None,
        }
    }

    /// Reads `raid a minor settlement`.
    pub fn parse(typed: &str) -> Result<Self, ArmyError> {
        let typed = fold(typed);
        let aim = Aim::VARIANTS
            .iter()
            .find(|aim| typed.starts_with(&fold(&aim.to_string())));
        let target = Target::VARIANTS
            .iter()
            .find(|target| typed.contains(&fold(&target.to_string())));
        let (&aim, &target) = aim.zip(target).ok_or(ArmyError::BadObjective)?;
        Ok(Self {
            aim,
            target,
            name: None,
        })
    }
}
