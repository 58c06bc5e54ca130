//! A faction's plan for the week: which armies take which place, fight which enemy, or stand guard.
//!
//! Each army offers itself for the errands near it. The errand that is worth the most for its weeks goes
//! first, to as many of the nearest armies as the forecast asks for, and they march in company.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};

use itertools::Itertools;

use super::intelligence::{Camp, Intelligence, healths};
use super::odds::{Engagement, Forecaster};
use crate::campaign::numbers::OpponentNumbers;
use crate::campaign::week::TurnOrders;
use crate::campaign::{Board, Goal, Holding, TurnOrder, Verb, Victory};
use crate::field::Side;
use crate::map::Hex;
use crate::percent_of;
use tercio_ids::PieceId;

/// How many places to take, and how many enemies to fight and places to guard, each army considers.
const NEAREST_PLACES: usize = 8;
const NEAREST_THREATS: usize = 4;
/// At this chance, another army adds nothing.
const SURE: u32 = 90;
/// A parley is worth a week when the d20 needs no more than this.
const FAIR_PARLEY: u32 = 14;
/// What an enemy is taken to cover in a week.
const ENEMY_HEXES: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Duty {
    Take,
    Fight,
    Guard,
}

/// Something for armies to do in a hex.
type Errand = (Duty, Hex);

/// How an errand would go for some armies.
struct Prospect {
    /// In percent.
    chance: u32,
    /// On the spot, after the march.
    weeks: u32,
    verb: Verb,
}

struct Planner<'a> {
    board: Board<'a>,
    numbers: &'a OpponentNumbers,
    intelligence: &'a Intelligence<'a>,
    odds: &'a Forecaster<'a>,
    /// By own place, the enemies that have no nearer one to march on.
    threats: BTreeMap<Hex, Vec<&'a Camp>>,
    /// Where the comrades that have orders of their own are bound.
    spoken_for: BTreeSet<Hex>,
    /// By free army, the points that it marches in a week and the enemies that it heeds.
    points: HashMap<PieceId, u32>,
    watched: HashMap<PieceId, Vec<&'a Camp>>,
    /// The weeks of each march that has been searched for; `None` where there is no way.
    marches: BTreeMap<(PieceId, Hex), Option<u32>>,
}

pub fn share_out_errands<'a>(
    intelligence: &'a Intelligence<'a>,
    odds: &'a Forecaster<'a>,
    free: &[PieceId],
) -> TurnOrders {
    let mut orders = TurnOrders::new();
    if free.is_empty() {
        return orders;
    }
    let mut planner = Planner::new(intelligence, odds, free);
    let volunteers = planner.volunteers(free);
    // An errand is queued at the best that it could be, and worked out only when it comes to the top.
    let hope = |(errand, armies): (&Errand, &Vec<PieceId>)| {
        let best = armies
            .iter()
            .map(|id| planner.score(*errand, &[*id], planner.weeks_at_least(*id, errand.1), 100));
        (best.max().unwrap_or(0), *errand)
    };
    let mut queue: BinaryHeap<_> = volunteers.iter().map(hope).collect();
    while let Some((_, errand)) = queue.pop() {
        let left = volunteers[&errand]
            .iter()
            .copied()
            .filter(|id| !orders.contains_key(id));
        let Some((score, team, verb)) = planner.best_team(errand, left.collect()) else {
            continue;
        };
        if queue.peek().is_some_and(|(next, _)| *next > score) {
            queue.push((score, errand));
        } else {
            orders.extend(planner.orders(errand, &team, verb));
        }
    }
    orders
}

/// The forecast of an assault by `team`, against the walls as they stand or as if they were down.
fn storm_chance(
    intelligence: &Intelligence,
    odds: &Forecaster,
    team: &[PieceId],
    hex: Hex,
    is_breached: bool,
) -> u32 {
    let board = intelligence.board;
    let place = &board.campaign.places[hex];
    let defence = intelligence.defence(hex, place);
    let inside = healths(
        intelligence
            .camps
            .get(&hex)
            .filter(|camp| camp.is_behind_walls),
    );
    let (walls, garrison) = (
        if is_breached { 0 } else { defence.walls },
        defence.has_garrison.then_some(place.kind),
    );
    let defenders = inside.iter().sum::<u32>() + odds.garrison_health(garrison);
    let shock: u32 = team.iter().map(|id| board.shock_dice(*id)).sum();
    if defenders == 0
        || shock.saturating_sub(walls)
            > percent_of(defenders, board.rules.campaign.captains.storm_at_percent)
    {
        return 100;
    }
    odds.chance(Engagement::new(Side::Attacker, team, &inside).behind_walls(walls, garrison))
}

