//! Stipends, pay and levies.

use super::{Trial, lone};
use tercio_ids::PieceId;
use tercio_rules::army::{Recipe, raise};
use tercio_rules::book::{Rulebook, STANDARD_TEXT};

fn recruit(trial: &mut Trial, id: PieceId, troops: &str) -> Result<(), String> {
    let recruited = trial.step_as(id).recruit(id, troops);
    recruited.map(drop).map_err(|refusal| refusal.0)
}

#[test]
fn a_stipend_is_the_starting_funds_or_ten_thousand() {
    let stipends = [3_000, 13_000].map(|funds| {
        let recipe = Recipe {
            funds: Some(funds),
            ..Recipe::default()
        };
        let raised = raise(Rulebook::standard(), &recipe, &mut super::Loaded::default());
        raised.unwrap().army.stipend
    });
    assert_eq!(stipends, [10_000, 13_000]);
}

#[test]
fn an_unpaid_army_recruits_nobody_however_it_splits_and_merges_until_it_has_paid() {
    let (mut trial, red) = lone("Westburg");
    let solvent = trial.raise("Red", "Westburg");
    trial.war.armies[solvent].commander.renown = 1;
    let army = &mut trial.war.armies[red];
    (army.stipend, army.treasury) = (5_000, 2_000);
    trial.weeks(4);
    assert_eq!(trial.army(red).treasury, 0);
    trial.war.armies[red].treasury = 9_000;
    let part = trial.split(red, "2 heavy infantry");
    assert_eq!(trial.army(red).stipend + trial.army(part).stipend, 5_000);
    trial.order_on(red, "merge", solvent);
    trial.order_on(solvent, "merge", red);
    trial.week();
    for id in [part, solvent] {
        assert!(
            recruit(&mut trial, id, "light infantry")
                .unwrap_err()
                .contains("unpaid")
        );
    }
    trial.weeks(2);
    assert_eq!(recruit(&mut trial, solvent, "light infantry"), Ok(()));
}

#[test]
fn a_levy_is_counted_by_place_and_week_and_does_not_bind_a_gm() {
    for (place, levy) in [("Mill", 1), ("Westburg", 3)] {
        let (mut trial, red) = lone(place);
        let comrade = trial.raise("Red", place);
        assert_eq!(recruit(&mut trial, red, "5 light infantry"), Ok(()));
        for _ in 0..2 {
            trial.week();
            let too_many = format!("{levy} light infantry, sappers");
            assert!(
                recruit(&mut trial, red, &too_many)
                    .unwrap_err()
                    .contains("a week")
            );
            trial.step().recruit(red, "4 light infantry").unwrap();
            assert_eq!(
                recruit(&mut trial, red, &format!("{levy} light infantry")),
                Ok(())
            );
            let refusal = recruit(&mut trial, comrade, "light infantry").unwrap_err();
            assert!(refusal.contains("no more this week"), "{refusal}");
        }
    }
}

#[test]
fn an_army_without_a_player_gets_what_is_left_of_the_levy() {
    let (mut trial, red) = lone("Westburg");
    trial.week();
    let unplayed = trial.raise_with("Red", "Westburg", "light infantry");
    trial.war.armies[unplayed].player = None;
    let recruits = |trial: &Trial| {
        trial
            .army(unplayed)
            .troops()
            .iter()
            .map(|troop| troop.count)
            .sum::<u32>()
            - 1
    };
    recruit(&mut trial, red, "2 light infantry").unwrap();
    trial.week();
    assert_eq!(recruits(&trial), 1);
    trial.war.armies[unplayed].unpaid = true;
    trial.order(unplayed, "rest");
    trial.week();
    assert_eq!(recruits(&trial), 1);
}

#[test]
fn a_detachment_carries_off_nothing_of_what_a_looted_settlement_pays() {
    let (mut trial, red) = lone("Tollen");
    trial.war.armies[red].stipend = 0;
    trial.week();
    let part = trial.split(red, "3 heavy infantry, heavy cavalry");
    trial.order(part, "loot");
    trial.week();
    assert_eq!([red, part].map(|id| trial.war.board().income(id)), [0, 0]);
}

#[test]
fn house_rules_without_the_newer_numbers_have_the_standard_ones() {
    let keys = [
        "small_enemy_percent",
        "least_stipend",
        "minor_levy",
        "major_levy",
    ];
    let standard = Rulebook::standard();
    let is_kept = |line: &&str| !keys.iter().any(|key| line.starts_with(key));
    let file = STANDARD_TEXT
        .lines()
        .filter(is_kept)
        .collect::<Vec<_>>()
        .join("\n");
    assert_eq!(
        file.lines().count() + keys.len(),
        STANDARD_TEXT.lines().count()
    );
    let (book, text) = standard.amended(STANDARD_TEXT, &file).unwrap();
    assert_eq!(book, **standard);
    let change = "only_changes = true\n[campaign.upkeep]\nminor_levy = 2";
    let upkeep = book.amended(&text, change).unwrap().0.campaign.upkeep;
    assert_eq!((upkeep.minor_levy, upkeep.major_levy), (2, 3));

    let mut stored = serde_json::to_value(&**standard).unwrap();
    for table in ["march", "upkeep"] {
        let numbers = stored["campaign"][table].as_object_mut().unwrap();
        numbers.retain(|key, _| !keys.contains(&key.as_str()));
    }
    let stored = Rulebook::read_stored(stored).unwrap();
    assert_eq!(stored.campaign, standard.campaign);
}
