//! Advantage and boons: how they are asked for, and the dice that they become.

use winnow::Parser;
use winnow::combinator::{alt, opt, preceded, terminated};
use winnow::token::one_of;

use super::modifier::{self, Keyword};
use super::phrase::MOST_EDGES;
use super::vocabulary::advantage;
use super::{DiceReader, has_die, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::term::{Amount, Die, ExplosionStyle, Keep, Term};
use crate::tree::{Expr, Operator, Roll};

/// A larger number before `-d20` is one to subtract from.
const MOST_LIKELY_REPEATS: u64 = 20;

impl DiceReader<'_> {
    /// `+d20` and `+2d20` are a d20 with advantage; with `-`, disadvantage.
    pub(super) fn leading_sign(&mut self) -> Result<(), Error> {
        let mut ahead = self.cursor;
        let Some(sign) = ahead.take(terminated(one_of([b'+', b'-']), scan::spaces)) else {
            if !ahead.sees(scan::operand) && !has_die(ahead.rest()) && !self.sees_shorthand(ahead) {
                return Err(ahead.refuse_next(DiceProblem::NoDice));
            }
            return self.refuse_repeated_sign();
        };
        let after_sign = ahead;
        let dice = ahead.take(scan::natural);
        let mut after_die = ahead;
        let leading = DiceProblem::Ambiguous(Ambiguity::LeadingSign);
        match (dice, after_die.take(sides)) {
            (None | Some(2), Some(20)) => {
                self.advantage = if sign == b'+' { 1 } else { -1 };
                self.cursor = ahead;
                Ok(())
            }
            (None, Some(100)) => {
                let plain = if sign == b'+' { "d%" } else { "-1d%" };
                let readings = [plain, "2d%kl1", "2d%kh1"].map(String::from);
                Err(after_die.offer(leading, self.start, &readings))
            }
            _ if sign == b'+' => Err(after_sign.offer(leading, self.start, &[String::new()])),
            _ => Ok(()),
        }
    }

    /// `2 -d20` is a subtraction, or two rolls with disadvantage. `5 +d20` is nearly always a sum.
    fn refuse_repeated_sign(&self) -> Result<(), Error> {
        let mut ahead = self.cursor;
        let repeats = scan::natural.verify(|repeats| (2..=MOST_LIKELY_REPEATS).contains(repeats));
        if ahead.take((repeats, b' ', scan::spaces)).is_none() {
            return Ok(());
        }
        let gap = ahead.before_spaces()..ahead.at();
        match ahead.take((one_of(b"+-"), opt(scan::natural), sides)) {
            Some((b'-', None, 20) | (_, Some(2), 20) | (_, None, 100)) => {
                let readings = ["#", ""].map(|text| ahead.rewrite(gap.clone(), text));
                let problem = DiceProblem::Ambiguous(Ambiguity::RepeatOrSum);
                Err(ahead.refuse(problem, self.start).offering(readings))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn edge(&mut self) -> bool {
        let mut ahead = self.cursor;
        let split = scan::split_disadvantage.value(Keyword::Advantage(-1));
        let (tally, sign) = match ahead.take(alt((split, scan::word.verify_map(Keyword::of)))) {
            Some(Keyword::Advantage(sign)) => (&mut self.advantage, sign),
            Some(Keyword::Boon(sign)) => (&mut self.boons, sign),
            _ => return false,
        };
        let times = modifier::optional_number(&mut ahead).unwrap_or(1);
        *tally += sign * times.min(MOST_EDGES);
        self.cursor = ahead;
        true
    }

    /// Notes a name or a tag, from `start` to here, that is only a word for advantage.
    pub(super) fn note_brackets(&mut self, start: usize) {
        let place = self.cursor.since(start);
        let inside = &self.cursor.passed()[place.start + 1..place.end - 1];
        if let Some(sign) = advantage(inside.trim_ascii()) {
            self.bracketed_advantage = Some((sign, place));
        }
    }

    /// `(adv) d20` and `d20 [adv]` are written as labels, but may be meant as the rule.
    fn refuse_bracketed_advantage(&self, mut roll: Roll) -> Result<Roll, Error> {
        let Some((sign, place)) = self.bracketed_advantage.clone() else {
            return Ok(roll);
        };
        let term = favoured(&mut roll.sum).filter(|_| self.has_dice);
        if term.is_none_or(|term| add_advantage(term, sign).is_err()) {
            return Ok(roll);
        }
        let (cursor, whole) = (&self.cursor, self.cursor.since(self.opening));
        let rest = [whole.start..place.start, place.end..whole.end].map(|part| cursor.typed(part));
        let word = cursor.typed(place.start + 1..place.end - 1);
        let label = format!("{} # {word}", rest.concat().trim());
        let readings = [roll.to_string(), label].map(|text| cursor.rewrite(whole.clone(), &text));
        Err(Error::new(DiceProblem::Ambiguous(Ambiguity::RuleOrLabel), place).offering(readings))
    }

    /// Writes advantage and boons into the sum as the dice that they are.
    pub(super) fn with_edges(&self, mut roll: Roll) -> Result<Roll, Error> {
        if self.boons != 0 {
            roll.sum = with_boons(roll.sum, self.boons);
        }
        if self.advantage == 0 {
            return self.refuse_bracketed_advantage(roll);
        }
        let refuse = |problem| self.cursor.refuse(problem, self.start);
        if roll.sum.game().is_some() {
            return Err(refuse(DiceProblem::AdvantageInGame));
        }
        let term = favoured(&mut roll.sum).filter(|_| self.has_dice);
        let term = term.ok_or_else(|| refuse(DiceProblem::NoDice))?;
        let two_d20s = term.amount == Amount::Fixed(2) && term.die == Die::Sides(20);
        add_advantage(term, self.advantage).map_err(refuse)?;
        let mut other = term.clone();
        let question = match &mut other.explode {
            Some(explode) if explode.style == ExplosionStyle::Chain => {
                explode.style = ExplosionStyle::Compound;
                Ambiguity::KeepThenExplode
            }
            _ if two_d20s && self.advantage.abs() == 1 && other.hit.is_none() => {
                other.amount = Amount::Fixed(2);
                Ambiguity::SecondDie
            }
            _ => return Ok(roll),
        };
        let place = self.cursor.since(self.opening);
        let readings = [other, term.clone()].map(|reading| {
            if let Some(term) = favoured(&mut roll.sum) {
                *term = reading;
            }
            self.cursor.rewrite(place.clone(), &roll.to_string())
        });
        Err(refuse(DiceProblem::Ambiguous(question)).offering(readings))
    }
}

/// The sides of the die that begins here.
fn sides(input: &mut scan::ParserInput) -> scan::Scan<u64> {
    let number = preceded(scan::spaces, scan::natural);
    preceded(b'd', alt((number, b'%'.value(100)))).parse_next(input)
}

/// The term that advantage is for: the first d20, or else the first dice.
fn favoured(sum: &mut Expr) -> Option<&mut Term> {
    let terms = sum.terms_mut().into_iter();
    terms.min_by_key(|term| term.die != Die::Sides(20))
}

fn add_advantage(term: &mut Term, advantage: i64) -> Result<(), DiceProblem> {
    if term.keep.is_some() {
        return Err(DiceProblem::Twice("a keep, a drop or advantage"));
    }
    if term.amount == Amount::Fixed(0) {
        return Err(DiceProblem::DropsOnlyDie);
    }
    if term.implode.is_some() {
        return Err(DiceProblem::CannotImplode);
    }
    let keep = Keep::for_advantage(advantage);
    term.keep = Some(keep);
    term.amount = match &term.amount {
        Amount::Fixed(dice) => Amount::Fixed(dice + keep.dice),
        Amount::Rolled(dice) => {
            let extra = Expr::whole(keep.dice.into());
            Amount::Rolled(Expr::binary(Operator::Add, dice.clone(), extra))
        }
    };
    Ok(())
}

fn with_boons(sum: Expr, boons: i64) -> Expr {
    let dice = boons.unsigned_abs() as u32;
    let mut best = Term::new(Amount::Fixed(dice), Die::Sides(6));
    best.keep = (dice > 1).then_some(Keep {
        dice: 1,
        highest: true,
        drop: false,
    });
    let (operator, tag) = match boons {
        1.. => (Operator::Add, "boon"),
        _ => (Operator::Subtract, "bane"),
    };
    let best = Expr::Tagged(Box::new(Expr::Dice(Box::new(best))), tag.into());
    Expr::binary(operator, sum, best)
}
