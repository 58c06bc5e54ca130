//! Markets: the Supplies that a friendly settlement sells.

use super::{Adjustment, ArmyEvent, Board, BoardEditor};
use crate::army::Army;
use crate::book::Rulebook;
use crate::{WEEKS_PER_MONTH, scaled};
use tercio_ids::PieceId;

impl Army {
    /// The Supplies that the army lacks to have food for so many weeks.
    pub fn supplies_short_of(&self, rules: &Rulebook, weeks: u32) -> u32 {
        scaled(self.supply_cost(rules), weeks, WEEKS_PER_MONTH).saturating_sub(self.supplies)
    }
}

impl Board<'_> {
    /// The most that an army can buy where it stands, if it has the gold.
    pub fn supplies_on_sale(self, id: PieceId) -> u32 {
        if !self.is_quartered(self.post(id)) {
            return 0;
        }
        self.army(id)
            .supplies_short_of(self.rules, self.rules.campaign.upkeep.market_weeks)
    }
}

impl BoardEditor<'_> {
    /// The Supplies must be on sale, and the army must have the gold.
    pub fn buy_supplies(&mut self, id: PieceId, count: u32) {
        let change = Adjustment {
            gold: -i64::from(count) * i64::from(self.rules.campaign.upkeep.supply_gp),
            ..Adjustment::supplies(count.into())
        };
        self.befall(id, ArmyEvent::BoughtSupplies, change);
    }
}
