//! Sieges: how one begins and is pressed, and how a place changes hands.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::news::Throw;
use super::objective::Deed;
use super::week::{Orders, told_to};
use super::{Board, Change, Holding, Theatre, Topic, Verb};
use crate::rules::army::{Army, MAX_GOLD};
use crate::rules::book::{Arm, Effect, Moment, Stat};
use crate::rules::field::MishapRoll;
use crate::rules::map::Hex;
use crate::rules::orders::Pool;
use crate::rules::{Apportion, Id, percent_of, scaled};
use crate::text::{counted, thousands};

/// It lasts for as long as an enemy army stays outside the place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Siege {
    pub faction: Id,
    pub since: u32,
    /// The first week in which the place will hear a parley.
    pub next_parley: u32,
    pub failed_parleys: u32,
    /// Sprung by the besiegers, then by the besieged.
    pub mines: [u32; 2],
    /// The garrison's sealed order for this week.
    pub sally: bool,
}

impl Board<'_> {
    pub fn siege_dice(self, id: Id) -> u32 {
        let army = self.army(id);
        let infantry = army
            .soldiers(self.rules)
            .filter(|soldier| soldier.arm == Arm::Infantry)
            .count() as u32;
        army.stat(self.rules, Stat::Siege) + infantry / self.rules.campaign.siege.infantry_per_die
    }

    /// What a parley must reach for a place to open its gates.
    pub fn parley_target(self, place: &Holding) -> u32 {
        let numbers = &self.rules.campaign.orders;
        numbers.parley_target + percent_of(place.walls, numbers.parley_walls_percent)
    }

    /// Mines are counted by side, so that handing Sappers to a detachment digs no more of them.
    pub fn mines_left(self, id: Id, hex: Hex) -> u32 {
        let mines = |id: Id| self.army(id).bonus(self.rules, Effect::Mines).max(0) as u32;
        let (post, own) = (self.post(id), mines(id));
        match self
            .place(hex)
            .and_then(|place| place.siege.as_ref())
            .filter(|_| own > 0 && post.at == hex)
        {
            Some(siege) => {
                let side: u32 = self
                    .armies_at(hex)
                    .filter(|other| {
                        self.campaign
                            .are_friends(post.faction, self.post(*other).faction)
                    })
                    .map(mines)
                    .sum();
                own.min(side.saturating_sub(siege.mines[usize::from(self.is_besieged(post))]))
            }
            None => own,
        }
    }

    /// The army that speaks and takes for those at a place.
    fn strongest(self, armies: impl IntoIterator<Item = Id>) -> Option<Id> {
        armies
            .into_iter()
            .max_by_key(|id| (self.army(*id).health, Reverse(*id)))
    }
}

