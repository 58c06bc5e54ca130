//! The walk along one stat line, which gives each item and word its place.

use std::ops::Range;

use itertools::Itertools;
use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::ahead::{self, begins};
use super::items::{self, CLAUSE_ENDS, Item, clause_end};
use super::left_out::{Clause, Weight};
use super::sheet::StatSheet;
use super::spelled::{hides_count, opens_title};
use super::values::{check_damage, count, dice, keyword, number, signed};
use super::vocabulary::is_weapon;
use super::{Armour, QUOTED, StatLine, character, name};
use crate::mass::{Damage, MassError};
use tercio_text::clip;

const BETWEEN: [char; 7] = [' ', '(', ')', '[', ']', '.', '/'];
const TOTALS: &[&str] = &["total", "in all", "combined", "altogether", "between them"];

/// Where a line comes from, which says how much of it may go unread.
#[derive(Clone, Copy)]
pub struct Source {
    pub is_from_book: bool,
    pub is_character: bool,
}

/// `text` is already tidy. `count` is a number of members that was given apart from the line.
pub fn read(
    text: &str,
    armour: Armour,
    count: Option<u32>,
    source: Source,
) -> Result<StatLine, MassError> {
    let Source {
        is_from_book,
        is_character,
    } = source;
    let mut reader = StatReader {
        text,
        input: text,
        sheet: StatSheet::new(text, armour, is_from_book),
        is_character,
        naming: true,
        clause: Clause::default(),
        armed: false,
        listing_attacks: false,
        last: Last::Nothing,
        weapon_bracket_end: 0,
        first_strike: ahead::first_strike(text),
        description: name::description(text).filter(|_| is_from_book),
        words_in_a_row: 0,
        has_left_attacks: false,
    };
    let (after_dice, _) = opt(items::bare_dice).parse_peek(text).unwrap_or_default();
    let rolls_count = after_dice.len() < text.len()
        && (ahead::words(after_dice).0.first()).is_some_and(|word| !is_weapon(word))
        && !begins(text, items::labelled);
    let opening = reader.quote(0);
    let misread = |example| MassError::Misread {
        text: opening.clone(),
        what: "a count and a name",
        example,
    };
    if !opens_title(text) {
        if let Some(count) = reader.take(items::leading_count) {
            reader.apply(Item::Count(count), 0)?;
        } else if let Some(dice) = reader.take(items::rolled_count) {
            reader.roll_count(dice, 0)?;
        } else if rolls_count || reader.sees(items::first_number) {
            return Err(misread("figures, as in 150 orcs"));
        }
    }
    while !reader.input.is_empty() {
        match reader.description.clone() {
            Some(place) if place.start == reader.at() => {
                reader.naming = false;
                reader.leave_out(place.end);
            }
            _ => reader.step()?,
        }
    }
    reader.end_clause();
    let mut line = reader.sheet.finish(count)?;
    if is_from_book || (line.stats.ac.is_some() && line.stats.hp.is_some()) {
        line.name = name::without_type(&line.name).to_owned();
    }
    if line.count.is_none() && line.stats.size.is_none() && hides_count(&line.name) {
        return Err(misread(
            "the count in figures before the name, as in 7 samurai or 1 Seven Sisters",
        ));
    }
    Ok(line)
}

/// What came just before, in the same clause.
pub enum Last<'a> {
    Nothing,
    Word(&'a str),
    Item(Item),
}

pub struct StatReader<'a> {
    pub text: &'a str,
    pub input: &'a str,
    pub sheet: StatSheet<'a>,
    is_character: bool,
    /// Words still go to the name.
    pub naming: bool,
    pub clause: Clause,
    /// An earlier clause had an attack.
    pub armed: bool,
    /// A label such as `Att` has opened a list of attacks, and no other stat has followed.
    pub listing_attacks: bool,
    pub last: Last<'a>,
    /// Where the latest bracket that holds a weapon's damage closes.
    pub weapon_bracket_end: usize,
    description: Option<Range<usize>>,
    pub first_strike: Option<usize>,
    /// Since the latest item or the start of the clause.
    pub words_in_a_row: usize,
    /// The damage has been given, and then the experience points, which close a line.
    pub has_left_attacks: bool,
}

