//! Joining and leaving a war, and letting a newcomer in.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rights::Gate;
use crate::settings::MAX_FACTIONS;
use crate::{Refusal, Result, Step, View, refuse};
use tercio_ids::{PieceId, RequestId, UserId};
use tercio_rules::army::Army;
use tercio_text::{equal, pick, same};

/// Beyond this many, the oldest requests lapse.
const MAX_REQUESTS: usize = 100;

/// A wish to join a faction, to take an army, or both, which waits for somebody's tap.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinRequest {
    pub id: RequestId,
    pub user: UserId,
    pub faction: Option<String>,
    pub army: Option<PieceId>,
}

pub enum Joining {
    Joined(NewMember),
    /// `hosts` are the players who can let them in, beside the GMs.
    Asked {
        request: JoinRequest,
        hosts: Vec<UserId>,
        is_new: bool,
    },
}

/// A player who has just joined.
pub struct NewMember {
    pub user: UserId,
    pub faction: Option<String>,
    pub army: Option<PieceId>,
}

/// What is told of an army that waits for a player.
pub struct FreeArmy<'a> {
    pub id: PieceId,
    pub name: &'a str,
    pub faction: Option<&'a str>,
}

impl<'a> View<'a> {
    fn is_newcomer(self) -> bool {
        let settings = self.settings();
        self.viewer.user.is_some_and(|user| {
            !settings.members.contains_key(&user) && !settings.former_members.contains(&user)
        })
    }

    /// The armies that wait for a player. Under fog, those of the viewer's own faction, or for a
    /// newcomer, those on offer.
    pub fn unclaimed(self) -> impl Iterator<Item = FreeArmy<'a>> {
        let is_newcomer = self.is_newcomer();
        let is_known = move |army: &Army| {
            self.sees(army.into())
                || (is_newcomer && self.campaign_info().on_offer.contains(&army.id))
        };
        let armies = self.war.armies.values();
        armies
            .filter(move |army| is_known(army) && self.war.is_free(army))
            .map(|army| FreeArmy {
                id: army.id,
                name: &army.name,
                faction: army.faction.as_deref(),
            })
    }

    pub fn own_request(self) -> Option<&'a JoinRequest> {
        self.war
            .requests
            .values()
            .find(|request| Some(request.user) == self.viewer.user)
    }

    /// The requests that the viewer can grant.
    pub fn requests(self) -> impl Iterator<Item = &'a JoinRequest> {
        self.war
            .requests
            .values()
            .filter(move |request| self.may_admit(request))
    }
}

