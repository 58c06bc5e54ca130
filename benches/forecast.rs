//! The time of a field forecast, by the army on each side.

use std::hint::black_box;
use std::time::Instant;

use tercio::dice::Generator;
use tercio::rules::army::{Army, Recipe, parse_assets, parse_troops, raise};
use tercio::rules::book::Rulebook;
use tercio::rules::field::{FORECAST_BATTLES, FieldBattle, Ground, Side};

const CHECK: &str = "2 jaegers, 3 tercios, dragoons, gendarmes";
const PAIRS: [(&str, &str, &str); 5] = [
    ("2 units", "tercios, dragoons", "none"),
    ("7 units", CHECK, "none"),
    ("7 units, 3 assets", CHECK, "apothecary, beasts, archmage"),
    ("15 Light Infantry", "15 jaegers", "none"),
    (
        "40 units",
        "15 jaegers, 15 tercios, 5 dragoons, 5 gendarmes",
        "none",
    ),
];

fn army(id: u32, troops: &str, assets: &str) -> Army {
    let rules = Rulebook::standard();
    let recipe = Recipe {
        funds: Some(1_000_000),
        renown: Some(20),
        troops: parse_troops(rules, troops).ok(),
        assets: parse_assets(rules, assets).unwrap(),
        ..Recipe::default()
    };
    Army {
        id: tercio::ids::PieceId(id),
        ..raise(rules, &recipe, &mut Generator::seeded(id.into()))
            .unwrap()
            .army
    }
}

fn main() {
    for (name, troops, assets) in PAIRS {
        let armies = [1, 2].map(|id| army(id, troops, assets));
        let battle = FieldBattle::new(armies.iter().zip(Side::BOTH), 4, Ground::default());
        let (rules, mut dice) = (Rulebook::standard(), Generator::seeded(2));
        let time = |_| {
            let start = Instant::now();
            black_box(battle.forecast(rules, &armies, Some(None), FORECAST_BATTLES, &mut dice));
            start.elapsed()
        };
        println!("{name:<20} {:>10.1?}", (0..7).map(time).min().unwrap());
    }
}
