//! The rules with which stored types bound their fields, as `#[garde(custom(range(COUNT)))]`.
//!
//! An import is held to them, so that no number from a file can overflow the rules or make them run
//! for ever. They are wider than play ever reaches. garde's own `range` and `length` are not used,
//! as their messages name only one end of the range.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use garde::{Error, Report, Result, Validate};

use tercio_ids::UserId;

/// Of rounds, turns and the like.
pub const COUNT: RangeInclusive<i64> = 0..=1_000_000;
pub const HEALTH: RangeInclusive<i64> = 0..=10_000_000;
/// Of what is added to a stat.
pub const SHIFT: RangeInclusive<i64> = -100_000..=100_000;
pub const GOLD: RangeInclusive<i64> = 0..=1_000_000_000;
/// Of a roll's dice, hits or total.
pub const ROLLED: RangeInclusive<i64> = -1_000_000_000..=1_000_000_000;
pub const MAX_LIST: usize = 1000;
/// Of a table, or of a list that may hold every army: twice the most pieces of a war.
pub const MAX_ROWS: usize = 4000;
/// For a name that the bot puts together from others.
pub const MAX_LABEL: usize = 200;
/// For a sentence in an event, which may list every army of a battle.
pub const MAX_SENTENCE: usize = 10_000;

pub fn require(holds: bool, complaint: &str) -> Result {
    if holds {
        Ok(())
    } else {
        Err(Error::new(complaint))
    }
}

fn within(value: i128, low: i128, high: i128, unit: &str) -> Result {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::new(format!(
        "must be from {low} to {high}{unit}, not {value}"
    )))
}

pub fn range<T: Copy + Into<i128>>(range: RangeInclusive<i64>) -> impl Fn(&T, &()) -> Result {
    let (low, high) = range.into_inner();
    move |value, ()| within((*value).into(), low.into(), high.into(), "")
}

/// Bounds the length of a list, a set or a map.
pub fn items<T>(range: RangeInclusive<usize>) -> impl Fn(&T, &()) -> Result
where
    for<'a> &'a T: IntoIterator,
{
    let (low, high) = range.into_inner();
    move |list, ()| {
        let count = list.into_iter().count();
        within(count as i128, low as i128, high as i128, " in number")
    }
}

/// One line of text, as a command would have taken it.
pub fn line(most: usize) -> impl Fn(&String, &()) -> Result {
    move |text, ()| {
        require(!text.trim().is_empty(), "is empty")?;
        require(!text.contains(char::is_control), "must be one line")?;
        within(
            text.chars().count() as i128,
            1,
            most as i128,
            " characters long",
        )
    }
}

/// Text that may be empty, or have several lines.
pub fn text(most: usize) -> impl Fn(&String, &()) -> Result {
    move |text, ()| {
        let length = text.chars().count() as i128;
        within(length, 0, most as i128, " characters long")
    }
}

/// For a value whose fields are only ever shown, in its own sentence.
pub fn displayed<T: ToString>(most: usize) -> impl Fn(&T, &()) -> Result {
    move |value, ()| text(most)(&value.to_string(), &())
}

/// garde's `inner` does not reach into maps.
pub fn values<K, V>(rule: impl Fn(&V, &()) -> Result) -> impl Fn(&BTreeMap<K, V>, &()) -> Result {
    move |map, ()| map.values().try_for_each(|value| rule(value, &()))
}

/// A value's own rules as one rule, which gives the first that it breaks.
pub fn valid<T: Validate<Context = ()>>(value: &T, _: &()) -> Result {
    let report = value.validate().err().unwrap_or_else(Report::new);
    match report.iter().next() {
        Some((path, error)) => Err(Error::new(format!("{path} {error}"))),
        None => Ok(()),
    }
}

pub fn valid_keys<V>(map: &BTreeMap<UserId, V>, _: &()) -> Result {
    require(
        map.keys().all(|user| user.validate().is_ok()),
        "must have Discord ids as its keys",
    )
}
