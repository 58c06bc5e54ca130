//! What is particular to sled: the lock, the files and compaction.

use std::path::Path;

use itertools::Itertools;

use super::batch::{self, KeyChange};
use super::compaction::Compaction;
use super::generation::Generation;
use super::recovery::recover;
use super::tree::{Tree, Writes};
use super::{keys, read};
use crate::tests::{Site, WAR, commit, founding, loaded, noise, whole};
use crate::{Commit, IfAbsent, Scope, StoreError};
use tercio_ids::GuildId;

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.sorted().collect()
}

fn current(folder: &Path) -> Generation {
    recover(folder, IfAbsent::Create).unwrap().generation
}

fn tree(generation: &Generation) -> Tree {
    Tree::over(generation.tree())
}

fn apply(generation: &mut Generation, commit: Commit, hour: i64) -> Result<Writes, StoreError> {
    let batch = batch::stage(
        KeyChange::Transaction(commit.into()),
        &tree(generation),
        hour,
    )?;
    generation.apply(&batch)?;
    Ok(batch)
}

/// More keys than one slice of a compaction, all in sled.
async fn with_many_wars(site: &Site) -> Generation {
    let store = site.open().await;
    for war in 1..=100 {
        store
            .commit(founding(Scope::war(GuildId(7), war)))
            .await
            .unwrap();
    }
    drop(store);
    current(site.folder.path())
}

fn contents(generation: &Generation) -> Vec<(sled::IVec, sled::IVec)> {
    let own = [keys::JOURNAL_EPOCH];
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
    let generation = current(site.folder.path());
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
    let mut generation = current(site.folder.path());
    let tap = |revision| Commit {
        interaction: Some(9),
        ..commit(WAR, revision, &[])
    };
    apply(&mut generation, tap(0), 10).unwrap();
    // This one merges the first.
    apply(&mut generation, commit(WAR, 1, &[]), 10).unwrap();
    let again = apply(&mut generation, tap(2), 11);
    assert_eq!(again.err(), Some(StoreError::Duplicate));
    assert!(batch::sweep(&tree(&generation), 11).unwrap().is_empty());
    assert!(!batch::sweep(&tree(&generation), 12).unwrap().is_empty());
}

#[tokio::test]
async fn a_half_done_checkpoint_is_finished_from_the_journal() {
    let (site, killed) = (Site::sled(), Site::sled());
    let store = site.open().await;
    store.commit(founding(WAR)).await.unwrap();
    super::copy(site.folder.path(), killed.folder.path()).unwrap();
    let mut found = recover(killed.folder.path(), IfAbsent::Refuse).unwrap();
    let half = found.tree.memtable.clone().into_iter().take(3).collect();
    found.generation.apply(&half).unwrap();
    drop(found);

    let reopened = killed.open().await;
    let expected = loaded(1, &[("army/4", r#""Swedes""#)]);
    assert_eq!(reopened.load(WAR).await, Ok(expected));
    assert_eq!(reopened.due(100).await, Ok(vec![WAR]));
}

#[test]
fn what_a_checkpoint_has_passed_is_not_applied_again() {
    let site = Site::sled();
    let mut generation = current(site.folder.path());
    let write = |value: &[u8]| Writes::from([(b"key".to_vec(), Some(value.into()))]);
    generation.journal.append(&write(b"old")).unwrap();
    generation.apply(&write(b"new")).unwrap();
    generation.checkpoint().unwrap();
    let folder = generation.folder.clone();
    drop(generation);

    let (reopened, memtable) = Generation::open(folder).unwrap();
    assert_eq!(reopened.tree().get("key").unwrap().unwrap(), b"new");
    assert!(memtable.is_empty());
}

#[tokio::test]
async fn commits_made_during_a_compaction_reach_the_new_files() {
    let site = Site::sled();
    let mut old = with_many_wars(&site).await;
    let mut compaction = Compaction::begin(&old).unwrap();
    assert!(!compaction.advance(old.tree()).unwrap());
    for war in [1, 100] {
        let change = commit(
            Scope::war(GuildId(7), war),
            1,
            &[("army/4", None), ("b", Some("2"))],
        );
        compaction
            .mirror(&apply(&mut old, change, 0).unwrap())
            .unwrap();
    }
    while !compaction.advance(old.tree()).unwrap() {}
    assert_eq!(contents(&compaction.into_generation()), contents(&old));
}

#[tokio::test]
async fn a_compaction_may_be_killed_after_any_step() {
    for (steps, left) in [(0, "sled-1"), (1, "sled-1"), (2, "sled-2"), (3, "sled-2")] {
        let site = Site::sled();
        let old = with_many_wars(&site).await;
        let mut compaction = Compaction::begin(&old).unwrap();
        while !compaction.advance(old.tree()).unwrap() && steps > 0 {}
        let mut next = compaction.into_generation();
        if steps > 0 {
            old.folder.mark().unwrap();
        }
        if steps > 1 {
            next.make_current(old.journal.position().epoch).unwrap();
        }
        if steps == 2 {
            next.folder.mark().unwrap();
        }
        drop((old, next));

        let reopened = current(site.folder.path());
        assert_eq!(read::scopes(&tree(&reopened), None).unwrap().len(), 100);
        assert_eq!(names_in(site.folder.path()), ["lock", "manifest", left]);
    }
}

#[tokio::test]
async fn the_files_shrink_while_the_store_is_open() {
    let site = Site::sled();
    let store = site.open().await;
    let stray = site.folder.path().join("sled-2");
    std::fs::create_dir(&stray).unwrap();
    let (large, gone) = (noise(9 << 20), Scope::war(GuildId(7), 2));
    let change = commit(gone, 0, &[("map", Some(&large))]);
    store.commit(change).await.unwrap();
    store.commit(founding(WAR)).await.unwrap();
    let kept = whole(&*store, WAR).await;
    store.purge(gone).await.unwrap();

    for _ in 0..600 {
        if !site.folder.path().join("sled-1").exists() {
            break;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    let file = site.folder.path().join("sled-3/db").metadata().unwrap();
    assert!(file.len() < 2 << 20, "{} bytes", file.len());
    assert_eq!(whole(&*store, WAR).await, kept);
    drop(store);
    let left = ["lock", "manifest", "sled-2", "sled-3"];
    assert_eq!(names_in(site.folder.path()), left);
    assert_eq!(whole(&*site.open().await, WAR).await, kept);
}

#[test]
fn a_forgotten_record_is_in_no_key() {
    let site = Site::sled();
    let mut generation = current(site.folder.path());
    let tap = Commit {
        interaction: Some(9),
        ..commit(WAR, 0, &[("look", Some("Wallenstein"))])
    };
    let is_kept = |generation: &Generation| {
        let holds = |value: &[u8]| String::from_utf8_lossy(value).contains("Wallenstein");
        contents(generation).iter().any(|(_, value)| holds(value))
    };
    apply(&mut generation, tap, 0).unwrap();
    assert!(is_kept(&generation));
    apply(&mut generation, commit(WAR, 1, &[("look", None)]), 0).unwrap();
    assert!(!is_kept(&generation));
}
