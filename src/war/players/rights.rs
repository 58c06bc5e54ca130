//! Who speaks for a faction: who may join it, take, raise or destroy an army, make a pact or end a turn.
//!
//! A faction is spoken for by its players with armies. Joining it alone gives no say.

use itertools::Itertools;

use crate::{JoinRequest, Piece, Result, Step, View, War, refuse};
use tercio_ids::{FactionId, PieceId, UserId};
use tercio_rules::army::Army;
use tercio_rules::campaign::Entitlement;
use tercio_text::{counted, same, thousands};

/// Whose tap a request to join needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gate {
    Open,
    /// A speaker of that faction, or a GM.
    Faction,
    Gm,
}

/// Why the turn does not resolve by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holdup {
    Players,
    Ruling,
    /// Nobody has set the pace, and the players are all on one side.
    Rivals,
    /// The war has too few armies, or no player has said Ready.
    Nobody,
}

impl War {
    /// The players who command an army of the faction.
    pub(crate) fn speakers(&self, faction: FactionId) -> Vec<UserId> {
        self.players_where(|id, post| post.faction == faction && self.board().is_trusted(id))
    }

    pub(super) fn gate_of_war(&self, user: UserId) -> Gate {
        let settings = &self.settings;
        if settings.members.contains_key(&user) {
            Gate::Open
        } else if settings.by_invitation
            || (self.has_turns() && settings.former_members.contains(&user))
        {
            Gate::Gm
        } else if self.has_turns() && settings.fog && self.campaign.course.weeks_played > 0 {
            Gate::Faction
        } else {
            Gate::Open
        }
    }

    pub(crate) fn gate(&self, request: &JoinRequest) -> Gate {
        // A campaign's free armies are there for its players. In the open war they are the GM's own.
        let is_gms = |army: &Army| {
            self.needs_gms_consent(army.into()) && !army.was_raised_by(Some(request.user))
        };
        let army = request.army.and_then(|id| self.armies.get(&id));
        if !self.settings.is_campaign() && army.is_some_and(is_gms) {
            return Gate::Gm;
        }
        // Otherwise a player could swap a worn army for a fresh one, or run down one after another.
        let career = self.campaign.careers.get(&request.user);
        let has_shed_one =
            career.is_some_and(|career| career.armies > 0 && career.given_up > career.lost);
        if army.is_some() && has_shed_one && self.has_turns() {
            return Gate::Gm;
        }
        if self.board().is_on_probation(request.user) {
            return Gate::Faction;
        }
        self.gate_of_war(request.user)
    }

    /// The players who can grant a request.
    pub(crate) fn hosts(&self, request: &JoinRequest) -> Vec<UserId> {
        let faction = request
            .faction
            .as_deref()
            .and_then(|name| self.campaign.faction_named(name));
        match faction {
            Some(faction) if self.gate(request) != Gate::Gm => self.speakers(faction),
            _ => Vec::new(),
        }
    }

    /// Whether it is the GM's own, which no player attacks or takes unasked.
    pub(crate) fn needs_gms_consent(&self, piece: Piece) -> bool {
        piece.player.is_none()
            && !self
                .armies
                .get(&piece.id)
                .is_some_and(|army| army.rolled_enemy)
    }

    pub(crate) fn entitlement(&self, player: UserId) -> Entitlement {
        self.board()
            .entitlement(player, self.settings.armies_per_player)
    }

    /// The beaten players who are still in the war, each with their faction and the turn from which they may raise an army.
    fn comebacks(&self) -> impl Iterator<Item = (UserId, FactionId, u32)> {
        self.campaign.course.beaten.keys().filter_map(|player| {
            let Entitlement::Comeback { turn, .. } = self.entitlement(*player) else {
                return None;
            };
            Some((*player, self.side_of(*player)?, turn))
        })
    }

