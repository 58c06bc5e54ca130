//! Finds what an unmarked label says about the roll. This file reads the signs and numbers in a
//! label, and `vocabulary` reads its words.

use std::ops::Range;

use winnow::Parser;
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::token::{one_of, take_till};

use super::cursor::Cursor;
use super::modifier::Keyword;
use super::{DiceReader, plain, scan};
use crate::error::DiceProblem;
use crate::limits;
use crate::term::{Amount, Die, Keep, Term};
use crate::tree::Condition::{self, AtLeast, AtMost, Exactly};

/// More advantage or boons than any roll has room for.
pub const MOST_EDGES: i64 = limits::DICE as i64 + 1;

/// A part of a label that changes the result, or may.
pub struct Phrase {
    pub place: Range<usize>,
    pub meaning: Meaning,
}

pub struct Meaning {
    pub certainty: Certainty,
    /// One for each reading. There is none for a rule that has no notation here.
    pub changes: Vec<Change>,
    pub scope: RollKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// The phrase is no label, and is rolled if it has only one reading.
    Sure,
    /// The phrase is no label, but the user must confirm even a single reading.
    Notation,
    /// The phrase may be only a label.
    Doubtful,
    Refused(DiceProblem),
}

#[derive(Clone)]
pub enum Change {
    Advantage(i64),
    Boons(i64),
    Test(Condition),
    /// Counts hits, or tests the total where no single die could meet the condition.
    Count(Condition),
    /// The notation of one modifier or more.
    Modifiers(String),
    /// Keeps this many dice, or with a single die rolls a second to choose from.
    Keep(Keep),
    /// Arithmetic that opens with `+` or `-`.
    Add(String),
    /// A target that may count hits or test the total, as it would straight after the sum.
    Target(String),
    /// What goes before the sum and after it.
    Wrap(&'static str, String),
    MultiplyDice(u32),
    /// Every die counts as its top face.
    Maximise,
    Repeat(i64),
    /// The phrase begins another roll.
    NextRoll,
}

/// The rolls that a phrase can change. On any other roll, the phrase is part of the label.
#[derive(Clone, Copy, PartialEq)]
pub enum RollKind {
    Any,
    /// Rolls with no d20 or d100, which are checks.
    Damage,
    /// Rolls with more than one die in a term.
    Pool,
    Counted,
    /// Rolls with neither a count nor a test.
    Untargeted,
    /// Rolls without this die.
    Without(Die),
}

impl Meaning {
    pub fn new(certainty: Certainty, changes: impl Into<Vec<Change>>) -> Self {
        Self {
            certainty,
            changes: changes.into(),
            scope: RollKind::Any,
        }
    }

    pub fn doubtful(changes: impl Into<Vec<Change>>) -> Self {
        Self::new(Certainty::Doubtful, changes)
    }

    pub fn sure_if(sure: bool, change: Change) -> Self {
        if sure {
            Self::new(Certainty::Sure, [change])
        } else {
            Self::doubtful([change])
        }
    }

    pub fn refused(problem: DiceProblem) -> Self {
        Self::new(Certainty::Refused(problem), [])
    }

    pub fn only(self, scope: RollKind) -> Self {
        Self { scope, ..self }
    }

    pub fn surely_adds(&self) -> bool {
        self.certainty == Certainty::Sure && matches!(self.changes[..], [Change::Add(_)])
    }
}

/// The phrases of the label at a cursor, up to a `#` or the end of the roll.
#[derive(Clone, Copy)]
pub struct Phrases<'a> {
    pub(super) cursor: Cursor<'a>,
    /// The two words before the cursor, the nearer first. Each is empty if it is not a word.
    pub(super) before: [&'a [u8]; 2],
    /// Whether no word or number of the label has been passed.
    pub(super) opening: bool,
    /// The start of the label.
    pub(super) label: Cursor<'a>,
    /// Whether the roll before the label has a modifier, which a number here may only explain.
    has_constant: bool,
}

impl Iterator for Phrases<'_> {
    type Item = Phrase;

