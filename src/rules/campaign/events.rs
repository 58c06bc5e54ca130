//! What happens in a campaign, as data. The type of an event says who may know it: everyone
//! ([`PublicEvent`]), one faction ([`FactionEvent`]) or the side of one army ([`ArmyEvent`]).
//!
//! Events are stored, so the names of their variants and fields must not change.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{
    Adjustment, ArmyRef, BattleRef, FactionRef, Location, OrderError, OrderSummary, PactTerms,
    PlaceRef, Throw,
};
use crate::army::{ArmyError, Objective, Verdict};
use crate::field::Side;
use crate::is_default;
use crate::map::Hex;
use crate::map::Terrain;
use crate::ranges::{COUNT, GOLD, MAX_SENTENCE, ROLLED, displayed, range, text};
use tercio_ids::{FactionId, PictureId};

/// All that a change to the board has brought about, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    pub public: Vec<PublicEvent>,
    pub factions: Vec<(FactionId, FactionEvent)>,
    /// Every change in gold and Supplies is here, except what only passes between armies.
    pub armies: Vec<(ArmyRef, Dispatch)>,
}

impl Report {
    pub fn extend(&mut self, more: Self) {
        self.public.extend(more.public);
        self.factions.extend(more.factions);
        self.armies.extend(more.armies);
    }
}

/// An entry in one army's diary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Dispatch {
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    #[garde(dive)]
    pub event: ArmyEvent,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub change: Adjustment,
}

