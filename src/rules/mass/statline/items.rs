//! The items of a stat line: each stat with its labels, and what these rules have no use for.

use winnow::ascii::{alpha1, digit1, space0, space1};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::ahead::{self, SIGHT, begins, rest_of_prose, rest_of_stat};
use super::labels::LABELS;
use super::spelled::spelled;
use super::values::{
    Parsed, boundary, count, damage, dice, flat, hit_dice, in_both_forms, integer, keyword,
    mean_and_dice, number, range, saves, signed, size, with_alternative,
};
use super::vocabulary::{ABILITIES, CONDITIONS, DRAINED, LEADERS, UNITS, is_weapon};
use crate::mass::{Damage, HitDice, Saves, Size};

/// Words that would change a count, were they read.
pub const VAGUE: &[&str] = &[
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
/// An ascending armour class is seldom below this.
pub const UNARMOURED: i32 = 10;
pub const CLAUSE_ENDS: [char; 4] = [',', ';', '|', '\n'];

#[derive(Debug, Clone)]
pub enum Item {
    Count(i64),
    Hd(HitDice),
    Hp(i32, Option<HitDice>),
    /// An armour class that does not say whether it ascends or descends.
    Ac(i32),
    AscendingAc(i32),
    DescendingAc(i32),
    /// `1 Armor`, which in some games is taken off damage and in others is a descending armour class.
    Protection(i32),
    /// `-d2` or `No armor`, in a game whose armour is taken off damage.
    ArmourDie,
    Attack(i32),
    BaseAttack(i32),
    /// `Att 2`: a bonus, unless the line has another and this is the number of attacks.
    UnsignedAttack(i32),
    /// With the attack bonus, where that is given too.
    Thac0(i32, Option<i32>),
    Damage(Damage),
    Saves(Saves),
    Initiative(i32),
    Morale(u32),
    Size(Size),
    /// A size with no label.
    LooseSize(Size),
    /// What leads up to a weapon, such as `Att 1 x`.
    Preamble,
    /// A number of attacks, of which a member makes one.
    Attacks,
    /// What is said of another stat, such as `+ poison`.
    Remark,
    Unused,
}

impl Item {
    pub fn is_armour_class(&self) -> bool {
        matches!(
            self,
            Self::Ac(_) | Self::AscendingAc(_) | Self::DescendingAc(_)
        )
    }

    pub fn is_of_attack(&self) -> bool {
        matches!(
            self,
            Self::Attack(_)
                | Self::UnsignedAttack(_)
                | Self::Damage(_)
                | Self::Preamble
                | Self::Attacks
        )
    }
}

pub fn any_label(input: &mut &str) -> Parsed<()> {
    let mut labels = LABELS.all().into_iter();
    labels
        .find_map(|label| keyword(label)(input).ok())
        .ok_or(winnow::error::EmptyError)
}

/// A label of something that these rules have no use for, but for a weapon's `or by weapon`.
pub fn unused_label(input: &mut &str) -> Parsed<()> {
    preceded(not(keyword(&["by", "or"])), keyword(&LABELS.unused)).parse_next(input)
}

pub fn prose_label(input: &mut &str) -> Parsed<()> {
    keyword(&LABELS.prose)(input)
}

pub fn label<'a>(
    spellings: &'static [impl AsRef<str>],
) -> impl Parser<&'a str, (), winnow::error::EmptyError> {
    // A table has its values in the next cell or on the next line.
    let next_cell = (
        one_of(['\n', '|']),
        space0,
        peek(alt((dice.void(), (integer, boundary).void()))),
    );
    let gap = take_while(0.., [' ', ':', '=', '.']);
    (keyword(spellings), gap, opt(next_cell)).void()
}

/// `HP 3` or `3 HP`.
fn stat<'a, T>(
    spellings: &'static [String],
    value: fn(&mut &'a str) -> Parsed<T>,
) -> impl Parser<&'a str, T, winnow::error::EmptyError> {
    // The `+3` of `+3 AC 13` is no armour class, nor the `3 hp` of `3 hp per round` hit points.
    let claimed = (signed, space0, label(spellings), integer, boundary);
    let rate = (
        space0,
        keyword(&["per round", "per turn", "a round", "/round", "/rd"]),
    );
    // In a table, the 20 of `on 19 or 20 Damage: 1d8` belongs to the field before.
    let in_full = keyword(spellings).take().verify(|label: &str| {
        label.starts_with(char::is_uppercase)
            && label.contains(char::is_lowercase)
            && label.len() > 4
    });
    let field = (in_full, ':', not(" +"));
    alt((
        delimited(label(spellings), value, boundary),
        delimited(
            not(claimed),
            value,
            (space0, not(field), keyword(spellings), not(rate)),
        ),
    ))
}

