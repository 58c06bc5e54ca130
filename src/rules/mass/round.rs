//! Fighting rounds: War Rolls, attacks in the order of initiative, and conditions.

use itertools::Itertools;

use super::{
    Attack, Edge, Group, MassError, MassEvent, MassFight, MassRules, RuleSet, SideCondition,
    WarDice,
};
use crate::field::Side;
use tercio_dice::Dice;
use tercio_ids::PieceId;

/// The most work that one command does, in dice or their like. It sees out a War Roll of a
/// million a side.
const MOST_EFFORT: u64 = 12_000_000;
/// After so many events, the rest of a run of rounds is fought without narration.
const MOST_NARRATED: usize = 400;

/// What a run of rounds came to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MassRounds {
    /// The number of rounds that were fought, in whole or in part.
    pub rounds: u32,
    /// The events of the first so many of them.
    pub narrated: u32,
    pub events: Vec<MassEvent>,
    pub clashes: u32,
    /// The characters who fell.
    pub downed: Vec<String>,
    /// What each side lost of its [`MassFight::strength`].
    pub losses: [u32; 2],
    /// The rounds stopped because nobody can hurt anybody.
    pub stalemate: bool,
}

pub(super) struct MassEngine<'a, D: ?Sized> {
    pub fight: &'a mut MassFight,
    pub numbers: &'a MassRules,
    pub dice: &'a mut D,
    /// `None` turns the narration off.
    pub events: Option<Vec<MassEvent>>,
    pub clashes: u32,
    pub downed: Vec<String>,
    pub effort: u64,
}

impl MassFight {
    /// Fights so many rounds, or until it is over. A single round stops where a character acts, and
    /// a longer run rolls each saved character's usual attack.
    pub fn fight(
        &mut self,
        numbers: &MassRules,
        rounds: u32,
        dice: &mut (impl Dice + ?Sized),
    ) -> MassRounds {
        self.runs += 1;
        if let Some(order) = &mut self.turn_order {
            order.turn_of = None;
        }
        for group in &mut self.groups {
            group.clear_consent();
        }
        let left = |fight: &Self| Side::BOTH.map(|side| fight.strength(side));
        let (before, mut fought) = (left(self), MassRounds::default());
        let mut engine = MassEngine::narrated(self, numbers, dice);
        while fought.rounds < rounds
            && engine.fight.outcome().is_none()
            && engine.effort < MOST_EFFORT
            && !fought.stalemate
        {
            if let Some(events) = engine.events.take_if(|all| all.len() >= MOST_NARRATED) {
                fought.events = events;
            }
            engine.round(rounds == 1);
            fought.rounds += 1;
            fought.narrated += u32::from(engine.events.is_some());
            fought.stalemate = engine.fight.is_stalled(numbers)
                && !(rounds > 1 && engine.fight.has_armed_character());
        }
        fought.events.extend(engine.events.unwrap_or_default());
        (fought.clashes, fought.downed) = (engine.clashes, engine.downed);
        let after = left(self);
        fought.losses = [0, 1].map(|side| before[side] - after[side]);
        fought.stalemate &= self.outcome().is_none() && !self.waits_on_table();
        fought
    }

    /// Takes every part of a force or army out of the fight, at no further cost.
    pub fn withdraw(
        &mut self,
        piece: PieceId,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        let mut engine = MassEngine::narrated(self, numbers, dice);
        for index in 0..engine.fight.groups.len() {
            let group = &mut engine.fight.groups[index];
            if group.source.piece() == Some(piece) && !std::mem::replace(&mut group.withdrawn, true)
            {
                engine.tell(|fight| MassEvent::Withdrew(fight.groups[index].name.clone()));
            }
        }
        Some(engine.finish())
            .filter(|events| !events.is_empty())
            .ok_or(MassError::AlreadyOut)
    }

    fn has_war_roll(&self) -> bool {
        let holds = |side| {
            self.side(side)
                .any(|group| group.melee.is_none() && group.is_standing())
        };
        self.terms.rules == RuleSet::WarRoll && Side::BOTH.into_iter().all(holds)
    }

