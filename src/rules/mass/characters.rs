//! The characters' part: a place in the order, their blows, and wading into a War Roll.

use serde::{Deserialize, Serialize};

use super::fight::pick;
use super::round::Engine;
use super::{
    Damage, Event, Fight, Force, Group, MassError, MassRules, RuleSet, Source, Stats, in_range,
};
use crate::dice::{Dice, Formula};
use crate::rules::field::Side;

/// With no health in their stats they cannot be attacked, and with no damage their player attacks.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    pub name: String,
    pub side: Side,
    pub player: Option<u64>,
    pub stats: Stats,
    /// As rolled at the table.
    pub initiative: Option<i32>,
}

/// A character's damage to a group.
#[derive(Debug, Clone, PartialEq)]
pub struct Blow {
    pub damage: Formula,
    /// The members caught in an area. Each takes the damage, up to all that it has.
    pub area: Option<u32>,
    /// A difficulty against which the group saves for half.
    pub save: Option<i32>,
    /// Naming one also allows a save.
    pub threat: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attention {
    Low,
    Some,
    High,
}

/// What a character brings to wading in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Checks {
    pub luck: i32,
    /// With none, the character rallies nobody.
    pub charisma: Option<i32>,
    pub attention: Attention,
    pub at_table: bool,
}

/// The fight of a character who has waded in, apart from the War Roll.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Melee {
    pub key: u32,
    pub character: String,
    pub side: Side,
    /// The table fights it by its own game's rules. Otherwise it is a Swarm War.
    pub at_table: bool,
}