impl<'a> StatReader<'a> {
    pub fn at(&self) -> usize {
        self.text.len() - self.input.len()
    }

    pub fn take<T>(&mut self, parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(parser).parse_next(&mut self.input).ok().flatten()
    }

    pub fn sees<T>(&self, parser: impl Parser<&'a str, T, EmptyError>) -> bool {
        begins(self.input, parser)
    }

    pub fn has_damage(&self) -> bool {
        self.sheet.line.stats.damage.is_some()
    }

    /// The rest of the clause.
    fn quote(&self, from: usize) -> String {
        let near = ahead::in_sight(self.input);
        let rest = near.find(CLAUSE_ENDS).unwrap_or(near.len());
        clip(self.text[from..self.at() + rest].trim(), QUOTED)
    }

    fn leave_out(&mut self, end: usize) {
        self.clause.pass_over(self.at()..end, Weight::Unused);
        self.input = &self.text[end..];
    }

    /// Refuses a typed line. In a block from a book, it notes the stat from `start` for a check.
    fn doubt(&mut self, start: usize, error: MassError) -> Result<(), MassError> {
        if !self.sheet.is_from_book {
            return Err(error);
        }
        let near = ahead::in_sight(self.input);
        let end = self.at() + near.find([' ', ',', ';', '\n']).unwrap_or(near.len());
        self.sheet
            .line
            .remarks
            .unsure
            .push(clip(&self.text[start..end], QUOTED));
        Ok(())
    }

    fn roll_count(&mut self, dice: Damage, start: usize) -> Result<(), MassError> {
        let Damage {
            dice: number,
            sides,
            bonus,
        } = check_damage(dice)?;
        self.sheet.line.remarks.count_dice = Some(dice);
        let average = i64::from(number * (sides + 1) / 2) + i64::from(bonus);
        self.apply(Item::Count(average.max(1)), start).map(drop)
    }

    /// Whether the name goes on after this comma, as in `Bear, Polar`.
    fn name_goes_on(&self) -> bool {
        let is_before_description =
            (self.description.as_ref()).is_some_and(|place| self.at() < place.start);
        self.sheet.is_from_book
            && self.naming
            && self.input.starts_with(',')
            && (is_before_description || name::goes_on(self.input))
    }

    fn step(&mut self) -> Result<(), MassError> {
        let start = self.at();
        if self.name_goes_on() {
            self.sheet.line.name.push(',');
            self.input = &self.input[1..];
            return Ok(());
        }
        if self.sheet.is_from_book && self.naming && self.sees(items::heading) {
            self.naming = self.sheet.line.name.is_empty();
        }
        if let Some(inside) = ahead::bracketed(self.input) {
            return self.bracket(inside);
        }
        if let Some(mark) = self.take(one_of((CLAUSE_ENDS, ':', BETWEEN))) {
            self.naming &= self.sheet.line.name.is_empty() || [' ', '.', '/'].contains(&mark);
            self.listing_attacks &= mark != ';';
            if CLAUSE_ENDS.contains(&mark) {
                self.end_clause();
            }
            return Ok(());
        }
        match self.item() {
            Some(item) => self.stat(item, start),
            None => self.word(),
        }
    }

