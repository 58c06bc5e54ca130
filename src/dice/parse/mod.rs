//! Notation to tree. This file reads the frame of a roll: repeats, name, edges, test and comment.
//! `docs/dice.md` gives the grammar and the rulings.

mod cursor;
mod modifier;
mod placing;
mod scan;
mod sum;
mod target;

use std::ops::Range;
use std::str::FromStr;

use winnow::Parser;
use winnow::combinator::{alt, opt, peek, terminated};
use winnow::token::{one_of, take_till};

use self::cursor::Cursor;
use self::modifier::Keyword;
use super::error::{Ambiguity, Error, Problem};
use super::term::{Amount, Die, Keep, Term};
use super::tree::{Condition, Expr, Operator, Request, Roll};
use super::{bounds, limits};

impl FromStr for Request {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read(text, true).map_err(|error| {
            let readings = error.readings().to_vec();
            error.offering(readings.into_iter().filter(|reading| leads_on(reading)))
        })
    }
}

/// A reading is worth offering if it rolls, or has only another question to settle.
fn leads_on(reading: &str) -> bool {
    read(reading, true).map_or_else(|error| !error.readings().is_empty(), |_| true)
}

/// Whether `text` begins by multiplying or dividing what comes before it.
pub(super) fn opens_product(text: &str) -> bool {
    let folded: Vec<_> = text.chars().map(scan::fold).collect();
    let reader = Reader::new(Cursor::new(text, &folded));
    reader.cursor.sees(one_of(b"*/")) || reader.sees_times()
}

pub(super) fn read(text: &str, needs_dice: bool) -> Result<Request, Error> {
    let mut folded = Vec::with_capacity(text.len().min(limits::CHARACTERS));
    folded.extend(text.chars().take(limits::CHARACTERS + 1).map(scan::fold));
    if folded.len() > limits::CHARACTERS {
        let place = limits::CHARACTERS..folded.len();
        return Err(Error::new(Problem::TooLong, place));
    }
    let mut cursor = Cursor::new(text, &folded);
    let mut rolls = Vec::with_capacity(1);
    let (mut dice, mut repeats) = (0, 0);
    loop {
        cursor.skip_spaces();
        let start = cursor.at();
        let mut reader = Reader::new(cursor);
        let roll = reader.roll()?;
        cursor = reader.cursor;
        let refuse = |problem| cursor.refuse(problem, start);
        if needs_dice && !reader.has_dice {
            return Err(refuse(Problem::NoDice));
        }
        dice += bounds::check(&roll.sum).map_err(refuse)?.dice * u64::from(roll.repeats);
        if dice > limits::DICE.into() {
            return Err(refuse(Problem::TooManyDice));
        }
        repeats += if roll.repeats > 1 { roll.repeats } else { 0 };
        if repeats > limits::REPEATS {
            return Err(refuse(Problem::TooManyRepeats));
        }
        rolls.push(roll);
        cursor.take(take_till(0.., |byte| !matches!(byte, b' ' | b';')));
        if cursor.next().is_none() {
            return Ok(Request { rolls });
        }
    }
}

/// The reading of one roll.
struct Reader<'a> {
    cursor: Cursor<'a>,
    /// Where the sum begins.
    start: usize,
    /// Where the latest keep or drop begins.
    keep_at: usize,
    /// Where the latest term with a `t` begins, and the place of that `t`.
    counted: (usize, Range<usize>),
    depth: u32,
    has_dice: bool,
    /// Less disadvantage.
    advantage: i64,
    /// Less banes.
    boons: i64,
}

impl<'a> Reader<'a> {
    fn new(cursor: Cursor<'a>) -> Self {
        Self {
            cursor,
            start: 0,
            keep_at: 0,
            counted: (0, 0..0),
            depth: 0,
            has_dice: false,
            advantage: 0,
            boons: 0,
        }
    }

    fn roll(&mut self) -> Result<Roll, Error> {
        let name = self.name();
        let repeats = self.repeats()?;
        let name = name.or_else(|| self.name());
        self.start = self.cursor.at();
        self.leading_sign()?;
        let mut sum = self.sum()?;
        let (mut test, mut comment) = (None, None);
        if !self.cursor.at_end() {
            test = self.tail(&mut sum)?;
            comment = self.comment()?;
        }
        if test.is_none() {
            test = self.closing_count(&mut sum)?;
        }
        let sum = self
            .with_edges(sum)
            .map_err(|problem| self.cursor.refuse(problem, self.start))?;
        Ok(Roll {
            repeats,
            name,
            sum,
            test,
            comment,
        })
    }

