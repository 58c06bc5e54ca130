//! Marches: an army's pace and route, and the one clock on which all armies move.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use num_rational::Ratio;

use super::week::TurnOrders;
use super::{ArmyEvent, Board, BoardEditor, Contact, OrderError, TurnOrder, Verb};
use crate::book::{Effect, Stat};
use crate::map::{Hex, Pace};
use tercio_ids::PieceId;

/// The share of the week that has passed.
pub(super) type Hour = Ratio<u32>;

/// The points that each army has already spent this week.
pub(super) type Spent = BTreeMap<PieceId, u32>;

/// By army, the hexes that it is to enter this week and when.
pub(super) type Timetable = BTreeMap<PieceId, Vec<(Hex, Hour)>>;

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
        self.march_points_in(id, self.turn())
    }

    fn march_points_in(self, id: PieceId, turn: u32) -> u32 {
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
        let lost = self.winter(turn).map_or(0, |winter| winter.lost_points);
        (points - lost).max(1) as u32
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
        let is_there = goal == post.at || (is_harassing && self.distance(post.at, goal) == 1);
        if is_there && order.via.is_empty() {
            return Ok(Vec::new());
        }
        if self.map.is_none() {
            return Ok(vec![goal]);
        }
        let stops = post
            .order
            .as_ref()
            .map_or(&[][..], |standing| &standing.via);
        let is_kept = post.route.last() == Some(&goal)
            && post.route[0].distance(post.at) == 1
            && stops == order.via
            // A port may have been lost since, so a voyage is found anew each week.
            && order.verb != Verb::Sail
            && !post.route.iter().any(|hex| self.is_sea(*hex));
        let mut route = Vec::new();
        if is_kept {
            route.clone_from(&post.route);
        } else {
            let stages = [&post.at].into_iter().chain(&order.via).chain([&goal]);
            for (from, to) in stages.tuple_windows() {
                route.extend(self.stage(id, order.verb, *from, *to, self.pace(id))?);
            }
        }
        route.truncate(route.len().saturating_sub(is_harassing.into()));
        self.check_passage(id, order, &route)?;
        Ok(route)
    }

    /// The hour at which an army enters each hex of `route` that it reaches in a week.
    fn hours(self, id: PieceId, turn: u32, from: Hex, route: &[Hex], already: u32) -> Vec<Hour> {
        if self.map.is_none() || route.is_empty() {
            return route.iter().map(|_| Hour::from(1)).collect();
        }
        let (points, pace) = (self.march_points_in(id, turn), self.pace(id));
        let steps = [&from].into_iter().chain(route).zip(route);
        let spent = steps.scan(already, |spent, (from, to)| {
            *spent = spent.saturating_add(self.step_cost(*from, *to, pace)?);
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
        // A player may know how fast a friend is, but not what an ally has ordered.
        let company = [id]
            .into_iter()
            .chain(order.with.filter(|friend| self.is_friend(id, *friend)));
        for turn in self.turn().. {
            let from = halts.last().copied().unwrap_or(self.post(id).at);
            let reach = company
                .clone()
                .map(|army| self.hours(army, turn, from, rest, 0).len())
                .min();
            let Some(last) = reach.and_then(|hexes| hexes.checked_sub(1)) else {
                break;
            };
            halts.push(rest[last]);
            rest = &rest[last + 1..];
        }
        Ok(Itinerary { route, halts })
    }

    /// The friend whom an order has an army follow.
    pub(super) fn leader(self, id: PieceId, order: &TurnOrder) -> Option<PieceId> {
        order.army().filter(|other| self.is_friend(id, *other))
    }

    /// Whether two armies in one hex must stop and fight.
    pub(super) fn would_fight(self, a: PieceId, b: PieceId) -> bool {
        let (a, b) = (self.post(a), self.post(b));
        self.map.is_some_and(|map| map.is_land(a.at))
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
            for (id, enemy) in self.halting_short(orders, &moving, &camps) {
                self.tell(id, ArmyEvent::HaltedShortOf(self.board().army_ref(enemy)));
                moving.retain(|stride| stride.army != id);
                halted.insert(id);
            }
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
                if let Some(order) = post.order.as_mut().filter(|_| !post.ordered) {
                    for hex in [stride.from, stride.to] {
                        if order.via.first() == Some(&hex) {
                            order.via.remove(0);
                        }
                    }
                }
                self.take_ship(stride.army, stride.from);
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
            if let Some(event) = self.end_of_voyage(id) {
                self.tell(id, event);
                continue;
            }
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
        self.share_roads(orders);
        for id in orders.keys() {
            self.schedule(*id, orders, spent, &mut timetable);
        }
        self.keep_company(orders, &mut timetable);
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
        let hours = board.hours(
            id,
            board.turn(),
            board.post(id).at,
            route,
            spent.get(&id).copied().unwrap_or(0),
        );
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
        let mut steps = route
            .iter()
            .copied()
            .zip(hours)
            .map_while(keep_behind)
            .collect();
        if let Some(port) = board.held_in_port(id, &mut steps) {
            self.tell(id, ArmyEvent::HeldInPort(self.board().location(port)));
        }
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

    /// The armies that were told to halt on contact, or whose companion was, and that would now
    /// enter a hex with an enemy in plain sight. Each is given with that enemy.
    fn halting_short(
        &self,
        orders: &TurnOrders,
        moving: &[&Stride],
        camps: &BTreeMap<Hex, Vec<PieceId>>,
    ) -> Vec<(PieceId, PieceId)> {
        let board = self.board();
        let halts = |id: PieceId| {
            orders
                .get(&id)
                .is_some_and(|order| order.contact == Contact::Halt)
        };
        let wary = moving
            .iter()
            .filter(|stride| halts(stride.army) || orders[&stride.army].with.is_some_and(halts));
        let blocked = |stride: &&Stride| {
            let entering = moving
                .iter()
                .filter(|other| other.to == stride.to)
                .map(|other| other.army);
            let mut ahead = camps
                .get(&stride.to)
                .into_iter()
                .flatten()
                .copied()
                .chain(entering);
            let enemy = ahead.find(|other| {
                let theirs = board.post(*other);
                let is_behind_walls = theirs.at == stride.to && board.is_sheltered(theirs);
                self.campaign
                    .are_hostile(board.post(stride.army).faction, theirs.faction)
                    && !theirs.hidden
                    && !is_behind_walls
            })?;
            Some((stride.army, enemy))
        };
        wary.filter_map(blocked).collect()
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
