//! The fight that a forecast is made of: one that would open, or the rest of one under way.

use itertools::Itertools;

use super::opening::{Entrant, stored};
use super::{Arrival, Setup};
use crate::{Battle, Result, View};
use tercio_ids::PieceId;
use tercio_rules::mass::MassFight;

pub struct MassMatchup {
    pub fight: MassFight,
    pub arrivals: Vec<Arrival>,
    /// A fight under way was lined up anew by other rules, without its characters and rulings.
    pub is_stripped: bool,
}

impl View<'_> {
    /// A fight as it would open.
    pub fn mass_matchup(self, sides: [Option<&str>; 2], setup: Setup) -> Result<MassMatchup> {
        let mut entrants = self.both_sides(sides)?;
        let setup = self.war.with_rules(&entrants, setup);
        let mut kept = Vec::new();
        for (index, (entrant, side)) in entrants.iter_mut().enumerate() {
            match entrant {
                Entrant::Stored(id) => kept.push((*id, *side)),
                Entrant::Described(force, _) => force.id = PieceId(u32::MAX - index as u32),
            }
        }
        entrants.extend(stored(&self.parts_of(&kept)));
        self.war.line_up(&entrants, setup)
    }

    /// The rest of any battle, by the rules and multiplier of `setup` where it names them.
    pub fn rest_as_mass(self, battle: &Battle, setup: Setup) -> Result<MassMatchup> {
        let open = battle.fight.mass();
        if open.is_some_and(|fight| fight.groups.iter().any(|group| fight.hides(group))) {
            self.viewer
                .require_gm("forecast a fight whose numbers are hidden")?;
        }
        let is_asked =
            |fight: &&MassFight| setup.rules.is_none_or(|rules| rules == fight.terms.rules);
        if let Some(mut fight) = open.filter(is_asked).cloned() {
            if let Some(multiplier) = setup.multiplier {
                fight.set_multiplier(multiplier)?;
            }
            return Ok(MassMatchup {
                fight,
                arrivals: Vec::new(),
                is_stripped: false,
            });
        }
        let standing = self.standing(battle).map(|(piece, side)| (piece.id, side));
        let mut matchup = self.war.line_up(&stored(&standing.collect_vec()), setup)?;
        if let Some(open) = open {
            matchup.fight.carry_army_losses(open);
        }
        matchup.is_stripped = open.is_none_or(MassFight::has_characters_or_rulings);
        Ok(matchup)
    }
}
