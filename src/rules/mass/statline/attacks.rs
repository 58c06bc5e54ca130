//! A character's attacks, each with its name. A group makes only its first.

use std::ops::Range;

use itertools::Itertools;
use winnow::ascii::{alpha1, space0};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::ahead::{self, begins};
use super::items::{self, Item};
use super::values::{Parsed, boundary, dice, keyword, number, signed};
use super::{Armour, StatLine, block, tidy};
use crate::rules::mass::{MassError, NamedAttack};

/// Words around an attack's numbers that are not its name.
const FILLER: &[&str] = &[
    "attack", "attacks", "atk", "att", "to", "hit", "melee", "ranged", "damage", "dmg", "for",
    "or", "and", "x", "save", "dc",
];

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
        let (mut line, written) = match actions(&text) {
            actions if !actions.is_empty() => (Self::read(&text, armour)?, actions),
            _ => {
                let (rest, written) = without_attacks(&in_clauses(&text));
                // Whatever opens the text is no name and no count, as the name has been given.
                (Self::read(&format!("Character: {rest}"), armour)?, written)
            }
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
    let mut text = text.split(' ').map(word).join(" ");
    for at in ahead::word_starts(&text).collect_vec().into_iter().rev() {
        let length = d20_before_bonus(&text[at..]);
        text.replace_range(at..at + length, "");
    }
    text
}

/// The length of the `1d20` that opens `1d20+5`, or else 0.
fn d20_before_bonus(text: &str) -> usize {
    let mut d20 = (opt('1'), one_of(['d', 'D']), "20", space0, peek(signed));
    let rest = d20.parse_peek(text).map_or(text, |(rest, _)| rest);
    text.len() - rest.len()
}

/// The text without its attacks, and those.
fn without_attacks(text: &str) -> (String, Vec<WrittenAttack>) {
    let is_defence = |item: &Item| !item.is_of_attack();
    let stats = ahead::stats(text)
        .into_iter()
        .filter(|(place, item)| is_defence(item) && !is_healed(text, place.start));
    let stats = stats.map(|(place, _)| place).collect_vec();
    let (mut rest, mut all, mut done) = (String::new(), Vec::<WrittenAttack>::new(), 0);
    for at in ahead::word_starts(text) {
        if at < done || stats.iter().any(|place| place.contains(&at)) {
            continue;
        }
        let earlier = stats.iter().map(|place| place.end).filter(|end| *end <= at);
        let start = opening(text, earlier.fold(done, usize::max)..at);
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
        let later = stats
            .iter()
            .map(|place| place.start)
            .find(|start| *start > at);
        let end = closing(text, text.len() - after.len()..later.unwrap_or(text.len()));
        let difficulty = ahead::word_starts(&text[start..end]).find_map(|at| {
            let mut difficulty = preceded((keyword(&["dc"]), space0), number);
            difficulty
                .parse_peek(&text[start + at..])
                .ok()
                .map(|(_, dc)| dc)
        });
        let words = lead.split(|letter: char| !letter.is_alphabetic() && !"'’-".contains(letter));
        let mut name = words.filter(|word| {
            word.contains(char::is_alphabetic)
                && !FILLER.iter().any(|it| it.eq_ignore_ascii_case(word))
        });
        let heals = text[at..end].to_lowercase().contains("heal") || speaks_of_healing(lead);
        let name = Some(name.join(" "))
            .filter(|name| !heals || NamedAttack::names_healing(name))
            .unwrap_or_else(|| format!("{} (heal)", lead.trim_matches([' ', ':', '('])));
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
    (rest + &text[done..], all)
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
    let (first, further): (_, Vec<String>) = (dice, repeat(0.., further)).parse_next(input)?;
    boundary(input)?;
    Ok(format!("{first}{}", further.concat()))
}

fn speaks_of_healing(lead: &str) -> bool {
    NamedAttack::names_healing(lead) || lead.to_lowercase().contains("lay on hands")
}

/// Whether the number at `at` is an amount healed, as in `Lay on hands 15 hp`.
fn is_healed(text: &str, at: usize) -> bool {
    let lead = &text[opening(text, 0..at)..at];
    !lead.contains(|letter: char| letter.is_ascii_digit())
        && speaks_of_healing(lead)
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
        alt((eof.void(), one_of(items::CLAUSE_ENDS).void(), next_name)),
    );
    let (after, amount) = terminated(number, peek(ends)).parse_peek(text).ok()?;
    let name = lead.strip_suffix([' ', '('])?.trim_end();
    let (words, bonus) = name.rsplit_once(' ').unwrap_or_default();
    let follows_bonus = signed.parse(bonus).is_ok() && words.contains(char::is_alphabetic);
    (follows_bonus || speaks_of_healing(lead)).then(|| (after, amount.to_string()))
}

fn bonus_in(lead: &str) -> Option<i32> {
    let signs = lead.match_indices(['+', '-']).map(|(at, _)| at);
    let mut bonuses = signs.filter_map(|at| signed.parse_peek(&lead[at..]).ok());
    bonuses.next_back().map(|(_, bonus)| bonus)
}

/// Where the attack begins whose dice follow `before`. A comma parts it from its bonus, as in
/// `Axe +5, 1d8`, only if no other name stands there.
fn opening(text: &str, before: Range<usize>) -> usize {
    let clause = |end: usize| {
        let start = text[before.start..end].rfind([',', ';', '\n', '|']);
        start.map_or(before.start, |at| before.start + at + 1)
    };
    let start = clause(before.end);
    let label = text[start..before.end]
        .trim_matches([' ', ':'])
        .to_lowercase();
    let is_bare = ["", "damage", "dmg"].contains(&label.as_str());
    if start > before.start && is_bare && bonus_in(&text[clause(start - 1)..start]).is_some() {
        return clause(start - 1);
    }
    start
}

/// Where an attack ends: with its clause, unless the next attack begins first.
fn closing(text: &str, after: Range<usize>) -> usize {
    let rest = &text[after.start..after.end.max(after.start)];
    let clause = &rest[..rest.find([',', ';', '\n', '|']).unwrap_or(rest.len())];
    if !ahead::word_starts(clause).any(|at| begins(&clause[at..], dice)) {
        return after.start + clause.len();
    }
    let next = clause
        .find(" or ")
        .or_else(|| clause.find(char::is_uppercase));
    after.start + next.unwrap_or(0)
}
