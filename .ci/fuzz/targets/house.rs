//! A file of house rules is refused in words, or armies can be raised under it.
#![no_main]

use tercio::dice::Generator;
use tercio::rules::army::{self, Recipe};
use tercio::rules::book::{Rulebook, STANDARD_TEXT};

libfuzzer_sys::fuzz_target!(|changes: &str| {
    let (standard, file) = (
        Rulebook::standard(),
        format!("only_changes = true\n{changes}"),
    );
    match standard.amended(STANDARD_TEXT, &file) {
        Ok((rules, text)) => {
            assert_eq!(rules.amended(&text, &text).unwrap().0, rules);
            if let Err(error) = army::raise(&rules, &Recipe::default(), &mut Generator::seeded(1)) {
                assert!(error.to_string().len() < 2000);
            }
        }
        Err(mistake) => assert!(mistake.to_string().len() < 2000),
    }
});
