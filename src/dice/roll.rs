//! Rolling a tree.

use super::group::RollGroup;
use super::number::Number;
use super::source::Dice;
use super::term::{Amount, ExplosionStyle, Keep, Term};
use super::tree::{Expr, Operator, Roll};

/// After this many re-rolls of one die, its face is drawn from those that stand. The odds are the
/// same, and `d1000000rr<1000000` ends at once.
const REROLLS_SHOWN: u32 = 10;

/// One throw of a roll.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RollOutcome {
    pub total: i64,
    /// Whether the total had a fraction to lose.
    pub rounded: bool,
    /// In rolled order.
    pub faces: Vec<Face>,
}

/// One die as it fell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Face {
    pub natural: i32,
    /// After compounding, penetration, floor and cap.
    pub value: i64,
    pub fate: DieFate,
    pub exploded: bool,
    /// The index of the die's term, in the order that the terms are rolled.
    pub(super) term: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DieFate {
    Kept,
    Dropped,
    Rerolled,
    /// Added into the value of a later face.
    Compounded,
}

impl Roll {
    /// One throw, whatever the number of repeats.
    pub fn throw(&self, dice: &mut (impl Dice + ?Sized)) -> RollOutcome {
        // Room for a handful of dice is cheaper to ask for than to grow into.
        let mut outcome = RollOutcome {
            faces: Vec::with_capacity(4),
            ..RollOutcome::default()
        };
        self.sum.throw_into(&mut outcome, dice);
        outcome
    }
}

impl Expr {
    /// Reuses the memory of `outcome`.
    pub(super) fn throw_into(&self, outcome: &mut RollOutcome, dice: &mut (impl Dice + ?Sized)) {
        outcome.faces.clear();
        let mut thrower = Thrower {
            dice,
            faces: &mut outcome.faces,
            term: 0,
        };
        let value = thrower.value(self);
        outcome.total = value.floor() as i64;
        outcome.rounded = !value.is_whole();
    }
}

struct Thrower<'a, D: ?Sized> {
    dice: &'a mut D,
    faces: &'a mut Vec<Face>,
    term: u16,
}

