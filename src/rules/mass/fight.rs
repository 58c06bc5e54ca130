//! A fight by one of the four rule sets: who is in it, on which side, and against whom.

use std::cmp::Reverse;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    BONUS, Damage, Deed, Force, Group, Initiative, MAX_GROUPS, MAX_IN_ORDER, MAX_MEMBERS,
    MAX_STORED_ROUNDS, MassError, MassEvent, MassRules, Melee, RuleSet, Source, in_range,
};
use crate::field::{Outcome, Side};
use crate::ranges::{COUNT, MAX_LABEL, MAX_LIST, items, line, range};
use tercio_dice::Dice;
use tercio_text::{clip, equal, numbered};

/// How a fight is to be fought.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct FightTerms {
    #[garde(skip)]
    pub rules: RuleSet,
    /// A War Roll's losses are multiplied by this.
    #[garde(custom(range(1..=MAX_MEMBERS.into())))]
    pub multiplier: u32,
    #[garde(skip)]
    pub long_chain: bool,
}

impl From<RuleSet> for FightTerms {
    fn from(rules: RuleSet) -> Self {
        Self {
            rules,
            multiplier: 1,
            long_chain: false,
        }
    }
}

/// One more die in each of a side's War Rolls.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Advantage {
    #[garde(skip)]
    pub side: Side,
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
}

/// Hunger, weather or the like, which deals its damage to a side every round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct SideCondition {
    #[garde(skip)]
    pub side: Side,
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    #[garde(skip)]
    pub damage: Damage,
    /// With this, every group may save; without it, only one that is ready for the threat.
    #[garde(inner(custom(range(BONUS))))]
    pub difficulty: Option<i32>,
    /// How many more rounds it lasts, if it ends by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(skip)]
    pub rounds: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct MassFight {
    #[garde(dive)]
    pub terms: FightTerms,
    /// In order of initiative. No two have the same name.
    #[garde(dive, custom(items(0..=2 * MAX_GROUPS)))]
    pub groups: Vec<Group>,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub advantages: Vec<Advantage>,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub conditions: Vec<SideCondition>,
    /// What has been done, and for which side.
    #[garde(custom(items(0..=MAX_LIST)))]
    pub deeds: Vec<(Side, Deed)>,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub melees: Vec<Melee>,
    /// The rounds begun so far.
    #[garde(custom(range(self.mid_round.into()..=MAX_STORED_ROUNDS)))]
    pub rounds: u32,
    /// The runs of rounds so far. A button holds this, as a round may take two taps.
    #[garde(custom(range(COUNT)))]
    pub runs: u32,
    /// The round has stopped for a character's turn.
    #[garde(skip)]
    pub mid_round: bool,
    /// Set when the fight is called off.
    #[garde(skip)]
    pub called: Option<Outcome>,
    /// Set while the fight is taken turn by turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(dive)]
    pub turn_order: Option<Initiative>,
}

impl MassFight {
    pub fn new(terms: FightTerms) -> Self {
        Self {
            terms,
            groups: Vec::new(),
            advantages: Vec::new(),
            conditions: Vec::new(),
            deeds: Vec::new(),
            melees: Vec::new(),
            rounds: 0,
            runs: 0,
            mid_round: false,
            called: None,
            turn_order: None,
        }
    }

    /// Brings a force in. Its group has no turn until [`Self::roll_initiative`].
    pub fn enter(
        &mut self,
        force: &Force,
        source: Source,
        side: Side,
        numbers: &MassRules,
    ) -> Result<(), MassError> {
        if force.count == 0 {
            return Err(MassError::Empty(force.name.clone()));
        }
        if self.groups.iter().any(|group| group.source == source) {
            return Err(MassError::AlreadyIn(force.name.clone()));
        }
        let group = Group::muster(force, source, side, numbers, self.terms.rules);
        let kin = self.groups.iter().find(|other| other.is_kin_of(&group));
        self.add_to_band(kin.map_or(self.free_band(), |kin| kin.band), group)
    }

    /// Adds a group that fights by itself.
    pub(super) fn add(&mut self, group: Group) -> Result<(), MassError> {
        self.add_to_band(self.free_band(), group)
    }

