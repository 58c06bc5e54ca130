//! Levies: the recruits that a settlement gives in a week.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{Board, BoardEditor, Holding};
use crate::map::PlaceKind;
use crate::ranges::{COUNT, range};
use tercio_ids::PieceId;

/// What a place gave in the last week in which it gave any.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Levied {
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    #[garde(custom(range(COUNT)))]
    pub units: u32,
}

impl Levied {
    /// An army that finishes last week's order late draws on this week's levy, if that was begun.
    fn in_week(self, week: u32) -> Self {
        if self.week >= week {
            self
        } else {
            Self { week, units: 0 }
        }
    }
}

impl Board<'_> {
    pub fn weekly_levy(self, place: &Holding) -> u32 {
        let numbers = &self.rules.campaign.upkeep;
        match place.kind {
            PlaceKind::Major => numbers.major_levy,
            PlaceKind::Minor => numbers.minor_levy,
            _ => 0,
        }
    }

    /// The units that an army can still recruit this week where it stands.
    pub fn recruits_for(self, id: PieceId) -> u32 {
        let post = self.post(id);
        let quarters = self
            .place(post.at)
            .filter(|place| self.is_quarters(post.faction, place));
        quarters
            .filter(|_| !self.army(id).unpaid)
            .map_or(0, |place| {
                let given = place.levied.in_week(self.turn()).units;
                self.weekly_levy(place).saturating_sub(given)
            })
    }
}

impl BoardEditor<'_> {
    /// Counts an army's recruits against the place where it stands.
    pub fn levy(&mut self, id: PieceId, units: u32) {
        let (hex, week) = (self.campaign.posts[id].at, self.campaign.turn());
        let place = &mut self.campaign.places[hex];
        place.levied = place.levied.in_week(week);
        place.levied.units += units;
    }
}
