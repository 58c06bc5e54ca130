use itertools::Itertools;

use super::*;
use crate::army::tests::{CHECK_TROOPS, army, rules, troops};
use crate::army::{Verdict, parse_assets, parse_speciality};
use crate::orders::{Order, Pool, parse_allotments};
use tercio_dice::{Fixed, Generator};
use tercio_ids::{PieceId, UserId};

pub(super) fn facing(armies: &[Army]) -> FieldBattle {
    let side = |index| {
        if index == 0 {
            Side::Attacker
        } else {
            Side::Defender
        }
    };
    FieldBattle::new(
        armies
            .iter()
            .enumerate()
            .map(|(index, army)| (army, side(index))),
        4,
        Ground::default(),
    )
}

#[track_caller]
pub(super) fn assert_within(value: f64, band: std::ops::Range<f64>) {
    println!("{value:.3} for {band:?}");
    assert!(band.contains(&value), "{value} is outside {band:?}");
}

/// One unit of Heavy Infantry with 10 Health, whose general has no command dice.
fn tercio(id: u32) -> Army {
    let mut army = army(id, "tercios", &mut Generator::seeded(1));
    (army.health, army.max_health, army.supplies) = (10, 10, 9);
    army.set_stat(rules(), Stat::Leadership, 0);
    army
}

fn with(mut army: Army, speciality: &str, assets: &str) -> Army {
    army.commander.speciality = parse_speciality(rules(), speciality).unwrap();
    army.assets = parse_assets(rules(), assets).unwrap();
    army.commander.renown = army.assets_cost(rules());
    army
}

/// Fights a round that must use exactly these dice.
#[track_caller]
fn round(battle: &mut FieldBattle, armies: &mut [Army], faces: &[&[u32]]) -> Vec<FieldEvent> {
    let mut dice = Fixed::new(faces.concat());
    let events = battle.fight_round(rules(), armies, &mut dice);
    assert_eq!(dice.left(), 0);
    events
}

fn health(armies: &[Army]) -> Vec<u32> {
    armies.iter().map(|army| army.health).collect()
}

#[test]
fn the_winner_takes_half_and_a_rout_is_pursued_and_plundered() {
    let mut armies = [
        with(tercio(1), "none", "chronicler"),
        with(tercio(2), "none", "herald"),
    ];
    armies[0].commander.grudges = vec![PieceId(2)];
    armies[1].enlist(rules(), &troops("chirurgeons")[0], &mut Fixed::new([]));
    let mut battle = facing(&armies);
    round(&mut battle, &mut armies, &[&[6, 6, 6], &[6, 6, 1]]);
    assert_eq!((health(&armies), battle.outcome), (vec![9, 7], None));

    // 7 on the dice and 4 for Health beat Morale 10; the pursuit is 8 dice against 5, won by 2.
    let pursuit: &[u32] = &[4, 4, 4, 1, 1, 1, 1, 1, 4, 1, 1, 1, 1];
    round(
        &mut battle,
        &mut armies,
        &[&[6, 1, 1], &[1, 1, 1], &[3, 4], pursuit],
    );
    assert_eq!(battle.outcome, Some(Outcome::Victory(Side::Attacker)));
    assert_eq!(health(&armies), [9, 4 + 1]);
    let sheet = |army: &Army| {
        (
            army.commander.renown,
            army.morale(rules()),
            army.supplies,
            army.assets.len(),
        )
    };
    assert_eq!(armies.each_ref().map(sheet), [(3, 12, 13, 1), (1, 8, 5, 0)]);
    assert_eq!(
        armies.each_ref().map(|army| army.commander.grudges.clone()),
        [vec![], vec![PieceId(1)]]
    );
}

/// Gives a part these orders, none of which disorder takes away.
fn order(battle: &mut FieldBattle, armies: &[Army], part: usize, typed: &str) {
    let army = &armies[part];
    let typed = parse_allotments(None, Some(typed), army.units.len()).unwrap();
    let allotments = army_allotments(rules(), army, &typed).unwrap();
    let orders = battle.parts[part].orders.insert(Orders::default());
    orders.assign(&allotments, |_| 0, &mut Fixed::new([]));
}

