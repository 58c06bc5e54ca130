//! Couriers: the way that a letter takes, and the enemies that read it on that way.

use std::collections::BTreeSet;
use std::iter::successors;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Board;
use crate::map::Hex;
use crate::ranges::{MAX_LIST, MAX_ROWS, items};
use tercio_dice::Dice;
use tercio_ids::{FactionId, PieceId};

/// A letter on its way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Courier {
    /// The hex where the letter is, and those that it has yet to enter.
    #[garde(custom(items(0..=MAX_LIST)))]
    route: Vec<Hex>,
    /// The armies that have had their one chance to read it.
    #[garde(custom(items(0..=MAX_ROWS)))]
    passed: BTreeSet<PieceId>,
}

/// A faction, or one of its armies.
pub type PostalAddress = (FactionId, Option<PieceId>);

impl Courier {
    pub fn hex(&self) -> Option<Hex> {
        self.route.first().copied()
    }

    /// The turns that must resolve before the letter arrives.
    pub fn weeks(&self, hexes_a_week: u32) -> u32 {
        let hexes = self.route.len().saturating_sub(1) as u32;
        hexes.div_ceil(hexes_a_week).max(1)
    }

    /// Goes on for a week. Returns the factions whose armies have read the letter.
    pub fn ride(
        &mut self,
        board: Board,
        [sender, recipient]: [FactionId; 2],
        dice: &mut dyn Dice,
    ) -> Vec<FactionId> {
        let numbers = &board.rules.campaign.couriers;
        let covered = self.route.len().min(numbers.hexes as usize + 1);
        let mut readers = Vec::new();
        for (id, post) in board.posts() {
            if post.faction == recipient || !board.campaign.are_hostile(sender, post.faction) {
                continue;
            }
            let range = board.map.map_or(0, |_| board.sight_range(board.army(id)));
            let is_in_sight = |hex: &Hex| board.distance(post.at, *hex) <= range;
            if self.route[..covered].iter().any(is_in_sight)
                && self.passed.insert(id)
                && dice.die(numbers.read_die) <= numbers.read_chances
            {
                readers.push(post.faction);
            }
        }
        self.route.drain(..covered.saturating_sub(1));
        readers
    }

    pub fn has_arrived(&self) -> bool {
        self.route.len() <= 1
    }
}

impl Board<'_> {
    /// The courier makes for where the sender's faction believes an army to be, or else for the
    /// nearest place of the recipient's faction. So the time that it takes gives nothing away.
    pub fn courier(self, (sender, from): PostalAddress, (recipient, to): PostalAddress) -> Courier {
        let known = |army: Option<PieceId>| Some(self.knowledge(sender, army?)?.1);
        let ends = |faction: FactionId, army| match known(army) {
            Some(hex) => vec![hex],
            None => (self.places())
                .filter(|(_, place)| place.holder == Some(faction))
                .map(|(hex, _)| hex)
                .collect(),
        };
        let ways = ends(sender, from)
            .into_iter()
            .cartesian_product(ends(recipient, to));
        let route = match ways.min_by_key(|(start, goal)| self.distance(*start, *goal)) {
            Some((start, goal)) if self.map.is_some() => straight_line(start, goal),
            Some((start, goal)) => vec![start, goal],
            None => known(from).into_iter().collect(),
        };
        Courier {
            route,
            passed: BTreeSet::new(),
        }
    }
}

fn straight_line(start: Hex, goal: Hex) -> Vec<Hex> {
    let ((start_x, start_y), (goal_x, goal_y)) = (start.centre(), goal.centre());
    let deviation = |hex: &Hex| {
        let (x, y) = hex.centre();
        ((x - start_x) * (goal_y - start_y) - (y - start_y) * (goal_x - start_x)).abs()
    };
    let step = |at: &Hex| {
        let nearer = at
            .neighbours()
            .filter(|next| next.distance(goal) < at.distance(goal));
        nearer.min_by(|a, b| deviation(a).total_cmp(&deviation(b)))
    };
    successors(Some(start), step).collect()
}
