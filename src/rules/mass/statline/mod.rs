//! Reading a pasted stat line, or a description such as `100 snakes 5HD`.
//!
//! The line is a count, a name, and stats in any order. Words and stats that these rules do not use
//! are listed as left out. In a typed line, a stat that cannot be read or a stray number is refused
//! by name. A block from a book is read as far as it can be, and its doubtful stats are listed.

mod ahead;
mod attack_name;
mod attacks;
mod block;
mod character;
mod context;
mod groups;
mod items;
mod labels;
mod left_out;
mod name;
mod reader;
mod sheet;
mod spelled;
#[cfg(test)]
mod tests;
mod tidy;
mod values;
mod vocabulary;

use itertools::Itertools;

use self::reader::Source;
use self::tidy::tidy;
use super::{Damage, DamageRoll, MAX_MEMBERS, MassError, Stats};
use tercio_dice::Dice;
use tercio_text::clip;

/// The most characters that a refusal quotes.
const QUOTED: usize = 60;
/// The most characters of one stretch that is left out.
const MOST_LEFT_OUT: usize = 160;

/// How a war writes armour class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Armour {
    pub descending: bool,
    /// What the ascending and descending forms add up to.
    pub sum: i32,
}

impl Armour {
    /// Turns the written form into the ascending one, or back.
    pub fn convert(self, ac: i32) -> i32 {
        if self.descending {
            self.sum.saturating_sub(ac)
        } else {
            ac
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct StatLine {
    pub name: String,
    pub count: Option<u32>,
    pub stats: Stats,
    pub remarks: Remarks,
}

/// What whoever typed a line should hear about it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Remarks {
    /// The words and stats that play no part.
    pub left_out: Vec<String>,
    /// The line's armour class was read as ascending, and seems not to be.
    pub looks_descending: bool,
    /// The number of `Att 2`, which was read as a bonus and may have been a number of attacks.
    pub unsigned_attack: Option<i32>,
    /// The stats that give several values, of which the first was taken, or that could not be read.
    pub unsure: Vec<String>,
    /// The dice of `2d6 orcs`. Until they are rolled, the count is their average.
    pub count_dice: Option<Damage>,
    pub rolled_count: Option<DamageRoll>,
}

impl Remarks {
    /// The count that the line's dice give, if it has any.
    pub fn roll_count(&mut self, dice: &mut dyn Dice) -> Option<u32> {
        let rolled = self.rolled_count.insert(self.count_dice?.roll(dice));
        Some(rolled.total.clamp(1, MAX_MEMBERS.into()) as u32)
    }

    pub fn leave_out(&mut self, text: &str) {
        let text = text.trim_matches([' ', '.', ',', '\n']);
        if !text.is_empty() {
            self.left_out
                .push(clip(text, MOST_LEFT_OUT).replace('\n', " "));
        }
    }
}

impl StatLine {
    pub fn read(text: &str, armour: Armour) -> Result<Self, MassError> {
        Self::read_counted(text, armour, None)
    }

    /// `count` was given apart from the line, and wins over the line's own.
    pub fn read_counted(text: &str, armour: Armour, count: Option<u32>) -> Result<Self, MassError> {
        let text = tidy(text);
        match block::first_action(text.trim()) {
            Some(action) => block::read(&action, armour, count),
            None => {
                let source = Source {
                    is_from_book: ahead::is_from_book(&text),
                    is_character: false,
                };
                reader::read(text.trim(), armour, count, source)
            }
        }
    }

    /// Whether a text has a labelled stat, even if it cannot be read whole.
    pub fn has_stats(text: &str) -> bool {
        !ahead::stats(&tidy(text)).is_empty()
    }

    /// Reads `100 snakes 5HD and 2 trolls 6HD`. Each group after the first begins with its count.
    pub fn read_groups(text: &str, armour: Armour) -> Result<Vec<Self>, MassError> {
        let text = tidy(text);
        let read = |joins: &[&str]| -> Result<Vec<Self>, MassError> {
            let groups = groups::split(&text, joins)?;
            groups::check_unshared(&groups)?;
            let lines = groups.into_iter().map(|group| Self::read(group, armour));
            lines.map_ok(Self::sized_by_name).collect()
        };
        // A comma also parts stats, so it is never taken to begin a group.
        let joined = read(&[" and ", "&", ";"]);
        let listed = read(&[" and ", "&", ";", ", "]).unwrap_or_default();
        let are_groups = !listed.is_empty() && listed.iter().all(|line| line.count.is_some());
        // A count in figures after a comma cannot be read, and one in words would be left out.
        let hides_group = |lines: &Vec<Self>| {
            let mut pieces = text.split(", ").skip(1);
            let is_unsure = lines.iter().any(|line| !line.remarks.unsure.is_empty());
            let has_health = |line: &Self| line.stats.hd.is_some() || line.stats.hp.is_some();
            lines.len() < listed.len()
                && (pieces.any(|piece| ahead::begins(piece, spelled::spelled))
                    || (is_unsure && listed.iter().all(has_health)))
        };
        if are_groups && joined.as_ref().map_or(true, hides_group) {
            return Err(MassError::Unjoined);
        }
        joined
    }

    /// Reads a list in which a count is optional: `Vex, 4 goblins`, or one stat block after another.
    pub fn read_list(text: &str, armour: Armour) -> Result<Vec<Self>, MassError> {
        let text = tidy(text);
        let names_only = !Self::has_stats(&text) && !text.contains(['+', '(']);
        let piece = |piece: &str| match Self::read_groups(piece, armour) {
            Ok(lines) if lines.iter().all(|line| !line.name.is_empty()) => Ok(lines),
            // Such as `Guard 2`.
            Err(MassError::Unreadable(_)) if names_only => Ok(vec![Self {
                name: piece.to_owned(),
                ..Self::default()
            }]),
            Ok(_) => Err(MassError::NoName),
            Err(error) => Err(error),
        };
        let read = |text: &str, joins: &[&str]| -> Result<Vec<Self>, MassError> {
            let cut = joins
                .iter()
                .fold(text.to_owned(), |text, join| text.replace(join, "\0"));
            let pieces = cut.split('\0').map(str::trim).filter(|it| !it.is_empty());
            pieces.map(piece).flatten_ok().collect()
        };
        if names_only {
            return read(&text, &["\n", ";", ", ", " and ", " & "]);
        }
        let is_whole = |line: &Self| line.stats.hp.is_some() || line.stats.hd.is_some();
        let lists = ["\n\n", "\n", ";", " and ", ", "]
            .into_iter()
            .filter(|join| text.contains(join));
        // The `1 bite +4 (2d8), LV 6` after a book's "and" has hit dice, and is no further enemy.
        let is_from_book = ahead::is_from_book(&text);
        let is_described = name::description(&text).is_some();
        let are_alike = |lines: &Vec<Self>| {
            let mut whole = lines.iter().filter(|line| is_whole(line));
            whole.clone().all(|line| line.stats.ac.is_some())
                || whole.all(|line| line.stats.hp.is_some())
        };
        let mut lists = lists.filter_map(|join| {
            let lines = read(&text, &[join]).ok();
            lines.filter(|lines| {
                !is_from_book || join.contains('\n') || (!is_described && are_alike(lines))
            })
        });
        let is_name =
            |line: &Self| line.stats == Stats::default() && line.name.split(' ').count() <= 3;
        // The words of `Goblin HP 7, leather armour` or `Bear, Polar HD 6` are no further enemy.
        let is_list = |lines: &Vec<Self>| {
            let whole = lines.iter().filter(|line| is_whole(line)).count();
            let ends_in_group = lines
                .last()
                .is_some_and(|last| is_whole(last) && last.count.is_some());
            lines.iter().all(|line| is_whole(line) || is_name(line)) && (whole > 1 || ends_in_group)
        };
        match lists.find(is_list) {
            Some(lines) => Ok(lines),
            None => piece(&text),
        }
    }

    /// In `Huge horde` it is the horde that is huge, and in `20 huge spiders` or
    /// `Huge Spider: HD 2` the spider.
    #[must_use]
    pub fn sized_by_name(mut self) -> Self {
        let Stats { hd, hp, size, .. } = &mut self.stats;
        if self.count.is_none() && hd.is_none() && hp.is_none() {
            *size = size.or_else(|| self.name.split(' ').find_map(values::size_named));
        }
        self
    }
}
