//! The ranges within which a rulebook's numbers are safe to play.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::entries::stem;
use super::{
    BattleNumbers, Effect, Entry, Moment, Named, Raising, Rows, Rulebook, Soldier, offered,
};
use crate::army::MAX_GOLD;
use crate::orders::MAX_DISORDER;
use tercio_dice::Formula;
use tercio_text::suggestion;

const MAX_ROWS: usize = 100;
const MAX_ROWS_WITH_RETIRED: usize = 500;
const MAX_NAME: usize = 40;
const MAX_NOTE: usize = 300;
const MAX_ALIASES: i64 = 20;
const STAT: RangeInclusive<i64> = -50..=50;
const PERCENT: RangeInclusive<i64> = 0..=100;
const GOLD: RangeInclusive<i64> = 1..=MAX_GOLD as i64;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{path} {complaint}")]
pub struct Problem {
    /// The dotted path of the value, such as `battle.break_dice`.
    pub path: String,
    pub complaint: String,
}

impl Problem {
    pub fn new(path: impl Into<String>, complaint: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            complaint: complaint.into(),
        }
    }
}

pub fn require(holds: bool, path: impl Into<String>, complaint: &str) -> Result<(), Problem> {
    holds
        .then_some(())
        .ok_or_else(|| Problem::new(path, complaint))
}

pub fn within(
    path: &str,
    value: impl Into<i64>,
    range: RangeInclusive<i64>,
) -> Result<(), Problem> {
    let (value, low, high) = (value.into(), range.start(), range.end());
    let complaint = || Problem::new(path, format!("must be from {low} to {high}, not {value}"));
    range.contains(&value).then_some(()).ok_or_else(complaint)
}

pub fn formula_within(
    path: &str,
    formula: &Formula,
    range: RangeInclusive<i64>,
) -> Result<(), Problem> {
    within(path, formula.min(), range.clone())?;
    within(path, formula.max(), range)
}

/// Checks each of a table's fields against its range.
macro_rules! ranges {
    ($path:expr, $table:expr; $($($field:ident),+ => $range:expr;)+) => {$($(
        within(&format!("{}.{}", $path, stringify!($field)), $table.$field, $range)?;
    )+)+};
}
pub(crate) use ranges;

pub(super) fn armies(rules: &Rulebook) -> Result<(), Problem> {
    raising(&rules.raising, &rules.soldiers)?;
    // Soldiers and specialists are bought from one list, so they share their names.
    let mut troops = HashMap::new();
    table("soldiers", &rules.soldiers, &mut troops, soldier)?;
    let priced = |gp: RangeInclusive<i64>, renown: RangeInclusive<i64>| {
        move |path: &str, row: &Entry| {
            ranges!(path, row; gp => gp.clone(); renown => renown.clone(););
            entry(path, row)
        }
    };
    let (specialist, speciality) = (priced(GOLD, 0..=0), priced(0..=0, 0..=0));
    table("specialists", &rules.specialists, &mut troops, specialist)?;
    table(
        "specialities",
        &rules.specialities,
        &mut HashMap::new(),
        speciality,
    )?;
    table(
        "assets",
        &rules.assets,
        &mut HashMap::new(),
        priced(0..=0, 1..=50),
    )
}

fn raising(raising: &Raising, soldiers: &Rows<Soldier>) -> Result<(), Problem> {
    ranges!("raising", raising;
        base_leadership, base_morale, base_mobility, least_mobility => 0..=50;
        morale_headroom, rest_morale => 0..=50;
        soldiers_per_health => 1..=10_000;
        band => 0..=1_000_000;
    );
    formula_within("raising.renown", &raising.renown, STAT)?;
    formula_within("raising.funds", &raising.funds, GOLD)?;
    formula_within("raising.supplies", &raising.supplies, 0..=10_000)?;
    formula_within("raising.ability", &raising.ability, 0..=30)?;
    formula_within("raising.rest_health", &raising.rest_health, 0..=1_000)?;
    for (_, modifier) in &raising.modifiers {
        within("raising.modifiers", *modifier, -10..=10)?;
    }
    within("raising.balanced", raising.balanced.len() as i64, 0..=100)?;
    for key in &raising.balanced {
        if !soldiers.contains_key(key) {
            let hint = suggestion(key, offered(soldiers).map(|(key, _)| key.as_str()));
            let complaint = format!("names no soldier \"{key}\".{hint}");
            return Err(Problem::new("raising.balanced", complaint));
        }
    }
    let can_fight = offered(soldiers).any(|(_, soldier)| soldier.hit_die.is_some());
    require(can_fight, "soldiers", "must have one with a hit die")
}

