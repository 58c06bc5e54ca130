//! `tercio backup`, `tercio restore`, and the dumps that a running bot writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::Storage;
use tercio_app::dumps::{POLL, wars};
use tercio_store::backups::Backups;
use tercio_store::dump::{self, Dump};
use tercio_store::{Store, StoreError};
use tercio_text::counted;

const BOT_ANSWERS_WITHIN: Duration = Duration::from_secs(10);

pub async fn backup(storage: &Storage, file: Option<PathBuf>) -> anyhow::Result<()> {
    if let Some(file) = file.as_ref().filter(|file| file.exists()) {
        bail!("{} already exists. Name a new file", file.display());
    }
    if storage.database_url.is_none() && !tercio_store::is_data_folder(&storage.data_dir) {
        bail!(
            "{} holds no Tercio data. Name the bot's folder with --data",
            storage.data_dir.display()
        );
    }
    let backups = storage.backups();
    let is_sled = storage.database_url.is_none();
    match (storage.try_open().await, file) {
        (Ok(store), Some(file)) => write_and_tell(&*store, &file).await,
        (Ok(store), None) => write_and_tell(&*store, &backups.path_for(Timestamp::now())?).await,
        (Err(StoreError::Full), Some(file)) if is_sled => backup_of_copy(storage, &file).await,
        (Err(StoreError::Locked), Some(file)) if backups.is_short_of_room().unwrap_or(true) => {
            backup_of_copy(storage, &file).await
        }
        (Err(StoreError::Locked), file) => match (dump_by_bot(&backups).await, file) {
            (Ok(written), file) => deliver(&written, file).await,
            (Err(error), Some(file)) => {
                eprintln!("tercio: {error:#}. Dumping a copy of its files instead");
                backup_of_copy(storage, &file).await
            }
            (Err(error), None) => Err(error),
        },
        (Err(error), _) => Err(storage.explain(error).await),
    }
}

async fn write_and_tell(store: &dyn Store, file: &Path) -> anyhow::Result<()> {
    let written = dump::write(store, file, 0, progress("Dumping")).await;
    let written = written.with_context(|| format!("cannot write {}", file.display()))?;
    println!("Wrote {} to {}", wars(&written.scopes), file.display());
    if !written.left_out.is_empty() {
        bail!("the dump lacks what is damaged in the store. Keep your older dumps");
    }
    Ok(())
}

/// Works on a copy beside `file`, and so needs no room on the store's own disk.
async fn backup_of_copy(storage: &Storage, file: &Path) -> anyhow::Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    let cannot = || format!("cannot dump a copy of the store in {}", folder.display());
    let scratch = tempfile::tempdir_in(folder).with_context(cannot)?;
    let copy = tercio_store::open_copy(&storage.data_dir, &scratch.path().join("copy")).await;
    write_and_tell(&*copy.with_context(cannot)?, &file).await
}

/// The running bot holds its files, so it is asked to write the dump.
async fn dump_by_bot(backups: &Backups) -> anyhow::Result<PathBuf> {
    let before = backups.newest()?;
    let waiting = ProgressBar::new_spinner().with_message("The running bot is writing a dump");
    let (request, asked) = (backups.request()?, Instant::now());
    while request.is_open() && (request.is_taken() || asked.elapsed() < BOT_ANSWERS_WITHIN) {
        waiting.tick();
        sleep(POLL / 5).await;
    }
    waiting.finish_and_clear();
    match backups.newest()? {
        Some(newest) if Some(&newest) != before.as_ref() => Ok(newest.path),
        Some(old) => bail!(
            "the running bot wrote no dump; see its log. The newest is {}",
            old.path.display()
        ),
        None => bail!("the running bot wrote no dump; see its log"),
    }
}

/// Checks the dump that the bot wrote, and copies it to `file`.
async fn deliver(written: &Path, file: Option<PathBuf>) -> anyhow::Result<()> {
    if let Some(file) = &file {
        dump::copy(written, file)
            .with_context(|| format!("cannot copy {} to {}", written.display(), file.display()))?;
    }
    let file = file.as_deref().unwrap_or(written);
    let dump = Dump::check(file, progress("Checking")).await?;
    println!("The running bot wrote {}", file.display());
    if dump.left_out > 0 {
        bail!("the dump lacks a part of the store; see the bot's log. Keep your older dumps");
    }
    Ok(())
}

pub async fn restore(storage: &Storage, file: &Path, force: bool) -> anyhow::Result<()> {
    let dump = Dump::check(file, progress("Checking")).await;
    let dump = dump.with_context(|| format!("cannot restore {}", file.display()))?;
    let store = match open_and_save(storage, force).await {
        Err(error) if storage.database_url.is_none() && is_damage(&error) => {
            if !force {
                bail!("{error:#}. Add --force to set the store aside and restore");
            }
            let aside = tercio_store::set_aside(&storage.data_dir)?;
            println!("The damaged store is now in {}", aside.display());
            open_and_save(storage, force).await?
        }
        opened => opened?,
    };
    let restored = dump.restore(&*store, progress("Restoring")).await;
    restored.context("the restore stopped part of the way; run it again with --force")?;
    // Otherwise the newest dump, which is the cure for later damage, would hold what was replaced.
    let copied = storage
        .backups()
        .path_after_newest()
        .and_then(|newest| dump::copy(file, &newest));
    if let Err(error) = copied {
        eprintln!("tercio: the backups folder got no copy of the dump: {error}");
    }
    let wars = wars(dump.scopes.keys());
    println!("Restored {wars} as of {:.0}", dump.written);
    if dump.left_out > 0 {
        eprintln!(
            "tercio: the dump lacks {} that its store listed. An older dump may have more",
            counted(dump.left_out as i64, "scope", "scopes")
        );
    }
    Ok(())
}

/// Opens the store for a restore, and dumps what it holds.
async fn open_and_save(storage: &Storage, force: bool) -> anyhow::Result<Arc<dyn Store>> {
    let opened =
        tercio_store::open_to_restore(&storage.data_dir, storage.database_url.as_deref()).await;
    let store = match opened {
        Ok(store) => store,
        Err(error @ (StoreError::Lost(_) | StoreError::Unavailable(_)))
            if storage.database_url.is_none() =>
        {
            return Err(error.into());
        }
        Err(error) => return Err(storage.explain(error).await),
    };
    let present = store.scopes(None).await?;
    // What a half-restored store held was dumped by the restore that began it.
    if present.is_empty() || dump::is_half_restored(&*store).await? {
        return Ok(store);
    }
    if !force {
        bail!(
            "the store already holds data ({}). Add --force to replace it; it is dumped first",
            wars(&present)
        );
    }
    let aside = storage.backups().path_for(Timestamp::now())?;
    let written = dump::write(&*store, &aside, 0, progress("Dumping")).await;
    let written = written.with_context(|| format!("cannot write {}", aside.display()))?;
    if !written.left_out.is_empty() {
        return Err(StoreError::Lost("a part of it cannot be dumped".into()).into());
    }
    println!("What the store held is now in {}", aside.display());
    Ok(store)
}

/// A file that the disk cannot read counts too.
fn is_damage(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(StoreError::Lost(_) | StoreError::Damaged(_) | StoreError::Unavailable(_))
    )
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
