//! Counts and levels that are given in words.

use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use super::ahead::{self, begins, word_starts};
use super::items::VAGUE;
use super::values::{Parsed, keyword, number};
use tercio_text::leading_number;

const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];
/// A number before these describes one creature.
const BODY_PARTS: &[&str] = &[
    "headed", "eyed", "legged", "handed", "tailed", "toed", "fingered",
];
const AMOUNTS: &[&str] = &["dozen", "hundred", "thousand", "several", "many", "half a"];
const HEDGES: &[&str] = &[
    "the", "about", "around", "some", "roughly", "nearly", "over",
];

/// `two` or `twenty-five`.
pub fn spelled(input: &mut &str) -> Parsed<i64> {
    let (number, rest) = leading_number(input).ok_or(EmptyError)?;
    // `four armed ape` is one creature, and `four armed men` are four.
    let (words, _) = ahead::words(rest);
    let is_plural = |word: &&str| word.ends_with('s') || word.ends_with("men");
    if [4, 6].contains(&number) && words.first() == Some(&"armed") && !words.iter().any(is_plural) {
        return Err(EmptyError);
    }
    *input = rest;
    not((' ', keyword(BODY_PARTS)))
        .value(number.into())
        .parse_next(input)
}

/// Whether a number opens `text` as it might a proper name, such as `Three Rivers Militia`.
pub fn opens_title(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && begins(text, (spelled, ' ', one_of(char::is_uppercase)))
}

/// Whether a name opens with what may be a count of more than one.
pub fn hides_count(name: &str) -> bool {
    let several = spelled.verify(|count| *count > 1).void();
    let amount = alt((several, keyword(AMOUNTS), keyword(VAGUE)));
    let one = (opt((keyword(&["one"]), ' ')), opt((keyword(HEDGES), ' ')));
    begins(name, (one, amount, ' ', not(keyword(BODY_PARTS))))
}

/// The level in `3rd level fighters`, `third-level clerics` or `level three thieves`.
pub fn level_in(name: &str) -> Option<i64> {
    word_starts(name).find_map(|at| level.parse_peek(&name[at..]).ok().map(|(_, level)| level))
}

/// The level that is all of `text`.
pub fn level_alone(text: &str) -> Option<i64> {
    level.parse(text).ok()
}

fn level(input: &mut &str) -> Parsed<i64> {
    let label = || keyword(&["level", "lvl", "hit dice", "hit die"]);
    let figures = terminated(number, keyword(&["st", "nd", "rd", "th"])).map(i64::from);
    let in_words = winnow::ascii::alpha1.verify_map(|word: &str| {
        let index = (ORDINALS.iter()).position(|known| known.eq_ignore_ascii_case(word))?;
        Some(index as i64 + 1)
    });
    alt((
        terminated(
            alt((figures, in_words, spelled)),
            (one_of([' ', '-']), label()),
        ),
        preceded((label(), ' '), spelled),
    ))
    .parse_next(input)
}
