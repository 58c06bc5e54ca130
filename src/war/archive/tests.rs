//! The checks on an import must pass whatever play can reach.

use jiff::Timestamp;

use super::*;
use crate::{Actor, Settings};
use tercio_dice::Generator;

fn take_step<T>(war: &mut War, dice: &mut Generator, act: impl FnOnce(&mut Step) -> T) -> T {
    let mut step = Step::new(war, &Actor::timer(), dice, Timestamp::UNIX_EPOCH);
    let done = act(&mut step);
    step.finish(false, Default::default);
    done
}

#[test]
fn every_turn_of_the_sample_war_comes_through_a_file_unchanged() {
    for seed in 0..4 {
        let (mut war, mut dice) = (War::default(), Generator::seeded(seed));
        take_step(&mut war, &mut dice, |step| {
            step.start_campaign("Sample".into(), true, &Settings::default());
            step.stage_scenario(
                &crate::ScenarioFile::read(crate::ReadyWar::Sample.text()).unwrap(),
            )
            .unwrap();
        });
        while take_step(&mut war, &mut dice, |step| step.advance_turn().is_ok()) {
            let export = war
                .clone()
                .export(Vec::new(), Timestamp::UNIX_EPOCH, MAX_EXPORT_BYTES);
            let file = export.unwrap().finish().unwrap();
            let (mut moved, import) = (
                War::default(),
                UnpackedImport::read(&file.bytes).unwrap().check().unwrap(),
            );
            take_step(&mut moved, &mut dice, |step| step.import(import).unwrap());
            // The log was left behind.
            moved.campaign_info.edit().entry = war.campaign_info.entry;
            itertools::assert_equal(moved.records(is_game), war.records(is_game));
        }
    }
}
