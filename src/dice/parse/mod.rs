//! Notation to tree. This file reads the frame of a roll: repeats, name, sum and test.
//! `docs/dice.md` gives the grammar and the rulings.

mod cursor;
mod edge;
mod group;
mod label;
mod modifier;
mod opening;
mod phrase;
mod placing;
mod plain;
mod restate;
mod scan;
mod shorthand;
mod sum;
mod target;
mod vocabulary;

use std::ops::Range;
use std::str::FromStr;

use winnow::Parser;
use winnow::combinator::{alt, opt, peek, terminated};
use winnow::token::{one_of, take_till};

use self::cursor::Cursor;
use self::modifier::Keyword;
use super::error::{Ambiguity, DiceProblem, Error};
use super::tree::{Condition, Expr, Roll, RollRequest};
use super::{bounds, limits};

/// How many phrases of one input are turned into notation before it is refused.
const MOST_RESTATED: usize = 64;

/// How much is read as a roll.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// Notation, in which dice are optional.
    Formula,
    Notation,
    /// Also what [`shorthand`] reads.
    Everything,
}

impl FromStr for RollRequest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read_either(text).map_err(|error| {
            let readings = error.readings().to_vec();
            error.offering(readings.into_iter().filter(|reading| leads_on(reading)))
        })
    }
}

/// Notation comes first, so that no shorthand changes what it means.
fn read_either(text: &str) -> Result<RollRequest, Error> {
    read_whole(text, Dialect::Notation).or_else(|_| read_whole(text, Dialect::Everything))
}

impl RollRequest {
    /// Reads dice notation and no shorthand, which a macro of the same name wins over.
    pub fn from_notation(text: &str) -> Result<Self, Error> {
        read_whole(text, Dialect::Notation)
    }

    /// Reads a saved roll. Its labels may have been saved as mere labels, so words in them that
    /// would change the roll are a question.
    pub fn from_saved(text: &str) -> Result<Self, Error> {
        let request: Self = text.parse()?;
        let Some(plain) = read_notation(text).filter(|plain| *plain != request) else {
            return Ok(request);
        };
        let problem = DiceProblem::Ambiguous(Ambiguity::SavedWords);
        let readings = [request.to_string(), plain.to_string()];
        Err(Error::new(problem, 0..text.chars().count()).offering(readings))
    }
}

/// Reads `text` as if each label were marked.
pub(super) fn read_notation(text: &str) -> Option<RollRequest> {
    let read = |dialect| read_rolls(text, dialect, false).ok();
    read(Dialect::Notation).or_else(|| read(Dialect::Everything))
}

/// A reading is worth offering if it rolls, or has only another question to settle.
fn leads_on(reading: &str) -> bool {
    read_either(reading).map_or_else(|error| !error.readings().is_empty(), |_| true)
}

/// Reads `text`, and again for each phrase in its labels that has one sure reading.
fn read_whole(text: &str, dialect: Dialect) -> Result<RollRequest, Error> {
    let mut error = match read(text, dialect) {
        Err(error) if error.restatement().is_some() => error,
        result => return result,
    };
    // A later error points into rewritten text, so it is shown from the first phrase onwards.
    let place = error.place().start..text.chars().count();
    for _ in 0..MOST_RESTATED {
        let Some(restated) = error.restatement() else {
            break;
        };
        match read(restated, dialect) {
            Ok(request) => return Ok(request),
            Err(next) => error = next,
        }
    }
    Err(Error::new(error.problem(), place).offering(error.readings().to_vec()))
}

/// Whether `text` begins by multiplying or dividing what comes before it.
pub(super) fn opens_product(text: &str) -> bool {
    let folded: Vec<_> = text.chars().map(scan::fold).collect();
    let reader = DiceReader::new(Cursor::new(text, &folded));
    reader.cursor.sees(one_of(b"*/")) || reader.sees_times()
}

pub(super) fn read(text: &str, dialect: Dialect) -> Result<RollRequest, Error> {
    read_rolls(text, dialect, true)
}

