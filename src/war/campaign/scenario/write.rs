//! Writing a war's present set-up as a scenario.

use std::collections::HashSet;

use itertools::Itertools;

use super::{ArmySetup, FactionSetup, NO_VICTORY, PlaceSetup, Scenario};
use crate::{Refusal, Result, View, War, refuse};
use tercio_ids::{FactionId, PieceId};
use tercio_rules::army::{MAX_GOLD, Objective};
use tercio_rules::book::Rulebook;
use tercio_rules::campaign::{Board, Goal, Holding, Relation, Victory};
use tercio_rules::map::Hex;
use tercio_text::{name_key, numbered};

const HEADING: &str = "\
# A Tercio scenario. Begin it with /campaign start file:, as it is or after editing it.
# It shows every army and every briefing, so keep it from those who are to play it.

";

impl View<'_> {
    /// The war as it stands, without its players and its history.
    pub fn scenario(self) -> Result<String> {
        self.viewer
            .require_gm("write the war as a scenario, which shows every side's secrets")?;
        if !self.settings().is_campaign() {
            return refuse(
                "Only a campaign can be written as a scenario. Begin one with /campaign start; \
                 with sample:true, this command hands you a file to edit.",
            );
        }
        let failed = |cause: &dyn std::fmt::Display| {
            Refusal(format!("The war could not be written: {cause}"))
        };
        let keys = toml::to_string(&self.war.scenario()).map_err(|error| failed(&error))?;
        let rules = self
            .war
            .house_rules
            .as_ref()
            .map(|house| Rulebook::embedded(&house.text));
        let rules = rules.transpose().map_err(|error| failed(&error))?;
        Ok([HEADING.to_owned() + &keys]
            .into_iter()
            .chain(rules)
            .join("\n"))
    }
}

impl War {
    fn scenario(&self) -> Scenario {
        let (board, course) = (self.board(), &self.campaign.course);
        let names = |ids: [FactionId; 2]| ids.map(|id| board.faction_name(id).to_owned()).to_vec();
        let alliances = course
            .pacts
            .iter()
            .filter(|pact| pact.stance == Relation::Alliance && !pact.secret);
        let mut scenario = Scenario {
            name: self.settings.campaign.clone(),
            fog: Some(self.settings.fog),
            start_date: board.date(board.turn()).map(|date| date.to_string()),
            alliances: alliances.map(|pact| names(pact.between)).collect(),
            map: self.map.as_ref().map(ToString::to_string),
            factions: self.faction_setups(),
            places: board
                .places()
                .filter_map(|(_, place)| place_setup(board, place))
                .collect(),
            ..Scenario::default()
        };
        match &course.victory {
            Victory::LastStanding => {}
            Victory::ByTheGm => scenario.victory = Some(NO_VICTORY.into()),
            Victory::Hold(hexes) => {
                scenario.hold = hexes.iter().map(|hex| site(board, *hex)).collect()
            }
            Victory::MostPlaces(last) => {
                // The new war begins at turn 1, with the turns that this one has left.
                let left = last.saturating_sub(course.weeks_played);
                scenario.last_turn = Some(if left == 0 { *last } else { left });
            }
        }
        scenario
    }

    fn faction_setups(&self) -> Vec<FactionSetup> {
        let board = self.board();
        let fielded = self.campaign.factions.iter().map(|(id, faction)| {
            let held = board
                .places()
                .filter(|(_, place)| place.holder == Some(*id));
            let posted = board.posts().filter(|(_, post)| post.faction == *id);
            let armies = posted.filter(|(army, _)| !self.is_garrison(*army));
            FactionSetup {
                name: faction.name.clone(),
                colour: faction.colour.clone(),
                briefing: faction.briefing.clone(),
                religion: None,
                places: held.map(|(_, place)| place.name.clone()).collect(),
                armies: armies
                    .filter_map(|(army, _)| army_setup(board, army))
                    .collect(),
            }
        });
        let listed = self.settings.factions.iter();
        let unfielded = listed.filter(|name| self.campaign.faction_named(name).is_none());
        let unfielded = unfielded.map(|name| FactionSetup {
            name: name.clone(),
            ..FactionSetup::default()
        });
        let mut factions = fielded.chain(unfielded).collect_vec();
        // Under fog, two sides can each have an army of one name.
        let mut taken = HashSet::new();
        for army in factions.iter_mut().flat_map(|faction| &mut faction.armies) {
            let free = numbered(&army.name).find(|name| taken.insert(name_key(name)));
            army.name = free.unwrap_or_default();
        }
        factions
    }
}

