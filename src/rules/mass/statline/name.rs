//! Where a creature's name ends, in a paste that has lost its line breaks.

use std::ops::Range;

use winnow::combinator::alt;
use winnow::prelude::*;

use super::values::{dice, keyword, signed};
use super::{ahead, items};

const SIZES: &[&str] = &["tiny", "small", "medium", "large", "huge", "gargantuan"];

const TYPES: &[&str] = &[
    "or",
    "aberration",
    "animal",
    "beast",
    "celestial",
    "construct",
    "fey",
    "fiend",
    "humanoid",
    "magical beast",
    "monstrosity",
    "monstrous humanoid",
    "ooze",
    "outsider",
    "plant",
    "swarm",
    "undead",
    "vermin",
];

const ALIGNMENTS: &[&str] = &["LG", "NG", "CG", "LN", "N", "CN", "LE", "NE", "CE"];
/// The small words of a name such as `Eye of the Deep`.
const LINKS: &[&str] = &[
    "of", "the", "and", "or", "in", "on", "de", "von", "van", "with", "from", "armed",
];
/// No name has these.
const SENTENCE_WORDS: &[&str] = &["this", "these", "they", "who", "which", "that", "is", "are"];
/// Fewer words before a full stop may be the end of a name.
const SHORTEST_SENTENCE: usize = 4;

/// The sentences between the name and the stats, as in `WOLF Grey hunters of the hills. AC 12`.
pub fn description(text: &str) -> Option<Range<usize>> {
    let (first_stat, _) = ahead::stats(text).into_iter().next()?;
    let heading = &text[..first_stat.start];
    let end = heading.rfind(". ").max(heading.rfind(".\n"))? + 1;
    let has_stats = ahead::word_starts(&heading[..end])
        .any(|at| items::opens_unused_with_value(&heading[at..]));
    let start = match heading[..end].split_once('\n') {
        Some((name, _)) => name.len() + 1,
        None => sentence_start(&heading[..end])?,
    };
    let sentences = &heading[start..end];
    let has_attack = sentences
        .split(' ')
        .any(|word| ahead::begins(word, alt((signed.void(), ('(', dice).void()))));
    (!has_stats && !has_attack && sentences.split(' ').count() >= SHORTEST_SENTENCE)
        .then_some(start..end)
}

fn sentence_start(heading: &str) -> Option<usize> {
    let words: Vec<_> = heading.split([':', '(']).next()?.split(' ').collect();
    let mut places = 1..=words.len().checked_sub(SHORTEST_SENTENCE)?;
    let opening = places.find(|at| opens_sentence(words[at - 1], words[*at], words[at + 1]))?;
    Some(words[..opening].iter().map(|word| word.len() + 1).sum())
}

/// Whether `text` is the rest of a name from its comma on, as in `Bear, Polar HD 6`.
pub fn goes_on(mut text: &str) -> bool {
    const MOST_WORDS: usize = 4;
    const MOST_COMMAS: usize = 3;
    for _ in 0..MOST_COMMAS {
        let Some(part) = text.strip_prefix(',') else {
            break;
        };
        let (words, rest) = ahead::words(part);
        if !(1..=MOST_WORDS).contains(&words.len()) {
            return false;
        }
        text = rest;
    }
    text.starts_with([':', '(', '\n'])
        || ahead::begins_with_label(text)
        || items::opens_unused_with_value(text)
}

fn opens_sentence(before: &str, word: &str, after: &str) -> bool {
    let is_capitals = |word: &str| word.len() > 1 && !word.contains(char::is_lowercase);
    let goes_on = after.starts_with(char::is_lowercase) && !LINKS.contains(&after);
    let is_capitalised = word.starts_with(char::is_uppercase) && !is_capitals(word);
    let follows_name = before.contains(char::is_alphabetic) && !LINKS.contains(&before);
    follows_name
        && (SENTENCE_WORDS.contains(&word) || (is_capitalised && (goes_on || is_capitals(before))))
}

/// `Orc`, of `Orc Medium humanoid`. `Young Large Dragon` is all a name.
pub fn without_type(name: &str) -> &str {
    let short = before_size(name, |rest| {
        let also_name = alt((
            "dragon",
            "elemental",
            "giant",
            "Dragon,",
            "Elemental,",
            "Giant,",
        ));
        ahead::begins(
            rest,
            (keyword(SIZES), ' ', alt((keyword(TYPES), also_name.void()))),
        )
    });
    match short.rsplit_once(' ') {
        Some((rest, last)) if short.len() < name.len() && ALIGNMENTS.contains(&last) => rest,
        _ => short.trim_end_matches(','),
    }
}

/// Up to the first size after a word, at which `ends` holds.
pub fn before_size(heading: &str, ends: impl Fn(&str) -> bool) -> &str {
    let first_letter = heading.find(char::is_alphabetic);
    let size = ahead::word_starts(heading).find(|at| {
        let rest = &heading[*at..];
        first_letter.is_some_and(|letter| letter < *at)
            && ahead::begins(rest, keyword(SIZES))
            && ends(rest)
    });
    heading[..size.unwrap_or(heading.len())].trim()
}
