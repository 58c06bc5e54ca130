//! Faults that users of other bots have met, and how results are shown.

use super::*;
use crate::DiceProblem;

#[test]
fn exploding_once_adds_one_die_for_each() {
    assert_eq!(thrown("3d6!o", &[6; 6]).0, 36);
}

#[test]
fn an_explosion_chains() {
    assert_eq!(thrown("1d8!", &[8, 8, 8, 2]).0, 26);
}

#[test]
fn compounding_comes_before_keeping() {
    assert_eq!(thrown("3d6!!k1", &[6, 4, 2, 3]).0, 10);
    assert_eq!(thrown("3d6!k1", &[6, 4, 2, 3]).0, 6);
}

#[test]
fn a_target_on_one_die_tests_the_total() {
    for text in ["1d12+3 t9", "3+1d12 t9"] {
        let (_, shown) = thrown(text, &[7]);
        assert!(
            shown.starts_with("## **10** against 9: **passes**"),
            "{shown}"
        );
    }
}

#[test]
fn a_reroll_replaces_only_the_dice_that_it_names() {
    assert_eq!(thrown("2d8 r1", &[5, 6]).0, 11);
    let (total, shown) = thrown("2d8 r1", &[1, 1, 6]);
    assert_eq!(total, 7);
    assert!(shown.contains("[~~1~~ 1, 6]"), "{shown}");
}

#[test]
fn failures_can_make_a_count_negative() {
    assert_eq!(thrown("4d6 t5 f1", &[1, 1, 3, 6]).0, -1);
}

#[test]
fn a_fraction_is_rounded_down_and_says_so() {
    let (_, shown) = thrown("2d8*2.5", &[3, 4]);
    assert!(shown.starts_with("## **17** (rounded down)"), "{shown}");
    assert!(!thrown("2d8*2.5", &[4, 4]).1.contains("rounded"));
}

#[test]
fn a_word_that_opens_like_a_modifier_is_a_label() {
    let request = read("1d8+1 dagger");
    assert_eq!(Vec::from_iter(request.rolls()[0].labels()), ["dagger"]);
}

#[test]
fn spacing_and_keyboards_make_no_difference() {
    assert_eq!(read("3d8+1 k2"), read("3d8 + 1 k2"));
    assert_eq!(read("D8—1"), read("d8-1"));
}

#[test]
fn too_many_dice_are_refused_by_name() {
    for text in ["50000000000000000000000d8", "900d6+900d6"] {
        let error = refused(text);
        assert_eq!(error.problem(), DiceProblem::TooManyDice);
        assert!(error.to_string().contains("1,000 dice"));
    }
}

#[test]
fn a_long_result_keeps_every_total() {
    let huge = "100#d6*99999999999999 vs 999999999999999";
    for text in ["10#100d100", "100#10d1000000!", huge, &"d6!;".repeat(125)] {
        let request = read(text);
        let thrown = request.throw(&mut Generator::seeded(3));
        let shown = thrown.markdown(4000, str::to_owned);
        assert!(shown.len() <= 4000, "{text}");
        let mut rest = shown.as_str();
        for outcome in &thrown.outcomes {
            rest = rest.split_once(&outcome.total.to_string()).expect(text).1;
        }
    }
}

#[test]
fn each_stage_of_a_chain_shows_its_hits_and_names_its_tally() {
    let (_, shown) = thrown("(12d6 t3)d6 t4", &[[1].as_slice(), &[5; 22]].concat());
    for part in ["] → 11 hits)d6 [", "Tally of 12d6 ·", "Tally of 11d6 ·"] {
        assert!(shown.contains(part), "{shown}");
    }
    let (_, shown) = thrown("(d4)d6r1!", &[2, 1, 6, 2, 3]);
    assert!(shown.contains("(1d4 [2] → 2)d6"), "{shown}");
}

#[test]
fn a_tally_stands_in_for_most_of_a_huge_pool() {
    assert!(
        thrown("1000d6", &[2; 1000])
            .1
            .contains("… 980 more]\nTally")
    );
    assert!(!thrown("100d6", &[2; 100]).1.contains("more"));
}

#[test]
fn rerolling_nearly_every_face_ends_at_once() {
    let request = read("1000d1000000rr<1000000");
    let outcome = request.rolls()[0].throw(&mut Generator::seeded(1));
    assert_eq!(outcome.total, 1_000_000_000);
    assert!(outcome.faces.len() <= 11_000);
}

#[test]
fn results_mark_what_became_of_each_die() {
    let throws: &[(&str, &[u32])] = &[
        ("1d20+5", &[17]),
        ("4d6kh3", &[3, 1, 6, 5]),
        ("d20+2 adv boon2 dc15 stealth", &[4, 12, 2, 5]),
        ("3d6!!k1", &[6, 4, 2, 6, 1]),
        ("1d6!p", &[6, 6, 3]),
        ("3d6rr1mi3", &[1, 1, 2, 4, 6]),
        ("12d6 4+", &[1, 4, 6, 2, 2, 5, 3, 6, 6, 1, 4, 2]),
        ("4d10 t7 ds10 f1", &[10, 7, 1, 4]),
        ("(3d6 t3)d6 t4", &[3, 1, 5, 4, 2]),
        ("(Volley) 2 d20 vs <=8; 2dF+d66", &[8, 9, 1, 3, 8]),
        ("max(1d10[cold], 0d6)*1.5-floor(d4//2)", &[7, 3]),
    ];
    let show = |(text, faces): &(&str, &[u32])| format!("> {text}\n{}\n", thrown(text, faces).1);
    insta::assert_snapshot!(Vec::from_iter(throws.iter().map(show)).join("\n"));
}
