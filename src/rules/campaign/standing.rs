//! What becomes of an order: it stands for the next week, or it lapses and its army is told why.

use super::{ArmyEvent, BoardEditor, Lapse, OrderError, TurnOrder, Verb};
use crate::map::Hex;
use tercio_ids::PieceId;

impl BoardEditor<'_> {
    /// Takes away an army's order, if there is one, and records the cause.
    pub fn cancel_order(&mut self, id: PieceId, cause: Lapse) {
        if let Some(order) = &self.campaign.posts[id].order {
            let order = self.board().order_summary(id, order);
            self.tell(id, ArmyEvent::OrderLapsed(order.into(), cause));
        }
        self.campaign.posts[id].drop_order();
    }

    /// Cancels the order of the week that is being played. One that was sealed for the next week,
    /// during a battle, is left alone.
    pub(super) fn end_weeks_order(&mut self, id: PieceId, cause: Lapse) {
        let post = &mut self.campaign.posts[id];
        let holds = post
            .order
            .as_ref()
            .is_some_and(|order| order.verb == Verb::Hold);
        if post.ordered {
            post.route.clear();
        } else if holds {
            // Only another order ends a hold, so an army that is driven off holds its new ground.
            post.route.clear();
            post.order = Some(TurnOrder::here(Verb::Hold));
        } else {
            self.cancel_order(id, cause);
        }
    }

    fn checked_route(&self, id: PieceId, order: &TurnOrder) -> Result<Vec<Hex>, OrderError> {
        self.board().check(id, order)?;
        self.board().route(id, order)
    }

    /// Gives an army the route for this week's order. Returns whether that can be carried out.
    pub(super) fn set_out(&mut self, id: PieceId, order: &TurnOrder) -> bool {
        match self.checked_route(id, order) {
            Ok(route) => self.campaign.posts[id].route = route,
            Err(cause) => {
                let post = &self.campaign.posts[id];
                if post.ordered || post.order.is_none() {
                    self.tell_not_carried_out(id, order, cause.clone().into());
                }
                self.end_weeks_order(id, cause.into());
                return false;
            }
        }
        true
    }

    pub(super) fn tell_not_carried_out(&mut self, id: PieceId, order: &TurnOrder, cause: Lapse) {
        let order = self.board().order_summary(id, order);
        self.tell(id, ArmyEvent::OrderNotCarriedOut(order.into(), cause));
    }

    /// Fits an army's order to where things now stand. An order that no longer makes sense lapses, and
    /// the turn waits for the player to give another.
    pub fn review_order(&mut self, id: PieceId) {
        let Some(order) = &self.campaign.posts[id].order else {
            return;
        };
        match self.checked_route(id, order) {
            Ok(route) => self.campaign.posts[id].route = route,
            Err(cause) => {
                self.cancel_order(id, cause.into());
                self.campaign.posts[id].ready = false;
            }
        }
    }

    /// Reviews an order that was given during a battle.
    pub(super) fn review_sealed_order(&mut self, id: PieceId) {
        if self.campaign.posts[id].ordered {
            self.review_order(id);
        }
    }

    /// Leaves an army what stands of its order for next week. An army without a player goes back to its
    /// captain once the order is done.
    pub(super) fn renew_order(&mut self, id: PieceId, is_done: bool) {
        self.end_march(id);
        let (board, post) = (self.board(), self.board().post(id));
        let Some(order) = post
            .order
            .as_ref()
            .filter(|_| !post.ordered && post.route.is_empty())
        else {
            return;
        };
        let has_player = board.army(id).player.is_some();
        let stands = match (order.verb, order.army()) {
            (Verb::Other | Verb::Merge | Verb::Hold, _) => true,
            (Verb::March, None) | (Verb::Sail, _) => false,
            (Verb::March, Some(_)) if board.leader(id, order).is_some() => has_player || !is_done,
            (Verb::March, Some(enemy)) if is_done => return self.renew_pursuit(id, enemy),
            (Verb::Sally, _) => post.interrupted.is_some(),
            (Verb::Sap, _) if board.refuge(post).is_some() => !is_done,
            _ if order.invests() => return self.renew_siege(id, is_done),
            (Verb::Forage | Verb::Rest | Verb::Fortify | Verb::Ambush | Verb::Harass, _) => {
                has_player || !is_done
            }
            (
                Verb::March
                | Verb::Besiege
                | Verb::Assault
                | Verb::Sap
                | Verb::Parley
                | Verb::Loot
                | Verb::Split,
                _,
            ) => !is_done,
        };
        if !stands {
            self.campaign.posts[id].order = None;
        }
    }

    /// An army that has come to its hex has no more use for what its order said of the way.
    fn end_march(&mut self, id: PieceId) {
        let post = &self.campaign.posts[id];
        let has_arrived = !post.ordered && post.route.is_empty();
        if let Some(order) = post
            .order
            .as_ref()
            .filter(|order| has_arrived && order.has_manner() && order.army().is_none())
        {
            self.campaign.posts[id].order = Some(TurnOrder::new(order.verb, order.goal));
        }
    }

    /// For an army that has reached the hex where it believed an enemy to be.
    fn renew_pursuit(&mut self, id: PieceId, enemy: PieceId) {
        let (board, post) = (self.board(), self.board().post(id));
        let seen = board
            .sighting(post.faction, enemy)
            .filter(|seen| seen.in_sight);
        let now = seen
            .and(self.campaign.posts.get(&enemy))
            .filter(|theirs| !theirs.hidden);
        match now {
            Some(theirs) if theirs.at != post.at => {
                self.tell(id, ArmyEvent::TargetMovedOff);
            }
            Some(_) => self.cancel_order(id, Lapse::TargetUnassailable),
            None => self.cancel_order(id, Lapse::TargetNotFound),
        }
    }

    /// Any order at the walls turns into a siege once it is done.
    fn renew_siege(&mut self, id: PieceId, is_done: bool) {
        let (board, post) = (self.board(), self.board().post(id));
        let siege = TurnOrder::at(Verb::Besiege, post.at);
        let holder = board.place(post.at).and_then(|place| place.holder);
        // A truce that may yet be refused must not cost the besiegers their order.
        let may_go_on =
            holder.is_some_and(|holder| board.has_refusable_truce(post.faction, holder));
        match board.check(id, &siege) {
            Err(cause) if !may_go_on => self.cancel_order(id, cause.into()),
            _ if is_done => self.campaign.posts[id].order = Some(siege),
            _ => {}
        }
    }
}
