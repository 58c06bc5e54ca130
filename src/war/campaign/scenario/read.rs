//! Reading a scenario's file. A line or a key that is wrong is noted and left out, so that one
//! reading finds every mistake.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use serde_path_to_error::{Path, Segment};
use toml::Value;
use toml::de::DeTable;
use toml_edit::{DocumentMut, Item};

use super::Scenario;
use super::mistakes::{MAX_MISTAKES, Mistakes};
use crate::{HouseRules, Result, refuse};
use tercio_rules::book::{Rulebook, explain, line_of, untangle};
use tercio_rules::map::{Map, MapError};
use tercio_text::clip;

/// TOML gives a key to the table above it, which surprises whoever adds one at the end of a file.
const WAR_KEYS: [&str; 8] = [
    "about",
    "fog",
    "start_date",
    "last_turn",
    "hold",
    "victory",
    "alliances",
    "map",
];

/// A scenario as it was read, with the mistakes that show without a war.
#[derive(Debug, Clone, Default)]
pub struct ScenarioFile {
    pub(super) text: String,
    pub(super) scenario: Scenario,
    pub(super) rules: Option<HouseRules>,
    pub(super) map: Option<Map>,
    pub(super) mistakes: Mistakes,
}

impl ScenarioFile {
    /// The refusal of any other kind of file.
    pub const WRONG_KIND: &str = "That file is not a scenario, such as /campaign scenario writes. \
        For a map, begin the war with just its name, and then attach the file to /map edit. House \
        rules go to /campaign rules, and an exported war to /campaign import.";

    pub fn read(text: &str) -> Result<Self> {
        // Mending what a phone did would also straighten the quotes in a briefing that is whole.
        let text = match DeTable::parse(text) {
            Ok(_) => text.to_owned(),
            Err(_) => untangle(text),
        };
        let opens_a_part = |line: &str| {
            let line = line.to_lowercase().replace(char::is_whitespace, "");
            ["map=\"", "map='", "[[factions", "[[places", "factions="]
                .iter()
                .any(|start| line.starts_with(start))
        };
        if !text.lines().any(opens_a_part) {
            return refuse(Self::WRONG_KIND);
        }
        let mut file = Self {
            text,
            ..Self::default()
        };
        let Some(mut document) = file.read_lines() else {
            file.mistakes.refuse_any(Some(&file.text))?;
            return refuse(Self::WRONG_KIND);
        };
        if let Some(rules) = document.remove(Rulebook::EMBEDDED_AS) {
            file.read_rules(rules);
        }
        match toml::from_str(&document.to_string()) {
            Ok(keys) => file.read_keys(plainly(keys)),
            Err(error) => file.mistakes.add("", explain(error.message())),
        }
        file.read_map();
        Ok(file)
    }

    pub fn name(&self) -> Option<&str> {
        self.scenario.name.as_deref()
    }

    pub fn about(&self) -> Option<&str> {
        self.scenario.about.as_deref()
    }

    pub fn fog(&self) -> Option<bool> {
        self.scenario.fog
    }

    /// `None` if a line is broken on which the meaning of others depends.
    fn read_lines(&mut self) -> Option<DocumentMut> {
        let mut lines = self.text.lines().collect_vec();
        let (mut broken, mut is_past_mending) = (BTreeSet::new(), false);
        for error in DeTable::parse_recoverable(&self.text)
            .1
            .iter()
            .take(4 * MAX_MISTAKES)
        {
            let number = line_of(&self.text, error.span()?.start).min(lines.len());
            if broken.insert(number) {
                let line = std::mem::take(&mut lines[number - 1]).trim();
                let cause = advice(line).unwrap_or(error.message());
                let cause = format!("I cannot read \"{}\": {cause}", clip(line, 60));
                self.mistakes.on_line(number, explain(&cause));
                is_past_mending |= line.starts_with('[') || line.contains("\"\"\"");
            }
        }
        self.text = lines.join("\n");
        self.text.parse().ok().filter(|_| !is_past_mending)
    }

