//! The text after a roll. A marked label is never read. An unmarked one is a label only as far as
//! it says nothing about the roll.

use winnow::Parser;
use winnow::combinator::{alt, opt};
use winnow::token::{one_of, take_till};

use super::cursor::Cursor;
use super::modifier::{self, Keyword};
use super::phrase::{Certainty, Change, Phrase, Phrases};
use super::restate::Draft;
use super::{DiceReader, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::tree::{Condition, Expr};

impl<'a> DiceReader<'a> {
    pub(super) fn comment(
        &mut self,
        sum: &Expr,
        test: Option<Condition>,
    ) -> Result<Option<String>, Error> {
        if let Some(label) = self.after_separator() {
            self.cursor.seek(label);
        }
        let marked = matches!(self.cursor.next(), Some(b'#' | b':'));
        if marked || modifier::opens_comment(&self.cursor) {
            refuse_spaced_explosion(&self.cursor)?;
            self.cursor.advance(1);
            self.cursor.skip_spaces();
        } else {
            self.has_unmarked_label = !self.cursor.at_end();
            if self.reads_labels && (self.has_dice || super::has_die(self.cursor.rest())) {
                self.check_label(sum, test)?;
            }
        }
        let start = self.cursor.at();
        self.cursor.take(take_till(0.., b';'));
        let text = self.cursor.typed(self.cursor.since(start));
        Ok((!text.is_empty()).then(|| text.to_owned()))
    }

    fn check_label(&self, sum: &Expr, test: Option<Condition>) -> Result<(), Error> {
        let cursor = &self.cursor;
        let draft = Draft::new(self, sum, test);
        let mut phrases =
            Phrases::new(*cursor, self.has_constant).filter(|phrase| draft.is_changed_by(phrase));
        let first = phrases.next();
        if let Some(problem) = leftover(cursor, first.as_ref()) {
            return Err(cursor.refuse_next(problem));
        }
        let joined = joins_dice(cursor);
        let Some(mut phrase) = first.filter(|it| !joined || it.place.start == cursor.at()) else {
            return if joined {
                Err(joined_word(cursor))
            } else {
                Ok(())
            };
        };
        if joined && phrase.meaning.certainty == Certainty::Doubtful {
            phrase.meaning.certainty = Certainty::Notation;
        }
        let next = phrases.next();
        let more = next.is_some();
        // Advantage and a critical hit apply to the whole sum, so that is put together first.
        let waits = matches!(
            phrase.meaning.changes.first(),
            Some(Change::Advantage(_) | Change::MultiplyDice(_))
        );
        let addend = next.filter(|next| waits && next.meaning.surely_adds());
        Err(draft.restate(&addend.unwrap_or(phrase), more))
    }

    /// Words between terms, as in `1d8 slashing + 2d6 fire`. Those after the last term are its tag
    /// only if an earlier term had one.
    pub(super) fn tag_in_words(&mut self) -> Option<&'a str> {
        let mut ahead = self.cursor;
        if !self.reads_labels || !ahead.after_space() {
            return None;
        }
        let label = ahead;
        let bracketed = ahead.take(b'(').is_some();
        let start = ahead.at();
        ahead.take(scan::word.verify(|word: &[u8]| Keyword::of(word).is_none()))?;
        while ahead.take((opt(b'-'), scan::spaces, scan::word)).is_some()
            || ahead.take((scan::spaces, scan::word)).is_some()
        {}
        let place = ahead.since(start);
        if bracketed {
            ahead.take(b')')?;
        }
        ahead.skip_spaces();
        let closes = self.has_tag_in_words && (ahead.at_end() || ahead.sees(one_of(b")#")));
        if !closes && !ahead.sees(one_of(b"+-")) {
            return None;
        }
        let is_tag = match Phrases::new(label, self.has_constant).next() {
            Some(phrase) if phrase.place.start == ahead.at() => phrase.meaning.surely_adds(),
            Some(phrase) => closes && phrase.place.start > ahead.at(),
            None => closes,
        };
        is_tag.then(|| {
            (self.cursor, self.has_tag_in_words) = (ahead, true);
            ahead.typed(place)
        })
    }
}

