//! The ground that a battle is fought on.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::Side;
use crate::ranges::range;
use crate::rules::book::{Rulebook, Stance};
use crate::rules::map::{HexGround, PlaceKind, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GroundKind {
    Plains,
    Forest,
    Hills,
    Marsh,
    Mountains,
    River,
    Bridge,
    Pass,
    Earthworks,
    Walls,
}

impl GroundKind {
    /// Of a hex with this place in it. A war without a map has places and no hexes.
    pub fn of(hex: Option<HexGround>, place: Option<PlaceKind>) -> Option<Self> {
        Some(match (place, hex) {
            (Some(PlaceKind::Bridge), _) => Self::Bridge,
            (Some(PlaceKind::Pass), _) => Self::Pass,
            (_, Some(hex)) if hex.river && hex.road => Self::Bridge,
            (_, Some(hex)) if hex.river => Self::River,
            (_, hex) => match hex?.terrain {
                Terrain::Plains => Self::Plains,
                Terrain::Forest => Self::Forest,
                Terrain::Hills => Self::Hills,
                Terrain::Marsh => Self::Marsh,
                Terrain::Mountains => Self::Mountains,
                Terrain::Water => Self::River,
            },
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Ground {
    /// Like `walls`, the dice that it takes off the Shock rolls against each side.
    #[garde(inner(custom(range(0..=10_000))))]
    pub earthworks: [u32; 2],
    #[garde(inner(custom(range(0..=10_000))))]
    pub walls: [u32; 2],
    /// `None` is a field that favours nobody.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(skip)]
    pub kind: Option<GroundKind>,
}

impl Ground {
    /// As named by hand. Its walls are those of a minor settlement.
    pub fn named(rules: &Rulebook, kind: Option<GroundKind>) -> Self {
        let for_defender = |wanted, dice| [0, if kind == Some(wanted) { dice } else { 0 }];
        let campaign = &rules.campaign;
        Self {
            earthworks: for_defender(GroundKind::Earthworks, campaign.orders.earthworks),
            walls: for_defender(GroundKind::Walls, campaign.places.minor.walls),
            kind,
        }
    }

    /// Its kind, unless the defender's walls or earthworks matter more.
    pub fn seen_as(&self) -> Option<GroundKind> {
        let defender = Side::Defender.index();
        if self.walls[defender] > 0 {
            Some(GroundKind::Walls)
        } else if self.earthworks[defender] > 0 {
            Some(GroundKind::Earthworks)
        } else {
            self.kind
        }
    }

    /// The side that has the better of it when both take this stance.
    #[inline]
    pub fn favours(&self) -> Option<(Side, Stance)> {
        use GroundKind::*;
        Some(match self.seen_as()? {
            Plains => (Side::Attacker, Stance::Charge),
            Forest | Marsh => (Side::Defender, Stance::Fire),
            Hills | Mountains | River | Bridge | Pass | Earthworks | Walls => {
                (Side::Defender, Stance::Hold)
            }
        })
    }
}
