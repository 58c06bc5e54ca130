//! Properties of generated expressions.

use std::collections::BTreeMap;

use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Dice, Method, Roll};

fn term() -> impl Strategy<Value = String> {
    let stage = |chance, spellings: &'static [&str]| {
        weighted(chance, select(spellings)).prop_map(Option::unwrap_or_default)
    };
    let stages = (
        select(&["", "2", "2", "3", "0", "(d2)", "(d3-1)"][..]),
        select(&["d2", "d3", "d4", "d4", "dF"][..]),
        stage(0.25, &["r1", "ro2", "r>2", "rr1", "rr2"]),
        stage(
            0.4,
            &[
                "!o", "!o2", "!o=1", "!", "!!", "!p", "!=2", "!!=2", "!p=1", " i1", "!o i1",
            ],
        ),
        stage(0.2, &["mi2", "ma2", "mi2ma3", "ma5"]),
        stage(
            0.5,
            &[
                "kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "dl2", "k0", "d0", "km1", "dh1dl1",
            ],
        ),
        stage(
            0.35,
            &[" t2", " tl1", " t=2", " t3 f1", " t2 ds4", " t2 f=3", " t5"],
        ),
    );
    stages.prop_map(|(a, b, c, d, e, f, g)| [a, b, c, d, e, f, g].concat())
}

fn sum() -> impl Strategy<Value = String> {
    let number = select(&["1", "2", "3", "0.5", "2.25"][..]).prop_map(String::from);
    prop_oneof![3 => term(), 1 => number].prop_recursive(2, 4, 2, |part| {
        let operator = select(&["+", "-", "*", "/", "//", "+-", "- -"][..]);
        let function = select(&["", "-", "floor", "ceil", "round", "abs"][..]);
        let rule = select(&["", "kh1", "kl1", "dl1", "kh2 t2", " tl1"][..]);
 let pick = select(&["min", "max"][..]);
        prop_oneof![
            3 => (part.clone(), operator, part.clone()).prop_map(|(a, op, b)| format!("{a}{op}{b}")),
            2 => (function, part.clone()).prop_map(|(name, a)| format!("{name}({a})")),
            1 => (part.clone(), part.clone(), rule).prop_map(|(a, b, rule)| format!("{{{a},{b},d2}}{rule}")),
            1 => (pick, part.clone(), part).prop_map(|(name, a, b)| format!("{name}({a},{b})")),
        ]
    })
}

fn request() -> impl Strategy<Value = String> {
    let before = select(&["", "", "3#", "2 ", "(Axe) "][..]);
    let after = select(
        &[
            "",
            " adv",
            " bane2",
            " vs 3",
            " <=-1",
            " 2+",
            "[x] hew",
            "; d6 ! a#b",
        ][..],
    );
    (before, sum(), after).prop_map(|(before, sum, after)| format!("{before}{sum}{after}"))
}

/// Dice that run through every way to fall, like an odometer.
#[derive(Default)]
struct Odometer {
    /// Each die's face and sides.
    wheels: Vec<(u32, u32)>,
    next: usize,
    chance: f64,
}

/// A throw less likely than this is not followed further.
const RARE: f64 = 1e-13;

impl Dice for Odometer {
    fn die(&mut self, sides: u32) -> u32 {
        if self.chance < RARE {
            return 1;
        }
        if self.next == self.wheels.len() {
            self.wheels.push((1, sides));
        }
        self.next += 1;
        self.chance /= f64::from(sides);
        self.wheels[self.next - 1].0
    }
}

/// The odds found by making every throw, unless there are too many.
fn brute_force(roll: &Roll) -> Option<BTreeMap<i64, f64>> {
    let (mut dice, mut totals) = (Odometer::default(), BTreeMap::new());
    for _ in 0..4_000 {
        (dice.next, dice.chance) = (0, 1.0);
        let total = roll.throw(&mut dice).total;
        if dice.chance >= RARE {
            *totals.entry(total).or_default() += dice.chance;
        }
        while dice.wheels.pop_if(|(face, sides)| face == sides).is_some() {}
        match dice.wheels.last_mut() {
            Some((face, _)) => *face += 1,
            None => return Some(totals),
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_global_rejects: 1 << 30,
        ..ProptestConfig::default()
    })]

    #[test]
    fn odds_match_brute_force(text in prop_oneof![term(), sum()]) {
        let request = text.parse::<RollRequest>().map_err(|_| TestCaseError::reject("refused"))?;
        let roll = &request.rolls()[0];
        let mut counted = brute_force(roll).ok_or(TestCaseError::reject("too many throws"))?;
        let odds = odds_of(&text);
        let [least, most] = [counted.keys().min(), counted.keys().max()].map(|end| end.copied());
        if odds.method == (Method::Exact { cut_off: 0.0 }) {
            prop_assert_eq!((odds.min, odds.max), (least, most));
        }
        prop_assert!(odds.min <= least && odds.max.is_none_or(|max| Some(max) >= most));
        if roll.sum.lone_term().is_some() {
            prop_assert_eq!((odds.min.or(least), odds.max.or(most)), (least, most));
        }
        for (total, chance) in odds.totals {
            *counted.entry(total).or_default() -= chance;
        }
        prop_assert!(counted.values().all(|gap| gap.abs() < 1e-9), "{counted:?}");
    }

    #[test]
    fn what_is_printed_reads_back_the_same(text in request()) {
        let request = text.parse::<RollRequest>().map_err(|_| TestCaseError::reject("refused"))?;
        prop_assert_eq!(request.to_string().parse(), Ok(request));
    }
}
