//! Looking along a stat line without reading it: where a remark ends, and what lies ahead.

use std::ops::Range;

use winnow::ascii::{alpha1, digit1, space0};
use winnow::combinator::{alt, not, opt, peek};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::items::{
    CLAUSE_ENDS, Item, any_label, armour_die, bare, clause_end, labelled, unused_label,
};
use super::labels::LABELS;
use super::values::{Parsed, boundary, dice, keyword, range};
use super::vocabulary::ABILITIES;

/// What goes on with a stat after a comma, as in `MV 20', fly 70'`.
const SEQUELS: &[&str] = &["fly", "fl", "swim", "sw", "climb", "burrow", "wild", "lair"];

/// The most characters between `Melee` and its bonus.
const MOST_STRIKE_NAME: usize = 50;

/// How many bytes a search for the end of a bracket or clause covers. Such a search can start at
/// every word, so without a limit a long paste would take quadratic time.
pub const SIGHT: usize = 500;

/// As much of the start of `text` as a search covers.
pub fn in_sight(text: &str) -> &str {
    &text[..text.floor_char_boundary(SIGHT)]
}

/// Whether `text` ends with `ending`, in any letter case.
pub fn ends_with(text: &str, ending: &str) -> bool {
    let last = text.get(text.len().saturating_sub(ending.len())..);
    last.is_some_and(|last| last.eq_ignore_ascii_case(ending))
}

pub fn begins<'a, T>(text: &'a str, mut parser: impl Parser<&'a str, T, EmptyError>) -> bool {
    parser.parse_peek(text).is_ok()
}

/// The few plain words before the next label or number, and the text after them.
pub fn words(text: &str) -> (Vec<&str>, &str) {
    const MOST: usize = 6;
    let (mut words, mut rest) = (Vec::new(), text.trim_start_matches(' '));
    while words.len() < MOST && rest.starts_with(char::is_alphabetic) && !begins(rest, any_label) {
        let after = rest.trim_start_matches(|letter: char| letter.is_alphabetic() || letter == '-');
        if begins(after, digit1) {
            break;
        }
        words.push(&rest[..rest.len() - after.len()]);
        rest = after.trim_start_matches(' ');
    }
    (words, rest)
}

/// `1d6` or `(1-6)`.
pub fn begins_with_dice(text: &str) -> bool {
    begins(text, (take_while(0.., [' ', '(']), alt((dice, range))))
}

/// What stands between the round bracket that opens `text` and its partner.
pub fn bracketed(text: &str) -> Option<&str> {
    let (inside, mut depth) = (text.strip_prefix('(')?, 1);
    let end = in_sight(inside).find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    Some(&inside[..end])
}

/// Every labelled stat in any text, with its place.
pub fn stats(text: &str) -> Vec<(Range<usize>, Item)> {
    let mut found: Vec<(Range<usize>, Item)> = Vec::new();
    for at in word_starts(text) {
        if found.last().is_none_or(|(place, _)| place.end <= at)
            && let Ok((rest, item)) = labelled.parse_peek(&text[at..])
        {
            found.push((at..text.len() - rest.len(), item));
        }
    }
    found
}

/// Whether a text has, beside a creature's defences, the other stats that a book prints.
pub fn is_from_book(text: &str) -> bool {
    let stats = stats(text);
    let has = |is: fn(&Item) -> bool| usize::from(stats.iter().any(|(_, item)| is(item)));
    let has_armour_die = word_starts(text).any(|at| begins(&text[at..], armour_die));
    let defences = has(Item::is_armour_class).max(has_armour_die.into())
        + has(|item| matches!(item, Item::Hd(_) | Item::Hp(..)));
    let is_other = |at: &usize| begins(&text[*at..], alt((unused_label, keyword(ABILITIES))));
    defences > 0 && defences + word_starts(text).filter(is_other).take(2).count() >= 3
}

pub fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let places = text.char_indices().map(|(at, _)| at);
    places.filter(|at| !text[..*at].ends_with(char::is_alphanumeric))
}

/// `AC 12`, and not `12 AC`.
pub fn begins_with_label(text: &str) -> bool {
    begins(
        text,
        (peek(alt((any_label, keyword(&LABELS.openers)))), labelled),
    )
}

/// Where a block's line such as `Melee claw +9` begins. What stands before it is its defences.
pub fn first_strike(text: &str) -> Option<usize> {
    text.match_indices("Melee ").map(|(at, _)| at).find(|at| {
        let name = (
            take_till(0..MOST_STRIKE_NAME, (CLAUSE_ENDS, ['+', '.', ':'])),
            '+',
        );
        begins(&text[*at..], (labelled, name))
    })
}

/// Whether the next label is a table's `Damage:`.
pub fn reaches_damage_field(text: &str) -> bool {
    const MOST_WORDS: usize = 30;
    let mut rests = word_starts(text).take(MOST_WORDS).map(|at| &text[at..]);
    let field = rests.find(|rest| begins(rest, (any_label, ':')));
    field.is_some_and(|rest| begins(rest, (keyword(&LABELS.damage), ':')))
}

