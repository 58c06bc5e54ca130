use super::lone;
use crate::{Overture, Ruling, Which};
use tercio_rules::army::Objective;
use tercio_rules::campaign::{
    Adjustment, ArmyEvent, FactionEvent, ParleyObstacle, Relation, TurnOrder, Verb, Victory,
};

#[test]
fn a_hex_yields_one_forage_roll_and_half_for_a_month_after() {
    let (mut trial, red) = lone("Westburg");
    let twin = trial.raise("Red", "Westburg");
    let found = |trial: &mut super::Trial| {
        let before = trial.army(red).supplies + trial.army(twin).supplies;
        for id in [red, twin] {
            trial.order(id, "forage");
        }
        trial.week();
        trial.army(red).supplies + trial.army(twin).supplies - before
    };
    assert_eq!([found(&mut trial), found(&mut trial)], [21, 10]);
    for id in [red, twin] {
        trial.order(id, "rest");
    }
    trial.weeks(4);
    assert_eq!(found(&mut trial), 21);
}

#[test]
fn rest_heals_and_recruits_only_in_quarters() {
    for (at, health, supplies) in [("Mill", 34, 25), ("C2", 30, 22)] {
        let (mut trial, red) = lone(at);
        trial.war.armies[red].health = 30;
        trial.week();
        assert_eq!(
            (trial.army(red).health, trial.army(red).supplies),
            (health, supplies)
        );
        assert_eq!(
            trial.step_as(red).recruit(red, "light infantry").is_ok(),
            at == "Mill"
        );
    }
}

#[test]
fn hunger_costs_morale_and_health_and_morale_then_settles() {
    let (mut trial, red) = lone("C2");
    trial.war.armies[red].supplies = 2;
    trial.weeks(2);
    assert_eq!(
        (
            trial.army(red).supplies,
            trial.army(red).health,
            trial.morale(red)
        ),
        (0, 38, 8)
    );
    trial.order(red, "forage");
    trial.week();
    assert_eq!(trial.morale(red), 9);
}

#[test]
fn disease_is_twice_as_likely_in_a_marsh() {
    for (at, health) in [("C2", 46), ("C3", 40)] {
        let (mut trial, red) = lone(at);
        trial.load(12, 2);
        trial.week();
        assert_eq!(trial.army(red).health, health);
    }
}

#[test]
fn a_month_brings_the_stipend_and_the_cost_or_goes_unpaid() {
    let (mut trial, red) = lone("C2");
    let army = &mut trial.war.armies[red];
    (army.stipend, army.treasury, army.supplies) = (5_000, 3_000, 100);
    assert_eq!(trial.war.board().weeks_of_pay(red), Some(8));
    trial.weeks(7);
    assert_eq!((trial.army(red).treasury, trial.morale(red)), (500, 10));
    trial.week();
    assert_eq!(
        (
            trial.army(red).treasury,
            trial.army(red).health,
            trial.morale(red)
        ),
        (0, 42, 8)
    );
}

#[test]
fn a_settlement_taken_pays_its_captor_until_it_is_looted_or_lost() {
    let (mut trial, red) = lone("I2");
    trial.order(red, "loot Tollen");
    trial.week();
    assert_eq!(
        (
            trial.holder("Tollen").unwrap().as_str(),
            trial.war.board().income(red)
        ),
        ("Red", 50_500)
    );
    trial.week();
    assert_eq!(
        (trial.army(red).treasury, trial.war.board().income(red)),
        (44_500, 50_000)
    );
    trial.refuses(red, "loot", "until turn 15");
    trial.step().deploy(red, "A2").unwrap();
    trial.raise("Blue", "Tollen");
    trial.week();
    assert_eq!(trial.army(red).stipend, 50_000);
}

#[test]
fn harassing_costs_the_loser_the_margin() {
    let (mut trial, red) = lone("C2");
    let blue = trial.raise_with("Blue", "E2", "4 heavy infantry");
    trial.order_on(red, "harass", blue);
    trial.weeks(2);
    assert_eq!(trial.at(red), "D2");
    assert_eq!(
        (trial.army(blue).health, trial.army(blue).supplies),
        (32 - 3, 25 - 4 - 7)
    );
}

#[test]
fn a_parley_wins_a_truce_that_only_the_other_player_may_refuse() {
    for refuses in [false, true] {
        let (mut trial, red) = lone("C2");
        let blue = trial.raise("Blue", "D2");
        let factions = [red, blue].map(|id| trial.post(id).faction);
        trial.war.armies[red].commander.renown = 1;
        trial.order_on(red, "parley", blue);
        trial.week();
        let war_on = |to| Overture {
            any_length: false,
            secret: None,
            from: None,
            to,
            stance: Relation::War,
        };
        assert!(trial.step_as(red).propose(war_on(factions[1])).is_err());
        if refuses {
            trial.step_as(blue).propose(war_on(factions[0])).unwrap();
        }
        let hostile = [(); 3].map(|()| {
            (
                trial.war.campaign.are_hostile(factions[0], factions[1]),
                trial.week(),
            )
                .0
        });
        assert_eq!(hostile, [refuses, refuses, true]);
    }
}

