//! The party within its war: a GM's moves, and what each viewer knows of it.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::{Refusal, Result, Station, Step, View, name, refuse};
use tercio_draw::map::{Marker, Overlay, PartyToken};
use tercio_ids::{PieceId, UserId};
use tercio_rules::campaign::{
    Goal, Hook, HookKind, Locality, MAX_PARTY, Party, PublicEvent, Rumour, Sighting, Travel,
    TurnOrder,
};
use tercio_rules::map::Hex;
use tercio_text::pick;

/// The turns of news that are still talked of.
const TURNS_OF_NEWS: usize = 52;

/// Where the party is going.
pub enum Way {
    With(String),
    /// The army that it is to join, if any, and the hex at which each week ends.
    To(Option<String>, Vec<Hex>),
}

/// What the party itself knows.
pub struct KnownParty<'a> {
    pub party: &'a Party,
    pub way: Option<Way>,
    pub in_sight: Vec<Sighting>,
    pub locality: Locality,
    pub rumours: Vec<Rumour>,
}

pub struct Neighbour<'a> {
    pub station: Station<'a>,
    pub hexes: u32,
    /// What it will try this week.
    pub intent: TurnOrder,
}

/// What only a GM knows of the party's surroundings.
pub struct Preparation<'a> {
    /// The nearest first.
    pub near: Vec<Neighbour<'a>>,
    pub rumours: Vec<Rumour>,
    pub hooks: Vec<Hook>,
}

impl<'a> View<'a> {
    fn is_in_party(self, party: &Party) -> bool {
        (self.viewer.user).is_some_and(|user| party.players.contains(&user))
    }

    /// The party, for its players and for a side that has an army in its hex. One that is unseen is
    /// refused in the same words as none.
    fn party(self) -> Result<&'a Party> {
        let meets = |party: &Party| {
            !self.war.board().is_afield(party.at)
                && self.stations().any(|station| {
                    station.at == party.at && !self.war.campaign.posts[station.army.id].mustering
                })
        };
        // Fog or none, it would give away an ambush that it lies in.
        let is_hidden = |party: &Party| match party.travel {
            Some(Travel::With(id)) => (self.war.armies.get(&id)).is_some_and(|army| {
                self.war.campaign.posts[id].hidden && self.station(army).is_none()
            }),
            _ => false,
        };
        let is_known = |party: &&Party| {
            self.viewer.is_gm
                || self.is_in_party(party)
                || (!is_hidden(party) && (!self.is_fogged() || meets(party)))
        };
        let party = self.war.campaign.party.as_ref().filter(is_known);
        let absence = if self.viewer.is_gm {
            "There is no party yet. Put the player characters on the map with /party create."
        } else {
            "You know of no party in this war. A GM names its players with /party create."
        };
        party.ok_or_else(|| Refusal(absence.into()))
    }

    /// Its name and hex.
    pub fn party_token(self) -> Result<PartyToken> {
        self.party().map(|party| PartyToken {
            name: party.name.clone(),
            hex: party.at,
        })
    }

    /// `None` for a viewer who has only met the party.
    pub fn known_party(self) -> Result<Option<KnownParty<'a>>> {
        let (party, board) = (self.party()?, self.war.board());
        if !self.sees_everything() && !self.is_in_party(party) {
            return Ok(None);
        }
        let seen = board.seen_by_party(party);
        let halts = || {
            let stages = board.party_stages(party).unwrap_or_default();
            stages
                .iter()
                .filter_map(|stage| stage.last().copied())
                .collect()
        };
        let way = party.travel.and_then(|travel| match travel {
            Travel::To(_) => Some(Way::To(None, halts())),
            Travel::With(army) => Some(Way::With(self.war.armies.get(&army)?.name.clone())),
            // Its way would give away where an unseen army stands.
            Travel::Toward(army) if !self.viewer.is_gm && !seen.contains(&army) => None,
            Travel::Toward(army) => Some(Way::To(
                Some(self.war.armies.get(&army)?.name.clone()),
                halts(),
            )),
        });
        Ok(Some(KnownParty {
            party,
            way,
            in_sight: seen.into_iter().map(|id| board.glimpse(id)).collect(),
            locality: board.locality(party, self.latest_news()),
            rumours: board.rumours_of_events(party, self.latest_news()),
        }))
    }

    fn latest_news(self) -> impl Iterator<Item = (u32, &'a PublicEvent)> {
        let annals = self.war.annals.iter().rev().take(TURNS_OF_NEWS);
        annals.flat_map(|(turn, annal)| {
            let events = annal.news.iter().chain(&annal.late_news);
            events.rev().map(|event| (*turn, event))
        })
    }

    /// `None` for anyone but a GM.
    pub fn preparation(self) -> Option<Preparation<'a>> {
        let party = self.party().ok().filter(|_| self.viewer.is_gm)?;
        let board = self.war.board();
        let hexes = |station: &Station| board.distance(party.at, station.at);
        let most = self.rules().campaign.party.near_hexes;
        let near = self.stations().filter(|station| hexes(station) <= most);
        let mut intents = self.intents();
        let near = near.filter_map(|station| {
            Some(Neighbour {
                station,
                hexes: hexes(&station),
                intent: intents.remove(&station.army.id)?,
            })
        });
        let couriers = self.war.letters.values().filter_map(|letter| {
            let hook = HookKind::Courier(letter.from.to_string(), letter.to.to_string());
            Some((letter.courier.as_ref()?.hex()?, hook))
        });
        Some(Preparation {
            near: near.sorted_by_key(|army| army.hexes).collect(),
            rumours: board.rumours_of_armies(party),
            hooks: board.hooks(party, couriers),
        })
    }

    /// Adds the party's token and, for its players, what it sees.
    pub(super) fn with_party(self, mut overlay: Overlay) -> Overlay {
        // The bot's own view draws the chronicle's maps, which all may see.
        let is_for_chronicle = self.viewer.is_gm && self.viewer.user.is_none();
        let Some(party) = self.party().ok().filter(|_| !is_for_chronicle) else {
            return overlay;
        };
        overlay.party = self.party_token().ok();
        if self.sees_everything() || !self.is_in_party(party) {
            return overlay;
        }
        let board = self.war.board();
        let sight = board.party_sight(party);
        let hexes = self.map().into_iter().flat_map(|map| map.hexes());
        let seen = hexes.filter(|hex| sight.contains(*hex));
        overlay.sight.get_or_insert_default().extend(seen);
        for id in board.seen_by_party(party) {
            let seen = board.glimpse(id);
            let side = self
                .factions()
                .position(|(faction, _)| faction == seen.faction);
            let faction = side.unwrap_or_default();
            let is_it = |marker: &Marker| marker.name == seen.name && marker.faction == faction;
            overlay
                .armies
                .retain(|marker| !(marker.remembered && is_it(marker)));
            if !overlay.armies.iter().any(is_it) {
                overlay.armies.push(Marker {
                    note: seen.size(self.rules()),
                    name: seen.name,
                    faction,
                    hex: seen.at,
                    remembered: false,
                    in_battle: self.battle_of(id).is_some(),
                    route: Vec::new(),
                });
            }
        }
        overlay
    }

    /// A place or a hex, or for a GM, an army.
    fn party_goal(self, typed: &str) -> Result<Goal> {
        let armies = self.stations().filter(|_| self.viewer.is_gm);
        let armies =
            self.tell_apart(armies.map(|station| (station.army.id, station.army.name.as_str())));
        let armies = armies.iter().map(|(id, name)| (Some(*id), name.as_ref()));
        let places = self
            .places()
            .map(|(_, place)| (None::<PieceId>, place.name.as_str()));
        let is_label = typed.trim().parse::<Hex>().is_ok();
        if !is_label && let Some(Some(army)) = pick(typed, places.chain(armies))? {
            return Ok(Goal::Army(army));
        }
        let hex = self.hex(typed)?;
        if self.map().is_some_and(|map| !map.is_land(hex)) {
            return refuse(format!("{hex} is open water. Name a hex of land."));
        }
        Ok(Goal::Hex(hex))
    }
}

