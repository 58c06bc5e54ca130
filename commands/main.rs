//! The binary, and its slash commands: a folder each, with its cards and buttons. They hold no rule.

// Each option of a command is an argument of its function.
#![allow(clippy::too_many_arguments)]

mod army;
mod battle;
mod board;
mod brigade;
mod bulletins;
#[cfg(test)]
mod button_ids;
mod buttons;
mod campaign;
mod character;
mod cli;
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
mod taps;
mod timers;
mod turn;
mod words;

use serenity::all::{InstallationContext, InteractionContext};

use tercio::bot::call::{Command, Handlers};

// A command makes thousands of small allocations, which took a fifth of its time with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc waits a second before it gives freed memory back, which doubled a busy bot's size.
const PURGE_DELAY_MS: std::ffi::c_long = 50;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS);
    // Otherwise it asks for memory 128 MB or more at a time, all of which counts against a cap.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_eager_commit, 0);
    cli::main()
}

/// All that the bot needs of the commands.
static HANDLERS: Handlers = Handlers {
    commands: all,
    tap: buttons::run,
    ring: timers::ring,
    after_step: turn::announce::after_step,
    bulletin: bulletins::bulletin,
    board: bulletins::board,
};

fn all() -> Vec<Command> {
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
