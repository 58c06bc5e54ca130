use super::{Trial, lone};
use tercio_ids::PieceId;
use tercio_rules::campaign::{
    Addend, ArmyEvent, Capture, Dispatch, FactionEvent, NamedId, PublicEvent,
};
use tercio_rules::field::{Outcome, Side};

fn besieging() -> (Trial, PieceId) {
    let (mut trial, red) = lone("Eastburg");
    trial.war.armies[red].supplies = 1_000;
    trial.order(red, "besiege");
    (trial, red)
}

#[test]
fn a_garrison_starves_once_its_stores_are_gone_and_gives_up_at_morale_0() {
    let (mut trial, red) = besieging();
    trial.load(4, 1);
    trial.weeks(8);
    let place = trial.place("Eastburg").clone();
    assert_eq!(
        (place.walls, place.stores, place.garrison.unwrap().health),
        (14, 0, 44)
    );
    trial.weeks(9);
    assert_eq!(trial.holder("Eastburg").unwrap(), "Blue");
    trial.week();
    assert_eq!(
        (
            trial.holder("Eastburg").unwrap().as_str(),
            trial.army(red).stipend
        ),
        ("Red", 52_000)
    );
    trial.weeks(5);
    assert!(trial.place("Eastburg").garrison.is_some());
}

#[test]
fn an_assault_faces_the_walls_and_takes_the_place_if_it_wins() {
    let (mut trial, red) = besieging();
    trial.war.settings.edit().battles_by_plan = false;
    trial.week();
    trial.order(red, "assault");
    let battle = trial.week().battles.remove(0);
    assert_eq!(
        (battle.name.as_str(), battle.ground.walls),
        ("Storm of Eastburg", [0, 28])
    );
    trial
        .step()
        .end_battle(battle.id, Some(Side::Attacker))
        .unwrap();
    assert_eq!(
        (
            trial.holder("Eastburg").unwrap().as_str(),
            trial.war.armies.len()
        ),
        ("Red", 2)
    );
}

#[test]
fn a_parley_is_heard_once_a_month_with_a_bane_for_each_failure() {
    let (mut trial, red) = besieging();
    trial.load(6, 3);
    trial.place("Eastburg").walls = 18;
    trial.load(20, 18);
    trial.order(red, "parley");
    trial.week();
    trial.refuses(red, "parley", "until turn 5");
    trial.weeks(3);
    trial.load(20, 20);
    trial.order(red, "parley");
    trial.week();
    assert_told!(trial, red, ArmyEvent::Summoned { throw, target: 19, opened: false, .. }
        if throw.added == [(Addend::Bane, -3)] && throw.total == 17);
}

#[test]
fn a_sally_that_wins_lifts_the_siege_and_one_that_loses_goes_back_in() {
    for (winner, is_besieged) in [(Side::Attacker, false), (Side::Defender, true)] {
        let (mut trial, red) = besieging();
        trial.war.settings.edit().battles_by_plan = false;
        trial.week();
        let hex = trial.post(red).at;
        assert!(trial.step_as(red).order_sally(hex, true).is_err());
        trial.step().order_sally(hex, true).unwrap();
        let battle = trial.week().battles[0].id;
        trial.step().end_battle(battle, Some(winner)).unwrap();
        let place = trial.place("Eastburg");
        assert_eq!(
            (place.siege.is_some(), place.garrison.is_some()),
            (is_besieged, true)
        );
    }
}

#[test]
fn a_relieving_army_fights_the_besieger() {
    let (mut trial, _) = besieging();
    let relief = trial.raise_with("Blue", "I2", "12 light infantry, 6 heavy cavalry");
    trial.week();
    trial.order(relief, "march Eastburg");
    assert_eq!(
        trial.week().battles[0].outcome,
        Some(Outcome::Victory(Side::Attacker))
    );
    assert!(trial.place("Eastburg").siege.is_none());
}

#[test]
fn an_army_that_fortifies_shelters_behind_the_walls_and_must_fight_its_way_out() {
    let (mut trial, red) = lone("I2");
    let blue = trial.raise_with("Blue", "Eastburg", "4 heavy infantry, sappers");
    trial.order(blue, "fortify");
    trial.order(red, "besiege Eastburg");
    assert!(trial.week().battles.is_empty());
    assert_eq!(
        (trial.place("Eastburg").walls, trial.army(blue).supplies),
        (35, 23)
    );
    trial.refuses(blue, "forage", "shut in");
    trial.order(blue, "sap");
    trial.week();
    assert_eq!(trial.army(red).health, 46 - 12);
    trial.order(blue, "march I2");
    assert_eq!(trial.week().battles[0].name, "Sally from Eastburg");
}

#[test]
fn walls_rise_to_double_at_most() {
    let (mut trial, red) = lone("Mill");
    trial.order(red, "fortify");
    trial.weeks(3);
    assert_eq!(trial.place("Mill").walls, 20);
}

