//! The ground that a campaign gives its battles.

use super::{Trial, lone};
use tercio_rules::book::Stance;
use tercio_rules::field::{Ground, Side};

fn ground_of_the_battle(trial: &Trial) -> Ground {
    let battle = trial.war.battles.values().next().unwrap();
    battle.fight.field().unwrap().ground
}

#[test]
fn a_meeting_is_fought_on_its_hex_and_earthworks_come_first() {
    for (at, order, favoured) in [
        ("F1", "rest", (Side::Defender, Stance::Fire)),
        ("F2", "rest", (Side::Attacker, Stance::Charge)),
        ("F2", "fortify", (Side::Defender, Stance::Hold)),
    ] {
        let (mut trial, red) = lone(at);
        trial.in_threads();
        trial.order(red, order);
        let blue = trial.raise("Blue", "G2");
        trial.order(blue, &format!("march {at}"));
        trial.week();
        assert_eq!(
            ground_of_the_battle(&trial).favours(trial.war.rules()),
            Some(favoured),
            "{at}"
        );
    }
}
