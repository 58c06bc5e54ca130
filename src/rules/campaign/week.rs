//! The course of a week, from the sealed orders to the battles that they bring about.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::objective::Deed;
use super::{Clash, Order, Theatre, Verb};
use crate::rules::map::Hex;
use crate::rules::{Id, WEEKS_PER_MONTH};

pub(super) type Orders = BTreeMap<Id, Order>;

/// The armies with one kind of order.
pub(super) fn told_to(orders: &Orders, verb: Verb) -> impl Iterator<Item = (Id, &Order)> {
    orders
        .iter()
        .filter(move |(_, order)| order.verb == verb)
        .map(|(id, order)| (*id, order))
}

impl Theatre<'_> {
    /// Resolves every order and the upkeep. Each battle returned is then to be opened, and
    /// [concluded](Self::conclude) once fought; [`Self::end_week`] need not wait for that.
    pub fn play_week(&mut self) -> Vec<Clash> {
        self.bury("melted away");
        self.note_contest();
        self.review_objectives();
        let orders = self.open_orders();
        self.take_up_positions(&orders);
        let arrivals = self.march(&orders);
        let mut clashes = self.meetings(&arrivals);
        let engaged: BTreeSet<Id> = clashes.iter().flat_map(Clash::armies).collect();
        let mut free = orders.clone();
        free.retain(|id, _| !engaged.contains(id));
        self.occupy(free.keys().copied());
        self.review_sieges(&free);
        self.merge(&free);
        free.retain(|id, _| self.campaign.posts.get(id).is_some());
        clashes.extend(self.sallies(&free, &engaged));

        let engaged: BTreeSet<Id> = clashes.iter().flat_map(Clash::armies).collect();
        free.retain(|id, _| {
            !engaged.contains(id)
                && !arrivals.contains_key(id)
                && self.campaign.posts[*id].route.is_empty()
        });
        self.harass(&free, &engaged);
        self.live_off_the_land(&free);
        self.press_sieges(&free);
        free.retain(|id, _| self.campaign.posts.get(id).is_some());
        self.parley_with_armies(&free);
        clashes.extend(self.assaults(&free, &clashes));
        self.split(&free);
        self.renew_orders(&free);

        self.upkeep();
        if self.campaign.turn().is_multiple_of(WEEKS_PER_MONTH) {
            self.pay();
            self.draw_event();
        }
        self.bury("melted away");
        self.give_up_starved_places();
        clashes
            .into_iter()
            .filter_map(|clash| self.draw_up(clash))
            .collect()
    }

    /// Turns the calendar.
    pub fn end_week(&mut self) {
        self.review_objectives();
        self.end_truces();
        self.lift_sieges();
        let (week, weeks) = (
            self.campaign.turn(),
            self.rules.campaign.orders.foraged_weeks,
        );
        self.campaign.foraged.retain(|last| last + weeks > week);
        self.campaign.course.edit().weeks_played += 1;
        self.survey();
    }

    /// Every army's order: the one that it was given, its captain's, or to rest.
    fn open_orders(&mut self) -> Orders {
        let mut orders = Orders::new();
        for id in self.ids() {
            let board = self.board();
            let order = board.intent(id);
            let (order, route) = match board
                .check(id, &order)
                .and_then(|()| board.route(id, &order))
            {
                Ok(route) => (order, route),
                Err(error) => {
                    self.tell(
                        id,
                        format!("Its order lapsed. {}", error.0.trim_end_matches('.')),
                    );
                    self.campaign.posts[id].drop_order();
                    (Order::here(Verb::Rest), Vec::new())
                }
            };
            self.campaign.posts[id].route = route;
            orders.insert(id, order);
            if !self.armies[id].blooded {
                self.armies[id].take_the_field();
            }
        }
        orders
    }

    /// Gates are shut and ambushes laid before anybody marches.
    fn take_up_positions(&mut self, orders: &Orders) {
        for (id, order) in orders {
            let sheltered = self.board().is_sheltered(self.board().post(*id));
            let post = &mut self.campaign.posts[*id];
            let stays = post.route.is_empty();
            post.hidden = stays && order.verb == Verb::Ambush;
            post.dug_in = (post.dug_in && !(post.hidden && sheltered))
                || (stays && order.verb == Verb::Fortify);
        }
    }

    /// `done` holds the orders that were carried out this week.
    fn renew_orders(&mut self, done: &Orders) {
        for id in self.ids() {
            self.achieve(id, Deed::Presence);
            let standing = self.standing_order(id, done.contains_key(&id));
            let post = &mut self.campaign.posts[id];
            (post.order, post.ordered, post.ready) = (standing, false, false);
        }
    }

    /// What is left of an army's order for next week. One without a player goes back to its captain.
    fn standing_order(&self, id: Id, is_done: bool) -> Option<Order> {
        let (board, post) = (self.board(), self.board().post(id));
        let order = post.order.clone()?;
        let is_at_walls = order.verb.invests() && order.army().is_none();
        let stands = match order.verb {
            Verb::Other => true,
            _ if !post.route.is_empty() => true,
            Verb::March => order.army().is_some() && !is_done,
            Verb::Sally => false,
            _ if is_at_walls && board.check(id, &Order::here(Verb::Besiege)).is_err() => false,
            _ if !is_done => true,
            _ if is_at_walls => return Some(Order::at(Verb::Besiege, post.at)),
            Verb::Forage | Verb::Rest | Verb::Fortify | Verb::Ambush | Verb::Harass => {
                board.army(id).player.is_some()
            }
            _ => false,
        };
        stands.then_some(order)
    }

    /// The armies with one kind of order, by the hex where they stand.
    pub(super) fn gathered(&self, orders: &Orders, verbs: &[Verb]) -> BTreeMap<Hex, Vec<Id>> {
        let armies = orders
            .iter()
            .filter(|(_, order)| verbs.contains(&order.verb) && order.army().is_none());
        armies
            .map(|(id, _)| (self.campaign.posts[*id].at, *id))
            .into_group_map()
            .into_iter()
            .collect()
    }
}
