//! Lists of troops, assets and orders are refused in words, or an army can be raised from them.
#![no_main]

use tercio::dice::Generator;
use tercio::rules::army::{self, Recipe};
use tercio::rules::book::Rulebook;
use tercio::rules::orders;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = Rulebook::standard();
    let (troops, rest) = text.split_once('\0').unwrap_or((text, text));
    let recipe = Recipe {
        troops: army::parse_troops(rules, troops).ok(),
        assets: army::parse_assets(rules, rest).unwrap_or_default(),
        speciality: army::parse_speciality(rules, rest).ok(),
        funds: Some(army::MAX_GOLD),
        ..Recipe::default()
    };
    for troop in recipe.troops.iter().flatten() {
        if troop.count <= army::MAX_UNITS {
            assert_eq!(
                army::parse_troops(rules, &troop.label(rules)).ok(),
                Some(vec![troop.clone()])
            );
        }
    }
    if let Err(error) = army::raise(rules, &recipe, &mut Generator::seeded(1)) {
        assert!(error.to_string().len() < 1000);
    }
    for dice in [None, Some(troops)] {
        match orders::parse_allotments(dice, Some(rest), 4) {
            Ok(allotments) => assert!(allotments.len() <= 4),
            Err(error) => assert!(error.to_string().len() < 1000),
        }
    }
});
