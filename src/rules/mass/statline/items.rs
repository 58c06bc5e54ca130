//! The items of a stat line: each stat with its labels, and what these rules have no use for.

use winnow::ascii::{alpha1, digit1, space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::values::{
    Parsed, boundary, count, damage, dice, hit_dice, integer, keyword, number, range, saves,
    signed, size, size_named, with_alternative,
};
use crate::rules::mass::{Damage, HitDice, Saves, Size};

const HD: &[&str] = &["hd", "hit dice", "hit die", "hitdice", "lv"];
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
    "skills",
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
const CLASSES: &[&str] = &[
    "fighter",
    "cleric",
    "thief",
    "magic-user",
    "magic user",
    "dwarf",
    "elf",
    "halfling",
    "normal man",
    "normal human",
    "nm",
    "nh",
    "mu",
    "f",
    "c",
    "t",
    "m",
    "e",
    "h",
];
const ABILITIES: &[&str] = &["str", "dex", "con", "int", "wis", "cha"];
const SHORT_ABILITIES: &[&str] = &["s", "d", "c", "i", "w", "ch"];
/// Words that would change a count, were they read.
const VAGUE: &[&str] = &[
    "few",
    "couple",
    "pair",
    "lot",
    "bunch",
    "score",
    "k",
    "dozens",
    "hundreds",
    "thousands",
    "millions",
    "billion",
];
const SPELLED: &[&str] = &[
    "and", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "fifteen", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty",
    "ninety",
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
pub const CLAUSE_ENDS: [char; 4] = [',', ';', '|', '\n'];

#[derive(Debug, Clone)]
pub enum Item {
    Count(i64),
    Hd(HitDice),
    Hp(i32, Option<HitDice>),
    /// As the war writes it.
    Ac(i32),
    AscendingAc(i32),
    DescendingAc(i32),
    Attack(i32),
    /// `Att 2`: a bonus, unless the line has another and this is the number of attacks.
    UnsignedAttack(i32),
    Thac0(i32),
    Damage(Damage),
    Saves(Saves),
    Initiative(i32),
    Size(Size),
    /// What leads up to a weapon, such as `Att 1 x`.
    Preamble,
    Unused,
}

pub fn any_label(input: &mut &str) -> Parsed<()> {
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

fn clause_end(input: &mut &str) -> Parsed<()> {
    peek((space0, alt((eof.void(), one_of((CLAUSE_ENDS, ')')).void()))))
        .void()
        .parse_next(input)
}

fn hit_points(input: &mut &str) -> Parsed<Item> {
    // `hp 10, 9, 8` gives each member's, and a force has their average. `1,000` is no such list.
    let figure = alt((preceded(' ', digit1), take_while(1..=2, '0'..='9'))).parse_to::<u16>();
    let end = alt((clause_end, peek(('.', boundary)).void()));
    let others = repeat(0.., delimited(',', figure, end));
    let average = |(first, others): (i32, Vec<u16>)| {
        let sum = f64::from(first) + others.iter().copied().map(f64::from).sum::<f64>();
        (sum / (others.len() + 1) as f64).round() as i32
    };
    let rolled = preceded(peek(dice), hit_dice);
    (
        (stat(HP, number), others).map(average),
        opt(delimited((space0, '('), rolled, ')')),
    )
        .map(|(hp, hd)| Item::Hp(hp, hd))
        .parse_next(input)
}

/// `HD 1hp` or `HD 1-4 hp`, of a creature too slight for a whole die.
fn hit_dice_in_points(input: &mut &str) -> Parsed<Item> {
    let rolled = |Damage { dice, sides, bonus }| {
        Item::Hd(HitDice {
            hundredths: dice.saturating_mul(100),
            sides: Some(sides),
            bonus,
        })
    };
    let points = alt((
        alt((dice, range)).map(rolled),
        number.map(|hp| Item::Hp(hp, None)),
    ));
    delimited(label(HD), points, (space0, label(HP), not(digit1))).parse_next(input)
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
    let ends = alt((
        clause_end,
        peek((space0, alt((one_of(['(', '.']).void(), any_label)))).void(),
    ));
    let thac0 = |(thac0, bonus): (i32, Option<i32>)| bonus.map_or(Item::Thac0(thac0), Item::Attack);
    alt((
        stat(THAC0, with_alternative).map(thac0),
        delimited(label(ATTACK), signed, boundary).map(Item::Attack),
        delimited(label(ATTACK), number, (boundary, ends)).map(Item::UnsignedAttack),
        terminated(
            signed,
            (
                space0,
                keyword(ATTACK),
                not((take_while(0.., [' ', ':']), integer)),
            ),
        )
        .map(Item::Attack),
        (label(ATTACK), opt('['), '1', times).value(Item::Preamble),
        (label(ATTACK), opt('['), number, times).value(Item::Unused),
    ))
    .parse_next(input)
}

/// What ends the number in `2 x claw` and `2 claws`.
fn times(input: &mut &str) -> Parsed<()> {
    alt(((space0, keyword(&["x"]), boundary).void(), boundary)).parse_next(input)
}

/// The number that leads into a further attack: `1 x bite` or `1 bite (1d8)`.
pub fn further_attack(input: &mut &str) -> Parsed<i32> {
    let weapon = take_while(1.., (char::is_alphabetic, ' ', '-'));
    let marked = (space0, keyword(&["x"]), peek((' ', alpha1))).void();
    let described = peek((' ', weapon, opt((signed, space0)), '(')).void();
    terminated(number, alt((marked, described))).parse_next(input)
}

/// `Save F1`, `Save: Fighter 1` or `Save NM`: it saves as a character of that class and level.
fn save_as_class(input: &mut &str) -> Parsed<()> {
    let level = || (take_while(0.., [' ', ':']), number, boundary);
    let class = (keyword(CLASSES), not((space0, signed)), opt(level())).void();
    // `D12 W13` goes on to the save against wands.
    let dwarf = (
        keyword(&["d"]),
        level(),
        not((take_while(0.., [' ', ',', '/']), keyword(&["w"]))),
    )
        .void();
    preceded(label(SAVE), alt((class, dwarf))).parse_next(input)
}

/// Once the name is over, a label may also lead into words.
pub fn unused(input: &mut &str) -> Parsed<Item> {
    let other_class = (
        label(SAVE),
        take_while(1..=2, char::is_alphabetic),
        opt(':'),
        number,
    );
    alt((
        alt((
            other_class.void(),
            (label(UNUSED), rest_of_stat).void(),
            (label(DAMAGE), keyword(UNUSED)).void(),
            (
                label(SIZE),
                one_of(char::is_alphabetic),
                boundary,
                rest_of_stat,
            )
                .void(),
            (label(ABILITIES), with_alternative).void(),
            (label(SHORT_ABILITIES), signed).void(),
        ))
        .value(Item::Unused),
        (label(ATTACK), peek(one_of(char::is_alphabetic))).value(Item::Preamble),
        terminated(size, alt((clause_end, peek((space0, any_label)).void()))).map(Item::Size),
    ))
    .parse_next(input)
}

/// Up to the end of the clause, or to the next stat as in `MV 30 AC 12`. Brackets are passed whole.
fn rest_of_stat(input: &mut &str) -> Parsed<()> {
    // In `fly 30 AC 12` the stat begins at its label, and not at the 30.
    let begins_stat = |text: &str| {
        let unclaimed = not((take_while(0.., [' ', ':']), digit1));
        let mut stat = alt((
            (peek(any_label), labelled).void(),
            (labelled, unclaimed).void(),
        ));
        stat.parse_peek(text).is_ok()
    };
    let mut depth = 0;
    let end = input.char_indices().find(|&(at, letter)| {
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        let parts =
            CLAUSE_ENDS.contains(&letter) || (letter == ' ' && begins_stat(&input[at + 1..]));
        depth < 0 || (depth == 0 && parts)
    });
    // A bracket that is never closed hides nothing after it.
    let unclosed = || input.find(['(', '[']).filter(|_| depth > 0);
    *input = &input[end
        .map(|(at, _)| at)
        .or_else(unclosed)
        .unwrap_or(input.len())..];
    Ok(())
}

/// Words that are read as one, whatever labels they hold: `(leather armor, shield)` or `+ armor`.
pub fn aside(input: &mut &str) -> Parsed<()> {
    let words = take_till(1.., ('0'..='9', '(', ')'))
        .verify(|words: &str| size_named(words).is_none() && !opens_with_short_label(words));
    alt((
        ('(', words, ')').void(),
        ('+', space0, alpha1, boundary, not((space0, integer))).void(),
    ))
    .parse_next(input)
}

/// `Orcs HP lots` has a stat that cannot be read, and `attack dogs` has none.
pub fn opens_with_short_label(text: &str) -> bool {
    let mut short = (
        alt((keyword(HD), keyword(HP), keyword(&["ac"]))),
        alt((eof, " ")),
    );
    short.parse_peek(text).is_ok()
}

/// `Move 30` ends a name, and `Special Guard` does not.
pub fn opens_unused_with_value(text: &str) -> bool {
    (label(UNUSED), number).parse_peek(text).is_ok()
}

pub fn labelled(input: &mut &str) -> Parsed<Item> {
    let level = opt((space0, '(', take_while(1..=2, char::is_alphanumeric), ')'));
    let by_category = preceded(peek(keyword(&["fort", "fortitude"])), saves);
    alt((
        hit_dice_in_points,
        save_as_class.value(Item::Unused),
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
            delimited(
                ('D', one_of([' ', ':']), space0),
                damage,
                (
                    boundary,
                    not((space0, alt((keyword(HD), keyword(HP))), clause_end)),
                ),
            ),
        ))
        .map(Item::Damage),
        alt((
            delimited(label(SAVE), saves, level),
            by_category,
            terminated(saves, (space1, keyword(SAVE), not((space0, integer)))),
        ))
        .map(Item::Saves),
        alt((
            stat(INITIATIVE, integer).map(Item::Initiative),
            preceded(label(COUNT), count).map(Item::Count),
            preceded(label(SIZE), size).map(Item::Size),
        )),
    ))
    .parse_next(input)
}

/// A signed number alone is an attack bonus, and dice alone are damage.
pub fn bare(input: &mut &str) -> Parsed<Item> {
    let values = alt((
        alt((dice, range)).map(Item::Damage),
        preceded(not("- "), signed).map(Item::Attack),
        preceded((keyword(&["x"]), space0), count).map(Item::Count),
    ));
    terminated(values, boundary).parse_next(input)
}

/// `20`, `20x`, `a`, `a dozen` or `2 thousand`, where no more of a number follows.
pub fn leading_count(input: &mut &str) -> Parsed<i64> {
    let multiple = alt((
        keyword(&["dozen"]).value(12),
        keyword(&["hundred"]).value(100),
        keyword(&["thousand"]).value(1_000),
        keyword(&["million"]).value(1_000_000),
    ));
    let multiple = delimited(' ', multiple, not(one_of('-')));
    let multiples = repeat(0.., multiple).fold(|| 1, i64::saturating_mul);
    let (count, multiple) = (first_number, multiples).parse_next(input)?;
    alt((space1, eof)).parse_next(input)?;
    let spelled = |more: &mut &str| keyword(if multiple > 1 { SPELLED } else { &[] })(more);
    not((alt((keyword(VAGUE), spelled)), boundary)).parse_next(input)?;
    Ok(count.saturating_mul(multiple))
}

/// What a count begins with.
pub fn first_number(input: &mut &str) -> Parsed<i64> {
    let figure =
        (opt('-'), count).map(|(minus, count)| if minus.is_some() { -count } else { count });
    let figure = delimited(not(labelled), figure, opt((space0, keyword(&["x"]))));
    let number = alt((figure, keyword(&["a", "an"]).value(1)));
    terminated(number, peek(alt((space1, eof)))).parse_next(input)
}
