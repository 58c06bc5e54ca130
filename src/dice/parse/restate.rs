//! Rewrites a roll whose label holds a phrase, with notation in the place of that phrase.

use std::fmt::Write;

use itertools::Itertools;
use winnow::token::take_till;

use super::cursor::Cursor;
use super::modifier::DiceModifier;
use super::phrase::{Certainty, Change, Phrase, RollKind};
use super::placing::place;
use super::{DiceReader, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::term::{Amount, Die, Keep, Term};
use crate::tree::{Condition, Expr};

/// As many as fit in one row of buttons.
const MOST_READINGS: usize = 5;

/// A roll as far as it was read when its label began.
pub struct Draft<'r, 'a> {
    reader: &'r DiceReader<'a>,
    sum: &'r Expr,
    test: Option<Condition>,
}

/// The parts of a reading that a change can alter.
#[derive(Clone)]
struct RollParts {
    repeats: Option<i64>,
    sum: String,
    advantage: i64,
    boons: i64,
    test: Option<Condition>,
}

impl<'r, 'a> Draft<'r, 'a> {
    pub(super) fn new(reader: &'r DiceReader<'a>, sum: &'r Expr, test: Option<Condition>) -> Self {
        Self { reader, sum, test }
    }

    fn terms(&self) -> Vec<Term> {
        let mut sum = self.sum.clone();
        sum.terms_mut().into_iter().map(|it| it.clone()).collect()
    }

    fn is_check(&self) -> bool {
        let checks = |term: &Term| matches!(term.die, Die::Sides(20 | 100));
        self.terms().iter().any(checks)
    }

    fn has_d20(&self) -> bool {
        self.terms().iter().any(|term| term.die == Die::Sides(20))
    }

    fn is_pool(&self) -> bool {
        let several = |term: &Term| term.amount != Amount::Fixed(1);
        self.terms().iter().any(several)
    }

    /// A phrase that cannot apply to this roll, or only repeats its notation, is part of the label.
    pub fn is_changed_by(&self, phrase: &Phrase) -> bool {
        let terms = self.terms();
        let counted = terms.iter().any(|term| term.hit.is_some());
        let applies = match phrase.meaning.scope {
            RollKind::Any => true,
            RollKind::Damage => !self.is_check(),
            RollKind::Pool => self.is_pool(),
            RollKind::Counted => counted,
            RollKind::Untargeted => !counted && self.test.is_none(),
            RollKind::Without(die) => terms.iter().all(|term| term.die != die),
        };
        let changes = &phrase.meaning.changes;
        applies && !changes.iter().any(|change| self.has(&terms, change))
    }

    fn has(&self, terms: &[Term], change: &Change) -> bool {
        let covers = |held: i64, asked: i64| held.signum() == asked.signum() && held / asked > 0;
        let keeps = |keep: Keep| terms.iter().any(|term| has(term, DiceModifier::Keep(keep)));
        match *change {
            Change::Advantage(0) | Change::Boons(0) => true,
            Change::Advantage(extra) => {
                covers(self.reader.advantage, extra) || keeps(Keep::for_advantage(extra))
            }
            Change::Boons(boons) => covers(self.reader.boons, boons),
            Change::Test(on) => self.test == Some(on),
            Change::Count(on) => {
                self.test == Some(on) || terms.iter().any(|term| term.hit == Some(on))
            }
            Change::Keep(keep) => keeps(keep),
            Change::Modifiers(ref notation) => terms.iter().any(|term| {
                let all = modifiers(notation, term);
                all.is_some_and(|all| all.into_iter().all(|modifier| has(term, modifier)))
            }),
            _ => false,
        }
    }

    /// The error that holds each reading of `phrase`. `more` says that the label holds another.
    pub fn restate(&self, phrase: &Phrase, more: bool) -> Error {
        let place = phrase.place.clone();
        let meaning = &phrase.meaning;
        let certainty = match (meaning.certainty, &meaning.changes[..]) {
            (Certainty::Refused(DiceProblem::SumAsTarget), _) => {
                return self.reader.sum_as_target(place);
            }
            (Certainty::Refused(problem), _) => return Error::new(problem, place),
            // In `8d6 fireball DC 15`, the DC is for somebody else's roll.
            (Certainty::Sure, [Change::Test(_)]) if !self.is_check() => Certainty::Doubtful,
            // In `2d6 sneak attack with advantage`, it was the attack that had it.
            (Certainty::Sure, [Change::Advantage(_)]) if !self.has_d20() => Certainty::Doubtful,
            (Certainty::Sure, [Change::Keep(_)]) if !self.is_pool() => Certainty::Doubtful,
            (certainty, _) => certainty,
        };
        let label = self.label_without(phrase, more);
        let mut readings = Vec::new();
        for change in &meaning.changes {
            if let Change::NextRoll = change {
                readings.push(self.split_at(place.start));
            }
            let changed = self.changed(change);
            readings.extend(changed.iter().map(|parts| self.write(parts, &label)));
        }
        let mut readings: Vec<_> = readings.into_iter().unique().collect();
        if certainty == Certainty::Sure && readings.len() == 1 {
            return Error::restated(place, readings);
        }
        readings.truncate(MOST_READINGS - 1);
        if certainty != Certainty::Doubtful {
            return Error::new(DiceProblem::InWords, place).offering(readings);
        }
        readings.push(self.as_label(phrase, more));
        Error::new(DiceProblem::Ambiguous(Ambiguity::RuleOrLabel), place).offering(readings)
    }

    fn parts(&self) -> RollParts {
        RollParts {
            repeats: None,
            sum: self.sum.to_string(),
            advantage: self.reader.advantage,
            boons: self.reader.boons,
            test: self.test,
        }
    }

    /// Each way in which the roll can take `change`.
    fn changed(&self, change: &Change) -> Vec<RollParts> {
        let mut parts = self.parts();
        let sum = &parts.sum;
        match *change {
            Change::Advantage(extra) => parts.advantage = combined(parts.advantage, extra),
            Change::Boons(boons) => parts.boons = combined(parts.boons, boons),
            Change::Count(on)
                if self.is_pool() && self.terms().iter().any(|term| term.die.splits(on)) =>
            {
                parts.sum = format!("{sum} t{}", on.notation());
            }
            Change::Test(on) | Change::Count(on) if self.test.is_none() => parts.test = Some(on),
            Change::Keep(keep) if !self.is_pool() && keep.dice == 1 => {
                let extra = if keep.keeps_highest() { 1 } else { -1 };
                return self.changed(&Change::Advantage(extra));
            }
            Change::Keep(keep) => return self.modified(|_| Some(vec![DiceModifier::Keep(keep)])),
            Change::Modifiers(ref notation) => {
                let mut all = self.modified(|term| modifiers(notation, term));
                // As with `4d6kh3!`, an explosion after a keep may be meant to add to the same die.
                if notation.starts_with('!') && self.terms().iter().any(|it| it.keep.is_some()) {
                    all.extend(self.modified(|term| modifiers(&format!("!{notation}"), term)));
                }
                return all;
            }
            Change::Maximise => {
                return self.modified(|term| Some(vec![DiceModifier::Floor(term.die.highest())]));
            }
            Change::Add(ref arithmetic) => parts.sum = format!("{sum}{arithmetic}"),
            Change::Target(ref target) => parts.sum = format!("{sum} {target}"),
            Change::Wrap(before, ref after) => parts.sum = format!("{before}{sum}{after}"),
            Change::MultiplyDice(times) => {
                let mut sum = self.sum.clone();
                for term in sum.terms_mut() {
                    let (Amount::Fixed(dice), None) = (&mut term.amount, term.keep) else {
                        return Vec::new();
                    };
                    *dice = dice.saturating_mul(times);
                }
                parts.sum = sum.to_string();
            }
            Change::Repeat(times) => parts.repeats = Some(times),
            Change::Test(_) | Change::Count(_) | Change::NextRoll => return Vec::new(),
        }
        vec![parts]
    }

    /// With the modifiers on every term, and then on each term alone.
    fn modified(&self, modifiers: impl Fn(&Term) -> Option<Vec<DiceModifier>>) -> Vec<RollParts> {
        let on = |only: Option<usize>| {
            let mut sum = self.sum.clone();
            for (index, term) in sum.terms_mut().into_iter().enumerate() {
                if only.is_none_or(|only| only == index) {
                    for modifier in modifiers(term)? {
                        place(term, modifier).ok()?;
                    }
                }
            }
            let sum = sum.to_string();
            Some(RollParts {
                sum,
                ..self.parts()
            })
        };
        let alone = (0..self.terms().len().min(MOST_READINGS)).map(Some);
        [None].into_iter().chain(alone).filter_map(on).collect()
    }

    /// The end of the label, and so of the roll.
    fn end(&self) -> Cursor<'a> {
        let mut end = self.reader.cursor;
        end.take(take_till(0.., b';'));
        end
    }

    /// The label up to `place`, without the words that only lead on to a phrase there.
    fn label_before(&self, place: usize) -> &'a str {
        const LEADS: [&str; 13] = [
            "with", "w/", "w", "at", "and", "&", "a", "on", "for", "to", "vs", "roll", "minus",
        ];
        let mut label = self.reader.cursor.typed(self.reader.cursor.at()..place);
        loop {
            label = label.trim_end_matches([' ', ',', ':', '-']);
            let last = label.rsplit([' ', '(']).next().unwrap_or_default();
            if !LEADS.iter().any(|lead| lead.eq_ignore_ascii_case(last)) {
                return label;
            }
            label = &label[..label.len() - last.len()];
        }
    }

    /// What is left of the label. It is marked once it holds no `more` phrases to read.
    fn label_without(&self, phrase: &Phrase, more: bool) -> String {
        let cursor = &self.reader.cursor;
        let mut before = self.label_before(phrase.place.start);
        let mut after = cursor
            .typed(self.end().since(phrase.place.end))
            .trim_start();
        if let Some(inside) = before.strip_suffix('(').zip(after.strip_prefix(')')) {
            (before, after) = inside;
        }
        let gap = if after.starts_with(')') { "" } else { " " };
        let label = format!("{before}{gap}{}", after.trim_start_matches([' ', ',', '.']));
        let label = if more {
            &label
        } else {
            label.trim_end_matches('!')
        };
        match label.trim() {
            label if more || label.is_empty() || label.starts_with('#') => label.to_owned(),
            label => format!("# {label}"),
        }
    }

    /// The reading in which the phrase is only a label, and the rest is still read.
    fn as_label(&self, phrase: &Phrase, more: bool) -> String {
        let cursor = &self.reader.cursor;
        if !more {
            return cursor.rewrite(cursor.at()..cursor.at(), " # ");
        }
        let rest = self.label_without(phrase, more);
        let label = format!("{rest} # {}", cursor.typed(phrase.place.clone()));
        self.write(&self.parts(), &label)
    }

    fn split_at(&self, place: usize) -> String {
        let cursor = &self.reader.cursor;
        let label = self.label_before(place);
        let gap = if label.is_empty() { "" } else { " " };
        cursor.rewrite(cursor.before_spaces()..place, &format!("{gap}{label}; "))
    }

    /// The whole input, with this roll made of `parts` and `label`.
    fn write(&self, parts: &RollParts, label: &str) -> String {
        let reader = self.reader;
        let mut text = parts.repeats.map(|it| format!("{it}#")).unwrap_or_default();
        text += reader.cursor.typed(reader.opening..reader.start);
        text += &parts.sum;
        // Without its number, an edge would take one that opens the label.
        let numbered = label.starts_with(char::is_numeric);
        for (count, words) in [
            (parts.advantage, ["adv", "dis"]),
            (parts.boons, ["boon", "bane"]),
        ] {
            let word = words[usize::from(count < 0)];
            _ = match count.abs() {
                0 => Ok(()),
                1 if !numbered => write!(text, " {word}"),
                count => write!(text, " {word}{count}"),
            };
        }
        if let Some(test) = parts.test {
            _ = write!(text, " vs {}", test.notation());
        }
        let text = format!("{text} {label}");
        let roll = self.end().since(reader.opening);
        reader.cursor.rewrite(roll, text.trim_end())
    }
}

