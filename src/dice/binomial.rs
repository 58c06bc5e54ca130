//! Tables that turn one draw into the hits of a handful of d6, with the exact odds.

/// 6 to this power is far enough below 2^64 that a draw rarely needs a second word.
pub const HANDFUL: u32 = 20;
/// Every draw is one of the throws of a whole handful, whose spare dice do not count.
pub const THROWS: u64 = 6_u64.pow(HANDFUL);

const ROWS: usize = HANDFUL as usize + 1;
/// A draw's bits above this pick its start in a table.
const SHIFT: u32 = THROWS.ilog2() - 7;
const STARTS: usize = (THROWS >> SHIFT) as usize + 1;

#[derive(Clone, Copy)]
pub struct Binomial {
    /// How many throws have each number of hits, or fewer.
    throws: [u64; ROWS],
    /// The fewest hits of any draw with these top bits, which is nearly always the answer.
    starts: [u8; STARTS],
}

impl Binomial {
    const NO_DICE: Self = Self {
        throws: [THROWS; ROWS],
        starts: [0; STARTS],
    };

    #[inline]
    pub fn hits(&self, draw: u64) -> u32 {
        let mut hits = self.starts[(draw >> SHIFT) as usize];
        while self.throws[hits as usize] <= draw {
            hits += 1;
        }
        hits.into()
    }

    /// With one more die, of whose faces `misses` miss.
    const fn and_a_die(&self, misses: u64) -> Self {
        let (mut next, mut hits, mut start) = (Self::NO_DICE, 0, 0);
        while hits < ROWS {
            let one_fewer = if hits > 0 { self.throws[hits - 1] } else { 0 };
            next.throws[hits] = (self.throws[hits] * misses + one_fewer * (6 - misses)) / 6;
            while ((start as u64) << SHIFT) < next.throws[hits] {
                next.starts[start] = hits as u8;
                start += 1;
            }
            hits += 1;
        }
        next
    }
}

/// By the target less 2, then by the number of dice.
pub static BINOMIALS: [[Binomial; ROWS]; 5] = {
    let (mut tables, mut cell) = ([[Binomial::NO_DICE; ROWS]; 5], 0);
    while cell < 5 * ROWS {
        let (row, dice) = (cell / ROWS, cell % ROWS);
        if dice > 0 {
            tables[row][dice] = tables[row][dice - 1].and_a_die(row as u64 + 1);
        }
        cell += 1;
    }
    tables
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_of_hits_has_exactly_its_share_of_the_draws() {
        for (tables, misses) in BINOMIALS.iter().zip(1_u64..) {
            for (table, dice) in tables.iter().zip(0_u32..) {
                let mut so_far = 0;
                for hits in 0..=dice {
                    assert_eq!(table.hits(so_far), hits);
                    let orders = num_integer::binomial(u64::from(dice), hits.into());
                    so_far += orders
                        * (6 - misses).pow(hits)
                        * misses.pow(dice - hits)
                        * 6_u64.pow(HANDFUL - dice);
                    assert_eq!(table.hits(so_far - 1), hits);
                }
                assert_eq!(so_far, THROWS);
            }
        }
    }
}
