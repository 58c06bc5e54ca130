//! Modifiers: what each spelling means.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::token::one_of;

use super::cursor::Cursor;
use super::placing::place;
use super::{DiceReader, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::term::{Explode, ExplosionStyle, Keep, Reroll, Term};
use crate::tree::Condition::{self, AtLeast, AtMost, Exactly};

/// What a number with no sign before it means.
pub type BareCondition = fn(i64) -> Condition;

#[derive(Clone, Copy)]
pub enum Keyword {
    Keep {
        highest: bool,
        drop: bool,
    },
    /// `d`, which drops the lowest only with a number.
    Drop,
    Reroll {
        until_clear: bool,
        bare: BareCondition,
    },
    Explode(ExplosionStyle),
    /// `e`, whose bare number bots disagree on.
    E,
    Floor,
    Cap,
    Hit(BareCondition),
    Double,
    Fail,
    Advantage(i64),
    Boon(i64),
    Versus,
}

impl Keyword {
    pub fn of(word: &[u8]) -> Option<Self> {
        let keep = |highest, drop| Self::Keep { highest, drop };
        let reroll = |until_clear, bare| Self::Reroll { until_clear, bare };
        Some(match word {
            b"k" | b"kh" => keep(true, false),
            b"kl" => keep(false, false),
            b"dh" | b"ph" => keep(true, true),
            b"dl" | b"pl" => keep(false, true),
            b"d" => Self::Drop,
            b"r" => reroll(false, AtMost),
            b"ir" => reroll(true, AtMost),
            b"ro" => reroll(false, Exactly),
            b"rr" => reroll(true, Exactly),
            b"e" => Self::E,
            b"ie" | b"x" => Self::Explode(ExplosionStyle::Chain),
            b"xo" => Self::Explode(ExplosionStyle::Once),
            b"mi" | b"min" => Self::Floor,
            b"ma" | b"max" => Self::Cap,
            b"t" => Self::Hit(AtLeast),
            b"tl" => Self::Hit(AtMost),
            b"ds" | b"tt" => Self::Double,
            b"f" => Self::Fail,
            b"adv" | b"advantage" => Self::Advantage(1),
            b"dis" | b"disadv" | b"disadvantage" => Self::Advantage(-1),
            b"boon" | b"boons" => Self::Boon(1),
            b"bane" | b"banes" => Self::Boon(-1),
            b"vs" | b"dc" | b"ac" => Self::Versus,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub enum DiceModifier {
    Reroll(Reroll),
    Explode(Explode),
    Floor(i64),
    Cap(i64),
    Keep(Keep),
    KeepMiddle(i64),
    Implode(i64),
    Hit(Condition),
    /// The flag of these two says that the number was bare.
    Double(Condition, bool),
    Fail(Condition, bool),
}

impl DiceReader<'_> {
    /// Everything straight after the dice that begin at `start`. `alone` is for the count ruling.
    pub(super) fn modifiers(
        &mut self,
        term: &mut Term,
        start: usize,
        alone: bool,
    ) -> Result<(), Error> {
        let mut bare_count = false;
        (self.bare_double, self.bare_fail) = (false, false);
        loop {
            self.cursor.take(scan::sort_flag);
            self.cursor.skip_spaces();
            let at = self.cursor.at();
            match self.cursor.next() {
                Some(b'-') if term.kept() > Some(1) && self.cursor.sees(minus_die) => {}
                None | Some(b'+' | b'-' | b'*' | b'/' | b')') => break,
                Some(b'x') if self.sees_times() => {
                    self.refuse_times_top_face(term)?;
                    break;
                }
                _ => {}
            }
            self.refuse_opening_word()?;
            if alone && self.bare_count(term)? {
                bare_count = true;
            } else if let Some(modifier) = self.modifier(term)? {
                if let DiceModifier::Hit(_) = modifier {
                    self.counted = (start, self.cursor.since(at));
                }
                self.apply(term, modifier, at)?;
            } else {
                break;
            }
        }
        if bare_count && (self.cursor.sees(one_of(b"+-*/")) || self.sees_times()) {
            let bracketed = format!("({})", self.cursor.typed(self.cursor.since(start)));
            return Err(self
                .cursor
                .offer(DiceProblem::CountNeedsBrackets, start, &[bracketed]));
        }
        Ok(())
    }

    /// `d10x10` multiplies in rulebooks, and explodes on 10 in some bots.
    fn refuse_times_top_face(&self, term: &Term) -> Result<(), Error> {
        let mut ahead = self.cursor;
        let top = term.die.highest();
        let whole = terminated(scan::unsigned, not(alt((b'.'.void(), scan::die_mark))));
        if term.explode.is_some() || ahead.take(preceded((b'x', scan::spaces), whole)) != Some(top)
        {
            return Ok(());
        }
        let problem = DiceProblem::Ambiguous(Ambiguity::TimesOrExplode);
        let start = self.cursor.before_spaces();
        let error = ahead.offer(problem, start, &[format!("*{top}"), "!".into()]);
        // After a space, as in `4d6kh3 x6`, the `x` may give a number of rolls.
        let repeated = self.cursor.after_space().then(|| {
            let roll = format!("{top}#{}", ahead.typed(self.opening..start));
            ahead.rewrite(ahead.since(self.opening), &roll)
        });
        let readings = error.readings().to_vec();
        Err(error.offering(readings.into_iter().chain(repeated)))
    }

    /// Reads nothing where there is no modifier, as a comment may begin with the same word.
    pub(super) fn modifier(&mut self, term: &Term) -> Result<Option<DiceModifier>, Error> {
        if let Some(found) = self.rare_modifier(term)? {
            return Ok(Some(found));
        }
        let start = self.cursor;
        let keyword = match self.cursor.rest() {
            [b'!', ..] if opens_comment(&start) => return Ok(None),
            [b'!', ..] => return self.bang(term).map(Some),
            [b'>', b'>', ..] => self.cursor.take(b">>").map(|_| Keyword::Hit(AtLeast)),
            [b'<', b'<', ..] => self.cursor.take(b"<<").map(|_| Keyword::Hit(AtMost)),
            _ => self.cursor.take(scan::word).and_then(Keyword::of),
        };
        let cursor = &mut self.cursor;
        let top = AtLeast(term.die.highest());
        let found = match keyword {
            None | Some(Keyword::Advantage(_) | Keyword::Boon(_) | Keyword::Versus) => {
                self.cursor = start;
                return Ok(keep_in_words(&mut self.cursor));
            }
            Some(Keyword::Keep { highest, drop }) => {
                Some(keep(optional_number(cursor).unwrap_or(1), highest, drop))
            }
            Some(Keyword::Drop) => optional_number(cursor).map(|dice| keep(dice, false, true)),
            Some(Keyword::Reroll { until_clear, bare }) => {
                let on = trigger(cursor, bare).unwrap_or(AtMost(term.die.lowest()));
                Some(DiceModifier::Reroll(Reroll { on, until_clear }))
            }
            Some(Keyword::Explode(style)) => {
                Some(explode(trigger(cursor, AtLeast).unwrap_or(top), style))
            }
            Some(Keyword::E) => {
                refuse_bare_e(*cursor, start.at(), term)?;
                Some(explode(
                    trigger(cursor, AtLeast).unwrap_or(top),
                    ExplosionStyle::Chain,
                ))
            }
            Some(Keyword::Floor) => cursor.take(spaced_number).map(DiceModifier::Floor),
            Some(Keyword::Cap) => cursor.take(spaced_number).map(DiceModifier::Cap),
            Some(Keyword::Hit(bare)) => condition(cursor, bare).map(DiceModifier::Hit),
            Some(Keyword::Double) => {
                let bare = !cursor.sees((scan::spaces, scan::target));
                let named = condition(cursor, term.towards_hits());
                // Joined to a count with no number of its own, it doubles every hit.
                let every = term.hit.filter(|_| !start.after_space());
                (named.map(|on| DiceModifier::Double(on, bare)))
                    .or(every.map(|on| DiceModifier::Double(on, false)))
            }
            Some(Keyword::Fail) => {
                let bare = !cursor.sees((scan::spaces, scan::target));
                condition(cursor, term.towards_misses()).map(|on| DiceModifier::Fail(on, bare))
            }
        };
        if found.is_none() {
            self.missing_number(start)?;
        }
        Ok(found)
    }

    /// Spellings that are notation only with their number or sign, and so are no keywords.
    fn rare_modifier(&mut self, term: &Term) -> Result<Option<DiceModifier>, Error> {
        let (start, mut ahead) = (self.cursor, self.cursor);
        let found = if let Some(highest) = ahead.take(minus_die) {
            Some(keep(1, highest, true))
        } else if start.last() == Some(b'!') && start.sees(scan::comparison) {
            condition(&mut ahead, AtLeast).map(DiceModifier::Hit)
        } else {
            match ahead.take(scan::word).unwrap_or_default() {
                b"km" => ahead.take(scan::unsigned).map(DiceModifier::KeepMiddle),
                b"i" => ahead.take(scan::unsigned).map(DiceModifier::Implode),
                word @ (b"rg" | b"irg") => ahead.take(scan::unsigned).map(|face| {
                    let (on, until_clear) = (AtLeast(face), word == b"irg");
                    DiceModifier::Reroll(Reroll { on, until_clear })
                }),
                b"df" if term.hit.is_some() => {
                    trigger(&mut ahead, Exactly).map(|on| DiceModifier::Fail(on, false))
                }
                word @ (b"cs" | b"cf") => foundry_count(&mut ahead, start, word == b"cs")?,
                _ => None,
            }
        };
        if found.is_some() {
            self.cursor = ahead;
        }
        Ok(found)
    }

    /// A keyword without its number is an error, unless it opens a phrase such as `max range`.
    pub(super) fn missing_number(&mut self, start: Cursor) -> Result<(), Error> {
        if !start.after_space() || self.cursor.at_end() {
            self.cursor.skip_spaces();
            return Err(self.cursor.expected("a number"));
        }
        self.cursor.seek(start.at());
        Ok(())
    }

    /// `!`, `!!`, `!o` or `!p`, and its trigger.
    fn bang(&mut self, term: &Term) -> Result<DiceModifier, Error> {
        let cursor = &mut self.cursor;
        cursor.advance(1);
        let style = bang_style(cursor);
        if style != ExplosionStyle::Chain {
            cursor.advance(1);
        }
        // No face reaches the 7 of `4d6!!>=7`, which counts the dice once they have compounded.
        let counts = |found: &scan::Comparison| {
            !found.strict && matches!(found.condition, AtLeast(hit) if hit > term.die.highest())
        };
        if style == ExplosionStyle::Compound && cursor.sees(scan::comparison.verify(counts)) {
            return Ok(explode(AtLeast(term.die.highest()), style));
        }
        if cursor.next() != Some(b' ') {
            let on = trigger(cursor, AtLeast).unwrap_or(AtLeast(term.die.highest()));
            return Ok(explode(on, style));
        }
        let mut ahead = *cursor;
        match ahead.take(preceded(scan::spaces, scan::comparison)) {
            Some(found) if term.die.splits(found.condition) => {
                let on = found.condition.notation();
                let word = if term.kept() == Some(1) { "vs " } else { "t" };
                let readings = [on.to_string(), format!(" {word}{on}")];
                let problem = DiceProblem::Ambiguous(Ambiguity::TriggerOrTarget);
                Err(ahead.offer(problem, cursor.at(), &readings))
            }
            _ => Ok(explode(AtLeast(term.die.highest()), style)),
        }
    }

    /// Puts the modifier just read, from `start`, on the term.
    pub(super) fn apply(
        &mut self,
        term: &mut Term,
        modifier: DiceModifier,
        start: usize,
    ) -> Result<(), Error> {
        if let (DiceModifier::Explode(explode), Some(_), None) = (modifier, term.keep, term.explode)
        {
            return Err(self.keep_then_explode(explode, term, start));
        }
        if let DiceModifier::Keep(_) = modifier {
            let mut keep = self.cursor;
            keep.seek(start);
            self.keep_at = keep.before_spaces();
        }
        self.bare_double |= matches!(modifier, DiceModifier::Double(_, true));
        self.bare_fail |= matches!(modifier, DiceModifier::Fail(_, true));
        place(term, modifier).map_err(|problem| self.cursor.refuse(problem, start))?;
        self.follow_count(term, start)
    }

    /// Turns a bare `ds` or `f` round where low dice hit, in whichever order they were typed.
    pub(super) fn follow_count(&self, term: &mut Term, start: usize) -> Result<(), Error> {
        let Some(AtMost(_)) = term.hit else {
            return Ok(());
        };
        let (hits, misses) = (term.towards_hits(), term.towards_misses());
        for (slot, is_bare, bare) in [
            (&mut term.double, self.bare_double, hits),
            (&mut term.fail, self.bare_fail, misses),
        ] {
            let (Some(on), true) = (slot, is_bare) else {
                continue;
            };
            *on = bare(on.number());
            if term.die.matching(*on) == (0..term.die.faces()) {
                return Err(self.cursor.refuse(DiceProblem::EveryFace, start));
            }
        }
        Ok(())
    }

    /// Refuses `4d6kh3!`, offering the explosion before the keep.
    fn keep_then_explode(&self, explode: Explode, term: &Term, start: usize) -> Error {
        let between = self.cursor.typed(self.keep_at..start).trim_end();
        let mut styles = vec![explode.style];
        if explode.style == ExplosionStyle::Chain {
            styles.push(ExplosionStyle::Compound);
        }
        let readings = styles.into_iter().map(|style| {
            let explode = Explode { style, ..explode }.notation(term.die);
            let text = format!("{explode}{between}");
            self.cursor.rewrite(self.cursor.since(self.keep_at), &text)
        });
        let problem = DiceProblem::Ambiguous(Ambiguity::KeepThenExplode);
        self.cursor.refuse(problem, start).offering(readings)
    }
}

/// `-L` or `-H`, and whether it drops the highest die.
fn minus_die(input: &mut scan::ParserInput) -> scan::Scan<bool> {
    let ends = not(alt((scan::word, scan::digits)));
    let (_, (), end, ()) = (b'-', scan::spaces, one_of(b"lh"), ends).parse_next(input)?;
    Ok(end == b'h')
}

/// After `cs` or `cf`. Foundry counts the dice that Roll20 only marks, and Roll20 has no `>=`.
fn foundry_count(
    cursor: &mut Cursor,
    start: Cursor,
    successes: bool,
) -> Result<Option<DiceModifier>, Error> {
    let is_foundry =
        cursor.sees((one_of(b"<>"), b'=')) || cursor.sees(one_of([scan::AT_LEAST, scan::AT_MOST]));
    let joined = alt((
        scan::comparison.map(|found| found.condition),
        scan::unsigned.map(Exactly),
    ));
    match cursor.take(joined) {
        None => Ok(None),
        Some(hit) if is_foundry && successes => Ok(Some(DiceModifier::Hit(hit))),
        Some(hit) => {
            let readings = [format!(" t{}", hit.notation()), " ".to_owned()];
            let problem = DiceProblem::Ambiguous(Ambiguity::CountOrMark);
            Err(cursor.offer(problem, start.at(), &readings))
        }
    }
}

fn bang_style(after_bang: &Cursor) -> ExplosionStyle {
    let mut ahead = *after_bang;
    if ahead.take(b'!').is_some() {
        return ExplosionStyle::Compound;
    }
    // `!pl1` is `!` and `pl1`, and `!pk1` is `!p` and `k1`.
    let word = ahead.take(scan::word).unwrap_or_default();
    match word {
        _ if Keyword::of(word).is_some() => ExplosionStyle::Chain,
        [_, rest @ ..] if !rest.is_empty() && Keyword::of(rest).is_none() => ExplosionStyle::Chain,
        [b'o', ..] => ExplosionStyle::Once,
        [b'p', ..] => ExplosionStyle::Penetrate,
        _ => ExplosionStyle::Chain,
    }
}

/// Whether this is a `!` with a space before it and text after, rather than more notation.
pub fn opens_comment(cursor: &Cursor) -> bool {
    let mut ahead = *cursor;
    if ahead.take(b'!').is_none() || !cursor.after_space() || ahead.at_end() {
        return false;
    }
    let keyword = scan::word.verify(|word: &[u8]| Keyword::of(word).is_some());
    let notation = alt((
        (opt(keyword), scan::digits).void(),
        scan::comparison.void(),
        one_of(b"+-*/),").void(),
    ));
    bang_style(&ahead) == ExplosionStyle::Chain && !ahead.sees(notation)
}

/// `e5` on a d6 is a different roll in every bot.
fn refuse_bare_e(mut cursor: Cursor, start: usize, term: &Term) -> Result<(), Error> {
    match optional_number(&mut cursor) {
        Some(face) if face < term.die.highest() => {
            let readings = ["!", "!o", "e="].map(|text| format!("{text}{face}"));
            let problem = DiceProblem::Ambiguous(Ambiguity::ExplodeFace);
            Err(cursor.offer(problem, start, &readings))
        }
        _ => Ok(()),
    }
}

fn spaced_number(input: &mut scan::ParserInput) -> scan::Scan<i64> {
    preceded(scan::spaces, scan::signed).parse_next(input)
}

/// A number that may be left out. After a space, `4+`, `1d6`, `2nd` and `3 times` are not it.
pub fn optional_number(cursor: &mut Cursor) -> Option<i64> {
    let times = scan::word.verify(|word: &[u8]| word == b"times");
    let other = alt((scan::or_more, scan::die_mark, (scan::spaces, times).void()));
    let number = terminated(scan::unsigned, not(other));
    let spaced = preceded((scan::spaces, not(scan::ordinal)), number);
    cursor.take(alt((scan::unsigned, spaced)))
}

/// A condition that may be left out, so a minus after the keyword subtracts.
fn trigger(cursor: &mut Cursor, bare: BareCondition) -> Option<Condition> {
    let compared = cursor.take(preceded(scan::spaces, scan::comparison));
    let compared = compared.map(|found| found.condition);
    compared.or_else(|| optional_number(cursor).map(bare))
}

pub fn condition(cursor: &mut Cursor, bare: BareCondition) -> Option<Condition> {
    let target = scan::target.map(|found| found.condition);
    cursor.take(preceded(
        scan::spaces,
        alt((target, scan::signed.map(bare))),
    ))
}

pub fn kept(dice: i64, highest: bool, drop: bool) -> Keep {
    Keep {
        dice: u32::try_from(dice).unwrap_or(u32::MAX),
        highest,
        drop,
    }
}

fn keep(dice: i64, highest: bool, drop: bool) -> DiceModifier {
    DiceModifier::Keep(kept(dice, highest, drop))
}

/// A number that may be spelled out.
pub fn count_in_words(cursor: &mut Cursor) -> Option<i64> {
    let spelled = cursor.take(preceded(scan::spaces, scan::spelled));
    spelled.or_else(|| optional_number(cursor))
}

/// `drop lowest`, `keep the 3 highest`, `keep lowest two`, or `keep 3` with no label after it.
fn keep_in_words(cursor: &mut Cursor) -> Option<DiceModifier> {
    let mut ahead = *cursor;
    let drop = ahead.take_word(&["keep", "drop"])? == 1;
    ahead.take_word(&["the"]);
    let dice = count_in_words(&mut ahead);
    let highest = match ahead.take_word(&["highest", "best", "lowest", "worst"]) {
        Some(end) => end < 2,
        None if dice.is_some() && ahead.at_end() => !drop,
        None => return None,
    };
    let dice = dice.or_else(|| count_in_words(&mut ahead)).unwrap_or(1);
    *cursor = ahead;
    Some(keep(dice, highest, drop))
}

fn explode(on: Condition, style: ExplosionStyle) -> DiceModifier {
    DiceModifier::Explode(Explode { on, style })
}
