//! The battles that a week brings about.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::march::Arrivals;
use super::week::Orders;
use super::{Board, Theatre, Verb};
use crate::rules::Id;
use crate::rules::field::{Ground, MAX_PARTS, Side};
use crate::rules::map::Hex;

/// Leaves room for a garrison.
const MAX_A_SIDE: usize = MAX_PARTS / 2 - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClashKind {
    Meeting,
    Assault,
    /// Armies leave the walls to attack, with the garrison.
    Sally,
    /// They try to march away, and the garrison stays behind.
    Breakout,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clash {
    pub at: Hex,
    pub kind: ClashKind,
    /// The attackers, then the defenders.
    pub sides: [Vec<Id>; 2],
    /// For the length of its battle, a garrison is an army of the war with this id.
    pub garrison: Option<Id>,
    pub ground: Ground,
    pub ambusher: Option<Side>,
}

impl Clash {
    pub fn new(at: Hex, kind: ClashKind, sides: [Vec<Id>; 2]) -> Self {
        Self {
            at,
            kind,
            sides,
            garrison: None,
            ground: Ground::default(),
            ambusher: None,
        }
    }

    pub fn armies(&self) -> impl Iterator<Item = Id> {
        self.sides.iter().flatten().copied()
    }

    pub fn parts(&self) -> impl Iterator<Item = (Id, Side)> {
        Side::BOTH
            .into_iter()
            .flat_map(|side| self.sides[side.index()].iter().map(move |id| (*id, side)))
    }
}

impl Board<'_> {
    /// `Battle of Breda`. It names no army.
    pub fn battle_name(self, clash: &Clash) -> String {
        let place = self.place(clash.at).map(|place| &place.name);
        let nearby = || {
            clash
                .at
                .neighbours()
                .find_map(|hex| self.place(hex))
                .filter(|_| self.map.is_some())
        };
        match (clash.kind, place) {
            (ClashKind::Assault, Some(name)) => format!("Storm of {name}"),
            (ClashKind::Sally | ClashKind::Breakout, Some(name)) => format!("Sally from {name}"),
            (_, Some(name)) => format!("Battle of {name}"),
            (_, None) => match nearby() {
                Some(place) => format!("Battle at {}, near {}", clash.at, place.name),
                None => format!("Battle {}", self.whereabouts(clash.at)),
            },
        }
    }

    /// Whoever was there first defends. Any third party waits for the winner.
    fn meeting(self, hex: Hex, mut armies: Vec<Id>, arrivals: &Arrivals) -> Option<Clash> {
        armies.sort_by_key(|id| {
            (
                arrivals.get(id),
                !self.post(*id).hidden,
                !self.post(*id).dug_in,
                *id,
            )
        });
        let (defender, attacker) = armies
            .iter()
            .flat_map(|a| armies.iter().map(move |b| (*a, *b)))
            .find(|(a, b)| self.would_fight(*a, *b))?;
        let side = |leader: Id, enemy: Id| {
            let joins = |id: &&Id| {
                self.campaign
                    .are_friends(self.post(**id).faction, self.post(leader).faction)
                    && self.would_fight(**id, enemy)
            };
            armies.iter().filter(joins).copied().collect()
        };
        let clash = Clash::new(
            hex,
            ClashKind::Meeting,
            [side(attacker, defender), side(defender, attacker)],
        );
        Some(Clash {
            ambusher: self.post(defender).hidden.then_some(Side::Defender),
            ..clash
        })
    }
}

