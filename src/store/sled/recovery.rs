//! Start-up: finds the current generation, and refuses it unless it holds every answered commit.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use itertools::Itertools;

use super::batch::{self, KeyChange};
use super::folders::Folder;
use super::generation::{Generation, LAYOUT};
use super::manifest::{self, Manifest};
use super::totals::Totals;
use super::tree::Tree;
use super::{keys, read};
use crate::{IfAbsent, Result, Scope, StoreError, dump};

/// sled writes up to a segment and a snapshot as it opens, and may hang if a write fails.
const ROOM_TO_OPEN: u64 = 1 << 20;

pub struct Recovered {
    pub generation: Generation,
    pub tree: Tree,
    pub totals: Totals,
    /// `None` until the store is upgraded.
    pub manifest: Option<Manifest>,
}

pub fn recover(data_dir: &Path, if_absent: IfAbsent) -> Result<Recovered> {
    if fs4::available_space(data_dir)? < ROOM_TO_OPEN {
        return Err(StoreError::Full);
    }
    let folders = Folder::all_in(data_dir)?;
    // The very first start may have been killed.
    if (folders.iter()).all(|folder| folder.number == 1 && folder.is_unfinished()) {
        let has_manifest = data_dir.join(manifest::NAME).exists();
        if if_absent == IfAbsent::BeginRestore || (if_absent == IfAbsent::Create && !has_manifest) {
            folders.iter().try_for_each(Folder::remove)?;
            return create(data_dir, if_absent);
        }
        if folders.is_empty() {
            return Err(StoreError::Lost("its sled-N folder is missing".into()));
        }
    }
    open_current(data_dir)
}

fn create(data_dir: &Path, if_absent: IfAbsent) -> Result<Recovered> {
    let mut generation = Generation::begin(Folder::new(data_dir, 1))?;
    let mut totals = Totals::default();
    if if_absent == IfAbsent::BeginRestore {
        let marker = KeyChange::Replace(dump::restore_marker());
        let writes = batch::stage(marker, &Tree::over(generation.tree()), keys::hour())?;
        for (key, value) in &writes {
            totals.replace(key, None, value.as_deref());
        }
        generation.apply(&writes)?;
    }
    generation.stamp_layout(totals)?;
    // Epochs go on from the store that this one replaces, so that a copy of that one counts as older.
    let epoch = Manifest::read(data_dir)?.map_or(0, |(_, position)| position.epoch + 1);
    Ok(Recovered {
        manifest: Some(generation.make_current(epoch)?),
        tree: Tree::over(generation.tree()),
        generation,
        totals,
    })
}

fn open_current(data_dir: &Path) -> Result<Recovered> {
    let folders = Folder::all_in(data_dir)?;
    let recovered = match Manifest::read(data_dir)? {
        Some((number, answered)) => {
            let folder = Folder::new(data_dir, number);
            let mut recovered = open_checked(&folder)?;
            let position = recovered.generation.journal.position();
            if position < answered {
                return Err(lost(&folder, "lacks changes that were saved"));
            }
            if read::number(&recovered.tree, keys::LAYOUT)? == Some(LAYOUT) {
                let mut manifest = Manifest::open(data_dir, number)?;
                manifest.record(position)?;
                recovered.manifest = Some(manifest);
            }
            recovered
        }
        None if data_dir.join(manifest::NAME).exists() => {
            let how = "its manifest is damaged, so nothing shows that the store is whole (delete that \
                       file to open the store as it is)";
            return Err(StoreError::Lost(how.into()));
        }
        None => open_newest(&folders)?,
    };
    let current = &recovered.generation.folder;
    current.unmark()?;
    for other in (folders.iter()).filter(|folder| folder.number != current.number) {
        if other.is_unfinished() || (other.is_marked() && recovered.manifest.is_some()) {
            other.remove()?;
        } else {
            let (other, current) = (other.name(), current.name());
            tracing::warn!("{other} is left alone: the store is {current}");
        }
    }
    Ok(recovered)
}

