//! Adventures that the state of the war offers near the party. They hold any side's secrets.

use std::mem::discriminant;

use itertools::Itertools;

use super::Party;
use crate::WEEKS_PER_MONTH;
use crate::book::Stat;
use crate::campaign::{ArmyRef, Board, Clash, Holding, Location};
use crate::map::Hex;
use crate::mass::Deed;
use tercio_ids::PieceId;

const OFFERED: usize = 3;
/// An army with food for fewer weeks than this is hungry.
const HUNGRY_WEEKS: u32 = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hook {
    pub at: Hex,
    pub kind: HookKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HookKind {
    Battle,
    /// With the stores that are left, in weeks.
    Siege {
        besieger: String,
        stores: u32,
    },
    Looted,
    Unpaid(ArmyRef),
    /// The army cannot meet its next pay day.
    ShortOfPay(ArmyRef),
    Hungry(ArmyRef),
    Ambush(ArmyRef),
    /// The army is marching on a place that is not its side's.
    Warning(ArmyRef, Location),
    /// From the army to a distant army of its faction, or else to one of its places.
    Letter(ArmyRef, Option<ArmyRef>, Location),
    /// A letter that is on the road, with its sender and its recipient.
    Courier(String, String),
    Guns(ArmyRef),
    Camp(ArmyRef),
    Commander(ArmyRef, String),
    Night(ArmyRef),
}

impl HookKind {
    /// The deed that the hook comes to, if the characters succeed.
    pub fn deed(&self) -> Option<(&ArmyRef, Deed)> {
        match self {
            Self::Guns(army) => Some((army, Deed::Wreck)),
            Self::Camp(army) => Some((army, Deed::Scout)),
            Self::Commander(army, _) => Some((army, Deed::Leader)),
            Self::Night(army) => Some((army, Deed::Sleep)),
            _ => None,
        }
    }

    /// How many hexes farther away a hook counts as, for being less pressing. Those that any army offers
    /// take turns, so that a party which stays put is not given the same three each week.
    fn handicap(&self, turn: u32) -> u32 {
        let in_rotation = |place: u32| 3 + (place + turn - 1) % 5;
        match self {
            Self::Battle | Self::Siege { stores: 0..=2, .. } | Self::Unpaid(_) => 0,
            Self::Courier(..) => 1,
            Self::Hungry(_) | Self::Ambush(_) | Self::Warning(..) | Self::Siege { .. } => 2,
            Self::ShortOfPay(_) | Self::Looted => 3,
            Self::Guns(_) => in_rotation(0),
            Self::Letter(..) => in_rotation(1),
            Self::Camp(_) => in_rotation(2),
            Self::Commander(..) => in_rotation(3),
            Self::Night(_) => in_rotation(4),
        }
    }
}

impl Board<'_> {
    /// The nearest and most pressing, each of another kind. `others` are those that the board does not hold.
    pub fn hooks(self, party: &Party, others: impl Iterator<Item = (Hex, HookKind)>) -> Vec<Hook> {
        let battles = self.campaign.clashes.values();
        let mut all = battles
            .map(|clash| (clash.at, HookKind::Battle))
            .chain(others)
            .collect_vec();
        for (hex, place) in self.places() {
            all.extend(self.hooks_of_place(place).map(|kind| (hex, kind)));
        }
        let fighting = self
            .campaign
            .clashes
            .values()
            .flat_map(Clash::armies)
            .collect_vec();
        for (id, post) in self.posts().filter(|(id, _)| !fighting.contains(id)) {
            all.extend(self.hooks_of_army(id, party).map(|kind| (post.at, kind)));
        }
        all.retain(|(_, kind)| {
            kind.deed()
                .is_none_or(|(army, deed)| !self.is_done(army.0, deed))
        });
        all.sort_by_key(|(hex, kind)| self.distance(party.at, *hex) + kind.handicap(self.turn()));
        let distinct = all.into_iter().unique_by(|(_, kind)| discriminant(kind));
        let hooks = distinct.map(|(at, kind)| Hook { at, kind });
        hooks.take(OFFERED).collect()
    }

    fn is_done(self, army: PieceId, deed: Deed) -> bool {
        let mut deeds = self.army(army).deeds.iter();
        deeds.any(|done| done.deed == deed && done.last_turn(self.rules) >= self.turn())
    }

    fn hooks_of_place(self, place: &Holding) -> impl Iterator<Item = HookKind> {
        let siege = place
            .siege
            .as_ref()
            .filter(|_| place.garrison.is_some())
            .map(|siege| HookKind::Siege {
                besieger: self.faction_name(siege.faction).to_owned(),
                stores: place.stores,
            });
        let looted = self.is_looted(place).then_some(HookKind::Looted);
        siege.into_iter().chain(looted)
    }

    fn hooks_of_army(self, id: PieceId, party: &Party) -> impl Iterator<Item = HookKind> {
        let (army, post, named) = (self.army(id), self.post(id), || self.army_ref(id));
        let is_short = (self.weeks_of_pay(id)).is_some_and(|weeks| weeks <= WEEKS_PER_MONTH);
        let is_hungry = !self.is_quartered(post)
            && (army.weeks_of_supply(self.rules)).is_some_and(|weeks| weeks < HUNGRY_WEEKS);
        let is_prize = |hex: &&Hex| {
            self.place(**hex)
                .is_some_and(|place| self.is_prize(post.faction, place))
        };
        let prize = post
            .route
            .last()
            .filter(is_prize)
            .filter(|hex| **hex != party.at);
        let hooks = [
            army.unpaid.then(|| HookKind::Unpaid(named())),
            (is_short && !army.unpaid).then(|| HookKind::ShortOfPay(named())),
            is_hungry.then(|| HookKind::Hungry(named())),
            post.hidden.then(|| HookKind::Ambush(named())),
            prize.map(|hex| HookKind::Warning(named(), self.location(*hex))),
            (army.stat(self.rules, Stat::Siege) > 0).then(|| HookKind::Guns(named())),
            self.letter_from(id),
            Some(HookKind::Camp(named())),
            Some(HookKind::Commander(named(), army.commander.name.clone())),
            Some(HookKind::Night(named())),
        ];
        hooks.into_iter().flatten()
    }

    fn letter_from(self, id: PieceId) -> Option<HookKind> {
        let post = self.post(id);
        let comrades = self
            .posts()
            .filter(|(_, other)| other.faction == post.faction);
        let comrades = comrades.map(|(other, theirs)| (Some(other), theirs.at));
        let places = self
            .places()
            .filter(|(_, place)| place.holder == Some(post.faction));
        let (to, hex) = comrades
            .chain(places.map(|(hex, _)| (None, hex)))
            .filter(|(_, hex)| *hex != post.at)
            .max_by_key(|(to, hex)| (to.is_some(), self.distance(post.at, *hex)))?;
        let to = to.map(|to| self.army_ref(to));
        Some(HookKind::Letter(self.army_ref(id), to, self.location(hex)))
    }
}
