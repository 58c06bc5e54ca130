//! The portable dump: gzipped JSON lines, a header and then one scope a line.
//! A line is written and read a page of its log at a time.

mod reader;
mod writer;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::reader::{DumpPart, DumpReader};
use self::writer::{DumpWriter, draft_of, publish};
use super::{LogRecord, Scope, Snapshot, Store, StoreError, blocking};
use tercio_ids::GuildId;

const FORMAT: &str = "tercio-dump";
/// Version 1 has no `before_images` and no `damaged`.
const VERSION: u32 = 2;
/// The start of a dump's name until it is whole.
pub(super) const UNFINISHED: &str = ".unfinished-";
/// A scope that exists only while a restore is under way. No user has this id.
pub const RESTORE_MARKER: Scope = Scope {
    guild: GuildId(0),
    war: Scope::USER,
};

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("it is not a Tercio dump")]
    NotADump,
    #[error("it has format version {0}, which needs a newer Tercio")]
    Newer(u32),
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error(transparent)]
    File(io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<io::Error> for DumpError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => StoreError::Full.into(),
            _ => Self::File(error),
        }
    }
}

type Result<T, E = DumpError> = std::result::Result<T, E>;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    written: Timestamp,
    scopes: usize,
}

/// What went into a dump.
#[derive(Debug, Default)]
pub struct DumpSummary {
    pub scopes: Vec<Scope>,
    /// Scopes that the store could not read.
    pub left_out: Vec<Scope>,
}

/// Writes all of `store` to `path`, which appears only once it is whole and durable. It gives up
/// rather than leave the disk with less than `spare_bytes`.
/// `progress` hears how many scopes are done, and of how many.
pub async fn write(
    store: &dyn Store,
    path: &Path,
    spare_bytes: u64,
    progress: impl Fn(usize, usize),
) -> Result<DumpSummary> {
    let scopes = store.scopes(None).await?;
    if scopes.contains(&RESTORE_MARKER) {
        return Err(StoreError::Unavailable("a restore is under way".into()).into());
    }
    let header = Header {
        format: FORMAT.into(),
        // The dump of a store before its upgrade is the way back to the release that wrote it.
        version: if store.needs_upgrade() { 1 } else { VERSION },
        written: Timestamp::now(),
        scopes: scopes.len(),
    };
    let mut writer = DumpWriter::create(path, spare_bytes, header).await?;
    let mut written = DumpSummary::default();
    for (done, &scope) in (1..).zip(&scopes) {
        let outcome;
        (writer, outcome) = write_scope(store, scope, writer).await?;
        match outcome {
            Ok(true) => written.scopes.push(scope),
            Ok(false) => {}
            // One unreadable war must not cost all the others their backup.
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(?scope, %error, "left out of the dump");
                written.left_out.push(scope);
            }
            Err(error) => return Err(error.into()),
        }
        progress(done, scopes.len());
    }
    blocking(move || writer.finish()).await?;
    Ok(written)
}

/// Also tells whether the scope still exists, or why the store cannot read it.
async fn write_scope(
    store: &dyn Store,
    scope: Scope,
    writer: DumpWriter,
) -> Result<(DumpWriter, super::Result<bool>)> {
    let (snapshot, mut rest) = match store.snapshot(scope).await {
        Ok((snapshot, _)) if snapshot.revision == 0 => return Ok((writer, Ok(false))),
        Ok(opened) => opened,
        Err(error) => return Ok((writer, Err(error))),
    };
    let mut oldest = snapshot.log.last().map(|entry| entry.number);
    let mut writer = writer.begin_scope(snapshot).await?;
    while let Some(before) = oldest {
        match rest.history(before).await {
            Ok(page) => {
                oldest = page.last().map(|entry| entry.number);
                writer = writer.extend_log(page).await?;
            }
            Err(error) => return Ok((writer.end_damaged_scope().await?, Err(error))),
        }
    }
    Ok((writer.end_scope().await?, Ok(true)))
}

/// Whether the file begins like the dump of a store that held something.
pub(super) fn holds_data(path: &Path) -> bool {
    match DumpReader::open(path) {
        Ok((_, header)) => header.scopes > 0,
        Err(error) => matches!(error, DumpError::Newer(_)),
    }
}

/// Copies a dump to `to`, which appears only once it is whole and durable.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let to = std::path::absolute(to)?;
    let mut draft = draft_of(&to)?;
    io::copy(&mut File::open(from)?, &mut draft)?;
    publish(draft, &to)
}

pub(super) fn restore_marker() -> Snapshot {
    Snapshot {
        scope: RESTORE_MARKER,
        revision: 1,
        wake_at: None,
        records: Vec::new(),
        log: Vec::new(),
    }
}

pub async fn is_half_restored(store: &dyn Store) -> super::Result<bool> {
    Ok(store.load(RESTORE_MARKER).await?.revision > 0)
}

/// A dump that has been read to its end and found whole.
#[derive(Debug)]
pub struct Dump {
    pub path: PathBuf,
    pub written: Timestamp,
    /// Each with the size of its records and log.
    pub scopes: BTreeMap<Scope, usize>,
    /// How many of the store's scopes it lacks, as they were unreadable or were deleted meanwhile.
    pub left_out: usize,
}

