//! Fixed days and hours of the week, as people type them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use itertools::{Itertools, iproduct};
use jiff::civil::Time;
use jiff::{Timestamp, ToSpan};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{ScheduleError, Zone};

const DAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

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
            let (mut days, mut times) = (BTreeSet::new(), BTreeSet::new());
            for word in pair.iter().copied().flatten() {
                match read_time(word) {
                    Some(time) => times.extend([time]),
                    None => days.extend(read_days(word).ok_or(ScheduleError::Calendar)?),
                }
            }
            slots.extend(iproduct!(days, times.iter().copied()));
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

/// The words that matter, in lower case, with `8 pm` and `mon to fri` each made one.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = text
        .to_lowercase()
        .replace(['–', '—'], "-")
        .replace('-', " - ");
    let mut words: Vec<String> = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;/&+@".contains(c)) {
        let word = match word.trim_end_matches('.') {
            "" | "and" | "at" | "on" | "every" | "each" | "from" | "o'clock" => continue,
            "to" | "until" | "till" | "through" => "-",
            "a.m" => "am",
            "p.m" => "pm",
            word => word,
        };
        match words.last_mut() {
            Some(last) if last.ends_with('-') || matches!(word, "-" | "am" | "pm") => {
                last.push_str(word)
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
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

fn read_day(word: &str) -> Option<usize> {
    let stem = word.strip_suffix('s').unwrap_or(word);
    DAYS.iter()
        .position(|day| stem.len() >= 2 && day.to_lowercase().starts_with(stem))
}

/// `20:00`, `20.30`, `20h`, `2000`, `20`, `8pm`, `8:30am`, `noon` or `midnight`.
pub(super) fn read_time(word: &str) -> Option<Time> {
    let word = match word {
        "noon" | "midday" => "12:00",
        "midnight" => "0:00",
        word => word,
    };
    let half_day = word.strip_suffix("am").or(word.strip_suffix("pm"));
    let digits = half_day.unwrap_or(word).trim_end_matches('h');
    let (hour, minute) = match digits.split_once([':', '.', 'h']) {
        Some(parts) => parts,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "00"),
    };
    let minute: u8 = minute.parse().ok().filter(|_| minute.len() == 2)?;
    let hour = match (hour.parse::<u8>().ok()?, half_day) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(_)) => hour % 12 + 12 * u8::from(word.ends_with("pm")),
        _ => return None,
    };
    Time::new(hour.try_into().ok()?, minute.try_into().ok()?, 0, 0).ok()
}