/// Known to everyone, so an army is named only if it has fought in the open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum PublicEvent {
    Battle {
        #[garde(dive)]
        battle: BattleRef,
        /// The attackers, then the defenders.
        #[garde(dive)]
        sides: [Vec<ArmyRef>; 2],
        #[garde(skip)]
        winner: Option<Side>,
        #[garde(custom(range(COUNT)))]
        rounds: u32,
        /// The soldiers that each side lost.
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        losses: Option<[u32; 2]>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        at: Option<Hex>,
    },
    Fell(#[garde(dive)] ArmyRef, #[garde(dive)] Downfall),
    Besieged(#[garde(dive)] PlaceRef, #[garde(dive)] FactionRef),
    Breached(#[garde(dive)] PlaceRef),
    /// The besiegers have sprung a mine.
    Mined(#[garde(dive)] PlaceRef),
    /// The besieged have sprung one.
    Countermined(#[garde(dive)] PlaceRef),
    /// The place has refused to open its gates.
    Defiant(#[garde(dive)] PlaceRef),
    SiegeLifted(#[garde(dive)] PlaceRef),
    Captured(
        #[garde(dive)] PlaceRef,
        #[garde(dive)] FactionRef,
        #[garde(skip)] Capture,
    ),
    Pact(#[garde(dive)] PactTerms),
    /// The month's event, with the text that the rulebook gives it.
    Monthly(#[garde(custom(text(MAX_SENTENCE)))] String),
    /// What a GM has told everyone.
    News {
        #[garde(custom(text(MAX_SENTENCE)))]
        words: String,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        picture: Option<PictureId>,
    },
    /// A sentence from format version 1.
    Text(#[garde(custom(text(MAX_SENTENCE)))] String),
}

/// Known to one faction, whose players read it in the diaries of their armies.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum FactionEvent {
    Mustered(#[garde(dive)] ArmyRef, #[garde(dive)] Location),
    Fell(#[garde(dive)] ArmyRef, #[garde(dive)] Downfall),
    PlaceLost(#[garde(dive)] PlaceRef),
    SallyPutOff(#[garde(dive)] PlaceRef),
    SallyCancelled(#[garde(dive)] PlaceRef, #[garde(skip)] SiegeEnd),
    Pact(#[garde(dive)] PactTerms),
    OfferDeclined(#[garde(dive)] FactionRef),
    /// The faction may still refuse the truce.
    TruceWon {
        #[garde(dive)]
        by: FactionRef,
        #[garde(dive)]
        from: FactionRef,
    },
}

/// Known to the side of the army that it happened to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum ArmyEvent {
    Faction(#[garde(dive)] Box<FactionEvent>),
    Mustered(#[garde(dive)] ArmyRef, #[garde(dive)] Location),
    Fell(#[garde(dive)] ArmyRef, #[garde(dive)] Downfall),

    // Marches
    Marched(#[garde(dive)] Location),
    MarchedToward(#[garde(dive)] Location, #[garde(dive)] Location),
    MarchedBehind(#[garde(dive)] Location, #[garde(dive)] ArmyRef),
    TookShip(#[garde(dive)] Location),
    /// The friend whom the army follows has taken ship where it cannot.
    HeldInPort(#[garde(dive)] Location),
    AtSea(#[garde(dive)] Location),
    Landed(#[garde(dive)] Location),
    FoughtOffTheBoats,
    WaitedFor(#[garde(dive)] ArmyRef),
    HaltedShortOf(#[garde(dive)] ArmyRef),
    TargetMovedOff,

    // Battles
    Fought(#[garde(dive)] BattleRef, #[garde(skip)] Verdict),
    FellBack(#[garde(dive)] Location),
    NoRoomInBattle,
    NoEnemyLeft,
    /// The enemy was too small to cost the army its week.
    Resumed,

    // Orders in the country
    Foraged {
        #[garde(dive)]
        throw: Box<Throw>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        picked_over: bool,
        /// A terrain that yields more or less than others, and its share in percent.
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        terrain: Option<(Terrain, u32)>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        winter: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        shared: bool,
    },
    ForagersShutIn,
    Looted {
        #[garde(dive)]
        place: PlaceRef,
        #[garde(dive)]
        gold: Box<Throw>,
        /// For each point of `gold`.
        #[garde(custom(range(GOLD)))]
        gp: u32,
        #[garde(dive)]
        supplies: Box<Throw>,
    },
    NothingToLoot(#[garde(dive)] Location),
    MannedWalls {
        #[garde(dive)]
        place: PlaceRef,
        #[garde(custom(range(COUNT)))]
        walls: u32,
    },
    DugIn {
        #[garde(custom(range(COUNT)))]
        earthworks: u32,
    },
    Rested(#[garde(dive)] Location),
    Healed {
        #[garde(dive)]
        throw: Box<Throw>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[garde(skip)]
        shared: bool,
    },
    Recruited {
        #[garde(custom(range(COUNT)))]
        units: u32,
    },
    /// The army could not have met its Cost.
    Dismissed(#[garde(custom(text(MAX_SENTENCE)))] String),
    BoughtSupplies,
    Received(#[garde(dive)] ArmyRef),
    LayInAmbush,
    /// The army's own hits come first, here and in `WasHarassed`.
    Harassed(
        #[garde(dive)] ArmyRef,
        #[garde(inner(custom(range(ROLLED))))] [u32; 2],
    ),
    WasHarassed(
        #[garde(dive)] ArmyRef,
        #[garde(inner(custom(range(ROLLED))))] [u32; 2],
    ),
    EnemyInBattle,
    EnemyOutOfReach,

    // Sieges
    LaidSiege(#[garde(dive)] PlaceRef),
    Bombarded {
        #[garde(dive)]
        place: PlaceRef,
        #[garde(custom(range(ROLLED)))]
        hits: u32,
        #[garde(custom(range(ROLLED)))]
        dice: u32,
        #[garde(custom(range(COUNT)))]
        walls: u32,
    },
    /// The walls were already down.
    Blockaded,
    Mishap {
        #[garde(custom(text(MAX_SENTENCE)))]
        source: String,
        #[garde(custom(range(0..=100)))]
        d100: u32,
        #[garde(custom(range(0..=100)))]
        percent: u32,
    },
    MishapInOtherCamp,
    SprangMine {
        #[garde(custom(range(ROLLED)))]
        hits: u32,
        #[garde(custom(range(ROLLED)))]
        dice: u32,
    },
    HitByMine,
    NoSiegeToMine,
    NoMineLeft,
    /// Another battle was joined before the walls.
    NoAssault,
    Took {
        #[garde(dive)]
        place: PlaceRef,
        #[garde(custom(range(GOLD)))]
        stipend: u32,
    },

    // Parleys
    Summoned {
        #[garde(dive)]
        place: PlaceRef,
        #[garde(dive)]
        throw: Box<Throw>,
        #[garde(custom(range(COUNT)))]
        target: u32,
        #[garde(skip)]
        opened: bool,
    },
    SummonsTooSoon(#[garde(dive)] PlaceRef),
    LeftParleyToAnother,
    SentEnvoy {
        #[garde(dive)]
        to: ArmyRef,
        #[garde(dive)]
        throw: Box<Throw>,
        #[garde(custom(range(ROLLED)))]
        against: i64,
        #[garde(skip)]
        truce: bool,
    },
    HeardEnvoy {
        #[garde(dive)]
        from: FactionRef,
        #[garde(dive)]
        throw: Box<Throw>,
        #[garde(custom(range(ROLLED)))]
        against: i64,
        #[garde(skip)]
        truce: bool,
    },
    NoParley(#[garde(skip)] ParleyObstacle),

    // Splits and merges
    Detached(#[garde(dive)] ArmyRef),
    CouldNotSplit(#[garde(custom(displayed(MAX_SENTENCE)))] Box<ArmyError>),
    WaitedToMerge(#[garde(dive)] ArmyRef),
    MergedInto(#[garde(dive)] ArmyRef),
    TookIn {
        #[garde(dive)]
        army: ArmyRef,
        #[garde(dive)]
        lapsed: Option<Box<OrderSummary>>,
    },
    TargetMerged {
        #[garde(dive)]
        army: ArmyRef,
        #[garde(dive)]
        into: ArmyRef,
    },

    // What became of an order or an objective
    OrderLapsed(#[garde(dive)] Box<OrderSummary>, #[garde(dive)] Lapse),
    OrderNotCarriedOut(#[garde(dive)] Box<OrderSummary>, #[garde(dive)] Lapse),
    OrderLostWithMap,
    MovedAshore(#[garde(dive)] Location),
    Ruling(#[garde(custom(text(MAX_SENTENCE)))] String),
    ObjectiveMet(#[garde(dive)] Objective),
    ObjectiveGivenUp(#[garde(dive)] Objective),

    // Upkeep
    Rations,
    Hunger(#[garde(dive)] Box<Throw>),
    Disease(#[garde(dive)] Box<Throw>),
    SpiritsSettled,
    Paid {
        #[garde(custom(range(GOLD)))]
        stipend: u32,
        #[garde(custom(range(GOLD)))]
        cost: u32,
    },
    Unpaid {
        #[garde(custom(range(GOLD)))]
        stipend: u32,
        #[garde(custom(range(GOLD)))]
        cost: u32,
    },
    /// The month's event, with the text that the rulebook gives it.
    Monthly(#[garde(custom(text(MAX_SENTENCE)))] String),
    TroopsJoined {
        #[garde(custom(range(COUNT)))]
        count: u32,
        #[garde(custom(text(MAX_SENTENCE)))]
        name: String,
    },

    /// A sentence from format version 1.
    Text(#[garde(custom(text(MAX_SENTENCE)))] String),
}

/// How an army came to its end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Downfall {
    Destroyed,
    Surrounded,
    SurrenderedIn(#[garde(dive)] PlaceRef),
    MeltedAway,
    Mutinied,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capture {
    Occupied,
    OpenedGates,
    Surrendered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiegeEnd {
    Lifted,
    ChangedHands,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParleyObstacle {
    EnemyGone,
    AtPeace,
    AlreadyHeard,
    EnemyInBattle,
    Assault,
}

/// Why an order was not carried out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Lapse {
    /// The order could no longer be given.
    Refused(#[garde(custom(displayed(MAX_SENTENCE)))] Box<OrderError>),
    WeekLostToBattle,
    MetInBattle,
    LostTheField,
    PlaceTaken(#[garde(dive)] PlaceRef),
    GatesOpened(#[garde(dive)] PlaceRef),
    SiegeLifted,
    MergeNotMutual(#[garde(dive)] ArmyRef),
    TargetUnassailable,
    TargetNotFound,
    NoLand,
}

impl From<OrderError> for Lapse {
    fn from(cause: OrderError) -> Self {
        Self::Refused(cause.into())
    }
}