impl Theatre<'_> {
    /// These armies take the undefended places where they stand.
    pub(super) fn occupy(&mut self, armies: impl IntoIterator<Item = Id>) {
        let board = self.board();
        let can_take = |id: &Id| {
            let post = board.post(*id);
            let is_open = board
                .place(post.at)
                .is_some_and(|place| board.is_prize(post.faction, place))
                && !board.is_defended(post.at);
            is_open && !board.army(*id).is_band(self.rules)
        };
        let takers = armies
            .into_iter()
            .filter(can_take)
            .map(|id| (board.post(id).at, id))
            .into_group_map();
        let takers = takers
            .into_iter()
            .filter_map(|(hex, ids)| Some((hex, board.strongest(ids)?)))
            .sorted()
            .collect_vec();
        takers
            .into_iter()
            .for_each(|(hex, id)| self.capture(hex, id, "falls to"));
    }

    /// `how` stands between the place and the faction in the news.
    pub(super) fn capture(&mut self, hex: Hex, id: Id, how: &str) {
        let (faction, loser) = (
            self.campaign.posts[id].faction,
            self.campaign.places[hex].holder,
        );
        self.lose_garrison(hex);
        self.hand_over(hex, Some(faction));
        let (tribute, name) = (
            self.board().tribute(&self.campaign.places[hex]),
            self.campaign.places[hex].name.clone(),
        );
        self.campaign.places[hex].captor = Some(id);
        let army = &mut self.armies[id];
        army.stipend = (army.stipend + tribute).min(MAX_GOLD);
        self.announce(
            Topic::Capture,
            format!("{name} {how} {}.", self.board().faction_name(faction)),
        );
        loser
            .into_iter()
            .for_each(|loser| self.tell_faction(loser, &format!("{name} is lost")));
        let gain = if tribute > 0 {
            format!(", which adds {} gp to its stipend", thousands(tribute))
        } else {
            String::new()
        };
        self.tell(id, format!("Took {name}{gain}"));
        for comrade in self
            .board()
            .armies_at(hex)
            .filter(|other| self.campaign.posts[*other].faction == faction)
            .collect_vec()
        {
            self.achieve(comrade, Deed::Conquest);
            let post = &mut self.campaign.posts[comrade];
            if post.route.is_empty()
                && post
                    .order
                    .as_ref()
                    .is_some_and(|order| order.verb.invests())
            {
                post.drop_order();
            }
        }
    }

    /// Gives a place a new holder. Its captor's stipend falls, and then that of the detachments which shared it.
    pub fn hand_over(&mut self, hex: Hex, holder: Option<Id>) {
        let mut owed = self.board().tribute(&self.campaign.places[hex]);
        let place = &mut self.campaign.places[hex];
        (place.holder, place.siege) = (holder, None);
        let Some(captor) = place.captor.take().and_then(|id| self.armies.get(&id)) else {
            return;
        };
        let kin = self
            .armies
            .values()
            .filter(|army| army.family() == captor.family());
        for id in [captor.id]
            .into_iter()
            .chain(kin.map(|army| army.id))
            .collect_vec()
        {
            let share = owed.min(self.armies[id].stipend);
            self.armies[id].stipend -= share;
            owed -= share;
        }
    }

    pub(super) fn lose_garrison(&mut self, hex: Hex) {
        let place = &mut self.campaign.places[hex];
        if place.garrison.take().is_some() || place.garrison_in.is_some() {
            place.garrison_in = Some(self.rules.campaign.siege.new_garrison_weeks);
        }
    }

    /// Opens the sieges that are ordered, and ends those that nobody keeps up.
    pub(super) fn review_sieges(&mut self, orders: &Orders) {
        self.lift_sieges();
        for (id, order) in orders {
            if order.verb.invests()
                && order.army().is_none()
                && self.campaign.posts[*id].route.is_empty()
            {
                self.invest(*id);
            }
        }
    }

    /// Lays siege to the place where an army stands, if it can and nobody has.
    pub fn invest(&mut self, id: Id) {
        let (board, post) = (self.board(), self.board().post(id));
        let (hex, faction) = (post.at, post.faction);
        let is_new = board.place(hex).is_some_and(|place| place.siege.is_none());
        if is_new && board.is_defended(hex) && board.besiegers(hex).contains(&id) {
            let news = format!(
                "{} is besieged by {}.",
                self.campaign.places[hex].name,
                board.faction_name(faction)
            );
            self.campaign.places[hex].siege = Some(Siege {
                faction,
                since: self.campaign.turn(),
                ..Siege::default()
            });
            self.announce(Topic::Siege, news);
            self.tell(
                id,
                format!("Laid siege to {}", self.campaign.places[hex].name),
            );
        }
    }

    pub fn lift_sieges(&mut self) {
        let board = self.board();
        let lifted = board
            .places()
            .filter(|(hex, place)| place.siege.is_some() && board.besiegers(*hex).next().is_none());
        for hex in lifted.map(|(hex, _)| hex).collect_vec() {
            self.campaign.places[hex].siege = None;
            self.announce(
                Topic::Siege,
                format!("The siege of {} is lifted.", self.campaign.places[hex].name),
            );
        }
    }

    /// The Siege phase, then the mines, then the parleys, which profit by both.
    pub(super) fn press_sieges(&mut self, orders: &Orders) {
        for (hex, armies) in self.gathered(orders, &[Verb::Besiege, Verb::Sap]) {
            let armies = self.outside(hex, armies);
            self.bombard(hex, &armies);
        }
        told_to(orders, Verb::Sap).for_each(|(id, _)| self.spring_mine(id));
        for (hex, armies) in self.gathered(orders, &[Verb::Parley]) {
            let speaker = self
                .outside(hex, armies)
                .into_iter()
                .max_by_key(|id| (self.armies[*id].commander.renown, Reverse(*id)));
            speaker.into_iter().for_each(|id| self.summon(hex, id));
        }
    }

    /// Those of `armies` that besiege the place at `hex`.
    pub(super) fn outside(&self, hex: Hex, armies: Vec<Id>) -> Vec<Id> {
        let is_besieged = self
            .board()
            .place(hex)
            .is_some_and(|place| place.siege.is_some());
        self.board()
            .besiegers(hex)
            .filter(|id| is_besieged && armies.contains(id))
            .collect()
    }

    fn bombard(&mut self, hex: Hex, armies: &[Id]) {
        if armies.is_empty() || self.campaign.places[hex].walls == 0 {
            let text =
                "Kept up the blockade. The walls are down, so nothing would blunt an assault";
            return armies.iter().for_each(|id| self.tell(*id, text));
        }
        if armies
            .iter()
            .filter(|id| self.risk_siege_mishaps(**id))
            .count()
            > 0
        {
            return;
        }
        let count = armies.iter().map(|id| self.board().siege_dice(*id)).sum();
        let pool = Pool::unwatched(count, self.rules.campaign.siege.hits_on, self.dice);
        let place = &mut self.campaign.places[hex];
        place.walls = place.walls.saturating_sub(pool.hits);
        let text = format!(
            "The guns at {} made {} with {}: the walls stand at {}",
            place.name,
            counted(pool.hits, "hit", "hits"),
            counted(count, "die", "dice"),
            place.walls
        );
        let (breach, told) = (
            (place.walls == 0).then(|| format!("The walls of {} are breached.", place.name)),
            self.board().sheltered_at(hex).collect_vec(),
        );
        armies
            .iter()
            .chain(&told)
            .for_each(|id| self.tell(*id, &text));
        breach
            .into_iter()
            .for_each(|news| self.announce(Topic::Siege, news));
    }

    /// Returns whether one struck, which costs the week's progress.
    fn risk_siege_mishaps(&mut self, id: Id) -> bool {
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
                let text = format!(
                    "{name} went wrong, d100 ({}) against {}, and the siege made no progress",
                    roll.d100, roll.percent
                );
                self.befall(
                    id,
                    text,
                    Change {
                        health: -i64::from(roll.health_lost()),
                        ..Change::NONE
                    },
                );
                struck = true;
            }
        }
        struck
    }

    /// One Shock roll that ignores the walls and draws no reply.
    fn spring_mine(&mut self, id: Id) {
        let (board, post) = (self.board(), self.board().post(id));
        let (hex, is_inside, army) = (post.at, board.is_besieged(post), board.army(id));
        let Some(place) = board
            .place(hex)
            .filter(|place| place.siege.is_some() && board.mines_left(id, hex) > 0)
        else {
            return;
        };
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
        let count = scaled(
            army.stat(self.rules, Stat::Shock),
            army.health,
            army.max_health,
        );
        let hits = Pool::unwatched(count, self.rules.battle.shock_hits_on, self.dice).hits;
        let mut damage = Apportion::new(hits.min(health), health);
        for victim in victims {
            let share = damage.take(self.armies[victim].health);
            self.befall(
                victim,
                "An enemy mine went up",
                Change {
                    health: -i64::from(share),
                    ..Change::NONE
                },
            );
        }
        let place = &mut self.campaign.places[hex];
        place
            .garrison
            .iter_mut()
            .for_each(|army| army.health -= damage.take(garrison));
        place
            .siege
            .iter_mut()
            .for_each(|siege| siege.mines[usize::from(is_inside)] += 1);
        self.tell(
            id,
            format!(
                "Sprang a mine: {} with {}",
                counted(hits, "hit", "hits"),
                counted(count, "Shock die", "Shock dice")
            ),
        );
    }

    pub(super) fn parley_throw(&mut self, id: Id, banes: u32) -> Throw {
        let army = &self.armies[id];
        let boons = army.bonus(self.rules, Effect::ParleyBoons) - banes as i32;
        Throw::new(&self.rules.campaign.orders.parley, self.dice)
            .plus("Renown", army.commander.renown)
            .boons(boons, self.dice)
    }

    /// Calls on a besieged settlement to open its gates. The armies in it march out freely.
    fn summon(&mut self, hex: Hex, id: Id) {
        let place = &self.campaign.places[hex];
        let (target, name, siege) = (
            self.board().parley_target(place),
            place.name.clone(),
            place.siege.clone().unwrap_or_default(),
        );
        if siege.next_parley > self.campaign.turn() {
            return self.tell(id, format!("{name} would not hear another parley yet"));
        }
        let throw = self.parley_throw(id, siege.failed_parleys);
        let opens = throw.total >= target.into();
        self.tell(
            id,
            format!(
                "Parleyed with {name}, {throw} against {target}: the gates {}",
                if opens { "open" } else { "stay shut" }
            ),
        );
        if opens {
            self.board()
                .sheltered_at(hex)
                .collect_vec()
                .into_iter()
                .for_each(|inside| self.fall_back(inside));
            return self.capture(hex, id, "opens its gates to");
        }
        let next_parley = self.campaign.turn() + self.rules.campaign.orders.parley_weeks;
        self.campaign.places[hex].siege = Some(Siege {
            next_parley,
            failed_parleys: siege.failed_parleys + 1,
            ..siege
        });
    }

    /// Those behind the walls give up at Morale 0, and the place falls with the last of them.
    pub(super) fn give_up_starved_places(&mut self) {
        let besieged = self
            .board()
            .places()
            .filter(|(_, place)| place.siege.is_some());
        for hex in besieged.map(|(hex, _)| hex).collect_vec() {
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
                self.fall_in_public(
                    id,
                    &format!("has surrendered in {}", self.campaign.places[hex].name),
                );
            }
            let board = self.board();
            if let Some(id) = board
                .strongest(board.besiegers(hex).filter(|id| board.is_unopposed(*id)))
                .filter(|_| !board.is_defended(hex))
            {
                self.capture(hex, id, "surrenders to");
            }
        }
    }
}
