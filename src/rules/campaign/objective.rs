//! Objectives: picking the target of an army's objective, and knowing when the objective is met.
//!
//! Any aim can be rolled with any target, so every aim is a deed done at its target: on a place, in a region, or within a
//! hex of an army.

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Adjustment, ArmyEvent, Board, BoardEditor, Goal, Holding};
use crate::army::{Aim, Objective, Target};
use crate::map::{Hex, PlaceKind};
use crate::ranges::{COUNT, range};
use tercio_ids::{FactionId, PieceId};

/// An objective with its target picked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Mission {
    #[garde(skip)]
    pub aim: Aim,
    #[garde(skip)]
    pub target: Target,
    /// For a region, the place to make for. `None` while the faction knows of no such target.
    #[garde(skip)]
    pub goal: Option<Goal>,
    #[garde(custom(range(COUNT)))]
    pub since: u32,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[garde(skip)]
    pub met: bool,
    /// A GM set the objective, so an army without a player puts it before its faction's plan.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[garde(skip)]
    pub assigned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Feat {
    Presence,
    Watch,
    Works,
    Raid,
    Sack,
    /// A battle won.
    Victory,
    /// A place taken.
    Conquest,
}

impl Feat {
    fn meets(self, mission: &Mission) -> bool {
        match mission.aim {
            Aim::Reach => true,
            Aim::Fortify => self == Self::Works,
            Aim::Reinforce => matches!(self, Self::Watch | Self::Works),
            Aim::Raid => matches!(self, Self::Raid | Self::Sack),
            Aim::Destroy => matches!(self, Self::Sack | Self::Victory | Self::Conquest),
            Aim::Besiege if mission.target.is_army() => {
                matches!(self, Self::Victory | Self::Conquest)
            }
            Aim::Besiege => self == Self::Conquest,
        }
    }
}

impl Mission {
    fn new((aim, target): (Aim, Target), since: u32) -> Self {
        Self {
            aim,
            target,
            goal: None,
            since,
            met: false,
            assigned: false,
        }
    }

    pub(super) fn is_for_conquest(&self) -> bool {
        matches!(self.aim, Aim::Destroy | Aim::Besiege)
    }
}

impl Board<'_> {
    fn is_at_target(self, id: PieceId, mission: &Mission) -> bool {
        let at = self.post(id).at;
        match (mission.goal, self.map) {
            (Some(Goal::Hex(hex)), Some(map)) if mission.target == Target::Region => {
                map.region_at(at) == map.region_at(hex)
            }
            (Some(Goal::Hex(hex)), _) => hex == at,
            (Some(Goal::Army(other)), _) => self
                .campaign
                .posts
                .get(&other)
                .is_some_and(|post| !post.hidden && self.distance(at, post.at) <= 1),
            (None, _) => false,
        }
    }

    /// Only targets that the army's faction knows of, each with its hex.
    fn candidates(self, id: PieceId, mission: &Mission) -> Vec<(Goal, Hex)> {
        let post = self.post(id);
        let places = |fits: &dyn Fn(&Holding) -> bool| {
            let open = self.places().filter(|(hex, place)| {
                *hex != post.at
                    && fits(place)
                    && (!mission.is_for_conquest() || self.is_prize(post.faction, place))
            });
            open.map(|(hex, _)| (Goal::Hex(hex), hex)).collect()
        };
        match mission.target {
            Target::MajorSettlement => places(&|place| place.kind == PlaceKind::Major),
            Target::MinorSettlement => places(&|place| place.kind == PlaceKind::Minor),
            Target::StrategicLocation => places(&|place| !place.kind.is_settlement()),
            Target::Region => places(&|_| true),
            Target::EnemyArmy => {
                let enemies = self.known_enemies(post.faction);
                enemies
                    .filter(|(other, _)| self.is_told_of(id, *other))
                    .map(|(other, seen)| (Goal::Army(other), seen.at))
                    .collect()
            }
            Target::FriendlyArmy => {
                let friends = self
                    .posts()
                    .filter(|(other, theirs)| *other != id && theirs.faction == post.faction);
                friends
                    .filter(|(other, _)| self.is_told_of(id, *other))
                    .map(|(other, theirs)| (Goal::Army(other), theirs.at))
                    .collect()
            }
        }
    }

    fn target_name(self, faction: FactionId, mission: &Mission) -> Option<String> {
        Some(match mission.goal? {
            Goal::Army(other) => self.knowledge(faction, other)?.0.to_owned(),
            Goal::Hex(hex) => match self
                .map
                .and_then(|map| map.region_at(hex))
                .filter(|_| mission.target == Target::Region)
            {
                Some(region) => region.name.clone(),
                None => self.place(hex)?.name.clone(),
            },
        })
    }

    /// Whether a mission's target is gone or already won, or has been sought for too long.
    pub fn is_void(self, id: PieceId, mission: &Mission) -> bool {
        let faction = self.post(id).faction;
        let is_stale = self.turn() > mission.since + self.rules.campaign.objectives.patience_weeks;
        match mission.goal {
            None => is_stale,
            Some(_) if is_stale && !mission.assigned && self.army(id).player.is_none() => true,
            Some(Goal::Army(other)) => self.knowledge(faction, other).is_none(),
            Some(Goal::Hex(hex)) => self
                .place(hex)
                .is_none_or(|place| mission.is_for_conquest() && !self.is_prize(faction, place)),
        }
    }
}

