//! Whole games, played through the real commands.

mod table;
