//! The command line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use super::app::App;
use super::bot::Bot;
use super::table::{self, Loopback};
use crate::store;

/// A Discord bot that runs wars for tabletop games.
///
/// With no command it runs the bot if DISCORD_TOKEN is set, and the local table otherwise.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The bot's token, from Discord's developer portal
    #[arg(long, global = true, env = "DISCORD_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// An origin to use in place of Discord's, such as a proxy
    #[arg(long, global = true, env = "DISCORD_API_URL")]
    api_url: Option<String>,
    /// The data folder [default: the platform's data directory]
    #[arg(long, global = true, env = "TERCIO_DATA")]
    data: Option<PathBuf>,
    /// Makes the dice repeatable, for tests
    #[arg(long, global = true, env = "TERCIO_SEED")]
    seed: Option<u64>,
}

#[derive(Clone, Subcommand)]
enum Command {
    /// Connect to Discord and serve
    Run,
    /// Play in this terminal, with no account; reads a script from standard input too
    Table,
}

pub fn main() -> ExitCode {
    // One thread answers everything, as handing work between threads costs more than most
    // commands do. Heavy work and the store have threads of their own.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let result = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(Cli::parse().execute());
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tercio: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn log_to_stderr(default_filter: &str) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| default_filter.into());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr);
    log.with_ansi(std::io::stderr().is_terminal()).init();
}

impl Cli {
    async fn execute(self) -> anyhow::Result<()> {
        let usual = if self.token().is_some() {
            Command::Run
        } else {
            Command::Table
        };
        match self.command.clone().unwrap_or(usual) {
            Command::Run => self.run().await,
            Command::Table => self.table().await,
        }
    }

    fn token(&self) -> Option<&str> {
        self.token
            .as_deref()
            .map(str::trim)
            .filter(|token| !token.is_empty())
    }

    fn data_dir(&self) -> anyhow::Result<PathBuf> {
        let usual = || {
            Some(
                directories::ProjectDirs::from("", "", "tercio")?
                    .data_dir()
                    .to_owned(),
            )
        };
        self.data
            .clone()
            .or_else(usual)
            .context("there is no home directory: set TERCIO_DATA")
    }

    async fn run(&self) -> anyhow::Result<()> {
        let token = self.token().context("DISCORD_TOKEN is not set. Get a token from Discord's developer portal, or play without one: tercio table")?;
        log_to_stderr("tercio=info");
        let app = App::new(store::open(&self.data_dir()?, None).await?, self.seed);
        let bot = Bot::connect(app, token, self.api_url.as_deref()).await?;
        println!("Invite Tercio to a server: {}", bot.invite_link());
        bot.serve(stop_signal()).await
    }

    async fn table(&self) -> anyhow::Result<()> {
        log_to_stderr("tercio=error");
        let folder = self.data_dir()?.join("table");
        let app = App::new(store::open(&folder, None).await?, self.seed);
        let loopback = Loopback::start().await?;
        let bot = Bot::connect(app, loopback.token(), Some(loopback.origin())).await?;
        let files = folder.join("files");
        tokio::select! {
            served = bot.serve(std::future::pending()) => served,
            played = table::converse(&loopback, &files) => played,
        }
    }
}

async fn stop_signal() {
    #[cfg(unix)]
    let terminated = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(not(unix))]
    let terminated = std::future::pending::<Option<()>>();
    tokio::select! {
        Some(()) = terminated => {}
        _ = tokio::signal::ctrl_c() => {}
    }
}
