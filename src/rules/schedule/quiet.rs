//! The hours of each day in which a player is never pinged.

use std::fmt;
use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::words::{read_time, words};
use super::{ScheduleError, Zone};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuietHours {
    from: Time,
    until: Time,
    pub zone: Zone,
}

impl QuietHours {
    pub fn parse(hours: &str, zone: Zone) -> Result<Self, ScheduleError> {
        let range = words(hours).join("-");
        let (from, until) = range.split_once('-').ok_or(ScheduleError::QuietHours)?;
        match (read_time(from), read_time(until)) {
            (Some(start), Some(end)) if may_be_evening([from, until], start, end) => {
                Err(ScheduleError::WhichHalf)
            }
            (Some(from), Some(until)) if from != until => Ok(Self { from, until, zone }),
            _ => Err(ScheduleError::QuietHours),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.from == self.until
    }

    pub fn in_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// The quiet spell that `instant` falls in.
    pub fn spell_at(&self, instant: Timestamp) -> Option<Range<Timestamp>> {
        let overnight = i64::from(self.until < self.from).days();
        let spell_from = |date: Date| {
            let end = date.saturating_add(overnight).to_datetime(self.until);
            self.zone.instant(date.to_datetime(self.from))..self.zone.instant(end)
        };
        let today = self.zone.at(instant).date();
        let spells = [today, today.saturating_sub(1.day())].map(spell_from);
        spells.into_iter().find(|spell| spell.contains(&instant))
    }
}

/// Whether a range such as `11-7` or `8-11pm` would be shorter, and so likelier, if it began after noon.
fn may_be_evening(typed: [&str; 2], start: Time, end: Time) -> bool {
    let [from, until] = typed;
    let is_plain = from.ends_with(|last: char| last.is_ascii_digit());
    let is_24_hours = typed.iter().any(|hour| hour.starts_with('0'));
    let ends_later = until.ends_with("pm") && end.hour() > start.hour() + 12;
    is_plain && !is_24_hours && (1..=12).contains(&start.hour()) && (end < start || ends_later)
}

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, until] = [self.from, self.until].map(|time| time.strftime("%H:%M"));
        write!(f, "{from} to {until}, {}", self.zone)
    }
}
