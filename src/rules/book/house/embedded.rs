//! House rules as the `[rules]` table of another file, such as a scenario.

use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use super::{Mistake, ONLY_CHANGES, joined};
use crate::book::{Problem, Rulebook, STANDARD_TEXT};

const MAX_MISTAKES: usize = 20;

impl Rulebook {
    pub const EMBEDDED_AS: &str = "rules";

    /// The rules that `table` makes of the standard ones, with their whole text, and its mistakes.
    /// Each wrong key is left out, so that the rest can be checked.
    pub fn read_embedded(mut table: Table) -> (Option<(Self, String)>, Vec<Problem>) {
        table.entry(ONLY_CHANGES).or_insert(value(true));
        table.decor_mut().clear();
        let (mut file, mut problems) = (DocumentMut::from(table), Vec::new());
        while problems.len() < MAX_MISTAKES {
            let read = Self::standard().amended(STANDARD_TEXT, &file.to_string());
            let Mistake { path, cause, .. } = match read {
                Ok(rules) => return (Some(rules), problems),
                Err(mistake) => mistake,
            };
            let path = path.unwrap_or_default();
            problems.push(Problem::new(joined(Self::EMBEDDED_AS, &path), cause));
            if remove(file.as_table_mut(), &path).is_none() {
                break;
            }
        }
        (None, problems)
    }

    /// The whole text of a war's rules, with its comments, as tables under `[rules]`.
    pub fn embedded(text: &str) -> Result<String, toml_edit::TomlError> {
        let mut rules = text.parse::<DocumentMut>()?.as_table().clone();
        rules.set_implicit(false);
        rules.insert(ONLY_CHANGES, value(false));
        let mut file = DocumentMut::new();
        file.insert(Self::EMBEDDED_AS, Item::Table(rules));
        Ok(file.to_string())
    }
}

/// Removes the key at `path`, or the one that holds a list of which `path` names an item.
fn remove(table: &mut dyn TableLike, path: &str) -> Option<Item> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match table.get_mut(key)?.as_table_like_mut() {
        Some(inner) if !rest.is_empty() => remove(inner, rest),
        _ => table.remove(key),
    }
}