pub fn clause_end(input: &mut &str) -> Parsed<()> {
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
    // `(7 HD; 5d10+2d8+19)` has dice of several classes.
    let counted = terminated(hit_dice, (" HD;", take_till(0..SIGHT, ')')));
    let out_of = terminated(number, ('/', number, ' ', label(&LABELS.hp), not(digit1)));
    (
        alt(((stat(&LABELS.hp, number), others).map(average), out_of)),
        opt(delimited((space0, '('), alt((counted, rolled)), ')')),
    )
        .map(|(hp, hd)| Item::Hp(hp, hd))
        .parse_next(input)
}

/// `HD 1hp`, `HD 1-4 hp` or `HP 1d4`, of a creature too slight for a whole die.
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
    alt((
        delimited(
            label(&LABELS.hd),
            points,
            (space0, label(&LABELS.hp), not(digit1)),
        ),
        delimited(label(&LABELS.hp), dice, boundary).map(rolled),
    ))
    .parse_next(input)
}

fn armour(input: &mut &str) -> Parsed<Item> {
    let either = |(ac, other): (i32, Option<i32>)| {
        // `AC 10 [9]` is worse than no armour, and `AC 12 [7]` has its ascending form first.
        let ascending = |other: i32| {
            if ac <= UNARMOURED {
                other
            } else {
                ac.max(other)
            }
        };
        other.map_or(Item::Ac(ac), |other| Item::AscendingAc(ascending(other)))
    };
    let plain = || keyword(&["armor", "armour"]);
    let low = || terminated(number.verify(|points| *points <= 3), boundary);
    let protection = alt((
        delimited(
            (plain(), take_while(0.., [' ', ':'])),
            low(),
            not((space0, '[')),
        ),
        terminated(low(), (' ', plain(), not(keyword(&[" class"])))),
    ));
    alt((
        protection.map(Item::Protection),
        preceded(not('+'), stat(&LABELS.ac, in_both_forms)).map(either),
        stat(&LABELS.ascending_ac, integer).map(Item::AscendingAc),
        stat(&LABELS.descending_ac, integer).map(Item::DescendingAc),
    ))
    .parse_next(input)
}

pub fn armour_die(input: &mut &str) -> Parsed<Item> {
    let die = ('-', one_of(['d', 'D']), number, boundary).void();
    let none = (keyword(&LABELS.no_armour), not(keyword(&[" class"]))).void();
    alt((die, none)).value(Item::ArmourDie).parse_next(input)
}

/// The `+1` of `+1 longsword +12`, which is part of the weapon's name.
pub fn enchantment(input: &mut &str) -> Parsed<()> {
    (signed, ' ').parse_next(input)?;
    let (words, rest) = ahead::words(input);
    let is_named = words.last().is_some_and(|word| is_weapon(word)) && !words.contains(&"or");
    (is_named && begins(rest, signed))
        .then_some(())
        .ok_or(winnow::error::EmptyError)
}

fn attack(input: &mut &str) -> Parsed<Item> {
    // In `Att 2 claws` the number is how many attacks there are, and in `Attack 2` their bonus.
    let ends = alt((
        clause_end,
        peek((space0, alt((one_of(['(', '.']).void(), any_label)))).void(),
    ));
    let to_hit = || {
        (
            space0,
            keyword(&["to hit", "to-hit"]),
            not((space0, signed)),
        )
    };
    let always = || not((space0, keyword(CONDITIONS)));
    let either = || alt((label(&LABELS.attacks), label(&LABELS.attack)));
    let trailing = (
        space0,
        keyword(&LABELS.attack),
        not(alt((':'.void(), (space0, integer).void()))),
    );
    let number_of = (number, opt(('/', number)), times);
    let by_hit_dice = preceded(
        (label(&LABELS.thac0), keyword(&["by hd"]), " ("),
        in_both_forms,
    );
    // A table sets a value that spans its columns between dashes.
    let spanning = (label(&LABELS.attacks), "- ", peek((number, ' ', alpha1)));
    alt((
        alt((stat(&LABELS.thac0, in_both_forms), by_hit_dice))
            .map(|(thac0, bonus)| Item::Thac0(thac0, bonus)),
        alt((
            spanning.void(),
            (alt(("Melee ".void(), either())), enchantment).void(),
        ))
        .value(Item::Preamble),
        terminated(stat(&LABELS.base_attack, integer), opt(('/', signed))).map(Item::BaseAttack),
        (
            alt(("Melee", "Ranged")),
            one_of([' ', ':']),
            not(keyword(&[
                "weapon attack",
                "spell attack",
                "attack",
                "attacks",
                "or",
            ])),
            alt((keyword(&["1 action", "2 actions"]), peek(not(integer)))),
        )
            .value(Item::Preamble),
        delimited(either(), signed, (boundary, opt(to_hit()))).map(Item::Attack),
        delimited(label(&LABELS.attack), number, (boundary, ends)).map(Item::UnsignedAttack),
        (terminated(signed, trailing), opt(always()))
            .map(|(bonus, always)| always.map_or(Item::Remark, |()| Item::Attack(bonus))),
        (either(), opt('['), '1', times).value(Item::Preamble),
        (either(), opt('['), number_of).value(Item::Attacks),
    ))
    .parse_next(input)
}