/// The Skirmish and Shock dice of a round between two armies with these troops and orders, in
/// which every die shows 1.
fn pools(
    troops: &str,
    orders: [&str; 2],
    ground: Option<GroundKind>,
) -> ([u32; 2], [ShockDice; 2]) {
    let mut armies = [1, 2].map(|id| army(id, troops, &mut Generator::seeded(1)));
    let mut battle = facing(&armies);
    battle.ground = Ground::named(rules(), ground);
    for (part, typed) in orders.into_iter().enumerate() {
        order(&mut battle, &armies, part, typed);
    }
    let mut found = <([u32; 2], [ShockDice; 2])>::default();
    for event in battle.fight_round(rules(), &mut armies, &mut Fixed::new([1; 500])) {
        match event {
            FieldEvent::Skirmish { pools, .. } => found.0 = pools.map(|pool| pool.count),
            FieldEvent::Shock { dice, .. } => found.1 = dice,
            _ => {}
        }
    }
    found
}

#[test]
fn orders_add_dice_and_forming_takes_at_most_half() {
    let mut armies = [tercio(1), tercio(2)];
    for army in &mut armies {
        army.set_stat(rules(), Stat::Leadership, 1);
    }
    let mut battle = facing(&armies);
    order(&mut battle, &armies, 0, "attack attack form");
    order(&mut battle, &armies, 1, "move");
    // Shock 3, two attacks of 3, and 2 dice for each of them as the enemy has no stance.
    round(&mut battle, &mut armies, &[&[1; 13], &[1; 2]]);
    assert_eq!(armies[0].units[0].disorder, 1);
    assert_eq!(battle.past[0].stances, [Some(Stance::Charge), None]);
}

#[test]
fn the_better_stance_earns_dice_and_more_from_units_made_for_it() {
    let earned = |orders| {
        let (_, shock) = pools("tercios, dragoons, culverins, jaegers", orders, None);
        shock.map(|dice| dice.stance)
    };
    let [charge, hold, fire] = ["attack", "form", "fire"].map(|order| [order; 4].join(", "));
    assert_eq!(earned([&hold, &charge]), [10, 0]);
    assert_eq!(earned([&fire, &charge]), [0, 10]);
    assert_eq!(earned([&fire, &hold]), [10, 0]);
    assert_eq!(earned([&fire, &fire]), [0, 0]);
    assert_eq!(earned(["form", "-, attack attack, fire"]), [4, 0]);
    assert_eq!(earned(["attack attack", "rally, move"]), [4, 0]);
    // The tie goes to the order given first.
    assert_eq!(earned(["fire attack", "form"]), [2, 0]);
    assert_eq!(earned(["attack fire", "form"]), [0, 4]);
}

#[test]
fn a_stance_is_set_against_an_enemy_that_stays() {
    let mut armies = [tercio(1), tercio(2), tercio(3)];
    armies[2].health = 5;
    let mut battle = facing(&armies);
    for (part, typed) in ["form", "fire", "attack"].into_iter().enumerate() {
        order(&mut battle, &armies, part, typed);
    }
    battle.parts[1].withdrawing = true;
    battle.fight_round(rules(), &mut armies, &mut Fixed::new([1; 500]));
    let stances = [Stance::Hold, Stance::Charge].map(Some);
    assert_eq!(battle.past[0].stances, stances);
}

#[test]
fn fire_adds_twice_the_skirmish() {
    assert_eq!(pools("dragoons", ["fire fire", "move"], None).0, [15, 3]);
}

#[test]
fn a_stance_is_counted_before_the_rerolls_and_earns_only_for_what_gets_through() {
    let mut armies = [army(1, "2 tercios", &mut Generator::seeded(1)), tercio(2)];
    let typed = parse_allotments(None, Some("form, attack attack"), 2).unwrap();
    let allotments = army_allotments(rules(), &armies[0], &typed).unwrap();
    let mut battle = facing(&armies);
    let orders = battle.parts[0]
        .orders
        .insert(Pool::roll(0, 4, &mut Fixed::new([])).into());
    orders.assign(&allotments, |unit| unit as u32, &mut Fixed::new([1]));
    let events = battle.fight_round(rules(), &mut armies, &mut Fixed::new([1; 50]));
    assert!(events.contains(&FieldEvent::BetterStance {
        part: 0,
        stance: Stance::Charge,
        against: None,
        by_ground: false,
        dice: 2,
    }));
}

