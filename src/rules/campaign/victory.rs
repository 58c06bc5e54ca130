//! How a war is won.

use garde::Validate;
use itertools::Itertools;
use pathfinding::undirected::cliques::maximal_cliques_collect;
use serde::{Deserialize, Serialize};

use super::{Board, BoardEditor, Course, FactionRef, Location};
use crate::map::{Hex, MAX_HEXES};
use crate::ranges::{COUNT, MAX_LIST, MAX_SENTENCE, items, range, text};
use tercio_ids::FactionId;

/// The last side standing wins under any of these but the last.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Victory {
    #[default]
    LastStanding,
    Hold(#[garde(custom(items(1..=MAX_HEXES)))] Vec<Hex>),
    /// At the end of this turn.
    MostPlaces(#[garde(custom(range(COUNT)))] u32),
    ByTheGm,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Conclusion {
    /// None for a draw.
    #[garde(custom(items(0..=MAX_LIST)))]
    pub winners: Vec<FactionId>,
    #[garde(dive)]
    pub reason: WarEnd,
}

/// Why a war has ended, which everyone may know.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum WarEnd {
    NoArmyLeft,
    NoEnemyLeft,
    PlacesHeld(#[garde(dive, custom(items(0..=MAX_HEXES)))] Vec<Location>),
    MostPlaces(#[garde(custom(range(COUNT)))] u32),
    /// Each of these sides holds the most places.
    Tie {
        #[garde(dive)]
        sides: Vec<Vec<FactionRef>>,
        #[garde(custom(range(COUNT)))]
        places: u32,
    },
    ByTheGm,
    /// A sentence from format version 1.
    Text(#[garde(custom(text(MAX_SENTENCE)))] String),
}

impl Course {
    pub fn is_past_last_turn(&self) -> bool {
        matches!(self.victory, Victory::MostPlaces(last) if self.weeks_played >= last)
    }
}

impl Board<'_> {
    pub fn places_held(self, faction: FactionId) -> usize {
        self.places()
            .filter(|(_, place)| place.holder == Some(faction))
            .count()
    }

    fn fielded(self) -> impl Iterator<Item = FactionId> {
        self.posts().map(|(_, post)| post.faction).unique()
    }

    fn are_one_side(self, factions: &[FactionId]) -> bool {
        factions
            .iter()
            .all(|a| factions.iter().all(|b| self.campaign.are_friends(*a, *b)))
    }

    /// `victors`, and every faction that is allied with them all.
    pub fn with_allies(self, victors: &[FactionId]) -> Vec<FactionId> {
        let shares = |id: &FactionId| {
            !victors.is_empty()
                && victors
                    .iter()
                    .all(|victor| self.campaign.are_friends(*id, *victor))
        };
        self.campaign
            .factions
            .iter()
            .map(|(id, _)| *id)
            .filter(shares)
            .collect()
    }

    fn last_standing(self) -> Option<Conclusion> {
        let course = &self.campaign.course;
        let returning = course.beaten.values().filter(|beaten| {
            beaten.week + self.rules.campaign.victory.return_weeks > course.weeks_played
        });
        let winners = self
            .fielded()
            .chain(returning.map(|beaten| beaten.faction))
            .unique()
            .sorted()
            .collect_vec();
        let reason = if winners.is_empty() {
            WarEnd::NoArmyLeft
        } else {
            WarEnd::NoEnemyLeft
        };
        (course.contested && self.are_one_side(&winners)).then(|| Conclusion {
            winners: self.with_allies(&winners),
            reason,
        })
    }

    /// Allies may hold the named places between them.
    fn holding_all(self, places: &[Hex]) -> Option<Conclusion> {
        let holders: Option<Vec<FactionId>> =
            places.iter().map(|hex| self.place(*hex)?.holder).collect();
        let winners = holders?.into_iter().unique().collect_vec();
        let reason = WarEnd::PlacesHeld(places.iter().map(|hex| self.location(*hex)).collect());
        self.are_one_side(&winners).then(|| Conclusion {
            winners: self.with_allies(&winners),
            reason,
        })
    }

    /// Allies count their places together. A side is as many factions as are all allied.
    fn holding_most(self) -> Conclusion {
        let factions = self.campaign.factions.iter().map(|(id, _)| *id);
        let mut are_allied =
            |a: &FactionId, b: &FactionId| a != b && self.campaign.are_friends(*a, *b);
        let sides = maximal_cliques_collect(factions, &mut are_allied)
            .into_iter()
            .map(|side| side.into_iter().sorted().collect_vec())
            .sorted();
        let held =
            |side: &Vec<FactionId>| side.iter().map(|id| self.places_held(*id)).sum::<usize>();
        let leaders = sides.max_set_by_key(held);
        let most = leaders.first().map_or(0, held) as u32;
        // A faction with two allies who are at odds is on two sides, and wins if both lead.
        let winners = leaders
            .iter()
            .flatten()
            .copied()
            .unique()
            .filter(|id| leaders.iter().all(|side| side.contains(id)))
            .collect_vec();
        let reason = if winners.is_empty() {
            let named =
                |side: &Vec<FactionId>| side.iter().map(|id| self.faction_ref(*id)).collect();
            WarEnd::Tie {
                sides: leaders.iter().map(named).collect(),
                places: most,
            }
        } else {
            WarEnd::MostPlaces(most)
        };
        Conclusion { winners, reason }
    }
}

impl BoardEditor<'_> {
    pub(super) fn note_contest(&mut self) {
        let board = self.board();
        if !self.campaign.course.contested && !board.are_one_side(&board.fielded().collect_vec()) {
            self.campaign.course.edit().contested = true;
        }
    }

    /// Ends the war if it is won. Nothing is decided while a battle is being fought.
    pub fn judge(&mut self) {
        let (board, course) = (self.board(), &self.campaign.course);
        if self.campaign.is_over() || !self.campaign.clashes.is_empty() {
            return;
        }
        let conclusion = match &course.victory {
            Victory::ByTheGm => None,
            _ if course.is_past_last_turn() => Some(board.holding_most()),
            Victory::Hold(places) => board.holding_all(places).or_else(|| board.last_standing()),
            Victory::LastStanding | Victory::MostPlaces(_) => board.last_standing(),
        };
        if conclusion.is_some() {
            self.campaign.course.edit().conclusion = conclusion;
        }
    }
}
