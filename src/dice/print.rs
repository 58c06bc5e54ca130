//! Tree to notation, in one standard spelling that reads back as the same tree.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::term::{Amount, Die, Explode, ExplosionStyle, Keep, Term};
use super::tree::{Condition, Expr, Function, Operator, Roll, RollRequest};

impl Display for RollRequest {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.rolls.iter().format("; ").fmt(f)
    }
}

impl Roll {
    /// The repeats and the name, which stand before the sum.
    pub(super) fn opening(&self) -> impl Display {
        fmt::from_fn(|f| {
            if self.repeats > 1 {
                write!(f, "{}#", self.repeats)?;
            }
            match &self.name {
                Some(name) => write!(f, "({name}) "),
                None => Ok(()),
            }
        })
    }
}

impl Display for Roll {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.opening().fmt(f)?;
        self.sum.fmt(f)?;
        if let Some(test) = self.test {
            write!(f, " vs {}", test.notation())?;
        }
        match &self.comment {
            Some(comment) => write!(f, " # {comment}"),
            None => Ok(()),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number { units, places: 0 } => write!(f, "{units}"),
            Self::Number { units, places } => {
                let (scale, width) = (10_u64.pow(*places), *places as usize);
                write!(f, "{}.{:0width$}", units / scale, units % scale)
            }
            Self::Dice(term) => term.fmt(f),
            Self::Game(game) => f.write_str(&game.spelled),
            Self::Group(group) => {
                write!(f, "{{{}}}", group.members.iter().format(","))?;
                group.keep.map_or(Ok(()), |keep| keep.fmt(f))?;
                group
                    .hit
                    .map_or(Ok(()), |hit| write!(f, " t{}", hit.notation()))
            }
            Self::Brackets(inner) => write!(f, "({inner})"),
            Self::Negate(inner) => write!(f, "-{inner}"),
            Self::Tagged(inner, tag) => write!(f, "{inner}[{tag}]"),
            Self::Binary(operator, sides) => {
                let [left, right] = &**sides;
                let doubled = *operator == Operator::Subtract && right.opens_with_minus();
                let gap = if doubled { " " } else { "" };
                write!(f, "{left}{}{gap}{right}", operator.notation())
            }
            Self::Call(function, inner) => write!(f, "{}({inner})", function.notation()),
            Self::Pick(operator, choices) => {
                write!(f, "{}({})", operator.notation(), choices.iter().format(","))
            }
        }
    }
}

impl Expr {
    fn opens_with_minus(&self) -> bool {
        match self {
            Self::Binary(_, sides) => sides[0].opens_with_minus(),
            _ => matches!(self, Self::Negate(_)),
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.amount {
            Amount::Fixed(dice) => write!(f, "{dice}{}", self.die)?,
            Amount::Rolled(dice) => write!(f, "({dice}){}", self.die)?,
        }
        if let Some(reroll) = self.reroll {
            let word = if reroll.until_clear { "ir" } else { "r" };
            write!(f, "{word}{}", reroll.on.spelled(Condition::AtMost))?;
        }
        if let Some(explode) = self.explode {
            explode.notation(self.die).fmt(f)?;
        }
        for (word, number) in [("mi", self.floor), ("ma", self.cap)] {
            if let Some(number) = number {
                write!(f, "{word}{number}")?;
            }
        }
        if let Some(most) = self.implode {
            write!(f, " i{most}")?;
        }
        if let Some(keep) = self.keep {
            keep.fmt(f)?;
        }
        if self.drop_highest > 0 {
            write!(f, "dh{}", self.drop_highest)?;
        }
        if let Some(hit) = self.hit {
            write!(f, " t{}", hit.notation())?;
        }
        for (word, condition, bare) in [
            ("ds", self.double, self.towards_hits()),
            ("f", self.fail, self.towards_misses()),
        ] {
            match (condition, self.hit) {
                (None, _) => {}
                // Where low dice hit, a sign saves the reader from working out which way it points.
                (Some(on), Some(Condition::AtMost(_))) => write!(f, " {word}{}", on.signed())?,
                (Some(on), _) => write!(f, " {word}{}", on.spelled(bare))?,
            }
        }
        Ok(())
    }
}

impl Display for Keep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let action = if self.drop { 'd' } else { 'k' };
        let end = if self.highest { 'h' } else { 'l' };
        write!(f, "{action}{end}{}", self.dice)
    }
}

impl Display for Die {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Fudge => f.write_str("dF"),
            _ => write!(f, "d{}", self.highest()),
        }
    }
}

impl Explode {
    pub(super) fn notation(self, die: Die) -> impl Display {
        fmt::from_fn(move |f| {
            f.write_str(match self.style {
                ExplosionStyle::Chain => "!",
                ExplosionStyle::Once => "!o",
                ExplosionStyle::Compound => "!!",
                ExplosionStyle::Penetrate => "!p",
            })?;
            if self.on == Condition::AtLeast(die.highest()) {
                Ok(())
            } else {
                self.on.notation().fmt(f)
            }
        })
    }
}

impl Condition {
    /// The condition as written in a place where a bare number means that much or more.
    pub(super) fn notation(self) -> impl Display {
        self.spelled(Self::AtLeast)
    }

    fn spelled(self, bare: fn(i64) -> Self) -> impl Display {
        fmt::from_fn(move |f| match self.number() {
            number @ 0.. if self == bare(number) => number.fmt(f),
            _ => self.signed().fmt(f),
        })
    }

    fn signed(self) -> impl Display {
        let sign = match self {
            Self::AtLeast(_) => ">=",
            Self::AtMost(_) => "<=",
            Self::Exactly(_) => "=",
        };
        fmt::from_fn(move |f| write!(f, "{sign}{}", self.number()))
    }
}

impl Operator {
    pub(super) fn notation(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::DivideDown => "//",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl Function {
    pub(super) fn notation(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Abs => "abs",
        }
    }
}
