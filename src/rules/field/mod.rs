//! Field battles. [`FieldBattle`] is what a war keeps between rounds; each step musters the armies
//! into the one engine that forecasts also run.

mod advised;
mod aftermath;
#[cfg(test)]
mod balance;
mod characters;
mod combatant;
mod deal;
mod engine;
mod events;
mod forecast;
mod ground;
mod leaving;
mod line;
mod phases;
mod plan;
mod stance;
mod table;
#[cfg(test)]
mod tests;

use garde::Validate;
use serde::{Deserialize, Serialize};

pub use advised::{ByStances, Mix};
pub use aftermath::{Consequences, NoRenown};
pub use characters::{MAX_WADERS, Wader, WadingNumbers, WaitingDeed};
pub use combatant::Tally;
pub use events::{FieldEvent, MishapRoll, ShockDice};
pub use forecast::{FORECAST_BATTLES, Forecast};
pub use ground::{Ground, GroundKind};
pub use plan::{Plan, Reaper, StandingPlan, army_allotments};
pub use table::{Losses, TableNumbers, TableResult};

use self::combatant::Combatant;
use self::engine::Engine;
use super::army::Army;
use super::book::{Rulebook, Stance, Stat};
use super::orders::{Allotment, Orders};
use crate::ranges::{COUNT, HEALTH, MAX_LABEL, MAX_LIST, SHIFT, items, range};
use tercio_dice::Dice;
use tercio_ids::PieceId;

/// The most armies in one battle, on both sides together.
pub const MAX_PARTS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Attacker,
    Defender,
}

impl Side {
    /// In the order of every pair that holds a value for each side.
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    pub fn enemy(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }

    pub fn index(self) -> usize {
        self as usize
    }
}

/// How an army left the field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Routed,
    Withdrew,
    Destroyed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Victory(Side),
    /// A draw, after which the attacker falls back.
    Nightfall,
    /// Both sides left the field, or the battle was called off.
    Draw,
}

impl Outcome {
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Victory(side) => Some(side),
            Self::Nightfall | Self::Draw => None,
        }
    }
}

/// What is remembered of a round, for the next guess and for the battle's story.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct PastRound {
    #[garde(custom(range(COUNT)))]
    pub round: u32,
    /// Those of each side's largest army.
    #[garde(skip)]
    pub stances: [Option<Stance>; 2],
    #[garde(skip)]
    pub winner: Option<Side>,
    /// The Health that each side lost.
    #[garde(inner(custom(range(HEALTH))))]
    pub losses: [u32; 2],
}

/// A named change to one stat for one battle: ground, a hero's deed, an apothecary's brew.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Modifier {
    #[garde(custom(crate::ranges::line(MAX_LABEL)))]
    pub name: String,
    #[garde(skip)]
    pub stat: Stat,
    #[garde(custom(range(SHIFT)))]
    pub amount: i32,
}

impl Modifier {
    fn is_like(&self, other: &Self) -> bool {
        tercio_text::same(&self.name, &other.name) && self.stat == other.stat
    }
}

/// One army's part in a battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Part {
    #[garde(skip)]
    pub army: PieceId,
    #[garde(skip)]
    pub side: Side,
    #[garde(custom(range(HEALTH)))]
    pub starting_health: u32,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub modifiers: Vec<Modifier>,
    #[garde(custom(range(COUNT)))]
    pub rerolls_used: u32,
    /// Caught in an ambush: no orders and no Skirmish roll this round.
    #[garde(skip)]
    pub surprised: bool,
    #[garde(skip)]
    pub withdrawing: bool,
    /// Its first Shock phase is over, and with it the risk of that phase's mishaps.
    #[serde(default)]
    #[garde(skip)]
    pub has_shocked: bool,
    #[garde(dive)]
    pub orders: Option<Orders>,
    #[garde(skip)]
    pub fate: Option<Fate>,
}