/// Without a manifest, as in layout 2, a folder's number proves nothing: a host may have named a
/// copy. The current one is that which has every scope of the others, at their revision or later.
fn open_newest(folders: &[Folder]) -> Result<Recovered> {
    let holds_data = |folder: &&Folder| folder.has_bytes_in("db") || folder.has_bytes_in("journal");
    let candidates = folders.iter().filter(|folder| !folder.is_unfinished());
    let candidates = candidates.filter(holds_data).collect_vec();
    match candidates[..] {
        [] => return Err(StoreError::Lost("no sled-N folder holds a database".into())),
        [only] => return open_checked(only),
        _ => {}
    }
    let unclear = || {
        StoreError::Lost(format!(
            "it is not clear which of {} is the store (move any copy out of the data folder)",
            candidates.iter().map(|folder| folder.name()).join(" and ")
        ))
    };
    let mut sound: Vec<(Recovered, BTreeMap<Scope, u64>)> = Vec::new();
    for folder in candidates.iter().rev() {
        let is_next = |newer: &Recovered| newer.generation.folder.number == folder.number + 1;
        match open_checked(folder) {
            Ok(recovered) => {
                let revisions = revisions(&recovered.tree)?;
                sound.push((recovered, revisions));
            }
            // Layout 2 did not mark the folder that it removed after a compaction.
            Err(StoreError::Lost(_)) if sound.iter().any(|(newer, _)| is_next(newer)) => {}
            Err(StoreError::Lost(_)) => return Err(unclear()),
            Err(error) => return Err(error),
        }
    }
    // A compaction takes the next number, so of two that hold the same, one with a far number is a copy.
    let first = candidates[0].number;
    sound.sort_by_key(|(recovered, _)| {
        let number = recovered.generation.folder.number;
        (number != first + 1, number)
    });
    let newest = sound.iter().position(|(_, own)| {
        let mut all = sound.iter().flat_map(|(_, revisions)| revisions);
        all.all(|(scope, revision)| own.get(scope) >= Some(revision))
    });
    Ok(sound.swap_remove(newest.ok_or_else(unclear)?).0)
}

fn revisions(tree: &Tree) -> Result<BTreeMap<Scope, u64>> {
    let revision = |scope| Ok((scope, read::head(tree, scope)?.revision));
    read::scopes(tree, None)?
        .into_iter()
        .map(revision)
        .collect()
}

fn open_checked(folder: &Folder) -> Result<Recovered> {
    if !folder.path().is_dir() {
        return Err(lost(folder, "is missing"));
    }
    // A lack of permission shows here, and is not taken for missing files.
    folder.remove_snapshot_drafts()?;
    // sled would make a new database in the place of a missing one.
    if !folder.has_bytes_in("db") {
        return Err(lost(folder, "has lost its file db"));
    }
    if !folder.path().join("journal").is_file() {
        return Err(lost(folder, "has lost its file journal"));
    }
    match catch_quietly(|| read_whole(folder)) {
        None => Err(lost(folder, "is damaged: sled cannot read it")),
        Some(Err(StoreError::Damaged(how))) => Err(lost(folder, &format!("is damaged: {how}"))),
        Some(outcome) => outcome,
    }
}

/// Reads every key, since sled finds damage only in what it is asked for.
fn read_whole(folder: &Folder) -> Result<Recovered> {
    let (generation, memtable) = Generation::open(folder.clone())?;
    let sled = generation.tree().clone();
    let tree = Tree { sled, memtable };
    let mut totals = Totals::default();
    for entry in tree.range(keys::all()) {
        let (key, value) = entry?;
        totals.replace(&key, None, Some(&value));
    }
    let is_whole = match read::number(&tree, keys::LAYOUT)? {
        Some(LAYOUT) => read::number(&tree, keys::CHECKSUM)? == Some(totals.checksum),
        Some(2) => has_every_head(&tree)?,
        _ => false,
    };
    if !is_whole {
        return Err(StoreError::Damaged("records are missing from db".into()));
    }
    Ok(Recovered {
        generation,
        tree,
        totals,
        manifest: None,
    })
}

/// Layout 2 has no checksum, so all that can be asked is whether its keys agree with each other.
fn has_every_head(tree: &Tree) -> Result<bool> {
    let mut pending = BTreeMap::new();
    for scope in read::scopes(tree, None)? {
        let head = read::head(tree, scope)?;
        pending.insert(scope, head.pending as usize);
    }
    for entry in tree.range(keys::all()) {
        if keys::owner(&entry?.0).is_some_and(|scope| !pending.contains_key(&scope)) {
            return Ok(false);
        }
    }
    let count = |scope| tree.range(keys::under(keys::pending(scope))).count();
    Ok((pending.into_iter()).all(|(scope, expected)| count(scope) == expected))
}

fn lost(folder: &Folder, how: &str) -> StoreError {
    StoreError::Lost(format!("{} {how}", folder.name()))
}

/// sled panics at most damage. This gives `None` for a panic, and keeps its text from the host,
/// who gets advice instead.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if IS_QUIET.get() {
                tracing::debug!(%panic, "sled panicked");
            } else {
                report(panic);
            }
        }));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    outcome.ok()
}
