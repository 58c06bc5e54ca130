//! The campaign: every faction, army and hex that it names must be there.

use super::armies::{army, army_at};
use super::{Checked, Found, at_most, each, in_file, require};
use crate::War;
use tercio_ids::{BattleId, FactionId};
use tercio_rules::book::within;
use tercio_rules::campaign::{Clash, Course, Goal, Holding, Post, SharedSighting, Victory, YEARS};
use tercio_rules::map::Hex;
use tercio_rules::ranges::MAX_LIST;

pub(super) fn all(war: &War) -> Found {
    let campaign = &war.campaign;
    each("course", &campaign.course.table, |_, given| {
        course(given, war)
    })?;
    each("sighting", &campaign.sightings, |_, given| {
        sightings(given, war)
    })?;
    each("station", &campaign.posts, |id, given| {
        army_at(war, *id).and_then(|_| station(given, war))
    })?;
    each("place", &campaign.places, |hex, given| {
        place(*hex, given, war)
    })?;
    each("clash", &campaign.clashes, |battle, given| {
        clash(*battle, given, war)
    })?;
    each("foraged", &campaign.foraged, |hex, week| {
        on_map(war, *hex).and_then(|()| past_week(war, *week))
    })?;
    each("party", &campaign.party.table, |_, given| {
        given.iter().try_for_each(|party| {
            let goal = party
                .travel
                .and_then(|travel| war.board().party_destination(travel));
            goal.into_iter()
                .chain([party.at])
                .try_for_each(|hex| on_map(war, hex))
        })
    })?;
    each("diary", &campaign.diaries, |_, diary| {
        at_most("its length", diary.len(), MAX_LIST)
    })?;
    each("map", &war.map.table, |_, map| {
        if let Some(Err(lacking)) = map.as_ref().map(|map| map.check_terrain(&war.rules().map)) {
            return require(false, "its terrain", &format!("is unknown. {lacking}"));
        }
        let mut places = map.iter().flat_map(|map| map.places());
        places.try_for_each(|place| place_at(war, place.hex))
    })?;
    each("army", &war.armies, |id, _| {
        let mut clashes = campaign.clashes.values();
        let is_garrison = clashes.any(|clash| clash.garrison == Some(*id));
        let is_placed = is_garrison || campaign.posts.get(id).is_some();
        in_file(is_placed || !war.settings.is_campaign(), "its station")
    })
}

pub(super) fn faction_at(war: &War, id: FactionId) -> Checked {
    let is_there = war.campaign.factions.get(&id).is_some();
    in_file(is_there, format!("faction {id}"))
}

fn place_at(war: &War, hex: Hex) -> Checked {
    let is_there = war.campaign.places.get(&hex).is_some();
    in_file(is_there, format!("the place at {hex}"))
}

/// Without a map, a hex is only the number of a place.
fn on_map(war: &War, hex: Hex) -> Checked {
    let is_there = war.map.as_ref().is_none_or(|map| map.contains(hex));
    require(is_there, format!("hex {hex}"), "is off the map")
}

fn past_week(war: &War, week: u32) -> Checked {
    within("a week", week, 0..=war.campaign.turn().into())
}

fn sightings(all: &[SharedSighting], war: &War) -> Checked {
    at_most("its length", all.len(), MAX_LIST)?;
    all.iter().try_for_each(|SharedSighting { by, seen }| {
        for faction in by {
            faction_at(war, *faction)?;
        }
        faction_at(war, seen.faction)?;
        on_map(war, seen.at)?;
        past_week(war, seen.week)
    })
}

fn course(course: &Course, war: &War) -> Checked {
    let is_dated = course
        .start_date
        .is_none_or(|date| YEARS.contains(&date.year()));
    require(is_dated, "its start date", "is out of range")?;
    if let Victory::Hold(places) = &course.victory {
        places.iter().try_for_each(|hex| place_at(war, *hex))?;
    }
    let winners = course.conclusion.iter().flat_map(|end| &end.winners);
    let moved = course.motions.iter().map(|motion| &motion.pact);
    let pacts = course.pacts.iter().chain(&course.offers).chain(moved);
    for id in winners.chain(pacts.flat_map(|pact| &pact.between)) {
        faction_at(war, *id)?;
    }
    for beaten in course.beaten.values() {
        faction_at(war, beaten.faction)?;
        past_week(war, beaten.week)?;
    }
    Ok(())
}

fn station(post: &Post, war: &War) -> Checked {
    faction_at(war, post.faction)?;
    let mut way = post.route.iter().chain([&post.at]).chain(&post.came_from);
    way.try_for_each(|hex| on_map(war, *hex))?;
    if let Some(map) = war.map.as_ref() {
        let is_placed = map.is_land(post.at) || post.has_sailed;
        require(is_placed, "its hex", "must be on land")?;
    }
    let orders = post
        .order
        .iter()
        .chain(post.interrupted.iter().map(|left| &left.order));
    let mut stops = orders.flat_map(|order| &order.via);
    stops.try_for_each(|hex| on_map(war, *hex))?;
    let ordered = post.order.iter().filter_map(|order| order.goal);
    for goal in ordered.chain(post.mission.iter().filter_map(|mission| mission.goal)) {
        // An army that is sought may be long gone.
        if let Goal::Hex(hex) = goal {
            on_map(war, hex)?;
        }
    }
    Ok(())
}

fn place(hex: Hex, place: &Holding, war: &War) -> Checked {
    let is_drawn = war.map.iter().all(|map| map.place_at(hex).is_some());
    require(is_drawn, "it", "is not on the map")?;
    if let Some(holder) = place.holder {
        faction_at(war, holder)?;
    }
    if let Some(garrison) = &place.garrison {
        army(garrison, war.rules())?;
    }
    for siege in place.siege.iter().chain(&place.last_siege) {
        faction_at(war, siege.faction)?;
        past_week(war, siege.since)?;
    }
    Ok(())
}

fn clash(battle: BattleId, clash: &Clash, war: &War) -> Checked {
    let stored = war.battles.get(&battle);
    let fight = stored.and_then(|battle| battle.fight.field());
    in_file(fight.is_some(), format!("field battle {battle}"))?;
    on_map(war, clash.at)?;
    past_week(war, clash.week)?;
    let mut armies = clash.sides.iter().flatten().chain(&clash.garrison);
    armies.try_for_each(|id| army_at(war, *id).map(drop))?;
    clash.garrison.map_or(Ok(()), |_| place_at(war, clash.at))
}
