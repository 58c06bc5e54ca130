//! The slash commands: a folder each, with its cards and buttons. They hold no rule.

// Each option of a command is an argument of its function.
#![allow(clippy::too_many_arguments)]

mod army;
mod battle;
mod board;
mod brigade;
mod bulletins;
mod buttons;
mod campaign;
mod character;
pub mod cli;
mod complete;
mod deadline;
mod dice;
mod force;
mod headline;
mod help;
mod initiative;
mod letter;
mod log;
mod map;
mod narration;
mod notices;
mod options;
mod orders;
mod outcome;
mod party;
mod privacy;
mod siege;
pub mod taps;
mod timers;
mod turn;
mod words;

use serenity::all::{InstallationContext, InteractionContext};

use crate::bot::call::{Command, Handlers};

/// All that the bot needs of the commands.
pub static HANDLERS: Handlers = Handlers {
    commands: all,
    tap: buttons::run,
    ring: timers::ring,
    after_step: turn::announce::after_step,
    bulletin: bulletins::bulletin,
    board: bulletins::board,
};

pub fn all() -> Vec<Command> {
    use InteractionContext::{BotDm, Guild, PrivateChannel};
    let in_servers = [
        army::army(),
        battle::battle(),
        brigade::brigade(),
        campaign::campaign(),
        force::force(),
        letter::letter(),
        initiative::initiative(),
        log::log(),
        log::undo(),
        map::map(),
        orders::orders(),
        party::party(),
        siege::siege(),
        turn::turn(),
    ];
    let anywhere = [
        character::character(),
        dice::roll(),
        dice::odds(),
        dice::macros::macros(),
        help::help(),
        help::rules(),
        privacy::privacy(),
    ];
    let offer = |command, installs: &[_], contexts: &[_]| Command {
        install_context: Some(installs.to_vec()),
        interaction_context: Some(contexts.to_vec()),
        ..command
    };
    let in_servers =
        in_servers.map(|command| offer(command, &[InstallationContext::Guild], &[Guild]));
    let installs = [InstallationContext::Guild, InstallationContext::User];
    let anywhere =
        anywhere.map(|command| offer(command, &installs, &[Guild, BotDm, PrivateChannel]));
    in_servers.into_iter().chain(anywhere).collect()
}
