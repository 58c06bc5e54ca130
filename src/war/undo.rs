//! Undo: which steps a viewer may take back, and putting back their before-images.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::value::RawValue;

use super::{LogEntry, Piece, Refusal, Result, Step, Viewer, refuse};
use tercio_store::LogRecord;
use tercio_store::table::{Tables, kind_of};
use tercio_text::counted;

/// The most steps in one undo, which can be repeated. A player's undo looks back this many entries.
pub const MAX_UNDO: usize = 500;

/// How far back an undo is to go.
#[derive(Debug, Clone, Copy)]
pub enum UndoTarget {
    Steps(usize),
    /// A turn's entry and all since.
    Turn {
        entry: u64,
    },
}

/// Goes back through the log until it has found what an undo would take back.
pub struct UndoSearch {
    viewer: Viewer,
    target: UndoTarget,
    entries_read: usize,
    /// The entries that can be undone, newest first.
    live: Vec<LogEntry>,
}

impl UndoSearch {
    pub fn new(viewer: Viewer, target: UndoTarget) -> Result<Self> {
        if !matches!(target, UndoTarget::Steps(..=1)) {
            viewer.require_gm("undo several steps")?;
        }
        Ok(Self {
            viewer,
            target,
            entries_read: 0,
            live: Vec::new(),
        })
    }

    /// Takes the next older entry, and tells whether more are needed.
    pub fn read(&mut self, entry: LogEntry) -> bool {
        if matches!(self.target, UndoTarget::Turn { entry: turn } if entry.number < turn) {
            return false;
        }
        self.entries_read += 1;
        if entry.can_be_undone() {
            // The entries before an import came with its file, and none of them can be undone.
            let is_last =
                entry.is_import() || (!self.viewer.is_gm && entry.actor == self.viewer.user);
            self.live.push(entry);
            if is_last {
                return false;
            }
        }
        match self.target {
            _ if !self.viewer.is_gm => self.entries_read < MAX_UNDO,
            UndoTarget::Steps(steps) => self.live.len() < steps,
            UndoTarget::Turn { .. } => self.live.len() <= MAX_UNDO,
        }
    }

    /// The entries to take back, newest first.
    pub fn finish(self) -> Result<Vec<LogEntry>> {
        match (self.target, self.live.len()) {
            _ if !self.viewer.is_gm => self.own_step(),
            (UndoTarget::Steps(_), 0) => refuse("There is nothing to undo."),
            (UndoTarget::Steps(steps), count) if count < steps => refuse(format!(
                "The log has only {} to undo.",
                counted(count as u32, "step", "steps")
            )),
            (UndoTarget::Turn { .. }, 0) => {
                refuse("The log no longer holds that turn, so it cannot be undone.")
            }
            (UndoTarget::Turn { .. }, count) if count > MAX_UNDO => refuse(format!(
                "More than {MAX_UNDO} steps have followed that turn. Use /undo for those first."
            )),
            _ => Ok(self.live),
        }
    }

    fn own_step(mut self) -> Result<Vec<LogEntry>> {
        let Some(own) = self.live.pop_if(|entry| entry.actor == self.viewer.user) else {
            return refuse("You have no recent step to undo. A GM can undo anyone's.");
        };
        if own.told {
            return refuse(
                "Your last step rolled dice or revealed something, so only a GM can undo it.",
            );
        }
        if self.live.iter().any(|later| touches(later, &own)) {
            return refuse(
                "Something has since built on your last step, so only a GM can undo it.",
            );
        }
        Ok(vec![own])
    }
}

fn touches(one: &LogEntry, other: &LogEntry) -> bool {
    let mut keys = one.changed.iter().cartesian_product(&other.changed);
    one.subjects
        .iter()
        .any(|subject| other.subjects.contains(subject))
        || keys.any(|(one, other)| one == other || one == kind_of(other) || other == kind_of(one))
}

/// Steps to take back. Of each record that they changed it keeps the oldest before-image alone,
/// so it is never much larger than the war.
#[derive(Default)]
pub struct Undo {
    entries: Vec<LogEntry>,
    /// Each with the count of the later steps.
    images: HashMap<String, (usize, Option<Box<RawValue>>)>,
}

impl Undo {
    /// Adds a step that is older than those so far. `stored` holds its before-images.
    pub fn add(&mut self, entry: LogEntry, stored: &LogRecord) -> tercio_store::Result<()> {
        for (key, image) in LogEntry::before_images(stored)? {
            self.images.insert(key, (self.entries.len(), image));
        }
        self.entries.push(entry);
        Ok(())
    }
}

impl Step<'_> {
    pub fn undo(&mut self, Undo { entries, images }: Undo) -> Result<()> {
        let named = |piece: Piece| (piece.id, piece.name.to_owned());
        let held: HashSet<_> = self.war.pieces().map(named).collect();
        let turn = self.war.campaign.turn();
        let factions = self.war.campaign.factions.iter();
        let factions = factions
            .map(|(id, faction)| (*id, faction.name.clone()))
            .collect_vec();
        self.is_import = entries.iter().any(LogEntry::is_import);
        // Newest first, since a record of version 1 may stand for several of today's.
        for (key, (step, image)) in images.into_iter().sorted_by_key(|(_, (step, _))| *step) {
            let put = self.war.put(&key, image.as_deref().map(RawValue::get));
            let step = entries[step].number;
            put.map_err(|error| Refusal(format!("Step {step} cannot be undone: {error}.")))?;
        }
        // An import gives the ids to other factions.
        if !self.is_import {
            let renamed = factions.into_iter().filter_map(|(id, old)| {
                let new = &self.war.campaign.factions.get(&id)?.name;
                (old != *new).then(|| (old, new.clone()))
            });
            let renamed = renamed.collect_vec();
            self.war.rename_rooms(&renamed);
        }
        for mut entry in entries {
            self.subjects.extend(&entry.subjects);
            self.retract_posts(entry.number);
            entry.undone = true;
            self.rewritten.push(entry);
        }
        // A player's step is taken out from under later ones, which may have reused a name.
        let is_shared = |piece: Piece| {
            !held.contains(&named(piece)) && self.view().is_name_taken(piece.name, Some(piece.id))
        };
        if !self.actor.is_gm && self.war.pieces().any(is_shared) {
            return refuse("That would bring back a name that is now in use. Ask a GM.");
        }
        self.played_turn = self.war.campaign.turn() != turn;
        // A turn that was complete would resolve again at once.
        if self.played_turn && self.war.is_turn_complete() {
            let posts = self.war.board().posts().filter(|(_, post)| post.ready);
            for id in posts.map(|(id, _)| id).collect_vec() {
                self.war.campaign.posts[id].ready = false;
            }
        }
        self.is_final = true;
        Ok(())
    }
}
