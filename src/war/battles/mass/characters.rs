//! What characters do in a fight, and who may do it for them.

use itertools::Itertools;

use super::{Arrival, MassReport, Unheeded, fight_of, groups_in};
use crate::{Battle, Result, Step, View, Which, name, refuse};
use tercio_ids::{BattleId, UserId};
use tercio_rules::field::Side;
use tercio_rules::mass::{Blow, Character, Checks, Group, MassError, Source, StatLine};

/// A character as typed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NewCharacter {
    pub name: String,
    pub side: Option<Side>,
    pub stats: Option<String>,
    pub initiative: Option<i32>,
    pub player: Option<UserId>,
}

impl View<'_> {
    /// The side that was named, or else the one that has all the players or characters.
    pub(crate) fn characters_side(self, battle: &Battle, named: Option<Side>) -> Result<Side> {
        let characters = groups_in(battle).iter().filter(|one| one.is_character());
        let played = self.players_in(battle).into_iter().map(|(_, side)| side);
        let sides = played.chain(characters.map(|character| character.side));
        match named.or(sides.unique().exactly_one().ok()) {
            Some(side) => Ok(side),
            None => refuse("Say which side the characters are on: side:attacker or side:defender."),
        }
    }

    /// A character's numbers are taken on trust, so against another player only a GM gives them.
    pub(super) fn require_character_rights(
        self,
        battle: &Battle,
        side: Side,
        to: &str,
    ) -> Result<()> {
        let players = self.players_in(battle);
        let has_a_part = self
            .viewer
            .user
            .is_some_and(|user| players.contains(&(user, side)));
        if self.referees(battle) || (has_a_part && players.iter().all(|(_, on)| *on == side)) {
            return Ok(());
        }
        self.viewer.require_gm(&format!(
            "{to} here. A player can where they have a force on that side, and no player against \
             them"
        ))
    }
}

impl Step<'_> {
    pub(crate) fn character(
        &mut self,
        battle: &Battle,
        new: NewCharacter,
    ) -> Result<(Character, Arrival)> {
        let view = self.view();
        let side = view.characters_side(battle, new.side)?;
        view.require_character_rights(battle, side, "bring a character in")?;
        // Whatever the stats begin with is a weapon or a stat, as the name has been given.
        let mut line = match &new.stats {
            Some(stats) if stats.contains(':') => StatLine::read(stats, view.armour())?,
            Some(stats) => StatLine::read(&format!("Character: {stats}"), view.armour())?,
            None => StatLine::default(),
        };
        if let Some(count) = line.count.filter(|count| *count > 1) {
            return refuse(format!(
                "A character is one, and not {count}. /force create makes a group, and /battle \
                 join brings it in."
            ));
        }
        if let Some(size) = line.stats.size.take() {
            line.remarks.leave_out(size.name());
        }
        let character = Character {
            name: name("character's name", &new.name)?,
            side,
            player: self.new_player(new.player)?,
            stats: line.stats,
            initiative: new.initiative,
        };
        let arrival = Arrival {
            name: character.name.clone(),
            remarks: line.remarks,
            ..Arrival::default()
        };
        Ok((character, arrival))
    }

    pub fn join_as_character(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        new: NewCharacter,
    ) -> Result<MassReport> {
        let battle = self.view().battle(battle)?.clone();
        fight_of(&battle)?;
        let (character, arrival) = self.character(&battle, new)?;
        let arrivals = vec![arrival];
        let report = self.on_fight(battle, |fight, numbers, dice| {
            fight.join(character, numbers, dice)
        })?;
        Ok(MassReport { arrivals, ..report })
    }

    pub fn wade(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        new: NewCharacter,
        checks: Checks,
    ) -> Result<MassReport> {
        let battle = self.view().battle(battle)?.clone();
        let (character, arrival) = self.character(&battle, new)?;
        let mut arrivals = vec![arrival];
        arrivals.retain(|arrival| arrival.remarks != Default::default());
        let report = self.on_fight(battle, |fight, numbers, dice| {
            fight.wade(character, checks, numbers, dice)
        })?;
        Ok(MassReport { arrivals, ..report })
    }

    /// `survivors` are those of the allies and of the enemies.
    pub fn rejoin(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        character: Option<&str>,
        survivors: [Option<u32>; 2],
    ) -> Result<MassReport> {
        let battle = self.view().battle(battle)?.clone();
        let fight = fight_of(&battle)?;
        let melee = fight.melee(character)?.clone();
        let is_own =
            |group: &Group| group.name == melee.character && group.player == self.actor.user;
        if !fight.groups.iter().any(is_own) && !self.view().referees(&battle) {
            return refuse(format!(
                "{} is not yours: only their player or a GM can end that melee.",
                melee.character
            ));
        }
        self.view()
            .require_character_rights(&battle, melee.side, "bring survivors back")?;
        self.on_fight(battle, |fight, _, _| fight.rejoin(&melee, survivors))
    }

    /// With no target named, it falls on the one group that faces the characters.
    pub fn strike(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        target: Option<&str>,
        mut blow: Blow,
    ) -> Result<MassReport> {
        let (view, battle) = (self.view(), self.view().battle(battle)?.clone());
        let (fight, own) = (fight_of(&battle)?, view.characters_side(&battle, None).ok());
        if let Some(named) = target.and_then(|name| fight.position(name))
            && fight.groups[named].is_only_named()
        {
            return Err(MassError::NoHealth(fight.groups[named].name.clone()).into());
        }
        let fits =
            |group: &Group| group.is_standing() && (target.is_some() || Some(group.side) != own);
        let target = fight.find(target, fits)?;
        view.require_character_rights(&battle, fight.groups[target].side.enemy(), "deal damage")?;
        if matches!(fight.groups[target].source, Source::Army(_)) {
            self.actor
                .require_gm("deal damage by hand to an army, whose losses last")?;
        }
        let is_own =
            |group: &Group| group.source == Source::Character && group.player == self.actor.user;
        let players = view.players_in(&battle);
        let has_company = players.iter().any(|one| Some(one.0) != self.actor.user);
        if has_company && !view.referees(&battle) && !fight.groups.iter().any(is_own) {
            self.actor
                .require_gm("deal damage without a character, in a fight that has other players")?;
        }
        if let Some(threat) = &mut blow.threat {
            *threat = name("threat", threat)?;
        }
        let group = &fight.groups[target];
        let is_caught_once = blow.area.is_some() && group.size.is_some();
        let area = is_caught_once.then(|| Unheeded::Area(group.name.clone()));
        let difficulty = Unheeded::difficulty(group, blow.threat.as_deref(), blow.save);
        let striker = self.actor.user.filter(|_| !self.actor.is_gm);
        let to_act = fight.up_next().into_iter();
        let to_act = to_act.filter(|one| one.player == striker && one.side != group.side);
        // With several characters to act, it is not known whose blow this is.
        let only = to_act.exactly_one().ok();
        let acted = only.and_then(|one| fight.position(&one.name));
        // Blows that could be taken back would measure hidden hit points.
        let is_telling = fight.hides(group) && !view.referees(&battle);
        self.revealed |= is_telling;
        let report = self.on_fight(battle, |fight, numbers, dice| {
            if let Some(character) = acted.map(|index| &mut fight.groups[index]) {
                character.agreed_rounds = character.agreed_rounds.max(1);
            }
            fight.strike(target, &blow, numbers, dice)
        })?;
        Ok(MassReport {
            unheeded: area.into_iter().chain(difficulty).collect(),
            ..report
        })
    }
}
