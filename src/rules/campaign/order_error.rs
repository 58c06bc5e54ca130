//! Why an order cannot be given, from what the army's own side knows. An order that lapses keeps
//! its cause in the army's diary, so the names of these variants and fields must not change.

use serde::{Deserialize, Serialize};

use super::{Location, MAX_STOPS, Verb};
use crate::army::ArmyError;
use crate::map::Hex;
use tercio_text::thousands;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum OrderError {
    // Targets
    #[error("Your scouts have lost all trace of that army.")]
    TargetLost,
    #[error("An army cannot be its own target. Name another.")]
    OwnTarget,
    #[error("March where? Give a place, a hex or an army as the target.")]
    MarchWhere,
    #[error("It is already {}. Name another target.", .0.whereabouts())]
    AlreadyThere(Location),
    #[error("{0} needs an army as its target.")]
    NeedsArmy(Verb),
    #[error("{0} takes a place or a hex as its target, or none for where the army stands.")]
    NeedsHex(Verb),
    #[error("Say in the target what the army tries, for the GM to rule on.")]
    NeedsWords,
    #[error(
        "An army whose player is on probation neither loots nor treats for its faction. Your side \
         or a GM can let you in."
    )]
    OnProbation,

    // The way of a march
    #[error(
        "This war has no map, so every march takes one week and meets nobody. Leave out via, with \
         and contact."
    )]
    MannerWithoutMap,
    #[error(
        "Via, with and contact say how an army marches, and this order takes it nowhere. Name a \
         place to go to, or leave them out."
    )]
    MannerWithoutMarch,
    #[error("A march can have {MAX_STOPS} stops on its way. Name fewer.")]
    TooManyStops,
    #[error("The army that it is to march with is not in the field on your side. Name another.")]
    NoCompanion,

    // Enemies
    #[error("{0} is for an enemy that your side can see.")]
    EnemyUnknown(Verb),
    #[error("{0} is for enemies, and you are at peace with that army.")]
    AtPeaceWithArmy(Verb),
    #[error("{army} is out of sight. March on it first.")]
    OutOfSight { army: String },
    #[error("{army} is too far off: a parley needs an adjacent army. March closer first.")]
    TooFarToParley { army: String },
    #[error("{faction} will hear no other parley from your faction until turn {until}.")]
    EnvoyTooSoon { faction: String, until: u32 },

    // Sieges
    #[error("It is shut in by a siege. It can sally, or march to break out.")]
    ShutIn,
    #[error("Only an army in a besieged place can sally.")]
    NotBesieged,
    #[error(
        "There are no walls {}. Name a settlement or a fort; an army takes any other place by \
         halting there.",
        .0.whereabouts()
    )]
    NoWalls(Location),
    #[error("{place} is not an enemy's. Name another place.")]
    NoEnemyPlace { place: String },
    #[error(
        "{army} is only a band, too small to besiege or take a place. Rest, recruit or merge first."
    )]
    OnlyABand { army: String },
    #[error("It has no mine to spring: each company of Sappers digs one in a siege.")]
    NoMine,
    #[error(
        "{fort} is a fort, and only a settlement opens its gates to a parley. Storm it or starve it."
    )]
    FortHearsNoParley { fort: String },
    #[error("{place} will hear no other parley until turn {until}.")]
    SummonsTooSoon { place: String, until: u32 },

    // Loot
    #[error("There is no settlement to loot {}.", .0.whereabouts())]
    NoSettlement(Location),
    #[error("You are at peace with those who hold {place}.")]
    AtPeaceWithHolder { place: String },
    #[error("{place} has been looted, and has nothing until turn {until}.")]
    Looted { place: String, until: u32 },
    #[error("{place} is defended. Take it first.")]
    Defended { place: String },

    // Splits and merges
    #[error("Only armies of one faction can merge.")]
    MergeAcrossFactions,
    #[error("Give the troops to detach as the target, such as: 2 light infantry.")]
    NeedsTroops,
    #[error("This war has as many armies as it can hold.")]
    TooManyArmies,
    #[error(transparent)]
    Troops(#[from] ArmyError),

    // The sea
    #[error("This water does not reach {0}. Name a coast of the same sea.")]
    AnotherSea(Location),
    #[error(
        "Open water bars the way to {0}. An army can sail from a place of its own side on that \
         water, once it has one."
    )]
    BarredByWater(Location),
    #[error(
        "The voyage costs {} gp, and the army has {}. A comrade can send it gold with /army send.",
        thousands(*fares),
        thousands(*treasury)
    )]
    FareTooDear { fares: i64, treasury: u32 },
    #[error(
        "It is at sea, and can only make for land. Order it to sail or march to a place or a hex."
    )]
    AtSea,
    #[error("That would end in open water, at {0}. Name a target on land.")]
    EndsAtSea(Hex),
    #[error("This war has no map, and so no sea. March there.")]
    NoSea,
    #[error("{FROM_A_PORT} March to {nearest} first.")]
    NotInPort { nearest: Location },
    #[error("{FROM_A_PORT} Your side has none: take one first.")]
    NoPort,
    #[error("Sail where? Give a place or a hex on another coast as the target.")]
    SailWhere,
    #[error("{0} is not on a coast. Sail to a hex beside open water, and march on from there.")]
    NoCoast(Location),
    #[error("A voyage makes no stops. Leave out via.")]
    VoyageWithStops,
}

const FROM_A_PORT: &str =
    "An army sails from a friendly port, a place beside open water that is not besieged.";
