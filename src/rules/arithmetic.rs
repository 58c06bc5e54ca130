//! The rules' ways of dividing. They round down unless they say otherwise.

/// `value` times `part` over `whole`; 0 if `whole` is.
#[inline]
pub fn share_of(value: u32, part: u32, whole: u32) -> u32 {
    (u64::from(value) * u64::from(part))
        .checked_div(whole.into())
        .unwrap_or(0) as u32
}

#[inline]
pub fn percent_of(value: u32, percent: u32) -> u32 {
    share_of(value, percent, 100)
}

/// `value` times `part` over `whole`, rounded up.
#[inline]
pub fn scaled(value: u32, part: u32, whole: u32) -> u32 {
    (u64::from(value) * u64::from(part)).div_ceil(whole.max(1).into()) as u32
}

/// Shares out an amount in proportion to weights, in whole numbers that add up to it.
#[derive(Debug, Clone, Copy)]
pub struct Apportion {
    amount: u32,
    weight: u32,
}

impl Apportion {
    pub fn new(amount: u32, total_weight: u32) -> Self {
        Self {
            amount,
            weight: total_weight,
        }
    }

    #[inline]
    pub fn take(&mut self, weight: u32) -> u32 {
        // Rounding down would leave every remainder to the last share, however small its weight.
        let share = if weight == self.weight {
            self.amount
        } else {
            share_of(self.amount * 2, weight, self.weight).div_ceil(2)
        };
        self.amount -= share;
        self.weight -= weight;
        share
    }
}
