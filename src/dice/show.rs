//! A thrown request as Markdown: each total, the dice as they fell, and the reading in words.

use super::roll::{DieFate, Face, RollOutcome};
use super::source::Dice;
use super::term::{Amount, Die, Term};
use super::text::Text;
use super::tree::{Condition, Expr, Operator, Roll, RollRequest};

/// A pool of this many dice also gets a tally, if its values lie within `TALLY_SPAN`.
const BIG_POOL: usize = 10;
const TALLY_SPAN: usize = 100;
/// Of a larger pool that has a tally, only the first `SAMPLE` dice are listed.
const MOST_LISTED: usize = 100;
const SAMPLE: usize = 20;

/// The totals of up to this many rolls are headings, unless one is repeated.
const MOST_LARGE: usize = 3;

/// Makes the user's labels and tags safe to show.
pub type Escape = fn(&str) -> String;

/// Every throw of a request.
#[derive(Debug, Clone)]
pub struct Thrown<'a> {
    request: &'a RollRequest,
    /// Roll by roll, and repeat by repeat.
    pub outcomes: Vec<RollOutcome>,
}

impl RollRequest {
    pub fn throw(&self, dice: &mut (impl Dice + ?Sized)) -> Thrown<'_> {
        let mut outcomes = Vec::with_capacity(self.rolls.len());
        for roll in &self.rolls {
            for _ in 0..roll.repeats {
                outcomes.push(roll.throw(dice));
            }
        }
        Thrown {
            request: self,
            outcomes,
        }
    }
}

/// How much is shown, from most to least.
#[derive(Clone, Copy)]
enum Detail {
    /// At most this many dice of each pool.
    Dice {
        shown: usize,
        tally: bool,
    },
    Words,
    Totals,
}

impl Thrown<'_> {
    /// Shows as much as fits in `room` bytes. The totals are never cut, and fit in 4,000.
    pub fn markdown(&self, room: usize, escape: Escape) -> String {
        const SHOWN: [usize; 8] = [usize::MAX, 500, 200, 100, 50, 20, 10, 3];
        let fitting = |detail| Some(self.write(detail, escape)).filter(|text| text.bytes() <= room);
        for tally in [true, false] {
            for shown in SHOWN {
                if let Some(text) = fitting(Detail::Dice { shown, tally }) {
                    return text.into();
                }
            }
        }
        fitting(Detail::Words)
            .unwrap_or_else(|| self.write(Detail::Totals, escape))
            .into()
    }

    fn write(&self, detail: Detail, escape: Escape) -> Text {
        let mut page = Transcript {
            text: Text::with_capacity(200 + 8 * self.outcomes[0].faces.len()),
            detail,
            escape,
            is_large: self.outcomes.len() == self.request.rolls.len()
                && self.outcomes.len() <= MOST_LARGE,
        };
        let mut rest = &self.outcomes[..];
        for roll in &self.request.rolls {
            if page.text.bytes() > 0 {
                page.text.put(if let Detail::Totals = detail {
                    "\n"
                } else {
                    "\n\n"
                });
            }
            let (outcomes, later) = rest.split_at(roll.repeats as usize);
            page.roll(roll, outcomes);
            rest = later;
        }
        page.text
    }
}

struct Transcript {
    text: Text,
    detail: Detail,
    escape: Escape,
    is_large: bool,
}

impl Transcript {
    fn roll(&mut self, roll: &Roll, outcomes: &[RollOutcome]) {
        if let Detail::Totals = self.detail {
            return self.totals(roll, outcomes);
        }
        for label in roll.labels() {
            self.text.put("__").put(&(self.escape)(label)).put("__\n");
        }
        let mut before = "";
        for outcome in outcomes {
            self.text.put(before);
            self.throw(roll, outcome);
            before = "\n";
        }
        if outcomes.len() > 1 {
            self.summary(roll, outcomes);
        }
        if let Some(game) = roll
            .sum
            .game()
            .and_then(|game| game.shorthand.game.as_deref())
        {
            self.text.put("\n-# ").put(game);
        } else if !roll.sum.is_plain() {
            roll.write_words(self.text.put("\n-# "));
        }
    }

    fn totals(&mut self, roll: &Roll, outcomes: &[RollOutcome]) {
        let mut before = "";
        for outcome in outcomes {
            self.text.put(before).number(outcome.total);
            if let Some(test) = roll.test {
                self.text.put(if test.holds(outcome.total) {
                    " pass"
                } else {
                    " fail"
                });
            }
            before = ", ";
        }
    }

