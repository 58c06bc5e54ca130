//! How two rulebooks differ.

use itertools::Itertools;
use serde_json::Value;

use super::joined;
use crate::rules::book::Rulebook;
use crate::text::clip;

/// A value that is new, gone or changed. A whole entry that comes or goes is one difference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

fn compare(path: &str, old: &Value, new: &Value, found: &mut Vec<Difference>) {
    let present = |value: &Value| !value.is_null() && value["retired"] != true;
    match (old, new) {
        _ if old == new || (!present(old) && !present(new)) => {}
        (Value::Object(before), Value::Object(after)) if present(old) && present(new) => {
            for key in before.keys().chain(after.keys()).unique() {
                compare(&joined(path, key), &old[key], &new[key], found);
            }
        }
        _ => {
            let shown = |value: &Value| {
                let label = value.get("name").unwrap_or(value);
                present(value).then(|| {
                    clip(
                        &label
                            .as_str()
                            .map_or_else(|| label.to_string(), str::to_owned),
                        60,
                    )
                })
            };
            found.push(Difference {
                path: path.to_owned(),
                old: shown(old),
                new: shown(new),
            });
        }
    }
}

impl Rulebook {
    pub fn differences(&self, new: &Rulebook) -> Vec<Difference> {
        let [old, new] = [self, new].map(|book| serde_json::to_value(book).unwrap_or_default());
        let mut found = Vec::new();
        compare("", &old, &new, &mut found);
        found
    }
}
