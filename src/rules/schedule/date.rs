//! A single moment as people type it: a date and an hour, or a timestamp.

use itertools::Itertools;
use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp, ToSpan};

use super::words::{DAYS, ends_day, is_number, lacks_half, read_day, read_time, words};
use super::{ScheduleError, Zone};
use tercio_text::fold;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// A date without a year that passed within so many days is a slip, and is not meant for next year.
const JUST_PAST: i32 = 7;
const FURTHEST: SignedDuration = SignedDuration::from_hours(2 * 366 * 24);
/// The hour of a date that is given without one.
const LAST_MINUTE: Time = Time::constant(23, 59, 0, 0);

/// The moment that `text` names, or `None` if it has no date and so may name days of every week.
pub fn read_moment(
    text: &str,
    zone: &Zone,
    now: Timestamp,
) -> Result<Option<Timestamp>, ScheduleError> {
    let moment = match timestamp(text) {
        Some(moment) => moment,
        None => match TypedDate::split(text)? {
            Some(typed) => typed.moment(zone, now)?,
            None => return Ok(None),
        },
    };
    let shown = || format!("{} ({zone})", zone.at(moment).strftime("%-d %B %Y, %H:%M"));
    if moment <= now {
        return Err(ScheduleError::Past(shown()));
    }
    if moment.duration_since(now) > FURTHEST {
        return Err(ScheduleError::TooFar(shown()));
    }
    Ok(Some(moment))
}

/// Discord's `<t:1799524800:F>`, its number alone, or ISO 8601 with an offset.
fn timestamp(text: &str) -> Option<Timestamp> {
    let text = text.trim().trim_matches('`');
    let tagged = (text.strip_prefix("<t:")).and_then(|tag| tag.strip_suffix('>'));
    let seconds = match tagged {
        Some(tag) => tag
            .split_once(':')
            .filter(|(_, style)| style.len() == 1)
            .map_or(tag, |(seconds, _)| seconds),
        None if is_number(text) && text.len() == 10 => text,
        None => return text.parse().ok(),
    };
    Timestamp::from_second(seconds.parse().ok()?).ok()
}

/// What makes a text name one day.
#[derive(Debug, Clone, PartialEq)]
enum Day {
    /// Each way to read the date as a month and a day, and the year if one was typed.
    Dated(Vec<(i8, i8)>, Option<i16>),
    /// So many days from today.
    Ahead(i32),
    Tonight,
    /// Each of these two stands with a day of the week.
    This,
    Next,
}

struct TypedDate {
    day: Day,
    weekday: Option<usize>,
    hour: Option<String>,
}

impl TypedDate {
    fn split(text: &str) -> Result<Option<Self>, ScheduleError> {
        let mut tokens = tokens(text);
        let Some(mut day) = take_day(&mut tokens)? else {
            return Ok(None);
        };
        let (mut weekday, mut hour) = (None, None);
        for word in words(&tokens.join(" ")) {
            if let Day::Dated(_, year @ None) = &mut day
                && let Ok(number @ 1900..) = word.parse()
            {
                *year = Some(number);
            } else if weekday.is_none() && read_day(&word).is_some() {
                weekday = read_day(&word);
            } else if hour.is_none() && read_time(&word).is_some() {
                hour = Some(word);
            } else {
                return Err(ScheduleError::BesideDate(tercio_text::clip(&word, 20)));
            }
        }
        Ok(Some(Self { day, weekday, hour }))
    }

