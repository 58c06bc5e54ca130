//! The characters' part: a place in the order, and their blows.

use super::round::MassEngine;
use super::{
    Damage, Force, Group, MassError, MassEvent, MassFight, MassRules, RuleSet, Source, Stats,
    in_range,
};
use crate::field::Side;
use tercio_dice::{Dice, Formula};
use tercio_ids::UserId;

/// With no health in their stats they cannot be attacked, and with no damage their player attacks.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    pub name: String,
    pub side: Side,
    pub player: Option<UserId>,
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

impl MassFight {
    pub fn join(
        &mut self,
        character: Character,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        if self.terms.rules == RuleSet::WarRoll {
            return Err(MassError::MustWade);
        }
        let mut events = Vec::from_iter(self.add_character(character, None, numbers, dice)?);
        events.extend(self.roll_initiative(numbers, dice));
        Ok(events)
    }

    pub(super) fn add_character(
        &mut self,
        character: Character,
        melee: Option<u32>,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Option<MassEvent>, MassError> {
        let Character { name, stats, .. } = character;
        if self.position(&name).is_some() {
            return Err(MassError::AlreadyIn(name));
        }
        let force = Force {
            player: character.player,
            ..Force::new(name.clone(), Some(1), stats.clone(), numbers)?
        };
        let group = Group::muster(
            &force,
            Source::Character,
            character.side,
            numbers,
            RuleSet::Swarm,
        );
        let hit_dice = stats.hd.filter(|_| self.terms.rules == RuleSet::Hd);
        let rolled = hit_dice
            .map(|hd| Damage {
                dice: hd.hundredths.div_ceil(100),
                sides: hd.sides.unwrap_or(numbers.member.hit_die),
                bonus: hd.bonus,
            })
            .map(|health| health.roll(dice));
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
            initiative: character.initiative,
            by_hand,
            melee,
            ..group
        })?;
        Ok(rolled.map(|rolled| MassEvent::Health { name, rolled }))
    }

    pub fn strike(
        &mut self,
        target: usize,
        blow: &Blow,
        numbers: &MassRules,
        dice: &mut dyn Dice,
    ) -> Result<Vec<MassEvent>, MassError> {
        const MOST_DAMAGE: i64 = 1_000_000_000;
        in_range("Damage", blow.damage.max(), 0, MOST_DAMAGE)?;
        let rolled = blow.damage.roll(dice);
        let mut engine = MassEngine::narrated(self, numbers, dice);
        let threat = blow.threat.as_deref();
        let difficulty = blow.save.or(threat.map(|_| numbers.save_difficulty));
        let saved = difficulty.is_some_and(|difficulty| engine.save(target, threat, difficulty));
        let each = rolled.total.max(0).unsigned_abs() / if saved { 2 } else { 1 };
        let (caught, dealt) = engine.fight.groups[target].caught_in(blow.area, each);
        engine.hurt(target, dealt, |fight, fallen| MassEvent::Struck {
            name: fight.groups[target].name.clone(),
            rolled,
            each,
            caught,
            dealt,
            fallen,
        });
        Ok(engine.finish())
    }
}