#[test]
fn ground_decides_between_equal_stances() {
    use GroundKind::*;

    use crate::map::Terrain;
    for (grounds, favoured) in [
        (
            &[Terrain::PLAINS, Terrain::DESERT].map(Open)[..],
            [[2, 0], [0, 0], [0, 0]],
        ),
        (
            &[Terrain::FOREST, Terrain::MARSH, Terrain::JUNGLE].map(Open),
            [[0, 0], [0, 0], [0, 2]],
        ),
        (
            &[Terrain::HILLS, Terrain::MOUNTAINS, Terrain::SNOW].map(Open),
            [[0, 0], [0, 2], [0, 0]],
        ),
        (
            &[River, Bridge, Pass, Earthworks, Walls],
            [[0, 0], [0, 2], [0, 0]],
        ),
    ] {
        for ground in grounds {
            let earned = ["attack", "form", "fire"].map(|order| {
                pools("jaegers", [order; 2], Some(*ground))
                    .1
                    .map(|dice| dice.stance)
            });
            assert_eq!(earned, favoured, "{ground}");
        }
    }
}

#[test]
fn units_beyond_leadership_add_a_quarter_and_split_armies_share_a_line() {
    let mut whole = army(1, "8 jaegers, 10 tercios", &mut Generator::seeded(1));
    let stats = |armies: &[Army], stat| facing(armies).stats(rules(), armies, stat);
    let armies = [tercio(9), whole.clone()];
    assert_eq!(stats(&armies, Stat::Shock)[1], 30 + 2);
    assert_eq!(stats(&armies, Stat::Skirmish)[1], 4);
    assert_eq!(
        facing(&armies).reserves(rules(), &armies)[1],
        (0..8).collect_vec()
    );
    let wing = whole.split(
        rules(),
        &troops("8 jaegers"),
        PieceId(2),
        "Wing".into(),
        "O".into(),
    );
    let armies = [tercio(9), whole, wing.unwrap()];
    assert_eq!(stats(&armies, Stat::Shock)[1..], [30, 2]);
}

#[test]
fn a_dealt_stance_is_that_stance_whatever_the_troops_and_disorder() {
    let mut dice = Generator::seeded(2);
    for troops in [
        CHECK_TROOPS,
        "tercios",
        "3 gendarmes",
        "30 jaegers",
        "jaegers, 4 basilisks",
    ] {
        for (stance, successes) in Stance::ALL.into_iter().cartesian_product(1..=14) {
            let mut armies = [army(1, troops, &mut dice), army(2, CHECK_TROOPS, &mut dice)];
            for unit in &mut armies[0].units {
                unit.disorder = dice.die(4) - 1;
            }
            let plan = Plan::Stance(stance);
            let dealt = facing(&armies).planned(rules(), &armies, 0, &plan, successes, &mut dice);
            assert_eq!(Stance::of(&dealt), Some(stance), "{troops}: {dealt:?}");
            assert!(dealt.iter().map(|given| given.dice).sum::<u32>() <= successes);
            let forms =
                |given: &Allotment| given.orders().filter(|order| *order == Order::Form).count();
            assert!(dealt.iter().all(|given| forms(given) < 2));
        }
    }
}

#[test]
fn a_commander_without_a_player_leans_to_their_temperament() {
    let charges = |player: Option<UserId>| {
        let mut dice = Generator::seeded(4);
        let mut start = [1, 2].map(|id| army(id, CHECK_TROOPS, &mut dice));
        start[0] = Army {
            player,
            ..with(start[0].clone(), "dogged attacker", "none")
        };
        let mut charges = 0.0;
        for _ in 0..300 {
            let mut battle = facing(&start);
            battle.fight_round(rules(), &mut start.clone(), &mut dice);
            charges += f64::from(battle.past[0].stances[0] == Some(Stance::Charge));
        }
        charges / 300.0
    };
    assert_within(charges(None), 0.55..0.78);
    assert_within(charges(Some(UserId(1))), 0.15..0.5);
}

