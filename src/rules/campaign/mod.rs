//! The campaign: where the armies stand, who holds what, and the week that resolves all orders at once.
//!
//! A [`Board`] reads a campaign and a [`BoardEditor`] changes it. Everything goes by id, so nothing
//! depends on when an order was given.

mod adjustment;
mod attendance;
mod board;
mod career;
mod clash;
mod company;
mod conquest;
mod country;
mod courier;
mod detachment;
mod diplomacy;
mod editor;
mod events;
mod hunger;
mod interruption;
mod levy;
mod march;
mod market;
mod menu;
mod monthly;
mod numbers;
mod objective;
mod opponent;
mod order;
mod order_error;
mod outcome;
mod parley;
mod party;
mod references;
mod sally;
mod sea;
mod season;
mod setup;
mod siege;
mod sight;
mod standing;
mod tasks;
mod throw;
mod upkeep;
mod victory;
mod week;

use std::collections::BTreeMap;

use garde::Validate;
use serde::{Deserialize, Serialize};

pub use adjustment::Adjustment;
pub use attendance::Probation;
pub use board::Board;
pub use career::{Career, Entitlement};
pub use clash::{Clash, ClashKind};
pub use courier::{Courier, PostalAddress};
pub use diplomacy::{Motion, Pact, Relation};
pub use editor::{BoardEditor, Departure};
pub use events::{
    ArmyEvent, Capture, Dispatch, Downfall, FactionEvent, Lapse, ParleyObstacle, PublicEvent,
    Report, SiegeEnd,
};
pub use interruption::Interruption;
pub use levy::Levied;
pub use march::Itinerary;
pub use numbers::CampaignRules;
pub use objective::Mission;
pub use opponent::Opponent;
pub use order::{Contact, Goal, MAX_STOPS, TurnOrder, Verb};
pub use order_error::OrderError;
pub use party::{Clarity, Hook, HookKind, Locality, MAX_PARTY, Party, Rumour, Scar, Talk, Travel};
pub use references::{
    ArmyRef, BattleRef, FactionRef, Location, Manner, NamedId, OrderSummary, OrderTarget,
    PactTerms, PlaceRef,
};
pub use sally::Sortie;
pub use season::{Season, TurnDate, YEARS, read_start_date};
pub use siege::Siege;
pub use sight::{SharedSighting, Sight, Sighting};
pub use throw::{Addend, Throw};
pub use victory::{Conclusion, Victory, WarEnd};

use super::army::Army;
use super::is_default;
use super::map::{Colour, Hex, PlaceKind};
use crate::map::MAX_HEXES;
use crate::ranges::{
    COUNT, MAX_LABEL, MAX_LIST, items, line, range, text, valid, valid_keys, values,
};
use tercio_ids::{BattleId, FactionId, PieceId, UserId};
use tercio_store::table::{Single, Table};

/// Splits and events raise no army beyond this many.
pub const MAX_ARMIES: usize = 500;
/// In characters.
pub const MAX_BRIEFING: usize = 1000;

/// Without a map, a hex is only the number of a place. This one stands for all the open country.
pub const THE_FIELD: Hex = Hex::new(0, 0);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Campaign {
    pub course: Single<Course>,
    pub factions: Table<Faction, FactionId>,
    /// By army: what is known of it by the factions that are neither its own nor its allies.
    pub sightings: Table<Vec<SharedSighting>, PieceId>,
    /// By army.
    pub posts: Table<Post, PieceId>,
    /// By army, oldest first.
    pub diaries: Table<Vec<Dispatch>, PieceId>,
    pub places: Table<Holding, Hex>,
    /// The battles that are being fought.
    pub clashes: Table<Clash, BattleId>,
    /// The week in which each hex was last foraged, while that still counts.
    pub foraged: Table<u32, Hex>,
    /// By player.
    pub careers: Table<Career, UserId>,
    pub party: Single<Option<Party>>,
}

