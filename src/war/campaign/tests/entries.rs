//! Each of the 32 specialities, specialists and assets, by what it changes in play.

use super::{Loaded, Trial, lone};
use tercio_ids::{PieceId, UserId};
use tercio_rules::army::Army;
use tercio_rules::book::{Rulebook, Stat};
use tercio_rules::field::{FieldBattle, FieldEvent, Ground, Reaper, Side, StandingPlan};

fn rules() -> &'static Rulebook {
    Rulebook::standard()
}

/// A Red army at `at` that has this entry; an empty key gives it none.
fn with(key: &str, at: &str) -> (Trial, PieceId) {
    let (mut trial, id) = lone(at);
    let army = &mut trial.war.armies[id];
    army.commander.renown = 6;
    match key {
        "" => {}
        _ if rules().specialities.contains_key(key) => army.commander.speciality = Some(key.into()),
        _ if rules().specialists.contains_key(key) => drop(army.specialists.insert(key.into(), 1)),
        _ => army.assets.push(key.into()),
    }
    (trial, id)
}

fn army_with(key: &str) -> Army {
    let (trial, id) = with(key, "C2");
    trial.army(id).clone()
}

fn plain(id: u32) -> Army {
    Army {
        id: PieceId(id),
        player: Some(UserId(id.into())),
        ..army_with("")
    }
}

/// Opens a battle, in which the first army attacks the second, and fights its first round.
fn first_round(
    armies: &mut [Army],
    ambusher: Option<Side>,
    loaded: &[(u32, u32)],
) -> (FieldBattle, Vec<FieldEvent>) {
    let mut dice = Loaded(loaded.to_vec());
    let sides = [Side::Attacker, Side::Defender, Side::Attacker];
    let mut battle = FieldBattle::new(armies.iter().zip(sides), 4, Ground::default());
    let mut events = battle.open(rules(), armies, ambusher, &mut dice);
    events.extend(battle.fight_round(rules(), armies, &mut dice));
    (battle, events)
}

/// What an army brings to a battle, a march and a siege.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Showing {
    command_dice: i32,
    skirmish_dice: i32,
    shock_dice: i32,
    morale: i32,
    ally_morale: i32,
    enemy_morale: i32,
    march_points: i32,
    walls_broken: i32,
}

impl Showing {
    fn of(key: &str) -> [i32; 8] {
        // With every d6 a 1, nobody gets an order or a hit.
        let mut armies = [army_with(key), plain(101), plain(102)];
        let (battle, events) = first_round(&mut armies, None, &[(6, 1)]);
        let mut showing = [0; 8];
        for event in events {
            match event {
                FieldEvent::Orders {
                    part: 0, orders, ..
                } => showing[0] = orders.roll.count,
                FieldEvent::Skirmish { pools, .. } => showing[1] = pools[0].count,
                FieldEvent::Shock { pools, .. } => showing[2] = pools[0].count,
                _ => {}
            }
        }
        let morale = battle.stats(rules(), &armies, Stat::Morale);
        let (mut trial, id) = besieging(key);
        trial.week();
        showing[3..].copy_from_slice(&[
            morale[0],
            morale[2],
            morale[1],
            trial.war.board().march_points(id),
            30 - trial.place("Eastburg").walls,
        ]);
        showing.map(|value| value as i32)
    }

    /// What an entry adds to a plain army's showing.
    fn added_by(key: &str) -> Self {
        let (with, without) = (Self::of(key), Self::of(""));
        let [
            command_dice,
            skirmish_dice,
            shock_dice,
            morale,
            ally_morale,
            enemy_morale,
            march_points,
            walls_broken,
        ] = std::array::from_fn(|at| with[at] - without[at]);
        Self {
            command_dice,
            skirmish_dice,
            shock_dice,
            morale,
            ally_morale,
            enemy_morale,
            march_points,
            walls_broken,
        }
    }
}

fn besieging(key: &str) -> (Trial, PieceId) {
    let (mut trial, id) = with(key, "Eastburg");
    trial.order(id, "besiege");
    (trial, id)
}

/// A test for each entry, named for its key: it changes these values, and no other.
macro_rules! adds {
    ($($key:ident: $($value:ident $amount:literal),+;)+) => {$(
        #[test]
        fn $key() {
            assert_eq!(Showing::added_by(stringify!($key)), Showing { $($value: $amount,)+ ..Showing::default() });
        }
    )+};
}