    fn summary(&mut self, roll: &Roll, outcomes: &[RollOutcome]) {
        let totals = outcomes.iter().map(|outcome| outcome.total);
        self.text
            .put("\nSum: **")
            .number(totals.clone().sum::<i64>())
            .put("**");
        if let Some(test) = roll.test {
            let passes = totals.filter(|total| test.holds(*total)).count();
            self.text
                .put(" · **")
                .number(passes as i64)
                .put("** of ")
                .number(roll.repeats)
                .put(" pass");
        }
    }

    fn throw(&mut self, roll: &Roll, outcome: &RollOutcome) {
        let text = self.text.put(if self.is_large { "## **" } else { "**" });
        text.number(outcome.total);
        text.put(hits(roll.counts_hits(), outcome.total)).put("**");
        if outcome.rounded {
            text.put(" (rounded down)");
        }
        if let Some(test) = roll.test {
            verdict(text, test, outcome.total);
        }
        if let Some(game) = roll.sum.game() {
            let words = game.outcome(outcome, roll.test);
            if !words.is_empty() {
                text.put(" · ").put(&words);
            }
        } else if outcome
            .faces
            .iter()
            .any(|face| matches!(face.natural, 1 | 20))
            && let Some(face @ (1 | 20)) = natural(&roll.sum, &outcome.faces)
        {
            text.put(" · natural ").number(face);
        }
        if let Detail::Dice { shown, tally } = self.detail {
            let mut working = Working {
                text: self.text.put(if self.is_large { "\n" } else { " ← " }),
                faces: &outcome.faces,
                term: 0,
                shown,
                escape: self.escape,
                big_pools: Vec::new(),
            };
            working.sum(&roll.sum);
            let pools = working.big_pools;
            for (die, faces) in pools.iter().filter(|_| tally) {
                write_tally(&mut self.text, *die, faces, pools.len() > 1);
            }
        }
    }
}

/// The face of the one d20 that decides a roll.
pub(super) fn natural(sum: &Expr, faces: &[Face]) -> Option<i32> {
    let (mut terms, mut d20s, mut deciding) = (0, 0, None);
    sum.each_term(&mut |term| {
        if term.die == Die::Sides(20) {
            d20s += 1;
            deciding = (term.kept() == Some(1) && term.hit.is_none()).then_some(terms);
        }
        terms += 1;
    });
    let term = deciding.filter(|_| d20s == 1)?;
    let mut kept = faces.iter().filter(|face| face.fate == DieFate::Kept);
    kept.find(|face| face.term == term).map(|face| face.natural)
}

/// The unit of a total, if it `counts` hits.
fn hits(counts: bool, total: i64) -> &'static str {
    match (counts, total.abs()) {
        (false, _) => "",
        (true, 1) => " hit",
        (true, _) => " hits",
    }
}

/// How many dice a pool began with, before re-rolls and explosions.
fn first_dice(pool: &[Face]) -> i64 {
    let ends_chain = |face: &&Face| face.fate != DieFate::Rerolled && !face.exploded;
    pool.iter().filter(ends_chain).count() as i64
}

fn verdict(text: &mut Text, test: Condition, total: i64) {
    text.put(" against ");
    match test {
        Condition::AtLeast(number) => text.number(number),
        _ => text.put(&test.words()),
    };
    text.put(if test.holds(total) {
        ": **passes**"
    } else {
        ": **fails**"
    });
}

