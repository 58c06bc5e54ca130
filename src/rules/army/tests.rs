use proptest::prelude::*;

use super::*;
use tercio_dice::{Fixed, Generator};
use tercio_ids::PieceId;

pub(crate) const CHECK_TROOPS: &str =
    "2 light infantry, 3 heavy infantry, light cavalry, heavy cavalry";

pub(crate) fn rules() -> &'static Rulebook {
    Rulebook::standard()
}

pub(crate) fn troops(text: &str) -> Vec<Troop> {
    parse_troops(rules(), text).unwrap()
}

fn plain(list: &str) -> Recipe {
    Recipe {
        int: Some(0),
        wis: Some(0),
        cha: Some(0),
        renown: Some(0),
        speciality: Some(None),
        funds: Some(100_000),
        troops: Some(troops(list)),
        ..Recipe::default()
    }
}

/// These troops under a commander who adds nothing.
pub(crate) fn army(id: u32, list: &str, dice: &mut Generator) -> Army {
    let army = raise(rules(), &plain(list), dice).unwrap().army;
    Army {
        id: PieceId(id),
        name: format!("Army {id}"),
        ..army
    }
}

fn seeded(list: &str) -> Army {
    army(1, list, &mut Generator::seeded(1))
}

#[test]
fn the_published_check() {
    let mut army = Army {
        treasury: 7_500,
        ..Army::default()
    };
    let mut highest = Fixed::new([6, 6, 8, 8, 8, 4, 6]);
    army.recruit(rules(), &troops(CHECK_TROOPS), &mut highest)
        .unwrap();
    assert_eq!(
        Stat::ALL.map(|stat| army.stat(rules(), stat)),
        [10, 10, 11, 7, 17, 0]
    );
    assert_eq!((army.health, army.max_health, highest.left()), (46, 46, 0));
    assert_eq!(
        (army.cost(rules()), army.supply_cost(rules()), army.treasury),
        (7_500, 15, 0)
    );

    let with = |more: &str| seeded(&format!("{CHECK_TROOPS}, {more}"));
    assert_eq!(with("2 quartermasters").supply_cost(rules()), 10);
    assert_eq!(with("master smiths").stat(rules(), Stat::Shock), 24);
    assert_eq!(with("2 master smiths").stat(rules(), Stat::Shock), 31);
    assert_eq!(with("2 line officers").stat(rules(), Stat::Leadership), 12);
    assert_eq!(with("3 chirurgeons").healed_share(rules(), 9), 4);
}

#[test]
fn modifiers_follow_the_scale_and_round_down() {
    let on = |scale: Scale| {
        [3, 5, 8, 9, 12, 15, 17, 18].map(|score| scale.modifier(&rules().raising, score))
    };
    assert_eq!(on(Scale::Classic), [-3, -2, -1, 0, 0, 1, 2, 3]);
    assert_eq!(on(Scale::Modern), [-4, -3, -1, -1, 1, 2, 3, 4]);
    assert_eq!(
        Abilities {
            int: -1,
            wis: 0,
            cha: 0
        }
        .leadership(),
        -1
    );
}

#[test]
fn mobility_is_never_below_one() {
    assert_eq!(seeded("9 tercios").stat(rules(), Stat::Mobility), 1);
}

#[test]
fn troop_lists_read_as_people_type_them() {
    for typed in [
        "2 Light Infantry, 3 Heavy Infantry, 1 Line Officers",
        "2x JAEGERS; 3 x tercio;line officer;",
        "light infantry x2, heavy-infantry (3), officers",
        "two irregulars and three caroleans and line officers",
        "2 LI 3 HI 1 officers",
        "- 2× light infantries\r\n\r\n- 3 units of heavy foot\r\n- Line Officers.",
        "jaeger, Tercios: 3 + a jäger & line officers",
    ] {
        let read = troops(typed)
            .iter()
            .map(|troop| troop.label(rules()))
            .collect::<Vec<_>>();
        assert_eq!(
            read,
            ["2 Light Infantry", "3 Heavy Infantry", "1 Line Officers"],
            "{typed}"
        );
    }
}