fn read_rolls(text: &str, dialect: Dialect, reads_labels: bool) -> Result<RollRequest, Error> {
    let (mut folded, mut length) = ([0; limits::CHARACTERS], 0);
    for character in text.chars() {
        let Some(byte) = folded.get_mut(length) else {
            return Err(Error::new(DiceProblem::TooLong, length..length + 1));
        };
        *byte = scan::fold(character);
        length += 1;
    }
    let mut cursor = Cursor::new(text, &folded[..length]);
    let mut rolls = Vec::with_capacity(1);
    let (mut dice, mut repeats) = (0, 0);
    loop {
        cursor.skip_spaces();
        let start = cursor.at();
        let mut reader = DiceReader::new(cursor);
        (reader.reads_labels, reader.dialect) = (reads_labels, dialect);
        let roll = reader.roll()?;
        cursor = reader.cursor;
        let refuse = |problem| cursor.refuse(problem, start);
        let needs_dice = match dialect {
            Dialect::Formula => false,
            Dialect::Notation => true,
            Dialect::Everything => {
                roll.repeats > 1 || roll.name.is_some() || reader.has_unmarked_label
            }
        };
        if needs_dice && !reader.has_dice {
            return Err(refuse(DiceProblem::NoDice));
        }
        dice += bounds::dice_in(&roll.sum).map_err(refuse)? * u64::from(roll.repeats);
        if dice > limits::DICE.into() {
            return Err(refuse(DiceProblem::TooManyDice));
        }
        repeats += if roll.repeats > 1 { roll.repeats } else { 0 };
        if repeats > limits::REPEATS {
            return Err(refuse(DiceProblem::TooManyRepeats));
        }
        rolls.push(roll);
        cursor.take(take_till(0.., |byte| !matches!(byte, b' ' | b';')));
        if cursor.next().is_none() {
            return Ok(RollRequest { rolls });
        }
    }
}

/// The reading of one roll.
struct DiceReader<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
    /// What a shorthand says of the whole roll.
    implied_repeats: u32,
    implied_test: Option<Condition>,
    has_unmarked_label: bool,
    /// Where the roll begins.
    opening: usize,
    /// Where the sum begins.
    start: usize,
    /// Where the latest keep or drop begins.
    keep_at: usize,
    /// Where the latest term with a `t` begins, and the place of that `t`.
    counted: (usize, Range<usize>),
    /// Whether the latest term's `ds` and `f` have bare numbers, which point as its count does.
    bare_double: bool,
    bare_fail: bool,
    /// Whether unmarked words are searched for tags and rules.
    reads_labels: bool,
    has_tag_in_words: bool,
    depth: u32,
    has_dice: bool,
    has_constant: bool,
    /// Less disadvantage.
    advantage: i64,
    /// The sign and the place of a name or a tag that is only a word for advantage.
    bracketed_advantage: Option<(i64, Range<usize>)>,
    /// Less banes.
    boons: i64,
}

impl<'a> DiceReader<'a> {
    fn new(cursor: Cursor<'a>) -> Self {
        Self {
            cursor,
            dialect: Dialect::Notation,
            implied_repeats: 1,
            implied_test: None,
            has_unmarked_label: false,
            opening: cursor.at(),
            start: 0,
            keep_at: 0,
            counted: (0, 0..0),
            bare_double: false,
            bare_fail: false,
            reads_labels: true,
            has_tag_in_words: false,
            depth: 0,
            has_dice: false,
            has_constant: false,
            advantage: 0,
            bracketed_advantage: None,
            boons: 0,
        }
    }

    fn roll(&mut self) -> Result<Roll, Error> {
        let (name, repeats) = self.lead()?;
        let mut sum = self.sum()?;
        let (mut test, mut comment) = (None, None);
        if !self.cursor.at_end() {
            test = self.tail(&mut sum)?;
            comment = self.comment(&sum, test)?;
        }
        if test.is_none() {
            test = self.closing_count(&mut sum)?.or(self.implied_test);
        }
        self.with_edges(Roll {
            repeats: repeats * self.implied_repeats,
            name,
            sum,
            test,
            comment,
        })
    }

