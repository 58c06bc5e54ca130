//! Matching names as people type them, and writing numbers and lists as people read them.

mod names;

use std::fmt::Display;

use itertools::Itertools;

pub use names::{
    Ambiguous, completions, equal, fold, lowered, name_key, nearest, pick, same, suggestion,
};

/// The most characters in the name of an army, a force or the like.
pub const MAX_NAME: usize = 60;

/// At most `limit` characters, ending in an ellipsis where some were left off.
pub fn clip(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let kept = text.chars().take(limit.saturating_sub(1));
    kept.chain(['…']).collect()
}

/// `name`, then `name 2`, `name 3` and so on, which are cut to fit [`MAX_NAME`].
pub fn numbered(name: &str) -> impl Iterator<Item = String> + use<> {
    let stem = clip(name, MAX_NAME - " 9999".len());
    let later = (2..).map(move |number| format!("{stem} {number}"));
    [name.to_owned()].into_iter().chain(later)
}

/// Whether it shows nothing, or turns the text around it.
pub fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// The number from `one` to `twelve` that a word in lower case spells.
pub fn spelled_number(word: &str) -> Option<u32> {
    let (number, rest) = leading_number(word)?;
    (number <= 12 && rest.is_empty()).then_some(number)
}

/// The number from `one` to `ninety-nine` that `text` opens with, and what follows it.
pub fn leading_number(text: &str) -> Option<(u32, &str)> {
    const SMALL: &str = "one two three four five six seven eight nine ten eleven twelve thirteen \
                         fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    fn first_word<'a>(text: &'a str, among: &str) -> Option<(u32, &'a str)> {
        let rest = text.trim_start_matches(char::is_alphabetic);
        let word = &text[..text.len() - rest.len()];
        let index = (among.split(' ')).position(|known| known.eq_ignore_ascii_case(word))?;
        Some((index as u32, rest))
    }
    let small = |text| first_word(text, SMALL).map(|(index, rest)| (index + 1, rest));
    let Some((index, rest)) = first_word(text, TENS) else {
        return small(text);
    };
    let units = rest.strip_prefix([' ', '-']).and_then(small);
    let (units, rest) = units.filter(|(units, _)| *units < 10).unwrap_or((0, rest));
    Some(((index + 2) * 10 + units, rest))
}

/// `7,500`
pub fn thousands(number: impl Into<i64>) -> String {
    let number = number.into();
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0);
    for at in (first_digit + 1..=text.len()).rev().step_by(3).skip(1) {
        text.insert(at, ',');
    }
    text
}

/// `1 die`, `3 dice`
pub fn counted(count: impl Into<i64>, one: &str, many: &str) -> String {
    let count = count.into();
    let noun = if count == 1 { one } else { many };
    [&thousands(count), noun].join(" ")
}

/// To a tenth of a point, but never 0 or 100 for what is not impossible or certain.
pub fn percent(chance: f64) -> String {
    let text = format!("{:.1}", chance * 100.0);
    match text.trim_end_matches(".0") {
        "0" if chance > 0.0 => "under 0.1%".to_owned(),
        "100" if chance < 1.0 => "over 99.9%".to_owned(),
        number => format!("{number}%"),
    }
}

/// `a, b and c`
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.iter().join(", ")),
        _ => items.iter().join(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!(
            [-1_234_567, -100, 0, 1000, 100_000].map(thousands),
            ["-1,234,567", "-100", "0", "1,000", "100,000"]
        );
        assert_eq!(counted(1, "die", "dice"), "1 die");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(clip("abcdef", 4), "abc…");
    }
}
