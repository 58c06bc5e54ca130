//! Exporting, importing and deleting a war.

use jiff::Timestamp;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::cache::transact;
use super::workers::off_thread;
use super::{App, Failure, Founding, Held, pictures};
use tercio_ids::{ChannelId, GuildId, UserId};
use tercio_store::table::Tables;
use tercio_store::{Commit, PAGE_ENTRIES, Scope, StoreError, Transaction};
use tercio_war::{
    Actor, DEFAULT_WAR, ExportWriter, Import, Packed, Server, Settings, UnpackedImport, Viewer, War,
};

/// The largest war takes a few hundred megabytes until it is stored, so imports take turns.
static IMPORTS: Semaphore = Semaphore::const_new(1);

/// A file that has been checked, and waits for the step that imports it.
pub struct CheckedImport {
    pub import: Import,
    /// `None` if it takes the place of the channel's war.
    pub new_war: Option<ImportedCampaign>,
    /// To be kept until that step is committed.
    pub turn: SemaphorePermit<'static>,
}

/// A campaign that took the open war's place would be played in every channel, so it gets a war of its own.
pub struct ImportedCampaign {
    pub founding: Founding,
    pub name: String,
    /// Of the open war, whose GMs it inherits.
    pub settings: Settings,
}

/// What a GM is about to delete.
pub struct DeletableWar {
    pub settings: Settings,
    /// Its last id and last log entry, by which a confirmation knows it.
    pub stage: (u32, u64),
}

impl Held<War> {
    /// The war as a file of at most `limit` bytes. It is free again once its log is read.
    pub async fn export(
        mut self,
        actor: &Actor,
        now: Timestamp,
        limit: usize,
    ) -> Result<Packed, Failure> {
        Viewer::of(actor, &self.settings).require_gm("export the war")?;
        let war = War::clone(&self);
        let ids = war.picture_ids();
        let mut found = pictures::read(self.store(), self.scope(), ids.clone()).await?;
        let pictures = ids.iter().filter_map(|id| found.remove(id)).collect();
        let file = off_thread(move || war.export(pictures, now, limit)).await??;
        let file = self.scan_log(u64::MAX, None, PAGE_ENTRIES, file, ExportWriter::add_older);
        let file = file.await?;
        let _worker = self.worker.take();
        drop(self);
        Ok(off_thread(|| file.finish()).await??)
    }
}

impl App {
    /// Reads a file that `user` has attached in `channel`. The caller must hold no scope.
    pub async fn check_import(
        &self,
        guild: GuildId,
        channel: ChannelId,
        user: UserId,
        file: Vec<u8>,
    ) -> Result<CheckedImport, Failure> {
        let turn = IMPORTS.acquire().await.map_err(anyhow::Error::from)?;
        let founding = self.wait_to_found(guild, user).await;
        let unfit = |why| Failure::refused(format!("{why} Nothing was changed."));
        let unpacked = off_thread(move || UnpackedImport::read(&file)).await?;
        let unpacked = unpacked.map_err(unfit)?;
        self.wars.make_room(unpacked.record_bytes());
        let import = off_thread(|| unpacked.check()).await?.map_err(unfit)?;
        let server = self.servers.hold(Scope::server(guild)).await?;
        let new_war = match import.campaign() {
            Some(name) if server.war_in(channel) == DEFAULT_WAR => {
                let open = self.wars.hold(Scope::war(guild, DEFAULT_WAR)).await?;
                Some(ImportedCampaign {
                    name: server.free_name(name),
                    settings: Settings::clone(&open.settings),
                    founding,
                })
            }
            _ => None,
        };
        Ok(CheckedImport {
            import,
            new_war,
            turn,
        })
    }

