//! Setting factions on the board, with their places and armies, as a scenario or a map file has them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::mistakes::Mistakes;
use crate::refusal::paragraphs;
use crate::{Identity, Refusal, Result, Step, name, refuse};
use tercio_ids::{FactionId, PieceId};
use tercio_rules::army::{
    MAX_GOLD, Objective, Recipe, Troop, parse_assets, parse_speciality, parse_troops,
};
use tercio_rules::campaign::{MAX_ARMIES, MAX_BRIEFING, THE_FIELD};
use tercio_rules::map::{Colour, Hex};
use tercio_rules::ranges::HEALTH;
use tercio_text::same;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FactionSetup {
    pub name: String,
    pub colour: Option<Colour>,
    pub briefing: Option<String>,
    /// Of each army that names none.
    pub religion: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub armies: Vec<ArmySetup>,
}

/// What is left out is rolled. The lists are written as a player would type them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArmySetup {
    pub name: String,
    pub objective: Option<String>,
    /// A place or a hex. Without one, the faction's greatest place.
    pub at: Option<String>,
    /// Without any, the price of the troops.
    pub funds: Option<u32>,
    pub stipend: Option<u32>,
    pub troops: Option<String>,
    /// In place of the sum of its hit dice.
    pub health: Option<u32>,
    pub assets: Option<String>,
    pub religion: Option<String>,
    pub commander: Option<String>,
    pub description: Option<String>,
    pub speciality: Option<String>,
    pub renown: Option<u32>,
    pub int: Option<i32>,
    pub wis: Option<i32>,
    pub cha: Option<i32>,
}

