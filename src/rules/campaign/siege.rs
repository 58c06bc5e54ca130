//! Sieges: how one begins, is pressed and ends.

use std::collections::BTreeSet;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::week::TurnOrders;
use super::{
    Adjustment, ArmyEvent, Board, BoardEditor, Capture, Downfall, FactionEvent, Holding,
    PublicEvent, SiegeEnd,
};
use crate::army::Army;
use crate::book::{Arm, Effect, Moment, Stat};
use crate::field::MishapRoll;
use crate::map::Hex;
use crate::orders::Pool;
use crate::ranges::{COUNT, range};
use crate::{Apportion, is_default, scaled};
use tercio_ids::{FactionId, PieceId};

/// A siege lasts for as long as an enemy army stays outside the place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
pub struct Siege {
    #[garde(skip)]
    pub faction: FactionId,
    #[garde(skip)]
    pub since: u32,
    /// The first week in which the place will hear a parley.
    #[garde(custom(range(COUNT)))]
    pub next_parley: u32,
    #[garde(custom(range(COUNT)))]
    pub failed_parleys: u32,
    /// Sprung by the besiegers, then by the besieged.
    #[garde(inner(custom(range(0..=10_000))))]
    pub mines: [u32; 2],
    /// The garrison's sealed order for this week.
    #[garde(skip)]
    pub sally: bool,
    /// The week in which the siege was lifted, once it has been.
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(range(COUNT)))]
    pub lifted: u32,
}

impl Board<'_> {
    /// The siege that `faction` would lay at a place. If its side lifted one there lately, that
    /// one goes on, so that neither a truce nor a step away gives fresh mines or takes off Banes.
    fn next_siege(self, faction: FactionId, place: &Holding) -> Siege {
        let mut siege = Siege {
            faction,
            since: self.turn(),
            ..Siege::default()
        };
        if let Some(last) = &place.last_siege {
            siege.next_parley = last.next_parley;
            if self.campaign.are_friends(faction, last.faction)
                && self.turn() <= last.lifted + self.rules.campaign.siege.resume_weeks
            {
                (siege.mines, siege.failed_parleys) = (last.mines, last.failed_parleys);
            }
        }
        siege
    }

    pub fn siege_dice(self, id: PieceId) -> u32 {
        let army = self.army(id);
        let infantry = army
            .soldiers(self.rules)
            .filter(|soldier| soldier.arm == Arm::Infantry)
            .count() as u32;
        army.stat(self.rules, Stat::Siege) + infantry / self.rules.campaign.siege.infantry_per_die
    }

    /// An army's Shock, as far as its Health allows.
    pub(super) fn shock_dice(self, id: PieceId) -> u32 {
        let army = self.army(id);
        scaled(
            army.stat(self.rules, Stat::Shock),
            army.health,
            army.max_health,
        )
    }

    /// Mines are counted by side, so that handing Sappers to a detachment digs no more of them.
    pub fn mines_left(self, id: PieceId, hex: Hex) -> u32 {
        let mines = |id: PieceId| self.army(id).bonus(self.rules, Effect::Mines).max(0) as u32;
        let (post, own) = (self.post(id), mines(id));
        let Some(place) = self.place(hex).filter(|_| own > 0 && post.at == hex) else {
            return own;
        };
        let sprung = match &place.siege {
            Some(siege) => siege.mines,
            None => self.next_siege(post.faction, place).mines,
        };
        let side: u32 = self
            .armies_at(hex)
            .filter(|other| {
                self.campaign
                    .are_friends(post.faction, self.post(*other).faction)
            })
            .map(mines)
            .sum();
        own.min(side.saturating_sub(sprung[usize::from(self.is_besieged(post))]))
    }
}

