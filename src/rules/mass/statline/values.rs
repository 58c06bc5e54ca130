//! The values in a stat line, as games write them. Each parser takes text that is already tidy.

use std::str::FromStr;

use strum::VariantArray;
use winnow::ascii::{Caseless, alpha1, digit1, space0, space1};
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, repeat, separated, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::ahead::begins;
use super::tidy;
use super::vocabulary::{ABILITIES, CONDITIONS, UNITS, is_ability, is_weapon};
use crate::mass::{
    Damage, HitDice, MAX_BONUS, MAX_HIT_DICE, MAX_HP, MassError, Save, Saves, Size, in_range,
};
use tercio_text::clip;

pub type Parsed<T> = winnow::Result<T, winnow::error::EmptyError>;

/// A bare save above this is the number to roll, as no game has so low a target or so high a bonus.
const HIGHEST_BARE_BONUS: i32 = 5;

/// The end of a word or number.
pub fn boundary(input: &mut &str) -> Parsed<()> {
    not(one_of(char::is_alphanumeric)).parse_next(input)
}

/// The longest of `spellings` that stands here as whole words. A number may follow at once.
pub fn keyword<'a>(
    spellings: &'static [impl AsRef<str>],
) -> impl FnMut(&mut &'a str) -> Parsed<()> {
    move |input| {
        // Every list is tried at every word, and the first letter rules out most spellings.
        let first = input.as_bytes().first().map(u8::to_ascii_lowercase);
        let first = first.ok_or(winnow::error::EmptyError)?;
        let mut longest = None;
        for spelling in spellings {
            let spelling = spelling.as_ref();
            if let [initial, ..] = spelling.as_bytes()
                && initial.to_ascii_lowercase() == first
                && let Some((head, rest)) = input.split_at_checked(spelling.len())
                && head.eq_ignore_ascii_case(spelling)
                && !rest.starts_with(char::is_alphabetic)
            {
                longest = longest.max(Some(spelling.len()));
            }
        }
        *input = &input[longest.ok_or(winnow::error::EmptyError)?..];
        Ok(())
    }
}

/// A number too large for `i32` reads as the largest, so that a range check refuses it.
pub fn number(input: &mut &str) -> Parsed<i32> {
    digit1
        .map(|digits: &str| digits.parse().unwrap_or(i32::MAX))
        .parse_next(input)
}

/// `1000`, `1,000` or `1 000`.
pub fn count(input: &mut &str) -> Parsed<i64> {
    let group = (
        one_of([',', ' ', '.']),
        take_while(3, '0'..='9'),
        boundary,
        not((space0, keyword(&["hd", "hp"]))),
    );
    let digits = (digit1, repeat::<_, _, (), _, _>(0.., group)).take();
    digits
        .map(|text: &str| {
            text.replace([',', ' ', '.'], "")
                .parse()
                .unwrap_or(i64::MAX)
        })
        .parse_next(input)
}

pub fn signed(input: &mut &str) -> Parsed<i32> {
    (one_of(['+', '-']), space0, number)
        .map(|(sign, _, number)| if sign == '-' { -number } else { number })
        .parse_next(input)
}

pub fn integer(input: &mut &str) -> Parsed<i32> {
    alt((signed, number)).parse_next(input)
}

/// The `+1` of `2d6+1` or `2d6 + 1`, but not of `1d6 +1 Sword`, `1d6+1d4` or `1d6 + 1 round`.
fn bonus(input: &mut &str) -> Parsed<i32> {
    let other_meaning = alt((
        keyword(UNITS),
        keyword(ABILITIES),
        keyword(CONDITIONS),
        keyword(&["to hit", "/round", "-in-"]),
    ));
    let spaced = delimited(
        (space1, peek((one_of(['+', '-']), space1))),
        signed,
        not((space0, not(Caseless("% in lair")), other_meaning)),
    );
    let goes_on = alt(('%'.void(), (Caseless("d"), digit1).void()));
    opt(terminated(alt((signed, spaced)), not(goes_on)))
        .map(|bonus| bonus.unwrap_or(0))
        .parse_next(input)
}

/// `d6`, `2d6` or `2d6+1`.
pub fn dice(input: &mut &str) -> Parsed<Damage> {
    let parts = (opt(number), Caseless("d"), number, bonus);
    parts
        .map(|(dice, _, sides, bonus)| Damage {
            dice: dice.unwrap_or(1).unsigned_abs(),
            sides: sides.unsigned_abs(),
            bonus,
        })
        .parse_next(input)
}

/// `1-6` is 1d6, `2-8` is 2d4 and `2-7` is 1d6+1.
pub fn range(input: &mut &str) -> Parsed<Damage> {
    let ends = (number, '-', number).verify(|(low, _, high)| 0 < *low && low < high);
    let as_dice = |(low, _, high): (i32, char, i32)| match high % low {
        0 => Damage {
            dice: low.unsigned_abs(),
            sides: (high / low).unsigned_abs(),
            bonus: 0,
        },
        _ => Damage {
            dice: 1,
            sides: (high - low + 1).unsigned_abs(),
            bonus: low - 1,
        },
    };
    let with_bonus = |(dice, more): (Damage, i32)| Damage {
        bonus: dice.bonus.saturating_add(more),
        ..dice
    };
    (ends.map(as_dice), bonus).map(with_bonus).parse_next(input)
}

