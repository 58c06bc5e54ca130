//! Arithmetic, and the atoms that it joins.

use winnow::Parser;
use winnow::combinator::{opt, preceded, terminated};
use winnow::token::take_till;

use super::cursor::Cursor;
use super::shorthand::shorthand_at;
use super::{Dialect, DiceReader, scan};
use crate::error::{Ambiguity, DiceProblem, Error};
use crate::limits;
use crate::term::{Amount, Die, Term};
use crate::tree::{Expr, Function, Operator};

impl DiceReader<'_> {
    pub(super) fn sum(&mut self) -> Result<Expr, Error> {
        let first = self.unary(true)?;
        self.sum_from(first)
    }

    /// Reads on from an operator, only to find where the arithmetic ends.
    pub(super) fn rest_of_sum(&mut self) -> Result<(), Error> {
        self.sum_from(Expr::whole(0)).map(drop)
    }

    fn sum_from(&mut self, first: Expr) -> Result<Expr, Error> {
        let mut sum = self.product_from(first)?;
        loop {
            let operator = match self.cursor.rest() {
                [b'+', b'+', ..] | [b'-', b'-', ..] => return Err(self.doubled_sign(&sum)),
                [b'+', ..] => Operator::Add,
                [b'-', ..] if self.after_separator().is_none() => Operator::Subtract,
                _ => return Ok(sum),
            };
            self.cursor.advance(1);
            let first = self.unary(false)?;
            sum = Expr::binary(operator, sum, self.product_from(first)?);
        }
    }

    fn product_from(&mut self, mut product: Expr) -> Result<Expr, Error> {
        loop {
            self.cursor.skip_spaces();
            let (operator, length) = match self.cursor.rest() {
                [b'*', ..] => (Operator::Multiply, 1),
                [b'/', ..] if self.after_separator().is_some() => return Ok(product),
                [b'/', b'/', ..] => (Operator::DivideDown, 2),
                [b'/', ..] => (Operator::Divide, 1),
                [b'x', ..] if self.sees_times() => {
                    self.refuse_repeat_by_x(&product)?;
                    (Operator::Multiply, 1)
                }
                _ => return Ok(product),
            };
            self.cursor.advance(length);
            product = Expr::binary(operator, product, self.unary(false)?);
        }
    }

    pub(super) fn sees_times(&self) -> bool {
        self.cursor.sees((b'x', scan::spaces, scan::operand))
    }

    /// `3x2d6` is three rolls in some bots and one product in others.
    fn refuse_repeat_by_x(&self, left: &Expr) -> Result<(), Error> {
        let mut ahead = self.cursor;
        ahead.seek(self.start);
        ahead.take((scan::digits, scan::spaces));
        let leads = matches!(left, Expr::Number { .. }) && ahead.at() == self.cursor.at();
        if !leads || !super::has_die(ahead.rest()) {
            return Ok(());
        }
        ahead.advance(1);
        let problem = DiceProblem::Ambiguous(Ambiguity::TimesOrRepeat);
        Err(ahead.offer(problem, self.cursor.at(), &["#".into(), "*".into()]))
    }

    /// `4d6++1` adds 1 to each die in some bots, and is a slip of the thumb in others.
    fn doubled_sign(&mut self, left: &Expr) -> Error {
        let start = self.cursor.at();
        let sign = char::from(self.cursor.rest()[0]);
        self.cursor.advance(2);
        let mut readings = vec![sign.to_string()];
        if let Some(dice @ 2..) = left.lone_term().and_then(Term::kept) {
            readings.push(format!("{sign}{dice}*"));
        }
        if sign == '-' {
            readings.push("+".into());
        }
        let problem = DiceProblem::Ambiguous(Ambiguity::DoubledSign);
        self.cursor.offer(problem, start, &readings)
    }

    /// `first` says that this operand opens its sum.
    fn unary(&mut self, first: bool) -> Result<Expr, Error> {
        self.cursor.skip_spaces();
        let negated = self.cursor.take((b'-', scan::spaces)).is_some();
        let mut atom = self.atom(first && !negated)?;
        self.cursor.skip_spaces();
        let bracket = self.cursor.at();
        if self.cursor.take((b'[', scan::spaces)).is_some() {
            let start = self.cursor.at();
            self.cursor.take(take_till(0.., b']'));
            let tag = self.cursor.typed(self.cursor.since(start));
            self.close(b']', "`]`")?;
            self.note_brackets(bracket);
            atom = Expr::Tagged(Box::new(atom), tag.into());
        } else if let Some(tag) = self.tag_in_words() {
            atom = Expr::Tagged(Box::new(atom), tag.into());
        }
        Ok(if negated {
            Expr::Negate(Box::new(atom))
        } else {
            atom
        })
    }

    fn atom(&mut self, first: bool) -> Result<Expr, Error> {
        let start = self.cursor.at();
        if self.dialect == Dialect::Everything
            && let Some(sum) = self.shorthand(first)?
        {
            return Ok(sum);
        }
        let amount = match self.cursor.next() {
            Some(b'{') => {
                let members = self.bracketed(Self::list)?;
                return self.group(members, true);
            }
            Some(b'(') => {
                let mut members = self.bracketed(Self::list)?;
                if members.len() > 1 {
                    return self.group(members, false);
                }
                let inner = members.remove(0);
                if self.cursor.take(scan::die_mark).is_none() {
                    return Ok(Expr::Brackets(Box::new(inner)));
                }
                Amount::Rolled(inner)
            }
            Some(b'0'..=b'9' | b'.') => {
                match self.cursor.take(terminated(scan::natural, scan::die_mark)) {
                    Some(dice) if dice <= limits::DICE.into() => Amount::Fixed(dice as u32),
                    Some(_) => return Err(self.cursor.refuse(DiceProblem::TooManyDice, start)),
                    None => return self.number(),
                }
            }
            _ if self.cursor.take(scan::die_mark).is_some() => Amount::Fixed(1),
            _ => return self.call(),
        };
        let mut term = Box::new(Term::new(amount, self.die(start)?));
        self.has_dice = true;
        self.modifiers(&mut term, start, first)?;
        Ok(Expr::Dice(term))
    }

    fn die(&mut self, start: usize) -> Result<Die, Error> {
        match self.cursor.take(preceded(scan::spaces, scan::natural)) {
            Some(0) => Err(self.cursor.refuse(DiceProblem::NoSides, start)),
            Some(66) => Ok(Die::Digits(2)),
            Some(666) => Ok(Die::Digits(3)),
            Some(sides) if sides <= limits::SIDES.into() => Ok(Die::Sides(sides as u32)),
            Some(_) => Err(self.cursor.refuse(DiceProblem::TooManySides, start)),
            None if self.cursor.take(b'%').is_some() => Ok(Die::Sides(100)),
            None => {
                self.cursor.take(scan::fudge);
                Ok(Die::Fudge)
            }
        }
    }

    fn number(&mut self) -> Result<Expr, Error> {
        let (start, before) = (self.cursor.at(), self.cursor);
        let parts = (opt(scan::digits), opt(preceded(b'.', scan::digits)));
        let (whole, fraction) = match self.cursor.take(parts) {
            None | Some((None, None)) => return Err(self.cursor.expected("dice or a number")),
            Some((whole, fraction)) => (whole.unwrap_or_default(), fraction.unwrap_or_default()),
        };
        if self.cursor.next().is_some_and(scan::is_letter) {
            self.refuse_letters_after_number(before)?;
        }
        let units = scan::value_of(whole.iter().chain(fraction));
        if scan::value_of(whole) > limits::VALUE as u64 {
            Err(self.cursor.refuse(DiceProblem::TooLarge, start))
        } else if units == u64::MAX || fraction.len() > limits::VALUE.ilog10() as usize {
            Err(self.cursor.refuse(DiceProblem::TooFine, start))
        } else {
            let places = fraction.len() as u32;
            self.has_constant = true;
            Ok(Expr::Number { units, places })
        }
    }

    /// `before` is where the number begins.
    fn refuse_letters_after_number(&mut self, before: Cursor) -> Result<(), Error> {
        if self.cursor.sees(scan::die_mark) {
            let problem = DiceProblem::Expected("a whole number of dice");
            return Err(self.cursor.refuse(problem, before.at()));
        }
        if self
            .cursor
            .take(scan::word.verify(|word: &[u8]| word == b"d"))
            .is_some()
        {
            return Err(self.cursor.expected("the number of sides"));
        }
        // The letters of `4cod` are no label.
        if shorthand_at(before).is_some() {
            return Err(before.refuse_next(DiceProblem::Unknown));
        }
        Ok(())
    }

    fn call(&mut self) -> Result<Expr, Error> {
        let function = match self.cursor.take(scan::function) {
            Some(b"floor") => Function::Floor,
            Some(b"ceil") => Function::Ceil,
            Some(b"round") => Function::Round,
            Some(b"abs") => Function::Abs,
            Some(b"min") => return Ok(Expr::Pick(Operator::Min, self.bracketed(Self::list)?)),
            Some(_) => return Ok(Expr::Pick(Operator::Max, self.bracketed(Self::list)?)),
            None => return Err(self.cursor.expected("dice or a number")),
        };
        Ok(Expr::Call(function, Box::new(self.bracketed(Self::sum)?)))
    }

    fn list(&mut self) -> Result<Vec<Expr>, Error> {
        let mut sums = vec![self.sum()?];
        while self.cursor.take(b',').is_some() && !self.cursor.sees((scan::spaces, b')')) {
            sums.push(self.sum()?);
        }
        Ok(sums)
    }

    fn bracketed<T>(&mut self, inside: fn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let (start, is_brace) = (self.cursor.at(), self.cursor.next() == Some(b'{'));
        self.cursor.advance(1);
        self.depth += 1;
        if self.depth > limits::BRACKETS {
            return Err(self.cursor.refuse(DiceProblem::TooDeep, start));
        }
        let found = inside(self)?;
        self.depth -= 1;
        self.cursor.skip_spaces();
        if is_brace {
            self.close(b'}', "`}`")?;
        } else {
            self.close(b')', "`)`")?;
        }
        Ok(found)
    }

    fn close(&mut self, bracket: u8, name: &'static str) -> Result<(), Error> {
        let found = self.cursor.take(bracket);
        found.map(drop).ok_or_else(|| self.cursor.expected(name))
    }
}
