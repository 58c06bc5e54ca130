//! Odds against figures from the icepool library, and against the rolls themselves.

use std::collections::HashMap;

use serde::Deserialize;

use super::*;
use crate::{Condition, Method};

/// For a test, the figures are those of passing (1) or failing (0).
#[derive(Deserialize)]
struct Case {
    dice: String,
    #[serde(default)]
    refuse: bool,
    min: Option<i64>,
    max: Option<i64>,
    #[serde(default)]
    mean: f64,
}

#[test]
fn the_reference_cases_hold() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("cases.json")).unwrap();
    for Case {
        dice,
        refuse,
        min,
        max,
        mean,
    } in cases
    {
        if refuse {
            refused(&dice);
            continue;
        }
        let mut odds = odds_of(&dice);
        if let Some(test) = read(&dice).rolls()[0].test() {
            odds = odds.of_passing(test);
        }
        assert!(matches!(odds.method, Method::Exact { .. }), "{dice}");
        assert_eq!((odds.min, odds.max), (min, max), "{dice}");
        assert!((odds.mean() - mean).abs() < 1e-9, "{dice}: {}", odds.mean());
    }
}

#[test]
fn rolls_fit_their_own_odds() {
    const THROWS: usize = 6_000;
    for text in [
        "d20",
        "d66",
        "4dF",
        "4d6kh3",
        "3d6!",
        "4d6!kh3",
        "3d6!dl1",
        "3d4!pkl2",
        "2d6!o5dh1",
        "3d6r2!!k2",
        "2d30ir27",
        "6d10! t8 f1",
        "(d4!)d6!k2",
        "max(d8!,d6!)",
        "3d6/d4",
        "d20 bane3",
    ] {
        let (request, mut dice) = (read(text), Generator::seeded(7));
        let mut seen = HashMap::new();
        for _ in 0..THROWS {
            *seen
                .entry(request.rolls()[0].throw(&mut dice).total)
                .or_insert(0.0) += 1.0;
        }
        // Rare totals share a cell, so that each cell expects at least 10.
        let mut cells = vec![(0.0, 0.0)];
        for (total, chance) in odds_of(text).totals {
            let expected = chance * THROWS as f64;
            let observed = seen.remove(&total).unwrap_or(0.0);
            if expected < 10.0 || cells[0].0 < 10.0 {
                cells[0] = (cells[0].0 + expected, cells[0].1 + observed)
            } else {
                cells.push((expected, observed))
            }
        }
        assert!(seen.is_empty(), "{text} rolled the impossible: {seen:?}");
        let chi_square: f64 = cells
            .iter()
            .map(|(due, got)| (got - due).powi(2) / due)
            .sum();
        // Wilson and Hilferty's approximation of the point that 1 fair run in 10,000 exceeds.
        let freedom = cells.len() as f64 - 1.0;
        let spread = 2.0 / (9.0 * freedom);
        let bar = freedom * (1.0 - spread + 3.72 * spread.sqrt()).powi(3);
        assert!(chi_square < bar, "{text}: {chi_square} against {bar}");
    }
}

#[test]
fn the_cut_off_tail_is_the_chance_of_a_longer_chain() {
    let odds = odds_of("1d6!");
    let longest = odds.totals.last().unwrap().0 / 6;
    let Method::Exact { cut_off } = odds.method else {
        panic!("sampled");
    };
    assert!((cut_off * 6_f64.powi(longest as i32 + 1) - 1.0).abs() < 1e-9);
    assert_eq!(odds_of("1d6!o").method, Method::Exact { cut_off: 0.0 });
}

#[test]
fn the_range_is_open_only_where_explosions_leave_it_so() {
    for (text, min, max) in [
        ("1000d6", Some(1000), Some(6000)),
        ("4d6!kh3", Some(3), Some(18)),
        ("3d6!kl1", Some(1), Some(5)),
        ("2d6!pkl1", Some(0), Some(5)),
        ("5d6!! t8", Some(0), Some(5)),
        ("6d10! t8 f1", Some(-6), None),
        ("10-d6!", None, Some(9)),
        ("min(d6!,1000)", Some(1), Some(1000)),
        ("(d4!)d6", Some(1), None),
        ("abs(2*d6-7)", Some(1), Some(5)),
    ] {
        let odds = odds_of(text);
        assert_eq!((odds.min, odds.max), (min, max), "{text}");
    }
}

#[test]
fn a_chance_is_nil_or_certain_only_when_it_is() {
    let odds = odds_of("100d6");
    let reach = |target| odds.chance(Condition::AtLeast(target));
    assert_eq!((reach(100), reach(601)), (1.0, 0.0));
    assert!(reach(101) < 1.0 && reach(600) > 0.0);
}

#[test]
fn what_is_too_dear_is_sampled_but_keeps_its_true_range() {
    let odds = odds_of("d2000*d2000");
    let Method::Sampled { throws } = odds.method else {
        panic!("not sampled");
    };
    let error = odds.deviation() / (throws as f64).sqrt();
    assert!((odds.mean() - 1000.5 * 1000.5).abs() < 4.0 * error);
    assert_eq!((odds.min, odds.max), (Some(1), Some(4_000_000)));
}