impl Step<'_> {
    /// Founds the factions that are new, gives them their places, and raises their armies for
    /// newcomers to choose among. A refusal lists every mistake.
    pub fn stage_factions(&mut self, factions: &[FactionSetup]) -> Result<()> {
        self.stage("set up factions")?;
        let mut mistakes = Mistakes::default();
        self.set_up_factions(factions, &mut mistakes);
        mistakes.refuse_any(None)
    }

    pub(super) fn set_up_factions(&mut self, factions: &[FactionSetup], mistakes: &mut Mistakes) {
        let mut founded: Vec<(FactionId, &FactionSetup, String)> = Vec::new();
        let mut holders = BTreeMap::new();
        for (setup, number) in factions.iter().zip(1..) {
            let path = format!("factions.{number}");
            let id = self.found_faction(&setup.name).and_then(|id| {
                if founded.iter().any(|(other, ..)| *other == id) {
                    return refuse(format!("There are two factions called {}.", setup.name));
                }
                Ok(id)
            });
            let Some(id) = mistakes.check(&path, "name", id) else {
                continue;
            };
            let briefing = setup.briefing.as_deref();
            let briefing = briefing.map(|typed| paragraphs("briefing", typed, MAX_BRIEFING));
            let briefing = mistakes.check(&path, "briefing", briefing.transpose());
            let faction = &mut self.war.campaign.factions[id];
            faction.colour = setup.colour.clone().or(faction.colour.take());
            faction.briefing = briefing.flatten().flatten().or(faction.briefing.take());
            for (place, number) in setup.places.iter().zip(1..) {
                let hex = self.view().place(place).and_then(|hex| {
                    if *holders.entry(hex).or_insert(id) != id {
                        return refuse(format!("Two factions hold {place}. Leave it to one."));
                    }
                    Ok(hex)
                });
                mistakes.check(&path, &format!("places.{number}"), hex);
            }
            founded.push((id, setup, path));
        }
        self.edit_board(|editor| {
            for (hex, holder) in holders {
                editor.set_holder(hex, Some(holder));
            }
        });
        let mut objectives = Vec::new();
        for (id, setup, path) in founded {
            for (army, number) in setup.armies.iter().zip(1..) {
                let path = format!("{path}.armies.{number}");
                if self.war.armies.len() >= MAX_ARMIES {
                    mistakes.add(&path, format!("A war can begin with {MAX_ARMIES} armies."));
                    break;
                }
                let raised = self.set_up_army(id, setup, army, &path, mistakes);
                objectives.extend(raised.zip(army.objective.as_ref()).map(|pair| (pair, path)));
            }
        }
        self.survey();
        // An objective in other words than a kind of target may name one, such as another army.
        for ((id, typed), path) in objectives {
            if let Some(Objective::Written(_)) = self.war.armies[id].objective {
                mistakes.check(&path, "objective", self.write_objective(id, typed));
            }
        }
        self.edit_board(|editor| editor.review_objectives());
    }

    /// The faction of this name, which joins the war's list if it is new.
    pub(crate) fn found_faction(&mut self, typed: &str) -> Result<FactionId> {
        let name = faction_name(typed)?;
        self.war.require_room_for(&name)?;
        let id = self.edit_board(|editor| editor.faction(&name)).0;
        let all = self.view().faction_names().map(str::to_owned).collect();
        self.war.settings.edit().factions = all;
        Ok(id)
    }

    fn set_up_army(
        &mut self,
        faction: FactionId,
        side: &FactionSetup,
        setup: &ArmySetup,
        path: &str,
        mistakes: &mut Mistakes,
    ) -> Option<PieceId> {
        let (rules, known) = (self.rules(), mistakes.count());
        mistakes.within(path, "funds", setup.funds, 0..=MAX_GOLD.into());
        mistakes.within(path, "stipend", setup.stipend, 0..=MAX_GOLD.into());
        mistakes.within(path, "health", setup.health, 1..=*HEALTH.end());
        mistakes.within(path, "renown", setup.renown, 0..=1000);
        for (key, modifier) in [("int", setup.int), ("wis", setup.wis), ("cha", setup.cha)] {
            mistakes.within(path, key, modifier, -100..=100);
        }
        mistakes.check(path, "name", self.free_name(&setup.name, None));
        let at = mistakes.read(path, "at", &setup.at, |typed| self.camp(typed));
        let objective = mistakes.read(path, "objective", &setup.objective, Objective::parse);
        let troops = mistakes.read(path, "troops", &setup.troops, |list| {
            parse_troops(&rules, list)
        });
        let assets = mistakes.read(path, "assets", &setup.assets, |list| {
            parse_assets(&rules, list)
        });
        let speciality = mistakes.read(path, "speciality", &setup.speciality, |typed| {
            parse_speciality(&rules, typed)
        });
        if mistakes.count() > known {
            return None;
        }
        let price = |troop: &Troop| u64::from(troop.price(&rules)) * u64::from(troop.count);
        let price = troops
            .as_ref()
            .map(|troops| troops.iter().map(price).sum::<u64>());
        let recipe = Recipe {
            int: setup.int,
            wis: setup.wis,
            cha: setup.cha,
            scale: self.war.settings.scale,
            renown: setup.renown,
            speciality,
            funds: setup
                .funds
                .or(price.map(|price| price.min(MAX_GOLD.into()) as u32)),
            troops,
            assets: assets.unwrap_or_default(),
        };
        let identity = Identity {
            name: Some(setup.name.clone()),
            commander: setup.commander.clone(),
            description: setup.description.clone(),
            faction: Some(self.war.campaign.factions[faction].name.clone()),
            religion: setup.religion.clone().or(side.religion.clone()),
        };
        let raised = self.raise(&recipe, None, &identity);
        let raised = raised.map_err(|cause| Refusal(format!("{}: {cause}", setup.name)));
        let id = mistakes.check(path, "name", raised)?.army.id;
        let army = &mut self.war.armies[id];
        army.by_hand.clear();
        army.max_health = setup.health.unwrap_or(army.max_health);
        army.health = army.max_health;
        army.stipend = setup.stipend.unwrap_or(army.stipend);
        army.objective = objective.or(army.objective.take());
        if setup.assets.is_none() {
            army.pick_assets(&rules, &mut self.dice);
        }
        self.war.campaign_info.edit().on_offer.push(id);
        self.edit_board(|editor| editor.deploy(id, faction, at));
        Some(id)
    }

    /// The hex of land that `typed` names or, with no map, perhaps the open country.
    pub(crate) fn camp(&self, typed: &str) -> Result<Hex> {
        if self.war.map.is_none() && (same(typed, "field") || same(typed, "the field")) {
            return Ok(THE_FIELD);
        }
        if let (Some(map), Ok(hex)) = (self.war.map.as_ref(), typed.parse::<Hex>()) {
            map.check_hex(hex)?;
        }
        let hex = self.view().hex(typed)?;
        if self.war.map.as_ref().is_some_and(|map| !map.is_land(hex)) {
            return refuse(format!("{hex} is open water. Name a hex of land."));
        }
        Ok(hex)
    }
}

/// Commands take `none` for no faction.
pub(crate) fn faction_name(typed: &str) -> Result<String> {
    if same(typed, "none") {
        return refuse("A faction cannot be called none. Choose another name.");
    }
    name("faction's name", typed)
}
