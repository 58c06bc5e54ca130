//! When a turn or a battle round is due, and whom to remind of it. The time is always passed in.

mod calendar;
mod countdown;
mod date;
mod interval;
mod quiet;
#[cfg(test)]
mod tests;
mod words;
mod zone;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use calendar::Calendar;
pub use countdown::{Alarm, Countdown, Debtor};
pub use date::read_moment;
pub use interval::Interval;
pub use quiet::QuietHours;
pub use zone::Zone;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error(
        "That is not a length of time. Give numbers with units, such as 48h, 1.5 days or 1d 12h."
    )]
    Interval,
    #[error("A length of time runs from 1 second to {} days.", Interval::MAX_DAYS)]
    IntervalRange,
    #[error(
        "Give a date and an hour, such as \"jan 9 20:00\", or days of every week, such as \"mon thu \
         20:00\". A time zone has its own option."
    )]
    Calendar,
    #[error(
        "I cannot tell whether {0} is an hour. Write hours like 20:00 or 8pm, and dates like jan 9."
    )]
    BareNumber(String),
    #[error(
        "\"{0}\" does not go with that date. Give one date and one hour, such as \"jan 9 20:00\". A time zone has its own option."
    )]
    BesideDate(String),
    #[error(
        "Is {0} a date or an hour? Write a date with its month's name, and an hour with a colon."
    )]
    DateOrHour(String),
    #[error("Do you mean \"{}\" or \"{}\"? Type the one that you mean.", .0[0], .0[1])]
    WhichDate([String; 2]),
    #[error("Is that before or after noon? Add am or pm, or write the hours like 22:00 and 07:00.")]
    WhichHalf,
    #[error("{0} is a {1}. Check the date, or leave out the day of the week.")]
    Weekday(String, &'static str),
    #[error("The calendar has no such date. Give one such as jan 9 or 2027-01-09.")]
    NoSuchDate,
    #[error("{0} has passed. Give a time that is still to come.")]
    Past(String),
    #[error("{0} is over two years away. Check the year.")]
    TooFar(String),
    #[error(
        "A week has room for {} deadlines. For more, use the every option.",
        Calendar::MAX_SLOTS
    )]
    CalendarFull,
    #[error("Give two different hours, such as 22:00-08:00 or 11pm to 7am.")]
    QuietHours,
    #[error(
        "That is not a time zone.{} Give a name such as Europe/Berlin, a large city, or an offset \
         such as UTC+2.",
        .0.as_ref().map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
    )]
    Zone(Option<String>),
    #[error("Several time zones go by that name. Do you mean {0}?")]
    WhichZone(String),
    #[error(transparent)]
    Ambiguous(#[from] tercio_text::Ambiguous),
}

/// How one deadline follows another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cadence {
    Every(Interval),
    At(Calendar),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reminder {
    /// With a quarter of the time left, or 12 hours if that is less.
    #[default]
    Usual,
    Before(Interval),
    Never,
}

/// The GM's settings, which outlast any one deadline.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub cadence: Option<Cadence>,
    pub zone: Zone,
    /// How long a deadline waits for someone who still owes an order.
    pub grace: Option<Interval>,
    pub reminder: Reminder,
}

impl Schedule {
    /// The first deadline of the cadence, if there is one.
    pub fn first(&self, now: Timestamp) -> Option<Countdown> {
        Some(match self.cadence.as_ref()? {
            Cadence::Every(interval) => self.beat(*interval, now, 1, now),
            Cadence::At(calendar) => Countdown::new(now, calendar.after(now, &self.zone)),
        })
    }

    /// The deadline of a turn or round that begins `now`, which leaves fair time to play it.
    pub fn begin(&self, now: Timestamp) -> Option<Countdown> {
        match self.cadence.as_ref()? {
            Cadence::Every(_) => self.first(now),
            Cadence::At(calendar) => {
                Some(Countdown::new(now, calendar.well_after(now, &self.zone)))
            }
        }
    }

    /// The deadline after `last`, whose turn ended at `now`. Any that were missed are skipped.
    pub fn next(&self, last: &Countdown, now: Timestamp) -> Option<Countdown> {
        match self.cadence {
            Some(Cadence::Every(interval)) => {
                self.on_the_beat(interval, last, now).or(self.begin(now))
            }
            _ => self.begin(now),
        }
    }

    /// A turn that ended about on time keeps the rhythm, so that 20:00 stays 20:00.
    fn on_the_beat(
        &self,
        interval: Interval,
        last: &Countdown,
        now: Timestamp,
    ) -> Option<Countdown> {
        let (origin, beats) = last.beat;
        let late = now.duration_since(interval.after(origin, beats, &self.zone));
        let grace = self.grace.map(Interval::length).unwrap_or_default();
        let slack = (interval.length() / 4)
            .max(grace * 2)
            .min(interval.length() / 2);
        let beats = beats.checked_add(1)?;
        (!late.is_negative() && late <= slack).then(|| self.beat(interval, origin, beats, now))
    }

    fn beat(&self, interval: Interval, origin: Timestamp, beats: u32, now: Timestamp) -> Countdown {
        let mut countdown = Countdown::new(now, interval.after(origin, beats, &self.zone));
        countdown.beat = (origin, beats);
        countdown
    }
}
