//! What is particular to sled: the lock, the files and compaction.

use std::path::Path;

use itertools::Itertools;

use super::batch::{self, Change};
use super::compaction::Compaction;
use super::generation::Generation;
use super::tree::{Tree, Writes};
use super::{keys, read};
use crate::store::tests::{Site, WAR, commit, founding, loaded, noise};
use crate::store::{Commit, Scope, StoreError};

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.sorted().collect()
}

fn tree(generation: &Generation) -> Tree {
    Tree::over(generation.tree())
}

fn apply(generation: &mut Generation, commit: Commit, hour: i64) -> Result<Writes, StoreError> {
    let batch = batch::stage(Change::Commit(commit), &tree(generation), hour)?;
    generation.apply(&batch)?;
    Ok(batch)
}

fn with_many_wars(folder: &Path) -> Generation {
    let mut generation = Generation::open_current(folder).unwrap();
    for war in 1..=100 {
        apply(&mut generation, founding(Scope::war(7, war)), 0).unwrap();
    }
    generation
}

fn contents(generation: &Generation) -> Vec<(sled::IVec, sled::IVec)> {
    let own = [keys::JOURNAL_LAP, keys::LIVE_BYTES];
    let all = generation.tree().iter();
    all.filter_ok(|(key, _)| !own.contains(&key.as_ref()))
        .try_collect()
        .unwrap()
}

#[tokio::test]
async fn a_second_process_is_locked_out() {
    let site = Site::sled();
    let _first = site.open().await;
    let refusal = site.try_open().await.err();
    assert_eq!(refusal, Some(StoreError::Locked));
}

#[tokio::test]
async fn a_newer_layout_is_refused() {
    let site = Site::sled();
    let generation = Generation::open_current(site.folder.path()).unwrap();
    let newer = 99_u64.to_be_bytes();
    generation.tree().insert(keys::LAYOUT, &newer).unwrap();
    drop(generation);
    assert_eq!(site.try_open().await.err(), Some(StoreError::Newer(99)));
}

#[tokio::test]
async fn large_values_stay_in_the_one_file_that_is_synced() {
    let site = Site::sled();
    let store = site.open().await;
    let large = noise(1 << 20);
    let change = commit(WAR, 0, &[("map", Some(&large))]);
    store.commit(change).await.unwrap();
    drop(store);
    let _with_the_journal_in_sled = site.open().await;
    assert!(names_in(&site.folder.path().join("sled-1/blobs")).is_empty());
}

#[test]
fn an_interaction_is_remembered_through_the_next_hour() {
    let site = Site::sled();
    let mut generation = Generation::open_current(site.folder.path()).unwrap();
    let tap = |revision| Commit {
        interaction: Some(9),
        ..commit(WAR, revision, &[])
    };
    apply(&mut generation, tap(0), 10).unwrap();
    // This one files the first.
    apply(&mut generation, commit(WAR, 1, &[]), 10).unwrap();
    let again = apply(&mut generation, tap(2), 11);
    assert_eq!(again.err(), Some(StoreError::Duplicate));
    assert!(batch::sweep(&tree(&generation), 11).unwrap().is_empty());
    assert!(!batch::sweep(&tree(&generation), 12).unwrap().is_empty());
}