    fn repeats(&mut self) -> Result<u32, Error> {
        let start = self.cursor.at();
        let mark = alt((
            (scan::spaces, b'#').void(),
            (b' ', scan::spaces, peek(scan::operand)).void(),
        ));
        let Some(repeats) = self.cursor.take(terminated(scan::natural, mark)) else {
            return Ok(1);
        };
        self.cursor.skip_spaces();
        match repeats {
            0 => Err(self.cursor.refuse(Problem::NoRepeats, start)),
            _ if repeats <= limits::REPEATS.into() => Ok(repeats as u32),
            _ => Err(self.cursor.refuse(Problem::TooManyRepeats, start)),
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
        is_name.then(|| {
            self.cursor = ahead;
            ahead.typed(place).to_owned()
        })
    }

    /// `+d20` and `+2d20` are a d20 with advantage; with `-`, disadvantage.
    fn leading_sign(&mut self) -> Result<(), Error> {
        let mut ahead = self.cursor;
        let Some(sign) = ahead.take(terminated(one_of([b'+', b'-']), scan::spaces)) else {
            return match ahead.sees(scan::operand) || has_die(ahead.rest()) {
                true => Ok(()),
                false => Err(ahead.refuse_next(Problem::NoDice)),
            };
        };
        let after_sign = ahead;
        let dice = ahead.take(scan::natural);
        let d20 = (
            b'd',
            scan::spaces,
            scan::natural.verify(|&sides| sides == 20),
        );
        if matches!(dice, None | Some(2)) && ahead.sees(d20) {
            self.advantage = if sign == b'+' { 1 } else { -1 };
            self.cursor = ahead;
        } else if sign == b'+' {
            let problem = Problem::Ambiguous(Ambiguity::LeadingPlus);
            return Err(after_sign.offer(problem, self.start, &[String::new()]));
        }
        Ok(())
    }

    /// Modifiers and edges after the sum, then the test.
    fn tail(&mut self, sum: &mut Expr) -> Result<Option<Condition>, Error> {
        self.cursor.skip_spaces();
        let start = self.cursor.at();
        let mut test = None;
        loop {
            self.cursor.skip_spaces();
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
        }
        if self.cursor.at() > start && self.cursor.sees(one_of(b"+-*/")) {
            return Err(self.late_arithmetic(start, test.is_some()));
        }
        Ok(test)
    }

    /// Refuses `d20 adv +5`, offering `d20+5 adv`.
    fn late_arithmetic(&mut self, start: usize, after_test: bool) -> Error {
        let tail = self.cursor.since(start);
        let error = Error::new(Problem::LateArithmetic, tail.clone());
        let operator = self.cursor.at();
        if after_test || self.rest_of_sum().is_err() {
            return error;
        }
        let arithmetic = self.cursor.typed(self.cursor.since(operator));
        let swapped = format!(" {arithmetic} {}", self.cursor.typed(tail));
        error.offering([self.cursor.rewrite(self.cursor.since(start), &swapped)])
    }

    fn edge(&mut self) -> bool {
        let mut ahead = self.cursor;
        let (tally, sign) = match ahead.take(scan::word).and_then(Keyword::of) {
            Some(Keyword::Advantage(sign)) => (&mut self.advantage, sign),
            Some(Keyword::Boon(sign)) => (&mut self.boons, sign),
            _ => return false,
        };
        let times = modifier::optional_number(&mut ahead).unwrap_or(1);
        *tally += sign * times.min(i64::from(limits::DICE) + 1);
        self.cursor = ahead;
        true
    }

    /// Writes advantage and boons into the sum as the dice that they are.
    fn with_edges(&self, mut sum: Expr) -> Result<Expr, Problem> {
        if self.advantage != 0 {
            let first = sum.terms_mut().into_iter().next();
            add_advantage(first.ok_or(Problem::NoDice)?, self.advantage)?;
        }
        if self.boons == 0 {
            return Ok(sum);
        }
        let dice = self.boons.unsigned_abs() as u32;
        let mut best = Term::new(Amount::Fixed(dice), Die::Sides(6));
        best.keep = (dice > 1).then_some(Keep {
            dice: 1,
            highest: true,
            drop: false,
        });
        let (operator, tag) = match self.boons {
            1.. => (Operator::Add, "boon"),
            _ => (Operator::Subtract, "bane"),
        };
        let best = Expr::Tagged(Box::new(Expr::Dice(Box::new(best))), tag.into());
        Ok(Expr::binary(operator, sum, best))
    }

    fn comment(&mut self) -> Result<Option<String>, Error> {
        let cursor = &mut self.cursor;
        let marked = matches!(cursor.next(), Some(b'#' | b':')) || modifier::opens_comment(cursor);
        if marked {
            cursor.advance(1);
            cursor.skip_spaces();
        } else if let Some(problem) = leftover(cursor) {
            return Err(cursor.refuse_next(problem));
        }
        let start = cursor.at();
        cursor.take(take_till(0.., b';'));
        let text = cursor.typed(cursor.since(start));
        Ok((!text.is_empty()).then(|| text.to_owned()))
    }
}

fn has_die(text: &[u8]) -> bool {
    (0..text.len()).any(|at| scan::die_mark.parse_peek(&text[at..]).is_ok())
}

fn is_plain_word(word: &[u8]) -> bool {
    word.len() > 1 && !word.starts_with(b"df") && Keyword::of(word).is_none()
}

/// Why unmarked text after a roll is more likely a slip than a comment.
fn leftover(cursor: &Cursor) -> Option<Problem> {
    let mut inside = *cursor;
    inside.take((b'(', scan::spaces));
    let opens_with_operator = cursor.next().is_some_and(|first| {
        b"+-*/^%=<>!,.)]&|\\".contains(&first) || matches!(first, scan::AT_LEAST | scan::AT_MOST)
    });
    if inside.sees(scan::operand) {
        Some(Problem::MissingOperator)
    } else if opens_with_operator || cursor.next_word().iter().any(u8::is_ascii_digit) {
        Some(Problem::Leftover)
    } else {
        None
    }
}

fn add_advantage(term: &mut Term, advantage: i64) -> Result<(), Problem> {
    if term.keep.is_some() {
        return Err(Problem::Twice("a keep, a drop or advantage"));
    }
    let extra = advantage.unsigned_abs() as u32;
    term.keep = Some(Keep {
        dice: extra,
        highest: advantage < 0,
        drop: true,
    });
    term.amount = match &term.amount {
        Amount::Fixed(dice) => Amount::Fixed(dice + extra),
        Amount::Rolled(dice) => {
            let extra = Expr::whole(extra.into());
            Amount::Rolled(Expr::binary(Operator::Add, dice.clone(), extra))
        }
    };
    Ok(())
}
