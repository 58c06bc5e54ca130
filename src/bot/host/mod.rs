//! What a hosted bot does besides answering: backups, purging and metrics.

mod absence;
pub mod backup;
pub mod metrics;
mod shards;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use jiff::Timestamp;

pub use shards::Shards;

use super::rest::RestClient;
use tercio_app::{App, dumps};
use tercio_store::backups::Backups;
use tercio_store::{Store, StoreError};

/// Where the data is.
pub struct Storage {
    pub data_dir: PathBuf,
    pub database_url: Option<String>,
}

impl Storage {
    /// Opens the store for a bot that keeps its dumps for `backup_days`.
    pub async fn open(&self, backup_days: u16) -> anyhow::Result<Arc<dyn Store>> {
        let backups = self.backups();
        let mut opened = self.try_open().await;
        if matches!(opened, Err(StoreError::Full)) && backup_days > 0 {
            backups.rotate(Timestamp::now(), backup_days).await?;
            opened = self.try_open().await;
        }
        let store = match opened {
            Ok(store) => store,
            Err(error) => return Err(self.explain(error).await),
        };
        if store.needs_upgrade() {
            // Earlier releases refuse an upgraded store, so this dump is the only way back.
            if backup_days > 0 {
                let dump = dumps::write_dated(&*store, &backups).await.context(
                    "the store needs an upgrade, and was left as it is. Make room for a dump in the \
                     data folder's backups, or set TERCIO_BACKUP_DAYS=0 to upgrade without one",
                )?;
                tracing::warn!(
                    "upgrading the store, which earlier releases will refuse. To be able to go back, \
                     copy {} out of the backups, where it expires like any other dump",
                    quoted(&dump)
                );
            } else {
                tracing::warn!("upgrading the store, which earlier releases will refuse");
            }
            tracing::warn!(
                "servers that already have Tercio should open the invite link again, to allow war \
                 rooms and the pinned war board. CHANGELOG.md has the other steps"
            );
            match store.upgrade().await {
                // The first change that finds room upgrades it.
                Ok(()) | Err(StoreError::Full) => {}
                Err(error) => return Err(self.explain(error).await),
            }
        }
        Ok(store)
    }

    async fn try_open(&self) -> tercio_store::Result<Arc<dyn Store>> {
        tercio_store::open(&self.data_dir, self.database_url.as_deref()).await
    }

    /// Why the store does not open, and what to do about it.
    async fn explain(&self, error: StoreError) -> anyhow::Error {
        let data = quoted(&self.data_dir);
        // The address is left out, as it may hold a password.
        let place = match self.database_url {
            Some(_) => "the database of DATABASE_URL",
            None => data.as_str(),
        };
        let cure = match error {
            StoreError::Lost(_) => match self.backups().newest_usable().await {
                Some(dump) => format!(
                    ". To go back to the dump of {:.0}, run: tercio restore {} --force --data {data}",
                    dump.written,
                    quoted(&dump.path)
                ),
                None => format!(
                    ". Its backups hold no dump to go back to. To start with nothing, move {data} \
                     away. With a dump from elsewhere, run: tercio restore FILE --force --data {data}"
                ),
            },
            StoreError::Full if self.database_url.is_none() => format!(
                ". Make room. To save the data to another disk, run: tercio backup FILE --data {data}"
            ),
            StoreError::Unavailable(_) if self.database_url.is_none() => format!(
                ". If its files cannot be made readable, run: tercio restore FILE --force --data {data}"
            ),
            _ => String::new(),
        };
        anyhow!("cannot open {place}: {error}{cure}")
    }

    fn backups(&self) -> Backups {
        Backups::in_data_folder(&self.data_dir)
    }
}

/// As it would be typed in a shell.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).map_or_else(|_| path.to_string(), String::from)
}

/// Writes the dumps and purges departed servers. Of many processes, the one with shard 0 does so.
pub async fn run_maintenance(
    app: &App,
    rest: &RestClient,
    shards: Shards,
    storage: &Storage,
    backup_days: u16,
) -> Infallible {
    let has_shard_0 = shards.first == 0;
    let backups = storage.backups();
    let keep_days = if has_shard_0 { backup_days } else { 0 };
    let dumping = dumps::keep_dumping(&app.store, &backups, keep_days);
    tokio::select! {
        never = dumping => never,
        never = absence::keep_purging(app, rest), if has_shard_0 => never,
    }
}
