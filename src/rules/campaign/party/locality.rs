//! What the war has done to the place where the party is. All of it is there for anyone to see.

use super::Party;
use crate::campaign::{Board, Holding, PublicEvent};
use crate::map::Hex;

/// The latest events in the party's sight that people still talk of.
const REMEMBERED: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Locality {
    /// The nearest place in the party's sight.
    pub place: Option<Hex>,
    pub scars: Vec<Scar>,
    /// With the turn of each, the latest first.
    pub history: Vec<(u32, PublicEvent)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scar {
    Battle,
    Siege {
        by: String,
        since: u32,
    },
    BrokenWalls {
        left: u32,
        of: u32,
    },
    RaisedWalls,
    /// In weeks.
    LowStores(u32),
    GarrisonLost,
    Looted,
    Foraged,
}

/// Where an event took place.
pub(super) fn scene_of(event: &PublicEvent) -> Option<Hex> {
    match event {
        PublicEvent::Besieged(place, ..)
        | PublicEvent::Breached(place)
        | PublicEvent::SiegeLifted(place)
        | PublicEvent::Captured(place, ..) => Some(place.0),
        PublicEvent::Battle { at, .. } => *at,
        _ => None,
    }
}

impl Board<'_> {
    pub(super) fn nearest_place(self, hex: Hex) -> Option<Hex> {
        let places = self.places().map(|(place, _)| place);
        places.min_by_key(|place| self.distance(hex, *place))
    }

    /// `news` is the war's, the latest first.
    pub fn locality<'e>(
        self,
        party: &Party,
        news: impl Iterator<Item = (u32, &'e PublicEvent)>,
    ) -> Locality {
        let sight = self.party_sight(party);
        let place = self.nearest_place(party.at);
        let place = place.filter(|hex| sight.contains(*hex));
        let mut scars = Vec::new();
        let mut fields = self.campaign.clashes.values();
        scars.extend((fields.any(|clash| sight.contains(clash.at))).then_some(Scar::Battle));
        if let Some(place) = place.and_then(|hex| self.place(hex)) {
            scars.extend(self.scars_of(place));
        }
        scars.extend(self.campaign.foraged.get(&party.at).map(|_| Scar::Foraged));
        let history =
            news.filter(|(_, event)| scene_of(event).is_some_and(|hex| sight.contains(hex)));
        let history = history.take(REMEMBERED);
        Locality {
            place,
            scars,
            history: history.map(|(turn, event)| (turn, event.clone())).collect(),
        }
    }

    fn scars_of(self, place: &Holding) -> impl Iterator<Item = Scar> {
        let kind = self.rules.campaign.stronghold(place.kind);
        let (walls, stores) = kind.map_or((0, 0), |kind| (kind.walls, kind.stores));
        let scars = [
            place.siege.as_ref().map(|siege| Scar::Siege {
                by: self.faction_name(siege.faction).to_owned(),
                since: siege.since,
            }),
            (place.walls < walls).then_some(Scar::BrokenWalls {
                left: place.walls,
                of: walls,
            }),
            (place.walls > walls).then_some(Scar::RaisedWalls),
            (place.stores < stores).then_some(Scar::LowStores(place.stores)),
            place.garrison_in.map(|_| Scar::GarrisonLost),
            self.is_looted(place).then_some(Scar::Looted),
        ];
        scars.into_iter().flatten()
    }
}
