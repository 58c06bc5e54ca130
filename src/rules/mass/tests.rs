use std::collections::HashMap;

use proptest::prelude::*;
use strum::VariantArray;

use super::*;
use crate::book::Rulebook;
use crate::field::Outcome;
use crate::field::Side::{self, Attacker, Defender};
use tercio_dice::{Fixed, Generator};
use tercio_ids::PieceId;

const SOLDIER: &str = "+1 Sword (1d6), HP 3, AC 11, HD 1d6, Saves +1";

fn numbers() -> &'static MassRules {
    &Rulebook::standard().mass
}

fn force(text: &str) -> Force {
    let line = StatLine::read(
        text,
        Armour {
            descending: false,
            sum: 19,
        },
    )
    .unwrap();
    Force::new(line.name, line.count, line.stats, numbers()).unwrap()
}

/// Groups are parted by `&`. They act in the order given, the attackers first.
fn fight(rules: RuleSet, attackers: &str, defenders: &str) -> MassFight {
    let mut fight = MassFight::new(rules.into());
    for (side, text) in [(Attacker, attackers), (Defender, defenders)] {
        for text in text.split('&') {
            let source = Source::Force(PieceId(fight.groups.len() as u32));
            fight.enter(&force(text), source, side, numbers()).unwrap();
        }
    }
    fight.roll_initiative(numbers(), &mut Fixed::new([10; 20]));
    fight
}

/// Fights one round, which must use up exactly these dice.
#[track_caller]
fn round<const N: usize>(fight: &mut MassFight, faces: [u32; N]) -> MassRounds {
    let mut dice = Fixed::new(faces);
    let fought = fight.fight(numbers(), 1, &mut dice);
    assert_eq!(dice.left(), 0, "dice were left over");
    fought
}

fn group<'a>(fight: &'a MassFight, name: &str) -> &'a Group {
    &fight.groups[fight.position(name).unwrap()]
}

fn sheet(fight: &MassFight, name: &str) -> String {
    let group = group(fight, name);
    let (attack, damage) = group.strength(numbers(), fight.terms.rules);
    format!("{attack:+}, {damage}, {}", group.pool)
}

fn members(fight: &MassFight) -> [u32; 2] {
    Side::BOTH.map(|side| {
        fight
            .side(side)
            .filter(|group| !group.is_character())
            .map(Group::members)
            .sum()
    })
}

fn character(text: &str, initiative: Option<i32>) -> Character {
    let Force { name, stats, .. } = force(text);
    Character {
        name,
        side: Attacker,
        player: None,
        stats,
        initiative,
    }
}

fn blow(damage: &str, area: Option<u32>, threat: Option<&str>) -> Blow {
    Blow {
        damage: damage.parse().unwrap(),
        area,
        save: None,
        threat: threat.map(str::to_owned),
    }
}

fn checks(at_table: bool) -> Checks {
    Checks {
        luck: 12,
        charisma: Some(14),
        attention: Attention::Some,
        at_table,
    }
}

#[test]
fn the_published_swarms() {
    for (rules, count, expected) in [
        (RuleSet::Swarm, 9, "+1, 1d6, 27"),
        (RuleSet::Swarm, 10, "+2, 2d6, 30"),
        (RuleSet::Swarm, 15, "+2, 2d6, 45"),
        (RuleSet::Swarm, 20, "+3, 3d6, 60"),
        (RuleSet::Hd, 10, "+2, 1d6, 10"),
    ] {
        assert_eq!(
            sheet(
                &fight(rules, &format!("{count} Foot: {SOLDIER}"), "1 rat"),
                "Foot"
            ),
            expected
        );
    }
}

#[test]
fn a_swarm_hits_on_reaching_the_armour_class_and_its_bonuses_shrink() {
    let mut fight = fight(
        RuleSet::Swarm,
        &format!("20 Red: {SOLDIER}"),
        &format!("20 Blue: {SOLDIER}"),
    );
    // 8 + 3 reaches 11. Blue, now 19 strong, has +2, so its own 8 misses.
    assert_eq!(round(&mut fight, [8, 1, 2, 2, 8]).losses, [0, 1]);
    assert_eq!(sheet(&fight, "Blue"), "+2, 2d6, 55");
}

