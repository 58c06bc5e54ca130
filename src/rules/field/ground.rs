//! The ground that a battle is fought on.

use std::fmt;

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::Side;
use crate::book::{Rulebook, Stance};
use crate::map::{HexGround, PlaceKind, Terrain};
use crate::ranges::range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroundKind {
    River,
    Bridge,
    Pass,
    Earthworks,
    Walls,
    #[serde(untagged)]
    Open(Terrain),
}

impl fmt::Display for GroundKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::River => "river",
            Self::Bridge => "bridge",
            Self::Pass => "pass",
            Self::Earthworks => "earthworks",
            Self::Walls => "walls",
            Self::Open(terrain) => return f.write_str(&terrain.name()),
        })
    }
}

impl GroundKind {
    /// All that a battle can be fought on under `rules`.
    pub fn all(rules: &Rulebook) -> impl Iterator<Item = Self> {
        let works = [
            Self::River,
            Self::Bridge,
            Self::Pass,
            Self::Earthworks,
            Self::Walls,
        ];
        rules
            .map
            .terrain
            .keys()
            .copied()
            .map(Self::Open)
            .chain(works)
    }

    /// Of a hex with this place in it. A war without a map has places and no hexes.
    pub fn of(hex: Option<HexGround>, place: Option<PlaceKind>) -> Option<Self> {
        Some(match (place, hex) {
            (Some(PlaceKind::Bridge), _) => Self::Bridge,
            (Some(PlaceKind::Pass), _) => Self::Pass,
            (_, Some(hex)) if hex.river && hex.road => Self::Bridge,
            (_, Some(hex)) if hex.river => Self::River,
            (_, hex) => match hex?.terrain {
                Terrain::WATER => Self::River,
                terrain => Self::Open(terrain),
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
    pub fn favours(&self, rules: &Rulebook) -> Option<(Side, Stance)> {
        let stance = match self.seen_as()? {
            GroundKind::Open(terrain) => rules.map.land(terrain)?.favours?,
            _ => Stance::Hold,
        };
        Some(match stance {
            Stance::Charge => (Side::Attacker, stance),
            Stance::Hold | Stance::Fire => (Side::Defender, stance),
        })
    }
}
