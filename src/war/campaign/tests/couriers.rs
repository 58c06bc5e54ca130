//! How long a letter takes, who reads it on the way, and how many turns the replay keeps.

use super::*;
use crate::{Address, LetterPart};

/// Red writes to Blue, 11 hexes along the road, and a Green army stands at `watcher`.
fn letter_past(watcher: &str, d6: u32) -> (Trial, [PieceId; 3]) {
    let mut trial = Trial::new();
    trial.war.settings.edit().couriers = true;
    let armies = [("Red", "A2"), ("Blue", "L2"), ("Green", watcher)]
        .map(|(faction, at)| trial.raise(faction, at));
    let to = Address::Faction(trial.post(armies[1]).faction);
    let envelope = trial.view_of(armies[0]).envelope(None, to).unwrap();
    trial
        .step_as(armies[0])
        .send_letter(envelope, "Yield")
        .unwrap();
    trial.load(6, d6);
    (trial, armies)
}

fn parts(trial: &Trial, armies: [PieceId; 3]) -> [Option<LetterPart>; 3] {
    armies.map(|army| trial.view_of(army).letters().next().map(|known| known.part))
}

#[test]
fn an_enemy_in_sight_of_the_way_reads_a_letter_on_a_one() {
    for (d6, read) in [(1, Some(LetterPart::Intercepted)), (2, None)] {
        let (mut trial, armies) = letter_past("F3", d6);
        assert_eq!(parts(&trial, armies), [Some(LetterPart::Sent), None, None]);
        trial.week();
        assert_eq!(
            parts(&trial, armies),
            [Some(LetterPart::Sent), Some(LetterPart::Received), read]
        );
        for army in armies {
            assert!(
                trial
                    .view_of(army)
                    .letters()
                    .all(|known| known.interceptions.is_empty())
            );
        }
    }
}

#[test]
fn a_courier_covers_twelve_hexes_a_week_and_passes_each_army_once() {
    let mut trial = Trial::with_no_map();
    let map = format!("{}\nmajor Westburg A1\nmajor Eastburg Z1", ". ".repeat(26));
    *trial.war.map.edit() = Some(map.parse().unwrap());
    trial.step().map_changed(true);
    trial.war.settings.edit().couriers = true;
    let armies = [("Red", "A1"), ("Blue", "Z1"), ("Green", "M1")]
        .map(|(faction, at)| trial.raise(faction, at));
    let [red, blue, _] = armies.map(|army| trial.post(army).faction);
    trial.place("Westburg").holder = Some(red);
    trial.place("Eastburg").holder = Some(blue);
    let envelope = trial
        .view_of(armies[0])
        .envelope(None, Address::Faction(blue))
        .unwrap();
    let id = trial
        .step_as(armies[0])
        .send_letter(envelope, "Yield")
        .unwrap();
    assert_eq!(trial.view_of(armies[0]).letter(id).unwrap().due, Some(4));
    trial.week();
    trial.load(6, 1);
    trial.week();
    assert_eq!(parts(&trial, armies), [Some(LetterPart::Sent), None, None]);
    trial.week();
    assert_eq!(trial.view_of(armies[1]).letter(id).unwrap().week, 4);
}

#[test]
fn a_long_war_keeps_every_second_turn_for_its_replay() {
    let (mut trial, _) = lone("Mill");
    trial
        .step()
        .set_victory(tercio_rules::campaign::Victory::ByTheGm)
        .unwrap();
    trial.weeks(104);
    assert_eq!(trial.war.sketches.len(), 104);
    trial.week();
    assert!(trial.war.sketches.keys().copied().eq((1..=105).step_by(2)));
}
