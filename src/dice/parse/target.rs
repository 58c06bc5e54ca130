//! The rulings on whether a target counts hits among the dice or tests the total.

use std::ops::Range;

use winnow::Parser;
use winnow::token::one_of;

use super::modifier::{self, DiceModifier, Keyword};
use super::{DiceReader, placing, scan};
use crate::bounds;
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::term::{Amount, Die, Term};
use crate::tree::Condition::{self, AtLeast, AtMost, Exactly};
use crate::tree::{Expr, Operator};

impl DiceReader<'_> {
    /// Reads `>=4` or `4+` after a lone term as a count of hits, where that is the usual meaning.
    pub(super) fn bare_count(&mut self, term: &mut Term) -> Result<bool, Error> {
        let start = self.cursor.at();
        let mut ahead = self.cursor;
        let (Some(target), None) = (ahead.take(scan::target), term.hit) else {
            return Ok(false);
        };
        let hit = target.condition;
        let many = term.kept().is_none_or(|kept| kept >= 3);
        // Every reading of `2d6>=5+2` that could be offered would take the 2 out of its target.
        if (target.strict || !many) && ahead.sees(scan::more_arithmetic) {
            return Ok(false);
        }
        let ask = |question, readings: [String; 2]| {
            Err(ahead.offer(DiceProblem::Ambiguous(question), start, &readings))
        };
        if target.strict {
            let loose = hit.loosened();
            if many && (term.die.splits(hit) || term.die.splits(loose)) {
                return ask(Ambiguity::StrictCount, [loose, hit].map(bare_target));
            }
        } else if term.die.splits(hit) {
            if many {
                term.hit = Some(hit);
                self.cursor = ahead;
                return self.follow_count(term, start).map(|()| true);
            }
            if term.kept() == Some(2) {
                return ask(Ambiguity::CountOrTotal, [count(hit), versus(hit)]);
            }
        }
        Ok(false)
    }

    /// A modifier after the sum goes on its one dice term, but `t` on one die is a test instead.
    pub(super) fn late_modifier(&mut self, sum: &mut Expr) -> Result<Option<Condition>, Error> {
        let start = self.cursor.at();
        let lone = sum.lone_term().is_some() && self.boons == 0;
        let plain_sum = matches!(sum, Expr::Binary(..)) && self.advantage == 0 && self.boons == 0;
        let mut terms = sum.terms_mut();
        let [term] = &mut terms[..] else {
            return self.refuse_modifier().map(|()| None);
        };
        if lone && self.bare_count(term)? {
            return Ok(None);
        }
        match self.modifier(term)? {
            None => Ok(None),
            Some(DiceModifier::Hit(hit)) if !lone && term.hit.is_none() => {
                if term.kept() != Some(1) {
                    return Err(self.count_after_arithmetic(sum, hit, start));
                }
                self.checked_test(hit, start)
            }
            // In `d4-1 min 1` the floor is too low to be meant for the die.
            Some(DiceModifier::Floor(floor)) if plain_sum && floor <= term.die.lowest() => {
                let floored = format!(
                    "max({},{floor})",
                    self.cursor.typed(self.start..start).trim()
                );
                let problem = DiceProblem::Ambiguous(Ambiguity::DieOrTotal);
                Err(self
                    .cursor
                    .offer(problem, self.start, &[floored, sum.to_string()]))
            }
            Some(modifier) => self.apply(term, modifier, start).map(|()| None),
        }
    }

    fn refuse_modifier(&mut self) -> Result<(), Error> {
        let start = self.cursor.at();
        let any = Term::new(Amount::Fixed(1), Die::Sides(1));
        match self.modifier(&any)? {
            None => Ok(()),
            Some(_) if !self.has_dice => {
                Err(self.cursor.refuse(DiceProblem::MissingOperator, start))
            }
            Some(DiceModifier::Hit(hit)) => {
                Err(self
                    .cursor
                    .offer(DiceProblem::NoSingleTerm, start, &[versus(hit)]))
            }
            Some(_) => Err(self.cursor.refuse(DiceProblem::NoSingleTerm, start)),
        }
    }

    /// Refuses `6d6+1 t4`.
    fn count_after_arithmetic(&self, sum: &Expr, hit: Condition, start: usize) -> Error {
        let counting = |sum: &Expr, hit| {
            let mut sum = sum.clone();
            sum.terms_mut()[0].hit = Some(hit);
            let text = sum.to_string();
            self.cursor.rewrite(self.cursor.since(self.start), &text)
        };
        let mut readings = Vec::new();
        // A rewritten sum would lose the edges typed within it.
        if self.advantage == 0 && self.boons == 0 {
            if let Some((dice, bonus)) = dice_and_bonus(sum) {
                readings.push(counting(dice, shifted(hit, -bonus)));
            }
            readings.push(counting(sum, hit));
        }
        readings.push(self.cursor.rewrite(self.cursor.since(start), &versus(hit)));
        let problem = DiceProblem::Ambiguous(Ambiguity::CountAfterArithmetic);
        self.cursor.refuse(problem, start).offering(readings)
    }

    pub(super) fn test(&mut self) -> Result<Option<Condition>, Error> {
        let start = self.cursor;
        if let Some(target) = self.cursor.take(scan::target) {
            return self.checked_test(target.condition, start.at());
        }
        let versus = || {
            let word =
                scan::word.verify(|word: &[u8]| matches!(Keyword::of(word), Some(Keyword::Versus)));
            (scan::spaces, word)
        };
        if self.cursor.take(versus()).is_none() {
            return Ok(None);
        }
        // As in `vs AC 15`.
        self.cursor.take(versus());
        match modifier::condition(&mut self.cursor, AtLeast) {
            Some(test) => self.checked_test(test, start.at()),
            None => self.missing_number(start).map(|()| None),
        }
    }

    /// For a `test` whose number goes on into a sum: the roll with that sum worked out.
    pub(super) fn sum_as_target(&self, test: Range<usize>) -> Error {
        let mut reader = DiceReader::new(self.cursor);
        reader.reads_labels = false;
        reader.cursor.seek(test.end);
        // `vs 15 +2` is spaced as a bonus to the roll would be.
        let may_be_bonus = (reader.cursor).sees((b' ', one_of(b"+-"), scan::digits));
        let before = reader.cursor.passed().iter().rev();
        let figures = before.take_while(|byte| matches!(byte, b'0'..=b'9' | b'-'));
        let start = test.end - figures.count();
        reader.cursor.seek(start);
        let value = match reader.sum() {
            Ok(sum) if !reader.has_dice => bounds::check(&sum).map(|bounds| bounds.low.floor()),
            _ => Err(DiceProblem::SumAsTarget),
        };
        let (cursor, value) = match value {
            Ok(value) => (reader.cursor, value),
            Err(problem) => return Error::new(problem, test),
        };
        let whole = cursor.since(test.start);
        let worked_out = cursor.rewrite(cursor.since(start), &value.to_string());
        if !may_be_bonus {
            return Error::restated(whole, vec![worked_out]);
        }
        let bonus = cursor.typed(test.end..whole.end);
        let swapped = cursor.rewrite(whole.clone(), &format!("{bonus} {}", cursor.typed(test)));
        Error::new(DiceProblem::Ambiguous(Ambiguity::TargetOrRoll), whole)
            .offering([worked_out, swapped])
    }

    fn checked_test(&self, test: Condition, start: usize) -> Result<Option<Condition>, Error> {
        let checked = placing::within_limit(test.number());
        checked.map_err(|problem| self.cursor.refuse(problem, start))?;
        Ok(Some(test))
    }

    /// A `t` on the last dice of a sum may be meant for its total. `5+d20 t15` tests the total, as
    /// `d20+5 t15` does, and `d20+5+d4 t15` is refused, as `d20+d4+5 t15` is.
    pub(super) fn closing_count(&self, sum: &mut Expr) -> Result<Option<Condition>, Error> {
        let (Expr::Binary(..), Some(last)) = (&*sum, closing_term(sum)) else {
            return Ok(None);
        };
        let (Some(hit), None, None) = (last.hit, last.double, last.fail) else {
            return Ok(None);
        };
        let one_die = last.kept() == Some(1);
        let can_hit = last.explode.is_some() || !last.die.matching(hit).is_empty();
        let mut terms = sum.terms_mut();
        match &mut terms[..] {
            [only] if one_die => return Ok(only.hit.take()),
            [earlier @ .., _] if earlier.iter().any(|term| term.hit.is_some()) => return Ok(None),
            _ if can_hit && !one_die => return Ok(None),
            _ => {}
        }
        let (start, place) = self.counted.clone();
        let dice = start..place.end;
        let bracketed = format!("({})", self.cursor.typed(dice.clone()));
        let total = self.cursor.rewrite(place.clone(), &versus(hit));
        let count = can_hit.then(|| self.cursor.rewrite(dice, &bracketed));
        let error = Error::new(DiceProblem::Ambiguous(Ambiguity::CountOrTotal), place);
        Err(error.offering([total].into_iter().chain(count)))
    }
}