    fn moment(&self, zone: &Zone, now: Timestamp) -> Result<Timestamp, ScheduleError> {
        let hour = self.hour.as_deref();
        let time = hour.and_then(read_time).unwrap_or(LAST_MINUTE);
        let days_later = i32::from(hour.is_some_and(ends_day));
        let is_early_tonight = self.day == Day::Tonight && days_later == 0 && time.hour() < 12;
        if is_early_tonight || hour.is_some_and(lacks_half) {
            return Err(ScheduleError::WhichHalf);
        }
        let on =
            |date: Date| zone.instant(date.saturating_add(days_later.days()).to_datetime(time));
        let today = zone.at(now).date();
        let coming = || {
            let week = today.series(1.day()).take(8);
            let mut fitting = week.filter(|date| Some(weekday(*date)) == self.weekday);
            fitting
                .find(|date| on(*date) > now)
                .ok_or(ScheduleError::Calendar)
        };
        let dates = match &self.day {
            Day::Dated(readings, year) => {
                let dates = readings.iter().filter_map(|day| dated(*day, *year, today));
                dates.collect_vec()
            }
            Day::Ahead(days) => vec![today.saturating_add(days.days())],
            Day::Tonight => vec![today],
            Day::This => vec![coming()?],
            // While this week's Friday is still to come, people disagree on which is next Friday.
            Day::Next => match coming()? {
                date if date == today => vec![date.saturating_add(7.days())],
                date if weekday(date) > weekday(today) => vec![date, date.saturating_add(7.days())],
                date => vec![date],
            },
        };
        let fits = |date: &&Date| self.weekday.is_none_or(|day| day == weekday(**date));
        let spelled = |date: &Date| date.strftime("%-d %B %Y").to_string();
        match (&dates.iter().filter(fits).collect_vec()[..], dates.first()) {
            ([date], _) => Ok(on(**date)),
            ([one, other, ..], _) => {
                let hour = hour.map(|hour| format!(" {hour}")).unwrap_or_default();
                Err(ScheduleError::WhichDate(
                    [one, other].map(|date| spelled(date) + &hour),
                ))
            }
            ([], Some(date)) => Err(ScheduleError::Weekday(spelled(date), DAYS[weekday(*date)])),
            ([], None) => Err(ScheduleError::NoSuchDate),
        }
    }
}

fn weekday(date: Date) -> usize {
    date.weekday().to_monday_zero_offset() as usize
}

/// Without a year, the next such date.
fn dated((month, day): (i8, i8), year: Option<i16>, today: Date) -> Option<Date> {
    let of_year = |year| Date::new(year, month, day).ok();
    if let Some(year) = year {
        return of_year(year);
    }
    let mut dates = (today.year() - 1..=today.year() + 1).filter_map(of_year);
    dates.find(|date| *date >= today.saturating_sub(JUST_PAST.days()))
}

/// The words of a text, in which `9-jan` and `2027-01-09t20:00` are each taken apart.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for word in fold(text).replace(['–', '—'], "-").split([' ', ',', '@']) {
        let letters = word.trim_matches(|letter: char| !letter.is_alphabetic());
        let parts = match word.split_once(letters) {
            Some((before, after)) if month(letters).is_some() => {
                [before, letters, after].map(|part| part.trim_matches(['-', '/', '.']))
            }
            Some((date, hour)) if letters == "t" && date.contains('-') => [date, hour, ""],
            _ => [word, "", ""],
        };
        let telling = parts
            .into_iter()
            .filter(|part| !["", "the", "of", "by", "until", "-"].contains(part));
        tokens.extend(telling.map(str::to_owned));
    }
    tokens
}

fn month(word: &str) -> Option<i8> {
    let mut months = MONTHS.iter().zip(1..);
    let found = months.find(|(name, _)| word.len() >= 3 && name.starts_with(word));
    found.map(|(_, number)| number)
}

/// Takes out the tokens that name one day, if there are any.
fn take_day(tokens: &mut Vec<String>) -> Result<Option<Day>, ScheduleError> {
    for at in 0..tokens.len() {
        let day = match tokens[at].trim_end_matches('.') {
            "yesterday" => Day::Ahead(-1),
            "today" => Day::Ahead(0),
            "tomorrow" => Day::Ahead(1),
            "tonight" => Day::Tonight,
            "this" => Day::This,
            "next" => Day::Next,
            word => match month(word) {
                Some(month) => return take_named_date(tokens, at, month).map(Some),
                None => match numeric_date(&tokens[at]) {
                    Some(date) if is_meant_as_date(tokens, at, &date)? => date,
                    _ => continue,
                },
            },
        };
        tokens.remove(at);
        return Ok(Some(day));
    }
    Ok(None)
}

