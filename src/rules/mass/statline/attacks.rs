//! A character's attacks, each with its name. A group makes only its first.

use std::ops::Range;

use itertools::Itertools;
use winnow::ascii::{alpha1, space0};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::ahead::{self, SIGHT, begins};
use super::items::{self, CLAUSE_ENDS, Item};
use super::left_out::balanced;
use super::reader::{self, Source};
use super::values::{Parsed, boundary, dice, keyword, number, signed};
use super::vocabulary::{ABILITIES, UNITS, is_among, is_weapon};
use super::{Armour, StatLine, attack_name, block, character, tidy};
use crate::mass::{MassError, NamedAttack};

/// The most terms that are added to an attack's first dice.
const MOST_TERMS: usize = 40;

/// An attack as it was written.
struct WrittenAttack {
    name: String,
    bonus: Option<i32>,
    damage: String,
    difficulty: Option<i32>,
}

impl StatLine {
    /// One character's stats, and their attacks. The stats hold no attack of their own.
    pub fn read_character(
        text: &str,
        armour: Armour,
    ) -> Result<(Self, Vec<NamedAttack>), MassError> {
        let text = tidy(text);
        let actions = actions(&text);
        let (mut line, written) = if actions.is_empty() {
            read_sheet(&text, armour)?
        } else {
            let mut line = Self::read(&text, armour)?;
            // Each action has its own bonus.
            line.stats.attack = None;
            (line, actions)
        };
        let usual = line.stats.attack.take();
        let unnamed = line.stats.damage.take().filter(|_| written.is_empty());
        let unnamed = unnamed.map(|damage| WrittenAttack {
            name: String::new(),
            bonus: None,
            damage: damage.to_string(),
            difficulty: None,
        });
        if let Some(bonus) =
            usual.filter(|_| unnamed.is_none() && written.iter().all(|one| one.bonus.is_some()))
        {
            line.remarks.leave_out(&format!("{bonus:+} to hit"));
        }
        let attack = |one: WrittenAttack| {
            let unreadable = |_| MassError::Unreadable(one.damage.clone());
            let damage = one.damage.parse().map_err(unreadable)?;
            NamedAttack::written(&one.name, one.bonus.or(usual), damage, one.difficulty)
        };
        let attacks = written
            .into_iter()
            .chain(unnamed)
            .map(attack)
            .try_collect()?;
        line.stats.size = None;
        Ok((line, attacks))
    }
}

/// The stats and attacks of a character who is not given as a 5e block.
fn read_sheet(text: &str, armour: Armour) -> Result<(StatLine, Vec<WrittenAttack>), MassError> {
    let source = Source {
        is_from_book: ahead::is_from_book(text),
        is_character: true,
    };
    let text = in_clauses(text);
    let (kept, asides) = character::without_asides(&text);
    let for_spells = find(&text, character::spell_difficulty).map(|(_, dc)| dc);
    let (rest, written, notes) = without_attacks(&kept, for_spells);
    // Whatever opens the text is no name and no count, as the name has been given.
    let mut line = reader::read(format!("Character: {rest}").trim(), armour, None, source)?;
    if let Some(damage) = line.stats.damage.filter(|_| !written.is_empty()) {
        line.remarks.leave_out(&format!("{damage} damage"));
    }
    let is_used = |aside: &&str| {
        character::spell_difficulty
            .parse(aside)
            .is_ok_and(|dc| written.iter().any(|one| one.difficulty == Some(dc)))
    };
    let asides = asides.into_iter().filter(|aside| !is_used(aside));
    for piece in asides.chain(notes.iter().map(String::as_str)) {
        line.remarks.leave_out(piece);
    }
    Ok((line, written))
}

/// The first place in `text` at which `parser` reads something, and what it reads.
fn find<T>(text: &str, mut parser: fn(&mut &str) -> Parsed<T>) -> Option<(Range<usize>, T)> {
    ahead::word_starts(text).find_map(|at| {
        let (rest, found) = parser.parse_peek(&text[at..]).ok()?;
        Some((at..text.len() - rest.len(), found))
    })
}