impl BoardEditor<'_> {
    /// Notes a deed where an army stands, which may meet its objective.
    pub(super) fn achieve(&mut self, id: PieceId, deed: Feat) {
        let board = self.board();
        if board
            .post(id)
            .mission
            .as_ref()
            .is_some_and(|mission| deed.meets(mission) && board.is_at_target(id, mission))
            && let Some(mission) = &mut self.campaign.posts[id].mission
        {
            mission.met = true;
        }
    }

    pub fn review_objectives(&mut self) {
        for id in self.ids() {
            self.review_objective(id);
        }
    }

    /// Rewards an objective that is met, replaces one that is void, and follows a GM's change of it.
    pub fn review_objective(&mut self, id: PieceId) {
        let (objective, mission) = (
            self.armies[id].objective.clone(),
            self.campaign.posts[id].mission.clone(),
        );
        let Some((deed, objective)) = objective.and_then(|it| Some((it.deed()?, it))) else {
            if mission.is_some() {
                self.campaign.posts[id].mission = None;
            }
            return;
        };
        let turn = self.campaign.turn();
        match mission.filter(|mission| (mission.aim, mission.target) == deed) {
            None => self.pick_target(id, Mission::new(deed, turn)),
            Some(mission) if mission.met || self.board().is_void(id, &mission) => {
                self.armies[id].objective = Some(Objective::roll(self.dice));
                self.campaign.posts[id].mission = None;
                self.review_objective(id);
                if mission.met {
                    let reward = Adjustment::morale(self.rules.campaign.objectives.morale.into());
                    self.befall(id, ArmyEvent::ObjectiveMet(objective), reward);
                } else {
                    self.tell(id, ArmyEvent::ObjectiveGivenUp(objective));
                }
            }
            Some(mission) if mission.goal.is_none() => self.pick_target(id, mission),
            Some(_) => {}
        }
    }

    /// Gives an army a GM's objective. Without a `goal`, its target is picked as a rolled one's is.
    pub fn assign_objective(&mut self, id: PieceId, deed: (Aim, Target), goal: Option<Goal>) {
        let mission = Mission {
            goal,
            assigned: true,
            ..Mission::new(deed, self.campaign.turn())
        };
        match goal {
            Some(_) => self.set_mission(id, mission),
            None => self.pick_target(id, mission),
        }
    }

    fn pick_target(&mut self, id: PieceId, mut mission: Mission) {
        let board = self.board();
        let at = board.post(id).at;
        let candidates = board
            .candidates(id, &mission)
            .into_iter()
            .map(|(goal, hex)| (board.distance(at, hex), goal))
            .collect_vec();
        let reach = candidates
            .iter()
            .map(|(distance, _)| *distance)
            .min()
            .unwrap_or(0)
            .max(self.rules.campaign.objectives.range);
        let near = candidates
            .iter()
            .filter(|(distance, _)| *distance <= reach)
            .collect_vec();
        mission.goal = (!near.is_empty()).then(|| near[self.dice.pick(near.len())].1);
        self.set_mission(id, mission);
    }

    fn set_mission(&mut self, id: PieceId, mission: Mission) {
        self.armies[id].objective = Some(Objective::Deed {
            aim: mission.aim,
            target: mission.target,
            name: self
                .board()
                .target_name(self.campaign.posts[id].faction, &mission),
        });
        self.campaign.posts[id].mission = Some(mission);
    }
}
