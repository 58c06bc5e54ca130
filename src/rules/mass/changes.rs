//! Changes to one group in the middle of a fight: healing, new stats, leaving and coming back.

use super::{Group, MassError, MassEvent, MassFight, Nerve, RuleSet, Saves, Stats};
use tercio_dice::{Dice, Formula};

impl MassFight {
    /// Whether a group's pool is made of its members' own hit points.
    fn has_hit_points(&self, group: &Group) -> bool {
        group.is_character() || self.terms.rules == RuleSet::Swarm
    }

    /// Heals up to what the group began with, and revives it if it is down.
    pub fn heal(
        &mut self,
        index: usize,
        amount: &Formula,
        dice: &mut dyn Dice,
    ) -> Result<MassEvent, MassError> {
        let group = &mut self.groups[index];
        let name = group.name.clone();
        if group.is_only_named() {
            return Err(MassError::NoHealth(name));
        } else if self.terms.rules == RuleSet::WarRoll && !group.is_character() {
            return Err(MassError::NoHealing);
        } else if group.pool >= group.began.0 {
            return Err(MassError::Unhurt(name));
        }
        let rolled = amount.roll(dice);
        let gained = rolled
            .total
            .max(0)
            .unsigned_abs()
            .min(group.began.0 - group.pool);
        let revived = group.pool == 0 && gained > 0;
        group.pool += gained;
        Ok(MassEvent::Healed {
            name,
            rolled,
            gained,
            revived,
        })
    }

    /// The stats of a group that [`Self::change`] can change.
    pub fn stats_of(&self, index: usize) -> Stats {
        let group = &self.groups[index];
        let (profile, is_armed) = (&group.profile, !group.by_hand);
        let has_defences = !group.is_only_named();
        Stats {
            hp: (has_defences && self.has_hit_points(group)).then_some(group.worth.0 as u32),
            ac: has_defences.then_some(profile.ac),
            attack: (is_armed || !group.attacks.is_empty()).then_some(profile.attack),
            damage: is_armed.then_some(profile.damage),
            saves: Saves {
                usual: has_defences.then_some(profile.save),
                ready: profile.ready.clone(),
            },
            morale: profile.morale,
            ..Stats::default()
        }
    }

    /// Gives a group those of `stats` that are new to it. Its wounds stay.
    pub fn change(&mut self, index: usize, stats: &Stats) -> Result<MassEvent, MassError> {
        fn fresh<T: PartialEq>(new: Option<T>, old: Option<T>) -> Option<T> {
            new.filter(|new| old.as_ref() != Some(new))
        }
        let old = self.stats_of(index);
        let mut ready = stats.saves.ready.clone();
        ready.retain(|threat, save| old.saves.ready.get(threat) != Some(&*save));
        let new = Stats {
            hp: fresh(stats.hp, old.hp),
            ac: fresh(stats.ac, old.ac),
            attack: fresh(stats.attack, old.attack),
            damage: fresh(stats.damage, old.damage),
            saves: Saves {
                usual: fresh(stats.saves.usual, old.saves.usual),
                ready,
            },
            morale: fresh(stats.morale, old.morale),
            ..Stats::default()
        };
        if new == Stats::default() {
            return Err(MassError::Unchanged);
        }
        new.clone().over(old).check()?;
        let has_hit_points = self.has_hit_points(&self.groups[index]);
        let group = &mut self.groups[index];
        if let Some(hp) = new.hp {
            if !has_hit_points {
                return Err(MassError::FixedHealth(group.name.clone()));
            }
            let whole = u64::from(hp) * u64::from(group.began.1);
            if group.pool > 0 || group.is_only_named() {
                group.pool = whole.saturating_sub(group.began.0 - group.pool).max(1);
            }
            (group.began.0, group.worth, group.profile.hp) = (whole, (hp.into(), 1), hp);
        }
        group.by_hand &= new.damage.is_none() || !group.attacks.is_empty();
        let profile = &mut group.profile;
        profile.ac = new.ac.unwrap_or(profile.ac);
        profile.attack = new.attack.unwrap_or(profile.attack);
        profile.damage = new.damage.unwrap_or(profile.damage);
        profile.save = new.saves.usual.unwrap_or(profile.save);
        profile.ready.extend(new.saves.ready.clone());
        profile.morale = new.morale.or(profile.morale);
        Ok(MassEvent::Changed {
            name: group.name.clone(),
            stats: Box::new(new),
        })
    }

    /// Takes a group out of the fight, or brings it back.
    pub fn set_out(&mut self, index: usize, is_out: bool) -> Result<MassEvent, MassError> {
        let group = &mut self.groups[index];
        let name = group.name.clone();
        match (std::mem::replace(&mut group.withdrawn, is_out), is_out) {
            (true, true) => Err(MassError::AlreadyOut),
            (false, false) => Err(MassError::AlreadyIn(name)),
            (false, true) => Ok(MassEvent::Withdrew(name)),
            (true, false) => {
                group.nerve = group.nerve.min(Nerve::HeldAtHalf);
                Ok(MassEvent::Returned(name))
            }
        }
    }
}
