//! Bringing a further army or force into a battle, with the consent of those who fight it.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

use crate::{Battle, FIGHTERS, Fought, Result, Step, View, Viewer, Which, refuse};
use tercio_ids::{BattleId, PieceId, UserId};
use tercio_rules::field::Side;
use tercio_store::record;

/// A wish to join, which lapses when the next round is fought. Only its button keeps it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Newcomer {
    pub battle: BattleId,
    pub rounds: u32,
    pub piece: PieceId,
    pub side: Side,
    /// Of the piece as it was when it asked. The buttons of the first release have none.
    pub fingerprint: Option<u64>,
}

pub enum Joined {
    /// It waits for one of these players, or a GM.
    Asked(Newcomer, Vec<UserId>),
    Arrived(Fought),
}

impl View<'_> {
    /// Differs after any change to an army or a force, except to its names and its standing plan.
    fn fingerprint(self, id: PieceId) -> u64 {
        let mut hasher = DefaultHasher::new();
        if let Some(mut army) = self.war.armies.get(&id).cloned() {
            (army.name, army.commander.name) = Default::default();
            (army.plan, army.commander.description) = (None, None);
            record::encode(&army).hash(&mut hasher);
        }
        if let Some(mut force) = self.war.forces.get(&id).cloned() {
            force.name.clear();
            record::encode(&force).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether those against `side` include the GM's own pieces.
    fn faces_gm(self, battle: &Battle, side: Side) -> bool {
        self.standing(battle)
            .any(|(piece, theirs)| theirs != side && self.war.needs_gms_consent(piece))
    }

    /// The other players against `side` or, where neither a player nor the GM is, those on it.
    fn hosts(self, battle: &Battle, side: Side, newcomer: Option<UserId>) -> Vec<UserId> {
        let players = |wanted: Side| {
            let own = self.players_in(battle).into_iter();
            own.filter_map(|(player, side)| (side == wanted).then_some(player))
                .filter(|player| Some(*player) != newcomer)
                .unique()
                .collect_vec()
        };
        Some(players(side.enemy()))
            .filter(|enemies| !enemies.is_empty() || self.faces_gm(battle, side))
            .unwrap_or_else(|| players(side))
    }
}

impl Step<'_> {
    /// A GM needs no consent, nor does the only player in a battle against a rolled enemy.
    pub fn join_battle(
        &mut self,
        battle: Which<BattleId>,
        piece: Which,
        side: Side,
    ) -> Result<Joined> {
        let view = self.view();
        let battle = view.battle(battle)?;
        let (id, hosts) = (battle.id, view.hosts(battle, side, self.actor.user));
        let is_alone = hosts.is_empty()
            && !view.faces_gm(battle, side)
            && view.own_in(battle).is_ok()
            && (battle.fight.field().is_some() || view.referees(battle));
        if self.actor.is_gm || is_alone || self.war.settings.is_campaign() {
            return self.bring_in(id, piece, side).map(Joined::Arrived);
        }
        let kinds = battle
            .fight
            .field()
            .map_or(FIGHTERS, |_| &[crate::PieceKind::Army]);
        let piece = view.commanded(piece, kinds)?.id;
        let newcomer = Newcomer {
            battle: id,
            rounds: battle.fight.rounds(),
            piece,
            side,
            fingerprint: Some(view.fingerprint(piece)),
        };
        self.require_fit(newcomer.piece)?;
        Ok(Joined::Asked(newcomer, hosts))
    }

    pub fn admit(&mut self, newcomer: Newcomer) -> Result<Fought> {
        let (view, host) = (self.view(), self.actor);
        let battle = view.battle_at(newcomer.battle, newcomer.rounds)?;
        let piece = view.find(newcomer.piece, FIGHTERS)?;
        let hosts = view.hosts(battle, newcomer.side, piece.player);
        if !host.is_gm && !hosts.iter().any(|user| Some(*user) == host.user) {
            return refuse(format!(
                "Only a player who was asked, or a GM, can let {} join.",
                piece.name
            ));
        }
        if newcomer
            .fingerprint
            .is_some_and(|asked| asked != view.fingerprint(piece.id))
        {
            return refuse(format!(
                "{} has changed since it asked to join. Its player can ask again with /battle join.",
                piece.name
            ));
        }
        // Its own player's word was given by asking.
        self.actor = Viewer {
            user: piece.player.or(host.user),
            ..host
        };
        let arrived = self.bring_in(newcomer.battle, newcomer.piece.into(), newcomer.side);
        self.actor = host;
        arrived
    }

    fn bring_in(&mut self, battle: BattleId, piece: Which, side: Side) -> Result<Fought> {
        match self.war.battles[battle].fight.field() {
            Some(_) => self.join_field(battle, piece, side).map(Fought::Field),
            None => self.join_fight(battle, piece, side).map(Fought::Mass),
        }
    }
}
