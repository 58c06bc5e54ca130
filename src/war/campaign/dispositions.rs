//! Who stood where as each turn began, from which the war is replayed.

use std::collections::{BTreeMap, BTreeSet};

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::draw::map::{Marker, Overlay};
use crate::ids::FactionId;
use crate::ranges::{MAX_LABEL, MAX_ROWS, items, line};
use crate::rules::campaign::Post;
use crate::rules::is_default;
use crate::rules::map::Hex;
use crate::war::{Step, View, War};

/// Two years of weeks. A longer war keeps every second turn, and then every fourth.
pub const MAX_SKETCHES: usize = 104;
const MIN_SKETCHES: usize = 8;
/// The armies and held places in all the turns that are kept, as they are loaded with the war.
const MAX_POSITIONS: usize = 30_000;

/// A faction is given by its position among the war's factions, as on a map.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Disposition {
    pub holders: BTreeMap<Hex, usize>,
    #[garde(dive, custom(items(0..=MAX_ROWS)))]
    pub armies: Vec<ArmyPosition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sieges: BTreeSet<Hex>,
    /// The battles that were still being fought.
    #[serde(default, skip_serializing_if = "is_default")]
    pub battles: BTreeSet<Hex>,
}

/// An army's name, faction and hex.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct ArmyPosition(#[garde(custom(line(MAX_LABEL)))] String, pub usize, Hex);

impl War {
    fn disposition(&self) -> Disposition {
        let board = self.board();
        let side = |id: FactionId| {
            self.campaign
                .factions
                .keys()
                .position(|other| *other == id)
                .unwrap_or_default()
        };
        let position = |(id, post): (_, &Post)| {
            ArmyPosition(board.army(id).name.clone(), side(post.faction), post.at)
        };
        Disposition {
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
            armies: Vec::new(),
            holders: BTreeMap::new(),
            party: None,
            ..self.public().overlay()
        };
        let marker = |ArmyPosition(name, faction, hex): &ArmyPosition| Marker {
            name: name.clone(),
            faction: *faction,
            hex: *hex,
            note: String::new(),
            remembered: false,
            in_battle: false,
            route: Vec::new(),
        };
        let overlay = |then: &Disposition| Overlay {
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
