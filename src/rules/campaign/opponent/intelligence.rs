//! What a faction knows when it plans: its own armies, its sightings, and the places in its sight.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use crate::campaign::{Board, Holding, Sight, TurnOrder};
use crate::map::Hex;
use tercio_ids::{FactionId, PieceId};

/// Bounds the work of a look round, whatever the house rules say.
const MOST_HEXES: u32 = 8;

/// The enemies that were last seen in one hex.
pub struct Camp {
    pub at: Hex,
    /// Of each army, as roughly as it was seen.
    pub healths: Vec<u32>,
    /// One of the armies, if any is still in sight there.
    pub in_sight: Option<PieceId>,
    pub dug_in: bool,
    pub is_behind_walls: bool,
}

/// What it takes to have a place.
#[derive(Clone, Copy)]
pub struct Defence {
    pub walls: u32,
    pub has_garrison: bool,
}

pub struct Intelligence<'a> {
    pub board: Board<'a>,
    pub faction: FactionId,
    pub camps: BTreeMap<Hex, Camp>,
    /// The faction's armies, by hex.
    pub comrades: HashMap<Hex, Vec<PieceId>>,
    /// By army: the comrade that has asked for its company, and that comrade's order.
    pub invitations: HashMap<PieceId, (PieceId, &'a TurnOrder)>,
    /// The faction leads by as many places as the opponent setting lets it.
    pub is_content: bool,
    sight: Sight,
}

impl<'a> Intelligence<'a> {
    pub fn gather(board: Board<'a>, faction: FactionId) -> Self {
        let (mut comrades, mut invitations) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (id, post) in board.posts().filter(|(_, post)| post.faction == faction) {
            comrades.entry(post.at).or_default().push(id);
            if let Some(order) = &post.order
                && let Some(friend) = order.companion()
            {
                invitations.entry(friend).or_insert((id, order));
            }
        }
        let numbers = &board.rules.campaign;
        let mut camps = BTreeMap::new();
        for (id, seen) in board.known_enemies(faction) {
            if seen.last_seen(board.turn()) + numbers.opponent.memory_weeks < board.turn() {
                continue;
            }
            let camp = camps.entry(seen.at).or_insert(Camp {
                at: seen.at,
                healths: Vec::new(),
                in_sight: None,
                dug_in: true,
                is_behind_walls: board.home_walls(seen.faction, seen.at).is_some(),
            });
            // An army that is too small to round up to anything still has some Health.
            camp.healths
                .push(seen.health.max(numbers.sight.rough_health.div_ceil(3)));
            camp.in_sight = camp.in_sight.or(seen.in_sight.then_some(id));
            camp.dug_in &= seen.dug_in;
            camp.is_behind_walls &= seen.dug_in;
        }
        Self {
            board,
            faction,
            camps,
            comrades,
            invitations,
            is_content: lead(board, faction) >= board.skill().most_lead.into(),
            sight: board.sight(faction),
        }
    }

    /// Without a map, battles are for the GM to open, so no enemy is near.
    pub fn camps_within(&self, hex: Hex, hexes: u32) -> impl Iterator<Item = &Camp> {
        let hexes = self.board.map.map(|_| hex.within(hexes.min(MOST_HEXES)));
        hexes
            .into_iter()
            .flatten()
            .filter_map(|hex| self.camps.get(&hex))
    }

    /// A place out of sight is taken to be as the rules describe its kind.
    pub fn defence(&self, hex: Hex, place: &Holding) -> Defence {
        if !self.board.fog || self.sight.contains(hex) {
            return Defence {
                walls: place.walls,
                has_garrison: place.garrison.is_some(),
            };
        }
        let kind = self.board.rules.campaign.stronghold(place.kind);
        Defence {
            walls: kind.map_or(0, |kind| kind.walls),
            has_garrison: kind.is_some_and(|kind| kind.garrisoned_percent > 0),
        }
    }
}

/// How many more places a faction holds than any of its enemies.
fn lead(board: Board, faction: FactionId) -> i64 {
    let held = board
        .places()
        .filter_map(|(_, place)| place.holder)
        .counts();
    let rivals = held
        .iter()
        .filter(|(other, _)| board.campaign.are_hostile(faction, **other));
    let most = rivals.map(|(_, places)| *places).max().unwrap_or(0);
    board.places_held(faction) as i64 - most as i64
}

/// The Health of each army in these camps.
pub fn healths<'c>(camps: impl IntoIterator<Item = &'c Camp>) -> Vec<u32> {
    camps
        .into_iter()
        .flat_map(|camp| camp.healths.iter().copied())
        .collect()
}