impl Part {
    /// In place of any of that name and stat. An amount of 0 only removes that.
    pub fn put_modifier(&mut self, modifier: Modifier) {
        self.modifiers.retain(|old| !old.is_like(&modifier));
        self.modifiers
            .extend((modifier.amount != 0).then_some(modifier));
    }
}

/// Every method takes `armies` in the order of `parts`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct FieldBattle {
    /// The rounds fought so far.
    #[garde(custom(range(COUNT)))]
    pub rounds: u32,
    /// The least face of a command die that succeeds.
    #[garde(custom(range(3..=4)))]
    pub command_target: u32,
    #[garde(dive)]
    pub ground: Ground,
    #[garde(dive, custom(items(0..=MAX_PARTS)))]
    pub parts: Vec<Part>,
    /// The first release kept none, so a battle that it began lacks its first rounds here.
    #[serde(default)]
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub past: Vec<PastRound>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(dive, custom(items(0..=MAX_WADERS)))]
    pub waders: Vec<Wader>,
    #[garde(skip)]
    pub outcome: Option<Outcome>,
}

impl FieldBattle {
    /// A battle that has not opened yet.
    pub fn new<'a>(
        armies: impl IntoIterator<Item = (&'a Army, Side)>,
        command_target: u32,
        ground: Ground,
    ) -> Self {
        let mut battle = Self {
            rounds: 0,
            command_target,
            ground,
            parts: Vec::new(),
            past: Vec::new(),
            waders: Vec::new(),
            outcome: None,
        };
        for (army, side) in armies {
            battle.add(army, side);
        }
        battle
    }

    /// Adds a late arrival, which must then [`Self::arrive`].
    pub fn add(&mut self, army: &Army, side: Side) {
        self.parts.push(Part {
            army: army.id,
            side,
            starting_health: army.health,
            modifiers: Vec::new(),
            rerolls_used: 0,
            surprised: false,
            withdrawing: false,
            has_shocked: false,
            orders: None,
            fate: None,
        });
    }