/// A place's name, or else the nearest hex of land.
fn site(board: Board, hex: Hex) -> String {
    let ashore = board.map.and_then(|map| map.nearest_land(hex));
    match (board.place(ashore.unwrap_or(hex)), ashore) {
        (Some(place), _) => place.name.clone(),
        (None, Some(hex)) => hex.to_string(),
        (None, None) => "the field".to_owned(),
    }
}

/// `None` for a place of the map that its kind describes in full.
fn place_setup(board: Board, place: &Holding) -> Option<PlaceSetup> {
    let mut setup = PlaceSetup {
        kind: board.map.is_none().then_some(place.kind),
        ..PlaceSetup::default()
    };
    if let Some(usual) = board.rules.campaign.stronghold(place.kind) {
        let is_manned = place.garrison.is_some();
        let is_certain = usual.garrisoned_percent == if is_manned { 100 } else { 0 };
        setup.walls = Some(place.walls).filter(|walls| *walls != usual.walls);
        setup.stores = Some(place.stores).filter(|stores| *stores != usual.stores);
        setup.garrison = Some(is_manned).filter(|_| !is_certain);
    }
    (setup != PlaceSetup::default()).then(|| PlaceSetup {
        name: place.name.clone(),
        ..setup
    })
}

/// What house rules have removed cannot be raised again. `None` if that leaves no army.
fn army_setup(board: Board, id: PieceId) -> Option<ArmySetup> {
    let (rules, army) = (board.rules, board.army(id));
    let mut troops = army.troops();
    troops.retain(|troop| !troop.is_retired(rules));
    troops.iter().find(|troop| troop.has_hit_die(rules))?;
    let price: u32 = troops
        .iter()
        .map(|troop| troop.price(rules) * troop.count)
        .sum();
    let funds = price.saturating_add(army.treasury).min(MAX_GOLD);
    let usual_stipend = funds.max(rules.campaign.upkeep.least_stipend);
    let assets = army.assets.iter().map(|key| &rules.assets[key]);
    let assets = assets
        .filter(|asset| !asset.retired)
        .map(|asset| &asset.name)
        .join(", ");
    let commander = &army.commander;
    let speciality = commander
        .speciality
        .as_ref()
        .map(|key| &rules.specialities[key]);
    let speciality = speciality.filter(|speciality| !speciality.retired);
    let mission = board.post(id).mission.as_ref();
    let is_chosen = mission.is_some_and(|it| it.assigned && matches!(it.goal, Some(Goal::Hex(_))));
    let objective = match &army.objective {
        Some(Objective::Deed {
            aim,
            name: Some(name),
            ..
        }) if is_chosen => format!("{aim} {name}"),
        Some(Objective::Deed { aim, target, .. }) => format!("{aim} {target}").to_lowercase(),
        Some(Objective::Written(words)) => words.clone(),
        None => "none".to_owned(),
    };
    Some(ArmySetup {
        name: army.name.clone(),
        objective: Some(objective),
        at: Some(site(board, board.post(id).at)),
        funds: Some(funds),
        stipend: Some(army.stipend.min(MAX_GOLD)).filter(|stipend| *stipend != usual_stipend),
        troops: Some(troops.iter().map(|troop| troop.label(rules)).join(", ")),
        health: Some(army.max_health.max(1)),
        assets: Some(if assets.is_empty() {
            "none".into()
        } else {
            assets
        }),
        religion: army.religion.clone(),
        commander: Some(commander.name.clone()).filter(|name| !name.is_empty()),
        description: commander.description.clone(),
        speciality: Some(
            speciality
                .map_or("none", |speciality| &speciality.name)
                .to_owned(),
        ),
        renown: Some(commander.renown),
        int: Some(commander.abilities.int),
        wis: Some(commander.abilities.wis),
        cha: Some(commander.abilities.cha),
    })
}
