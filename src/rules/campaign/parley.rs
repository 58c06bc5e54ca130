//! Parleys: with a settlement for its gates, and with an army for a truce.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    Addend, ArmyEvent, Board, BoardEditor, Capture, Clash, FactionEvent, Holding, Lapse, Pact,
    ParleyObstacle, PublicEvent, Relation, Siege, Throw,
};
use crate::book::Effect;
use crate::map::Hex;
use crate::percent_of;
use tercio_ids::{FactionId, PieceId, UserId};

/// Marks a truce as refusable where the army that lost the parley has no player to name.
const ANY_PLAYER: UserId = UserId(1);

impl Board<'_> {
    /// The first week in which `enemy` will hear an envoy of `faction`. The wait is by faction, as
    /// every detachment could otherwise send its own.
    pub(super) fn next_parley(self, faction: FactionId, enemy: FactionId) -> u32 {
        let weeks = &self.campaign.factions[faction].next_parley;
        weeks.get(&enemy).copied().unwrap_or(0)
    }

    pub(super) fn has_refusable_truce(self, a: FactionId, b: FactionId) -> bool {
        let mut pacts = self.campaign.course.pacts.iter();
        pacts.any(|pact| pact.binds(a, b) && pact.refusable_by.is_some())
    }

    /// What a parley must reach for a place to open its gates.
    pub fn parley_target(self, place: &Holding) -> u32 {
        let numbers = &self.rules.campaign.orders;
        numbers.parley_target + percent_of(place.walls, numbers.parley_walls_percent)
    }
}

impl BoardEditor<'_> {
    fn parley_throw(&mut self, id: PieceId, banes: u32) -> Throw {
        let army = &self.armies[id];
        let boons = army.bonus(self.rules, Effect::ParleyBoons) - banes as i32;
        Throw::new(&self.rules.campaign.orders.parley, self.dice)
            .plus(Addend::Renown, army.commander.renown)
            .boons(boons, self.dice)
    }

    /// Calls on a besieged settlement to open its gates. The armies inside march out freely.
    pub(super) fn summon(&mut self, hex: Hex, besiegers: &[PieceId]) {
        let renown = |id: &PieceId| (self.armies[*id].commander.renown, Reverse(*id));
        let Some(id) = besiegers.iter().copied().max_by_key(renown) else {
            return;
        };
        for other in besiegers.iter().filter(|other| **other != id) {
            self.tell(*other, ArmyEvent::LeftParleyToAnother);
        }
        let place = &self.campaign.places[hex];
        let target = self.board().parley_target(place);
        let siege = place.siege.clone().unwrap_or_default();
        let place = self.board().place_ref(hex);
        if siege.next_parley > self.campaign.turn() {
            return self.tell(id, ArmyEvent::SummonsTooSoon(place));
        }
        let throw = self.parley_throw(id, siege.failed_parleys);
        let opened = throw.total >= target.into();
        self.tell(
            id,
            ArmyEvent::Summoned {
                place: place.clone(),
                throw: throw.into(),
                target,
                opened,
            },
        );
        if opened {
            for inside in self.board().sheltered_at(hex).collect_vec() {
                self.fall_back(inside, Lapse::GatesOpened(place.clone()));
            }
            return self.capture(hex, id, Capture::OpenedGates);
        }
        self.announce(PublicEvent::Defiant(place));
        let next_parley = self.campaign.turn() + self.rules.campaign.orders.parley_weeks;
        self.campaign.places[hex].siege = Some(Siege {
            next_parley,
            failed_parleys: siege.failed_parleys + 1,
            ..siege
        });
    }

    /// A truce that was not refused before the next turn holds.
    pub fn confirm_truces(&mut self) {
        let pacts = &self.campaign.course.pacts;
        if pacts.iter().any(|pact| pact.refusable_by.is_some()) {
            for pact in &mut self.campaign.course.edit().pacts {
                pact.refusable_by = None;
            }
        }
    }

    /// Of a faction's envoys, that of its most renowned commander is heard.
    pub(super) fn send_envoys(
        &mut self,
        mut envoys: Vec<(PieceId, PieceId)>,
        engaged: &BTreeSet<PieceId>,
        assaults: &[Clash],
    ) {
        envoys.sort_by_key(|(id, _)| Reverse(self.armies[*id].commander.renown));
        for (id, enemy) in envoys {
            match self.obstacle_to_parley(id, enemy, engaged, assaults) {
                Some(cause) => self.tell(id, ArmyEvent::NoParley(cause)),
                None => self.parley(id, enemy),
            }
        }
    }

    fn obstacle_to_parley(
        &self,
        id: PieceId,
        enemy: PieceId,
        engaged: &BTreeSet<PieceId>,
        assaults: &[Clash],
    ) -> Option<ParleyObstacle> {
        let (board, post) = (self.board(), self.board().post(id));
        let near = self
            .campaign
            .posts
            .get(&enemy)
            .filter(|theirs| !theirs.hidden && board.distance(post.at, theirs.at) <= 1);
        let Some(theirs) = near else {
            return Some(ParleyObstacle::EnemyGone);
        };
        let storms = |clash: &Clash, attacker: FactionId, holder: FactionId| {
            board.place(clash.at).and_then(|place| place.holder) == Some(holder)
                && clash.sides[0]
                    .iter()
                    .any(|id| board.post(*id).faction == attacker)
        };
        let (own, other) = (post.faction, theirs.faction);
        if !self.campaign.are_hostile(own, other) {
            Some(ParleyObstacle::AtPeace)
        } else if board.next_parley(own, other) > board.turn() {
            Some(ParleyObstacle::AlreadyHeard)
        } else if engaged.contains(&enemy) {
            Some(ParleyObstacle::EnemyInBattle)
        } else if assaults
            .iter()
            .any(|clash| storms(clash, own, other) || storms(clash, other, own))
        {
            Some(ParleyObstacle::Assault)
        } else {
            None
        }
    }

    fn parley(&mut self, id: PieceId, enemy: PieceId) {
        let (numbers, turn) = (&self.rules.campaign.orders, self.campaign.turn());
        let [own, theirs] = [id, enemy].map(|army| self.campaign.posts[army].faction);
        self.campaign.factions[own]
            .next_parley
            .insert(theirs, turn + numbers.parley_weeks);
        let (offer, answer) = (self.parley_throw(id, 0), self.parley_throw(enemy, 0));
        let (offered, answered) = (offer.total, answer.total);
        let truce = offered > answered;
        let [sender, hearer] = [own, theirs].map(|faction| self.board().faction_ref(faction));
        let sent = ArmyEvent::SentEnvoy {
            to: self.board().army_ref(enemy),
            throw: offer.into(),
            against: answered,
            truce,
        };
        let heard = ArmyEvent::HeardEnvoy {
            from: sender.clone(),
            throw: answer.into(),
            against: offered,
            truce,
        };
        self.tell(id, sent);
        self.tell(enemy, heard);
        if truce {
            self.seal(Pact {
                between: [own, theirs],
                stance: Relation::Truce(turn + numbers.truce_weeks),
                refusable_by: Some(self.armies[enemy].player.unwrap_or(ANY_PLAYER)),
                secret: false,
            });
            let (by, from) = (sender, hearer);
            self.tell_faction(theirs, FactionEvent::TruceWon { by, from });
        }
    }
}