    fn add_to_band(&mut self, band: u8, mut group: Group) -> Result<(), MassError> {
        let most = self
            .turn_order
            .as_ref()
            .map_or(MAX_GROUPS, |_| MAX_IN_ORDER);
        if self.groups.len() >= most {
            return Err(MassError::Crowded(most));
        }
        let free = numbered(&group.name).find(|name| self.position(name).is_none());
        group.name = free.expect("the numbers never run out");
        self.groups.push(Group { band, ..group });
        Ok(())
    }

    /// Rolls for each group that attacks and has no place in the order yet.
    pub fn roll_initiative(
        &mut self,
        numbers: &MassRules,
        dice: &mut (impl Dice + ?Sized),
    ) -> Vec<MassEvent> {
        let mut events = Vec::new();
        for index in 0..self.groups.len() {
            if self.groups[index].initiative.is_none() && self.takes_turns(&self.groups[index]) {
                let group = &mut self.groups[index];
                let (face, bonus) = (dice.die(numbers.initiative_die), group.profile.initiative);
                group.initiative = Some(face as i32 + bonus);
                events.push(MassEvent::Initiative {
                    name: group.name.clone(),
                    face,
                    bonus,
                });
            }
        }
        self.rearrange(|groups| groups.sort_by_key(|group| Reverse(group.initiative)));
        events
    }

    /// Whether `group` attacks in initiative order, and is neither in a War Roll nor at the table.
    pub fn takes_turns(&self, group: &Group) -> bool {
        match group.melee {
            Some(key) => self
                .melees
                .iter()
                .any(|one| one.key == key && !one.at_table),
            None => self.terms.rules != RuleSet::WarRoll,
        }
    }

