//! A map from a seed: the land first, then the towns that would grow on it, then their names.

mod land;
mod names;
mod towns;

use super::{Hex, HexGround, MAX_SIDE, MIN_GENERATED_SIDE, Map, MapError};
pub(super) use names::{spare_names, styled};
use tercio_dice::Generator;

impl Map {
    /// The same seed and size always give the same map. All its land is one mass, and roads join
    /// all its places.
    pub fn generate(seed: u64, width: u8, height: u8) -> Result<Map, MapError> {
        let fits = |side| (MIN_GENERATED_SIDE..=MAX_SIDE).contains(&side);
        if !fits(width) || !fits(height) {
            return Err(MapError::GeneratedSize);
        }
        let mut map = Map::new(width, height)?;
        let mut dice = Generator::seeded(seed);
        land::shape(&mut map, &mut dice);
        let sites = towns::settle(&mut map, &mut dice);
        names::christen(&mut map, &sites, &mut dice)?;
        Ok(map)
    }

    fn land(&self) -> Vec<Hex> {
        self.hexes().filter(|hex| self.is_land(*hex)).collect()
    }

    fn is_edge(&self, hex: Hex) -> bool {
        hex.neighbours().filter(|next| self.contains(*next)).count() < 6
    }

    fn ground_mut(&mut self, hex: Hex) -> &mut HexGround {
        &mut self.cell_mut(hex).ground
    }

    /// How many of a thing to make, given how many suit 16 x 12 hexes. Large maps are sparser.
    fn quota(&self, on_small_map: f32) -> usize {
        let scale = self.cells.len() as f32 / (16.0 * 12.0);
        (on_small_map * scale.powf(0.8)).round() as usize
    }
}