/// `Dmg 1d6`, `Damage 7 (2d6)`, or what leads up to the dice in `Dmg 2 x 1d4` and `Damage: axe 1d8`.
fn labelled_damage(input: &mut &str) -> Parsed<Item> {
    let weapons_dice = |rest: &mut &str| {
        let (words, rest) = ahead::words(rest);
        let is_weapon = words.iter().any(|word| *word == "x" || is_weapon(word));
        let leads = is_weapon && ahead::begins_with_dice(rest);
        leads.then_some(()).ok_or(winnow::error::EmptyError)
    };
    alt((
        preceded(label(&LABELS.damage), mean_and_dice).map(Item::Damage),
        (label(&LABELS.damage), weapons_dice).value(Item::Preamble),
        (label(&LABELS.damage), number, weapons_dice, times).value(Item::Attacks),
        preceded(
            (label(&LABELS.damage), keyword(&["by weapon"]), " ("),
            terminated(bare_dice, ')'),
        )
        .map(Item::Damage),
        (label(&LABELS.damage), damage, drained).value(Item::Remark),
        stat(&LABELS.damage, damage).map(Item::Damage),
    ))
    .parse_next(input)
}

/// The ability that dice are taken from, as in `1d4 Str`, and not the score in `1d8 STR 12`.
fn drained(input: &mut &str) -> Parsed<()> {
    let ability = alt((keyword(ABILITIES), keyword(DRAINED)));
    let score = (take_while(0.., [' ', ':']), integer);
    let points = opt((keyword(&["points of", "points"]), ' '));
    (' ', points, ability, not(score)).void().parse_next(input)
}

/// The damage of `bite (1)`, `bite (1 point)` or `bite (1 + poison)`.
pub fn flat_damage(input: &mut &str) -> Parsed<Damage> {
    let unit = opt((space0, keyword(&["point", "points", "hp"])));
    let ends = alt((')'.void(), " or ".void(), (space0, ahead::rider).void()));
    terminated(digit1.and_then(flat), (unit, peek(ends))).parse_next(input)
}

/// What ends the number in `2 x claw` and `2 claws`.
fn times(input: &mut &str) -> Parsed<()> {
    alt(((space0, keyword(&["x"]), boundary).void(), boundary)).parse_next(input)
}

/// `Save F1`, `Save: Fighter 1` or `Save NM`: it saves as a character of that class and level.
fn save_as_class(input: &mut &str) -> Parsed<()> {
    let level = || (take_while(0.., [' ', ':']), number, boundary);
    let class = (
        keyword(&LABELS.classes),
        not((space0, signed)),
        opt(level()),
    )
        .void();
    // `D12 W13` goes on to the save against wands.
    let dwarf = (
        keyword(&["d"]),
        level(),
        not((take_while(0.., [' ', ',', '/']), keyword(&["w"]))),
    )
        .void();
    preceded(label(&LABELS.save), alt((class, dwarf))).parse_next(input)
}

