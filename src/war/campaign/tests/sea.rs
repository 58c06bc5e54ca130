//! Voyages.

use super::{PlaceEdit, Trial};
use tercio_ids::PieceId;
use tercio_rules::army::Objective;
use tercio_rules::campaign::ArmyEvent;

/// A voyage from Quay to Far takes 13 hexes, which is two weeks. No land joins them.
const STRAIT: &str = "
1  . . w w w w w w w w w w w w . .
2  . . w w w w w w w w w w w w . .
3  . . w w . w w w w w w w w w . .
minor Quay B2
minor Inland A1
junction Far O2
";

/// Red holds Quay. Its army of 7 units is at `at`, and Blue's is at P3.
fn strait(at: &str) -> (Trial, PieceId, PieceId) {
    let mut trial = Trial::with_no_map();
    let mut step = trial.step();
    step.set_map(STRAIT.parse().unwrap(), true, false).unwrap();
    let held = PlaceEdit {
        holder: Some("Red".into()),
        ..PlaceEdit::default()
    };
    for place in ["Quay", "Inland"] {
        step.edit_place(place, &held).unwrap();
    }
    let (red, blue) = (trial.raise("Red", at), trial.raise("Blue", "P3"));
    (trial, red, blue)
}

#[test]
fn a_voyage_costs_a_point_a_hex_and_100_gp_a_unit_once() {
    let (mut trial, red, _) = strait("Quay");
    let (gold, points) = (
        trial.army(red).treasury,
        trial.war.board().march_points(red),
    );
    trial.order(red, "sail to Far");
    trial.week();
    assert_eq!(u32::from(trial.post(red).at.column), 1 + points);
    assert_told!(trial, red, ArmyEvent::AtSea(_));
    trial.refuses(red, "forage", "It is at sea");
    trial.week();
    assert_eq!(
        (trial.at(red), trial.army(red).treasury),
        ("O2".into(), gold - 700)
    );
    assert_eq!(trial.holder("Far").as_deref(), Some("Red"));
    assert_eq!(trial.post(red).order, None);
}

#[test]
fn only_a_friendly_port_and_the_fare_put_an_army_to_sea() {
    let (mut trial, red, blue) = strait("Inland");
    trial.refuses(red, "sail Far", "March to Quay (B2) first");
    trial.refuses(blue, "sail Quay", "Your side has none");
    trial.refuses(blue, "march Quay", "Open water bars the way");
    trial.step().deploy(red, "Quay").unwrap();
    trial.refuses(red, "sail P1", "not on a coast");
    trial.refuses(red, "sail K2", "open water");
    trial.refuses(red, "march K2", "open water");
    trial.war.armies[red].treasury = 699;
    trial.refuses(red, "sail Far", "costs 700 gp, and the army has 699");
}

#[test]
fn a_march_that_only_the_sea_allows_goes_by_the_port() {
    let (mut trial, red, _) = strait("Inland");
    trial.order(red, "march P1");
    trial.weeks(3);
    assert_eq!(trial.at(red), "P1");
    assert_told!(trial, red, ArmyEvent::TookShip(_));
}

#[test]
fn an_army_that_lands_into_a_battle_has_disorder_on_every_unit() {
    for (waits, disorder) in [(false, 1), (true, 0)] {
        let (mut trial, red, blue) = strait("Quay");
        trial.in_threads();
        trial.order(red, "sail Far");
        trial.weeks(if waits { 2 } else { 1 });
        trial.order(blue, "march Far");
        trial.week();
        assert!(trial.war.battle_of(red).is_some());
        assert!(
            trial
                .army(red)
                .units
                .iter()
                .all(|unit| unit.disorder == disorder)
        );
        assert!(trial.army(blue).units.iter().all(|unit| unit.disorder == 0));
    }
}

#[test]
fn an_army_at_sea_outlasts_a_map_edit_and_without_an_order_makes_for_the_shore() {
    let (mut trial, red, _) = strait("Quay");
    trial.order(red, "sail Far");
    trial.week();
    let at = trial.at(red);
    trial.step().map_changed(false);
    assert_eq!(trial.at(red), at);
    trial.order(red, "cancel");
    trial.week();
    assert_told!(trial, red, ArmyEvent::Landed(_));
}

#[test]
fn a_follower_pays_its_own_fare_or_stays_behind() {
    let (mut trial, red, _) = strait("Quay");
    let [rich, poor] = ["Quay"; 2].map(|at| trial.raise("Red", at));
    (
        trial.war.armies[rich].treasury,
        trial.war.armies[poor].treasury,
    ) = (700, 699);
    trial.order(red, "sail Far");
    for follower in [rich, poor] {
        trial.order_on(follower, "march", red);
    }
    trial.weeks(2);
    assert_eq!([trial.at(rich), trial.at(poor)], ["O2", "B2"]);
    assert_eq!(trial.army(rich).treasury, 0);
    assert_told!(trial, poor, ArmyEvent::HeldInPort(_));
}

#[test]
fn enemies_pass_each_other_at_sea() {
    let (mut trial, red, blue) = strait("Quay");
    let held = PlaceEdit {
        holder: Some("Blue".into()),
        ..PlaceEdit::default()
    };
    trial.step().edit_place("Far", &held).unwrap();
    trial.step().deploy(blue, "Far").unwrap();
    trial.order(red, "sail Far");
    trial.order(blue, "sail B1");
    assert!((0..2).all(|_| trial.week().battles.is_empty()));
    assert_eq!([trial.at(red), trial.at(blue)], ["O2", "B1"]);
}

#[test]
fn an_army_without_a_player_crosses_to_an_enemy_shore() {
    let (mut trial, red, blue) = strait("Quay");
    trial.step().deploy(blue, "E3").unwrap();
    trial.war.armies[blue].supplies = 1000;
    let army = &mut trial.war.armies[red];
    (army.player, army.objective) = (
        None,
        Some(Objective::parse("reach a strategic location").unwrap()),
    );
    // It has the fare, and nothing to spend on recruits.
    (army.treasury, army.stipend) = (700, 0);
    trial.weeks(2);
    assert_eq!(trial.holder("Far").as_deref(), Some("Red"));
}
