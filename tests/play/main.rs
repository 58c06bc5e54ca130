//! Whole games, played through the real commands on the real binary.

mod army;
mod battle;
mod delivery;
mod dice;
mod brigade;
mod game;
mod docs;
mod gm;
mod odd;
mod schema;
mod process;
mod taps;
