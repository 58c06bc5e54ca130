//! Reading a pasted stat line, or a description such as `100 snakes 5HD`.
//!
//! The line is a count, a name, and stats in any order. A stat that cannot be read, or a stray
//! number, is refused by name. Words and stats that these rules do not use are listed as left out.

#[cfg(test)]
mod tests;
mod values;

use itertools::Itertools;
use winnow::ascii::{space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::{Damage, HitDice, MAX_MEMBERS, MassError, Saves, Size, Stats, in_range};
use crate::text::clip;
use values::{
    Parsed, boundary, count, damage, dice, hit_dice, integer, keyword, number, range, saves,
    signed, size, with_alternative,
};

const HD: &[&str] = &["hd", "hit dice", "hit die", "hitdice"];
const HP: &[&str] = &["hp", "hit points", "hit point", "hitpoints"];
const AC: &[&str] = &["ac", "armor class", "armour class", "armor", "armour"];
const ASCENDING_AC: &[&str] = &["aac"];
const DESCENDING_AC: &[&str] = &["dac"];
const ATTACK: &[&str] = &[
    "attack bonus",
    "attack",
    "atk",
    "att",
    "ab",
    "bab",
    "to hit",
    "to-hit",
];
const THAC0: &[&str] = &["thac0", "thaco"];
const DAMAGE: &[&str] = &["damage", "dmg", "dam"];
const SAVE: &[&str] = &["save", "saves", "sv", "saving throw", "saving throws", "st"];
const INITIATIVE: &[&str] = &["init", "initiative"];
const COUNT: &[&str] = &["count"];
const SIZE: &[&str] = &["size", "sz"];
const UNUSED: &[&str] = &[
    "mv",
    "move",
    "movement",
    "speed",
    "ml",
    "morale",
    "al",
    "alignment",
    "xp",
    "na",
    "tt",
    "treasure",
    "sp",
    "special",
    "act",
    "cl",
    "cl/xp",
    "cr",
    "#at",
    "#atk",
    "#att",
    "attacks",
    "no. appearing",
    "save as",
    "by weapon",
    "or by weapon",
];
const STATS: [&[&str]; 12] = [
    HD,
    HP,
    AC,
    ASCENDING_AC,
    DESCENDING_AC,
    ATTACK,
    THAC0,
    DAMAGE,
    SAVE,
    INITIATIVE,
    COUNT,
    SIZE,
];
const CLAUSE_ENDS: [char; 4] = [',', ';', '|', '\n'];
const BETWEEN: [char; 7] = [' ', '(', ')', '[', ']', '.', '/'];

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
    /// The words and stats that play no part.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone)]
enum Item {
    Count(i64),
    Hd(HitDice),
    Hp(i32, Option<HitDice>),
    /// As the war writes it.
    Ac(i32),
    AscendingAc(i32),
    DescendingAc(i32),
    Attack(i32),
    Thac0(i32),
    Damage(Damage),
    Saves(Saves),
    Initiative(i32),
    Size(Size),
    /// What leads up to a weapon, such as `Att 1 x`.
    Preamble,
    Unused,
}

/// Replaces what word processors, PDFs and Markdown do to a stat line.
fn tidy(text: &str) -> String {
    let text = text
        .replace('½', " 1/2")
        .replace('¼', " 1/4")
        .replace(['*', '`', '\u{feff}', '\u{200b}'], "");
    let plain = |letter| match letter {
        '−' | '–' | '—' => '-',
        '×' => 'x',
        '\n' => letter,
        _ if char::is_whitespace(letter) => ' ',
        _ => letter,
    };
    let text: String = text.chars().map(plain).collect();
    text.split(' ').filter(|word| !word.is_empty()).join(" ")
}

fn any_label(input: &mut &str) -> Parsed<()> {
    let mut labels = STATS.into_iter().chain([UNUSED]);
    labels
        .find_map(|label| keyword(label)(input).ok())
        .ok_or(winnow::error::EmptyError)
}

fn label<'a>(
    spellings: &'static [&'static str],
) -> impl Parser<&'a str, (), winnow::error::EmptyError> {
    (keyword(spellings), take_while(0.., [' ', ':', '=', '.'])).void()
}

/// `HP 3` or `3 HP`.
fn stat<'a, T>(
    spellings: &'static [&'static str],
    value: fn(&mut &'a str) -> Parsed<T>,
) -> impl Parser<&'a str, T, winnow::error::EmptyError> {
    alt((
        delimited(label(spellings), value, boundary),
        terminated(value, (space0, keyword(spellings))),
    ))
}

