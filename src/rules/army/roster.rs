//! Changing an army: recruiting, dismissing, choosing assets and resting.

use serde::{Deserialize, Serialize};

use super::{Army, MAX_GOLD, MAX_SPECIALISTS, MAX_UNITS, Troop, TroopKind, Unit};
use crate::book::Rulebook;
use crate::scaled;
use tercio_dice::{Dice, Rolled};
use tercio_text::thousands;

/// A split or a merge that fails keeps its cause in the army's diary, so these names are stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ArmyError {
    #[error(transparent)]
    Ambiguous(#[from] tercio_text::Ambiguous),
    #[error("There is no {what} called \"{typed}\".{suggestion} /rules lists them all.")]
    Unknown {
        what: String,
        typed: String,
        suggestion: String,
    },
    #[error("{0} is no count of units: use a whole number from 1 to {MAX_UNITS}.")]
    BadCount(String),
    #[error(
        "A number in that list has no name with it. Write it like this: 2 light infantry, 3 \
         tercios."
    )]
    LoneCount,
    #[error(
        "That count could be for the name before it or after it. Put commas between the kinds: 2 light infantry, 3 tercios."
    )]
    LooseCount,
    #[error("That list names nothing. Write it like this: 2 light infantry, 3 tercios.")]
    EmptyList,
    #[error("{what} costs {} gp; {} left. Choose fewer or cheaper troops.", thousands(*price), thousands(*left))]
    TooDear { what: String, price: i64, left: u32 },
    #[error(
        "An army needs at least one unit with a hit die: infantry or cavalry. Artillery and \
         specialists have none."
    )]
    NoHitDie,
    #[error(
        "An army can have at most {MAX_UNITS} soldier units and {MAX_SPECIALISTS} specialists."
    )]
    TooLarge,
    #[error("The army has {has} {name}, not {asked}.")]
    TooFew { name: String, has: u32, asked: u32 },
    #[error("{0} is no longer in this war's rules.")]
    Retired(String),
    #[error("An army can have {0} only once.")]
    AssetTwice(String),
    #[error(
        "Those assets cost {cost} Renown, and the commander has {renown}. Choose fewer, or win a \
         battle."
    )]
    NotRenowned { cost: u32, renown: u32 },
    #[error("The army has too little Health to be divided like that.")]
    TooWeakToSplit,
    #[error(
        "An objective is one line of up to {} characters, such as: raid a minor settlement.",
        crate::ranges::MAX_LABEL
    )]
    BadObjective,
}

/// A purchase, and the hit dice that came with it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Enlisted {
    pub troop: Troop,
    pub hit_dice: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rested {
    /// Absent for a full recovery.
    pub roll: Option<Rolled>,
    pub health: u32,
    pub morale: i32,
}

impl Army {
    pub fn count_of(&self, troop: &Troop) -> u32 {
        let is_alike = |unit: &&Unit| unit.kind == troop.key;
        match troop.kind {
            TroopKind::Soldier => self.units.iter().filter(is_alike).count() as u32,
            TroopKind::Specialist => self.specialists.get(&troop.key).copied().unwrap_or(0),
        }
    }

    /// The army's soldiers in the order of their units, then its specialists.
    pub fn troops(&self) -> Vec<Troop> {
        let kinds = self.units.chunk_by(|a, b| a.kind == b.kind);
        let soldiers =
            kinds.map(|units| Troop::new(TroopKind::Soldier, &units[0].kind, units.len() as u32));
        let specialist =
            |(key, count): (&String, &u32)| Troop::new(TroopKind::Specialist, key, *count);
        soldiers
            .chain(self.specialists.iter().map(specialist))
            .collect()
    }

    /// How many more of a kind the limits allow.
    pub fn room_for(&self, kind: TroopKind) -> u32 {
        match kind {
            TroopKind::Soldier => MAX_UNITS.saturating_sub(self.units.len() as u32),
            TroopKind::Specialist => {
                MAX_SPECIALISTS.saturating_sub(self.specialists.values().sum())
            }
        }
    }

    /// Whether these troops are on offer and there is room for them.
    pub(super) fn check_room(&self, rules: &Rulebook, troops: &[Troop]) -> Result<(), ArmyError> {
        if let Some(troop) = troops.iter().find(|troop| troop.is_retired(rules)) {
            return Err(ArmyError::Retired(troop.name(rules).to_owned()));
        }
        for kind in [TroopKind::Soldier, TroopKind::Specialist] {
            let asked = troops.iter().filter(|troop| troop.kind == kind);
            if asked.map(|troop| troop.count).sum::<u32>() > self.room_for(kind) {
                return Err(ArmyError::TooLarge);
            }
        }
        Ok(())
    }