impl<D: Dice + ?Sized> Thrower<'_, D> {
    fn value(&mut self, expr: &Expr) -> Number {
        match expr {
            Expr::Number { units, places } => Number::decimal(*units, *places),
            Expr::Dice(term) => Number::whole(self.pool(term).into()),
            Expr::Brackets(inner) | Expr::Tagged(inner, _) => self.value(inner),
            Expr::Negate(inner) => -self.value(inner),
            Expr::Binary(operator, sides) => self.fold(*operator, &sides[..]),
            Expr::Call(function, inner) => self.value(inner).apply(*function),
            Expr::Pick(operator, choices) => self.fold(*operator, choices),
            Expr::Group(group) => self.group(group),
            Expr::Game(game) => {
                let start = self.faces.len();
                let sum = self.value(&game.sum).floor();
                Number::whole(sum + i128::from(game.bonus(&self.faces[start..])))
            }
        }
    }

    fn group(&mut self, group: &RollGroup) -> Number {
        let (mut values, mut starts) = (Vec::new(), vec![self.faces.len()]);
        for member in &group.members {
            values.push(self.value(member));
            starts.push(self.faces.len());
        }
        for dropped in group.ranking(&values).skip(group.kept()) {
            for face in &mut self.faces[starts[dropped]..starts[dropped + 1]] {
                if face.fate == DieFate::Kept {
                    face.fate = DieFate::Dropped;
                }
            }
        }
        group
            .total(&values)
            .expect("the bounds of a parsed roll rule out overflow")
    }

    fn fold(&mut self, operator: Operator, operands: &[Expr]) -> Number {
        let first = self.value(&operands[0]);
        operands[1..].iter().fold(first, |left, right| {
            left.combine(operator, self.value(right))
                .expect("the bounds of a parsed roll rule out overflow and division by zero")
        })
    }

    fn pool(&mut self, term: &Term) -> i64 {
        let dice = match &term.amount {
            Amount::Fixed(dice) => *dice as usize,
            Amount::Rolled(dice) => self.value(dice).floor().max(0) as usize,
        };
        let start = self.faces.len();
        if term.is_rolled_once() {
            let (source, index) = (&mut *self.dice, self.term);
            self.faces.extend((0..dice).map(|_| {
                let natural = term.die.value(source.die(term.die.faces()) - 1);
                Face::new(natural, term.clamp(natural), DieFate::Kept, index)
            }));
        } else {
            let mut spare = term.allowance(dice as u64);
            for _ in 0..dice {
                self.chain(term, &mut spare);
            }
        }
        self.term += 1;
        let pool = &mut self.faces[start..];
        if let Some(keep) = term.keep {
            drop_dice(pool, keep);
            if term.drop_highest > 0 {
                drop_dice(pool, Keep::for_advantage(-i64::from(term.drop_highest)));
            }
        }
        let kept = pool.iter().filter(|face| face.fate == DieFate::Kept);
        kept.map(|face| term.score(face.value)).sum()
    }

    /// One die, and all that its explosions add.
    fn chain(&mut self, term: &Term, spare: &mut u64) {
        let style = term.explode.map(|explode| explode.style);
        let (mut added, mut carried) = (false, 0);
        loop {
            let natural = self.standing(term);
            if !added && term.implode.is_some_and(|most| natural <= most.into()) {
                let taken = self.standing(term);
                self.faces.extend([
                    Face {
                        exploded: true,
                        ..Face::new(natural, natural, DieFate::Kept, self.term)
                    },
                    Face::new(taken, -taken, DieFate::Kept, self.term),
                ]);
                return;
            }
            let exploded = term
                .explode
                .is_some_and(|explode| explode.on.holds(natural))
                && !(added && style == Some(ExplosionStyle::Once))
                && *spare > 0;
            let (value, fate) = match style {
                Some(ExplosionStyle::Compound) if exploded => {
                    carried += natural;
                    (natural, DieFate::Compounded)
                }
                Some(ExplosionStyle::Penetrate) if added => {
                    (term.clamp(natural - 1), DieFate::Kept)
                }
                _ => (term.clamp(natural + carried), DieFate::Kept),
            };
            self.faces.push(Face {
                exploded,
                ..Face::new(natural, value, fate, self.term)
            });
            if !exploded {
                return;
            }
            *spare -= 1;
            added = true;
        }
    }

    /// The face that a die ends on, after any that are re-rolled.
    fn standing(&mut self, term: &Term) -> i64 {
        let die = term.die;
        for rerolls in 0..REROLLS_SHOWN {
            let natural = die.value(self.dice.die(die.faces()) - 1);
            let again = term.reroll.is_some_and(|reroll| {
                reroll.on.holds(natural) && (reroll.until_clear || rerolls == 0)
            });
            if !again {
                return natural;
            }
            self.faces
                .push(Face::new(natural, natural, DieFate::Rerolled, self.term));
        }
        let barred = term.barred();
        let gap = barred.len() as u32;
        let face = self.dice.die(die.faces() - gap) - 1;
        die.value(if face < barred.start {
            face
        } else {
            face + gap
        })
    }
}

impl Face {
    #[inline]
    fn new(natural: i64, value: i64, fate: DieFate, term: u16) -> Self {
        Self {
            natural: natural as i32,
            value,
            fate,
            exploded: false,
            term,
        }
    }
}

fn drop_dice(pool: &mut [Face], keep: Keep) {
    let sign = if keep.keeps_highest() { -1 } else { 1 };
    let mut ranked = Vec::with_capacity(pool.len());
    let live = pool
        .iter()
        .enumerate()
        .filter(|(_, face)| face.fate == DieFate::Kept);
    ranked.extend(live.map(|(at, face)| (sign * face.value, at)));
    let kept = keep.kept(ranked.len() as u64) as usize;
    if kept < ranked.len() {
        ranked.select_nth_unstable(kept);
        for &(_, at) in &ranked[kept..] {
            pool[at].fate = DieFate::Dropped;
        }
    }
}
