//! Writes an export of a log of any length, in little more memory than the file takes.

use std::io::{self, BufRead, BufReader, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::file::{MAX_ENTRIES, MAX_GAME_BYTES, MAX_UNPACKED_BYTES};
use crate::{LogEntry, Result, refuse};

/// The most that a message can carry in any server.
pub const MAX_EXPORT_BYTES: usize = 10 << 20;
/// No JSON holds this byte.
const END_OF_ENTRY: u8 = 0;
const IN_MEMORY: &str = "an export is plain data, and is written to memory";
const TOO_LARGE: &str =
    "This war is too large for a file. The bot's host can move it with tercio backup.";

/// An export that fits in a message.
pub struct Packed {
    pub bytes: Vec<u8>,
    pub extension: &'static str,
    pub entries: usize,
    /// The oldest log entries, for which there was no room.
    pub left_out: usize,
}

/// The log comes newest first, as its oldest entries are those to leave out, and is written
/// oldest first. Meanwhile it waits in gzipped runs.
pub struct ExportWriter {
    /// The file up to the log's first entry.
    head: String,
    limit: usize,
    /// How many entries the war's log has.
    all_entries: usize,
    entries: usize,
    unpacked_bytes: usize,
    /// Newest first, though within a run the entries are oldest first.
    runs: Vec<Vec<u8>>,
    /// The entries that are in no run yet, newest first.
    open_run: Vec<String>,
    open_bytes: usize,
}

impl ExportWriter {
    pub(super) fn new(without_log: &impl Serialize, all_entries: usize, limit: usize) -> Self {
        let mut head = serde_json::to_string_pretty(without_log).expect(IN_MEMORY);
        head.truncate(head.rfind(']').expect("the log comes last"));
        Self {
            unpacked_bytes: head.len(),
            head,
            limit,
            all_entries,
            entries: 0,
            runs: Vec::new(),
            open_run: Vec::new(),
            open_bytes: 0,
        }
    }

    /// Tells whether the file may have room for more.
    pub fn add_older(&mut self, mut entry: LogEntry) -> bool {
        // Undo does not reach back past an import.
        entry.changed.clear();
        let json = serde_json::to_string_pretty(&entry).expect(IN_MEMORY);
        let json = format!("\n{json}").replace('\n', "\n    ");
        self.entries += 1;
        self.unpacked_bytes += json.len() + 1;
        self.open_bytes += json.len();
        self.open_run.push(json);
        if self.open_bytes >= self.limit / 2 {
            self.close_run();
        }
        // Runs take a little more room than the same entries do in one file.
        let is_full = self.runs.iter().map(Vec::len).sum::<usize>() > self.limit + self.limit / 4;
        !is_full && self.entries < MAX_ENTRIES && self.unpacked_bytes < MAX_UNPACKED_BYTES
    }

    fn close_run(&mut self) {
        let mut run = GzEncoder::new(Vec::new(), Compression::default());
        for entry in self.open_run.drain(..).rev() {
            run.write_all(entry.as_bytes()).expect(IN_MEMORY);
            run.write_all(&[END_OF_ENTRY]).expect(IN_MEMORY);
        }
        self.runs.push(run.finish().expect(IN_MEMORY));
        self.open_bytes = 0;
    }

    pub fn finish(self) -> Result<Packed> {
        if self.head.len() > MAX_GAME_BYTES {
            return refuse(TOO_LARGE);
        }
        let packed = |bytes, extension, entries| Packed {
            bytes,
            extension,
            entries,
            left_out: self.all_entries.saturating_sub(entries),
        };
        let mut entries = self.entries;
        if self.unpacked_bytes <= self.limit {
            let mut json = Vec::new();
            if self.write(entries, &mut json).expect(IN_MEMORY) <= self.limit {
                return Ok(packed(json, "json", entries));
            }
        }
        loop {
            let mut zipped = GzEncoder::new(Vec::new(), Compression::default());
            let unpacked = self.write(entries, &mut zipped).expect(IN_MEMORY);
            let bytes = zipped.finish().expect(IN_MEMORY);
            let fullness = f64::max(
                bytes.len() as f64 / self.limit as f64,
                unpacked as f64 / MAX_UNPACKED_BYTES as f64,
            );
            if fullness <= 1.0 {
                return Ok(packed(bytes, "json.gz", entries));
            }
            if entries == 0 {
                return refuse(TOO_LARGE);
            }
            entries = (entries as f64 * 0.95 / fullness) as usize;
        }
    }

    /// Writes the file with the `newest` entries, and gives its length.
    fn write(&self, newest: usize, out: &mut impl Write) -> io::Result<usize> {
        let mut length = 0;
        let mut write = |bytes: &[u8]| {
            length += bytes.len();
            out.write_all(bytes)
        };
        let open = self
            .open_run
            .iter()
            .rev()
            .map(|entry| Ok(entry.clone().into_bytes()));
        let runs = self.runs.iter().rev();
        let closed =
            runs.flat_map(|run| BufReader::new(GzDecoder::new(&run[..])).split(END_OF_ENTRY));
        write(self.head.as_bytes())?;
        for (place, entry) in open.chain(closed).skip(self.entries - newest).enumerate() {
            if place > 0 {
                write(b",")?;
            }
            write(&entry?)?;
        }
        write(if newest == 0 { b"]\n}" } else { b"\n  ]\n}" })?;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::archive::file::{Export, unpack};

    fn text(number: u64) -> String {
        number.wrapping_mul(0x9E37_79B9_7F4A_7C15).to_string()
    }

    fn with_entries(count: u64) -> Packed {
        let entry = |number: u64| LogEntry {
            number,
            at: Timestamp::UNIX_EPOCH,
            actor: None,
            title: "A round".into(),
            text: text(number),
            secret: false,
            told: true,
            subjects: Vec::new(),
            changed: Vec::new(),
            undone: false,
            notices: Vec::new(),
        };
        let head = Export::without_log(Timestamp::UNIX_EPOCH, 0, ());
        let mut file = ExportWriter::new(&head, count as usize, 4000);
        for number in (1..=count).rev() {
            if !file.add_older(entry(number)) {
                break;
            }
        }
        file.finish().unwrap()
    }

    #[test]
    fn a_large_war_is_zipped_before_any_of_its_log_is_left_out() {
        for (count, extension, is_whole) in [
            (5, "json", true),
            (100, "json.gz", true),
            (900, "json.gz", false),
        ] {
            let packed = with_entries(count);
            assert!(packed.bytes.len() <= 4000);
            assert_eq!(
                (packed.extension, packed.left_out == 0),
                (extension, is_whole)
            );
            let mut log = unpack(&packed.bytes).unwrap().log;
            log.check().unwrap();
            let texts = log
                .next_page()
                .into_iter()
                .map(|stored| LogEntry::decode(&stored).unwrap().text);
            assert!(texts.eq((packed.left_out as u64 + 1..=count).map(text)));
        }
    }

    #[test]
    fn a_cut_zip_is_named_as_one() {
        let packed = with_entries(100);
        let refusal = unpack(&packed.bytes[..500]).err().unwrap();
        assert!(refusal.0.contains("cut short"), "{refusal}");
    }
}