    /// Whether all that is left to fight is being fought at the table.
    pub fn waits_on_table(&self) -> bool {
        !self.melees.is_empty()
            && self.melees.iter().all(|melee| melee.at_table)
            && !self.has_war_roll()
    }

    /// Whether more rounds would change nothing.
    pub(super) fn is_stalled(&self, numbers: &MassRules) -> bool {
        let threatens = |(index, group): (usize, &Group)| {
            let (bonus, damage) = self.arms(numbers, index);
            let foes = self
                .groups
                .iter()
                .enumerate()
                .filter(|(other, _)| self.can_reach(index, *other));
            let kept = group.foe.filter(|foe| self.can_reach(index, *foe));
            let mut foes = foes.filter(|(other, _)| kept.is_none_or(|kept| kept == *other));
            let attacks = group.is_standing() && !group.by_hand && self.takes_turns(group);
            attacks && damage.can_hurt() && foes.any(|(_, foe)| 20 + bonus >= foe.profile.ac)
        };
        let wears = |condition: &SideCondition| self.side(condition.side).any(Group::is_exposed);
        !self.has_war_roll()
            && !self.conditions.iter().any(wears)
            && !self.groups.iter().enumerate().any(threatens)
    }

    fn has_armed_character(&self) -> bool {
        let is_armed = |group: &Group| {
            group.has_a_turn() && self.takes_turns(group) && group.usual_attack().is_some()
        };
        let mut armed = self.groups.iter().positions(is_armed);
        armed.any(|index| (0..self.groups.len()).any(|foe| self.can_reach(index, foe)))
    }

    /// The characters whose players act before the bot rolls again.
    pub fn up_next(&self) -> Vec<&Group> {
        let order = || {
            self.groups
                .iter()
                .filter(|group| group.has_a_turn() && self.takes_turns(group))
        };
        let mut next: Vec<_> = order()
            .filter(|group| !group.acted)
            .take_while(|group| group.by_hand)
            .collect();
        if self.rounds > 0 && !self.mid_round && next.len() < order().count() {
            let last_round: Vec<_> = order().rev().take_while(|group| group.by_hand).collect();
            next.splice(0..0, last_round.into_iter().rev());
        }
        next
    }

    /// Gives every group in the War Roll a foe.
    pub fn pair_off(&mut self) {
        for index in 0..self.groups.len() {
            if self.groups[index].is_standing() && self.groups[index].melee.is_none() {
                self.choose_foe(index);
            }
        }
    }
}

impl Group {
    /// Conditions and deeds touch the troops of the main fight.
    pub(super) fn is_exposed(&self) -> bool {
        self.is_standing() && !self.is_character() && self.melee.is_none()
    }
}

impl<'a, D: Dice + ?Sized> MassEngine<'a, D> {
    pub fn narrated(fight: &'a mut MassFight, numbers: &'a MassRules, dice: &'a mut D) -> Self {
        Self {
            fight,
            numbers,
            dice,
            events: Some(Vec::new()),
            clashes: 0,
            downed: Vec::new(),
            effort: 0,
        }
    }

    pub fn tell(&mut self, event: impl FnOnce(&MassFight) -> MassEvent) {
        if let Some(events) = &mut self.events {
            events.push(event(self.fight));
        }
    }

    /// Ends a step outside the rounds, in which a melee may have been decided.
    pub fn finish(mut self) -> Vec<MassEvent> {
        self.settle_melees();
        self.events.unwrap_or_default()
    }

    pub fn round(&mut self, stop_for_characters: bool) {
        let resumed = std::mem::take(&mut self.fight.mid_round);
        self.fight.rounds = self.fight.rounds.saturating_add(u32::from(!resumed));
        self.effort += (self.fight.groups.len() * self.fight.groups.len() / 2) as u64;
        self.tell(|fight| MassEvent::Round(fight.rounds));
        if !resumed && self.fight.has_war_roll() {
            self.war_rolls();
        }
        self.fight.mid_round = !self.turns(stop_for_characters);
        if !self.fight.mid_round {
            self.end_round();
        }
        self.settle_melees();
    }

