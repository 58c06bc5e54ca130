//! The `[mass]` part of the rulebook, and the ranges within which it is safe to play.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Damage, Deed, HitDice, MAX_BONUS, MAX_HP, MAX_MARKS, MAX_MEMBERS, Size};
use crate::rules::book::{Problem, Stat, within};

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
        let cell = self
            .chart
            .get(higher as usize - 1)
            .and_then(|row| row.get(lower as usize - 1));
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
        let Self {
            member,
            war_roll,
            attention,
            creature,
            deeds,
            army,
            ..
        } = self;
        let shares = || army.attack.iter().chain(&army.ac).chain(&army.save);
        each("initiative_die", [self.initiative_die], 1, 100)?;
        each("member.hit_die", [member.hit_die], 1, 100)?;
        each(
            "swarm.members_per_bonus",
            [self.swarm.members_per_bonus],
            1,
            MAX_MEMBERS,
        )?;
        each(
            "war_roll.sides_per_hit_die",
            [war_roll.sides_per_hit_die],
            1,
            100,
        )?;
        each("war_roll.advantage_die", [war_roll.advantage_die], 1, 100)?;
        each("war_roll.numbers_ratio", [war_roll.numbers_ratio], 2, 1_000)?;
        each(
            "war_roll.chart",
            war_roll.chart.iter().flatten().copied(),
            0,
            1_000,
        )?;
        each("sizes.hp", self.sizes.values().map(|row| row.hp), 1, MAX_HP)?;
        each(
            "sizes.members",
            self.sizes.values().map(|row| row.members),
            1,
            MAX_MEMBERS,
        )?;
        each("army.shock_per_hit_die", [army.shock_per_hit_die], 1, 100)?;
        each("army.multiplier", [army.multiplier], 1, MAX_MEMBERS)?;
        each("army.per", shares().map(|share| share.per), 1, 100)?;
        bonuses("army.from", shares().map(|share| share.from))?;
        bonuses("save_difficulty", [self.save_difficulty])?;
        bonuses("armour_sum", [self.armour_sum])?;
        bonuses("member", [member.ac, member.most_attack, member.save])?;
        bonuses("attention", [attention.low, attention.some, attention.high])?;
        bonuses("creature", [creature.attack, creature.ac, creature.save])?;
        bonuses("deeds", [deeds.scout_saves, deeds.leader_attack])?;
        each(
            "deeds.field",
            deeds.field.values().map(|deed| deed.amount),
            -20,
            20,
        )?;
        chain("war_roll.chain", &war_roll.chain)?;
        chain("war_roll.long_chain", &war_roll.long_chain)?;
        require(
            "sizes",
            self.sizes.len() == Size::ALL.len(),
            "needs all five sizes",
        )?;
        require(
            "deeds.field",
            deeds.field.len() == Deed::ALL.len(),
            "needs all four deeds",
        )?;
        require(
            "army",
            shares().count() <= 30,
            "may draw on at most 30 stats",
        )?;
        let named =
            |advantage: &ArmyAdvantage| (1..=40).contains(&advantage.name.trim().chars().count());
        let fitting = army.advantages.len() <= MAX_MARKS && army.advantages.iter().all(named);
        require(
            "army.advantages",
            fitting,
            &format!("holds at most {MAX_MARKS}, with names of 1 to 40 characters"),
        )
    }
}

fn each<T: Copy + Into<i64>>(
    path: &str,
    values: impl IntoIterator<Item = T>,
    least: T,
    most: T,
) -> Result<(), Problem> {
    values
        .into_iter()
        .try_for_each(|value| within(&format!("mass.{path}"), value, least.into()..=most.into()))
}

fn bonuses(path: &str, values: impl IntoIterator<Item = i32>) -> Result<(), Problem> {
    each(path, values, -MAX_BONUS, MAX_BONUS)
}

fn chain(path: &str, dice: &[u32]) -> Result<(), Problem> {
    each(path, dice.iter().copied(), 2, 100)?;
    require(
        path,
        !dice.is_empty() && dice.is_sorted_by(|a, b| a < b),
        "must list dice from the smallest up",
    )
}

fn require(path: &str, holds: bool, complaint: &str) -> Result<(), Problem> {
    holds
        .then_some(())
        .ok_or_else(|| Problem::new(format!("mass.{path}"), complaint))
}
