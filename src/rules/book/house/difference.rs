//! How two rulebooks differ, in the words of the game.

use itertools::Itertools;
use serde_json::Value;

use crate::book::Rulebook;
use tercio_text::{capitalised, clip, listed};

/// A value that is new, gone or changed. A whole entry that comes or goes is one difference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleDifference {
    /// The name of an entry, or else a part of the rules such as `Battle`.
    pub subject: String,
    /// Such as `nightfall after round`. Empty for a whole entry.
    pub value: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// Whether the subject is a whole monthly event, which `old` or `new` then tells in a sentence.
    pub is_event: bool,
}

fn is_present(value: &Value) -> bool {
    !value.is_null() && value["retired"] != true && !value.as_array().is_some_and(Vec::is_empty)
}

fn is_given(value: &Value) -> bool {
    is_present(value) && !value.as_object().is_some_and(|fields| fields.is_empty())
}

/// All that a monthly event says and does.
fn event_words(event: &Value) -> String {
    let given = |key| Some(&event[key]).filter(|value| is_given(value));
    let (text, weight) = (words(&event["text"]), &event["weight"]);
    let mut parts = vec![format!("{text} Weight {weight}")];
    if let Some(funds) = given("raises") {
        parts.push(format!("raises an army with {} gp", words(funds)));
    }
    let changes = event["changes"].as_object().into_iter().flatten();
    for (what, change) in changes.filter(|(_, change)| is_given(change)) {
        parts.push(match change.as_object() {
            Some(troops) => {
                let troop = |(kind, count): (&String, _)| format!("{count} {}", spaced(kind));
                format!("gives an army {}", listed(troops.iter().map(troop)))
            }
            None => format!("changes an army's {what} by {}", words(change)),
        });
    }
    if let Some(most) = given("destroys") {
        parts.push(format!(
            "disbands an army of up to {most} Health that has no player"
        ));
    }
    parts.join("; ")
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(words).join(", "),
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| format!("{} {}", spaced(key), words(value));
            let given = fields.iter().filter(|(_, value)| is_given(value));
            format!("({})", given.map(field).join(", "))
        }
        _ => value.to_string(),
    }
}

fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

/// `keys` lead from `subject` to these two values.
fn compare(subject: &str, keys: &[&str], [old, new]: [&Value; 2], found: &mut Vec<RuleDifference>) {
    let event = match keys {
        ["events", key] => Some(format!("Event \"{}\"", spaced(key))),
        _ => None,
    };
    let terrain = match keys {
        ["terrain", key] => Some(capitalised(&spaced(key))),
        _ => None,
    };
    let name = old["name"].as_str().or(new["name"].as_str());
    let (subject, keys) = match event.as_deref().or(terrain.as_deref()).or(name) {
        Some(name) => (name, &[][..]),
        None => (subject, keys),
    };
    match (old, new) {
        _ if old == new || (!is_present(old) && !is_present(new)) => {}
        (Value::Object(before), Value::Object(after)) if is_present(old) && is_present(new) => {
            for key in before.keys().chain(after.keys()).unique() {
                let keys = [keys, &[key]].concat();
                compare(subject, &keys, [&old[key], &new[key]], found);
            }
        }
        _ => {
            let shown = |value| match event {
                _ if !is_present(value) => None,
                Some(_) => Some(event_words(value)),
                None => Some(clip(&words(value), 100)),
            };
            let named = match keys {
                ["effects", effect @ ..] if !effect.is_empty() => effect,
                _ => keys,
            };
            found.push(RuleDifference {
                subject: subject.to_owned(),
                value: spaced(&named.join(" ")),
                old: shown(old),
                new: shown(new),
                is_event: event.is_some(),
            });
        }
    }
}

impl Rulebook {
    pub fn differences(&self, new: &Rulebook) -> Vec<RuleDifference> {
        let [old, new] = [self, new].map(|book| serde_json::to_value(book).unwrap_or_default());
        let mut found = Vec::new();
        for (part, before) in old.as_object().into_iter().flatten() {
            let subject = capitalised(&spaced(part));
            compare(&subject, &[], [before, &new[part]], &mut found);
        }
        found
    }
}
