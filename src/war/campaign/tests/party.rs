//! The party's travel, what it hears, and how long its deeds wait.

use super::{Trial, lone};
use tercio_rules::campaign::{Clarity, HookKind, Talk};
use tercio_rules::mass::Deed;

impl Trial {
    fn party_at(&self) -> String {
        self.war.campaign.party.as_ref().unwrap().at.to_string()
    }
}

#[test]
fn the_party_travels_fourteen_points_a_week_and_starts_no_battle() {
    let (mut trial, _) = lone("E2");
    trial.step().create_party("Rats", "Westburg", None).unwrap();
    trial.step().move_party("Eastburg").unwrap();
    assert!(trial.week().battles.is_empty());
    assert_eq!(trial.party_at(), "H2");
    trial.weeks(2);
    assert_eq!(trial.party_at(), "L2");
    assert!(trial.step().move_party("L4").is_err());
}

#[test]
fn the_party_joins_an_army_goes_with_it_and_outlives_it() {
    let (mut trial, red) = lone("C2");
    let name = trial.army(red).name.clone();
    trial.step().create_party("Rats", "Westburg", None).unwrap();
    trial.step().move_party(&name).unwrap();
    trial.week();
    trial.order(red, "march F2");
    trial.week();
    assert_eq!(trial.party_at(), "F2");
    trial.war.armies[red].health = 0;
    trial.week();
    assert_eq!(trial.party_at(), "F2");
    assert_eq!(trial.war.campaign.party.as_ref().unwrap().travel, None);
}

#[test]
fn rumours_are_older_and_vaguer_with_distance() {
    let (mut trial, _) = lone("C2");
    trial.raise("Red", "F2");
    trial.step().create_party("Rats", "Westburg", None).unwrap();
    let rumours = trial.step().view().preparation().unwrap().rumours;
    let mut heard: Vec<_> = rumours
        .iter()
        .map(|one| (one.weeks_old, one.clarity, one.bearing))
        .collect();
    heard.sort();
    assert_eq!(
        heard,
        [
            (1, Clarity::Clear, "east"),
            (2, Clarity::Vague, "east"),
            (4, Clarity::Faint, "east")
        ]
    );
}

#[test]
fn word_of_a_distant_siege_takes_weeks_to_arrive() {
    let (mut trial, red) = lone("K2");
    trial.step().create_party("Rats", "Westburg", None).unwrap();
    trial.order(red, "besiege Eastburg");
    let has_heard = |trial: &mut Trial| {
        trial.week();
        let step = trial.step();
        let rumours = step.view().known_party().unwrap().unwrap().rumours;
        rumours
            .iter()
            .any(|rumour| matches!(rumour.talk, Talk::Event(_)))
    };
    let weeks: Vec<_> = (0..5).map(|_| has_heard(&mut trial)).collect();
    assert_eq!((&weeks[..3], weeks[4]), (&[false; 3][..], true));
}

#[test]
fn unpaid_troops_are_a_hook_only_while_they_are_unpaid() {
    let (mut trial, red) = lone("C2");
    trial.step().create_party("Rats", "Westburg", None).unwrap();
    for is_unpaid in [false, true] {
        trial.war.armies[red].unpaid = is_unpaid;
        let hooks = trial.step().view().preparation().unwrap().hooks;
        assert_eq!(hooks.len(), 3);
        assert_eq!(matches!(hooks[0].kind, HookKind::Unpaid(_)), is_unpaid);
    }
}

#[test]
fn a_deed_counts_in_a_battle_within_four_weeks() {
    for (weeks, counts) in [(3, true), (4, false)] {
        let mut trial = Trial::new();
        let (red, blue) = (trial.raise("Red", "E2"), trial.raise("Blue", "F2"));
        trial.step().deed_against(blue, Deed::Sleep).unwrap();
        trial.weeks(weeks);
        trial.order_on(red, "march", blue);
        assert_eq!(trial.week().battles[0].feats.len(), usize::from(counts));
    }
}
