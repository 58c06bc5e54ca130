//! The Discord bot: slash commands, cards, buttons and the local table.

pub mod table;
