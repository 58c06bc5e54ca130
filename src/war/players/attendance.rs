//! A war that many come and go in: joining with one tap, probation, and the bot's care for the
//! armies of a player who has drifted away.

use itertools::Itertools;

use super::rights::Gate;
use crate::{Joining, NewArmy, News, Refusal, Result, Step, View, War, refuse};
use tercio_ids::{PieceId, UserId};
use tercio_rules::campaign::{Entitlement, Probation};
use tercio_text::same;

/// What a tap on Join came to.
pub enum Entrance {
    /// The player has an army already, or no right to one now.
    Unchanged,
    Fielded(PieceId),
    /// Only a GM lets this player in.
    Asked(Joining),
}

impl War {
    /// Of the factions that still stand, the one with the fewest players, then the fewest armies,
    /// and then the fewest places.
    fn neediest_faction(&self) -> Option<String> {
        let (board, settings) = (self.board(), &*self.settings);
        let places = |name: &str| {
            let faction = self.campaign.faction_named(name);
            faction.map_or(0, |faction| board.places_held(faction))
        };
        let armies = |name: &str| {
            let faction = self.campaign.faction_named(name);
            board
                .posts()
                .filter(|(_, post)| Some(post.faction) == faction)
                .count()
        };
        let stands = |name: &&String| {
            self.campaign.faction_named(name).is_none() || places(name) + armies(name) > 0
        };
        let players = |name: &str| {
            let members = settings.members.iter();
            let present =
                members.filter(|(user, _)| !self.campaign.course.absent.contains_key(user));
            present.filter(|(_, faction)| same(faction, name)).count()
        };
        let sides = self.faction_names().unique().filter(stands).collect_vec();
        // A war that has one side so far needs its enemy.
        let is_open = settings.factions.is_empty() && sides.iter().all(|side| same(side, sides[0]));
        let neediest = sides
            .into_iter()
            .min_by_key(|name| (players(name), armies(name), places(name)));
        neediest.filter(|_| !is_open).cloned()
    }
}

impl View<'_> {
    /// How the viewer's probation ends, if they are on one.
    pub fn probation(self) -> Option<Probation> {
        let user = self.viewer.user?;
        let probation = self.course().probation.get(&user).copied();
        probation.filter(|_| self.war.board().is_on_probation(user))
    }

    /// The armies that a viewer on probation looks out from.
    pub(crate) fn lookouts(self) -> Vec<PieceId> {
        if self.probation().is_none() {
            return Vec::new();
        }
        self.own_stations().map(|station| station.army.id).collect()
    }
}

