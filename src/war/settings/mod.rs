//! A war's settings and its list of factions.

pub(super) mod house_rules;

use std::collections::{BTreeMap, BTreeSet};

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{MAX_NAME, Refusal, Result, Step, name, refuse};
use tercio_ids::{RoleId, UserId};
use tercio_rules::army::Scale;
use tercio_rules::campaign::{Opponent, YEARS, read_start_date};
use tercio_rules::ranges::{MAX_LIST, items, line, range, valid_keys, values};
use tercio_text::{clip, equal, listed, name_key, pick, same};

pub(super) const MAX_FACTIONS: usize = 20;
const MAX_NAMED_GMS: usize = 25;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Settings {
    /// A started campaign has a name; a server's default war has none.
    #[garde(inner(custom(line(MAX_NAME))))]
    pub campaign: Option<String>,
    pub fog: bool,
    /// A campaign's battles are fought at once, by standing plans.
    pub battles_by_plan: bool,
    /// Players fight their field battles with miniatures or any other game, and report the result.
    #[serde(skip_serializing_if = "tercio_rules::is_default")]
    pub battles_on_table: bool,
    /// Letters take time, and enemies may read them.
    pub couriers: bool,
    /// With none listed, an army may name any.
    #[garde(custom(items(0..=MAX_LIST)), inner(custom(line(MAX_NAME))))]
    pub factions: Vec<String>,
    /// Each player's faction.
    #[garde(custom(valid_keys), custom(values(line(MAX_NAME))))]
    pub members: BTreeMap<UserId, String>,
    /// Those who have left a campaign. They know one side's secrets, so only a GM lets them back in.
    #[serde(skip_serializing_if = "tercio_rules::is_default")]
    #[garde(dive)]
    pub former_members: BTreeSet<UserId>,
    /// Only a GM can sign up a new player.
    pub by_invitation: bool,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub gms: BTreeSet<UserId>,
    #[garde(custom(items(0..=MAX_LIST)))]
    pub gm_roles: BTreeSet<RoleId>,
    #[garde(custom(range(0..=1000)))]
    pub armies_per_player: u32,
    pub scale: Scale,
    /// The least face of a command die that succeeds.
    #[garde(custom(range(3..=4)))]
    pub command_target: u32,
    /// Forces are typed and shown with descending armour class.
    pub descending_ac: bool,
    /// War Rolls use the longer dice chain.
    pub long_chain: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            campaign: None,
            fog: false,
            battles_by_plan: false,
            battles_on_table: false,
            couriers: false,
            factions: Vec::new(),
            members: BTreeMap::new(),
            former_members: BTreeSet::new(),
            by_invitation: false,
            gms: BTreeSet::new(),
            gm_roles: BTreeSet::new(),
            armies_per_player: 100,
            scale: Scale::Classic,
            command_target: 4,
            descending_ac: false,
            long_chain: false,
        }
    }
}

impl Settings {
    pub fn is_campaign(&self) -> bool {
        self.campaign.is_some()
    }

