//! The chance of a battle, as a faction can judge it. It knows only an enemy's rough size, so it
//! forecasts against an ordinary army of that size.

use std::cell::{Cell, RefCell};

use itertools::Itertools;

use crate::army::{Army, MAX_UNITS, Troop, TroopKind};
use crate::book::{Rulebook, offered};
use crate::campaign::Board;
use crate::campaign::setup::raise_garrison;
use crate::field::{FieldBattle, Ground, MAX_PARTS, Side};
use crate::map::PlaceKind;
use tercio_dice::{Dice, Generator};
use tercio_ids::PieceId;

/// The usual one. The other changes both sides alike.
const COMMAND_TARGET: u32 = 4;
/// Chances that Health alone puts outside these are too plain to need a forecast.
const IN_DOUBT: std::ops::RangeInclusive<u32> = 8..=95;

/// A battle that may come about.
#[derive(Clone, PartialEq)]
pub struct Engagement {
    own: Vec<PieceId>,
    /// The Health of each.
    enemies: Vec<u32>,
    side: Side,
    ground: Ground,
    ambush: bool,
    /// The defenders have the garrison of such a place with them.
    garrison: Option<PlaceKind>,
}

impl Engagement {
    pub fn new(side: Side, own: &[PieceId], enemies: &[u32]) -> Self {
        Self {
            own: own.iter().copied().sorted().collect(),
            enemies: enemies.iter().copied().sorted().collect(),
            side,
            ground: Ground::default(),
            ambush: false,
            garrison: None,
        }
    }

    pub fn behind_walls(mut self, walls: u32, garrison: Option<PlaceKind>) -> Self {
        (self.ground.walls[Side::Defender.index()], self.garrison) = (walls, garrison);
        self
    }

    pub fn behind_earthworks(mut self, dice: u32) -> Self {
        self.ground.earthworks[Side::Defender.index()] = dice;
        self
    }

    /// The defenders lie in ambush.
    pub fn with_ambush(self) -> Self {
        Self {
            ambush: true,
            ..self
        }
    }
}

pub struct Forecaster<'a> {
    board: Board<'a>,
    /// The Health that further forecasts may have in them.
    budget: Cell<u32>,
    known: RefCell<Vec<(Engagement, u32)>>,
}

impl<'a> Forecaster<'a> {
    pub fn new(board: Board<'a>) -> Self {
        let budget = board.ration_of(board.rules.campaign.opponent.forecast_health);
        Self {
            board,
            budget: budget.into(),
            known: RefCell::default(),
        }
    }

    pub fn health(&self, armies: &[PieceId]) -> u32 {
        armies.iter().map(|id| self.board.army(*id).health).sum()
    }

    /// The mean Health of a new garrison.
    pub fn garrison_health(&self, kind: Option<PlaceKind>) -> u32 {
        let rules = self.board.rules;
        let units = kind
            .and_then(|kind| rules.campaign.stronghold(kind))
            .into_iter()
            .flat_map(|kind| &kind.garrison);
        units
            .map(|(key, count)| {
                rules.soldiers[key]
                    .hit_die
                    .map_or(0, |die| count * (die + 1) / 2)
            })
            .sum()
    }

    /// In percent: that the faction holds the field, or as the attacker, wins it.
    pub fn chance(&self, engagement: Engagement) -> u32 {
        let mut healths = [
            self.health(&engagement.own),
            engagement.enemies.iter().sum(),
        ];
        if engagement.side == Side::Defender {
            healths.reverse();
        }
        healths[1] += self.garrison_health(engagement.garrison);
        let works = engagement.ground.walls[1] + engagement.ground.earthworks[1];
        let by_health = attackers_chance(healths[0], healths[1] + works.min(2 * healths[1]));
        let known = self
            .known
            .borrow()
            .iter()
            .find(|(known, _)| *known == engagement)
            .map(|(_, chance)| *chance);
        let (side, work) = (engagement.side, healths[0] + healths[1]);
        let is_worth_it = IN_DOUBT.contains(&by_health)
            && work <= self.budget.get()
            && engagement.own.len() + engagement.enemies.len() < MAX_PARTS;
        let attackers = match known {
            Some(chance) => chance,
            None if is_worth_it => {
                let chance = self.forecast(&engagement);
                self.budget.set(self.budget.get() - work);
                self.known.borrow_mut().push((engagement, chance));
                chance
            }
            None => by_health,
        };
        match side {
            Side::Attacker => attackers,
            Side::Defender => 100 - attackers,
        }
    }

    /// The attackers' chance. The dice are its own, so that planning takes none from the game.
    fn forecast(&self, engagement: &Engagement) -> u32 {
        let (rules, mut dice) = (
            self.board.rules,
            Generator::seeded(self.board.turn().into()),
        );
        let mut parts = Vec::new();
        for health in &engagement.enemies {
            parts.push((
                ordinary_army(rules, *health, &mut dice),
                engagement.side.enemy(),
            ));
        }
        let stronghold = engagement
            .garrison
            .and_then(|kind| rules.campaign.stronghold(kind));
        let garrison = stronghold.and_then(|kind| raise_garrison(rules, kind, &mut dice));
        parts.extend(garrison.map(|army| (army, Side::Defender)));
        for (place, (army, _)) in parts.iter_mut().enumerate() {
            army.id = PieceId(u32::MAX - place as u32);
        }
        parts.extend(
            engagement
                .own
                .iter()
                .map(|id| (self.board.army(*id).clone(), engagement.side)),
        );
        let battle = FieldBattle::new(
            parts.iter().map(|(army, side)| (army, *side)),
            COMMAND_TARGET,
            engagement.ground,
        );
        let armies = parts.into_iter().map(|(army, _)| army).collect_vec();
        let ambusher = engagement.ambush.then_some(Side::Defender);
        let battles = rules.campaign.opponent.forecast_battles;
        let forecast = battle.forecast(rules, &armies, Some(ambusher), battles, &mut dice);
        (forecast.wins[Side::Attacker.index()] * 100.0).round() as u32
    }
}

/// By Health alone. Twice the units win about nine battles in ten, which the cube fits.
fn attackers_chance(attackers: u32, defenders: u32) -> u32 {
    let [attack, defence] = [attackers, defenders].map(|health| u128::from(health).pow(3));
    (100 * attack).checked_div(attack + defence).unwrap_or(0) as u32
}

/// A balanced force with this much Health, under a plain commander.
fn ordinary_army(rules: &Rulebook, health: u32, dice: &mut dyn Dice) -> Army {
    // House rules may leave the list empty, or with no unit that has Health.
    let fighter = offered(&rules.soldiers).find(|(_, soldier)| soldier.hit_die.is_some());
    let keys = rules
        .raising
        .balanced
        .iter()
        .chain(fighter.map(|(key, _)| key))
        .collect_vec();
    let mut army = Army::default();
    for key in keys.into_iter().cycle().take(MAX_UNITS as usize) {
        army.enlist(rules, &Troop::new(TroopKind::Soldier, key, 1), dice);
        if army.max_health >= health {
            break;
        }
    }
    (army.health, army.max_health) = (health, health);
    army
}
