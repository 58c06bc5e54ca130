//! A war leaving and arriving: export, import, and taking a user out of what is stored.

mod check;
mod export;
mod file;
mod forget;
mod imported_log;
mod json;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;

pub use export::{ExportWriter, MAX_EXPORT_BYTES, Packed};
use file::{Export, MAX_GAME_BYTES, without_place};
pub use forget::Forgetting;
pub use imported_log::ImportedLog;

use super::pictures::KEPT_PICTURES;
use super::upgrade::upgraded;
use super::{Deadlines, LogEntry, Refusal, Result, Settings, Step, War, WarBoard, refuse};
use tercio_draw::picture::Picture;
use tercio_store::table::{Keeping, Records, Tables, kind_of};
use tercio_store::{StoreError, record};
use tercio_text::clip;

/// The table of [`War::hidden_log`], which means nothing outside its own war.
pub(super) const HIDDEN_LOG: &str = "hidden";
const MAX_RECORD_BYTES: usize = 1 << 20;
/// An import cannot take a war's log past this many entries, as each one stays stored.
const MAX_LOG: u64 = 1_000_000;

/// The game itself, without the bookkeeping.
fn is_game(kind: &str, keeping: Keeping) -> bool {
    keeping != Keeping::Aside && kind != HIDDEN_LOG
}

/// An export also has the schedule of deadlines, which no undo touches.
fn is_exported(kind: &str, keeping: Keeping) -> bool {
    is_game(kind, keeping) || kind == "deadlines"
}

impl War {
    /// The keys and JSON of the tables that `is_wanted` picks.
    fn records(
        &mut self,
        is_wanted: fn(&str, Keeping) -> bool,
    ) -> impl Iterator<Item = (String, String)> {
        let tables = self.tables().into_iter();
        tables
            .filter(move |(kind, keeping, _)| is_wanted(kind, *keeping))
            .flat_map(|(kind, _, table)| {
                let records = Records::records(&*table);
                records.map(move |(id, json)| (format!("{kind}/{id}"), json))
            })
    }

    /// The runs of entry numbers that tell this war's story, newest first.
    pub fn log_spans(&self) -> Vec<Range<u64>> {
        let starts = self.hidden_log.iter().rev().map(|gap| gap.end).chain([0]);
        let ends = self.hidden_log.iter().rev().map(|gap| gap.start);
        let spans = starts.zip([self.counters.last_entry + 1].into_iter().chain(ends));
        spans.map(|(start, end)| start..end).collect()
    }

    /// What a deleted war leaves, as changes to an empty one: a count of its ids, so that its old
    /// buttons never mean something new, and a post that takes down its board.
    pub fn remains(&self) -> Self {
        let mut remains = Self::default();
        remains.counters.edit().last_id = self.counters.last_id + 1;
        if let Some(removal) = WarBoard::clone(&self.war_board).into_removal() {
            remains.outbox.insert(1, removal);
        }
        remains
    }

    /// Whether it holds only [`Self::remains`].
    pub fn is_deleted(&self) -> bool {
        self.counters.last_id > 0 && self.counters.last_entry == 0
    }

    /// Whether it began with an import, which has since been undone.
    pub fn is_first_import_undone(&self) -> bool {
        self.hidden_log.first().is_some_and(|run| run.start == 1)
    }

    /// As much of a damaged war's `records` as [`Self::remains`] needs, where that can be read.
    pub fn salvaged(records: &[(String, String)]) -> Self {
        let mut war = Self::default();
        for (key, json) in records {
            if matches!(kind_of(key), "counters" | "board") {
                _ = war.put(key, Some(json));
            }
        }
        war
    }

    /// Begins a file of at most `limit` bytes, to which the log is then added.
    pub fn export(
        mut self,
        pictures: Vec<Picture>,
        now: Timestamp,
        limit: usize,
    ) -> Result<ExportWriter, StoreError> {
        let mut records = BTreeMap::new();
        for (key, json) in self.records(is_exported) {
            records.insert(key, record::decode::<Box<RawValue>>(&json)?);
        }
        let spans = self.log_spans().into_iter();
        let entries: u64 = spans
            .map(|span| span.end.saturating_sub(span.start.max(1)))
            .sum();
        let mut head = Export::without_log(now, self.counters.last_id, records);
        head.pictures = pictures;
        Ok(ExportWriter::new(&head, entries as usize, limit))
    }
}

impl LogEntry {
    pub fn is_import(&self) -> bool {
        self.changed.iter().any(|key| kind_of(key) == HIDDEN_LOG)
    }
}

/// A war from a file, found fit to play.
#[derive(Debug)]
pub struct Import {
    /// As text, which takes a fraction of the memory of the war that it stands for.
    records: Vec<(String, String)>,
    pictures: Vec<Picture>,
    campaign: Option<String>,
    deadlines: Deadlines,
    last_id: u32,
    log: ImportedLog,
    pub exported: Timestamp,
}

/// An export whose records are yet to be decoded and checked.
pub struct UnpackedImport(Export<Box<RawValue>, ImportedLog>);

impl UnpackedImport {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        file::unpack(bytes).map(Self)
    }

    pub fn record_bytes(&self) -> usize {
        self.0.records.get().len()
    }

    pub fn check(self) -> Result<Import> {
        let file = self.0;
        let mut war = war_of(file.version, &file.records)?;
        drop(file.records);
        war.counters.edit().last_id = file.last_id;
        check::war(&war).map_err(|(key, problem)| mistake(&key, &problem.to_string()))?;
        file.log.check()?;
        // The battles' threads, which tell when they were fought, are forgotten as the war moves in.
        war.refile_late_battles();
        if file.pictures.len() > KEPT_PICTURES {
            return Err(mistake(
                "pictures",
                &format!("{KEPT_PICTURES} are the most"),
            ));
        }
        let records = war.records(is_game).collect();
        Ok(Import {
            records,
            pictures: file.pictures,
            campaign: war.settings.campaign.clone(),
            deadlines: Deadlines::clone(&war.deadlines),
            last_id: file.last_id,
            log: file.log,
            exported: file.exported,
        })
    }
}

