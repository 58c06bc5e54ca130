//! Armies: what one is made of, and the values on its sheet.

mod commander;
mod detach;
mod difference;
mod loan;
mod objective;
mod raise;
mod roster;
#[cfg(test)]
pub(crate) mod tests;
mod troops;

use std::collections::BTreeMap;

use garde::Validate;
use serde::{Deserialize, Serialize};

pub use commander::{
    Abilities, Commander, MAX_DESCRIPTION, PastBattle, Scale, Verdict, army_name, commander_name,
};
pub use difference::{NamedCount, SheetLine};
pub use loan::Loan;
pub use objective::{Aim, Objective, Target};
pub use raise::{Raised, Recipe, raise};
pub use roster::{ArmyError, Enlisted, Rested};
pub use troops::{Troop, TroopKind, parse_assets, parse_speciality, parse_troops};

use super::book::{Effect, Entry, Rows, Rulebook, Soldier, Stance, Stat};
use super::field::{StandingPlan, WaitingDeed};
use crate::orders::MAX_DISORDER;
use crate::ranges::{GOLD, HEALTH, MAX_LABEL, MAX_LIST, SHIFT, items, line, range, values};
use tercio_ids::{PieceId, UserId};

pub const MAX_UNITS: u32 = 100;
/// Of all kinds together.
pub const MAX_SPECIALISTS: u32 = 30;
pub const MAX_GOLD: u32 = 10_000_000;

/// One soldier unit, which is a battalion in battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Unit {
    /// A key of [`Rulebook::soldiers`].
    #[garde(skip)]
    pub kind: String,
    /// What the unit's hit die rolled; 0 for a unit without a hit die.
    #[garde(custom(range(0..=100_000)))]
    pub health: u32,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[garde(custom(range(0..=MAX_DISORDER.into())))]
    pub disorder: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Army {
    pub id: PieceId,
    pub name: String,
    #[garde(dive)]
    pub player: Option<UserId>,
    #[garde(inner(custom(line(MAX_LABEL))))]
    pub faction: Option<String>,
    #[garde(inner(custom(line(MAX_LABEL))))]
    pub religion: Option<String>,
    #[garde(dive)]
    pub commander: Commander,
    #[garde(dive)]
    pub objective: Option<Objective>,
    #[garde(dive, custom(items(1..=MAX_UNITS as usize)))]
    pub units: Vec<Unit>,
    /// Keys and counts.
    #[garde(custom(few_specialists))]
    pub specialists: BTreeMap<String, u32>,
    /// Keys, in the order chosen.
    pub assets: Vec<String>,
    #[garde(custom(range(0..=self.max_health.into())))]
    pub health: u32,
    #[garde(custom(range(HEALTH)))]
    pub max_health: u32,
    /// How far Morale stands from its normal value.
    #[garde(custom(range(SHIFT)))]
    pub morale_shift: i32,
    #[garde(custom(range(HEALTH)))]
    pub supplies: u32,
    #[garde(custom(range(GOLD)))]
    pub treasury: u32,
    #[garde(custom(range(GOLD)))]
    pub stipend: u32,
    /// The army was short of gold on its last pay day, and so recruits nobody.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub unpaid: bool,
    /// What a GM added to each stat.
    #[garde(custom(values(range(SHIFT))))]
    pub adjustments: BTreeMap<Stat, i32>,
    /// The names of the values that were set by hand in place of a roll.
    #[garde(custom(items(0..=MAX_LIST)), inner(custom(line(MAX_LABEL))))]
    pub by_hand: Vec<String>,
    /// The army has seen a battle or a turn, so dismissing troops refunds nothing.
    pub blooded: bool,
    /// Units dismissed with a refund, whose hit dice go to the next recruits of their kind.
    #[garde(dive)]
    pub spare_units: Vec<Unit>,
    /// The army that this one was split from.
    pub origin: Option<PieceId>,
    #[garde(dive)]
    pub plan: Option<StandingPlan>,
    #[serde(skip_serializing_if = "crate::is_default")]
    #[garde(dive)]
    pub loan: Option<Loan>,
    /// The army was rolled for a player to fight, so attacking it needs no GM's consent.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub rolled_enemy: bool,
    /// The army has lost assets with its Renown, so the rest may be chosen afresh.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub may_swap_assets: bool,
    /// By key, what was paid for the troops that it had when the prices changed, oldest first.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub prices_paid: BTreeMap<String, Vec<u32>>,
    /// What characters have done against the army since its last battle. Only a GM knows.
    #[serde(skip_serializing_if = "crate::is_default")]
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub deeds: Vec<WaitingDeed>,
}

