//! The log of who did what. Beside each entry are the before-images that undo puts back.

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Notice, Piece, PieceKind, Refusal, Result, Step, View, War, upgrade};
use tercio_ids::{BattleId, PieceId, Subject, UserId};
use tercio_store::table::{Keeping, RecordChange, Tables, kind_of};
use tercio_store::{LogRecord, record};
use tercio_text::{clip, pick, suggestion};

/// An entry names up to this many changed records of one kind, and otherwise the kind alone.
const KEYS_OF_A_KIND: usize = 100;
const BYGONES: usize = 200;

/// The key of each record that a step changed, with its stored text as it was, if there was one.
pub type BeforeImages = Vec<(String, Option<Box<RawValue>>)>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub number: u64,
    pub at: Timestamp,
    /// `None` for a timer.
    pub actor: Option<UserId>,
    pub title: String,
    /// What was shown, as Markdown, with every die.
    pub text: String,
    /// Only its actor was shown it.
    pub secret: bool,
    /// It rolled or revealed something.
    pub told: bool,
    pub subjects: Vec<Subject>,
    /// The keys of its before-images, or their kind where there are many. Empty for a step that
    /// cannot be undone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    pub undone: bool,
    /// What single players were told, which each may read though the entry is secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

impl LogEntry {
    pub fn decode(stored: &LogRecord) -> tercio_store::Result<Self> {
        let (mut entry, version): (Self, _) = record::decode_with_version(&stored.json)?;
        if version == 1 {
            entry.changed = upgrade::inline_changes(&stored.json)?;
        }
        Ok(entry)
    }

    /// `stored` must come from [`tercio_store::Store::history`].
    pub fn before_images(stored: &LogRecord) -> tercio_store::Result<BeforeImages> {
        match &stored.before_images {
            Some(json) => record::decode(json),
            None => upgrade::inline_before_images(&stored.json),
        }
    }

    /// Leaves its stored before-images as they are.
    pub fn record(&self) -> LogRecord {
        LogRecord {
            number: self.number,
            subjects: self.subjects.iter().map(|subject| subject.0).collect(),
            json: record::encode(self),
            before_images: None,
        }
    }

    pub fn can_be_undone(&self) -> bool {
        !self.undone && !self.changed.is_empty()
    }
}

/// An import's are as large as the war that it replaces.
pub(super) fn encode_images<K: AsRef<str> + Serialize>(
    images: &[(K, Option<Box<RawValue>>)],
) -> String {
    /// More than the brackets, quotes and version that go around an image.
    const AROUND: usize = 32;
    let bytes = images.iter().map(|(key, image)| {
        AROUND + key.as_ref().len() + image.as_ref().map_or(0, |image| image.get().len())
    });
    record::encode_sized(&images, bytes.sum())
}

/// What [`LogEntry::changed`] holds for these keys, in which those of one kind follow each other.
pub(super) fn changed<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut changed = Vec::new();
    for (kind, keys) in &keys.chunk_by(|key| kind_of(key)) {
        let keys = keys.collect_vec();
        if keys.len() > KEYS_OF_A_KIND {
            changed.push(kind.to_owned());
        } else {
            changed.extend(keys.into_iter().map(str::to_owned));
        }
    }
    changed
}

impl War {
    fn note_bygones(&mut self) {
        let armies = self.armies.touched().filter_map(|(_, was)| was);
        let forces = self.forces.touched().filter_map(|(_, was)| was);
        let touched = armies.map(Piece::from).chain(forces.map(Piece::from));
        let gone = touched.filter(|was| self.piece(was.id).is_none());
        for (id, name) in gone.map(|was| (was.id, was.name.to_owned())).collect_vec() {
            self.bygones.insert(id, name);
            self.bygones.keep_last(BYGONES);
        }
    }
}