    /// An item, and what clings to its end.
    fn stat(&mut self, item: Item, start: usize) -> Result<(), MassError> {
        let ends_in_figure = self.text[..self.at()].ends_with(|last: char| last.is_ascii_digit());
        let is_damage = matches!(item, Item::Damage(_));
        let more_dice = (space0, '+', space0, peek(digit1), dice, clause_end);
        if is_damage && !self.has_damage() && self.sees(more_dice) {
            let error = MassError::Misread {
                text: self.quote(start),
                what: "damage",
                example: "one kind of die and a bonus, as in 2d6+1",
            };
            self.doubt(start, error)?;
        }
        if is_damage && !self.has_damage() && self.may_count_attacks() {
            let quote = self.quote(start);
            self.sheet.line.remarks.unsure.push(quote);
        }
        let has_one_value = item.is_armour_class()
            || matches!(
                item,
                Item::Hd(_) | Item::Hp(..) | Item::Thac0(..) | Item::Morale(_)
            );
        let is_listed = matches!(item, Item::Hd(_)) && self.take(items::further_hit_dice).is_some();
        let is_out_of = matches!(item, Item::Hp(..)) && begins(&self.text[start..], (number, '/'));
        if is_listed || is_out_of || (has_one_value && self.take(items::further_values).is_some()) {
            let typed = &self.text[start..self.at()];
            let figures = typed.split(|letter: char| !letter.is_ascii_digit());
            // `HP 27/27` leaves nothing to choose.
            if !figures.filter(|figure| !figure.is_empty()).all_equal() {
                self.sheet.line.remarks.unsure.push(clip(typed, QUOTED));
            }
        }
        // The `-4` of `HD 12+1-4` belongs to that stat, and is no attack bonus.
        if ends_in_figure && self.sees((one_of(['+', '-', '.']), number, not('%'))) {
            self.doubt(start, MassError::Unreadable(self.quote(start)))?;
            self.take((one_of(['+', '-', '.']), number));
        }
        let has_bonus = is_damage || matches!(item, Item::Hd(_));
        if ends_in_figure && !has_bonus && self.sees((' ', not(items::labelled), "+ ", number)) {
            self.doubt(start, MassError::Unreadable(self.quote(start)))?;
            self.take((" + ", number));
        }
        let is_used = self.apply(item.clone(), start)?;
        let in_bracket = self.at() <= self.weapon_bracket_end;
        if is_used && ends_in_figure && has_bonus {
            let stat_follows = (' ', items::any_label, not(clause_end)).void();
            let ends = alt((clause_end, ('.', clause_end).void(), stat_follows));
            let loose = delimited((' ', not(items::labelled)), signed, peek(ends));
            if let Some(bonus) = self.take(loose) {
                (self.sheet).add_loose_bonus(&item, bonus, start..self.at(), in_bracket);
            }
        }
        if is_damage && in_bracket {
            let bonus = (opt(','), space0, alt((items::labelled, items::bare_bonus)));
            if !self.sees(alt((')'.void(), (bonus, clause_end).void()))) {
                self.take(take_while(0.., [' ', ',', '/']));
                self.leave_out(self.weapon_bracket_end.max(self.at()));
            }
        } else if item.is_armour_class() && self.take((' ', peek("or "))).is_some() {
            let start = self.at();
            self.take(ahead::rest_of_remark);
            self.clause.pass_over(start..self.at(), Weight::Unused);
        }
        Ok(())
    }

    /// A bracket holds a count, further stats or a weapon's damage, or else is a remark.
    fn bracket(&mut self, inside: &'a str) -> Result<(), MassError> {
        let (start, end) = (self.at(), self.at() + inside.len() + 2);
        let in_heading = self.text[end..].starts_with(':') && !self.clause.has_attack;
        if (self.naming || in_heading)
            && let Some(count) = self.take(delimited('(', count, ')'))
        {
            return self.apply(Item::Count(count), start).map(drop);
        }
        if in_heading
            && self.naming
            && let Some(dice) = self.take(delimited('(', dice, ')'))
        {
            return self.roll_count(dice, start);
        }
        let holds_stats = self.holds_stats(inside);
        let follows_name = self.naming;
        self.naming &= self.sheet.line.name.is_empty();
        if holds_stats || (follows_name && !in_heading) {
            self.input = &self.input[1..];
        } else if !inside.contains(|letter: char| letter.is_ascii_digit()) {
            self.clause.pass_over(start..end, Weight::Words);
            self.input = &self.text[end..];
        } else if in_heading {
            self.leave_out(end);
        } else if self.holds_arms(inside) {
            (self.input, self.weapon_bracket_end) = (&self.input[1..], end - 1);
        } else if self.follows_weapon()
            && let Some(damage) = self.take(preceded('(', items::flat_damage))
        {
            self.weapon_bracket_end = end - 1;
            self.stat(Item::Damage(damage), start)?;
        } else {
            self.leave_out(end);
        }
        Ok(())
    }

