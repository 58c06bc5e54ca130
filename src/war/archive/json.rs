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
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| walk(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| walk(field, edit)),
        _ => {}
    }
}

/// A field of `given` that holds something and is missing from `kept`, such as a misspelt one.
pub fn lost_field<'a>(given: &'a Value, kept: &Value) -> Option<&'a str> {
    match given {
        Value::Array(items) => {
            (items.iter().zip(kept.as_array()?)).find_map(|(given, kept)| lost_field(given, kept))
        }
        Value::Object(fields) => fields
            .iter()
            .find_map(|(name, given)| match kept.get(name) {
                Some(kept) => lost_field(given, kept),
                // Records leave out some fields that are empty.
                None => (!is_empty(given)).then_some(name.as_str()),
            }),
        _ => None,
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        plain => plain.is_null() || *plain == 0 || *plain == false || *plain == "",
    }
}
