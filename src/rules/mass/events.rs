//! What happened in a fight, with every die, for the cards and the log.

use super::{AttackUse, DamageRoll, Deed, SideCondition, Stats};
use crate::field::Side;
use tercio_dice::Rolled;
use tercio_ids::UserId;

/// A group's part in one War Roll.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WarDice {
    pub name: String,
    pub player: Option<UserId>,
    pub sides: u32,
    /// The group's own die, and then a die for each advantage.
    pub faces: Vec<u32>,
}

impl WarDice {
    pub fn total(&self) -> u32 {
        self.faces.iter().sum()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attack {
    pub by: String,
    pub player: Option<UserId>,
    pub target: String,
    pub face: u32,
    pub bonus: i32,
    pub ac: i32,
    /// The other d20 of advantage or disadvantage.
    pub dropped: Option<u32>,
    pub is_critical: bool,
    /// `None` on a miss.
    pub damage: Option<DamageRoll>,
    /// The attacker's share of the damage, where it is one of several parts of a force.
    pub share: Option<u64>,
    pub fallen: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SaveRoll {
    pub name: String,
    pub threat: Option<String>,
    pub face: u32,
    pub bonus: i32,
    pub needed: i32,
}

impl SaveRoll {
    pub fn made(&self) -> bool {
        self.face as i32 + self.bonus >= self.needed
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MassEvent {
    Round(u32),
    Initiative {
        name: String,
        face: u32,
        bonus: i32,
    },
    /// A character's hit dice, which are their health in HD damage.
    Health {
        name: String,
        rolled: DamageRoll,
    },
    /// The attacker's dice and the defender's. A roll with no loser is a Clash.
    WarRoll {
        dice: [WarDice; 2],
        loser: Option<Side>,
        fallen: u32,
    },
    Attack(Attack),
    Used(Box<AttackUse>),
    Healed {
        name: String,
        rolled: Rolled,
        gained: u64,
        revived: bool,
    },
    Morale {
        name: String,
        faces: [u32; 2],
        score: u32,
    },
    /// The stats that are new.
    Changed {
        name: String,
        stats: Box<Stats>,
    },
    /// A condition of one group, with the rounds that it lasts.
    Marked {
        name: String,
        condition: String,
        rounds: Option<u32>,
    },
    Unmarked {
        name: String,
        condition: String,
    },
    Returned(String),
    /// The group has ended its turn without an attack.
    Passed(String),
    /// This group's turn has come.
    Turn(String),
    Save(SaveRoll),
    /// Hunger, weather or a night without sleep.
    Suffered {
        name: String,
        cause: String,
        rolled: DamageRoll,
        fallen: u32,
    },
    /// A character's damage: as rolled, after any save, and as it came off the pool.
    Struck {
        name: String,
        rolled: Rolled,
        each: u64,
        caught: Option<u32>,
        dealt: u64,
        fallen: u32,
    },
    Waded(String),
    Luck {
        face: u32,
        attention: i32,
        luck: i32,
        enemies: u32,
    },
    Charisma {
        face: u32,
        charisma: i32,
        allies: u32,
    },
    Rejoined {
        name: String,
        survivors: u32,
    },
    Deed {
        deed: Deed,
        side: Side,
    },
    Advantage {
        name: String,
        side: Side,
        won: bool,
    },
    Condition {
        condition: SideCondition,
        lifted: bool,
    },
    Multiplied(u32),
    Aimed {
        name: String,
        target: String,
    },
    Withdrew(String),
    Fell {
        name: String,
        character: bool,
    },
}
