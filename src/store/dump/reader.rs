//! Reads a dump on a thread of its own, and hands it on in parts of about a page.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::mem::take;
use std::path::Path;

use flate2::read::GzDecoder;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use tokio::sync::mpsc;

use super::{DumpError, FORMAT, Header, Result, VERSION};
use crate::{LogRecord, PAGE_BYTES, PAGE_ENTRIES, Scope, Snapshot};

const MAX_HEADER_BYTES: u64 = 4096;

pub enum DumpPart {
    Begin(Snapshot),
    /// More of the log of the scope that began last.
    Page(Scope, Vec<LogRecord>),
    /// The store could not read all of the scope that began last.
    Damaged(Scope),
}

/// `None` is the end of a whole file.
type NextPart = Result<Option<DumpPart>>;

pub struct DumpParts(mpsc::Receiver<NextPart>);

impl DumpParts {
    pub async fn next(&mut self) -> NextPart {
        let stopped = || Err(DumpError::File(std::io::Error::other("its reader stopped")));
        self.0.recv().await.unwrap_or_else(stopped)
    }
}

pub struct DumpReader(BufReader<GzDecoder<File>>);

impl DumpReader {
    pub fn open(path: &Path) -> Result<(Self, Header)> {
        let mut text = BufReader::new(GzDecoder::new(File::open(path)?));
        let mut line = String::new();
        let read = text.by_ref().take(MAX_HEADER_BYTES).read_line(&mut line);
        let header = read.ok().and(serde_json::from_str::<Header>(&line).ok());
        match header.filter(|header| header.format == FORMAT) {
            None => Err(DumpError::NotADump),
            Some(header) if header.version > VERSION => Err(DumpError::Newer(header.version)),
            Some(header) => Ok((Self(text), header)),
        }
    }

    pub fn parts(self) -> DumpParts {
        let (sender, parts) = mpsc::channel(1);
        // It lasts as long as the whole file, and so takes none of the threads that read the store.
        std::thread::spawn(move || {
            let read = self.read(&sender);
            let end = read.map_err(|error| DumpError::Damaged(error.to_string()));
            drop(sender.blocking_send(end.map(|()| None)));
        });
        DumpParts(parts)
    }

    /// Reaching the end checks gzip's checksum and length.
    fn read(self, sender: &mpsc::Sender<NextPart>) -> serde_json::Result<()> {
        let mut json = serde_json::Deserializer::from_reader(self.0);
        loop {
            match json.end() {
                // Another line follows.
                Err(error) if error.is_syntax() => json.deserialize_map(LineVisitor(sender))?,
                end => return end,
            }
        }
    }
}

fn send<E: Error>(sender: &mpsc::Sender<NextPart>, part: DumpPart) -> Result<(), E> {
    sender.blocking_send(Ok(Some(part))).map_err(E::custom)
}

struct LineVisitor<'a>(&'a mpsc::Sender<NextPart>);

impl<'de> Visitor<'de> for LineVisitor<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a scope")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (mut head, mut log) = (LineStart::default(), None);
        let (mut is_sent, mut is_damaged) = (false, false);
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "scope" => head.scope = Some(fields.next_value()?),
                "revision" => head.revision = Some(fields.next_value()?),
                "wake_at" => head.wake_at = Some(fields.next_value()?),
                "records" => head.records = Some(fields.next_value()?),
                "log" if head.is_complete() => {
                    fields.next_value_seed(LogVisitor(self.0, head.snapshot(Vec::new())?))?;
                    is_sent = true;
                }
                // Another program has put the fields in an order that cannot be streamed.
                "log" => log = Some(fields.next_value()?),
                "damaged" => is_damaged = fields.next_value()?,
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if !is_sent {
            send(
                self.0,
                DumpPart::Begin(head.snapshot(required(log, "log")?)?),
            )?;
        }
        if is_damaged {
            send(self.0, DumpPart::Damaged(required(head.scope, "scope")?))?;
        }
        Ok(())
    }
}

/// The fields of a line that have been read, but for its log.
#[derive(Default)]
struct LineStart {
    scope: Option<Scope>,
    revision: Option<u64>,
    wake_at: Option<Option<i64>>,
    records: Option<Vec<(String, String)>>,
}

impl LineStart {
    fn is_complete(&self) -> bool {
        self.scope.is_some()
            && self.revision.is_some()
            && self.wake_at.is_some()
            && self.records.is_some()
    }

    fn snapshot<E: Error>(&mut self, log: Vec<LogRecord>) -> Result<Snapshot, E> {
        Ok(Snapshot {
            scope: required(self.scope, "scope")?,
            revision: required(self.revision, "revision")?,
            wake_at: self.wake_at.flatten(),
            records: required(self.records.take(), "records")?,
            log,
        })
    }
}

fn required<T, E: Error>(field: Option<T>, name: &'static str) -> Result<T, E> {
    field.ok_or_else(|| E::missing_field(name))
}

/// Sends the snapshot with the first page, and then each further page.
struct LogVisitor<'a>(&'a mpsc::Sender<NextPart>, Snapshot);

impl<'de> DeserializeSeed<'de> for LogVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, log: D) -> Result<(), D::Error> {
        log.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for LogVisitor<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a log")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self(sender, head) = self;
        let (scope, mut head) = (head.scope, Some(head));
        let mut send_page = |log: Vec<LogRecord>| match head.take() {
            Some(head) => send(sender, DumpPart::Begin(Snapshot { log, ..head })),
            None => send(sender, DumpPart::Page(scope, log)),
        };
        let (mut page, mut bytes) = (Vec::new(), 0);
        while let Some(entry) = entries.next_element::<LogRecord>()? {
            if bytes >= PAGE_BYTES || page.len() == PAGE_ENTRIES {
                send_page(take(&mut page))?;
                bytes = 0;
            }
            bytes += entry.bytes();
            page.push(entry);
        }
        send_page(page)
    }
}
