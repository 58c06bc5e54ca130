//! An ordinary fight in a war: opening it, joining it, and who takes each turn.

use serde::{Deserialize, Serialize};

use super::changes::keyed;
use super::{Arrival, MassReport, fight_of, groups_in, turn_order};
use crate::{Battle, CharacterSheet, Fight, Result, Step, View, name, refuse};
use tercio_dice::Dice;
use tercio_ids::BattleId;
use tercio_rules::field::Side;
use tercio_rules::mass::{
    Character, Checks, Edge, Force, Group, Initiative, MassError, MassEvent, MassFight, MassRounds,
    MassRules, RuleSet, Source, StatLine,
};
use tercio_text::{numbered, same};

/// How an attack is made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttackChoice(
    /// Which of the character's attacks.
    pub usize,
    pub Edge,
    /// The turn goes on afterwards.
    pub bool,
    /// How many of a swarm it catches, if it allows a save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub Option<u32>,
);

/// A step that may have begun the taking of turns.
pub struct Opened {
    pub report: MassReport,
    /// The fight has no status card yet.
    pub is_new: bool,
}

impl<'a> View<'a> {
    pub(super) fn takes_part(self, battle: &Battle) -> bool {
        let is_own = |group: &Group| self.war.player_of(group) == self.viewer.user;
        self.viewer.user.is_some() && groups_in(battle).iter().any(is_own)
    }

    /// The fight and its present group, for a button drawn after `runs` that the viewer may tap.
    /// Before the first turn there is no such group.
    pub fn turn_at(self, id: BattleId, runs: u32) -> Result<(&'a MassFight, Option<usize>)> {
        let battle = self.battle(id)?;
        let fight = fight_of(battle)?;
        let Some(order) = fight.turn_order.as_ref().filter(|_| fight.runs == runs) else {
            return refuse("That turn is over. Use the newest message, or /battle status.");
        };
        let current = fight.current();
        let player = current.and_then(|index| self.war.player_of(&fight.groups[index]));
        let may_act = match player {
            Some(_) => player == self.viewer.user,
            // The players of a mass fight go on without a GM, as they could before it took turns.
            None => order.player.is_none() && self.takes_part(battle),
        };
        match current {
            _ if may_act || self.referees(battle) => Ok((fight, current)),
            Some(index) => refuse(format!(
                "It is the turn of {}, who is not yours.",
                fight.groups[index].name
            )),
            None => refuse("Whoever runs this fight begins it, once everybody has joined."),
        }
    }

    /// The side that the viewer's character would join, if there is no doubt of it.
    pub fn side_to_join(self, id: BattleId) -> Result<Option<Side>> {
        let battle = self.battle(id)?;
        let mut players = self.players_in(battle).into_iter();
        let own = players.find(|(player, _)| Some(*player) == self.viewer.user);
        let own = own.filter(|_| !self.referees(battle)).map(|(_, side)| side);
        let party = turn_order(battle).map(|order| order.party);
        Ok(own.or(party).or(self.characters_side(battle, None).ok()))
    }

    /// A character's numbers are taken on trust. So against a player or an army, it takes a GM.
    fn require_open_to_characters(self, battle: &Battle, side: Side) -> Result<()> {
        let is_protected = |group: &Group| {
            let player = self.war.player_of(group);
            let host = turn_order(battle).and_then(|order| order.player);
            let is_anothers = player.is_some() && player != self.viewer.user && player != host;
            let is_passing = (group.source.piece())
                .and_then(|id| self.war.forces.get(&id))
                .is_some_and(|force| force.passing);
            group.side != side
                && ((is_anothers && !is_passing) || matches!(group.source, Source::Army(_)))
        };
        if groups_in(battle).iter().any(is_protected) {
            self.viewer
                .require_gm("bring a character in against another player or an army")?;
        }
        Ok(())
    }
}