    /// A typed faction in its listed spelling.
    pub fn faction(&self, typed: &str) -> Result<String> {
        if self.factions.is_empty() {
            return name("faction", typed);
        }
        let known = self.factions.iter().map(|known| (known, known.as_str()));
        pick(typed, known)?.cloned().ok_or_else(|| {
            Refusal(format!(
                "There is no faction \"{}\". This war has {}.",
                clip(typed, 60),
                listed(&self.factions)
            ))
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SettingsEdit {
    /// A list with commas, which replaces the old one.
    pub factions: Option<String>,
    pub add_gm: Option<UserId>,
    pub remove_gm: Option<UserId>,
    pub add_gm_role: Option<RoleId>,
    pub remove_gm_role: Option<RoleId>,
    pub armies_per_player: Option<u32>,
    pub scale: Option<Scale>,
    pub command_target: Option<u32>,
    pub descending_ac: Option<bool>,
    pub long_chain: Option<bool>,
    pub fog: Option<bool>,
    pub by_invitation: Option<bool>,
    /// As typed, or `none`.
    pub start_date: Option<String>,
    pub opponent: Option<Opponent>,
    pub battles_by_plan: Option<bool>,
    pub battles_on_table: Option<bool>,
    pub couriers: Option<bool>,
}

impl Step<'_> {
    /// Makes this new, empty war a campaign, under the GMs and table settings of the war it is started from.
    pub fn start_campaign(&mut self, name: String, fog: bool, from: &Settings) {
        *self.war.settings.edit() = Settings {
            campaign: Some(name),
            fog,
            armies_per_player: 1,
            factions: Vec::new(),
            members: BTreeMap::new(),
            former_members: BTreeSet::new(),
            by_invitation: false,
            ..from.clone()
        };
        self.war.campaign_info.edit().channel = self.actor.channel;
        self.actor.is_gm = true;
        self.is_final = true;
    }

    /// Gives this new, empty war the GMs of the war that it is founded from, the actor among them.
    pub fn inherit_gms(&mut self, from: &Settings) {
        let settings = self.war.settings.edit();
        (settings.gms, settings.gm_roles) = (from.gms.clone(), from.gm_roles.clone());
        self.actor.is_gm = true;
    }

    pub fn change_settings(&mut self, edit: &SettingsEdit) -> Result<()> {
        self.actor.require_gm("change the settings")?;
        if let Some(list) = &edit.factions {
            self.set_factions(list)?;
        }
        self.set_course(edit)?;
        if edit.couriers == Some(true) && !self.war.settings.is_campaign() {
            return refuse("Couriers need a campaign. Start one with /campaign start.");
        }
        if edit.fog == Some(true) && !self.war.settings.is_campaign() {
            return refuse("Fog needs a campaign. Start one with /campaign start.");
        }
        let settings = self.war.settings.edit();
        settings.by_invitation = edit.by_invitation.unwrap_or(settings.by_invitation);
        settings.gms.extend(edit.add_gm);
        settings.gms.retain(|user| Some(*user) != edit.remove_gm);
        settings.gm_roles.extend(edit.add_gm_role);
        settings
            .gm_roles
            .retain(|role| Some(*role) != edit.remove_gm_role);
        if settings.gms.len().max(settings.gm_roles.len()) > MAX_NAMED_GMS {
            return refuse(format!(
                "A war can name {MAX_NAMED_GMS} users and as many roles as GMs."
            ));
        }
        settings.armies_per_player = edit.armies_per_player.unwrap_or(settings.armies_per_player);
        settings.scale = edit.scale.unwrap_or(settings.scale);
        settings.command_target = edit.command_target.unwrap_or(settings.command_target);
        settings.descending_ac = edit.descending_ac.unwrap_or(settings.descending_ac);
        settings.long_chain = edit.long_chain.unwrap_or(settings.long_chain);
        settings.couriers = edit.couriers.unwrap_or(settings.couriers);
        settings.fog = edit.fog.unwrap_or(settings.fog);
        settings.battles_by_plan = edit.battles_by_plan.unwrap_or(settings.battles_by_plan);
        settings.battles_on_table = edit.battles_on_table.unwrap_or(settings.battles_on_table);
        self.survey();
        Ok(())
    }

    /// The settings that the campaign's own rules read.
    fn set_course(&mut self, edit: &SettingsEdit) -> Result<()> {
        if (edit.start_date.is_some() || edit.opponent.is_some())
            && !self.war.settings.is_campaign()
        {
            return refuse(
                "A start date and an opponent need a campaign. Start one with /campaign start.",
            );
        }
        if let Some(typed) = &edit.start_date {
            let date = read_start_date(typed);
            if date.is_none() && !same(typed, "none") {
                return refuse(format!(
                    "\"{}\" is no date in the years {} to {}. Write the year, month and day, such as \
                     1631-09-01, or none.",
                    clip(typed, 60),
                    YEARS.start(),
                    YEARS.end()
                ));
            }
            self.war.campaign.course.edit().start_date = date;
        }
        if let Some(opponent) = edit.opponent {
            self.war.campaign.course.edit().opponent = opponent;
        }
        Ok(())
    }

    fn set_factions(&mut self, list: &str) -> Result<()> {
        let old = &self.war.settings.factions;
        let mut factions = Vec::new();
        for typed in list.split([',', ';']).filter(|_| !same(list, "none")) {
            if !typed.trim().is_empty() {
                let new = name("faction", typed)?;
                // A faction that stays keeps its spelling, as armies and members hold it.
                let kept = equal(&new, old.iter().map(String::as_str).enumerate());
                factions.push((kept.map_or(new, |place| old[place].clone()), kept));
            }
        }
        let distinct = factions
            .into_iter()
            .unique_by(|(new, kept)| (name_key(new), *kept));
        let factions = distinct.map(|(faction, _)| faction).collect_vec();
        if factions.len() > MAX_FACTIONS {
            return refuse(format!("A war can have {MAX_FACTIONS} factions."));
        }
        let stays = |faction: &String| {
            factions.is_empty() || factions.iter().any(|kept| same(kept, faction))
        };
        for army in self.war.armies.values() {
            if let Some(faction) = army.faction.as_ref().filter(|faction| !stays(faction)) {
                return refuse(format!(
                    "{} fights for {faction}. Keep that faction in the list, or move the army with \
                     /army edit.",
                    army.name
                ));
            }
        }
        let settings = self.war.settings.edit();
        settings.members.retain(|_, faction| stays(faction));
        settings.factions = factions;
        Ok(())
    }
}
