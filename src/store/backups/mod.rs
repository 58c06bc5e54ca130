//! The folder of dated dumps, and its rotation.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::dump::{self, Dump, DumpError};
use super::files;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);
const REQUEST: &str = ".request";
const NAME: &str = "tercio-%Y-%m-%d-%H%M%S.jsonl.gz";
/// So many of the newest dumps stay, however old they are.
const ALWAYS_KEPT: usize = 3;
/// The room that the bot's own dumps leave for the store: enough to take a full journal.
const SPARE_BYTES: u64 = 40 << 20;
/// A dump dated further ahead than this was written under a wrong clock.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(1);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backup {
    pub written: Timestamp,
    pub path: PathBuf,
}

/// One process's wish that another write a dump. It is a file, which the bot locks while it works.
/// Either side closes it by dropping it.
pub struct DumpRequest {
    path: PathBuf,
    file: File,
}

impl DumpRequest {
    pub fn is_open(&self) -> bool {
        self.path.exists()
    }

    pub fn is_taken(&self) -> bool {
        self.file.try_lock().map(|()| self.file.unlock()).is_err()
    }
}

impl Drop for DumpRequest {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[derive(Clone)]
pub struct Backups {
    folder: PathBuf,
}

impl Backups {
    pub fn in_data_folder(data_dir: &Path) -> Self {
        let folder = data_dir.join("backups");
        Self { folder }
    }

    /// A free name for a dump written `now`.
    pub fn path_for(&self, now: Timestamp) -> io::Result<PathBuf> {
        files::create_private_folder(&self.folder)?;
        let path = self.folder.join(now.strftime(NAME).to_string());
        if path.exists() {
            return self.path_for(now + SignedDuration::from_secs(1));
        }
        Ok(path)
    }

    /// A free name that sorts after every dump's, even one of this same second.
    pub fn path_after_newest(&self) -> io::Result<PathBuf> {
        let newest = self.newest()?.map(|newest| newest.written);
        self.path_for(newest.unwrap_or_default().max(Timestamp::now()))
    }

    /// The room that a dump must leave on the disk. On a small disk it is a quarter.
    pub fn spare_bytes(&self) -> io::Result<u64> {
        files::create_private_folder(&self.folder)?;
        Ok(SPARE_BYTES.min(fs4::total_space(&self.folder)? / 4))
    }

    pub fn is_short_of_room(&self) -> io::Result<bool> {
        let spare = self.spare_bytes()?;
        Ok(fs4::available_space(&self.folder)? < spare)
    }

    pub fn request(&self) -> io::Result<DumpRequest> {
        files::create_private_folder(&self.folder)?;
        let path = self.folder.join(REQUEST);
        File::create(&path).map(|file| DumpRequest { path, file })
    }

    pub fn take_request(&self) -> Option<DumpRequest> {
        let path = self.folder.join(REQUEST);
        let file = File::open(&path).ok()?;
        file.try_lock().ok().map(|()| DumpRequest { path, file })
    }

    pub fn newest(&self) -> io::Result<Option<Backup>> {
        Ok(self.newest_first()?.into_iter().next())
    }

    /// Whether a dump shows that there was a store with something in it.
    pub fn hold_data(&self) -> bool {
        let files = self.entries().unwrap_or_default();
        files
            .iter()
            .any(|(name, path)| name.ends_with(".gz") && dump::holds_data(path))
    }

    /// The newest dump that can be restored and is not empty.
    pub async fn newest_usable(&self) -> Option<Dump> {
        for backup in self.newest_first().ok()? {
            if let Ok(dump) = Dump::check(&backup.path, |_, _| ()).await
                && !dump.scopes.is_empty()
            {
                return Some(dump);
            }
        }
        None
    }

    /// Removes unfinished dumps, and those that are `days` older than `now` if the newest complete
    /// one replaces them. The newest few always stay, and so do the newest few that are complete.
    pub async fn rotate(&self, now: Timestamp, days: u16) -> io::Result<()> {
        self.remove_unfinished()?;
        let backups = self.newest_first()?;
        let has_expired = |place: usize| {
            place >= ALWAYS_KEPT
                && now.duration_since(backups[place].written) >= DAY * i32::from(days)
        };
        if !(0..backups.len()).any(has_expired) {
            return Ok(());
        }
        let mut complete: Vec<Dump> = Vec::new();
        for (place, Backup { path, .. }) in backups.iter().enumerate() {
            if complete.len() == ALWAYS_KEPT && !has_expired(place) {
                continue;
            }
            let is_replaced = match (Dump::check(path, |_, _| ()).await, complete.first()) {
                (Ok(dump), _) if dump.left_out == 0 && complete.len() < ALWAYS_KEPT => {
                    complete.push(dump);
                    continue;
                }
                (Ok(dump), Some(newest)) => replaces(newest, &dump),
                (Err(DumpError::NotADump | DumpError::Damaged(_)), Some(newest)) => {
                    newest.scopes.keys().any(|scope| scope.is_war())
                }
                _ => false,
            };
            if has_expired(place) && is_replaced {
                fs::remove_file(path)?;
            } else if has_expired(place) {
                let path = path.display();
                tracing::warn!("{path} is kept past its time, as the newest dump holds much less");
            }
        }
        Ok(())
    }

    /// Removes what killed processes left of their dumps.
    pub fn remove_unfinished(&self) -> io::Result<()> {
        for (name, path) in self.entries()? {
            if name.starts_with(dump::UNFINISHED)
                && File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
            {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn newest_first(&self) -> io::Result<Vec<Backup>> {
        let dated = |(name, path): (String, PathBuf)| {
            let time = DateTime::strptime(NAME, name).ok()?;
            let written = Offset::UTC.to_timestamp(time).ok()?;
            (written <= Timestamp::now() + CLOCK_SLACK).then_some(Backup { written, path })
        };
        let backups = self.entries()?.into_iter().filter_map(dated);
        Ok(backups.sorted().rev().collect())
    }

    fn entries(&self) -> io::Result<Vec<(String, PathBuf)>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        fs::read_dir(&self.folder)?
            .map_ok(|entry| (entry.file_name().to_string_lossy().into(), entry.path()))
            .collect()
    }
}

/// Whether `newer` has more than half of the wars of `older`, and more than half of their text.
fn replaces(newer: &Dump, older: &Dump) -> bool {
    let (mut wars, mut wars_kept, mut bytes, mut bytes_kept) = (0, 0, 0, 0);
    for (scope, &size) in &older.scopes {
        let size_now = newer.scopes.get(scope);
        bytes += size;
        bytes_kept += size_now.map_or(0, |&now| now.min(size));
        if scope.is_war() {
            wars += 1;
            wars_kept += usize::from(size_now.is_some());
        }
    }
    let is_most = |kept, all| all == 0 || 2 * kept > all;
    is_most(wars_kept, wars) && is_most(bytes_kept, bytes)
}

#[cfg(test)]
mod tests;
