//! Quick mass combat in a war: keeping a fight, and taking its losses back to forces and armies.

mod changes;
mod characters;
mod consent;
mod matchup;
mod opening;
mod rulings;
mod turns;

use itertools::Itertools;

pub use characters::NewCharacter;
pub use matchup::MassMatchup;
pub use opening::{FIGHTERS, MassTerms, Setup};
pub use rulings::{Done, Hardship};
pub use turns::{AttackChoice, Opened};

use crate::{Battle, PieceKind, Refusal, Result, Step, View, Which, refuse};
use tercio_dice::Dice;
use tercio_ids::{BattleId, UserId};
use tercio_rules::field::{Outcome, Side};
use tercio_rules::mass::{
    Group, Initiative, MassError, MassEvent, MassFight, MassRounds, MassRules, Remarks, Save,
    Source,
};
use tercio_text::same;

/// A fight as it stands after what has just happened in it.
#[derive(Debug, Clone)]
pub struct MassReport {
    pub id: BattleId,
    pub name: String,
    pub fight: Box<MassFight>,
    /// Its `rounds` are 0 for a step outside the rounds.
    pub fought: Box<MassRounds>,
    /// Those who have just come in.
    pub arrivals: Vec<Arrival>,
    /// The armies that have taken their losses home.
    pub homecomings: Vec<Homecoming>,
    /// The groups, with their players, for whose sake fewer rounds were fought than were asked for.
    pub stopped_for: Vec<(String, Option<UserId>)>,
    /// The players whose troops or characters a GM has changed, besides the one that the step names.
    pub acted_for: Vec<UserId>,
    pub unheeded: Vec<Unheeded>,
}

/// An option that made no difference, with the name of the group that it did not apply to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unheeded {
    /// The group's save is a number to roll, whatever the difficulty.
    Difficulty(String),
    /// The group fights as one creature, which an area catches once.
    Area(String),
}

