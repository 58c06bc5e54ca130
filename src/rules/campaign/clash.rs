//! The battles that a week brings about.

use std::collections::BTreeSet;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::march::Arrivals;

use super::{ArmyEvent, Board, BoardEditor, Post, Sortie};
use crate::field::{Ground, GroundKind, MAX_PARTS, Side};
use crate::is_default;
use crate::map::Hex;
use tercio_ids::PieceId;

/// Leaves room for a garrison.
const MAX_A_SIDE: usize = MAX_PARTS / 2 - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClashKind {
    Meeting,
    Assault,
    /// Armies leave the walls to attack, with the garrison.
    Sally,
    /// Armies try to march away from the walls, and the garrison stays behind.
    Breakout,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Clash {
    #[garde(skip)]
    pub at: Hex,
    #[garde(skip)]
    pub kind: ClashKind,
    /// The attackers, then the defenders.
    #[garde(skip)]
    pub sides: [Vec<PieceId>; 2],
    /// For the length of its battle, a garrison is an army of the war with this id.
    #[garde(skip)]
    pub garrison: Option<PieceId>,
    #[garde(dive)]
    pub ground: Ground,
    #[garde(skip)]
    pub ambusher: Option<Side>,
    /// The besieged, if they have joined a meeting outside their walls.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub sortie: Option<Sortie>,
    /// The turn that brought the battle about.
    #[serde(default)]
    #[garde(skip)]
    pub week: u32,
}

impl Clash {
    pub fn new(at: Hex, kind: ClashKind, sides: [Vec<PieceId>; 2]) -> Self {
        Self {
            at,
            kind,
            sides,
            garrison: None,
            ground: Ground::default(),
            ambusher: None,
            sortie: None,
            week: 0,
        }
    }

    pub fn armies(&self) -> impl Iterator<Item = PieceId> {
        self.sides.iter().flatten().copied()
    }

    pub(super) fn has_sallied(&self, id: PieceId) -> bool {
        self.sortie
            .as_ref()
            .is_some_and(|sortie| sortie.armies.contains(&id))
    }

    pub fn parts(&self) -> impl Iterator<Item = (PieceId, Side)> {
        Side::BOTH
            .into_iter()
            .flat_map(|side| self.sides[side.index()].iter().map(move |id| (*id, side)))
    }
}

impl Board<'_> {
    pub fn ground_at(self, hex: Hex) -> Option<GroundKind> {
        let place = self.place(hex).map(|place| place.kind);
        GroundKind::of(self.map.map(|map| map.ground(hex)), place)
    }

    /// Whether half of these armies' Health or more is so placed. A detachment's ambush or
    /// earthworks do nothing for a larger army in the same hex.
    fn are_mostly(self, armies: &[PieceId], is_placed: impl Fn(&Post) -> bool) -> bool {
        let health = |id: &PieceId| self.army(*id).health;
        let placed: u32 = armies
            .iter()
            .filter(|id| is_placed(self.post(**id)))
            .map(health)
            .sum();
        placed > 0 && placed * 2 >= armies.iter().map(health).sum()
    }

    /// Whoever was there first defends. Any third party waits for the winner.
    fn meeting(self, hex: Hex, mut armies: Vec<PieceId>, arrivals: &Arrivals) -> Option<Clash> {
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
        let side = |leader: PieceId, enemy: PieceId| {
            let joins = |id: &&PieceId| {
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
            ambusher: self
                .are_mostly(&clash.sides[1], |post| post.hidden)
                .then_some(Side::Defender),
            ..clash
        })
    }
}

impl BoardEditor<'_> {
    /// A battle in each of these hexes where the marches have left enemies.
    pub(super) fn meetings(&self, hexes: &BTreeSet<Hex>, arrivals: &Arrivals) -> Vec<Clash> {
        let board = self.board();
        self.by_hex(self.ids())
            .into_iter()
            .filter(|(hex, armies)| armies.len() > 1 && hexes.contains(hex))
            .filter_map(|(hex, armies)| board.meeting(hex, armies, arrivals))
            .collect()
    }

    /// The assault that `stormers` make, unless one of the `others` is being fought in that hex.
    pub(super) fn assault(
        &mut self,
        hex: Hex,
        stormers: Vec<PieceId>,
        others: &[Clash],
    ) -> Option<Clash> {
        if others.iter().any(|clash| clash.at == hex) {
            for id in stormers {
                self.tell(id, ArmyEvent::NoAssault);
            }
            return None;
        }
        let defenders = self.board().sheltered_at(hex).collect();
        (!stormers.is_empty()).then(|| Clash::new(hex, ClashKind::Assault, [stormers, defenders]))
    }

    /// Readies the battles that still have two sides.
    pub(super) fn draw_up_all(&mut self, clashes: Vec<Clash>) -> Vec<Clash> {
        let mut ready = Vec::new();
        for clash in clashes {
            let called = clash.armies().collect_vec();
            let clash = self.draw_up(clash);
            for id in called {
                let absence = match &clash {
                    _ if self.campaign.posts.get(&id).is_none() => continue,
                    Some(clash) if clash.armies().contains(&id) => continue,
                    Some(_) => ArmyEvent::NoRoomInBattle,
                    None => ArmyEvent::NoEnemyLeft,
                };
                self.tell(id, absence);
            }
            ready.extend(clash);
        }
        ready
    }

    /// Readies a battle from what the week has left of its armies, if both sides still have any.
    fn draw_up(&mut self, mut clash: Clash) -> Option<Clash> {
        clash.week = self.campaign.turn();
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
            ClashKind::Meeting => clash.sortie.as_ref().and_then(|sortie| sortie.garrison),
            ClashKind::Breakout => None,
        };
        let garrison_side =
            garrison_side.filter(|_| place.is_some_and(|place| place.garrison.is_some()));
        if Side::BOTH
            .iter()
            .any(|side| clash.sides[side.index()].is_empty() && garrison_side != Some(*side))
        {
            return None;
        }
        let in_the_open = clash.sides[1]
            .iter()
            .copied()
            .filter(|id| !clash.has_sallied(*id));
        let is_dug_in = self
            .board()
            .are_mostly(&in_the_open.collect_vec(), |post| post.dug_in);
        clash.ground.kind = self.board().ground_at(clash.at);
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
            self.disorder_if_landed(id);
            self.reveal(id);
        }
        if let Some(side) = garrison_side {
            clash.garrison = self.call_out_garrison(clash.at);
            clash.sides[side.index()].extend(clash.garrison);
        }
        Some(clash)
    }

    fn call_out_garrison(&mut self, hex: Hex) -> Option<PieceId> {
        let (id, name) = (
            PieceId(self.new_id()),
            self.free_name(
                &format!("Garrison of {}", self.campaign.places[hex].name),
                None,
            ),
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