    fn item(&mut self) -> Option<Item> {
        let in_name = self.naming && self.input.starts_with(char::is_alphabetic);
        let start = self.at();
        match self.take(items::labelled) {
            Some(Item::Saves(saves)) if saves.usual.is_some() && !self.is_own_save(start) => {
                return Some(Item::Remark);
            }
            Some(Item::Attack(_))
                if self.text[start..].starts_with(['+', '-']) && self.is_in_notes(start) =>
            {
                return Some(Item::Remark);
            }
            Some(item) => return Some(item),
            None => {}
        }
        if !self.naming
            && let Some(item) = self.take(items::armour_die)
        {
            return Some(item);
        }
        if self.clause.has_attack && self.has_damage() && self.take(ahead::rider).is_some() {
            return Some(Item::Remark);
        }
        if !self.naming && self.take(items::added_word).is_some() {
            return Some(Item::Remark);
        }
        if self.listing_attacks && !self.has_damage() && self.take(items::enchantment).is_some() {
            return Some(Item::Preamble);
        }
        let typed = self.input;
        match self.take(items::bare) {
            Some(Item::Attack(_) | Item::Damage(_)) if self.is_in_notes(start) => {
                return Some(Item::Remark);
            }
            Some(Item::Attack(_)) if !self.is_attack_bonus() => return Some(Item::Remark),
            Some(Item::Count(times)) if self.is_character || self.repeats_attack(times) => {
                return Some(Item::Remark);
            }
            Some(Item::Damage(_)) if !self.is_damage(typed) => return Some(Item::Remark),
            Some(item) => return Some(item),
            None => {}
        }
        if let Some(attacks) = self.further_attacks() {
            return Some(if attacks == 1 && !self.has_damage() {
                Item::Preamble
            } else {
                Item::Attacks
            });
        }
        if in_name && !items::opens_unused_with_value(self.input) {
            None
        } else {
            self.take(items::unused)
        }
    }