fn table<T: Named>(
    name: &str,
    rows: &Rows<T>,
    taken: &mut HashMap<String, String>,
    check: impl Fn(&str, &T) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let fits = offered(rows).count() <= MAX_ROWS && rows.len() <= MAX_ROWS_WITH_RETIRED;
    let complaint = format!(
        "may have at most {MAX_ROWS} entries, and {MAX_ROWS_WITH_RETIRED} with the removed ones"
    );
    require(fits, name, &complaint)?;
    for (key, row) in rows {
        let path = format!("{name}.{key}");
        let simple = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        if !(1..=MAX_NAME).contains(&key.len()) || !key.chars().all(simple) {
            let complaint = format!("needs a key of at most {MAX_NAME} letters, digits, - and _");
            return Err(Problem::new(path, complaint));
        }
        let aliases = row.aliases().len() as i64;
        within(&format!("{path}.aliases"), aliases, 0..=MAX_ALIASES)?;
        for called in row.names() {
            row_name(&path, called)?;
            let other = (!row.retired()).then(|| taken.insert(stem(called), path.clone()));
            if let Some(other) = other.flatten().filter(|other| *other != path) {
                let complaint = format!("shares the name \"{called}\" with {other}");
                return Err(Problem::new(path, complaint));
            }
        }
        check(&path, row)?;
    }
    Ok(())
}

/// A name must come back whole from a typed list, where digits count and commas separate.
fn row_name(path: &str, name: &str) -> Result<(), Problem> {
    let fits = |letter: char| letter.is_alphabetic() || " -'’".contains(letter);
    if name.starts_with(char::is_alphabetic)
        && name.chars().all(fits)
        && name.chars().count() <= MAX_NAME
    {
        return Ok(());
    }
    let complaint =
        format!("has the name \"{name}\": use up to {MAX_NAME} letters, spaces, - and '");
    Err(Problem::new(path, complaint))
}

fn soldier(path: &str, row: &Soldier) -> Result<(), Problem> {
    ranges!(path, row;
        skirmish, shock, siege, supply => 0..=50;
        mobility => STAT;
        gp => GOLD;
        sight => 0..=10;
    );
    let hit_die = row.hit_die.unwrap_or(1);
    within(&format!("{path}.hit_die"), hit_die, 1..=100)
}

fn entry(path: &str, row: &Entry) -> Result<(), Problem> {
    within(&format!("{path}.stack"), row.stack.unwrap_or(1), 1..=100)?;
    let note = row.house.as_deref().unwrap_or_default().chars().count();
    let complaint = format!("may have at most {MAX_NOTE} characters");
    require(note <= MAX_NOTE, format!("{path}.house"), &complaint)?;
    for (effect, amount) in &row.effects {
        let range = match effect {
            Effect::HealingPercent | Effect::TerrainReliefPercent => PERCENT,
            Effect::ShockPerUnit => -5..=5,
            Effect::ShockRerolls | Effect::Mines => 0..=5,
            _ => STAT,
        };
        within(&format!("{path}.effects"), *amount, range)?;
    }
    let Some(mishap) = &row.mishap else {
        return Ok(());
    };
    let path = format!("{path}.mishap");
    ranges!(path, mishap; percent => PERCENT;);
    let complaint = "can double the enemy only when = \"shock\"";
    let fits = !mishap.doubles_enemy || mishap.when == Moment::Shock;
    require(fits, &path, complaint)?;
    let mut damage = mishap.damage.iter();
    damage.try_for_each(|damage| formula_within(&format!("{path}.damage"), damage, 0..=1_000))
}

pub(super) fn battle(numbers: &BattleNumbers, specialities: &Rows<Entry>) -> Result<(), Problem> {
    // A file that deletes a speciality need not delete its temperament too.
    let standard = &Rulebook::standard().specialities;
    let is_known = |key: &&String| specialities.contains_key(*key) || standard.contains_key(*key);
    if let Some(key) = numbers.temperaments.keys().find(|key| !is_known(key)) {
        let hint = suggestion(key, specialities.keys().map(String::as_str));
        let complaint = format!("names no speciality \"{key}\".{hint}");
        return Err(Problem::new("battle.temperaments", complaint));
    }
    ranges!("battle", numbers;
        max_disorder => 0..=i64::from(MAX_DISORDER);
        notice_ambush => 0..=6;
        skirmish_hits_on, shock_hits_on, pursuit_hits_on => 1..=6;
        skirmish_hits_per_disorder, break_health_parts => 1..=100;
        blunted_percent, blunted_by_walls_percent, winner_damage_percent => PERCENT;
        withdrawal_damage_percent, worthy_enemy_percent, plunder_percent => PERCENT;
        break_from_round, nightfall_after_round => 1..=20;
        break_dice, pursuit_dice_per_move, skirmish_dice_per_fire => 0..=10;
        stance_dice, made_for_dice => 0..=20;
        reserve_percent, temperament_percent, withdrawal_least_percent => PERCENT;
        weary_from_round => 1..=21;
        victory_renown, victory_morale, defeat_renown, defeat_morale => STAT;
    );
    Ok(())
}
