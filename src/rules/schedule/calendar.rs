//! Fixed days and hours of the week, as people type them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use itertools::{Itertools, iproduct};
use jiff::civil::Time;
use jiff::{Timestamp, ToSpan};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::words::{DAYS, ends_day, is_number, lacks_half, read_day, read_time, words};
use super::{ScheduleError, Zone};

/// At least one slot: a day, counted from Monday, and an hour.
#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Calendar(BTreeSet<(usize, Time)>);

impl Calendar {
    pub const MAX_SLOTS: usize = 56;

    pub(super) fn after(&self, now: Timestamp, zone: &Zone) -> Timestamp {
        let mut slots = self.around(now, zone);
        slots.find(|slot| *slot > now).unwrap_or(Timestamp::MAX)
    }

    /// The next slot that leaves at least half of its usual time.
    pub(super) fn well_after(&self, now: Timestamp, zone: &Zone) -> Timestamp {
        let mut gaps = self.around(now, zone).tuple_windows();
        gaps.find(|(before, slot)| slot.duration_since(now) > slot.duration_since(*before) / 2)
            .map_or(Timestamp::MAX, |(_, slot)| slot)
    }

    /// The slots in order, from over a week before `now` to over two weeks after.
    fn around(&self, now: Timestamp, zone: &Zone) -> impl Iterator<Item = Timestamp> {
        let first = zone.at(now).date().saturating_sub(8.days());
        iproduct!(first.series(1.day()).take(25), &self.0)
            .filter(|(date, (day, _))| date.weekday().to_monday_zero_offset() as usize == *day)
            .map(|(date, (_, time))| zone.instant(date.to_datetime(*time)))
            .sorted()
            .dedup()
    }
}

impl FromStr for Calendar {
    type Err = ScheduleError;

    /// Days and hours come in runs, either first: `mon thu 20:00`, `8pm fri, 10am sun`.
    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let words = words(text);
        let runs = words
            .chunk_by(|a, b| read_time(a).is_some() == read_time(b).is_some())
            .collect_vec();
        let every_day = ["daily".to_owned()];
        let runs = match runs[..] {
            [hours] => vec![hours, &every_day],
            _ if runs.is_empty() || runs.len() % 2 == 1 => return Err(ScheduleError::Calendar),
            _ => runs,
        };
        let mut slots = BTreeSet::new();
        for pair in runs.chunks(2) {
            let (mut days, mut hours) = (BTreeSet::new(), Vec::new());
            for word in pair.iter().copied().flatten() {
                match read_time(word) {
                    Some(time) => hours.push((word, time)),
                    None => days.extend(read_days(word).ok_or(ScheduleError::Calendar)?),
                }
            }
            let names_days = words.iter().any(|word| read_time(word).is_none());
            let typed = hours.iter().map(|(word, _)| word.as_str()).collect_vec();
            if let Some(number) = doubtful_hour(text, &typed, names_days && days.len() > 1) {
                return Err(ScheduleError::BareNumber(number.to_owned()));
            }
            for (day, (word, time)) in iproduct!(days, &hours) {
                slots.insert(((day + usize::from(ends_day(word))) % 7, *time));
            }
        }
        if words.iter().any(|word| lacks_half(word))
            && !words.iter().any(|word| shows_24_hours(word))
        {
            return Err(ScheduleError::WhichHalf);
        }
        match slots.len() {
            0 => Err(ScheduleError::Calendar),
            1..=Self::MAX_SLOTS => Ok(Self(slots)),
            _ => Err(ScheduleError::CalendarFull),
        }
    }
}

impl fmt::Display for Calendar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut days_by_hour: BTreeMap<Time, Vec<&str>> = BTreeMap::new();
        for (day, time) in &self.0 {
            days_by_hour.entry(*time).or_default().push(DAYS[*day]);
        }
        let runs = days_by_hour.iter().map(|(time, days)| match days.len() {
            7 => format!("daily at {}", time.strftime("%H:%M")),
            _ => format!("{} at {}", days.join(", "), time.strftime("%H:%M")),
        });
        write!(f, "{}", runs.format("; "))
    }
}

/// A bare number beside another hour that may be minutes, as in `20 00`, or a day of the month, as
/// in `fri 9 20:00`. No date falls on `several_days`, and none is written as `9 and 21`.
fn doubtful_hour<'a>(text: &str, hours: &[&'a str], several_days: bool) -> Option<&'a str> {
    let number = hours.iter().find(|hour| is_number(hour))?;
    let is_listed = text.contains('&')
        || text.to_lowercase().contains(" and ")
        || text.contains(&format!("{number},")) && hours.iter().all(|hour| is_number(hour));
    match hours {
        [_] => None,
        _ if is_listed => None,
        [hour, "00"] if is_number(hour) => Some("00"),
        _ => (!several_days).then_some(number),
    }
}

/// Whether an hour is written as only the 24-hour clock has it, as `19` and `20:15` are.
fn shows_24_hours(word: &str) -> bool {
    !word.ends_with("pm") && read_time(word).is_some_and(|time| time.hour() > 12)
}

fn read_days(word: &str) -> Option<Vec<usize>> {
    let (first, last) = match word {
        "daily" | "day" | "days" | "everyday" => (0, 6),
        "weekday" | "weekdays" => (0, 4),
        "weekend" | "weekends" => (5, 6),
        _ => {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            (read_day(first)?, read_day(last)?)
        }
    };
    Some(
        (0..=(last + 7 - first) % 7)
            .map(|later| (first + later) % 7)
            .collect(),
    )
}