/// Opposites cancel, and saying the same thing again adds nothing.
fn combined(held: i64, asked: i64) -> i64 {
    if held.signum() == asked.signum() {
        asked
    } else {
        held + asked
    }
}

/// What `notation` would put on `term`.
fn modifiers(notation: &str, term: &Term) -> Option<Vec<DiceModifier>> {
    let folded: Vec<_> = notation.chars().map(scan::fold).collect();
    let mut reader = DiceReader::new(Cursor::new(notation, &folded));
    let mut all = Vec::new();
    while !reader.cursor.at_end() {
        let mut modifier = reader.modifier(term).ok()??;
        // Two spellings of the top face are one reading.
        if let DiceModifier::Explode(explode) = &mut modifier
            && explode.on == Condition::Exactly(term.die.highest())
        {
            explode.on = Condition::AtLeast(term.die.highest());
        }
        all.push(modifier);
        reader.cursor.skip_spaces();
    }
    Some(all)
}

fn has(term: &Term, modifier: DiceModifier) -> bool {
    let same_faces = |a, b| term.die.matching(a) == term.die.matching(b);
    match (modifier, &term.amount) {
        (DiceModifier::Reroll(asked), _) => {
            term.reroll.is_some_and(|it| same_faces(it.on, asked.on))
        }
        (DiceModifier::Explode(asked), _) => {
            term.explode.is_some_and(|it| same_faces(it.on, asked.on))
        }
        (DiceModifier::Keep(asked), &Amount::Fixed(dice)) => term.keep.is_some_and(|keep| {
            let pool = dice.into();
            keep.keeps_highest() == asked.keeps_highest() && keep.kept(pool) == asked.kept(pool)
        }),
        _ => false,
    }
}
