//! Raising, changing, handing over and disbanding armies.

use crate::refusal::line;
use crate::{PieceKind, Result, Step, Which, name, refuse};
use tercio_ids::{PieceId, UserId};
use tercio_rules::army::MAX_DESCRIPTION;
use tercio_rules::army::{
    Army, Enlisted, Raised, Recipe, Rested, Troop, army_name, commander_name, parse_assets,
    parse_speciality, parse_troops, raise,
};
use tercio_rules::campaign::Entitlement;
use tercio_text::{listed, same};

/// Armies, brigades and forces together.
pub const MAX_PIECES: usize = 2_000;
const ARMY: &[PieceKind] = &[PieceKind::Army];

/// Who an army is, as typed. An empty description, faction or religion removes it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    pub name: Option<String>,
    pub commander: Option<String>,
    pub description: Option<String>,
    pub faction: Option<String>,
    pub religion: Option<String>,
}

/// `/army create`, as typed.
#[derive(Debug, Clone, Default)]
pub struct NewArmy {
    pub identity: Identity,
    /// Without one it is the actor's or, from a GM, nobody's.
    pub player: Option<UserId>,
    pub troops: Option<String>,
    pub speciality: Option<String>,
    pub assets: Option<String>,
    /// Its numbers; the rest is filled in from the fields above.
    pub recipe: Recipe,
}

fn optional(typed: &str, check: impl FnOnce(&str) -> Result<String>) -> Result<Option<String>> {
    let blank = typed.trim().is_empty() || same(typed, "none");
    (!blank).then(|| check(typed)).transpose()
}

