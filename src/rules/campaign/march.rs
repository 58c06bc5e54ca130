//! Marches: an army's pace and route, and the one clock on which all armies move.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use num_rational::Ratio;

use super::week::TurnOrders;
use super::{ArmyEvent, Board, BoardEditor, OrderError, TurnOrder, Verb};
use crate::ids::PieceId;
use crate::rules::book::{Effect, Stat};
use crate::rules::map::{Hex, Pace};

/// The share of the week that has passed.
pub(super) type Hour = Ratio<u32>;

/// The points that each army has already spent this week.
pub(super) type Spent = BTreeMap<PieceId, u32>;

/// By army, the hexes that it is to enter this week and when.
type Timetable = BTreeMap<PieceId, Vec<(Hex, Hour)>>;

/// When each army that moved entered the hex where it now stands.
pub(super) type Arrivals = BTreeMap<PieceId, Hour>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Itinerary {
    /// The hexes to enter.
    pub route: Vec<Hex>,
    /// Where each week's march ends, if nothing bars the way.
    pub halts: Vec<Hex>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stride {
    hour: Hour,
    army: PieceId,
    from: Hex,
    to: Hex,
}

impl<'a> Board<'a> {
    /// What an army can spend on entering hexes in a week.
    pub fn march_points(self, id: PieceId) -> u32 {
        let (army, numbers) = (self.army(id), &self.rules.campaign.march);
        let units = (army.units.len() as i32).max(1);
        let modifiers: i32 = army
            .soldiers(self.rules)
            .map(|soldier| soldier.mobility)
            .sum();
        let bonuses = army.bonus(self.rules, Effect::Mobility)
            + army.adjustments.get(&Stat::Mobility).unwrap_or(&0);
        let points =
            numbers.points + (numbers.per_mobility * modifiers).div_euclid(units) + bonuses
                - units / numbers.units_per_point;
        points.max(1) as u32
    }

    fn pace(self, id: PieceId) -> Pace<'a> {
        let relief = self
            .army(id)
            .bonus(self.rules, Effect::TerrainReliefPercent)
            .clamp(0, 100);
        self.rules.map.pace(100 - relief as u32)
    }

    /// The hexes that an order has an army enter. A route is kept while it leads to the order's goal.
    pub(super) fn route(self, id: PieceId, order: &TurnOrder) -> Result<Vec<Hex>, OrderError> {
        let post = self.post(id);
        let goal = self.scene(post, order).unwrap_or(post.at);
        let is_harassing = order.verb == Verb::Harass;
        if goal == post.at || (is_harassing && self.distance(post.at, goal) == 1) {
            return Ok(Vec::new());
        }
        let Some(map) = self.map else {
            return Ok(vec![goal]);
        };
        let is_kept = post.route.last() == Some(&goal) && post.route[0].distance(post.at) == 1;
        let mut route = if is_kept {
            post.route.clone()
        } else if let Some(found) = map.route(post.at, goal, self.pace(id)) {
            found.hexes
        } else {
            return Err(OrderError(format!(
                "Open water bars the way to {}. Name a target on this shore.",
                self.location(goal)
            )));
        };
        route.truncate(route.len() - usize::from(is_harassing));
        Ok(route)
    }

    /// The hour at which an army enters each hex of `route` that it reaches in a week.
    fn hours(self, id: PieceId, route: &[Hex], already: u32) -> Vec<Hour> {
        let Some(map) = self.map.filter(|_| !route.is_empty()) else {
            return route.iter().map(|_| Hour::from(1)).collect();
        };
        let (points, pace) = (self.march_points(id), self.pace(id));
        let spent = route.iter().scan(already, |spent, hex| {
            *spent = spent.saturating_add(map.cost(*hex, pace)?);
            Some(*spent)
        });
        let reached = spent
            .enumerate()
            .take_while(|(step, spent)| (*step == 0 && already == 0) || *spent <= points);
        reached
            .map(|(_, spent)| Hour::new(spent.min(points), points))
            .collect()
    }

    pub fn itinerary(self, id: PieceId, order: &TurnOrder) -> Result<Itinerary, OrderError> {
        let route = self.route(id, order)?;
        let (mut halts, mut rest) = (Vec::new(), route.as_slice());
        while let Some(last) = self.hours(id, rest, 0).len().checked_sub(1) {
            halts.push(rest[last]);
            rest = &rest[last + 1..];
        }
        Ok(Itinerary { route, halts })
    }

    /// The friend whom an order has an army follow.
    pub(super) fn leader(self, id: PieceId, order: &TurnOrder) -> Option<PieceId> {
        order.army().filter(|other| {
            self.campaign.posts.get(other).is_some_and(|theirs| {
                self.campaign
                    .are_friends(self.post(id).faction, theirs.faction)
            })
        })
    }

    /// Whether two armies in one hex must stop and fight.
    pub(super) fn would_fight(self, a: PieceId, b: PieceId) -> bool {
        let (a, b) = (self.post(a), self.post(b));
        self.map.is_some()
            && self.campaign.are_hostile(a.faction, b.faction)
            && !self.is_sheltered(a)
            && !self.is_sheltered(b)
    }

    /// Whether an army has nobody to fight where it stands.
    pub(super) fn is_unopposed(self, id: PieceId) -> bool {
        self.armies_at(self.post(id).at)
            .all(|other| !self.would_fight(id, other))
    }

    /// Whether an army is behind walls with an enemy outside, and so must fight its way out.
    pub(super) fn is_shut_in(self, id: PieceId) -> bool {
        let post = self.post(id);
        self.map.is_some()
            && self.is_sheltered(post)
            && self.enemies_outside(post.at).next().is_some()
    }
}