/// Every attack of a 5e block.
fn actions(mut text: &str) -> Vec<WrittenAttack> {
    let mut all = Vec::new();
    while let Some(action) = block::first_action(text) {
        let sentences = action.before.rsplit(['.', '\n']).map(str::trim);
        let title = sentences.skip(1).find(|sentence| !sentence.is_empty());
        let title = title.unwrap_or_default();
        let title = title
            .split('(')
            .rev()
            .nth(1)
            .filter(|_| title.ends_with(')'))
            .unwrap_or(title);
        let name = title
            .rsplit(')')
            .next()
            .and_then(|it| it.rsplit("Actions").next());
        all.push(WrittenAttack {
            name: name.unwrap_or_default().trim().to_owned(),
            bonus: Some(action.bonus),
            damage: action.damage.to_string(),
            difficulty: None,
        });
        text = action.after;
    }
    all
}

/// The text with each sentence as a clause, and each `d20+5` as its bonus.
fn in_clauses(text: &str) -> String {
    let word = |word: &str| {
        let is_shortened = ["no.", "vs.", "ft."].contains(&word.to_lowercase().as_str());
        match word.strip_suffix('.').filter(|_| !is_shortened) {
            Some(last) => format!("{last};"),
            None => word.to_owned(),
        }
    };
    let text = text.split(' ').map(word).join(" ");
    let (mut kept, mut done) = (String::new(), 0);
    for at in ahead::word_starts(&text) {
        if at >= done {
            kept += &text[done..at];
            done = at + d20_before_bonus(&text[at..]);
        }
    }
    kept + &text[done..]
}

/// The length of the `1d20` that opens `1d20+5`, or else 0.
fn d20_before_bonus(text: &str) -> usize {
    let mut d20 = (opt('1'), one_of(['d', 'D']), "20", space0, peek(signed));
    let rest = d20.parse_peek(text).map_or(text, |(rest, _)| rest);
    text.len() - rest.len()
}

/// The text without its attacks, those, and what they say that plays no part. `for_spells` is the
/// difficulty of a save that gives none.
fn without_attacks(
    text: &str,
    for_spells: Option<i32>,
) -> (String, Vec<WrittenAttack>, Vec<String>) {
    let is_defence = |(place, item): &(Range<usize>, Item)| {
        let is_difficulty = ahead::ends_with(&text[..place.start], "dc ");
        !item.is_of_attack() && !is_difficulty && !is_healed(text, place.start)
    };
    let stats = ahead::stats(text).into_iter().filter(is_defence);
    let stats = stats.map(|(place, _)| place).collect_vec();
    let (mut rest, mut all, mut done) = (String::new(), Vec::<WrittenAttack>::new(), 0);
    let mut notes = Vec::new();
    for at in ahead::word_starts(text) {
        let (earlier, later) = stats.split_at(stats.partition_point(|place| place.start <= at));
        let free = earlier.last().map_or(done, |place| place.end.max(done));
        if at < free || !begins(&text[at..], alt((dice.void(), number.void()))) {
            continue;
        }
        let start = opening(text, free..at);
        let start = start + attack_name::start_in(&text[start..at]);
        let lead = &text[start..at];
        let rolled = sum_of_dice.parse_peek(&text[at..]).ok();
        let Some((after, damage)) = rolled.or_else(|| fixed_amount(lead, &text[at..])) else {
            continue;
        };
        let is_other =
            |at: usize| begins(&lead[at..], alt((items::unused_label, items::prose_label)));
        let mut to_hit = delimited(
            take_while(0.., [' ', ',', ')']),
            signed,
            (space0, keyword(&["to hit"])),
        );
        let trailing = to_hit
            .parse_peek(after)
            .ok()
            .filter(|_| bonus_in(lead).is_none());
        let after = trailing.map_or(after, |(after, _)| after);
        let bonus = bonus_in(lead).or(trailing.map(|(_, bonus)| bonus));
        if bonus.is_none() && ahead::word_starts(lead).any(is_other) {
            continue;
        }
        let dice_end = text.len() - after.len();
        let end = closing(
            text,
            dice_end..later.first().map_or(text.len(), |place| place.start),
        );
        let tail = &text[dice_end..end];
        let names_save = find(&text[start..end], save_word).is_some();
        let difficulty = find(&text[start..end], difficulty)
            .map(|(_, dc)| dc)
            .or_else(|| find(lead, ability_to_beat).map(|(_, dc)| dc))
            .or(for_spells.filter(|_| names_save && bonus.is_none()));
        let mut name = attack_name::before_dice(lead);
        if name.is_empty() {
            name = attack_name::after_dice(tail).unwrap_or_default();
        }
        let heals = tail.to_lowercase().contains("heal") || NamedAttack::names_healing(lead);
        if heals && !NamedAttack::names_healing(&name) {
            name += " (heal)";
        }
        notes.extend(unused_beside(&name, lead, tail, difficulty));
        // Bracketed dice straight after an attack are another grip on the same weapon.
        let (name, bonus) = match all.last() {
            Some(last) if start == done && lead.trim() == "(" => {
                (format!("{} {damage}", last.name), last.bonus)
            }
            _ => (name, bonus),
        };
        all.push(WrittenAttack {
            name,
            bonus,
            damage,
            difficulty,
        });
        rest += &text[done..start];
        rest.push(',');
        done = end;
    }
    (rest + &text[done..], all, notes)
}

