//! Edits that reach into every table, by way of its JSON.

use serde_json::Value;

/// Calls `edit` on every value, outermost first. Gives the new text only if something changed.
pub fn edited(json: &str, mut edit: impl FnMut(&mut Value)) -> Option<String> {
    let before: Value = serde_json::from_str(json).ok()?;
    let mut after = before.clone();
    walk(&mut after, &mut edit);
    (after != before).then(|| after.to_string())
}

fn walk(value: &mut Value, edit: &mut impl FnMut(&mut Value)) {
    edit(value);
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => return,
    };
    for value in inner {
        walk(value, edit);
    }
}
