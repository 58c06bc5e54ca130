use proptest::prelude::*;

use super::*;

const ASCENDING: Armour = Armour {
    descending: false,
    sum: 19,
};

/// Everything that was read, on one line.
fn reading(text: &str, armour: Armour) -> String {
    let StatLine {
        name,
        count,
        stats,
        left_out,
    } = match StatLine::read(text, armour) {
        Ok(line) => line,
        Err(error) => return format!("refused: {error}"),
    };
    let ready = stats
        .saves
        .ready
        .iter()
        .map(|(threat, save)| Some(format!("{threat} {save}")));
    let parts = [
        count.map(|count| count.to_string()),
        Some(name),
        stats.hd.map(|hd| format!("HD {hd}")),
        stats.hp.map(|hp| format!("HP {hp}")),
        stats.ac.map(|ac| format!("AC {ac}")),
        stats.attack.map(|attack| format!("{attack:+}")),
        stats.damage.map(|damage| damage.to_string()),
        stats.initiative.map(|bonus| format!("init {bonus:+}")),
        stats.size.map(|size| size.name().to_owned()),
        stats.saves.usual.map(|save| format!("save {save}")),
    ];
    let left_out = left_out.iter().map(|text| Some(format!("~{text}")));
    parts
        .into_iter()
        .chain(ready)
        .chain(left_out)
        .flatten()
        .join(" | ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .map(|(text, expected)| (text, expected, reading(text, ASCENDING)));
    let wrong = wrong.filter(|(_, expected, read)| read != *expected);
    let report = wrong
        .map(|(text, expected, read)| format!("{text}\n  read {read}\n  not  {expected}"))
        .join("\n");
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn one_soldier_reads_the_same_in_any_order_and_spelling() {
    let soldier = "Soldier | HD 1d6 | HP 3 | AC 11 | +1 | 1d6 | save +1";
    let lines = [
        "Soldier: +1 Sword (1d6), HP 3, AC 11, HD 1d6, Saves +1",
        "**Soldier:** Sword +1 (1d6); hp: 3; ac: 11; hd: 1d6; sv: +1.",
        "Soldier AC11 HD1d6 HP3 Atk+1 Dmg 1-6 Save +1",
        "Soldier, +1, d6, 3 hp, 1d6 HD, 11 AC, +1 save",
        "\u{feff}Soldier\r\nArmor Class 11\r\nHit Points 3 (1d6)\r\n+1 to hit, 1d6 damage\r\nSaving throw +1",
        "Soldier (AC\u{a0}8 [11] | Hit Dice 1D6 | HP=3 | THAC0 18 | D 1–6 | ST +1)",
        "Soldier: Saves +1, HD 1d6, +1 Sword (1d6), AC 11, HP 3",
        "Soldier: HD 1d6, Saves +1, Sword +1 (1d6), AC 11, HP 3",
    ];
    check(&lines.map(|line| (line, soldier)));
}

#[test]
fn a_description_has_a_count_and_a_name() {
    check(&[
        ("100 snakes 5HD", "100 | snakes | HD 5"),
        ("100 5HD snakes", "100 | snakes | HD 5"),
        ("1,000,000 giant rats ½ HD", "1000000 | giant rats | HD 0.5"),
        ("20x attack dogs, HD 2+1", "20 | attack dogs | HD 2+1"),
        ("orcs x20 hd 1-1", "20 | orcs | HD 1-1"),
        ("Orcs (20): HD 1½", "20 | Orcs | HD 1.5"),
        ("a dragon 10 HD", "1 | dragon | HD 10"),
        ("300 3rd Foot 1HD", "300 | 3rd Foot | HD 1"),
        ("Legion 9: HP 4", "Legion 9 | HP 4"),
        ("12 Special Guard", "12 | Special Guard"),
        ("20 huge spiders 2HD", "20 | huge spiders | HD 2"),
        (
            "Huge orc horde +3 1d10 AC 13",
            "Huge orc horde | AC 13 | +3 | 1d10 | Huge",
        ),
        (
            "900 orcs, large, save +2, fire +4, +5 vs cold",
            "900 | orcs | Large | save +2 | cold +5 | fire +4",
        ),
    ]);
}

#[test]
fn lines_in_the_styles_of_other_games_say_what_was_left_out() {
    check(&[
        (
            "Raider AC 6 [13], HD 1* (4hp), Att 1 × axe (1d8 or by weapon), THAC0 19 [0], MV 120' (40'), SV D12 W13 P14 B15 S16 (1), ML 8",
            "Raider | HD 1 | HP 4 | AC 13 | +0 | 1d8 | breath 15 or more | death 12 or more | paralysis 14 or more | spells 16 or more | wands 13 or more | ~or by weapon | ~MV 120' (40') | ~ML 8",
        ),
        (
            "Cultist: Init -1; Atk knife +2 melee (1d4+1); AC 12; HD 2d8; MV 30'; Act 1d20; SV Fort +1, Ref +0, Will -1; AL C",
            "Cultist | HD 2d8 | AC 12 | +2 | 1d4+1 | init -1 | fortitude +1 | reflex +0 | will -1 | ~MV 30' | ~Act 1d20 | ~AL C",
        ),
        (
            "Bear: AC 13 (hide), HD 4, Att 2 claws (1d3), bite (1d6), Save F2, swims well",
            "Bear | HD 4 | AC 13 | 1d3 | ~hide | ~Att 2 | ~1d6 | ~Save F2 | ~swims well",
        ),
        (
            "Guard MV 30 AC 14 #AT 1 Dmg 2-7 Save 14",
            "Guard | AC 14 | 1d6+1 | save 14 or more | ~MV 30 | ~#AT 1",
        ),
    ]);
}

#[test]
fn a_side_can_hold_several_groups() {
    let groups = StatLine::read_groups(
        "1,200 pike and shot 1HD and 2 trolls; 6 HD; a giant & 5 dogs",
        ASCENDING,
    )
    .unwrap();
    let read = groups
        .iter()
        .map(|line| (line.count.unwrap(), &*line.name))
        .collect_vec();
    assert_eq!(
        read,
        [
            (1200, "pike and shot"),
            (2, "trolls"),
            (1, "giant"),
            (5, "dogs")
        ]
    );
}

#[test]
fn descending_armour_class_is_kept_ascending() {
    let descending = Armour {
        descending: true,
        ..ASCENDING
    };
    assert_eq!(reading("Knight AC 2", descending), "Knight | AC 17");
    assert_eq!(reading("Knight AC -1", descending), "Knight | AC 20");
    assert_eq!(reading("Knight AC 2 [17]", descending), "Knight | AC 17");
    assert_eq!(reading("Knight AAC 17", descending), "Knight | AC 17");
}

#[test]
fn what_cannot_be_read_is_named() {
    for (text, named) in [
        ("Soldier: HP lots, AC 11", "\"HP lots\""),
        ("10 orcs HD many", "\"HD many\""),
        ("Soldier: HP 3, AC", "\"AC\""),
        ("100 snakes 5HX", "\"5HX\""),
        ("Soldier: HP 3, wibble 7", "\"wibble 7\""),
        ("Soldier: HP 3, HP 4", "HP is given twice"),
        ("Soldier: HP 3.5", "\"5\""),
        ("0 orcs", "from 1 to 1,000,000, not 0"),
        ("-5 orcs", "not -5"),
        ("1,000,001 orcs", "not 1,000,001"),
        ("99999999999999999999999 orcs", "from 1 to 1,000,000"),
        ("9 orcs 0HD", "Hit dice must be"),
        ("9 orcs HP 0", "Hit points must be"),
        ("9 orcs 1d0", "sides must be"),
        ("9 orcs AC 99999999999", "Armour class must be"),
    ] {
        let read = reading(text, ASCENDING);
        assert!(
            read.starts_with("refused") && read.contains(named),
            "{text}: {read}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_line_is_refused_or_can_be_stored(text in "(HD|hp|AC|Att|sv|THAC0|dmg|MV|é|[dx(),:/.+ -]| |\\[|\\]|[0-9]{1,2}|[0-9]{12}){0,14}") {
        if let Ok(line) = StatLine::read(&text, ASCENDING) {
            let stored = serde_json::to_string(&line.stats).unwrap();
            prop_assert_eq!(serde_json::from_str::<Stats>(&stored).unwrap(), line.stats);
        }
    }
}

#[test]
fn flat_damage_with_a_bonus_reads_back_from_the_store() {
    for text in ["d1+1", "2d1-5", "3"] {
        let damage: Damage = text.parse().unwrap();
        assert_eq!(damage.to_string().parse().ok(), Some(damage), "{text}");
    }
}
