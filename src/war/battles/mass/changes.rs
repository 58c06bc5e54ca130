//! Who may heal a group, change its stats, give it a condition or take it out.

use super::{MassReport, fight_of};
use crate::{Battle, ForceEdit, PieceKind, Refusal, Result, Step, View, Which, name, refuse};
use tercio_dice::Formula;
use tercio_ids::BattleId;
use tercio_rules::mass::{Group, MassError, MassFight, Source, StatLine, Stats};

/// The index of the group that a button names.
pub(super) fn keyed(fight: &MassFight, key: u32) -> Result<usize> {
    let found = fight.groups.iter().position(|group| group.key() == key);
    found.ok_or_else(|| Refusal("That one is no longer in the fight.".into()))
}

impl<'a> View<'a> {
    /// A player's character is theirs to change, unless another player is against them.
    pub fn may_change(self, battle: &Battle, group: &Group) -> bool {
        let is_own =
            group.is_character() && group.player.is_some() && group.player == self.viewer.user;
        let is_unopposed = || {
            self.players_in(battle)
                .iter()
                .all(|(_, side)| *side == group.side)
        };
        match group.source {
            // An army's losses last.
            Source::Army(_) => self.viewer.is_gm,
            // Whoever runs an ordinary fight has no say over the stats of another's force.
            Source::Force(_) if !self.viewer.is_gm => {
                self.referees(battle) && self.war.player_of(group) == self.viewer.user
            }
            _ => self.referees(battle) || (is_own && is_unopposed()),
        }
    }

    /// A fight, and the index of a group in it that the viewer may change.
    pub fn changeable(self, battle: BattleId, key: u32) -> Result<(&'a MassFight, usize)> {
        let battle = self.battle(battle)?;
        let fight = fight_of(battle)?;
        let index = keyed(fight, key)?;
        if !self.may_change(battle, &fight.groups[index]) {
            self.viewer
                .require_gm(&format!("change {} here", fight.groups[index].name))?;
        }
        Ok((fight, index))
    }

    /// The battle, and the key of its group of that name.
    pub fn group_named(
        self,
        battle: impl Into<Which<BattleId>>,
        name: &str,
    ) -> Result<(BattleId, u32)> {
        let battle = self.battle(battle)?;
        let fight = fight_of(battle)?;
        Ok((
            battle.id,
            fight.groups[fight.find(Some(name), |_| true)?].key(),
        ))
    }
}

impl Step<'_> {
    /// The players of a side heal its characters. Troops are healed by whoever may change them.
    pub fn heal(&mut self, id: BattleId, key: u32, amount: &Formula) -> Result<MassReport> {
        let (view, battle) = (self.view(), self.view().battle(id)?.clone());
        let index = keyed(fight_of(&battle)?, key)?;
        let group = &fight_of(&battle)?.groups[index];
        if !group.is_character() {
            view.changeable(id, key)?;
        } else if !view.may_change(&battle, group) {
            view.require_character_rights(&battle, group.side, "heal a character")?;
        }
        if amount.max() < 1 {
            return refuse("Heal 1 hit point or more. /battle strike deals damage.");
        }
        self.on_fight(battle, |fight, _, dice| {
            Ok(vec![fight.heal(index, amount, dice)?])
        })
    }

    /// Changes one group by a stat line, or `with_comrades` all that were described with it.
    pub fn change_group(
        &mut self,
        id: BattleId,
        key: u32,
        typed: &str,
        with_comrades: bool,
    ) -> Result<MassReport> {
        let (fight, index) = self.view().changeable(id, key)?;
        let indices = if with_comrades {
            fight.comrades(index)
        } else {
            vec![index]
        };
        let line = StatLine::read(typed, self.view().armour())?;
        self.change_groups(id, &indices, &line.stats)
    }

    fn change_groups(
        &mut self,
        id: BattleId,
        indices: &[usize],
        stats: &Stats,
    ) -> Result<MassReport> {
        self.on_fight(self.war.battles[id].clone(), |fight, _, _| {
            let changes = indices.iter().map(|index| fight.change(*index, stats));
            let changes = changes.filter(|change| *change != Err(MassError::Unchanged));
            match changes.collect::<Result<Vec<_>, _>>()? {
                events if events.is_empty() => Err(MassError::Unchanged),
                events => Ok(events),
            }
        })
    }

    /// Changes a force and its groups at once. Returns `None` if it is in no mass fight.
    pub fn change_force_in_fight(
        &mut self,
        which: impl Into<Which>,
        edit: &ForceEdit,
    ) -> Result<Option<MassReport>> {
        let view = self.view();
        let force = view.commanded(which, &[PieceKind::Force])?.id;
        let Some(battle) = view.battle_of(force) else {
            return Ok(None);
        };
        let (id, groups) = (battle.id, &fight_of(battle)?.groups);
        let line = edit.read(view.armour())?;
        let (old, fixed) = (&self.war.forces[force].stats, |stats: &Stats| {
            (stats.hd, stats.size, stats.initiative)
        });
        let is_remade = fixed(&line.stats.clone().over(old.clone())) != fixed(old);
        if edit.name.is_some() || line.count.is_some() || is_remade {
            self.require_at_peace(force)?;
        }
        let is_part = |index: &usize| groups[*index].source == Source::Force(force);
        let indices: Vec<_> = (0..groups.len()).filter(is_part).collect();
        for index in &indices {
            view.changeable(id, groups[*index].key())?;
        }
        let kept = &mut self.war.forces[force].stats;
        *kept = line.stats.clone().over(kept.clone());
        kept.check()?;
        self.change_groups(id, &indices, &line.stats).map(Some)
    }

    pub fn set_out(&mut self, id: BattleId, key: u32, is_out: bool) -> Result<MassReport> {
        let (_, index) = self.view().changeable(id, key)?;
        self.on_fight(self.war.battles[id].clone(), |fight, _, _| {
            Ok(vec![fight.set_out(index, is_out)?])
        })
    }

    /// Gives a group a condition, or lifts it. A condition changes no number, so any player in the
    /// fight may.
    pub fn mark(
        &mut self,
        id: BattleId,
        key: u32,
        called: &str,
        rounds: Option<u32>,
        lift: bool,
    ) -> Result<MassReport> {
        let (view, battle) = (self.view(), self.view().battle(id)?.clone());
        let index = keyed(fight_of(&battle)?, key)?;
        if !view.referees(&battle) && !view.takes_part(&battle) {
            self.actor
                .require_gm("set a condition in a fight that they take no part in")?;
        }
        let called = name("condition's name", called)?;
        self.on_fight(battle, |fight, _, _| {
            Ok(vec![if lift {
                fight.unmark(index, &called)?
            } else {
                fight.mark(index, &called, rounds)?
            }])
        })
    }
}
