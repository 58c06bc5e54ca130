//! What a hosted bot does besides answering: backups, purging and metrics.

mod absence;
pub mod backup;
pub mod metrics;
mod shards;

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use serenity::all::Http;

pub use shards::Shards;

use super::app::App;
use crate::store::backups::Backups;
use crate::store::{self, Store};

/// Where the data is.
pub struct Storage {
    pub data_dir: PathBuf,
    pub database_url: Option<String>,
}

impl Storage {
    pub async fn open(&self) -> anyhow::Result<Arc<dyn Store>> {
        let opened = store::open(&self.data_dir, self.database_url.as_deref()).await;
        // The address is left out, as it may hold a password.
        opened.with_context(|| match self.database_url {
            Some(_) => "cannot open the database of DATABASE_URL".to_owned(),
            None => format!("cannot open {}", self.data_dir.display()),
        })
    }

    fn backups(&self) -> anyhow::Result<Backups> {
        Backups::in_data_folder(&self.data_dir)
            .with_context(|| format!("cannot keep backups in {}", self.data_dir.display()))
    }
}

/// The chores that cover the whole store. Of many processes, the one with shard 0 does them.
pub async fn keep_house(
    app: &App,
    http: &Http,
    shards: Shards,
    storage: &Storage,
    backup_days: u16,
) -> Infallible {
    let is_keeper = shards.first == 0;
    let dumping = async {
        match storage.backups() {
            Ok(backups) => {
                backup::keep_dumping(
                    &*app.store,
                    &backups,
                    if is_keeper { backup_days } else { 0 },
                )
                .await
            }
            Err(error) => {
                tracing::error!(error = format!("{error:#}"), "no dumps will be written");
                std::future::pending().await
            }
        }
    };
    tokio::select! {
        never = dumping => never,
        never = absence::keep_purging(app, http), if is_keeper => never,
    }
}
