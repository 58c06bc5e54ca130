//! A week that a battle has interrupted. An army that beats a small enemy goes on with its order.

use std::collections::BTreeSet;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::march::Spent;
use super::week::TurnOrders;
use super::{ArmyEvent, Board, BoardEditor, Clash, Lapse, TurnOrder, Verb};
use crate::field::{FieldBattle, Outcome, Side};
use crate::ranges::range;
use tercio_ids::PieceId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Interruption {
    /// The week's order, which the army's own may since have replaced.
    #[garde(dive)]
    pub order: TurnOrder,
    /// The points that the army had spent on the march.
    #[garde(custom(range(0..=1_000_000_000)))]
    pub spent: u32,
}

impl Board<'_> {
    /// Whether an enemy of this Health is too small to cost an army of `own` Health its week.
    fn is_small(self, enemy: u32, own: u32) -> bool {
        let percent = self.rules.campaign.march.small_enemy_percent;
        u64::from(enemy) * 100 < u64::from(own) * u64::from(percent)
    }

    fn faces_small_enemy(self, id: PieceId) -> bool {
        let enemies = self
            .armies_at(self.post(id).at)
            .filter(|other| self.would_fight(id, *other));
        self.is_small(
            enemies.map(|enemy| self.army(enemy).health).sum(),
            self.army(id).health,
        )
    }
}

impl BoardEditor<'_> {
    /// Keeps what is left of an army's week until the battle in its hex is over.
    pub(super) fn interrupt(&mut self, id: PieceId, order: &TurnOrder, spent: u32, fights: bool) {
        let has_arrived = self.campaign.posts[id].route.is_empty();
        let is_left = match order.verb {
            _ if !has_arrived => true,
            Verb::March | Verb::Sail | Verb::Hold | Verb::Other => false,
            // The battle is what these orders were for.
            Verb::Sally | Verb::Ambush if fights => false,
            Verb::Merge => true,
            _ => spent == 0 || order.invests(),
        };
        if is_left {
            let (mut order, post) = (order.clone(), &mut self.campaign.posts[id]);
            order.via.retain(|stop| post.route.contains(stop));
            post.interrupted = Some(Interruption { order, spent });
        }
    }

    /// An army that will forage or loot once it has beaten a small enemy must not go hungry or unpaid first.
    pub(super) fn defer_upkeep(&mut self) {
        for id in self.ids() {
            let post = &self.campaign.posts[id];
            let provides = post.interrupted.as_ref().is_some_and(|left| {
                post.route.is_empty() && matches!(left.order.verb, Verb::Forage | Verb::Loot)
            });
            if provides && self.board().faces_small_enemy(id) {
                self.campaign.posts[id].upkeep_due = true;
            }
        }
    }

    /// The armies whose upkeep has waited for a battle that is now over.
    fn owing_upkeep(&self) -> Vec<PieceId> {
        let posts = self.board().posts();
        let owing = posts.filter(|(_, post)| post.upkeep_due && post.interrupted.is_none());
        owing.map(|(id, _)| id).collect()
    }

    /// The armies on the field of a finished battle whose enemy was too small to cost them their week.
    pub(super) fn undeterred(
        &self,
        clash: &Clash,
        field: &FieldBattle,
        outcome: Outcome,
    ) -> Vec<PieceId> {
        let began = Side::BOTH.map(|side| {
            let parts = field.parts.iter().filter(|part| part.side == side);
            parts.map(|part| part.starting_health).sum::<u32>()
        });
        let board = self.board();
        // After a draw it is the attacker that gives way.
        let holder = outcome.winner().unwrap_or(Side::Defender);
        let goes_on = |id: &PieceId| match field.position(*id).map(|index| &field.parts[index]) {
            Some(part) => {
                part.side == holder
                    && part.fate.is_none()
                    && board.is_small(began[holder.enemy().index()], began[holder.index()])
            }
            None => board.is_small(began[0].min(began[1]), self.armies[*id].health),
        };
        let interrupted = self.board().armies_at(clash.at).filter(|id| {
            self.campaign.posts[*id].interrupted.is_some() && !self.armies[*id].is_destroyed()
        });
        interrupted
            .filter(|id| !self.campaign.is_over() && goes_on(id))
            .collect()
    }

    /// Tells an army that a battle has cost it its week.
    pub(super) fn give_up_week(&mut self, id: PieceId) {
        let post = &mut self.campaign.posts[id];
        let Some(Interruption { order, .. }) = post.interrupted.take() else {
            return;
        };
        // An army that was given no order has lost none.
        if (order.verb != Verb::Rest || post.order.is_some())
            && !self.has_taken_its_goal(id, &order)
        {
            self.tell_not_carried_out(id, &order, Lapse::WeekLostToBattle);
        }
    }

    /// Has these armies carry out what is left of their orders for `week`. `fighting` holds the
    /// armies that are in other battles. Returns the battles that this brings about.
    pub fn resume(
        &mut self,
        armies: &[PieceId],
        week: u32,
        fighting: &BTreeSet<PieceId>,
    ) -> Vec<Clash> {
        if armies.is_empty() && self.owing_upkeep().is_empty() {
            return Vec::new();
        }
        // A battle in a thread ends after the calendar has turned. Sieges, parleys and forage are
        // dated, and must come out the same as after a battle that was fought at once.
        let today = std::mem::replace(&mut self.campaign.course.edit().weeks_played, week - 1);
        let (mut orders, mut spent) = (TurnOrders::new(), Spent::new());
        for id in armies.iter().copied() {
            let Some(left) = self.campaign.posts[id].interrupted.take() else {
                continue;
            };
            if fighting.contains(&id)
                || self.has_taken_its_goal(id, &left.order)
                || !self.set_out(id, &left.order)
            {
                continue;
            }
            self.tell(id, ArmyEvent::Resumed);
            spent.extend((left.spent > 0).then_some((id, left.spent)));
            orders.insert(id, left.order);
        }
        let clashes = self.carry_out(&orders, &spent, fighting, &[]);
        for id in self.owing_upkeep() {
            self.settle_upkeep(id);
        }
        self.bury(fighting);
        let clashes = self.draw_up_all(clashes);
        self.campaign.course.edit().weeks_played = today;
        let left = armies
            .iter()
            .filter(|id| self.campaign.posts.get(id).is_some());
        for id in left.copied().collect_vec() {
            self.review_sealed_order(id);
        }
        clashes
    }

    /// Whether winning the field has given an army the place that it came for.
    fn has_taken_its_goal(&self, id: PieceId, order: &TurnOrder) -> bool {
        let (board, post) = (self.board(), self.board().post(id));
        let is_taken = board
            .place(post.at)
            .is_some_and(|place| board.is_home(post.faction, place) && place.siege.is_none());
        order.invests() && is_taken && board.scene(post, order) == Some(post.at)
    }
}
