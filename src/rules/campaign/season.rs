//! The dates of a war's turns, and its seasons. A war without a start date has neither.

use std::fmt;

use jiff::Span;
use jiff::civil::Date;

use super::Board;
use super::numbers::WinterNumbers;
use crate::map::Hex;
use crate::percent_of;
use tercio_text::lowered;

/// Those of a start date. A smaller number is more likely a day than a year.
pub const YEARS: std::ops::RangeInclusive<i16> = 100..=9000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Season {
    Winter,
    Spring,
    Summer,
    Autumn,
}

/// The first day of a turn's week.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TurnDate(Date);

impl TurnDate {
    pub fn season(self) -> Season {
        match self.0.month() {
            3..=5 => Season::Spring,
            6..=8 => Season::Summer,
            9..=11 => Season::Autumn,
            _ => Season::Winter,
        }
    }

    /// `September 1631`
    pub fn month(self) -> String {
        format!("{} {}", self.0.strftime("%B"), self.0.year())
    }

    pub fn is_winter(self) -> bool {
        self.season() == Season::Winter
    }
}

/// `8 September 1631`
impl fmt::Display for TurnDate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.0.day(), self.month())
    }
}

/// Reads `1631-09-01`, `1 September 1631` or `September 1, 1631`. `1/9/1631` is not read, as it
/// names one day in London and another in Boston.
pub fn read_start_date(typed: &str) -> Option<Date> {
    let typed = lowered(&typed.replace(['-', '–', '/', '.', ','], " "));
    let formats = ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
    let mut dates = formats
        .iter()
        .filter_map(|format| Date::strptime(format, &typed).ok());
    dates.find(|date| YEARS.contains(&date.year()))
}

impl<'a> Board<'a> {
    pub fn date(self, turn: u32) -> Option<TurnDate> {
        let start = self.campaign.course.start_date?;
        let weeks = Span::new().try_weeks(turn.saturating_sub(1)).ok()?;
        start.checked_add(weeks).ok().map(TurnDate)
    }

    /// What winter does to armies, if `turn` falls in it.
    pub(super) fn winter(self, turn: u32) -> Option<&'a WinterNumbers> {
        self.date(turn)?
            .is_winter()
            .then_some(&self.rules.campaign.winter)
    }

    /// What is left of a forage roll on land that has been picked over, in poor terrain and in winter.
    pub(super) fn forage_yield(self, hex: Hex, roll: u32) -> u32 {
        let picked_over = self
            .campaign
            .foraged
            .get(&hex)
            .map(|_| self.rules.campaign.orders.foraged_percent);
        let winter = self.winter(self.turn()).map(|winter| winter.forage_percent);
        let terrain = self.land(hex).map(|land| land.forage_percent);
        picked_over
            .into_iter()
            .chain(terrain)
            .chain(winter)
            .fold(roll, percent_of)
    }
}
