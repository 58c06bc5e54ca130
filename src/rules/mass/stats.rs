//! The values of a stat line, and the profile that fills their gaps from the rulebook.

use std::collections::BTreeMap;
use std::fmt;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{IntoStaticStr, VariantArray};

use super::{Armour, BONUS, MAX_BONUS, MAX_HP, MAX_POOL, MassError, MassRules, RuleSet, in_range};
use crate::ranges::{range, values};
use tercio_text::thousands;

/// Such as `3`, `1/2`, `2+1` or `2d6`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct HitDice {
    pub hundredths: u32,
    pub sides: Option<u32>,
    /// Hit points added to the roll.
    pub bonus: i32,
}

impl HitDice {
    pub const ONE: Self = Self {
        hundredths: 100,
        sides: None,
        bonus: 0,
    };

    fn average(self, usual_sides: u32) -> u32 {
        let rolled = self.hundredths * (self.sides.unwrap_or(usual_sides) + 1) / 200;
        rolled.saturating_add_signed(self.bonus).max(1)
    }
}

impl fmt::Display for HitDice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", f64::from(self.hundredths) / 100.0)?;
        self.sides.map_or(Ok(()), |sides| write!(f, "d{sides}"))?;
        write_bonus(f, self.bonus)
    }
}

/// Dice of one kind and a bonus, so that a die can be added or made smaller. Flat damage is d1s.
#[derive(Debug, Clone, Copy, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Damage {
    pub dice: u32,
    pub sides: u32,
    pub bonus: i32,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&thousands(self.dice))?;
        // Without its die, `2d1-5` would read back as a range.
        if self.sides > 1 || self.bonus != 0 {
            write!(f, "d{}", self.sides)?;
        }
        write_bonus(f, self.bonus)
    }
}

fn write_bonus(f: &mut fmt::Formatter, bonus: i32) -> fmt::Result {
    if bonus == 0 {
        Ok(())
    } else {
        write!(f, "{bonus:+}")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Save {
    /// Added to a d20, which must reach the difficulty.
    Bonus(i32),
    /// What the d20 itself must reach.
    Target(i32),
}

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bonus(bonus) => write!(f, "{bonus:+}"),
            Self::Target(target) => write!(f, "{target} or more"),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saves {
    pub usual: Option<Save>,
    /// Saves by the name of the threat that each is against, in lower case.
    pub ready: BTreeMap<String, Save>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    Medium,
    Large,
    Huge,
    Gigantic,
}

impl Size {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What is known of one member.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub hd: Option<HitDice>,
    pub hp: Option<u32>,
    /// Ascending.
    pub ac: Option<i32>,
    pub attack: Option<i32>,
    pub damage: Option<Damage>,
    pub saves: Saves,
    pub initiative: Option<i32>,
    pub size: Option<Size>,
    /// What 2d6 must not exceed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub morale: Option<u32>,
}

/// The stats that a fight uses, with no gaps.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Profile {
    #[garde(skip)]
    pub hd: HitDice,
    #[garde(custom(range(1..=MAX_POOL)))]
    pub hp: u32,
    #[garde(custom(range(BONUS)))]
    pub ac: i32,
    #[garde(custom(range(BONUS)))]
    pub attack: i32,
    #[garde(skip)]
    pub damage: Damage,
    #[garde(custom(stored_save))]
    pub save: Save,
    #[garde(custom(values(stored_save)))]
    pub ready: BTreeMap<String, Save>,
    /// Added to every save.
    #[garde(custom(range(BONUS)))]
    pub forewarned: i32,
    #[garde(custom(range(BONUS)))]
    pub initiative: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(skip)]
    pub morale: Option<u32>,
}

fn stored_save((Save::Bonus(number) | Save::Target(number)): &Save, _: &()) -> garde::Result {
    range(BONUS)(number, &())
}

impl Stats {
    /// These stats, with those of `older` in their gaps.
    pub fn over(self, older: Self) -> Self {
        let mut ready = older.saves.ready;
        ready.extend(self.saves.ready);
        Self {
            hd: self.hd.or(older.hd),
            hp: self.hp.or(older.hp),
            ac: self.ac.or(older.ac),
            attack: self.attack.or(older.attack),
            damage: self.damage.or(older.damage),
            saves: Saves {
                usual: self.saves.usual.or(older.saves.usual),
                ready,
            },
            initiative: self.initiative.or(older.initiative),
            size: self.size.or(older.size),
            morale: self.morale.or(older.morale),
        }
    }