/// Once the name is over, a label may also lead into words.
pub fn unused(input: &mut &str) -> Parsed<Item> {
    let other_class = (
        label(&LABELS.save),
        take_while(1..=2, char::is_alphabetic),
        opt(':'),
        number,
    );
    alt((
        alt((
            alt((
                (label(&LABELS.save), label(&["dc"]), number).void(),
                other_class.void(),
                (
                    label(&LABELS.other_ac),
                    number.verify(|ac| *ac >= 5),
                    boundary,
                    not('-'),
                )
                    .void(),
            )),
            (keyword(&LABELS.classes), number, boundary).void(),
            alt((
                // The "special" of `1 weapon or special Damage: 1d8` leads into nothing.
                (
                    keyword(&LABELS.prose),
                    peek((
                        ' ',
                        peek(one_of(char::is_uppercase)),
                        peek(any_label),
                        labelled,
                    )),
                )
                    .void(),
                (label(&LABELS.prose), rest_of_prose).void(),
            )),
            alt((
                (
                    label(&LABELS.morale),
                    keyword(&LABELS.no_morale),
                    not((space0, number)),
                )
                    .void(),
                (label(&LABELS.movement), ahead::rest_of_movement).void(),
                (label(&LABELS.unused), rest_of_stat).void(),
            )),
            (
                label(&LABELS.damage),
                keyword(&LABELS.unused),
                ahead::rest_of_remark,
            )
                .void(),
            (
                keyword(LEADERS),
                take_till(0..SIGHT, (CLAUSE_ENDS, ')', ':')),
                not(':'),
            )
                .void(),
            (
                label(&LABELS.size),
                one_of(char::is_alphabetic),
                boundary,
                rest_of_stat,
            )
                .void(),
            alt((
                (
                    label(ABILITIES),
                    with_alternative,
                    opt((' ', signed, ' ', signed)),
                )
                    .void(),
                (number, ' ', keyword(ABILITIES)).void(),
                (label(&["int", "intelligence"]), alpha1, rest_of_stat).void(),
            )),
            (label(&LABELS.short_abilities), signed).void(),
        ))
        .value(Item::Unused),
        (
            alt((label(&LABELS.attacks), label(&LABELS.attack))),
            peek(alt((
                one_of((char::is_alphabetic, '(')).void(),
                dice.void(),
            ))),
        )
            .value(Item::Preamble),
        terminated(size, alt((clause_end, peek((space0, any_label)).void()))).map(Item::LooseSize),
    ))
    .parse_next(input)
}

/// `+ armor`, whatever label the word may be.
pub fn added_word(input: &mut &str) -> Parsed<()> {
    ('+', space0, alpha1, boundary, not((space0, integer)))
        .void()
        .parse_next(input)
}

/// `Orcs HP lots` has a stat that cannot be read, and `attack dogs` has none.
pub fn opens_with_short_label(text: &str) -> bool {
    let mut short = (
        alt((keyword(&LABELS.hd), keyword(&LABELS.hp), keyword(&["ac"]))),
        alt((eof, " ")),
    );
    short.parse_peek(text).is_ok()
}

/// `Move 30` ends a name, and `Special Guard` does not.
pub fn opens_unused_with_value(text: &str) -> bool {
    begins(text, (label(&LABELS.unused), number))
        || begins(text, (label(&LABELS.prose), not(labelled), number))
}

/// What a book has between a name and its stats, such as `Creature 2`.
pub fn heading(input: &mut &str) -> Parsed<()> {
    let level = (
        label(&["creature"]),
        integer,
        boundary,
        not((space0, any_label)),
    );
    alt((keyword(&LABELS.headings), level.void())).parse_next(input)
}

/// A score for 2d6. The `Morale 14` of another game is left out.
fn morale(input: &mut &str) -> Parsed<Item> {
    let score = number.verify(|score| (2..=12).contains(score));
    delimited(
        (label(&LABELS.morale), opt("- ")),
        score,
        (boundary, not(one_of(['-', '%', '+']))),
    )
    .map(|score| Item::Morale(score.unsigned_abs()))
    .parse_next(input)
}

/// The rest of `HD 7 to 9` or `HP 29/42`.
pub fn further_values(input: &mut &str) -> Parsed<()> {
    let further = (
        alt(((" to", space0).void(), " / ".void(), "/".void())),
        not(labelled),
        number,
        boundary,
    );
    repeat(1.., further).parse_next(input)
}

/// The rest of `HD 2, 4, or 6` or `HD 4d8 plus 3d10`.
pub fn further_hit_dice(input: &mut &str) -> Parsed<()> {
    let listed = repeat::<_, _, (), _, _>(0.., (", ", number, peek(alt((", ", " or ")))));
    let last = (opt(','), " or ", not(labelled), number, boundary);
    alt(((listed, last).void(), (" plus ", dice).void())).parse_next(input)
}