    fn next(&mut self) -> Option<Phrase> {
        loop {
            self.cursor.skip_spaces();
            if self.cursor.next() == Some(b';') || self.cursor.sees(scan::label_mark) {
                return None;
            }
            let mut ahead = *self;
            let meaning = match self.cursor.next()? {
                b'0'..=b'9' => ahead.number(),
                byte if scan::is_letter(byte) => ahead.word(),
                _ => ahead.sign(),
            };
            let Some(meaning) = meaning else {
                self.pass();
                continue;
            };
            let place = ahead.cursor.since(self.cursor.at());
            self.cursor = ahead.cursor;
            (self.before, self.opening) = Default::default();
            return Some(Phrase { place, meaning });
        }
    }
}

impl<'a> Phrases<'a> {
    pub fn new(cursor: Cursor<'a>, has_constant: bool) -> Self {
        Self {
            cursor,
            before: Default::default(),
            opening: true,
            label: cursor,
            has_constant,
        }
    }

    /// Moves past one piece of plain text.
    fn pass(&mut self) {
        let cursor = &mut self.cursor;
        let link = (alt((b"http://", b"https://")), take_till(0.., b" ;"));
        let mention = (
            b'<',
            opt(b'a'),
            one_of(b"@#:"),
            take_till(0.., b" ;>"),
            b'>',
        );
        let range = (one_of(b"-/"), scan::digits, not(scan::die_mark));
        let word = if cursor.take(alt((link.void(), mention.void()))).is_some() {
            &[]
        } else if let Some(word) = cursor.take(scan::word) {
            word
        } else if cursor.take((scan::digits, opt(range))).is_some() {
            &[]
        } else {
            return cursor.advance(1);
        };
        (self.before, self.opening) = ([word, self.before[0]], false);
    }

