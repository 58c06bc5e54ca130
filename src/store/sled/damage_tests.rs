//! Whatever happens to the files, the store opens with everything or is refused.

use std::fs;
use std::path::{Path, PathBuf};

use super::folders::copy_folder;
use super::recovery::recover;
use super::tests::names_in;
use super::{keys, read};
use crate::tests::{Site, WAR, commit, founding, noise, whole};
use crate::{IfAbsent, Snapshot, StoreError};

/// The files of a store as a kill leaves them, with one commit in sled and more in the journal.
struct Killed {
    now: Site,
    /// Copies from earlier: before a checkpoint, and after the last one.
    older: [Site; 2],
    expected: Snapshot,
}

fn copy_of(site: &Site) -> Site {
    let copy = Site::sled();
    copy_folder(site.folder.path(), copy.folder.path()).unwrap();
    copy
}

fn path(site: &Site, name: &str) -> PathBuf {
    site.folder.path().join(name)
}

impl Killed {
    async fn new() -> Self {
        let site = Site::sled();
        let store = site.open().await;
        store.commit(founding(WAR)).await.unwrap();
        let before_checkpoint = copy_of(&site);
        drop(store);
        let store = site.open().await;
        let add = async |revision| {
            let (name, text) = (format!("army/{revision}"), noise(300));
            let change = commit(WAR, revision, &[(&name, Some(&text))]);
            store.commit(change).await.unwrap();
        };
        add(1).await;
        let after_checkpoint = copy_of(&site);
        add(2).await;
        add(3).await;
        Self {
            now: copy_of(&site),
            older: [before_checkpoint, after_checkpoint],
            expected: whole(&*store, WAR).await.unwrap(),
        }
    }

    /// Tells whether a copy opens after `damage`. If it does, it must hold everything.
    async fn opens_after(&self, damage: impl FnOnce(&Site)) -> bool {
        let site = copy_of(&self.now);
        damage(&site);
        match site.try_open().await {
            Ok(store) => {
                assert_eq!(whole(&*store, WAR).await.as_ref(), Ok(&self.expected));
                return true;
            }
            Err(error) => assert!(matches!(error, StoreError::Lost(_)), "{error}"),
        }
        assert!(site.is_refused().await, "it is refused only once");
        false
    }

    fn files(&self) -> Vec<String> {
        let names = names_in(&path(&self.now, "sled-1")).into_iter();
        let files = names.filter(|name| name != "blobs");
        let paths = files.map(|name| format!("sled-1/{name}"));
        paths.chain(["manifest".into()]).collect()
    }
}