impl Import {
    pub fn campaign(&self) -> Option<&str> {
        self.campaign.as_deref()
    }

    pub fn entries(&self) -> usize {
        self.log.entries
    }
}

fn war_of(version: u32, records: &RawValue) -> Result<War> {
    if records.get().len() > MAX_GAME_BYTES {
        let most = MAX_GAME_BYTES >> 20;
        return refuse(format!(
            "That file's records have over {most} MB, which is the most."
        ));
    }
    let records: BTreeMap<String, &RawValue> = serde_json::from_str(records.get())
        .map_err(|error| mistake("records", without_place(&error.to_string())))?;
    let mut war = War::default();
    for (key, json) in &records {
        if json.get().len() > MAX_RECORD_BYTES {
            return Err(mistake(key, "it is too large"));
        }
        let put = put_strictly(&mut war, key, &record::encode_as(version, json));
        put.map_err(|error| match error {
            StoreError::Damaged(what) => mistake(key, without_place(&what)),
            other => mistake(key, &other.to_string()),
        })?;
    }
    let exported: BTreeSet<_> = war.records(is_exported).map(|(key, _)| key).collect();
    match records.keys().find(|key| !exported.contains(*key)) {
        Some(key) => Err(mistake(key, "it is no part of an export")),
        None => Ok(war),
    }
}

/// A file may have been edited by hand, so a field that would be ignored is refused as misspelt.
fn put_strictly(war: &mut War, key: &str, json: &str) -> Result<(), StoreError> {
    war.put(key, Some(json))?;
    let json = upgraded(key, json)?;
    let data: &RawValue = record::decode(&json)?;
    let mut tables = war.tables().into_iter();
    let table = tables.find(|(known, ..)| *known == kind_of(key));
    match table.and_then(|(.., table)| table.unknown_field(data)) {
        Some(field) => Err(StoreError::Damaged(format!(
            "there is no field \"{field}\""
        ))),
        None => Ok(()),
    }
}

impl Step<'_> {
    /// Puts the imported war in the place of this one, as one step that can be undone.
    pub fn import(&mut self, import: Import) -> Result<()> {
        self.actor.require_gm("import a war")?;
        if self.war.counters.last_entry + import.log.entries as u64 > MAX_LOG {
            return refuse(
                "This war's log has no room for another import. Use /campaign delete first.",
            );
        }
        let old_settings = Settings::clone(&self.war.settings);
        self.adopt_deadlines(&import.deadlines);
        (self.is_import, self.war.has_unchecked_sides) = (true, true);

        let (mut old_keys, mut channels) = (Vec::new(), BTreeSet::new());
        for (key, json) in self.war.records(is_game) {
            json::edited(&json, |value| {
                channels.extend(value.get("channel").and_then(Value::as_u64))
            });
            old_keys.push(key);
        }
        let failed = |error: StoreError| Refusal(error.to_string());
        for key in old_keys {
            self.war.put(&key, None).map_err(failed)?;
        }
        for (key, json) in import.records {
            let json = rehome(json, &channels, self.actor.channel.0);
            self.war.put(&key, Some(&json)).map_err(failed)?;
        }
        for picture in import.pictures {
            self.keep_picture(picture);
        }
        // Roles belong to a server, and whoever imports must stay a GM in order to undo.
        let settings = self.war.settings.edit();
        settings.gm_roles = old_settings.gm_roles;
        settings.gms.extend(old_settings.gms);
        // Turns from before the export cannot be undone.
        if self.war.campaign_info.entry.is_some() {
            self.war.campaign_info.edit().entry = None;
        }
        self.war.drafts.retain(|_| false);
        self.war.last_cards.retain(|_| false);
        self.war.bygones.retain(|_| false);
        self.war.requests.retain(|_| false);
        let counters = self.war.counters.edit();
        counters.last_id = counters.last_id.max(import.last_id);
        self.adopt_log(import.log);
        Ok(())
    }

    /// The new entries follow the old, which are hidden. An undo shows those and hides these.
    fn adopt_log(&mut self, mut log: ImportedLog) {
        let first = self.war.counters.last_entry + 1;
        let adopted = first..first + log.entries as u64;
        self.war.counters.edit().last_entry = adopted.end - 1;
        log.next_number = first;
        self.imported_log = log;

        let hidden = &mut self.war.hidden_log;
        hidden.edit().push(adopted);
        // This makes the present value the before-image, which is what an undo puts back.
        hidden.table.forget_changes();
        hidden.edit().clear();
        hidden.edit().push(0..first);
    }
}

/// Moves into `here` whatever lies in a channel that is not `known` to the war. A file could
/// otherwise have the bot post in another server.
fn rehome(record: String, known: &BTreeSet<u64>, here: u64) -> String {
    let moved = json::edited(&record, |value| {
        if let Some(channel) = value.get_mut("channel")
            && channel.as_u64().is_some_and(|id| !known.contains(&id))
        {
            *channel = here.into();
        }
    });
    moved.unwrap_or(record)
}

fn mistake(key: &str, what: &str) -> Refusal {
    let stop = if what.ends_with(['.', '?']) { "" } else { "." };
    Refusal(format!(
        "That file has a mistake in {}: {}{stop}",
        clip(key, 60),
        clip(what, 300)
    ))
}
