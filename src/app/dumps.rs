//! The dumps that a running bot writes: each day, and when `tercio backup` asks.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::in_background;
use tercio_store::backups::{Backups, DAY};
use tercio_store::dump::{self, DumpError};
use tercio_store::{Scope, Store, StoreError};
use tercio_text::counted;

/// How often the bot looks for a request.
pub const POLL: Duration = Duration::from_millis(500);
/// How often the bot looks at the age of its newest dump, and so how soon it tries again.
const CHECK_EVERY: Duration = Duration::from_secs(600);

/// Writes a dump when `tercio backup` asks for one, and each day unless `keep_days` is 0.
pub async fn keep_dumping(store: &Arc<dyn Store>, backups: &Backups, keep_days: u16) -> Infallible {
    let mut check_at = Instant::now();
    loop {
        let request = backups.take_request();
        if request.is_some() || check_at <= Instant::now() {
            check_at = Instant::now() + CHECK_EVERY;
            let (store, backups, asked) = (store.clone(), backups.clone(), request.is_some());
            let dump = async move { Ok(dump_if_due(&*store, &backups, keep_days, asked).await?) };
            if let Err(error) = in_background(dump).await {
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
    let is_daily = keep_days > 0 && !store.scopes(None).await?.is_empty();
    if !is_daily && !asked {
        return Ok(());
    }
    let rotate = async || -> std::io::Result<()> {
        if is_daily {
            backups.rotate(now, keep_days).await?;
        }
        Ok(())
    };
    if asked || is_stale {
        match write_dated(store, backups).await {
            // Without this, a disk that expired dumps have filled would stay full.
            Err(DumpError::Store(StoreError::Full)) => {
                rotate().await?;
                write_dated(store, backups).await?;
            }
            written => drop(written?),
        }
        rotate().await?;
    } else if backups.is_short_of_room()? {
        rotate().await?;
    }
    Ok(())
}

/// Writes a dump to the backups folder, unless that would take the room that the store needs.
pub async fn write_dated(store: &dyn Store, backups: &Backups) -> Result<PathBuf, DumpError> {
    backups.remove_unfinished()?;
    let path = backups.path_for(Timestamp::now())?;
    let written = dump::write(store, &path, backups.spare_bytes()?, |_, _| ()).await?;
    tracing::info!("wrote {} to {}", wars(&written.scopes), path.display());
    Ok(path)
}

/// `3 wars`
pub fn wars<'a>(scopes: impl IntoIterator<Item = &'a Scope>) -> String {
    let wars = scopes.into_iter().filter(|scope| scope.is_war());
    counted(wars.count() as i64, "war", "wars")
}
