//! The folders `sled-N` of a data folder.
//!
//! The file `sled-N.partial` marks a folder that is being filled, or that a compaction has
//! replaced. Only a marked folder is ever removed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;

use super::manifest::{self, Manifest};
use crate::files;

#[derive(Clone)]
pub struct Folder {
    pub data_dir: PathBuf,
    pub number: u64,
}

impl Folder {
    pub fn new(data_dir: &Path, number: u64) -> Self {
        let data_dir = data_dir.to_owned();
        Self { data_dir, number }
    }

    /// By rising number.
    pub fn all_in(data_dir: &Path) -> io::Result<Vec<Self>> {
        let entries: Vec<_> = fs::read_dir(data_dir)?.try_collect()?;
        let folder = |entry: &fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let folder = Self::new(data_dir, name.strip_prefix("sled-")?.parse().ok()?);
            (folder.name() == name).then_some(folder)
        };
        let folders = entries.iter().filter_map(folder);
        Ok(folders.sorted_by_key(|folder| folder.number).collect())
    }

    /// The next number that no folder has.
    pub fn next_unused(&self) -> Self {
        let mut next = self.clone();
        while next.path().symlink_metadata().is_ok() {
            next.number += 1;
        }
        next
    }

    pub fn name(&self) -> String {
        format!("sled-{}", self.number)
    }

    pub fn path(&self) -> PathBuf {
        self.data_dir.join(self.name())
    }

    pub fn has_bytes_in(&self, file: &str) -> bool {
        (self.path().join(file).metadata()).is_ok_and(|file| file.len() > 0)
    }

    fn mark_path(&self) -> PathBuf {
        self.path().with_extension("partial")
    }

    pub fn is_marked(&self) -> bool {
        self.mark_path().exists()
    }

    /// Whether it was being filled. Its journal is empty until it becomes the current one.
    pub fn is_unfinished(&self) -> bool {
        self.is_marked() && !self.has_bytes_in("journal")
    }

    pub fn mark(&self) -> io::Result<()> {
        File::create(self.mark_path())?;
        files::sync_folder(&self.data_dir)
    }

    pub fn unmark(&self) -> io::Result<()> {
        if self.is_marked() {
            fs::remove_file(self.mark_path())?;
            files::sync_folder(&self.data_dir)?;
        }
        Ok(())
    }

    /// The mark goes last, or a half-removed copy could pass for a whole one.
    pub fn remove(&self) -> io::Result<()> {
        fs::remove_dir_all(self.path())?;
        files::sync_folder(&self.data_dir)?;
        self.unmark()
    }

    /// sled writes a snapshot at each start. If that is cut short, by a kill or a full disk, sled
    /// takes the draft for its newest snapshot and calls the database corrupt.
    pub fn remove_snapshot_drafts(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.path())? {
            let path = entry?.path();
            if path.extension().is_some_and(|end| end == "generating") {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

/// Moves every generation into a new folder `damaged-TIME`, and returns that.
pub fn set_aside(data_dir: &Path) -> io::Result<PathBuf> {
    let name = Timestamp::now().strftime("damaged-%Y-%m-%d-%H%M%S%.3f");
    let aside = data_dir.join(name.to_string());
    files::create_private_folder(&aside)?;
    // A manifest stays behind, even an empty one, so that a kill now does not leave what looks
    // like a new data folder.
    let manifest = data_dir.join(manifest::NAME);
    if manifest.exists() {
        fs::copy(&manifest, aside.join(manifest::NAME))?;
    }
    File::options().create(true).append(true).open(&manifest)?;
    files::sync_folder(data_dir)?;
    for folder in Folder::all_in(data_dir)? {
        fs::rename(folder.path(), aside.join(folder.name()))?;
        if folder.is_marked() {
            Folder::new(&aside, folder.number).mark()?;
            folder.unmark()?;
        }
    }
    files::sync_folder(&aside)?;
    files::sync_folder(data_dir)?;
    Ok(aside)
}

/// Copies the store's files. The manifest is read first, so that a copy which misses a commit of a
/// running bot is refused when it is opened.
pub fn copy(data_dir: &Path, to: &Path) -> io::Result<()> {
    let mut folders = Folder::all_in(data_dir)?;
    match Manifest::read(data_dir)? {
        Some((current, position)) => {
            Manifest::create(to, current, position)?;
            folders.retain(|folder| folder.number == current);
        }
        None => folders.retain(|folder| !folder.is_unfinished()),
    }
    for folder in folders {
        copy_folder(&folder.path(), &to.join(folder.name()))?;
    }
    Ok(())
}

pub(super) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    files::create_private_folder(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