impl BoardEditor<'_> {
    /// Moves every army along its route, each entering a hex at the share of its points that it has
    /// then spent. Enemies that meet go no farther.
    pub(super) fn march(&mut self, orders: &TurnOrders, spent: &Spent) -> Arrivals {
        let strides = self.strides(orders, spent);
        let mut camps = self.by_hex(self.ids());
        let (mut halted, mut arrivals) = (BTreeSet::new(), Arrivals::new());
        for together in strides.chunk_by(|a, b| a.hour == b.hour) {
            let mut moving = together
                .iter()
                .filter(|stride| !halted.contains(&stride.army))
                .collect_vec();
            let crossed = self.crossed(&moving);
            moving.retain(|stride| !crossed.contains(&stride.army));
            halted.extend(crossed);
            for stride in &moving {
                camps
                    .entry(stride.from)
                    .or_default()
                    .retain(|id| *id != stride.army);
                camps.entry(stride.to).or_default().push(stride.army);
                let post = &mut self.campaign.posts[stride.army];
                post.move_to(stride.to);
                post.route.remove(0);
                arrivals.insert(stride.army, stride.hour);
            }
            for stride in moving {
                let met = camps[&stride.to]
                    .iter()
                    .filter(|other| self.board().would_fight(stride.army, **other));
                halted.extend(met.flat_map(|other| [*other, stride.army]));
            }
        }
        for id in arrivals.keys().copied() {
            let (board, post) = (self.board(), self.board().post(id));
            let to = board.location(post.at);
            // A follower's route is its leader's, which an ally may not know.
            let event = match (board.leader(id, &orders[&id]), post.route.last()) {
                (Some(leader), _) => ArmyEvent::MarchedBehind(to, board.army_ref(leader)),
                (None, Some(goal)) => ArmyEvent::MarchedToward(to, board.location(*goal)),
                (None, None) => ArmyEvent::Marched(to),
            };
            self.tell(id, event);
        }
        arrivals
    }

    /// Every step of the week, earliest first.
    fn strides(&mut self, orders: &TurnOrders, spent: &Spent) -> Vec<Stride> {
        let mut timetable = Timetable::new();
        for id in orders.keys() {
            self.schedule(*id, orders, spent, &mut timetable);
        }
        let mut strides = Vec::new();
        for (army, steps) in timetable {
            let mut from = self.campaign.posts[army].at;
            for (to, hour) in steps {
                strides.push(Stride {
                    hour,
                    army,
                    from,
                    to,
                });
                from = to;
            }
        }
        strides.sort();
        strides
    }

    /// Enters an army in the timetable. A follower takes its leader's road, and never gets ahead.
    fn schedule(
        &mut self,
        id: PieceId,
        orders: &TurnOrders,
        spent: &Spent,
        timetable: &mut Timetable,
    ) {
        if timetable.contains_key(&id) {
            return;
        }
        // Armies that follow each other in a ring find this entry, and go no further round.
        timetable.insert(id, Vec::new());
        let leader = self.board().leader(id, &orders[&id]);
        if let Some(friend) = leader.filter(|_| self.awaits_friend(id, orders)) {
            if !self.campaign.posts[id].route.is_empty() {
                self.tell(id, ArmyEvent::WaitedFor(self.board().army_ref(friend)));
            }
            return;
        }
        let leader = leader
            .filter(|leader| orders.contains_key(leader) && !self.awaits_friend(*leader, orders));
        if let Some(leader) = leader {
            self.schedule(leader, orders, spent, timetable);
            self.campaign.posts[id].route = self.route_behind(id, leader);
        }
        let (board, route) = (self.board(), &self.campaign.posts[id].route);
        if route.is_empty() || board.is_shut_in(id) {
            return;
        }
        let hours = board.hours(id, route, spent.get(&id).copied().unwrap_or(0));
        let keep_behind = |(hex, hour): (Hex, Hour)| {
            let Some(leader) = leader.filter(|leader| board.post(*leader).route.contains(&hex))
            else {
                return Some((hex, hour));
            };
            let (_, theirs) = timetable[&leader]
                .iter()
                .find(|(entered, _)| *entered == hex)?;
            Some((hex, hour.max(*theirs)))
        };
        let steps = route
            .iter()
            .copied()
            .zip(hours)
            .map_while(keep_behind)
            .collect();
        timetable.insert(id, steps);
    }

    /// An army's way to its leader as far as the leader's own road, and then that road.
    fn route_behind(&self, id: PieceId, leader: PieceId) -> Vec<Hex> {
        let [own, theirs] = [id, leader].map(|army| &self.campaign.posts[army]);
        let road = [theirs.at]
            .into_iter()
            .chain(theirs.route.iter().copied())
            .collect_vec();
        let mut way = Vec::new();
        for hex in [own.at].into_iter().chain(own.route.iter().copied()) {
            if let Some(joined) = road.iter().position(|other| *other == hex) {
                way.extend(&road[joined..]);
                break;
            }
            way.push(hex);
        }
        // Without a map any place is one march away, so there is no road to keep to.
        let first = if self.map.is_some() {
            1
        } else {
            way.len().max(2) - 1
        };
        way.split_off(first)
    }

    /// Two friends who march on each other would pass for ever, so the senior waits.
    fn awaits_friend(&self, id: PieceId, orders: &TurnOrders) -> bool {
        let board = self.board();
        let is_mutual = |other: &PieceId| {
            orders
                .get(other)
                .is_some_and(|order| order.army() == Some(id))
        };
        orders[&id].army().filter(is_mutual).is_some_and(|other| {
            self.campaign
                .are_friends(board.post(id).faction, board.post(other).faction)
                && board.army(id).outranks(board.army(other))
        })
    }

    /// Of two enemies about to change places, the slower is caught before it sets out.
    fn crossed(&self, moving: &[&Stride]) -> Vec<PieceId> {
        let board = self.board();
        let by_step = moving
            .iter()
            .map(|stride| ((stride.from, stride.to), stride.army))
            .into_group_map();
        let speed =
            |armies: &[PieceId]| armies.iter().map(|id| (board.march_points(*id), *id)).max();
        let is_caught = |stride: &&&Stride| {
            by_step
                .get(&(stride.to, stride.from))
                .is_some_and(|oncoming| {
                    let is_hostile = |other: &PieceId| {
                        self.campaign.are_hostile(
                            board.post(stride.army).faction,
                            board.post(*other).faction,
                        )
                    };
                    self.map.is_some()
                        && oncoming.iter().any(is_hostile)
                        && speed(oncoming) > speed(&by_step[&(stride.from, stride.to)])
                })
        };
        moving
            .iter()
            .filter(is_caught)
            .map(|stride| stride.army)
            .collect()
    }
}
