//! Matching names as people type them, and writing numbers and lists as people read them.

use std::fmt::Display;

use itertools::Itertools;

/// Lower case, with single spaces and the straight apostrophe that phones replace.
pub fn fold(text: &str) -> String {
    let words = text.split_whitespace().join(" ");
    words.to_lowercase().replace('’', "'")
}

/// Whether two names differ only in what [`fold`] removes.
pub fn same(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let plain = |letter| if letter == '’' { '\'' } else { letter };
        let letters = text.chars().filter(|letter| !letter.is_whitespace());
        letters.flat_map(char::to_lowercase).map(plain)
    }
    // Every name of a war is tried at each command, and the first byte that differs rules out most.
    let differs = |(a, b): (u8, u8)| {
        a.is_ascii_graphic() && b.is_ascii_graphic() && !a.eq_ignore_ascii_case(&b)
    };
    let mut pairs = a.bytes().zip(b.bytes());
    !pairs.find(|(a, b)| a != b).is_some_and(differs) && letters(a).eq(letters(b))
}

/// The candidate that `typed` was most likely meant to be, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE: f64 = 0.7;
    let typed = fold(&clip(typed, 100));
    let score = |candidate: &str| {
        let candidate = fold(candidate);
        let part = f64::from(u8::from(candidate.contains(&typed)));
        strsim::jaro_winkler(&typed, &candidate) + part
    };
    let scored = candidates.into_iter().map(|name| (score(name), name));
    let close = scored.filter(|(score, _)| *score >= CLOSE);
    let best = close.min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, name)| name)
}

/// " Did you mean X?" for the [`nearest`] candidate, or nothing.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, candidates).map_or_else(String::new, |name| format!(" Did you mean {name}?"))
}

/// At most `limit` characters, ending in an ellipsis where some were left off.
pub fn clip(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let kept = text.chars().take(limit.saturating_sub(1));
    kept.chain(['…']).collect()
}

/// `7,500`
pub fn thousands(number: impl Into<i64>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", groups.map(String::from_utf8_lossy).join(","))
}

/// `1 die`, `3 dice`
pub fn counted(count: impl Into<i64>, one: &str, many: &str) -> String {
    let count = count.into();
    let noun = if count == 1 { one } else { many };
    format!("{} {noun}", thousands(count))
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
    fn names_match_as_phones_type_them() {
        assert!(same("King’s  OWN ", "king's own"));
        assert!(!same("Swedes", "Swede"));
        let names = ["Army of Flanders", "Swedes"];
        assert_eq!(nearest("sweeds", names), Some("Swedes"));
        assert_eq!(nearest("flanders", names), Some("Army of Flanders"));
        assert_eq!(nearest("xyz", names), None);
    }

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!(thousands(-1_234_567), "-1,234,567");
        assert_eq!(counted(1, "die", "dice"), "1 die");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(clip("abcdef", 4), "abc…");
    }
}
