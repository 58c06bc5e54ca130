//! The command line.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use tercio::app::{App, WorkerPool};
use tercio::bot::gateway::Bot;
use tercio::bot::host::{self, Shards, Storage, backup, metrics};
use tercio::terminal::{self, Loopback};

/// A Discord bot that runs wars for tabletop games.
///
/// With no command it runs the bot if DISCORD_TOKEN is set, and the local table otherwise.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// The bot's token, from Discord's developer portal
    #[arg(long, global = true, env = "DISCORD_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// An origin to use in place of Discord's, such as a proxy
    #[arg(long, global = true, env = "DISCORD_API_URL")]
    api_url: Option<String>,
    /// The data folder [default: the platform's data directory]
    #[arg(long, global = true, env = "TERCIO_DATA")]
    data: Option<PathBuf>,
    /// A PostgreSQL database to use in place of the data folder's files
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The shards of this process and their total, such as 0-3/8 [default: all that Discord asks for]
    #[arg(long, global = true, env = "TERCIO_SHARDS")]
    shards: Option<Shards>,
    /// How many days the daily dumps are kept; 0 writes none
    #[arg(long, global = true, env = "TERCIO_BACKUP_DAYS", default_value_t = 7)]
    backup_days: u16,
    /// Serves /health and /metrics at this address, such as 127.0.0.1:9184
    #[arg(long, global = true, env = "TERCIO_METRICS")]
    metrics: Option<SocketAddr>,
    /// Makes the dice repeatable, for tests
    #[arg(long, global = true, env = "TERCIO_SEED")]
    seed: Option<u64>,
}

#[derive(Clone, Subcommand)]
enum CliCommand {
    /// Connect to Discord and serve
    Run,
    /// Play in this terminal, with no account; reads a script from standard input too
    Table,
    /// Write all data to a portable dump; works while the bot runs
    Backup {
        /// Where to write it [default: a dated file in the data folder's backups]
        file: Option<PathBuf>,
    },
    /// Load a dump; stop the bot first
    Restore {
        /// A file from `tercio backup`, or from the data folder's backups
        file: PathBuf,
        /// Replace the data that is there, after dumping it or, if it is damaged, setting it aside
        #[arg(long)]
        force: bool,
    },
}

/// For reads of the store, loads of large wars and look-ups of host names. Each thread keeps freed memory of its own,
/// and tokio would start hundreds.
const STORE_THREADS: usize = 3;

pub fn main() -> ExitCode {
    // One thread answers everything, as handing work between threads costs more than most
    // commands do. Heavy work and the store have threads of their own.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(WorkerPool::default().threads() + STORE_THREADS)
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
            CliCommand::Run
        } else {
            CliCommand::Table
        };
        match self.command.clone().unwrap_or(usual) {
            CliCommand::Run => self.run().await,
            CliCommand::Table => self.table().await,
            CliCommand::Backup { file } => {
                log_to_stderr("tercio=warn");
                self.as_owner(backup::backup(&self.storage()?, file).await)
            }
            CliCommand::Restore { file, force } => {
                log_to_stderr("tercio=warn");
                self.as_owner(backup::restore(&self.storage()?, &file, force).await)
            }
        }
    }

    /// Ends a command that root may have run in the folder of the bot's own user.
    fn as_owner(&self, done: anyhow::Result<()>) -> anyhow::Result<()> {
        #[cfg(unix)]
        if let Err(error) = tercio::store::files::give_to_owner(&self.data_dir()?) {
            tracing::debug!(%error, "files were not given to the data folder's owner");
        }
        done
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

    fn storage(&self) -> anyhow::Result<Storage> {
        Ok(Storage {
            data_dir: self.data_dir()?,
            database_url: self.database_url.clone().filter(|url| !url.is_empty()),
        })
    }

    async fn run(&self) -> anyhow::Result<()> {
        let token = self.token().context(
            "DISCORD_TOKEN is not set. Get a token from Discord's developer portal, or play \
             without one: tercio table",
        )?;
        log_to_stderr("tercio=info");
        let storage = self.storage()?;
        let app = App::new(storage.open(self.backup_days).await?, self.seed);
        let mut stop = std::pin::pin!(stop_signal());
        let api_url = self.api_url.as_deref();
        let bot = tokio::select! {
                    bot = Bot::connect(app.clone(), &super::HANDLERS, token, api_url, self.shards) => bot?,
                    () = &mut stop => return Ok(()),
        };
        if let Some(address) = self.metrics {
            metrics::start(address, bot.watched()).await?;
        }
        print!("{}", bot.application.steps());
        println!(
            "Invite Tercio to a server: {}",
            bot.application.invite_link()
        );
        let (rest, shards) = (bot.rest(), bot.shards);
        tokio::select! {
            served = bot.serve(stop) => served,
            never = host::run_maintenance(&app, &rest, shards, &storage, self.backup_days) => match never {},
        }
    }

    async fn table(&self) -> anyhow::Result<()> {
        // The host's warnings tell of an upgrade of the store.
        log_to_stderr("tercio=error,tercio_bot::host=warn");
        let storage = Storage {
            data_dir: self.data_dir()?.join("table"),
            database_url: None,
        };
        let app = App::new(storage.open(self.backup_days).await?, self.seed);
        let loopback = Loopback::start().await?;
        let bot = Bot::connect(
            app,
            &super::HANDLERS,
            loopback.token(),
            Some(loopback.origin()),
            None,
        )
        .await?;
        let files = storage.data_dir.join("files");
        tokio::select! {
            served = bot.serve(std::future::pending()) => served,
            played = terminal::converse(&loopback, &files) => played,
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