    /// The name, the repeats and a sign before the sum.
    fn lead(&mut self) -> Result<(Option<String>, u32), Error> {
        self.start = self.cursor.at();
        // Most rolls open with their dice, and so have none of these.
        if self.cursor.sees((opt(scan::digits), scan::die_mark)) {
            return Ok((None, 1));
        }
        self.skip_output_flags();
        let name = self.name();
        let repeats = self.repeats()?;
        let name = name.or_else(|| self.name());
        self.start = self.cursor.at();
        self.refuse_number_alone()?;
        self.leading_sign()?;
        Ok((name, repeats))
    }

    fn repeats(&mut self) -> Result<u32, Error> {
        let start = self.cursor.at();
        let mark = alt((
            (scan::spaces, b'#').void(),
            (b' ', scan::spaces, peek(scan::operand)).void(),
        ));
        let marked = self.cursor.take(terminated(scan::natural, mark));
        let Some(repeats) = marked.or_else(|| self.repeats_of_shorthand()) else {
            return Ok(1);
        };
        self.cursor.skip_spaces();
        match repeats {
            0 => Err(self.cursor.refuse(DiceProblem::NoRepeats, start)),
            _ if repeats <= limits::REPEATS.into() => Ok(repeats as u32),
            _ => Err(self.cursor.refuse(DiceProblem::TooManyRepeats, start)),
        }
    }

    /// A leading bracket is a name, such as `(Fireball)` or `(2nd blow)`, if it cannot be a sum.
    fn name(&mut self) -> Option<String> {
        let mut ahead = self.cursor;
        ahead.take((b'(', scan::spaces))?;
        let inside = ahead;
        let text = ahead.take(take_till(1.., [b'(', b')']))?;
        let place = ahead.since(inside.at());
        ahead.take((b')', scan::spaces))?;
        let ordinal = (scan::digits, scan::spaces, scan::word.verify(is_plain_word));
        let opens_sum = inside.sees((opt(b'-'), scan::spaces, scan::operand));
        let is_name = if opens_sum {
            inside.sees(ordinal) && !has_die(text)
        } else {
            !matches!(text[0], b'+' | b'-' | b'*' | b'/')
        };
        (is_name && !self.sees_game(inside)).then(|| {
            let start = self.cursor.at();
            self.cursor = ahead;
            self.note_brackets(start);
            ahead.typed(place).to_owned()
        })
    }

    /// Modifiers and edges after the sum, then the test.
    fn tail(&mut self, sum: &mut Expr) -> Result<Option<Condition>, Error> {
        self.cursor.skip_spaces();
        let start = self.cursor.at();
        let mut test = None;
        loop {
            self.cursor.skip_spaces();
            self.refuse_opening_word()?;
            if self.edge() {
                continue;
            }
            if test.is_some() {
                break;
            }
            let before = self.cursor.at();
            test = self.late_modifier(sum)?;
            if self.cursor.at() == before {
                test = self.test()?;
                if test.is_none() {
                    break;
                }
            }
            if test.is_some() && self.cursor.sees(scan::more_arithmetic) {
                return Err(self.sum_as_target(self.cursor.since(before)));
            }
        }
        if self.cursor.at() > start
            && self.cursor.sees(one_of(b"+-*/"))
            && self.after_separator().is_none()
        {
            return Err(self.late_arithmetic(start, test.is_some()));
        }
        Ok(test)
    }

    /// Refuses `d20 adv +5`, offering `d20+5 adv`.
    fn late_arithmetic(&mut self, start: usize, after_test: bool) -> Error {
        let tail = self.cursor.since(start);
        let error = Error::new(DiceProblem::LateArithmetic, tail.clone());
        let operator = self.cursor.at();
        if after_test || self.rest_of_sum().is_err() {
            return error;
        }
        let arithmetic = self.cursor.typed(self.cursor.since(operator));
        let swapped = format!(" {arithmetic} {}", self.cursor.typed(tail));
        error.offering([self.cursor.rewrite(self.cursor.since(start), &swapped)])
    }
}

fn has_die(text: &[u8]) -> bool {
    (0..text.len()).any(|at| scan::die_mark.parse_peek(&text[at..]).is_ok())
}

fn is_plain_word(word: &[u8]) -> bool {
    word.len() > 1 && !word.starts_with(b"df") && Keyword::of(word).is_none()
}