    fn word(&mut self) -> Result<(), MassError> {
        let (start, is_label) = (self.at(), self.sees(items::any_label));
        let stats = &self.sheet.line.stats;
        let gives_totals = self.sees((keyword(TOTALS), ' ', keyword(&["hp", "hd"])))
            || ((stats.hp.is_some() || stats.hd.is_some()) && self.sees(keyword(TOTALS)));
        if gives_totals && !self.is_character {
            self.doubt(start, MassError::Totals)?;
        }
        if !self.sheet.is_from_book && self.begins_another_group() {
            return Err(MassError::Misread {
                text: self.quote(start),
                what: "part of the group before it",
                example: "a count in figures for each group, and one group to a force",
            });
        }
        let slash = if self.naming { ' ' } else { '/' };
        let ends = (CLAUSE_ENDS, [' ', ':', '(', ')', '[', ']', slash]);
        let word = self.take(take_till(1.., ends)).unwrap_or_default();
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let ending = alt((eof.void(), keyword(&["-level", "-lvl"])));
        let is_ordinal = begins(word, (number, keyword(&["st", "nd", "rd", "th"]), ending));
        let line = &mut self.sheet.line;
        let is_described = line.count.is_some() && !line.name.is_empty();
        self.naming &= !(is_described && ["with", "each"].contains(&word));
        if self.naming && (!has_digit || is_ordinal || self.input.starts_with(':')) {
            if items::opens_with_short_label(word) {
                self.doubt(start, MassError::Unreadable(self.quote(start)))?;
                self.naming = false;
                self.take(ahead::rest_of_remark);
                self.clause.pass_over(start..self.at(), Weight::Unused);
                return Ok(());
            }
            if word != "-" {
                if !line.name.is_empty() {
                    line.name.push(' ');
                }
                line.name.push_str(word);
            }
            return Ok(());
        }
        let ends_phrase = self.input.is_empty() || self.input.starts_with([')', ',']);
        let is_stray = has_digit || (is_label && !(self.clause.has_words && ends_phrase));
        if is_stray {
            return self.stray(word, start);
        }
        let weight = Weight::of_word(word);
        self.words_in_a_row += 1;
        if weight == Weight::Words {
            self.last = Last::Word(word);
        }
        // Words after the damage say what else it does, unless they name the weapon.
        let is_effect = weight == Weight::Words
            && self.clause.has_damage
            && !self.listing_attacks
            && !is_weapon(word);
        self.clause.has_words |= word.contains(char::is_alphabetic);
        let weight = if is_effect { Weight::Unused } else { weight };
        self.clause.pass_over(start..self.at(), weight);
        Ok(())
    }

    /// A number or a label that is part of no stat.
    fn stray(&mut self, word: &'a str, start: usize) -> Result<(), MassError> {
        let lead = self.clause.stretch_start();
        let is_harmless = if self.is_character {
            character::is_harmless(self.text, start..self.at(), lead.is_some())
        } else {
            self.sheet.is_from_book
        };
        if !is_harmless {
            let from = lead
                .filter(|from| start - from <= QUOTED / 2)
                .unwrap_or(start);
            self.doubt(from, MassError::Unreadable(self.quote(from)))?;
        }
        if self.is_character {
            self.take(character::thousands);
        }
        self.naming &= self.sheet.line.name.is_empty();
        self.last = Last::Word(word);
        self.clause.pass_over(start..self.at(), Weight::Unused);
        Ok(())
    }

    fn end_clause(&mut self) {
        let clause = std::mem::take(&mut self.clause);
        self.armed |= clause.has_attack;
        (self.last, self.words_in_a_row) = (Last::Nothing, 0);
        for quote in clause.quotes(self.text) {
            self.sheet.line.remarks.leave_out(&quote);
        }
    }

    /// Says whether the item, which ends here, has a place on the sheet.
    fn apply(&mut self, item: Item, start: usize) -> Result<bool, MassError> {
        let place = start..self.at();
        self.naming &= self.sheet.line.name.is_empty();
        self.words_in_a_row = 0;
        self.has_left_attacks |=
            self.has_damage() && begins(&self.text[start..], keyword(&["xp", "cl/xp"]));
        self.clause.has_attack |= item.is_of_attack();
        self.clause.has_damage = matches!(item, Item::Damage(_));
        self.listing_attacks = matches!(item, Item::Preamble | Item::Attacks)
            || (self.listing_attacks && (item.is_of_attack() || matches!(item, Item::Remark)));
        let is_used = match self.sheet.enter(item.clone(), place.clone()) {
            Err(error) if !matches!(item, Item::Count(_)) => {
                self.doubt(start, error).map(|()| false)
            }
            entered => entered,
        }?;
        if is_used {
            self.clause.end_stretch();
        } else if matches!(item, Item::Preamble) {
            self.clause.pass_over(place, Weight::Filler);
        } else {
            self.clause.pass_over(place, Weight::Unused);
        }
        if matches!(item, Item::ArmourDie) {
            self.clause.end_stretch();
        }
        self.last = Last::Item(item);
        Ok(is_used)
    }
}
