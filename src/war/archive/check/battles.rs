//! Battles that wait or are under way, and the armies and forces that they name.

use std::collections::HashSet;

use itertools::Itertools;

use super::armies::{army_at, orders};
use super::{Checked, Found, each, in_file, keyed, piece_at, require};
use crate::{Challenge, Fight, Terms, War};
use tercio_rules::field::{FieldBattle, Side};
use tercio_rules::mass::{Group, MassFight, RuleSet, Source};

pub(super) fn all(war: &War) -> Found {
    let mut fighting = HashSet::new();
    each("battle", &war.battles, |id, given| {
        keyed(*id, given.id)?;
        match &given.fight {
            Fight::Field(fight) => field(&fight.0, war)?,
            Fight::Mass(fight) => mass(fight, war)?,
        }
        for id in given.fight.members().map(|member| member.id).unique() {
            require(
                fighting.insert(id),
                format!("id {id}"),
                "fights twice at once",
            )?;
        }
        Ok(())
    })?;
    each("challenge", &war.challenges, |id, given| {
        keyed(*id, given.id).and_then(|()| challenge(given, war))
    })
}

fn field(fight: &FieldBattle, war: &War) -> Checked {
    let is_open = fight.outcome.is_none();
    require(is_open, "outcome", "must be null in a battle under way")?;
    let differ = fight.parts.iter().map(|part| part.army).all_unique();
    require(differ, "each part", "needs an army of its own")?;
    for side in Side::BOTH {
        let mut parts = fight.parts.iter();
        let stands = parts.any(|part| part.side == side && part.fate.is_none());
        require(stands, "each side", "needs an army on the field")?;
    }
    for wader in &fight.waders {
        let has_foe = fight.position(wader.foe).is_some();
        require(has_foe, "foe", "is no army of the battle")?;
    }
    for part in &fight.parts {
        orders(part.orders.as_ref(), army_at(war, part.army)?.units.len())?;
    }
    Ok(())
}

fn mass(fight: &MassFight, war: &War) -> Checked {
    let is_open = fight.called.is_none();
    require(is_open, "called", "must be null in a fight under way")?;
    let has_turns = fight.turn_order.is_none() || fight.terms.rules != RuleSet::WarRoll;
    require(has_turns, "turn_order", "must be absent in a War Roll")?;
    let groups = &fight.groups;
    let differ = groups.iter().map(|group| &group.name).all_unique();
    require(differ, "the groups' names", "must differ")?;
    for side in Side::BOTH {
        let has_group = groups.iter().any(|group| group.side == side);
        require(
            has_group || fight.turn_order.is_some(),
            "each side",
            "needs a group",
        )?;
    }
    groups.iter().try_for_each(|given| group(given, fight, war))
}

fn group(group: &Group, fight: &MassFight, war: &War) -> Checked {
    match group.source {
        Source::Army(id) => army_at(war, id).map(drop)?,
        Source::Force(id) => in_file(war.forces.get(&id).is_some(), format!("force {id}"))?,
        Source::Character | Source::Described => {}
    }
    let has_foe = group.foe.is_none_or(|foe| foe < fight.groups.len());
    require(has_foe, "foe", "is no group of the fight")?;
    let is_fought = |key| fight.melees.iter().any(|melee| melee.key == key);
    let has_melee = group.melee.is_none_or(is_fought);
    require(has_melee, "melee", "is no melee of the fight")
}

fn challenge(challenge: &Challenge, war: &War) -> Checked {
    let [attacker, defender] = challenge.sides;
    require(attacker != defender, "its sides", "must differ")?;
    piece_at(war, attacker)?;
    piece_at(war, defender)?;
    match &challenge.terms {
        Terms::Field { .. } => army_at(war, attacker).and(army_at(war, defender)).map(drop),
        Terms::Mass(terms) => terms
            .allies
            .iter()
            .try_for_each(|ally| piece_at(war, ally.0)),
    }
}
