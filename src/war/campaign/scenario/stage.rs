//! Setting up a new campaign as a scenario has it.

use itertools::Itertools;

use super::mistakes::Mistakes;
use super::{
    HOLD_PLACES, LAST_STANDING, MOST_PLACES, NO_VICTORY, PlaceSetup, Scenario, ScenarioFile,
};
use crate::refusal::paragraphs;
use crate::{PlaceEdit, Result, SettingsEdit, Step, name, refuse};
use tercio_rules::campaign::{MAX_BRIEFING, Pact, Relation, Victory};
use tercio_text::{clip, same};

impl Step<'_> {
    /// Fills a new campaign. A refusal lists every mistake of the file.
    pub fn stage_scenario(&mut self, file: &ScenarioFile) -> Result<()> {
        self.stage("begin a scenario")?;
        let (mut scenario, mut mistakes) = (file.scenario.clone(), file.mistakes.clone());
        mistakes.read("", "name", &scenario.name, |typed| {
            name("war's name", typed)
        });
        mistakes.read("", "about", &scenario.about, |typed| {
            paragraphs("text of about", typed, MAX_BRIEFING)
        });
        let date = SettingsEdit {
            start_date: scenario.start_date.clone(),
            ..SettingsEdit::default()
        };
        mistakes.check("", "start_date", self.change_settings(&date));
        if file.rules.is_some() {
            self.war.house_rules.edit().clone_from(&file.rules);
        }
        if file.map.is_some() {
            self.war.map.edit().clone_from(&file.map);
            self.map_changed(true);
        } else if scenario.map.is_some() {
            scenario.forget_places();
        }
        for (place, number) in scenario.places.iter().zip(1..) {
            self.set_up_place(place, &format!("places.{number}"), &mut mistakes);
        }
        self.set_up_factions(&scenario.factions, &mut mistakes);
        for (names, number) in scenario.alliances.iter().zip(1..) {
            mistakes.check("alliances", &format!("{number}"), self.ally(names));
        }
        self.set_up_victory(&scenario, &mut mistakes);
        mistakes.refuse_any(Some(&file.text))
    }

    fn set_up_place(&mut self, place: &PlaceSetup, path: &str, mistakes: &mut Mistakes) {
        mistakes.within(path, "walls", place.walls, 0..=1000);
        mistakes.within(path, "stores", place.stores, 0..=1000);
        let edit = PlaceEdit {
            kind: place.kind,
            holder: None,
            walls: place.walls,
            stores: place.stores,
            garrison: place.garrison,
        };
        mistakes.check(path, "name", self.edit_place(&place.name, &edit));
    }

    fn ally(&mut self, names: &[String]) -> Result<()> {
        let allies = names.iter().map(|name| self.view().faction_named(name));
        let allies = allies
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .unique()
            .collect_vec();
        if allies.len() < 2 {
            return refuse("An alliance is a list of two factions or more.");
        }
        for between in allies.into_iter().array_combinations() {
            let pact = Pact::new(between, Relation::Alliance, false);
            self.edit_board(|editor| editor.seal(pact));
        }
        self.survey();
        Ok(())
    }

    fn set_up_victory(&mut self, scenario: &Scenario, mistakes: &mut Mistakes) {
        mistakes.within("", "last_turn", scenario.last_turn, 1..=10_000);
        let mut places = Vec::new();
        for (place, number) in scenario.hold.iter().zip(1..) {
            places.extend(mistakes.check("hold", &format!("{number}"), self.view().place(place)));
        }
        let (victory, called) = match (scenario.last_turn, scenario.hold.is_empty()) {
            (Some(_), false) => {
                return mistakes.add(
                    "hold",
                    "A war is won by last_turn or by hold. Leave one out.",
                );
            }
            (Some(turn), true) => (Victory::MostPlaces(turn), MOST_PLACES),
            (None, false) => (
                Victory::Hold(places.into_iter().unique().collect()),
                HOLD_PLACES,
            ),
            _ if scenario.victory.iter().any(|typed| same(typed, NO_VICTORY)) => {
                (Victory::ByTheGm, NO_VICTORY)
            }
            _ => (Victory::LastStanding, LAST_STANDING),
        };
        if let Some(typed) = scenario
            .victory
            .as_ref()
            .filter(|typed| !same(typed, called))
        {
            let cause = format!(
                "The victory \"{}\" does not fit. Give \"{MOST_PLACES}\" with last_turn, \
                 \"{HOLD_PLACES}\" with hold, or else \"{LAST_STANDING}\" or \"{NO_VICTORY}\".",
                clip(typed, 60)
            );
            mistakes.add("victory", cause);
        }
        self.war.campaign.course.edit().victory = victory;
    }
}

impl Scenario {
    /// With a map that cannot be read at all, every place would be one more mistake.
    fn forget_places(&mut self) {
        (self.places, self.hold, self.victory) = Default::default();
        for faction in &mut self.factions {
            faction.places.clear();
            for army in &mut faction.armies {
                army.at = None;
            }
        }
    }
}