impl BoardEditor<'_> {
    /// Opens the sieges that are ordered, and ends those that nobody keeps up.
    pub(super) fn review_sieges(&mut self, orders: &TurnOrders) {
        self.lift_sieges();
        for (id, order) in orders {
            if order.invests() && self.campaign.posts[*id].route.is_empty() {
                self.invest(*id);
            }
        }
    }

    /// Lays siege to the place where an army stands, if the army can and nobody else has.
    pub fn invest(&mut self, id: PieceId) {
        let (board, post) = (self.board(), self.board().post(id));
        let (hex, faction) = (post.at, post.faction);
        if !board.has_siege(hex) && board.is_defended(hex) && board.can_besiege(id, post) {
            let (place, besieger) = (board.place_ref(hex), board.faction_ref(faction));
            let siege = board.next_siege(faction, &self.campaign.places[hex]);
            let holding = &mut self.campaign.places[hex];
            (holding.siege, holding.last_siege) = (Some(siege), None);
            self.announce(PublicEvent::Besieged(place.clone(), besieger));
            self.tell(id, ArmyEvent::LaidSiege(place));
        }
    }

    pub fn lift_sieges(&mut self) {
        let board = self.board();
        let mut lifted = BTreeSet::from_iter(self.places_where(|place| place.siege.is_some()));
        for (id, post) in board.posts() {
            if lifted.contains(&post.at) && board.can_besiege(id, post) {
                lifted.remove(&post.at);
            }
        }
        for hex in lifted {
            self.end_siege(hex, SiegeEnd::Lifted);
            self.announce(PublicEvent::SiegeLifted(self.board().place_ref(hex)));
        }
    }

    pub(super) fn end_siege(&mut self, hex: Hex, cause: SiegeEnd) {
        let lifted = self.campaign.turn();
        let place = &mut self.campaign.places[hex];
        let Some(siege) = place.siege.take() else {
            return;
        };
        place.last_siege = Some(Siege { lifted, ..siege });
        if let Some(holder) = place.holder.filter(|_| siege.sally) {
            let place = self.board().place_ref(hex);
            self.tell_faction(holder, FactionEvent::SallyCancelled(place, cause));
        }
    }

    /// Those of `armies` that besiege the place at `hex`.
    pub(super) fn outside(&self, hex: Hex, armies: Vec<PieceId>) -> Vec<PieceId> {
        let is_besieged = self.board().has_siege(hex);
        self.board()
            .besiegers(hex)
            .filter(|id| is_besieged && armies.contains(id))
            .collect()
    }

    pub(super) fn bombard(&mut self, hex: Hex, armies: &[PieceId]) {
        if armies.is_empty() || self.campaign.places[hex].walls == 0 {
            for id in armies {
                self.tell(*id, ArmyEvent::Blockaded);
            }
            return;
        }
        let mut spared = Vec::new();
        for id in armies.iter().copied() {
            if !self.risk_siege_mishaps(id) {
                spared.push(id);
            }
        }
        if spared.len() < armies.len() {
            for id in spared {
                self.tell(id, ArmyEvent::MishapInOtherCamp);
            }
            return;
        }
        let count = armies.iter().map(|id| self.board().siege_dice(*id)).sum();
        let pool = Pool::unwatched(count, self.rules.campaign.siege.hits_on, self.dice);
        let place = &mut self.campaign.places[hex];
        place.walls = place.walls.saturating_sub(pool.hits);
        let (walls, place) = (place.walls, self.board().place_ref(hex));
        let event = ArmyEvent::Bombarded {
            place: place.clone(),
            hits: pool.hits,
            dice: count,
            walls,
        };
        let inside = self.board().sheltered_at(hex).collect_vec();
        for id in armies.iter().chain(&inside) {
            self.tell(*id, event.clone());
        }
        if walls == 0 {
            self.announce(PublicEvent::Breached(place));
        }
    }

    /// Returns whether one struck, which costs the week's progress.
    fn risk_siege_mishaps(&mut self, id: PieceId) -> bool {
        let entries = self.armies[id].entries(self.rules);
        let risks = entries.filter_map(|(entry, _)| {
            Some((
                &entry.name,
                entry
                    .mishap
                    .as_ref()
                    .filter(|mishap| mishap.when == Moment::Siege)?,
            ))
        });
        let mut struck = false;
        for (name, mishap) in risks.collect_vec() {
            let roll = MishapRoll::roll(mishap, self.dice);
            if roll.struck() {
                let event = ArmyEvent::Mishap {
                    source: name.clone(),
                    d100: roll.d100,
                    percent: roll.percent,
                };
                self.befall(
                    id,
                    event,
                    Adjustment::health(-i64::from(roll.health_lost())),
                );
                struck = true;
            }
        }
        struck
    }

    /// One Shock roll that ignores the walls and draws no reply.
    pub(super) fn spring_mine(&mut self, id: PieceId) {
        let (board, post) = (self.board(), self.board().post(id));
        let (hex, is_inside) = (post.at, board.is_besieged(post));
        let Some(place) = board.place(hex).filter(|place| place.siege.is_some()) else {
            return self.tell(id, ArmyEvent::NoSiegeToMine);
        };
        if board.mines_left(id, hex) == 0 {
            return self.tell(id, ArmyEvent::NoMineLeft);
        }
        let victims = if is_inside {
            board.enemies_outside(hex).collect_vec()
        } else {
            board.sheltered_at(hex).collect_vec()
        };
        let garrison = place
            .garrison
            .as_ref()
            .filter(|_| !is_inside)
            .map_or(0, |garrison| garrison.health);
        let health = garrison
            + victims
                .iter()
                .map(|victim| board.army(*victim).health)
                .sum::<u32>();
        let count = board.shock_dice(id);
        let hits = Pool::unwatched(count, self.rules.battle.shock_hits_on, self.dice).hits;
        let mut damage = Apportion::new(hits.min(health), health);
        for victim in victims {
            let share = damage.take(self.armies[victim].health);
            self.befall(
                victim,
                ArmyEvent::HitByMine,
                Adjustment::health(-i64::from(share)),
            );
        }
        let place = &mut self.campaign.places[hex];
        if let Some(army) = &mut place.garrison {
            army.health -= damage.take(garrison);
        }
        if let Some(siege) = &mut place.siege {
            siege.mines[usize::from(is_inside)] += 1;
        }
        self.tell(id, ArmyEvent::SprangMine { hits, dice: count });
        let place = self.board().place_ref(hex);
        self.announce(if is_inside {
            PublicEvent::Countermined(place)
        } else {
            PublicEvent::Mined(place)
        });
    }

    /// The defenders give up at Morale 0, and the place falls with the last of them.
    pub(super) fn give_up_starved_places(&mut self) {
        for hex in self.places_where(|place| place.siege.is_some()) {
            let gives_up = |army: &Army| army.is_destroyed() || army.morale(self.rules) == 0;
            if self.campaign.places[hex]
                .garrison
                .as_ref()
                .is_some_and(gives_up)
            {
                self.lose_garrison(hex);
            }
            for id in self
                .board()
                .sheltered_at(hex)
                .filter(|id| gives_up(&self.armies[*id]))
                .collect_vec()
            {
                self.reveal(id);
                self.fall_in_public(id, Downfall::SurrenderedIn(self.board().place_ref(hex)));
            }
            let board = self.board();
            if let Some(id) = board
                .strongest(board.besiegers(hex).filter(|id| board.is_unopposed(*id)))
                .filter(|_| !board.is_defended(hex))
            {
                self.capture(hex, id, Capture::Surrendered);
            }
        }
    }
}