/// What one army of a team does to take the place at `hex`.
pub fn siege_verb(
    intelligence: &Intelligence,
    odds: &Forecaster,
    id: PieceId,
    team: &[PieceId],
    hex: Hex,
) -> Verb {
    let board = intelligence.board;
    let Some(place) = board.place(hex).filter(|place| board.is_walled(place)) else {
        return Verb::March;
    };
    if board.post(id).at != hex {
        return Verb::Besiege;
    }
    let present = team
        .iter()
        .copied()
        .filter(|id| board.post(*id).at == hex)
        .collect_vec();
    let options = [
        (
            Verb::Assault,
            storm_chance(intelligence, odds, &present, hex, false) >= board.skill().storm_chance,
        ),
        (Verb::Sap, true),
        (
            Verb::Parley,
            board.parley_target(place) <= FAIR_PARLEY + board.army(id).commander.renown,
        ),
    ];
    let mut wise = options
        .into_iter()
        .filter_map(|(verb, is_wise)| is_wise.then_some(verb));
    wise.find(|verb| board.check(id, &TurnOrder::at(*verb, hex)).is_ok())
        .unwrap_or(Verb::Besiege)
}

impl<'a> Planner<'a> {
    fn new(intelligence: &'a Intelligence<'a>, odds: &'a Forecaster<'a>, free: &[PieceId]) -> Self {
        let (board, faction) = (intelligence.board, intelligence.faction);
        let numbers = &board.rules.campaign.opponent;
        let own = board
            .places()
            .filter(|(_, place)| place.holder == Some(faction))
            .map(|(hex, _)| hex)
            .collect_vec();
        let mut threats = BTreeMap::<_, Vec<_>>::new();
        for camp in intelligence
            .camps
            .values()
            .filter(|camp| !camp.dug_in && board.map.is_some())
        {
            let nearest = own.iter().min_by_key(|hex| hex.distance(camp.at));
            if let Some(hex) =
                nearest.filter(|hex| (1..=numbers.threat_hexes).contains(&hex.distance(camp.at)))
            {
                threats.entry(*hex).or_default().push(camp);
            }
        }
        let comrades = intelligence
            .comrades
            .values()
            .flatten()
            .map(|id| board.post(*id));
        let spoken_for = comrades
            .filter_map(|post| board.scene(post, post.order.as_ref()?))
            .collect();
        let watch = board.rules.campaign.captains.watch_hexes;
        let watched = |id: &PieceId| {
            (
                *id,
                intelligence
                    .camps_within(board.post(*id).at, watch)
                    .collect(),
            )
        };
        Self {
            points: free
                .iter()
                .map(|id| (*id, board.march_points(*id)))
                .collect(),
            watched: free.iter().map(watched).collect(),
            board,
            numbers,
            intelligence,
            odds,
            threats,
            spoken_for,
            marches: BTreeMap::new(),
        }
    }

    /// By errand, the armies that have it among their nearest.
    fn volunteers(&self, free: &[PieceId]) -> BTreeMap<Errand, Vec<PieceId>> {
        let board = self.board;
        let (faction, is_content) = (self.intelligence.faction, self.intelligence.is_content);
        let prizes = board
            .places()
            .filter(|(_, place)| !is_content && board.is_prize(faction, place));
        let prizes = prizes.map(|(hex, _)| (Duty::Take, hex)).collect_vec();
        let exposed = self.intelligence.camps.values().filter(|camp| {
            let is_fair_game = board.skill().hunts
                || board
                    .place(camp.at)
                    .is_some_and(|place| board.is_home(faction, place));
            camp.in_sight.is_some() && !camp.is_behind_walls && board.map.is_some() && is_fair_game
        });
        let fights = exposed.map(|camp| (Duty::Fight, camp.at)).collect_vec();
        let watches = self
            .threats
            .keys()
            .filter(|hex| !board.has_siege(**hex))
            .map(|hex| (Duty::Guard, *hex))
            .collect_vec();
        let mut volunteers = BTreeMap::<_, Vec<_>>::new();
        for id in free
            .iter()
            .copied()
            .filter(|id| !board.army(*id).is_band(board.rules))
        {
            let at = board.post(id).at;
            for (errands, most) in [
                (&prizes, NEAREST_PLACES),
                (&fights, NEAREST_THREATS),
                (&watches, NEAREST_THREATS),
            ] {
                let ranked = errands
                    .iter()
                    .map(|errand| (board.distance(at, errand.1), *errand));
                for (_, errand) in ranked.k_smallest(most) {
                    volunteers.entry(errand).or_default().push(id);
                }
            }
        }
        volunteers
    }

    /// As the crow flies.
    fn weeks_at_least(&self, id: PieceId, hex: Hex) -> u32 {
        let hexes = self.board.distance(self.board.post(id).at, hex);
        let weeks = (hexes * self.board.rules.map.step).div_ceil(self.points[&id]);
        weeks.min(hexes)
    }