fn hit_points(input: &mut &str) -> Parsed<Item> {
    let rolled = preceded(peek(dice), hit_dice);
    (stat(HP, number), opt(delimited((space0, '('), rolled, ')')))
        .map(|(hp, hd)| Item::Hp(hp, hd))
        .parse_next(input)
}

fn armour(input: &mut &str) -> Parsed<Item> {
    let either = |(ac, other): (i32, Option<i32>)| {
        other.map_or(Item::Ac(ac), |other| Item::AscendingAc(ac.max(other)))
    };
    alt((
        stat(AC, with_alternative).map(either),
        stat(ASCENDING_AC, integer).map(Item::AscendingAc),
        stat(DESCENDING_AC, integer).map(Item::DescendingAc),
    ))
    .parse_next(input)
}

fn attack(input: &mut &str) -> Parsed<Item> {
    // In `Att 2 claws` the number is how many attacks there are, and in `Attack 2` their bonus.
    let ends = || {
        peek((
            space0,
            alt((
                eof.void(),
                one_of(CLAUSE_ENDS).void(),
                one_of(['(', '.']).void(),
                any_label,
            )),
        ))
    };
    let thac0 = |(thac0, bonus): (i32, Option<i32>)| bonus.map_or(Item::Thac0(thac0), Item::Attack);
    let times = || (space0, opt(keyword(&["x"])), boundary);
    alt((
        stat(THAC0, with_alternative).map(thac0),
        delimited(
            label(ATTACK),
            alt((signed, terminated(number, ends()))),
            boundary,
        )
        .map(Item::Attack),
        terminated(
            signed,
            (
                space0,
                keyword(ATTACK),
                not((take_while(0.., [' ', ':']), integer)),
            ),
        )
        .map(Item::Attack),
        (label(ATTACK), '1', boundary, opt(times())).value(Item::Preamble),
        (label(ATTACK), number, boundary, opt(times())).value(Item::Unused),
    ))
    .parse_next(input)
}

/// Once the name is over, a label may also lead into words.
fn unused(input: &mut &str) -> Parsed<Item> {
    let as_class = (
        label(SAVE),
        take_while(1..=2, char::is_alphabetic),
        opt(':'),
        number,
    );
    let rest = take_till(0.., CLAUSE_ENDS).verify(|rest: &str| !holds_a_stat(rest));
    let one_value = take_till(0.., (CLAUSE_ENDS, ' '));
    alt((
        alt((
            as_class.void(),
            (label(UNUSED), alt((rest, one_value))).void(),
            (label(DAMAGE), keyword(UNUSED)).void(),
        ))
        .value(Item::Unused),
        (label(ATTACK), peek(one_of(char::is_alphabetic))).value(Item::Preamble),
        (label(SIZE), one_of(char::is_alphabetic), boundary).value(Item::Unused),
        terminated(
            size,
            peek((
                space0,
                alt((
                    eof.void(),
                    one_of(CLAUSE_ENDS).void(),
                    ')'.void(),
                    any_label,
                )),
            )),
        )
        .map(Item::Size),
    ))
    .parse_next(input)
}

/// Whether stats follow with no comma between them, as in `MV 30 AC 12`.
fn holds_a_stat(text: &str) -> bool {
    let mut starts = text.match_indices(' ').map(|(at, _)| &text[at + 1..]);
    starts.any(|mut rest| {
        peek(any_label).parse_next(&mut rest).is_ok() && labelled(&mut rest).is_ok()
    })
}

fn labelled(input: &mut &str) -> Parsed<Item> {
    let level = opt((space0, '(', take_while(1..=2, char::is_alphanumeric), ')'));
    let by_category = preceded(peek(keyword(&["fort", "fortitude"])), saves);
    alt((
        stat(HD, hit_dice).map(Item::Hd),
        hit_points,
        armour,
        attack,
        alt((
            stat(DAMAGE, damage),
            preceded(
                (keyword(&["d"]), one_of([' ', ':']), space0),
                alt((dice, range)),
            ),
        ))
        .map(Item::Damage),
        alt((
            delimited(label(SAVE), saves, level),
            by_category,
            terminated(saves, (space1, keyword(SAVE), not((space0, integer)))),
        ))
        .map(Item::Saves),
        stat(INITIATIVE, integer).map(Item::Initiative),
        preceded(label(COUNT), count).map(Item::Count),
        preceded(label(SIZE), size).map(Item::Size),
    ))
    .parse_next(input)
}

