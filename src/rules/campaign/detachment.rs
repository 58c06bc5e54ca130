//! The orders that merge two armies, or split one.

use std::collections::BTreeSet;

use super::week::TurnOrders;
use super::{ArmyEvent, BoardEditor, Goal, Lapse, NamedId, OrderError, TurnOrder, Verb};
use crate::army::{ArmyError, commander_name, parse_troops};
use tercio_ids::PieceId;

impl BoardEditor<'_> {
    /// Another player's army must have the same order, and a player does not swallow the GM's armies unasked.
    pub(super) fn merge(&mut self, orders: &TurnOrders, engaged: &BTreeSet<PieceId>) {
        let merges = orders.iter().filter(|(_, order)| order.verb == Verb::Merge);
        for (id, other) in merges.filter_map(|(id, order)| Some((*id, order.army()?))) {
            let (Some(post), Some(theirs)) = (
                self.campaign.posts.get(&id),
                self.campaign.posts.get(&other),
            ) else {
                continue;
            };
            if post.at != theirs.at {
                continue;
            }
            if engaged.contains(&other) {
                self.tell(id, ArmyEvent::WaitedToMerge(self.board().army_ref(other)));
                continue;
            }
            let is_mutual = orders
                .get(&other)
                .or(theirs.order.as_ref())
                .is_some_and(|order| order.verb == Verb::Merge && order.army() == Some(id));
            if !is_mutual && self.armies[id].player != self.armies[other].player {
                self.end_weeks_order(id, Lapse::MergeNotMutual(self.board().army_ref(other)));
                continue;
            }
            let (senior, junior) = if self.armies[id].outranks(&self.armies[other]) {
                (id, other)
            } else {
                (other, id)
            };
            if let Err(error) = self.absorb(senior, junior) {
                self.end_weeks_order(id, OrderError::from(error).into());
            }
        }
    }

    /// The senior keeps any order of its own but the one to merge.
    fn absorb(&mut self, senior: PieceId, junior: PieceId) -> Result<(), ArmyError> {
        let (leader, mut joining) = (self.armies[senior].clone(), self.armies[junior].clone());
        let player = leader.player.or(joining.player);
        joining.hand_to(self.rules, player);
        self.armies[senior].merge(self.rules, &joining)?;
        let [heir, merged] = [senior, junior].map(|id| self.board().army_ref(id));
        let lapsed = self.campaign.posts[junior]
            .order
            .as_ref()
            .filter(|order| order.army() != Some(senior))
            .map(|order| self.board().order_summary(junior, order).into());
        if leader.player != player {
            self.armies[senior].hand_to(self.rules, player);
        }
        for army in [&leader, &self.armies[junior]] {
            self.campaign.note_handover(self.rules, army, player);
        }
        self.tell(junior, ArmyEvent::MergedInto(heir.clone()));
        self.depart(junior, Some(senior));
        self.tell(
            senior,
            ArmyEvent::TookIn {
                army: merged.clone(),
                lapsed,
            },
        );
        let faction = self.campaign.posts[senior].faction;
        for id in self.ids() {
            let post = &self.campaign.posts[id];
            let seeks_junior = post
                .order
                .as_ref()
                .is_some_and(|order| order.army() == Some(junior));
            if seeks_junior && id == senior {
                self.campaign.posts[id].drop_order();
            } else if seeks_junior && self.campaign.are_friends(faction, post.faction) {
                if let Some(order) = &mut self.campaign.posts[id].order {
                    order.goal = Some(Goal::Army(senior));
                }
                let (army, into) = (merged.clone(), heir.clone());
                self.tell(id, ArmyEvent::TargetMerged { army, into });
            }
        }
        Ok(())
    }

    /// A place's tribute stays with the army that took the place, and is not shared with the detachment.
    pub(super) fn split(&mut self, id: PieceId, order: &TurnOrder) {
        let wanted = order.name.as_ref().unwrap_or(&self.armies[id].name);
        let name = self.free_name(wanted, Some(self.campaign.posts[id].faction));
        let (part_id, officer) = (PieceId(self.new_id()), commander_name(self.dice));
        let tribute = self.board().tribute_to(id);
        self.armies[id].stipend -= tribute;
        let split = |troops: Vec<_>| {
            self.armies[id].split(self.rules, &troops, part_id, name.clone(), officer)
        };
        let part = parse_troops(self.rules, &order.words).and_then(split);
        self.armies[id].stipend += tribute;
        match part {
            Ok(part) => {
                let mut post = self.campaign.posts[id].detached();
                post.mustering = false;
                self.armies.insert(part_id, part);
                self.campaign.posts.insert(part_id, post);
                self.tell(id, ArmyEvent::Detached(NamedId(part_id, name)));
            }
            Err(error) => self.tell(id, ArmyEvent::CouldNotSplit(error.into())),
        }
    }
}
