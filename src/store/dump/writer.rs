//! Writes a dump off the calling thread, to a file that gets its name only once it is whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Header, Result, UNFINISHED};
use crate::{LogRecord, Snapshot, StoreError, blocking, files};

pub struct DumpWriter {
    out: BufWriter<GzEncoder<NamedTempFile>>,
    path: PathBuf,
    spare_bytes: u64,
}

impl DumpWriter {
    pub async fn create(path: &Path, spare_bytes: u64, header: Header) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let out = BufWriter::new(GzEncoder::new(draft_of(&path)?, Compression::fast()));
        let writer = Self {
            out,
            path,
            spare_bytes,
        };
        writer
            .off_thread(move |writer| {
                writer.value("", &header)?;
                writer.out.write_all(b"\n")
            })
            .await
    }

    /// Leaves the scope's log open.
    pub async fn begin_scope(self, snapshot: Snapshot) -> Result<Self> {
        self.off_thread(move |writer| {
            writer.value(r#"{"scope":"#, &snapshot.scope)?;
            writer.value(r#","revision":"#, &snapshot.revision)?;
            writer.value(r#","wake_at":"#, &snapshot.wake_at)?;
            writer.value(r#","records":"#, &snapshot.records)?;
            writer.out.write_all(br#","log":["#)?;
            for (place, entry) in snapshot.log.iter().enumerate() {
                writer.value(if place == 0 { "" } else { "," }, entry)?;
            }
            Ok(())
        })
        .await
    }

    pub async fn extend_log(self, page: Vec<LogRecord>) -> Result<Self> {
        self.off_thread(move |writer| page.iter().try_for_each(|entry| writer.value(",", entry)))
            .await
    }

    pub async fn end_scope(self) -> Result<Self> {
        self.off_thread(|writer| writer.out.write_all(b"]}\n"))
            .await
    }

    /// Tells the reader to drop what has been written of the scope.
    pub async fn end_damaged_scope(self) -> Result<Self> {
        self.off_thread(|writer| writer.out.write_all(b"],\"damaged\":true}\n"))
            .await
    }

    pub fn finish(self) -> Result<()> {
        let file = self.out.into_inner().map_err(io::Error::from)?.finish()?;
        Ok(publish(file, &self.path)?)
    }

    fn value(&mut self, lead: &str, value: &impl Serialize) -> io::Result<()> {
        self.out.write_all(lead.as_bytes())?;
        Ok(serde_json::to_writer(&mut self.out, value)?)
    }

    async fn off_thread(
        mut self,
        write: impl FnOnce(&mut Self) -> io::Result<()> + Send + 'static,
    ) -> Result<Self> {
        blocking(move || {
            write(&mut self)?;
            if fs4::available_space(folder_of(&self.path))? < self.spare_bytes {
                return Err(StoreError::Full.into());
            }
            Ok(self)
        })
        .await
    }
}

/// A temporary file beside `path`. Its lock tells it from one that a killed process left.
pub fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let draft = builder.prefix(UNFINISHED).tempfile_in(folder_of(path))?;
    // Some network disks have no locks, and a dump must still be possible there.
    let _ = draft.as_file().try_lock();
    Ok(draft)
}

pub fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    files::sync_folder(folder_of(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