/// What holds for the whole war.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
pub struct Course {
    #[garde(custom(range(COUNT)))]
    pub weeks_played: u32,
    #[garde(dive)]
    pub victory: Victory,
    /// The first day of turn 1.
    #[serde(skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub start_date: Option<jiff::civil::Date>,
    #[serde(skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub opponent: Opponent,
    #[garde(dive)]
    pub conclusion: Option<Conclusion>,
    /// Rival factions have had armies in the field, so one side can be the last standing.
    #[garde(skip)]
    pub contested: bool,
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub pacts: Vec<Pact>,
    /// Pacts that wait for the second faction's word.
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub offers: Vec<Pact>,
    /// Pacts that wait for most of one faction's players.
    #[serde(skip_serializing_if = "is_default")]
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub motions: Vec<Motion>,
    /// The players who have lost their last army.
    #[garde(custom(valid_keys), custom(values(valid)))]
    pub beaten: BTreeMap<UserId, Beaten>,
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(valid_keys), custom(values(valid)))]
    pub probation: BTreeMap<UserId, Probation>,
    /// The players who have drifted away, each with the armies that the bot commands for them.
    #[serde(skip_serializing_if = "is_default")]
    #[garde(custom(valid_keys), custom(values(items(0..=MAX_LIST))))]
    pub absent: BTreeMap<UserId, Vec<PieceId>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Beaten {
    #[garde(skip)]
    pub faction: FactionId,
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    /// What became of the army.
    #[garde(dive)]
    pub epitaph: ArmyEvent,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Faction {
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    /// Without one, the map picks a colour by the faction's position.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub colour: Option<Colour>,
    /// What the faction's players are told as they join. No other faction may read it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(inner(custom(text(MAX_BRIEFING))))]
    pub briefing: Option<String>,
    /// By enemy faction, the first week in which that enemy will hear another envoy.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(custom(values(range(COUNT))))]
    pub next_parley: BTreeMap<FactionId, u32>,
}

/// An army's place in the campaign.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Post {
    #[garde(skip)]
    pub faction: FactionId,
    #[garde(skip)]
    pub at: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub came_from: Option<Hex>,
    /// The order that the army was given, for as long as the order stands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub order: Option<TurnOrder>,
    /// The hexes that the army has yet to enter.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(custom(items(0..=MAX_HEXES)))]
    pub route: Vec<Hex>,
    /// The order is this turn's.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub ordered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub ready: bool,
    /// Behind earthworks, or behind the walls of a friendly place, until the army moves.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub dug_in: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub mission: Option<Mission>,
    /// The army was put here by hand since the last turn, so under fog it neither sees nor is seen.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub mustering: bool,
    /// What a battle has kept the army from doing this week.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub interrupted: Option<Interruption>,
    /// The army eats and is paid only after its battle, so that it can forage or loot first.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub upkeep_due: bool,
    /// The army is at sea, or has left it this week.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub has_sailed: bool,
}

impl Post {
    pub fn new(faction: FactionId, at: Hex) -> Self {
        Self {
            faction,
            at,
            came_from: None,
            order: None,
            route: Vec::new(),
            ordered: false,
            ready: false,
            dug_in: false,
            hidden: false,
            mission: None,
            mustering: true,
            interrupted: None,
            upkeep_due: false,
            has_sailed: false,
        }
    }

    /// An army that moves leaves its walls, earthworks or ambush behind.
    pub fn move_to(&mut self, hex: Hex) {
        (self.came_from, self.at) = (Some(self.at), hex);
        (self.dug_in, self.hidden) = (false, false);
    }

    /// The post of a detachment that is split from this army.
    pub fn detached(&self) -> Self {
        Self {
            dug_in: self.dug_in,
            has_sailed: self.has_sailed,
            mission: self.mission.clone(),
            ..Self::new(self.faction, self.at)
        }
    }

    pub fn awaits_ruling(&self) -> bool {
        self.order
            .as_ref()
            .is_some_and(|order| order.verb == Verb::Other)
    }

    pub fn change_sides(&mut self, faction: FactionId) {
        *self = Self {
            has_sailed: self.has_sailed,
            ..Self::new(faction, self.at)
        };
    }

    pub fn drop_order(&mut self) {
        (self.order, self.ordered) = (None, false);
        self.route.clear();
    }
}

/// A place, as the war has left it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Holding {
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    #[garde(skip)]
    pub kind: PlaceKind,
    #[garde(skip)]
    pub holder: Option<FactionId>,
    /// The army that took the place, and draws its tribute.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub captor: Option<PieceId>,
    #[garde(custom(range(0..=10_000)))]
    pub walls: u32,
    /// In weeks.
    #[garde(custom(range(COUNT)))]
    pub stores: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub garrison: Option<Army>,
    /// Weeks of peace until a lost garrison is replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(inner(custom(range(COUNT))))]
    pub garrison_in: Option<u32>,
    /// The last week in which the place has nothing to loot.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(custom(range(COUNT)))]
    pub looted_until: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub siege: Option<Siege>,
    /// A siege that was lifted, until another is laid or the place changes hands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub last_siege: Option<Siege>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub levied: Levied,
}

impl Holding {
    pub fn will_sally(&self) -> bool {
        self.siege.as_ref().is_some_and(|siege| siege.sally)
    }
}

impl Campaign {
    /// The turn for which orders are being given, from 1.
    pub fn turn(&self) -> u32 {
        self.course.weeks_played + 1
    }

    pub fn is_over(&self) -> bool {
        self.course.conclusion.is_some()
    }

    pub fn faction_named(&self, name: &str) -> Option<FactionId> {
        let factions = self.factions.iter();
        tercio_text::equal(
            name,
            factions.map(|(id, faction)| (*id, faction.name.as_str())),
        )
    }

    pub fn place_named(&self, name: &str) -> Option<Hex> {
        let places = self.places.iter();
        tercio_text::equal(name, places.map(|(hex, place)| (*hex, place.name.as_str())))
    }
}