fn few_specialists(counts: &BTreeMap<String, u32>, _: &()) -> garde::Result {
    let all: u64 = counts.values().copied().map(u64::from).sum();
    range(0..=MAX_SPECIALISTS.into())(&all, &())
}

fn first_missing<'a, T>(
    keys: impl IntoIterator<Item = &'a String>,
    rows: &Rows<T>,
) -> Option<&'a String> {
    keys.into_iter().find(|key| !rows.contains_key(*key))
}

impl Army {
    /// Each unit's row in the soldier table.
    pub fn soldiers<'r>(&self, rules: &'r Rulebook) -> impl Iterator<Item = &'r Soldier> {
        self.units.iter().map(|unit| &rules.soldiers[&unit.kind])
    }

    /// The speciality, specialists and assets, each with the number of copies that take effect.
    pub fn entries<'r>(&self, rules: &'r Rulebook) -> impl Iterator<Item = (&'r Entry, u32)> {
        let speciality = self.commander.speciality.iter();
        let specialists = self.specialists.iter().map(|(key, count)| {
            let entry = &rules.specialists[key];
            (entry, entry.stack.unwrap_or(*count).min(*count))
        });
        let assets = self.assets.iter().map(|key| (&rules.assets[key], 1));
        speciality
            .map(|key| (&rules.specialities[key], 1))
            .chain(specialists)
            .chain(assets)
    }

    /// The name and share of each entry that has `effect`.
    pub fn sources<'r>(
        &self,
        rules: &'r Rulebook,
        effect: Effect,
    ) -> impl Iterator<Item = (&'r str, i32)> {
        self.entries(rules).filter_map(move |(entry, count)| {
            let amount = entry.effects.get(&effect)? * count as i32;
            Some((entry.name.as_str(), amount))
        })
    }

    pub fn bonus(&self, rules: &Rulebook, effect: Effect) -> i32 {
        self.sources(rules, effect).map(|(_, amount)| amount).sum()
    }

    /// What one unit of `soldier` adds to the army's Shock.
    pub fn unit_shock(&self, rules: &Rulebook, soldier: &Soldier) -> u32 {
        (soldier.shock + self.bonus(rules, Effect::ShockPerUnit)).max(0) as u32
    }

    /// The value on the sheet. For Morale it is the normal value; [`Self::morale`] is today's.
    pub fn stat(&self, rules: &Rulebook, stat: Stat) -> u32 {
        let least = match stat {
            Stat::Mobility => rules.raising.least_mobility,
            _ => 0,
        };
        self.unbounded(rules, stat).max(least) as u32
    }

    fn unbounded(&self, rules: &Rulebook, stat: Stat) -> i32 {
        let (raising, abilities) = (&rules.raising, self.commander.abilities);
        let units = |value: &dyn Fn(&Soldier) -> i32| self.soldiers(rules).map(value).sum::<i32>();
        let own = match stat {
            Stat::Leadership => raising.base_leadership + abilities.leadership(),
            Stat::Morale => {
                raising.base_morale + abilities.cha + self.bonus(rules, Effect::FriendlyMorale)
            }
            Stat::Mobility => raising.base_mobility + units(&|soldier| soldier.mobility),
            Stat::Skirmish => units(&|soldier| soldier.skirmish),
            Stat::Shock => units(&|soldier| self.unit_shock(rules, soldier) as i32),
            Stat::Siege => units(&|soldier| soldier.siege),
        };
        own + self.bonus(rules, stat.effect()) + self.adjustments.get(&stat).unwrap_or(&0)
    }

    /// Makes the sheet show `value`, by an adjustment that outlasts changes to the roster.
    pub fn set_stat(&mut self, rules: &Rulebook, stat: Stat, value: u32) {
        self.adjustments.remove(&stat);
        let adjustment = value as i32 - self.unbounded(rules, stat);
        if adjustment != 0 {
            self.adjustments.insert(stat, adjustment);
        }
    }

    pub fn morale(&self, rules: &Rulebook) -> u32 {
        self.stat(rules, Stat::Morale)
            .saturating_add_signed(self.morale_shift)
    }

    /// A stat as the sheet has it today, which for Morale may not be its normal value.
    pub fn current(&self, rules: &Rulebook, stat: Stat) -> u32 {
        match stat {
            Stat::Morale => self.morale(rules),
            _ => self.stat(rules, stat),
        }
    }

    pub fn shift_morale(&mut self, rules: &Rulebook, by: i32) {
        let normal = self.stat(rules, Stat::Morale) as i32;
        let shift = self.morale_shift.max(-normal) + by;
        self.morale_shift = shift.clamp(-normal, rules.raising.morale_headroom);
    }

    /// The monthly pay.
    pub fn cost(&self, rules: &Rulebook) -> u32 {
        let specialists = self.specialists.iter();
        let specialists = specialists.map(|(key, count)| rules.specialists[key].gp * count);
        self.soldiers(rules)
            .map(|soldier| soldier.gp)
            .chain(specialists)
            .sum()
    }

    /// Supplies eaten in a month.
    pub fn supply_cost(&self, rules: &Rulebook) -> u32 {
        let change = self.bonus(rules, Effect::SupplyPerUnit);
        let eats = |usual: u32| usual.saturating_add_signed(change).max(usual.min(1));
        self.soldiers(rules).map(|one| eats(one.supply)).sum()
    }

    /// Whole weeks that the army's Supplies last; `None` if it eats nothing.
    pub fn weeks_of_supply(&self, rules: &Rulebook) -> Option<u32> {
        (self.supplies * super::WEEKS_PER_MONTH).checked_div(self.supply_cost(rules))
    }

    pub fn headcount(&self, rules: &Rulebook) -> u32 {
        self.health
            .saturating_mul(rules.raising.soldiers_per_health)
    }

    /// A band is too small to besiege or take a place.
    pub fn is_band(&self, rules: &Rulebook) -> bool {
        self.headcount(rules) <= rules.raising.band
    }

    /// The name and disorder of each unit that has any.
    pub fn disordered(&self, rules: &Rulebook) -> impl Iterator<Item = (String, u32)> {
        let disorder = self.units.iter().map(|unit| unit.disorder);
        self.unit_names(rules)
            .into_iter()
            .zip(disorder)
            .filter(|(_, disorder)| *disorder > 0)
    }

    pub fn is_destroyed(&self) -> bool {
        self.health == 0
    }

    /// Returns the Health gained.
    pub fn heal(&mut self, amount: u32) -> u32 {
        let gained = amount.min(self.max_health - self.health);
        self.health += gained;
        gained
    }

    /// The part of a loss that the army's Chirurgeons make good.
    pub fn healed_share(&self, rules: &Rulebook, lost: u32) -> u32 {
        let percent = self.bonus(rules, Effect::HealingPercent).clamp(0, 100);
        super::percent_of(lost, percent as u32)
    }

    /// The key of something that the army has and that `rules` lack.
    pub fn missing_from(&self, rules: &Rulebook) -> Option<&String> {
        let units = self.units.iter().chain(&self.spare_units);
        first_missing(units.map(|unit| &unit.kind), &rules.soldiers)
            .or(first_missing(self.specialists.keys(), &rules.specialists))
            .or(first_missing(
                &self.commander.speciality,
                &rules.specialities,
            ))
            .or(first_missing(&self.assets, &rules.assets))
    }

    /// The stance that its commander leans to. An army with a player has none.
    pub fn temperament(&self, rules: &Rulebook) -> Option<Stance> {
        let speciality = self.commander.speciality.as_ref()?;
        let stance = rules.battle.temperaments.get(speciality)?;
        self.player.is_none().then_some(*stance)
    }

    /// The same for all parts of an army that was split.
    pub fn family(&self) -> PieceId {
        self.origin.unwrap_or(self.id)
    }

    /// "Heavy Infantry 2", or only "Light Cavalry" for the one of its kind.
    pub fn unit_names(&self, rules: &Rulebook) -> Vec<String> {
        let name = |(index, unit): (usize, &Unit)| {
            let alike =
                |units: &[Unit]| units.iter().filter(|other| other.kind == unit.kind).count();
            let name = &rules.soldiers[&unit.kind].name;
            match alike(&self.units) {
                1 => name.clone(),
                _ => format!("{name} {}", alike(&self.units[..=index])),
            }
        };
        self.units.iter().enumerate().map(name).collect()
    }
}
