//! The words that map makers use for terrain, places, roads and rivers.

use itertools::Itertools;

use crate::map::{MapRules, PlaceKind, Terrain};
use tercio_text::fold;

/// The first row that has one of a hex's words decides, so wooded hills are hills.
const TERRAINS: [(Terrain, &str); 10] = [
    (Terrain::MOUNTAINS, "mountain volcano volcanic peak alpine"),
    (Terrain::HILLS, "hill hilly badlands highland foothill"),
    (
        Terrain::MARSH,
        "marsh marshes marshland swamp swampland wetland fen moor bog mire mangrove",
    ),
    (Terrain::JUNGLE, "jungle rainforest"),
    (
        Terrain::FOREST,
        "forest forested trees firs wood wooded woodland taiga",
    ),
    (
        Terrain::WATER,
        "water ocean sea lake coast reef shoal marine",
    ),
    (Terrain::SNOW, "snow snowfield tundra ice glacier arctic"),
    (Terrain::DESERT, "desert dune"),
    (
        Terrain::PLAINS,
        "plain flat clear open grass grassland farm farmland field meadow prairie steppe savanna \
         savannah scrub scrubland shrubland bush bushes brushland heath beach island tree fir",
    ),
    // In Text Mapper this is a colour too.
    (Terrain::DESERT, "sand"),
];

const PLACES: [(PlaceKind, &str); 6] = [
    (PlaceKind::Major, "major capital city metropolis cathedral"),
    (
        PlaceKind::Fort,
        "fort fortress castle keep tower citadel stronghold",
    ),
    (
        PlaceKind::Minor,
        "minor town village hamlet thorp thorpe house settlement cottage clanmoot camp port",
    ),
    (PlaceKind::Bridge, "bridge"),
    (PlaceKind::Pass, "pass"),
    (PlaceKind::Junction, "junction crossroad"),
];

/// The words of a name such as `Flat Forest Mixed` or `fir-hill`, in lower case.
pub struct Keywords(Vec<String>);

impl Keywords {
    pub fn new(text: &str) -> Self {
        let folded = fold(&text[..text.floor_char_boundary(400)]);
        let words = folded.split(|c: char| !c.is_alphabetic());
        Self(
            words
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has one of these words, which spaces part, or the plural of one.
    pub fn has(&self, words: &str) -> bool {
        self.0.iter().any(|own| {
            let singular = own.strip_suffix('s').unwrap_or(own);
            words.split(' ').any(|word| word == own || word == singular)
        })
    }

    /// A terrain that the war's own rules add comes before all others.
    pub fn terrain(&self, rules: &MapRules) -> Option<Terrain> {
        let is_added = |terrain: &Terrain| TERRAINS.iter().all(|(usual, _)| usual != terrain);
        let is_named = |terrain: &Terrain| terrain.key().split('_').all(|word| self.has(word));
        let usual = || TERRAINS.iter().find(|(_, words)| self.has(words));
        let added = rules.terrains().filter(is_added).find(is_named);
        added.or_else(|| usual().map(|(terrain, _)| *terrain))
    }

    pub fn place(&self) -> Option<PlaceKind> {
        let mut pairs = self.0.iter().tuple_windows();
        if pairs.any(|(size, town)| size == "large" && town == "town") {
            return Some(PlaceKind::Major);
        }
        let found = PLACES.iter().find(|(_, words)| self.has(words));
        found.map(|(kind, _)| *kind)
    }

    pub fn is_road(&self) -> bool {
        self.has("road highway trail path track")
    }

    pub fn is_river(&self) -> bool {
        self.has("river stream creek canal")
    }
}