#[test]
fn a_bad_troop_list_names_the_cause() {
    for (typed, cause) in [
        ("2 heavy cavalery", "Did you mean Heavy Cavalry?"),
        ("0 tercios", "0 is no count"),
        ("-2 tercios", "-2 is no count"),
        ("1.5 tercios", "1.5 is no count"),
        ("99999999999999 tercios", "is no count"),
        ("2 tercios 3", "has no name"),
        (" , ", "names nothing"),
    ] {
        let error = parse_troops(rules(), typed).unwrap_err().to_string();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn rolled_funds_buy_what_fits_and_typed_funds_refuse() {
    let dear = plain("20 culverins, 2 gendarmes");
    let raised = raise(
        rules(),
        &Recipe {
            funds: None,
            ..dear.clone()
        },
        &mut Generator::seeded(3),
    )
    .unwrap();
    assert!(raised.army.max_health > 0 && raised.left_out[0].ends_with("Heavy Artillery"));
    let refused = raise(
        rules(),
        &Recipe {
            funds: Some(1_000),
            ..dear
        },
        &mut Generator::seeded(3),
    );
    assert!(matches!(
        refused,
        Err(ArmyError::TooDear { price: 34_000, .. })
    ));
    let guns = raise(rules(), &plain("3 sakers, sappers"), &mut Fixed::new([]));
    assert_eq!(guns, Err(ArmyError::NoHitDie));
}

#[test]
fn no_hit_die_is_rolled_twice() {
    let mut army = seeded("4 tercios, jaegers");
    let before = army.clone();
    assert_eq!(army.dismiss(rules(), &troops("3 tercios")), Ok(3_000));
    army.recruit(rules(), &troops("3 tercios"), &mut Fixed::new([]))
        .unwrap();
    assert_eq!(army, before);
}

#[test]
fn after_a_battle_dismissing_refunds_nothing_and_health_keeps_its_share() {
    let mut army = Army {
        treasury: 2_000,
        ..Army::default()
    };
    army.recruit(rules(), &troops("2 tercios"), &mut Fixed::new([8, 4]))
        .unwrap();
    army.take_the_field();
    army.health = 6;
    assert_eq!(army.dismiss(rules(), &troops("tercios")), Ok(0));
    assert_eq!((army.health, army.max_health), (4, 8));
    assert_eq!(
        army.dismiss(rules(), &troops("tercios")),
        Err(ArmyError::NoHitDie)
    );
}

#[test]
fn renown_caps_assets_and_the_last_chosen_goes_first() {
    let mut army = seeded("tercios");
    army.commander.renown = 4;
    let assets = |list| parse_assets(rules(), list).unwrap();
    let refused = army.choose_assets(rules(), &assets("varangians, herald of arms"));
    assert_eq!(refused, Err(ArmyError::NotRenowned { cost: 5, renown: 4 }));
    army.choose_assets(rules(), &assets("chronicler and varangians"))
        .unwrap();
    assert_eq!(army.shift_renown(rules(), -1), ["Varangians"]);
    assert_eq!(army.assets, ["venerable_chronicler"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_rolled_army_is_ready_to_fight(seed: u64) {
        let army = raise(rules(), &Recipe::default(), &mut Generator::seeded(seed)).unwrap().army;
        prop_assert!(army.health > 0 && army.treasury < 500);
        let funds = army.cost(rules()) + army.treasury;
        prop_assert_eq!(army.stipend, funds.max(10_000));
        prop_assert!((7..=25).contains(&army.supplies) && (3_000..=18_000).contains(&funds));
    }

    #[test]
    fn merging_undoes_a_split(seed: u64, lost in 0u32..3) {
        let mut whole = army(1, "6 tercios, 4 dragoons, sappers", &mut Generator::seeded(seed));
        whole.health -= lost;
        let mut rest = whole.clone();
        let part = rest.split(rules(), &troops("3 tercios, 2 dragoons, sappers"), PieceId(2), "B".into(), "C".into()).unwrap();
        prop_assert!(rest.outranks(&part) && part.commander.speciality.is_none());
        rest.merge(rules(), &part).unwrap();
        prop_assert_eq!(rest, whole);
    }
}
