//! A character's own attacks, and the use of one.

use std::fmt;

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::round::MassEngine;
use super::{BONUS, Damage, Group, MAX_BONUS, MassError, MassEvent, MassFight, in_range};
use crate::ranges::{MAX_LABEL, line, range};
use tercio_dice::{Dice, Formula, RollRequest, Rolled};
use tercio_text::clip;

/// Of one character.
pub const MAX_ATTACKS: usize = 10;
const MOST_DAMAGE: i64 = 1_000_000;
/// As much as a button shows on a phone.
const LONGEST_NAME: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edge {
    #[default]
    Neither,
    Advantage,
    Disadvantage,
}

impl Edge {
    /// The d20 that counts, and the one that does not.
    pub(super) fn d20(self, dice: &mut (impl Dice + ?Sized)) -> (u32, Option<u32>) {
        let first = dice.die(20);
        if self == Self::Neither {
            return (first, None);
        }
        let second = dice.die(20);
        if (first >= second) == (self == Self::Advantage) {
            (first, Some(second))
        } else {
            (second, Some(first))
        }
    }

    fn sign(self) -> i64 {
        match self {
            Self::Neither => 0,
            Self::Advantage => 1,
            Self::Disadvantage => -1,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum AttackEffect {
    /// This roll must reach the armour class.
    Hit(#[garde(skip)] Formula),
    /// The target saves for half, against this difficulty.
    Save(#[garde(custom(range(BONUS)))] i32),
    Sure,
    Heal,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct NamedAttack {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    #[garde(dive)]
    pub effect: AttackEffect,
    #[garde(skip)]
    pub damage: Formula,
}

/// Its numbers, without its name.
impl fmt::Display for NamedAttack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let damage = &self.damage;
        match &self.effect {
            AttackEffect::Hit(roll) => write!(f, "{roll} for {damage}"),
            AttackEffect::Save(difficulty) => write!(f, "{damage}, half on a save of {difficulty}"),
            AttackEffect::Sure => write!(f, "{damage}, with no roll to hit"),
            AttackEffect::Heal => write!(f, "heals {damage}"),
        }
    }
}

impl NamedAttack {
    pub(super) fn names_healing(name: &str) -> bool {
        let name = name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| ["heal", "heals", "healing", "cure"].contains(&word))
            || ["second wind", "lay on hands"]
                .iter()
                .any(|phrase| name.contains(phrase))
    }

    fn new(name: &str, effect: AttackEffect, damage: Formula) -> Result<Self, MassError> {
        in_range("Damage", damage.max(), 0, MOST_DAMAGE)?;
        let name = name.replace(char::is_control, " ");
        Ok(Self {
            name: clip(
                Some(name.trim())
                    .filter(|it| !it.is_empty())
                    .unwrap_or("Attack"),
                LONGEST_NAME,
            ),
            effect: if Self::names_healing(&name) {
                AttackEffect::Heal
            } else {
                effect
            },
            damage,
        })
    }

    /// From a stat line.
    pub(super) fn written(
        name: &str,
        bonus: Option<i32>,
        damage: Formula,
        difficulty: Option<i32>,
    ) -> Result<Self, MassError> {
        let effect = match (difficulty, bonus) {
            (Some(dc), _) => AttackEffect::Save(in_range("A difficulty", dc, 1, MAX_BONUS)?),
            (None, Some(bonus)) => {
                let roll = format!(
                    "1d20{:+}",
                    in_range("Attack", bonus, -MAX_BONUS, MAX_BONUS)?
                );
                AttackEffect::Hit(roll.parse().expect("a d20 and a bonus are a formula"))
            }
            (None, None) => AttackEffect::Sure,
        };
        Self::new(name, effect, damage)
    }

    /// Its bonus and damage, if a group's stats can hold them.
    pub fn as_stats(&self) -> Option<(i32, Damage)> {
        let AttackEffect::Hit(roll) = &self.effect else {
            return None;
        };
        let bonus = i32::try_from(roll.min() - 1)
            .ok()
            .filter(|_| roll.max() - roll.min() == 19)?;
        Some((bonus, self.damage.to_string().parse().ok()?))
    }

    /// From a saved roll: `d20+5; 1d8+3`, or damage alone.
    pub fn saved(name: &str, roll: &str) -> Option<Self> {
        let request = RollRequest::from_saved(roll).ok()?;
        let sums: Vec<Formula> = request
            .rolls()
            .iter()
            .map(Formula::of)
            .collect::<Option<_>>()?;
        let (effect, damage) = match &sums[..] {
            [roll, damage] if roll.is_check() && roll.max().max(-roll.min()) <= MOST_DAMAGE => {
                (AttackEffect::Hit(roll.clone()), damage)
            }
            [damage] => (AttackEffect::Sure, damage),
            _ => return None,
        };
        Self::new(name, effect, damage.clone())
            .ok()
            .filter(|_| !damage.is_check())
    }
}

/// What came of a character's attack.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttackUse {
    pub by: String,
    pub attack: String,
    pub target: String,
    /// With the natural face of its d20.
    pub to_hit: Option<(Rolled, Option<u32>)>,
    /// `None` on a miss.
    pub damage: Option<Rolled>,
    /// After any save, and to each member who was caught.
    pub dealt: u64,
    pub caught: Option<u32>,
    pub fallen: u32,
}

impl MassFight {
    /// The groups that an attack, or with none the group's own, can be used on.
    pub fn targets(&self, by: usize, attack: Option<&NamedAttack>) -> Vec<usize> {
        let own = &self.groups[by];
        let heals = attack.is_some_and(|attack| attack.effect == AttackEffect::Heal);
        let fits = |at: &usize| {
            let other = &self.groups[*at];
            if heals {
                other.side == own.side && other.is_single() && other.pool < other.began.0
            } else {
                other.side != own.side && other.has_a_turn()
            }
        };
        (0..self.groups.len()).filter(fits).collect()
    }
}

impl Group {
    /// What a saved character uses in a run of rounds: their first weapon, or else their first
    /// attack that does damage.
    pub(super) fn usual_attack(&self) -> Option<&NamedAttack> {
        let hurts =
            |attack: &&NamedAttack| attack.effect != AttackEffect::Heal && attack.damage.max() > 0;
        let is_spell = |attack: &&NamedAttack| !matches!(attack.effect, AttackEffect::Hit(_));
        self.attacks.iter().filter(hurts).min_by_key(is_spell)
    }
}

impl<D: Dice + ?Sized> MassEngine<'_, D> {
    /// A natural 20 hits and doubles the dice, and a natural 1 misses. An attack that allows a save
    /// may catch the members of a swarm in an `area`.
    pub fn use_attack(
        &mut self,
        [by, target]: [usize; 2],
        attack: &NamedAttack,
        edge: Edge,
        area: Option<u32>,
    ) {
        let (to_hit, difficulty) = match &attack.effect {
            AttackEffect::Hit(roll) => {
                let (mut rolled, natural) = roll.roll_check(edge.sign(), self.dice);
                rolled.total += i64::from(self.fight.groups[by].profile.attack);
                (Some((rolled, natural)), None)
            }
            AttackEffect::Save(difficulty) => (None, Some(*difficulty)),
            AttackEffect::Sure | AttackEffect::Heal => (None, None),
        };
        let foe = &self.fight.groups[target];
        let is_only_named = foe.is_only_named();
        let area = area.filter(|_| difficulty.is_some() && !foe.is_single());
        let damage = match &to_hit {
            Some((_, Some(20))) => Some(attack.damage.roll_critical(self.dice)),
            Some((_, Some(1))) => None,
            Some((rolled, _)) if rolled.total < foe.profile.ac.into() && !is_only_named => None,
            _ => Some(attack.damage.roll(self.dice)),
        };
        let saved = difficulty.is_some_and(|dc| !is_only_named && self.save(target, None, dc));
        let total = damage
            .as_ref()
            .map_or(0, |rolled| rolled.total.max(0).unsigned_abs());
        let dealt = if saved { total / 2 } else { total };
        let (caught, in_all) = self.fight.groups[target].caught_in(area, dealt);
        self.effort += 2 + attack.damage.max().unsigned_abs();
        self.hurt(target, in_all, |fight, fallen| {
            MassEvent::Used(Box::new(AttackUse {
                by: fight.groups[by].name.clone(),
                attack: attack.name.clone(),
                target: fight.groups[target].name.clone(),
                to_hit,
                damage,
                dealt,
                caught,
                fallen,
            }))
        });
    }
}