impl Step<'_> {
    /// Opens the step. Its action follows.
    pub fn begin(&mut self) {
        self.check_sides();
        self.welcome_back();
    }

    /// Closes the step: its changes, and the log entries to store with them. `shown` gives the
    /// title and text of its entry, which a step that changed only bookkeeping does without.
    pub fn finish(
        mut self,
        secret: bool,
        shown: impl FnOnce() -> (String, String),
    ) -> (Vec<RecordChange>, Vec<LogRecord>) {
        self.check_sides();
        self.war.has_unchecked_sides = false;
        self.muster();
        self.tell_of_changes();
        self.keep_time();
        let for_all = self.alert_of_changes();
        self.war.note_bygones();
        let mut changes = self.war.take_changes();
        changes.extend(self.take_blob_changes());
        let rewritten = std::mem::take(&mut self.rewritten).into_iter();
        let mut log = rewritten.map(|entry| entry.record()).collect_vec();
        let is_game = |change: &RecordChange| change.keeping != Keeping::Aside;
        let is_logged = changes.iter().any(is_game) || !log.is_empty();
        if is_logged {
            let subjects = changes
                .iter()
                .filter(|change| change.keeping == Keeping::Subject);
            self.subjects.extend(
                subjects.filter_map(|change| change.key.split_once('/')?.1.parse::<Subject>().ok()),
            );

            let before = (changes.iter_mut().filter(|change| is_game(change)))
                .map(|change| (change.key.as_str(), change.before.take()))
                .filter(|_| !self.is_final)
                .collect_vec();
            let (title, text) = shown();
            self.war.counters.edit().last_entry += 1;
            let entry = LogEntry {
                number: self.war.counters.last_entry,
                at: self.now,
                actor: self.actor.user,
                title,
                text,
                secret,
                told: self.revealed || self.dice.drawn() > 0,
                subjects: self.subjects.iter().copied().collect(),
                changed: changed(before.iter().map(|(key, _)| *key)),
                undone: false,
                notices: std::mem::take(&mut self.notices),
            };
            log.push(LogRecord {
                before_images: (!before.is_empty()).then(|| encode_images(&before)),
                ..entry.record()
            });
        }
        let entry = is_logged.then_some(self.war.counters.last_entry);
        self.set_jobs(&changes, entry, for_all);
        for bookkeeping in self.war.take_changes() {
            changes.retain(|change| change.key != bookkeeping.key);
            changes.push(bookkeeping);
        }
        (changes, log)
    }
}

impl<'a> View<'a> {
    pub fn last_entry(self) -> u64 {
        self.war.counters.last_entry
    }

    pub fn last_id(self) -> u32 {
        self.war.counters.last_id
    }

    /// The ids and names of the battles under way, then of the finished ones from the latest back.
    pub fn battle_names(self) -> impl Iterator<Item = (BattleId, &'a str)> + Clone {
        let past = self.war.past_fights.iter().rev();
        let past = past.map(|(id, fight)| (*id, fight.name.as_str()));
        self.battles()
            .map(|battle| (battle.id, battle.name.as_str()))
            .chain(past)
    }

    pub fn logged_piece(self, name: &str) -> Result<PieceId> {
        let knows_all = self.viewer.is_gm || !self.is_fogged();
        let bygones = self.war.bygones.iter().rev().filter(|_| knows_all);
        let notices = self.all_notices().rev();
        let own = notices.map(|notice| (&notice.army, &notice.name));
        let gone = own.chain(bygones).map(|(id, known)| (*id, known.as_str()));
        let pieces = self.pieces(PieceKind::ALL);
        let present = self.tell_apart(pieces.map(|piece| (piece.id, piece.name)));
        let present = present.iter().map(|(id, name)| (*id, name.as_ref()));
        match pick(name, present.chain(gone))? {
            Some(id) => Ok(id),
            None => Ok(self.find(name.to_owned(), PieceKind::ALL)?.id),
        }
    }

    pub fn logged_battle(self, name: &str) -> Result<BattleId> {
        pick(name, self.battle_names())?.ok_or_else(|| {
            let hint = suggestion(name, self.battle_names().map(|(_, known)| known));
            Refusal(format!(
                "There has been no battle called \"{}\" here.{hint}",
                clip(name, 60)
            ))
        })
    }
}
