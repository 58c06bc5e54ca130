//! What one viewer knows of a campaign.
//!
//! All know the map, who holds each place, where there is a siege, the pacts, and the armies in a
//! battle. A faction and its allies know their own armies in full. Of any other army they know only
//! their sighting of it, and its order is sealed to all but its own faction.

use itertools::Itertools;

use super::{CampaignInfo, PublicBoard, UnsealedPost};
use crate::{PieceKind, Result, View, Viewer, War, Which, refuse};
use tercio_ids::{ChannelId, FactionId, PieceId, UserId};
use tercio_rules::army::Army;
use tercio_rules::campaign::{
    Beaten, Conclusion, Course, Dispatch, Holding, Itinerary, Pact, Sight, Sighting,
};
use tercio_rules::map::{Hex, Map};
use tercio_text::{equal, lowered, same};

/// An army that the viewer knows in full.
#[derive(Clone, Copy)]
pub struct Station<'a> {
    pub army: &'a Army,
    pub faction: FactionId,
    pub at: Hex,
    /// `None` where its order is sealed to the viewer.
    pub post: Option<UnsealedPost<'a>>,
}

impl War {
    /// The listed factions, those that players have joined and those on the board. A name may repeat.
    pub(crate) fn faction_names(&self) -> impl Iterator<Item = &String> {
        let fielded = self.campaign.factions.values().map(|faction| &faction.name);
        fielded
            .chain(&self.settings.factions)
            .chain(self.settings.members.values())
    }

    /// The faction whose knowledge a user shares, which a player on probation does not.
    pub(crate) fn faction_of(&self, user: UserId) -> Option<FactionId> {
        self.side_of(user)
            .filter(|_| !self.board().is_on_probation(user))
    }

    pub(crate) fn side_of(&self, user: UserId) -> Option<FactionId> {
        self.campaign
            .faction_named(self.settings.members.get(&user)?)
    }
}

impl<'a> View<'a> {
    /// What the channel at large may know. Whatever is shown in public under fog is drawn from this.
    pub fn public(self) -> Self {
        Self::new(
            self.war,
            Viewer {
                user: None,
                is_gm: false,
                ..self.viewer
            },
        )
    }

    /// For a card that is private under fog, and public without.
    pub fn shown(self) -> Self {
        if self.is_fogged() {
            self
        } else {
            self.public()
        }
    }

    /// What an army's own side knows, for a viewer who may command it.
    pub fn through(self, army: PieceId) -> Result<Self> {
        let army = self.commanded(army, &[PieceKind::Army])?;
        let faction = self
            .war
            .campaign
            .posts
            .get(&army.id)
            .map(|post| post.faction)
            .filter(|_| self.viewer.is_gm || self.probation().is_none());
        Ok(Self {
            faction,
            viewer: Viewer {
                is_gm: false,
                ..self.viewer
            },
            ..self
        })
    }

    pub fn require_turns(self) -> Result<()> {
        self.war.require_turns()
    }

    pub fn has_turns(self) -> bool {
        self.war.has_turns()
    }

    pub fn turn(self) -> u32 {
        self.war.campaign.turn()
    }

