//! What tips a fight from outside it: the characters' deeds, advantages and conditions.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::fight::pick;
use super::round::MassEngine;
use super::{
    Advantage, Group, MAX_MARKS, MassError, MassEvent, MassFight, MassRules, RuleSet, SideCondition,
};
use crate::field::{Modifier, Side};
use tercio_dice::Dice;
use tercio_text::same;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Scout,
    Wreck,
    Sleep,
    Leader,
}

impl Deed {
    pub const ALL: [Self; 4] = [Self::Scout, Self::Wreck, Self::Sleep, Self::Leader];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scout => "Enemy scouted",
            Self::Wreck => "Machines wrecked",
            Self::Sleep => "Sleep ruined",
            Self::Leader => "Leader removed",
        }
    }

    /// An enemy has more machines and more nights, but one camp to scout and one leader.
    pub fn can_repeat(self) -> bool {
        matches!(self, Self::Wreck | Self::Sleep)
    }

    /// The side that the deed changes, when it is done for `side`.
    pub fn falls_on(self, side: Side) -> Side {
        if self == Self::Scout {
            side
        } else {
            side.enemy()
        }
    }

    /// The modifier that the deed gives in a field battle.
    pub fn modifier(self, numbers: &MassRules) -> Modifier {
        let row = &numbers.deeds.field[&self];
        Modifier {
            name: self.name().to_owned(),
            stat: row.stat,
            amount: row.amount,
        }
    }
}

impl MassFight {
    /// Does a deed for `side`. In a War Roll, wrecking takes away the enemy's advantage `machine`,
    /// and any other deed wins one.
    pub fn deed(
        &mut self,
        deed: Deed,
        side: Side,
        machine: Option<&str>,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        let is_done = self.deeds.contains(&(side, deed));
        if is_done && !deed.can_repeat() {
            return Err(MassError::AlreadyDone(deed.name().to_owned()));
        }
        let (target, mut events) = (deed.falls_on(side), vec![MassEvent::Deed { deed, side }]);
        match (self.terms.rules, deed) {
            (RuleSet::WarRoll, Deed::Wreck) => events.push(self.lose_advantage(target, machine)?),
            (RuleSet::WarRoll, _) => events.push(self.win_advantage(side, deed.name())?),
            (_, Deed::Scout) => {
                for group in self.troops(target) {
                    group.profile.forewarned += numbers.deeds.scout_saves;
                }
            }
            (_, Deed::Leader) => {
                for group in self.troops(target) {
                    group.profile.attack += numbers.deeds.leader_attack;
                }
            }
            (_, Deed::Wreck) => self.shrink_damage(target, numbers)?,
            (_, Deed::Sleep) => {
                let (name, damage) = ("a sleepless night".to_owned(), numbers.deeds.sleep_damage);
                let night = SideCondition {
                    side: target,
                    name,
                    damage,
                    difficulty: None,
                    rounds: None,
                };
                events.extend(self.endure(&night, 1, numbers, dice));
            }
        }
        if !is_done {
            self.deeds.push((side, deed));
        }
        Ok(events)
    }

    fn troops(&mut self, side: Side) -> impl Iterator<Item = &mut Group> {
        self.groups
            .iter_mut()
            .filter(move |group| group.side == side && group.is_exposed())
    }

    fn shrink_damage(&mut self, side: Side, numbers: &MassRules) -> Result<(), MassError> {
        let (chain, mut shrunk) = (numbers.war_roll.dice_chain(self.terms.long_chain), false);
        for group in self.troops(side) {
            let sides = &mut group.profile.damage.sides;
            if let Some(smaller) = chain.iter().rfind(|die| **die < *sides) {
                (*sides, shrunk) = (*smaller, true);
            }
        }
        shrunk.then_some(()).ok_or(MassError::SmallestDie)
    }

    pub fn win_advantage(&mut self, side: Side, name: &str) -> Result<MassEvent, MassError> {
        self.require_war_roll("An advantage die")?;
        let held = self.advantages_of(side).map(|advantage| &*advantage.name);
        check_room("advantages", name, held)?;
        let name = name.to_owned();
        let event = MassEvent::Advantage {
            name: name.clone(),
            side,
            won: true,
        };
        self.advantages.push(Advantage { side, name });
        Ok(event)
    }

    pub fn lose_advantage(
        &mut self,
        side: Side,
        name: Option<&str>,
    ) -> Result<MassEvent, MassError> {
        self.require_war_roll("An advantage die")?;
        let held = self.advantages.iter().positions(|one| one.side == side);
        let held = held.map(|index| (index, &*self.advantages[index].name));
        let index = pick("advantage on that side", name, held)?;
        Ok(MassEvent::Advantage {
            name: self.advantages.remove(index).name,
            side,
            won: false,
        })
    }

    /// Makes a side suffer a condition at the end of every round.
    pub fn afflict(&mut self, condition: SideCondition) -> Result<MassEvent, MassError> {
        let held = self.conditions_of(condition.side);
        check_room("conditions", &condition.name, held.map(|held| &*held.name))?;
        self.conditions.push(condition.clone());
        Ok(MassEvent::Condition {
            condition,
            lifted: false,
        })
    }

    pub fn lift(&mut self, side: Side, name: &str) -> Result<MassEvent, MassError> {
        let held = self.conditions.iter().positions(|one| one.side == side);
        let held = held.map(|index| (index, &*self.conditions[index].name));
        let index = pick("condition on that side", Some(name), held)?;
        Ok(MassEvent::Condition {
            condition: self.conditions.remove(index),
            lifted: true,
        })
    }

    /// Deals so many days of a condition at once.
    pub fn endure(
        &mut self,
        condition: &SideCondition,
        days: u32,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Vec<MassEvent> {
        let mut engine = MassEngine::narrated(self, numbers, dice);
        for _ in 0..days {
            engine.suffer(condition);
        }
        engine.finish()
    }
}

fn check_room<'a>(
    what: &'static str,
    name: &str,
    held: impl Iterator<Item = &'a str>,
) -> Result<(), MassError> {
    let held: Vec<_> = held.collect();
    match held.len() {
        _ if held.iter().any(|held| same(held, name)) => {
            Err(MassError::AlreadyDone(name.to_owned()))
        }
        MAX_MARKS.. => Err(MassError::TooManyMarks(what)),
        _ => Ok(()),
    }
}
