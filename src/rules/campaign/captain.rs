//! What an army without a player does with its week. It knows no more than its faction sees.

use std::collections::{BTreeMap, HashMap};

use super::numbers::CaptainNumbers;
use super::week::TurnOrders;
use super::{
    Adjustment, ArmyEvent, Board, BoardEditor, Goal, Holding, Post, Sighting, TurnOrder, Verb,
};
use crate::ids::{FactionId, PieceId};
use crate::rules::army::{Aim, Army, MAX_UNITS, Troop, TroopKind};
use crate::rules::book::Stat;
use crate::rules::map::Hex;
use crate::rules::{WEEKS_PER_MONTH, percent_of};

/// A parley is worth a week when the d20 needs no more than this.
const FAIR_PARLEY: u32 = 14;

struct Captain<'a> {
    board: Board<'a>,
    id: PieceId,
    army: &'a Army,
    post: &'a Post,
    intelligence: &'a Intelligence<'a>,
}

/// What all the captains of a faction go by. Gathering it reads every army, so they share it.
struct Intelligence<'a> {
    own_health: HashMap<Hex, u32>,
    own_supply_cost: HashMap<Hex, u32>,
    /// Of the enemies in sight.
    enemy_health: HashMap<Hex, u32>,
    enemies_in_sight: Vec<(PieceId, &'a Sighting)>,
}

impl<'a> Intelligence<'a> {
    fn gather(board: Board<'a>, faction: FactionId) -> Self {
        let [mut own_health, mut own_supply_cost, mut enemy_health]: [HashMap<Hex, u32>; 3] =
            Default::default();
        for (id, post) in board.posts().filter(|(_, post)| post.faction == faction) {
            let army = board.army(id);
            *own_health.entry(post.at).or_default() += army.health;
            *own_supply_cost.entry(post.at).or_default() += army.supply_cost(board.rules);
        }
        let enemies = board.known_enemies(faction);
        let enemies_in_sight: Vec<_> = enemies.filter(|(_, seen)| seen.in_sight).collect();
        for (_, seen) in &enemies_in_sight {
            *enemy_health.entry(seen.at).or_default() += seen.health;
        }
        Self {
            own_health,
            own_supply_cost,
            enemy_health,
            enemies_in_sight,
        }
    }
}

impl<'a> Board<'a> {
    /// What an army will try this week.
    pub fn intent(self, id: PieceId) -> TurnOrder {
        self.intent_with(id, &mut BTreeMap::new())
    }

    /// What every army will try this week.
    pub(super) fn intents(self) -> TurnOrders {
        let (mut gathered, mut intents) = (BTreeMap::new(), TurnOrders::new());
        for (id, _) in self.posts() {
            intents.insert(id, self.intent_with(id, &mut gathered));
        }
        intents
    }

    fn intent_with(
        self,
        id: PieceId,
        gathered: &mut BTreeMap<FactionId, Intelligence<'a>>,
    ) -> TurnOrder {
        let (army, post) = (self.army(id), self.post(id));
        if let Some(order) = &post.order {
            return order.clone();
        }
        let rest = TurnOrder::here(Verb::Rest);
        if army.player.is_some() {
            return rest;
        }
        let intelligence = gathered
            .entry(post.faction)
            .or_insert_with(|| Intelligence::gather(self, post.faction));
        let captain = Captain {
            board: self,
            id,
            army,
            post,
            intelligence,
        };
        captain.decide().unwrap_or(rest)
    }
}

impl<'a> Captain<'a> {
    /// The first of the captain's concerns that gives a possible order, the most pressing first.
    fn decide(&self) -> Option<TurnOrder> {
        let concerns = [
            Self::hold_out,
            Self::eat,
            Self::avoid_danger,
            Self::recover,
            Self::press_siege,
            Self::attack,
            Self::relieve,
            Self::seize,
            Self::pursue_objective,
            Self::conquer,
            Self::seek_enemy,
        ];
        concerns
            .iter()
            .filter_map(|concern| concern(self))
            .find(|order| self.is_possible(order))
    }

    fn is_possible(&self, order: &TurnOrder) -> bool {
        self.board.check(self.id, order).is_ok()
    }

    fn distance(&self, hex: Hex) -> u32 {
        self.board.distance(self.post.at, hex)
    }