#[test]
fn advice_knows_no_sealed_order_and_agrees_with_rounds_fought() {
    let mut dice = Generator::seeded(6);
    let start = [1, 2].map(|id| army(id, CHECK_TROOPS, &mut dice));
    let advice = |battle: &FieldBattle, armies: &[Army]| {
        (
            battle.round_chances(rules(), armies, 1, None),
            battle.mixes(rules(), armies),
        )
    };
    let planning = |stances: [Stance; 2]| {
        let mut armies = start.clone();
        for (army, stance) in armies.iter_mut().zip(stances) {
            army.plan.get_or_insert_default().plan = Plan::Stance(stance);
        }
        armies
    };
    let (mut sealed, open) = (facing(&start), advice(&facing(&start), &start));
    order(&mut sealed, &start, 0, "attack attack");
    sealed.parts[0].withdrawing = true;
    assert_eq!(advice(&sealed, &planning([Stance::Fire; 2])), open);
    for (attack, defence) in Stance::ALL.into_iter().cartesian_product(Stance::ALL) {
        let mut wins = 0.0;
        for _ in 0..800 {
            let mut battle = facing(&start);
            battle.fight_round(rules(), &mut planning([attack, defence]), &mut dice);
            wins += f64::from(battle.past[0].winner == Some(Side::Defender));
        }
        assert_within(
            open.0[defence as usize][attack as usize] - wins / 800.0,
            -0.055..0.055,
        );
    }
}

#[test]
fn a_skirmish_lead_disorders_and_takes_dice_and_walls_take_more() {
    let mut armies = [tercio(1), with(tercio(2), "raider", "none")];
    armies[0].set_stat(rules(), Stat::Shock, 8);
    let mut battle = facing(&armies);
    round(&mut battle, &mut armies, &[&[5, 6], &[1], &[1; 6], &[1; 3]]);
    assert_eq!(armies[0].units[0].disorder, 1);
    battle.ground.walls = [0, 30];
    round(&mut battle, &mut armies, &[&[1, 1], &[1; 2], &[1; 3]]);
}

#[test]
fn a_reaper_rerolls_once_and_an_archmage_can_double_the_enemy_once() {
    let mut armies = [
        with(tercio(1), "reaper", "none"),
        with(tercio(2), "none", "archmage"),
    ];
    let mut battle = facing(&armies);
    let nine: &[u32] = &[6, 1, 1, 1, 1, 1, 1, 1, 1];
    round(
        &mut battle,
        &mut armies,
        &[&[25], &[1; 6], nine, &[6, 6, 1, 1, 1, 1]],
    );
    assert_eq!(health(&armies), [10, 8]);
    let events = round(&mut battle, &mut armies, &[&[1; 3], &nine[..8], &[3, 4]]);
    assert!(matches!(
        events.last(),
        Some(FieldEvent::BreakTest {
            morale: 8,
            routed: false,
            ..
        })
    ));
}

#[test]
fn the_opening_rolls_the_ambush_the_apothecary_and_the_beasts() {
    let opened = |speciality, faces: &[u32]| {
        let mut armies = [
            with(tercio(1), "none", "apothecary, beasts"),
            with(tercio(2), speciality, "none"),
        ];
        let mut battle = facing(&armies);
        battle.open(
            rules(),
            &mut armies,
            Some(Side::Attacker),
            &mut Fixed::new(faces.to_vec()),
        );
        (
            battle.parts[1].surprised,
            battle.stats(rules(), &armies, Stat::Shock)[0],
            armies[0].health,
        )
    };
    assert_eq!(opened("none", &[3, 2, 50, 1, 25, 2, 3]), (true, 9, 4));
    assert_eq!(opened("cautious", &[3, 1, 51, 26]), (false, 7, 10));
}

