//! The course of a week, from the sealed orders to the battles that they bring about.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::march::Spent;
use super::objective::Feat;
use super::{BoardEditor, Clash, Holding, TurnOrder, Verb};
use crate::WEEKS_PER_MONTH;
use crate::map::Hex;
use tercio_ids::PieceId;

pub(super) type TurnOrders = BTreeMap<PieceId, TurnOrder>;

impl BoardEditor<'_> {
    /// Resolves every order and the upkeep. Each battle returned is then to be opened, and
    /// [concluded](Self::conclude) once fought; [`Self::end_week`] need not wait for that.
    pub fn play_week(&mut self) -> Vec<Clash> {
        self.bury(&BTreeSet::new());
        self.note_contest();
        self.review_objectives();
        let orders = self.open_orders();
        let garrisons = self.places_where(Holding::will_sally);
        let clashes = self.carry_out(&orders, &Spent::new(), &BTreeSet::new(), &garrisons);

        self.defer_upkeep();
        self.upkeep();
        if self.campaign.turn().is_multiple_of(WEEKS_PER_MONTH) {
            for id in self.ids() {
                if !self.campaign.posts[id].upkeep_due {
                    self.pay(id);
                }
            }
            self.draw_event();
        }
        self.bury(&BTreeSet::new());
        self.give_up_starved_places();
        let mut clashes = self.draw_up_all(clashes);
        // Hunger or disease may have finished the enemy that was in an army's way.
        let fields: BTreeSet<Hex> = clashes.iter().map(|clash| clash.at).collect();
        let unhindered = self
            .board()
            .posts()
            .filter(|(_, post)| post.interrupted.is_some() && !fields.contains(&post.at));
        let unhindered = unhindered.map(|(id, _)| id).collect_vec();
        let fighting = clashes.iter().flat_map(Clash::armies).collect();
        clashes.extend(self.resume(&unhindered, self.campaign.turn(), &fighting));
        clashes
    }

    /// Carries out orders as far as the battles that they bring about allow. `fighting` holds the
    /// armies that are in a battle already, and `garrisons` the places that are to sally.
    pub(super) fn carry_out(
        &mut self,
        orders: &TurnOrders,
        spent: &Spent,
        fighting: &BTreeSet<PieceId>,
        garrisons: &[Hex],
    ) -> Vec<Clash> {
        self.take_up_positions(orders, spent);
        let arrivals = self.march(orders, spent);
        let mut spent = spent.clone();
        for (id, hour) in &arrivals {
            let points = hour * self.board().march_points(*id);
            spent.insert(*id, points.ceil().to_integer());
        }
        let fields = self.hexes_of(fighting.iter());
        let mut clashes = self.meetings(&(&self.hexes_of(orders.keys()) - &fields), &arrivals);
        let mut waiting = self.halted_by_others(orders, &clashes, &fields);
        let engaged = |clashes: &[Clash]| -> BTreeSet<PieceId> {
            clashes
                .iter()
                .flat_map(Clash::armies)
                .chain(fighting.iter().copied())
                .collect()
        };
        let (mut free, met) = (orders.clone(), engaged(&clashes));
        free.retain(|id, _| !met.contains(id) && !waiting.contains(id));
        self.occupy(free.keys().copied());
        self.review_sieges(&free);
        self.merge(&free, &met);
        let mut orders = orders.clone();
        orders.retain(|id, _| self.campaign.posts.get(id).is_some());
        let mut sallying = orders.clone();
        sallying.retain(|id, _| !waiting.contains(id));
        waiting.extend(self.sallies(&sallying, garrisons, &mut clashes));

        let engaged = engaged(&clashes);
        for (id, order) in &orders {
            if engaged.contains(id) || waiting.contains(id) {
                let spent = spent.get(id).copied().unwrap_or(0);
                self.interrupt(*id, order, spent, engaged.contains(id));
            }
        }
        free.retain(|id, _| {
            !engaged.contains(id)
                && !waiting.contains(id)
                && !spent.contains_key(id)
                && self
                    .campaign
                    .posts
                    .get(id)
                    .is_some_and(|post| post.route.is_empty())
        });
        clashes.extend(self.do_tasks(&mut free, &engaged, &clashes));
        for id in orders.keys() {
            if self.campaign.posts.get(id).is_some() {
                self.achieve(*id, Feat::Presence);
                self.renew_order(*id, free.contains_key(id));
            }
        }
        clashes
    }

    fn hexes_of<'i>(&self, armies: impl Iterator<Item = &'i PieceId>) -> BTreeSet<Hex> {
        let posts = armies.filter_map(|id| self.campaign.posts.get(id));
        posts.map(|post| post.at).collect()
    }

    /// The armies that must wait for the end of a battle in which they have no part.
    /// `fields` holds the hexes of the battles that are being fought already.
    fn halted_by_others(
        &self,
        orders: &TurnOrders,
        clashes: &[Clash],
        fields: &BTreeSet<Hex>,
    ) -> BTreeSet<PieceId> {
        let board = self.board();
        let is_halted = |id: &PieceId| {
            let post = board.post(*id);
            let is_bystander = |clash: &Clash| clash.at == post.at && !clash.armies().contains(id);
            fields.contains(&post.at)
                || (!post.route.is_empty()
                    && clashes.iter().any(is_bystander)
                    && !board.is_unopposed(*id))
        };
        orders.keys().copied().filter(is_halted).collect()
    }

    /// Turns the calendar.
    pub fn end_week(&mut self) {
        self.review_objectives();
        self.end_truces();
        self.move_party();
        self.lift_sieges();
        let (week, weeks) = (
            self.campaign.turn(),
            self.rules.campaign.orders.foraged_weeks,
        );
        self.campaign.foraged.retain(|last| last + weeks > week);
        self.campaign.course.edit().weeks_played += 1;
        for id in self.ids() {
            if self.campaign.posts[id].mustering {
                self.campaign.posts[id].mustering = false;
            }
        }
        self.survey_since(week);
    }

    /// Every army's order: the one that it was given, its captain's, or to rest.
    fn open_orders(&mut self) -> TurnOrders {
        let mut orders = TurnOrders::new();
        self.spend_gold();
        for (id, intent) in self.board().intents() {
            let is_afloat = self.board().is_afloat(id);
            let post = &mut self.campaign.posts[id];
            post.has_sailed = is_afloat;
            // From here on, an order that is marked as this turn's was given for the next week.
            (post.ordered, post.ready, post.interrupted) = (false, false, None);
            let order = if self.set_out(id, &intent) {
                intent
            } else {
                let idle = self.board().idle_order(id);
                if is_afloat {
                    self.set_out(id, &idle);
                }
                idle
            };
            orders.insert(id, order);
            if !self.armies[id].blooded {
                self.armies[id].take_the_field();
            }
        }
        orders
    }

    /// Gates are shut and ambushes laid before anybody marches.
    fn take_up_positions(&mut self, orders: &TurnOrders, spent: &Spent) {
        for (id, order) in orders {
            let sheltered = self.board().is_sheltered(self.board().post(*id));
            let post = &mut self.campaign.posts[*id];
            let stays = post.route.is_empty() && !spent.contains_key(id);
            post.hidden = stays && order.verb == Verb::Ambush;
            post.dug_in = (post.dug_in && !(post.hidden && sheltered))
                || (stays && order.verb == Verb::Fortify);
        }
    }
}
