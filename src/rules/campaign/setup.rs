//! Putting factions, places and armies on the board, and keeping them true to a map that is edited.

use std::cmp::Reverse;

use itertools::Itertools;

use super::numbers::{Stronghold, troops_of};
use super::{ArmyEvent, Board, BoardEditor, Holding, Lapse, Levied, Post, THE_FIELD, Victory};
use crate::army::Army;
use crate::book::Rulebook;
use crate::map::{Hex, PlaceKind};
use tercio_dice::Dice;
use tercio_ids::{FactionId, PieceId};

/// A garrison under a plain commander. `None` if the rules give the garrison no unit with a hit die.
pub(super) fn raise_garrison(
    rules: &Rulebook,
    kind: &Stronghold,
    dice: &mut dyn Dice,
) -> Option<Army> {
    let mut army = Army::default();
    for troop in troops_of(&kind.garrison) {
        army.enlist(rules, &troop, dice);
    }
    (!army.is_destroyed()).then_some(army)
}

impl Board<'_> {
    /// A faction's greatest settlement that is clear of enemies, or else the camp of a comrade.
    fn muster_point(self, faction: FactionId) -> Option<Hex> {
        let is_safe = |hex: &Hex| {
            self.armies_at(*hex)
                .all(|other| !self.campaign.are_hostile(faction, self.post(other).faction))
        };
        let held = self
            .places()
            .filter(|(_, place)| place.holder == Some(faction))
            .sorted_by_key(|(_, place)| place.kind);
        let camps = self
            .posts()
            .filter(|(_, post)| post.faction == faction && !self.is_sea(post.at))
            .map(|(_, post)| post.at);
        held.map(|(hex, _)| hex).chain(camps).find(is_safe)
    }

    /// For a faction with no foothold: a free settlement, the farthest from everyone, or else any land.
    fn far_corner(self) -> Option<Hex> {
        let taken = self.posts().map(|(_, post)| post.at).unique().collect_vec();
        let room = |hex: Hex| taken.iter().map(|other| other.distance(hex)).min();
        let free = self.places().filter(|(hex, place)| {
            place.kind.is_settlement() && place.holder.is_none() && !taken.contains(hex)
        });
        let map = self.map?;
        let seat = free
            .max_by_key(|(hex, place)| (Reverse(place.kind), room(*hex)))
            .map(|(hex, _)| hex);
        seat.or_else(|| {
            map.hexes()
                .filter(|hex| map.is_land(*hex))
                .max_by_key(|hex| room(*hex))
        })
    }
}

impl BoardEditor<'_> {
    /// The faction of this name, which is founded if there is none.
    pub fn faction(&mut self, name: &str) -> FactionId {
        self.campaign.faction_named(name).unwrap_or_else(|| {
            let id = FactionId(self.new_id());
            self.campaign.factions.edit(id).name = name.to_owned();
            id
        })
    }

    /// Puts an army on the board. Before the first turn, a faction is given the free settlement where it starts.
    pub fn deploy(&mut self, id: PieceId, faction: FactionId, at: Option<Hex>) {
        let board = self.board();
        let chosen = at.or_else(|| board.muster_point(faction));
        let hex = chosen.or_else(|| board.far_corner()).unwrap_or(THE_FIELD);
        if chosen.is_none()
            && self.campaign.turn() == 1
            && board.place(hex).is_some_and(|place| place.holder.is_none())
        {
            self.set_holder(hex, Some(faction));
        }
        self.campaign.posts.insert(id, Post::new(faction, hex));
    }

    /// A place as the rules describe its kind, held by nobody.
    pub fn found(&mut self, hex: Hex, name: &str, kind: PlaceKind) {
        let stronghold = self.rules.campaign.stronghold(kind);
        let (walls, stores) = stronghold.map_or((0, 0), |kind| (kind.walls, kind.stores));
        let place = Holding {
            name: name.to_owned(),
            kind,
            holder: None,
            captor: None,
            walls,
            stores,
            garrison: None,
            garrison_in: None,
            looted_until: 0,
            siege: None,
            last_siege: None,
            levied: Levied::default(),
        };
        self.campaign.places.insert(hex, place);
        let is_garrisoned =
            stronghold.is_some_and(|kind| self.dice.die(100) <= kind.garrisoned_percent);
        self.set_garrison(hex, is_garrisoned);
    }

    pub fn set_garrison(&mut self, hex: Hex, is_garrisoned: bool) {
        let place = &mut self.campaign.places[hex];
        let kind = self
            .rules
            .campaign
            .stronghold(place.kind)
            .filter(|_| is_garrisoned);
        place.garrison = kind.and_then(|kind| raise_garrison(self.rules, kind, self.dice));
        place.garrison_in = None;
    }

    pub fn raze(&mut self, hex: Hex) {
        self.set_holder(hex, None);
        self.campaign.places.remove(&hex);
        if let Victory::Hold(places) = &self.campaign.course.victory {
            let left = places
                .iter()
                .copied()
                .filter(|other| *other != hex)
                .collect_vec();
            self.campaign.course.edit().victory = if left.is_empty() {
                Victory::LastStanding
            } else {
                Victory::Hold(left)
            };
        }
    }

    /// After a change of map: a place that keeps its hex and kind keeps its history, and an army
    /// left in the water moves to the nearest land.
    pub fn fit_to_map(&mut self) {
        let places = self.map.map_or(&[][..], |map| map.places());
        let is_kept = |hex: Hex, old: &Holding| {
            self.map
                .and_then(|map| map.place_at(hex))
                .is_some_and(|place| place.kind == old.kind)
        };
        let gone = self
            .board()
            .places()
            .filter(|(hex, old)| !is_kept(*hex, old))
            .map(|(hex, _)| hex)
            .collect_vec();
        for hex in gone {
            self.raze(hex);
        }
        for place in places {
            match self.campaign.places.get_mut(&place.hex) {
                Some(old) => old.name.clone_from(&place.name),
                None => self.found(place.hex, &place.name, place.kind),
            }
        }
        for id in self.ids() {
            let post = &mut self.campaign.posts[id];
            post.route.clear();
            let (faction, at, has_sailed) = (post.faction, post.at, post.has_sailed);
            if self
                .map
                .is_some_and(|map| map.is_land(at) || (has_sailed && map.is_sea(at)))
            {
                self.review_order(id);
                continue;
            }
            let shore = self.map.and_then(|map| map.nearest_land(at));
            let shore = shore.unwrap_or(THE_FIELD);
            self.cancel_order(id, Lapse::NoLand);
            self.campaign.posts[id] = Post::new(faction, shore);
            self.tell(id, ArmyEvent::MovedAshore(self.board().location(shore)));
        }
    }

    /// For a map that replaces another, or none: every army starts afresh, and nothing is remembered.
    pub fn start_on_new_map(&mut self) {
        for id in self.ids() {
            if self.campaign.posts[id].order.is_some() {
                self.tell(id, ArmyEvent::OrderLostWithMap);
            }
        }
        let posts = self
            .board()
            .posts()
            .map(|(id, post)| (id, post.faction))
            .collect_vec();
        for hex in self.places_where(|_| true) {
            self.raze(hex);
        }
        self.campaign.posts.retain(|_| false);
        self.campaign.foraged.retain(|_| false);
        self.fit_to_map();
        for (id, faction) in posts {
            self.deploy(id, faction, None);
        }
        self.campaign.sightings.retain(|_| false);
    }
}
