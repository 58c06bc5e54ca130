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

/// Stops at the first mistake of any other kind, which reading the rules will then report.
pub(super) fn complete(rules: &mut Value) {
    add_standard_terrain(rules, &STANDARD);
    while let Err(error) = serde_path_to_error::deserialize::<_, Rulebook>(rules.clone())
        && add_missing_key(rules, &error).is_some()
    {}
}

impl Rulebook {
    /// For `deserialize_with`.
    pub fn read_stored<'de, D: Deserializer<'de>>(stored: D) -> Result<Arc<Self>, D::Error> {
        let mut rules =
            Value::try_from(OrderedJson::deserialize(stored)?).map_err(Error::custom)?;
        move_stored_penalties(&mut rules);
        complete(&mut rules);
        rules
            .try_into()
            .map_err(|error| Error::custom(error.to_string().trim().replace('\n', " ")))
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