    /// An import or its undo may have renamed the war, so its name in `/campaign channel` follows. A
    /// war that began with the undone import is deleted, and its channel plays the open war again.
    pub async fn relist(&self, scope: Scope) {
        if scope.war == DEFAULT_WAR {
            return;
        }
        let renamed = async {
            let mut server = self.servers.hold(Scope::server(scope.guild)).await?;
            let mut held = self.wars.hold(scope).await?;
            if held.is_first_import_undone() {
                let (remains, revision) = remains_of(&mut held);
                return self.clear(scope, revision, remains, &mut server).await;
            }
            let name = held.settings.campaign.clone();
            if let Some(name) = name.filter(|name| !server.has_war(name))
                && let Some(listing) = server.edit().wars.get_mut(&scope.war)
            {
                listing.name = name;
            }
            server.commit(None).await
        };
        if let Err(error) = renamed.await {
            tracing::warn!(%error, "a war is still listed under its old name");
        }
    }

    /// Refuses anyone who may not delete the war. `None` is a war that cannot be read.
    pub async fn check_deletion(
        &self,
        scope: Scope,
        actor: &Actor,
    ) -> Result<Option<DeletableWar>, Failure> {
        let held = self.hold_to_delete(scope, actor).await?;
        Ok(held.as_deref().map(deletable))
    }

    /// Deletes the war, if it is still at the stage that [`Self::check_deletion`] gave.
    pub async fn delete_war(
        &self,
        scope: Scope,
        actor: &Actor,
        asked_at: Option<(u32, u64)>,
    ) -> Result<Option<DeletableWar>, Failure> {
        let mut server = self.servers.hold(Scope::server(scope.guild)).await?;
        let outdated = || {
            Failure::refused("The war has changed since that question. Use /campaign delete again.")
        };
        if scope.war != DEFAULT_WAR && server.wars.get(&scope.war).is_none() {
            return Err(outdated());
        }
        let mut held = self.hold_to_delete(scope, actor).await?;
        let war = held.as_deref().map(deletable);
        if war.as_ref().map(|war| war.stage) != asked_at {
            return Err(outdated());
        }
        let mut _withdrawn = None;
        let (remains, revision) = match &mut held {
            Some(held) => {
                if let Some(honours) = held.honours() {
                    server.edit().keep_honours(honours);
                }
                remains_of(held)
            }
            None => {
                _withdrawn = Some(self.wars.withdraw(scope).await);
                let loaded = self.store.load(scope).await?;
                (War::salvaged(&loaded.records).remains(), loaded.revision)
            }
        };
        self.clear(scope, revision, remains, &mut server).await?;
        Ok(war)
    }

    /// Leaves only the `remains` of a war, and takes it off its server's list.
    async fn clear(
        &self,
        scope: Scope,
        revision: u64,
        mut remains: War,
        server: &mut Held<Server>,
    ) -> Result<(), StoreError> {
        server.edit().wars.remove(&scope.war);
        let changes = remains.take_changes().into_iter();
        let commit = Commit {
            changes: changes.map(|change| (change.key, change.after)).collect(),
            wake_at: remains.wake_at(),
            ..Commit::blank(scope, revision)
        };
        let emptying = Transaction {
            clears: true,
            ..commit.into()
        };
        transact(&*self.store, emptying, Some(server)).await?;
        Ok(())
    }

    async fn hold_to_delete(
        &self,
        scope: Scope,
        actor: &Actor,
    ) -> Result<Option<Held<War>>, Failure> {
        match self.wars.hold(scope).await {
            Ok(held) => {
                Viewer::of(actor, &held.settings).require_gm("delete the war")?;
                Ok(Some(held))
            }
            // Its own GMs cannot be read.
            Err(StoreError::Damaged(_)) if actor.manages_server => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// Also gives the revision that they are to replace.
fn remains_of(held: &mut Held<War>) -> (War, u64) {
    let revision = held.known_revision().expect("it was just loaded");
    // An edit that is never committed has the next holder load the war afresh.
    (held.edit().remains(), revision)
}

fn deletable(war: &War) -> DeletableWar {
    DeletableWar {
        settings: Settings::clone(&war.settings),
        stage: (war.counters.last_id, war.counters.last_entry),
    }
}
