//! A map from another tool's file: what it would change, and applying it once a GM has seen that.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::settings::MAX_FACTIONS;
use crate::{ArmySetup, FactionSetup, Result, Step, View, refuse};
use tercio_draw::map::{Backdrop, Overlay, Palette, PictureFrame};
use tercio_draw::picture::Picture;
use tercio_ids::RequestId;
use tercio_rules::army::parse_troops;
use tercio_rules::map::import::{FittedRealm, FittedRegiment};
use tercio_rules::map::{Map, Place};
use tercio_text::{numbered, same};

/// What an army has to spend where its file says nothing of its troops.
const FUNDS: u32 = 11_000;

/// A map that waits for a GM's yes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapProposal {
    pub id: RequestId,
    pub map: Map,
    /// It is another country, and no edit of the war's map.
    pub is_new: bool,
    pub factions: Vec<FactionSetup>,
    /// Its file has no states, so the factions are two halves of the map.
    pub are_halves: bool,
    pub backdrop: Backdrop,
    /// The turns that had been played when the GM was told what it would cost.
    pub turns_played: u32,
}

/// How much of a proposal a GM takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MapExtras {
    Nothing,
    Factions,
    Armies,
}

impl MapProposal {
    /// Its factions and their places, to draw over it.
    pub fn overlay(&self, view: View) -> Overlay {
        let held = self
            .factions
            .iter()
            .enumerate()
            .flat_map(|(side, faction)| {
                let places = faction
                    .places
                    .iter()
                    .filter_map(|name| self.map.place(name));
                places.map(move |place| (place.hex, side))
            });
        Overlay {
            title: "Preview".to_owned(),
            factions: self
                .factions
                .iter()
                .map(|faction| faction.name.clone())
                .collect(),
            holders: held.collect(),
            backdrop: Some(self.backdrop),
            palette: Palette {
                factions: self
                    .factions
                    .iter()
                    .map(|faction| faction.colour.clone())
                    .collect(),
                ..view.palette()
            },
            ..Overlay::default()
        }
    }
}

impl View<'_> {
    /// Whether `map` is the war's own, changed. Another crop of one world has its names, but elsewhere.
    fn is_edit(self, map: &Map) -> bool {
        self.map().is_some_and(|old| {
            let stays = |place: &&Place| {
                map.place_at(place.hex)
                    .is_some_and(|new| new.name == place.name)
            };
            (old.width(), old.height()) == (map.width(), map.height())
                && 2 * old.places().iter().filter(stays).count() >= old.places().len()
        })
    }

    /// As many of `realms` as the war has room for. A faction that has armies gets no more.
    fn setups(self, realms: Vec<FittedRealm>) -> Vec<FactionSetup> {
        let mut room = MAX_FACTIONS.saturating_sub(self.faction_names().unique().count());
        let mut setups = Vec::new();
        for realm in realms
            .into_iter()
            .filter(|realm| !same(&realm.name, "none"))
        {
            if !self.faction_names().any(|known| same(known, &realm.name)) {
                let Some(left) = room.checked_sub(1) else {
                    continue;
                };
                room = left;
            }
            let has_armies = self.war.armies.values().any(|army| {
                army.faction
                    .as_ref()
                    .is_some_and(|side| same(side, &realm.name))
            });
            let regiments = realm.regiments.into_iter().filter(|_| !has_armies);
            setups.push(FactionSetup {
                armies: regiments
                    .map(|regiment| self.army_setup(regiment))
                    .collect(),
                name: realm.name,
                colour: realm.colour,
                places: realm.places,
                ..FactionSetup::default()
            });
        }
        setups
    }

    fn army_setup(self, FittedRegiment { name, at, troops }: FittedRegiment) -> ArmySetup {
        // House rules may have other soldiers.
        let troops = troops.filter(|list| parse_troops(self.rules(), list).is_ok());
        ArmySetup {
            name: numbered(&name)
                .find(|name| !self.is_name_taken(name, None))
                .unwrap_or(name),
            at: Some(at),
            funds: troops.is_none().then_some(FUNDS),
            troops,
            ..ArmySetup::default()
        }
    }
}

impl Step<'_> {
    /// It takes the place of any earlier proposal. `frame` is where the file's own picture would lie.
    pub fn propose_map(
        &mut self,
        map: Map,
        realms: Vec<FittedRealm>,
        frame: PictureFrame,
        picture: Option<Picture>,
    ) -> Result<MapProposal> {
        self.actor.require_gm("change the map")?;
        map.check_terrain(&self.war.rules().map)?;
        let view = self.view();
        let (is_new, turns_played) = (!view.is_edit(&map), self.war.campaign.course.weeks_played);
        let are_halves = realms.is_empty();
        // An edit leaves a war under way with its conquests.
        let factions = if !view.has_turns() || (!is_new && turns_played > 0) {
            Vec::new()
        } else if are_halves && view.faction_names().next().is_none() {
            view.setups(FittedRealm::halves(&map))
        } else {
            view.setups(realms)
        };
        let backdrop = match (picture, *self.war.backdrop) {
            (Some(picture), _) => Backdrop {
                frame: frame.holding(picture.size()),
                picture: Some(self.keep_picture(picture)),
            },
            (None, Some(lined_up)) if !is_new => lined_up,
            (None, _) => Backdrop {
                picture: None,
                frame,
            },
        };
        let proposal = MapProposal {
            id: RequestId(self.war.new_id()),
            map,
            is_new,
            factions,
            are_halves,
            backdrop,
            turns_played,
        };
        *self.war.map_proposal.edit() = Some(proposal.clone());
        Ok(proposal)
    }

    /// Whether any army on the board was there before this step.
    pub fn has_old_armies(&self) -> bool {
        let posts = &self.war.campaign.posts;
        posts.keys().any(|id| posts.committed(id).is_some())
    }

    /// Gives the proposal as far as it was taken.
    pub fn adopt_map(&mut self, id: RequestId, extras: MapExtras) -> Result<MapProposal> {
        self.actor.require_gm("change the map")?;
        let Some(mut proposal) = self
            .war
            .map_proposal
            .edit()
            .take_if(|waiting| waiting.id == id)
        else {
            return refuse("That map was already applied, or a later file took its place.");
        };
        if proposal.turns_played != self.war.campaign.course.weeks_played
            || proposal.is_new == self.view().is_edit(&proposal.map)
        {
            return refuse(
                "The war has moved on since that preview. Attach the file to /map edit again.",
            );
        }
        match extras {
            MapExtras::Nothing => proposal.factions.clear(),
            MapExtras::Factions => {
                for faction in &mut proposal.factions {
                    faction.armies.clear();
                }
            }
            MapExtras::Armies => {}
        }
        self.set_map(proposal.map.clone(), proposal.is_new, true)?;
        *self.war.backdrop.edit() = Some(proposal.backdrop);
        if !proposal.factions.is_empty() {
            self.stage_factions(&proposal.factions)?;
        }
        Ok(proposal)
    }
}