    fn weeks_to(&mut self, id: PieceId, hex: Hex) -> Option<u32> {
        if let Some(weeks) = self.marches.get(&(id, hex)) {
            return *weeks;
        }
        if self.marches.len() as u32 >= self.board.ration_of(self.numbers.route_searches) {
            return Some(self.weeks_at_least(id, hex));
        }
        let itinerary = self
            .board
            .itinerary(id, &TurnOrder::at(Verb::March, hex))
            .ok();
        let weeks = itinerary.map(|itinerary| itinerary.halts.len() as u32);
        self.marches.insert((id, hex), weeks);
        weeks
    }

    fn worth_of_place(&self, hex: Hex, place: &Holding) -> u32 {
        let worth = &self.numbers.worth;
        let is_named = matches!(&self.board.campaign.course.victory, Victory::Hold(places) if places.contains(&hex));
        worth.place
            + worth.per_levy * self.board.weekly_levy(place)
            + if place.holder.is_some() {
                worth.from_enemy
            } else {
                0
            }
            + if is_named { worth.for_victory } else { 0 }
    }

    /// What an errand is worth for each week that it keeps a team busy.
    fn score(&self, (duty, hex): Errand, team: &[PieceId], weeks: u32, chance: u32) -> u64 {
        let (board, numbers) = (self.board, &self.numbers.worth);
        let place = board
            .place(hex)
            .map_or(0, |place| self.worth_of_place(hex, place));
        let mut worth = match duty {
            Duty::Take => place,
            Duty::Fight if board.has_siege(hex) => numbers.battle + place,
            Duty::Fight => numbers.battle,
            Duty::Guard => percent_of(place, numbers.guard_percent),
        };
        let posts = || team.iter().map(|id| board.post(*id));
        if posts().any(|post| {
            post.mission
                .as_ref()
                .is_some_and(|mission| mission.goal == Some(Goal::Hex(hex)))
        }) {
            worth += numbers.objective;
        }
        if duty == Duty::Take && self.spoken_for.contains(&hex) {
            worth /= 3;
        }
        let is_under_way = posts().any(|post| post.route.last() == Some(&hex));
        let zeal = if is_under_way {
            numbers.under_way_percent
        } else {
            100
        };
        let hands = 100 + numbers.further_army_percent * (team.len() as u32 - 1);
        u64::from(worth) * u64::from(chance * zeal) * 1_000
            / (u64::from(weeks + 1) * u64::from(hands))
    }

    /// The score, the armies and their verb for the best way to run an errand, if there is a good one.
    fn best_team(
        &mut self,
        errand: Errand,
        mut armies: Vec<PieceId>,
    ) -> Option<(u64, Vec<PieceId>, Verb)> {
        let (board, hex) = (self.board, errand.1);
        let most = board.skill().most_together as usize;
        armies.sort_by_cached_key(|id| self.weeks_at_least(*id, hex));
        armies.truncate(most + 1);
        let marches = armies
            .into_iter()
            .filter_map(|id| Some((self.weeks_to(id, hex)?, Reverse(board.army(id).health), id)));
        let marches = marches.sorted().take(most).collect_vec();
        let weeks_left = match board.campaign.course.victory {
            Victory::MostPlaces(last) => (last + 1).saturating_sub(board.turn()),
            _ => u32::MAX,
        };
        let (mut team, mut best) = (Vec::new(), None::<(u64, _, _)>);
        for (march, _, id) in marches {
            team.push(id);
            let prospect = match errand.0 {
                Duty::Take => self.taking(&team, hex),
                Duty::Fight => self.fighting(&team, hex, march),
                Duty::Guard => self.guarding(&team, hex, march),
            };
            let Some(Prospect {
                chance,
                weeks,
                verb,
            }) = prospect.filter(|it| march + it.weeks <= weeks_left)
            else {
                continue;
            };
            let score = self.score(errand, &team, march + weeks, chance);
            if score > best.as_ref().map_or(0, |(best, ..)| *best) {
                best = Some((score, team.clone(), verb));
            }
            if chance >= SURE && weeks <= 1 {
                break;
            }
        }
        best
    }

    /// The enemies in the open that a team must reckon with: those about a hex, and those on its way there.
    fn opposition(&self, team: &[PieceId], hex: Hex) -> Vec<u32> {
        let on_the_way = team.iter().flat_map(|id| {
            let at = self.board.post(*id).at;
            let near = self.watched[id].iter().copied();
            near.filter(move |camp| {
                at.distance(camp.at) + camp.at.distance(hex) <= at.distance(hex) + 1
            })
        });
        let camps = self
            .intelligence
            .camps_within(hex, self.numbers.support_hexes)
            .chain(on_the_way);
        healths(
            camps
                .filter(|camp| !camp.is_behind_walls)
                .unique_by(|camp| camp.at),
        )
    }

