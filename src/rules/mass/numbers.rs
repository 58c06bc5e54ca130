//! The `[mass]` part of the rulebook, and the ranges within which it is safe to play.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Damage, Deed, HitDice, MAX_BONUS, MAX_HP, MAX_MARKS, MAX_MEMBERS, Size};
use crate::book::{Problem, Stat, ranges, require, within};

const DIE: RangeInclusive<i64> = 1..=100;
const MEMBERS: RangeInclusive<i64> = 1..=MAX_MEMBERS as i64;
const BONUS: RangeInclusive<i64> = -MAX_BONUS as i64..=MAX_BONUS as i64;

/// Declares tables that a GM can download, edit and upload.
macro_rules! tables {
    ($($name:ident { $($field:ident: $kind:ty),+ $(,)? })+) => {$(
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $(pub $field: $kind),+ }
    )+};
}

// Each field is explained in data/mass.toml.
tables! {
    MassRules {
        initiative_die: u32, save_difficulty: i32, armour_sum: i32,
        member: Member, swarm: Swarm, war_roll: WarRoll, attention: AttentionBonus,
        creature: Creature, sizes: BTreeMap<Size, SizeRow>, deeds: Deeds, army: Conversion,
    }
    Member { hit_die: u32, ac: i32, most_attack: i32, damage: Damage, save: i32 }
    Swarm { members_per_bonus: u32 }
    WarRoll {
        sides_per_hit_die: u32, chain: Vec<u32>, long_chain: Vec<u32>,
        advantage_die: u32, numbers_ratio: u32, chart: Vec<Vec<u32>>,
    }
    AttentionBonus { low: i32, some: i32, high: i32 }
    Creature { attack: i32, damage: Damage, ac: i32, save: i32, condition: Damage }
    SizeRow { hp: u32, members: u32 }
    Deeds { scout_saves: i32, sleep_damage: Damage, leader_attack: i32, field: BTreeMap<Deed, FieldDeed> }
    FieldDeed { stat: Stat, amount: i32 }
    Conversion {
        shock_per_hit_die: u32, multiplier: u32, advantages: Vec<ArmyAdvantage>,
        attack: Vec<Share>, ac: Vec<Share>, save: Vec<Share>, damage: Vec<DamageStep>,
    }
    ArmyAdvantage { name: String, stat: Stat, least: u32 }
    Share { stat: Stat, from: i32, per: i32 }
    DamageStep { shock: u32, damage: Damage }
}

impl WarRoll {
    pub fn dice_chain(&self, long: bool) -> &[u32] {
        if long { &self.long_chain } else { &self.chain }
    }

    pub fn die(&self, hd: HitDice, long: bool) -> u32 {
        let (chain, most) = (
            self.dice_chain(long),
            hd.hundredths * self.sides_per_hit_die / 100,
        );
        *chain
            .iter()
            .rfind(|sides| **sides <= most)
            .unwrap_or(&chain[0])
    }

    /// The members that the lower total loses.
    pub fn loss(&self, higher: u32, lower: u32) -> u32 {
        let row = self.chart.get(higher as usize - 1);
        let cell = row.and_then(|row| row.get(lower as usize - 1));
        cell.copied()
            .filter(|_| higher > lower)
            .unwrap_or(higher - lower)
    }
}

impl MassRules {
    pub fn size_of(&self, members: u32) -> Size {
        let holding = self.sizes.iter().find(|(_, row)| members <= row.members);
        holding.map_or(Size::Gigantic, |(size, _)| *size)
    }

    pub fn validate(&self) -> Result<(), Problem> {
        let (member, war_roll, army, deeds) =
            (&self.member, &self.war_roll, &self.army, &self.deeds);
        let (attention, creature) = (&self.attention, &self.creature);
        ranges!("mass", self; initiative_die => DIE; save_difficulty, armour_sum => BONUS;);
        ranges!("mass.member", member; hit_die => DIE;);
        ranges!("mass.swarm", self.swarm; members_per_bonus => MEMBERS;);
        ranges!("mass.war_roll", war_roll;
            sides_per_hit_die, advantage_die => DIE;
            numbers_ratio => 2..=1_000;
        );
        ranges!("mass.army", army; shock_per_hit_die => DIE; multiplier => MEMBERS;);
        each("war_roll.chart", war_roll.chart.concat(), 0..=1_000)?;
        for row in self.sizes.values() {
            ranges!("mass.sizes", row; hp => 1..=MAX_HP.into(); members => MEMBERS;);
        }
        let shares = || army.attack.iter().chain(&army.ac).chain(&army.save);
        for share in shares() {
            ranges!("mass.army", share; per => 1..=100; from => BONUS;);
        }
        bonuses("member", [member.ac, member.most_attack, member.save])?;
        bonuses("attention", [attention.low, attention.some, attention.high])?;
        bonuses("creature", [creature.attack, creature.ac, creature.save])?;
        bonuses("deeds", [deeds.scout_saves, deeds.leader_attack])?;
        let amounts = deeds.field.values().map(|deed| deed.amount);
        each("deeds.field", amounts, -20..=20)?;
        chain("war_roll.chain", &war_roll.chain)?;
        chain("war_roll.long_chain", &war_roll.long_chain)?;
        let has_all = self.sizes.len() == Size::VARIANTS.len();
        require(has_all, "mass.sizes", "needs all five sizes")?;
        let has_all = deeds.field.len() == Deed::ALL.len();
        require(has_all, "mass.deeds.field", "needs all four deeds")?;
        let are_few = shares().count() <= 30;
        require(are_few, "mass.army", "may draw on at most 30 stats")?;
        let named =
            |advantage: &ArmyAdvantage| (1..=40).contains(&advantage.name.trim().chars().count());
        let fitting = army.advantages.len() <= MAX_MARKS && army.advantages.iter().all(named);
        let complaint = format!("holds at most {MAX_MARKS}, with names of 1 to 40 characters");
        require(fitting, "mass.army.advantages", &complaint)
    }
}

fn each(
    path: &str,
    values: impl IntoIterator<Item: Into<i64>>,
    range: RangeInclusive<i64>,
) -> Result<(), Problem> {
    let path = format!("mass.{path}");
    let mut values = values.into_iter();
    values.try_for_each(|value| within(&path, value, range.clone()))
}

fn bonuses(path: &str, values: impl IntoIterator<Item = i32>) -> Result<(), Problem> {
    each(path, values, BONUS)
}

fn chain(path: &str, dice: &[u32]) -> Result<(), Problem> {
    each(path, dice.iter().copied(), 2..=100)?;
    let rise = !dice.is_empty() && dice.is_sorted_by(|a, b| a < b);
    let complaint = "must list dice from the smallest up";
    require(rise, format!("mass.{path}"), complaint)
}
