//! The rulebook: every table and house number, read from `data/` or from a war's house rules.

mod check;
mod complete;
mod entries;
mod house;
mod terrain;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

pub(crate) use check::ranges;
pub use check::{Problem, formula_within, require, within};
pub use entries::{
    Arm, Effect, Entry, Mishap, Moment, Named, Rows, Soldier, Stance, Stat, find, offered,
};

pub use house::{MAX_FILE_BYTES, Mistake, RuleDifference};
pub use house::{explain, line_of, span_of, untangle};

use crate::campaign::CampaignRules;
use crate::field::{TableNumbers, WadingNumbers};
use crate::map::MapRules;
use crate::mass::MassRules;
use tercio_dice::Formula;

/// The standard rules as one commented document.
pub const STANDARD_TEXT: &str = concat!(
    include_str!("../../../data/armies.toml"),
    "\n",
    include_str!("../../../data/battle.toml"),
    "\n",
    include_str!("../../../data/mass.toml"),
    "\n",
    include_str!("../../../data/map.toml"),
    "\n",
    include_str!("../../../data/campaign.toml"),
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rulebook {
    pub raising: Raising,
    pub soldiers: Rows<Soldier>,
    pub specialists: Rows<Entry>,
    pub specialities: Rows<Entry>,
    pub assets: Rows<Entry>,
    pub battle: BattleNumbers,
    pub mass: MassRules,
    pub map: MapRules,
    pub campaign: CampaignRules,
}

impl Rulebook {
    pub fn standard() -> &'static Arc<Self> {
        static STANDARD: LazyLock<Arc<Rulebook>> =
            LazyLock::new(|| Arc::new(toml::from_str(STANDARD_TEXT).expect("data/ is valid")));
        &STANDARD
    }

    /// Refuses any number that would break the rules' arithmetic or make them run for ever.
    pub fn validate(&self) -> Result<(), Problem> {
        check::armies(self)?;
        check::battle(&self.battle, &self.specialities)?;
        self.battle.table.validate()?;
        self.battle.wading.validate()?;
        self.mass.validate()?;
        self.map.validate()?;
        self.campaign.validate(self)?;
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raising {
    pub base_leadership: i32,
    pub base_morale: i32,
    pub base_mobility: i32,
    pub renown: Formula,
    pub funds: Formula,
    pub supplies: Formula,
    pub ability: Formula,
    /// Pairs of a least score and its modifier.
    pub modifiers: Vec<(i32, i32)>,
    pub least_mobility: i32,
    pub soldiers_per_health: u32,
    pub band: u32,
    pub morale_headroom: i32,
    pub rest_health: Formula,
    pub rest_morale: i32,
    pub balanced: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleNumbers {
    pub max_disorder: u32,
    pub reserve_percent: u32,
    pub skirmish_dice_per_fire: u32,
    pub stance_dice: u32,
    pub made_for_dice: u32,
    pub temperament_percent: u32,
    pub notice_ambush: i32,
    pub skirmish_hits_on: u32,
    pub shock_hits_on: u32,
    pub pursuit_hits_on: u32,
    pub skirmish_hits_per_disorder: u32,
    pub blunted_percent: u32,
    pub blunted_by_walls_percent: u32,
    pub winner_damage_percent: u32,
    pub break_from_round: u32,
    pub break_dice: u32,
    pub break_health_parts: u32,
    pub weary_from_round: u32,
    pub nightfall_after_round: u32,
    pub pursuit_dice_per_move: u32,
    pub withdrawal_damage_percent: u32,
    pub withdrawal_least_percent: u32,
    pub worthy_enemy_percent: u32,
    pub victory_renown: i32,
    pub victory_morale: i32,
    pub defeat_renown: i32,
    pub defeat_morale: i32,
    pub plunder_percent: u32,
    /// By the key of a speciality.
    pub temperaments: Rows<Stance>,
    pub table: TableNumbers,
    pub wading: WadingNumbers,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_rules_are_valid_and_whole() {
        let rules = Rulebook::standard();
        assert_eq!(rules.validate(), Ok(()));
        let tables = [&rules.specialists, &rules.specialities, &rules.assets];
        assert_eq!(rules.soldiers.len(), 7);
        assert_eq!(tables.map(Rows::len), [8, 12, 12]);
    }
}