    fn read_rules(&mut self, rules: Item) {
        let Ok(table) = rules.into_table() else {
            let cause = "Write house rules as tables, such as [rules.battle].";
            return self.mistakes.add(Rulebook::EMBEDDED_AS, cause);
        };
        let (rules, problems) = Rulebook::read_embedded(table);
        self.rules = rules.map(|(book, text)| HouseRules {
            text,
            book: Arc::new(book),
        });
        for problem in problems {
            self.mistakes.add(&problem.path, problem.complaint);
        }
    }

    fn read_keys(&mut self, mut keys: Value) {
        while self.mistakes.count() < MAX_MISTAKES {
            let error = match serde_path_to_error::deserialize(keys.clone()) {
                Ok(scenario) => return self.scenario = scenario,
                Err(error) => error,
            };
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => (index + 1).to_string(),
                other => other.to_string(),
            };
            let path = error.path().iter().map(step).join(".");
            let (message, key) = (error.inner().message(), remove(&mut keys, error.path()));
            let cause = match &key {
                Some(key) if !message.starts_with("unknown field") => format!("{key}: {message}"),
                Some(key) if WAR_KEYS.contains(&key.as_str()) => {
                    format!(
                        "{key} is for the whole war, so move it above the first line in square brackets"
                    )
                }
                _ => message.to_owned(),
            };
            self.mistakes.add(&path, explain(&cause));
            if key.is_none() {
                return;
            }
        }
    }

    fn read_map(&mut self) {
        let Some(text) = &self.scenario.map else {
            return;
        };
        let rules = self
            .rules
            .as_ref()
            .map_or(Rulebook::standard(), |house| &house.book);
        let (map, mistakes) = Map::read_with_mistakes(text, &rules.map);
        self.map = map;
        for mistake in mistakes {
            // The map's first line is the one after its opening quotes.
            match mistake {
                MapError::Line(line, cause) => self.mistakes.below("map", line, cause.to_string()),
                cause => self.mistakes.add("map", cause.to_string()),
            }
        }
    }
}

/// How to mend the usual kinds of broken line, which the parser names only in its own terms.
fn advice(line: &str) -> Option<&'static str> {
    if line.starts_with('[') {
        return None;
    }
    let quotes = line.matches('"').count();
    Some(match line.split_once('=').map(|(key, _)| key.trim()) {
        Some("start_date") => "write one date, as in start_date = 1624-08-28",
        Some("fog" | "garrison") => "give it once, as true or false",
        Some(_) if quotes % 2 == 1 => {
            "close the quotes. Text of several lines needs three double quotes at each end"
        }
        Some(_) if quotes == 0 => {
            "give it once, as a whole number, true or false, or else text in double quotes"
        }
        Some(_) => return None,
        None => "write key = value. Text of several lines needs three double quotes at each end",
    })
}

/// With keys in lower case and in our spelling, and with dates as text.
fn plainly(value: Value) -> Value {
    match value {
        Value::Table(table) => {
            let pair = |(key, value): (String, Value)| {
                let key = key.to_lowercase().replace([' ', '-'], "_");
                (key.replace("color", "colour"), plainly(value))
            };
            Value::Table(table.into_iter().map(pair).collect())
        }
        Value::Array(items) => Value::Array(items.into_iter().map(plainly).collect()),
        Value::Datetime(date) => Value::String(date.to_string()),
        other => other,
    }
}

/// Removes the last key of `path`, and returns it.
fn remove(mut value: &mut Value, path: &Path) -> Option<String> {
    let steps = path.iter().collect_vec();
    let last = steps
        .iter()
        .rposition(|step| matches!(step, Segment::Map { .. }))?;
    for step in &steps[..last] {
        value = match step {
            Segment::Seq { index } => value.get_mut(*index)?,
            key => value.get_mut(key.to_string())?,
        };
    }
    let key = steps[last].to_string();
    value.as_table_mut()?.remove(&key).map(|_| key)
}
