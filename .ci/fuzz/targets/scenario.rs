//! A scenario is refused in words, or it is a war that plays a turn and whose own scenario begins
//! a war in turn. The files in `data/scenarios` make good seeds.
#![no_main]

use tercio::dice::Generator;
use tercio::war::{Actor, Result, ScenarioFile, Settings, Step, War};

/// Returns the war as a scenario, after one turn.
fn play(text: &str) -> Result<String> {
    let file = ScenarioFile::read(text)?;
    let (mut war, mut dice) = (War::default(), Generator::seeded(1));
    let mut step = Step::new(&mut war, &Actor::timer(), &mut dice, Default::default());
    step.start_campaign("Fuzz".into(), true, &Settings::default());
    step.stage_scenario(&file)?;
    drop(step.advance_turn());
    Ok(step.view().scenario().unwrap())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match play(text) {
        Ok(written) => drop(play(&written).unwrap()),
        Err(refusal) => assert!(refusal.0.lines().count() < 200),
    }
});
