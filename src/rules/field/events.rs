//! What happens in a battle, as data. `part` is an index into [`super::FieldBattle::parts`], and
//! every pair is the attacker's value and then the defender's.

use super::{Consequences, Fate, Modifier, Outcome, Side, Tally};
use crate::book::{Mishap, Stance};
use crate::orders::{Orders, Pool};
use tercio_dice::{Dice, Rolled};

#[derive(Debug, Clone, PartialEq)]
pub enum FieldEvent {
    Ambush {
        victim: Side,
        roll: u32,
        chances: u32,
        noticed: bool,
    },
    Tonic {
        part: usize,
        roll: u32,
        modifier: Modifier,
    },
    Mishap {
        part: usize,
        source: String,
        roll: MishapRoll,
    },
    Round(u32),
    /// `by_plan`: no player assigned them.
    Orders {
        part: usize,
        orders: Orders,
        by_plan: bool,
        tally: Tally,
    },
    /// An army's stance beat that of the largest enemy, and earned so many Shock dice.
    BetterStance {
        part: usize,
        stance: Stance,
        against: Option<Stance>,
        /// The stances were the same, and the ground decided.
        by_ground: bool,
        dice: u32,
    },
    Surprised {
        part: usize,
    },
    /// `disordered` holds the part and unit of each point of disorder dealt.
    Skirmish {
        pools: [Pool; 2],
        disordered: Vec<(usize, usize)>,
    },
    /// The Shock roll that a re-roll threw away.
    Reroll {
        part: usize,
        first: Pool,
    },
    Shock {
        dice: [ShockDice; 2],
        pools: [Pool; 2],
        winner: Option<Side>,
    },
    Damage {
        part: usize,
        amount: u32,
        health: u32,
    },
    BreakTest {
        part: usize,
        faces: Vec<u32>,
        wounds: u32,
        weariness: u32,
        /// Of those three.
        total: u32,
        morale: u32,
        routed: bool,
    },
    Left {
        part: usize,
        fate: Fate,
    },
    Pursuit {
        fleeing: Side,
        /// Those of that side who flee.
        parts: Vec<usize>,
        pools: [Pool; 2],
        /// The unanswered Shock roll against those who withdraw. `None` after a rout.
        blow: Option<(ShockDice, Pool)>,
        damage: u32,
    },
    Ended(Outcome),
    Aftermath {
        part: usize,
        consequences: Consequences,
    },
}

/// How a side's Shock roll came to its size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShockDice {
    /// Shock and attack orders, scaled.
    pub strength: u32,
    pub doubled: bool,
    pub formed: u32,
    pub skirmish_lead: u32,
    pub earthworks: u32,
    pub walls: u32,
    /// The sum of those four, within its cap.
    pub taken: u32,
    /// What the better stance adds after that.
    pub stance: u32,
}

impl ShockDice {
    pub fn full(&self) -> u32 {
        self.strength << u32::from(self.doubled)
    }

    pub fn rolled(&self) -> u32 {
        self.full() - self.taken + self.stance
    }

    pub fn against(&self) -> u32 {
        self.formed + self.skirmish_lead + self.earthworks + self.walls
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct MishapRoll {
    pub d100: u32,
    pub percent: u32,
    pub damage: Option<Rolled>,
}

impl MishapRoll {
    pub fn roll(mishap: &Mishap, dice: &mut (impl Dice + ?Sized)) -> Self {
        let d100 = dice.die(100);
        let damage = mishap.damage.as_ref().filter(|_| d100 <= mishap.percent);
        Self {
            d100,
            percent: mishap.percent,
            damage: damage.map(|damage| damage.roll(dice)),
        }
    }

    pub fn struck(&self) -> bool {
        self.d100 <= self.percent
    }

    pub fn health_lost(&self) -> u32 {
        self.damage.as_ref().map_or(0, |damage| damage.total as u32)
    }
}
