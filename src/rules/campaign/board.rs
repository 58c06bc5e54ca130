//! Reading a campaign: who stands where, and what that means for them.

use super::{Campaign, Holding, Post, THE_FIELD};
use crate::WEEKS_PER_MONTH;
use crate::army::Army;
use crate::book::Rulebook;
use crate::map::{Hex, Map, TerrainRules};
use tercio_ids::{FactionId, PieceId};
use tercio_store::table::Table;

/// The whole truth of a campaign. The war's `View` decides what each viewer may know.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub rules: &'a Rulebook,
    pub map: Option<&'a Map>,
    pub fog: bool,
    pub armies: &'a Table<Army, PieceId>,
    pub campaign: &'a Campaign,
}

impl<'a> Board<'a> {
    pub fn turn(self) -> u32 {
        self.campaign.turn()
    }

    pub fn army(self, id: PieceId) -> &'a Army {
        &self.armies[id]
    }

    pub fn post(self, id: PieceId) -> &'a Post {
        &self.campaign.posts[id]
    }

    pub fn posts(self) -> impl Iterator<Item = (PieceId, &'a Post)> + Clone {
        self.campaign.posts.iter().map(|(id, post)| (*id, post))
    }

    pub fn places(self) -> impl Iterator<Item = (Hex, &'a Holding)> + Clone {
        self.campaign
            .places
            .iter()
            .map(|(hex, place)| (*hex, place))
    }

    pub fn place(self, hex: Hex) -> Option<&'a Holding> {
        self.campaign.places.get(&hex)
    }

    /// The rules of the terrain at `hex`, on a map and on land.
    pub fn land(self, hex: Hex) -> Option<&'a TerrainRules> {
        self.rules.map.land(self.map?.terrain(hex))
    }

    pub fn has_siege(self, hex: Hex) -> bool {
        self.place(hex).is_some_and(|place| place.siege.is_some())
    }

    pub fn faction_name(self, faction: FactionId) -> &'a str {
        &self.campaign.factions[faction].name
    }

    pub fn armies_at(self, hex: Hex) -> impl Iterator<Item = PieceId> + Clone {
        self.posts()
            .filter(move |(_, post)| post.at == hex)
            .map(|(id, _)| id)
    }

    /// Whether `hex` is the open country of a war with no map, where no two armies are together.
    pub fn is_afield(self, hex: Hex) -> bool {
        self.map.is_none() && hex == THE_FIELD
    }

    /// In hexes. Without a map, every other place is two away: near enough to march on, and no nearer.
    pub fn distance(self, from: Hex, to: Hex) -> u32 {
        match self.map {
            Some(_) => from.distance(to),
            None if from == to && from != THE_FIELD => 0,
            None => 2,
        }
    }

    /// Whether `other` is in the field, and on the side of the army `id`.
    pub(super) fn is_friend(self, id: PieceId, other: PieceId) -> bool {
        let theirs = self.campaign.posts.get(&other);
        theirs.is_some_and(|theirs| {
            self.campaign
                .are_friends(self.post(id).faction, theirs.faction)
        })
    }

    /// Held by this faction or an ally.
    pub fn is_home(self, faction: FactionId, place: &Holding) -> bool {
        place
            .holder
            .is_some_and(|holder| self.campaign.are_friends(faction, holder))
    }

    /// Held by an enemy, or by nobody.
    pub fn is_prize(self, faction: FactionId, place: &Holding) -> bool {
        place
            .holder
            .is_none_or(|holder| self.campaign.are_hostile(faction, holder))
    }

    pub fn is_walled(self, place: &Holding) -> bool {
        self.rules.campaign.stronghold(place.kind).is_some()
    }

    /// The place at `hex`, if that is walled and held by the faction's side.
    pub(super) fn home_walls(self, faction: FactionId, hex: Hex) -> Option<&'a Holding> {
        self.place(hex)
            .filter(|place| self.is_walled(place) && self.is_home(faction, place))
    }

    /// The walls of its own side at which an army stands.
    pub fn refuge(self, post: &Post) -> Option<&'a Holding> {
        self.home_walls(post.faction, post.at)
    }

    /// Whether an army is behind walls, where only a siege can reach it.
    pub fn is_sheltered(self, post: &Post) -> bool {
        post.dug_in && self.refuge(post).is_some()
    }

    pub fn is_besieged(self, post: &Post) -> bool {
        self.refuge(post).is_some_and(|place| place.siege.is_some())
    }

    /// A friendly settlement that is not besieged: it feeds an army, heals it and finds it recruits.
    pub fn is_quarters(self, faction: FactionId, place: &Holding) -> bool {
        place.kind.is_settlement() && place.siege.is_none() && self.is_home(faction, place)
    }

    pub fn is_quartered(self, post: &Post) -> bool {
        self.place(post.at)
            .is_some_and(|place| self.is_quarters(post.faction, place))
    }

    pub fn is_looted(self, place: &Holding) -> bool {
        place.looted_until >= self.turn()
    }

    /// The armies behind the walls of the place at `hex`.
    pub fn sheltered_at(self, hex: Hex) -> impl Iterator<Item = PieceId> {
        self.armies_at(hex)
            .filter(move |id| self.is_sheltered(self.post(*id)))
    }

    pub fn is_defended(self, hex: Hex) -> bool {
        self.place(hex)
            .is_some_and(|place| place.garrison.is_some())
            || self.sheltered_at(hex).next().is_some()
    }

    /// The armies at `hex` that could take the place there.
    pub fn enemies_outside(self, hex: Hex) -> impl Iterator<Item = PieceId> {
        self.armies_at(hex)
            .filter(move |id| self.is_outside(self.post(*id)))
    }

    /// Whether an army stands at a place that it could take.
    fn is_outside(self, post: &Post) -> bool {
        self.place(post.at)
            .is_some_and(|place| self.is_prize(post.faction, place))
    }

    pub(super) fn can_besiege(self, id: PieceId, post: &Post) -> bool {
        self.is_outside(post) && !self.army(id).is_band(self.rules)
    }

    /// The enemies outside a place that are large enough to besiege or take it.
    pub fn besiegers(self, hex: Hex) -> impl Iterator<Item = PieceId> {
        self.armies_at(hex)
            .filter(move |id| self.can_besiege(*id, self.post(*id)))
    }

    /// What a place adds to the stipend of the army that took it.
    pub fn tribute(self, place: &Holding) -> u32 {
        self.rules
            .campaign
            .stronghold(place.kind)
            .map_or(0, |kind| kind.stipend)
    }

    /// An army's stipend, without the share of its looted settlements.
    pub fn income(self, id: PieceId) -> u32 {
        let looted = self
            .places()
            .filter(|(_, place)| place.captor == Some(id) && self.is_looted(place));
        self.army(id)
            .stipend
            .saturating_sub(looted.map(|(_, place)| self.tribute(place)).sum())
    }

    /// The turns, this one included, until the first pay day that an army cannot meet, if there is one.
    pub fn weeks_of_pay(self, id: PieceId) -> Option<u32> {
        let army = self.army(id);
        let months = army
            .treasury
            .checked_div(army.cost(self.rules).saturating_sub(self.income(id)))?;
        Some(
            months * WEEKS_PER_MONTH + WEEKS_PER_MONTH
                - self.campaign.course.weeks_played % WEEKS_PER_MONTH,
        )
    }
}
