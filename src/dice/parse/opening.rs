//! A word of notation that may only be the first word of a label, as in `d20+5 boon of Tyr`.

use winnow::Parser;
use winnow::combinator::preceded;

use super::cursor::Cursor;
use super::modifier::Keyword;
use super::{DiceReader, plain, scan};
use crate::error::{Ambiguity, DiceProblem, Error};

/// After "advantage" or "dis", these show that the word is only spoken of, or is part of a name.
const SPOKEN_OF: [&str; 12] = [
    "of",
    "lost",
    "gone",
    "cancelled",
    "canceled",
    "negated",
    "denied",
    "removed",
    "next",
    "is",
    "was",
    "pater",
];

impl DiceReader<'_> {
    pub(super) fn refuse_opening_word(&self) -> Result<(), Error> {
        let (start, mut ahead) = (self.cursor.at(), self.cursor);
        if !self.reads_labels || !self.cursor.after_space() {
            return Ok(());
        }
        let Some(word) = ahead.take(scan::word) else {
            return Ok(());
        };
        let is_doubtful = match (word, Keyword::of(word)) {
            (b"vs" | b"min" | b"max", _) if ahead.sees((b' ', scan::few_things)) => {
                ahead.take((scan::spaces, scan::digits)).is_some()
            }
            (b"e" | b"x" | b"r" | b"k" | b"ie" | b"ir" | b"ro", _)
            | (_, Some(Keyword::Boon(_))) => precedes_prose(ahead),
            (_, Some(Keyword::Advantage(_))) => {
                let is_name = ahead.typed(start..ahead.at()) == "Dis" && precedes_prose(ahead);
                is_name || { ahead }.take_word(&SPOKEN_OF).is_some()
            }
            _ => false,
        };
        if !is_doubtful {
            return Ok(());
        }
        let readings = [ahead.at(), self.cursor.before_spaces()];
        let readings = readings.map(|mark| ahead.rewrite(mark..mark, " #"));
        let problem = DiceProblem::Ambiguous(Ambiguity::RuleOrLabel);
        Err(ahead.refuse(problem, start).offering(readings))
    }
}

/// Whether words follow that are neither more notation nor what a roll is for.
fn precedes_prose(mut cursor: Cursor) -> bool {
    cursor.take_word(&["to", "on", "for", "with", "and"]);
    let rule = ["keep", "drop", "reroll", "explode", "hits"];
    let prose = scan::word.verify(|word: &[u8]| {
        let is_rule = rule.iter().any(|rule| rule.as_bytes() == word);
        !is_rule && !plain::is_notation(word) && !plain::is_purpose(word)
    });
    cursor.sees(preceded((b' ', scan::spaces), prose))
}