    /// Buys all of `troops` from the treasury, or none.
    pub fn recruit(
        &mut self,
        rules: &Rulebook,
        troops: &[Troop],
        dice: &mut dyn Dice,
    ) -> Result<Vec<Enlisted>, ArmyError> {
        self.check_room(rules, troops)?;
        let price = troops
            .iter()
            .map(|troop| i64::from(troop.price(rules)) * i64::from(troop.count))
            .sum();
        if price > i64::from(self.treasury) {
            let what = match troops {
                [one] if one.count == 1 => one.name(rules).to_owned(),
                [one] => one.label(rules),
                _ => "That list".to_owned(),
            };
            let left = self.treasury;
            return Err(ArmyError::TooDear { what, price, left });
        }
        self.treasury -= price as u32;
        let enlist = |troop| self.enlist(rules, troop, dice);
        Ok(troops.iter().map(enlist).collect())
    }

    /// Adds troops without paying for them.
    pub fn enlist(&mut self, rules: &Rulebook, troop: &Troop, dice: &mut dyn Dice) -> Enlisted {
        let mut hit_dice = Vec::new();
        match troop.kind {
            TroopKind::Specialist => {
                *self.specialists.entry(troop.key.clone()).or_default() += troop.count
            }
            TroopKind::Soldier => {
                for _ in 0..troop.count {
                    let unit = self.spare_or_new_unit(rules, &troop.key, dice);
                    hit_dice.extend((unit.health > 0).then_some(unit.health));
                    self.health += unit.health;
                    self.max_health += unit.health;
                    self.add_unit(unit);
                }
            }
        }
        Enlisted {
            troop: troop.clone(),
            hit_dice,
        }
    }

    fn spare_or_new_unit(&mut self, rules: &Rulebook, kind: &str, dice: &mut dyn Dice) -> Unit {
        match self.spare_units.iter().rposition(|unit| unit.kind == kind) {
            Some(spare) => self.spare_units.remove(spare),
            None => Unit {
                kind: kind.to_owned(),
                health: rules.soldiers[kind]
                    .hit_die
                    .map_or(0, |sides| dice.die(sides)),
                disorder: 0,
            },
        }
    }

    /// Units of a kind stay together, so that their order on the card is their order in `dice`.
    pub(super) fn add_unit(&mut self, unit: Unit) {
        let last_alike = self.units.iter().rposition(|other| other.kind == unit.kind);
        self.units
            .insert(last_alike.map_or(self.units.len(), |last| last + 1), unit);
        self.forget_plan_by_hand();
    }

    /// Takes `troops` off the roster, the last recruited first, with their part of maximum Health.
    /// Returns the units and that part.
    pub(super) fn take_out(
        &mut self,
        rules: &Rulebook,
        troops: &[Troop],
    ) -> Result<(Vec<Unit>, u32), ArmyError> {
        let (mut units, mut specialists, mut taken) =
            (self.units.clone(), self.specialists.clone(), Vec::new());
        for troop in troops {
            let has = self.count_of(troop);
            if has < troop.count {
                return Err(ArmyError::TooFew {
                    name: troop.name(rules).to_owned(),
                    has,
                    asked: troop.count,
                });
            }
            if troop.kind == TroopKind::Specialist {
                specialists.insert(troop.key.clone(), has - troop.count);
            } else if let Some(last) = units.iter().rposition(|unit| unit.kind == troop.key) {
                taken.extend(units.drain(last + 1 - troop.count as usize..=last));
            }
        }
        let hit_dice = |units: &[Unit]| units.iter().map(|unit| unit.health).sum::<u32>();
        if hit_dice(&units) == 0 {
            return Err(ArmyError::NoHitDie);
        }
        // The maximum is the sum of the hit dice, unless a GM has set another.
        let kept = scaled(self.max_health, hit_dice(&units), hit_dice(&self.units));
        let part = self.max_health - kept;
        specialists.retain(|_, count| *count > 0);
        self.health = scaled(self.health, kept, self.max_health);
        (self.units, self.specialists, self.max_health) = (units, specialists, kept);
        self.forget_plan_by_hand();
        Ok((taken, part))
    }

