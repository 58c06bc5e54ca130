//! A scenario: a whole war's set-up as one file.

mod factions;

use std::ops::RangeInclusive;

use serde::Deserialize;

pub use self::factions::{ArmySetup, FactionSetup};
use crate::rules::book::{Problem, within};
use crate::rules::campaign::Victory;
use crate::rules::map::Map;
use crate::war::{Refusal, Result, Step};

#[derive(Deserialize)]
struct Sample {
    last_turn: u32,
    map: Map,
    factions: Vec<FactionSetup>,
}

/// What is wrong with a set-up: each a sentence, at the dotted path of its key.
#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, path: impl Into<String>, cause: impl Into<String>) {
        self.0.push(Problem::new(path, cause));
    }

    fn check<T>(
        &mut self,
        table: &str,
        key: &str,
        checked: Result<T, impl Into<Refusal>>,
    ) -> Option<T> {
        let path = [table, key].join(".");
        let noted = checked.map_err(|error| self.add(path.trim_start_matches('.'), error.into().0));
        noted.ok()
    }

    /// What `read` makes of a key that may be left out.
    fn read<T, E: Into<Refusal>>(
        &mut self,
        table: &str,
        key: &str,
        typed: &Option<String>,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        self.check(table, key, read(typed.as_deref()?))
    }

    fn within(
        &mut self,
        table: &str,
        key: &str,
        value: Option<impl Into<i64>>,
        range: RangeInclusive<i64>,
    ) {
        let checked = value.map_or(Ok(()), |value| within(key, value, range));
        self.check(
            table,
            key,
            checked.map_err(|problem| Refusal(format!("{problem}."))),
        );
    }
}

impl Step<'_> {
    /// Fills a new campaign with a map, two factions and their armies. The commanders are rolled.
    pub fn stage_sample(&mut self) -> Result<()> {
        let sample: Sample =
            toml::from_str(include_str!("../../../../data/sample.toml")).expect("data/ is valid");
        *self.war.map.edit() = Some(sample.map);
        self.map_changed(true);
        self.stage_factions(&sample.factions)?;
        self.set_victory(Victory::MostPlaces(sample.last_turn))
    }
}