    /// The players who are not ready or owe the result of a battle, and those whose faction is lost
    /// unless they come back.
    pub(crate) fn awaited(&self) -> Vec<UserId> {
        let is_fielded = |faction| {
            self.board()
                .posts()
                .any(|(_, post)| post.faction == faction)
        };
        let returning = self
            .comebacks()
            .filter(|(_, faction, from)| *from <= self.campaign.turn() && !is_fielded(*faction));
        let mut awaited = self.players_where(|id, post| !post.ready || self.owes_result(id));
        awaited.extend(returning.map(|(player, ..)| player));
        awaited
    }

    /// Whether only the players have set the war's pace so far.
    pub(crate) fn is_self_paced(&self) -> bool {
        (self.campaign.course.weeks_played == 0 || self.campaign_info.self_paced)
            && !self.has_turn_deadline()
    }

    fn has_rival_players(&self) -> bool {
        let played = self
            .board()
            .posts()
            .filter(|(id, _)| self.armies[*id].player.is_some());
        let next_turn = self.campaign.turn() + 1;
        let returning = self.comebacks().filter(|(.., from)| *from == next_turn);
        let sides = played
            .map(|(_, post)| post.faction)
            .chain(returning.map(|(_, faction, _)| faction));
        let sides = sides.unique().collect_vec();
        sides
            .iter()
            .any(|a| sides.iter().any(|b| !self.campaign.are_friends(*a, *b)))
    }

    /// `None` if the turn is complete, and is to be resolved.
    pub fn holdup(&self) -> Option<Holdup> {
        if !self.has_turns()
            || !self.board().posts().any(|(_, post)| post.ready)
            || self.can_advance().is_err()
        {
            Some(Holdup::Nobody)
        } else if self
            .awaited()
            .iter()
            .any(|player| !self.deadlines.is_away(*player))
        {
            Some(Holdup::Players)
        } else if self.has_open_claim()
            || self.board().posts().any(|(_, post)| post.awaits_ruling())
        {
            Some(Holdup::Ruling)
        } else if self.is_self_paced() && !self.has_rival_players() {
            Some(Holdup::Rivals)
        } else {
            None
        }
    }

    pub fn is_turn_complete(&self) -> bool {
        self.holdup().is_none()
    }
}

impl View<'_> {
    pub fn holdup(self) -> Option<Holdup> {
        self.war.holdup()
    }

    /// The players whom the turn waits for.
    pub fn awaited(self) -> Vec<UserId> {
        self.war.awaited()
    }

    pub fn speaks_for(self, faction: FactionId) -> bool {
        self.faction == Some(faction)
            && self
                .viewer
                .user
                .is_some_and(|user| self.war.speakers(faction).contains(&user))
    }

    pub(crate) fn may_admit(self, request: &JoinRequest) -> bool {
        self.viewer.is_gm
            || self
                .viewer
                .user
                .is_some_and(|user| self.war.hosts(request).contains(&user))
    }

    /// Whether the viewer must be let in before they can take or raise an army.
    pub fn must_ask_to_join(self) -> bool {
        !self.viewer.is_gm
            && self
                .viewer
                .user
                .is_some_and(|user| self.war.gate_of_war(user) != Gate::Open)
    }

    /// The viewer's right to raise an army. A GM is not bound, and nor is anyone outside a campaign.
    pub fn entitlement(self) -> Entitlement {
        match self.viewer.user {
            Some(user) if self.has_turns() && !self.viewer.is_gm => self.war.entitlement(user),
            _ => Entitlement::FirstRoll,
        }
    }
}

