//! The player characters: a token that travels the map, eats nothing and starts no battle.

mod hooks;
mod locality;
mod rumours;

use std::collections::BTreeSet;

use garde::Validate;
use serde::{Deserialize, Serialize};

pub use hooks::{Hook, HookKind};
pub use locality::{Locality, Scar};
pub use rumours::{Clarity, Rumour, Talk};

use super::{Board, BoardEditor, Sight, THE_FIELD};
use crate::map::Hex;
use crate::ranges::{MAX_LABEL, items, line};
use tercio_ids::{PieceId, UserId};

/// The most players of one party.
pub const MAX_PARTY: usize = 25;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Party {
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    #[garde(skip)]
    pub at: Hex,
    #[garde(skip)]
    pub travel: Option<Travel>,
    /// They know what the party sees.
    #[garde(dive, custom(items(0..=MAX_PARTY)))]
    pub players: BTreeSet<UserId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Travel {
    To(Hex),
    /// The party is on its way to an army, and will then travel with it.
    Toward(PieceId),
    With(PieceId),
}

impl Board<'_> {
    pub fn party_destination(self, travel: Travel) -> Option<Hex> {
        match travel {
            Travel::To(hex) => Some(hex),
            Travel::Toward(army) | Travel::With(army) => Some(self.campaign.posts.get(&army)?.at),
        }
    }

    /// The hexes that the party has yet to enter, week by week. `None` where there is no way.
    pub fn party_stages(self, party: &Party) -> Option<Vec<Vec<Hex>>> {
        let to = party
            .travel
            .and_then(|travel| self.party_destination(travel));
        let Some(to) = to.filter(|to| *to != party.at) else {
            return Some(Vec::new());
        };
        let Some(map) = self.map else {
            return Some(vec![vec![to]]);
        };
        let pace = self.rules.map.pace(100);
        let (mut stages, mut left) = (Vec::<Vec<Hex>>::new(), 0);
        for hex in map.route(party.at, to, pace)?.hexes {
            let cost = map.cost(hex, pace)?;
            if cost > left {
                stages.push(Vec::new());
                left = self.rules.campaign.party.points;
            }
            left = left.saturating_sub(cost);
            stages.last_mut()?.push(hex);
        }
        Some(stages)
    }

    pub fn party_sight(self, party: &Party) -> Sight {
        self.sight_of([(party.at, self.rules.campaign.party.sight)])
    }

    /// The armies that the party sees. An ambush hides from it too, unless the party lies in it.
    pub fn seen_by_party(self, party: &Party) -> Vec<PieceId> {
        let sight = self.party_sight(party);
        let seen = self.posts().filter(|(id, post)| {
            party.travel == Some(Travel::With(*id)) || (sight.contains(post.at) && !post.hidden)
        });
        seen.map(|(id, _)| id).collect()
    }

    /// `hex`, or if the map has changed under it, the nearest spot that is left.
    fn footing(self, hex: Hex) -> Hex {
        let Some(map) = self.map else {
            return self.place(hex).map_or(THE_FIELD, |_| hex);
        };
        map.nearest_land(hex).unwrap_or(THE_FIELD)
    }

    /// The party after its army, its goal or the map may have moved or gone.
    fn settled(self, mut party: Party) -> Party {
        let to = party
            .travel
            .and_then(|travel| self.party_destination(travel));
        if let (Some(Travel::With(_)), Some(to)) = (party.travel, to) {
            party.at = to;
            return party;
        }
        party.at = self.footing(party.at);
        party.travel = match party.travel.zip(to) {
            Some((Travel::Toward(army), to)) if to == party.at => Some(Travel::With(army)),
            Some((Travel::To(_), to)) if to == party.at || self.footing(to) != to => None,
            going => going.map(|(travel, _)| travel),
        };
        party
    }
}

impl BoardEditor<'_> {
    pub(super) fn settle_party(&mut self) {
        let party = Option::clone(&self.campaign.party);
        let settled = party.map(|party| self.board().settled(party));
        if *self.campaign.party != settled {
            *self.campaign.party.edit() = settled;
        }
    }

    /// A week's travel, after the armies have marched.
    pub(super) fn move_party(&mut self) {
        self.settle_party();
        let party = self.campaign.party.as_ref();
        let stages = party.and_then(|party| self.board().party_stages(party));
        if let Some(halt) = stages.and_then(|stages| stages.first()?.last().copied())
            && let Some(party) = self.campaign.party.edit()
        {
            party.at = halt;
        }
    }
}
