//! Changing a campaign: the moves that every phase of the week shares.

use std::collections::BTreeSet;

use super::{
    Adjustment, ArmyEvent, Beaten, Board, Campaign, Dispatch, Downfall, FactionEvent, Holding,
    PublicEvent, Report,
};
use crate::army::Army;
use crate::book::Rulebook;
use crate::map::{Hex, Map};
use tercio_dice::Dice;
use tercio_ids::{FactionId, PieceId, UserId};
use tercio_store::table::Table;
use tercio_text::{numbered, same};

/// The lines that a diary keeps, which is about two months' worth.
const DIARY_LINES: usize = 24;

pub struct BoardEditor<'a> {
    pub rules: &'a Rulebook,
    pub map: Option<&'a Map>,
    pub fog: bool,
    pub armies: &'a mut Table<Army, PieceId>,
    pub campaign: &'a mut Campaign,
    pub dice: &'a mut dyn Dice,
    /// The last id that the war has given out.
    pub last_id: u32,
    /// The names of the war's pieces that are not armies.
    pub reserved_names: Vec<String>,
    pub report: Report,
    pub departures: Vec<Departure>,
}

/// An army that has left the war, with the dispatches of its last week.
pub struct Departure {
    pub army: Army,
    pub dispatches: Vec<Dispatch>,
}

impl BoardEditor<'_> {
    pub fn board(&self) -> Board<'_> {
        Board {
            rules: self.rules,
            map: self.map,
            fog: self.fog,
            armies: self.armies,
            campaign: self.campaign,
        }
    }

    pub(super) fn ids(&self) -> Vec<PieceId> {
        self.campaign.posts.iter().map(|(id, _)| *id).collect()
    }

    pub(super) fn places_where(&self, fits: impl Fn(&Holding) -> bool) -> Vec<Hex> {
        let places = self.board().places().filter(|(_, place)| fits(place));
        places.map(|(hex, _)| hex).collect()
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// `wanted`, or if that is taken, the same with the first free number after it. For a name that
    /// a faction has chosen, the armies that the fog hides from that faction do not count.
    pub(super) fn free_name(&self, wanted: &str, chosen_by: Option<FactionId>) -> String {
        let known = self.armies.values().filter_map(|army| match chosen_by {
            Some(faction) if self.fog => Some(self.board().knowledge(faction, army.id)?.0),
            _ => Some(army.name.as_str()),
        });
        let taken = known.chain(self.reserved_names.iter().map(String::as_str));
        numbered(wanted)
            .find(|name| !taken.clone().any(|other| same(other, name)))
            .unwrap_or_default()
    }

    pub fn announce(&mut self, event: PublicEvent) {
        self.report.public.push(event);
    }

    pub(super) fn tell(&mut self, id: PieceId, event: ArmyEvent) {
        self.record(id, event, Adjustment::NONE);
    }

    /// Only the diaries of armies with a player get the event, as nobody reads the others.
    pub fn tell_faction(&mut self, faction: FactionId, event: FactionEvent) {
        let board = self.board();
        let readers = board
            .posts()
            .filter(|(id, post)| post.faction == faction && board.army(*id).player.is_some())
            .filter(|(id, _)| board.is_trusted(*id));
        let dispatch = Dispatch {
            week: self.campaign.turn(),
            event: ArmyEvent::Faction(event.clone().into()),
            change: Adjustment::NONE,
        };
        for id in readers.map(|(id, _)| id).collect::<Vec<_>>() {
            self.write_diary(id, dispatch.clone());
        }
        self.report.factions.push((faction, event));
    }

    /// Changes an army, and records the event that was the cause.
    pub fn befall(&mut self, id: PieceId, event: ArmyEvent, change: Adjustment) {
        let change = change.apply(self.rules, &mut self.armies[id]);
        self.record(id, event, change);
    }

    /// Records an event whose change has been made already.
    pub(super) fn record(&mut self, id: PieceId, event: ArmyEvent, change: Adjustment) {
        let week = self.campaign.turn();
        let dispatch = Dispatch {
            week,
            event,
            change,
        };
        self.write_diary(id, dispatch.clone());
        let army = self.board().army_ref(id);
        self.report.armies.push((army, dispatch));
    }

    fn write_diary(&mut self, id: PieceId, dispatch: Dispatch) {
        let diary = self.campaign.diaries.edit(id);
        diary.push(dispatch);
        diary.drain(..diary.len().saturating_sub(DIARY_LINES));
    }

    /// The army's player, whether they are present or away.
    fn player_behind(&self, army: &Army) -> Option<UserId> {
        (army.player).or_else(|| self.campaign.absent_player_of(army.id))
    }

    /// Ends an army, and tells only its faction.
    pub(super) fn fall(&mut self, id: PieceId, how: Downfall) {
        let (army, faction) = (&self.armies[id], self.campaign.posts[id].faction);
        let (fallen, player) = (self.board().army_ref(id), self.player_behind(army));
        let epitaph = ArmyEvent::Fell(fallen.clone(), how.clone());
        let lost = Adjustment {
            supplies: -i64::from(army.supplies),
            gold: -i64::from(army.treasury),
            ..Adjustment::NONE
        };
        self.record(id, epitaph.clone(), lost);
        self.campaign.note_loss(self.rules, &self.armies[id]);
        self.depart(id, None);
        self.tell_faction(faction, FactionEvent::Fell(fallen, how));
        if let Some(player) = player.filter(|_| {
            self.armies
                .values()
                .all(|other| self.player_behind(other) != player)
        }) {
            let beaten = Beaten {
                faction,
                week: self.campaign.turn(),
                epitaph,
            };
            self.campaign.course.edit().beaten.insert(player, beaten);
        }
    }

    /// Removes an army, and keeps its last dispatches for its player.
    pub(super) fn depart(&mut self, id: PieceId, heir: Option<PieceId>) {
        let mut dispatches = self.campaign.diaries.get(&id).cloned().unwrap_or_default();
        let last_week = dispatches.last().map(|dispatch| dispatch.week);
        dispatches.retain(|dispatch| Some(dispatch.week) == last_week);
        let army = self.armies.remove(&id);
        self.departures
            .extend(army.map(|army| Departure { army, dispatches }));
        self.strike_off(id, heir);
    }

    /// Ends an army, and tells everyone.
    pub(super) fn fall_in_public(&mut self, id: PieceId, how: Downfall) {
        self.announce(PublicEvent::Fell(self.board().army_ref(id), how.clone()));
        self.fall(id, how);
        self.campaign.sightings.remove(&id);
    }

    /// Takes an army that is gone off the board. The places that it took pass to `heir`.
    pub fn strike_off(&mut self, id: PieceId, heir: Option<PieceId>) {
        self.campaign.posts.remove(&id);
        self.campaign.diaries.remove(&id);
        for hex in self.places_where(|place| place.captor == Some(id)) {
            self.campaign.places[hex].captor = heir;
        }
    }

    /// Removes the armies that have no Health left. One that is `fighting` stays until its battle
    /// is over, as its comrades may fight on without it.
    pub(super) fn bury(&mut self, fighting: &BTreeSet<PieceId>) {
        for id in self.ids() {
            if self.armies[id].is_destroyed() && !fighting.contains(&id) {
                self.fall(id, Downfall::MeltedAway);
            }
        }
    }
}
