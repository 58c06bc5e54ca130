//! The folder of dated dumps, and its rotation.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::{dump, files};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);
const REQUEST: &str = ".request";
const NAME: &str = "tercio-%Y-%m-%d-%H%M%S.jsonl.gz";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backup {
    pub written: Timestamp,
    pub path: PathBuf,
}

/// One process's wish that another write a dump. It is a file, which the bot locks while it works.
/// Either side closes it by dropping it.
pub struct Request {
    path: PathBuf,
    file: File,
}

impl Request {
    pub fn is_open(&self) -> bool {
        self.path.exists()
    }

    pub fn is_taken(&self) -> bool {
        self.file.try_lock().map(|()| self.file.unlock()).is_err()
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub struct Backups {
    folder: PathBuf,
}

impl Backups {
    pub fn in_data_folder(data_dir: &Path) -> io::Result<Self> {
        let folder = data_dir.join("backups");
        files::create_private_folder(&folder)?;
        Ok(Self { folder })
    }

    /// A free name for a dump written `now`.
    pub fn path_for(&self, now: Timestamp) -> PathBuf {
        let path = self.folder.join(now.strftime(NAME).to_string());
        if path.exists() {
            return self.path_for(now + SignedDuration::from_secs(1));
        }
        path
    }

    pub fn request(&self) -> io::Result<Request> {
        let path = self.folder.join(REQUEST);
        File::create(&path).map(|file| Request { path, file })
    }

    pub fn take_request(&self) -> Option<Request> {
        let path = self.folder.join(REQUEST);
        let file = File::open(&path).ok()?;
        file.try_lock().ok().map(|()| Request { path, file })
    }

    pub fn newest(&self) -> io::Result<Option<Backup>> {
        Ok(self.oldest_first()?.pop())
    }

    /// Removes the dumps that are over `days` older than `now`, and what a killed one left.
    /// Call it after writing a dump, so that one always remains.
    pub fn rotate(&self, now: Timestamp, days: u16) -> io::Result<()> {
        for backup in self.oldest_first()? {
            if now.duration_since(backup.written) >= DAY * i32::from(days) {
                fs::remove_file(backup.path)?;
            }
        }
        for (name, path) in self.entries()? {
            let age = path.metadata()?.modified()?.elapsed().unwrap_or_default();
            if name.starts_with(dump::UNFINISHED) && age > DAY.unsigned_abs() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn oldest_first(&self) -> io::Result<Vec<Backup>> {
        let dated = |(name, path): (String, PathBuf)| {
            let time = DateTime::strptime(NAME, name).ok()?;
            let written = Offset::UTC.to_timestamp(time).ok()?;
            Some(Backup { written, path })
        };
        let backups = self.entries()?.into_iter().filter_map(dated);
        Ok(backups.sorted().collect())
    }

    fn entries(&self) -> io::Result<Vec<(String, PathBuf)>> {
        fs::read_dir(&self.folder)?
            .map_ok(|entry| (entry.file_name().to_string_lossy().into(), entry.path()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_keeps_recent_dumps_and_strangers() {
        let data = tempfile::tempdir().unwrap();
        let backups = Backups::in_data_folder(data.path()).unwrap();
        let now: Timestamp = "2027-03-10T04:05:06Z".parse().unwrap();
        for days_ago in [9, 2, 1, 0, 0] {
            fs::write(backups.path_for(now - DAY * days_ago), "").unwrap();
        }
        fs::write(backups.folder.join("before-the-move.jsonl.gz"), "").unwrap();
        backups.rotate(now, 2).unwrap();

        let names = backups.entries().unwrap().into_iter().map(|(name, _)| name);
        let expected = [
            "before-the-move.jsonl.gz",
            "tercio-2027-03-09-040506.jsonl.gz",
            "tercio-2027-03-10-040506.jsonl.gz",
            "tercio-2027-03-10-040507.jsonl.gz",
        ];
        assert_eq!(names.sorted().collect_vec(), expected);
        let newest = backups.newest().unwrap().unwrap();
        assert_eq!(newest.written.to_string(), "2027-03-10T04:05:07Z");
    }
}