/// What plays no part before and after an attack's dice: a `3x`, a range, or a save with no number.
fn unused_beside(name: &str, lead: &str, tail: &str, difficulty: Option<i32>) -> Vec<String> {
    let is_unused = |word: &str| {
        let figure = preceded(opt(one_of(['x', 'X'])), number).parse_peek(word);
        figure.is_ok_and(|(_, figure)| figure != 1 && Some(figure) != difficulty)
    };
    let words = lead.split([' ', '(', ')', ':', ',']);
    let figures = words
        .filter(|word| is_unused(word) || is_among(word.trim_end_matches('.'), UNITS))
        .collect_vec();
    let mut notes = Vec::new();
    if figures.iter().any(|word| is_unused(word)) {
        let owner = (!name.is_empty()).then(|| format!("({name})"));
        notes.push(figures.into_iter().chain(owner.as_deref()).join(" "));
    }
    let lacks_difficulty = difficulty.is_none() && find(tail, save_word).is_some();
    if lacks_difficulty || tail.split([' ', '(', ')', '/']).any(is_unused) {
        notes.push(balanced(tail.trim_start_matches([' ', ')', ']', '/'])));
    }
    notes
}

fn save_word(input: &mut &str) -> Parsed<()> {
    keyword(&["save", "saving throw"])(input)
}

/// `DC 15`.
fn difficulty(input: &mut &str) -> Parsed<i32> {
    preceded(items::label(&["dc"]), number).parse_next(input)
}

/// The `WIS 15` that a sheet prints in place of a bonus, straight before the dice.
fn ability_to_beat(input: &mut &str) -> Parsed<i32> {
    delimited(items::label(ABILITIES), number, (space0, eof)).parse_next(input)
}

/// `1d6+3+2d6`, `1d8 +3` or `1d8 slashing plus 1d6 fire`, as notation.
fn sum_of_dice(input: &mut &str) -> Parsed<String> {
    let join = (
        opt((' ', alpha1, peek(' '))),
        space0,
        alt(("+", "plus")),
        space0,
    )
        .void();
    let join = alt(((space0, "plus ").void(), join));
    let bonus = delimited(
        space0,
        signed,
        (boundary, not((space0, keyword(&["to hit"])))),
    );
    let further = alt((
        preceded(join, dice).map(|dice| format!("+{dice}")),
        preceded((space0, '-', space0), dice).map(|dice| format!("-{dice}")),
        bonus.map(|bonus| format!("{bonus:+}")),
    ));
    let (first, further): (_, Vec<String>) =
        (dice, repeat(0..=MOST_TERMS, further)).parse_next(input)?;
    boundary(input)?;
    Ok(format!("{first}{}", further.concat()))
}