    /// Of `armies`, which are in the order of the parts.
    pub fn armies_of<'a>(&self, side: Side, armies: &'a [Army]) -> impl Iterator<Item = &'a Army> {
        let own = self
            .parts
            .iter()
            .zip(armies)
            .filter(move |(part, _)| part.side == side);
        own.map(|(_, army)| army)
    }

    pub fn position(&self, army: PieceId) -> Option<usize> {
        self.parts.iter().position(|part| part.army == army)
    }

    pub fn open(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        ambusher: Option<Side>,
        dice: &mut dyn Dice,
    ) -> Vec<FieldEvent> {
        for item in armies.iter_mut() {
            Army::take_the_field(item);
        }
        self.play(rules, armies, dice, |field| field.open(ambusher))
    }

    /// Makes the opening rolls of the army added last.
    pub fn arrive(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        dice: &mut dyn Dice,
    ) -> Vec<FieldEvent> {
        let last = self.parts.len() - 1;
        armies[last].take_the_field();
        // The parts of a split army share one command roll, and this round's may be shared out already.
        let family = (armies[last].family(), self.parts[last].side);
        let mut parts = self.parts.iter().zip(&*armies);
        let rolled = parts.find_map(|(part, army)| {
            part.orders
                .as_ref()
                .filter(|_| (army.family(), part.side) == family)
        });
        self.parts[last].orders = rolled.map(|orders| Orders {
            roll: orders.roll.clone(),
            ..Orders::default()
        });
        self.play(rules, armies, dice, |field| field.arrive(last))
    }

    /// Fights the next round, and the aftermath if it is the last.
    pub fn fight_round(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        dice: &mut dyn Dice,
    ) -> Vec<FieldEvent> {
        let needs_advice = self.parts.iter().zip(&*armies).any(|(part, army)| {
            let is_assigned = part
                .orders
                .as_ref()
                .is_some_and(|orders| orders.shares.is_some());
            let plan = army.plan.as_ref().map(|standing| &standing.plan);
            !is_assigned && plan.is_none_or(|plan| *plan == Plan::Advised)
        });
        let mixes = needs_advice.then(|| self.mixes(rules, armies));
        let mut fought = None;
        let events = self.play(rules, armies, dice, |field| {
            field.mixes = mixes.unwrap_or(field.mixes);
            fought = Some(field.round());
        });
        self.past.extend(fought);
        events
    }

    /// Ends the battle as it stands.
    pub fn call_off(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        winner: Option<Side>,
    ) -> Vec<FieldEvent> {
        self.outcome = Some(winner.map_or(Outcome::Draw, Outcome::Victory));
        self.aftermath(rules, armies)
    }

    /// Rolls the command dice of one part, and of any that share its roll.
    pub fn roll_command(
        &mut self,
        rules: &Rulebook,
        armies: &[Army],
        part: usize,
        dice: &mut dyn Dice,
    ) {
        let mut field = Engine::<_, true>::new(rules, self, armies, dice);
        field.roll_command(part);
        for (part, combatant) in self.parts.iter_mut().zip(field.armies) {
            part.orders = combatant.orders;
        }
    }

    /// What `plan` has one part do with so many successes. Advised draws its stance with `dice`.
    pub fn planned(
        &self,
        rules: &Rulebook,
        armies: &[Army],
        part: usize,
        plan: &Plan,
        successes: u32,
        dice: &mut dyn Dice,
    ) -> Vec<Allotment> {
        let mut field = Engine::<_, false>::new(rules, self, armies, dice);
        if *plan == Plan::Advised {
            field.mixes = self.mixes(rules, armies);
        }
        let army = &mut field.armies[part];
        (army.plan.plan, army.temperament) = (plan.clone(), None);
        field.allot(part, successes);
        field.allotments
    }

    /// For each part, its units that are not in the line.
    pub fn reserves(&self, rules: &Rulebook, armies: &[Army]) -> Vec<Vec<usize>> {
        let combatants = self.muster(rules, armies);
        combatants.iter().map(Combatant::reserve).collect()
    }

    /// A stat as it counts in this battle, for each part. Morale is Battle Morale.
    pub fn stats(&self, rules: &Rulebook, armies: &[Army], stat: Stat) -> Vec<u32> {
        let combatants = self.muster(rules, armies);
        let value = |army: &Combatant| match stat {
            Stat::Morale => army.battle_morale(&combatants),
            _ => army.stat(stat),
        };
        combatants.iter().map(value).collect()
    }

    fn muster<'r>(&self, rules: &'r Rulebook, armies: &[Army]) -> Vec<Combatant<'r>> {
        let parts = self.parts.iter().zip(armies);
        let mut combatants: Vec<_> = parts
            .map(|(part, army)| Combatant::muster(rules, army, part))
            .collect();
        line::draw_up(&rules.battle, &mut combatants);
        combatants
    }

    /// Runs a step of the engine and keeps what it changed.
    fn play(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        dice: &mut dyn Dice,
        step: impl FnOnce(&mut Engine<dyn Dice + '_, true>),
    ) -> Vec<FieldEvent> {
        let mut field = Engine::<_, true>::new(rules, self, armies, dice);
        step(&mut field);
        (self.rounds, self.outcome) = (field.rounds, field.outcome());
        let mut events = field.events;
        for (combatant, (part, army)) in field
            .armies
            .into_iter()
            .zip(self.parts.iter_mut().zip(&mut *armies))
        {
            combatant.return_to(army, part);
        }
        for event in &events {
            if let FieldEvent::Tonic { part, modifier, .. } = event {
                self.parts[*part].modifiers.push(modifier.clone());
            }
        }
        if self.outcome.is_some() {
            events.extend(self.aftermath(rules, armies));
        }
        events
    }
}