    /// As a stat line that reads back the same.
    pub fn line(&self, armour: Armour) -> String {
        let ready = self
            .saves
            .ready
            .iter()
            .map(|(threat, save)| format!("{threat} {save}"));
        let usual = self.saves.usual.iter().map(Save::to_string);
        let saves = usual.chain(ready).join(", ");
        let parts = [
            self.hd.map(|hd| format!("HD {hd}")),
            self.hp.map(|hp| format!("HP {hp}")),
            self.ac.map(|ac| format!("AC {}", armour.convert(ac))),
            self.attack.map(|bonus| format!("Attack {bonus:+}")),
            self.damage.map(|damage| format!("Damage {damage}")),
            self.initiative.map(|bonus| format!("Init {bonus:+}")),
            self.morale.map(|score| format!("Morale {score}")),
            self.size.map(|size| format!("Size {}", size.name())),
            (!saves.is_empty()).then(|| format!("Save {saves}")),
        ];
        parts.into_iter().flatten().join(", ")
    }

    pub fn check(&self) -> Result<(), MassError> {
        const MAX_THREATS: i64 = 8;
        in_range("Hit points", self.hp.unwrap_or(1), 1, MAX_HP)?;
        let threats = self.saves.ready.len() as i64;
        in_range("The number of named saves", threats, 0, MAX_THREATS)?;
        let saves = self.saves.usual.iter().chain(self.saves.ready.values());
        let saves =
            saves.map(|(Save::Bonus(number) | Save::Target(number))| ("A save", Some(*number)));
        let bonuses = [
            ("Armour class", self.ac),
            ("Attack", self.attack),
            ("Initiative", self.initiative),
        ];
        for (what, bonus) in bonuses.into_iter().chain(saves) {
            in_range(what, bonus.unwrap_or(0), -MAX_BONUS, MAX_BONUS)?;
        }
        Ok(())
    }

    pub fn profile(&self, numbers: &MassRules, rules: RuleSet) -> Profile {
        let (member, creature) = (&numbers.member, &numbers.creature);
        let hd = self.hd.unwrap_or(HitDice::ONE);
        let (ac, attack, damage, save) = match rules {
            RuleSet::Creature => (creature.ac, creature.attack, creature.damage, creature.save),
            _ => (
                member.ac,
                member.most_attack.min(hd.hundredths as i32 / 100),
                member.damage,
                member.save,
            ),
        };
        Profile {
            hd,
            hp: self.hp.unwrap_or(hd.average(member.hit_die)),
            ac: self.ac.unwrap_or(ac),
            attack: self.attack.unwrap_or(attack),
            damage: self.damage.unwrap_or(damage),
            save: self.saves.usual.unwrap_or(Save::Bonus(save)),
            ready: self.saves.ready.clone(),
            forewarned: 0,
            initiative: self.initiative.unwrap_or(0),
            morale: self.morale,
        }
    }

    /// The names of the stats that were given and that `rules` make no use of.
    pub fn unused(&self, rules: RuleSet) -> Vec<&'static str> {
        let unused = self
            .uses(rules)
            .into_iter()
            .filter(|(_, is_given, is_used)| *is_given && !is_used);
        // A swarm without hit points has those of its hit dice.
        let names = unused.map(|(name, ..)| name);
        names
            .filter(|name| *name != "HD" || rules != RuleSet::Swarm)
            .collect()
    }

    /// Each stat's name, whether it is given, and whether `rules` need it.
    fn uses(&self, rules: RuleSet) -> [(&'static str, bool, bool); 6] {
        let attacks = rules != RuleSet::WarRoll;
        [
            ("HD", self.hd.is_some(), rules == RuleSet::Hd || !attacks),
            ("HP", self.hp.is_some(), rules == RuleSet::Swarm),
            ("size", self.size.is_some(), rules == RuleSet::Creature),
            ("AC", self.ac.is_some(), attacks),
            ("attack", self.attack.is_some(), attacks),
            ("damage", self.damage.is_some(), attacks),
        ]
    }

    /// Whether any of the stats that an attack roll needs is given.
    pub fn has_arms(&self) -> bool {
        self.ac.is_some() || self.attack.is_some() || self.damage.is_some()
    }

    /// The names of the stats that `rules` use and the rulebook has to supply.
    pub fn gaps(&self, rules: RuleSet) -> Vec<&'static str> {
        let uses = self.uses(rules).into_iter();
        let gaps = uses.filter(|(_, is_given, is_used)| !is_given && *is_used);
        gaps.map(|(name, ..)| name).collect()
    }
}
