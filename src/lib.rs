//! Tercio runs wars for tabletop games. `docs/architecture.md` is the map of this code.

pub mod dice;
pub mod draw;
pub mod ids;
mod ranges;
pub mod rules;
pub mod store;
pub mod table;
pub mod text;
pub mod war;

#[cfg(feature = "bot")]
pub mod app;
#[cfg(feature = "bot")]
pub mod bot;
#[cfg(feature = "bot")]
pub mod terminal;
