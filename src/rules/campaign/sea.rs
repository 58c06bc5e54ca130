//! The sea. An army sails from a friendly port to any coast. There are no fleets, so nobody fights
//! on the water, and nobody can stay on it.

use itertools::Itertools;
use pathfinding::prelude::{astar, bfs};

use super::march::Hour;
use super::{Adjustment, ArmyEvent, Board, BoardEditor, OrderError, TurnOrder, Verb};
use crate::map::{Hex, Map, Pace};
use tercio_ids::PieceId;

/// How many voyages the menu of orders offers.
const VOYAGES: usize = 3;

impl Map {
    /// Beyond the edge there is no sea.
    pub fn is_sea(&self, hex: Hex) -> bool {
        self.contains(hex) && !self.is_land(hex)
    }

    pub fn is_coast(&self, hex: Hex) -> bool {
        self.is_land(hex) && hex.neighbours().any(|next| self.is_sea(next))
    }
}

impl Board<'_> {
    pub fn is_sea(self, hex: Hex) -> bool {
        self.map.is_some_and(|map| map.is_sea(hex))
    }

    pub fn is_afloat(self, id: PieceId) -> bool {
        self.is_sea(self.post(id).at)
    }

    /// Whether an army can take ship at `hex`: a place of its side on the coast, with no siege.
    fn is_port_for(self, id: PieceId, hex: Hex) -> bool {
        let is_open = self.place(hex).is_some_and(|place| {
            place.siege.is_none() && self.is_home(self.post(id).faction, place)
        });
        is_open && self.map.is_some_and(|map| map.is_coast(hex))
    }

    /// What an army pays each time that it takes ship.
    pub fn fare(self, id: PieceId) -> u32 {
        self.army(id).units.len() as u32 * self.rules.campaign.sea.gp_per_unit
    }

    /// The ports at which `route` has an army take ship.
    pub fn ports_on(self, id: PieceId, route: &[Hex]) -> impl Iterator<Item = Hex> {
        let hexes = [self.post(id).at].into_iter().chain(route.iter().copied());
        let steps = hexes.tuple_windows();
        steps.filter_map(move |(from, to)| (!self.is_sea(from) && self.is_sea(to)).then_some(from))
    }

    /// The points for one step, by land or by sea. The step ashore is part of the voyage.
    pub(super) fn step_cost(self, from: Hex, to: Hex, pace: Pace) -> Option<u32> {
        let map = self.map.filter(|map| map.contains(to))?;
        if map.is_land(from) && map.is_land(to) {
            map.cost(to, pace)
        } else {
            Some(self.rules.campaign.sea.points_per_hex)
        }
    }

    /// The cheapest way over the steps that `allows`, without its start.
    fn way(
        self,
        from: Hex,
        to: Hex,
        pace: Pace,
        allows: impl Fn(Hex, Hex) -> bool,
    ) -> Option<Vec<Hex>> {
        let steps = |hex: &Hex| {
            let onward = hex.neighbours().filter(|next| allows(*hex, *next));
            onward
                .filter_map(|next| Some((next, self.step_cost(*hex, next, pace)?)))
                .collect_vec()
        };
        let least = self
            .rules
            .map
            .step
            .min(self.rules.campaign.sea.points_per_hex);
        let (mut hexes, _) = astar(
            &from,
            steps,
            |hex| hex.distance(to) * least,
            |hex| *hex == to,
        )?;
        hexes.remove(0);
        Some(hexes)
    }

    /// One stage of an army's route. The order to sail keeps to the sea. Any other keeps to the
    /// land, unless only a voyage from a friendly port leads there.
    pub(super) fn stage(
        self,
        id: PieceId,
        verb: Verb,
        from: Hex,
        to: Hex,
        pace: Pace,
    ) -> Result<Vec<Hex>, OrderError> {
        if verb == Verb::Sail {
            let by_sea = |hex, next| self.is_sea(next) || (self.is_sea(hex) && next == to);
            let way = self.way(from, to, pace, by_sea);
            return way.ok_or_else(|| OrderError::AnotherSea(self.location(to)));
        }
        let ashore = self.map.filter(|map| map.is_land(from));
        if let Some(by_land) = ashore.and_then(|map| map.route(from, to, pace)) {
            return Ok(by_land.hexes);
        }
        let by_port =
            |hex, next| self.is_sea(hex) || !self.is_sea(next) || self.is_port_for(id, hex);
        self.way(from, to, pace, by_port)
            .ok_or_else(|| OrderError::BarredByWater(self.location(to)))
    }

    /// Refuses a route that the army cannot pay for, or that leaves it on the water.
    pub(super) fn check_passage(
        self,
        id: PieceId,
        order: &TurnOrder,
        route: &[Hex],
    ) -> Result<(), OrderError> {
        let fares = i64::from(self.fare(id)) * self.ports_on(id, route).count() as i64;
        let treasury = self.army(id).treasury;
        if fares > treasury.into() {
            return Err(OrderError::FareTooDear { fares, treasury });
        }
        self.check_ashore(id, order, route.last().copied().unwrap_or(self.post(id).at))
    }

    /// Only an army that follows a friend may be bound for open water.
    pub(super) fn check_ashore(
        self,
        id: PieceId,
        order: &TurnOrder,
        hex: Hex,
    ) -> Result<(), OrderError> {
        if !self.is_sea(hex) || (order.verb == Verb::March && self.leader(id, order).is_some()) {
            return Ok(());
        }
        Err(if hex == self.post(id).at {
            OrderError::AtSea
        } else {
            OrderError::EndsAtSea(hex)
        })
    }

    pub(super) fn check_voyage(
        self,
        id: PieceId,
        order: &TurnOrder,
        hex: Hex,
    ) -> Result<(), OrderError> {
        let at = self.post(id).at;
        let cause = if self.map.is_none() {
            OrderError::NoSea
        } else if !self.is_afloat(id) && !self.is_port_for(id, at) {
            let ports = self
                .places()
                .filter(|(port, _)| self.is_port_for(id, *port));
            match ports.min_by_key(|(port, _)| port.distance(at)) {
                Some((port, _)) => OrderError::NotInPort {
                    nearest: self.location(port),
                },
                None => OrderError::NoPort,
            }
        } else if hex == at {
            OrderError::SailWhere
        } else if !self.map.is_some_and(|map| map.is_coast(hex)) {
            OrderError::NoCoast(self.location(hex))
        } else if !order.via.is_empty() {
            OrderError::VoyageWithStops
        } else {
            return Ok(());
        };
        Err(cause)
    }

    /// For the menu of an army in a port or at sea: the nearest places that it could sail to.
    pub(super) fn voyages(self, id: PieceId) -> Vec<TurnOrder> {
        let at = self.post(id).at;
        if !self.is_afloat(id) && !self.is_port_for(id, at) {
            return Vec::new();
        }
        let is_coast = |hex: &Hex| *hex != at && self.map.is_some_and(|map| map.is_coast(*hex));
        let coasts = self.places().map(|(hex, _)| hex).filter(is_coast);
        let nearest = coasts.k_smallest_by_key(VOYAGES, |hex| (hex.distance(at), *hex));
        nearest.map(|hex| TurnOrder::at(Verb::Sail, hex)).collect()
    }

    /// What an army does without an order: it rests or, at sea, makes for the nearest shore.
    pub fn idle_order(self, id: PieceId) -> TurnOrder {
        let map = self.map.filter(|_| self.is_afloat(id));
        let shore = map.and_then(|map| {
            let onward = |hex: &Hex| {
                hex.neighbours()
                    .filter(|next| map.contains(*next))
                    .collect_vec()
            };
            bfs(&self.post(id).at, onward, |hex| map.is_land(*hex))?.pop()
        });
        shore.map_or(TurnOrder::here(Verb::Rest), |hex| {
            TurnOrder::at(Verb::Sail, hex)
        })
    }

    /// Cuts an army's week short at a port where it cannot take ship. Its own route was checked,
    /// but one that follows a friend takes the friend's.
    pub(super) fn held_in_port(self, id: PieceId, steps: &mut Vec<(Hex, Hour)>) -> Option<Hex> {
        let route = steps.iter().map(|(hex, _)| *hex).collect_vec();
        let mut ports = self.ports_on(id, &route).zip(1..);
        let (port, _) = ports.find(|(port, voyages)| {
            !self.is_port_for(id, *port) || self.fare(id) * voyages > self.army(id).treasury
        })?;
        steps.truncate(
            route
                .iter()
                .position(|hex| *hex == port)
                .map_or(0, |step| step + 1),
        );
        Some(port)
    }
}