impl Step<'_> {
    fn put_party(&mut self, party: Option<Party>) {
        *self.war.campaign.party.edit() = party;
        self.survey();
    }

    /// Puts the party on the map, in place of the war's earlier one, whose players stay unless others are named.
    pub fn create_party(
        &mut self,
        typed_name: &str,
        at: &str,
        players: Option<BTreeSet<UserId>>,
    ) -> Result<()> {
        self.actor.require_gm("put the party on the map")?;
        self.view().require_turns()?;
        let old = self.war.campaign.party.as_ref();
        let players = players.or(old.map(|old| old.players.clone()));
        let players = players.unwrap_or_default();
        if players.len() > MAX_PARTY {
            return refuse(format!("A party can have {MAX_PARTY} players."));
        }
        let (at, travel) = match self.view().party_goal(at)? {
            Goal::Hex(hex) => (hex, None),
            Goal::Army(id) => (self.war.campaign.posts[id].at, Some(Travel::With(id))),
        };
        self.put_party(Some(Party {
            name: name("party's name", typed_name)?,
            at,
            travel,
            players,
        }));
        Ok(())
    }

    /// Sends the party on its way, which it travels as each turn resolves.
    pub fn move_party(&mut self, to: &str) -> Result<()> {
        let (view, board) = (self.view(), self.war.board());
        view.require_turns()?;
        let party = self.war.campaign.party.as_ref();
        if !party.is_some_and(|party| view.is_in_party(party)) {
            self.actor
                .require_gm("move the party, or else one of its players")?;
        }
        let travel = match view.party_goal(to)? {
            Goal::Hex(hex) => Travel::To(hex),
            Goal::Army(id) => Travel::Toward(id),
        };
        let party = Party {
            travel: Some(travel),
            ..view.party()?.clone()
        };
        if board.party_stages(&party).is_none() {
            return refuse(
                "No way by land leads there. A GM can put the party anywhere with /party create.",
            );
        }
        self.put_party(Some(party));
        Ok(())
    }

    /// Puts the party where it was going, at once.
    pub fn hurry_party(&mut self) -> Result<()> {
        self.actor.require_gm("put the party somewhere at once")?;
        let party = self.view().party()?.clone();
        let to = party
            .travel
            .and_then(|travel| self.war.board().party_destination(travel));
        let at = to.ok_or_else(|| Refusal("The party is not on its way anywhere.".into()))?;
        self.put_party(Some(Party { at, ..party }));
        Ok(())
    }

    /// Returns its name.
    pub fn disband_party(&mut self) -> Result<String> {
        self.actor.require_gm("take the party off the map")?;
        let name = self.view().party()?.name.clone();
        self.put_party(None);
        Ok(name)
    }
}
