//! One sled database, in the folder `sled-N`. Compaction fills the next one.
//!
//! The file `sled-N.partial` stands beside a generation from before its first byte until it is
//! whole. The newest without that mark is the current one, so a crash at any moment loses nothing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use backon::{BlockingRetryable, ConstantBuilder};
use itertools::Itertools;
use sled::{Db, IVec, Tree};

use super::journal::Journal;
use super::tree::Writes;
use super::{keys, read};
use crate::store::{Result, StoreError, files};

/// The version of the keys and values. A tree of layout 1 is a valid one of layout 2, in which
/// everything is filed and each bundle has one entry.
const LAYOUT: u32 = 2;

/// sled's own cache. The wars in play are cached above the store, and the system caches the file.
/// sled counts a node's size on disk, which is several times less than it takes in memory.
const CACHE_BYTES: u64 = 4 << 20;

/// The file's times may be too coarse to show a write, so it is also synced after this much data.
const SYNC_BYTES: u64 = 128 << 10;

/// sled evicts nothing from one of its cache's 256 shards until that has had 64 more uses, so a run
/// of writes to different nodes would keep thousands in memory. So a key is read again after it is
/// written: once for each so many bytes of its value, up to a limit.
const BYTES_PER_IDLE_READ: usize = 100;
const MOST_IDLE_READS: usize = 6;

pub struct Generation {
    place: Place,
    db: Db,
    file: File,
    pub journal: Journal,
    /// The size of all keys and values. A crash can leave it out by what the journal held.
    pub live_bytes: u64,
    unsynced_bytes: u64,
    /// The length and time of the file when it was last synced.
    synced: Option<(u64, SystemTime)>,
}

impl Generation {
    /// Opens the newest whole generation, and clears away what a crash left of others.
    pub fn open_current(folder: &Path) -> Result<Self> {
        let mut places = Place::all_in(folder)?;
        let current = match places.iter().rposition(|place| !place.mark().exists()) {
            Some(index) => Self::open(places.remove(index))?,
            None => {
                places.drain(..).try_for_each(Place::remove)?;
                let folder = folder.to_owned();
                Self::begin(Place { folder, number: 1 })?.complete()?
            }
        };
        places.into_iter().try_for_each(Place::remove)?;
        Ok(current)
    }

    pub fn begin_next(&self) -> Result<Self> {
        Self::begin(Place {
            folder: self.place.folder.clone(),
            number: self.place.number + 1,
        })
    }

    fn begin(place: Place) -> Result<Self> {
        File::create(place.mark())?;
        files::sync_folder(&place.folder)?;
        if place.path().exists() {
            fs::remove_dir_all(place.path())?;
        }
        Self::open(place)
    }

    fn open(place: Place) -> Result<Self> {
        let path = place.path();
        let config = sled::Config::new().path(&path).cache_capacity(CACHE_BYTES);
        // sled's background thread may reuse space before what it moved from there is synced.
        let db = open_when_released(&config.flush_every_ms(None))?;
        let layout = read::number(&db, keys::LAYOUT)?.unwrap_or_default() as u32;
        if layout > LAYOUT {
            return Err(StoreError::Newer(layout));
        }
        db.insert(keys::LAYOUT, &u64::from(LAYOUT).to_be_bytes())?;
        let lap = read::number(&db, keys::JOURNAL_LAP)?.unwrap_or_default();
        let (journal, unsynced) = Journal::open(&path.join("journal"), lap)?;
        // sled leaves its settings and the names of its files unsynced.
        files::open_for_sync(&path.join("conf"))?.sync_all()?;
        files::sync_folder(&path)?;
        let file = files::open_for_sync(&path.join("db"))?;
        let mut generation = Self {
            live_bytes: read::number(&db, keys::LIVE_BYTES)?.unwrap_or_default(),
            unsynced_bytes: 0,
            synced: None,
            place,
            db,
            file,
            journal,
        };
        generation.apply(&unsynced)?;
        generation.checkpoint()?;
        Ok(generation)
    }

    /// Makes this the current generation.
    pub fn complete(mut self) -> Result<Self> {
        self.checkpoint()?;
        fs::remove_file(self.place.mark())?;
        files::sync_folder(&self.place.folder)?;
        Ok(self)
    }

    pub fn remove(self) -> Result<()> {
        drop((self.db, self.file, self.journal));
        self.place.remove()
    }

    pub fn tree(&self) -> &Tree {
        &self.db
    }

    pub fn apply(&mut self, writes: &Writes) -> Result<()> {
        writes
            .iter()
            .try_for_each(|(key, value)| self.put(key, value.as_ref()))
    }

    pub fn put(&mut self, key: &[u8], value: Option<&IVec>) -> Result<()> {
        let old = match value {
            Some(value) => self.db.insert(key, value)?,
            None => self.db.remove(key)?,
        };
        for _ in 0..value.map_or(0, |value| {
            MOST_IDLE_READS.min(value.len() / BYTES_PER_IDLE_READ)
        }) {
            self.db.get(key)?;
        }
        let added = keys::size(key, value.map(IVec::as_ref));
        let removed = keys::size(key, old.as_deref());
        self.live_bytes = (self.live_bytes + added).saturating_sub(removed);
        self.unsynced_bytes += added.max(removed);
        self.sync_if_written()
    }

    /// sled writes a 512 KiB segment at a time, and reuses one once it has written the next but
    /// one, synced or not. What it moved from there must be on the disk by then.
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
        self.db
            .insert(keys::LIVE_BYTES, &self.live_bytes.to_be_bytes())?;
        // sled recovers its writes in order, so it never has this one without all before it.
        self.db
            .insert(keys::JOURNAL_LAP, &self.journal.next_lap().to_be_bytes())?;
        self.db.flush()?;
        self.file.sync_data()?;
        Ok(self.journal.begin_next_lap()?)
    }

    pub fn file_bytes(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub fn free_bytes(&self) -> Result<u64> {
        Ok(fs4::available_space(&self.place.folder)?)
    }
}

/// sled's pool threads hold the file's lock for a moment after a database is dropped.
fn open_when_released(config: &sled::Config) -> sled::Result<Db> {
    let locked = |error: &sled::Error| error.to_string().contains("could not acquire lock");
    let pauses = ConstantBuilder::new().with_delay(Duration::from_millis(10));
    let open = (|| config.open()).retry(pauses.with_max_times(500));
    open.when(locked).call()
}

struct Place {
    folder: PathBuf,
    number: u64,
}

impl Place {
    /// Oldest first.
    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let entries: Vec<_> = fs::read_dir(folder)?.try_collect()?;
        let number = |entry: &fs::DirEntry| -> Option<u64> {
            let name = entry.file_name();
            name.to_str()?.strip_prefix("sled-")?.parse().ok()
        };
        let place = |number| Self {
            folder: folder.to_owned(),
            number,
        };
        let numbers = entries.iter().filter_map(number).sorted();
        Ok(numbers.map(place).collect())
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("sled-{}", self.number))
    }

    fn mark(&self) -> PathBuf {
        self.path().with_extension("partial")
    }

    /// The mark goes last, or a half-removed copy could pass for a whole one.
    fn remove(self) -> Result<()> {
        fs::remove_dir_all(self.path())?;
        files::sync_folder(&self.folder)?;
        if self.mark().exists() {
            fs::remove_file(self.mark())?;
        }
        Ok(())
    }
}