/// The sum with its dice filled in. It takes the terms in the order that they were rolled.
struct Working<'a, 't> {
    text: &'t mut Text,
    faces: &'a [Face],
    term: u16,
    shown: usize,
    escape: Escape,
    big_pools: Vec<(Die, &'a [Face])>,
}

impl Working<'_, '_> {
    fn sum(&mut self, expr: &Expr) {
        match expr {
            Expr::Number { .. } => self.text.constant(expr),
            Expr::Dice(term) => self.pool(term),
            Expr::Group(group) => self.call("", &group.members),
            Expr::Game(game) => {
                let faces = self.faces;
                self.sum(&game.sum);
                let bonus = game.bonus(&faces[..faces.len() - self.faces.len()]);
                if bonus > 0 {
                    self.text.put(" + ").number(bonus);
                }
            }
            Expr::Brackets(inner) => self.call("", std::slice::from_ref(inner)),
            Expr::Call(function, inner) => {
                self.call(function.notation(), std::slice::from_ref(inner))
            }
            Expr::Pick(operator, choices) => self.call(operator.notation(), choices),
            Expr::Negate(inner) => {
                self.text.put("−");
                self.sum(inner);
            }
            Expr::Tagged(inner, tag) => {
                self.sum(inner);
                self.text.put(" ").put(&(self.escape)(tag));
            }
            Expr::Binary(operator, sides) => {
                self.sum(&sides[0]);
                self.text.put(" ").put(match operator {
                    Operator::Subtract => "−",
                    Operator::Multiply => "×",
                    _ => operator.notation(),
                });
                self.text.put(" ");
                self.sum(&sides[1]);
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) {
        self.text.put(name);
        let mut before = "(";
        for argument in arguments {
            self.text.put(before);
            self.sum(argument);
            before = ", ";
        }
        self.text.put(")");
    }

    fn pool(&mut self, term: &Term) {
        match &term.amount {
            Amount::Fixed(dice) => _ = self.text.number(*dice),
            Amount::Rolled(dice) => {
                self.text.put("(");
                self.sum(dice);
            }
        }
        let end = self.faces.partition_point(|face| face.term == self.term);
        let (pool, later) = self.faces.split_at(end);
        (self.faces, self.term) = (later, self.term + 1);
        if let Amount::Rolled(dice) = &term.amount {
            let number = first_dice(pool);
            let counts = dice.lone_term().is_some_and(|term| term.hit.is_some());
            self.text
                .put(" → ")
                .number(number)
                .put(hits(counts, number))
                .put(")");
        }
        write_die(self.text, term.die);
        let shown = self.shown.min(match pool.len() {
            dice if dice > MOST_LISTED && tally(pool).is_some() => SAMPLE,
            dice => dice,
        });
        self.text.put(" [");
        for at in 0..shown {
            write_face(self.text, term, &pool[at..]);
            if at + 1 < pool.len() {
                match pool[at].fate {
                    DieFate::Kept | DieFate::Dropped => self.text.put(", "),
                    DieFate::Rerolled => self.text.put(" "),
                    DieFate::Compounded => self.text.put("+"),
                };
            }
        }
        if shown < pool.len() {
            self.text
                .put("… ")
                .number((pool.len() - shown) as i64)
                .put(" more");
        }
        self.text.put("]");
        if pool.len() >= BIG_POOL {
            self.big_pools.push((term.die, pool));
        }
    }
}

fn write_die(text: &mut Text, die: Die) {
    match die {
        Die::Fudge => text.put("dF"),
        _ => text.put("d").number(die.highest()),
    };
}

/// The first of `faces`. Those after it tell whether a compounded die was dropped in the end.
#[inline]
fn write_face(text: &mut Text, term: &Term, faces: &[Face]) {
    let face = faces[0];
    let changed = face.value != i64::from(face.natural);
    if face.fate == DieFate::Kept && !face.exploded && !changed && term.hit.is_none() {
        text.number(face.natural);
        return;
    }
    let ends = |face: &&Face| matches!(face.fate, DieFate::Kept | DieFate::Dropped);
    let struck = face.fate == DieFate::Rerolled
        || faces
            .iter()
            .find(ends)
            .is_some_and(|last| last.fate == DieFate::Dropped);
    let counted = face.fate == DieFate::Kept && term.hit.is_some();
    let (open, close) = match counted.then(|| term.score(face.value)) {
        _ if struck => ("~~", "~~"),
        Some(1) => ("**", "**"),
        Some(2) => ("**", "**×2"),
        Some(-1) => ("", "✗"),
        _ => ("", ""),
    };
    text.put(open).number(face.natural);
    if face.exploded {
        text.put("!");
    }
    if changed {
        text.put("→").number(face.value);
    }
    text.put(close);
}

/// How many kept dice show each value, if that says more than the list of them does.
fn tally(faces: &[Face]) -> Option<impl Iterator<Item = (i64, u16)>> {
    let mut counts = [0_u16; TALLY_SPAN + 2];
    let mut end = 0;
    for face in faces.iter().filter(|face| face.fate == DieFate::Kept) {
        // One up, for the −1 of a Fudge die.
        let slot = (face.value + 1) as usize;
        *counts.get_mut(slot)? += 1;
        end = end.max(slot + 1);
    }
    let values = counts[..end].iter().filter(|count| **count > 0).count();
    let seen = (-1..).zip(counts).take(end).filter(|(_, count)| *count > 0);
    (1..=(faces.len() / 2).max(BIG_POOL))
        .contains(&values)
        .then_some(seen)
}

/// `numbered` tells the pool from others by its number of dice.
fn write_tally(text: &mut Text, die: Die, faces: &[Face], numbered: bool) {
    let Some(seen) = tally(faces) else { return };
    text.put("\nTally of ");
    if numbered {
        text.number(first_dice(faces));
    }
    write_die(text, die);
    let mut before = " · ";
    for (value, count) in seen {
        text.put(before).number(value).put("s: ").number(count);
        before = ", ";
    }
}