#[test]
fn an_envoy_goes_only_to_an_adjacent_army_and_once_a_month_for_a_faction() {
    let (mut trial, red) = lone("C2");
    let comrade = trial.raise("Red", "C2");
    let (near, far) = (trial.raise("Blue", "D2"), trial.raise("Blue", "E2"));
    let parley = |trial: &super::Trial, id| format!("parley {}", trial.army(id).name);
    trial.refuses(red, &parley(&trial, far), "adjacent");
    let menu = trial.war.board().menu(red, 25);
    let envoys = menu.iter().filter(|order| order.verb == Verb::Parley);
    assert_eq!(
        envoys.map(TurnOrder::army).collect::<Vec<_>>(),
        [Some(near)]
    );
    trial.order_on(red, "parley", near);
    trial.order_on(comrade, "parley", near);
    trial.week();
    assert_told!(trial, red, ArmyEvent::SentEnvoy { truce: false, .. });
    assert_told!(
        trial,
        comrade,
        ArmyEvent::NoParley(ParleyObstacle::AlreadyHeard)
    );
    trial.weeks(2);
    trial.refuses(comrade, &parley(&trial, near), "until turn 5");
    trial.week();
    trial.order_on(red, "parley", near);
    trial.order(near, "march H2");
    trial.week();
    assert_told!(trial, red, ArmyEvent::NoParley(ParleyObstacle::EnemyGone));
}

#[test]
fn a_truce_won_from_an_army_without_a_player_is_for_its_faction_to_refuse() {
    let (mut trial, red) = lone("C2");
    let (unplayed, blue) = (trial.raise("Blue", "D2"), trial.raise("Blue", "K2"));
    trial.war.armies[unplayed].player = None;
    trial.war.armies[red].commander.renown = 1;
    trial.order(unplayed, "rest");
    trial.order_on(red, "parley", unplayed);
    trial.week();
    assert!(trial.war.campaign.course.pacts[0].refusable_by.is_some());
    assert_told!(trial, blue, ArmyEvent::Faction(event) if matches!(**event, FactionEvent::TruceWon { .. }));
    trial.week();
    assert_eq!(trial.war.campaign.course.pacts[0].refusable_by, None);
}

#[test]
fn the_parts_of_an_army_share_one_rest_and_one_week_on_the_walls() {
    let (mut trial, red) = lone("Westburg");
    let part = trial.split(red, "2 heavy infantry");
    trial.war.armies[red].health = 10;
    trial.war.armies[part].health = 6;
    trial.week();
    assert_eq!(trial.army(red).health + trial.army(part).health, 20);
    trial.order(red, "fortify");
    trial.order(part, "fortify");
    trial.week();
    assert_eq!(trial.place("Westburg").walls, 35);
}

#[test]
fn a_split_and_a_merge_keep_all_that_the_army_had() {
    let (mut trial, red) = lone("Westburg");
    let whole = trial.army(red).clone();
    trial.order(red, "split 2 light infantry, light cavalry");
    trial.week();
    let part = trial
        .war
        .armies
        .values()
        .find(|army| army.origin == Some(red))
        .unwrap()
        .id;
    assert_eq!(
        (
            trial.at(part).as_str(),
            trial.army(part).health,
            trial.army(red).health
        ),
        ("A2", 16, 30)
    );
    trial.order(part, "march C2");
    trial.week();
    trial.war.armies[part].supplies += 1;
    trial.order_on(part, "merge", red);
    trial.week();
    let army = trial.army(red);
    assert_eq!(
        (army.health, army.supplies, army.treasury, army.stipend),
        (whole.health, whole.supplies, whole.treasury, whole.stipend)
    );
    assert!(trial.war.armies.get(&part).is_none());
}

#[test]
fn a_free_text_order_waits_for_the_gm_and_holds_up_an_early_finish() {
    let (mut trial, red) = lone("Westburg");
    trial.order(red, "other dam the river");
    trial.week();
    let ids: Vec<_> = trial.war.board().posts().map(|(id, _)| id).collect();
    for id in ids {
        trial.step_as(id).set_ready(Which::Only, true).unwrap();
    }
    assert!(!trial.war.is_turn_complete());
    let ruling = Ruling {
        reopens: false,
        words: "It holds".into(),
        change: Adjustment {
            gold: -500,
            ..Adjustment::NONE
        },
    };
    assert!(trial.step_as(red).rule(red.into(), &ruling).is_err());
    assert_eq!(
        trial.step().rule(Which::Only, &ruling).unwrap().1,
        "dam the river"
    );
    assert_eq!(
        (trial.army(red).treasury, trial.war.is_turn_complete()),
        (42_000, true)
    );
}

