//! What a campaign keeps of its past turns, and its letters.

use super::campaign::faction_at;
use super::{Checked, Found, at_most, each, require};
use crate::{LETTERS_KEPT, Letter, MAX_SKETCHES, War};
use tercio_draw::map::Overlay;
use tercio_ids::FactionId;
use tercio_rules::book::within;

pub(super) fn all(war: &War) -> Found {
    let turn = |turn: u32| within("its turn", turn, 0..=war.campaign.turn().into());
    each("gazette", &war.campaign_info.table, |_, campaign_info| {
        // An army stays on the list when it is gone, but its id is never given to anything else.
        campaign_info.on_offer.iter().try_for_each(|id| {
            within("an id in on_offer", id.0, 1..=war.counters.last_id.into())?;
            let is_other = war.piece(*id).is_some() && war.armies.get(id).is_none()
                || war.campaign.factions.get(&FactionId(id.0)).is_some();
            require(!is_other, format!("id {id} in on_offer"), "is no army")
        })
    })?;
    each("annal", &war.annals, |key, _| turn(*key))?;
    each("sketch", &war.sketches, |key, given| {
        at_most("the number of sketches", war.sketches.len(), MAX_SKETCHES)?;
        turn(*key).and_then(|()| sketch(given, war))
    })?;
    each("letter", &war.letters, |id, given| {
        at_most("the number of letters", war.letters.len(), LETTERS_KEPT)?;
        within("its id", id.0, 1..=war.counters.last_id.into())?;
        turn(given.week).and_then(|()| letter(given, war))
    })
}

fn sketch(sketch: &Overlay, war: &War) -> Checked {
    let of_armies = sketch.armies.iter().map(|army| &army.faction);
    for side in sketch.holders.values().chain(of_armies) {
        require(
            *side < war.campaign.factions.len(),
            format!("faction {side}"),
            "is not among the war's factions",
        )?;
    }
    Ok(())
}

/// An army that a letter names may be long gone.
fn letter(letter: &Letter, war: &War) -> Checked {
    let ends = [letter.from.faction(), letter.to.faction()];
    let readers = letter.interceptions.iter().map(|read| read.by.0);
    for faction in ends.into_iter().flatten().chain(readers) {
        faction_at(war, faction)?;
    }
    let is_carried = letter.courier.is_some() && !ends.contains(&None);
    require(
        is_carried != letter.delivery.is_some(),
        "it",
        "must have a delivery, or else a courier between two factions",
    )
}