impl Step<'_> {
    /// Opens an ordinary fight in this channel, or takes up the fight that is there. `enemies` come
    /// in against the party.
    pub fn initiative(
        &mut self,
        battle: Option<BattleId>,
        enemies: Option<&str>,
    ) -> Result<Opened> {
        let view = self.view();
        let has_turns = |fight: &MassFight| fight.terms.rules != RuleSet::WarRoll;
        let is_open = |battle: &&Battle| {
            battle.channel == self.actor.channel
                && battle.fight.mass().is_some_and(has_turns)
                && (turn_order(battle).is_some() || view.referees(battle))
        };
        let open = match battle {
            Some(id) => Some(view.battle(id)?),
            None => view.battles().filter(is_open).last(),
        };
        let mut battle = match open.cloned() {
            Some(battle) => battle,
            None => self.empty_fight(),
        };
        let mut fight = fight_of(&battle)?.clone();
        let is_new = self.war.battles.get(&battle.id).is_none() || fight.turn_order.is_none();
        if !has_turns(&fight) || !self.view().referees(&battle) {
            return refuse("Only whoever runs this fight, or a GM, can bring in enemies.");
        }
        let party = self
            .view()
            .characters_side(&battle, None)
            .unwrap_or(Side::Attacker);
        let party = fight
            .turn_order
            .get_or_insert(Initiative::new(self.actor.user, party, true))
            .party;
        let (mut arrivals, rules) = (Vec::new(), self.rules());
        for mut line in StatLine::read_list(enemies.unwrap_or_default(), self.view().armour())? {
            let count = line.remarks.roll_count(&mut self.dice).or(line.count);
            line.stats.size = None;
            let called = name("enemy's name", &line.name)?;
            if fight.groups.is_empty() && is_new {
                battle.name = self.free_fight_name(&format!("Fight with {called}"));
            }
            let force = Force::new(called, count, line.stats, &rules.mass)?;
            let name = fight.bring_in(&force, party.enemy(), &rules.mass)?;
            let mut gaps = force.stats.gaps(fight.terms.rules);
            gaps.retain(|gap| *gap != "HP" || force.stats.hd.is_none());
            arrivals.push(Arrival {
                name,
                gaps,
                remarks: line.remarks,
                ..Arrival::default()
            });
        }
        let events = fight.roll_initiative(&rules.mass, &mut self.dice);
        let report = self.keep_turn(&battle, fight, events);
        Ok(Opened {
            report: MassReport { arrivals, ..report },
            is_new,
        })
    }

    fn empty_fight(&mut self) -> Battle {
        let mut fight = MassFight::new(RuleSet::Swarm.into());
        fight.turn_order = Some(Initiative::new(self.actor.user, Side::Attacker, false));
        let (id, name) = (
            BattleId(self.war.new_id()),
            self.free_fight_name("Initiative"),
        );
        Battle::new(id, name, self.actor.channel, Fight::Mass(fight))
    }

    fn free_fight_name(&self, first: &str) -> String {
        let is_free = |name: &String| !self.view().battles().any(|battle| same(&battle.name, name));
        numbered(first)
            .find(is_free)
            .expect("the numbers never run out")
    }

    fn keep_turn(
        &mut self,
        battle: &Battle,
        fight: MassFight,
        events: Vec<MassEvent>,
    ) -> MassReport {
        let fought = MassRounds {
            events,
            ..MassRounds::default()
        };
        self.keep_fight(battle, fight, fought, Vec::new())
    }

    /// Brings the actor's saved character in, after which the fight is taken turn by turn. One who
    /// is in already gets the attacks that they have now.
    pub fn join_with(&mut self, id: BattleId, side: Side, sheet: CharacterSheet) -> Result<Opened> {
        let battle = self.view().battle(id)?.clone();
        let (mut fight, player) = (fight_of(&battle)?.clone(), self.actor.user);
        self.view().require_open_to_characters(&battle, side)?;
        let is_new = fight.turn_order.is_none();
        fight
            .turn_order
            .get_or_insert(Initiative::new(None, side, true));
        let is_own = |group: &Group| group.is_character() && group.player == player;
        let mut names = numbered(&sheet.name);
        let name = names.find(|name| {
            fight
                .position(name)
                .is_none_or(|at| is_own(&fight.groups[at]))
        });
        let (name, mut events) = (name.expect("the numbers never run out"), Vec::new());
        let is_in = fight.position(&name).is_some();
        if !is_in {
            let mut stats = sheet.line.stats;
            stats.attack = Some(0);
            let character = Character {
                name: name.clone(),
                side,
                player,
                stats,
                initiative: None,
            };
            events = fight.join(character, &self.war.rules().mass, &mut self.dice)?;
        }
        let index = fight
            .position(&name)
            .expect("the character is in the fight");
        if is_in && fight.groups[index].attacks == sheet.attacks {
            return refuse(format!(
                "{name} is already in this fight. /character list chooses another."
            ));
        }
        let group = &mut fight.groups[index];
        if !group.by_hand && !sheet.attacks.is_empty() {
            (group.by_hand, group.profile.attack) = (true, 0);
        }
        group.attacks = sheet.attacks;
        if fight.current() == Some(index) && is_in {
            fight.repeat_turn();
        }
        let arrivals = vec![Arrival {
            name,
            is_rearmed: is_in,
            ..Arrival::default()
        }];
        let report = self.keep_turn(&battle, fight, events);
        Ok(Opened {
            report: MassReport { arrivals, ..report },
            is_new,
        })
    }

    /// A saved character wades into a War Roll, where the bot rolls their first attack.
    pub fn wade_with(
        &mut self,
        id: BattleId,
        side: Side,
        sheet: CharacterSheet,
        checks: Checks,
    ) -> Result<MassReport> {
        let battle = self.view().battle(id)?.clone();
        self.view().require_open_to_characters(&battle, side)?;
        let mut stats = sheet.line.stats;
        if let Some((bonus, damage)) = sheet.attacks.iter().find_map(|attack| attack.as_stats()) {
            (stats.attack, stats.damage) = (Some(bonus), Some(damage));
        }
        let character = Character {
            name: sheet.name,
            side,
            player: self.actor.user,
            stats,
            initiative: None,
        };
        self.on_fight(battle, |fight, numbers, dice| {
            fight.wade(character, checks, numbers, dice)
        })
    }

    fn take_turn(
        &mut self,
        id: BattleId,
        runs: u32,
        act: impl FnOnce(&mut MassFight, &MassRules, &mut dyn Dice) -> Result<Vec<MassEvent>, MassError>,
    ) -> Result<MassReport> {
        let (fight, current) = self.view().turn_at(id, runs)?;
        let mut fight = fight.clone();
        self.act_for(current.iter().map(|index| &fight.groups[*index]));
        let events = act(&mut fight, &self.war.rules().mass, &mut self.dice)?;
        Ok(self.keep_turn(&self.war.battles[id].clone(), fight, events))
    }

    pub fn pass_turn(&mut self, id: BattleId, runs: u32) -> Result<MassReport> {
        if !self
            .view()
            .mass_fight(id)?
            .groups
            .iter()
            .any(Group::has_a_turn)
        {
            return refuse(
                "Nobody in this fight has a turn. Tap Join, or add enemies with /initiative.",
            );
        }
        self.take_turn(id, runs, |fight, _, _| {
            let passed = fight
                .current()
                .map(|index| fight.groups[index].name.clone());
            fight.end_turn();
            Ok(vec![
                passed.map_or(MassEvent::Round(fight.rounds), MassEvent::Passed),
            ])
        })
    }

    pub fn roll_turns(&mut self, id: BattleId, runs: u32) -> Result<MassReport> {
        self.take_turn(id, runs, |fight, numbers, dice| {
            match fight.roll_turns(numbers, dice) {
                events if events.is_empty() => Err(MassError::Lacking("enemy with hit points")),
                events => Ok(events),
            }
        })
    }

    pub fn attack_in_turn(
        &mut self,
        id: BattleId,
        runs: u32,
        manner: AttackChoice,
        target: u32,
    ) -> Result<MassReport> {
        let AttackChoice(attack, edge, goes_on, area) = manner;
        let target = keyed(self.view().mass_fight(id)?, target)?;
        self.take_turn(id, runs, |fight, numbers, dice| {
            let by = fight
                .current()
                .ok_or(MassError::Lacking("turn under way"))?;
            let events = fight.attack([by, target], attack, edge, area, numbers, dice)?;
            fight.groups[by].acted = !goes_on;
            fight.repeat_turn();
            Ok(events)
        })
    }

    /// Stops taking turns, so that the fight goes on as a mass fight.
    pub fn fight_in_rounds(&mut self, id: BattleId) -> Result<MassReport> {
        let battle = self.view().battle(id)?.clone();
        self.actor
            .require_gm("have a fight go on in whole rounds")?;
        let mut fight = fight_of(&battle)?.clone();
        if !fight.suits_rounds() {
            return refuse("Whole rounds need hit points on both sides, and the numbers shown.");
        }
        (fight.turn_order, fight.runs) = (None, fight.runs + 1);
        Ok(self.keep_turn(&battle, fight, Vec::new()))
    }

    pub fn show_numbers(&mut self, id: BattleId, shown: bool) -> Result<MassReport> {
        let battle = self.view().battle(id)?.clone();
        if !self.view().referees(&battle) {
            self.actor.require_gm("show or hide the enemies' numbers")?;
        }
        let mut fight = fight_of(&battle)?.clone();
        if let Some(order) = &mut fight.turn_order {
            order.shows_numbers = shown;
        }
        self.revealed |= shown;
        Ok(self.keep_turn(&battle, fight, Vec::new()))
    }
}
