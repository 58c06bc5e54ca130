//! What is read only once the text has proved to be neither notation nor a macro: a game's own
//! roll, a bonus with no die, arithmetic alone, and a label after a comma or a dash.

use winnow::Parser;
use winnow::combinator::{alt, not, peek};
use winnow::token::one_of;

use super::cursor::Cursor;
use super::{Dialect, DiceReader, has_die, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::games::{GameRoll, Shorthand, ShorthandNumbers};
use crate::tree::{Expr, Roll};

/// After a dash, these may be a number that was meant to be subtracted.
const STATS: [&str; 8] = ["str", "dex", "con", "int", "wis", "cha", "mod", "penalty"];

/// The shorthand at `cursor` with its numbers, and the place after it.
pub(super) fn shorthand_at(
    cursor: Cursor<'_>,
) -> Option<(&'static Shorthand, ShorthandNumbers, Cursor<'_>)> {
    Shorthand::all().iter().find_map(|shorthand| {
        let mut spellings = shorthand.spellings.iter();
        let (mut numbers, end) = spellings.find_map(|spelling| spelled(cursor, spelling))?;
        for (name, number) in &shorthand.defaults {
            numbers.entry(name.as_str()).or_insert(*number);
        }
        Some((shorthand, numbers, end))
    })
}

fn spelled<'a>(
    mut cursor: Cursor<'a>,
    mut spelling: &'static str,
) -> Option<(ShorthandNumbers, Cursor<'a>)> {
    let mut numbers = ShorthandNumbers::new();
    while let Some(letter) = spelling.bytes().next() {
        spelling = &spelling[1..];
        match letter {
            b' ' => cursor.skip_spaces(),
            b'<' => {
                let (name, rest) = spelling.split_once('>')?;
                numbers.insert(name, cursor.take(scan::unsigned)?);
                spelling = rest;
            }
            _ => _ = cursor.take(letter)?,
        }
    }
    let goes_on = cursor.sees(alt((scan::word, scan::digits)));
    (!goes_on).then_some((numbers, cursor))
}

impl DiceReader<'_> {
    pub(super) fn sees_shorthand(&self, cursor: Cursor) -> bool {
        self.dialect == Dialect::Everything && shorthand_at(cursor).is_some()
    }

    /// Whether a bracket opens with a game's roll, and so holds a sum and not a name.
    pub(super) fn sees_game(&self, cursor: Cursor) -> bool {
        self.dialect == Dialect::Everything
            && shorthand_at(cursor).is_some_and(|(shorthand, ..)| shorthand.game.is_some())
    }

    /// The 3 of `3 cpr`.
    pub(super) fn repeats_of_shorthand(&mut self) -> Option<u64> {
        if self.dialect != Dialect::Everything {
            return None;
        }
        let mut ahead = self.cursor;
        let (repeats, ..) = ahead.take((scan::natural, b' ', scan::spaces))?;
        shorthand_at(ahead)?;
        self.cursor = ahead;
        Some(repeats)
    }

    /// Dice Maiden's flags for how much is shown, which change no result.
    pub(super) fn skip_output_flags(&mut self) {
        let flag = |word: &[u8]| matches!(word, b"s" | b"nr" | b"ul");
        while self.dialect == Dialect::Everything
            && (self.cursor)
                .take((scan::word.verify(flag), b' ', scan::spaces))
                .is_some()
        {}
    }

    pub(super) fn shorthand(&mut self, first: bool) -> Result<Option<Expr>, Error> {
        let start = self.cursor.at();
        let Some((shorthand, numbers, end)) = shorthand_at(self.cursor) else {
            return Ok(None);
        };
        // The `skill` of `d20 + skill` is a number that was left out.
        if start != self.start && shorthand.game.is_none() && numbers.is_empty() {
            return Ok(None);
        }
        let refuse = |problem| end.refuse(problem, start);
        let readings = shorthand.readings(&numbers).map_err(refuse)?;
        let [notation] = &readings[..] else {
            return Err(end.offer(DiceProblem::Ambiguous(Ambiguity::Game), start, &readings));
        };
        let mut request = super::read(notation, Dialect::Notation).map_err(|error| {
            refuse(match error.problem() {
                problem @ (DiceProblem::TooManyDice | DiceProblem::TooManySides) => problem,
                _ => DiceProblem::NotInGame,
            })
        })?;
        let Roll {
            repeats, sum, test, ..
        } = request.rolls.remove(0);
        if repeats > 1 || test.is_some() {
            if start != self.start || end.sees(scan::more_arithmetic) {
                return Err(refuse(DiceProblem::WholeRoll));
            }
            (self.implied_repeats, self.implied_test) = (repeats, test);
        }
        (self.cursor, self.has_dice) = (end, true);
        Ok(Some(match sum {
            _ if shorthand.game.is_some() => {
                let mut top = 0;
                sum.each_term(&mut |term| top = top.max(term.die.highest()));
                Expr::Game(Box::new(GameRoll {
                    shorthand,
                    spelled: String::from_utf8_lossy(&end.passed()[start..]).into_owned(),
                    numbers,
                    sum,
                    top,
                }))
            }
            Expr::Dice(mut term) => {
                self.modifiers(&mut term, start, first)?;
                Expr::Dice(term)
            }
            _ => Expr::Brackets(Box::new(sum)),
        }))
    }

    /// `+5` is a d20 with that bonus. `-5` and `20` may be a roll or a number.
    pub(super) fn refuse_number_alone(&self) -> Result<(), Error> {
        let (start, mut ahead) = (self.cursor.at(), self.cursor);
        let this_roll = ahead.rest().split(|byte| *byte == b';').next();
        if self.dialect != Dialect::Everything || this_roll.is_some_and(has_die) {
            return Ok(());
        }
        let sign = ahead.take(one_of(b"+-"));
        ahead.skip_spaces();
        if self.sees_shorthand(ahead) {
            return sign.map_or(Ok(()), |_| Err(ahead.refuse(DiceProblem::Unknown, start)));
        }
        let Some(number) = ahead.take(scan::natural) else {
            return Ok(());
        };
        let readings = match sign {
            Some(b'+') => {
                let roll = ahead.rewrite(start..start, "d20");
                return Err(Error::restated(ahead.since(start), vec![roll]));
            }
            Some(_) if ahead.at_end() || ahead.sees((b' ', scan::word)) => {
                [format!("d20-{number}"), format!("(-{number})")]
            }
            None if ahead.at_end() && number > 1 => [format!("d{number}"), format!("({number})")],
            _ => return Ok(()),
        };
        let problem = DiceProblem::Ambiguous(Ambiguity::DieOrNumber);
        Err(ahead.offer(problem, start, &readings))
    }

    /// The place after a comma, a dash or `//` that stands between a roll and its label.
    pub(super) fn after_separator(&self) -> Option<usize> {
        if self.dialect != Dialect::Everything || self.depth > 0 {
            return None;
        }
        let mut ahead = self.cursor;
        if ahead.take(b',').is_none() {
            ahead.take(alt((b"- ".void(), b"//".void())))?;
            if !self.cursor.after_space() || { ahead }.take_word(&STATS).is_some() {
                return None;
            }
        }
        ahead.skip_spaces();
        let words = (not(scan::operand), scan::word).void();
        let label = alt((words, scan::natural_label, peek(b'#').void()));
        ahead.sees(label).then(|| ahead.at())
    }
}
