//! Quick mass combat for the creatures of any game: Swarm War, HD damage, War Roll and armies as
//! creatures. A [`Force`] is kept between fights, and takes part in a [`MassFight`] as a [`Group`].

mod army;
mod attack;
mod band;
mod changes;
mod characters;
mod deeds;
mod events;
mod fight;
mod force;
mod forecast;
mod group;
mod morale;
mod numbers;
mod pool;
mod round;
mod statline;
mod stats;
#[cfg(test)]
mod tests;
mod turns;
mod wading;

use serde::{Deserialize, Serialize};

pub use attack::{AttackEffect, AttackUse, Edge, MAX_ATTACKS, NamedAttack};
pub use band::MAX_BAND;
pub use characters::{Blow, Character};
pub use deeds::Deed;
pub use events::{Attack, MassEvent, SaveRoll, WarDice};
pub use fight::{Advantage, FightTerms, MassFight, SideCondition};
pub use force::Force;
pub use forecast::MassForecast;
pub use group::{Group, Source};
pub use morale::Nerve;
pub use numbers::MassRules;
pub use pool::{DamageRoll, Faces};
pub use round::MassRounds;
pub use statline::{Armour, Remarks, StatLine};
pub use stats::{Damage, HitDice, Profile, Save, Saves, Size, Stats};
pub use turns::{Initiative, TimedCondition};
pub use wading::{Attention, Checks, Melee};

use tercio_text::thousands;

pub const MAX_MEMBERS: u32 = 1_000_000;
pub const MAX_HP: u32 = 10_000;
/// In a stored fight. A War Roll of a million a side takes millions of rounds.
pub const MAX_STORED_ROUNDS: i64 = 4_000_000_000;
/// The hit points of a stored group.
const MAX_POOL: i64 = MAX_MEMBERS as i64 * 10 * MAX_HP as i64;
/// Of a stored bonus or target number.
const BONUS: std::ops::RangeInclusive<i64> = -10_000..=10_000;
pub const MAX_HIT_DICE: u32 = 100;
/// The furthest from zero of an armour class, or of an attack, save or damage bonus.
pub const MAX_BONUS: i32 = 100;
/// Groups and characters in one fight, on both sides together.
pub const MAX_GROUPS: usize = 20;
/// The same, in a fight that is taken turn by turn.
pub const MAX_IN_ORDER: usize = 30;
/// Advantages on one side of a fight, and likewise conditions.
pub const MAX_MARKS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleSet {
    Swarm,
    Hd,
    WarRoll,
    Creature,
}

impl RuleSet {
    pub const ALL: [Self; 4] = [Self::Swarm, Self::Hd, Self::WarRoll, Self::Creature];

    pub fn name(self) -> &'static str {
        match self {
            Self::Swarm => "Swarm War",
            Self::Hd => "HD damage",
            Self::WarRoll => "War Roll",
            Self::Creature => "Armies as creatures",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MassError {
    #[error("I cannot read \"{0}\". Stats look like 5HD, HP 3, AC 11, +1, 1d6, Save +1.")]
    Unreadable(String),
    #[error("I cannot read \"{text}\" as {what}. Try {example}.")]
    Misread {
        text: String,
        what: &'static str,
        example: &'static str,
    },
    #[error("Join groups with \"and\", as in \"100 snakes 5HD and 20 bats 1HD\".")]
    Unjoined,
    #[error(
        "Is \"{0}\" another group? If so, give it its HD or HP. If it belongs to the group before, join it with \"or\"."
    )]
    GroupOrNot(String),
    #[error(
        "Is the last number of \"{0}\" added to the dice, or an attack bonus? Leave out the space before it to add it, or put a comma there."
    )]
    LooseBonus(String),
    #[error("Stats are one member's, and not the total of a group. Divide them by the count.")]
    Totals,
    #[error(
        "Are those the stats of each member, or of all {count} as one swarm? If of each, add the word \"each\". If of the swarm, give one member's: {}HD {hd}, and its attack and damage without the swarm's bonus.",
        .hp.map_or(String::new(), |hp| format!("HP {hp}, "))
    )]
    SwarmOrMember {
        count: u32,
        hd: HitDice,
        hp: Option<u32>,
    },
    #[error("{0} is given twice, with different values.")]
    Twice(&'static str),
    #[error("{what} must be from {} to {}, not {}.", thousands(*.least), thousands(*.most), thousands(*.found))]
    OutOfRange {
        what: &'static str,
        found: i64,
        least: i64,
        most: i64,
    },
    #[error("Say how many there are, as in \"100 snakes 5HD\".")]
    NoCount,
    #[error("Begin with a name, as in \"4 goblins AC 15, HP 7, +4, 1d6+2\".")]
    NoName,
    #[error("{0} has nobody left to fight.")]
    Empty(String),
    #[error("{name} has {}, so a part is from 1 to {}.", thousands(*.members), thousands(.members - 1))]
    BadPart { name: String, members: u32 },
    #[error("{0} is too small to split.")]
    TooSmall(String),
    #[error("{0} and {1} have different stats, so they cannot be one force.")]
    Unlike(String, String),
    #[error("This fight holds at most {0} groups and characters.")]
    Crowded(usize),
    #[error("{0} has no hit points here. The Manage button can give them some.")]
    NoHealth(String),
    #[error("These rules give {0} no hit points of its own to change. Leave out HP.")]
    FixedHealth(String),
    #[error("{0} has lost no hit points.")]
    Unhurt(String),
    #[error("A War Roll's fallen do not come back.")]
    NoHealing,
    #[error("That changes nothing. Give a new HP, AC, attack, damage, save or morale.")]
    Unchanged,
    #[error("A side or a group has at most {MAX_MARKS} {0}.")]
    TooManyMarks(&'static str),
    #[error("{0} is already in this fight.")]
    AlreadyIn(String),
    #[error("{0} already counts in this fight.")]
    AlreadyDone(String),
    #[error("There is no {what} called {name} here. There is: {known}.")]
    Unknown {
        what: &'static str,
        name: String,
        known: String,
    },
    #[error(transparent)]
    Ambiguous(#[from] tercio_text::Ambiguous),
    #[error("Say which {what}: {known}.")]
    Which { what: &'static str, known: String },
    #[error("There is no {0} here.")]
    Lacking(&'static str),
    #[error("{what} belongs to a War Roll, and this fight is by {}.", .rules.name())]
    WarRollOnly { what: &'static str, rules: RuleSet },
    #[error("A character enters a War Roll by wading in: /battle wade.")]
    MustWade,
    #[error("{0} is a Pike & Shotte army, which fights by the field, war-roll or creature rules.")]
    ArmyCannot(String),
    #[error("{0} is no enemy that {1} can reach.")]
    OutOfReach(String, String),
    #[error("Nothing is left to roll until the fight at the table is settled: /battle rejoin.")]
    WaitingOnTable,
    #[error("That force has already left the fight.")]
    AlreadyOut,
    #[error("The enemy's damage die is as small as it gets.")]
    SmallestDie,
}

/// Refuses a number past a limit, by name.
pub fn in_range<T: Copy + Into<i64> + TryFrom<i64>>(
    what: &'static str,
    found: impl Into<i64>,
    least: T,
    most: T,
) -> Result<T, MassError> {
    let (found, least, most) = (found.into(), least.into(), most.into());
    let fitting = T::try_from(found)
        .ok()
        .filter(|_| (least..=most).contains(&found));
    fitting.ok_or(MassError::OutOfRange {
        what,
        found,
        least,
        most,
    })
}
