//! Forces for quick mass combat: making, changing and handing them out.

use crate::{PieceKind, Result, Step, View, Which, refuse};
use tercio_ids::{PieceId, UserId};
use tercio_rules::mass::{Armour, Force, Remarks, Saves, Size, Source, StatLine, Stats};

const FORCE: &[PieceKind] = &[PieceKind::Force];

/// The options of `/force create` and `edit`, as typed. The others win over the stat line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ForceEdit {
    pub name: Option<String>,
    pub line: Option<String>,
    pub count: Option<u32>,
    pub hd: Option<String>,
    pub hp: Option<u32>,
    pub ac: Option<i32>,
    pub attack: Option<i32>,
    pub damage: Option<String>,
    pub save: Option<String>,
    pub size: Option<Size>,
    pub player: Option<UserId>,
}

/// A force after a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedForce {
    pub id: PieceId,
    /// On its stat line.
    pub remarks: Remarks,
    /// The challenges that are off, as they were made for the force as it was.
    pub lapsed: Vec<String>,
}

impl ChangedForce {
    fn new(id: PieceId, lapsed: Vec<String>) -> Self {
        Self {
            id,
            remarks: Remarks::default(),
            lapsed,
        }
    }
}

impl ForceEdit {
    pub(crate) fn read(&self, armour: Armour) -> Result<StatLine> {
        let line = match &self.line {
            Some(line) => StatLine::read_counted(line, armour, self.count)?,
            None => StatLine::default(),
        };
        let typed = Stats {
            hd: self.hd.as_deref().map(str::parse).transpose()?,
            hp: self.hp,
            ac: self.ac.map(|ac| armour.convert(ac)),
            attack: self.attack,
            damage: self.damage.as_deref().map(str::parse).transpose()?,
            saves: self
                .save
                .as_deref()
                .map_or(Ok(Saves::default()), str::parse)?,
            initiative: None,
            morale: None,
            size: self.size,
        };
        Ok(StatLine {
            count: self.count.or(line.count),
            stats: typed.over(line.stats),
            ..line
        })
    }

    /// People paste a whole stat line where the name goes.
    fn with_line_from_name(mut self, armour: Armour) -> Self {
        let is_line = |name: &mut String| match StatLine::read(name, armour) {
            Ok(mut line) => {
                line.stats.size = None;
                line.stats != Stats::default()
            }
            Err(_) => (name.contains(':') && name.contains(',')) || StatLine::has_stats(name),
        };
        if self.line.is_none() {
            self.line = self.name.take_if(is_line);
        }
        self
    }

    /// The name as a line, where it opens with a count, as `20 orcs` does.
    fn count_in_name(&self, armour: Armour) -> Option<StatLine> {
        let name = self.name.as_deref()?;
        let line = StatLine::read(name, armour).ok()?;
        name.starts_with(|first: char| first.is_ascii_digit())
            .then_some(line)
    }
}

impl<'a> View<'a> {
    pub fn armour(self) -> Armour {
        Armour {
            descending: self.settings().descending_ac,
            sum: self.rules().mass.armour_sum,
        }
    }

    pub fn force(self, which: impl Into<Which>) -> Result<&'a Force> {
        Ok(&self.war.forces[self.find(which, FORCE)?.id])
    }

    pub fn forces(self) -> impl Iterator<Item = &'a Force> + Clone {
        self.pieces(FORCE)
            .map(move |piece| &self.war.forces[piece.id])
    }
}