#[test]
fn battle_morale_counts_zeal_allies_and_enemies() {
    let mut armies = [
        with(tercio(1), "dreaded foe", "assassins"),
        with(tercio(2), "zealous", "none"),
        with(tercio(3), "inspiring presence", "none"),
    ];
    let morale = |armies: &[Army]| facing(armies).stats(rules(), armies, Stat::Morale);
    assert_eq!(morale(&armies), [10, 9, 9]);
    (armies[0].religion, armies[1].religion) = (Some("Lutheran".into()), Some("Catholic".into()));
    assert_eq!(morale(&armies), [10, 13, 9]);
}

#[test]
fn a_withdrawal_takes_half_of_a_shock_roll_and_of_the_pursuit_either_way() {
    let withdraw = |fled: &[u32], chased: &[u32]| {
        let mut armies = [tercio(1), tercio(2)];
        armies[1].set_stat(rules(), Stat::Shock, 6);
        let mut battle = facing(&armies);
        battle.parts[0].withdrawing = true;
        round(&mut battle, &mut armies, &[fled, chased, &[6; 6]]);
        assert_eq!(battle.outcome, Some(Outcome::Victory(Side::Defender)));
        assert_eq!((armies[0].supplies, armies[1].health), (9, 10));
        10 - armies[0].health
    };
    let (none, five) = (&[1; 8], &[4, 4, 4, 4, 4, 1, 1, 1]);
    assert_eq!(
        [
            withdraw(none, none),
            withdraw(none, five),
            withdraw(five, none)
        ],
        [3, 5, 2]
    );
}

#[test]
fn a_friend_who_withdraws_again_and_again_brings_renown_once_whatever_part_he_sends() {
    let mut winner = tercio(1);
    for id in 2..5 {
        let origin = Some(PieceId(9));
        let mut armies = [
            winner,
            Army {
                origin,
                ..tercio(id)
            },
        ];
        let mut battle = facing(&armies);
        battle.parts[1].withdrawing = true;
        battle.fight_round(rules(), &mut armies, &mut Fixed::new([1; 50]));
        [winner, _] = armies;
    }
    assert_eq!(winner.commander.renown, 1);
}

/// An attacker, and a defender of three Light Infantry with one of them detached.
fn against_a_split_army() -> [Army; 3] {
    let mut whole = army(2, "3 jaegers", &mut Generator::seeded(1));
    let wing = whole.split(
        rules(),
        &troops("jaegers"),
        PieceId(3),
        "Wing".into(),
        "O".into(),
    );
    let attacker = Army {
        health: 30,
        max_health: 30,
        ..tercio(1)
    };
    [attacker, wing.unwrap(), whole]
}

#[test]
fn splitting_multiplies_neither_the_pursuit_nor_the_renown() {
    let mut armies = against_a_split_army();
    let mut battle = facing(&armies);
    battle.parts[0].withdrawing = true;
    let events = battle.fight_round(rules(), &mut armies, &mut Fixed::new([1; 99]));
    let pursuers = events.iter().find_map(|event| match event {
        FieldEvent::Pursuit { pools, .. } => Some(pools[1].count),
        _ => None,
    });
    assert_eq!(pursuers, Some(13));
    assert_eq!(armies.map(|army| army.commander.renown), [0, 0, 1]);
}

#[test]
fn a_part_that_arrives_after_its_armys_roll_has_no_successes() {
    let mut armies = against_a_split_army();
    let mut battle = facing(&armies[..2]);
    battle.roll_command(rules(), &armies[..2], 1, &mut Fixed::new([6; 10]));
    battle.add(&armies[2], Side::Defender);
    battle.arrive(rules(), &mut armies, &mut Fixed::new([]));
    assert_eq!(battle.parts[2].orders.as_ref().unwrap().successes, 0);
}

#[test]
fn a_picket_does_not_take_the_hit_that_falls_on_a_host() {
    let host = Army {
        health: 41,
        max_health: 41,
        ..tercio(2)
    };
    let mut armies = [
        tercio(1),
        host,
        Army {
            health: 1,
            ..tercio(3)
        },
    ];
    round(
        &mut facing(&armies.clone()),
        &mut armies,
        &[&[6, 1, 1], &[1; 4]],
    );
    assert_eq!(health(&armies), [10, 40, 1]);
}

