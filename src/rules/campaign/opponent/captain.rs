//! What one army without a player does apart from its faction's plan.

use super::intelligence::{Camp, Intelligence, healths};
use super::odds::{Engagement, Forecaster};
use super::plan::siege_verb;
use crate::army::{Aim, Army};
use crate::book::Stat;
use crate::campaign::numbers::CaptainNumbers;
use crate::campaign::{Board, Goal, Holding, Post, TurnOrder, Verb};
use crate::field::Side;
use crate::map::Hex;
use crate::{WEEKS_PER_MONTH, percent_of};
use tercio_ids::PieceId;

pub struct Captain<'a> {
    board: Board<'a>,
    id: PieceId,
    army: &'a Army,
    post: &'a Post,
    intelligence: &'a Intelligence<'a>,
    odds: &'a Forecaster<'a>,
}

impl<'a> Captain<'a> {
    pub fn new(id: PieceId, intelligence: &'a Intelligence<'a>, odds: &'a Forecaster<'a>) -> Self {
        let board = intelligence.board;
        Self {
            board,
            id,
            army: board.army(id),
            post: board.post(id),
            intelligence,
            odds,
        }
    }

    /// What comes before the faction's plan.
    pub fn pressing_need(&self) -> Option<TurnOrder> {
        self.first_of(&[
            Self::hold_out,
            Self::eat,
            Self::keep_company,
            Self::recover,
            Self::obey_objective,
        ])
    }

    /// For an army that the plan has no use for.
    pub fn own_initiative(&self) -> Option<TurnOrder> {
        self.first_of(&[
            Self::avoid_danger,
            Self::harass,
            Self::refit,
            Self::pursue_objective,
            Self::seek_enemy,
            Self::join_comrades,
        ])
    }

    /// The first of these concerns that gives a possible order.
    fn first_of(&self, concerns: &[fn(&Self) -> Option<TurnOrder>]) -> Option<TurnOrder> {
        let mut orders = concerns.iter().filter_map(|concern| concern(self));
        orders.find(|order| self.is_possible(order))
    }

    fn is_possible(&self, order: &TurnOrder) -> bool {
        self.board.check(self.id, order).is_ok()
    }

    fn distance(&self, hex: Hex) -> u32 {
        self.board.distance(self.post.at, hex)
    }

