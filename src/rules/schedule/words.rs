//! The words for hours and for days of the week.

use jiff::civil::Time;

use tercio_text::fold;

pub(super) const DAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// The words that matter, in lower case, with `8 pm`, `12 noon` and `mon to fri` each made one.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = fold(text).replace(['–', '—'], "-").replace('-', " - ");
    let mut words: Vec<String> = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || ",;/&+@".contains(c)) {
        let word = word.trim_end_matches('.');
        let word = word.replace("a.m", "am").replace("p.m", "pm");
        let word = match word.as_str() {
            "" | "and" | "at" | "on" | "every" | "each" | "from" | "between" | "o'clock" => {
                continue;
            }
            "to" | "until" | "till" | "through" => "-",
            word => word,
        };
        match words.last_mut() {
            Some(last) if last.ends_with('-') || matches!(word, "-" | "am" | "pm") => {
                last.push_str(word)
            }
            Some(last) if last == "12" && matches!(word, "noon" | "midnight") => {
                *last = word.to_owned()
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether an hour such as `8` could be before or after noon. `08` and `8:00` could not.
pub(super) fn lacks_half(word: &str) -> bool {
    !word.starts_with('0') && matches!(word.parse(), Ok(1..=11_u8))
}

/// Counted from Monday.
pub(super) fn read_day(word: &str) -> Option<usize> {
    let stem = word.strip_suffix('s').unwrap_or(word);
    DAYS.iter()
        .position(|day| stem.len() >= 2 && day.to_lowercase().starts_with(stem))
}

/// Whether an hour is the 00:00 that ends its day, and not the one that begins it.
pub(super) fn ends_day(word: &str) -> bool {
    matches!(
        word,
        "midnight" | "24:00" | "24:00:00" | "24.00" | "24h00" | "2400" | "24"
    )
}

/// `20:00`, `20.30`, `20h`, `2000`, `20`, `8pm`, `8:30am`, `noon` or `midnight`.
pub(super) fn read_time(word: &str) -> Option<Time> {
    let word = match word {
        "noon" | "midday" => "12:00",
        word if ends_day(word) => "0:00",
        word => word,
    };
    let half_day = word.strip_suffix("am").or(word.strip_suffix("pm"));
    let digits = half_day.unwrap_or(word).trim_end_matches('h');
    let (hour, minute) = match digits.split_once([':', '.', 'h']) {
        Some((hour, rest)) => (hour, rest.strip_suffix(":00").unwrap_or(rest)),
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
