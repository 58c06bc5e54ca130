use jiff::Timestamp;

use crate::dice::Generator;
use crate::war::{Actor, Settings, Step, War};

#[test]
fn the_sample_war_plays_to_its_end() {
    let (mut war, mut dice) = (War::default(), Generator::seeded(1));
    let mut step = Step::new(
        &mut war,
        &Actor::default(),
        &mut dice,
        Timestamp::UNIX_EPOCH,
    );
    step.start_campaign("Sample".into(), true, &Settings::default());
    step.stage_sample().unwrap();
    while step.advance_turn().is_ok() {}
    assert!(war.campaign.is_over());
}
