//! What the board makes of a finished battle.

use std::cmp::Reverse;

use itertools::Itertools;

use super::objective::Feat;
use super::{
    Adjustment, ArmyEvent, BattleRef, BoardEditor, Clash, ClashKind, Downfall, Lapse, PublicEvent,
    THE_FIELD, TurnOrder,
};
use crate::army::{Army, Commander, Verdict};
use crate::field::{Consequences, FieldBattle, FieldEvent, Outcome, Part, Side};
use crate::map::Hex;
use tercio_ids::PieceId;

impl Clash {
    /// The side that has to leave the hex. After a sally or a drawn assault, both can stay.
    fn gives_ground(&self, outcome: Outcome) -> Option<Side> {
        match (self.kind, outcome.winner()) {
            (ClashKind::Meeting, None) => Some(Side::Attacker),
            (ClashKind::Sally | ClashKind::Breakout, Some(Side::Defender)) | (_, None) => None,
            (_, Some(winner)) => Some(winner.enemy()),
        }
    }
}

impl BoardEditor<'_> {
    /// Carries a finished battle over to the board. `events` are those of its last step.
    /// Returns the armies that are to [resume](Self::resume) their week.
    pub fn conclude(
        &mut self,
        clash: &Clash,
        battle: &BattleRef,
        field: &FieldBattle,
        events: &[FieldEvent],
    ) -> Vec<PieceId> {
        let outcome = field.outcome.unwrap_or(Outcome::Draw);
        let armies_of = |side| {
            let parts = field.parts.iter().filter(|part| part.side == side);
            parts.map(|part| self.board().army_ref(part.army)).collect()
        };
        self.announce(PublicEvent::Battle {
            battle: battle.clone(),
            sides: Side::BOTH.map(armies_of),
            winner: outcome.winner(),
            rounds: field.rounds,
            losses: Some(Side::BOTH.map(|side| self.soldiers_lost(field, events, side))),
            at: Some(clash.at),
        });
        self.return_garrison(clash, outcome);
        for event in events {
            if let FieldEvent::Aftermath { part, consequences } = event {
                self.take_stock(field, &field.parts[*part], battle, consequences);
            }
        }
        let undeterred = self.undeterred(clash, field, outcome);
        let posted = field
            .parts
            .iter()
            .filter_map(|part| Some((part, self.campaign.posts.get(&part.army)?.at)))
            .collect_vec();
        for (part, at) in &posted {
            // A battle that a GM opened between distant armies moves neither.
            let is_in_the_way = clash.garrison.is_some()
                || posted
                    .iter()
                    .any(|(other, there)| other.side != part.side && there == at);
            if self.armies[part.army].is_destroyed() {
                self.fall_in_public(part.army, Downfall::Destroyed);
            } else if clash.gives_ground(outcome) == Some(part.side)
                && is_in_the_way
                && !clash.has_sallied(part.army)
            {
                self.fall_back(part.army, Lapse::LostTheField);
            }
        }
        let board = self.board();
        self.occupy(
            board
                .armies_at(clash.at)
                .filter(|id| board.is_unopposed(*id))
                .collect_vec(),
        );
        self.lift_sieges();
        let present = self
            .board()
            .armies_at(clash.at)
            .chain(posted.iter().map(|(part, _)| part.army));
        for id in present.unique().collect_vec() {
            if self.campaign.posts.get(&id).is_some() && !undeterred.contains(&id) {
                self.give_up_week(id);
                self.review_sealed_order(id);
            }
        }
        undeterred
    }

    fn soldiers_lost(&self, field: &FieldBattle, events: &[FieldEvent], side: Side) -> u32 {
        let health = events.iter().map(|event| match event {
            FieldEvent::Aftermath { part, consequences } if field.parts[*part].side == side => {
                consequences.health_lost
            }
            _ => 0,
        });
        let soldiers_per_health = self.rules.raising.soldiers_per_health;
        health.sum::<u32>().saturating_mul(soldiers_per_health)
    }

    /// Tells an army how its battle went. The battle fulfils an order against one of the enemies.
    fn take_stock(
        &mut self,
        field: &FieldBattle,
        part: &Part,
        battle: &BattleRef,
        result: &Consequences,
    ) {
        let Some(post) = self.campaign.posts.get_mut(&part.army) else {
            return;
        };
        let is_met = |order: &TurnOrder| {
            let target = order.army().and_then(|army| field.position(army));
            target.is_some_and(|target| field.parts[target].side != part.side)
        };
        post.interrupted.take_if(|week| is_met(&week.order));
        let has_met_target = post.order.as_ref().is_some_and(is_met);

        let health = i64::from(result.healed) - i64::from(result.health_lost);
        self.record(
            part.army,
            ArmyEvent::Fought(battle.clone(), result.verdict),
            Adjustment {
                health,
                morale: result.morale.into(),
                supplies: result.supplies.into(),
                gold: 0,
            },
        );
        if has_met_target {
            self.end_weeks_order(part.army, Lapse::MetInBattle);
        }
        if result.verdict == Verdict::Won {
            self.achieve(part.army, Feat::Victory);
        }
    }

    fn return_garrison(&mut self, clash: &Clash, outcome: Outcome) {
        let garrison = clash.garrison.and_then(|id| self.armies.remove(&id));
        let (Some(garrison), Some(place)) = (garrison, self.campaign.places.get_mut(&clash.at))
        else {
            return;
        };
        let is_lost = garrison.is_destroyed()
            || (clash.kind == ClashKind::Assault && outcome.winner() == Some(Side::Attacker));
        // A garrison keeps no record, Renown or plunder, and so stays plain and small.
        place.garrison = Some(Army {
            id: PieceId::default(),
            supplies: 0,
            commander: Commander::default(),
            ..garrison
        });
        if is_lost {
            self.lose_garrison(clash.at);
        }
    }

    /// Moves an army one hex clear of all enemies: the way that it came, or else toward its own
    /// side. An army with no such hex surrenders.
    pub(super) fn fall_back(&mut self, id: PieceId, cause: Lapse) {
        let (board, post) = (self.board(), self.board().post(id));
        let near = board
            .posts()
            .map(|(_, other)| other)
            .filter(|other| other.at.distance(post.at) == 1);
        let barred = near
            .filter(|other| self.campaign.are_hostile(post.faction, other.faction))
            .map(|enemy| enemy.at)
            .collect_vec();
        let is_free = |hex: &Hex| !barred.contains(hex);
        let homes = board
            .places()
            .filter(|(hex, place)| *hex != post.at && board.is_home(post.faction, place))
            .map(|(hex, _)| hex)
            .collect_vec();
        let appeal = |hex: &Hex| {
            (
                post.came_from == Some(*hex),
                Reverse(homes.iter().map(|home| home.distance(*hex)).min()),
            )
        };
        let retreat = match self.map {
            Some(map) => map.exits(post.at).filter(is_free).max_by_key(appeal),
            None => Some(THE_FIELD),
        };
        let Some(hex) = retreat else {
            return self.fall_in_public(id, Downfall::Surrounded);
        };
        self.tell(id, ArmyEvent::FellBack(self.board().location(hex)));
        let post = &mut self.campaign.posts[id];
        // The lapse of the order says all that there is to say of the army's week.
        if !post.ordered {
            post.interrupted = None;
        }
        self.give_up_week(id);
        self.end_weeks_order(id, cause);
        let post = &mut self.campaign.posts[id];
        post.move_to(hex);
        post.came_from = None;
    }
}
