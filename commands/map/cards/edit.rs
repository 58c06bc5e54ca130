//! What a GM's edit did to the map.

use crate::words::{bold, when};
use tercio::rules::map::{Hex, Map, MapChange, Place};
use tercio::text::{counted, listed};

const HEXES_NAMED: usize = 5;

fn kind(place: &Place) -> String {
    let noun = when(place.kind.is_settlement(), " settlement");
    format!("a {}{noun}", place.kind.name())
}

/// The subject of a sentence about `hexes`, with its verb.
fn are(hexes: &[Hex], map: &Map) -> String {
    let names = listed(hexes.iter().map(|hex| bold(&map.describe(*hex))));
    match hexes.len() {
        1 => format!("{names} is"),
        count if count <= HEXES_NAMED => format!("{names} are"),
        count => format!("{} are", counted(count as u32, "hex", "hexes")),
    }
}

/// `map` is the map after the edit.
pub fn told(change: &MapChange, map: &Map) -> String {
    match change {
        MapChange::Founded(place) => {
            let (name, hex) = (bold(&place.name), place.hex);
            format!("{name} was founded at {hex}, as {}.", kind(place))
        }
        MapChange::Removed(place) => {
            format!("{} was removed from {}.", bold(&place.name), place.hex)
        }
        MapChange::Altered(old, new) => {
            let parts = [
                (old.name != new.name).then(|| format!("is now called {}", bold(&new.name))),
                (old.hex != new.hex).then(|| format!("has moved from {} to {}", old.hex, new.hex)),
                (old.kind != new.kind).then(|| format!("is now {}", kind(new))),
            ];
            let news = listed(parts.into_iter().flatten());
            format!("{} {news}.", bold(&old.name))
        }
        MapChange::Ground(hexes, ground) => {
            format!("{} now {}.", are(hexes, map), ground.describe())
        }
        MapChange::Region(hexes, name) => format!("{} now in {}.", are(hexes, map), bold(name)),
        MapChange::RegionGone(name) => format!("The region {} is no more.", bold(name)),
    }
}
