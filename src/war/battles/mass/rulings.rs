//! The GM's rulings on a fight: deeds, advantages, conditions, saves and the multiplier.

use super::{MassReport, Unheeded, fight_of};
use crate::{Battle, Feats, Result, Step, Which, name, refuse};
use tercio_ids::{BattleId, PieceId};
use tercio_rules::field::{Side, WaitingDeed};
use tercio_rules::mass::{Deed, Group, MassError, MassEvent, RuleSet, SideCondition};

/// What a deed came to.
pub enum Done {
    Mass(MassReport),
    /// The modifier that each army now has.
    Field(Feats),
    /// For this army's next battle.
    Waiting(PieceId, WaitingDeed),
}

/// The options of `/battle condition`, as typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hardship {
    pub side: Side,
    pub name: String,
    pub damage: Option<String>,
    pub difficulty: Option<i32>,
    /// Deals so many days of it at once, and leaves no condition.
    pub days: Option<u32>,
    pub rounds: Option<u32>,
    pub lift: bool,
}

impl Step<'_> {
    fn ruled_on(&self, battle: impl Into<Which<BattleId>>, to: &str) -> Result<Battle> {
        let battle = self.view().battle(battle)?;
        if battle.fight.mass().is_none() || !self.view().referees(battle) {
            self.actor.require_gm(to)?;
        }
        Ok(battle.clone())
    }

    pub fn deed(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        deed: Deed,
        side: Option<Side>,
        machine: Option<&str>,
    ) -> Result<Done> {
        let battle = self.ruled_on(battle, "rule that a deed is done")?;
        let side = self.view().characters_side(&battle, side)?;
        let is_war_roll =
            (battle.fight.mass()).is_some_and(|fight| fight.terms.rules == RuleSet::WarRoll);
        if machine.is_some() && !(deed == Deed::Wreck && is_war_roll) {
            return refuse(
                "A machine is named only for deed:wreck in a War Roll. Leave it out here.",
            );
        }
        let rules = self.rules();
        let Some(field) = self.war.battles[battle.id].fight.field_mut() else {
            let report = self.on_fight(battle, |fight, numbers, dice| {
                fight.deed(deed, side, machine, numbers, dice)
            });
            return report.map(Done::Mass);
        };
        let mut feats = Vec::new();
        for part in 0..field.parts.len() {
            if field.parts[part].side != side {
                feats.extend(field.count_deed(&rules, part, deed));
            }
        }
        if feats.is_empty() {
            return Err(MassError::AlreadyDone(deed.name().to_owned()).into());
        }
        let enemies = field.parts.iter().filter(|part| part.side != side);
        if let Some(army) = enemies
            .max_by_key(|part| part.starting_health)
            .map(|part| part.army)
        {
            self.record_deed(deed, army);
        }
        Ok(Done::Field(feats))
    }

    pub fn set_advantage(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        side: Side,
        called: &str,
        won: bool,
    ) -> Result<MassReport> {
        let battle = self.ruled_on(battle, "give or take an advantage")?;
        let called = name("advantage's name", called)?;
        self.on_fight(battle, |fight, _, _| {
            Ok(vec![if won {
                fight.win_advantage(side, &called)?
            } else {
                fight.lose_advantage(side, Some(&called))?
            }])
        })
    }

    pub fn set_condition(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        typed: Hardship,
    ) -> Result<MassReport> {
        let battle = self.ruled_on(battle, "set a condition")?;
        if typed.lift
            && (typed.damage.is_some() || typed.difficulty.is_some() || typed.days.is_some())
        {
            return refuse(
                "Lifting a condition takes only its side and name. Leave out damage, save and days.",
            );
        }
        if typed.rounds.is_some() && (typed.lift || typed.days.is_some()) {
            return refuse(
                "Rounds are for a condition that is to last. Leave out days and remove.",
            );
        }
        let (side, difficulty) = (typed.side, typed.difficulty);
        let damage = match typed.damage {
            Some(damage) => damage.parse()?,
            None => self.war.rules().mass.creature.condition,
        };
        let condition = SideCondition {
            side,
            name: name("condition's name", &typed.name)?,
            damage,
            difficulty,
            rounds: typed.rounds,
        };
        let unheeded = fight_of(&battle)?
            .side(side)
            .filter(|group| group.is_standing())
            .filter_map(|group| Unheeded::difficulty(group, Some(&condition.name), difficulty))
            .collect();
        let report = self.on_fight(battle, |fight, numbers, dice| match typed.days {
            _ if typed.lift => Ok(vec![fight.lift(side, &condition.name)?]),
            Some(days) => Ok(fight.endure(&condition, days, numbers, dice)),
            None => Ok(vec![fight.afflict(condition)?]),
        })?;
        Ok(MassReport { unheeded, ..report })
    }

    pub fn multiply(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        multiplier: u32,
    ) -> Result<MassReport> {
        let battle = self.ruled_on(battle, "multiply the losses")?;
        self.on_fight(battle, |fight, _, _| {
            fight.set_multiplier(multiplier)?;
            Ok(vec![MassEvent::Multiplied(multiplier)])
        })
    }

    /// Rolls a group's save, for its player or a GM. What follows from it is the table's to say.
    pub fn roll_save(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        group: &str,
        threat: Option<&str>,
        difficulty: Option<i32>,
    ) -> Result<MassReport> {
        let battle = self.view().battle(battle)?.clone();
        let fight = fight_of(&battle)?;
        let group = fight.find(Some(group), Group::has_a_turn)?;
        if fight.groups[group].player != self.actor.user {
            self.ruled_on(battle.id, "roll a save for a group that is not theirs")?;
        }
        let threat = threat.map(|threat| name("threat", threat)).transpose()?;
        let unheeded = Unheeded::difficulty(&fight.groups[group], threat.as_deref(), difficulty);
        let acted_for = self.act_for([&fight.groups[group]].into_iter());
        let report = self.on_fight(battle, |fight, numbers, dice| {
            let difficulty = difficulty.unwrap_or(numbers.save_difficulty);
            let roll = fight.groups[group].roll_save(threat.as_deref(), difficulty, dice);
            Ok(vec![MassEvent::Save(roll)])
        })?;
        Ok(MassReport {
            unheeded: unheeded.into_iter().collect(),
            acted_for,
            ..report
        })
    }
}
