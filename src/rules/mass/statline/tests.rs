use proptest::prelude::*;

use super::*;
use crate::mass::Damage;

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
        remarks,
    } = match StatLine::read(text, armour) {
        Ok(line) => line.sized_by_name(),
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
        stats.morale.map(|score| format!("ML {score}")),
        stats.saves.usual.map(|save| format!("save {save}")),
    ];
    let left_out = remarks.left_out.iter().map(|text| Some(format!("~{text}")));
    let unsure = remarks.unsure.iter().map(|text| Some(format!("?{text}")));
    parts
        .into_iter()
        .chain(ready)
        .chain(unsure)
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
        "\u{feff}Soldier\r\nArmor Class 11\r\nHit Points 3 (1d6)\r\n+1 to hit, 1d6 \
         damage\r\nSaving throw +1",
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
            "Raider AC 6 [13], HD 1* (4hp), Att 1 × axe (1d8 or by weapon), THAC0 19 [0], MV 120' \
             (40'), SV D12 W13 P14 B15 S16 (1), ML 8",
            "Raider | HD 1 | HP 4 | AC 13 | +0 | 1d8 | ML 8 | breath 15 or more | death 12 or more | \
             paralysis 14 or more | spells 16 or more | wands 13 or more | ~or by weapon | ~MV \
             120' (40')",
        ),
        (
            "Cultist: Init -1; Atk knife +2 melee (1d4+1); AC 12; HD 2d8; MV 30'; Act 1d20; SV \
             Fort +1, Ref +0, Will -1; AL C",
            "Cultist | HD 2d8 | AC 12 | +2 | 1d4+1 | init -1 | fortitude +1 | reflex +0 | will -1 \
             | ~MV 30' | ~Act 1d20 | ~AL C",
        ),
        (
            "Bear: AC 13 (hide), HD 4, Att 2 claws (1d3), bite (1d6), Save F2, swims well",
            "Bear | HD 4 | AC 13 | 1d3 | ~(hide) | ~Att 2 claws | ~bite (1d6) | ~Save F2 | ~swims \
             well",
        ),
        (
            "Guard MV 30 AC 14 #AT 1 Dmg 2-7 Save 14",
            "Guard | AC 14 | 1d6+1 | save 14 or more | ~MV 30",
        ),
    ]);
}

#[test]
fn lines_are_read_as_books_print_them() {
    check(&[
        (
            "Griffon: Att 2 × talon (1d6), 1 × bite (1d10), XP 10 (leader: 10, chieftain: 75)",
            "Griffon | 1d6 | ~Att 2 x talon | ~1 x bite (1d10) | ~XP 10 (leader: 10, chieftain: \
             75)",
        ),
        (
            "Dragon: Att [2 × claw (1d8), 1 × bite (4d8)] or breath, HD 10",
            "Dragon | HD 10 | 1d8 | ~Att [2 x claw] | ~1 x bite (4d8) or breath",
        ),
        (
            "Lion: Atk 2 claws (1d4), 1 bite (1d8)",
            "Lion | 1d4 | ~Atk 2 claws | ~1 bite (1d8)",
        ),
        (
            "Lion: claw +3 (1d4), bite +2 (1d6)",
            "Lion | +3 | 1d4 | ~bite +2 (1d6)",
        ),
        ("Bat: HD 1hp, D 1, Save NM", "Bat | HP 1 | 1 | ~Save NM"),
        ("Rat: HD 1-4 hp, Save F 1", "Rat | HD 1d4 | ~Save F 1"),
        (
            "Goblin: HD 1d6 hp; Save: Fighter 1",
            "Goblin | HD 1d6 | ~Save: Fighter 1",
        ),
        ("Gnome: HD 1 hp 4 Save D1", "Gnome | HD 1 | HP 4 | ~Save D1"),
        (
            "Gnoll: hp 10, 9, 9, 8, 14 AC, D 1-6+1",
            "Gnoll | HP 9 | AC 14 | 1d6+1",
        ),
        (
            "Orc Move: 120' (40') Attacks: 1 weapon Damage: 1-6",
            "Orc | 1d6 | ~Move: 120' (40') Attacks: 1 weapon",
        ),
        (
            "Gnoll: SZ L (7' tall); AC 11 + armor",
            "Gnoll | AC 11 | ~SZ L (7' tall) | ~+ armor",
        ),
        (
            "Goblin: ATK 1 club +0 (1d4) or 1 bow (far) +1 (1d4), S +0, D +1, LV 1",
            "Goblin | HD 1 | +0 | 1d4 | ~or 1 bow (far) +1 (1d4) | ~S +0 | ~D +1",
        ),
        (
            "Ogre: HD 4+1, AC 5, Att 1, Dmg 1-10, THAC0 15",
            "Ogre | HD 4+1 | AC 5 | +4 | 1d10",
        ),
        ("Troll: Att 3, THAC0 13", "Troll | +6 | ~Att 3"),
        ("Guard: Attack 2", "Guard | +2"),
        (
            "Huge Spider: AC 6, HD 2+2, D 1-6",
            "Huge Spider | HD 2+2 | AC 6 | 1d6",
        ),
    ]);
}

