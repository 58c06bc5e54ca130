//! Sallies and breakouts: the besieged leave their walls, alone or to join a relieving army.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::week::TurnOrders;
use super::{BoardEditor, Clash, ClashKind, FactionEvent, Lapse, Verb};
use crate::field::Side;
use crate::map::Hex;
use tercio_ids::PieceId;

/// The part that the besieged take in a battle between a relieving army and their besiegers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sortie {
    /// These armies go back behind the walls if the battle is lost.
    pub armies: Vec<PieceId>,
    /// The garrison's side, if the garrison comes too.
    pub garrison: Option<Side>,
}

impl BoardEditor<'_> {
    /// Adds the sallies and breakouts to `clashes`. `garrisons` are the places that were told to
    /// sally. Returns the armies that must wait, as their besiegers are fighting a third side.
    pub(super) fn sallies(
        &mut self,
        orders: &TurnOrders,
        garrisons: &[Hex],
        clashes: &mut Vec<Clash>,
    ) -> Vec<PieceId> {
        let mut waiting = Vec::new();
        for (hex, armies) in self.going_out(orders, garrisons) {
            let with_garrison =
                garrisons.contains(&hex) || armies.iter().any(|id| orders[id].verb == Verb::Sally);
            let goes_out = match clashes.iter_mut().find(|clash| clash.at == hex) {
                Some(meeting) => self.join_relief(meeting, &armies, with_garrison),
                None => {
                    let kind = if with_garrison {
                        ClashKind::Sally
                    } else {
                        ClashKind::Breakout
                    };
                    let besiegers = self.board().enemies_outside(hex).collect();
                    clashes.push(Clash::new(hex, kind, [armies.clone(), besiegers]));
                    true
                }
            };
            if !goes_out {
                waiting.extend(armies);
            }
            if garrisons.contains(&hex) {
                self.settle_garrisons_order(hex, goes_out);
            }
        }
        waiting
    }

    /// By place, the armies that are to leave its walls. A garrison may go out with none.
    fn going_out(&mut self, orders: &TurnOrders, garrisons: &[Hex]) -> BTreeMap<Hex, Vec<PieceId>> {
        let mut going: BTreeMap<Hex, Vec<PieceId>> = garrisons
            .iter()
            .filter(|hex| self.campaign.places[**hex].siege.is_some())
            .map(|hex| (*hex, Vec::new()))
            .collect();
        for (id, order) in orders {
            let (board, post) = (self.board(), self.board().post(*id));
            let sallies = order.verb == Verb::Sally;
            if (sallies && board.is_besieged(post))
                || (!post.route.is_empty() && board.is_shut_in(*id))
            {
                going.entry(post.at).or_default().push(*id);
            } else if sallies {
                self.end_weeks_order(*id, Lapse::SiegeLifted);
            }
        }
        going
    }

    /// Returns whether the meeting has a relieving side to join.
    fn join_relief(&self, meeting: &mut Clash, armies: &[PieceId], with_garrison: bool) -> bool {
        let (board, place) = (self.board(), &self.campaign.places[meeting.at]);
        let leader = |side: Side| board.post(meeting.sides[side.index()][0]).faction;
        let relief = Side::BOTH.into_iter().find(|side| {
            board.is_home(leader(*side), place) && board.is_prize(leader(side.enemy()), place)
        });
        let Some(side) = relief else {
            return false;
        };
        let inside = armies
            .iter()
            .copied()
            .filter(|id| !meeting.armies().contains(id));
        let armies = inside.collect_vec();
        meeting.sides[side.index()].extend(&armies);
        meeting.sortie = Some(Sortie {
            armies,
            garrison: with_garrison.then_some(side),
        });
        true
    }

    fn settle_garrisons_order(&mut self, hex: Hex, has_gone_out: bool) {
        let place = &mut self.campaign.places[hex];
        if let Some(siege) = &mut place.siege {
            siege.sally = !has_gone_out;
        }
        if let Some(holder) = place.holder.filter(|_| !has_gone_out) {
            let place = self.board().place_ref(hex);
            self.tell_faction(holder, FactionEvent::SallyPutOff(place));
        }
    }
}
