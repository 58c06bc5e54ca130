//! The log of a file that is being imported. Each entry is checked as it is read, and then waits in
//! a gzipped page until the page is stored.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::file::{MAX_ENTRIES, without_place};
use crate::{LogEntry, Result, refuse};
use tercio_rules::ranges::valid;
use tercio_store::{LogRecord, PAGE_BYTES, PAGE_ENTRIES};
use tercio_text::thousands;

const MAX_ENTRY_BYTES: usize = 8 << 20;
/// Of all entries together.
const MAX_MENTIONS: usize = 2_000_000;
const IN_MEMORY: &str = "a page is in memory, and its entries were checked";

#[derive(Debug, Default)]
pub struct ImportedLog {
    /// Oldest first.
    pages: VecDeque<Vec<u8>>,
    pub(super) entries: usize,
    /// What the next entry to be stored is numbered in its new war.
    pub(super) next_number: u64,
    mentions: usize,
    longest_entry: usize,
    first_out_of_order: Option<u64>,
}

impl ImportedLog {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Takes out the oldest page. Undo does not reach back past an import, so no entry has changes.
    pub fn next_page(&mut self) -> Vec<LogRecord> {
        let Some(page) = self.pages.pop_front() else {
            return Vec::new();
        };
        let text = io::read_to_string(GzDecoder::new(&page[..])).expect(IN_MEMORY);
        let mut records = Vec::new();
        for entry in serde_json::Deserializer::from_str(&text).into_iter() {
            let entry = LogEntry {
                number: self.next_number,
                changed: Vec::new(),
                ..entry.expect(IN_MEMORY)
            };
            records.push(entry.record());
            self.next_number += 1;
        }
        records
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.entries > MAX_ENTRIES || self.mentions > MAX_MENTIONS {
            return refuse(format!(
                "That file's log is too long: {} entries is the most.",
                thousands(MAX_ENTRIES as u32)
            ));
        }
        if self.longest_entry > MAX_ENTRY_BYTES {
            return refuse(format!(
                "That file has a mistake in its log: an entry has over {} MB.",
                MAX_ENTRY_BYTES >> 20
            ));
        }
        match self.first_out_of_order {
            Some(number) => refuse(format!(
                "That file has a mistake in its log: entry {number} is out of order."
            )),
            None => Ok(()),
        }
    }

    fn add_page(&mut self, text: &str) {
        let mut page = GzEncoder::new(Vec::new(), Compression::new(2));
        page.write_all(text.as_bytes()).expect(IN_MEMORY);
        let mut page = page.finish().expect(IN_MEMORY);
        page.shrink_to_fit();
        self.pages.push_back(page);
    }
}

impl<'de> Deserialize<'de> for ImportedLog {
    fn deserialize<D: Deserializer<'de>>(log: D) -> Result<Self, D::Error> {
        log.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for ImportedLog {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a log")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        let (mut page, mut last_number) = (String::new(), 0);
        while let Some(json) = entries.next_element::<Box<RawValue>>()? {
            self.entries += 1;
            self.longest_entry = self.longest_entry.max(json.get().len());
            // The rest of a file that will be refused need not be kept.
            if self.longest_entry > MAX_ENTRY_BYTES || self.entries > MAX_ENTRIES {
                continue;
            }
            let entry: LogEntry = serde_json::from_str(json.get())
                .map_err(|error| A::Error::custom(without_place(&error.to_string())))?;
            valid(&entry.notices, &()).map_err(|error| {
                A::Error::custom(format!("log entry {}: notices{error}", entry.number))
            })?;
            if entry.number <= last_number {
                self.first_out_of_order.get_or_insert(entry.number);
            }
            last_number = entry.number;
            self.mentions += entry.subjects.len();
            page.push_str(json.get());
            if page.len() >= PAGE_BYTES || self.entries.is_multiple_of(PAGE_ENTRIES) {
                self.add_page(&std::mem::take(&mut page));
            }
        }
        if !page.is_empty() {
            self.add_page(&page);
        }
        Ok(self)
    }
}