/// Why unmarked text is a slip and not a label. Its `first` phrase may hold digits.
fn leftover(cursor: &Cursor, first: Option<&Phrase>) -> Option<DiceProblem> {
    if cursor.sees(scan::natural_label) {
        return None;
    }
    let mut inside = *cursor;
    inside.take((b'(', scan::spaces));
    let opens_with_operator = cursor.next().is_some_and(|first| {
        b"+-*/^%=<>!,.)]&|\\".contains(&first) || matches!(first, scan::AT_LEAST | scan::AT_MOST)
    });
    let plain = first.map_or(usize::MAX, |phrase| phrase.place.start - cursor.at());
    let mut plain = cursor.next_word().iter().take(plain);
    // A number may open a phrase, as in `6 times`, but dice need an operator.
    let is_phrase = first.is_some_and(|phrase| phrase.place.start == inside.at())
        && !inside.sees((opt(scan::digits), scan::die_mark));
    if inside.sees(scan::operand) && !inside.sees(scan::ordinal) && !is_phrase {
        return Some(DiceProblem::MissingOperator);
    }
    if !opens_with_operator && !plain.any(u8::is_ascii_digit) {
        return None;
    }
    // A `#` is advised only for what looks like prose, since it would hide any notation after it.
    let long_word = scan::word.verify(|word: &[u8]| word.len() > 3);
    let prose = alt((
        scan::natural_label,
        (opt(one_of(b",.&|@")), scan::spaces, long_word).void(),
    ));
    if first.is_none() && !joins_dice(cursor) && inside.sees(prose) {
        Some(DiceProblem::Leftover)
    } else {
        Some(DiceProblem::Unknown)
    }
}

/// Whether letters stand straight after dice or a modifier. After a constant, as in `d20+5hide`, a
/// whole word is a label.
fn joins_dice(cursor: &Cursor) -> bool {
    let letters = |word: &&[u8]| word[0].is_ascii_lowercase();
    let Some(word) = { *cursor }.take(scan::word).filter(letters) else {
        return false;
    };
    let mut before = cursor.passed().iter().rev();
    match before.find(|byte| !byte.is_ascii_digit()) {
        _ if matches!(cursor.last(), Some(b' ' | b']' | b',' | b'/')) => false,
        Some(b'+' | b'-' | b'*' | b'/' | b' ') => word.len() < 3,
        _ => true,
    }
}

/// Refuses `4d10u`. For `2d6fire`, it offers the space that makes a label of the word.
fn joined_word(cursor: &Cursor) -> Error {
    let is_word = cursor.sees(scan::word.verify(|word: &[u8]| word.len() >= 3));
    let spaced = is_word.then(|| cursor.rewrite(cursor.at()..cursor.at(), " "));
    cursor.refuse_next(DiceProblem::Unknown).offering(spaced)
}

/// In `4d6 ! kh3` the `!` would open a label that is nothing but notation.
fn refuse_spaced_explosion(cursor: &Cursor) -> Result<(), Error> {
    let mut ahead = *cursor;
    if ahead.take((b'!', scan::spaces)).is_none() {
        return Ok(());
    }
    let start = ahead.at();
    let Some(phrase) = Phrases::new(ahead, false).next() else {
        return Ok(());
    };
    let signed = !ahead.sees(scan::word.verify(|word: &[u8]| Keyword::of(word).is_none()));
    let is_notation = matches!(
        phrase.meaning.changes[..],
        [Change::Add(_) | Change::Modifiers(_) | Change::Target(_)]
    );
    ahead.seek(phrase.place.end);
    if !(signed && is_notation && phrase.place.start == start && ahead.at_end()) {
        return Ok(());
    }
    let mark = cursor.before_spaces()..cursor.at() + 1;
    let readings = ["!", " #"].map(|text| cursor.rewrite(mark.clone(), text));
    let problem = DiceProblem::Ambiguous(Ambiguity::RuleOrLabel);
    Err(ahead.refuse(problem, cursor.at()).offering(readings))
}