impl BoardEditor<'_> {
    /// For an army that has just stepped from `from`.
    pub(super) fn take_ship(&mut self, id: PieceId, from: Hex) {
        let board = self.board();
        if !board.is_afloat(id) {
            return;
        }
        if !board.is_sea(from) {
            let fare = Adjustment {
                gold: -i64::from(board.fare(id)),
                ..Adjustment::NONE
            };
            self.befall(id, ArmyEvent::TookShip(self.board().location(from)), fare);
        }
        self.campaign.posts[id].has_sailed = true;
    }

    /// How the week's movement ended, for an army that is at sea or has just left it.
    pub(super) fn end_of_voyage(&mut self, id: PieceId) -> Option<ArmyEvent> {
        let (board, post) = (self.board(), self.board().post(id));
        let here = board.location(post.at);
        if !board.is_afloat(id) {
            let has_landed = post.came_from.is_some_and(|hex| board.is_sea(hex));
            return has_landed.then_some(ArmyEvent::Landed(here));
        }
        // A captain plans afresh each week, and would turn the ships about.
        let shore = post.route.iter().copied().find(|hex| !board.is_sea(*hex));
        if post.order.is_none() {
            self.campaign.posts[id].order = shore.map(|hex| TurnOrder::at(Verb::Sail, hex));
        }
        Some(ArmyEvent::AtSea(here))
    }

    /// For an army that is about to fight.
    pub(super) fn disorder_if_landed(&mut self, id: PieceId) {
        if !std::mem::take(&mut self.campaign.posts[id].has_sailed) {
            return;
        }
        let disorder = self
            .rules
            .campaign
            .sea
            .landing_disorder
            .min(self.rules.battle.max_disorder);
        for unit in &mut self.armies[id].units {
            unit.disorder = unit.disorder.max(disorder);
        }
        if disorder > 0 {
            self.tell(id, ArmyEvent::FoughtOffTheBoats);
        }
    }
}
