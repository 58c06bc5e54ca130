//! Gathers places into regions, and names both in the region's tongue.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::towns::Site;
use crate::map::{Hex, Map, MapError, PlaceKind, Region};
use tercio_dice::{Dice, Generator};

#[derive(Deserialize)]
struct PlaceNames {
    tongue: Vec<Tongue>,
}

#[derive(Deserialize)]
struct Tongue {
    stems: Vec<String>,
    endings: Vec<String>,
    regions: Vec<String>,
}

static NAMES: LazyLock<PlaceNames> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../data/place-names.toml")).expect("the names are valid")
});

pub(super) fn christen(
    map: &mut Map,
    sites: &[Site],
    dice: &mut Generator,
) -> Result<(), MapError> {
    let seats = seats(sites, (sites.len() * 3 / 2).isqrt().max(2));
    let nearest_seat = |hex: Hex| seats.iter().position_min_by_key(|seat| seat.distance(hex));
    let first_tongue = dice.pick(NAMES.tongue.len());
    let mut taken = HashSet::new();
    let mut regions = Vec::new();
    for (index, seat) in seats.iter().enumerate() {
        // A small map speaks two tongues, and a large one has one in each quarter.
        let east = usize::from(seat.column >= map.width() / 2);
        let south = usize::from(map.height() > 20 && seat.row >= map.height() / 2);
        let tongue = &NAMES.tongue[(first_tongue + east + 2 * south) % NAMES.tongue.len()];
        let mut coin = |stems: &[String], endings: &[String]| loop {
            let [stem, ending] = [stems, endings].map(|words| &words[dice.pick(words.len())]);
            let name = format!("{stem}{ending}");
            if !stem.eq_ignore_ascii_case(ending) && taken.insert(name.clone()) {
                break name;
            }
        };
        let mut anchors = Vec::new();
        for &(hex, kind) in sites {
            if nearest_seat(hex) == Some(index) {
                let name = styled(kind, coin(&tongue.stems, &tongue.endings));
                map.add_place(&name, kind, hex)?;
                anchors.push(hex);
            }
        }
        let name = coin(&tongue.stems, &tongue.regions);
        regions.push(Region { name, anchors });
    }
    map.set_regions(regions)
}

/// Sites that are spread out: each is the farthest from those before it.
fn seats(sites: &[Site], count: usize) -> Vec<Hex> {
    let mut seats: Vec<Hex> = Vec::new();
    for _ in 0..count.min(sites.len()) {
        let remoteness = |hex: &Hex| seats.iter().map(|seat| seat.distance(*hex)).min();
        seats.extend(sites.iter().map(|(hex, _)| *hex).max_by_key(remoteness));
    }
    seats
}

/// Names for places that have none, all in one tongue until that has no more.
pub fn spare_names() -> impl Iterator<Item = String> {
    NAMES
        .tongue
        .iter()
        .flat_map(|Tongue { stems, endings, .. }| {
            let pairs = (0..endings.len()).cartesian_product(stems.iter().enumerate());
            pairs.map(|(lap, (index, stem))| {
                format!("{stem}{}", endings[(lap + index) % endings.len()])
            })
        })
}

pub fn styled(kind: PlaceKind, name: String) -> String {
    match kind {
        PlaceKind::Major | PlaceKind::Minor => name,
        PlaceKind::Fort => format!("Fort {name}"),
        PlaceKind::Bridge => format!("{name} Bridge"),
        PlaceKind::Pass => format!("{name} Pass"),
        PlaceKind::Junction => format!("{name} Cross"),
    }
}
