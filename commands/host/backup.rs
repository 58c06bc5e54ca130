//! `tercio backup`, `tercio restore`, and the dumps that a running bot writes.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::Storage;
use crate::store::backups::{Backups, DAY};
use crate::store::dump::{self, Dump};
use crate::store::{self, Scope, Store, StoreError};
use crate::text::counted;

const POLL: Duration = Duration::from_millis(500);
/// How often the bot looks at the age of its newest dump, and so how soon it tries again.
const CHECK_EVERY: Duration = Duration::from_secs(600);
const BOT_ANSWERS_WITHIN: Duration = Duration::from_secs(10);

pub async fn backup(storage: &Storage, file: Option<PathBuf>) -> anyhow::Result<()> {
    if let Some(file) = file.as_ref().filter(|file| file.exists()) {
        bail!("{} already exists. Name a new file", file.display());
    }
    if storage.database_url.is_none() && !store::is_data_folder(&storage.data_dir) {
        bail!(
            "{} holds no Tercio data. Name the bot's folder with --data",
            storage.data_dir.display()
        );
    }
    let backups = storage.backups()?;
    let store = match storage.open().await {
        Err(error) if matches!(error.downcast_ref(), Some(StoreError::Locked)) => {
            return backup_by_bot(&backups, file).await;
        }
        opened => opened?,
    };
    let file = file.unwrap_or_else(|| backups.path_for(Timestamp::now()));
    let scopes = write(&*store, &file).await?;
    println!("Wrote {} to {}", wars(&scopes), file.display());
    Ok(())
}

/// Only the running bot can read its files, so it is asked to write the dump.
async fn backup_by_bot(backups: &Backups, file: Option<PathBuf>) -> anyhow::Result<()> {
    let before = backups.newest()?;
    let waiting = ProgressBar::new_spinner().with_message("The running bot is writing a dump");
    let (request, asked) = (backups.request()?, Instant::now());
    while request.is_open() && (request.is_taken() || asked.elapsed() < BOT_ANSWERS_WITHIN) {
        waiting.tick();
        sleep(POLL / 5).await;
    }
    waiting.finish_and_clear();
    let written = match backups.newest()? {
        Some(newest) if Some(&newest) != before.as_ref() => newest.path,
        Some(old) => bail!(
            "the running bot wrote no dump; see its log. The newest is {}",
            old.path.display()
        ),
        None => bail!("the running bot wrote no dump; see its log"),
    };
    if let Some(file) = &file {
        std::fs::copy(&written, file)
            .with_context(|| format!("cannot copy {} to {}", written.display(), file.display()))?;
    }
    println!(
        "The running bot wrote {}",
        file.unwrap_or(written).display()
    );
    Ok(())
}

pub async fn restore(storage: &Storage, file: &Path, force: bool) -> anyhow::Result<()> {
    let dump = Dump::check(file, progress("Checking")).await;
    let dump = dump.with_context(|| format!("cannot restore {}", file.display()))?;
    let store = storage.open().await?;
    let present = store.scopes(None).await?;
    if !present.is_empty() {
        if !force {
            bail!(
                "the store already holds data ({}). Add --force to replace it; it is dumped first",
                wars(&present)
            );
        }
        let aside = storage.backups()?.path_for(Timestamp::now());
        write(&*store, &aside).await?;
        println!("What the store held is now in {}", aside.display());
    }
    let restored = dump.restore(&*store, progress("Restoring")).await;
    restored.context("the restore stopped part of the way; run it again with --force")?;
    println!("Restored {} as of {:.0}", wars(&dump.scopes), dump.written);
    Ok(())
}

async fn write(store: &dyn Store, file: &Path) -> anyhow::Result<Vec<Scope>> {
    let written = dump::write(store, file, progress("Dumping")).await;
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// A bar that is drawn only on a terminal, and goes when it is dropped.
fn progress(doing: &'static str) -> impl Fn(usize, usize) {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} {eta}");
    let bar = ProgressBar::new(0)
        .with_style(style.expect("the template is valid"))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    move |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    }
}

fn wars<'a>(scopes: impl IntoIterator<Item = &'a Scope>) -> String {
    let wars = scopes.into_iter().filter(|scope| scope.is_war());
    counted(wars.count() as i64, "war", "wars")
}

/// Writes a dump when `tercio backup` asks for one, and each day unless `keep_days` is 0.
pub async fn keep_dumping(store: &dyn Store, backups: &Backups, keep_days: u16) -> Infallible {
    let mut check_at = Instant::now();
    loop {
        let request = backups.take_request();
        if request.is_some() || check_at <= Instant::now() {
            check_at = Instant::now() + CHECK_EVERY;
            if let Err(error) = dump_if_due(store, backups, keep_days, request.is_some()).await {
                tracing::error!(%error, "the dump was not written");
            }
        }
        drop(request);
        sleep(POLL).await;
    }
}

async fn dump_if_due(
    store: &dyn Store,
    backups: &Backups,
    keep_days: u16,
    asked: bool,
) -> anyhow::Result<()> {
    let now = Timestamp::now();
    let is_stale = backups
        .newest()?
        .is_none_or(|newest| now.duration_since(newest.written) >= DAY);
    if asked || (is_stale && keep_days > 0) {
        let path = backups.path_for(now);
        let scopes = dump::write(store, &path, |_, _| ()).await?;
        tracing::info!("wrote {} to {}", wars(&scopes), path.display());
        if keep_days > 0 {
            backups.rotate(now, keep_days)?;
        }
    }
    Ok(())
}
