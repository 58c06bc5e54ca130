//! Splitting an army in two, and merging two into one.

use std::cmp::Reverse;

use super::{Army, ArmyError, Commander, Loan, MAX_GOLD, Troop, TroopKind};
use crate::book::Rulebook;
use crate::share_of;
use tercio_ids::PieceId;

impl Army {
    /// Detaches `troops` under a plain officer, with their share of Health, Supplies, gold and stipend.
    pub fn split(
        &mut self,
        rules: &Rulebook,
        troops: &[Troop],
        id: PieceId,
        name: String,
        officer: String,
    ) -> Result<Army, ArmyError> {
        let mut rest = self.clone();
        let (units, max_health) = rest.take_out(rules, troops)?;
        if units.iter().all(|unit| unit.health == 0) {
            return Err(ArmyError::NoHitDie);
        }
        let specialists = troops
            .iter()
            .filter(|troop| troop.kind == TroopKind::Specialist)
            .map(|troop| (troop.key.clone(), troop.count));
        let mut part = Army {
            id,
            name,
            player: self.player,
            faction: self.faction.clone(),
            religion: self.religion.clone(),
            commander: Commander {
                name: officer,
                ..Commander::default()
            },
            objective: self.objective.clone(),
            units,
            specialists: specialists.collect(),
            health: self.health - rest.health,
            max_health,
            blooded: self.blooded,
            unpaid: self.unpaid,
            origin: Some(self.family()),
            by_hand: self.by_hand.clone(),
            ..Army::default()
        };
        if part.is_destroyed() {
            return Err(ArmyError::TooWeakToSplit);
        }
        part.shift_morale(rules, self.morale_shift);
        let eats = part.supply_cost(rules);
        part.supplies = share_of(self.supplies, eats, eats + rest.supply_cost(rules));
        part.treasury = share_of(self.treasury, part.cost(rules), self.cost(rules));
        part.stipend = share_of(self.stipend, part.cost(rules), self.cost(rules));
        part.loan = (rest.loan.as_mut()).map(|loan| loan.split(rules, &part, self));
        for troop in troops {
            let paid = rest.take_prices_paid(troop);
            if !paid.is_empty() {
                part.prices_paid.insert(troop.key.clone(), paid);
            }
        }
        rest.supplies -= part.supplies;
        rest.treasury -= part.treasury;
        rest.stipend -= part.stipend;
        *self = rest;
        Ok(part)
    }

    /// Whether this army's commander leads when it merges with `other`: a general before a
    /// detachment's officer, then the more renowned, then the older army.
    pub fn outranks(&self, other: &Army) -> bool {
        let rank = |army: &Army| {
            (
                army.origin.is_none(),
                army.commander.renown,
                Reverse(army.id),
            )
        };
        rank(self) > rank(other)
    }

    /// Takes in `junior`, whose commander and assets leave.
    pub fn merge(&mut self, rules: &Rulebook, junior: &Army) -> Result<(), ArmyError> {
        if junior.units.len() as u32 > self.room_for(TroopKind::Soldier)
            || junior.specialists.values().sum::<u32>() > self.room_for(TroopKind::Specialist)
        {
            return Err(ArmyError::TooLarge);
        }
        let weighted = |army: &Army| army.morale_shift * army.health as i32;
        let health = self.health + junior.health;
        let shift = (weighted(self) + weighted(junior)).div_euclid(health.max(1) as i32);
        for unit in &junior.units {
            self.add_unit(unit.clone());
        }
        for (key, count) in &junior.specialists {
            *self.specialists.entry(key.clone()).or_default() += count;
        }
        self.health = health;
        self.max_health += junior.max_health;
        self.supplies += junior.supplies;
        self.treasury = (self.treasury + junior.treasury).min(MAX_GOLD);
        self.stipend = (self.stipend + junior.stipend).min(MAX_GOLD);
        self.unpaid |= junior.unpaid;
        self.deeds.extend(&junior.deeds);
        self.spare_units.extend(junior.spare_units.iter().cloned());
        for (key, paid) in &junior.prices_paid {
            let own = self.prices_paid.entry(key.clone()).or_default();
            own.extend(paid);
        }
        for mark in &junior.by_hand {
            if !self.by_hand.contains(mark) {
                self.by_hand.push(mark.clone());
            }
        }
        self.loan = Loan::merged(self.loan, junior.loan);
        self.shift_morale(rules, shift - self.morale_shift);
        if self.blooded || junior.blooded {
            self.take_the_field();
        }
        Ok(())
    }
}
