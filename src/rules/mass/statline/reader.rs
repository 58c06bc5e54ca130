//! The walk along one stat line, which gives each item and word its place.

use std::ops::Range;

use winnow::combinator::{alt, delimited, eof, opt};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till};

use super::items::{self, CLAUSE_ENDS, Item};
use super::left_out::{Clause, Weight};
use super::values::{check_damage, check_hit_dice, count, keyword, number};
use super::{Armour, StatLine};
use crate::rules::mass::{MAX_MEMBERS, MassError, in_range};
use crate::text::clip;

const BETWEEN: [char; 7] = [' ', '(', ')', '[', ']', '.', '/'];
/// The most characters that a refusal quotes.
const QUOTED: usize = 60;
/// An ascending armour class is seldom below this.
const UNARMOURED: i32 = 10;

/// `text` is already tidy.
pub fn read(text: &str, armour: Armour) -> Result<StatLine, MassError> {
    let mut reader = Reader {
        text,
        input: text,
        armour,
        line: StatLine::default(),
        naming: true,
        clause: Clause::default(),
        armed: false,
        unsigned_attack: None,
        written_ac: None,
        has_thac0: false,
    };
    if let Some(count) = reader.take(items::leading_count) {
        reader.apply(Item::Count(count), 0..0)?;
    } else if reader.sees(items::first_number) {
        return Err(MassError::Misread {
            text: reader.quote(0),
            what: "a count and a name",
            example: "figures, as in 150 orcs",
        });
    }
    while !reader.input.is_empty() {
        reader.step()?;
    }
    reader.finish()
}

struct Reader<'a> {
    text: &'a str,
    input: &'a str,
    armour: Armour,
    line: StatLine,
    /// Words still go to the name.
    naming: bool,
    clause: Clause,
    /// An earlier clause had an attack.
    armed: bool,
    unsigned_attack: Option<(i32, Range<usize>)>,
    /// An armour class that does not say which way it runs.
    written_ac: Option<i32>,
    has_thac0: bool,
}

impl<'a> Reader<'a> {
    fn at(&self) -> usize {
        self.text.len() - self.input.len()
    }

    fn take<T>(&mut self, parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(parser).parse_next(&mut self.input).ok().flatten()
    }

    fn sees<T>(&self, mut parser: impl Parser<&'a str, T, EmptyError>) -> bool {
        parser.parse_peek(self.input).is_ok()
    }

    /// The rest of the clause.
    fn quote(&self, from: usize) -> String {
        let rest = self.input.find(CLAUSE_ENDS).unwrap_or(self.input.len());
        clip(self.text[from..self.at() + rest].trim(), QUOTED)
    }

    fn step(&mut self) -> Result<(), MassError> {
        let start = self.at();
        if self.naming {
            if let Some(count) = self.take(delimited('(', count, ')')) {
                return self.apply(Item::Count(count), start..self.at());
            }
        } else if self.take(items::aside).is_some() {
            self.clause.pass_over(start..self.at(), Weight::Words);
            return Ok(());
        }
        if let Some(mark) = self.take(one_of((CLAUSE_ENDS, ':', BETWEEN))) {
            self.naming &= self.line.name.is_empty() || [' ', '.', '/'].contains(&mark);
            if CLAUSE_ENDS.contains(&mark) {
                self.end_clause();
            }
            return Ok(());
        }
        let Some(item) = self.item() else {
            return self.word();
        };
        // The `-4` of `HD 12+1-4` belongs to that stat, and is no attack bonus.
        let ends_in_figure = self.text[..self.at()].ends_with(|last: char| last.is_ascii_digit());
        if ends_in_figure && self.sees((one_of(['+', '-', '.']), number)) {
            return Err(MassError::Unreadable(self.quote(start)));
        }
        self.apply(item, start..self.at())
    }

    fn item(&mut self) -> Option<Item> {
        if let Some(item) = self.take(alt((items::labelled, items::bare))) {
            return Some(item);
        }
        if (self.armed || self.clause.has_attack)
            && let Some(attacks) = self.take(items::further_attack)
        {
            let gives_damage = attacks == 1 && self.line.stats.damage.is_none();
            return Some(if gives_damage {
                Item::Preamble
            } else {
                Item::Unused
            });
        }
        let in_name = self.naming
            && self.input.starts_with(char::is_alphabetic)
            && !items::opens_unused_with_value(self.input);
        if in_name {
            None
        } else {
            self.take(items::unused)
        }
    }

