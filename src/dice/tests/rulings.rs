//! Each ruling on notation that dice bots disagree about, and each limit from both sides.

use super::*;
use crate::DiceProblem::{self, *};

#[test]
fn keeps_and_drops() {
    reads_as(&[
        ("4D6K3", "4d6kh3"),
        ("4d6 k 3", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("4d6d1", "4d6dl1"),
        ("4d6 pl1", "4d6dl1"),
        ("4d6ph", "4d6dh1"),
        ("4dFkh3", "4dFkh3"),
        ("5d6+2 k4", "5d6kh4+2"),
        ("4d6[fire] k3", "4d6kh3[fire]"),
        ("4d6 drop lowest", "4d6dl1"),
        ("2d20 Keep Highest + 5 stealth", "2d20kh1+5 # stealth"),
        ("5d6+2 keep the 3 lowest", "5d6kl3+2"),
        ("4d6 keep best three", "4d6kh3"),
        ("4d6 keep 3", "4d6kh3"),
        ("d20 keep watch", "1d20 # keep watch"),
        ("4d6kh3r1", "4d6r1kh3"),
        ("3d8 max6 min2", "3d8mi2ma6"),
    ]);
}

#[test]
fn explosions_and_rerolls() {
    reads_as(&[
        ("3d6e", "3d6!"),
        ("3d6 e6", "3d6!"),
        ("3d6e=5", "3d6!=5"),
        ("3d6e>4", "3d6!5"),
        ("3d6 ie5", "3d6!5"),
        ("3d6x", "3d6!"),
        ("3d6x>=5", "3d6!5"),
        ("3d6xo", "3d6!o"),
        ("3d6 !", "3d6!"),
        ("3d6 !!", "3d6!!"),
        ("3d6!+2", "3d6!+2"),
        ("3d6!-2", "3d6!-2"),
        ("3d6!pl1", "3d6!dl1"),
        ("3d6!pk1", "3d6!pkh1"),
        ("3d6!o2", "3d6!o2"),
        ("6d10!>=8", "6d10!8"),
        ("6d10 t8 e10", "6d10! t8"),
        ("2d6r", "2d6r1"),
        ("2d6r-1", "2d6r1-1"),
        ("2d6r2", "2d6r2"),
        ("2d6ro2", "2d6r=2"),
        ("2d6rr2", "2d6ir=2"),
        ("2d6ro<3", "2d6r2"),
    ]);
}

#[test]
fn counts_and_tests() {
    reads_as(&[
        ("3d6>=4", "3d6 t4"),
        ("3d6 <= 2", "3d6 t<=2"),
        ("3d6=6", "3d6 t=6"),
        ("16d6 4+ bows", "16d6 t4 # bows"),
        ("6d10! 8+", "6d10! t8"),
        ("10d6r1 4+", "10d6r1 t4"),
        ("10d6 4+ f1", "10d6 t4 f1"),
        ("10d6[bows] 4+", "10d6 t4[bows]"),
        ("10d6>>4", "10d6 t4"),
        ("10d6 tl2", "10d6 t<=2"),
        ("8d10 t7 tt10", "8d10 t7 ds10"),
        ("(d2)d6>=4", "(1d2)d6 t4"),
        ("(10d6 4+)+1", "(10d6 t4)+1"),
        ("10d6 t4+1", "10d6 t4+1"),
        ("10d6 t4 >= 3", "10d6 t4 vs 3"),
        ("4d6kh3>=4", "4d6kh3 t4"),
        ("2d6>=7", "2d6 vs 7"),
        ("3d6>=1", "3d6 vs 1"),
        ("3d6>10", "3d6 vs 11"),
        ("d20<10", "1d20 vs <=9"),
        ("2d20kh 15+", "2d20kh1 vs 15"),
        ("3d6+1>=4", "3d6+1 vs 4"),
        ("1+3d6 4+", "1+3d6 vs 4"),
        ("(3d6)>=4", "(3d6) vs 4"),
        ("3d6 vs 4", "3d6 vs 4"),
        ("d20+5 DC15", "1d20+5 vs 15"),
        ("d20+5 vs AC 15", "1d20+5 vs 15"),
        ("d20+5 t15", "1d20+5 vs 15"),
        ("5+2*d20 t15", "5+2*1d20 vs 15"),
        ("d8 t5+d4 t5", "1d8 t5+1d4 t5"),
        ("d20+3d6 t4", "1d20+3d6 t4"),
        ("1d6! >= 8", "1d6! vs 8"),
    ]);
}

#[test]
fn where_low_dice_hit_a_bare_number_points_the_other_way() {
    reads_as(&[
        ("3d20 tl9 ds2", "3d20 t<=9 ds<=2"),
        ("3d20 ds2 tl9", "3d20 t<=9 ds<=2"),
        ("5d6 f6 <=2", "5d6 t<=2 f>=6"),
        ("5d6<<2 tt1 f5", "5d6 t<=2 ds<=1 f>=5"),
        ("5d6 tl2 f<=1", "5d6 t<=2 f<=1"),
        ("5d6 tl2 f6+3d6 t5 f1", "5d6 t<=2 f>=6+3d6 t5 f1"),
    ]);
    assert_eq!(thrown("2d20 tl10 ds1", &[1, 15]).0, 2);
    assert_eq!(thrown("4d6 tl2 f6", &[1, 2, 4, 6]).0, 1);
}

#[test]
fn edges() {
    reads_as(&[
        ("d20+5 adv", "2d20dl1+5"),
        ("d20 adv2", "3d20dl2"),
        ("d20 adv 15+", "2d20dl1 vs 15"),
        ("d20 dc15 disadvantage", "2d20dh1 vs 15"),
        ("d20 adv dis", "1d20"),
        ("d20+d4 adv", "2d20dl1+1d4"),
        ("d4+d20+2 adv", "1d4+2d20dl1+2"),
        ("d6+d20+d20 dis", "1d6+2d20dh1+1d20"),
        ("d8+d6 adv", "2d8dl1+1d6"),
        ("d6!! adv", "2d6!!dl1"),
        ("5 +d20", "5+1d20"),
        ("100 -d%", "100-1d100"),
        ("+2d20+1", "2d20dl1+1"),
        ("-d20", "2d20dh1"),
        ("-1d20", "-1d20"),
        ("-d200", "-1d200"),
        ("d20 boon", "1d20+1d6[boon]"),
        ("d20 boon 3 bane", "1d20+2d6kh1[boon]"),
        ("3d6 bane2 4+", "3d6-2d6kh1[bane] vs 4"),
    ]);
}

#[test]
fn arithmetic_repeats_and_labels() {
    reads_as(&[
        ("2D6x10", "2d6*10"),
        ("d10×10", "1d10*10"),
        ("3×2d6", "3*2d6"),
        ("d6xd6", "1d6*1d6"),
        ("d6*.5", "1d6*0.5"),
        ("d6 - -1", "1d6- -1"),
        ("d6÷2", "1d6/2"),
        ("２ｄ６\u{a0}＋\u{3000}３", "2d6+3"),
        ("2 d20", "2#1d20"),
        ("3 (d6+1)", "3#(1d6+1)"),
        ("3 + d6", "3+1d6"),
        ("d20; 2d6 # Öl;", "1d20; 2d6 # Öl"),
        ("2#(Fire Bolt) d10", "2#(Fire Bolt) 1d10"),
        ("(2nd blow) d10", "(2nd blow) 1d10"),
        ("d20 dex save", "1d20 # dex save"),
        ("d20 disarm", "1d20 # disarm"),
        ("d8 max range", "1d8 # max range"),
        ("d20 vs goblin", "1d20 # vs goblin"),
        ("d20 rôle", "1d20 # rôle"),
        ("d20 !fire", "1d20 # fire"),
        ("d20 ! +2 Sword ×２", "1d20 # +2 Sword ×２"),
        ("d20: 2 orcs", "1d20 # 2 orcs"),
        ("3d6! fire", "3d6! # fire"),
    ]);
}

#[test]
fn an_ambiguous_roll_offers_its_readings() {
    let cases: &[(&str, &[&str])] = &[
        ("3d6e5", &["3d6!5", "3d6!o5", "3d6e=5"]),
        ("3d6 e5 k2", &["3d6 !5 k2", "3d6 !o5 k2", "3d6 e=5 k2"]),
        ("3d6e2", &["3d6!o2", "3d6e=2"]),
        ("d10x10", &["d10*10", "d10!"]),
        ("10d6>4 Ölands", &["10d6 4+ Ölands", "10d6 5+ Ölands"]),
        ("10d6<3", &["10d6 <=3", "10d6 <=2"]),
        ("2d6>=5", &["2d6 t5", "2d6 vs 5"]),
        ("2d6 5+", &["2d6 t5", "2d6 vs 5"]),
        ("6d6+1 t4", &["6d6 t3", "6d6 t4+1", "6d6+1 vs 4"]),
        ("4d6kh3!", &["4d6!kh3", "4d6!!kh3"]),
        ("4d6 k3 e6+1", &["4d6! k3+1", "4d6!! k3+1"]),
        ("3x2d6", &["3#2d6", "3*2d6"]),
        ("4d6++1", &["4d6+1", "4d6+4*1"]),
        ("4d6--1", &["4d6-1", "4d6-4*1", "4d6+1"]),
        ("6d10! >=8", &["6d10!8", "6d10! t8"]),
        ("10d6>=4+1", &["(10d6>=4)+1"]),
        ("d20 adv +5 hide", &["d20 +5 adv hide"]),
        ("d20+d4+1 t15", &["d20+d4+1 vs 15"]),
        ("d20+5+d4 t15 hide", &["d20+5+d4 vs 15 hide"]),
        ("d20-d4t3", &["d20-d4 vs 3", "d20-(d4t3)"]),
        ("5+2d6 t9", &["5+2d6 vs 9"]),
        ("+3d6", &["3d6"]),
        ("-d%+5", &["-1d%+5", "2d%kl1+5", "2d%kh1+5"]),
        ("3d6 x6", &["3d6*6", "3d6!", "6#3d6"]),
        ("d6-2 min 1", &["max(d6-2,1)", "1d6-2"]),
        ("+D100", &["d%", "2d%kl1", "2d%kh1"]),
        ("4 -d20+1", &["4#-d20+1", "4-d20+1"]),
        ("2d20+3 adv hide", &["2d20dl1+3 # hide", "3d20dl1+3 # hide"]),
        ("d8! dis", &["2d8!!dh1", "2d8!dh1"]),
        ("4d6 ! kh3", &["4d6! kh3", "4d6 # kh3"]),
    ];
    for (text, readings) in cases {
        assert_eq!(refused(text).readings(), *readings, "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause_and_its_place() {
    let cases: &[(&str, DiceProblem, &str)] = &[
        ("hello", NoDice, "hello"),
        ("d6; 2 orcs", NoDice, "2 orcs"),
        ("d20 + dex", Expected("dice or a number"), "dex"),
        ("(d6+1", Expected("`)`"), ""),
        ("d6[fire", Expected("`]`"), ""),
        ("2d", Expected("the number of sides"), ""),
        ("4d6 t", Expected("a number"), ""),
        ("1.5d6", Expected("a whole number of dice"), "1.5"),
        ("1d20 1d6", MissingOperator, "1d6"),
        ("2d6 3", MissingOperator, "3"),
        ("4d6 kk3", Unknown, "kk3"),
        ("d6 ^2", Unknown, "^2"),
        ("d20, d6", Unknown, ","),
        ("d20 goblin2", Leftover, "goblin2"),
        ("d10 dh", DropsOnlyDie, "dh"),
        ("4d6 tl3 f1", EveryFace, "f1"),
        ("d20>=10+d4", SumAsTarget, ">=10"),
        ("2d6+d8+1 k2", NoSingleTerm, "k2"),
        ("4d6k3d1", Twice("a keep or a drop"), "d1"),
        ("4d6!e6", Twice("an explosion"), "e6"),
        ("4d6 tt6", NeedsCount, "4d6 tt6"),
        ("é[×]; d0", Expected("dice or a number"), "é[×]"),
        ("d6[é×]+d0", NoSides, "d0"),
        ("0#d6", NoRepeats, "0#"),
        ("3d6!>=8", CannotFire, "!>=8"),
        ("3d6r0", CannotFire, "r0"),
        ("d6rr6!", CannotFire, "!"),
        ("d6ir6", EndlessReroll, "ir6"),
        ("d6!3", EndlessChain, "!3"),
        ("d6rr<6!", EndlessChain, "!"),
        ("d6mi5ma2", FloorAboveCap, "ma2"),
        ("4d6d5", KeepsTooMany, "d5"),
        ("(d4)d6k5", KeepsTooMany, "(d4)d6k5"),
        ("(d4-2)d6", NegativeDice, "(d4-2)d6"),
        ("d6/(d6-3)", DividesByZero, "d6/(d6-3)"),
        ("d6//(3d6 t4)", DividesByZero, "d6//(3d6 t4)"),
    ];
    for (text, problem, place) in cases {
        let error = refused(text);
        let found: String = text
            .chars()
            .take(error.place().end)
            .skip(error.place().start)
            .collect();
        assert_eq!(
            (error.problem(), found.as_str()),
            (*problem, *place),
            "{text}"
        );
    }
}

#[test]
fn each_limit_admits_its_edge_and_refuses_the_next_step() {
    let nested = |depth| format!("{}d6{}", "(".repeat(depth), ")".repeat(depth));
    let padded = |length: usize| format!("d6 {}", "é".repeat(length - 3));
    let cases: &[(&str, &str, DiceProblem)] = &[
        (&padded(500), &padded(501), TooLong),
        (&nested(16), &nested(17), TooDeep),
        ("1000d6!", "1001d6", TooManyDice),
        ("999d6 adv", "1000d6 adv", TooManyDice),
        ("500d6; 500d6", "500d6; 501d6", TooManyDice),
        ("100#10d6", "91#11d6", TooManyDice),
        ("(d999)d6", "(d1000)d6", TooManyDice),
        ("d1000000", "d1000001", TooManySides),
        ("100#d6", "101#d6", TooManyRepeats),
        ("50#d6; 50#d6", "50#d6; 51#d6", TooManyRepeats),
        ("d1*1000000000000000", "d2*1000000000000000", TooLarge),
        ("d6 vs 1000000000000000", "d6 vs 1000000000000001", TooLarge),
        ("3d6>=4", "3d6<=99999999999999999999999", TooLarge),
        (
            "1/d100000/d100000/d100000",
            "1/d100000/d100000/d100001",
            TooFine,
        ),
        ("d6!4", "d7!4", EndlessChain),
        ("d6/(2*d2-3)", "d6/(2*d3-4)", DividesByZero),
    ];
    for (within, past, problem) in cases {
        read(within);
        assert_eq!(refused(past).problem(), *problem, "{past}");
    }
}
