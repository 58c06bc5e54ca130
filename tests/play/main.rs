//! Whole games, played through the real commands on the real binary.

mod battle;
mod delivery;
mod dice;
mod game;