impl Fight {
    pub fn join(
        &mut self,
        character: Character,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<Event>, MassError> {
        if self.terms.rules == RuleSet::WarRoll {
            return Err(MassError::MustWade);
        }
        let mut events = Vec::from_iter(self.add_character(character, None, numbers, dice)?);
        events.extend(self.roll_initiative(numbers, dice));
        Ok(events)
    }

    fn add_character(
        &mut self,
        character: Character,
        melee: Option<u32>,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Option<Event>, MassError> {
        let Character {
            name,
            side,
            player,
            stats,
            initiative,
        } = character;
        if self.position(&name).is_some() {
            return Err(MassError::AlreadyIn(name));
        }
        let force = Force {
            player,
            ..Force::new(name.clone(), Some(1), stats.clone(), numbers)?
        };
        let group = Group::muster(&force, Source::Character, side, numbers, RuleSet::Swarm);
        let rolled = stats
            .hd
            .filter(|_| self.terms.rules == RuleSet::Hd)
            .map(|hd| {
                let sides = hd.sides.unwrap_or(numbers.member.hit_die);
                Damage {
                    dice: hd.hundredths.div_ceil(100),
                    sides,
                    bonus: hd.bonus,
                }
                .roll(dice)
            });
        let pool = match &rolled {
            Some(rolled) => rolled.total.max(1),
            None if stats.hp.is_some() || stats.hd.is_some() => group.pool,
            None => 0,
        };
        let by_hand = stats.damage.is_none();
        self.add(Group {
            pool,
            worth: (pool.max(1), 1),
            began: (pool, 1),
            initiative,
            by_hand,
            melee,
            ..group
        })?;
        Ok(rolled.map(|rolled| Event::Health { name, rolled }))
    }

    pub fn strike(
        &mut self,
        target: usize,
        blow: &Blow,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<Event>, MassError> {
        const MOST_DAMAGE: i64 = 1_000_000_000;
        in_range("Damage", blow.damage.max(), 0, MOST_DAMAGE)?;
        let rolled = blow.damage.roll(dice);
        let mut engine = Engine::narrated(self, numbers, dice);
        let difficulty = blow
            .save
            .or(blow.threat.as_ref().map(|_| numbers.save_difficulty));
        let saved = difficulty
            .is_some_and(|difficulty| engine.save(target, blow.threat.as_deref(), difficulty));
        let each = rolled.total.max(0).unsigned_abs() / if saved { 2 } else { 1 };
        let group = &engine.fight.groups[target];
        // An army fought as one creature is caught once, like any creature.
        let caught = blow
            .area
            .filter(|_| group.size.is_none())
            .map(|area| area.min(group.members()));
        let dealt = caught.map_or(each, |caught| {
            (each * u64::from(caught)).min(group.points_of(caught.into()))
        });
        engine.hurt(target, dealt, |fight, fallen| Event::Struck {
            name: fight.groups[target].name.clone(),
            rolled,
            each,
            caught,
            dealt,
            fallen,
        });
        Ok(engine.finish())
    }

    pub fn save(
        &self,
        group: usize,
        threat: Option<&str>,
        difficulty: Option<i32>,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Event {
        Event::Save(self.groups[group].roll_save(
            threat,
            difficulty.unwrap_or(numbers.save_difficulty),
            dice,
        ))
    }

    /// Makes the checks. Enemies and allies come from the largest group of each side.
    pub fn wade(
        &mut self,
        character: Character,
        checks: Checks,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<Event>, MassError> {
        self.require_war_roll("Wading in")?;
        let Checks {
            luck,
            charisma,
            attention,
            at_table,
        } = checks;
        let (name, side) = (character.name.clone(), character.side);
        if self.position(&name).is_some() {
            return Err(MassError::AlreadyIn(name));
        }
        let attention = match attention {
            Attention::Low => numbers.attention.low,
            Attention::Some => numbers.attention.some,
            Attention::High => numbers.attention.high,
        };
        let face = dice.die(20);
        let enemies = self.on_hand(side.enemy(), face as i32 + attention - luck);
        let mut events = vec![
            Event::Waded(name.clone()),
            Event::Luck {
                face,
                attention,
                luck,
                enemies,
            },
        ];
        let mut allies = 0;
        if let Some(charisma) = charisma {
            let face = dice.die(20);
            allies = self.on_hand(side, 1 + charisma - face as i32);
            events.push(Event::Charisma {
                face,
                charisma,
                allies,
            });
        }
        if enemies == 0 {
            return Ok(events);
        }
        let key = self
            .melees
            .iter()
            .map(|melee| melee.key + 1)
            .max()
            .unwrap_or(0);
        let player = character.player;
        self.add_character(character, Some(key), numbers, dice)?;
        let alone = allies == 0 && !self.groups[self.groups.len() - 1].is_standing();
        self.melees.push(Melee {
            key,
            character: name.clone(),
            side,
            at_table: at_table || alone,
        });
        self.draw_off(side.enemy(), enemies, format!("{name}'s foes"), key, None)?;
        self.draw_off(side, allies, format!("{name}'s allies"), key, player)?;
        events.extend(self.roll_initiative(numbers, dice));
        Ok(events)
    }

    fn on_hand(&self, side: Side, wanted: i32) -> u32 {
        self.largest(|group| group.side == side).map_or(0, |index| {
            self.groups[index]
                .members()
                .min(wanted.max(0).unsigned_abs())
        })
    }

    fn draw_off(
        &mut self,
        side: Side,
        count: u32,
        name: String,
        melee: u32,
        player: Option<u64>,
    ) -> Result<(), MassError> {
        let Some(index) = self
            .largest(|group| group.side == side)
            .filter(|_| count > 0)
        else {
            return Ok(());
        };
        let from = &mut self.groups[index];
        let part = Group {
            melee: Some(melee),
            parent: Some(from.name.clone()),
            player,
            ..from.take(count, name)
        };
        self.add(part)
    }

    /// The melee of that character, or with none named the only one.
    pub fn melee(&self, character: Option<&str>) -> Result<&Melee, MassError> {
        pick(
            "character who has waded in",
            character,
            self.melees.iter().map(|melee| (melee, &*melee.character)),
        )
    }

    /// Ends a character's melee. `survivors` are those of the allies and the enemies, where the
    /// table has changed them.
    pub fn rejoin(
        &mut self,
        melee: &Melee,
        survivors: [Option<u32>; 2],
    ) -> Result<Vec<Event>, MassError> {
        let sides = [
            (melee.side, "The surviving allies"),
            (melee.side.enemy(), "The surviving enemies"),
        ];
        for ((side, what), survivors) in sides.into_iter().zip(survivors) {
            let is_drawn_off = |group: &&mut Group| {
                group.melee == Some(melee.key) && group.side == side && !group.is_character()
            };
            let group = self.groups.iter_mut().find(is_drawn_off);
            let members = group.as_ref().map_or(0, |group| group.members());
            let left = in_range(what, survivors.unwrap_or(members), 0, members)?;
            if let Some(group) = group {
                group.pool = group.points_of(left.into());
            }
        }
        Ok(self.dissolve(melee.key))
    }

    fn dissolve(&mut self, key: u32) -> Vec<Event> {
        let drawn_off = self.groups.iter().filter(|group| group.melee == Some(key));
        let returning: Vec<_> = drawn_off
            .filter_map(|group| Some((group.parent.clone()?, group.members())))
            .collect();
        self.melees.retain(|melee| melee.key != key);
        self.rearrange(|groups| groups.retain(|group| group.melee != Some(key)));
        let rejoin = |(name, survivors): (String, u32)| {
            let parent = self.groups.iter_mut().find(|group| group.name == name)?;
            parent.pool = (parent.pool + parent.points_of(survivors.into())).min(parent.began.0);
            Some(Event::Rejoined { name, survivors })
        };
        returning.into_iter().filter_map(rejoin).collect()
    }
}

impl<D: Dice + ?Sized> Engine<'_, D> {
    /// Sends the survivors of each melee that has been decided back to the War Roll.
    pub fn settle_melees(&mut self) {
        for index in (0..self.fight.melees.len()).rev() {
            let key = self.fight.melees[index].key;
            let stands = |side| {
                self.fight
                    .side(side)
                    .any(|group| group.melee == Some(key) && group.is_standing())
            };
            let Melee { side, at_table, .. } = self.fight.melees[index];
            if !stands(side.enemy()) || !(at_table || stands(side)) {
                self.fight
                    .dissolve(key)
                    .into_iter()
                    .for_each(|event| self.tell(|_| event));
            }
        }
    }
}
