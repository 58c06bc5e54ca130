//! What differs between two states of one army.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{Abilities, Army, MAX_DESCRIPTION, Objective};
use crate::book::{Rulebook, Stat};
use crate::ranges::{COUNT, GOLD, HEALTH, MAX_LABEL, MAX_LIST, items, range, text};

/// One line of an army's sheet. It holds the names that the rulebook gave at the time, as notices store it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum SheetLine {
    Name(#[garde(custom(text(MAX_LABEL)))] String),
    Commander(#[garde(custom(text(MAX_LABEL)))] String),
    Description(#[garde(inner(custom(text(MAX_DESCRIPTION))))] Option<String>),
    Faction(#[garde(inner(custom(text(MAX_LABEL))))] Option<String>),
    Religion(#[garde(inner(custom(text(MAX_LABEL))))] Option<String>),
    Abilities(#[garde(dive)] Abilities),
    Renown(#[garde(custom(range(COUNT)))] u32),
    Speciality(#[garde(inner(custom(text(MAX_LABEL))))] Option<String>),
    Assets(#[garde(custom(items(0..=MAX_LIST)), inner(custom(text(MAX_LABEL))))] Vec<String>),
    Objective(#[garde(dive)] Option<Objective>),
    Troops(#[garde(dive, custom(items(0..=MAX_LIST)))] Vec<NamedCount>),
    /// Today's, then the maximum.
    Health(#[garde(inner(custom(range(HEALTH))))] [u32; 2]),
    Supplies(#[garde(custom(range(HEALTH)))] u32),
    Treasury(#[garde(custom(range(GOLD)))] u32),
    Stipend(#[garde(custom(range(GOLD)))] u32),
    Disorder(#[garde(dive, custom(items(0..=MAX_LIST)))] Vec<NamedCount>),
    Plan(#[garde(inner(custom(text(MAX_LABEL))))] Option<String>),
    /// Today's value, then the normal one.
    Stat(
        #[garde(skip)] Stat,
        #[garde(inner(custom(range(HEALTH))))] [u32; 2],
    ),
}

/// A kind of troops and how many there are, or a unit and its disorder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct NamedCount(
    #[garde(custom(text(MAX_LABEL)))] pub String,
    #[garde(custom(range(COUNT)))] pub u32,
);

impl Army {
    /// The lines of the sheet that differ, each as it is here and then as it is in `after`.
    pub fn differences(&self, rules: &Rulebook, after: &Self) -> Vec<[SheetLine; 2]> {
        let pairs = self.sheet(rules).into_iter().zip(after.sheet(rules));
        pairs
            .filter(|(old, new)| old != new)
            .map(Into::into)
            .collect()
    }

    fn sheet(&self, rules: &Rulebook) -> Vec<SheetLine> {
        let commander = &self.commander;
        let speciality = commander.speciality.as_ref();
        let assets = self.assets.iter().map(|key| rules.assets[key].name.clone());
        let troops = self.troops().into_iter();
        let troops = troops.map(|troop| NamedCount(troop.name(rules).to_owned(), troop.count));
        let disorder = self.disordered(rules);
        let mut sheet = vec![
            SheetLine::Name(self.name.clone()),
            SheetLine::Commander(commander.name.clone()),
            SheetLine::Description(commander.description.clone()),
            SheetLine::Faction(self.faction.clone()),
            SheetLine::Religion(self.religion.clone()),
            SheetLine::Abilities(commander.abilities),
            SheetLine::Renown(commander.renown),
            SheetLine::Speciality(speciality.map(|key| rules.specialities[key].name.clone())),
            SheetLine::Assets(assets.collect()),
            SheetLine::Objective(self.objective.clone()),
            SheetLine::Troops(troops.collect()),
            SheetLine::Health([self.health, self.max_health]),
            SheetLine::Supplies(self.supplies),
            SheetLine::Treasury(self.treasury),
            SheetLine::Stipend(self.stipend),
            SheetLine::Disorder(
                disorder
                    .map(|(unit, points)| NamedCount(unit, points))
                    .collect(),
            ),
            SheetLine::Plan(
                self.plan
                    .as_ref()
                    .map(|standing| standing.plan.name().into()),
            ),
        ];
        for stat in Stat::ALL {
            let (today, normal) = (self.current(rules, stat), self.stat(rules, stat));
            sheet.push(SheetLine::Stat(stat, [today, normal]));
        }
        sheet
    }
}