impl Step<'_> {
    /// Gives the new force, and the remarks on its stat line.
    pub fn create_force(&mut self, edit: ForceEdit) -> Result<(PieceId, Remarks)> {
        if self.war.settings.is_campaign() {
            self.actor.require_gm("bring a force into a campaign")?;
        }
        let armour = self.view().armour();
        let edit = edit.with_line_from_name(armour);
        let mut line = edit.read(armour)?.sized_by_name();
        line.count = line.remarks.roll_count(&mut self.dice).or(line.count);
        if edit.name.is_none() && line.name.is_empty() {
            return refuse("Give the force a name, or a stat line that begins with one.");
        }
        let name = self.free_name(edit.name.as_ref().unwrap_or(&line.name), None)?;
        let mut count = line.count;
        if let Some(mut named) = edit.count_in_name(armour).filter(|_| count.is_none()) {
            count = named.remarks.roll_count(&mut self.dice).or(named.count);
            (line.remarks.count_dice, line.remarks.rolled_count) =
                (named.remarks.count_dice, named.remarks.rolled_count);
        }
        let force = Force::new(name, count, line.stats, &self.war.rules().mass)?;
        let player = self.new_player(edit.player)?;
        Ok((self.keep_force(Force { player, ..force })?, line.remarks))
    }

    pub(crate) fn keep_force(&mut self, force: Force) -> Result<PieceId> {
        let id = self.new_piece_id()?;
        self.war.forces.insert(id, Force { id, ..force });
        Ok(id)
    }

    fn force_at_peace(&mut self, which: impl Into<Which>) -> Result<Force> {
        let id = self.command(which, FORCE)?;
        self.require_at_peace(id)?;
        Ok(self.war.forces[id].clone())
    }

    /// A part stays its force's own, so the player who commands it cannot remake or destroy it.
    fn require_owner(&self, force: &Force, to: &str) -> Result<()> {
        match force.origin.and_then(|id| self.war.piece(id)) {
            Some(whole) if !self.actor.may_command(whole) => refuse(format!(
                "{} is a part of {}, so only a GM can {to}. /force give hands it back.",
                force.name, whole.name
            )),
            _ => Ok(()),
        }
    }

    /// A new count also heals it.
    pub fn edit_force(
        &mut self,
        which: impl Into<Which>,
        edit: &ForceEdit,
    ) -> Result<ChangedForce> {
        let mut force = self.force_at_peace(which)?;
        if self.war.settings.is_campaign() {
            self.actor.require_gm("change a force in a campaign")?;
        }
        if *edit == ForceEdit::default() {
            return refuse("That changes nothing. Give a new value for at least one option.");
        }
        let renaming = ForceEdit {
            name: edit.name.clone(),
            ..ForceEdit::default()
        };
        let mut lapsed = Vec::new();
        if *edit != renaming {
            self.require_owner(&force, "change its stats or count")?;
            lapsed = self.lapse_challenges(force.id);
        }
        let mut line = edit.read(self.view().armour())?;
        line.count = line.remarks.roll_count(&mut self.dice).or(line.count);
        if edit.line.is_some() && line.count.is_none() && line.stats == Stats::default() {
            return refuse(
                "That stat line has no stats. They look like 5HD, HP 3, AC 11, +1, 1d6.",
            );
        }
        if line.stats.size.is_some() {
            (force.whole, force.battered_to) = (force.count, None);
        }
        force.stats = line.stats.over(force.stats);
        force.stats.check()?;
        if let Some(count) = line.count {
            force.muster(count)?;
        }
        if let Some(name) = &edit.name {
            force.name = self.free_name(name, Some(force.id))?;
        }
        let id = force.id;
        self.war.forces.insert(id, force);
        Ok(ChangedForce {
            id,
            remarks: line.remarks,
            lapsed,
        })
    }

    /// Hands a force, or `count` of it, to a player or to nobody, in a fight too. Gives the force
    /// that changed hands.
    pub fn give_force(
        &mut self,
        which: impl Into<Which>,
        player: Option<UserId>,
        count: Option<u32>,
        name: Option<&str>,
    ) -> Result<ChangedForce> {
        let whole = self.command(which, FORCE)?;
        let lapsed = self.lapse_challenges(whole);
        let given = match count.filter(|count| *count != self.war.forces[whole].count) {
            Some(count) => self.detach_force(whole, count, name)?,
            None if name.is_some() => {
                return refuse(
                    "Only a part gets a name. Give a count too, or rename the whole with /force \
                     edit.",
                );
            }
            None => whole,
        };
        self.war.forces[given].player = player;
        if let Some(battle) = self.war.battle_of(given).map(|battle| battle.id) {
            let battle = &mut self.war.battles[battle];
            battle.ready.remove(&given);
            let fight = battle.fight.mass_mut();
            for group in fight.into_iter().flat_map(|fight| &mut fight.groups) {
                if group.source == Source::Force(given) && group.melee.is_none() {
                    group.player = player;
                    group.clear_consent();
                }
            }
        }
        Ok(ChangedForce::new(given, lapsed))
    }

    fn detach_force(&mut self, whole: PieceId, count: u32, name: Option<&str>) -> Result<PieceId> {
        let name = self.name_for_part(name, &self.war.forces[whole].name)?;
        let rules = self.rules();
        let part = self.war.forces[whole].detach(count, name.clone(), &rules.mass)?;
        let id = self.keep_force(part)?;
        let battle = self.war.battle_of(whole).map(|battle| battle.id);
        if let Some(fight) = battle.and_then(|battle| self.war.battles[battle].fight.mass_mut()) {
            let Some(from) = fight.largest(|group| group.source == Source::Force(whole)) else {
                return refuse(
                    "That force has left the fight. Give it out when the fight is over.",
                );
            };
            let part = fight.detach(from, count, name)?;
            fight.groups[part].source = Source::Force(id);
        }
        Ok(id)
    }

    /// Folds `part` into a force with the same stats.
    pub fn merge_forces(
        &mut self,
        into: impl Into<Which>,
        part: impl Into<Which>,
    ) -> Result<(ChangedForce, Force)> {
        let (mut whole, part) = (self.force_at_peace(into)?, self.force_at_peace(part)?);
        if whole.id == part.id {
            return refuse(format!(
                "{} cannot join itself. Name another force.",
                part.name
            ));
        }
        let id = whole.id;
        if part.origin != whole.origin.or(Some(id)) {
            self.require_owner(&part, "fold it into another force")?;
        }
        whole.absorb(&part)?;
        let lapsed = [self.lapse_challenges(id), self.lapse_challenges(part.id)].concat();
        self.remove_force(part.id);
        self.war.forces.insert(id, whole);
        Ok((ChangedForce::new(id, lapsed), part))
    }

    pub fn disband_force(&mut self, which: impl Into<Which>) -> Result<Force> {
        let force = self.force_at_peace(which)?;
        self.require_owner(&force, "disband it")?;
        self.remove_force(force.id);
        Ok(force)
    }

    pub(crate) fn remove_force(&mut self, id: PieceId) {
        self.war.forces.remove(&id);
        self.lapse_challenges(id);
    }
}
