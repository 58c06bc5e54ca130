//! A scenario: a whole war's set-up as one file.

mod factions;
mod mistakes;
mod read;
mod stage;
#[cfg(test)]
mod tests;
mod write;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub(crate) use self::factions::faction_name;
pub use self::factions::{ArmySetup, FactionSetup};
pub use self::read::ScenarioFile;
use tercio_rules::map::PlaceKind;

/// Room for the largest map, the longest house rules and the most armies.
pub const MAX_SCENARIO_BYTES: u32 = 1024 * 1024;

/// A scenario that comes with the bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum ReadyWar {
    Sample,
    Short,
    Large,
}

impl ReadyWar {
    pub fn text(self) -> &'static str {
        match self {
            Self::Sample => include_str!("../../../../data/sample.toml"),
            Self::Short => include_str!("../../../../data/scenarios/short.toml"),
            Self::Large => include_str!("../../../../data/scenarios/large.toml"),
        }
    }
}

/// All of a file but its house rules. `docs/scenarios.md` explains each key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Scenario {
    name: Option<String>,
    about: Option<String>,
    fog: Option<bool>,
    start_date: Option<String>,
    last_turn: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hold: Vec<String>,
    victory: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    alliances: Vec<Vec<String>>,
    map: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    factions: Vec<FactionSetup>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<PlaceSetup>,
}

/// A place whose defences are not those of its kind or, with no map, any place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlaceSetup {
    name: String,
    kind: Option<PlaceKind>,
    walls: Option<u32>,
    stores: Option<u32>,
    garrison: Option<bool>,
}

/// The values of `victory`, which are named as `/campaign victory` names them.
const LAST_STANDING: &str = "last standing";
const MOST_PLACES: &str = "most places";
const HOLD_PLACES: &str = "hold places";
const NO_VICTORY: &str = "none";
