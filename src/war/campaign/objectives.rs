//! An objective that a GM types: a deed with a kind of target or a named one, any words, or none.

use strsim::normalized_damerau_levenshtein;

use crate::refusal::line;
use crate::{Result, Step, View, refuse};
use tercio_ids::PieceId;
use tercio_rules::army::{Aim, Objective, Target};
use tercio_rules::campaign::Goal;
use tercio_rules::map::PlaceKind;
use tercio_rules::ranges::MAX_LABEL;
use tercio_text::{equal, fold, same};

impl View<'_> {
    /// The place, region or known army that has this whole name. What is nearly a target is refused,
    /// as the GM would take their words for an objective that the rules follow.
    fn named_target(self, army: PieceId, name: &str) -> Result<Option<(Target, Goal)>> {
        const MISSPELLED: f64 = 0.75;
        let board = self.war.board();
        let Some(post) = board.campaign.posts.get(&army) else {
            return Ok(None);
        };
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
        let targets = places.chain(regions).chain(armies);
        if let Some(target) = equal(name, targets.clone()) {
            return Ok(Some(target));
        }
        if same(name, &board.army(army).name) {
            return refuse("An army cannot be its own target. Name another.");
        }
        let is_close =
            |known: &&str| normalized_damerau_levenshtein(&fold(known), &fold(name)) >= MISSPELLED;
        match targets.map(|(_, known)| known).find(is_close) {
            Some(known) => refuse(format!(
                "Nothing is called \"{name}\". Did you mean {known}? To keep your words as they are, put them in quotes."
            )),
            None => Ok(None),
        }
    }
}

impl Step<'_> {
    pub(crate) fn write_objective(&mut self, id: PieceId, typed: &str) -> Result<()> {
        let typed = line("objective", typed, MAX_LABEL)?;
        let objective = Objective::parse(&typed)?;
        let deed = match (objective.deed(), Aim::split_off(&typed)) {
            (Some(deed), _) => Some((deed, None)),
            (None, Some((aim, name))) => {
                let named = self.view().named_target(id, name)?;
                named.map(|(target, goal)| ((aim, target), Some(goal)))
            }
            (None, None) => None,
        };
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