impl Dump {
    pub async fn check(path: &Path, progress: impl Fn(usize, usize)) -> Result<Self> {
        let (reader, header) = DumpReader::open(path)?;
        let (mut parts, mut scopes) = (reader.parts(), BTreeMap::new());
        let bytes = |log: &[LogRecord]| log.iter().map(LogRecord::bytes).sum::<usize>();
        while let Some(part) = parts.next().await? {
            match part {
                DumpPart::Begin(snapshot) => {
                    let records: usize = snapshot.records.iter().map(|(_, json)| json.len()).sum();
                    let scope = snapshot.scope;
                    let is_repeated = scopes
                        .insert(scope, records + bytes(&snapshot.log))
                        .is_some();
                    if is_repeated || snapshot.revision == 0 {
                        return Err(DumpError::Damaged(format!(
                            "war {} of {} is there twice, or has no revision",
                            scope.war, scope.guild
                        )));
                    }
                    progress(scopes.len(), header.scopes);
                }
                DumpPart::Page(scope, page) => *scopes.entry(scope).or_default() += bytes(&page),
                DumpPart::Damaged(scope) => drop(scopes.remove(&scope)),
            }
        }
        Ok(Self {
            path: path.to_owned(),
            written: header.written,
            left_out: header.scopes.saturating_sub(scopes.len()),
            scopes,
        })
    }

    /// Makes `store` hold what the dump holds, and nothing else.
    /// If this is interrupted, the store is refused until a restore has run to its end.
    pub async fn restore(&self, store: &dyn Store, progress: impl Fn(usize, usize)) -> Result<()> {
        let mut parts = DumpReader::open(&self.path)?.0.parts();
        if store.needs_upgrade() {
            store.upgrade().await?;
        }
        store.replace(restore_marker()).await?;
        let mut done = 0;
        while let Some(part) = parts.next().await? {
            match part {
                DumpPart::Begin(snapshot) => {
                    store.replace(snapshot).await?;
                    done += 1;
                    progress(done, self.scopes.len());
                }
                DumpPart::Page(scope, page) => store.extend_log(scope, page).await?,
                DumpPart::Damaged(scope) => store.purge(scope).await?,
            }
        }
        for scope in store.scopes(None).await? {
            if !self.scopes.contains_key(&scope) && scope != RESTORE_MARKER {
                store.purge(scope).await?;
            }
        }
        Ok(store.purge(RESTORE_MARKER).await?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;
    use tempfile::NamedTempFile;

    use super::*;
    use crate::tests::{Site, WAR, founding};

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
        let written = write(&*store, &path, 0, |_, _| ()).await.unwrap();
        assert_eq!(written.scopes, [WAR]);

        let whole = std::fs::read(path).unwrap();
        for length in 0..whole.len() {
            let error = refusal(&whole[..length]).await;
            assert!(matches!(error, DumpError::NotADump | DumpError::Damaged(_)));
        }
    }

    #[tokio::test]
    async fn a_line_that_no_store_wrote_is_refused() {
        let header =
            r#"{"format":"tercio-dump","version":1,"written":"2030-01-01T00:00Z","scopes":2}"#;
        let war = r#"{"scope":{"guild":7,"war":1},"revision":4,"records":[],"log":[]}"#;
        let unwritten = r#"{"scope":{"guild":7,"war":2},"revision":0,"records":[],"log":[]}"#;
        for line in ["null", war, unwritten] {
            let mut dump = GzEncoder::new(Vec::new(), Compression::fast());
            writeln!(dump, "{header}\n{war}\n{line}").unwrap();
            let error = refusal(&dump.finish().unwrap()).await;
            assert!(matches!(error, DumpError::Damaged(_)), "{line}");
        }
    }

    #[tokio::test]
    async fn a_scope_that_failed_part_of_the_way_is_not_restored() {
        let site = Site::sled();
        let (store, path) = (site.open().await, site.folder.path().join("dump"));
        store.commit(founding(WAR)).await.unwrap();
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            written: Timestamp::now(),
            scopes: 1,
        };
        let snapshot = store.snapshot(WAR).await.unwrap().0;
        let writer = DumpWriter::create(&path, 0, header).await.unwrap();
        let writer = writer.begin_scope(snapshot).await.unwrap();
        writer.end_damaged_scope().await.unwrap().finish().unwrap();

        let dump = Dump::check(&path, |_, _| ()).await.unwrap();
        assert_eq!((dump.scopes.len(), dump.left_out), (0, 1));
        dump.restore(&*store, |_, _| ()).await.unwrap();
        assert_eq!(store.scopes(None).await, Ok(Vec::new()));
    }

    #[tokio::test]
    async fn a_dump_without_room_leaves_no_file() {
        let (site, folder) = (Site::sled(), tempfile::tempdir().unwrap());
        let (store, path) = (site.open().await, folder.path().join("dump"));
        let outcome = write(&*store, &path, u64::MAX, |_, _| ()).await;
        assert!(matches!(outcome, Err(DumpError::Store(StoreError::Full))));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[tokio::test]
    async fn other_files_are_named_for_what_they_are() {
        assert!(matches!(refusal(b"{}\n").await, DumpError::NotADump));

        let mut newer = GzEncoder::new(Vec::new(), Compression::fast());
        let header =
            r#"{"format":"tercio-dump","version":3,"written":"2030-01-01T00:00Z","scopes":0}"#;
        newer.write_all(header.as_bytes()).unwrap();
        let error = refusal(&newer.finish().unwrap()).await;
        assert!(matches!(error, DumpError::Newer(3)));
    }
}
