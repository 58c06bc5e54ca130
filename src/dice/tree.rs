//! The tree that notation is read into. Rolls, odds and printing all walk it.

use super::games::GameRoll;
use super::group::RollGroup;
use super::term::{Amount, Die, Term};

/// Everything typed in one go: rolls separated by `;`.
#[derive(Debug, Clone, PartialEq)]
pub struct RollRequest {
    pub(super) rolls: Vec<Roll>,
}

impl RollRequest {
    /// At least one.
    pub fn rolls(&self) -> &[Roll] {
        &self.rolls
    }

    /// Whether its result needs no reading in words.
    pub fn is_plain(&self) -> bool {
        self.rolls.iter().all(|roll| roll.sum.is_plain())
    }
}

/// One sum, known to be within the limits. Advantage and boons are already dice in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Roll {
    pub(super) repeats: u32,
    pub(super) name: Option<String>,
    pub(super) sum: Expr,
    pub(super) test: Option<Condition>,
    pub(super) comment: Option<String>,
}

impl Roll {
    pub fn repeats(&self) -> u32 {
        self.repeats
    }

    /// What the total must be to pass.
    pub fn test(&self) -> Option<Condition> {
        self.test
    }

    /// The name and the comment, as typed.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.comment).map(String::as_str)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Expr {
    /// `units` / 10^`places`.
    Number {
        units: u64,
        places: u32,
    },
    Dice(Box<Term>),
    Brackets(Box<Expr>),
    Negate(Box<Expr>),
    Tagged(Box<Expr>, Box<str>),
    Binary(Operator, Box<[Expr; 2]>),
    Call(Function, Box<Expr>),
    /// `min` or `max` of one value or more.
    Pick(Operator, Vec<Expr>),
    Group(Box<RollGroup>),
    Game(Box<GameRoll>),
}

impl Expr {
    pub fn whole(units: u64) -> Self {
        Self::Number { units, places: 0 }
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    fn children_mut(&mut self) -> &mut [Self] {
        match self {
            // A game's roll is printed as it was spelled, so its dice must stay as they are.
            Self::Number { .. } | Self::Dice(_) | Self::Game(_) => &mut [],
            Self::Group(group) => &mut group.members,
            Self::Brackets(inner)
            | Self::Negate(inner)
            | Self::Tagged(inner, _)
            | Self::Call(_, inner) => std::slice::from_mut(inner),
            Self::Binary(_, sides) => &mut sides[..],
            Self::Pick(_, choices) => choices,
        }
    }

    /// The dice terms from left to right, without those that only say how many dice to roll.
    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Self::Dice(term) => vec![term],
            _ => self
                .children_mut()
                .iter_mut()
                .flat_map(Self::terms_mut)
                .collect(),
        }
    }

    /// Visits every dice term in the order that they are rolled.
    pub fn each_term(&self, visit: &mut impl FnMut(&Term)) {
        let children: &[Self] = match self {
            Self::Number { .. } => &[],
            Self::Dice(term) => {
                if let Amount::Rolled(dice) = &term.amount {
                    dice.each_term(visit);
                }
                return visit(term);
            }
            Self::Brackets(inner)
            | Self::Negate(inner)
            | Self::Tagged(inner, _)
            | Self::Call(_, inner) => std::slice::from_ref(&**inner),
            Self::Binary(_, sides) => &sides[..],
            Self::Pick(_, choices) => choices,
            Self::Group(group) => &group.members,
            Self::Game(game) => std::slice::from_ref(&game.sum),
        };
        for child in children {
            child.each_term(visit);
        }
    }

    /// The game's roll that the sum opens with.
    pub fn game(&self) -> Option<&GameRoll> {
        match self {
            Self::Game(game) => Some(game),
            Self::Brackets(inner) | Self::Tagged(inner, _) => inner.game(),
            Self::Binary(_, sides) => sides[0].game(),
            _ => None,
        }
    }

    /// Whether it is only ordinary dice and arithmetic, which the dice as they fell explain.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Number { .. } => true,
            Self::Dice(term) => {
                term.is_plain() && term.kept().is_some() && matches!(term.die, Die::Sides(_))
            }
            Self::Brackets(inner) | Self::Negate(inner) | Self::Tagged(inner, _) => {
                inner.is_plain()
            }
            Self::Binary(_, sides) => sides.iter().all(Self::is_plain),
            Self::Call(..) | Self::Pick(..) | Self::Group(_) | Self::Game(_) => false,
        }
    }

    /// The term, if there is nothing else but a tag.
    pub fn lone_term(&self) -> Option<&Term> {
        match self {
            Self::Dice(term) => Some(term),
            Self::Tagged(inner, _) => inner.lone_term(),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideDown,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    Floor,
    Ceil,
    Round,
    Abs,
}

/// A demand on a face or a total. Both are whole, so `>4` is held as 5 or more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    AtLeast(i64),
    AtMost(i64),
    Exactly(i64),
}

impl Condition {
    #[inline]
    pub fn holds(self, value: i64) -> bool {
        match self {
            Self::AtLeast(number) => value >= number,
            Self::AtMost(number) => value <= number,
            Self::Exactly(number) => value == number,
        }
    }

    /// What a strict `>` or `<` would be, if it took in its own number.
    pub(super) fn loosened(self) -> Self {
        match self {
            Self::AtLeast(number) => Self::AtLeast(number - 1),
            _ => Self::AtMost(self.number() + 1),
        }
    }

    pub fn number(self) -> i64 {
        let (Self::AtLeast(number) | Self::AtMost(number) | Self::Exactly(number)) = self;
        number
    }
}