/// Whether a block is one of AD&D, whose morale is not for 2d6.
pub fn is_advanced(text: &str) -> bool {
    let has = |labels| word_starts(text).any(|at| begins(&text[at..], keyword(labels)));
    let has_stat = |is: fn(&str, &Item) -> bool| {
        (stats(text).iter()).any(|(place, item)| is(&text[place.start..], item))
    };
    let in_feet = (
        keyword(&LABELS.movement),
        take_while(0.., [' ', ':']),
        digit1,
        one_of(['\'', '’']),
    );
    let mut in_feet = in_feet.void();
    has(&LABELS.advanced[..])
        && has_stat(|_, item| matches!(item, Item::Thac0(_, None)))
        && !has_stat(|typed, _| begins(typed, keyword(&LABELS.save)))
        && !word_starts(text).any(|at| in_feet.parse_peek(&text[at..]).is_ok())
}

/// Up to the dice of `MV 60' (20') 1d6`, or else as [`rest_of_stat`].
pub fn rest_of_movement(input: &mut &str) -> Parsed<()> {
    if begins_with_label(input) {
        return Ok(());
    }
    let text = *input;
    skip(input, |mark, rest| {
        let before = &text[..text.len() - rest.len() - mark.len_utf8()];
        let follows_rate =
            before.ends_with(|last: char| last.is_ascii_digit() || ")'’".contains(last));
        let damage = (
            not(range),
            bare.verify(|item| matches!(item, Item::Damage(_))),
        );
        let is_next =
            mark == ' ' && (begins(rest, unused_label) || (follows_rate && begins(rest, damage)));
        is_next || ends_stat(mark, rest)
    })
}

/// Up to the end of the clause, or to the next stat as in `MV 30 AC 12`.
pub fn rest_of_stat(input: &mut &str) -> Parsed<()> {
    if begins_with_label(input) {
        return Ok(());
    }
    skip(input, ends_stat)
}

fn ends_stat(mark: char, rest: &str) -> bool {
    match mark {
        ',' => {
            let figures = || take_while(3, '0'..='9');
            let with_unit = (not(labelled), not(dice), figures(), alpha1).void();
            let thousands = alt(((figures(), boundary).void(), with_unit));
            !begins(rest, alt((thousands, (space0, keyword(SEQUELS)).void())))
        }
        // In `fly 30 AC 12` the stat begins at its label, and not at the 30.
        ' ' => {
            let after = rest.split_once(' ').map_or("", |(_, after)| after);
            let is_claimed = begins_with_label(after) || begins(after, unused_label);
            begins_with_label(rest) || (begins(rest, labelled) && !is_claimed)
        }
        _ => CLAUSE_ENDS.contains(&mark),
    }
}

/// Up to the end of the clause or the next label. The `1 hp` of `+ drains 1 hp` is no stat.
pub fn rest_of_remark(input: &mut &str) -> Parsed<()> {
    skip(input, |mark, rest| {
        CLAUSE_ENDS.contains(&mark) || (mark == ' ' && begins_with_label(rest))
    })
}

/// A list such as that after `Special:`, whose numbers are no stats. It runs on past commas.
pub fn rest_of_prose(input: &mut &str) -> Parsed<()> {
    skip(input, |mark, rest| match mark {
        ',' => {
            let next = rest.trim_start();
            begins_with_label(next)
                || begins(next, unused_label)
                || begins(
                    next,
                    (
                        alt((labelled, bare.verify(Item::is_of_attack))),
                        opt('.'),
                        clause_end,
                    ),
                )
        }
        ' ' => rest.starts_with(char::is_uppercase) && begins_with_label(rest),
        _ => CLAUSE_ENDS.contains(&mark),
    })
}

/// Passes brackets whole, and stops at the first mark outside them that `ends` the stretch.
fn skip(input: &mut &str, ends: impl Fn(char, &str) -> bool) -> Parsed<()> {
    let (mut depth, mut opened) = (0, 0);
    let end = input.char_indices().find(|&(at, letter)| {
        if depth == 0 {
            opened = at;
        }
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        depth < 0
            || at - opened > SIGHT
            || (depth == 0 && ends(letter, &input[at + letter.len_utf8()..]))
    });
    let end = end.map_or(input.len(), |(at, _)| at);
    // A bracket that is never closed hides nothing after it.
    *input = &input[if depth > 0 { opened } else { end }..];
    Ok(())
}

/// What an attack does besides its damage: `+ poison`, `plus 1d6 acid` or `+ 5% chance of disease`.
pub fn rider(input: &mut &str) -> Parsed<()> {
    let added = alt((
        one_of((' ', char::is_alphabetic)).void(),
        dice.void(),
        (digit1, '%').void(),
    ));
    let lead = alt((('+', peek(added)).void(), keyword(&["plus", "then"])));
    (lead, space0, rest_of_remark).void().parse_next(input)
}
