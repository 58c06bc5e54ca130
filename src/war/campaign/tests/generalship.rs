//! Holding, the ways to march, markets, wagons, a GM's objectives and the seasons.

use super::{Trial, lone};
use crate::{ArmyEdit, Result, SettingsEdit, TypedOrder};
use tercio_ids::PieceId;
use tercio_rules::army::Objective;
use tercio_rules::campaign::{ArmyEvent, Contact, Goal, Season, Verb, read_start_date};

const HORSE: &str = "2 light cavalry";

fn march(target: &str) -> TypedOrder {
    TypedOrder::new(Verb::March, Some(target.into()))
}

impl Trial {
    fn march_with(&mut self, army: PieceId, target: &str, friend: PieceId) {
        let with = Some(self.army(friend).name.clone());
        self.step()
            .give_typed_order(
                army,
                &TypedOrder {
                    with,
                    ..march(target)
                },
            )
            .unwrap();
    }

    fn set_objective(&mut self, army: PieceId, typed: &str) -> Result<()> {
        let edit = ArmyEdit {
            objective: Some(typed.into()),
            ..ArmyEdit::default()
        };
        let mut step = self.step();
        step.edit_army(army, &edit)?;
        step.muster();
        Ok(())
    }

    fn start_on(&mut self, date: &str) {
        let edit = SettingsEdit {
            start_date: Some(date.into()),
            ..SettingsEdit::default()
        };
        self.step().change_settings(&edit).unwrap();
    }
}

#[test]
fn an_army_without_a_player_holds_until_it_gets_another_order() {
    let (mut trial, red) = lone("H2");
    (trial.war.armies[red].player, trial.war.armies[red].supplies) = (None, 100);
    trial.order(red, "hold");
    trial.weeks(6);
    assert_eq!(trial.at(red), "H2");
    trial.order(red, "cancel");
    trial.week();
    assert_ne!(trial.at(red), "H2");
}

#[test]
fn an_army_that_is_driven_off_holds_its_new_ground() {
    let (mut trial, red) = lone("E2");
    trial.war.armies[red].player = None;
    trial.order(red, "hold E2");
    let blue = trial.raise("Blue", "F2");
    trial.in_threads();
    trial.order(blue, "march E2");
    trial.week();
    trial.win(blue);
    let refuge = trial.at(red);
    trial.weeks(2);
    assert!(refuge != "E2" && trial.at(red) == refuge);
}

#[test]
fn a_march_passes_each_stop_once_and_in_order() {
    let (mut trial, red) = lone("E2");
    trial.order(red, "march F2");
    let order = TypedOrder {
        via: Some("c2, Westburg".into()),
        ..march("F2")
    };
    trial.step().give_typed_order(red, &order).unwrap();
    let halts = [(); 4].map(|()| (trial.week(), trial.at(red)).1);
    assert_eq!(halts, ["A2", "E2", "F2", "F2"]);
    assert_eq!(trial.post(red).order, None);
}

