//! How a war ends, and how its chronicle tells it.

use super::{Trial, lone};
use tercio_rules::campaign::{Pact, PublicEvent, Relation, Victory};

fn ally(trial: &mut Trial, names: [&str; 2]) {
    trial.step().edit_board(|editor| {
        let between = names.map(|name| editor.faction(name));
        editor.seal(Pact {
            between,
            stance: Relation::Alliance,
            refusable_by: None,
            secret: false,
        });
    });
}

fn winners(trial: &Trial) -> Vec<&str> {
    let conclusion = trial.war.campaign.course.conclusion.as_ref().unwrap();
    let name = |id| trial.war.board().faction_name(id);
    conclusion.winners.iter().copied().map(name).collect()
}

#[test]
fn allies_count_their_places_together() {
    for (allies, expected) in [
        (vec![], vec![]),
        (
            vec![["Blue", "Green"], ["Green", "Grey"], ["Blue", "Grey"]],
            vec!["Blue", "Green", "Grey"],
        ),
        (vec![["Red", "Green"]], vec!["Red", "Green"]),
        (vec![["Red", "Green"], ["Green", "Blue"]], vec!["Green"]),
    ] {
        let (mut trial, _) = lone("C2");
        trial.step().edit_board(|editor| {
            for (place, holder) in [("B1", "Green"), ("J1", "Grey")] {
                let holder = editor.faction(holder);
                editor.set_holder(place.parse().unwrap(), Some(holder));
            }
        });
        for pair in allies {
            ally(&mut trial, pair);
        }
        trial.step().set_victory(Victory::MostPlaces(1)).unwrap();
        trial.week();
        assert_eq!(winners(&trial), expected);
    }
}

#[test]
fn an_ally_with_no_army_or_place_shares_every_kind_of_victory() {
    let westburg = "A2".parse().unwrap();
    for victory in [
        Victory::Hold(vec![westburg]),
        Victory::LastStanding,
        Victory::ByTheGm,
    ] {
        let mut trial = Trial::new();
        trial.raise("Red", "C2");
        let blue = trial.raise("Blue", "K2");
        ally(&mut trial, ["Red", "Green"]);
        trial.week();
        trial.step().set_victory(victory).unwrap();
        (trial.war.armies[blue].health, trial.war.armies[blue].player) = (0, None);
        trial.week();
        if !trial.war.campaign.is_over() {
            trial.step().end_campaign(Some("Red")).unwrap();
        }
        assert_eq!(winners(&trial), ["Red", "Green"]);
    }
}

#[test]
fn battles_go_under_their_own_turn_and_a_repeated_name_is_numbered() {
    for is_overdue in [false, true] {
        let (mut trial, red) = lone("Mill");
        trial.in_threads();
        trial.step().set_victory(Victory::MostPlaces(3)).unwrap();
        let blue = trial.raise("Blue", "B2");
        for turn in 1..=3 {
            trial.order(blue, "march Mill");
            let meanwhile = trial.week().meanwhile;
            assert_eq!(meanwhile.len(), usize::from(turn > 1));
            if turn == 3 && is_overdue {
                assert_eq!(trial.week().turn, 3);
            } else {
                trial.win(red);
            }
        }
        assert!(trial.war.campaign.is_over());
        let chronicle = trial.view_of(red).chronicle().unwrap();
        let first_news = chronicle
            .annals
            .iter()
            .map(|(turn, annal)| match &annal.news[0] {
                PublicEvent::Battle { battle, .. } => (*turn, battle.1.as_str()),
                other => panic!("{other:?}"),
            });
        assert_eq!(
            first_news.collect::<Vec<_>>(),
            [
                (1, "Battle of Mill"),
                (2, "Second Battle of Mill"),
                (3, "Third Battle of Mill")
            ]
        );
        assert!(chronicle.maps.iter().all(|(turn, _)| *turn <= 3));
    }
}