    fn word(&mut self) -> Result<(), MassError> {
        let (start, is_label) = (self.at(), self.sees(items::any_label));
        let word = self
            .take(take_till(
                1..,
                (CLAUSE_ENDS, [' ', ':', '(', ')', '[', ']']),
            ))
            .unwrap_or_default();
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let is_ordinal = (number, keyword(&["st", "nd", "rd", "th"]), eof)
            .parse_peek(word)
            .is_ok();
        let is_described = self.line.count.is_some() && !self.line.name.is_empty();
        self.naming &= !(is_described && ["with", "each"].contains(&word));
        if self.naming && (!has_digit || is_ordinal || self.input.starts_with(':')) {
            if items::opens_with_short_label(word) {
                return Err(MassError::Unreadable(self.quote(start)));
            }
            if word != "-" {
                self.line.name = format!("{} {word}", self.line.name).trim_start().to_owned();
            }
            return Ok(());
        }
        let ends_phrase = self.input.is_empty() || self.input.starts_with([')', ',']);
        if has_digit || (is_label && !(self.clause.has_words && ends_phrase)) {
            let lead = self.clause.stretch_start();
            let from = lead.filter(|from| start - from <= QUOTED / 2);
            return Err(MassError::Unreadable(self.quote(from.unwrap_or(start))));
        }
        self.clause.has_words |= word.contains(char::is_alphabetic);
        self.clause
            .pass_over(start..self.at(), Weight::of_word(word));
        Ok(())
    }

    fn end_clause(&mut self) {
        let clause = std::mem::take(&mut self.clause);
        self.armed |= clause.has_attack;
        self.line.remarks.left_out.extend(clause.quotes(self.text));
    }

    fn apply(&mut self, item: Item, place: Range<usize>) -> Result<(), MassError> {
        self.naming &= self.line.name.is_empty();
        self.clause.has_attack |= matches!(
            item,
            Item::Attack(_) | Item::UnsignedAttack(_) | Item::Damage(_) | Item::Preamble
        );
        let (StatLine { count, stats, .. }, sum) = (&mut self.line, self.armour.sum);
        match item {
            Item::Count(found) => once(
                "The count",
                count,
                in_range("A count", found, 1, MAX_MEMBERS)?,
            )?,
            Item::Hd(hd) => once("HD", &mut stats.hd, check_hit_dice(hd)?)?,
            Item::Hp(hp, hd) => {
                stats.hd = stats.hd.or(hd.map(check_hit_dice).transpose()?);
                once("HP", &mut stats.hp, hp.unsigned_abs())?;
            }
            Item::Ac(ac) => {
                self.written_ac = Some(ac);
                once("AC", &mut stats.ac, self.armour.convert(ac))?;
            }
            Item::AscendingAc(ac) => once("AC", &mut stats.ac, ac)?,
            Item::DescendingAc(ac) => once("AC", &mut stats.ac, sum.saturating_sub(ac))?,
            Item::Initiative(bonus) => once("Initiative", &mut stats.initiative, bonus)?,
            Item::Size(size) => once("The size", &mut stats.size, size)?,
            Item::Thac0(thac0) => {
                self.has_thac0 = true;
                return self.apply(Item::Attack(sum.saturating_sub(thac0)), place);
            }
            Item::Saves(saves) => {
                stats.saves.ready.extend(saves.ready);
                if let Some(usual) = saves.usual {
                    once("The save", &mut stats.saves.usual, usual)?;
                }
            }
            // A member makes one attack: the first that is listed.
            Item::Attack(bonus) if stats.attack.is_none() => stats.attack = Some(bonus),
            Item::UnsignedAttack(number) if self.unsigned_attack.is_none() => {
                self.unsigned_attack = Some((number, place));
            }
            Item::Damage(damage) if stats.damage.is_none() => {
                stats.damage = Some(check_damage(damage)?);
            }
            other => {
                let weight = match other {
                    Item::Preamble => Weight::Filler,
                    Item::Attack(bonus) if stats.attack == Some(bonus) => Weight::Filler,
                    _ => Weight::Unused,
                };
                self.clause.pass_over(place, weight);
                return Ok(());
            }
        }
        self.clause.end_stretch();
        Ok(())
    }

    fn finish(mut self) -> Result<StatLine, MassError> {
        self.end_clause();
        let StatLine { stats, remarks, .. } = &mut self.line;
        if let Some((number, place)) = self.unsigned_attack
            && ![1, *stats.attack.get_or_insert(number)].contains(&number)
        {
            remarks.left_out.push(self.text[place].to_owned());
        }
        let is_low = |ac| ac < UNARMOURED || self.has_thac0;
        remarks.looks_descending = !self.armour.descending && self.written_ac.is_some_and(is_low);
        stats.check().map(|()| self.line)
    }
}

fn once<T: PartialEq>(what: &'static str, slot: &mut Option<T>, value: T) -> Result<(), MassError> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(MassError::Twice(what));
    }
    *slot = Some(value);
    Ok(())
}