impl Unheeded {
    fn difficulty(group: &Group, threat: Option<&str>, difficulty: Option<i32>) -> Option<Self> {
        let has_target = matches!(group.save_against(threat), Save::Target(_));
        (has_target && difficulty.is_some()).then(|| Self::Difficulty(group.name.clone()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arrival {
    pub name: String,
    /// The stats that the rulebook had to supply.
    pub gaps: Vec<&'static str>,
    /// The stats in its description that these rules make no use of.
    pub unused: Vec<&'static str>,
    /// On its description.
    pub remarks: Remarks,
    /// It was in the fight already, and only its attacks are new.
    pub is_rearmed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Homecoming {
    pub name: String,
    pub lost: u32,
    pub healed: u32,
    pub health: u32,
    pub max_health: u32,
}

/// The groups and characters of a mass fight. A field battle has none.
fn groups_in(battle: &Battle) -> &[Group] {
    battle.fight.mass().map_or(&[], |fight| &fight.groups)
}

pub(crate) fn turn_order(battle: &Battle) -> Option<&Initiative> {
    battle.fight.mass()?.turn_order.as_ref()
}

fn fight_of(battle: &Battle) -> Result<&MassFight> {
    let name = &battle.name;
    let why = || format!("That is for quick mass combat, and {name} is a field battle.");
    battle.fight.mass().ok_or_else(|| Refusal(why()))
}

impl MassReport {
    pub fn of(battle: &Battle) -> Result<Self> {
        Ok(Self::new(battle, fight_of(battle)?.clone()))
    }

    fn new(battle: &Battle, fight: MassFight) -> Self {
        Self {
            id: battle.id,
            name: battle.name.clone(),
            fight: Box::new(fight),
            fought: Box::default(),
            arrivals: Vec::new(),
            homecomings: Vec::new(),
            stopped_for: Vec::new(),
            acted_for: Vec::new(),
            unheeded: Vec::new(),
        }
    }
}

impl<'a> View<'a> {
    pub fn mass_fight(self, which: impl Into<Which<BattleId>>) -> Result<&'a MassFight> {
        fight_of(self.battle(which)?)
    }

    /// Whether a battle was opened from descriptions, and the viewer runs it, or is an ordinary fight.
    pub(crate) fn runs_quick_fight(self, battle: &Battle) -> bool {
        let is_passing = |id| self.war.forces.get(&id).is_some_and(|force| force.passing);
        turn_order(battle).is_some()
            || (self.referees(battle) && battle.fight.members().any(|member| is_passing(member.id)))
    }

    /// A GM rules on any fight, and a player on one in which every force is their own and no other
    /// player has a character. An ordinary fight is run by whoever opened it.
    pub fn referees(self, battle: &Battle) -> bool {
        let host = turn_order(battle).and_then(|order| order.player);
        if host.is_some() || battle.fight.members().next().is_none() {
            return self.viewer.is_gm || (host.is_some() && host == self.viewer.user);
        }
        let is_own = |(player, _): &(UserId, Side)| Some(*player) == self.viewer.user;
        self.viewer.is_gm
            || (self.members(battle).all(|piece| self.viewer.plays(piece))
                && self.players_in(battle).iter().all(is_own))
    }
}

/// The groups that a ruling has changed, brought in or taken out, or whose side it has marked.
fn changed<'a>(old: &'a MassFight, new: &'a MassFight) -> impl Iterator<Item = &'a Group> {
    let state = |fight: &'a MassFight, name: &str| {
        let group = fight.groups.iter().find(|group| group.name == name)?;
        let foe = group.foe.map(|foe| &fight.groups[foe].name);
        let conditions = fight.conditions.iter().filter(|one| one.side == group.side);
        let marks = (conditions.count(), fight.advantages_of(group.side).count());
        Some((group.pool, &group.profile, group.withdrawn, foe, marks))
    };
    let groups = old.groups.iter().chain(&new.groups);
    groups.filter(move |group| state(old, &group.name) != state(new, &group.name))
}

impl Step<'_> {
    /// Runs one of the rules' steps outside the rounds, and keeps all that it changed.
    fn on_fight(
        &mut self,
        battle: Battle,
        act: impl FnOnce(&mut MassFight, &MassRules, &mut dyn Dice) -> Result<Vec<MassEvent>, MassError>,
    ) -> Result<MassReport> {
        let mut fight = fight_of(&battle)?.clone();
        let events = act(&mut fight, &self.war.rules().mass, &mut self.dice)?;
        let acted_for = self.act_for(changed(fight_of(&battle)?, &fight));
        let fought = MassRounds {
            events,
            ..MassRounds::default()
        };
        Ok(self.keep_fight(&battle, fight, fought, acted_for))
    }

    /// Notes that a GM has decided for the players of these groups. The step names one player, and
    /// the others are given back for the card.
    fn act_for<'a>(&mut self, groups: impl Iterator<Item = &'a Group>) -> Vec<UserId> {
        let players = groups.filter_map(|group| self.war.player_of(group));
        let mut players = players
            .filter(|player| self.actor.is_gm && Some(*player) != self.actor.user)
            .unique()
            .collect_vec();
        self.acted_for = self.acted_for.or(players.first().copied());
        players.retain(|player| Some(*player) != self.acted_for);
        players
    }

    fn keep_fight(
        &mut self,
        battle: &Battle,
        mut fight: MassFight,
        mut fought: MassRounds,
        acted_for: Vec<UserId>,
    ) -> MassReport {
        match fight.turn_order {
            Some(_) => fought
                .events
                .extend(fight.move_on(&self.war.rules().mass, &mut self.dice)),
            None => fight.pair_off(),
        }
        let (outcome, rules) = (fight.outcome(), self.rules());
        let battle = &Battle {
            fight: crate::Fight::Mass(fight.clone()),
            ..battle.clone()
        };
        match outcome {
            Some(outcome) => self.close_battle(battle, outcome.winner()),
            None => self.keep_battle(battle),
        }
        let mut homecomings = Vec::new();
        let groups = Side::BOTH.into_iter().flat_map(|side| fight.side(side));
        for source in groups.map(|group| group.source).unique() {
            match source {
                Source::Force(id) if outcome.is_some() && self.war.forces[id].passing => {
                    self.remove_force(id)
                }
                Source::Force(id) => fight.record_losses(&mut self.war.forces[id]),
                Source::Army(id) if outcome.is_some() => {
                    let army = &mut self.war.armies[id];
                    let (lost, healed) = fight.bring_home(army, &rules);
                    homecomings.push(Homecoming {
                        name: army.name.clone(),
                        lost,
                        healed,
                        health: army.health,
                        max_health: army.max_health,
                    });
                }
                Source::Army(_) | Source::Character | Source::Described => {}
            }
        }
        MassReport {
            fought: Box::new(fought),
            homecomings,
            acted_for,
            ..MassReport::new(battle, fight)
        }
    }

    pub(crate) fn fight_mass(
        &mut self,
        battle: &Battle,
        mut fight: MassFight,
        rounds: u32,
    ) -> MassReport {
        let is_passed_over = |group: &&Group| {
            rounds > 1 && group.has_a_turn() && group.by_hand && group.agreed_rounds < rounds
        };
        let acted_for = self.act_for(fight.groups.iter().filter(is_passed_over));
        let fought = fight.fight(&self.war.rules().mass, rounds, &mut self.dice);
        self.keep_fight(battle, fight, fought, acted_for)
    }

    pub(crate) fn call_off_mass(
        &mut self,
        battle: &Battle,
        mut fight: MassFight,
        winner: Option<Side>,
    ) -> MassReport {
        fight.called = Some(winner.map_or(Outcome::Draw, Outcome::Victory));
        let unasked = |group: &&Group| group.has_a_turn() && !group.agreed_draw;
        let acted_for = self.act_for(fight.groups.iter().filter(unasked));
        self.keep_fight(battle, fight, MassRounds::default(), acted_for)
    }

    /// Takes a force or army out of its fight at once. Gives `None` where a field battle is meant.
    pub fn withdraw_from_fight(&mut self, which: impl Into<Which>) -> Result<Option<MassReport>> {
        let (view, which) = (self.view(), which.into());
        if let (Which::Named(name), Ok(battle)) = (&which, view.battle(Which::Only))
            && let Some(group) = groups_in(battle)
                .iter()
                .find(|group| same(&group.name, name))
            && group.source.piece().is_none()
        {
            return self.set_out(battle.id, group.key(), true).map(Some);
        }
        let (piece, kind) = match view.find(which, FIGHTERS) {
            Ok(piece) => (piece.id, piece.kind),
            Err(refusal) if view.mass_fight(Which::Only).is_ok() => return Err(refusal),
            Err(_) => return Ok(None),
        };
        let battle = match view.battle_of(piece) {
            Some(battle) if battle.fight.mass().is_some() => battle.clone(),
            None if kind == PieceKind::Force => return refuse("That force is in no battle."),
            _ => return Ok(None),
        };
        self.command(piece, FIGHTERS)?;
        self.on_fight(battle, |fight, numbers, dice| {
            fight.withdraw(piece, numbers, dice)
        })
        .map(Some)
    }

    /// Chooses whom a group fights. Its player or a GM may.
    pub fn aim(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        group: Option<&str>,
        target: &str,
    ) -> Result<MassReport> {
        let (battle, actor) = (self.view().battle(battle)?.clone(), self.actor);
        let fight = fight_of(&battle)?;
        let target = fight.find(Some(target), |group| group.is_standing())?;
        let is_own = |player| actor.is_gm || player == actor.user;
        let group = fight.find(group, |one| {
            one.is_standing()
                && (group.is_some()
                    || (one.side != fight.groups[target].side && is_own(one.player)))
        })?;
        if !is_own(fight.groups[group].player) && !self.view().referees(&battle) {
            return refuse(format!(
                "{} is not yours: only its player or a GM can choose its target.",
                fight.groups[group].name
            ));
        }
        self.on_fight(battle, |fight, _, _| Ok(vec![fight.aim(group, target)?]))
    }
}
