//! Exact fractions. Nearly every value is whole, so whole values skip the search for common factors.

use std::cmp::Ordering;

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul};

use super::tree::{Function, Operator};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Number(Ratio<i128>);

impl Number {
    pub const ZERO: Self = Self::whole(0);

    pub const fn whole(value: i128) -> Self {
        Self(Ratio::new_raw(value, 1))
    }

    pub fn decimal(units: u64, places: u32) -> Self {
        match places {
            0 => Self::whole(units.into()),
            _ => Self(Ratio::new(units.into(), 10_i128.pow(places))),
        }
    }

    pub fn numerator(self) -> i128 {
        *self.0.numer()
    }

    pub fn denominator(self) -> i128 {
        *self.0.denom()
    }

    pub fn is_whole(self) -> bool {
        self.denominator() == 1
    }

    pub fn floor(self) -> i128 {
        match self.denominator() {
            1 => self.numerator(),
            denominator => self.numerator().div_euclid(denominator),
        }
    }

    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// `None` for a division by zero or a result that does not fit.
    #[inline]
    pub fn combine(self, operator: Operator, other: Self) -> Option<Self> {
        let whole = self.is_whole() && other.is_whole();
        let (a, b) = (self.numerator(), other.numerator());
        match operator {
            Operator::Add if whole => a.checked_add(b).map(Self::whole),
            Operator::Subtract if whole => a.checked_sub(b).map(Self::whole),
            Operator::Multiply if whole => a.checked_mul(b).map(Self::whole),
            Operator::Add => self.0.checked_add(&other.0).map(Self),
            Operator::Subtract => self.0.checked_add(&-other.0).map(Self),
            Operator::Multiply => self.0.checked_mul(&other.0).map(Self),
            Operator::Divide => self.0.checked_div(&other.0).map(Self),
            Operator::DivideDown => {
                let quotient = self.0.checked_div(&other.0)?;
                Some(Self::whole(Self(quotient).floor()))
            }
            Operator::Min => Some(self.min(other)),
            Operator::Max => Some(self.max(other)),
        }
    }

    pub fn apply(self, function: Function) -> Self {
        match function {
            Function::Floor => Self::whole(self.floor()),
            Function::Ceil => Self::whole(-(-self).floor()),
            Function::Round => Self(self.0.round()),
            Function::Abs => self.abs(),
        }
    }
}

impl std::ops::Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Ord for Number {
    /// Multiplies across where that fits, as `Ratio` compares by repeated division.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator() == other.denominator() {
            return self.numerator().cmp(&other.numerator());
        }
        let across = |a: &Self, b: &Self| a.numerator().checked_mul(b.denominator());
        match (across(self, other), across(other, self)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.0.cmp(&other.0),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
