//! A time zone, as people name it.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::{self, Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::ScheduleError;

/// Someone who types EST means New York's clocks, in summer too.
const SHORT_NAMES: [(&str, &[&str]); 9] = [
    ("America/New_York", &["et", "est", "edt", "eastern"]),
    ("America/Chicago", &["ct", "cst", "cdt", "central"]),
    ("America/Denver", &["mt", "mst", "mdt", "mountain"]),
    ("America/Los_Angeles", &["pt", "pst", "pdt", "pacific"]),
    ("Europe/London", &["uk", "bst"]),
    ("Europe/Berlin", &["cet", "cest"]),
    ("Europe/Athens", &["eet", "eest"]),
    ("Australia/Sydney", &["aet", "aest", "aedt"]),
    ("Asia/Tokyo", &["jst"]),
];

#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl Zone {
    /// The names to offer, in order: UTC, then those of the form `Europe/Berlin`.
    pub fn names() -> Vec<String> {
        let all = tz::db().available().map(|name| name.to_string());
        let named = all.filter(|name| name.contains('/') && !name.starts_with("Etc/"));
        std::iter::once("UTC".to_owned())
            .chain(named.sorted())
            .collect()
    }

    pub(super) fn at(&self, instant: Timestamp) -> ZonedDateTime {
        instant.to_zoned_datetime(self.0.clone())
    }

    /// An hour that the clocks skip comes an hour later, and one that they repeat comes once.
    pub(super) fn instant(&self, wall_clock: DateTime) -> Timestamp {
        self.0.to_timestamp(wall_clock).unwrap_or(Timestamp::MAX)
    }
}

impl FromStr for Zone {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let typed: String = text
            .to_lowercase()
            .split_whitespace()
            .join("_")
            .chars()
            .take(64)
            .collect();
        if let Some(offset) = read_offset(&typed.replace('_', "")) {
            return Ok(Self(TimeZone::fixed(offset)));
        }
        let short = SHORT_NAMES
            .iter()
            .find(|(_, short)| short.contains(&typed.as_str()));
        if let Ok(zone) = TimeZone::get(short.map_or(&typed, |(name, _)| name))
            && !zone.is_unknown()
        {
            return Ok(Self(zone));
        }
        let city = |name: &str| name.rsplit('/').next().unwrap_or(name).to_lowercase();
        let slips = |name: &String| strsim::levenshtein(&city(name), &city(&typed));
        let nearest = Self::names()
            .into_iter()
            .min_by_key(slips)
            .filter(|name| slips(name) <= 2);
        match nearest {
            Some(name) if city(&name) == typed => name.parse(),
            nearest => Err(ScheduleError::Zone(
                nearest.unwrap_or("Europe/Berlin".into()),
            )),
        }
    }
}

/// `utc+2`, `gmt-03:30` or `+0530`.
fn read_offset(text: &str) -> Option<Offset> {
    let signed = text.trim_start_matches("utc").trim_start_matches("gmt");
    let digits = signed.strip_prefix(['+', '-'])?;
    let seconds = super::calendar::read_time(digits)?
        .duration_since(jiff::civil::Time::MIN)
        .as_secs() as i32;
    Offset::from_seconds(if signed.starts_with('-') {
        -seconds
    } else {
        seconds
    })
    .ok()
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iana_name() {
            Some(name) => f.write_str(name),
            None => write!(f, "UTC{}", self.0.to_offset(Timestamp::UNIX_EPOCH)),
        }
    }
}