impl Step<'_> {
    /// An army that a player could take over. A newcomer who was told an army's name may take it.
    pub fn unclaimed(&self, typed: &str) -> Result<PieceId> {
        let view = self.view();
        let free = self
            .war
            .armies
            .values()
            .filter(|army| self.war.is_free(army) && view.is_newcomer());
        // Only a whole name reaches an army that the fog hides.
        if let Some(id) = equal(typed, free.map(|army| (army.id, army.name.as_str()))) {
            return Ok(id);
        }
        let offered = view.unclaimed().map(|army| (army.id, army.name));
        let seen = view.armies().map(|army| (army.id, army.name.as_str()));
        match pick(typed, offered.chain(seen))? {
            Some(id) if self.war.is_free(&self.war.armies[id]) => Ok(id),
            _ => refuse(format!(
                "{} is not free to take. A GM can hand it over with /army give.",
                view.army(typed.to_owned())?.name
            )),
        }
    }

    /// Joins a faction, takes over an army that has no player, or both; or else asks to.
    pub fn join(
        &mut self,
        user: UserId,
        faction: Option<&str>,
        army: Option<PieceId>,
    ) -> Result<Joining> {
        if Some(user) != self.actor.user {
            self.actor.require_gm("sign up another player")?;
            self.acted_for = Some(user);
        }
        let typed = faction
            .map(|typed| self.faction_to_join(typed))
            .transpose()?;
        let of_army = army.and_then(|id| self.war.armies[id].faction.clone());
        if let (Some(typed), Some(of_army)) = (&typed, &of_army)
            && !same(typed, of_army)
        {
            return refuse(format!("That army fights for {of_army}, not {typed}."));
        }
        let current = self.war.settings.members.get(&user).cloned();
        let faction = of_army.or(typed).or(current.clone());
        if let (Some(current), Some(wanted)) = (&current, &faction)
            && self.war.settings.is_campaign()
            && !same(current, wanted)
        {
            self.actor
                .require_gm(&format!("move a player out of {current}"))?;
        }
        if army.is_some() {
            self.check_allowance(user)?;
        }
        let request = JoinRequest {
            id: RequestId::default(),
            user,
            faction,
            army,
        };
        if self.actor.is_gm || self.war.gate(&request) == Gate::Open {
            return self.admit_member(request).map(Joining::Joined);
        }
        Ok(self.ask_to_join(request))
    }

    /// Where the factions are not listed, a name that fits none of the war's founds a new one.
    fn faction_to_join(&self, typed: &str) -> Result<String> {
        let known = self.view().faction_names().map(|name| (name, name));
        self.war
            .settings
            .faction(pick(typed, known)?.unwrap_or(typed))
    }

    fn ask_to_join(&mut self, mut request: JoinRequest) -> Joining {
        let standing = self
            .war
            .requests
            .values()
            .find(|old| old.user == request.user)
            .cloned();
        request.id = match &standing {
            Some(old) if (&old.faction, old.army) == (&request.faction, request.army) => old.id,
            _ => RequestId(self.war.new_id()),
        };
        let is_new = standing.is_none_or(|old| old.faction != request.faction);
        self.war.requests.retain(|old| old.user != request.user);
        self.war.requests.insert(request.id, request.clone());
        self.war.requests.keep_last(MAX_REQUESTS);
        Joining::Asked {
            hosts: self.war.hosts(&request),
            request,
            is_new,
        }
    }

    /// Takes a request off the list, for one who may answer it.
    fn answer_request(&mut self, id: RequestId) -> Result<JoinRequest> {
        let request = self.war.requests.remove(&id);
        let request = request.ok_or_else(|| Refusal("That request no longer stands.".into()))?;
        if !self.view().may_admit(&request) {
            self.actor.require_gm(&match request.faction.as_ref() {
                Some(faction) if self.war.gate(&request) == Gate::Faction => {
                    format!("answer that, or else a player with an army of {faction}")
                }
                _ => "answer that".to_owned(),
            })?;
        }
        Ok(request)
    }

    pub fn let_in(&mut self, id: RequestId) -> Result<NewMember> {
        let mut request = self.answer_request(id)?;
        if let Some(faction) = &request.faction {
            self.war.settings.faction(faction)?;
        }
        // The army may have gone to another player, or another side, since the request.
        let is_still_free = |id: &PieceId| {
            self.war.armies.get(id).is_some_and(|army| {
                self.war.is_free(army)
                    && (army.faction.is_none() || army.faction == request.faction)
            })
        };
        request.army = request.army.filter(is_still_free);
        if request.army.is_none() && request.faction.is_none() {
            return refuse("That army is no longer free.");
        }
        self.admit_member(request)
    }

    pub fn turn_away(&mut self, id: RequestId) -> Result<UserId> {
        Ok(self.answer_request(id)?.user)
    }

    fn admit_member(&mut self, request: JoinRequest) -> Result<NewMember> {
        let (user, faction, army) = (request.user, request.faction, request.army);
        if let Some(faction) = &faction {
            self.enrol(user, faction)?;
        }
        if let Some(id) = army {
            self.war.armies[id].faction.clone_from(&faction);
            self.change_command(id, Some(user));
        }
        self.war.requests.retain(|request| request.user != user);
        self.end_probation(user);
        // Under fog a faction's secrets come with joining it.
        self.revealed = self.war.settings.fog;
        self.muster();
        Ok(NewMember {
            user,
            faction,
            army,
        })
    }

    /// The one way in which a player gets a side, or changes it. In a campaign, the armies that
    /// they had on another side stay there without a player.
    pub(crate) fn enrol(&mut self, user: UserId, faction: &str) -> Result<()> {
        let settings = &self.war.settings;
        if settings
            .members
            .get(&user)
            .is_some_and(|own| same(own, faction))
        {
            return Ok(());
        }
        self.war.require_room_for(faction)?;
        self.forget_attendance(user);
        let settings = self.war.settings.edit();
        settings.members.insert(user, faction.to_owned());
        settings.former_members.remove(&user);
        self.war.requests.retain(|request| request.user != user);
        if self.war.settings.is_campaign() {
            self.release(user, |army| {
                army.faction.as_ref().is_some_and(|own| !same(own, faction))
            });
        }
        Ok(())
    }

    /// Puts an army's player on its side, after a GM has raised, given or moved it.
    pub(crate) fn enrol_player_of(&mut self, army: PieceId) -> Result<()> {
        let army = &self.war.armies[army];
        match (army.player, army.faction.clone()) {
            (Some(player), Some(faction)) if self.war.settings.is_campaign() => {
                self.enrol(player, &faction)
            }
            _ => Ok(()),
        }
    }

    fn release(&mut self, user: UserId, fits: impl Fn(&Army) -> bool) {
        let armies = self.war.armies.values();
        let own = armies.filter(|army| army.player == Some(user) && fits(army));
        for id in own.map(|army| army.id).collect_vec() {
            self.change_command(id, None);
        }
    }

    /// Takes a player out of the war. Returns the faction that they had.
    pub fn leave(&mut self, user: UserId) -> Result<Option<String>> {
        if Some(user) != self.actor.user {
            self.actor.require_gm("put another player out")?;
            self.acted_for = Some(user);
        }
        let faction = self.war.settings.members.get(&user).cloned();
        if faction.is_none() && self.war.pieces().all(|piece| piece.player != Some(user)) {
            return refuse(if self.acted_for.is_some() {
                "They have no faction and command nothing in this war."
            } else {
                "You have no faction and command nothing in this war."
            });
        }
        // Otherwise joining and leaving would give a side free armies.
        let is_untried = |army: &&Army| {
            army.player == Some(user) && army.was_raised_by(Some(user)) && !army.blooded
        };
        let untried = self.war.armies.values().filter(is_untried);
        let untried = untried.filter(|_| self.war.has_turns());
        let untried = untried.map(|army| army.id).collect_vec();
        self.release(user, |_| true);
        for id in untried {
            if self.war.battle_of(id).is_none() {
                self.remove_army(id);
            }
        }
        self.forget_attendance(user);
        let pieces = self.war.pieces().filter(|piece| piece.player == Some(user));
        for id in pieces.map(|piece| piece.id).collect_vec() {
            if let Some(brigade) = self.war.brigades.get_mut(&id) {
                brigade.player = None;
            } else if let Some(force) = self.war.forces.get_mut(&id) {
                force.player = None;
            }
        }
        self.war.notices.remove(&user);
        let settings = self.war.settings.edit();
        settings.members.remove(&user);
        if settings.is_campaign() {
            settings.former_members.insert(user);
        }
        Ok(faction)
    }
}

impl crate::War {
    pub(super) fn is_free(&self, army: &Army) -> bool {
        army.player.is_none()
            && self.campaign.absent_player_of(army.id).is_none()
            && !army.is_destroyed()
            && !self.is_garrison(army.id)
    }

    pub(crate) fn require_room_for(&self, faction: &str) -> Result<()> {
        let is_known = self.faction_names().any(|known| same(known, faction));
        if !is_known && self.faction_names().unique().count() >= MAX_FACTIONS {
            return refuse(format!(
                "A war can have {MAX_FACTIONS} factions. Name one that it has already."
            ));
        }
        Ok(())
    }
}