impl Step<'_> {
    /// Puts the actor on the side that needs them, with an army. Where a newcomer would have to be
    /// let in by that side, they join it on probation.
    pub fn join_war(&mut self) -> Result<Entrance> {
        self.view().require_turns()?;
        let user = (self.actor.user).ok_or_else(|| Refusal("Only a person can join.".into()))?;
        if self.view().own_stations().next().is_some() {
            return Ok(Entrance::Unchanged);
        }
        if !self.war.settings.members.contains_key(&user) {
            let faction = self.war.neediest_faction();
            let faction = faction.unwrap_or_else(|| self.free_company());
            let gate = self.war.gate_of_war(user);
            if gate == Gate::Gm && !self.actor.is_gm {
                return self.join(user, Some(&faction), None).map(Entrance::Asked);
            }
            self.enrol(user, &faction)?;
            if gate == Gate::Faction && !self.actor.is_gm {
                let turns = self.war.rules().campaign.players.probation_turns;
                let course = self.war.campaign.course.edit();
                course.probation.insert(user, Probation::Turns(turns));
            }
        }
        self.revealed = true;
        self.field_army(user)
    }

    /// One of the armies on offer, or else a new one. An army on offer is its side's secret, and so
    /// is not for a player on probation.
    fn field_army(&mut self, user: UserId) -> Result<Entrance> {
        let (entitlement, war) = (self.war.entitlement(user), &*self.war);
        let is_fit = |id: &PieceId| {
            war.armies.get(id).is_some_and(|army| {
                war.is_free(army)
                    && !army.is_band(war.rules())
                    && war.battle_of(*id).is_none()
                    && war.faction_of(user) == war.campaign.posts.get(id).map(|post| post.faction)
            })
        };
        let offered = war.campaign_info.on_offer.iter().copied().find(is_fit);
        match (entitlement, offered) {
            (Entitlement::FirstRoll, Some(id)) => {
                self.check_allowance(user)?;
                self.change_command(id, Some(user));
                return Ok(Entrance::Fielded(id));
            }
            (Entitlement::FirstRoll, None) => {}
            (Entitlement::Comeback { turn, .. }, _) if turn <= war.campaign.turn() => {}
            _ => return Ok(Entrance::Unchanged),
        }
        let raised = self.create_army(&NewArmy {
            player: Some(user),
            ..NewArmy::default()
        })?;
        let (rules, id) = (self.rules(), raised.army.id);
        self.war.armies[id].pick_assets(&rules, &mut self.dice);
        Ok(Entrance::Fielded(id))
    }

    /// Lets a player on probation in, or else has their probation last until somebody does.
    pub fn vouch(&mut self, user: UserId, lets_in: bool) -> Result<()> {
        let side = self.war.side_of(user);
        let Some(side) = side.filter(|_| self.war.board().is_on_probation(user)) else {
            return refuse("That player is no longer on probation.");
        };
        if !self.view().speaks_for(side) {
            let name = self.war.board().faction_name(side);
            let to = format!("answer that, or else a player with an army of {name} who was let in");
            self.actor.require_gm(&to)?;
        }
        if lets_in {
            self.end_probation(user);
            self.revealed = true;
        } else {
            let course = self.war.campaign.course.edit();
            course.probation.insert(user, Probation::UntilLetIn);
        }
        Ok(())
    }

    pub(super) fn end_probation(&mut self, user: UserId) {
        if self.war.campaign.course.probation.contains_key(&user) {
            self.war.campaign.course.edit().probation.remove(&user);
            self.war.requests.retain(|request| request.user != user);
        }
    }

    /// For a turn that ends before its deadline. Nobody has missed one that nobody played, as when a
    /// GM lets a few weeks pass.
    pub(crate) fn note_missed_turn(&mut self) {
        let acted = self.war.players_where(|_, post| post.ordered || post.ready);
        if acted.is_empty() {
            return;
        }
        for user in self.war.debtors() {
            *self.war.deadlines.edit().missed.entry(user).or_default() += 1;
        }
    }

    /// As a turn resolves, probations run down and the bot takes over from those who have drifted away.
    pub(crate) fn take_attendance(&mut self) {
        for user in self.war.players_where(|_, post| post.ordered || post.ready) {
            match self.war.campaign.course.probation.get(&user).copied() {
                Some(Probation::Turns(..=1)) => self.end_probation(user),
                Some(Probation::Turns(left)) => {
                    let course = self.war.campaign.course.edit();
                    course.probation.insert(user, Probation::Turns(left - 1));
                }
                Some(Probation::UntilLetIn) | None => {}
            }
        }
        let most = self.war.rules().campaign.players.absence_turns;
        for user in self.war.debtors() {
            if self.war.deadlines.missed.get(&user) >= Some(&most) {
                self.stand_in_for(user);
            }
        }
    }

    /// This is no handover, so it costs the player none of their rights.
    fn stand_in_for(&mut self, user: UserId) {
        let (rules, board) = (self.rules(), self.war.board());
        let own = board.posts().map(|(id, _)| id);
        let own = own.filter(|id| board.army(*id).player == Some(user));
        let own = own.collect_vec();
        for id in &own {
            self.war.armies[*id].hand_to(&rules, None);
            self.war.campaign.posts[*id].drop_order();
            self.war.campaign.posts[*id].ready = false;
        }
        let kept = self.war.campaign.course.edit().absent.entry(user);
        kept.or_default().extend(own);
        self.alert(
            crate::Addressee::User(user),
            "The bot commands your army while you are away. Tap My turn to take it back.",
        );
    }

    /// Whatever a player who had drifted away does, it gives them back their armies first.
    pub fn welcome_back(&mut self) {
        let is_absent = |user: &UserId| self.war.campaign.course.absent.contains_key(user);
        let Some(user) = self.actor.user.filter(is_absent) else {
            return;
        };
        let (rules, side) = (self.rules(), self.war.side_of(user));
        let kept = self.war.campaign.course.edit().absent.remove(&user);
        for id in kept.unwrap_or_default() {
            let post = self.war.campaign.posts.get(&id);
            if post.is_some_and(|post| Some(post.faction) == side)
                && self.war.armies[id].player.is_none()
            {
                self.war.armies[id].hand_to(&rules, Some(user));
                self.notify(self.war.notice(&self.war.armies[id], News::Returned));
            }
        }
    }

    /// For a player who leaves their side.
    pub(super) fn forget_attendance(&mut self, user: UserId) {
        self.end_probation(user);
        if self.war.campaign.course.absent.contains_key(&user) {
            self.war.campaign.course.edit().absent.remove(&user);
        }
    }
}