fn edit(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

/// The length of a file without the filler at its end.
fn used_length(file: &Path) -> usize {
    let bytes = fs::read(file).unwrap();
    let last = bytes.iter().rposition(|byte| Some(byte) != bytes.last());
    last.unwrap() + 1
}

#[tokio::test]
async fn a_flipped_bit_or_a_cut_in_any_file_loses_nothing_in_silence() {
    let killed = Killed::new().await;
    for file in killed.files() {
        let length = used_length(&path(&killed.now, &file));
        for at in (0..=5).map(|fifth| (length - 1) * fifth / 5) {
            let flip = |site: &Site| edit(&path(site, &file), |bytes| bytes[at] ^= 4);
            let cut = |site: &Site| edit(&path(site, &file), |bytes| bytes.truncate(at));
            let opens = [
                killed.opens_after(flip).await,
                killed.opens_after(cut).await,
            ];
            if ["sled-1/journal", "manifest"].contains(&file.as_str()) {
                assert_eq!(opens, [false; 2], "{file} at {at}");
            }
        }
    }
}

#[tokio::test]
async fn a_missing_or_older_file_loses_nothing_in_silence() {
    let killed = Killed::new().await;
    for file in killed.files() {
        let remove = |site: &Site| fs::remove_file(path(site, &file)).unwrap();
        let is_needed = ["sled-1/db", "sled-1/journal"].contains(&file.as_str());
        assert_eq!(killed.opens_after(remove).await, !is_needed, "{file}");
        for older in killed.older.iter().map(|older| path(older, &file)) {
            if older.exists() {
                let swap = |site: &Site| _ = fs::copy(&older, path(site, &file)).unwrap();
                killed.opens_after(swap).await;
            }
        }
    }
}

#[tokio::test]
async fn a_missing_or_older_folder_is_refused() {
    let killed = Killed::new().await;
    let remove = |site: &Site| fs::remove_dir_all(path(site, "sled-1")).unwrap();
    assert!(!killed.opens_after(remove).await);
    for older in &killed.older {
        let swap = |site: &Site| {
            remove(site);
            copy_folder(&path(older, "sled-1"), &path(site, "sled-1")).unwrap();
        };
        assert!(!killed.opens_after(swap).await);
    }
}

#[tokio::test]
async fn a_record_that_sled_has_dropped_is_noticed() {
    let killed = Killed::new().await;
    let drop_record = |site: &Site| {
        let found = recover(site.folder.path(), IfAbsent::Refuse).unwrap();
        let key = keys::piece(&keys::record(WAR, "army/4"), 0);
        found.tree.sled.remove(key).unwrap().unwrap();
    };
    assert!(!killed.opens_after(drop_record).await);
}

#[tokio::test]
async fn what_a_kill_or_a_power_cut_leaves_is_not_damage() {
    let killed = Killed::new().await;
    let torn_frame = |site: &Site| {
        let found = recover(site.folder.path(), IfAbsent::Refuse).unwrap();
        let end = found.generation.journal.bytes() as usize;
        edit(&path(site, "sled-1/journal"), |bytes| {
            bytes.copy_within(..100, end);
        });
    };
    assert!(killed.opens_after(torn_frame).await);
    let unsynced_manifest = |site: &Site| {
        fs::copy(path(&killed.older[0], "manifest"), path(site, "manifest")).unwrap();
    };
    assert!(killed.opens_after(unsynced_manifest).await);
    let snapshot_draft = |site: &Site| {
        fs::write(path(site, "sled-1/snap.00000000FFFFFFFF.generating"), "").unwrap();
    };
    assert!(killed.opens_after(snapshot_draft).await);

    let first_start = Site::sled();
    fs::create_dir(path(&first_start, "sled-1")).unwrap();
    fs::write(path(&first_start, "sled-1.partial"), "").unwrap();
    assert_eq!(first_start.open().await.scopes(None).await, Ok(vec![]));
}

#[tokio::test]
async fn stray_folders_are_left_alone_with_or_without_a_manifest() {
    let killed = Killed::new().await;
    for has_manifest in [true, false] {
        let site = copy_of(&killed.now);
        if !has_manifest {
            fs::remove_file(path(&site, "manifest")).unwrap();
        }
        fs::create_dir(path(&site, "sled-2")).unwrap();
        fs::write(path(&site, "sled-1.partial"), "").unwrap();
        let older = path(&killed.older[1], "sled-1");
        let copies = ["sled-0", "sled-01", "sled-20270102"];
        for name in copies {
            copy_folder(&older, &path(&site, name)).unwrap();
        }
        let found = whole(&*site.open().await, WAR).await;
        assert_eq!(found.as_ref(), Ok(&killed.expected));
        assert!(path(&site, "sled-2").exists());
        assert!(
            copies
                .iter()
                .all(|name| path(&site, name).join("db").exists())
        );
    }
}

#[tokio::test]
async fn a_hosts_fresh_copy_is_not_taken_for_the_store() {
    let site = Killed::new().await.now;
    fs::remove_file(path(&site, "manifest")).unwrap();
    copy_folder(&path(&site, "sled-1"), &path(&site, "sled-20270102")).unwrap();
    let found = recover(site.folder.path(), IfAbsent::Create).unwrap();
    assert_eq!(found.generation.folder.number, 1);
}

#[tokio::test]
async fn a_store_that_was_set_aside_is_not_taken_for_a_new_one() {
    let killed = Killed::new().await;
    fs::remove_file(path(&killed.now, "manifest")).unwrap();
    let aside = crate::set_aside(killed.now.folder.path()).unwrap();
    assert!(killed.now.is_refused().await);
    let kept = recover(&aside, IfAbsent::Refuse).unwrap();
    assert_eq!(read::snapshot(&kept.tree, WAR), Ok(killed.expected));
}