/// A signed number alone is an attack bonus, and dice alone are damage.
fn bare(input: &mut &str) -> Parsed<Item> {
    let values = alt((
        alt((dice, range)).map(Item::Damage),
        signed.map(Item::Attack),
        preceded((keyword(&["x"]), space0), count).map(Item::Count),
    ));
    terminated(values, boundary).parse_next(input)
}

fn leading_count(input: &mut &str) -> Parsed<i64> {
    let figure =
        (opt('-'), count).map(|(minus, count)| if minus.is_some() { -count } else { count });
    let figure = preceded(
        not(labelled),
        terminated(figure, opt((space0, keyword(&["x"])))),
    );
    terminated(
        alt((figure, keyword(&["a", "an"]).value(1))),
        alt((space1, eof)),
    )
    .parse_next(input)
}

impl StatLine {
    /// Reads `100 snakes 5HD and 2 trolls 6HD`. Each group after the first begins with its count.
    pub fn read_groups(text: &str, armour: Armour) -> Result<Vec<Self>, MassError> {
        let text = tidy(text);
        let joins = [" and ", "&", ";"]
            .into_iter()
            .flat_map(|join| text.match_indices(join));
        let begins_group = |rest: &str| {
            (leading_count, one_of(char::is_alphanumeric))
                .parse_peek(rest.trim_start())
                .is_ok()
        };
        let cuts = joins
            .map(|(at, join)| (at, at + join.len()))
            .filter(|(_, after)| begins_group(&text[*after..]));
        let cuts = [(0, 0)]
            .into_iter()
            .chain(cuts.sorted())
            .chain([(text.len(), text.len())]);
        cuts.tuple_windows()
            .map(|((_, from), (to, _))| Self::read(text.get(from..to).unwrap_or_default(), armour))
            .collect()
    }

    pub fn read(text: &str, armour: Armour) -> Result<Self, MassError> {
        let text = tidy(text);
        let mut reader = Reader {
            input: text.trim(),
            armour,
            line: Self::default(),
            naming: true,
            words: Vec::new(),
            armed: false,
        };
        if let Ok(Some(count)) = opt(leading_count).parse_next(&mut reader.input) {
            reader.apply(Item::Count(count), "")?;
        }
        while !reader.input.is_empty() {
            reader.step()?;
        }
        reader.end_clause();
        let mut line = reader.line;
        // In `20 huge spiders` it is the spiders that are huge, and in `Huge horde` the horde.
        if line.count.is_none() {
            line.stats.size = line
                .stats
                .size
                .or_else(|| line.name.split(' ').find_map(values::size_named));
        }
        line.stats.check().map(|()| line)
    }
}

struct Reader<'a> {
    input: &'a str,
    armour: Armour,
    line: StatLine,
    /// Words still go to the name.
    naming: bool,
    /// The other words of this clause.
    words: Vec<&'a str>,
    /// This clause has an attack, so its words name a weapon.
    armed: bool,
}

impl<'a> Reader<'a> {
    fn step(&mut self) -> Result<(), MassError> {
        if self.naming
            && let Some(count) = self.take(delimited('(', count, ')'))
        {
            return self.apply(Item::Count(count.0), count.1);
        }
        if let Some((mark, _)) = self.take(one_of((CLAUSE_ENDS, ':', BETWEEN))) {
            self.naming &= self.line.name.is_empty() || [' ', '.', '/'].contains(&mark);
            if CLAUSE_ENDS.contains(&mark) {
                self.end_clause();
            }
            return Ok(());
        }
        let item = self.take(alt((labelled, bare)));
        let in_name = self.naming
            && !self.input.starts_with(|first: char| !first.is_alphabetic())
            && !self.is_unused_with_value();
        match item.or_else(|| if in_name { None } else { self.take(unused) }) {
            Some((item, text)) => self.apply(item, text),
            None => self.word(),
        }
    }

    /// `Move 30` ends a name, and `Special Guard` does not.
    fn is_unused_with_value(&self) -> bool {
        (label(UNUSED), number).parse_peek(self.input).is_ok()
    }

