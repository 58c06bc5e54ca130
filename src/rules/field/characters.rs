//! What characters do to a field battle: their deeds, and wading in.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{FieldBattle, Modifier, Side};
use crate::army::Army;
use crate::book::{Problem, Rulebook, Stat, ranges, within};
use crate::mass::Deed;
use crate::ranges::{COUNT, MAX_LABEL, line, range};
use tercio_ids::PieceId;

pub const MAX_WADERS: usize = 8;
/// The most that deeds of one kind add up to.
const MAX_DEED: i32 = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WadingNumbers {
    pub enemies_per_shock: u32,
    pub most_shock: u32,
    pub morale: i32,
}

impl WadingNumbers {
    pub fn validate(&self) -> Result<(), Problem> {
        ranges!("battle.wading", self; enemies_per_shock => 1..=100; most_shock, morale => 0..=20;);
        Ok(())
    }
}

/// A deed against an army, which waits for that army's next battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct WaitingDeed {
    #[garde(skip)]
    pub deed: Deed,
    #[garde(custom(range(COUNT)))]
    pub week: u32,
}

impl WaitingDeed {
    /// The last turn whose battles it counts in.
    pub fn last_turn(self, rules: &Rulebook) -> u32 {
        self.week + rules.campaign.party.deed_weeks - 1
    }
}

/// A character who has waded in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Wader {
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    /// The army from which the enemies came.
    #[garde(skip)]
    pub foe: PieceId,
    /// Those in the melee. With none, the melee is over.
    #[garde(custom(range(COUNT)))]
    pub enemies: u32,
    #[garde(custom(range(COUNT)))]
    pub allies: u32,
}

impl FieldBattle {
    /// Counts a deed that was done against one part. Returns the modifiers that it leaves, none if
    /// the deed counts already.
    pub fn count_deed(
        &mut self,
        rules: &Rulebook,
        against: usize,
        deed: Deed,
    ) -> Vec<(PieceId, Modifier)> {
        let side = deed.falls_on(self.parts[against].side.enemy());
        let mut left = Vec::new();
        for (index, part) in self.parts.iter_mut().enumerate() {
            let is_struck = part.side == side && (deed == Deed::Scout || index == against);
            if !is_struck || part.fate.is_some() {
                continue;
            }
            let mut new = deed.modifier(&rules.mass);
            if let Some(old) = part.modifiers.iter().find(|old| old.is_like(&new)) {
                if !deed.can_repeat() {
                    continue;
                }
                new.amount = (new.amount + old.amount).clamp(-MAX_DEED, MAX_DEED);
            }
            part.put_modifier(new.clone());
            left.push((part.army, new));
        }
        left
    }

    /// Whether characters brought a modifier about.
    pub fn is_feat(&self, modifier: &Modifier) -> bool {
        Deed::ALL.iter().any(|deed| deed.name() == modifier.name)
            || self.waders.iter().any(|wader| wader.name == modifier.name)
    }

    fn largest(&self, armies: &[Army], side: Side) -> PieceId {
        let parts = self.parts.iter().zip(armies);
        let standing = parts.filter(|(part, _)| part.side == side && part.fate.is_none());
        let largest = standing.max_by_key(|(_, army)| army.health);
        largest.expect("both sides of an open battle stand").1.id
    }

    /// The `enemies` who turn on a character are missed in the enemy's line while the melee lasts.
    pub fn wade(
        &mut self,
        rules: &Rulebook,
        armies: &[Army],
        (name, side): (&str, Side),
        [allies, enemies]: [u32; 2],
    ) -> Vec<(PieceId, Modifier)> {
        let foe = self.largest(armies, side.enemy());
        self.waders.push(Wader {
            name: name.to_owned(),
            foe,
            enemies,
            allies,
        });
        let change = if enemies == 0 {
            let own = self.largest(armies, side);
            (own, Stat::Morale, rules.battle.wading.morale)
        } else {
            (foe, Stat::Shock, -shock_of(rules, enemies))
        };
        self.credit(name, &[change])
    }

    /// The enemies who survive a melee go back to their line.
    pub fn end_melee(
        &mut self,
        rules: &Rulebook,
        wader: usize,
        survivors: u32,
    ) -> Vec<(PieceId, Modifier)> {
        let slain = std::mem::take(&mut self.waders[wader].enemies) - survivors;
        let Wader { name, foe, .. } = self.waders[wader].clone();
        let dismay = rules.battle.wading.morale * i32::from(survivors == 0);
        let shock = (foe, Stat::Shock, -shock_of(rules, slain));
        self.credit(&name, &[shock, (foe, Stat::Morale, -dismay)])
    }

    /// Sets modifiers in a character's name. Returns those that are not 0.
    fn credit(&mut self, name: &str, changes: &[(PieceId, Stat, i32)]) -> Vec<(PieceId, Modifier)> {
        let mut left = Vec::new();
        for &(army, stat, amount) in changes {
            let name = name.to_owned();
            let modifier = Modifier { name, stat, amount };
            for part in self.parts.iter_mut().filter(|part| part.army == army) {
                part.put_modifier(modifier.clone());
            }
            left.extend((amount != 0).then_some((army, modifier)));
        }
        left
    }
}

fn shock_of(rules: &Rulebook, enemies: u32) -> i32 {
    let numbers = &rules.battle.wading;
    let shock = enemies.div_ceil(numbers.enemies_per_shock);
    shock.min(numbers.most_shock) as i32
}