#[test]
fn meeting_an_objective_gives_morale_and_a_new_one() {
    let (mut trial, red) = lone("I2");
    trial.war.armies[red].objective = Some(Objective::parse("besiege a minor settlement").unwrap());
    trial.order(red, "march Tollen");
    trial.week();
    assert_eq!(trial.morale(red), 11);
    assert_eq!(
        trial.army(red).objective,
        Objective::parse("reach a friendly army").ok()
    );
}

#[test]
fn events_raise_change_and_destroy_armies() {
    let month = |face| {
        let (mut trial, _) = lone("Westburg");
        let band = trial.raise_with("Red", "Mill", "light infantry");
        (
            trial.war.armies[band].player,
            trial.war.armies[band].stipend,
        ) = (None, 500);
        trial.order(band, "other wait");
        trial.load(17, face);
        trial.weeks(4);
        (
            trial.war.armies.len(),
            trial.war.armies.get(&band).map(|army| army.units.len()),
        )
    };
    assert_eq!(
        [1, 4, 17].map(month),
        [(4, Some(1)), (3, Some(3)), (2, None)]
    );
}

#[test]
fn each_victory_condition_ends_the_war() {
    let tollen = "J1".parse().unwrap();
    for (victory, weeks) in [
        (Victory::Hold(vec![tollen]), 2),
        (Victory::MostPlaces(3), 3),
    ] {
        let (mut trial, red) = lone("E2");
        trial.step().set_victory(victory).unwrap();
        trial.order(red, "march Tollen");
        trial.weeks(weeks);
        assert_eq!(
            trial
                .war
                .campaign
                .course
                .conclusion
                .as_ref()
                .unwrap()
                .winners,
            [trial.post(red).faction]
        );
        assert!(trial.step().advance_turn().is_err() && !trial.view_of(red).is_fogged());
    }
}

#[test]
fn a_faction_stands_while_its_beaten_player_may_come_back() {
    let (mut trial, red) = lone("C2");
    trial.week();
    trial.war.armies[red].health = 0;
    trial.weeks(2);
    assert!(!trial.war.campaign.is_over());
    trial.week();
    assert!(trial.war.campaign.is_over());
}

#[test]
fn hungry_armies_without_players_leave_land_that_cannot_feed_them_all() {
    let (mut trial, first) = lone("E2");
    let second = trial.raise("Red", "F2");
    for id in [first, second] {
        (trial.war.armies[id].player, trial.war.armies[id].supplies) = (None, 0);
    }
    let goal = |trial: &super::Trial| {
        let intent = trial.war.board().intent(first);
        assert_eq!(intent.verb, Verb::Forage);
        intent.goal
    };
    let hex = trial.post(first).at;
    trial.war.campaign.foraged.insert(hex, 1);
    assert_eq!(goal(&trial), None);
    trial.step().deploy(second, "E2").unwrap();
    let mill = trial.war.campaign.place_named("Mill");
    assert_eq!(goal(&trial), mill.map(tercio_rules::campaign::Goal::Hex));
}

#[test]
fn an_order_tells_two_armies_of_one_name_apart_by_their_factions() {
    let (mut trial, red) = lone("E2");
    let [blue, green] =
        [("Blue", "F2"), ("Green", "D2")].map(|(faction, at)| trial.raise(faction, at));
    for id in [blue, green] {
        trial.war.armies[id].name = "Guard".into();
    }
    trial.step().survey();
    trial.refuses(red, "harass Guard", "Guard (Blue)");
    trial.order(red, "harass Guard (Green)");
    assert_eq!(trial.post(red).order.as_ref().unwrap().army(), Some(green));
}

#[test]
fn the_first_step_of_a_war_from_version_1_takes_away_the_armies_of_a_second_side() {
    use tercio_store::table::Tables;
    let (mut trial, red) = lone("E2");
    let blue = trial.raise("Blue", "K2");
    trial.war.armies[blue].player = trial.army(red).player;
    trial.war.take_changes();
    let settings = serde_json::json!({"v": 1, "data": &*trial.war.settings}).to_string();
    trial.war.put("settings/0", Some(&settings)).unwrap();
    trial.step().finish(false, Default::default);
    assert!(trial.army(red).player.is_some() && trial.army(blue).player.is_none());
    assert!(!trial.war.has_unchecked_sides);
}