#[test]
fn descriptions_are_read_as_people_say_them() {
    check(&[
        ("2 thousand orcs 1HD", "2000 | orcs | HD 1"),
        ("a hundred thousand men", "100000 | men"),
        ("1 million orcs", "1000000 | orcs"),
        ("a dozen orcs with 2 HD each", "12 | orcs | HD 2"),
        ("a two-headed troll", "1 | two-headed troll"),
        ("20 half-orcs", "20 | half-orcs"),
        ("20 half orcs", "20 | half orcs"),
        (
            "50 orcs with catapult 1HD +1",
            "50 | orcs | HD 1 | +1 | ~with catapult",
        ),
    ]);
    let groups = StatLine::read_groups("100 snakes 5HD, 20 bats 1HD", ASCENDING);
    assert_eq!(groups, Err(MassError::Unjoined));
}

#[test]
fn armour_class_that_seems_to_descend_is_remarked_on() {
    let remarked = |text| {
        StatLine::read(text, ASCENDING)
            .unwrap()
            .remarks
            .looks_descending
    };
    let lines = ["AC 9", "AC 10, THAC0 19", "AC 10", "AC 5 [14], THAC0 15"];
    assert_eq!(lines.map(remarked), [true, true, false, false]);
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

/// The count, name and hit dice of each group.
fn groups(text: &str) -> String {
    let brief = |line: &StatLine| {
        let hd = line.stats.hd.map_or(String::new(), |hd| format!(" {hd}HD"));
        format!("{} {}{hd}", line.count.unwrap(), line.name)
    };
    match StatLine::read_groups(text, ASCENDING) {
        Ok(lines) => lines.iter().map(brief).join(" / "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_further_attack_begins_no_group() {
    for (text, expected) in [
        (
            "4 yetis AC 12, HP 20, ATK 2 claw +3 (1d6) and 1 bite +3 (1d8), LV 4",
            "4 yetis 4HD",
        ),
        (
            "4 imps ATK 1 fork +1 (1d4) and 1 hex, MV near, LV 2",
            "4 imps 2HD",
        ),
        (
            "4 bears HD 4; 2 claws (1d3) and a bite (1d6)",
            "4 bears 4HD",
        ),
        ("4 bears HD 4; 2 attacks", "4 bears 4HD"),
        ("9 orcs 1HD with a shield and a spear", "9 orcs 1HD"),
        ("2 wights 3HD, touch (1d4 and 1 level)", "2 wights 3HD"),
        (
            "4 yetis AC 12, ATK 2 claw +3 (1d6) and 1 bite +3 (1d8), LV 4 and 9 wolves AC 12, LV 2",
            "4 yetis 4HD / 9 wolves 2HD",
        ),
        ("9 orcs +1 (1d6) and 2 ogres +4 (1d10)", "9 orcs / 2 ogres"),
        (
            "9 orcs 1HD, Att 1 x axe (1d8) and 2 ogres 4HD",
            "9 orcs 1HD / 2 ogres 4HD",
        ),
        (
            "9 pikes 1HD and 5 swords and 3 Red Claws 2HD",
            "9 pikes 1HD / 5 swords / 3 Red Claws 2HD",
        ),
    ] {
        assert_eq!(groups(text), expected, "{text}");
    }
    let asked = groups("4 yetis ATK 2 claw +3 (1d6) and 3 snowballs +1 (1d4)");
    assert!(
        asked.starts_with("Is \"3 snowballs +1 (1d4)\" another group?"),
        "{asked}"
    );
}

#[test]
fn counts_and_levels_are_read_in_words() {
    check(&[
        ("thirty gnolls 2HD", "30 | gnolls | HD 2"),
        ("Twenty-five gnolls", "25 | gnolls"),
        ("three hundred men", "300 | men"),
        ("half a dozen ogres", "6 | ogres"),
        ("five headed hydra 5HD", "five headed hydra | HD 5"),
        ("six armed demon 9HD", "six armed demon | HD 9"),
        ("six armed guards", "6 | armed guards"),
        ("One Eye: HD 4", "One Eye | HD 4"),
        ("Two Rivers Levy (20): HD 1", "20 | Two Rivers Levy | HD 1"),
        ("9 4th level monks", "9 | 4th level monks | HD 4"),
        ("9 2nd-level monks", "9 | 2nd-level monks | HD 2"),
        ("9 monks, fifth level", "9 | monks | HD 5"),
        ("9 level two monks", "9 | level two monks | HD 2"),
        ("9 4th level monks 5HD", "9 | 4th level monks | HD 5"),
    ]);
    for text in [
        "Thirty Gnolls 2HD",
        "dozens of gnolls",
        "about ten gnolls",
        "two or three ogres",
    ] {
        assert!(reading(text, ASCENDING).contains("as a count"), "{text}");
    }
    assert!(reading("9 orcs and two ogres 4HD", ASCENDING).contains("one group to a force"));
    for (text, expected) in [
        ("9 orcs and three ogres 4HD", "9 orcs / 3 ogres 4HD"),
        ("9 orcs 1HD and three ogres", "9 orcs 1HD / 3 ogres"),
        ("4 bears HD 4; two claws (1d3) and one bite", "4 bears 4HD"),
        ("9 orcs and 2 ogres 4HD each", "9 orcs / 2 ogres 4HD"),
    ] {
        assert_eq!(groups(text), expected, "{text}");
    }
    for (text, cause) in [
        ("9 orcs and 5 gnolls, all 2HD", "several groups"),
        ("9 orcs and 5 gnolls both with AC 14", "several groups"),
        ("9 orcs and 5 gnolls, 2HD each", "several groups"),
        ("9 orcs, three ogres 4HD", "Join groups"),
        ("9 orcs 1HD with shields and two javelins", "another group?"),
        ("two hundred and fifty men", "as a count"),
    ] {
        assert!(groups(text).contains(cause), "{text}: {}", groups(text));
    }
}

#[test]
fn what_a_victim_loses_or_rolls_is_no_stat() {
    check(&[
        ("Shade: 1d6+1 Con drain", "Shade | ~1d6+1 Con drain"),
        ("Shade: Dmg 1d4 Wisdom", "Shade | ~Dmg 1d4 Wisdom"),
        ("Thug: axe 1d8 STR 12", "Thug | 1d8 | ~STR 12"),
        ("Asp: HD 1, venom save +2", "Asp | HD 1 | ~venom save +2"),
        (
            "Asp: Save +1, poison save 12",
            "Asp | save +1 | ~poison save 12",
        ),
        ("Asp: HD 1, save 12 or die", "Asp | HD 1 | ~save 12 or die"),
        ("Black Death: Save +2", "Black Death | save +2"),
    ]);
}

#[test]
fn a_number_in_a_remark_is_no_stat() {
    check(&[
        (
            "Rat: Dam 1d3 + 10% chance of fever",
            "Rat | 1d3 | ~+ 10% chance of fever",
        ),
        ("Rat: Dam 1d3+10% fever", "Rat | 1d3 | ~+10% fever"),
        (
            "Eel: bite (1d6 + 2 rounds stunned)",
            "Eel | 1d6 | ~+ 2 rounds stunned",
        ),
        ("Asp: bite (1d4 + poison)", "Asp | 1d4 | ~+ poison"),
        ("Imp: Dmg 1d4 plus 1d6 fire", "Imp | 1d4 | ~plus 1d6 fire"),
        (
            "Ogre: Dam 1d10 (+2 with a club)",
            "Ogre | 1d10 | ~(+2 with a club)",
        ),
        (
            "Elf: AC 13 (+3 leather), Stealth +6",
            "Elf | AC 13 | ~(+3 leather) | ~Stealth +6",
        ),
        (
            "Elf: HD 1, +1 shield, +2 vs orcs",
            "Elf | HD 1 | ~+1 shield | ~+2 vs orcs",
        ),
        ("Elf: HD 1, +1 morale", "Elf | HD 1 | ~+1 morale"),
        (
            "Orc: HD 1; Special: -1 to hit by day, 2d6 coins; AC 13",
            "Orc | HD 1 | AC 13 | ~Special: -1 to hit by day, 2d6 coins",
        ),
        (
            "Orc: HD 1 (chief 15 hp), AC 5 (7)",
            "Orc | HD 1 | AC 5 | ~(chief 15 hp) | ~(7)",
        ),
        (
            "Orc: HD 2 (2d8), THAC0 17 (15)",
            "Orc | HD 2 | +2 | ~(2d8) | ~(15)",
        ),
        (
            "Troll: HD 6, regenerates 3 hp",
            "Troll | HD 6 | ~regenerates 3 hp",
        ),
        (
            "Orc: No. Appearing: 2d4, Lair 9d6",
            "Orc | ~No. Appearing: 2d4, Lair 9d6",
        ),
        (
            "Orc: surprises on 1-3, lair 3d10, axe 1d8",
            "Orc | 1d8 | ~surprises on 1-3 | ~lair 3d10",
        ),
        (
            "Orc: HD 1, leader has 15 hp",
            "Orc | HD 1 | ~leader has 15 hp",
        ),
        (
            "Orc MV 9 No. Appearing: 1 Save As: Elf 2",
            "Orc | ~MV 9 No. Appearing: 1 Save As: Elf 2",
        ),
        (
            "Orc ML 8 Save F1 XP 9 Init +2",
            "Orc | init +2 | ML 8 | ~Save F1 XP 9",
        ),
        (
            "Asp: poison (save 12 or 2d6), bite (1d4)",
            "Asp | 1d4 | ~poison (save 12 or 2d6)",
        ),
        ("Archer: bow x2 (1d6)", "Archer | 1d6 | ~bow x2"),
        (
            "Thug 5 HP, 1 Armor, 11 STR, 9 WIL, knives (d6+d6)",
            "Thug | HP 5 | 1d6 | ~1 Armor | ~11 STR | ~9 WIL | ~+d6",
        ),
        ("Toad (small, slimy): HD 1", "Toad | HD 1 | ~(small, slimy)"),
        ("Toad, Huge, HD 3", "Toad | HD 3 | ~Huge"),
    ]);
}

#[test]
fn an_attack_keeps_its_own_bonus_and_damage() {
    check(&[
        ("Gnoll: Attacks 1 × flail (2d4)", "Gnoll | 2d4"),
        ("Cat: #AT 2 (1d3/1d3)", "Cat | 1d3 | ~#AT 2 | ~1d3"),
        (
            "Cat: Att 3, Dmg 1-2/1-2/1-6",
            "Cat | 1d2 | ~1-2/1-6 | ~Att 3",
        ),
        ("Cat: Dmg 2 x 1d4", "Cat | 1d4 | ~Dmg 2 x"),
        ("Ape: +4 to hit, 5 (1d6+2)", "Ape | +4 | 1d6+2"),
        ("Elf: sword +6/+1 (1d8)", "Elf | +6 | 1d8 | ~+1"),
        ("Elf: Dmg by weapon (1d8)", "Elf | 1d8"),
        ("Wyrm: HP 400 (20d20 + 190)", "Wyrm | HD 20d20+190 | HP 400"),
        ("Ape: Damage 7 (2d6)", "Ape | 2d6"),
        ("Bee: Atk sting +1 (1 point)", "Bee | +1 | 1"),
        ("Ape: fist (1d6 +2)", "Ape | 1d6+2"),
        (
            "Ape: Atk +3, Dmg 1d6 +2, HD 2d8 +1",
            "Ape | HD 2d8+1 | +3 | 1d6+2",
        ),
        ("Ape +3 AC 13", "Ape | AC 13 | +3"),
        (
            "Hag: ATK 1 hex +4 or 1 staff +0 (1d4)",
            "Hag | +0 | 1d4 | ~+4",
        ),
        (
            "Elf: sword (1d8) or bow +3 (1d6)",
            "Elf | 1d8 | ~or bow +3 (1d6)",
        ),
        (
            "Lord: +1 sword (1d8+1), THAC0 12",
            "Lord | +7 | 1d8+1 | ~+1",
        ),
        ("Lord: BAB +4, axe +7 (1d8)", "Lord | +7 | 1d8 | ~BAB +4"),
        (
            "Lord: Atk +1 axe (1d8+1); Save 5; CL/XP 9/900",
            "Lord | 1d8+1 | save 5 or more | ~Atk +1 axe | ~CL/XP 9/900",
        ),
        (
            "Giant: HD 12 (+10), SV D4 W5",
            "Giant | HD 12 | +10 | death 4 or more | wands 5 or more",
        ),
        ("Elf: Save +1, sword +2", "Elf | +2 | save +1"),
        (
            "Thug: AC 13, HP 4, LVL 1, ATK club (d6), MOV 40', MRL 8",
            "Thug | HD 1 | HP 4 | AC 13 | 1d6 | ML 8 | ~MOV 40'",
        ),
    ]);
}

#[test]
fn a_5e_block_gives_its_first_attack() {
    let block = "Reaver Medium humanoid, evil Armor Class 14 (hide) Hit Points 19 (3d8 + 6) Speed \
        30 ft. Rage. It deals an extra 7 (2d6) damage and a foe loses 2 hit points. Actions Axe. \
        Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 7 (1d8 + 3) slashing damage.";
    let read = reading(block, ASCENDING);
    assert!(
        read.starts_with("Reaver | HD 3d8+6 | HP 19 | AC 14 | +5 | 1d8+3 | ~(hide) | ~Speed"),
        "{read}"
    );
    assert_eq!(
        groups(&format!("8 {block} and 2 dogs")),
        "8 Reaver 3d8+6HD / 2 dogs"
    );
}

#[test]
fn what_has_two_meanings_is_asked_about() {
    for (text, asked) in [
        (
            "20 Levy: +3 Spear (3d6), HP 80, HD 20d6",
            "give one member's: HP 4, HD 1d6,",
        ),
        ("10 Levy: +2 Spear (1d6), HD 10", "give one member's: HD 1,"),
        ("10 orcs HP 40 in all", "one member's"),
        ("10 orcs total HP 40", "one member's"),
        ("Ape: Dmg 1d6 +2", "\"Dmg 1d6 +2\" added to the dice"),
        ("Ape: HD 2 +1, AC 12", "\"HD 2 +1\" added to the dice"),
        ("Ape: Dmg 1d8 + 1d6", "one kind of die"),
        ("Hydra: HD 5-12", "as hit dice"),
        ("2-8 orcs 1HD", "as a count"),
    ] {
        let read = reading(text, ASCENDING);
        assert!(
            read.starts_with("refused") && read.contains(asked),
            "{text}: {read}"
        );
    }
    check(&[
        ("10 giants HD 10, HP 40 each", "10 | giants | HD 10 | HP 40"),
        ("10 giants HD 10, HP 45", "10 | giants | HD 10 | HP 45"),
        ("10 giants 10HD", "10 | giants | HD 10"),
    ]);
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
        ("Soldier: HP 3.5", "\"HP 3.5\""),
        ("Soldier: HP 1,000", "\"000\""),
        ("Giant: HD 12+1-4, AC 4, D 2-16", "\"HD 12+1-4\""),
        ("Guard: AC 4-6", "\"AC 4-6\""),
        ("Guard: AC 4 - 6", "6\""),
        ("Guard: MV 30 (fly 60, HD 3", "\"MV 30 (fly 60\""),
        ("a few orcs", "as a count"),
        ("a hundred and fifty men", "as a count"),
        ("2 million orcs", "not 2,000,000"),
        ("100 snakes 5HD, 20 bats (1d4)", "\"20 bats (1d4)\""),
        ("Dmg 2d6*2", "2d6x2"),
        ("Elf: AC 12 + 1", "AC 12 + 1"),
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

/// What was read, without what was left out.
#[track_caller]
fn check_used(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let read = reading(text, ASCENDING);
        assert_eq!(read.split(" | ~").next(), Some(*expected), "{read}");
    }
}

#[test]
fn a_block_from_a_book_is_read_past_its_stray_numbers() {
    check_used(&[
        (
            "Marsh Lurker Creature 2 NE Medium Senses Perception +7 Str +3, Dex +1 AC 17; Fort +9, \
             Ref +5 HP 31 Speed 25 feet Melee claw +9 (agile), Damage 1d6+3 slashing",
            "Marsh Lurker | HP 31 | AC 17 | +9 | 1d6+3 | fortitude +9 | reflex +5",
        ),
        (
            "Brute Size/Type: Large Giant Hit Dice: 3d8+6 (19 hp) Speed: 30 ft. Armor Class: 15 (+5 \
             natural), touch 9, flat-footed 15 Base Attack/Grapple: +2/+10 Attack: Maul +6 melee (2d6+6)",
            "Brute | HD 3d8+6 | HP 19 | AC 15 | +6 | 2d6+6",
        ),
        (
            "Newt, Giant AC 6 [13], HD 3 to 5, Att 1 x bite (1d8), MV 90', ML 7, XP 35",
            "Newt, Giant | HD 3 | AC 13 | 1d8 | ML 7 | ?HD 3 to 5",
        ),
        (
            "Gnat Armor Class: 12 Hit Dice: 1/2 (1d4 HP) Damage: 1d2 Movement: 10' Morale: 5",
            "Gnat | HD 0.5 | AC 12 | 1d2 | ML 5",
        ),
        (
            "Shade Armor Class: 14 Hit Dice: 3 Attacks: 1 weapon or special Damage: 1d8 XP: 90",
            "Shade | HD 3 | AC 14 | 1d8",
        ),
        (
            "PAGE AC 12, HP 5/9, ATK 1 knife +1 (1d4), MV near, AL L, LV 1 Oath. 3/day, DC 12.",
            "PAGE | HD 1 | HP 5 | AC 12 | +1 | 1d4 | ?HP 5/9",
        ),
        (
            "## Imp\nArmour Class\n7 [12]\nHit Dice\n2\nMorale\n9",
            "Imp | HD 2 | AC 12 | ML 9",
        ),
        (
            "Cur\nSmall beast\nArmor Class 12\nHit Points 4 (1d6 + 1)\nSTR DEX CON INT WIS CHA\n8 (-1) 14 \
             (+2) 12 (+1) 3 (-4) 10 (+0) 6 (-2)\nSaving Throws Con +3\nBite. Melee Weapon Attack: +4 \
             to hit. Hit: 4 (1d4 + 2)",
            "Cur | HD 1d6+1 | HP 4 | AC 12 | +4 | 1d4+2 | init +2 | cha -2 | con +3 | dex +2 | int -4 \
             | str -1 | wis +0",
        ),
    ]);
}

#[test]
fn a_count_can_be_rolled() {
    assert_eq!(
        groups("2d6 orcs 1HD and 1d4+1 ogres 4HD"),
        "7 orcs 1HD / 3 ogres 4HD"
    );
    assert_eq!(groups("3 imps 1HD, bite 1d4 and 1d6 fire"), "3 imps 1HD");
    let mut line = StatLine::read("2d6 orcs", ASCENDING).unwrap();
    let mut dice = tercio_dice::Fixed::new([6, 5]);
    assert_eq!(line.remarks.roll_count(&mut dice), Some(11));
}

#[test]
fn a_list_needs_no_counts_or_stats() {
    for (text, names) in [
        (
            "Vex, 4 goblins and Guard 2",
            &["Vex", "goblins", "Guard 2"][..],
        ),
        ("Vex, 4 goblins HP 7", &["Vex", "goblins"]),
        ("imp (7 hp), imp (5 hp), boss", &["imp", "imp", "boss"]),
        ("Ogre AC 11 HP 59; Imp AC 13 HP 10", &["Ogre", "Imp"]),
        ("4 goblins AC 15, HP 7, +4, 1d6+2", &["goblins"]),
    ] {
        let lines = StatLine::read_list(text, ASCENDING).unwrap();
        assert_eq!(lines.iter().map(|line| &line.name).collect_vec(), names);
    }
}

#[test]
fn a_characters_attacks_keep_their_names() {
    for (text, expected) in [
        (
            "HP 20, AC 16, Longsword +5 (1d8+3), Fire bolt +4, 1d10 fire; Sneak +5 1d6+3+2d6",
            "Longsword: 1d20+5 for 1d8+3 / Fire bolt: 1d20+4 for 1d10 / Sneak: 1d20+5 for 1d6+3+2d6",
        ),
        ("AC 16, +3, 1d10, HP 20", "Attack: 1d20+3 for 1d10"),
        (
            "AC 16, HP 20. Mace +7 to hit, 1d6 +4 blunt plus 1d4 fire. Bow: d20+5, 1d8. Ray 1d10 +2 to hit",
            "Mace: 1d20+7 for 1d6+4+1d4 / Bow: 1d20+5 for 1d8 / Ray: 1d20+2 for 1d10",
        ),
        (
            "HP 20, AC 16, Sword 1d20+5 1d8+3 (1d10+3 two-handed), Second wind 1d10+3",
            "Sword: 1d20+5 for 1d8+3 / Sword 1d10+3: 1d20+5 for 1d10+3 / Second wind: heals 1d10+3",
        ),
        ("HP 20 (3d8) AC 16 THAC0 18 axe 1d8", "axe: 1d20+1 for 1d8"),
        (
            "HP 20 AC 16 Dart 3d4+3\nFireball 8d6 DC 14\nCure wounds 1d8+2",
            "Dart: 3d4+3, with no roll to hit / Fireball: 8d6, half on a save of 14 / Cure wounds: heals 1d8+2",
        ),
        (
            "Ann Armor Class 16 Hit Points 20 Actions Mace. Melee Weapon Attack: +4 to hit. Hit: 5 \
             (1d6 + 2) damage. Sling. Ranged Weapon Attack: +2 to hit. Hit: 2 (1d4) damage.",
            "Mace: 1d20+4 for 1d6+2 / Sling: 1d20+2 for 1d4",
        ),
    ] {
        let (line, attacks) = StatLine::read_character(text, ASCENDING).unwrap();
        assert_eq!(
            (line.stats.hp, line.stats.ac),
            (Some(20), Some(16)),
            "{text}"
        );
        let mut attacks = attacks.iter().map(|one| format!("{}: {one}", one.name));
        assert_eq!(attacks.join(" / "), expected);
    }
}

#[test]
fn a_weapon_traits_dice_are_not_its_damage() {
    let text = "Reaver: AC 17, HP 50, scythe +12 (deadly 1d10, trip), Damage 1d10+7";
    let stats = StatLine::read(text, ASCENDING).unwrap().stats;
    assert_eq!(stats.damage.unwrap().to_string(), "1d10+7");
}

#[test]
fn written_stats_read_back_the_same() {
    let text = "HD 2+1, HP 9, AC 14, +3, 1d8+1, Init -1, ML 8, size large, SV D4 W13";
    let stats = StatLine::read(text, ASCENDING).unwrap().stats;
    for descending in [false, true] {
        let armour = Armour {
            descending,
            ..ASCENDING
        };
        assert_eq!(
            StatLine::read(&stats.line(armour), armour).unwrap().stats,
            stats
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_line_is_refused_or_can_be_stored(text in "(HD|hp|AC|Att|Hit:|Attack:|bite|plus|SP| and |%|sv|THAC0|dmg|MV|é|[dx(),:/.+ -]| |\\[|\\]|[0-9]{1,2}|[0-9]{12}){0,14}") {
        for line in StatLine::read_groups(&text, ASCENDING).unwrap_or_default() {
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

#[test]
fn armour_that_is_taken_off_damage_is_left_out() {
    check(&[(
        "Gutter Imp HP 5 Morale 6 Scabs -d2 Hook/sling d4",
        "Gutter Imp | HP 5 | 1d4 | ML 6 | ~Scabs -d2",
    )]);
    check_used(&[
        ("Husk HP 9 Morale - No armor Claw d6", "Husk | HP 9 | 1d6"),
        (
            "Hulk HP 30, Morale special, Bark -D6, Stomp 2d6. Hitting it is DR10.",
            "Hulk | HP 30 | 2d6",
        ),
        (
            "Puff HP 2, Morale 4, No armor. Test DR12 or take d8",
            "Puff | HP 2 | ML 4",
        ),
    ]);
}

#[test]
fn morale_that_runs_to_twenty_is_left_out() {
    check_used(&[
        (
            "Lout: AC 7; MV 12; HD 2; THAC0 19; #AT 1; Dmg 1-6; ML 11",
            "Lout | HD 2 | AC 7 | +0 | 1d6",
        ),
        (
            "Lout: AC 7; HD 2; THAC0 19; SZ M; Morale: Steady (11-12); XP 35",
            "Lout | HD 2 | AC 7 | +0",
        ),
        (
            "Lout: AC 7; MV 90'; HD 2; THAC0 19; #AT 1; ML 11",
            "Lout | HD 2 | AC 7 | +0 | ML 11",
        ),
        (
            "Lout: AC 7; HD 2; THAC0 19; #AT 1; Save F2; ML 11",
            "Lout | HD 2 | AC 7 | +0 | ML 11",
        ),
        ("Lout: HD 2, THAC0 19, ML 11", "Lout | HD 2 | +0 | ML 11"),
    ]);
}

#[test]
fn a_name_ends_where_its_description_begins() {
    for (heading, name) in [
        ("MIRE HAG A stooped thing of the fens.", "MIRE HAG"),
        ("NEWT, FIRE Quick, red and always hungry.", "NEWT, FIRE"),
        (
            "Eye of Night Floating orbs that hate the sun.",
            "Eye of Night",
        ),
        ("Mite these pests come 2d6 at a time.", "Mite"),
        ("Mite\nPests with a sting and a grudge.\n", "Mite"),
        ("Mite NE Small vermin", "Mite"),
        ("Grub Large giant, evil", "Grub"),
        ("Newt, Crested, Giant", "Newt, Crested, Giant"),
        ("Young Large Dragon", "Young Large Dragon"),
        ("Sir Odo of St. Ives", "Sir Odo of St. Ives"),
    ] {
        let text = format!("{heading} AC 12, HP 4, bite +1 (1d4), MV 30, AL C");
        let lines = StatLine::read_list(&text, ASCENDING).unwrap();
        let read = lines
            .iter()
            .map(|line| (&*line.name, line.stats.line(ASCENDING)));
        assert_eq!(
            read.collect_vec(),
            [(name, "HP 4, AC 12, Attack +1, Damage 1d4".to_owned())]
        );
    }
}

#[test]
fn each_field_of_a_table_keeps_its_own_numbers() {
    let table = |fields: &str| {
        let text = format!("Thing No. Enc.: 2d4 (3d6) Armor Class: {fields} Movement: 30' XP: 9");
        reading(&text, ASCENDING)
    };
    for (fields, expected) in [
        ("12 No. of Attacks: 1d4 quills Damage: 1d6", "AC 12 | 1d6"),
        (
            "12 No. of Attacks: 1 gulp on a 20 Damage: 1d8",
            "AC 12 | 1d8",
        ),
        (
            "12 No. of Attacks: – 2 claws – Damage: 1d3 Morale: – 9 –",
            "AC 12 | 1d3 | ML 9",
        ),
        (
            "12 No. of Attacks: 1 butt or by weapon Damage: 1d4",
            "AC 12 | 1d4",
        ),
        (
            "12 to 15 Hit Dice: 3",
            "HD 3 | AC 12 | ?Armor Class: 12 to 15",
        ),
        (
            "12 Hit Dice: 3, 5, or 7",
            "HD 3 | AC 12 | ?Hit Dice: 3, 5, or 7",
        ),
        ("12 Hit Dice: 1/4 d8 (1 hp)", "HD 0.25d8 | HP 1 | AC 12"),
        ("|12 |\n|Damage: |1d3/1d6 |\n", "AC 12 | 1d3"),
        ("10 [9]", "AC 9"),
    ] {
        let read = table(fields);
        assert_eq!(
            read.split(" | ~").next(),
            Some(&*format!("Thing | {expected}"))
        );
    }
}

#[test]
fn a_books_attack_is_found_among_its_other_numbers() {
    check_used(&[
        (
            "moth AC 7 HD 2 MV 30' (10'), Fly 90' (30') 1d3 F1 XP 20",
            "moth | HD 2 | AC 7 | 1d3",
        ),
        (
            "Waif: HP 1d4; AC 10; Atk kick (1); Move 12; AL N",
            "Waif | HD 1d4 | AC 10 | 1",
        ),
        (
            "imp HD 2 AC 7 1d6 MV 9 ML 8; its next attack is at +2",
            "imp | HD 2 | AC 7 | 1d6 | ML 8",
        ),
        (
            "Page AC 15 HP 9 Str +1 Speed 25 feet Melee 1 action pike +4, Damage 1d8",
            "Page | HP 9 | AC 15 | +4 | 1d8",
        ),
        (
            "gnats AC 7 HD 2 MV 30' (10') 3 points XP 20",
            "gnats | HD 2 | AC 7 | 3",
        ),
        (
            "eel HD 2 AC 7 1d6 MV 9 XP 20; tongue, +2 to hit",
            "eel | HD 2 | AC 7 | 1d6",
        ),
        (
            "Tick AC 7 [12], HD 1 (4hp), Att 1 x bite (1hp), MV 30'",
            "Tick | HD 1 | HP 4 | AC 12 | 1",
        ),
        (
            "Orb AC 14, HP 20, ATK 1d4 eye beams, MV near, LV 4",
            "Orb | HD 4 | HP 20 | AC 14 | 1d4 | ?1d4 eye beams",
        ),
        (
            "Cur AC 5 [14], HD 2, THAC0 By HD (18 [+1] to 16 [+3]), MV 90'",
            "Cur | HD 2 | AC 14 | +1 | ?THAC0 By HD (18 [+1] to 16",
        ),
        (
            "Ghast CR 4 AC 17 hp 40 (6 HD; 4d8+2d10+11); regeneration 2 Fort +5 Speed 30 ft. Melee +1 flail +9/+4 (1d8+4)",
            "Ghast | HD 6 | HP 40 | AC 17 | +9 | 1d8+4 | fortitude +5",
        ),
        (
            "Ember Creature 3 Str +2 AC 18 HP 40 Heat (aura) 5 feet, 1d6 fire Speed 30 feet Melee Single Action +1 striking whip +11, Damage 2d4+3",
            "Ember | HP 40 | AC 18 | +11 | 2d4+3",
        ),
        (
            "Scout Creature 1 Perception +5 Str +1 AC 16 HP 18 Speed 25 feet Ranged sling +8, Damage 1d6+1",
            "Scout | HP 18 | AC 16 | +8 | 1d6+1",
        ),
        (
            "Cap Small Plant AC 8 HP 9 Speed 0 ft. STR 4 -3 -3 DEX 10 +0 +0",
            "Cap | HP 9 | AC 8",
        ),
        (
            "## Mote\n_Tiny Fey_\n**AC** 13 <br>\n**HP** 5\n**_Zap._** _Melee Attack Roll:_ +5. _Hit:_ 3 (1d6)",
            "Mote | HP 5 | AC 13 | +5 | 1d6",
        ),
        (
            "Scum AC none needed, HD 2, MV 0', ML 12",
            "Scum | HD 2 | ML 12 | ?AC",
        ),
    ]);
}

#[test]
fn a_books_second_attack_is_no_further_enemy() {
    let text = "YETI AC 13, HP 20, ATK 2 claw +3 (1d6) and 1 bite +3 (1d8), MV near, AL N, LV 4";
    let whole = StatLine::read(text, ASCENDING).unwrap();
    assert_eq!(StatLine::read_list(text, ASCENDING), Ok(vec![whole]));
}

#[test]
fn a_character_can_heal_or_hurt_by_a_fixed_amount() {
    for (text, expected) in [
        ("Lay on hands 15", "heals 15"),
        (
            "Lay on Hands (15 hp), Punch +5 4",
            "heals 15 / 1d20+5 for 4",
        ),
        ("Healing word 6/day", ""),
        ("Healing word 6 Mace +2 1d6", "heals 6 / 1d20+2 for 1d6"),
    ] {
        let read = StatLine::read_character(&format!("HP 20, AC 16, {text}"), ASCENDING);
        let read = read.map_or("refused".to_owned(), |(_, attacks)| {
            attacks.iter().join(" / ")
        });
        assert_eq!(read, expected, "{text}");
    }
}

/// A character's stats, attacks, what is left out and what is doubted, on one line.
fn check_characters(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let reading = StatLine::read_character(text, ASCENDING).map(|(line, attacks)| {
            let attacks = attacks.iter().map(|one| format!("{}: {one}", one.name));
            let left_out = line.remarks.left_out.iter().map(|text| format!("-{text}"));
            let unsure = line.remarks.unsure.iter().map(|text| format!("?{text}"));
            let stats = [line.stats.line(ASCENDING)].into_iter();
            stats
                .chain(attacks)
                .chain(left_out)
                .chain(unsure)
                .join(" | ")
        });
        assert_eq!(reading.unwrap(), *expected, "{text}");
    }
}

#[test]
fn a_character_leaves_out_numbers_that_are_no_stats() {
    check_characters(&[
        (
            "Bard 2, HP 9, Ki 5, PP 11",
            "HP 9 | -Bard 2 | -Ki 5 | -PP 11",
        ),
        ("Monk 5 HP 30 AC 15", "HP 30, AC 15 | -Monk 5"),
        ("Monk 30 HP 15 AC", "HP 30, AC 15 | -Monk"),
        (
            "HP 9 Ki 5 Staff +2 1d6",
            "HP 9 | Staff: 1d20+2 for 1d6 | -Ki 5",
        ),
        (
            "HP 9, Gold 2,500, Arrows x20",
            "HP 9 | -Gold 2,500 | -Arrows x20",
        ),
        ("HP 9, TT A + 2,000gp", "HP 9 | -TT A + 2,000gp"),
        ("HP 9, Spell save DC 13", "HP 9 | -Spell save DC 13"),
        ("HP 9, STR 14/+2", "HP 9 | -STR 14/+2"),
        ("HP 9, S 9 I 8 W 7 D 16", "HP 9 | -S 9 I 8 W 7 D 16"),
        ("Max HP 9, Current HP 4", "HP 9 | -Current HP 4"),
        ("Current HP 4, Temp HP 2", "HP 4 | -Current | -Temp HP 2"),
        ("Level 2, HP 9, Hit Dice 2d8", "HD 2, HP 9 | -Hit Dice 2d8"),
        ("HP 9/9", "HP 9"),
        ("9/9 HP", "HP 9"),
        ("4/9 HP", "HP 4 | ?4/9 HP"),
        ("HP 4/9", "HP 4 | ?HP 4/9"),
    ]);
}

#[test]
fn a_characters_misspelt_stat_is_refused() {
    for slip in [
        "HO 14",
        "14 HO",
        "HO14",
        "Hit Ponts 14",
        "HP lots",
        "Axe +2 ld8",
        "14",
    ] {
        let read = StatLine::read_character(&format!("Bard 2, AC 12; {slip}"), ASCENDING);
        assert!(matches!(read, Err(MassError::Unreadable(_))), "{slip}");
    }
}

#[test]
fn scores_after_saves_are_no_saves() {
    let saves = |text: &str| {
        let (line, _) = StatLine::read_character(text, ASCENDING).unwrap();
        line.stats.saves
    };
    let classic = saves("SV D8 W9 P10 B13 S12");
    for text in [
        "SV D8 W9 P10 B13 S12, STR 12 INT 9",
        "D8 W9 P10 B13 S12, Gold 30",
        "Saves 8/9/10/13/12",
    ] {
        assert_eq!(saves(text), classic, "{text}");
    }
    assert_eq!(saves("Save 14, STR 12"), saves("Save 14"));
    assert_eq!(saves("Saves Str 12, Dex 14").ready.len(), 2);
}

#[test]
fn an_attack_is_named_without_the_words_around_it() {
    for (text, expected) in [
        (
            "Darts 3x 1d4",
            "Darts: 1d4, with no roll to hit | -3x (Darts)",
        ),
        ("Sneak Attack 2d6", "Sneak Attack: 2d6, with no roll to hit"),
        ("Spells: Cure 1d6", "Cure: heals 1d6"),
        ("Lay on hands 5", "Lay on hands: heals 5"),
        ("Dmg 1d8 (axe +1)", "axe +1: 1d8, with no roll to hit"),
        ("Fire Bolt\n+4\n1d10", "Fire Bolt: 1d20+4 for 1d10"),
        ("Blast Dex DC 13 2d6", "Blast: 2d6, half on a save of 13"),
        (
            "Blast 2d6, Dex save DC 13",
            "Blast: 2d6, half on a save of 13",
        ),
        ("Blast 2d6 DC 13 save", "Blast: 2d6, half on a save of 13"),
        ("Blast DEX 13 2d6", "Blast: 2d6, half on a save of 13"),
        (
            "Spell DC 13, Blast 2d6 (Dex save)",
            "Blast: 2d6, half on a save of 13",
        ),
        (
            "Blast 2d6 (Dex save)",
            "Blast: 2d6, with no roll to hit | -(Dex save)",
        ),
        (
            "Axe +2 1d8 Spell DC 13",
            "Axe: 1d20+2 for 1d8 | -Spell DC 13",
        ),
    ] {
        check_characters(&[(&format!("HP 9, {text}"), &format!("HP 9 | {expected}"))]);
    }
}