impl Theatre<'_> {
    /// A battle wherever the marches have left enemies in one hex.
    pub(super) fn meetings(&self, arrivals: &Arrivals) -> Vec<Clash> {
        let board = self.board();
        let camps: BTreeMap<Hex, Vec<Id>> = board
            .posts()
            .map(|(id, post)| (post.at, id))
            .into_group_map()
            .into_iter()
            .collect();
        camps
            .into_iter()
            .filter(|(_, armies)| armies.len() > 1)
            .filter_map(|(hex, armies)| board.meeting(hex, armies, arrivals))
            .collect()
    }

    /// A sally or a breakout at each place whose besiegers are not fighting already.
    pub(super) fn sallies(&mut self, orders: &Orders, engaged: &BTreeSet<Id>) -> Vec<Clash> {
        let board = self.board();
        let goes_out = |id: &Id| {
            (orders[id].verb == Verb::Sally && board.is_besieged(board.post(*id)))
                || (!board.post(*id).route.is_empty() && board.is_shut_in(*id))
        };
        let mut going: BTreeMap<Hex, Vec<Id>> = orders
            .keys()
            .copied()
            .filter(goes_out)
            .map(|id| (board.post(id).at, id))
            .into_group_map()
            .into_iter()
            .collect();
        let garrisons = board
            .places()
            .filter(|(_, place)| place.siege.as_ref().is_some_and(|siege| siege.sally))
            .map(|(hex, _)| hex)
            .collect_vec();
        for hex in &garrisons {
            going.entry(*hex).or_default();
        }
        let sally = |(hex, armies): (Hex, Vec<Id>)| {
            let with_garrison =
                garrisons.contains(&hex) || armies.iter().any(|id| orders[id].verb == Verb::Sally);
            let besiegers = board.enemies_outside(hex).collect_vec();
            let is_free = !besiegers.iter().any(|id| engaged.contains(id));
            is_free.then(|| {
                Clash::new(
                    hex,
                    if with_garrison {
                        ClashKind::Sally
                    } else {
                        ClashKind::Breakout
                    },
                    [armies, besiegers],
                )
            })
        };
        let sallies = going.into_iter().filter_map(sally).collect();
        for hex in garrisons {
            self.campaign.places[hex]
                .siege
                .iter_mut()
                .for_each(|siege| siege.sally = false);
        }
        sallies
    }

    pub(super) fn assaults(&self, orders: &Orders, others: &[Clash]) -> Vec<Clash> {
        let stormed = self
            .gathered(orders, &[Verb::Assault])
            .into_iter()
            .filter(|(hex, _)| others.iter().all(|clash| clash.at != *hex));
        stormed
            .map(|(hex, armies)| {
                Clash::new(
                    hex,
                    ClashKind::Assault,
                    [
                        self.outside(hex, armies),
                        self.board().sheltered_at(hex).collect(),
                    ],
                )
            })
            .collect()
    }

    /// Readies a battle from what the week has left of its armies, if both sides still have any.
    pub(super) fn draw_up(&mut self, mut clash: Clash) -> Option<Clash> {
        for side in &mut clash.sides {
            side.retain(|id| {
                self.campaign
                    .posts
                    .get(id)
                    .is_some_and(|post| post.at == clash.at)
            });
            side.truncate(MAX_A_SIDE);
        }
        let place = self.board().place(clash.at);
        let garrison_side = match clash.kind {
            ClashKind::Assault => place?.siege.as_ref().map(|_| Side::Defender),
            ClashKind::Sally => Some(Side::Attacker),
            ClashKind::Meeting | ClashKind::Breakout => None,
        };
        let garrison_side =
            garrison_side.filter(|_| place.is_some_and(|place| place.garrison.is_some()));
        if Side::BOTH
            .iter()
            .any(|side| clash.sides[side.index()].is_empty() && garrison_side != Some(*side))
        {
            return None;
        }
        let is_dug_in = clash.sides[1]
            .iter()
            .any(|id| self.campaign.posts[*id].dug_in);
        match clash.kind {
            ClashKind::Assault => clash.ground.walls[Side::Defender.index()] = place?.walls,
            _ if is_dug_in => {
                clash.ground.earthworks[Side::Defender.index()] =
                    self.rules.campaign.orders.earthworks
            }
            _ => {}
        }
        for id in clash.armies() {
            self.campaign.posts[id].hidden = false;
            self.reveal(id);
        }
        if let Some(side) = garrison_side {
            clash.garrison = self.call_out_garrison(clash.at);
            clash.sides[side.index()].extend(clash.garrison);
        }
        Some(clash)
    }

    fn call_out_garrison(&mut self, hex: Hex) -> Option<Id> {
        let (id, name) = (
            self.new_id(),
            self.free_name(&format!("Garrison of {}", self.campaign.places[hex].name)),
        );
        let faction = self.campaign.places[hex]
            .holder
            .map(|holder| self.board().faction_name(holder).to_owned());
        let mut garrison = self.campaign.places[hex].garrison.take()?;
        (garrison.id, garrison.name, garrison.faction) = (id, name, faction);
        self.armies.insert(id, garrison);
        Some(id)
    }
}
