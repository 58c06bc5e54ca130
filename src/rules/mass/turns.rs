//! An ordinary fight: the same groups, mostly of one, taken turn by turn.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::fight::pick;
use super::round::MassEngine;
use super::{
    AttackEffect, Edge, Force, Group, MAX_IN_ORDER, MAX_MARKS, MassError, MassEvent, MassFight,
    MassRules, Source, Stats,
};
use crate::field::Side;
use crate::ranges::{MAX_LABEL, line};
use tercio_dice::Dice;
use tercio_ids::UserId;
use tercio_text::{MAX_NAME, capitalised, clip, same};

/// Creatures fight one by one only while the order keeps this many places for others.
const SPARE_PLACES: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Initiative {
    /// Who opened the fight, and runs it as a GM does.
    #[garde(dive)]
    pub player: Option<UserId>,
    /// The characters' side.
    pub party: Side,
    pub shows_numbers: bool,
    /// The group whose turn was last announced, until that turn ends.
    #[garde(inner(custom(line(MAX_LABEL))))]
    pub turn_of: Option<String>,
    /// Rises with each change, so that a slow edit of the status card cannot undo a later one.
    pub edition: u32,
}

impl Initiative {
    pub fn new(player: Option<UserId>, party: Side, shows_numbers: bool) -> Self {
        Self {
            player,
            party,
            shows_numbers,
            turn_of: None,
            edition: 0,
        }
    }
}

/// Such as "prone". What it does is the table's to say.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct TimedCondition {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    /// It ends in this round, when the order reaches this initiative.
    #[garde(skip)]
    pub until: Option<(u32, i32)>,
}

