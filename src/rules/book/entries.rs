//! The rows of the army tables, and the effects that they can have.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::Display;

use tercio_dice::Formula;
use tercio_text::{fold, lowered};

/// A table by key, in the order of its file.
pub type Rows<T> = IndexMap<String, T>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    Leadership,
    Morale,
    Mobility,
    Skirmish,
    Shock,
    Siege,
}

impl Stat {
    pub const ALL: [Self; 6] = [
        Self::Leadership,
        Self::Morale,
        Self::Mobility,
        Self::Skirmish,
        Self::Shock,
        Self::Siege,
    ];

    pub fn effect(self) -> Effect {
        match self {
            Self::Leadership => Effect::Leadership,
            Self::Morale => Effect::Morale,
            Self::Mobility => Effect::Mobility,
            Self::Skirmish => Effect::Skirmish,
            Self::Shock => Effect::Shock,
            Self::Siege => Effect::Siege,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Leadership,
    Morale,
    Mobility,
    Skirmish,
    Shock,
    Siege,
    FriendlyMorale,
    EnemyMorale,
    MoraleAgainstOtherReligion,
    ShockPerUnit,
    SupplyPerUnit,
    HealingPercent,
    TerrainReliefPercent,
    ShockRerolls,
    Mines,
    /// Chances in six, beyond the usual.
    NoticeAmbush,
    RevengeRenown,
    /// A bonus to one stat, picked by d4 as a battle opens.
    Tonic,
    ForageBoons,
    LootBoons,
    ParleyBoons,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    Infantry,
    Cavalry,
    Artillery,
}

/// How an army fights a round: the order that it gives most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Charge,
    Hold,
    Fire,
}

impl Stance {
    /// In the order of every array that holds a value for each stance.
    pub const ALL: [Self; 3] = [Self::Charge, Self::Hold, Self::Fire];

    /// The stance that this one beats.
    pub fn beats(self) -> Self {
        match self {
            Self::Hold => Self::Charge,
            Self::Charge => Self::Fire,
            Self::Fire => Self::Hold,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Soldier {
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub arm: Arm,
    #[serde(default)]
    pub skirmish: i32,
    #[serde(default)]
    pub shock: i32,
    #[serde(default)]
    pub siege: i32,
    #[serde(default)]
    pub mobility: i32,
    pub gp: u32,
    pub supply: u32,
    pub hit_die: Option<u32>,
    #[serde(default)]
    pub sight: u32,
    #[serde(default)]
    pub retired: bool,
}

impl Soldier {
    /// The stance that it is made for. This follows from its arm and stats, so that the soldiers
    /// of house rules have one too.
    pub fn made_for(&self) -> Option<Stance> {
        match self.arm {
            Arm::Cavalry => Some(Stance::Charge),
            Arm::Artillery => Some(Stance::Fire),
            Arm::Infantry => (self.shock > self.skirmish).then_some(Stance::Hold),
        }
    }
}

/// A specialist, a speciality or an asset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub gp: u32,
    #[serde(default)]
    pub renown: u32,
    /// How many count; all, if absent.
    pub stack: Option<u32>,
    #[serde(default)]
    pub effects: IndexMap<Effect, i32>,
    pub mishap: Option<Mishap>,
    /// What we added to the published entry.
    pub house: Option<String>,
    #[serde(default)]
    pub retired: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    Battle,
    Shock,
    /// A mishap here also costs the week's progress.
    Siege,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mishap {
    pub when: Moment,
    pub percent: u32,
    pub damage: Option<Formula>,
    #[serde(default)]
    pub doubles_enemy: bool,
}

/// A row that players call by name.
pub trait Named {
    fn name(&self) -> &str;
    fn aliases(&self) -> &[String];
    /// Whether house rules removed the row. No army can gain it, but those that have it keep it.
    fn retired(&self) -> bool;
    fn into_retired(self) -> Self;

    fn names(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases().iter().map(String::as_str);
        [self.name()].into_iter().chain(aliases)
    }
}

macro_rules! named {
    ($($row:ty),*) => {$(
        impl Named for $row {
            fn name(&self) -> &str {
                &self.name
            }

            fn aliases(&self) -> &[String] {
                &self.aliases
            }

            fn retired(&self) -> bool {
                self.retired
            }

            fn into_retired(self) -> Self {
                Self { retired: true, ..self }
            }
        }
    )*};
}
named!(Soldier, Entry);

/// The rows that can still be had.
pub fn offered<T: Named>(table: &Rows<T>) -> impl Iterator<Item = (&String, &T)> {
    table.iter().filter(|(_, row)| !row.retired())
}

/// The row with this name or alias, in any case and number. One on offer wins over a retired one.
pub fn find<'a, T: Named>(table: &'a Rows<T>, typed: &str) -> Option<(&'a String, &'a T)> {
    let sought = stem(&fold(typed));
    // Stemming is the costly part, and the first letter rules out most names.
    let starts_alike = |name: &&str| {
        let initial = name.chars().next().filter(char::is_ascii_alphanumeric);
        initial.is_none_or(|initial| sought.starts_with(initial.to_ascii_lowercase()))
    };
    let is_it = |row: &T| {
        row.names()
            .filter(starts_alike)
            .any(|name| stem(&fold(name)) == sought)
    };
    let has_its_accents = |row: &T| row.names().any(|name| stem(name) == stem(typed));
    let matches = table.iter().filter(|(_, row)| is_it(row));
    matches.min_by_key(|(_, row)| (!has_its_accents(row), row.retired()))
}

/// A name without case, punctuation or plurals.
pub(super) fn stem(name: &str) -> String {
    let singular = |word: &str| match word.strip_suffix("ies") {
        Some(root) => format!("{root}y"),
        None => word.trim_end_matches('s').to_owned(),
    };
    let name = lowered(name);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.map(singular).join("")
}