    /// Moves or removes groups, and keeps each pointing at its foe.
    pub(super) fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Group>)) {
        let names: Vec<String> = self.groups.iter().map(|group| group.name.clone()).collect();
        change(&mut self.groups);
        let place = |name: &String| self.groups.iter().position(|group| group.name == *name);
        let moved: Vec<_> = names.iter().map(place).collect();
        for group in &mut self.groups {
            group.foe = group.foe.and_then(|foe| moved[foe]);
        }
    }

    /// The index and name of each group that `fits`.
    fn named(&self, fits: impl Fn(&Group) -> bool) -> impl Iterator<Item = (usize, &str)> {
        let fitting = self.groups.iter().positions(fits);
        fitting.map(|index| (index, &*self.groups[index].name))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        equal(name, self.named(|_| true))
    }

    /// The group of that name, or with none the only one that `fits`.
    pub fn find(
        &self,
        name: Option<&str>,
        fits: impl Fn(&Group) -> bool,
    ) -> Result<usize, MassError> {
        pick("group", name, self.named(fits))
    }

    /// The largest group of troops in the main fight that `fits`.
    pub fn largest(&self, fits: impl Fn(&Group) -> bool) -> Option<usize> {
        let is_wanted = |group: &Group| group.is_exposed() && fits(group);
        let troops = self.groups.iter().positions(is_wanted);
        troops.max_by_key(|index| self.groups[*index].members())
    }

    pub fn advantages_of(&self, side: Side) -> impl Iterator<Item = &Advantage> {
        self.advantages.iter().filter(move |one| one.side == side)
    }

    pub fn conditions_of(&self, side: Side) -> impl Iterator<Item = &SideCondition> {
        self.conditions.iter().filter(move |one| one.side == side)
    }

    pub fn has_characters_or_rulings(&self) -> bool {
        self.groups.iter().any(Group::is_character)
            || !(self.advantages.is_empty() && self.conditions.is_empty() && self.deeds.is_empty())
    }

    pub fn side(&self, side: Side) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(move |group| group.side == side)
    }

    /// What a side's troops have left: members, or hit points where they fight as creatures.
    pub fn strength(&self, side: Side) -> u32 {
        let troops = self.side(side).filter(|group| !group.is_character());
        troops
            .map(|group| group.size.map_or(group.members(), |_| group.pool as u32))
            .sum()
    }

    /// A fight that is taken turn by turn lasts until it is called, as more may come or be revived.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.turn_order.is_some() {
            return self.called;
        }
        let stand = Side::BOTH.map(|side| self.side(side).any(Group::is_standing));
        self.called.or(match stand {
            [true, true] => None,
            [true, false] => Some(Outcome::Victory(Side::Attacker)),
            [false, true] => Some(Outcome::Victory(Side::Defender)),
            [false, false] => Some(Outcome::Draw),
        })
    }

    pub fn set_multiplier(&mut self, multiplier: u32) -> Result<(), MassError> {
        self.require_war_roll("A loss multiplier")?;
        self.terms.multiplier = in_range("The multiplier", multiplier, 1, MAX_MEMBERS)?;
        Ok(())
    }

    pub(super) fn require_war_roll(&self, what: &'static str) -> Result<(), MassError> {
        match self.terms.rules {
            RuleSet::WarRoll => Ok(()),
            rules => Err(MassError::WarRollOnly { what, rules }),
        }
    }

    /// Divides every group into near-equal parts, which pair off in several War Rolls.
    pub fn divide(&mut self, parts: u32) -> Result<(), MassError> {
        self.require_war_roll("Splitting the fight")?;
        for mut whole in std::mem::take(&mut self.groups) {
            let parts = parts.clamp(1, whole.members());
            let name = whole.name.clone();
            for number in 1..parts {
                let count = whole.members() / (parts - number + 1);
                self.add(whole.split(count, format!("{name} {number}"))?)?;
            }
            if parts > 1 {
                whole.name = format!("{name} {parts}");
            }
            self.add(whole)?;
        }
        Ok(())
    }

    /// Makes `count` of a group's members a part of its band, and gives its index.
    pub fn detach(&mut self, group: usize, count: u32, name: String) -> Result<usize, MassError> {
        let part = self.groups[group].split(count, name)?;
        self.add_to_band(part.band, part)?;
        let last = self.groups.len() - 1;
        self.rearrange(|groups| groups[group + 1..=last].rotate_right(1));
        Ok(group + 1)
    }

    pub(super) fn can_reach(&self, from: usize, to: usize) -> bool {
        let (from, to) = (&self.groups[from], &self.groups[to]);
        from.side != to.side && from.melee == to.melee && to.is_standing()
    }

    pub fn aim(&mut self, group: usize, target: usize) -> Result<MassEvent, MassError> {
        let [name, foe] = [group, target].map(|index| self.groups[index].name.clone());
        if !self.can_reach(group, target) {
            return Err(MassError::OutOfReach(foe, name));
        }
        self.groups[group].foe = Some(target);
        Ok(MassEvent::Aimed { name, target: foe })
    }

    /// A group keeps its foe while that foe stands. The group then turns on an enemy that is
    /// fighting it, or else on the enemy with the fewest attackers. Troops go for a character last,
    /// but first in a melee.
    pub(super) fn choose_foe(&mut self, index: usize) -> Option<usize> {
        let group = &self.groups[index];
        let kept = group.foe.filter(|foe| self.can_reach(index, *foe));
        let foe = kept.or_else(|| {
            let reachable = (0..self.groups.len()).filter(|other| self.can_reach(index, *other));
            reachable.min_by_key(|other| {
                let enemy = &self.groups[*other];
                let besets = |ally: &&Group| ally.is_standing() && ally.foe == Some(*other);
                let beset = self.groups.iter().filter(besets).count();
                let comes_last = enemy.is_character() != group.melee.is_some();
                (comes_last, enemy.foe != Some(index), beset)
            })
        });
        self.groups[index].foe = foe;
        foe
    }
}

/// The one of `known` that has `name`, or with no name the only one.
pub(super) fn pick<'a, T>(
    what: &'static str,
    name: Option<&str>,
    known: impl Iterator<Item = (T, &'a str)>,
) -> Result<T, MassError> {
    let mut known: Vec<_> = known.collect();
    let names = known.iter().map(|(_, name)| name).join(", ");
    let index = match name {
        _ if known.is_empty() => Err(MassError::Lacking(what)),
        None if known.len() == 1 => Ok(0),
        None => Err(MassError::Which { what, known: names }),
        Some(name) => tercio_text::pick(name, known.iter().map(|(_, known)| *known).enumerate())?
            .ok_or_else(|| MassError::Unknown {
                what,
                name: clip(name, 60),
                known: names,
            }),
    };
    Ok(known.swap_remove(index?).0)
}