/// `goblins` as `Goblin`.
fn one_of(name: &str) -> String {
    const ENDINGS: [(&str, &str); 10] = [
        ("men", "man"),
        ("lves", "lf"),
        ("rves", "rf"),
        ("eves", "ef"),
        ("pies", "py"),
        ("mmies", "mmy"),
        ("ches", "ch"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let singular = |(many, one): (&str, &str)| Some(name.strip_suffix(many)?.to_owned() + one);
    let one = ENDINGS
        .into_iter()
        .find_map(singular)
        .filter(|one| !one.is_empty());
    clip(
        &capitalised(one.as_deref().unwrap_or(name)),
        MAX_NAME - " 99".len(),
    )
}

impl MassFight {
    /// The index of the group whose turn it is.
    pub fn current(&self) -> Option<usize> {
        let is_due = |group: &Group| self.mid_round && !group.acted && group.has_a_turn();
        self.groups.iter().position(is_due)
    }

    /// Whether players are kept from a group's numbers.
    pub fn hides(&self, group: &Group) -> bool {
        let hides = |order: &Initiative| !order.shows_numbers && group.side != order.party;
        group.player.is_none() && self.turn_order.as_ref().is_some_and(hides)
    }

    /// The side that alone has anybody left, once the other has had somebody.
    pub fn last_standing(&self) -> Option<Side> {
        let stands = |side| self.side(side).any(Group::has_a_turn);
        let has_won = |side: &Side| {
            stands(*side) && !stands(side.enemy()) && self.side(side.enemy()).next().is_some()
        };
        Side::BOTH.into_iter().find(has_won)
    }

    /// Whether it can go on in whole rounds, whose card shows every number and which ends by itself.
    pub fn suits_rounds(&self) -> bool {
        let has_troops = |side| self.side(side).any(Group::is_standing);
        self.turn_order
            .as_ref()
            .is_some_and(|order| order.shows_numbers)
            && Side::BOTH.into_iter().all(has_troops)
            && !self
                .groups
                .iter()
                .any(|group| group.is_only_named() && !group.is_character())
    }

    /// Brings in creatures one by one or, if they are enough for a swarm's bonus, as a swarm.
    /// Returns the name of the first.
    pub fn bring_in(
        &mut self,
        force: &Force,
        side: Side,
        numbers: &MassRules,
    ) -> Result<String, MassError> {
        let room = (MAX_IN_ORDER - SPARE_PLACES).saturating_sub(self.groups.len());
        let are_few = force.count < numbers.swarm.members_per_bonus && force.count as usize <= room;
        let each = Force {
            count: if are_few { 1 } else { force.count },
            ..force.clone()
        };
        let mut group = Group::muster(&each, Source::Described, side, numbers, self.terms.rules);
        let named_only = Stats {
            initiative: force.stats.initiative,
            ..Stats::default()
        };
        if each.count == 1 && force.stats == named_only {
            (group.pool, group.worth, group.began, group.by_hand) = (0, (1, 1), (0, 1), true);
        }
        group.pack = Some(self.free_band());
        let (first, stem) = (self.groups.len(), one_of(&force.name));
        for _ in 0..force.count / each.count {
            let mut names = (1..).map(|number| format!("{stem} {number}"));
            let name = names.find(|name| self.position(name).is_none());
            let name = name.filter(|_| each.count < force.count);
            self.add(Group {
                name: name.unwrap_or_else(|| capitalised(&force.name)),
                ..group.clone()
            })?;
        }
        Ok(self.groups[first].name.clone())
    }

    /// Ends the present turn, or begins the first round.
    pub fn end_turn(&mut self) {
        match self.current() {
            Some(index) => self.groups[index].acted = true,
            None if self.rounds == 0 => (self.rounds, self.mid_round) = (1, true),
            None => {}
        }
        self.repeat_turn();
    }

    /// Has the turn announced anew, which outdates its buttons.
    pub fn repeat_turn(&mut self) {
        if let Some(order) = &mut self.turn_order {
            order.turn_of = None;
        }
    }

    /// The present group attacks: with one of its named attacks, or else with its own stats.
    pub fn attack(
        &mut self,
        [by, target]: [usize; 2],
        attack: usize,
        edge: Edge,
        area: Option<u32>,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        let named = self.groups[by].attacks.get(attack).cloned();
        let is_armed = named.is_some() || !self.groups[by].by_hand;
        if !is_armed || !self.targets(by, named.as_ref()).contains(&target) {
            let [name, foe] = [by, target].map(|index| self.groups[index].name.clone());
            return Err(MassError::OutOfReach(foe, name));
        }
        if let Some(cure) = named.as_ref().filter(|it| it.effect == AttackEffect::Heal) {
            return Ok(vec![self.heal(target, &cure.damage, dice)?]);
        }
        let mut engine = MassEngine::narrated(self, numbers, dice);
        match named {
            Some(named) => engine.use_attack([by, target], &named, edge, area),
            None => {
                engine.fight.groups[by].foe = Some(target);
                engine.attack(by, target, edge);
            }
        }
        Ok(engine.finish())
    }

    /// Whether the bot can choose a group's target and roll its attack.
    pub fn can_roll_for(&self, index: usize) -> bool {
        !self.groups[index].by_hand && (0..self.groups.len()).any(|foe| self.can_reach(index, foe))
    }

    /// Rolls for the present group, and for those that follow it in this round with the same player.
    pub fn roll_turns(&mut self, numbers: &MassRules, dice: &mut dyn Dice) -> Vec<MassEvent> {
        let player = self.current().and_then(|index| self.groups[index].player);
        let mut engine = MassEngine::narrated(self, numbers, dice);
        while let Some(index) = engine.fight.current()
            && engine.fight.groups[index].player == player
            && engine.fight.can_roll_for(index)
            && let Some(foe) = engine.fight.choose_foe(index)
        {
            engine.attack(index, foe, Edge::Neither);
            engine.fight.end_turn();
        }
        engine.finish()
    }

    /// Finds whose turn it is after any change, and begins the next round if it is nobody's.
    pub fn move_on(&mut self, numbers: &MassRules, dice: &mut dyn Dice) -> Vec<MassEvent> {
        let Some(order) = &mut self.turn_order else {
            return Vec::new();
        };
        order.edition = order.edition.wrapping_add(1);
        let mut announced = order.turn_of.clone();
        if self.rounds == 0 || self.called.is_some() {
            return Vec::new();
        }
        // Whoever comes in or is revived ahead of the present turn waits for the next round.
        let passed = announced.as_deref().and_then(|name| self.position(name));
        for group in &mut self.groups[..passed.unwrap_or(0)] {
            group.acted = true;
        }
        let mut engine = MassEngine::narrated(self, numbers, dice);
        if engine.fight.current().is_none() {
            if engine.fight.mid_round {
                engine.end_round();
            }
            if engine.fight.groups.iter().any(Group::has_a_turn) {
                (engine.fight.mid_round, announced) = (true, None);
                engine.fight.rounds = engine.fight.rounds.saturating_add(1);
                engine.tell(|fight| MassEvent::Round(fight.rounds));
            }
        }
        let current = engine.fight.current();
        for group in &mut engine.fight.groups[..current.unwrap_or(0)] {
            group.acted = true;
        }
        let name = current.map(|index| engine.fight.groups[index].name.clone());
        if name != announced {
            engine.fight.runs += 1;
            engine.end_conditions();
            if let Some(name) = &name {
                engine.tell(|_| MassEvent::Turn(name.clone()));
            }
        }
        let events = engine.finish();
        if let Some(order) = &mut self.turn_order {
            order.turn_of = name;
        }
        events
    }

    /// The round and the initiative that the order has reached.
    fn moment(&self) -> (u32, i32) {
        match self.current() {
            Some(index) => (self.rounds, self.groups[index].initiative.unwrap_or(0)),
            None => (self.rounds.saturating_add(1), i32::MAX),
        }
    }

    /// The rounds of a condition that are left, with the one under way.
    pub fn rounds_left(&self, condition: &TimedCondition) -> Option<u32> {
        let ((last, until), (round, initiative)) = (condition.until?, self.moment());
        Some(
            last.saturating_add(u32::from(initiative > until))
                .saturating_sub(round),
        )
    }

    /// Gives a group a condition, which lasts until the same turn of a later round.
    pub fn mark(
        &mut self,
        index: usize,
        name: &str,
        rounds: Option<u32>,
    ) -> Result<MassEvent, MassError> {
        let (round, initiative) = self.moment();
        let group = &mut self.groups[index];
        group.conditions.retain(|held| !same(&held.name, name));
        if group.conditions.len() >= MAX_MARKS {
            return Err(MassError::TooManyMarks("conditions"));
        }
        group.conditions.push(TimedCondition {
            name: name.to_owned(),
            until: rounds.map(|rounds| (round.saturating_add(rounds), initiative)),
        });
        Ok(MassEvent::Marked {
            name: group.name.clone(),
            condition: name.to_owned(),
            rounds,
        })
    }

    pub fn unmark(&mut self, index: usize, name: &str) -> Result<MassEvent, MassError> {
        let group = &mut self.groups[index];
        let held = group.conditions.iter().map(|held| &*held.name).enumerate();
        let at = pick("condition on that group", Some(name), held)?;
        Ok(MassEvent::Unmarked {
            name: group.name.clone(),
            condition: group.conditions.remove(at).name,
        })
    }
}

impl<D: Dice + ?Sized> MassEngine<'_, D> {
    fn end_conditions(&mut self) {
        for index in 0..self.fight.groups.len() {
            for at in (0..self.fight.groups[index].conditions.len()).rev() {
                if self
                    .fight
                    .rounds_left(&self.fight.groups[index].conditions[at])
                    == Some(0)
                {
                    let condition = self.fight.groups[index].conditions.remove(at).name;
                    self.tell(|fight| MassEvent::Unmarked {
                        name: fight.groups[index].name.clone(),
                        condition,
                    });
                }
            }
        }
    }

    /// Ends the conditions, of groups and of sides, whose last round is over.
    pub fn count_down(&mut self) {
        self.end_conditions();
        for at in (0..self.fight.conditions.len()).rev() {
            let left = &mut self.fight.conditions[at].rounds;
            *left = left.map(|rounds| rounds.saturating_sub(1));
            if *left == Some(0) {
                let condition = self.fight.conditions.remove(at);
                self.tell(|_| MassEvent::Condition {
                    condition,
                    lifted: true,
                });
            }
        }
    }
}