impl Step<'_> {
    /// The parts of a split army count as one, and a GM is not bound by the limit.
    pub(crate) fn check_allowance(&self, player: UserId) -> Result<()> {
        let armies = self.war.armies.values();
        let own = armies.filter(|army| army.player == Some(player) && !army.is_destroyed());
        let allowed = self.war.settings.armies_per_player;
        if !self.actor.is_gm && own.map(Army::family).unique().count() >= allowed as usize {
            return refuse(format!(
                "A player may have {} in this war. A GM can change that in /campaign settings.",
                counted(allowed, "army", "armies")
            ));
        }
        Ok(())
    }

    /// The right by which the actor raises an army for `player`.
    pub(crate) fn check_raising(&self, player: UserId) -> Result<Entitlement> {
        if self.view().must_ask_to_join() {
            return refuse(
                "A newcomer is let into this war first. Ask with /campaign join faction:, or tap \
                 Join under /campaign status for an army at once.",
            );
        }
        self.check_allowance(player)?;
        match self.view().entitlement() {
            Entitlement::Spent => refuse(
                "A player's army is rolled once in a war, and one that was disbanded, given away \
                 or merged is not replaced. A GM can give you one, or let you take a free one with /campaign join.",
            ),
            Entitlement::Comeback { turn, .. } if turn > self.war.campaign.turn() => {
                refuse(format!(
                    "You can raise a new army from turn {turn} on. Until then you can take over a \
                 free one with /campaign join."
                ))
            }
            entitlement => Ok(entitlement),
        }
    }

    /// In a campaign, a player cannot bring an enemy over, draft a bystander, or shed an army of their own.
    pub(crate) fn check_handover(&self, army: PieceId, player: Option<UserId>) -> Result<()> {
        let army = &self.war.armies[army];
        if let Some(battle) = self.war.battle_of(army.id) {
            let view = self.view();
            let own = view
                .standing(battle)
                .filter(|(piece, _)| self.actor.plays(*piece));
            // Armies of one player only spar, and would otherwise win Renown from each other.
            if !own.map(|(_, side)| side).all_equal() {
                self.actor.require_gm(
                    "hand over an army while its player commands both sides of its battle",
                )?;
            }
            // Nor may a loser make a real battle into sparring, and so deny the winner's Renown.
            let sides = view.standing(battle).filter(|(piece, _)| {
                piece.id == army.id || (player.is_some() && piece.player == player)
            });
            if !sides.map(|(_, side)| side).all_equal() {
                self.actor
                    .require_gm("hand an army to a player who is fighting it")?;
            }
        }
        let Some(player) = player else {
            if self.war.has_turns() && army.was_raised_by(self.actor.user) {
                self.actor.require_gm(
                    "take an army that a player raised off their hands in a campaign",
                )?;
            }
            return Ok(());
        };
        if self.war.gate_of_war(player) != Gate::Open || self.war.has_turns() {
            match self.war.settings.members.get(&player) {
                None => self.actor.require_gm(
                    "hand an army to somebody who has not joined its faction with /campaign join",
                )?,
                Some(faction)
                    if !army.faction.as_ref().is_some_and(|own| same(own, faction))
                        && self.war.has_turns() =>
                {
                    self.actor
                        .require_gm("hand an army to a player of another faction")?
                }
                Some(_) => {}
            }
        }
        let mut own = self
            .war
            .armies
            .values()
            .filter(|other| other.player == Some(player));
        if own.any(|other| other.family() == army.family()) {
            return Ok(());
        }
        self.check_allowance(player)
    }

    /// For any piece that the actor commands.
    pub fn check_disbanding(&self, id: PieceId) -> Result<()> {
        self.require_at_peace(id)?;
        let Some(army) = self.war.armies.get(&id) else {
            return Ok(());
        };
        if !army.was_raised_by(self.actor.user) {
            self.actor
                .require_gm("disband an army that its player did not raise")?;
        }
        if self.war.has_turns() && !army.is_band(self.war.rules()) {
            self.actor
                .require_gm("disband an army in a campaign, unless it has shrunk to a band")?;
        }
        Ok(())
    }

    /// For an army that the actor has just dismissed troops from.
    pub(crate) fn check_dismissal(&self, id: PieceId) -> Result<()> {
        let army = &self.war.armies[id];
        if let Some(loan) = army.loan
            && !army.was_raised_by(self.actor.user)
            && (army.cost(self.war.rules()) < loan.least_cost
                || army.max_health < loan.least_health)
        {
            self.actor.require_gm(&format!(
                "dismiss more than half of an army that its player did not raise: its Cost must \
                 stay at {} gp or more, and its full Health at {}",
                thousands(loan.least_cost),
                loan.least_health
            ))?;
        }
        Ok(())
    }
}