#[test]
fn swarms_spread_over_the_enemy_until_given_a_target() {
    let mut fight = fight(RuleSet::Swarm, "5 a 3hp & 5 b 3hp", "5 p 3hp & 5 q 3hp");
    round(&mut fight, [20, 1, 20, 2, 1, 1]);
    assert_eq!([group(&fight, "p").pool, group(&fight, "q").pool], [14, 13]);
    fight.aim(0, 3).unwrap();
    assert!(matches!(fight.aim(0, 1), Err(MassError::OutOfReach(..))));
    round(&mut fight, [20, 1, 20, 2, 1, 1]);
    assert_eq!([group(&fight, "p").pool, group(&fight, "q").pool], [14, 10]);
}

#[test]
fn a_round_stops_for_a_character_between_two_swarms() {
    let mut fight = fight(RuleSet::Swarm, "5 guards init +5", "5 orcs");
    for (name, initiative) in [("Mira", 12), ("Ulf", 3), ("Ada", 20)] {
        fight
            .join(
                character(name, Some(initiative)),
                numbers(),
                &mut Fixed::new([]),
            )
            .unwrap();
    }
    let up_next = |fight: &MassFight| {
        fight
            .up_next()
            .iter()
            .map(|group| group.name.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(up_next(&fight), ["Ada"]);
    round(&mut fight, [1]);
    assert_eq!(
        (up_next(&fight), fight.rounds),
        (vec!["Mira".to_owned()], 1)
    );
    round(&mut fight, [1]);
    assert_eq!(
        (up_next(&fight), fight.rounds),
        (vec!["Ulf".to_owned(), "Ada".to_owned()], 1)
    );
}

#[test]
fn a_character_rolls_hit_dice_for_health_in_hd_damage() {
    let mut fight = fight(RuleSet::Hd, "5 guards", "5 orcs");
    fight
        .join(
            character("Ulf: HD 3d10, HP 25", None),
            numbers(),
            &mut Fixed::new([2, 9, 4, 17]),
        )
        .unwrap();
    assert_eq!(
        (fight.groups[0].name.as_str(), fight.groups[0].pool),
        ("Ulf", 15)
    );
}

#[test]
fn an_area_catches_each_member_up_to_all_it_has_and_a_save_halves_it() {
    let mut fight = fight(RuleSet::Swarm, "1 wizard", "20 orcs 3hp, save +1, fire +4");
    let mut strike = |blow: Blow, faces: &[u32]| {
        fight
            .strike(1, &blow, numbers(), &mut Fixed::new(faces.to_vec()))
            .unwrap();
        fight.groups[1].pool
    };
    assert_eq!(strike(blow("7", None, None), &[]), 53);
    assert_eq!(strike(blow("2d6", Some(5), None), &[6, 6]), 38);
    assert_eq!(strike(blow("4", Some(5), Some("Fire")), &[11]), 28);
    assert_eq!(strike(blow("4", Some(5), Some("cold")), &[11]), 13);
}

#[test]
fn the_war_die_follows_the_chain() {
    let die = |hd: &str, long| numbers().war_roll.die(hd.parse().unwrap(), long);
    assert_eq!(
        ["1/2", "1", "1.5", "2", "2.5", "3", "4", "5", "30"].map(|hd| die(hd, false)),
        [4, 4, 6, 8, 10, 12, 12, 20, 20]
    );
    assert_eq!(
        ["3", "3.5", "4", "5", "6", "8"].map(|hd| die(hd, true)),
        [12, 14, 16, 20, 24, 30]
    );
}

#[test]
fn the_published_war_roll() {
    let mut fight = fight(RuleSet::WarRoll, "100 snakes 5HD", "50 soldiers 1HD");
    let fought = round(&mut fight, [3, 2, 1]);
    let MassEvent::WarRoll {
        dice: [snakes, soldiers],
        ..
    } = &fought.events[1]
    else {
        panic!("{fought:?}")
    };
    assert_eq!(
        (
            snakes.sides,
            snakes.faces.len(),
            soldiers.sides,
            soldiers.faces.len()
        ),
        (20, 2, 4, 1)
    );
    assert_eq!(members(&fight), [100, 46]);
    assert_eq!(round(&mut fight, [1, 2, 3]).clashes, 1);
    assert_eq!(members(&fight), [100, 46]);
    fight.set_multiplier(10).unwrap();
    round(&mut fight, [1, 1, 3]);
    // At 90 against 46 the snakes no longer have the numbers.
    assert_eq!(round(&mut fight, [20, 1]).losses, [0, 46]);
    assert_eq!(fight.outcome(), Some(Outcome::Victory(Attacker)));
}

#[test]
fn a_house_chart_replaces_the_difference_where_it_has_a_cell() {
    let mut table = numbers().war_roll.clone();
    table.chart = vec![vec![9], vec![0, 9], vec![7]];
    assert_eq!(
        [(1, 1), (2, 1), (3, 1), (3, 2), (9, 4)].map(|(higher, lower)| table.loss(higher, lower)),
        [0, 0, 7, 1, 5]
    );
}

#[test]
fn an_advantage_is_won_and_wrecked() {
    let mut fight = fight(RuleSet::WarRoll, "50 a", "50 b");
    fight.win_advantage(Defender, "Catapult").unwrap();
    assert!(fight.win_advantage(Defender, "catapult").is_err());
    assert_eq!(round(&mut fight, [1, 1, 4]).losses, [4, 0]);
    fight
        .deed(Deed::Wreck, Attacker, None, numbers(), &mut Fixed::new([]))
        .unwrap();
    assert_eq!(round(&mut fight, [1, 1]).clashes, 1);
}

#[test]
fn several_war_rolls_pair_off_and_a_victor_turns_on_the_rest() {
    let mut fight = fight(RuleSet::WarRoll, "7 a", "6 b");
    fight.divide(2).unwrap();
    assert_eq!(round(&mut fight, [4, 1, 2, 2]).losses, [0, 3]);
    // 3 and 4 now each face half of the last 3, so both have the numbers.
    assert_eq!(round(&mut fight, [1, 1, 1, 1, 1, 4]).losses, [2, 1]);
    assert_eq!(members(&fight), [5, 2]);
}

#[test]
fn wading_in_takes_troops_out_of_the_war_roll_until_they_rejoin() {
    let mut fight = fight(RuleSet::WarRoll, "50 guards", "60 orcs");
    // 15 + 2 is 5 over Luck 12; 11 is 3 under Charisma 14.
    fight
        .wade(
            character("Ulf", None),
            checks(true),
            numbers(),
            &mut Fixed::new([15, 11]),
        )
        .unwrap();
    let counts =
        ["guards", "orcs", "Ulf's allies", "Ulf's foes"].map(|name| group(&fight, name).members());
    assert_eq!(counts, [46, 55, 4, 5]);
    assert_eq!(round(&mut fight, [2, 2]).clashes, 1);
    let melee = fight.melee(Some("ulf")).unwrap().clone();
    assert!(fight.clone().rejoin(&melee, [Some(5), None]).is_err());
    fight.rejoin(&melee, [Some(3), Some(0)]).unwrap();
    assert_eq!((members(&fight), fight.groups.len()), ([49, 55], 2));
}

#[test]
fn a_swarm_melee_is_fought_with_the_rounds_and_settles_itself() {
    let mut fight = fight(RuleSet::WarRoll, "50 guards", "60 orcs 2hp");
    // Two orcs come and nobody rallies; then initiative.
    fight
        .wade(
            character("Ulf: HP 20, +3, 1d8", None),
            checks(false),
            numbers(),
            &mut Fixed::new([12, 15, 20, 1]),
        )
        .unwrap();
    round(&mut fight, [2, 2, 10, 4]);
    assert_eq!((members(&fight), fight.melees.len()), ([50, 58], 0));
}

#[test]
fn a_lucky_character_draws_nobody() {
    let mut fight = fight(RuleSet::WarRoll, "50 guards", "60 orcs");
    let before = fight.clone();
    fight
        .wade(
            character("Ulf", None),
            checks(false),
            numbers(),
            &mut Fixed::new([10, 14]),
        )
        .unwrap();
    assert_eq!(fight, before);
}

#[test]
fn the_five_sizes_and_the_defaults_of_a_creature() {
    for (size, hp) in Size::VARIANTS.iter().zip([10, 20, 30, 40, 50]) {
        let fight = fight(
            RuleSet::Creature,
            &format!("Host, {}", size.name()),
            "9 rats",
        );
        assert_eq!(sheet(&fight, "Host"), format!("+2, 1d8, {hp}"));
        assert_eq!(
            (fight.groups[0].profile.ac, fight.groups[0].profile.save),
            (12, Save::Bonus(2))
        );
    }
}

#[test]
fn each_deed_has_its_effect_on_a_creature() {
    let mut fight = fight(RuleSet::Creature, "Town, small", "Horde, large");
    let mut dice = Fixed::new([5, 11]);
    for deed in Deed::ALL {
        _ = fight
            .deed(deed, Attacker, None, numbers(), &mut dice)
            .unwrap();
    }
    assert_eq!(sheet(&fight, "Horde"), "+0, 1d6, 25");
    let save = fight.groups[0].roll_save(None, numbers().save_difficulty, &mut dice);
    assert!(save.bonus == 4 && save.made());
    assert!(matches!(
        fight.deed(Deed::Leader, Attacker, None, numbers(), &mut dice),
        Err(MassError::AlreadyDone(_))
    ));
}

#[test]
fn a_condition_hurts_every_round_unless_the_group_is_ready_and_saves() {
    let mut fight = fight(
        RuleSet::Creature,
        "Town, small",
        "Horde, large & Trolls, small, save cold +6",
    );
    let damage = numbers().creature.condition;
    fight
        .afflict(SideCondition {
            rounds: None,
            side: Defender,
            name: "Cold".to_owned(),
            damage,
            difficulty: None,
        })
        .unwrap();
    round(&mut fight, [1, 1, 1, 3, 9]);
    assert_eq!(
        [group(&fight, "Horde").pool, group(&fight, "Trolls").pool],
        [27, 10]
    );
}

#[test]
fn losses_stay_with_a_force_under_every_rule_set() {
    for (rules, damage, count, pool) in [
        (RuleSet::Swarm, "7", 18, 53),
        (RuleSet::Hd, "7", 13, 13),
        (RuleSet::WarRoll, "6", 18, 54),
        (RuleSet::Creature, "3", 14, 7),
    ] {
        let (mut foot, mut fight) = (
            force(&format!("20 Foot: {SOLDIER}")),
            MassFight::new(rules.into()),
        );
        fight
            .enter(&foot, Source::Force(PieceId(0)), Defender, numbers())
            .unwrap();
        fight
            .strike(0, &blow(damage, None, None), numbers(), &mut Fixed::new([]))
            .unwrap();
        fight.record_losses(&mut foot);
        let again = Group::muster(&foot, Source::Force(PieceId(0)), Defender, numbers(), rules);
        assert_eq!(
            (foot.count, foot.fallen, again.pool),
            (count, 20 - count, pool),
            "{rules:?}"
        );
    }
}

#[test]
fn handing_out_parts_keeps_the_hit_points_and_the_odds() {
    for rules in RuleSet::ALL {
        let odds = |parts: &[u32]| {
            let (mut host, mut fight) = (force("40 Host, large"), MassFight::new(rules.into()));
            let parts = parts
                .iter()
                .map(|count| host.detach(*count, "Part".into(), numbers()));
            let parts: Vec<_> = parts.map(Result::unwrap).collect();
            for (id, part) in (0..).zip([&host].into_iter().chain(&parts)) {
                fight
                    .enter(part, Source::Force(PieceId(id)), Attacker, numbers())
                    .unwrap();
            }
            fight
                .enter(
                    &force("40 Foe, large"),
                    Source::Force(PieceId(9)),
                    Defender,
                    numbers(),
                )
                .unwrap();
            assert_eq!(
                fight.strength(Attacker),
                fight.strength(Defender),
                "{rules:?}"
            );
            let mut dice = Generator::seeded(7);
            let won = |_: &u32| {
                let mut fight = fight.clone();
                fight.roll_initiative(numbers(), &mut dice);
                fight.fight(numbers(), u32::MAX, &mut dice);
                fight.outcome() == Some(Outcome::Victory(Attacker))
            };
            (0..2_000).filter(won).count() / 20
        };
        for parts in [&[1, 1][..], &[13, 13], &[10, 10, 10]] {
            let percent = odds(parts);
            assert!(
                (45..=55).contains(&percent),
                "{rules:?} {parts:?}: {percent}%"
            );
        }
    }
}

#[test]
fn parts_share_one_attack_one_pool_and_one_hardship() {
    let mut fight = fight(
        RuleSet::Swarm,
        &format!("20 Red: {SOLDIER}"),
        "1 Ogre: HP 99, AC 11, +0, 1d8",
    );
    fight.detach(0, 1, "Scout".to_owned()).unwrap();
    fight.aim(2, 1).unwrap();
    // Each part rolls the whole's +3 and 3d6. Of 12 the scout deals 1, and of the ogre's 8 bears 3.
    round(&mut fight, [8, 4, 4, 4, 8, 4, 4, 4, 20, 8]);
    assert_eq!(
        ["Ogre", "Scout", "Red"].map(|name| group(&fight, name).pool),
        [87, 0, 52]
    );
    fight.detach(0, 5, "Left".to_owned()).unwrap();
    fight
        .deed(Deed::Sleep, Defender, None, numbers(), &mut Fixed::new([2]))
        .unwrap();
    assert_eq!(group(&fight, "Red").pool + group(&fight, "Left").pool, 50);
}

#[test]
fn a_run_of_rounds_names_the_characters_who_fell() {
    let mut fight = fight(RuleSet::WarRoll, "500 guards", "600 orcs +20");
    let ulf = character("Ulf: HP 1", None);
    fight
        .wade(
            ulf,
            checks(false),
            numbers(),
            &mut Fixed::new([20, 20, 1, 1]),
        )
        .unwrap();
    assert_eq!(
        fight.fight(numbers(), 10, &mut Generator::seeded(1)).downed,
        ["Ulf"]
    );
}

#[test]
fn a_big_pool_is_a_tally_with_the_odds_of_single_dice() {
    let damage = Damage {
        dice: 600_000,
        sides: 6,
        bonus: 0,
    };
    let Faces::Tally(counts) = damage.roll(&mut Generator::seeded(1)).faces else {
        panic!()
    };
    assert_eq!(counts.iter().sum::<u32>(), 600_000);
    let chi_square: f64 = counts
        .iter()
        .map(|count| (f64::from(*count) - 1e5).powi(2) / 1e5)
        .sum();
    assert!(chi_square < 20.5, "{counts:?}");
}

#[test]
fn a_million_a_side_fight_to_the_end() {
    // HD damage takes a round for every few hit dice, so the benchmark fights that one.
    for rules in [RuleSet::Swarm, RuleSet::WarRoll, RuleSet::Creature] {
        let mut fight = fight(rules, "1000000 a 5HD", "1000000 b");
        let fought = fight.fight(numbers(), u32::MAX, &mut Generator::seeded(2));
        assert!(
            fight.outcome().is_some() && fought.events.len() < 1_000,
            "{rules:?}"
        );
    }
}

#[test]
fn a_fight_in_which_nobody_can_hit_stops() {
    let mut fight = fight(RuleSet::Swarm, "5 a AC 30", "5 b AC 30");
    let fought = fight.fight(numbers(), u32::MAX, &mut Generator::seeded(3));
    assert_eq!((fought.stalemate, fought.rounds), (true, 1));
}

/// The attacker's chance and the mean rounds of a War Roll, by counting every throw of the dice.
fn exact(
    counts: [u32; 2],
    sides: [u32; 2],
    known: &mut HashMap<[u32; 2], (f64, f64)>,
) -> (f64, f64) {
    if counts.contains(&0) {
        return (f64::from(counts[0].min(1)), 0.0);
    }
    if let Some(found) = known.get(&counts) {
        return *found;
    }
    let totals = |own: usize| -> Vec<u32> {
        let extra = if counts[own] >= 2 * counts[1 - own] {
            1..=4
        } else {
            0..=0
        };
        itertools::iproduct!(1..=sides[own], extra)
            .map(|(die, extra)| die + extra)
            .collect()
    };
    let (mut wins, mut rounds, mut decisive) = (0.0, 0.0, 0.0);
    for (a, b) in itertools::iproduct!(totals(0), totals(1)) {
        rounds += 1.0;
        if a != b {
            let left = [
                counts[0].saturating_sub(b.saturating_sub(a)),
                counts[1].saturating_sub(a.saturating_sub(b)),
            ];
            let after = exact(left, sides, known);
            (wins, rounds, decisive) = (wins + after.0, rounds + after.1, decisive + 1.0);
        }
    }
    *known
        .entry(counts)
        .or_insert((wins / decisive, rounds / decisive))
}

#[test]
fn war_roll_forecasts_match_the_exact_values() {
    for (attackers, defenders, counts, sides) in [
        ("3 a 2HD", "7 b", [3, 7], [8, 4]),
        ("4 a", "3 b", [4, 3], [4, 4]),
    ] {
        let (wins, rounds) = exact(counts, sides, &mut HashMap::new());
        let odds = fight(RuleSet::WarRoll, attackers, defenders)
            .forecast(numbers(), &mut Generator::seeded(4));
        assert!(
            odds.forecast.margin() < 0.02 && (odds.forecast.wins[0] - wins).abs() < 0.02,
            "{odds:?} against {wins}"
        );
        assert!(
            (odds.forecast.rounds / rounds - 1.0).abs() < 0.03,
            "{odds:?} against {rounds}"
        );
    }
}

#[test]
fn house_rules_that_would_break_a_fight_are_refused() {
    let broken: [fn(&mut MassRules); 4] = [
        |rules| rules.swarm.members_per_bonus = 0,
        |rules| rules.war_roll.chain.clear(),
        |rules| rules.army.attack[0].per = 0,
        |rules| _ = rules.sizes.remove(&Size::Huge),
    ];
    for spoil in broken {
        let mut rules = numbers().clone();
        spoil(&mut rules);
        assert!(rules.validate().is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn splitting_keeps_every_member_and_fighting_makes_none(
        rules in 0..4_usize, count in 2..60_u32, part in 1..60_u32, hd in "1/3|1/2|1|2[.]5", seed: u64,
    ) {
        let mut fight = fight(RuleSet::ALL[rules], &format!("{count} a HD {hd}"), "30 b");
        let mut dice = Generator::seeded(seed);
        while fight.outcome().is_none() {
            let before = members(&fight);
            let mut split = fight.clone();
            if split.detach(0, part, "part".to_owned()).is_ok() {
                fight = split;
                prop_assert_eq!(members(&fight), before);
            }
            _ = fight.wade(character("Ulf: HP 9, 1d6", None), checks(false), numbers(), &mut dice);
            fight.fight(numbers(), 2, &mut dice);
            prop_assert!(members(&fight).iter().zip(before).all(|(now, before)| *now <= before));
        }
    }
}

#[test]
fn morale_is_rolled_at_the_first_loss_and_at_half_strength() {
    let numbers = &Rulebook::standard().mass;
    let mut fight = MassFight::new(RuleSet::Swarm.into());
    let armour = Armour {
        descending: false,
        sum: 19,
    };
    for (text, side) in [
        ("20 orcs HP 4, ML 7", Side::Attacker),
        ("20 men HP 4", Side::Defender),
    ] {
        let line = StatLine::read(text, armour).unwrap();
        let force = Force::new(line.name, line.count, line.stats, numbers).unwrap();
        fight.bring_in(&force, side, numbers).unwrap();
    }
    let strikes: [(usize, &str, &[u32], Nerve); 5] = [
        (1, "60", &[], Nerve::Untested),
        (0, "3", &[], Nerve::Untested),
        (0, "1", &[3, 4], Nerve::HeldFirstLoss),
        (0, "35", &[], Nerve::HeldFirstLoss),
        (0, "1", &[4, 4], Nerve::Fled),
    ];
    for (target, damage, faces, nerve) in strikes {
        let mut dice = tercio_dice::Fixed::new(faces.iter().copied());
        fight
            .strike(target, &blow(damage, None, None), numbers, &mut dice)
            .unwrap();
        assert_eq!((fight.groups[target].nerve, dice.left()), (nerve, 0));
    }
    assert_eq!(
        fight.outcome().and_then(|outcome| outcome.winner()),
        Some(Side::Defender)
    );
}

#[test]
fn a_natural_20_doubles_the_dice_and_a_natural_1_misses() {
    let numbers = &Rulebook::standard().mass;
    let cases: [(&str, Edge, &[u32], u64); 5] = [
        ("d20-9; d8+3", Edge::Neither, &[20, 4, 5], 12),
        ("d20+30; d8+3", Edge::Neither, &[1], 0),
        ("d20+5; d8+3", Edge::Advantage, &[2, 10, 4], 7),
        ("d20+5; d8+3", Edge::Disadvantage, &[9, 20], 0),
        ("d20+5 adv; d8+3", Edge::Disadvantage, &[10, 1], 4),
    ];
    for (roll, edge, faces, dealt) in cases {
        let mut fight = MassFight::new(RuleSet::Swarm.into());
        let stats = Stats {
            hp: Some(50),
            ac: Some(15),
            attack: Some(0),
            ..Stats::default()
        };
        let force = Force::new("Ogre".into(), None, stats, numbers).unwrap();
        for side in Side::BOTH {
            fight.bring_in(&force, side, numbers).unwrap();
        }
        fight.groups[0]
            .attacks
            .extend(NamedAttack::saved("Axe", roll));
        let mut dice = tercio_dice::Fixed::new(faces.iter().copied());
        fight
            .attack([0, 1], 0, edge, None, numbers, &mut dice)
            .unwrap();
        assert_eq!(
            (50 - fight.groups[1].pool, dice.left()),
            (dealt, 0),
            "{roll}"
        );
    }
}
