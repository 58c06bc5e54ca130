//! An unmarked label never hides a part that changes the result.

use super::*;
use crate::DiceProblem;

#[test]
fn arithmetic_goes_on_after_words() {
    reads_as(&[
        ("d6+2 piercing + 3d4 acid", "1d6+2[piercing]+3d4[acid]"),
        ("d20 sleight of hand -1", "1d20[sleight of hand]-1"),
        ("d20 climb+4", "1d20[climb]+4"),
        ("d8 (cold) + d4 (fire)", "1d8[cold]+1d4[fire]"),
        ("(d8 cold + d4 fire)*2", "(1d8[cold]+1d4[fire])*2"),
        ("d20 climb: +4", "1d20+4 # climb"),
        ("d20 climb plus 4", "1d20+4 # climb"),
        ("d20 with advantage +4", "2d20dl1+4"),
        ("d20 dc12 climb +4", "1d20+4 vs 12 # climb"),
    ]);
}

#[test]
fn a_rule_with_one_reading_is_rolled() {
    reads_as(&[
        ("d20+2 climb ADV", "2d20dl1+2 # climb"),
        ("d20+2 (disadvantage)", "2d20dh1+2"),
        ("d20+2 w/ advantge to climb", "2d20dl1+2 # to climb"),
        (
            "d20+2 climb disadv DC 12; d4 fall",
            "2d20dh1+2 vs 12 # climb; 1d4 # fall",
        ),
        ("2#(Ann) +d20 climb vs 12", "2#(Ann) 2d20dl1 vs 12 # climb"),
        (
            "d20 attack #2 adv # +1 next",
            "2d20dl1 # attack #2 # +1 next",
        ),
        ("d20 dis advantage", "2d20dh1"),
        ("d20 climb dis-adv", "2d20dh1 # climb"),
        ("4d6 without lowest", "4d6dl1 # without"),
        ("5d6 Exploding", "5d6!"),
        ("5d6 explodes on 6", "5d6!"),
        ("4d6 DropLowest", "4d6dl1"),
        ("5d6 explode on 5+", "5d6!5"),
        ("3d8 re-roll 1s and 2s once", "3d8r2"),
        ("2d20+1 take the lower", "2d20kl1+1"),
        ("4d6 strength kh3", "4d6kh3 # strength"),
        ("8d6 bows hitting on 5s", "8d6 t5 # bows"),
        ("8d6 bows 5+", "8d6 t5 # bows"),
        ("2d6 hits on 8+", "2d6 vs 8"),
        ("4d6s+1", "4d6+1"),
    ]);
}

#[test]
fn a_rule_with_several_readings_asks() {
    let cases: &[(&str, &[&str])] = &[
        ("2d6+1 crit", &["4d6+1", "(2d6+1)*2", "2d6+1 # crit"]),
        ("d6 crit +1", &["2d6+1", "(1d6+1)*2", "1d6+1 # crit"]),
        ("6d6 fire halved", &["(6d6)/2 # fire", "6d6 # fire halved"]),
        ("3d6 reroll ones", &["3d6r1", "3d6ir1"]),
        ("d6+d8 explode", &["1d6!+1d8!", "1d6!+1d8", "1d6+1d8!"]),
        (
            "d20 hit d8+1",
            &["1d20+d8+1 # hit", "d20 hit; d8+1", "d20 # hit d8+1"],
        ),
        (
            "d20 claw x2",
            &["2#1d20 # claw", "(1d20)*2 # claw", "d20 # claw x2"],
        ),
        (
            "6d6 blast DC 14",
            &["6d6 vs 14 # blast", "6d6 # blast DC 14"],
        ),
        (
            "3d6 drop 1 torch",
            &["3d6dl1 # torch", "3d6 # drop 1 torch"],
        ),
        ("d20 goblin-2", &["1d20-2 # goblin", "d20 # goblin-2"]),
        ("d20 hit +1 axe", &["1d20+1 # hit axe", "d20 # hit +1 axe"]),
        (
            "d20 save vs bane",
            &["1d20 bane # save", "d20 # save vs bane"],
        ),
        ("4d6kh3 explode", &["4d6!kh3", "4d6!!kh3"]),
        (
            "4d6 drop lowest 3 times",
            &["3#4d6dl1", "(4d6dl1)*3", "4d6 drop lowest # 3 times"],
        ),
        ("d20 2 boons", &["1d20 boon2", "d20 # 2 boons"]),
        ("(Adv) d20+1", &["(Adv) 2d20dl1+1", "d20+1 # Adv"]),
        ("d20 [dis]", &["2d20dh1[dis]", "d20 # dis"]),
        ("3d8H", &["3d8kh1", "3d8dh1"]),
        ("3d8acid", &["3d8 acid"]),
    ];
    for (text, readings) in cases {
        assert_eq!(refused(text).readings(), *readings, "{text}");
    }
}

/// Each asks, and its last reading rolls the dice alone.
#[track_caller]
fn may_be_labels(cases: &[(&str, &str)]) {
    for (dice, label) in cases {
        let error = refused(&format!("{dice} {label}"));
        let [_, .., last] = error.readings() else {
            panic!("{dice} {label}: {error}");
        };
        assert_eq!(*last, format!("{dice} # {label}"));
    }
}

