//! The Discord bot: slash commands, cards, buttons and the local table.

pub mod app;
mod bot;
mod call;
mod cards;
pub mod cli;
mod courier;
mod gazette;
mod host;
mod outbox;
mod reply;
mod send;
pub mod slash;
pub mod table;
pub mod tap;
mod timers;
pub mod upload;
