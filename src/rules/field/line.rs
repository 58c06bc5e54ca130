//! The line of battle, and the reserve behind it.

use std::cmp::Reverse;

use itertools::Itertools;

use super::combatant::Combatant;
use crate::book::{BattleNumbers, Stat};
use crate::percent_of;

/// Fills each army's line with its strongest units, and leaves the rest in reserve. The parts of a
/// split army share one line.
pub(super) fn draw_up(numbers: &BattleNumbers, armies: &mut [Combatant]) {
    let families = (0..armies.len()).into_group_map_by(|part| {
        let army = &armies[*part];
        (army.family, army.side, army.is_standing())
    });
    for parts in families.into_values() {
        let leadership = parts
            .iter()
            .map(|part| armies[*part].stat(Stat::Leadership));
        let room = leadership.max().unwrap_or(0).max(1) as usize;
        let units = parts
            .iter()
            .flat_map(|part| (0..armies[*part].battalions.len()).map(|unit| (*part, unit)));
        let strongest_first = units.sorted_by_key(|(part, unit)| {
            let unit = &armies[*part].battalions[*unit];
            Reverse((unit.shock.max(unit.skirmish), unit.shock + unit.skirmish))
        });
        for (part, unit) in strongest_first.take(room) {
            armies[part].line.push(unit);
        }
    }
    for army in armies {
        army.hold_back_reserve(numbers.reserve_percent);
    }
}

impl Combatant<'_> {
    pub(super) fn reserve(&self) -> Vec<usize> {
        let units = 0..self.battalions.len();
        units.filter(|unit| !self.line.contains(unit)).collect()
    }

    /// A unit in reserve adds only its share, with or without an order, and earns nothing for a stance.
    fn hold_back_reserve(&mut self, percent: u32) {
        let (mut shock, mut skirmish) = (0, 0);
        for unit in self.reserve() {
            let unit = &mut self.battalions[unit];
            shock += unit.shock;
            skirmish += unit.skirmish;
            unit.shock = percent_of(unit.shock, percent);
            unit.skirmish = percent_of(unit.skirmish, percent);
            unit.stance_dice = [0; 3];
        }
        for (stat, sum) in [(Stat::Shock, shock), (Stat::Skirmish, skirmish)] {
            self.state.stats[stat as usize] -= (sum - percent_of(sum, percent)) as i32;
        }
    }
}