/// The dice of `2d6 orcs`.
pub fn rolled_count(input: &mut &str) -> Parsed<Damage> {
    let names_creatures = |rest: &mut &str| {
        let (words, _) = ahead::words(rest);
        let named = words.first().is_some_and(|word| !is_weapon(word));
        named.then_some(()).ok_or(winnow::error::EmptyError)
    };
    let other = alt((keyword(UNITS), keyword(DRAINED), keyword(&["points"])));
    delimited(not(labelled), dice, (' ', not(other), names_creatures)).parse_next(input)
}

pub fn labelled(input: &mut &str) -> Parsed<Item> {
    let level = opt((space0, '(', take_while(1..=2, char::is_alphanumeric), ')'));
    // What follows a label that leads into its value, and does not trail one.
    let own_value = alt((integer.void(), ':'.void(), keyword(&["as"])));
    let lettered = ('D', digit1, take_while(1..=2, [' ', ',']), 'W', digit1).void();
    let by_category = preceded(
        peek(alt((keyword(&["fort", "fortitude"]), lettered))),
        saves,
    );
    alt((
        hit_dice_in_points,
        save_as_class.value(Item::Unused),
        alt((
            stat(&LABELS.hd, hit_dice),
            delimited(label(&["level"]), hit_dice, boundary),
        ))
        .map(Item::Hd),
        hit_points,
        armour,
        alt((attack, labelled_damage)),
        alt((
            preceded(
                (keyword(&["d"]), one_of([' ', ':']), space0),
                alt((dice, range)),
            ),
            delimited(
                ('D', one_of([' ', ':']), space0),
                damage,
                (
                    boundary,
                    not((
                        space0,
                        alt((keyword(&LABELS.hd), keyword(&LABELS.hp))),
                        clause_end,
                    )),
                ),
            ),
        ))
        .map(Item::Damage),
        alt((
            delimited(label(&LABELS.save), saves, level),
            by_category,
            terminated(
                saves,
                (space1, keyword(&LABELS.save), not((space0, own_value))),
            ),
        ))
        .map(Item::Saves),
        alt((
            stat(&LABELS.initiative, integer).map(Item::Initiative),
            morale,
            preceded(label(&LABELS.count), count).map(Item::Count),
            preceded(label(&LABELS.size), size).map(Item::Size),
        )),
    ))
    .parse_next(input)
}

/// A signed number alone is an attack bonus, and dice alone are damage unless a unit follows.
pub fn bare(input: &mut &str) -> Parsed<Item> {
    let values = alt((
        (bare_dice, space0, keyword(UNITS)).value(Item::Remark),
        (bare_dice, drained).value(Item::Remark),
        alt((bare_dice, mean_and_dice, points)).map(Item::Damage),
        (signed, '%').value(Item::Remark),
        bare_bonus,
        preceded((keyword(&["x"]), space0), count).map(Item::Count),
    ));
    terminated(values, boundary).parse_next(input)
}

/// `2 points`, and not `2 points of Strength`.
pub fn points(input: &mut &str) -> Parsed<Damage> {
    terminated(flat, (not(drained), ' ', keyword(&["point", "points"]))).parse_next(input)
}

pub fn bare_dice(input: &mut &str) -> Parsed<Damage> {
    alt((dice, range)).parse_next(input)
}

pub fn bare_bonus(input: &mut &str) -> Parsed<Item> {
    preceded(not("- "), signed)
        .map(Item::Attack)
        .parse_next(input)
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
    let more = alt((spelled.void(), keyword(&["and"]))).verify(|()| multiple > 1);
    not((
        alt((keyword(VAGUE), keyword(&["and a half", "or"]), more)),
        boundary,
    ))
    .parse_next(input)?;
    Ok(count.saturating_mul(multiple))
}

/// What a count begins with.
pub fn first_number(input: &mut &str) -> Parsed<i64> {
    let figure =
        (opt('-'), count).map(|(minus, count)| if minus.is_some() { -count } else { count });
    let figure = delimited(not(labelled), figure, opt((space0, keyword(&["x"]))));
    let number = alt((
        figure,
        spelled,
        keyword(&["half a dozen", "a half dozen", "a half-dozen", "half dozen"]).value(6),
        keyword(&["a", "an"]).value(1),
    ));
    terminated(number, peek(alt((space1, eof)))).parse_next(input)
}
