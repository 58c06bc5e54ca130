//! Whole games, played through the real commands on the real binary.

mod army;
mod archive;
mod battle;
mod brigade;
mod delivery;
mod dice;
mod docs;
mod game;
mod gm;
mod mass;
mod odd;
mod process;
mod schema;
mod table;
mod taps;
mod faults;
mod game;
mod hosting;