#[test]
fn a_band_can_neither_besiege_nor_take_a_place() {
    let (mut trial, red) = lone("Tollen");
    trial.war.armies[red].health = 5;
    trial.refuses(red, "besiege Eastburg", "only a band");
    trial.order(red, "loot");
    trial.week();
    assert_eq!(
        (trial.holder("Tollen"), trial.army(red).treasury),
        (None, 44_500)
    );
}

#[test]
fn a_sally_joins_the_relief_and_goes_back_in_if_they_lose() {
    for by_army in [true, false] {
        let (mut trial, red) = besieging();
        trial.in_threads();
        let inside = trial.raise("Blue", "Eastburg");
        let relief = trial.raise("Blue", "J2");
        trial.order(inside, "fortify");
        trial.week();
        if by_army {
            trial.order(inside, "sally");
        } else {
            let hex = trial.post(red).at;
            trial.step().order_sally(hex, true).unwrap();
        }
        trial.order(relief, "march Eastburg");
        let battles = trial.week().battles;
        let [battle] = &battles[..] else {
            panic!("one battle")
        };
        let attackers = battle.armies_of(Side::Attacker);
        let names: Vec<_> = attackers.map(|army| army.name.as_str()).collect();
        assert!(names.contains(&"Garrison of Eastburg"));
        assert_eq!(names.len(), 2 + usize::from(by_army));
        trial.win(red);
        assert_eq!([trial.at(inside), trial.at(relief)], ["L2", "K2"]);
        let place = trial.place("Eastburg");
        assert!(place.garrison.is_some() && !place.siege.as_ref().unwrap().sally);
    }
}

#[test]
fn stepping_away_from_a_siege_buys_no_earlier_parley() {
    let (mut trial, red) = besieging();
    trial.order(red, "parley");
    trial.week();
    trial.order(red, "march K2");
    trial.week();
    trial.order(red, "besiege Eastburg");
    trial.week();
    trial.refuses(red, "parley", "until turn 5");
}

#[test]
fn a_capture_is_told_to_everyone_to_the_losing_faction_and_to_the_captor() {
    let (mut trial, red) = lone("Eastburg");
    trial.place("Eastburg").garrison = None;
    let (board, hex) = (trial.war.board(), trial.post(red).at);
    let (army, captor) = (
        board.army_ref(red),
        board.faction_ref(trial.post(red).faction),
    );
    let loser = trial.place("Eastburg").holder.unwrap();
    let report = trial.week().report;

    let place = NamedId(hex, "Eastburg".to_owned());
    let captured = PublicEvent::Captured(place.clone(), captor, Capture::Occupied);
    assert_eq!(report.public, [captured]);
    assert_eq!(report.factions, [(loser, FactionEvent::PlaceLost(place))]);
    let took = |line: &Dispatch| matches!(line.event, ArmyEvent::Took { .. });
    let told = report.armies.iter().filter(|(_, line)| took(line));
    assert!(told.map(|(army, _)| army).eq([&army]));
}

/// Red has sprung its one mine at Eastburg.
fn sapped() -> (Trial, PieceId) {
    let mut trial = Trial::new();
    let red = trial.raise_with("Red", "Eastburg", "6 heavy infantry, sappers");
    trial.raise("Blue", "L4");
    trial.war.armies[red].supplies = 1_000;
    trial.order(red, "sap");
    trial.week();
    trial.refuses(red, "sap", "no mine");
    (trial, red)
}

#[test]
fn a_refused_truce_gives_no_fresh_mines() {
    let (mut trial, red) = sapped();
    let blue = trial.raise("Blue", "K2");
    trial.war.armies[red].commander.renown = 5;
    trial.order_on(red, "parley", blue);
    trial.week();
    assert!(trial.place("Eastburg").siege.is_none());
    let besieger = trial.post(red).faction;
    trial.step_as(blue).refuse_truce(besieger).unwrap();
    trial.refuses(red, "sap", "no mine");
    trial.order(red, "besiege");
    trial.week();
    assert!(trial.place("Eastburg").siege.is_some());
    trial.refuses(red, "sap", "no mine");
}

#[test]
fn a_siege_has_fresh_mines_and_no_banes_only_after_a_month_away() {
    for (weeks_away, kept) in [(3, 1), (4, 0)] {
        let (mut trial, red) = sapped();
        trial.order(red, "parley");
        trial.week();
        trial.order(red, "march K2");
        trial.weeks(1 + weeks_away);
        trial.order(red, "besiege Eastburg");
        trial.week();
        let siege = trial.place("Eastburg").siege.clone().unwrap();
        assert_eq!((siege.mines, siege.failed_parleys), ([kept, 0], kept));
    }
}
