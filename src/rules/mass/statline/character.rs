//! What a character's sheet holds beside its stats: a class, ability scores, coins and the like.

use std::ops::Range;

use winnow::ascii::{alpha0, digit1, space0};
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, repeat, separated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::ahead::{self, begins};
use super::items::{self, Item, any_label, clause_end, label, labelled};
use super::labels::LABELS;
use super::values::{Parsed, boundary, dice, keyword, number, signed};
use super::vocabulary::{ABILITIES, DRAINED, is_among};

/// The text without what would be taken for a stat or an attack and is neither, and those pieces.
pub fn without_asides(text: &str) -> (String, Vec<&str>) {
    let has_full_health = ahead::stats(text).iter().any(|(place, item)| {
        let before = text[..place.start].trim_end();
        let mut others = LABELS.current.iter().chain(&LABELS.temporary);
        matches!(item, Item::Hp(..)) && !others.any(|word| ahead::ends_with(before, word))
    });
    let mut places: Vec<Range<usize>> = Vec::new();
    let (mut done, mut has_level) = (0, false);
    // After dice with no bonus to hit in their clause, a difficulty is that attack's own.
    let (mut follows_dice, mut follows_bonus) = (false, false);
    for at in ahead::word_starts(text) {
        let rest = &text[at..];
        if text[..at].ends_with(items::CLAUSE_ENDS) {
            (follows_dice, follows_bonus) = (false, false);
        }
        follows_bonus |= !follows_dice && begins(rest, signed);
        if at < done {
            continue;
        }
        let aside = alt((
            class_before_stats,
            ability_and_modifier,
            scores_by_initial,
            health(&LABELS.temporary),
            health(&LABELS.current).verify(|()| has_full_health),
            spell_difficulty
                .void()
                .verify(|()| !follows_dice || follows_bonus),
            mixed_hit_dice,
        ))
        .parse_peek(rest);
        let (after, is_aside) = if let Ok((after, ())) = aside {
            (after, true)
        } else if let Ok((after, item)) = labelled.parse_peek(rest) {
            // A sheet gives both a level and hit dice, and its spells have levels too.
            let is_level = matches!(item, Item::Hd(_));
            (after, is_level && std::mem::replace(&mut has_level, true))
        } else {
            follows_dice |= begins(rest, dice);
            continue;
        };
        done = text.len() - after.len();
        match places.last_mut() {
            _ if !is_aside => {}
            Some(last) if text[last.end..at].trim().is_empty() => last.end = done,
            _ => places.push(at..done),
        }
    }
    let (mut kept, mut from) = (String::new(), 0);
    for place in &places {
        kept.extend([&text[from..place.start], ","]);
        from = place.end;
    }
    let asides = places.into_iter().map(|place| &text[place]);
    (kept + &text[from..], asides.collect())
}

/// The `Monk 5` of `Monk 5 HP 30 AC 15`. In `Monk 30 HP 15 AC` each number stands before its label.
fn class_before_stats(input: &mut &str) -> Parsed<()> {
    let class = alt((keyword(&LABELS.classes), keyword(&LABELS.character_classes)));
    let leading = (any_label, take_while(1.., [' ', ':']), number, boundary);
    let stats = repeat::<_, _, (), _, _>(1.., (' ', peek(leading), labelled));
    let trailing = (
        ' ',
        any_label,
        not((take_while(0.., [' ', ':']), alt((signed, number)))),
    );
    (class, ' ', number, peek((stats, not(trailing))))
        .void()
        .parse_next(input)
}

/// `STR 16 +3` or `STR 16/+3`, whose modifier is no attack bonus.
fn ability_and_modifier(input: &mut &str) -> Parsed<()> {
    let ability = || alt((keyword(ABILITIES), keyword(DRAINED)));
    let gap = || take_while(1..=3, [' ', ':', '/', '\n']);
    let modifier = || alt((signed, '0'.value(0)));
    let values = alt((
        (number, gap(), modifier()).void(),
        (signed, gap(), number).void(),
    ));
    let ends = alt((clause_end, (' ', alt((ability(), any_label))).void()));
    (ability(), gap(), values, peek(ends))
        .void()
        .parse_next(input)
}

/// `S 9 I 12 W 8 D 16`, whose `D 16` is no damage.
fn scores_by_initial(input: &mut &str) -> Parsed<()> {
    const FEWEST: usize = 4;
    let score = (label(&LABELS.short_abilities), number, boundary);
    separated(FEWEST.., score, (opt(','), ' ')).parse_next(input)
}

/// `Temp HP 5`, or the same field left blank.
fn health(kinds: &'static [String]) -> impl FnMut(&mut &str) -> Parsed<()> {
    move |input| {
        (label(kinds), label(&LABELS.hp), opt((number, boundary)))
            .void()
            .parse_next(input)
    }
}

/// `Spell save DC 15`.
pub fn spell_difficulty(input: &mut &str) -> Parsed<i32> {
    delimited(label(&LABELS.spell_difficulty), number, boundary).parse_next(input)
}

/// `Hit Dice 3d10 + 2d8`, of a character with several classes.
fn mixed_hit_dice(input: &mut &str) -> Parsed<()> {
    let further = (space0, one_of(['+', '/']), space0, dice);
    preceded((label(&LABELS.hd), dice), repeat(1.., further)).parse_next(input)
}

/// The rest of `23,000` or `1,000gp`.
pub fn thousands(input: &mut &str) -> Parsed<()> {
    let group = (
        ',',
        not(labelled),
        take_while(3, '0'..='9'),
        alpha0,
        boundary,
    );
    repeat(0.., group).parse_next(input)
}

/// Whether a number or label that is part of no stat can be left out, as that of `Ki 5` can. It
/// cannot if it may be a stat with a slip in it. `follows_words` says that what stands just before
/// it is left out too.
pub fn is_harmless(text: &str, place: Range<usize>, follows_words: bool) -> bool {
    let (before, word, after) = (
        &text[..place.start],
        &text[place.clone()],
        &text[place.end..],
    );
    if !word.contains(|letter: char| letter.is_ascii_digit()) {
        return !items::opens_with_short_label(word)
            && !begins(&text[place.start..], keyword(&LABELS.hp));
    }
    let has_die = word
        .match_indices(['d', 'D'])
        .any(|(at, _)| begins(&word[at + 1..], digit1));
    let before = before.trim_end_matches([' ', ':', '=', '\n']);
    let phrase = before
        .rsplit(|letter: char| !letter.is_alphabetic() && letter != ' ')
        .next();
    let phrase = phrase.unwrap_or_default().trim();
    let last_words = phrase
        .rmatch_indices(' ')
        .take(2)
        .map(|(at, _)| &phrase[at + 1..]);
    let own = word.trim_matches(|letter: char| !letter.is_alphabetic());
    let next = ahead::words(after).0.first().copied().unwrap_or_default();
    let mut names = last_words
        .chain([phrase, own, next])
        .filter(|name| !name.is_empty())
        .peekable();
    !has_die && (follows_words || names.peek().is_some()) && !names.any(resembles_label)
}

/// Whether a word is at most one slip from the label of a stat that a fight needs.
fn resembles_label(word: &str) -> bool {
    let word = word.to_lowercase();
    let needed = [&LABELS.hp, &LABELS.ac, &LABELS.thac0, &LABELS.initiative];
    let is_near = |label: &String| {
        label.len().abs_diff(word.len()) <= 1 && strsim::osa_distance(label, &word) <= 1
    };
    word.len() > 1
        && !is_among(&word, &LABELS.not_misspelt)
        && needed.into_iter().flatten().any(is_near)
}