pub fn flat(input: &mut &str) -> Parsed<Damage> {
    let points = number.map(|points| Damage {
        dice: points.unsigned_abs(),
        sides: 1,
        bonus: 0,
    });
    terminated(points, boundary).parse_next(input)
}

pub fn damage(input: &mut &str) -> Parsed<Damage> {
    alt((dice, range, flat)).parse_next(input)
}

/// The dice of `7 (2d6)`.
pub fn mean_and_dice(input: &mut &str) -> Parsed<Damage> {
    delimited((number, space0, '('), dice, ')').parse_next(input)
}

/// `3`, `3+1`, `1-1`, `1/2`, `1 1/2`, `2.5` or `2d8+2`.
pub fn hit_dice(input: &mut &str) -> Parsed<HitDice> {
    let fraction = || {
        // `LV 6/9` gives two levels.
        (
            number.verify(|above| *above <= 3),
            '/',
            number.verify(|below| *below > 0),
        )
            .map(|(above, _, below)| f64::from(above) / f64::from(below))
    };
    let mixed = (number, ' ', fraction()).map(|(whole, _, part)| f64::from(whole) + part);
    let decimal = (opt(digit1), '.', digit1).take().parse_to::<f64>();
    let amount = alt((mixed, fraction(), decimal, number.map(f64::from)));
    // The die of `1/4 d8 (1 hp)` stands apart.
    let apart = delimited(" d", number, peek((" (", number, " hp")));
    let sides = opt(alt((preceded(Caseless("d"), number), apart)));
    let counted = (amount, sides, bonus)
        .map(|(amount, sides, bonus)| (amount, sides.map(i32::unsigned_abs), bonus));
    let rolled = dice.map(|dice| (f64::from(dice.dice), Some(dice.sides), dice.bonus));
    let build = |(amount, sides, bonus): (f64, _, _)| HitDice {
        hundredths: (amount * 100.0).round() as u32,
        sides,
        bonus,
    };
    alt((counted, rolled)).map(build).parse_next(input)
}

/// A number, and its other form where brackets give one, as in `7 [12]`.
pub fn with_alternative(input: &mut &str) -> Parsed<(i32, Option<i32>)> {
    let bracketed = alt((delimited('[', integer, ']'), delimited('(', integer, ')')));
    (integer, opt(preceded(space0, bracketed))).parse_next(input)
}

/// An armour class or THAC0, and its ascending form where that follows. In `AC 5 (7)` the second
/// number is another armour class, as the two are not one scale's ends.
pub fn in_both_forms(input: &mut &str) -> Parsed<(i32, Option<i32>)> {
    let adds_up = |(one, other): &(i32, Option<i32>)| {
        other.is_some_and(|other| (19..=21).contains(&one.saturating_add(other)))
    };
    let alone = integer.map(|number| (number, None));
    alt((with_alternative.verify(adds_up), alone)).parse_next(input)
}

pub fn size(input: &mut &str) -> Parsed<Size> {
    alpha1.verify_map(size_named).parse_next(input)
}

pub fn size_named(word: &str) -> Option<Size> {
    Size::VARIANTS
        .iter()
        .copied()
        .find(|size| size.name().eq_ignore_ascii_case(word))
}

fn save(input: &mut &str) -> Parsed<Save> {
    let bare = terminated(number, opt('+')).map(|number| {
        if number > HIGHEST_BARE_BONUS {
            Save::Target(number)
        } else {
            Save::Bonus(number)
        }
    });
    let target = terminated(number, " or more").map(Save::Target);
    alt((signed.map(Save::Bonus), target, bare)).parse_next(input)
}

/// The saves of the oldest games, in their usual order.
const CLASSIC_SAVES: [&str; 5] = ["death", "wands", "paralysis", "breath", "spells"];

/// `12/13/14/15/16`.
fn classic_saves(input: &mut &str) -> Parsed<Saves> {
    let targets: Vec<_> =
        separated(CLASSIC_SAVES.len(), number.map(Save::Target), '/').parse_next(input)?;
    Ok(Saves {
        usual: None,
        ready: CLASSIC_SAVES
            .map(str::to_owned)
            .into_iter()
            .zip(targets)
            .collect(),
    })
}

