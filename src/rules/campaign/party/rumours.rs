//! What the party hears. Word from farther away is older and vaguer.

use std::cmp::Reverse;
use std::f32::consts::FRAC_PI_4;

use itertools::Itertools;

use super::Party;
use super::locality::scene_of;
use crate::WEEKS_PER_MONTH;
use crate::campaign::{ArmyEvent, Board, Location, PublicEvent};
use crate::map::Hex;
use tercio_ids::PieceId;

/// Clockwise, as the map's rows count southward.
const BEARINGS: [&str; 8] = [
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
    "north",
    "north-east",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clarity {
    Clear,
    Vague,
    Faint,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rumour {
    pub weeks_old: u32,
    pub clarity: Clarity,
    /// The name of the place nearest to where it happened.
    pub near: Option<String>,
    pub bearing: &'static str,
    pub talk: Talk,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Talk {
    Event(PublicEvent),
    Army { faction: String, size: String },
}

impl Board<'_> {
    /// The weeks that word takes from `hex` to the party.
    fn weeks_on_the_road(self, party: &Party, hex: Hex) -> u32 {
        let hexes = self.rules.campaign.party.rumour_hexes;
        self.distance(party.at, hex).div_ceil(hexes).max(1)
    }

    fn rumour(self, party: &Party, hex: Hex, weeks_old: u32, talk: Talk) -> Rumour {
        let ((x, y), (to_x, to_y)) = (party.at.centre(), hex.centre());
        let eighths = ((to_y - y).atan2(to_x - x) / FRAC_PI_4).round() as i32;
        let near = self.nearest_place(hex).filter(|_| !self.is_afield(hex));
        Rumour {
            weeks_old,
            clarity: match self.weeks_on_the_road(party, hex) {
                1 => Clarity::Clear,
                2 => Clarity::Vague,
                _ => Clarity::Faint,
            },
            near: near.map(|hex| self.campaign.places[hex].name.clone()),
            bearing: BEARINGS[eighths.rem_euclid(8) as usize],
            talk,
        }
    }

    /// Of each clarity, the latest public event that has reached the party. `news` has the latest first.
    pub fn rumours_of_events<'e>(
        self,
        party: &Party,
        news: impl Iterator<Item = (u32, &'e PublicEvent)>,
    ) -> Vec<Rumour> {
        let sight = self.party_sight(party);
        let heard = news.filter_map(|(turn, event)| {
            let hex = scene_of(event).filter(|hex| !sight.contains(*hex))?;
            let (age, delay) = (
                self.turn().saturating_sub(turn),
                self.weeks_on_the_road(party, hex),
            );
            let is_talked_of = (delay..delay + WEEKS_PER_MONTH).contains(&age);
            is_talked_of.then(|| self.rumour(party, hex, age, Talk::Event(event.clone())))
        });
        heard.unique_by(|rumour| rumour.clarity).collect()
    }

    /// Of each clarity, the largest army as it stood when word of it set out. These are a GM's to pass on.
    pub fn rumours_of_armies(self, party: &Party) -> Vec<Rumour> {
        let seen = self.seen_by_party(party);
        let unseen = self
            .posts()
            .filter(|(id, post)| !post.hidden && !seen.contains(id));
        let largest = unseen.sorted_by_key(|(id, _)| Reverse(self.army(*id).health));
        let heard = largest.filter_map(|(id, post)| {
            let (age, hex) = (1..=3 * WEEKS_PER_MONTH)
                .filter_map(|age| Some((age, self.hex_weeks_ago(id, age)?)))
                .find(|(age, hex)| *age >= self.weeks_on_the_road(party, *hex))?;
            let talk = Talk::Army {
                faction: self.faction_name(post.faction).to_owned(),
                size: self.rough_size(self.army(id).health),
            };
            Some(self.rumour(party, hex, age, talk))
        });
        heard.unique_by(|rumour| rumour.clarity).collect()
    }

    /// Where an army ended that week, if its diary still tells.
    fn hex_weeks_ago(self, id: PieceId, weeks: u32) -> Option<Hex> {
        let week = self.turn().saturating_sub(weeks);
        let diary = self.campaign.diaries.get(&id).into_iter().flatten();
        let halts = diary.filter_map(|dispatch| match &dispatch.event {
            ArmyEvent::Marched(halt)
            | ArmyEvent::MarchedToward(halt, ..)
            | ArmyEvent::MarchedBehind(halt, ..)
            | ArmyEvent::AtSea(halt)
            | ArmyEvent::Landed(halt)
            | ArmyEvent::FellBack(halt) => Some((dispatch.week, halt)),
            _ => None,
        });
        let (before, since): (Vec<_>, Vec<_>) = halts.partition(|(when, _)| *when <= week);
        if since.is_empty() {
            return Some(self.post(id).at);
        }
        match before.last()?.1 {
            Location::Hex(hex) => Some(*hex),
            Location::Place(place) | Location::Unmapped { place } => Some(place.0),
            Location::Field => None,
        }
    }
}
