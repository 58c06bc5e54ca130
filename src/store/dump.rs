//! The portable dump: gzipped JSON lines, a header and then one [`Snapshot`] a line.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{Scope, Snapshot, Store, StoreError, blocking, files};

const FORMAT: &str = "tercio-dump";
const VERSION: u32 = 1;
/// The start of a dump's name until it is whole.
pub(super) const UNFINISHED: &str = ".unfinished-";

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("it is not a Tercio dump")]
    NotADump,
    #[error("it has format version {0}, which needs a newer Tercio")]
    Newer(u32),
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

type Result<T> = std::result::Result<T, DumpError>;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    written: Timestamp,
    scopes: usize,
}

/// Writes all of `store` to `path`, which appears only once it is whole and durable.
/// `progress` hears how many scopes are done, and of how many. Returns the scopes written.
pub async fn write(
    store: &dyn Store,
    path: &Path,
    progress: impl Fn(usize, usize),
) -> Result<Vec<Scope>> {
    let scopes = store.scopes(None).await?;
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        written: Timestamp::now(),
        scopes: scopes.len(),
    };
    let mut writer = Writer::create(path)?.line(header).await?;
    let mut written = Vec::new();
    for (done, &scope) in (1..).zip(&scopes) {
        match store.snapshot(scope).await {
            // Deleted since it was listed.
            Ok(snapshot) if snapshot.revision == 0 => {}
            Ok(snapshot) => {
                writer = writer.line(snapshot).await?;
                written.push(scope);
            }
            // One unreadable war must not cost all the others their backup.
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(?scope, %error, "left out of the dump");
            }
            Err(error) => return Err(error.into()),
        }
        progress(done, scopes.len());
    }
    blocking(move || writer.finish()).await?;
    Ok(written)
}

/// A dump that has been read to its end and found whole.
#[derive(Debug)]
pub struct Dump {
    path: PathBuf,
    pub written: Timestamp,
    pub scopes: BTreeSet<Scope>,
}

impl Dump {
    pub async fn check(path: &Path, progress: impl Fn(usize, usize)) -> Result<Self> {
        let (mut reader, header) = Reader::open(path)?;
        let mut scopes = BTreeSet::new();
        while let Some((rest, snapshot)) = reader.next().await? {
            reader = rest;
            scopes.insert(snapshot.scope);
            progress(scopes.len(), header.scopes);
        }
        Ok(Self {
            path: path.to_owned(),
            written: header.written,
            scopes,
        })
    }

    /// Makes `store` hold what the dump holds, and nothing else.
    pub async fn restore(&self, store: &dyn Store, progress: impl Fn(usize, usize)) -> Result<()> {
        let (mut reader, _) = Reader::open(&self.path)?;
        let mut done = 0;
        while let Some((rest, snapshot)) = reader.next().await? {
            reader = rest;
            store.replace(snapshot).await?;
            done += 1;
            progress(done, self.scopes.len());
        }
        for scope in store.scopes(None).await? {
            if !self.scopes.contains(&scope) {
                store.purge(scope).await?;
            }
        }
        Ok(())
    }
}

struct Writer {
    lines: BufWriter<GzEncoder<NamedTempFile>>,
    path: PathBuf,
}

impl Writer {
    fn create(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(UNFINISHED).tempfile_in(folder_of(&path))?;
        let lines = BufWriter::new(GzEncoder::new(file, Compression::fast()));
        Ok(Self { lines, path })
    }

    async fn line(mut self, value: impl Serialize + Send + 'static) -> Result<Self> {
        blocking(move || {
            serde_json::to_writer(&mut self.lines, &value).map_err(io::Error::from)?;
            self.lines.write_all(b"\n")?;
            Ok(self)
        })
        .await
    }

    fn finish(self) -> Result<()> {
        let file = self.lines.into_inner().map_err(io::Error::from)?.finish()?;
        file.as_file().sync_all()?;
        file.persist(&self.path).map_err(io::Error::from)?;
        Ok(files::sync_folder(folder_of(&self.path))?)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

struct Reader(BufReader<GzDecoder<File>>);

impl Reader {
    fn open(path: &Path) -> Result<(Self, Header)> {
        let mut reader = Self(BufReader::new(GzDecoder::new(File::open(path)?)));
        let header = reader.line::<Header>().ok().flatten();
        match header.filter(|header| header.format == FORMAT) {
            None => Err(DumpError::NotADump),
            Some(header) if header.version > VERSION => Err(DumpError::Newer(header.version)),
            Some(header) => Ok((reader, header)),
        }
    }

    async fn next(mut self) -> Result<Option<(Self, Snapshot)>> {
        blocking(move || Ok(self.line()?.map(|snapshot| (self, snapshot)))).await
    }

    /// Reaching the end checks gzip's checksum and length.
    fn line<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let damaged = |error: io::Error| DumpError::Damaged(error.to_string());
        let mut line = String::new();
        if self.0.read_line(&mut line).map_err(damaged)? == 0 {
            return Ok(None);
        }
        serde_json::from_str(&line).map_err(|error| damaged(error.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::{Site, WAR, founding};

    async fn refusal(bytes: &[u8]) -> DumpError {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Dump::check(file.path(), |_, _| ()).await.unwrap_err()
    }

    #[tokio::test]
    async fn a_dump_cut_anywhere_is_refused() {
        let site = Site::sled();
        let (store, path) = (site.open().await, site.folder.path().join("dump"));
        store.commit(founding(WAR)).await.unwrap();
        assert_eq!(write(&*store, &path, |_, _| ()).await.unwrap(), [WAR]);

        let whole = std::fs::read(path).unwrap();
        for length in 0..whole.len() {
            let error = refusal(&whole[..length]).await;
            assert!(matches!(error, DumpError::NotADump | DumpError::Damaged(_)));
        }
    }

    #[tokio::test]
    async fn other_files_are_named_for_what_they_are() {
        assert!(matches!(refusal(b"{}\n").await, DumpError::NotADump));

        let mut newer = GzEncoder::new(Vec::new(), Compression::fast());
        let header =
            r#"{"format":"tercio-dump","version":2,"written":"2030-01-01T00:00Z","scopes":0}"#;
        newer.write_all(header.as_bytes()).unwrap();
        let error = refusal(&newer.finish().unwrap()).await;
        assert!(matches!(error, DumpError::Newer(2)));
    }
}
