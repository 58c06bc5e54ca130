//! Whether an army's Supplies will last through an order.

use super::upkeep::ration;
use super::{Board, Itinerary, Verb};
use tercio_ids::PieceId;

impl Board<'_> {
    /// The first turn in which an army would go hungry on its way, or in the first weeks at its
    /// goal. A week's warning is enough to change the order of an army that stays where it is.
    pub fn first_hungry_turn(self, id: PieceId, verb: Verb, itinerary: &Itinerary) -> Option<u32> {
        let (army, post) = (self.army(id), self.post(id));
        let weeks_at_goal = match verb {
            Verb::Forage | Verb::Loot => 0,
            _ if itinerary.halts.is_empty() => 2,
            Verb::March | Verb::Merge => 0,
            _ => 1,
        };
        let goal = itinerary.halts.last().unwrap_or(&post.at);
        let camps = itinerary
            .halts
            .iter()
            .chain(std::iter::repeat_n(goal, weeks_at_goal));
        let mut supplies = army.supplies;
        for (turn, camp) in (self.turn()..).zip(camps) {
            let place = self.place(*camp);
            if place.is_some_and(|place| self.is_quarters(post.faction, place)) {
                continue;
            }
            match supplies.checked_sub(ration(army.supply_cost(self.rules), turn)) {
                Some(left) => supplies = left,
                None => return Some(turn),
            }
        }
        None
    }
}