#[test]
fn a_half_applied_batch_is_finished_from_the_journal() {
    let site = Site::sled();
    let mut generation = Generation::open_current(site.folder.path()).unwrap();
    let batch = batch::stage(Change::Commit(founding(WAR)), &tree(&generation), 0);
    let writes = batch.unwrap();
    generation.journal.append(&writes).unwrap();
    generation
        .apply(&writes.into_iter().take(1).collect())
        .unwrap();
    drop(generation);

    let reopened = Generation::open_current(site.folder.path()).unwrap();
    let expected = loaded(1, &[("army/4", r#""Swedes""#)]);
    assert_eq!(read::load(&tree(&reopened), WAR), Ok(expected));
    assert_eq!(read::due(&tree(&reopened), 100), Ok(vec![WAR]));
}

#[test]
fn what_a_checkpoint_has_passed_is_not_applied_again() {
    let site = Site::sled();
    let mut generation = Generation::open_current(site.folder.path()).unwrap();
    let write = |value: &[u8]| Writes::from([(b"key".to_vec(), Some(value.into()))]);
    generation.journal.append(&write(b"old")).unwrap();
    generation.apply(&write(b"new")).unwrap();
    generation.checkpoint().unwrap();
    drop(generation);

    let reopened = Generation::open_current(site.folder.path()).unwrap();
    assert_eq!(reopened.tree().get("key").unwrap().unwrap(), b"new");
    assert_eq!(reopened.live_bytes, 6);
}

#[test]
fn commits_made_during_a_compaction_reach_the_new_files() {
    let site = Site::sled();
    let mut old = with_many_wars(site.folder.path());
    let mut compaction = Compaction::begin(&old).unwrap();
    assert!(!compaction.advance(old.tree()).unwrap());
    for war in [1, 100] {
        let change = commit(Scope::war(7, war), 1, &[("army/4", None), ("b", Some("2"))]);
        compaction
            .mirror(&apply(&mut old, change, 0).unwrap())
            .unwrap();
    }
    while !compaction.advance(old.tree()).unwrap() {}
    compaction.into_generation().complete().unwrap();
    let expected = contents(&old);
    // As if killed before the old files were removed.
    drop(old);

    let reopened = Generation::open_current(site.folder.path()).unwrap();
    assert_eq!(contents(&reopened), expected);
    assert_eq!(names_in(site.folder.path()), ["sled-2"]);
}

#[test]
fn an_interrupted_compaction_is_thrown_away() {
    let site = Site::sled();
    let old = with_many_wars(site.folder.path());
    let mut compaction = Compaction::begin(&old).unwrap();
    assert!(!compaction.advance(old.tree()).unwrap());
    drop((old, compaction));

    let reopened = Generation::open_current(site.folder.path()).unwrap();
    assert_eq!(read::scopes(&tree(&reopened), None).unwrap().len(), 100);
    assert_eq!(names_in(site.folder.path()), ["sled-1"]);
}

#[tokio::test]
async fn the_files_shrink_while_the_store_is_open() {
    let site = Site::sled();
    let store = site.open().await;
    let (large, gone) = (noise(9 << 20), Scope::war(7, 2));
    let change = commit(gone, 0, &[("map", Some(&large))]);
    store.commit(change).await.unwrap();
    store.commit(founding(WAR)).await.unwrap();
    let kept = store.snapshot(WAR).await;
    store.purge(gone).await.unwrap();

    for _ in 0..600 {
        if !site.folder.path().join("sled-1").exists() {
            break;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert_eq!(names_in(site.folder.path()), ["lock", "sled-2"]);
    let file = site.folder.path().join("sled-2/db").metadata().unwrap();
    assert!(file.len() < 2 << 20, "{} bytes", file.len());
    assert_eq!(store.snapshot(WAR).await, kept);
}

#[test]
fn a_forgotten_record_is_in_no_key() {
    let site = Site::sled();
    let mut generation = Generation::open_current(site.folder.path()).unwrap();
    let tap = Commit {
        interaction: Some(9),
        ..commit(WAR, 0, &[("look", Some("Wallenstein"))])
    };
    let is_kept = |generation: &Generation| {
        let holds = |value: &[u8]| memchr::memmem::find(value, b"Wallenstein").is_some();
        contents(generation).iter().any(|(_, value)| holds(value))
    };
    apply(&mut generation, tap, 0).unwrap();
    assert!(is_kept(&generation));
    apply(&mut generation, commit(WAR, 1, &[("look", None)]), 0).unwrap();
    assert!(!is_kept(&generation));
}