adds! {
    dogged_attacker: shock_dice 2;
    dreaded_foe: enemy_morale -2;
    military_mind: command_dice 2;
    lightning_fast: march_points 2;
    inspiring_presence: morale 2, ally_morale 2;
    bane_of_cities: walls_broken 2;
    raider: skirmish_dice 2;
    line_officers: command_dice 2;
    master_smiths: shock_dice 7;
    standard_bearers: morale 1;
    war_wizards: shock_dice 4, enemy_morale -2;
    battlefield_reliquary: morale 4;
    embedded_assassins: skirmish_dice 3, enemy_morale -1;
    varangians: shock_dice 3, march_points 1;
    great_captain: command_dice 4;
    horse_lords: skirmish_dice 4, march_points 2;
    wallbreaker: skirmish_dice 3, walls_broken 8, march_points -2;
    fey_allies: skirmish_dice 5, march_points 3, enemy_morale -2, morale -1, ally_morale -1;
    magical_beasts: shock_dice 4, enemy_morale -2;
    archmage: shock_dice 6, enemy_morale -2;
}

/// What `measure` reads after a week under `order`, without the entry and then with it.
fn after_a_week<T>(
    key: &str,
    at: &str,
    order: &str,
    loaded: &[(u32, u32)],
    measure: impl Fn(&mut Trial, PieceId) -> T,
) -> [T; 2] {
    ["", key].map(|key| {
        let (mut trial, id) = with(key, at);
        trial.dice = Loaded(loaded.to_vec());
        trial.order(id, order);
        trial.week();
        measure(&mut trial, id)
    })
}

#[test]
fn scorched_earth() {
    let supplies = after_a_week(
        "scorched_earth",
        "Westburg",
        "forage",
        &[(6, 4)],
        |trial, id| trial.army(id).supplies - 25,
    );
    assert_eq!(supplies, [12 + 3, 12 + 3 + 4]);
}

#[test]
fn zealous() {
    let morale = |theirs: &str| {
        let faithful = |army, religion: &str| Army {
            religion: Some(religion.into()),
            ..army
        };
        let mut armies = [
            faithful(army_with("zealous"), "Old"),
            faithful(plain(101), theirs),
        ];
        first_round(&mut armies, None, &[(6, 1)])
            .0
            .stats(rules(), &armies, Stat::Morale)[0]
    };
    assert_eq!([morale("Old"), morale("New")], [10, 14]);
}

#[test]
fn reaper() {
    let rerolls = |key| {
        let plan = Some(StandingPlan {
            reaper: Reaper::FirstLoss,
            ..StandingPlan::default()
        });
        let mut armies = [
            Army {
                plan,
                max_health: 460,
                ..army_with(key)
            },
            plain(101),
        ];
        first_round(&mut armies, None, &[])
            .1
            .iter()
            .filter(|event| matches!(event, FieldEvent::Reroll { part: 0, .. }))
            .count()
    };
    assert_eq!(["", "reaper"].map(rerolls), [0, 1]);
}

#[test]
fn greedy() {
    let gold = after_a_week(
        "greedy",
        "Mill",
        "loot",
        &[(20, 10), (6, 3)],
        |trial, id| trial.army(id).treasury - 42_500,
    );
    assert_eq!(gold, [1_000, 1_300]);
}

#[test]
fn cautious() {
    let notices = |key, face| {
        let (mut trial, id) = with(key, "C2");
        let ambusher = trial.raise("Blue", "E2");
        trial.order(ambusher, "ambush");
        trial.order(id, "march G2");
        trial.load(6, face);
        trial.week().battles[0]
            .events
            .iter()
            .any(|event| matches!(event, FieldEvent::Ambush { noticed: true, .. }))
    };
    assert_eq!(
        [
            notices("", 1),
            notices("", 2),
            notices("cautious", 3),
            notices("cautious", 4)
        ],
        [true, false, true, false]
    );
}

#[test]
fn chirurgeons() {
    let after_disease = after_a_week(
        "chirurgeons",
        "C2",
        "rest",
        &[(12, 1), (6, 4)],
        |trial, id| trial.army(id).health,
    );
    assert_eq!(after_disease, [42, 43]);
    let after_battle = |key| {
        let mut armies = [army_with(key), plain(101)];
        let (mut battle, _) = first_round(&mut armies, None, &[(6, 1)]);
        armies[0].health -= 8;
        battle.call_off(rules(), &mut armies, None);
        armies[0].health
    };
    assert_eq!(["", "chirurgeons"].map(after_battle), [38, 40]);
}

