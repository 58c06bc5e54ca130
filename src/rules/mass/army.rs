//! Our own conversion of a Pike & Shotte army, for a War Roll or to fight as one creature.

use itertools::Itertools;

use super::numbers::Share;
use super::{
    Force, Group, HitDice, MAX_HIT_DICE, MAX_MEMBERS, MassError, MassFight, RuleSet, Save, Saves,
    Source, Stats,
};
use crate::army::Army;
use crate::book::{Rulebook, Stat};
use crate::field::Side;
use crate::scaled;
use tercio_ids::PieceId;

impl Force {
    pub fn of_army(army: &Army, rules: &Rulebook) -> Self {
        let (table, usual) = (&rules.mass.army, &rules.mass.creature);
        let bonus = |shares: &[Share]| -> i32 {
            let of =
                |share: &Share| (army.current(rules, share.stat) as i32 - share.from) / share.per;
            shares.iter().map(of).sum()
        };
        let shock = army.stat(rules, Stat::Shock);
        let hundredths = 100 * shock / (table.shock_per_hit_die * army.units.len().max(1) as u32);
        let step = table.damage.iter().rfind(|step| shock >= step.shock);
        let stats = Stats {
            hd: Some(HitDice {
                hundredths: hundredths.clamp(1, 100 * MAX_HIT_DICE),
                ..HitDice::ONE
            }),
            ac: Some(usual.ac + bonus(&table.ac)),
            attack: Some(usual.attack + bonus(&table.attack)),
            damage: step.map(|step| step.damage),
            saves: Saves {
                usual: Some(Save::Bonus(usual.save + bonus(&table.save))),
                ..Saves::default()
            },
            ..Stats::default()
        };
        let whole = army
            .max_health
            .saturating_mul(rules.raising.soldiers_per_health)
            .min(MAX_MEMBERS);
        let count = army.headcount(rules).min(MAX_MEMBERS);
        Self {
            name: army.name.clone(),
            player: army.player,
            count,
            whole,
            stats,
            ..Self::default()
        }
    }
}

impl RuleSet {
    pub fn check_fits_army(self, army: &Army) -> Result<(), MassError> {
        match self {
            Self::WarRoll | Self::Creature => Ok(()),
            Self::Swarm | Self::Hd => Err(MassError::ArmyCannot(army.name.clone())),
        }
    }
}

impl MassFight {
    pub fn enter_army(
        &mut self,
        army: &Army,
        side: Side,
        rules: &Rulebook,
    ) -> Result<(), MassError> {
        self.terms.rules.check_fits_army(army)?;
        let force = Force::of_army(army, rules);
        self.enter(&force, Source::Army(army.id), side, &rules.mass)?;
        for advantage in &rules.mass.army.advantages {
            if army.stat(rules, advantage.stat) >= advantage.least {
                // The refusal is dropped: these rules may have no advantages, or an ally may have
                // brought the same advantage.
                _ = self.win_advantage(side, &advantage.name);
            }
        }
        Ok(())
    }

    /// Each force and army once, with its side and whether any part of it still fights.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, Side, bool)> {
        let stands = |source| self.parts(source).any(Group::is_standing);
        let each = self.groups.iter().unique_by(|group| group.source);
        each.filter_map(move |group| {
            Some((group.source.piece()?, group.side, stands(group.source)))
        })
    }

    fn parts(&self, source: Source) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(move |one| one.source == source)
    }

    /// The members that all the parts of a force or army began with, and have left.
    fn remnant(&self, source: Source) -> (u32, u32) {
        let first = self.parts(source).filter(|group| group.parent.is_none());
        let began = first.map(|group| group.began.1).sum();
        (began, self.parts(source).map(Group::members).sum())
    }

    /// Gives each army the losses that it has had in `open`, which its Health does not show yet.
    pub fn carry_army_losses(&mut self, open: &Self) {
        for group in &mut self.groups {
            if matches!(group.source, Source::Army(_)) {
                let (_, left) = open.remnant(group.source);
                group.pool = group.pool.min(group.points_of(left.into()));
            }
        }
    }

    /// Takes an army's losses home once the fight is over, and gives the Health lost and healed.
    pub fn bring_home(&self, army: &mut Army, rules: &Rulebook) -> (u32, u32) {
        let (began, left) = self.remnant(Source::Army(army.id));
        let health = scaled(army.health, left, began);
        let lost = army.health - health;
        (army.health, army.blooded) = (health, true);
        if army.is_destroyed() {
            return (lost, 0);
        }
        (lost, army.heal(army.healed_share(rules, lost)))
    }

    /// Brings a stored force up to date with its losses so far.
    pub fn record_losses(&self, force: &mut Force) {
        let source = Source::Force(force.id);
        let left = self.remnant(source).1;
        let fallen = force.count.saturating_sub(left);
        force.fallen = force.fallen.saturating_add(fallen);
        force.count = left;
        let Some(group) = self.parts(source).find(|group| group.parent.is_none()) else {
            return;
        };
        match self.terms.rules {
            RuleSet::Swarm | RuleSet::WarRoll => {
                // An edited export can hold more points than its members are worth.
                let whole = group.points_of(group.members().into());
                force.wounds = whole.saturating_sub(group.pool) as u32
            }
            RuleSet::Creature => force.battered_to = Some(group.pool as u32),
            RuleSet::Hd => {}
        }
    }
}
