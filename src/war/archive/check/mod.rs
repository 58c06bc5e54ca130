//! Whether a war from a file can be played: every field is within the range that its type gives
//! (see `tercio_rules::ranges`), and every reference leads somewhere.

mod armies;
mod battles;
mod campaign;
mod chronicle;

use std::collections::{HashMap, HashSet};

use garde::Validate;

use crate::{MAX_NAME, War};
use tercio_ids::PieceId;
use tercio_rules::book::{Problem, require, within};
use tercio_rules::ranges::{MAX_LABEL, MAX_ROWS, line};
use tercio_store::table::Table;
use tercio_text::{clip, lowered};

type Checked = Result<(), Problem>;
/// A problem, and the key of its record.
type Found = Result<(), (String, Problem)>;

const MAX_ID: i64 = 1_000_000_000;

pub fn war(war: &War) -> Found {
    // The others are checked against these.
    each("rules", &war.house_rules.table, |_, house| {
        house.as_ref().map_or(Ok(()), |house| house.book.validate())
    })?;
    in_range("settings", &war.settings.table)?;
    in_range("deadlines", &war.deadlines.table)?;
    in_range("backdrop", &war.backdrop.table)?;
    in_range("army", &war.armies)?;
    in_range("brigade", &war.brigades)?;
    in_range("force", &war.forces)?;
    in_range("drill", &war.drills)?;
    in_range("battle", &war.battles)?;
    in_range("challenge", &war.challenges)?;
    in_range("past", &war.past_fights)?;
    in_range("course", &war.campaign.course.table)?;
    in_range("faction", &war.campaign.factions)?;
    in_range("sighting", &war.campaign.sightings)?;
    in_range("station", &war.campaign.posts)?;
    in_range("diary", &war.campaign.diaries)?;
    in_range("place", &war.campaign.places)?;
    in_range("clash", &war.campaign.clashes)?;
    in_range("career", &war.campaign.careers)?;
    in_range("party", &war.campaign.party.table)?;
    in_range("laurel", &war.laurels)?;
    in_range("notice", &war.notices)?;
    in_range("gazette", &war.campaign_info.table)?;
    in_range("annal", &war.annals)?;
    in_range("sketch", &war.sketches)?;
    in_range("letter", &war.letters)?;

    identities(war)?;
    armies::all(war)?;
    battles::all(war)?;
    campaign::all(war)?;
    chronicle::all(war)
}

fn in_range<T: Clone + Validate<Context = ()>, K: Ord + Clone + std::fmt::Display>(
    kind: &str,
    table: &Table<T, K>,
) -> Found {
    each(kind, table, |_, row| {
        let report = row.validate().err().unwrap_or_else(garde::Report::new);
        match report.iter().next() {
            Some((path, error)) => Err(Problem::new(path.to_string(), error.message())),
            None => Ok(()),
        }
    })
}

fn each<T: Clone, K: Ord + Clone + std::fmt::Display>(
    kind: &str,
    table: &Table<T, K>,
    mut check: impl FnMut(&K, &T) -> Checked,
) -> Found {
    let sized = at_most("the number of its kind", table.len(), MAX_ROWS);
    sized.map_err(|problem| (kind.to_owned(), problem))?;
    for (key, row) in table.iter() {
        check(key, row).map_err(|problem| (format!("{kind}/{key}"), problem))?;
    }
    Ok(())
}

fn at_most(what: &str, count: usize, most: usize) -> Checked {
    within(what, count as i64, 0..=most as i64)
}

fn named(name: &str) -> Checked {
    let checked = line(MAX_LABEL / 2)(&name.to_owned(), &());
    checked.map_err(|error| Problem::new("name", error.message()))
}

fn in_file(is_there: bool, what: impl Into<String>) -> Checked {
    require(is_there, what, "is not in the file")
}

fn piece_at(war: &War, id: PieceId) -> Checked {
    in_file(war.piece(id).is_some(), format!("id {id}"))
}

fn keyed<Id: PartialEq>(key: Id, id: Id) -> Checked {
    require(key == id, "id", "must be the number in its key")
}

/// Accents still tell two names apart, since either can be typed exactly.
fn own_name(name: &str, taken: &mut HashSet<String>) -> Checked {
    let is_free = taken.insert(lowered(name).replace(' ', ""));
    let what = format!("the name {}", clip(name, MAX_NAME));
    require(is_free, what, "is used twice")
}

/// Ids come from one sequence, and the pieces of one faction, or of none, share one set of names.
fn identities(war: &War) -> Found {
    let last_id = war.counters.last_id;
    let whole = |problem| ("the war".to_owned(), problem);
    within("last_id", last_id, 0..=MAX_ID).map_err(whole)?;
    let mut ids = HashSet::new();
    let mut claim = |id: u32| {
        within("id", id, 1..=last_id.into())?;
        require(ids.insert(id), format!("id {id}"), "is used twice")
    };
    let mut names: HashMap<_, HashSet<String>> = HashMap::new();
    for piece in war.pieces() {
        let faction = war.campaign.posts.get(&piece.id).map(|post| post.faction);
        claim(piece.id.0)
            // `Army` cannot require a name, since a garrison has none until it is called out.
            .and_then(|()| named(piece.name))
            .and_then(|()| own_name(piece.name, names.entry(faction).or_default()))
            .map_err(|problem| (format!("{}/{}", piece.kind.noun(), piece.id), problem))?;
    }
    each("battle", &war.battles, |id, _| claim(id.0))?;
    each("challenge", &war.challenges, |id, _| claim(id.0))?;
    let mut factions = HashSet::new();
    each("faction", &war.campaign.factions, |id, faction| {
        claim(id.0).and_then(|()| own_name(&faction.name, &mut factions))
    })?;
    let mut places = HashSet::new();
    // A map has checked the names of its own places.
    if war.map.is_none() {
        each("place", &war.campaign.places, |_, place| {
            own_name(&place.name, &mut places)
        })?;
    }
    each("past", &war.past_fights, |id, _| claim(id.0))
}
