//! No order vanishes without its army being told why.

use super::{Trial, lone};
use tercio_ids::PieceId;
use tercio_rules::campaign::{
    ArmyEvent, FactionEvent, Lapse, Location, NamedId, OrderSummary, OrderTarget, PlaceRef,
    SiegeEnd, TurnOrder, Verb,
};
use tercio_rules::map::Map;

fn eastburg() -> PlaceRef {
    NamedId("L2".parse().unwrap(), "Eastburg".into())
}

/// Red besieges Eastburg, behind whose walls a Blue army stands.
fn shut_in() -> (Trial, PieceId, PieceId) {
    let (mut trial, red) = lone("Eastburg");
    let blue = trial.raise_with("Blue", "Eastburg", "4 heavy infantry, sappers");
    trial.order(blue, "fortify");
    trial.order(red, "besiege");
    trial.week();
    (trial, red, blue)
}

#[test]
fn a_sally_or_a_mine_finds_the_siege_lifted() {
    for order in ["sally", "sap"] {
        let (mut trial, red, blue) = shut_in();
        let hex = trial.post(red).at;
        trial.step().order_sally(hex, true).unwrap();
        trial.order(blue, order);
        trial.order(red, "march H2");
        trial.week();
        if order == "sally" {
            assert_eq!(trial.lapses(blue), [(Verb::Sally, Lapse::SiegeLifted)]);
        } else {
            assert_told!(trial, blue, ArmyEvent::NoSiegeToMine);
        }
        let cancelled = FactionEvent::SallyCancelled(eastburg(), SiegeEnd::Lifted);
        assert_told!(trial, blue, ArmyEvent::Faction(event) if **event == cancelled);
    }
}

#[test]
fn a_sally_waits_while_a_third_side_fights_the_besiegers() {
    let (mut trial, red, blue) = shut_in();
    trial.in_threads();
    let green = trial.raise("Green", "K2");
    trial.order(green, "march Eastburg");
    trial.order(blue, "sally");
    trial.week();
    trial.win(red);
    assert_told!(trial, blue, ArmyEvent::OrderNotCarriedOut(order, _) if order.0 == Verb::Sally);
    assert_eq!(trial.week().battles[0].name, "Sally from Eastburg");
}

#[test]
fn an_assault_that_a_sally_forestalls_is_told_so_and_stands() {
    let (mut trial, red, blue) = shut_in();
    trial.in_threads();
    trial.order(red, "assault");
    trial.order(blue, "sally");
    trial.week();
    trial.win(red);
    let assault = OrderSummary(
        Verb::Assault,
        OrderTarget::At(Location::Place(eastburg())),
        Default::default(),
    );
    let lost = ArmyEvent::OrderNotCarriedOut(assault.into(), Lapse::WeekLostToBattle);
    assert!(trial.diary(red).contains(&lost));
    assert_eq!(trial.post(red).order, Some(TurnOrder::here(Verb::Assault)));
}

#[test]
fn gates_that_open_end_the_orders_on_both_sides_of_them() {
    let (mut trial, red, blue) = shut_in();
    let comrade = trial.raise("Red", "Eastburg");
    trial.place("Eastburg").walls = 0;
    trial.order(red, "parley");
    trial.order(comrade, "assault");
    trial.week();
    assert_eq!(
        trial.lapses(comrade),
        [(Verb::Assault, Lapse::PlaceTaken(eastburg()))]
    );
    assert_eq!(
        trial.lapses(blue),
        [(Verb::Fortify, Lapse::GatesOpened(eastburg()))]
    );
}

#[test]
fn a_truce_that_may_be_refused_leaves_the_besiegers_their_order_until_it_holds() {
    let (mut trial, red, blue) = shut_in();
    trial.war.armies[blue].commander.renown = 1;
    trial.order_on(blue, "parley", red);
    trial.week();
    assert!(trial.post(red).order.is_some());
    trial.week();
    assert!(matches!(trial.lapses(red)[..], [(Verb::Besiege, _)]));
}

#[test]
fn a_merge_keeps_the_seniors_order_and_names_the_juniors() {
    let (mut trial, red) = lone("Westburg");
    let part = trial.split(red, "light cavalry");
    trial.order(red, "march K2");
    trial.order_on(part, "merge", red);
    trial.week();
    assert!(trial.war.armies.get(&part).is_none());
    assert_eq!(trial.post(red).order.as_ref().unwrap().verb, Verb::March);

    let (mut trial, red) = lone("Westburg");
    let part = trial.split(red, "light cavalry");
    trial.order(part, "forage");
    trial.order_on(red, "merge", part);
    trial.week();
    assert_told!(trial, red, ArmyEvent::TookIn { lapsed: Some(order), .. } if order.0 == Verb::Forage);
}

#[test]
fn a_march_on_an_army_that_has_gone_ends_with_the_cause() {
    let (mut trial, red) = lone("C2");
    let blue = trial.raise("Blue", "E2");
    trial.step().deploy(blue, "L2").unwrap();
    trial.order_on(red, "march", blue);
    trial.weeks(2);
    assert_eq!(trial.lapses(red), [(Verb::March, Lapse::TargetNotFound)]);
}

#[test]
fn a_defeat_ends_the_weeks_order_and_a_sealed_one_only_if_it_makes_no_sense() {
    for (sealed, stands) in [
        (None, false),
        (Some(Verb::Forage), true),
        (Some(Verb::Assault), false),
    ] {
        let (mut trial, red) = lone("Eastburg");
        trial.in_threads();
        let blue = trial.raise("Blue", "K2");
        trial.order(red, "besiege");
        trial.order(blue, "march Eastburg");
        trial.week();
        if let Some(verb) = sealed {
            let post = &mut trial.war.campaign.posts[red];
            (post.order, post.ordered) = (Some(TurnOrder::here(verb)), true);
        }
        trial.win(blue);
        assert_eq!(trial.post(red).order.is_some(), stands);
        assert_eq!(trial.lapses(red).is_empty(), stands);
    }
}

#[test]
fn a_change_of_map_tells_the_armies_whose_orders_it_ends() {
    let flooded = super::MAP.replace("3   s   s", "3   s   w");
    let razed = super::MAP.replace("major Eastburg L2", "");
    for (map, is_new) in [
        (flooded.as_str(), false),
        (&razed, false),
        (super::MAP, true),
    ] {
        let (mut trial, red) = lone("B3");
        trial.order(red, "besiege Eastburg");
        let parsed: Map = map.parse().unwrap();
        trial.step().set_map(parsed, is_new, true).unwrap();
        assert_eq!(trial.post(red).order, None);
        if is_new {
            assert_told!(trial, red, ArmyEvent::OrderLostWithMap);
        } else if map == flooded {
            assert_told!(trial, red, ArmyEvent::OrderLapsed(_, Lapse::NoLand));
        } else {
            assert_told!(trial, red, ArmyEvent::OrderLapsed(_, Lapse::Refused(cause)) if matches!(**cause, tercio_rules::campaign::OrderError::NoWalls(_)));
        }
    }
}
