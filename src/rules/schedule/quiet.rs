//! The hours of each day in which a player is never pinged.

use std::fmt;
use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::calendar::{read_time, words};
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
            (Some(from), Some(until)) if from != until => Ok(Self { from, until, zone }),
            _ => Err(ScheduleError::QuietHours),
        }
    }

    pub fn in_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// The quiet spell that `instant` falls in.
    pub(super) fn spell_at(&self, instant: Timestamp) -> Option<Range<Timestamp>> {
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

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, until] = [self.from, self.until].map(|time| time.strftime("%H:%M"));
        write!(f, "{from} to {until}, {}", self.zone)
    }
}