    fn take<T>(
        &mut self,
        parser: impl Parser<&'a str, T, winnow::error::EmptyError>,
    ) -> Option<(T, &'a str)> {
        opt(parser.with_taken())
            .parse_next(&mut self.input)
            .ok()
            .flatten()
    }

    fn word(&mut self) -> Result<(), MassError> {
        let clause = self.input.split(CLAUSE_ENDS).next().unwrap_or_default();
        let is_label = any_label.parse_peek(self.input).is_ok();
        let (word, _) = self
            .take(take_till(
                1..,
                (CLAUSE_ENDS, [' ', ':', '(', ')', '[', ']']),
            ))
            .unwrap_or_default();
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let is_ordinal = (number, keyword(&["st", "nd", "rd", "th"]), eof)
            .parse_peek(word)
            .is_ok();
        if self.naming && (!has_digit || is_ordinal || self.input.starts_with(':')) {
            if word != "-" {
                self.line.name = format!("{} {word}", self.line.name).trim_start().to_owned();
            }
            // `Orcs HP lots` has a stat that cannot be read, and `attack dogs` has none.
            let is_short_label = [HD, HP, &["ac"]]
                .into_iter()
                .any(|label| (keyword(label), eof).parse_peek(word).is_ok());
            return if is_short_label {
                Err(MassError::Unreadable(clip(clause, 60)))
            } else {
                Ok(())
            };
        }
        let is_stat = is_label
            && (self.words.is_empty()
                || !self.input.starts_with([')', ',']) && !self.input.is_empty());
        if has_digit || is_stat {
            self.words.push(clause.trim());
            return Err(MassError::Unreadable(clip(&self.words.join(" "), 60)));
        }
        self.words
            .extend(word.contains(char::is_alphabetic).then_some(word));
        Ok(())
    }

    fn end_clause(&mut self) {
        let words = std::mem::take(&mut self.words);
        if !std::mem::take(&mut self.armed) && !words.is_empty() {
            self.line.left_out.push(words.join(" "));
        }
    }

    fn apply(&mut self, item: Item, text: &str) -> Result<(), MassError> {
        self.naming &= self.line.name.is_empty();
        self.armed |= matches!(item, Item::Attack(_) | Item::Damage(_) | Item::Preamble);
        let (
            StatLine {
                count,
                stats,
                left_out,
                ..
            },
            sum,
        ) = (&mut self.line, self.armour.sum);
        match item {
            Item::Count(found) => once(
                "The count",
                count,
                in_range("A count", found, 1, MAX_MEMBERS)?,
            ),
            Item::Hd(hd) => once("HD", &mut stats.hd, values::check_hit_dice(hd)?),
            Item::Hp(hp, hd) => {
                stats.hd = stats.hd.or(hd.map(values::check_hit_dice).transpose()?);
                once("HP", &mut stats.hp, hp.unsigned_abs())
            }
            Item::Ac(ac) => once("AC", &mut stats.ac, self.armour.convert(ac)),
            Item::AscendingAc(ac) => once("AC", &mut stats.ac, ac),
            Item::DescendingAc(ac) => once("AC", &mut stats.ac, sum.saturating_sub(ac)),
            Item::Initiative(bonus) => once("Initiative", &mut stats.initiative, bonus),
            Item::Size(size) => once("The size", &mut stats.size, size),
            Item::Thac0(thac0) => self.apply(Item::Attack(sum.saturating_sub(thac0)), text),
            Item::Saves(saves) => {
                stats.saves.ready.extend(saves.ready);
                saves.usual.map_or(Ok(()), |usual| {
                    once("The save", &mut stats.saves.usual, usual)
                })
            }
            // A member makes one attack: the first that is listed.
            Item::Attack(bonus) if stats.attack.is_none_or(|first| first == bonus) => {
                once("Attack", &mut stats.attack, bonus)
            }
            Item::Damage(damage) if stats.damage.is_none() => {
                once("Damage", &mut stats.damage, values::check_damage(damage)?)
            }
            Item::Attack(_) | Item::Damage(_) | Item::Unused => {
                left_out.push(
                    text.trim_end_matches([' ', ')', '.']).to_owned()
                        + if text.contains('(') { ")" } else { "" },
                );
                Ok(())
            }
            Item::Preamble => Ok(()),
        }
    }
}

fn once<T: PartialEq>(what: &'static str, slot: &mut Option<T>, value: T) -> Result<(), MassError> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(MassError::Twice(what));
    }
    *slot = Some(value);
    Ok(())
}
