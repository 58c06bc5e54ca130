//! A length of time, as people type it.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
use jiff::{SignedDuration, Span, SpanFieldwise, SpanRelativeTo, Timestamp};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{ScheduleError, Zone};
use tercio_text::{fold, spelled_number};

/// Days and weeks follow the wall clock over a change of daylight saving. Hours are exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Interval {
    span: SpanFieldwise,
    length: SignedDuration,
}

impl Interval {
    pub const MAX_DAYS: i64 = 90;

    /// Counting 24 hours to a day.
    pub fn length(self) -> SignedDuration {
        self.length
    }

    pub fn after(self, start: Timestamp, times: u32, zone: &Zone) -> Timestamp {
        let span = self.span.0.checked_mul(times.into());
        let end = span.and_then(|span| zone.at(start).checked_add(span));
        end.map_or(Timestamp::MAX, |end| end.timestamp())
    }
}

impl FromStr for Interval {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let text = fold(text)
            .replace("half an ", "0.5 ")
            .replace("half a ", "0.5 ");
        let text = without_thousands(&text);
        let words = text.split_whitespace().filter_map(|word| match word {
            "in" | "every" | "each" | "and" => None,
            "a" | "an" => Some("1".to_owned()),
            "hourly" => Some("1 hour".to_owned()),
            "daily" => Some("1 day".to_owned()),
            "weekly" => Some("1 week".to_owned()),
            word => Some(spelled_number(word).map_or(word.to_owned(), |number| number.to_string())),
        });
        let text = { words }.join(" ");
        // "every day" has no number.
        let span: Span = (text.parse().or_else(|_| format!("1 {text}").parse()))
            .or_else(|_| part_days(&text).ok_or(ScheduleError::Interval))?;
        let allowed =
            SignedDuration::from_secs(1)..=SignedDuration::from_hours(24 * Self::MAX_DAYS);
        let length = span.to_duration(SpanRelativeTo::days_are_24_hours());
        let length = length.map_err(|_| ScheduleError::Interval)?;
        if !allowed.contains(&length) {
            return Err(ScheduleError::IntervalRange);
        }
        Ok(Self {
            span: span.fieldwise(),
            length,
        })
    }
}

/// Drops the comma of `1,440 minutes`, which jiff would read as a decimal mark.
fn without_thousands(text: &str) -> String {
    let mut pieces = text.split(',');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
        if digits != 3 || !plain.ends_with(|last: char| last.is_ascii_digit()) {
            plain.push(',');
        }
        plain.push_str(piece);
    }
    plain
}

/// `1.5 days` or `0.5 weeks`, as jiff takes fractions only of hours and less.
fn part_days(text: &str) -> Option<Span> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let one: Span = format!("1 {unit}")
        .parse()
        .ok()
        .filter(|_| unit.chars().all(char::is_alphabetic))?;
    let one = one.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    let number: f64 = number.trim().replace(',', ".").parse().ok()?;
    let seconds = (number * one.as_secs_f64()).round() as i64;
    let days = Span::new().try_days(seconds / 86_400).ok()?;
    let time = days.hours(seconds / 3600 % 24).minutes(seconds / 60 % 60);
    Some(time.seconds(seconds % 60))
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printer = SpanPrinter::new()
            .designator(Designator::Verbose)
            .spacing(Spacing::BetweenUnitsAndDesignators);
        f.write_str(&printer.span_to_string(&self.span.0))
    }
}