    /// The chance of a battle in the field, if it is good enough to seek that battle.
    fn field_chance(&self, team: &[PieceId], hex: Hex) -> Option<u32> {
        let (campaign, enemies) = (&self.board.rules.campaign, self.opposition(team, hex));
        if enemies.is_empty() {
            return Some(100);
        }
        if enemies.iter().sum::<u32>()
            > percent_of(
                self.odds.health(team),
                campaign.captains.attack_up_to_percent,
            )
        {
            return None;
        }
        let is_dug_in = self
            .intelligence
            .camps
            .get(&hex)
            .is_some_and(|camp| camp.dug_in);
        let earthworks = if is_dug_in {
            campaign.orders.earthworks
        } else {
            0
        };
        let chance = self
            .odds
            .chance(Engagement::new(Side::Attacker, team, &enemies).behind_earthworks(earthworks));
        (chance >= self.board.skill().attack_chance).then_some(chance)
    }

    fn taking(&self, team: &[PieceId], hex: Hex) -> Option<Prospect> {
        let (board, chance) = (self.board, self.field_chance(team, hex)?);
        let defence = self.intelligence.defence(hex, &board.campaign.places[hex]);
        let is_manned = self
            .intelligence
            .camps
            .get(&hex)
            .is_some_and(|camp| camp.is_behind_walls);
        let storms = |is_breached| {
            storm_chance(self.intelligence, self.odds, team, hex, is_breached)
                >= board.skill().storm_chance
        };
        let weeks = if !defence.has_garrison && !is_manned {
            0
        } else if storms(false) {
            1
        } else if storms(true) {
            // Half of the dice hit, and half of the walls down is mostly enough.
            let dice: u32 = team.iter().map(|id| board.siege_dice(*id)).sum();
            2 + defence.walls / dice.max(1)
        } else {
            return None;
        };
        Some(Prospect {
            chance,
            weeks,
            verb: Verb::Besiege,
        })
    }

    /// An enemy that is free to move will seldom be where it was seen a week ago.
    fn fighting(&self, team: &[PieceId], hex: Hex, march: u32) -> Option<Prospect> {
        let stays = self.board.has_siege(hex) || self.intelligence.camps[&hex].dug_in;
        let weeks = if stays { 0 } else { march };
        Some(Prospect {
            chance: self.field_chance(team, hex)?,
            weeks,
            verb: Verb::March,
        })
    }

    /// A team that can beat the enemy lies in ambush, and one that cannot mans the walls.
    fn guarding(&self, team: &[PieceId], hex: Hex, march: u32) -> Option<Prospect> {
        let (threats, place) = (&self.threats[&hex], &self.board.campaign.places[hex]);
        let enemies = healths(threats.iter().copied());
        let warning = threats
            .iter()
            .map(|camp| camp.at.distance(hex).div_ceil(ENEMY_HEXES))
            .min()?;
        let stand = || Engagement::new(Side::Defender, team, &enemies);
        let mut stands = Vec::new();
        if march < warning {
            stands.push((Verb::Ambush, stand().with_ambush()));
            let garrison = place.garrison.as_ref().map(|_| place.kind);
            stands.extend(
                self.board
                    .is_walled(place)
                    .then(|| (Verb::Fortify, stand().behind_walls(place.walls, garrison))),
            );
        } else if march == warning {
            stands.push((Verb::Fortify, stand()));
        }
        let mut prospects = stands.into_iter().map(|(verb, stand)| Prospect {
            chance: self.odds.chance(stand),
            weeks: 1,
            verb,
        });
        prospects.find(|prospect| prospect.chance >= self.board.skill().attack_chance)
    }

    /// Those of the team that have to march keep company, so that they arrive together.
    fn orders(&self, (duty, hex): Errand, team: &[PieceId], verb: Verb) -> TurnOrders {
        let board = self.board;
        let is_marching = |id: &PieceId| board.post(*id).at != hex && board.map.is_some();
        let leader = team.iter().copied().find(is_marching);
        let order = |id: PieceId| {
            let verb = match duty {
                Duty::Take => siege_verb(self.intelligence, self.odds, id, team, hex),
                Duty::Fight | Duty::Guard => verb,
            };
            let with = leader.filter(|leader| *leader != id && is_marching(&id));
            let order = TurnOrder {
                with,
                ..TurnOrder::at(verb, hex)
            };
            if board.check(id, &order).is_ok() {
                order
            } else {
                TurnOrder::here(Verb::Rest)
            }
        };
        team.iter().map(|id| (*id, order(*id))).collect()
    }
}
