//! What an edit has changed on a map.

use indexmap::IndexMap;

use super::{Hex, HexGround, Map, Place};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MapChange<'a> {
    Founded(&'a Place),
    Removed(&'a Place),
    /// A place as it was and as it is, with another name, hex or kind.
    Altered(&'a Place, &'a Place),
    /// The hexes that now have this ground.
    Ground(Vec<Hex>, HexGround),
    /// The hexes that now belong to this region.
    Region(Vec<Hex>, &'a str),
    RegionGone(&'a str),
}

impl Map {
    /// How `new` differs from this map, after an edit of `hexes`.
    pub fn changes<'a>(&'a self, new: &'a Map, hexes: &[Hex]) -> Vec<MapChange<'a>> {
        let only_on = |map: &'a Map, other: &Map| -> Vec<&'a Place> {
            let differs = |place: &&Place| other.place_at(place.hex) != Some(place);
            map.places.iter().filter(differs).collect()
        };
        // An edit names one place at most, so a place that comes as another goes is that one.
        let mut changes = match (&only_on(self, new)[..], &only_on(new, self)[..]) {
            ([old], [new]) => vec![MapChange::Altered(old, new)],
            (gone, come) => {
                let gone = gone.iter().map(|place| MapChange::Removed(place));
                gone.chain(come.iter().map(|place| MapChange::Founded(place)))
                    .collect()
            }
        };
        let mut grounds: IndexMap<HexGround, Vec<Hex>> = IndexMap::new();
        for &hex in hexes {
            if self.ground(hex) != new.ground(hex) {
                grounds.entry(new.ground(hex)).or_default().push(hex);
            }
        }
        for (ground, hexes) in grounds {
            changes.push(MapChange::Ground(hexes, ground));
        }
        for region in &new.regions {
            let old = self.regions.iter().find(|old| old.name == region.name);
            let is_new = |hex: &&Hex| old.is_none_or(|old| !old.anchors.contains(hex));
            let gained: Vec<Hex> = region.anchors.iter().filter(is_new).copied().collect();
            if !gained.is_empty() {
                changes.push(MapChange::Region(gained, &region.name));
            }
        }
        let gone = (self.regions.iter())
            .filter(|old| new.regions.iter().all(|kept| kept.name != old.name));
        changes.extend(gone.map(|old| MapChange::RegionGone(&old.name)));
        changes
    }
}
