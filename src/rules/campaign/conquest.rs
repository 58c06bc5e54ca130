//! How a place changes hands.

use std::cmp::Reverse;

use itertools::Itertools;

use super::objective::Feat;
use super::{
    ArmyEvent, Board, BoardEditor, Capture, FactionEvent, Lapse, PublicEvent, SiegeEnd, TurnOrder,
};
use crate::army::MAX_GOLD;
use crate::map::Hex;
use tercio_ids::{FactionId, PieceId};

impl Board<'_> {
    /// The part of an army's stipend that comes from the places that it took.
    pub(super) fn tribute_to(self, id: PieceId) -> u32 {
        let taken = self.places().filter(|(_, place)| place.captor == Some(id));
        let tribute: u32 = taken.map(|(_, place)| self.tribute(place)).sum();
        tribute.min(self.army(id).stipend)
    }

    /// The army that speaks and takes for those at a place.
    pub(super) fn strongest(self, armies: impl IntoIterator<Item = PieceId>) -> Option<PieceId> {
        armies
            .into_iter()
            .max_by_key(|id| (self.army(*id).health, Reverse(*id)))
    }
}

impl BoardEditor<'_> {
    /// These armies take the undefended places where they stand.
    pub(super) fn occupy(&mut self, armies: impl IntoIterator<Item = PieceId>) {
        let board = self.board();
        let can_take = |id: &PieceId| {
            let post = board.post(*id);
            board.can_besiege(*id, post) && !board.is_defended(post.at)
        };
        let takers = armies
            .into_iter()
            .filter(can_take)
            .map(|id| (board.post(id).at, id))
            .into_group_map();
        let takers = takers
            .into_iter()
            .filter_map(|(hex, ids)| Some((hex, board.strongest(ids)?)))
            .sorted()
            .collect_vec();
        for (hex, id) in takers {
            self.capture(hex, id, Capture::Occupied);
        }
    }

    pub(super) fn capture(&mut self, hex: Hex, id: PieceId, how: Capture) {
        let (faction, loser) = (
            self.campaign.posts[id].faction,
            self.campaign.places[hex].holder,
        );
        self.lose_garrison(hex);
        self.set_holder(hex, Some(faction));
        let tribute = self.board().tribute(&self.campaign.places[hex]);
        let place = self.board().place_ref(hex);
        self.campaign.places[hex].captor = Some(id);
        let army = &mut self.armies[id];
        army.stipend = (army.stipend + tribute).min(MAX_GOLD);
        let captor = self.board().faction_ref(faction);
        self.announce(PublicEvent::Captured(place.clone(), captor, how));
        if let Some(loser) = loser {
            self.tell_faction(loser, FactionEvent::PlaceLost(place.clone()));
        }
        self.tell(
            id,
            ArmyEvent::Took {
                place: place.clone(),
                stipend: tribute,
            },
        );
        for comrade in self
            .board()
            .armies_at(hex)
            .filter(|other| self.campaign.posts[*other].faction == faction)
            .collect_vec()
        {
            self.achieve(comrade, Feat::Conquest);
            let post = &self.campaign.posts[comrade];
            let is_fulfilled = !post.ordered
                && post.route.is_empty()
                && post.order.as_ref().is_some_and(TurnOrder::invests);
            if is_fulfilled && comrade == id {
                self.campaign.posts[id].drop_order();
            } else if is_fulfilled {
                self.cancel_order(comrade, Lapse::PlaceTaken(place.clone()));
            }
        }
    }

    /// Gives a place a new holder. The tribute comes off the captor's stipend, and any rest off
    /// the stipends of the captor's detachments.
    pub fn set_holder(&mut self, hex: Hex, holder: Option<FactionId>) {
        let mut owed = self.board().tribute(&self.campaign.places[hex]);
        self.end_siege(hex, SiegeEnd::ChangedHands);
        let place = &mut self.campaign.places[hex];
        (place.holder, place.last_siege) = (holder, None);
        let Some(captor) = place.captor.take().and_then(|id| self.armies.get(&id)) else {
            return;
        };
        let kin = self
            .armies
            .values()
            .filter(|army| army.family() == captor.family());
        for id in [captor.id]
            .into_iter()
            .chain(kin.map(|army| army.id))
            .collect_vec()
        {
            let share = owed.min(self.armies[id].stipend);
            self.armies[id].stipend -= share;
            owed -= share;
        }
    }

    pub(super) fn lose_garrison(&mut self, hex: Hex) {
        let place = &mut self.campaign.places[hex];
        if place.garrison.take().is_some() || place.garrison_in.is_some() {
            place.garrison_in = Some(self.rules.campaign.siege.new_garrison_weeks);
        }
    }
}