#[test]
fn allies_pool_their_dice_and_share_damage_by_health() {
    let mut armies = [tercio(1), tercio(2), tercio(3)];
    (armies[2].health, armies[2].max_health) = (20, 20);
    round(
        &mut facing(&armies.clone()),
        &mut armies,
        &[&[6; 3], &[1; 6]],
    );
    assert_eq!(health(&armies), [10, 9, 18]);
}

#[test]
fn the_parts_of_a_split_army_share_one_command_roll() {
    let mut whole = army(2, "3 tercios", &mut Generator::seeded(1));
    let part = whole
        .split(
            rules(),
            &troops("tercios"),
            PieceId(3),
            "Wing".into(),
            "Officer".into(),
        )
        .unwrap();
    let armies = [tercio(1), whole, part];
    let mut battle = facing(&armies);
    battle.roll_command(
        rules(),
        &armies,
        2,
        &mut Fixed::new([4, 4, 4, 4, 4, 4, 1, 1, 1, 1]),
    );
    let successes = battle
        .parts
        .iter()
        .map(|part| part.orders.as_ref().map(|orders| orders.successes));
    assert_eq!(successes.collect_vec(), [None, Some(4), Some(2)]);
}

#[test]
fn night_falls_after_round_ten_and_changes_no_renown() {
    let mut armies = [with(tercio(1), "none", "herald"), tercio(2)];
    let mut battle = facing(&armies);
    for _ in 0..10 {
        round(&mut battle, &mut armies, &[&[1; 6]]);
    }
    assert_eq!(
        (battle.outcome, armies[0].commander.renown),
        (Some(Outcome::Nightfall), 2)
    );
    assert_eq!(armies[0].commander.record[0].verdict, Verdict::Drew);
}

#[test]
fn beating_a_weakling_or_oneself_brings_no_renown() {
    let renown = |change: fn(&mut [Army; 2])| {
        let mut armies = [tercio(1), tercio(2)];
        change(&mut armies);
        facing(&armies.clone()).call_off(rules(), &mut armies, Some(Side::Attacker));
        armies[0].commander.renown
    };
    assert_eq!(renown(|armies| armies[1].health = 5), 1);
    assert_eq!(renown(|armies| armies[1].health = 4), 0);
    assert_eq!(
        renown(|armies| for army in armies {
            army.player = Some(UserId(9));
        }),
        0
    );
}

#[test]
fn a_forecast_agrees_with_battles_fought_aloud() {
    let mut dice = Generator::seeded(5);
    let start = [
        with(army(1, CHECK_TROOPS, &mut dice), "reaper", "apothecary"),
        with(army(2, CHECK_TROOPS, &mut dice), "none", "archmage"),
    ];
    let fought = (0..1_500).filter(|_| {
        let (mut armies, mut battle) = (start.clone(), facing(&start));
        battle.open(rules(), &mut armies, None, &mut dice);
        while battle.outcome.is_none() {
            battle.fight_round(rules(), &mut armies, &mut dice);
        }
        battle.outcome == Some(Outcome::Victory(Side::Attacker))
    });
    let share = fought.count() as f64 / 1_500.0;
    let forecast = facing(&start).forecast(rules(), &start, Some(None), 10_000, &mut dice);
    assert_within(forecast.wins[0] - share, -0.04..0.04);
}

#[test]
fn a_forecast_of_forty_armies_stops_at_its_budget() {
    let mut dice = Generator::seeded(3);
    let armies = (1..=40)
        .map(|id| army(id, "40 jaegers, 40 tercios, 20 gendarmes", &mut dice))
        .collect_vec();
    let sides = armies.iter().zip(Side::BOTH.into_iter().cycle());
    let battle = FieldBattle::new(sides, 4, Ground::default());
    let forecast = battle.forecast(rules(), &armies, Some(None), FORECAST_BATTLES, &mut dice);
    assert!((200..3_000).contains(&forecast.battles), "{forecast:?}");
}
