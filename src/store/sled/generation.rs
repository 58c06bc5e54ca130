//! One sled database, in the folder `sled-N`. Compaction fills the next one.
//!
//! The file `sled-N.partial` stands beside a generation from before its first byte until it is
//! whole. The newest without that mark is the current one, so a crash at any moment loses nothing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sled::{Db, Tree};

use super::{keys, read};
use crate::store::{LAYOUT, Result, StoreError, files};

/// sled's own cache. The wars in play are cached above the store, and the system caches the file.
const CACHE_BYTES: u64 = 4 << 20;

pub struct Generation {
    place: Place,
    db: Db,
    file: File,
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
                let first = Self::begin(Place { folder, number: 1 })?;
                first.complete()?;
                first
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
        let generation = Self::open(place)?;
        let layout = u64::from(LAYOUT).to_be_bytes();
        generation.db.insert(keys::LAYOUT, &layout)?;
        Ok(generation)
    }

    fn open(place: Place) -> Result<Self> {
        let path = place.path();
        let config = sled::Config::new().path(&path).cache_capacity(CACHE_BYTES);
        let db = config.open()?;
        let layout = read::number(&db, keys::LAYOUT)?.unwrap_or_default() as u32;
        if layout > LAYOUT {
            return Err(StoreError::Newer(layout));
        }
        // sled leaves its settings and the names of its files unsynced.
        files::open_for_sync(&path.join("conf"))?.sync_all()?;
        files::sync_folder(&path)?;
        let file = files::open_for_sync(&path.join("db"))?;
        Ok(Self { place, db, file })
    }

    /// Makes this the current generation.
    pub fn complete(&self) -> Result<()> {
        self.sync()?;
        fs::remove_file(self.place.mark())?;
        Ok(files::sync_folder(&self.place.folder)?)
    }

    pub fn remove(self) -> Result<()> {
        drop((self.db, self.file));
        self.place.remove()
    }

    pub fn tree(&self) -> &Tree {
        &self.db
    }

    /// On Linux sled's flush only calls `sync_file_range`, which does not survive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.db.flush()?;
        Ok(self.file.sync_data()?)
    }

    pub fn file_bytes(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub fn free_bytes(&self) -> Result<u64> {
        Ok(fs4::available_space(&self.place.folder)?)
    }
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
