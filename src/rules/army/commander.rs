//! Commanders: their abilities, Renown, record and names.

use std::sync::LazyLock;

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::book::Raising;
use crate::ranges::{COUNT, MAX_LABEL, line, range};
use tercio_dice::Dice;
use tercio_ids::PieceId;

pub const MAX_DESCRIPTION: usize = 300;

/// Modifiers, not scores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Abilities {
    #[garde(custom(range(-100..=100)))]
    pub int: i32,
    #[garde(custom(range(-100..=100)))]
    pub wis: i32,
    #[garde(custom(range(-100..=100)))]
    pub cha: i32,
}

impl Abilities {
    pub fn leadership(self) -> i32 {
        (self.int + self.wis).div_euclid(2)
    }
}

/// How an ability score becomes a modifier.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// The rulebook's table.
    #[default]
    Classic,
    /// (score - 10) / 2
    Modern,
}

impl Scale {
    pub fn modifier(self, raising: &Raising, score: i32) -> i32 {
        match self {
            Self::Modern => (score - 10).div_euclid(2),
            Self::Classic => {
                let steps = || raising.modifiers.iter();
                let reached = steps().filter(|(least, _)| *least <= score).max();
                reached
                    .or(steps().min())
                    .map_or(0, |(_, modifier)| *modifier)
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Won,
    Drew,
    Lost,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastBattle {
    pub enemy: String,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Commander {
    /// Empty for a garrison.
    #[garde(if(cond = !self.name.is_empty(), custom(line(MAX_LABEL))))]
    pub name: String,
    #[garde(inner(custom(line(MAX_DESCRIPTION))))]
    pub description: Option<String>,
    #[garde(dive)]
    pub abilities: Abilities,
    #[garde(custom(range(COUNT)))]
    pub renown: u32,
    /// A key of the rulebook's specialities.
    pub speciality: Option<String>,
    /// Oldest first.
    pub record: Vec<PastBattle>,
    /// The victor of each defeat that is not yet avenged.
    pub grudges: Vec<PieceId>,
    /// The armies that they have beaten, each of which stands for all its detachments too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(skip)]
    pub beaten: Vec<PieceId>,
}

#[derive(Deserialize)]
struct ArmyNames {
    given: Vec<String>,
    family: Vec<String>,
    colours: Vec<String>,
    hosts: Vec<String>,
}

static NAMES: LazyLock<ArmyNames> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/names.toml")).expect("data/ is valid")
});

fn pair(first: &[String], second: &[String], dice: &mut dyn Dice) -> String {
    let [first, second] = [first, second].map(|names| &names[dice.pick(names.len())]);
    format!("{first} {second}")
}

pub fn commander_name(dice: &mut dyn Dice) -> String {
    pair(&NAMES.given, &NAMES.family, dice)
}

pub fn army_name(dice: &mut dyn Dice) -> String {
    pair(&NAMES.colours, &NAMES.hosts, dice)
}
