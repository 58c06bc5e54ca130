//! An objective that a GM types: a deed with a kind of target or a named one, any words, or none.

use crate::ids::PieceId;
use crate::ranges::MAX_LABEL;
use crate::rules::army::{Aim, Objective, Target};
use crate::rules::campaign::Goal;
use crate::rules::map::PlaceKind;
use crate::text::{equal, same};
use crate::war::refusal::line;
use crate::war::{Result, Step, View, refuse};

impl View<'_> {
    /// The place, region or known army that has this whole name.
    fn named_target(self, army: PieceId, name: &str) -> Option<(Target, Goal)> {
        let board = self.war.board();
        let post = board.campaign.posts.get(&army)?;
        let places = self.places().map(|(hex, place)| {
            let target = match place.kind {
                PlaceKind::Major => Target::MajorSettlement,
                PlaceKind::Minor => Target::MinorSettlement,
                _ => Target::StrategicLocation,
            };
            ((target, Goal::Hex(hex)), place.name.as_str())
        });
        let regions = self.places().filter_map(|(hex, _)| {
            let region = self.map()?.region_at(hex)?;
            Some(((Target::Region, Goal::Hex(hex)), region.name.as_str()))
        });
        let armies = self.known_armies(army).map(|(id, name, _)| {
            let target = match board.sighting(post.faction, id) {
                Some(_) => Target::EnemyArmy,
                None => Target::FriendlyArmy,
            };
            ((target, Goal::Army(id)), name)
        });
        equal(name, places.chain(regions).chain(armies))
    }
}

impl Step<'_> {
    pub(in crate::war) fn write_objective(&mut self, id: PieceId, typed: &str) -> Result<()> {
        let typed = line("objective", typed, MAX_LABEL)?;
        let objective = Objective::parse(&typed)?;
        let named = Aim::split_off(&typed).and_then(|(aim, name)| {
            let (target, goal) = self.view().named_target(id, name)?;
            Some(((aim, target), Some(goal)))
        });
        let deed = objective.deed().map(|deed| (deed, None)).or(named);
        self.war.armies[id].objective = (!same(&typed, "none")).then_some(objective);
        let Some((deed, goal)) = deed.filter(|_| self.war.campaign.posts.get(&id).is_some()) else {
            return Ok(());
        };
        self.edit_board(|editor| editor.assign_objective(id, deed, goal));
        let board = self.war.board();
        if board
            .post(id)
            .mission
            .as_ref()
            .is_some_and(|mission| board.is_void(id, mission))
        {
            return refuse(format!(
                "That place is not an enemy's, so {} cannot {} it. Name another, or another aim.",
                board.army(id).name,
                deed.0.to_string().to_lowercase()
            ));
        }
        Ok(())
    }
}