    pub(super) fn follows(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.as_bytes() == self.before[0])
    }

    /// Takes the next word if it is one of `words`.
    pub(super) fn takes(&mut self, words: &[&str]) -> bool {
        self.cursor.take_word(words).is_some()
    }

    pub(super) fn precedes(&self, words: &[&str]) -> bool {
        { *self }.takes(words)
    }

    /// Whether no plain word comes next, which the phrase might only describe.
    pub(super) fn ends(&self) -> bool {
        let plain = scan::word.verify(|word: &[u8]| Keyword::of(word).is_none());
        let joins = self.precedes(&[
            "and", "then", "with", "for", "reroll", "keep", "drop", "hits",
        ]);
        joins || !self.cursor.sees((scan::spaces, opt(b'-'), plain))
    }

    /// The notation that `read` finds here.
    fn notation(&mut self, read: impl FnOnce(&mut DiceReader<'a>) -> bool) -> Option<&'a str> {
        let start = self.cursor.at();
        let mut reader = DiceReader::new(self.cursor);
        reader.reads_labels = false;
        read(&mut reader).then(|| {
            self.cursor.seek(reader.cursor.since(start).end);
            self.cursor.typed(self.cursor.since(start))
        })
    }

    pub(super) fn sum(&mut self) -> Option<&'a str> {
        self.cursor.skip_spaces();
        self.notation(|reader| reader.sum().is_ok())
    }

    fn sign(&mut self) -> Option<Meaning> {
        let touches = self.cursor.last().filter(u8::is_ascii_alphanumeric);
        match self.cursor.next()? {
            b'+' | b'-' => self.addend(touches),
            b'*' | b'/' => self.factor(),
            b'!' if touches.is_none() && self.cursor.after_space() => {
                let start = self.cursor.at();
                self.cursor.take((b'!', opt(one_of(b"!op"))))?;
                let trigger = alt((scan::digits.void(), scan::comparison.void()));
                (self.cursor.take(trigger).is_some() || self.cursor.at_end()).then(|| {
                    let typed = self.cursor.typed(self.cursor.since(start));
                    Meaning::doubtful([Change::Modifiers(typed.to_owned())]).only(RollKind::Damage)
                })
            }
            _ if self.cursor.typed(self.cursor.at()..self.cursor.at() + 1) == "½" => {
                self.cursor.advance(1);
                Some(self.divided(2))
            }
            _ => self.target(),
        }
    }

    /// `+5` or `- 1d4`. `touches` is the letter or digit just before the sign.
    fn addend(&mut self, touches: Option<u8>) -> Option<Meaning> {
        let sign = self.cursor.take(one_of(b"+-"))?;
        let dash = sign == b'-' && self.cursor.next() == Some(b' ');
        // The hyphen of "room B-12" joins a name.
        let lettered = sign == b'-' && touches.is_some() && self.before[0].len() == 1;
        if lettered && !self.opening && self.cursor.sees((scan::digits, not(scan::die_mark))) {
            return None;
        }
        let aside = (b'(', scan::spaces, not(scan::operand));
        if !self.cursor.sees((
            scan::spaces,
            not(alt((scan::ordinal, aside.void()))),
            opt(b'-'),
            scan::operand,
        )) {
            return None;
        }
        let Some(sum) = self.sum() else {
            return Some(Meaning::refused(DiceProblem::Unknown));
        };
        let hyphen = touches.is_some_and(|last| sign == b'-' || last.is_ascii_digit());
        let unit = self.cursor.sees(alt((scan::word.void(), b'%'.void())));
        let sure = !hyphen && !unit && self.is_surely_added(sum, dash);
        let change = Change::Add(format!("{}{sum}", char::from(sign)));
        Some(Meaning::sure_if(sure, change))
    }

    /// Whether the `sum` just read belongs to the roll, and not to the words around it. A `dash`
    /// before it may be mere punctuation.
    pub(super) fn is_surely_added(&self, sum: &str, dash: bool) -> bool {
        let mut ahead = *self;
        let at_times = ahead.takes(&["if", "when", "while", "unless", "per"])
            || ahead.takes(&["vs", "versus", "against", "on"])
                && !ahead.precedes(&["ac", "dc"])
                && !ahead.cursor.sees((scan::spaces, scan::digits));
        if at_times {
            return false;
        }
        if sum.contains(['d', 'D']) && !dash {
            return true;
        }
        let is_bonus = ["1", "2", "3", "4", "5"].contains(&sum);
        let names_an_item = is_bonus && plain::is_item(self.before[0]);
        let ends = self.ends() || self.cursor.sees(b" to hit");
        ends && !self.has_constant && !names_an_item
    }

    /// `*2`, `x2` or `/2`.
    pub(super) fn factor(&mut self) -> Option<Meaning> {
        let sign = self.cursor.take(one_of(b"*/x"))?;
        self.cursor.take((opt(b'/'), scan::spaces));
        let start = self.cursor.at();
        let whole = self.cursor.take(terminated(
            scan::unsigned,
            not(alt((scan::die_mark, (b'.', scan::digits).void()))),
        ));
        if whole.is_none() {
            self.cursor.take((scan::digits, b'.', scan::digits))?;
        }
        let number = self.cursor.typed(self.cursor.since(start));
        Some(match whole {
            _ if sign == b'/' => Meaning::doubtful([scaled("/", number)]),
            Some(times) => multiplied(times),
            None => Meaning::doubtful([scaled("*", number)]),
        })
    }

    /// `>=4` or `4+`.
    fn target(&mut self) -> Option<Meaning> {
        let start = self.cursor.at();
        let target = self.cursor.take(scan::target)?;
        let ranks = self.follows(&["level", "lvl", "rank", "tier", "age"]);
        let sure = !ranks && !target.strict && !matches!(target.condition, Exactly(_));
        let typed = self.cursor.typed(self.cursor.since(start));
        Some(self.aimed(Meaning::sure_if(sure, Change::Target(typed.to_owned()))))
    }

    /// The meaning of the target just read, unless that target goes on into a sum.
    pub(super) fn aimed(&self, meaning: Meaning) -> Meaning {
        if self.cursor.sees(scan::more_arithmetic) {
            return Meaning::refused(DiceProblem::SumAsTarget);
        }
        meaning
    }

    fn number(&mut self) -> Option<Meaning> {
        if self.cursor.sees((scan::digits, scan::die_mark)) {
            return self.dice();
        }
        if self.cursor.sees(scan::target) {
            return self.target();
        }
        if self.cursor.take((b"1/2", not(scan::digits))).is_some() {
            return Some(self.divided(2));
        }
        let start = self.cursor;
        let number = self.cursor.take(scan::unsigned)?;
        let plural = self.cursor.take(scan::plural).is_some();
        if let Some(bound) = self.bound() {
            let change = Change::Count(bound(number));
            return Some(Meaning::doubtful([change]));
        }
        if plural {
            self.cursor = start;
            return self.counted_faces();
        }
        self.cursor.take(b'-');
        if self.takes(&["x", "times"]) {
            Some(multiplied(number))
        } else if let Some(kind) = self.cursor.take_word(&["boon", "boons", "bane", "banes"]) {
            let boons = number.min(MOST_EDGES) * if kind < 2 { 1 } else { -1 };
            Some(Meaning::doubtful([Change::Boons(boons)]))
        } else if self.takes(&["again"]) {
            Some(Meaning::doubtful([Change::Modifiers(format!("!{number}"))]))
        } else if self.takes(&["dc", "ac"]) && !self.cursor.sees((scan::spaces, scan::digits)) {
            Some(Meaning::doubtful([Change::Test(AtLeast(number))]))
        } else {
            self.cursor = start;
            self.keep()
        }
    }

    /// The `or more` of `4 or more`.
    pub(super) fn bound(&mut self) -> Option<fn(i64) -> Condition> {
        let mut ahead = *self;
        let joined = ahead.takes(&["or", "and"]);
        let more = ["more", "higher", "better", "above", "over", "greater"];
        let bound: fn(i64) -> Condition = if ahead.takes(&["up"]) || joined && ahead.takes(&more) {
            AtLeast
        } else if joined && ahead.takes(&["less", "lower", "below", "under", "fewer"]) {
            AtMost
        } else {
            return None;
        };
        *self = ahead;
        Some(bound)
    }

    /// More dice, with no operator before them.
    pub(super) fn dice(&mut self) -> Option<Meaning> {
        let Some(sum) = self.sum() else {
            self.cursor.advance(self.cursor.next_word().len());
            return Some(Meaning::refused(DiceProblem::Unknown));
        };
        if self.follows(&["vs", "versus", "against"]) {
            return Some(Meaning::new(Certainty::Notation, [Change::NextRoll]));
        }
        let mut changes = vec![Change::Add(format!("+{sum}")), Change::NextRoll];
        let sides = sum.strip_prefix(['d', 'D']).and_then(|n| n.parse().ok());
        if let Some(1..=3) = sides {
            changes.push(Change::Modifiers(sum.to_owned()));
        }
        // "My lucky roll of the d20" speaks of the die that is rolled, and "and a d20" adds one.
        let adds = matches!(self.before[1], b"" | b"and" | b"with" | b"also" | b"then");
        let scope = match sides {
            Some(sides) if self.follows(&["a", "the", "my"]) && !adds => {
                RollKind::Without(Die::Sides(sides))
            }
            _ => RollKind::Any,
        };
        Some(Meaning::doubtful(changes).only(scope))
    }

    /// A run of modifiers such as `kh3` or `t8 f1`.
    pub(super) fn modifiers(&mut self, keyword: Keyword) -> Option<Meaning> {
        let mut after = self.cursor;
        let word = after.take(scan::word)?;
        let argument = alt((scan::digits.void(), scan::comparison.void()));
        let keeps = matches!(keyword, Keyword::Keep { .. });
        // A letter alone is more often a name, as in "goblin E".
        if !after.sees(preceded(scan::spaces, argument)) && !matches!(word, b"kh" | b"kl" | b"dl") {
            return None;
        }
        let sure = keeps && after.sees(scan::digits);
        let any = Term::new(Amount::Fixed(1), Die::Sides(1));
        let typed = self.notation(|reader| {
            let start = reader.cursor.at();
            while let Ok(Some(_)) = reader.modifier(&any) {
                reader.cursor.skip_spaces();
            }
            reader.cursor.at() > start
        })?;
        Some(Meaning::sure_if(sure, Change::Modifiers(typed.to_owned())))
    }
}

pub fn scaled(operator: &str, number: impl std::fmt::Display) -> Change {
    Change::Wrap("(", format!("){operator}{number}"))
}

pub fn multiplied(times: i64) -> Meaning {
    Meaning::doubtful([Change::Repeat(times), scaled("*", times)])
}