/// The dice that a sum ends with, unless they are in brackets.
fn closing_term(sum: &Expr) -> Option<&Term> {
    match sum {
        Expr::Dice(term) => Some(term),
        Expr::Negate(inner) => closing_term(inner),
        Expr::Binary(_, sides) => closing_term(&sides[1]),
        _ => None,
    }
}

/// The parts of a sum such as `6d6+1`.
fn dice_and_bonus(sum: &Expr) -> Option<(&Expr, i64)> {
    let Expr::Binary(operator, sides) = sum else {
        return None;
    };
    match (operator, &**sides) {
        (_, [dice, _]) if dice.lone_term().is_none() => None,
        (Operator::Add, [dice, Expr::Number { units, places: 0 }]) => Some((dice, *units as i64)),
        (Operator::Subtract, [dice, Expr::Number { units, places: 0 }]) => {
            Some((dice, -(*units as i64)))
        }
        _ => None,
    }
}

fn shifted(condition: Condition, by: i64) -> Condition {
    match condition {
        AtLeast(number) => AtLeast(number + by),
        AtMost(number) => AtMost(number + by),
        Exactly(number) => Exactly(number + by),
    }
}

fn bare_target(hit: Condition) -> String {
    match hit {
        AtLeast(number @ 0..) => format!(" {number}+"),
        _ => format!(" {}", hit.notation()),
    }
}

fn count(hit: Condition) -> String {
    format!(" t{}", hit.notation())
}

fn versus(test: Condition) -> String {
    format!(" vs {}", test.notation())
}
