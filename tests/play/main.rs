//! Whole games, played through the real commands on the real binary.

mod battle;
mod dice;
mod game;
