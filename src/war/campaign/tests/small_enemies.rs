//! An enemy with under a quarter of an army's Health does not cost it its week.

use super::{Trial, lone};
use tercio_ids::PieceId;
use tercio_rules::campaign::{ArmyEvent, Lapse, TurnOrder, Verb};

/// How the week's battles come to an end.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    ByPlan,
    InThread,
    Overdue,
}

const AT_ONCE: [Ending; 2] = [Ending::ByPlan, Ending::InThread];

fn picket(trial: &mut Trial, faction: &str, at: &str) -> PieceId {
    trial.raise_with(faction, at, "light infantry")
}

/// Plays a week, in which `army` wins every battle against a picket.
fn week(trial: &mut Trial, army: PieceId, ending: Ending) {
    trial.war.settings.edit().battles_by_plan = ending == Ending::ByPlan;
    trial.week();
    match ending {
        Ending::ByPlan => {}
        Ending::InThread => {
            while trial.war.battle_of(army).is_some() {
                trial.win(army);
            }
        }
        Ending::Overdue => drop(trial.week()),
    }
}

/// Red besieges Eastburg, whose walls stand at 28, and a picket is about to attack it.
fn siege_and_picket() -> (Trial, PieceId) {
    let (mut trial, red) = lone("Eastburg");
    trial.order(red, "besiege");
    trial.week();
    let blue = picket(&mut trial, "Blue", "K2");
    trial.order(blue, "march Eastburg");
    (trial, red)
}

#[test]
fn a_march_goes_as_far_as_it_would_have_through_any_number_of_pickets() {
    for ending in AT_ONCE {
        let (mut trial, red) = lone("C2");
        for (faction, hex) in [("Blue", "D2"), ("Green", "F2")] {
            picket(&mut trial, faction, hex);
        }
        trial.order(red, "march K2");
        week(&mut trial, red, ending);
        assert_eq!(trial.at(red), "G2", "{ending:?}");
        assert!(trial.war.past_fights.len() >= 2);
        assert_eq!(trial.post(red).interrupted, None);
        assert_eq!(trial.post(red).order.as_ref().unwrap().verb, Verb::March);
    }
}

#[test]
fn a_quarter_of_its_health_is_enough_to_stop_an_army() {
    for (health, halt) in [(11, "G2"), (12, "D2")] {
        let (mut trial, red) = lone("C2");
        trial.war.armies[red].max_health = 48;
        trial.war.armies[red].health = 48;
        let blue = trial.raise("Blue", "D2");
        trial.war.armies[blue].health = health;
        trial.order(red, "march K2");
        week(&mut trial, red, Ending::InThread);
        assert_eq!(trial.at(red), halt);
        assert_eq!(
            trial.diary(red).iter().any(|event| matches!(
                event,
                ArmyEvent::OrderNotCarriedOut(_, Lapse::WeekLostToBattle)
            )),
            health == 12
        );
    }
}

#[test]
fn a_siege_keeps_its_week() {
    for (ending, walls) in [
        (Ending::ByPlan, 26),
        (Ending::InThread, 26),
        (Ending::Overdue, 24),
    ] {
        let (mut trial, red) = siege_and_picket();
        week(&mut trial, red, ending);
        assert_eq!(trial.place("Eastburg").walls, walls, "{ending:?}");
    }
}

#[test]
fn an_assault_follows_the_battle_with_the_picket() {
    for ending in [Ending::ByPlan, Ending::InThread, Ending::Overdue] {
        let (mut trial, red) = siege_and_picket();
        trial.order(red, "assault");
        week(&mut trial, red, ending);
        let names = trial
            .war
            .past_fights
            .values()
            .map(|fight| fight.name.as_str());
        let names: Vec<_> = names.take(2).collect();
        assert_eq!(
            names,
            ["Battle of Eastburg", "Storm of Eastburg"],
            "{ending:?}"
        );
    }
}

#[test]
fn a_small_garrison_cannot_sally_a_siege_to_a_standstill() {
    for ending in AT_ONCE {
        let (mut trial, red) = lone("Eastburg");
        trial.order(red, "besiege");
        trial.week();
        trial.place("Eastburg").garrison.as_mut().unwrap().health = 8;
        let hex = trial.post(red).at;
        trial.step().order_sally(hex, true).unwrap();
        week(&mut trial, red, ending);
        let is_taken = trial.holder("Eastburg").unwrap() == "Red";
        assert!(
            is_taken || trial.place("Eastburg").walls == 26,
            "{ending:?}"
        );
    }
}