    pub fn end_round(&mut self) {
        self.fight.mid_round = false;
        for group in &mut self.fight.groups {
            group.acted = false;
        }
        for index in 0..self.fight.conditions.len() {
            if self.fight.outcome().is_none() {
                self.suffer(&self.fight.conditions[index].clone());
            }
        }
        self.count_down();
    }

    fn war_rolls(&mut self) {
        self.fight.pair_off();
        for index in 0..self.fight.groups.len() {
            let group = &self.fight.groups[index];
            let (Some(foe), None, true) = (group.foe, group.melee, group.is_standing()) else {
                continue;
            };
            let is_fought = foe < index && self.fight.groups[foe].foe == Some(index);
            if !is_fought && self.fight.groups[foe].is_standing() {
                self.war_roll(match group.side {
                    Side::Attacker => [index, foe],
                    Side::Defender => [foe, index],
                });
            }
        }
    }

    fn war_roll(&mut self, pair: [usize; 2]) {
        let (first, first_dice) = self.war_dice(pair[0], pair[1]);
        let (second, second_dice) = self.war_dice(pair[1], pair[0]);
        let (higher, lower) = (first.max(second), first.min(second));
        let loss = self.numbers.war_roll.loss(higher, lower);
        let side = if first < second {
            Side::Attacker
        } else {
            Side::Defender
        };
        let loser = pair[side.index()];
        let members = u64::from(loss) * u64::from(self.fight.terms.multiplier);
        let points = self.fight.groups[loser].points_of(members);
        self.clashes += u32::from(loss == 0);
        self.hurt(loser, points, |_, fallen| MassEvent::WarRoll {
            dice: [first_dice, second_dice].map(|dice| dice.expect("the narration is on")),
            loser: (loss > 0).then_some(side),
            fallen,
        });
    }

    /// A group's total, and its dice if the narration is on.
    fn war_dice(&mut self, index: usize, foe: usize) -> (u32, Option<WarDice>) {
        let (fight, table) = (&*self.fight, &self.numbers.war_roll);
        let group = &fight.groups[index];
        let sides = table.die(group.profile.hd, fight.terms.long_chain);
        let named = fight.advantages_of(group.side).count();
        let advantages = named + usize::from(fight.outnumbers(self.numbers, index, foe));
        self.effort += 1 + advantages as u64;
        let dice = [sides]
            .into_iter()
            .chain(std::iter::repeat_n(table.advantage_die, advantages));
        let faces = dice.map(|sides| self.dice.die(sides));
        if self.events.is_none() {
            return (faces.sum(), None);
        }
        let dice = WarDice {
            name: group.name.clone(),
            player: group.player,
            sides,
            faces: faces.collect(),
        };
        (dice.total(), Some(dice))
    }

    /// Takes the groups' turns in order, and says whether the last turn was reached.
    fn turns(&mut self, stop_for_characters: bool) -> bool {
        let mut rolled = false;
        for index in 0..self.fight.groups.len() {
            let fight = &*self.fight;
            let is_due =
                |group: &Group| !group.acted && fight.takes_turns(group) && group.has_a_turn();
            let group = &fight.groups[index];
            if !is_due(group) {
                continue;
            }
            if group.by_hand {
                let mut later = fight.groups[index..].iter();
                let more_to_roll = later.any(|later| is_due(later) && !later.by_hand);
                if stop_for_characters && rolled && more_to_roll {
                    return false;
                }
                let usual = group.usual_attack().filter(|_| !stop_for_characters);
                if let Some(attack) = usual.cloned()
                    && let Some(foe) = self.fight.choose_foe(index)
                {
                    self.use_attack([index, foe], &attack, Edge::Neither, None);
                }
            } else if let Some(foe) = self.fight.choose_foe(index) {
                self.attack(index, foe, Edge::Neither);
                rolled = true;
            }
            self.fight.groups[index].acted = true;
        }
        true
    }

