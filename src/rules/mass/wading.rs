//! Wading into a War Roll: the checks, the melee that they draw off, and its survivors' return.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::fight::pick;
use super::round::MassEngine;
use super::{
    Character, Force, Group, MassError, MassEvent, MassFight, MassRules, RuleSet, Source, Stats,
    in_range,
};
use crate::field::Side;
use crate::ranges::{COUNT, MAX_LABEL, line, range};
use tercio_dice::Dice;
use tercio_ids::{PieceId, UserId};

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

impl Checks {
    /// Returns the allies and the enemies who come, of the `most` that each side has.
    pub fn roll(
        self,
        numbers: &MassRules,
        most: [u32; 2],
        dice: &mut dyn Dice,
        events: &mut Vec<MassEvent>,
    ) -> [u32; 2] {
        let attention = match self.attention {
            Attention::Low => numbers.attention.low,
            Attention::Some => numbers.attention.some,
            Attention::High => numbers.attention.high,
        };
        let coming = |wanted: i32, most: u32| wanted.max(0).unsigned_abs().min(most);
        let (face, luck) = (dice.die(20), self.luck);
        let enemies = coming(face as i32 + attention - luck, most[1]);
        events.push(MassEvent::Luck {
            face,
            attention,
            luck,
            enemies,
        });
        let Some(charisma) = self.charisma else {
            return [0, enemies];
        };
        let face = dice.die(20);
        let allies = coming(1 + charisma - face as i32, most[0]);
        events.push(MassEvent::Charisma {
            face,
            charisma,
            allies,
        });
        [allies, enemies]
    }
}

/// The fight of a character who has waded in, apart from the War Roll.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Melee {
    #[garde(custom(range(COUNT)))]
    pub key: u32,
    #[garde(custom(line(MAX_LABEL)))]
    pub character: String,
    #[garde(skip)]
    pub side: Side,
    /// The players fight this melee by their own game's rules. Otherwise it is a Swarm War.
    #[garde(skip)]
    pub at_table: bool,
}

impl MassFight {
    /// Makes the checks. Enemies and allies come from the largest group of each side.
    /// A player's character rallies nobody from the force of another player.
    pub fn wade(
        &mut self,
        character: Character,
        checks: Checks,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        self.require_war_roll("Wading in")?;
        let (name, side) = (character.name.clone(), character.side);
        if self.position(&name).is_some() {
            return Err(MassError::AlreadyIn(name));
        }
        let player = character.player;
        let hostile = self.largest(|group| group.side != side);
        let may_follow = |group: &Group| player.is_none() || [None, player].contains(&group.player);
        let friendly = self.largest(|group| group.side == side && may_follow(group));
        let members = |group: Option<usize>| group.map_or(0, |index| self.groups[index].members());
        let mut events = vec![MassEvent::Waded(name.clone())];
        let most = [friendly, hostile].map(members);
        let [allies, enemies] = checks.roll(numbers, most, dice, &mut events);
        if enemies == 0 {
            return Ok(events);
        }
        let keys = self.melees.iter().map(|melee| melee.key + 1);
        let key = keys.max().unwrap_or(0);
        self.add_character(character, Some(key), numbers, dice)?;
        let alone = allies == 0 && !self.groups[self.groups.len() - 1].is_standing();
        self.melees.push(Melee {
            key,
            character: name.clone(),
            side,
            at_table: checks.at_table || alone,
        });
        self.draw_off(hostile, enemies, format!("{name}'s foes"), key, None)?;
        self.draw_off(friendly, allies, format!("{name}'s allies"), key, player)?;
        events.extend(self.roll_initiative(numbers, dice));
        Ok(events)
    }

    /// The melee of a character in a field battle, as a Swarm War between common soldiers.
    pub fn of_soldiers(
        character: Character,
        [allies, enemies]: [u32; 2],
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Self, MassError> {
        let (mut fight, side) = (Self::new(RuleSet::Swarm.into()), character.side);
        for (count, side, role) in [(allies, side, "allies"), (enemies, side.enemy(), "foes")] {
            if count > 0 {
                let name = format!("{}'s {role}", character.name);
                let force = Force::new(name, Some(count), Stats::default(), numbers)?;
                let source = Source::Force(PieceId::default());
                fight.add(Group::muster(&force, source, side, numbers, RuleSet::Swarm))?;
            }
        }
        fight.join(character, numbers, dice)?;
        Ok(fight)
    }

    fn draw_off(
        &mut self,
        from: Option<usize>,
        count: u32,
        name: String,
        melee: u32,
        player: Option<UserId>,
    ) -> Result<(), MassError> {
        let Some(index) = from.filter(|_| count > 0) else {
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
        let melees = self.melees.iter().map(|melee| (melee, &*melee.character));
        pick("character who has waded in", character, melees)
    }

    /// Ends a character's melee. `survivors` are those of the allies and the enemies, where the
    /// table has changed them.
    pub fn rejoin(
        &mut self,
        melee: &Melee,
        survivors: [Option<u32>; 2],
    ) -> Result<Vec<MassEvent>, MassError> {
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

    fn dissolve(&mut self, key: u32) -> Vec<MassEvent> {
        let drawn_off = self.groups.iter().filter(|group| group.melee == Some(key));
        let returning: Vec<_> = drawn_off
            .filter_map(|group| Some((group.parent.clone()?, group.members())))
            .collect();
        self.melees.retain(|melee| melee.key != key);
        self.rearrange(|groups| groups.retain(|group| group.melee != Some(key)));
        let rejoin = |(name, survivors): (String, u32)| {
            let parent = self.groups.iter_mut().find(|group| group.name == name)?;
            parent.pool = (parent.pool + parent.points_of(survivors.into())).min(parent.began.0);
            Some(MassEvent::Rejoined { name, survivors })
        };
        returning.into_iter().filter_map(rejoin).collect()
    }
}

impl<D: Dice + ?Sized> MassEngine<'_, D> {
    /// Sends the survivors of each melee that has been decided back to the War Roll.
    pub fn settle_melees(&mut self) {
        for index in (0..self.fight.melees.len()).rev() {
            let melee = &self.fight.melees[index];
            let (key, side, at_table) = (melee.key, melee.side, melee.at_table);
            let fights = |group: &Group| group.melee == Some(key) && group.is_standing();
            let stands = |side| self.fight.side(side).any(fights);
            if !stands(side.enemy()) || !(at_table || stands(side)) {
                for event in self.fight.dissolve(key) {
                    self.tell(|_| event);
                }
            }
        }
    }
}
