//! A time zone, as people name it.

mod aliases;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::{self, Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use self::aliases::ALIASES;
use super::ScheduleError;
use super::words::{ends_day, read_time};
use tercio_text::{clip, completions, fold, pick, same};

/// Fewer letters than this are an abbreviation, and not the beginning or a slip of a city.
const LEAST_CITY: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl Zone {
    /// The names to offer, in order: UTC, then those of the form `Europe/Berlin`.
    fn names() -> Vec<String> {
        let all = tz::db().available().map(|name| name.to_string());
        let named = all.filter(|name| name.contains('/') && !name.starts_with("Etc/"));
        std::iter::once("UTC".to_owned())
            .chain(named.sorted())
            .collect()
    }

    /// The zones that someone who has typed this much may mean, the likeliest first.
    pub fn completions(typed: &str) -> Vec<String> {
        let read = typed.parse::<Self>().ok().map(|zone| zone.to_string());
        let (names, typed) = (Self::names(), without_time(typed));
        let aliased = aliases().filter(|(_, alias)| !typed.is_empty() && alias.starts_with(&typed));
        let named = completions(&typed, names.iter().map(String::as_str));
        let others = aliased.map(|(zone, _)| zone).chain(named);
        read.into_iter()
            .chain(others.map(str::to_owned))
            .unique()
            .collect()
    }

    fn get(name: &str) -> Option<Self> {
        let zone = TimeZone::get(name).ok();
        zone.filter(|zone| !zone.is_unknown()).map(Self)
    }

    fn of_city(typed: &str) -> Result<Self, ScheduleError> {
        let names = Self::names();
        let cities = names.iter().map(|name| (name, fold(&city(name))));
        // Brazil/West and Australia/West are no cities.
        let cities =
            cities.filter(|(_, city)| !["north", "south", "east", "west"].contains(&&**city));
        let (cities, typed) = (cities.collect_vec(), city(typed));
        let is_long = typed.chars().count() >= LEAST_CITY;
        let fitting = cities
            .iter()
            .filter(|(_, city)| is_long || same(city, &typed));
        if let Some(zone) = pick(&typed, fitting.map(|(name, city)| (name, city.as_str())))?
            .and_then(|name| Self::get(name))
        {
            return Ok(zone);
        }
        let slips = cities
            .iter()
            .map(|(name, city)| (strsim::levenshtein(city, &typed), name));
        let nearest = slips.min().filter(|(slips, _)| is_long && *slips <= 2);
        Err(ScheduleError::Zone(
            nearest.map(|(_, name)| name.to_string()),
        ))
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
        let typed = without_time(&clip(text, 64));
        if let Some(offset) = read_offset(&typed.replace([' ', '(', ')'], "")) {
            return Ok(Self(TimeZone::fixed(offset)));
        }
        let aliased = aliases().filter(|(_, alias)| same(alias, &typed));
        let name = match &aliased.map(|(zone, _)| zone).collect_vec()[..] {
            [] => typed.replace(' ', "_"),
            [zone] => zone.to_string(),
            several => return Err(ScheduleError::WhichZone(several.join(" or "))),
        };
        Self::get(&name).map_or_else(|| Self::of_city(&typed), Ok)
    }
}

fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    (ALIASES.iter()).flat_map(|(zone, aliases)| aliases.split(", ").map(|alias| (*zone, alias)))
}

/// Folded, and `eastern` for `Eastern Standard Time`.
fn without_time(typed: &str) -> String {
    let general = [
        "standard", "daylight", "saving", "savings", "summer", "time", "zone", "timezone",
    ];
    let typed = fold(typed).replace(['–', '—'], "-");
    typed
        .split(' ')
        .filter(|word| !general.contains(word))
        .join(" ")
}

fn city(name: &str) -> String {
    name.rsplit('/').next().unwrap_or(name).replace('_', " ")
}

/// `utc+2`, `gmt-03:30`, `+0530` or `utc+5.5`.
fn read_offset(text: &str) -> Option<Offset> {
    let signed = text.trim_start_matches("utc").trim_start_matches("gmt");
    let digits = signed.strip_prefix(['+', '-', '±'])?;
    let digits = match digits.split_once(['.', ',']) {
        Some((hours, "5" | "50")) => format!("{hours}:30"),
        Some((hours, "75")) => format!("{hours}:45"),
        _ => digits.to_owned(),
    };
    let is_figures = digits.ends_with(|last: char| last.is_ascii_digit() || last == 'h');
    let time = read_time(&digits).filter(|_| is_figures && !ends_day(&digits))?;
    let seconds = time.duration_since(jiff::civil::Time::MIN).as_secs() as i32;
    match signed.chars().next()? {
        '-' => Offset::from_seconds(-seconds).ok(),
        '±' if seconds != 0 => None,
        _ => Offset::from_seconds(seconds).ok(),
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iana_name() {
            Some(name) => f.write_str(name),
            None => write!(f, "UTC{}", self.0.to_offset(Timestamp::UNIX_EPOCH)),
        }
    }
}