/// Whether the number at `at` is an amount healed, as in `Lay on hands 15 hp`.
fn is_healed(text: &str, at: usize) -> bool {
    let lead = &text[opening(text, 0..at)..at];
    !lead.contains(|letter: char| letter.is_ascii_digit())
        && NamedAttack::names_healing(lead)
        && fixed_amount(lead, &text[at..]).is_some()
}

/// The 15 of `Lay on hands 15` or the 4 of `Punch +5 4`, and the text after it.
fn fixed_amount<'a>(lead: &str, text: &'a str) -> Option<(&'a str, String)> {
    let next_name = (not(items::any_label), one_of(char::is_uppercase), alpha1).void();
    let unit = opt((space0, keyword(&["hp", "points", "damage"])));
    let ends = (
        unit,
        opt(')'),
        space0,
        alt((eof.void(), one_of(CLAUSE_ENDS).void(), next_name)),
    );
    let (after, amount) = terminated(number, peek(ends)).parse_peek(text).ok()?;
    let name = lead.strip_suffix([' ', '('])?.trim_end();
    let (words, bonus) = name.rsplit_once(' ').unwrap_or_default();
    let follows_bonus = signed.parse(bonus).is_ok() && words.contains(char::is_alphabetic);
    (follows_bonus || NamedAttack::names_healing(lead)).then(|| (after, amount.to_string()))
}

fn bonus_in(lead: &str) -> Option<i32> {
    let signs = lead.match_indices(['+', '-']).map(|(at, _)| at);
    let mut bonuses = signs.filter_map(|at| signed.parse_peek(&lead[at..]).ok());
    bonuses.next_back().map(|(_, bonus)| bonus)
}

/// Where the attack begins whose dice follow `before`. A comma parts it from its bonus, as in
/// `Axe +5, 1d8`, only if no other name stands there. A table gives the name a line of its own.
fn opening(text: &str, before: Range<usize>) -> usize {
    let first = before
        .start
        .max(text.floor_char_boundary(before.end.saturating_sub(SIGHT)));
    let clause = |end: usize| {
        let start = text[first..end].rfind(CLAUSE_ENDS);
        start.map_or(first, |at| first + at + 1)
    };
    let earlier = |start: usize| (start > first).then(|| clause(start - 1)..start);
    let start = clause(before.end);
    let is_bare = is_among(
        text[start..before.end].trim_matches([' ', ':']),
        &["", "damage", "dmg"],
    );
    let Some(bonus) =
        earlier(start).filter(|place| is_bare && bonus_in(&text[place.clone()]).is_some())
    else {
        return start;
    };
    let is_name = |place: &Range<usize>| {
        let (words, rest) = ahead::words(&text[place.clone()]);
        let is_line = rest == "\n" && !words.is_empty();
        let is_arm = rest.len() == 1 && words.iter().any(|word| is_weapon(word));
        (is_line || is_arm) && attack_name::before_dice(&text[bonus.clone()]).is_empty()
    };
    earlier(bonus.start)
        .filter(is_name)
        .map_or(bonus.start, |name| name.start)
}

/// Where an attack ends: with its clause, unless the next attack begins first or the next clause
/// gives its save.
fn closing(text: &str, after: Range<usize>) -> usize {
    let rest = ahead::in_sight(&text[after.start..after.end.max(after.start)]);
    let mut clauses = rest.split(CLAUSE_ENDS);
    let clause = clauses.next().unwrap_or_default();
    if find(clause, dice).is_none() {
        let is_save = |next: &&str| {
            let ability = opt((' ', keyword(ABILITIES)));
            rest[clause.len()..].starts_with(',')
                && begins(next, (ability, opt((' ', save_word)), ' ', difficulty))
                && find(next, dice).is_none()
        };
        let save = clauses.next().filter(is_save);
        return after.start + clause.len() + save.map_or(0, |save| save.len() + 1);
    }
    let next = clause
        .find(" or ")
        .or_else(|| clause.find(char::is_uppercase));
    after.start + next.unwrap_or(0)
}