fn threat(input: &mut &str) -> Parsed<String> {
    let word = take_while(1..=20, char::is_alphabetic).map(str::to_lowercase);
    let in_full = |word: String| {
        let initials = CLASSIC_SAVES.map(|full| (&full[..1], full));
        initials
            .into_iter()
            .chain([("fort", "fortitude"), ("ref", "reflex")])
            .find(|(short, _)| *short == word)
            .map_or(word, |(_, full)| full.to_owned())
    };
    let word = word.verify(|word: &String| {
        ["breath", "spell", "spells", "gaze"].contains(&word.as_str()) || !is_weapon(word)
    });
    let reserved = alt((
        super::items::any_label,
        keyword(CONDITIONS),
        keyword(&["dc"]),
    ));
    preceded(not(reserved), word.map(in_full)).parse_next(input)
}

/// `+1`, `14`, `+2, fire +4`, `+4 vs fire`, `Fort +1, Ref +0` or `D12 W13 P14 B15 S16`.
pub fn saves(input: &mut &str) -> Parsed<Saves> {
    // More than a line may have, so that too many are refused by their number.
    const MOST_READ: usize = 16;
    let is_lettered = begins(input, (one_of(['D', 'd']), digit1));
    let is_by_ability = begins(input, keyword(ABILITIES));
    // The `STR 12` after a list of other saves is a score, as is the `Gold 30` after lettered ones.
    let is_no_save = |word: &&str| is_lettered || (!is_by_ability && is_ability(word));
    let score = (
        alpha1.verify(is_no_save),
        take_while(1.., [' ', ':']),
        number,
        not(" or more"),
    );
    let versus = || (keyword(&["vs", "vs.", "v", "against"]), space0);
    let named = || {
        let threat_first = (
            opt(versus()),
            threat,
            space0,
            opt(':'),
            space0,
            save,
            boundary,
        )
            .map(|(_, threat, _, _, _, save, _)| (threat, save));
        // `F1` is "as a fighter of level 1", and `+1 Sword` after a save is an attack.
        let threat_first =
            threat_first.verify(|(threat, _): &(String, Save)| threat.chars().count() > 1);
        let threat_last =
            (save, space1, versus(), threat).map(|(save, _, _, threat)| (threat, save));
        // The numbers of `D4 W5 P6 B5 S8` are to be rolled, however low.
        let lettered = (
            peek((one_of(['D', 'W', 'P', 'B', 'S']), digit1)),
            threat,
            number,
        )
            .map(|(_, threat, target)| (threat, Save::Target(target)));
        terminated(
            alt((lettered, threat_last, threat_first)),
            not((space0, opt('('), dice)),
        )
    };
    let first = alt((
        named().map(|entry| (None, Some(entry))),
        terminated(save, boundary).map(|usual| (Some(usual), None)),
    ));
    let more = repeat(
        0..MOST_READ,
        preceded((take_while(1.., [',', ' ', '/']), not(score)), named()),
    );
    let build = |((usual, entry), more): ((_, Option<_>), Vec<_>)| Saves {
        usual,
        ready: entry.into_iter().chain(more).collect(),
    };
    alt((classic_saves, (first, more).map(build))).parse_next(input)
}

pub fn check_hit_dice(hd: HitDice) -> Result<HitDice, MassError> {
    in_range("Hit dice", hd.hundredths.div_ceil(100), 1, MAX_HIT_DICE)?;
    check_damage(Damage {
        dice: 1,
        sides: hd.sides.unwrap_or(1),
        bonus: 0,
    })?;
    let most = MAX_HP as i32;
    in_range("The bonus to hit dice", hd.bonus, -most, most).map(|_| hd)
}

pub fn check_damage(damage: Damage) -> Result<Damage, MassError> {
    in_range("The number of damage dice", damage.dice, 1, 100)?;
    in_range("A die's sides", damage.sides, 1, 100)?;
    in_range("A bonus", damage.bonus, -MAX_BONUS, MAX_BONUS).map(|_| damage)
}

fn whole<T>(
    text: &str,
    parser: fn(&mut &str) -> Parsed<T>,
    what: &'static str,
    example: &'static str,
) -> Result<T, MassError> {
    let tidy = tidy(text);
    let mut input = tidy.trim();
    let value = parser(&mut input).ok().filter(|_| input.is_empty());
    value.ok_or_else(|| MassError::Misread {
        text: clip(text, 60),
        what,
        example,
    })
}

impl FromStr for HitDice {
    type Err = MassError;

    fn from_str(text: &str) -> Result<Self, MassError> {
        let labelled = |input: &mut &str| {
            terminated(hit_dice, opt((space0, Caseless("hd")))).parse_next(input)
        };
        check_hit_dice(whole(text, labelled, "hit dice", "3, 1/2, 2+1 or 2d6")?)
    }
}

impl FromStr for Damage {
    type Err = MassError;

    fn from_str(text: &str) -> Result<Self, MassError> {
        check_damage(whole(text, damage, "damage", "1d6, 2d4+1 or 1-8")?)
    }
}

impl FromStr for Saves {
    type Err = MassError;

    fn from_str(text: &str) -> Result<Self, MassError> {
        whole(text, saves, "a save", "+1, 14, or +2, fire +4")
    }
}