#[test]
fn forage_and_loot_are_carried_out_and_dated_to_their_own_week() {
    for ending in AT_ONCE {
        for order in ["forage", "loot"] {
            let (mut trial, red) = lone("Mill");
            let blue = picket(&mut trial, "Blue", "B2");
            trial.order(blue, "march Mill");
            trial.order(red, order);
            week(&mut trial, red, ending);
            let mut diary = trial.war.campaign.diaries[red].iter();
            let line = diary.find(|line| {
                matches!(
                    line.event,
                    ArmyEvent::Foraged { .. } | ArmyEvent::Looted { .. }
                )
            });
            assert_eq!(line.map(|line| line.week), Some(1), "{order} {ending:?}");
            assert_eq!(trial.war.campaign.turn(), 2);
        }
    }
}

#[test]
fn an_army_that_breaks_out_past_a_picket_marches_on() {
    for ending in AT_ONCE {
        let (mut trial, red) = lone("Westburg");
        let blue = picket(&mut trial, "Blue", "Westburg");
        trial.order(red, "fortify");
        trial.order(blue, "besiege");
        trial.week();
        trial.order(red, "march K2");
        week(&mut trial, red, ending);
        assert_eq!(trial.at(red), "E2", "{ending:?}");
    }
}

#[test]
fn an_order_sealed_during_the_battle_is_for_the_next_week() {
    let (mut trial, red) = siege_and_picket();
    trial.in_threads();
    trial.week();
    let next = TurnOrder::at(Verb::March, "H2".parse().unwrap());
    let post = &mut trial.war.campaign.posts[red];
    (post.order, post.ordered, post.ready) = (Some(next.clone()), true, true);
    trial.win(red);
    assert_eq!(
        (trial.place("Eastburg").walls, trial.at(red).as_str()),
        (26, "L2")
    );
    assert_eq!(
        (&trial.post(red).order, trial.post(red).ready),
        (&Some(next), true)
    );
}

#[test]
fn a_picket_does_not_starve_a_forager_or_leave_a_looter_unpaid() {
    for ending in AT_ONCE {
        let (mut trial, red) = lone("C2");
        trial.war.armies[red].supplies = 0;
        let blue = picket(&mut trial, "Blue", "D2");
        trial.order(blue, "march C2");
        trial.order(red, "forage");
        week(&mut trial, red, ending);
        let diary = &trial.war.campaign.diaries[red];
        let meals = diary
            .iter()
            .filter(|line| matches!(line.event, ArmyEvent::Rations | ArmyEvent::Hunger(_)));
        let meals: Vec<_> = meals
            .map(|line| (&line.event, line.change.supplies))
            .collect();
        assert_eq!(meals, [(&ArmyEvent::Rations, -3)], "{ending:?}");

        let (mut trial, red) = lone("Mill");
        trial.weeks(3);
        let army = &mut trial.war.armies[red];
        (army.stipend, army.treasury) = (7_000, 0);
        let blue = picket(&mut trial, "Blue", "B2");
        trial.order(blue, "march Mill");
        trial.order(red, "loot");
        week(&mut trial, red, ending);
        assert_eq!(
            (trial.army(red).treasury, trial.army(red).unpaid),
            (1_500, false)
        );
    }
}

#[test]
fn an_army_that_is_destroyed_in_a_running_battle_outlasts_another_army_s_resumed_week() {
    let (mut trial, red) = lone("C2");
    picket(&mut trial, "Blue", "D2");
    trial.order(red, "march E2");
    let comrades = [trial.raise("Red", "I2"), trial.raise("Red", "I2")];
    let enemy = trial.raise("Blue", "J2");
    trial.order(enemy, "march I2");
    trial.in_threads();
    trial.week();
    trial.war.armies[comrades[0]].health = 0;

    trial.win(red);
    assert_eq!(trial.at(red), "E2");
    assert!(trial.war.armies.get(&comrades[0]).is_some());
    assert_eq!(trial.week().overdue.len(), 1);
}