    /// Returns the refund.
    pub fn dismiss(&mut self, rules: &Rulebook, troops: &[Troop]) -> Result<u32, ArmyError> {
        let (units, _) = self.take_out(rules, troops)?;
        if self.blooded {
            return Ok(0);
        }
        self.spare_units.extend(units.into_iter().rev());
        let mut refund = 0;
        for troop in troops {
            let paid = self.take_prices_paid(troop);
            refund +=
                paid.iter().sum::<u32>() + (troop.count - paid.len() as u32) * troop.price(rules);
        }
        self.treasury = (self.treasury + refund).min(MAX_GOLD);
        Ok(refund)
    }

    /// To be called with the old rules before new ones apply, so that a refund is what was paid.
    pub fn note_prices(&mut self, rules: &Rulebook) {
        for troop in self.troops().into_iter().filter(|_| !self.blooded) {
            let paid = self.prices_paid.entry(troop.key.clone()).or_default();
            paid.resize(troop.count as usize, troop.price(rules));
        }
    }

    /// What dismissing one unit of this kind would refund.
    pub fn refund(&self, rules: &Rulebook, troop: &Troop) -> u32 {
        let last = (self.count_of(troop) as usize).saturating_sub(1);
        let paid = self.prices_paid.get(&troop.key);
        paid.and_then(|paid| paid.get(last).copied())
            .unwrap_or_else(|| troop.price(rules))
    }

    /// The noted prices of the troops of this kind that have just been taken out.
    pub(super) fn take_prices_paid(&mut self, troop: &Troop) -> Vec<u32> {
        let left = self.count_of(troop) as usize;
        match self.prices_paid.get_mut(&troop.key) {
            Some(paid) => paid.split_off(left.min(paid.len())),
            None => Vec::new(),
        }
    }

    /// Marks the army's first battle or turn.
    pub fn take_the_field(&mut self) {
        (self.blooded, self.may_swap_assets) = (true, false);
        self.spare_units.clear();
        self.prices_paid.clear();
    }

    /// The Renown that the army's assets take up.
    pub fn assets_cost(&self, rules: &Rulebook) -> u32 {
        self.assets.iter().map(|key| rules.assets[key].renown).sum()
    }

    /// Replaces the army's assets. Those that stay still count as chosen before the new ones.
    pub fn choose_assets(&mut self, rules: &Rulebook, keys: &[String]) -> Result<(), ArmyError> {
        let mut new = keys.to_vec();
        new.retain(|key| !self.assets.contains(key));
        if let Some(key) = new.iter().find(|key| rules.assets[*key].retired) {
            return Err(ArmyError::Retired(rules.assets[key].name.clone()));
        }
        let cost = keys.iter().map(|key| rules.assets[key].renown).sum();
        let renown = self.commander.renown;
        if cost > renown {
            return Err(ArmyError::NotRenowned { cost, renown });
        }
        self.assets.retain(|key| keys.contains(key));
        self.assets.extend(new);
        Ok(())
    }

    /// Changes Renown, and returns the names of the assets that no longer fit.
    pub fn shift_renown(&mut self, rules: &Rulebook, by: i32) -> Vec<String> {
        self.commander.renown = self.commander.renown.saturating_add_signed(by);
        let mut lost = Vec::new();
        while self.assets_cost(rules) > self.commander.renown {
            lost.extend(self.assets.pop().map(|key| rules.assets[&key].name.clone()));
            self.may_swap_assets = true;
        }
        lost
    }

    /// A week's step of Morale toward its normal value.
    pub fn morale_step(&self, rules: &Rulebook) -> i32 {
        let step = rules.raising.rest_morale;
        (-self.morale_shift).clamp(-step, step)
    }

    pub fn rest_a_week(&mut self, rules: &Rulebook, dice: &mut dyn Dice) -> Rested {
        let roll = rules.raising.rest_health.roll(dice);
        let morale = self.morale_step(rules);
        self.shift_morale(rules, morale);
        Rested {
            health: self.heal(roll.total as u32),
            morale,
            roll: Some(roll),
        }
    }

    pub fn recover_fully(&mut self) -> Rested {
        Rested {
            roll: None,
            health: self.heal(self.max_health),
            morale: -std::mem::take(&mut self.morale_shift),
        }
    }

    /// A plan by hand names units by their place, which a change of roster moves.
    fn forget_plan_by_hand(&mut self) {
        if let Some(standing) = &mut self.plan {
            standing.forget_by_hand();
        }
    }
}
