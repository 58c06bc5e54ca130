//! One sled database with its journal, in the folder `sled-N`. Compaction fills the next one.

use std::fs::File;
use std::time::{Duration, SystemTime};

use backon::{BlockingRetryable, ConstantBuilder};
use sled::{Db, IVec, Tree};

use super::folders::Folder;
use super::journal::Journal;
use super::keys;
use super::manifest::Manifest;
use super::totals::Totals;
use super::tree::Writes;
use crate::{Result, StoreError, files};

/// The version of the files. Layout 2 lacks the checksum and the manifest, and has no keys for before-images.
pub const LAYOUT: u64 = 3;

/// sled's own cache. The wars in play are cached above the store, and the system caches the file.
/// sled counts a node's size on disk, which is several times less than it takes in memory.
const CACHE_BYTES: u64 = 4 << 20;

/// The file's times may be too coarse to show a write, so it is also synced after this much data.
const SYNC_BYTES: u64 = 128 << 10;

pub struct Generation {
    pub folder: Folder,
    db: Db,
    file: File,
    pub journal: Journal,
    unsynced_bytes: u64,
    /// The length and time of the file when it was last synced.
    synced: Option<(u64, SystemTime)>,
}

impl Generation {
    /// An empty one, marked as partial.
    pub fn begin(folder: Folder) -> Result<Self> {
        folder.mark()?;
        files::create_private_folder(&folder.path())?;
        File::create_new(folder.path().join("journal"))?;
        Ok(Self::open(folder)?.0)
    }

    /// Also returns the writes that the journal holds.
    pub fn open(folder: Folder) -> Result<(Self, Writes)> {
        let path = folder.path();
        let config = sled::Config::new().path(&path).cache_capacity(CACHE_BYTES);
        // sled's background thread may reuse space before what it moved from there is synced.
        let db = open_when_released(&config.flush_every_ms(None))?;
        let number = |key| -> Result<u64> {
            db.get(key)?
                .map_or(Ok(0), |bytes| keys::last_number(&bytes))
        };
        let layout = number(keys::LAYOUT)?;
        if layout > LAYOUT {
            return Err(StoreError::Newer(layout as u32));
        }
        let (journal, memtable) =
            Journal::open(&path.join("journal"), number(keys::JOURNAL_EPOCH)?)?;
        // sled leaves its settings and the names of its files unsynced, and a kill may have left
        // its data so.
        let file = files::open_for_sync(&path.join("db"))?;
        file.sync_data()?;
        files::open_for_sync(&path.join("conf"))?.sync_all()?;
        files::sync_folder(&path)?;
        let generation = Self {
            unsynced_bytes: 0,
            synced: None,
            folder,
            db,
            file,
            journal,
        };
        Ok((generation, memtable))
    }

    /// Brings a new database, or one of layout 2, to the present layout.
    pub fn stamp_layout(&mut self, totals: Totals) -> Result<()> {
        // sled recovers its writes in order, so it never has the layout without the checksum.
        self.db
            .insert(keys::CHECKSUM, &totals.checksum.to_be_bytes())?;
        self.db.insert(keys::LAYOUT, &LAYOUT.to_be_bytes())?;
        self.sync()
    }

    pub fn write_manifest(&self) -> Result<Manifest> {
        let Folder { data_dir, number } = &self.folder;
        Ok(Manifest::create(
            data_dir,
            *number,
            self.journal.position(),
        )?)
    }

    /// Makes this the current generation. Its journal begins with the epoch after `epoch`.
    pub fn make_current(&mut self, epoch: u64) -> Result<Manifest> {
        self.journal.begin_epoch(epoch)?;
        self.checkpoint()?;
        let manifest = self.write_manifest()?;
        self.folder.unmark()?;
        Ok(manifest)
    }

    pub fn remove(self) -> Result<()> {
        drop((self.db, self.file, self.journal));
        Ok(self.folder.remove()?)
    }

    pub fn tree(&self) -> &Tree {
        &self.db
    }

    pub fn apply(&mut self, writes: &Writes) -> Result<()> {
        for (key, value) in writes {
            self.put(key, value.as_ref())?;
        }
        Ok(())
    }

    /// Returns the key's old value.
    pub fn put(&mut self, key: &[u8], value: Option<&IVec>) -> Result<Option<IVec>> {
        let old = match value {
            Some(value) => self.db.insert(key, value)?,
            None => self.db.remove(key)?,
        };
        let added = keys::size(key, value.map(IVec::as_ref));
        let removed = keys::size(key, old.as_deref());
        self.unsynced_bytes += added.max(removed);
        self.sync_if_written()?;
        Ok(old)
    }

    /// sled writes a 512 KiB segment at a time, and reuses one once it has written the next but
    /// one, synced or not. What it moved from there must be on the disk by then: without this
    /// sync, `benches/power_cut.py` leaves a database that sled cannot read.
    fn sync_if_written(&mut self) -> Result<()> {
        let file = self.file.metadata()?;
        let state = Some((file.len(), file.modified()?));
        if state != self.synced || self.unsynced_bytes > SYNC_BYTES {
            self.file.sync_data()?;
            (self.synced, self.unsynced_bytes) = (state, 0);
        }
        Ok(())
    }

    /// Syncs sled's file, which leaves the journal with nothing to remember.
    pub fn checkpoint(&mut self) -> Result<()> {
        let epoch = self.journal.position().epoch + 1;
        // sled recovers its writes in order, so it never has this one without all before it.
        self.db.insert(keys::JOURNAL_EPOCH, &epoch.to_be_bytes())?;
        self.sync()?;
        Ok(self.journal.begin_epoch(epoch)?)
    }

    fn sync(&self) -> Result<()> {
        self.db.flush()?;
        Ok(self.file.sync_data()?)
    }

    pub fn file_bytes(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub fn free_bytes(&self) -> Result<u64> {
        Ok(fs4::available_space(&self.folder.data_dir)?)
    }
}

/// sled's pool threads hold the file's lock for a moment after a database is dropped.
fn open_when_released(config: &sled::Config) -> sled::Result<Db> {
    let locked = |error: &sled::Error| error.to_string().contains("could not acquire lock");
    let pauses = ConstantBuilder::new().with_delay(Duration::from_millis(10));
    let open = (|| config.open()).retry(pauses.with_max_times(500));
    open.when(locked).call()
}