/// `jan 9` or `9th january`, where the month's name is at `at`.
fn take_named_date(tokens: &mut Vec<String>, at: usize, month: i8) -> Result<Day, ScheduleError> {
    let day_at = |place: usize| {
        let word = tokens.get(place)?.trim_end_matches('.');
        let suffixes = ["st", "nd", "rd", "th"];
        let ordinal = suffixes.iter().find_map(|suffix| word.strip_suffix(suffix));
        let day = ordinal.unwrap_or(word).parse::<i8>().ok()?;
        let is_hour = tokens.get(place + 1).is_some_and(|next| {
            ["am", "pm", "noon", "midnight", "o'clock"].contains(&next.replace('.', "").as_str())
        });
        (!is_hour).then_some((place, day))
    };
    let beside = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
    let (place, day) =
        (beside.filter_map(day_at).exactly_one()).map_err(|_| ScheduleError::Calendar)?;
    tokens.drain(at.min(place)..=at.max(place));
    Ok(Day::Dated(vec![(month, day)], None))
}

/// `2027-01-09`, `12/23`, `20.11.` or `23.12.27`.
fn numeric_date(word: &str) -> Option<Day> {
    let parts = word
        .trim_end_matches('.')
        .split(['/', '-', '.'])
        .collect_vec();
    let mark = word.chars().find(|letter| !letter.is_ascii_digit())?;
    let is_regular = word.trim_end_matches('.').split(mark).all(is_number);
    let (readings, year) = match parts[..] {
        _ if !is_regular => return None,
        [year, month, day] if year.len() == 4 => (vec![[month, day]], Some(year)),
        [one, other, year] => (vec![[other, one], [one, other]], Some(year)),
        [one, other] => (vec![[other, one], [one, other]], None),
        _ => return None,
    };
    let year = match year {
        Some(year) if year.len() == 2 => Some(2000 + year.parse::<i16>().ok()?),
        Some(year) => Some(year.parse().ok()?),
        None => None,
    };
    let read = |[month, day]: [&str; 2]| Some((month.parse().ok()?, day.parse().ok()?));
    let readings = readings.into_iter().filter_map(read).unique().collect();
    Some(Day::Dated(readings, year))
}

/// `20.11` is an hour as well as a date, and then the words around it decide.
fn is_meant_as_date(tokens: &[String], at: usize, date: &Day) -> Result<bool, ScheduleError> {
    let word = tokens[at].as_str();
    let Day::Dated(readings, None) = date else {
        return Ok(true);
    };
    if read_time(word.trim_end_matches('.')).is_none() {
        return Ok(!word.contains('.') || word.len() <= "20.11.".len());
    }
    // Where dates have dots, the day comes first.
    let exists = |(month, day): &(i8, i8)| Date::new(2000, *month, *day).is_ok();
    if !readings.first().is_some_and(exists) {
        return Ok(false);
    }
    if word.ends_with('.') {
        return Ok(true);
    }
    let others = words(&[&tokens[..at], &tokens[at + 1..]].concat().join(" "));
    let (hours, rest): (Vec<_>, Vec<_>) = others.iter().partition(|word| read_time(word).is_some());
    let is_one_day = rest.len() <= 1 && rest.iter().all(|word| read_day(word).is_some());
    match (&hours[..], &rest[..]) {
        ([hour], _) if is_one_day && !hour.contains('.') => Ok(true),
        (_, []) => Err(ScheduleError::DateOrHour(word.to_owned())),
        _ => Ok(false),
    }
}
