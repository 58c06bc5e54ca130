//! Saying where in a rules file a mistake is, and what would mend it.

use std::ops::Range;

use itertools::Itertools;
use toml::de::{DeTable, DeValue};

use super::joined;
use tercio_text::{clip, nearest};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map_or_else(String::new, |line| format!("Line {line}: ")))]
pub struct Mistake {
    pub line: Option<usize>,
    pub cause: String,
    /// The dotted path of the key that is wrong, where one is.
    pub path: Option<String>,
}

/// A misspelt key makes a new entry, which then lacks most of its fields.
pub(super) fn nearest_entry(present: &str, path: &str) -> String {
    let (table, key) = path.rsplit_once('.').unwrap_or_default();
    let known = places(present);
    let keys = known
        .iter()
        .filter_map(|(known, ..)| known.rsplit_once('.'))
        .filter(|(above, _)| *above == table);
    nearest(key, keys.map(|(_, key)| key))
        .filter(|near| *near != key)
        .map_or_else(String::new, |near| format!(". Did you mean {near}?"))
}

pub fn line_of(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|byte| *byte == b'\n').count()
}

/// Each dotted path of a document, with where its key and its value stand.
fn places(text: &str) -> Vec<(String, Range<usize>, Range<usize>)> {
    fn walk(path: &str, table: &DeTable, found: &mut Vec<(String, Range<usize>, Range<usize>)>) {
        for (key, value) in table {
            let path = joined(path, key.get_ref());
            found.push((path.clone(), key.span(), value.span()));
            match value.get_ref() {
                DeValue::Table(inner) => walk(&path, inner, found),
                DeValue::Array(items) => {
                    for (place, item) in (1..).zip(items.iter()) {
                        let path = joined(&path, &format!("{place}"));
                        found.push((path.clone(), item.span(), item.span()));
                        if let Some(inner) = item.get_ref().as_table() {
                            walk(&path, inner, found);
                        }
                    }
                }
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    if let Ok(root) = DeTable::parse(text) {
        walk("", root.get_ref(), &mut found);
    }
    found
}

/// The innermost path whose key or value holds `span`.
pub(super) fn path_at(text: &str, span: Range<usize>) -> Option<String> {
    let holds = |place: &Range<usize>| {
        !span.is_empty() && place.start <= span.start && span.end <= place.end
    };
    let holding = places(text)
        .into_iter()
        .filter(|(_, key, value)| holds(key) || holds(value));
    holding.map(|(path, ..)| path).max_by_key(String::len)
}

/// Where `path` stands or, if the file does not have it, the nearest table above it.
pub fn span_of(text: &str, path: &str) -> Option<Range<usize>> {
    let leads_to = |known: &str| {
        path.strip_prefix(known)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let above = places(text)
        .into_iter()
        .filter(|(known, ..)| leads_to(known));
    above
        .max_by_key(|(known, ..)| known.len())
        .map(|(_, key, _)| key)
}

/// serde lists every name that would do. The nearest says more.
pub fn explain(message: &str) -> String {
    let message = &message
        .replace("unknown variant", "unknown name")
        .replace("invalid type:", "found")
        .replace("invalid value:", "found");
    let quoted = message.split('`').skip(1).step_by(2).collect_vec();
    if let Some((unknown, _)) = message.split_once(", expected")
        && unknown.contains("unknown ")
        && let Some((typed, valid)) = quoted.split_first()
        && let Some(name) = nearest(typed, valid.iter().copied())
    {
        let unknown = clip(unknown, 200).replace('`', "\"");
        return format!("{unknown}. Did you mean {name}?");
    }
    let sentence = clip(message.trim(), 600)
        .replace('`', "\"")
        .replace('\n', "; ")
        .replace("expected u32", "expected a whole number from 0 up")
        .replace("expected i32", "expected a whole number")
        .replace("a sequence", "a list in square brackets")
        .replace("found sequence", "found a list")
        .replace("found map", "found a table")
        .replace("expected a string", "expected text or dice in quotes");
    if sentence.ends_with(['.', '?']) {
        sentence
    } else {
        sentence + "."
    }
}
