//! Marching in company. Friends who are bound for one hex enter the road that they share together.

use itertools::Itertools;

use super::march::Timetable;
use super::week::TurnOrders;
use super::{ArmyEvent, Board, BoardEditor, TurnOrder, Verb};
use crate::map::Hex;
use tercio_ids::PieceId;

impl Board<'_> {
    /// The order with which an army goes along with a friend that has `order`. It escorts the
    /// friend where it cannot do the same, or where that is for one army alone.
    pub fn accompanying(
        self,
        id: PieceId,
        friend: PieceId,
        order: &TurnOrder,
    ) -> Option<TurnOrder> {
        let is_shared = !matches!(order.verb, Verb::Merge | Verb::Loot | Verb::Parley);
        let verbs = is_shared
            .then_some(order.verb)
            .into_iter()
            .chain([Verb::March]);
        let mut orders = verbs.map(|verb| TurnOrder {
            verb,
            with: Some(friend),
            ..order.clone()
        });
        orders.find(|order| self.check(id, order).is_ok())
    }

    /// Where an army's route ends.
    fn destination(self, id: PieceId) -> Hex {
        let post = self.post(id);
        post.route.last().copied().unwrap_or(post.at)
    }

    /// Armies that harass one enemy have one goal, but may halt on different sides of it.
    fn are_bound_alike(self, id: PieceId, friend: PieceId, orders: &TurnOrders) -> bool {
        self.destination(id) == self.destination(friend)
            || orders
                .get(&friend)
                .is_some_and(|theirs| theirs.goal == orders[&id].goal)
    }

    /// Pairs of an army and a friend that it does not get ahead of. An army is slowed for another
    /// player's only by its own order.
    fn bonds(self, orders: &TurnOrders) -> Vec<(PieceId, PieceId)> {
        let mut bonds = Vec::new();
        for (id, order) in orders {
            let Some(friend) = order.with else {
                continue;
            };
            bonds.push((*id, friend));
            let is_willing = self.army(friend).player == self.army(*id).player;
            if is_willing
                && orders.contains_key(&friend)
                && self.are_bound_alike(*id, friend, orders)
            {
                bonds.push((friend, *id));
            }
        }
        bonds
    }
}

impl BoardEditor<'_> {
    /// Comrades who set out from one hex take one road, though the ground may cost them differently.
    pub(super) fn share_roads(&mut self, orders: &TurnOrders) {
        for (id, order) in orders.iter().filter(|(_, order)| order.via.is_empty()) {
            let Some(friend) = order.with else {
                continue;
            };
            let board = self.board();
            let (own, theirs) = (board.post(*id), board.post(friend));
            if (own.faction, own.at, own.route.last())
                == (theirs.faction, theirs.at, theirs.route.last())
            {
                self.campaign.posts[*id].route = theirs.route.clone();
            }
        }
    }

    /// Holds each army back until its companions are with it.
    pub(super) fn keep_company(&mut self, orders: &TurnOrders, timetable: &mut Timetable) {
        let board = self.board();
        let mut bonds = board.bonds(orders);
        if bonds.is_empty() {
            return;
        }
        // Whoever follows a friend must not get ahead now that the friend is slowed.
        let followers = orders
            .iter()
            .filter_map(|(id, order)| Some((*id, board.leader(*id, order)?)));
        bonds.extend(followers.filter(|(id, leader)| {
            orders.contains_key(leader) && board.destination(*id) == board.destination(*leader)
        }));
        let marching = bonds
            .iter()
            .copied()
            .filter(|(id, _)| !timetable[id].is_empty())
            .collect_vec();
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            for (id, friend) in &marching {
                let before = timetable[id].clone();
                let mut steps = before.clone();
                let [own, theirs] = [id, friend].map(|army| &board.post(*army).route);
                let shared = own
                    .iter()
                    .rev()
                    .zip(theirs.iter().rev())
                    .take_while(|(a, b)| a == b)
                    .count();
                let their_steps = timetable.get(friend).map_or(&[][..], Vec::as_slice);
                for (step, their_step) in
                    (own.len() - shared..steps.len()).zip(theirs.len() - shared..)
                {
                    match their_steps.get(their_step) {
                        Some((_, hour)) => steps[step].1 = steps[step].1.max(*hour),
                        None => {
                            steps.truncate(step);
                            break;
                        }
                    }
                }
                if !board.are_bound_alike(*id, *friend, orders) {
                    steps.clear();
                }
                is_settled &= steps == before;
                timetable.insert(*id, steps);
            }
        }
        let waiting = marching
            .into_iter()
            .filter(|(id, _)| timetable[id].is_empty());
        for (id, friend) in waiting.unique_by(|(id, _)| *id) {
            self.tell(id, ArmyEvent::WaitedFor(self.board().army_ref(friend)));
        }
    }
}
