//! Armies, brigades and forces: the troops that they name, and the units that they give orders to.

use std::collections::HashSet;

use super::{Checked, Found, at_most, each, keyed, require};
use crate::War;
use tercio_ids::PieceId;
use tercio_rules::army::Army;
use tercio_rules::book::{Problem, Rows, Rulebook};
use tercio_rules::field::Plan;
use tercio_rules::orders::{Allotment, Orders};
use tercio_text::{clip, suggestion};

pub(super) fn all(war: &War) -> Found {
    each("army", &war.armies, |id, given| {
        keyed(*id, given.id).and_then(|()| army(given, war.rules()))
    })?;
    each("brigade", &war.brigades, |id, brigade| {
        keyed(*id, brigade.id)?;
        orders(brigade.orders.as_ref(), brigade.battalions.len())
    })?;
    each("force", &war.forces, |id, force| keyed(*id, force.id))?;
    each("drill", &war.drills, |id, drill| {
        orders(Some(drill), army_at(war, *id)?.units.len())
    })
}

pub(super) fn army_at(war: &War, id: PieceId) -> Result<&Army, Problem> {
    war.armies
        .get(&id)
        .ok_or_else(|| Problem::new(format!("army {id}"), "is not in the file"))
}

fn listed<T>(what: &str, key: &str, table: &Rows<T>) -> Checked {
    if table.contains_key(key) {
        return Ok(());
    }
    let hint = suggestion(key, table.keys().map(String::as_str));
    let what = format!("the {what} \"{}\"", clip(key, 60));
    require(false, what, &format!("is not in the war's rules.{hint}"))
}

pub(super) fn army(army: &Army, rules: &Rulebook) -> Checked {
    if let Some(Plan::ByHand(plan)) = army.plan.as_ref().map(|standing| &standing.plan) {
        allotments(plan.iter(), army.units.len())?;
    }
    if let Some(key) = &army.commander.speciality {
        listed("speciality", key, &rules.specialities)?;
    }
    for unit in army.units.iter().chain(&army.spare_units) {
        listed("soldier", &unit.kind, &rules.soldiers)?;
    }
    for key in army.specialists.keys() {
        listed("specialist", key, &rules.specialists)?;
    }
    for key in &army.assets {
        listed("asset", key, &rules.assets)?;
    }
    let most = rules.assets.len();
    at_most("the number of assets", army.assets.len(), most)
}

pub(super) fn orders(orders: Option<&Orders>, units: usize) -> Checked {
    let shares = orders.and_then(|orders| orders.shares.as_ref());
    let shares = shares.into_iter().flatten();
    allotments(shares.map(|share| &share.given), units)
}

fn allotments<'a>(given: impl Iterator<Item = &'a Allotment>, units: usize) -> Checked {
    let mut served = HashSet::new();
    for Allotment { unit, .. } in given {
        let what = format!("unit {unit}");
        require(*unit < units, &what, "is given orders, but is not there")?;
        require(served.insert(unit), what, "is given orders twice")?;
    }
    Ok(())
}
