//! Whole games, played through the real commands on the real binary.

mod army;
mod battle;
mod brigade;
mod delivery;
mod dice;
mod dice;
mod docs;
mod game;
mod gm;
mod odd;
mod process;
mod schema;
mod taps;
mod mass;
mod table;
