//! A file is refused in words, or it is a war that can be played on, and whose own export can be
//! imported in turn. `tests/fixtures/v1/war.json` makes a good seed.
#![no_main]

use tercio::dice::Generator;
use tercio::war::{Actor, LogEntry, MAX_EXPORT_BYTES, Step, UnpackedImport, War};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let import = match UnpackedImport::read(bytes).and_then(UnpackedImport::check) {
        Ok(import) => import,
        Err(refusal) => return assert!(refusal.0.chars().count() < 1000),
    };
    let (mut war, mut dice, now) = (War::default(), Generator::seeded(1), import.exported);
    let mut step = Step::new(&mut war, &Actor::timer(), &mut dice, now);
    step.import(import).unwrap();
    let mut log = Vec::new();
    while !step.imported_log.is_empty() {
        log.extend(step.imported_log.next_page());
    }
    log.extend(step.finish(false, Default::default).1);
    let mut file = war.clone().export(Vec::new(), now, MAX_EXPORT_BYTES).unwrap();
    for stored in log.iter().rev() {
        file.add_older(LogEntry::decode(stored).unwrap());
    }
    let packed = file.finish();
    UnpackedImport::read(&packed.unwrap().bytes).unwrap().check().unwrap();

    let mut step = Step::new(&mut war, &Actor::timer(), &mut dice, now);
    let battles: Vec<_> = step.view().battles().map(|battle| battle.id).collect();
    // The bot rolls a refused step back, so play ends at the first.
    if battles.into_iter().all(|id| step.next_round(id, 2).is_ok()) {
        drop(step.advance_turn());
    }
});
