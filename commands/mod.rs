//! The Discord bot: slash commands, cards, buttons and the local table.

pub mod app;
mod bot;
mod call;
mod cards;
pub mod cli;
mod host;
mod reply;
mod send;
pub mod slash;
pub mod table;
mod tap;
pub mod upload;
