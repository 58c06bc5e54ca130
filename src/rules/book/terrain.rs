//! What reading a rulebook does about terrain: every war has the standard kinds, and the first
//! release kept their costs in one table, `[map.penalty]`.

use toml::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

/// Moves each cost under `[map.penalty]` to where the rules now have it.
pub(super) fn move_penalties(rules: &mut DocumentMut) -> Option<()> {
    let map = rules.get_mut("map")?.as_table_like_mut()?;
    let penalties = map.get("penalty")?.clone().into_table().ok()?;
    map.remove("penalty");
    for (key, penalty) in penalties {
        if key == "river" {
            map.insert("river", penalty);
        } else {
            table_at(table_at(map, "terrain")?, &key)?.insert("penalty", penalty);
        }
    }
    Some(())
}

fn table_at<'a>(above: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !above.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        above.insert(key, Item::Table(table));
    }
    above.get_mut(key)?.as_table_like_mut()
}

/// The same for a stored rulebook.
pub(super) fn move_stored_penalties(rules: &mut Value) -> Option<()> {
    let map = rules.get_mut("map")?;
    map.get("penalty")?;
    let mut section: DocumentMut = format!("map = {map}").parse().ok()?;
    move_penalties(&mut section);
    *map = section
        .to_string()
        .parse::<toml::Table>()
        .ok()?
        .remove("map")?;
    Some(())
}

/// Adds each standard terrain, and each key of one, that `rules` leave out.
pub(super) fn add_standard_terrain(rules: &mut Value, standard: &Value) -> Option<()> {
    let given = rules.get_mut("map")?.get_mut("terrain")?.as_table_mut()?;
    let mut all = standard["map"]["terrain"].as_table()?.clone();
    for (key, row) in std::mem::take(given) {
        match (all.get_mut(&key), row) {
            (Some(Value::Table(whole)), Value::Table(changes)) => whole.extend(changes),
            (_, row) => drop(all.insert(key, row)),
        }
    }
    *given = all;
    Some(())
}
