//! Reading a rulebook that lacks keys, as one does that an earlier version handed out or stored.
//!
//! Each required key that is missing takes its value from `data/`. An optional key stays out, and so
//! does a whole row or event, since leaving those out is how a GM removes them.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_path_to_error::Segment;
use toml::Value;

use super::terrain::{add_standard_terrain, move_stored_penalties};
use super::{Rulebook, STANDARD_TEXT};

type ReadError = serde_path_to_error::Error<toml::de::Error>;

static STANDARD: LazyLock<Value> =
    LazyLock::new(|| toml::from_str(STANDARD_TEXT).expect("data/ is valid"));

/// Stops at the first mistake of any other kind.
pub(super) fn complete(rules: &mut Value) -> Result<Rulebook, ReadError> {
    add_standard_terrain(rules, &STANDARD);
    loop {
        match serde_path_to_error::deserialize(rules.clone()) {
            Err(error) if add_missing_key(rules, &error).is_some() => {}
            read => return read,
        }
    }
}

impl Rulebook {
    /// For `deserialize_with`.
    pub fn read_stored<'de, D: Deserializer<'de>>(stored: D) -> Result<Arc<Self>, D::Error> {
        let mut rules =
            Value::try_from(OrderedJson::deserialize(stored)?).map_err(Error::custom)?;
        move_stored_penalties(&mut rules);
        let book = complete(&mut rules)
            .map_err(|error| Error::custom(error.inner().to_string().trim().replace('\n', " ")))?;
        Ok(Arc::new(book))
    }
}

/// `serde_json::Value` would sort the rows of a table, and TOML's `Value` cannot read a null.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum OrderedJson {
    Object(IndexMap<String, OrderedJson>),
    Other(Option<Value>),
}

/// Gives `None` unless `error` is about a missing key that the standard rules have.
fn add_missing_key(rules: &mut Value, error: &ReadError) -> Option<()> {
    let key = error.inner().message().strip_prefix("missing field `")?;
    let key = key.strip_suffix('`')?;
    let (mut table, mut standard) = (rules, &*STANDARD);
    for step in error.path() {
        (table, standard) = match step {
            Segment::Map { key } => (table.get_mut(key)?, standard.get(key)?),
            Segment::Seq { index } => (table.get_mut(*index)?, standard.get(*index)?),
            Segment::Enum { .. } | Segment::Unknown => return None,
        };
    }
    let replaced = table
        .as_table_mut()?
        .insert(key.into(), standard.get(key)?.clone());
    replaced.is_none().then_some(())
}