    /// A share of the Health of the army and of its comrades in the same hex.
    fn share(&self, percent: u32) -> u32 {
        percent_of(self.intelligence.own_health[&self.post.at], percent)
    }

    fn numbers(&self) -> &'a CaptainNumbers {
        &self.board.rules.campaign.captains
    }

    /// The enemies close by that are not behind walls. Without a map, battles are for the GM to open.
    fn enemies_near(&self) -> impl Iterator<Item = (PieceId, &'a Sighting)> {
        let enemies = self.intelligence.enemies_in_sight.iter().copied();
        let enemies = enemies.filter(|_| self.board.map.is_some());
        let is_walled_in =
            |seen: &Sighting| seen.dug_in && self.board.home_walls(seen.faction, seen.at).is_some();
        enemies.filter(move |(_, seen)| {
            self.distance(seen.at) <= self.numbers().watch_hexes && !is_walled_in(seen)
        })
    }

    fn enemy_health_at(&self, hex: Hex) -> u32 {
        let health = self.intelligence.enemy_health.get(&hex);
        health.copied().unwrap_or(0)
    }

    fn dares(&self, hex: Hex) -> bool {
        self.enemy_health_at(hex) <= self.share(self.numbers().attack_up_to_percent)
    }

    fn nearest_place(&self, fits: impl Fn(Hex, &Holding) -> bool) -> Option<Hex> {
        let places = self.board.places().filter(|(hex, place)| fits(*hex, place));
        places
            .map(|(hex, _)| hex)
            .min_by_key(|hex| self.distance(*hex))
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
        if self.army.weeks_of_supply(self.board.rules)? >= self.numbers().forage_below_weeks {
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
        let (rules, hex) = (self.board.rules, self.post.at);
        let numbers = &rules.campaign.orders;
        let skirmish = self.army.stat(rules, Stat::Skirmish);
        let mut found = numbers.forage.min().midpoint(numbers.forage.max()) as u32
            + percent_of(skirmish, numbers.forage_skirmish_percent);
        if self.board.campaign.foraged.get(&hex).is_some() {
            found = percent_of(found, numbers.foraged_percent);
        }
        found * WEEKS_PER_MONTH >= self.intelligence.own_supply_cost[&hex]
    }

    fn nearest_quarters(&self) -> Option<Hex> {
        self.nearest_place(|_, place| self.board.is_quarters(self.post.faction, place))
    }

    fn avoid_danger(&self) -> Option<TurnOrder> {
        let threat = self
            .enemies_near()
            .find(|(_, seen)| seen.health > self.share(self.numbers().flee_above_percent))?
            .1
            .at;
        let is_refuge = |hex: Hex, _: &Holding| {
            self.board.home_walls(self.post.faction, hex).is_some()
                && self.distance(hex) < threat.distance(hex) + self.numbers().watch_hexes
                && hex != threat
        };
        self.nearest_place(is_refuge)
            .map(|hex| TurnOrder::at(Verb::Fortify, hex))
    }

    fn recover(&self) -> Option<TurnOrder> {
        let below = |percent| self.army.health < percent_of(self.army.max_health, percent);
        let is_worn = if self.board.is_quartered(self.post) {
            below(self.numbers().rest_until_percent)
                || next_recruit(self.board, self.army).is_some()
        } else {
            below(self.numbers().retire_below_percent)
        };
        if !is_worn {
            return None;
        }
        Some(TurnOrder::at(Verb::Rest, self.nearest_quarters()?))
    }

    fn press_siege(&self) -> Option<TurnOrder> {
        let place = self.board.place(self.post.at).filter(|place| {
            place.siege.is_some() && self.board.is_prize(self.post.faction, place)
        })?;
        let defenders = place
            .garrison
            .as_ref()
            .map_or(0, |garrison| garrison.health)
            + self.enemy_health_at(self.post.at);
        let shock = self.board.shock_dice(self.id);
        let options = [
            (Verb::Sap, true),
            (
                Verb::Assault,
                shock.saturating_sub(place.walls)
                    >= percent_of(defenders, self.numbers().storm_at_percent),
            ),
            (
                Verb::Parley,
                self.board.parley_target(place) <= FAIR_PARLEY + self.army.commander.renown,
            ),
            (Verb::Besiege, true),
        ];
        options
            .into_iter()
            .filter(|(_, is_wise)| *is_wise)
            .map(|(verb, _)| TurnOrder::here(verb))
            .find(|order| self.is_possible(order))
    }

    fn attack(&self) -> Option<TurnOrder> {
        let (prey, seen) = self
            .enemies_near()
            .min_by_key(|(_, seen)| (self.distance(seen.at), seen.health))?;
        let has_skirmishers = self.army.stat(self.board.rules, Stat::Skirmish)
            >= self.army.stat(self.board.rules, Stat::Shock);
        if self.dares(seen.at) {
            return Some(TurnOrder::on(Verb::March, prey));
        }
        (has_skirmishers && self.distance(seen.at) == 1).then(|| TurnOrder::on(Verb::Harass, prey))
    }

    fn relieve(&self) -> Option<TurnOrder> {
        let range = self.board.rules.campaign.objectives.range;
        let needs_relief = |hex, place: &Holding| {
            place.siege.is_some()
                && self.board.is_home(self.post.faction, place)
                && self.distance(hex) <= range
                && self.dares(hex)
        };
        self.board
            .map
            .and(self.nearest_place(needs_relief))
            .map(|hex| TurnOrder::at(Verb::March, hex))
    }

    /// An undefended place in plain sight is worth a detour.
    fn seize(&self) -> Option<TurnOrder> {
        let range = self.board.rules.campaign.sight.hexes;
        let lies_open = |hex, place: &Holding| {
            self.distance(hex) <= range
                && self.board.is_prize(self.post.faction, place)
                && place.garrison.is_none()
                && self.enemy_health_at(hex) == 0
        };
        let hex = self
            .board
            .map
            .filter(|_| !self.army.is_band(self.board.rules))
            .and(self.nearest_place(lies_open))?;
        Some(TurnOrder::at(Verb::March, hex))
    }

    fn pursue_objective(&self) -> Option<TurnOrder> {
        let mission = self.post.mission.as_ref()?;
        let goal = mission.goal?;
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
        let is_walled = self
            .board
            .place(hex)
            .is_some_and(|place| self.board.is_walled(place));
        TurnOrder::at(
            if is_walled {
                Verb::Besiege
            } else {
                Verb::March
            },
            hex,
        )
    }

    fn conquer(&self) -> Option<TurnOrder> {
        let hex = self.nearest_place(|_, place| self.board.is_prize(self.post.faction, place))?;
        (!self.army.is_band(self.board.rules) && self.dares(hex)).then(|| self.take(hex))
    }

    fn seek_enemy(&self) -> Option<TurnOrder> {
        let known = self.board.known_enemies(self.post.faction);
        let weaker =
            known.filter(|(_, seen)| self.board.map.is_some() && seen.health <= self.army.health);
        weaker
            .max_by_key(|(_, seen)| seen.last_seen(self.board.turn()))
            .map(|(_, seen)| TurnOrder::at(Verb::March, seen.at))
    }
}

