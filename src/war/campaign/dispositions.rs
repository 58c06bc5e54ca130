//! Who stood where as each turn began, from which the war is replayed.

use itertools::Itertools;

use tercio_draw::map::{Marker, Overlay};
use tercio_ids::FactionId;

use tercio_rules::campaign::Post;

use crate::{Step, View, War};

/// Two years of weeks. A longer war keeps every second turn, and then every fourth.
pub const MAX_SKETCHES: usize = 104;
const MIN_SKETCHES: usize = 8;
/// The armies and held places in all the turns that are kept, as they are loaded with the war.
const MAX_POSITIONS: usize = 30_000;

impl War {
    /// As much of a map as the replay shows.
    fn disposition(&self) -> Overlay {
        let board = self.board();
        let side = |id: FactionId| {
            self.campaign
                .factions
                .keys()
                .position(|other| *other == id)
                .unwrap_or_default()
        };
        let position = |(id, post): (_, &Post)| Marker {
            name: board.army(id).name.clone(),
            faction: side(post.faction),
            hex: post.at,
            note: String::new(),
            remembered: false,
            in_battle: false,
            route: Vec::new(),
        };
        Overlay {
            holders: board
                .places()
                .filter_map(|(hex, place)| Some((hex, side(place.holder?))))
                .collect(),
            armies: board.posts().map(position).collect(),
            sieges: board
                .places()
                .map(|(hex, _)| hex)
                .filter(|hex| board.has_siege(*hex))
                .collect(),
            battles: self
                .campaign
                .clashes
                .values()
                .map(|clash| clash.at)
                .collect(),
            ..Overlay::default()
        }
    }
}

impl Step<'_> {
    /// Notes where the armies stand as the turn is about to resolve.
    pub(super) fn record_disposition(&mut self) {
        if self.war.map.is_none() {
            return;
        }
        let (turn, now) = (self.war.campaign.turn(), self.war.disposition());
        let positions = (now.armies.len() + now.holders.len()).max(1);
        let room = (MAX_POSITIONS / positions).clamp(MIN_SKETCHES, MAX_SKETCHES);
        let stride = turn.div_ceil(room as u32).next_power_of_two();
        self.war.sketches.insert(turn, now);
        let turns = self.war.sketches.keys().copied();
        for thinned in turns
            .filter(|turn| turn % stride != 1 % stride)
            .collect_vec()
        {
            self.war.sketches.remove(&thinned);
        }
    }
}

impl View<'_> {
    /// The map after each number of weeks that is kept, from the beginning to the present. It has
    /// the armies only once the war is over.
    pub(super) fn past_maps(self) -> Vec<(u32, Overlay)> {
        let (played, now) = (self.course().weeks_played, self.war.disposition());
        let blank = Overlay {
            party: None,
            ..self.public().overlay()
        };
        // The replay draws its own arrows, of the marches that were made.
        let marker = |army: &Marker| Marker {
            route: Vec::new(),
            ..army.clone()
        };
        let overlay = |then: &Overlay| Overlay {
            holders: then.holders.clone(),
            armies: then
                .armies
                .iter()
                .filter(|_| self.war.campaign.is_over())
                .map(marker)
                .collect(),
            sieges: then.sieges.clone(),
            battles: then.battles.clone(),
            ..blank.clone()
        };
        let past = self
            .war
            .sketches
            .iter()
            .map(|(turn, then)| (turn.saturating_sub(1), then));
        let all = past
            .filter(|(weeks, _)| *weeks < played)
            .chain([(played, &now)]);
        all.map(|(weeks, then)| (weeks, overlay(then))).collect()
    }
}