#[test]
fn a_number_that_may_belong_to_the_words_asks() {
    may_be_labels(&[
        ("d20+4", "flametongue +2"),
        ("d20+4", "(rapier +1)"),
        ("d20+4", "climb plus 2"),
        ("d20+4", "rapier - 1d8+2"),
        ("d20", "rapier +1"),
        ("d20", "shot - 60 ft"),
        ("d20", "climb - 2 of 4"),
        ("d8", "sunblade +2 of dawn"),
        ("d8+1", "mace +1d6 vs undead"),
    ]);
    reads_as(&[("d20+4 blessed +1d4", "1d20+4[blessed]+1d4")]);
}

#[test]
fn advantage_is_sure_only_in_a_plain_label_on_a_d20() {
    may_be_labels(&[
        ("d20+4", "never with advantage"),
        ("d20+4", "wasted adv"),
        ("d20+4", "trip so Ann has advantage"),
        ("d20+4", "attack with advantage next turn"),
        ("d20+4", "attack adv?"),
        ("2d8+1", "attack with advantage"),
    ]);
    reads_as(&[(
        "d20+4 longbow attack at disadvantage",
        "2d20dh1+4 # longbow attack",
    )]);
}

#[test]
fn notation_that_may_open_a_label_asks() {
    may_be_labels(&[
        ("d20+4", "boon of the sea"),
        ("d20+4", "Dis Manibus"),
        ("d20+4", "advantage of height"),
        ("d20+4", "vs 3 wolves"),
        ("d6", "bane arrow"),
        ("d20", "e poi fuggo"),
        ("d20+4", "x marks the spot"),
        ("6d6", "max 3 targets"),
    ]);
    assert_eq!(refused("d6 bane arrow").readings()[0], "d6 bane # arrow");
    reads_as(&[
        ("d20+4 dis Fire Bolt", "2d20dh1+4 # Fire Bolt"),
        ("d20 boon to hit", "1d20+1d6[boon] # to hit"),
        ("d20 vs 5 athletics", "1d20 vs 5 # athletics"),
        ("3d6 e damage", "3d6! # damage"),
    ]);
}

#[test]
fn a_rule_with_its_number_in_words_asks() {
    may_be_labels(&[
        ("2d8", "times twenty"),
        ("2d8", "times a hundred"),
        ("2d8", "seven times"),
        ("2d8", "divided by ten"),
        ("2d8+1", "maximum fire damage"),
    ]);
    assert_eq!(refused("2d8 twenty-five times").readings()[0], "25#2d8");
}

#[test]
fn a_saved_roll_asks_before_its_words_change_it() {
    for (saved, readings) in [
        ("d20 climb +4", ["1d20[climb]+4", "1d20 # climb +4"]),
        ("d20 climb adv", ["2d20dl1 # climb", "1d20 # climb adv"]),
    ] {
        let error = RollRequest::from_saved(saved).unwrap_err();
        assert_eq!(error.readings(), readings);
    }
    assert_eq!(
        RollRequest::from_saved("d20 adv climb"),
        Ok(read("d20 adv climb"))
    );
}

#[test]
fn plain_words_stay_a_label() {
    for (dice, label) in [
        ("1d20+2", "to hit"),
        ("1d20+2", "no advantage"),
        ("1d20+2", "half-orc adventurer"),
        ("1d20+2", "critical thinking"),
        ("1d20+2", "crit on 19+"),
        ("1d20+2", "bow 80/320"),
        ("1d20+2", "take the high ground"),
        ("1d20+2", "attack - 2nd try"),
        ("1d20+2", "attack goblin 3"),
        ("1d20+2", "shove <@12>"),
        ("1d20+2", "attack vs 3 wolves"),
        ("1d20+2", "cell C-4"),
        ("1d20+2", "ten foot pole"),
        ("1d20+2", "Max hides"),
        ("1d20", "she throws the d20"),
        ("6d6", "explosion at a higher level"),
        ("2d4", "double axe"),
        ("2d20kh1", "climb with advantage"),
        ("4d6kh3", "stats drop lowest"),
        ("3d6!", "exploding"),
    ] {
        reads_as(&[(&format!("{dice} {label}"), &format!("{dice} # {label}"))]);
    }
    reads_as(&[
        ("d20 # adv +2 crit", "1d20 # adv +2 crit"),
        ("d20+2climb", "1d20+2 # climb"),
    ]);
}

#[test]
fn a_refusal_advises_nothing_that_changes_the_result() {
    for (text, problem) in [
        ("6d10 zz>=7", DiceProblem::Unknown),
        ("8d6 4+ reroll misses", DiceProblem::Unknown),
        ("3d12u", DiceProblem::Unknown),
        ("d20 vs 2d6", DiceProblem::SumAsTarget),
    ] {
        let error = refused(text);
        assert_eq!(
            (error.problem(), error.readings()),
            (problem, &[][..]),
            "{text}"
        );
    }
}