    pub fn map(self) -> Option<&'a Map> {
        self.war.map.as_ref()
    }

    pub(crate) fn course(self) -> &'a Course {
        &self.war.campaign.course
    }

    pub fn conclusion(self) -> Option<&'a Conclusion> {
        self.course().conclusion.as_ref()
    }

    /// The pacts that everyone knows of.
    pub fn pacts(self) -> impl Iterator<Item = Pact> {
        self.course()
            .pacts
            .iter()
            .copied()
            .filter(|pact| !pact.secret)
    }

    pub fn is_past_last_turn(self) -> bool {
        self.course().is_past_last_turn()
    }

    /// How the viewer lost their last army, if they have none now.
    pub fn own_defeat(self) -> Option<&'a Beaten> {
        self.course().beaten.get(&self.viewer.user?)
    }

    /// Where the turn's reports go.
    pub fn report_channel(self) -> ChannelId {
        self.war.campaign_info.channel
    }

    pub(crate) fn campaign_info(self) -> &'a CampaignInfo {
        &self.war.campaign_info
    }

    pub fn factions(self) -> impl Iterator<Item = (FactionId, &'a str)> + Clone {
        self.war
            .campaign
            .factions
            .iter()
            .map(|(id, faction)| (*id, faction.name.as_str()))
    }

    /// Those with no army or place yet too.
    pub fn faction_names(self) -> impl Iterator<Item = &'a str> {
        self.war
            .faction_names()
            .map(move |name| self.spelled_faction(name))
            .unique_by(|name| lowered(name))
    }

    /// As the board spells it, or else the war's list, or else the first player who joined it.
    pub fn spelled_faction(self, name: &'a str) -> &'a str {
        let named = |known: &'a String| (known.as_str(), known.as_str());
        let fielded = self.factions().map(|(_, known)| (known, known));
        let declared = fielded.chain(self.settings().factions.iter().map(named));
        let mut joined = self.settings().members.values().map(String::as_str);
        equal(name, declared)
            .or_else(|| joined.find(|known| same(known, name)))
            .unwrap_or(name)
    }

    pub fn board(self) -> PublicBoard<'a> {
        PublicBoard(self.war.board())
    }

    pub(crate) fn is_on_own_side(self, army: PieceId) -> bool {
        let theirs = self.war.campaign.posts.get(&army).map(|post| post.faction);
        self.faction
            .zip(theirs)
            .is_some_and(|(own, theirs)| self.war.campaign.are_friends(own, theirs))
    }

    pub(super) fn sees_everything(self) -> bool {
        self.viewer.is_gm || !self.is_fogged()
    }

    /// The hexes in sight, or `None` where the viewer sees them all.
    pub fn sight(self) -> Option<Sight> {
        let board = self.war.board();
        (!self.sees_everything()).then(|| match self.faction {
            Some(faction) => board.sight(faction),
            None => {
                let lookouts = self.lookouts().into_iter();
                board.sight_of(
                    lookouts.map(|id| (board.post(id).at, board.sight_range(board.army(id)))),
                )
            }
        })
    }

    pub fn station(self, army: &'a Army) -> Option<Station<'a>> {
        let post = self
            .war
            .campaign
            .posts
            .get(&army.id)
            .filter(|_| self.sees(army.into()))?;
        let is_unsealed = self.viewer.may_command(army.into())
            || self.faction == Some(post.faction)
            || self.war.campaign.is_over();
        // Fog or none, an ambush is an order.
        (is_unsealed || !post.hidden || self.is_on_own_side(army.id)).then_some(Station {
            army,
            faction: post.faction,
            at: post.at,
            post: is_unsealed.then(|| self.unsealed(army.id)),
        })
    }

    pub fn stations(self) -> impl Iterator<Item = Station<'a>> + Clone {
        self.war
            .armies
            .values()
            .filter_map(move |army| self.station(army))
    }

    /// The armies that the viewer plays.
    pub fn own_stations(self) -> impl Iterator<Item = Station<'a>> {
        self.stations()
            .filter(move |station| self.viewer.plays(station.army.into()))
    }

    /// The other armies, as the viewer's faction sees or remembers them.
    pub fn sightings(self) -> impl Iterator<Item = (PieceId, &'a Sighting)> + Clone {
        let (board, lookouts) = (self.war.board(), self.lookouts());
        let side = (self.faction).or(lookouts.first().map(|id| board.post(*id).faction));
        let known = side.into_iter().flat_map(move |side| board.sightings(side));
        let known = known.filter(move |(id, _)| {
            self.faction.is_some() || lookouts.iter().any(|own| board.is_told_of(*own, *id))
        });
        known.filter(move |(id, _)| {
            !self.sees_everything() && self.war.piece(*id).is_none_or(|piece| !self.sees(piece))
        })
    }

    pub fn sighted(self, name: &str) -> Option<&'a Sighting> {
        let named = self.known_as(name, &[PieceKind::Army]).ok()??;
        let mut sightings = self.sightings();
        sightings.find(|(id, _)| *id == named).map(|(_, seen)| seen)
    }

    pub(crate) fn places(self) -> impl Iterator<Item = (Hex, &'a Holding)> + Clone {
        self.war.board().places()
    }

    /// Where battles are being fought.
    pub fn battlefields(self) -> impl Iterator<Item = Hex> {
        self.war.campaign.clashes.values().map(|clash| clash.at)
    }

    fn unsealed(self, army: PieceId) -> UnsealedPost<'a> {
        UnsealedPost {
            board: self.war.board(),
            army,
        }
    }

    /// The army and post of one that the viewer may give orders.
    pub fn posted(self, which: impl Into<Which>) -> Result<(&'a Army, UnsealedPost<'a>)> {
        self.require_turns()?;
        let army = &self.war.armies[self.commanded(which, &[PieceKind::Army])?.id];
        if self.war.campaign.posts.get(&army.id).is_none() {
            return refuse(format!(
                "{} keeps to its walls, and takes no orders for the turn.",
                army.name
            ));
        }
        Ok((army, self.unsealed(army.id)))
    }

    /// The way that its standing order will take an army.
    pub fn itinerary(self, station: Station) -> Itinerary {
        station
            .post
            .and_then(|post| post.itinerary(post.order()?))
            .unwrap_or_default()
    }

    /// The turn from which the viewer's card gives news.
    pub(crate) fn last_look(self) -> u32 {
        let last_week = self.turn() - 1;
        let looked = self.viewer.user.and_then(|user| self.war.looks.get(&user));
        looked.map_or(last_week, |looked| last_week.min(looked[0]))
    }

    /// What has befallen an army since the viewer last looked, and last week in any case.
    pub fn dispatches(self, station: Station) -> impl Iterator<Item = &'a Dispatch> {
        let since = if self.viewer.plays(station.army.into()) {
            self.last_look()
        } else {
            self.turn() - 1
        };
        let diary = station
            .post
            .and_then(|post| self.war.campaign.diaries.get(&post.army));
        diary
            .into_iter()
            .flatten()
            .filter(move |dispatch| dispatch.week >= since)
    }
}
