//! The generator's JSON exports. Only the Full one has all that a map needs.

use serde::Deserialize;

use super::lenient::Figure;
use super::{Pack, damaged, numbered_biomes};
use crate::map::MapRules;
use crate::map::import::{MapFileError, Spot, Survey};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AzgaarExport {
    info: AzgaarInfo,
    #[serde(alias = "cells")]
    pack: Pack,
    grid: Option<GridSize>,
    biomes_data: BiomeNames,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AzgaarInfo {
    width: Figure,
    height: Figure,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GridSize {
    spacing: f64,
    cells_x: f64,
    cells_y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BiomeNames {
    name: tinyvec::ArrayVec<[String; 256]>,
}

pub fn read_json(text: &str, rules: &MapRules) -> Result<Survey, MapFileError> {
    if !text.contains("Fantasy Map Generator output") {
        return Err(
            MapFileError::of_text(text).unwrap_or(MapFileError::Unknown("JSON from another tool"))
        );
    }
    let AzgaarExport {
        info,
        mut pack,
        grid,
        biomes_data,
    } = serde_json::from_str(text).map_err(damaged)?;
    if pack.cells.0.is_empty() {
        return Err(if pack.states.0.is_empty() {
            MapFileError::AzgaarPart("Grid Cells JSON", "no towns and no states")
        } else {
            MapFileError::AzgaarPart("Minimal JSON", "no ground in it")
        });
    }
    if pack.biomes.0.is_empty() {
        pack.biomes = numbered_biomes(biomes_data.name.into_iter());
    }
    let Some(grid) = grid else {
        return Err(MapFileError::AzgaarPart("Pack Cells JSON", "no scale"));
    };
    // Early exports give no size.
    let size = if info.width.is_set() {
        Spot::new(info.width.0, info.height.0)
    } else {
        Spot::new(grid.cells_x, grid.cells_y) * grid.spacing
    };
    pack.survey(size, grid.spacing, rules)
}