/// The next unit of a balanced force, if the army can pay for the unit now and every month, and
/// a forage would still feed the army.
fn next_recruit(board: Board, army: &Army) -> Option<Troop> {
    let (rules, list) = (board.rules, &board.rules.raising.balanced);
    let troop = Troop {
        kind: TroopKind::Soldier,
        key: list[army.units.len() % list.len()].clone(),
        count: 1,
    };
    let price = troop.price(rules);
    let is_fed = i64::from(army.supply_cost(rules)) < rules.campaign.orders.forage.max();
    (is_fed
        && board.recruits_for(army.id) > 0
        && price <= army.treasury
        && army.cost(rules) + price <= army.stipend
        && army.units.len() < MAX_UNITS as usize)
        .then_some(troop)
}

impl BoardEditor<'_> {
    /// An army without a player recruits while it rests in quarters.
    pub(super) fn refit(&mut self, id: PieceId) {
        if self.armies[id].player.is_some() {
            return;
        }
        let (mut recruits, mut gold) = (0, 0);
        while let Some(troop) = next_recruit(self.board(), &self.armies[id]) {
            self.armies[id].enlist(self.rules, &troop, self.dice);
            self.levy(id, troop.count);
            let price = Adjustment::gold(-i64::from(troop.price(self.rules)));
            gold += price.apply(self.rules, &mut self.armies[id]).gold;
            recruits += 1;
        }
        if recruits > 0 {
            self.record(
                id,
                ArmyEvent::Recruited { units: recruits },
                Adjustment::gold(gold),
            );
        }
    }
}
