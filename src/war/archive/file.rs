//! The export file: JSON, gzipped when it would not fit otherwise. `docs/formats.md` describes it.
//! It is read as a stream, so its text is never in memory whole.

use std::io::{self, BufReader, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::GzDecoder;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::imported_log::ImportedLog;
use crate::{Refusal, Result, refuse};
use tercio_draw::picture::Picture;
use tercio_store::record;
use tercio_text::clip;

const FORMAT: &str = "tercio-war";
pub(super) const MAX_UNPACKED_BYTES: usize = 128 << 20;
/// Of all records together, which are in memory several times over while they are imported.
pub(super) const MAX_GAME_BYTES: usize = 32 << 20;
pub(super) const MAX_ENTRIES: usize = 200_000;
const GZIP: &[u8] = &[0x1f, 0x8b];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export<Records, Log> {
    format: String,
    pub version: u32,
    pub exported: Timestamp,
    pub last_id: u32,
    pub records: Records,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<Picture>,
    /// Oldest first.
    pub log: Log,
}

impl<Records> Export<Records, [(); 0]> {
    pub fn without_log(exported: Timestamp, last_id: u32, records: Records) -> Self {
        Self {
            format: FORMAT.into(),
            version: record::FORMAT,
            exported,
            last_id,
            records,
            pictures: Vec::new(),
            log: [],
        }
    }
}

pub fn unpack(file: &[u8]) -> Result<Export<Box<RawValue>, ImportedLog>> {
    let mut text = text_of(file);
    let read = serde_json::from_reader::<_, Export<_, _>>(BufReader::new(&mut text));
    if let Err(error) = io::copy(&mut text, &mut io::sink()) {
        return Err(unreadable(serde_json::Error::io(error)));
    }
    if text.limit() == 0 {
        return refuse(format!(
            "That file unpacks to over {} MB, which is the most.",
            MAX_UNPACKED_BYTES >> 20
        ));
    }
    match read {
        Ok(export) => check_heading(&export.format, export.version).map(|()| export),
        Err(error) => check_kind(file, &error).and(Err(unreadable(error))),
    }
}

/// Unzipped, and in UTF-8 if a byte order mark names another encoding.
fn text_of(file: &[u8]) -> Take<impl Read> {
    let unzipped: Box<dyn Read> = if file.starts_with(GZIP) {
        Box::new(GzDecoder::new(file))
    } else {
        Box::new(file)
    };
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(unzipped)
        .take(MAX_UNPACKED_BYTES as u64 + 1)
}

/// Refuses a file that failed with `error` because it is no export of a version that is known.
fn check_kind(file: &[u8], error: &serde_json::Error) -> Result<()> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: u32,
    }
    let mut start = Vec::new();
    if text_of(file).take(4096).read_to_end(&mut start).is_err() || error.is_io() {
        return Ok(());
    }
    // serde_json tells this cause in its message alone.
    if error.to_string().starts_with("invalid unicode")
        || str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
    {
        return refuse(
            "That file is not text in UTF-8. Attach it as /campaign export gave it, or save it \
             again as UTF-8.",
        );
    }
    match serde_json::from_reader(BufReader::new(text_of(file))) {
        Ok(Heading { format, version }) => check_heading(&format, version),
        Err(_) if String::from_utf8_lossy(&start).contains(FORMAT) => Ok(()),
        Err(_) => refuse(NO_WAR),
    }
}

const NO_WAR: &str = "That file is not a war. Attach one from /campaign export.";

fn check_heading(format: &str, version: u32) -> Result<()> {
    if format != FORMAT {
        return refuse(NO_WAR);
    }
    if version > record::FORMAT {
        return refuse(format!(
            "That file has format version {version}, which needs a newer Tercio. Ask the bot's \
             host to upgrade."
        ));
    }
    Ok(())
}

fn unreadable(error: serde_json::Error) -> Refusal {
    let what = if error.is_io() {
        "is damaged or cut short"
    } else if error.is_eof() {
        "is cut short"
    } else {
        "is not the JSON of an export"
    };
    Refusal(format!(
        "That file {what}: {}.",
        clip(&error.to_string(), 300)
    ))
}

/// What serde says of a part of the file, without the place, which is within that part.
pub fn without_place(complaint: &str) -> &str {
    complaint
        .rsplit_once(" at line ")
        .map_or(complaint, |(what, _)| what)
}