#[test]
fn a_way_to_march_needs_a_march_and_dry_stops() {
    let (mut trial, red) = lone("E2");
    let refusals = [
        (TypedOrder::new(Verb::Rest, None), "C2", "takes it nowhere"),
        (march("F2"), "A4", "Open water bars the way to A4"),
        (march("F2"), "Atlantis", "no place called"),
        (march("F2"), "A2, B2, C2, D2, C2, B2", "5 stops"),
    ];
    for (order, via, cause) in refusals {
        let order = TypedOrder {
            via: Some(via.into()),
            ..order
        };
        let refusal = trial.step().give_typed_order(red, &order).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn one_order_marches_two_armies_of_a_player_at_the_slower_ones_pace() {
    let (mut trial, foot) = lone("A2");
    let horse = trial.raise_with("Red", "A2", HORSE);
    trial.war.armies[horse].player = trial.army(foot).player;
    trial.march_with(foot, "K2", horse);
    for halt in ["E2", "I2", "K2"] {
        trial.week();
        assert_eq!([trial.at(foot), trial.at(horse)], [halt; 2]);
    }
}

#[test]
fn an_army_waits_for_its_companion_but_cannot_slow_another_players() {
    let (mut trial, foot) = lone("A2");
    let horse = trial.raise_with("Red", "A2", HORSE);
    trial.march_with(foot, "K2", horse);
    trial.week();
    assert_eq!(trial.at(foot), "A2");
    assert_told!(trial, foot, ArmyEvent::WaitedFor(_));
    trial.order(horse, "march K2");
    trial.week();
    assert_eq!([trial.at(foot), trial.at(horse)], ["E2", "J2"]);
}

#[test]
fn companions_from_two_sides_fall_on_the_enemy_together() {
    let (mut trial, far) = lone("A2");
    let (near, blue) = (trial.raise("Red", "H2"), trial.raise("Blue", "G2"));
    trial.in_threads();
    trial.march_with(far, "G2", near);
    let joining = trial.war.board().menu(near, 1).pop();
    trial.step().give_order(near, joining).unwrap();
    trial.week();
    assert_eq!([trial.at(far), trial.at(near)], ["E2", "H2"]);
    trial.week();
    assert_eq!(
        trial.war.battle_of(blue).unwrap().fight.members().count(),
        3
    );
}

#[test]
fn companions_harass_one_enemy_from_two_sides() {
    let (mut trial, west) = lone("D2");
    let (east, blue) = (trial.raise("Red", "H2"), trial.raise("Blue", "F2"));
    trial.war.armies[east].player = trial.army(west).player;
    let order = TypedOrder {
        with: Some(trial.army(east).name.clone()),
        ..TypedOrder::new(Verb::Harass, Some(trial.army(blue).name.clone()))
    };
    trial.step().give_typed_order(west, &order).unwrap();
    trial.week();
    assert_eq!([trial.at(west), trial.at(east)], ["E2", "G2"]);
}

#[test]
fn a_comrade_without_a_player_comes_along_when_it_is_asked() {
    let (mut trial, foot) = lone("C2");
    let horse = trial.raise_with("Red", "C2", HORSE);
    (
        trial.war.armies[horse].player,
        trial.war.armies[horse].treasury,
    ) = (None, 0);
    trial.march_with(foot, "K2", horse);
    trial.week();
    assert_eq!([trial.at(foot), trial.at(horse)], ["G2"; 2]);
}

#[test]
fn an_army_halts_short_of_an_enemy_that_it_sees_but_not_of_an_ambush() {
    for (stance, end, battles) in [("rest", "D2", 0), ("ambush", "E2", 1)] {
        let (mut trial, red) = lone("B2");
        let blue = trial.raise("Blue", "E2");
        trial.in_threads();
        trial.order(blue, stance);
        let order = TypedOrder {
            contact: Some(Contact::Halt),
            ..march("K2")
        };
        trial.step().give_typed_order(red, &order).unwrap();
        assert_eq!(trial.week().battles.len(), battles);
        assert_eq!(trial.at(red), end);
        assert!(trial.post(red).order.is_some());
    }
}

#[test]
fn a_settlement_sells_supplies_for_up_to_eight_weeks() {
    let (mut trial, red) = lone("A2");
    let gold = trial.army(red).treasury;
    assert!(
        trial
            .step()
            .buy_supplies(red, Some(6))
            .unwrap_err()
            .0
            .contains("can buy 5 more")
    );
    assert_eq!(trial.step().buy_supplies(red, None), Ok((red, 5)));
    assert_eq!(
        (trial.army(red).supplies, trial.army(red).treasury),
        (30, gold - 500)
    );
    (
        trial.war.armies[red].supplies,
        trial.war.armies[red].treasury,
    ) = (0, 250);
    assert!(
        trial
            .step()
            .buy_supplies(red, Some(3))
            .unwrap_err()
            .0
            .contains("buy 2")
    );
    trial.step().deploy(red, "Tollen").unwrap();
    assert!(
        trial
            .step()
            .buy_supplies(red, Some(1))
            .unwrap_err()
            .0
            .contains("only a friendly")
    );
}

#[test]
fn gold_goes_to_any_known_army_and_supplies_to_one_in_the_hex() {
    let (mut trial, red) = lone("A2");
    let others = [("Red", "A2"), ("Red", "F2"), ("Blue", "B2"), ("Blue", "K2")];
    let others = others.map(|(faction, at)| trial.raise(faction, at));
    let [beside, far, seen, unseen] = others.map(|id| trial.army(id).name.clone());
    let mut send =
        |to: &str, gold, supplies| trial.step_as(red).send(red, to, gold, supplies).map(drop);
    assert_eq!(
        [send(&beside, 0, 5), send(&far, 100, 0), send(&seen, 100, 0)],
        [Ok(()), Ok(()), Ok(())]
    );
    assert!(send(&far, 0, 1).unwrap_err().0.contains("same hex"));
    assert!(
        send(&beside, 0, 21)
            .unwrap_err()
            .0
            .contains("has 20 Supplies")
    );
    assert!(
        send(&unseen, 1, 0)
            .unwrap_err()
            .0
            .contains("on your side or in sight")
    );
    assert_eq!(
        trial.army(others[1]).treasury,
        trial.army(red).treasury + 300
    );
    assert_eq!(trial.army(others[0]).supplies, 30);
    assert_told!(trial, others[2], ArmyEvent::Received(_));
}

#[test]
fn an_army_that_joins_a_war_under_way_sends_nothing_in_its_first_turn() {
    let (mut trial, red) = lone("A2");
    trial.week();
    let (newcomer, name) = (trial.raise("Red", "A2"), trial.army(red).name.clone());
    let send = |trial: &mut Trial| {
        trial
            .step_as(newcomer)
            .send(newcomer, &name, 100, 0)
            .is_ok()
    };
    assert!(!send(&mut trial));
    trial.week();
    assert!(send(&mut trial));
}

#[test]
fn a_written_objective_and_none_both_last() {
    let (mut trial, red) = lone("E2");
    let words = "Raid the baggage of the enemy army at dawn";
    for (typed, kept) in [
        (words, Some(Objective::Written(words.into()))),
        ("None", None),
    ] {
        trial.set_objective(red, typed).unwrap();
        trial.weeks(2);
        assert_eq!(
            (&trial.army(red).objective, &trial.post(red).mission),
            (&kept, &None)
        );
    }
}

#[test]
fn an_army_without_a_player_makes_for_the_place_that_a_gm_names() {
    let (mut trial, red) = lone("H2");
    (trial.war.armies[red].player, trial.war.armies[red].treasury) = (None, 0);
    trial.set_objective(red, "Fortify mill").unwrap();
    let mill = trial.war.campaign.place_named("Mill").map(Goal::Hex);
    assert_eq!(trial.war.board().intent(red).goal, mill);
    assert!(
        trial
            .set_objective(red, "besiege Westburg")
            .unwrap_err()
            .0
            .contains("not an enemy's")
    );
}

#[test]
fn a_battle_before_the_walls_does_not_meet_an_objective_to_besiege_them() {
    let mut trial = Trial::new();
    let (red, _) = (trial.raise("Red", "K2"), trial.raise("Blue", "L2"));
    trial.set_objective(red, "besiege Eastburg").unwrap();
    trial.in_threads();
    trial.order(red, "besiege Eastburg");
    trial.week();
    trial.win(red);
    assert!(!trial.post(red).mission.as_ref().unwrap().met);
}

#[test]
fn a_start_date_is_read_unless_it_is_ambiguous() {
    for typed in [
        "1631-09-01",
        " 1631/9/1",
        "1 September 1631",
        "1 sep 1631",
        "September 1, 1631",
    ] {
        assert_eq!(
            read_start_date(typed),
            Some(jiff::civil::date(1631, 9, 1)),
            "{typed}"
        );
    }
    for typed in ["1/9/1631", "01-09-31", "1631-02-30", "1631", "autumn", ""] {
        assert_eq!(read_start_date(typed), None, "{typed}");
    }
}

#[test]
fn winter_slows_marches_halves_forage_and_brings_disease() {
    let week_from = |date: &str| {
        let (mut trial, marcher) = lone("A2");
        let forager = trial.raise("Red", "C2");
        trial.start_on(date);
        trial.order(marcher, "march K2");
        trial.order(forager, "forage");
        trial.load(12, 2);
        trial.week();
        let diary = &trial.war.campaign.diaries[forager];
        let is_ill = diary
            .iter()
            .any(|line| matches!(line.event, ArmyEvent::Disease(_)));
        (trial.at(marcher), diary[0].change.supplies, is_ill)
    };
    assert_eq!(week_from("1631-11-30"), ("E2".into(), 21, false));
    assert_eq!(week_from("1631-12-01"), ("C2".into(), 10, true));
    assert_eq!(week_from("1632-02-29"), week_from("1631-12-01"));
    assert_eq!(week_from("1632-03-01"), week_from("none"));
}

#[test]
fn a_march_is_read_back_with_the_winter_that_it_will_meet() {
    let (mut trial, red) = lone("A2");
    trial.start_on("1631-11-24");
    let date = trial.war.board().date(2).unwrap();
    assert_eq!(
        (date.to_string().as_str(), date.season()),
        ("1 December 1631", Season::Winter)
    );
    trial.order(red, "march I2");
    let itinerary = trial
        .war
        .board()
        .itinerary(red, trial.post(red).order.as_ref().unwrap())
        .unwrap();
    let halts = [(); 3].map(|()| (trial.week(), trial.post(red).at).1);
    assert_eq!(itinerary.halts, halts);
}
