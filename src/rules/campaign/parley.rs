//! Parleys: with a settlement for its gates, and with an army for a truce.

use itertools::Itertools;

use super::news::Throw;
use super::week::{Orders, told_to};
use super::{Board, Holding, Pact, Siege, Stance, Theatre, Verb};
use crate::rules::book::Effect;
use crate::rules::map::Hex;
use crate::rules::{Id, percent_of};

impl Board<'_> {
    /// What a parley must reach for a place to open its gates.
    pub fn parley_target(self, place: &Holding) -> u32 {
        let numbers = &self.rules.campaign.orders;
        numbers.parley_target + percent_of(place.walls, numbers.parley_walls_percent)
    }
}

impl Theatre<'_> {
    fn parley_throw(&mut self, id: Id, banes: u32) -> Throw {
        let army = &self.armies[id];
        let boons = army.bonus(self.rules, Effect::ParleyBoons) - banes as i32;
        Throw::new(&self.rules.campaign.orders.parley, self.dice)
            .plus("Renown", army.commander.renown)
            .boons(boons, self.dice)
    }

    /// Calls on a besieged settlement to open its gates. The armies in it march out freely.
    pub(super) fn summon(&mut self, hex: Hex, id: Id) {
        let place = &self.campaign.places[hex];
        let (target, name, siege) = (
            self.board().parley_target(place),
            place.name.clone(),
            place.siege.clone().unwrap_or_default(),
        );
        if siege.next_parley > self.campaign.turn() {
            return self.tell(id, format!("{name} would not hear another parley yet"));
        }
        let throw = self.parley_throw(id, siege.failed_parleys);
        let opens = throw.total >= target.into();
        self.tell(
            id,
            format!(
                "Parleyed with {name}, {throw} against {target}: the gates {}",
                if opens { "open" } else { "stay shut" }
            ),
        );
        if opens {
            self.board()
                .sheltered_at(hex)
                .collect_vec()
                .into_iter()
                .for_each(|inside| self.fall_back(inside));
            return self.capture(hex, id, "opens its gates to");
        }
        let next_parley = self.campaign.turn() + self.rules.campaign.orders.parley_weeks;
        self.campaign.places[hex].siege = Some(Siege {
            next_parley,
            failed_parleys: siege.failed_parleys + 1,
            ..siege
        });
    }

    pub(super) fn parley_with_armies(&mut self, orders: &Orders) {
        if self
            .campaign
            .course
            .pacts
            .iter()
            .any(|pact| pact.refusable_by.is_some())
        {
            self.campaign
                .course
                .edit()
                .pacts
                .iter_mut()
                .for_each(|pact| pact.refusable_by = None);
        }
        for (id, enemy) in
            told_to(orders, Verb::Parley).filter_map(|(id, order)| Some((id, order.army()?)))
        {
            let between =
                [id, enemy].map(|army| self.campaign.posts.get(&army).map(|post| post.faction));
            let [Some(own), Some(theirs)] = between else {
                continue;
            };
            if !self.campaign.are_hostile(own, theirs) {
                continue;
            }
            let (offer, answer) = (self.parley_throw(id, 0), self.parley_throw(enemy, 0));
            let wins = offer.total > answer.total;
            let upshot = if wins { "a truce" } else { "no truce" };
            self.tell(
                id,
                format!(
                    "Parleyed with {}, {offer} against {}: {upshot}",
                    self.armies[enemy].name, answer.total
                ),
            );
            self.tell(
                enemy,
                format!(
                    "Heard an envoy of {}, {answer} against {}: {upshot}",
                    self.board().faction_name(own),
                    offer.total
                ),
            );
            if wins {
                let stance =
                    Stance::Truce(self.campaign.turn() + self.rules.campaign.orders.truce_weeks);
                self.seal(Pact {
                    between: [own, theirs],
                    stance,
                    refusable_by: self.armies[enemy].player,
                });
            }
        }
    }
}
