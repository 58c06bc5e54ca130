//! What people bring from other bots and games: groups, counts, labels and shorthand.

use super::*;
use crate::{Condition, DiceProblem, Method};

#[test]
fn groups_keep_and_count_whole_rolls() {
    reads_as(&[
        ("(d10!, d4!)k1+2", "{1d10!,1d4!}kh1+2"),
        ("{d4,d6,d8,d10} drop lowest", "{1d4,1d6,1d8,1d10}dl1"),
        ("{d20+1,d20+2}>=12", "{1d20+1,1d20+2} t12"),
        ("{d20,d12}kh1>=12", "{1d20,1d12}kh1 vs 12"),
        ("{5d8}kl2", "(5d8kl2)"),
        ("2 {d4,d6}", "2#{1d4,1d6}"),
    ]);
    let (total, shown) = thrown("{d4,d6+1,d8}kh2", &[2, 3, 7]);
    assert_eq!(total, 11);
    assert!(shown.contains("1d4 [~~2~~]"), "{shown}");
    assert_eq!(
        refused("{d6,d8}>4").readings(),
        ["{d6,d8} t4", "{d6,d8} t5"]
    );
    for text in [
        "(1,2,3)k>1",
        "{2d6+d4}k1",
        "{d6,d8}!",
        "{d6,d8}k3",
        "{3d6}>9",
    ] {
        assert_eq!(refused(text).readings(), [""; 0], "{text}");
    }
}

#[test]
fn other_bots_spellings_are_read() {
    reads_as(&[
        ("6d10cs>=7", "6d10 t7"),
        ("6d10 cs<=3df=10", "6d10 t<=3 f=10"),
        ("5d6!!>=8", "5d6!! t8"),
        ("5d6-L", "5d6dl1"),
        ("3d8 - H + 2", "3d8dh1+2"),
        ("2W6+3", "2d6+3"),
        ("3dFate", "3dF"),
        ("5d8 km3", "5d8dl1dh1"),
        ("3d12dh1dl1", "3d12dl1dh1"),
        ("5d10 t8ds", "5d10 t8 ds8"),
        ("+3 climb adv", "2d20dl1+3 # climb"),
        ("3-in-8", "1d8 vs <=3"),
        ("dndstats", "6#4d6kh3"),
        ("save -1", "1d20-1"),
    ]);
    assert_eq!(thrown("3d12 km1", &[9, 2, 5]).0, 5);
    assert_eq!(thrown("2d6 i1", &[1, 4, 6]).0, 3);
    assert_eq!(thrown("7*6+1", &[]).0, 43);
    assert_eq!(refused("d20cs>18").readings(), ["d20 t19", "d20 "]);
    assert_eq!(refused("-2").readings(), ["d20-2", "(-2)"]);
    assert_eq!(refused("12").readings(), ["d12", "(12)"]);
    assert_eq!(refused("W8").readings(), ["1d8", "(8d6 t2)"]);
}

#[test]
fn a_target_can_be_a_sum() {
    reads_as(&[
        ("d100 <= 30+10", "1d100 vs <=40"),
        ("d100 < 30*2 climb", "1d100 vs <=59 # climb"),
        ("2d6>=5+2", "2d6 vs 7"),
        ("d20 climb DC 10 + 2", "1d20 vs 12 # climb"),
    ]);
    assert_eq!(
        refused("d20 vs 12 +3").readings(),
        ["d20 vs 15", "d20 +3 vs 12"]
    );
}

#[test]
fn a_label_is_typed_as_people_write() {
    reads_as(&[
        ("d20+1 - climb", "1d20+1 # climb"),
        ("d20 adv - climb", "2d20dl1 # climb"),
        ("d20+1, climb adv", "2d20dl1+1 # climb"),
        ("d20+1 3rd try", "1d20+1 # 3rd try"),
        ("d20+1 @ann7", "1d20+1 # @ann7"),
        ("d20+1 <:axe:123>", "1d20+1 # <:axe:123>"),
    ]);
    for text in ["d20 - dex", "d20 + skill", "-cpr", "3 torches"] {
        assert_eq!(refused(text).readings(), [""; 0], "{text}");
    }
}

#[test]
fn a_game_has_its_words_for_the_outcome() {
    let cases: &[(&str, &[u32], &str)] = &[
        ("sw10+1", &[7, 2], "**8** · success with a raise"),
        ("sw4", &[4, 4, 4, 1, 1], "**13** · success with 2 raises"),
        ("sw6+5", &[1, 1], "**6** · critical failure"),
        ("sw6 vs 6", &[5, 2], "**5** against 6: **fails** · failure"),
        ("2cod", &[10, 8, 3], "**2 hits** · success"),
        ("2wod7", &[1, 6], "**-1 hit** · botch"),
        ("2wod7", &[1, 7], "**0 hits** · failure"),
        ("vtm3h1", &[10, 2, 10], "**4 hits** · messy critical"),
        ("sr3", &[1, 1, 5], "**1 hit** · glitch"),
        ("sr4", &[1, 1, 2, 3], "**0 hits**"),
        ("alien1s1", &[6, 1], "**1 hit** · success, roll for panic"),
        ("ex2", &[10, 7], "**3 hits**"),
        ("2wh3+", &[2, 3], "**1 hit**"),
        ("fitd2", &[6, 6], "**6** · critical success"),
        ("fitd0", &[6, 4], "**4** · partial success"),
        ("cpr+8", &[1, 10], "**-1** · critical failure"),
        ("cpr+8", &[10, 10], "**28** · critical success"),
        (
            "wfrp40+10",
            &[33],
            "**33** against 50 or less: **passes** · SL 2, a double",
        ),
        ("d20+3 adv", &[20, 1], "**23** · natural 20"),
        ("d4+d20", &[1, 2], "**3**"),
        ("2d20", &[1, 20], "**21**"),
    ];
    for (text, faces, heading) in cases {
        let (_, shown) = thrown(text, faces);
        assert_eq!(
            shown.lines().next(),
            Some(&*format!("## {heading}")),
            "{text}"
        );
        assert_eq!(read(&read(text).to_string()), read(text));
    }
    assert_eq!(refused("vtm2h3").problem(), DiceProblem::NotInGame);
    assert_eq!(refused("wfrp40*2").problem(), DiceProblem::WholeRoll);
    assert_eq!(read("(2cod)+d6").to_string(), "(2cod)+1d6");
    assert_eq!(read("d6+2cod").to_string(), "1d6+2cod");
}

#[test]
fn odds_follow() {
    let wild = odds_of("sw8");
    assert!(matches!(wild.method, Method::Exact { .. }));
    assert!((wild.chance(Condition::AtLeast(4)) - (1.0 - 3.0 / 8.0 * 0.5)).abs() < 1e-9);
    let red = odds_of("cpr");
    assert_eq!((red.min, red.max), (Some(-9), Some(20)));
    assert!((red.mean() - 5.5).abs() < 1e-9);
}
