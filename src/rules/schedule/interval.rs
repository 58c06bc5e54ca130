//! A length of time, as people type it.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
use jiff::{SignedDuration, Span, SpanFieldwise, SpanRelativeTo, Timestamp};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{ScheduleError, Zone};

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
        let text = text.to_lowercase();
        let words = text.split_whitespace().filter_map(|word| match word {
            "in" | "every" | "each" | "and" => None,
            "a" | "an" | "one" => Some("1"),
            "hourly" => Some("1 hour"),
            "daily" => Some("1 day"),
            "weekly" => Some("1 week"),
            word => Some(word),
        });
        let text = { words }.join(" ");
        // "every day" has no number.
        let span: Span = (text.parse().or_else(|_| format!("1 {text}").parse()))
            .map_err(|_| ScheduleError::Interval)?;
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

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printer = SpanPrinter::new()
            .designator(Designator::Verbose)
            .spacing(Spacing::BetweenUnitsAndDesignators);
        f.write_str(&printer.span_to_string(&self.span.0))
    }
}