    pub fn attack(&mut self, index: usize, foe: usize, edge: Edge) {
        let (bonus, mut damage) = self.fight.arms(self.numbers, index);
        let ((face, dropped), target) = (edge.d20(self.dice), &self.fight.groups[foe]);
        let ac = target.profile.ac;
        // The published rules for groups know no natural 20 or 1.
        let is_single = self.fight.turn_order.is_some() && self.fight.groups[index].is_single();
        let is_critical = is_single && face == 20;
        if is_critical && damage.sides > 1 {
            damage.dice *= 2;
        }
        let reaches = face as i32 + bonus >= ac || target.is_only_named();
        let hits = is_critical || (reaches && !(is_single && face == 1));
        self.effort += 2 + damage.effort();
        let damage = hits.then(|| damage.roll(self.dice));
        let total = damage.as_ref().map_or(0, |rolled| rolled.total);
        let share = self.fight.share(index, total);
        self.hurt(foe, share.unwrap_or(total), |fight, fallen| {
            let (by, target) = (&fight.groups[index], fight.groups[foe].name.clone());
            MassEvent::Attack(Attack {
                by: by.name.clone(),
                player: by.player,
                target,
                face,
                bonus,
                ac,
                dropped,
                is_critical,
                damage,
                share,
                fallen,
            })
        });
    }

    /// One round or day of a condition. In a War Roll its damage is members, and is multiplied.
    /// A band suffers it once, through its largest part.
    pub fn suffer(&mut self, condition: &SideCondition) {
        let mut suffered = 0;
        for index in 0..self.fight.groups.len() {
            let group = &self.fight.groups[index];
            if group.side != condition.side
                || !group.is_exposed()
                || suffered & group.band_bit() != 0
            {
                continue;
            }
            suffered |= group.band_bit();
            let largest = self.fight.band(index).max_by_key(|(_, part)| part.pool);
            let (index, group) = largest.unwrap_or((index, group));
            self.effort += 2 + condition.damage.effort();
            if condition.difficulty.is_some() || group.is_ready_for(&condition.name) {
                let difficulty = condition.difficulty.unwrap_or(self.numbers.save_difficulty);
                if self.save(index, Some(&condition.name), difficulty) {
                    continue;
                }
            }
            let (rolled, terms) = (condition.damage.roll(self.dice), self.fight.terms);
            let members = rolled.total * u64::from(terms.multiplier);
            let points = match terms.rules {
                RuleSet::WarRoll => self.fight.groups[index].points_of(members),
                _ => rolled.total,
            };
            self.hurt(index, points, |fight, fallen| MassEvent::Suffered {
                name: fight.groups[index].name.clone(),
                cause: condition.name.clone(),
                rolled,
                fallen,
            });
        }
    }

    pub fn save(&mut self, index: usize, threat: Option<&str>, difficulty: i32) -> bool {
        let roll = self.fight.groups[index].roll_save(threat, difficulty, self.dice);
        let made = roll.made();
        self.tell(|_| MassEvent::Save(roll));
        made
    }

    /// Takes points off a group, and what it cannot bear off the rest of its band. `event` is given
    /// the members that fall.
    pub fn hurt(
        &mut self,
        index: usize,
        mut points: u64,
        event: impl FnOnce(&MassFight, u32) -> MassEvent,
    ) {
        if self.fight.groups[index].is_only_named() {
            points = 0;
        }
        let is_hurt = points > 0;
        let (mut next, mut fallen, mut gone) = (Some(index), 0, Vec::new());
        while let Some(at) = next.take().filter(|_| points > 0) {
            let group = &mut self.fight.groups[at];
            let borne = points.min(group.pool);
            fallen += group.hurt(borne);
            points -= borne;
            if group.pool == 0 {
                gone.push(at);
                next = self.fight.band(index).next().map(|(at, _)| at);
            }
        }
        self.tell(|fight| event(fight, fallen));
        for at in gone {
            let character = self.fight.groups[at].is_single();
            let name = self.fight.groups[at].name.clone();
            if character {
                self.downed.push(name.clone());
            }
            self.tell(|_| MassEvent::Fell { name, character });
        }
        if is_hurt {
            self.check_morale(index);
        }
    }
}
