//! The orders that an army carries out in the country: forage, loot, rest, fortify and harass.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::objective::Feat;

use super::{Addend, Adjustment, ArmyEvent, BoardEditor, Throw};
use crate::book::{Effect, Stat};
use crate::map::Hex;
use crate::orders::Pool;
use crate::{Apportion, percent_of};
use tercio_ids::PieceId;

impl BoardEditor<'_> {
    /// In the open country of a war with no map, each army forages alone.
    pub(super) fn forage(&mut self, hex: Hex, foragers: &[PieceId]) {
        let size = if self.board().is_afield(hex) {
            1
        } else {
            foragers.len()
        };
        for party in foragers.chunks(size) {
            self.forage_together(hex, party);
        }
    }

    /// A hex yields one roll, by its best foragers. The armies there share the yield by what they eat.
    fn forage_together(&mut self, hex: Hex, foragers: &[PieceId]) {
        let (rules, numbers) = (self.rules, &self.rules.campaign.orders);
        let (shut_in, foragers): (Vec<PieceId>, Vec<PieceId>) = foragers
            .iter()
            .partition(|id| self.board().is_besieged(self.board().post(**id)));
        for id in shut_in {
            self.tell(id, ArmyEvent::ForagersShutIn);
        }
        let armies = || foragers.iter().map(|id| &self.armies[*id]);
        let Some(skirmish) = armies().map(|army| army.stat(rules, Stat::Skirmish)).max() else {
            return;
        };
        let boons = armies()
            .map(|army| army.bonus(rules, Effect::ForageBoons))
            .max()
            .unwrap_or(0);
        let appetites = armies()
            .map(|army| army.supply_cost(rules).max(1))
            .collect_vec();
        let throw = Throw::new(&numbers.forage, self.dice)
            .plus(
                Addend::Skirmish,
                percent_of(skirmish, numbers.forage_skirmish_percent),
            )
            .boons(boons, self.dice);
        let is_picked_over = self.campaign.foraged.get(&hex).is_some();
        let found = self.board().forage_yield(hex, throw.total.max(0) as u32);
        let yield_percent = self
            .board()
            .land(hex)
            .map_or(100, |land| land.forage_percent);
        let terrain = self
            .map
            .filter(|_| yield_percent != 100)
            .map(|map| map.terrain(hex));
        let event = ArmyEvent::Foraged {
            terrain: terrain.map(|terrain| (terrain, yield_percent)),
            throw: throw.into(),
            picked_over: is_picked_over,
            winter: self.board().winter(self.campaign.turn()).is_some(),
            shared: foragers.len() > 1,
        };
        let mut shares = Apportion::new(found, appetites.iter().sum());
        for (id, appetite) in foragers.into_iter().zip(appetites) {
            self.befall(
                id,
                event.clone(),
                Adjustment::supplies(shares.take(appetite).into()),
            );
            self.achieve(id, Feat::Raid);
        }
        if !self.board().is_afield(hex) {
            self.campaign.foraged.insert(hex, self.campaign.turn());
        }
    }

    pub(super) fn loot(&mut self, id: PieceId) {
        let (numbers, post) = (&self.rules.campaign.orders, self.board().post(id));
        let hex = post.at;
        if self.board().check_loot(post, hex).is_err() {
            return self.tell(id, ArmyEvent::NothingToLoot(self.board().location(hex)));
        }
        let boons = self.armies[id].bonus(self.rules, Effect::LootBoons);
        let (gold, supplies) = (
            Throw::new(&numbers.loot, self.dice).boons(boons, self.dice),
            Throw::new(&numbers.loot_supplies, self.dice),
        );
        let until = self.campaign.turn() + numbers.looted_weeks;
        let place = &mut self.campaign.places[hex];
        place.looted_until = until;
        let gp = self
            .rules
            .campaign
            .stronghold(place.kind)
            .map_or(0, |kind| kind.loot_gp);
        let change = Adjustment {
            gold: gold.total.max(0) * i64::from(gp),
            supplies: supplies.total,
            ..Adjustment::NONE
        };
        let event = ArmyEvent::Looted {
            place: self.board().place_ref(hex),
            gold: gold.into(),
            gp,
            supplies: supplies.into(),
        };
        self.befall(id, event, change);
        self.achieve(id, Feat::Sack);
    }

    pub(super) fn fortify(&mut self, parts: &[PieceId]) {
        let (board, numbers, id) = (self.board(), &self.rules.campaign.orders, parts[0]);
        let hex = board.post(id).at;
        let event = match board
            .refuge(board.post(id))
            .and_then(|place| self.rules.campaign.stronghold(place.kind))
        {
            Some(kind) => {
                let place = &mut self.campaign.places[hex];
                place.walls = place.walls.max(
                    (place.walls + numbers.fortify_walls)
                        .min(percent_of(kind.walls, numbers.fortify_most_percent)),
                );
                ArmyEvent::MannedWalls {
                    walls: place.walls,
                    place: self.board().place_ref(hex),
                }
            }
            None => ArmyEvent::DugIn {
                earthworks: numbers.earthworks,
            },
        };
        for id in parts {
            self.tell(*id, event.clone());
            self.achieve(*id, Feat::Works);
        }
    }

    /// One roll, which the parts share by the Health that they lack.
    pub(super) fn rest(&mut self, parts: &[PieceId]) {
        let board = self.board();
        let lacks = |id: &PieceId| {
            let army = board.army(*id);
            if board.is_quartered(board.post(*id)) {
                army.max_health - army.health
            } else {
                0
            }
        };
        let wounds = parts.iter().map(lacks).collect_vec();
        let hurt = wounds.iter().filter(|wound| **wound > 0).count();

        let throw = (hurt > 0).then(|| Throw::new(&self.rules.raising.rest_health, self.dice));
        let healing = throw.as_ref().map_or(0, |throw| throw.total.max(0) as u32);
        let mut shares = Apportion::new(healing, wounds.iter().sum());
        for (id, wound) in parts.iter().copied().zip(wounds) {
            match throw.as_ref().filter(|_| wound > 0) {
                Some(throw) => self.befall(
                    id,
                    ArmyEvent::Healed {
                        throw: throw.clone().into(),
                        shared: hurt > 1,
                    },
                    Adjustment::health(shares.take(wound).into()),
                ),
                None => {
                    let at = self.campaign.posts[id].at;
                    self.tell(id, ArmyEvent::Rested(self.board().location(at)));
                }
            }

            self.achieve(id, Feat::Watch);
        }
    }

    /// Skirmish does not fall with Health here, so the order of the raids changes nothing.
    pub(super) fn harass(&mut self, id: PieceId, enemy: PieceId, engaged: &BTreeSet<PieceId>) {
        let board = self.board();
        let is_near = self.campaign.posts.get(&enemy).is_some_and(|theirs| {
            board.distance(board.post(id).at, theirs.at) <= 1
                && !theirs.hidden
                && !board.is_sheltered(theirs)
        });
        if !is_near {
            return self.tell(id, ArmyEvent::EnemyOutOfReach);
        }
        if engaged.contains(&enemy) {
            return self.tell(id, ArmyEvent::EnemyInBattle);
        }
        let [raider, victim] = [id, enemy].map(|army| board.army_ref(army));
        let numbers = &self.rules.campaign.orders;
        let [own, theirs] = [id, enemy].map(|army| {
            let skirmish = self.armies[army].stat(self.rules, Stat::Skirmish);
            Pool::unwatched(skirmish, numbers.harass_hits_on, self.dice).hits
        });
        let loss = |hits: u32, against: u32| {
            let margin = against.saturating_sub(hits);
            Adjustment {
                supplies: -i64::from(margin),
                health: -i64::from(percent_of(margin, numbers.harass_health_percent)),
                ..Adjustment::NONE
            }
        };
        let event = ArmyEvent::Harassed(victim, [own, theirs]);
        self.befall(id, event, loss(own, theirs));
        let event = ArmyEvent::WasHarassed(raider, [theirs, own]);
        self.befall(enemy, event, loss(theirs, own));
        self.achieve(id, Feat::Raid);
    }
}
