//! What an army does where it stands, if it has neither marched nor fought this week.
//!
//! Both matches here name every case. So a new verb does not compile until it has its tasks, nor a
//! new task until something carries it out.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use strum::VariantArray;

use super::week::TurnOrders;
use super::{ArmyEvent, Board, BoardEditor, Clash, TurnOrder, Verb};
use crate::map::Hex;
use tercio_ids::PieceId;

/// In the order in which they are carried out. A summons follows the guns and the mines, as lower
/// walls make it easier.
#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
enum Task {
    Harass,
    Forage,
    Loot,
    Fortify,
    Rest,
    Ambush,
    Bombard,
    SpringMine,
    Summon,
    Assault,
    SendEnvoy,
    Split,
}

impl Board<'_> {
    fn tasks(self, id: PieceId, order: &TurnOrder) -> &'static [Task] {
        match order.verb {
            Verb::Harass => &[Task::Harass],
            Verb::Forage => &[Task::Forage],
            Verb::Loot => &[Task::Loot],
            Verb::Fortify => &[Task::Fortify],
            Verb::Rest | Verb::Hold => &[Task::Rest],
            Verb::Ambush => &[Task::Ambush],
            Verb::Besiege => &[Task::Bombard],
            Verb::Sap => &[Task::Bombard, Task::SpringMine],
            Verb::Assault => &[Task::Assault],
            Verb::Parley if order.army().is_some() => &[Task::SendEnvoy],
            Verb::Parley => &[Task::Summon],
            Verb::Split => &[Task::Split],
            // An army rests while the friend that it follows stands still.
            Verb::March if self.leader(id, order).is_some() => &[Task::Rest],
            // These decide who fights, so `carry_out` has dealt with them already.
            Verb::March | Verb::Sail | Verb::Merge | Verb::Sally => &[],
            // A GM's ruling carries out a free-text order.
            Verb::Other => &[],
        }
    }
}

impl BoardEditor<'_> {
    /// Carries out the orders in `free`, and removes the armies that are driven off meanwhile.
    /// `engaged` holds the armies that fight in `clashes` or in earlier battles. Returns the assaults.
    pub(super) fn do_tasks(
        &mut self,
        free: &mut TurnOrders,
        engaged: &BTreeSet<PieceId>,
        clashes: &[Clash],
    ) -> Vec<Clash> {
        let camps: BTreeMap<PieceId, Hex> = free
            .keys()
            .map(|id| (*id, self.campaign.posts[*id].at))
            .collect();
        let mut assaults = Vec::new();
        for task in Task::VARIANTS {
            let has_task = |id: &PieceId| self.board().tasks(*id, &free[id]).contains(task);
            let armies = free.keys().copied().filter(has_task).collect_vec();
            let targets = armies.iter().filter_map(|id| Some((*id, free[id].army()?)));
            match task {
                Task::Harass => {
                    for (id, enemy) in targets {
                        self.harass(id, enemy, engaged);
                    }
                }
                Task::Forage => {
                    for (hex, foragers) in self.by_hex(armies) {
                        self.forage(hex, &foragers);
                    }
                }
                Task::Loot => {
                    for id in armies {
                        self.loot(id);
                    }
                }
                Task::Fortify => {
                    for parts in self.by_family(armies) {
                        self.fortify(&parts);
                    }
                }
                Task::Rest => {
                    for parts in self.by_family(armies) {
                        self.rest(&parts);
                    }
                }
                Task::Ambush => {
                    for id in armies {
                        self.tell(id, ArmyEvent::LayInAmbush);
                    }
                }
                Task::Bombard => {
                    for (hex, armies) in self.by_hex(armies) {
                        self.bombard(hex, &self.outside(hex, armies));
                    }
                }
                Task::SpringMine => {
                    for id in armies {
                        self.spring_mine(id);
                    }
                }
                Task::Summon => {
                    for (hex, armies) in self.by_hex(armies) {
                        self.summon(hex, &self.outside(hex, armies));
                    }
                    // A place that has opened its gates has turned out the armies inside.
                    let posts = &self.campaign.posts;
                    free.retain(|id, _| posts.get(id).is_some_and(|post| post.at == camps[id]));
                }
                Task::Assault => {
                    for (hex, armies) in self.by_hex(armies) {
                        assaults.extend(self.assault(hex, self.outside(hex, armies), clashes));
                    }
                }
                Task::SendEnvoy => self.send_envoys(targets.collect(), engaged, &assaults),
                Task::Split => {
                    for id in armies {
                        self.split(id, &free[&id]);
                    }
                }
            }
        }
        assaults
    }

    pub(super) fn by_hex(&self, armies: Vec<PieceId>) -> BTreeMap<Hex, Vec<PieceId>> {
        let hex = |id: &PieceId| self.campaign.posts[*id].at;
        armies
            .into_iter()
            .into_group_map_by(hex)
            .into_iter()
            .collect()
    }

    /// The parts of a split army that stand in one hex work as one, so that splitting gains nothing.
    fn by_family(&self, armies: Vec<PieceId>) -> Vec<Vec<PieceId>> {
        let camp = |id: &PieceId| (self.armies[*id].family(), self.campaign.posts[*id].at);
        let families = armies.into_iter().into_group_map_by(camp);
        families.into_values().sorted().collect()
    }
}