#[test]
fn pioneers() {
    // Two hexes of road and one of marsh cost 10 of its 8 points, or 8 with half the penalty.
    let reached = after_a_week("pioneers", "B2", "march E3", &[], |trial, id| trial.at(id));
    assert_eq!(reached, ["D2", "E3"]);
}

#[test]
fn sappers() {
    let (mut trial, id) = besieging("");
    trial.refuses(id, "sap", "no mine");
    let (mut trial, id) = besieging("sappers");
    trial.order(id, "sap");
    trial.week();
    let garrison = trial.place("Eastburg").garrison.clone().unwrap();
    assert_eq!(
        (garrison.max_health - garrison.health, trial.army(id).health),
        (17, 46)
    );
    trial.refuses(id, "sap", "no mine");
}

#[test]
fn skilled_quartermaster() {
    let eaten_in_a_month = |key| {
        let (mut trial, id) = with(key, "C2");
        trial.weeks(4);
        25 - trial.army(id).supplies
    };
    assert_eq!(
        ["", "skilled_quartermaster"].map(eaten_in_a_month),
        [15, 10]
    );
}

#[test]
fn venerable_chronicler() {
    let renown_for_revenge = |key| {
        let mut armies = [army_with(key), plain(101)];
        for winner in [Side::Defender, Side::Attacker] {
            first_round(&mut armies, None, &[(6, 1)]).0.call_off(
                rules(),
                &mut armies,
                Some(winner),
            );
        }
        armies[0].commander.renown
    };
    assert_eq!(["", "venerable_chronicler"].map(renown_for_revenge), [6, 7]);
}

#[test]
fn crazed_apothecary() {
    let opened = |d4, d100| {
        let mut armies = [army_with("crazed_apothecary"), plain(101)];
        let (battle, _) = first_round(&mut armies, None, &[(6, 1), (4, d4), (100, d100)]);
        (
            [Stat::Skirmish, Stat::Shock, Stat::Mobility, Stat::Morale]
                .map(|stat| battle.stats(rules(), &armies, stat)[0]),
            armies[0].health,
        )
    };
    assert_eq!(opened(1, 51), ([9, 17, 11, 10], 46));
    assert_eq!(opened(2, 51), ([7, 19, 11, 10], 46));
    assert_eq!(opened(3, 50), ([7, 17, 13, 10], 43));
    assert_eq!(opened(4, 50), ([7, 17, 11, 12], 42));
}

#[test]
fn herald_of_arms() {
    // 15 and Renown 6 fall short of 25, and a Boon of 4 makes it up.
    let holders = after_a_week(
        "herald_of_arms",
        "Eastburg",
        "parley",
        &[(20, 15), (6, 4)],
        |trial, _| trial.holder("Eastburg").unwrap(),
    );
    assert_eq!(holders, ["Blue", "Red"]);
}

#[test]
fn a_wallbreaker_can_cost_the_week() {
    let week = |d100| {
        after_a_week(
            "wallbreaker",
            "Eastburg",
            "besiege",
            &[(100, d100)],
            |trial, id| (trial.place("Eastburg").walls, trial.army(id).health),
        )[1]
    };
    assert_eq!([week(10), week(11)], [(30, 42), (20, 46)]);
}

#[test]
fn magical_beasts_can_turn_on_their_army() {
    let health = |d100| {
        let mut armies = [army_with("magical_beasts"), plain(101)];
        first_round(&mut armies, None, &[(6, 1), (100, d100)]);
        armies[0].health
    };
    assert_eq!([health(25), health(26)], [44, 46]);
}

#[test]
fn an_archmage_can_double_the_enemy() {
    let enemy_dice = |d100| {
        let (_, events) = first_round(
            &mut [army_with("archmage"), plain(101)],
            None,
            &[(6, 1), (100, d100)],
        );
        events.into_iter().find_map(|event| {
            if let FieldEvent::Shock { pools, .. } = event {
                Some(pools[1].count)
            } else {
                None
            }
        })
    };
    assert_eq!([enemy_dice(25), enemy_dice(26)], [Some(34), Some(17)]);
}