    fn numbers(&self) -> &'a CaptainNumbers {
        &self.board.rules.campaign.captains
    }

    fn nearest_place(&self, fits: impl Fn(Hex, &Holding) -> bool) -> Option<Hex> {
        let places = self.board.places().filter(|(hex, place)| fits(*hex, place));
        places
            .map(|(hex, _)| hex)
            .min_by_key(|hex| self.distance(*hex))
    }

    fn nearest_quarters(&self) -> Option<Hex> {
        self.nearest_place(|_, place| self.board.is_quarters(self.post.faction, place))
    }

    /// The army and its comrades in the same hex.
    fn comrades(&self) -> &'a [PieceId] {
        &self.intelligence.comrades[&self.post.at]
    }

    /// The enemies close by that are not behind walls.
    fn enemies_near(&self) -> impl Iterator<Item = &'a Camp> {
        let camps = self
            .intelligence
            .camps_within(self.post.at, self.numbers().watch_hexes);
        camps.filter(|camp| !camp.is_behind_walls)
    }

    /// Whether the army would attack whatever is known to stand in a hex.
    fn dares(&self, hex: Hex) -> bool {
        let enemies = healths(self.intelligence.camps.get(&hex));
        let own = if hex == self.post.at {
            self.comrades()
        } else {
            &[self.id][..]
        };
        enemies.is_empty()
            || self
                .odds
                .chance(Engagement::new(Side::Attacker, own, &enemies))
                >= self.board.skill().attack_chance
    }

    fn hold_out(&self) -> Option<TurnOrder> {
        self.board.is_besieged(self.post).then(|| {
            let is_starving = self.army.weeks_of_supply(self.board.rules) == Some(0);
            match TurnOrder::here(Verb::Sap) {
                sap if self.is_possible(&sap) => sap,
                _ if is_starving || self.dares(self.post.at) => TurnOrder::here(Verb::Sally),
                _ => TurnOrder::here(Verb::Fortify),
            }
        })
    }

    /// An army that is short of food forages where it stands if that feeds it, and else in quarters.
    fn eat(&self) -> Option<TurnOrder> {
        let weeks = self.army.weeks_of_supply(self.board.rules)?;
        let can_wait = weeks > 0 && self.enemies_near().next().is_some();
        if weeks >= self.numbers().forage_below_weeks || can_wait {
            return None;
        }
        if self.can_live_off_the_land() {
            return Some(TurnOrder::here(Verb::Forage));
        }
        let quarters = self.nearest_quarters().map(Goal::Hex);
        Some(TurnOrder::new(Verb::Forage, quarters))
    }

    /// Whether an average forage covers the rations of all the comrades in the hex, who share one roll.
    fn can_live_off_the_land(&self) -> bool {
        let rules = self.board.rules;
        let numbers = &rules.campaign.orders;
        let roll = numbers.forage.min().midpoint(numbers.forage.max()) as u32
            + percent_of(
                self.army.stat(rules, Stat::Skirmish),
                numbers.forage_skirmish_percent,
            );
        let eaten: u32 = self
            .comrades()
            .iter()
            .map(|id| self.board.army(*id).supply_cost(rules))
            .sum();
        self.board.forage_yield(self.post.at, roll) * WEEKS_PER_MONTH >= eaten
    }

    fn keep_company(&self) -> Option<TurnOrder> {
        let (comrade, order) = self.intelligence.invitations.get(&self.id)?;
        self.board.accompanying(self.id, *comrade, order)
    }

    fn is_below(&self, percent: u32) -> bool {
        self.army.health < percent_of(self.army.max_health, percent)
    }

    /// A badly worn army goes home, and so does one that could double its size.
    fn recover(&self) -> Option<TurnOrder> {
        let cost = self.army.cost(self.board.rules);
        let is_rich = self.army.treasury > cost
            && self.board.recruiting_budget(self.id) > cost / 2
            && self.board.next_recruit(self.id, 1).is_some();
        if !is_rich && !self.is_below(self.numbers().retire_below_percent) {
            return None;
        }
        self.avoid_danger()
            .or_else(|| Some(TurnOrder::at(Verb::Rest, self.nearest_quarters()?)))
    }

    fn refit(&self) -> Option<TurnOrder> {
        if !self.is_below(self.numbers().rest_until_percent)
            && self.board.next_recruit(self.id, 1).is_none()
        {
            return None;
        }
        Some(TurnOrder::at(Verb::Rest, self.nearest_quarters()?))
    }

    fn avoid_danger(&self) -> Option<TurnOrder> {
        let threat = self
            .enemies_near()
            .min_by_key(|camp| self.distance(camp.at))?
            .at;
        let enemies = healths(self.enemies_near());
        let too_many = percent_of(
            self.odds.health(self.comrades()),
            self.numbers().flee_above_percent,
        );
        if enemies.iter().sum::<u32>() <= too_many
            && self
                .odds
                .chance(Engagement::new(Side::Defender, self.comrades(), &enemies))
                >= self.board.skill().flee_chance
        {
            return None;
        }
        let is_refuge = |hex: Hex, _: &Holding| {
            self.board.home_walls(self.post.faction, hex).is_some()
                && self.distance(hex) < threat.distance(hex)
        };
        Some(TurnOrder::new(
            Verb::Fortify,
            self.nearest_place(is_refuge).map(Goal::Hex),
        ))
    }

    fn harass(&self) -> Option<TurnOrder> {
        let stat = |stat| self.army.stat(self.board.rules, stat);
        let neighbour = self
            .enemies_near()
            .find(|camp| self.distance(camp.at) == 1)?
            .in_sight?;
        (stat(Stat::Skirmish) >= stat(Stat::Shock)).then(|| TurnOrder::on(Verb::Harass, neighbour))
    }

    fn obey_objective(&self) -> Option<TurnOrder> {
        let is_first = self.post.mission.as_ref()?.assigned || self.board.skill().objective_first;
        is_first.then(|| self.avoid_danger().or_else(|| self.pursue_objective()))?
    }

    fn pursue_objective(&self) -> Option<TurnOrder> {
        let mission = self.post.mission.as_ref()?;
        let goal = mission
            .goal
            .filter(|_| mission.assigned || !self.intelligence.is_content)?;
        let hex = self
            .board
            .locate(self.post.faction, goal)
            .filter(|hex| self.dares(*hex))?;
        let is_army = matches!(goal, Goal::Army(_));
        let scene = if is_army && self.distance(hex) <= 1 {
            self.post.at
        } else {
            hex
        };
        match (mission.aim, goal) {
            (Aim::Destroy | Aim::Besiege, Goal::Hex(_)) => Some(self.take(hex)),
            (Aim::Destroy | Aim::Besiege, Goal::Army(other)) => self
                .board
                .sighting(self.post.faction, other)
                .map(|_| TurnOrder::at(Verb::March, hex)),
            (_, Goal::Army(friend))
                if scene != self.post.at
                    && self.board.sighting(self.post.faction, friend).is_none() =>
            {
                Some(TurnOrder::on(Verb::March, friend))
            }
            (Aim::Reach, _) => Some(TurnOrder::at(Verb::March, hex)),
            (Aim::Fortify, _) => Some(TurnOrder::at(Verb::Fortify, scene)),
            (Aim::Reinforce, _) => Some(TurnOrder::at(Verb::Rest, scene)),
            (Aim::Raid, Goal::Army(other)) => Some(TurnOrder::on(Verb::Harass, other))
                .filter(|order| self.is_possible(order))
                .or(Some(TurnOrder::at(Verb::Forage, scene))),
            (Aim::Raid, Goal::Hex(_)) => Some(TurnOrder::at(Verb::Loot, hex))
                .filter(|order| self.is_possible(order) && !self.is_homeland(hex))
                .or(Some(TurnOrder::at(Verb::Forage, hex))),
        }
    }

    /// Whether the army's faction holds the place, and not by conquest.
    fn is_homeland(&self, hex: Hex) -> bool {
        self.board
            .place(hex)
            .is_some_and(|place| place.holder == Some(self.post.faction) && place.captor.is_none())
    }

    fn take(&self, hex: Hex) -> TurnOrder {
        TurnOrder::at(
            siege_verb(self.intelligence, self.odds, self.id, &[self.id], hex),
            hex,
        )
    }

    fn seek_enemy(&self) -> Option<TurnOrder> {
        let is_hunting = self.board.map.is_some() && self.board.skill().hunts;
        let known = self.board.known_enemies(self.post.faction);
        let weaker = known.filter(|(_, seen)| is_hunting && seen.health <= self.army.health);
        weaker
            .max_by_key(|(_, seen)| seen.last_seen(self.board.turn()))
            .map(|(_, seen)| TurnOrder::at(Verb::March, seen.at))
    }

    /// An army with nothing to do goes to the faction's strongest, where it may tip a battle.
    fn join_comrades(&self) -> Option<TurnOrder> {
        let camps = self
            .intelligence
            .comrades
            .iter()
            .filter(|_| self.board.map.is_some());
        let (hex, _) = camps.max_by_key(|(hex, armies)| (self.odds.health(armies), **hex))?;
        Some(TurnOrder::at(Verb::March, *hex))
    }
}