impl Step<'_> {
    /// A checked name that no other piece than `own` has, as far as the actor may know.
    pub fn free_name(&self, typed: &str, own: Option<PieceId>) -> Result<String> {
        let name = name("name", typed)?;
        if self.view().is_name_taken(&name, own) {
            return refuse(format!("The name {name} is in use here. Choose another."));
        }
        Ok(name)
    }

    pub fn new_piece_id(&mut self) -> Result<PieceId> {
        // Every table knows its length, so this counts nothing.
        let (pieces, _) = self.war.pieces().size_hint();
        if pieces < MAX_PIECES {
            Ok(PieceId(self.war.new_id()))
        } else {
            refuse(format!(
                "A war can hold {MAX_PIECES} armies, brigades and forces. Disband some first."
            ))
        }
    }

    /// The player of a new piece: whom a GM names, or else the actor, unless that is a GM.
    pub fn new_player(&mut self, named: Option<UserId>) -> Result<Option<UserId>> {
        if named.is_some() && named != self.actor.user {
            self.actor.require_gm("raise a force for another player")?;
            self.acted_for = named;
        }
        Ok(named.or(self.actor.user.filter(|_| !self.actor.is_gm)))
    }

    /// `first`, or if that is taken, the same with the first free number after it.
    pub(crate) fn numbered_name(&self, first: &str) -> String {
        tercio_text::numbered(first)
            .find_map(|name| self.free_name(&name, None).ok())
            .unwrap_or_default()
    }

    /// The name that was typed for a detachment, or else that of the `whole` with a number.
    pub(super) fn name_for_part(&self, typed: Option<&str>, whole: &str) -> Result<String> {
        match typed {
            Some(typed) => self.free_name(typed, None),
            None => Ok(self.numbered_name(whole)),
        }
    }

    pub fn create_army(&mut self, new: &NewArmy) -> Result<Raised> {
        let (rules, player) = (self.rules(), self.new_player(new.player)?);
        let entitlement = player
            .map(|player| self.check_raising(player))
            .transpose()?;
        let mut recipe = new.recipe.clone();
        recipe.scale = self.war.settings.scale;
        if let Some(list) = &new.troops {
            recipe.troops = Some(parse_troops(&rules, list)?);
        }
        if let Some(typed) = &new.speciality {
            recipe.speciality = Some(parse_speciality(&rules, typed)?);
        }
        if let Some(list) = &new.assets {
            recipe.assets = parse_assets(&rules, list)?;
        }
        let by_hand = recipe.by_hand();
        if let Some(value) = by_hand.first().filter(|_| self.war.settings.is_campaign()) {
            self.actor
                .require_gm(&format!("set {value} by hand in a campaign"))?;
        }
        if let Some(Entitlement::Comeback { funds, .. }) = entitlement {
            recipe.funds = Some(funds);
        }
        let mut raised = self.raise(&recipe, player, &new.identity)?;
        let id = raised.army.id;
        self.war.armies[id].by_hand = by_hand;
        if let (Some(player), Some(entitlement)) = (player, entitlement)
            && self.war.has_turns()
        {
            let funds = raised.army.cost(&rules) + raised.army.treasury;
            self.war.campaign.note_raised(player, funds, entitlement);
            if self.acted_for.is_some() {
                let army = &mut self.war.armies[id];
                army.player = None;
                army.hand_to(&rules, Some(player));
            }
        }
        self.enrol_player_of(id)?;
        self.muster();
        raised.army = self.war.armies[id].clone();
        Ok(raised)
    }

    /// Raises an army with no questions about who may.
    pub fn raise(
        &mut self,
        recipe: &Recipe,
        player: Option<UserId>,
        identity: &Identity,
    ) -> Result<Raised> {
        let mut raised = raise(&self.rules(), recipe, &mut self.dice)?;
        let army = &mut raised.army;
        army.id = self.new_piece_id()?;
        army.player = player;
        army.faction = player.and_then(|player| self.war.settings.members.get(&player).cloned());
        if identity.name.is_none() {
            let name = army_name(&mut self.dice);
            army.name = self.numbered_name(&name);
        }
        self.describe(army, identity)?;
        self.check_faction(army)?;
        self.war.armies.insert(army.id, army.clone());
        Ok(raised)
    }

    /// An army for the GM's side, with its assets picked too. With `funds` it matches an enemy's.
    pub fn raise_unplayed(&mut self, funds: Option<u32>) -> Result<Raised> {
        let recipe = Recipe {
            funds,
            ..Recipe::default()
        };
        let mut raised = self.raise(&recipe, None, &Identity::default())?;
        raised.army.pick_assets(&self.rules(), &mut self.dice);
        self.war.armies.insert(raised.army.id, raised.army.clone());
        Ok(raised)
    }

    pub(crate) fn describe(&self, army: &mut Army, identity: &Identity) -> Result<()> {
        let settings = &self.war.settings;
        if let Some(typed) = &identity.name {
            army.name = self.free_name(typed, Some(army.id))?;
        }
        if let Some(typed) = &identity.commander {
            army.commander.name = name("commander's name", typed)?;
        }
        if let Some(typed) = &identity.description {
            army.commander.description =
                optional(typed, |typed| line("description", typed, MAX_DESCRIPTION))?;
        }
        let (faction, religion) = (army.faction.clone(), army.religion.clone());
        if let Some(typed) = &identity.religion {
            army.religion = optional(typed, |typed| name("religion", typed))?;
        }
        if let Some(typed) = &identity.faction {
            army.faction = optional(typed, |typed| settings.faction(typed))?;
        }
        // Naming a first faction is as good as joining it.
        if settings.is_campaign() && faction.is_some() && army.faction != faction {
            self.actor.require_gm(
                "choose an army's faction in a campaign; a player takes one with /campaign join",
            )?;
        }
        // Otherwise an army could take up the faith that suits its next enemy.
        if army.blooded && army.religion != religion {
            self.actor
                .require_gm("change an army's religion once it has taken the field")?;
        }
        // It counts in battle, for the Renown that a victory brings.
        if self.war.battle_of(army.id).is_some() && army.faction != faction {
            self.actor
                .require_gm("change an army's faction during a battle")?;
        }
        Ok(())
    }

    /// In a campaign every army has a faction, so one that names none founds its own.
    pub(crate) fn check_faction(&self, army: &Army) -> Result<()> {
        let joins_smallest = army.player.is_some() && !self.war.settings.factions.is_empty();
        match &army.faction {
            _ if !self.war.settings.is_campaign() => Ok(()),
            Some(faction) => self.war.require_room_for(faction),
            None if joins_smallest => Ok(()),
            None => self.war.require_room_for(&self.free_company()),
        }
    }

    /// An army whose roster the actor may change now.
    fn command_at_peace(&mut self, which: impl Into<Which>) -> Result<PieceId> {
        let id = self.command(which, ARMY)?;
        self.require_at_peace(id)?;
        self.war.drills.remove(&id);
        // Each side agrees to fight the army that the challenge showed.
        if !self.actor.is_gm {
            self.lapse_challenges(id);
        }
        Ok(id)
    }

    pub fn recruit(
        &mut self,
        which: impl Into<Which>,
        list: &str,
    ) -> Result<(PieceId, Vec<Enlisted>)> {
        let (rules, id) = (self.rules(), self.command_at_peace(which)?);
        let troops = parse_troops(&rules, list)?;
        self.levy(id, &troops)?;
        let enlisted = self.war.armies[id].recruit(&rules, &troops, &mut self.dice)?;
        Ok((id, enlisted))
    }

    /// Also returns the refund.
    pub fn dismiss(
        &mut self,
        which: impl Into<Which>,
        list: &str,
    ) -> Result<(PieceId, Vec<Troop>, u32)> {
        let (rules, id) = (self.rules(), self.command_at_peace(which)?);
        let troops = parse_troops(&rules, list)?;
        let refund = self.war.armies[id].dismiss(&rules, &troops)?;
        self.check_dismissal(id)?;
        Ok((id, troops, refund))
    }

    pub fn choose_assets(&mut self, which: impl Into<Which>, list: &str) -> Result<PieceId> {
        let (rules, id) = (self.rules(), self.command_at_peace(which)?);
        let (army, wanted) = (&mut self.war.armies[id], parse_assets(&rules, list)?);
        let dropped = army.assets.iter().filter(|key| !wanted.contains(key));
        let dropped: Vec<_> = dropped.map(|key| &rules.assets[key].name).collect();
        if !dropped.is_empty() {
            if army.blooded && !army.may_swap_assets && !self.actor.is_gm {
                return refuse(format!(
                    "An army that has taken the field keeps its assets until its Renown falls. \
                     Keep {} in the list, or ask a GM.",
                    listed(dropped)
                ));
            }
            army.may_swap_assets = false;
        }
        army.choose_assets(&rules, &wanted)?;
        Ok(id)
    }

    pub fn rest(&mut self, which: impl Into<Which>, full: bool) -> Result<(PieceId, Rested)> {
        self.actor.require_gm("give an army a rest")?;
        if self.war.settings.is_campaign() {
            return refuse(
                "In a campaign an army rests by its order for the turn. A GM can set its Health \
                 with /army edit.",
            );
        }
        let (rules, id) = (self.rules(), self.command_at_peace(which)?);
        let army = &mut self.war.armies[id];
        if full {
            return Ok((id, army.recover_fully()));
        }
        Ok((id, army.rest_a_week(&rules, &mut self.dice)))
    }

    pub fn disband(&mut self, which: impl Into<Which>) -> Result<Army> {
        let id = self.command(which, ARMY)?;
        self.check_disbanding(id)?;
        self.note_handover(id, None);
        Ok(self.remove_army(id))
    }

    /// Removes an army that is in no battle, with all that points at it.
    pub fn remove_army(&mut self, id: PieceId) -> Army {
        let army = self.war.armies[id].clone();
        self.war.armies.remove(&id);
        self.war.drills.remove(&id);
        self.war.drafts.remove(&id);
        self.lapse_challenges(id);
        army
    }

    /// Hands an army, or a part of it, to a player or to nobody. Returns the army that changed hands.
    pub fn give(
        &mut self,
        which: impl Into<Which>,
        player: Option<UserId>,
        troops: Option<&str>,
    ) -> Result<PieceId> {
        let id = match troops {
            Some(list) => self.split(which, list, None)?.1,
            None => self.command(which, ARMY)?,
        };
        self.check_handover(id, player)?;
        self.change_command(id, player);
        self.enrol_player_of(id)?;
        self.given = Some(id);
        self.revealed = self.war.settings.fog;
        Ok(id)
    }

    /// The one way in which an army changes hands. Its new player has not said Ready for anything.
    pub(crate) fn change_command(&mut self, id: PieceId, player: Option<UserId>) {
        if self.war.armies[id].player == player {
            return;
        }
        self.note_handover(id, player);
        let rules = self.rules();
        self.war.armies[id].hand_to(&rules, player);
        self.war.drafts.remove(&id);
        if let Some(post) = self.war.campaign.posts.get_mut(&id) {
            post.ready = false;
        }
        if let Some(battle) = self.war.battle_of(id).map(|battle| battle.id) {
            self.war.battles[battle].ready.remove(&id);
        }
    }

    fn note_handover(&mut self, id: PieceId, heir: Option<UserId>) {
        if self.war.has_turns() {
            let rules = self.rules();
            self.war
                .campaign
                .note_handover(&rules, &self.war.armies[id], heir);
        }
    }

    /// Returns the army and its new detachment.
    pub fn split(
        &mut self,
        which: impl Into<Which>,
        list: &str,
        name: Option<&str>,
    ) -> Result<(PieceId, PieceId)> {
        let (rules, id) = (self.rules(), self.command_at_peace(which)?);
        if self.view().acts_by_orders() {
            return refuse(
                "In a campaign, splitting is an order for the turn. Give it with /turn order \
                 do:split, and hand the detachment over next turn.",
            );
        }
        let troops = parse_troops(&rules, list)?;
        let name = self.name_for_part(name, &self.war.armies[id].name)?;
        let (part_id, officer) = (self.new_piece_id()?, commander_name(&mut self.dice));
        let part = self.war.armies[id].split(&rules, &troops, part_id, name, officer)?;
        self.war.armies.insert(part_id, part);
        self.post_beside(part_id, id);
        Ok((id, part_id))
    }

    /// Returns the army that remains, and the one that it took in.
    pub fn merge(
        &mut self,
        which: impl Into<Which>,
        other: impl Into<Which>,
    ) -> Result<(PieceId, Army)> {
        let mut senior = self.command_at_peace(which)?;
        let mut junior = self.command_at_peace(other)?;
        if senior == junior {
            return refuse("Name two different armies to merge.");
        }
        if !self.war.armies[senior].outranks(&self.war.armies[junior]) {
            (senior, junior) = (junior, senior);
        }
        self.change_command(junior, self.war.armies[senior].player);
        let (rules, junior) = (self.rules(), self.remove_army(junior));
        self.war.armies[senior].merge(&rules, &junior)?;
        self.bequeath(junior.id, senior);
        Ok((senior, junior))
    }

    /// Copies in an army of another war, as it stands.
    pub fn bring(&mut self, army: &Army, faction: Option<String>) -> Result<PieceId> {
        self.actor.require_gm("bring an army into a campaign")?;
        if let Some(missing) = army.missing_from(self.war.rules()) {
            return refuse(format!(
                "This war's rules have no {missing}, which {} needs.",
                army.name
            ));
        }
        let mut army = Army {
            id: self.new_piece_id()?,
            origin: None,
            plan: None,
            rolled_enemy: false,
            deeds: Vec::new(),
            ..army.clone()
        };
        let members = &self.war.settings.members;
        let joined = army.player.and_then(|player| members.get(&player).cloned());
        army.commander.grudges.clear();
        army.commander.beaten.clear();
        for unit in &mut army.units {
            unit.disorder = 0;
        }
        let identity = Identity {
            name: Some(army.name.clone()),
            faction: faction.or(joined).or(army.faction.clone()),
            ..Identity::default()
        };
        self.describe(&mut army, &identity)?;
        self.check_faction(&army)?;
        let id = army.id;
        self.war.armies.insert(id, army);
        self.enrol_player_of(id)?;
        Ok(id)
    }
}
