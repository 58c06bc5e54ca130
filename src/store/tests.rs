//! One suite for both stores. The PostgreSQL half needs `TERCIO_TEST_DATABASE_URL`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::Once;

use itertools::Itertools;
use tempfile::TempDir;
use tokio::task::JoinSet;

use super::*;
use tercio_dice::{Dice, Generator};

pub const WAR: Scope = Scope {
    guild: GuildId(7),
    war: 1,
};
const OTHER: Scope = Scope {
    guild: GuildId(7),
    war: 2,
};

/// An empty store that can be opened again.
pub struct Site {
    pub folder: TempDir,
    url: Option<String>,
}

impl Site {
    pub fn sled() -> Self {
        let folder = TempDir::new().unwrap();
        Self { folder, url: None }
    }

    /// A schema of its own in the test database, if there is one.
    pub async fn postgres() -> Option<Self> {
        let Ok(url) = std::env::var("TERCIO_TEST_DATABASE_URL") else {
            static NOTICE: Once = Once::new();
            // The test harness would swallow `eprintln!`.
            let notice = b"skipped the PostgreSQL store tests: TERCIO_TEST_DATABASE_URL is unset\n";
            NOTICE.call_once(|| std::io::stderr().write_all(notice).unwrap());
            return None;
        };
        let schema = format!("test_{}", rand::random::<u64>());
        postgres::tests::run(&url, &format!("CREATE SCHEMA {schema}")).await;
        let joint = if url.contains('?') { '&' } else { '?' };
        let url = Some(format!("{url}{joint}options=-csearch_path={schema}"));
        Some(Self {
            url,
            ..Self::sled()
        })
    }

    pub async fn try_open(&self) -> Result<Arc<dyn Store>> {
        open(self.folder.path(), self.url.as_deref()).await
    }

    pub async fn open_to_restore(&self) -> Arc<dyn Store> {
        let opened = open_to_restore(self.folder.path(), self.url.as_deref());
        opened.await.unwrap()
    }

    pub async fn is_refused(&self) -> bool {
        matches!(self.try_open().await, Err(StoreError::Lost(_)))
    }

    pub async fn open(&self) -> Arc<dyn Store> {
        self.try_open().await.unwrap()
    }
}

macro_rules! on_both_stores {
    ($($test:ident),* $(,)?) => {
        mod on_sled {
            $(#[tokio::test]
            async fn $test() {
                super::$test(super::Site::sled()).await;
            })*
        }
        mod on_postgres {
            $(#[tokio::test]
            async fn $test() {
                if let Some(site) = super::Site::postgres().await {
                    super::$test(site).await;
                }
            })*
        }
    };
}

on_both_stores!(
    commits_are_there_after_reopening,
    a_stale_commit_changes_nothing,
    a_war_and_its_server_change_together_or_not_at_all,
    a_clearing_commit_leaves_only_what_it_writes,
    a_transaction_reads_blobs_as_it_leaves_them,
    an_interaction_acts_once,
    one_of_fifty_racing_commits_wins,
    values_of_any_size_come_back_whole,
    a_blob_is_in_a_snapshot_but_in_no_load,
    the_log_pages_backwards_and_by_subject,
    a_timer_replaces_the_one_before,
    purging_leaves_the_neighbours,
    a_snapshot_replaces_a_scope,
    a_dump_moves_everything_there_and_back,
    a_page_of_the_log_is_bounded_in_bytes,
    a_snapshot_keeps_its_revision_while_the_scope_changes,
    a_log_of_many_pages_comes_through_a_dump,
    an_interrupted_restore_is_refused_until_it_is_repeated,
    a_missing_store_beside_dumps_is_refused_until_it_is_restored,
    any_run_of_commits_reads_like_two_plain_maps,
);

pub fn commit(scope: Scope, expected_revision: u64, changes: &[(&str, Option<&str>)]) -> Commit {
    let owned = |&(name, json): &(&str, Option<&str>)| (name.into(), json.map(String::from));
    Commit {
        changes: changes.iter().map(owned).collect(),
        ..Commit::blank(scope, expected_revision)
    }
}

fn entry(number: u64, subjects: &[u32]) -> LogRecord {
    LogRecord {
        number,
        subjects: subjects.to_vec(),
        json: format!(r#"{{"entry":{number}}}"#),
        before_images: None,
    }
}

/// A snapshot with all of its log.
pub async fn whole(store: &dyn Store, scope: Scope) -> Result<Snapshot> {
    let (mut snapshot, mut rest) = store.snapshot(scope).await?;
    read_on(&mut snapshot, &mut *rest).await?;
    Ok(snapshot)
}

async fn read_on(snapshot: &mut Snapshot, rest: &mut dyn SnapshotReader) -> Result<()> {
    while let Some(oldest) = snapshot.log.last() {
        let page = rest.history(oldest.number).await?;
        if page.is_empty() {
            break;
        }
        snapshot.log.extend(page);
    }
    Ok(())
}

/// A first commit with a record, a log entry and a timer.
pub fn founding(scope: Scope) -> Commit {
    Commit {
        log: vec![entry(1, &[4])],
        wake_at: Some(100),
        ..commit(scope, 0, &[("army/4", Some(r#""Swedes""#))])
    }
}

pub fn loaded(revision: u64, records: &[(&str, &str)]) -> Loaded {
    let owned = |&(name, json): &(&str, &str)| (name.into(), json.into());
    let records = records.iter().map(owned).collect();
    Loaded { revision, records }
}

async fn numbers(store: &dyn Store, before: u64, limit: usize, subject: Option<u32>) -> Vec<u64> {
    let entries = store.log(WAR, before, limit, subject).await.unwrap();
    entries.iter().map(|entry| entry.number).collect()
}

async fn commits_are_there_after_reopening(site: Site) {
    let store = site.open().await;
    assert_eq!(store.load(WAR).await, Ok(Loaded::default()));
    let first = [("a/1", Some("1")), ("a/10", Some("2")), ("b", Some("3"))];
    store.commit(commit(WAR, 0, &first)).await.unwrap();
    let second = [("a/1", None), ("b", None), ("b", Some("'é'")), ("c", None)];
    store.commit(commit(WAR, 1, &second)).await.unwrap();
    drop(store);

    let expected = loaded(2, &[("a/10", "2"), ("b", "'é'")]);
    assert_eq!(site.open().await.load(WAR).await, Ok(expected));
}

async fn a_stale_commit_changes_nothing(site: Site) {
    let store = site.open().await;
    store.commit(founding(WAR)).await.unwrap();
    let before = whole(&*store, WAR).await;
    for (scope, revision) in [(WAR, 0), (WAR, 2), (OTHER, 1)] {
        let stale = Commit {
            interaction: Some(9),
            log: vec![entry(2, &[])],
            ..commit(scope, revision, &[("army/4", None)])
        };
        assert_eq!(store.commit(stale).await, Err(StoreError::Conflict));
    }
    assert_eq!(whole(&*store, WAR).await, before);
    assert_eq!(store.scopes(None).await, Ok(vec![WAR]));
}

async fn a_war_and_its_server_change_together_or_not_at_all(site: Site) {
    let server = Scope::server(WAR.guild);
    let both = |war_at, server_at, json| Transaction {
        server: Some(commit(server, server_at, &[("war/1", Some(json))])),
        ..Transaction::from(Commit {
            interaction: Some(war_at + 10),
            ..commit(WAR, war_at, &[("army/4", Some(json))])
        })
    };
    let store = site.open().await;
    for (revision, json) in [(0, "1"), (1, "2")] {
        for stale in [both(revision, 7, "0"), both(7, revision, "0")] {
            assert_eq!(store.transact(stale).await, Err(StoreError::Conflict));
        }
        let done = store.transact(both(revision, revision, json)).await;
        assert_eq!(done, Ok(Blobs::new()));
    }
    let again = store.transact(both(1, 2, "0")).await;
    assert_eq!(again, Err(StoreError::Duplicate));
    drop(store);

    let store = site.open().await;
    assert_eq!(store.load(WAR).await, Ok(loaded(2, &[("army/4", "2")])));
    assert_eq!(store.load(server).await, Ok(loaded(2, &[("war/1", "2")])));
}

async fn a_clearing_commit_leaves_only_what_it_writes(site: Site) {
    let store = site.open().await;
    store.commit(founding(WAR)).await.unwrap();
    store.commit(founding(OTHER)).await.unwrap();
    // sled keeps the commit of an interaction pending.
    let pending = Commit {
        interaction: Some(9),
        log: vec![entry(2, &[4])],
        ..commit(WAR, 1, &[("blob/1", Some("1")), ("kept", Some("1"))])
    };
    store.commit(pending).await.unwrap();
    let clearing = |revision| Transaction {
        clears: true,
        ..commit(WAR, revision, &[("kept", Some("2"))]).into()
    };
    assert_eq!(store.transact(clearing(1)).await, Err(StoreError::Conflict));
    assert_eq!(numbers(&*store, u64::MAX, 9, Some(4)).await, [2, 1]);
    store.transact(clearing(2)).await.unwrap();
    drop(store);

    let store = site.open().await;
    let left = whole(&*store, WAR).await.unwrap();
    assert_eq!(left.records, loaded(3, &[("kept", "2")]).records);
    assert_eq!((left.revision, left.wake_at, left.log), (3, None, vec![]));
    assert!(numbers(&*store, u64::MAX, 9, Some(4)).await.is_empty());
    assert_eq!(whole(&*store, OTHER).await.unwrap().log.len(), 1);
}

async fn a_transaction_reads_blobs_as_it_leaves_them(site: Site) {
    let store = site.open().await;
    let before = ["blob/kept", "blob/gone", "blob/unasked"].map(|key| (key, Some("1")));
    store.commit(commit(WAR, 0, &before)).await.unwrap();
    let changes = [("blob/gone", None), ("blob/new", Some("2"))];
    let asked = ["blob/kept", "blob/gone", "blob/new", "blob/never"];
    let read = store.transact(Transaction {
        blobs: asked.map(String::from).into(),
        ..commit(WAR, 1, &changes).into()
    });
    let expected = loaded(2, &[("blob/kept", "1"), ("blob/new", "2")]).records;
    assert_eq!(read.await, Ok(expected.into_iter().collect()));
}

async fn an_interaction_acts_once(site: Site) {
    let tap = |scope, revision| Commit {
        interaction: Some(u64::MAX),
        ..commit(scope, revision, &[])
    };
    let store = site.open().await;
    assert_eq!(store.commit(tap(WAR, 5)).await, Err(StoreError::Conflict));
    store.commit(tap(WAR, 0)).await.unwrap();
    drop(store);

    let store = site.open().await;
    assert_eq!(store.commit(tap(WAR, 0)).await, Err(StoreError::Duplicate));
    assert_eq!(store.commit(tap(WAR, 1)).await, Err(StoreError::Duplicate));
    assert_eq!(store.has_committed(WAR, u64::MAX).await, Ok(true));
    assert_eq!(store.has_committed(OTHER, u64::MAX).await, Ok(false));
    assert_eq!(store.commit(tap(OTHER, 0)).await, Ok(()));
}

async fn one_of_fifty_racing_commits_wins(site: Site) {
    let store = site.open().await;
    for revision in 0..2 {
        let mut racers = JoinSet::new();
        for racer in (0..50).map(|racer| racer.to_string()) {
            let store = store.clone();
            let claim = commit(WAR, revision, &[("winner", Some(&racer))]);
            racers.spawn(async move { store.commit(claim).await.map(|()| racer) });
        }
        let (won, lost): (Vec<_>, Vec<_>) = racers.join_all().await.into_iter().partition_result();
        assert_eq!(lost, vec![StoreError::Conflict; 49]);
        let expected = loaded(revision + 1, &[("winner", &won[0])]);
        assert_eq!(store.load(WAR).await, Ok(expected));
    }
}

/// Text that does not compress.
pub fn noise(length: usize) -> String {
    use rand::distr::{Alphanumeric, SampleString};
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

async fn values_of_any_size_come_back_whole(site: Site) {
    let store = site.open().await;
    // These pass the size of one of sled's pieces, before and after compression.
    let sizes = [300_000, 4096, 0, 8192, 1]
        .into_iter()
        .chain((4050..4100).rev());
    for (revision, size) in (0..).zip(sizes) {
        let json = noise(size) + &"é".repeat(size % 2);
        let log = vec![LogRecord {
            json: json.clone(),
            ..entry(1, &[4])
        }];
        let change = Commit {
            log: log.clone(),
            ..commit(WAR, revision, &[("map", Some(&json)), ("map/2", Some("2"))])
        };
        store.commit(change).await.unwrap();
        let expected = loaded(revision + 1, &[("map", &json), ("map/2", "2")]);
        assert_eq!(store.load(WAR).await, Ok(expected));
        assert_eq!(store.log(WAR, 2, 1, Some(4)).await, Ok(log));
    }
}

async fn the_log_pages_backwards_and_by_subject(site: Site) {
    let store = site.open().await;
    store.commit(founding(OTHER)).await.unwrap();
    let logging = |revision, log| Commit {
        log,
        ..commit(WAR, revision, &[])
    };
    let entries = (0..300).map(|number| entry(number, &[number as u32 % 100, 500]));
    store.commit(logging(0, entries.collect())).await.unwrap();

    assert_eq!(numbers(&*store, u64::MAX, 2, None).await, [299, 298]);
    assert_eq!(numbers(&*store, 257, 3, None).await, [256, 255, 254]);
    assert_eq!(numbers(&*store, 2, 9, None).await, [1, 0]);
    assert!(numbers(&*store, 0, 9, None).await.is_empty());
    assert_eq!(numbers(&*store, 300, 9, Some(4)).await, [204, 104, 4]);
    assert_eq!(numbers(&*store, 204, 1, Some(4)).await, [104]);

    let replacement = logging(1, vec![entry(204, &[5])]);
    store.commit(replacement).await.unwrap();
    assert_eq!(numbers(&*store, 300, 2, Some(4)).await, [104, 4]);
    assert_eq!(numbers(&*store, 300, 2, Some(5)).await, [205, 204]);
}

async fn a_timer_replaces_the_one_before(site: Site) {
    let store = site.open().await;
    let waking = |scope, revision, wake_at| Commit {
        wake_at,
        ..commit(scope, revision, &[])
    };
    store.commit(waking(WAR, 0, Some(100))).await.unwrap();
    store.commit(waking(OTHER, 0, Some(-5))).await.unwrap();
    assert_eq!(store.due(99).await, Ok(vec![OTHER]));
    assert_eq!(store.due(100).await, Ok(vec![OTHER, WAR]));

    store.commit(waking(WAR, 1, Some(200))).await.unwrap();
    store.commit(waking(WAR, 2, Some(200))).await.unwrap();
    store.commit(waking(OTHER, 1, None)).await.unwrap();
    assert_eq!(store.due(199).await, Ok(vec![]));
    assert_eq!(store.due(i64::MAX).await, Ok(vec![WAR]));
}

async fn purging_leaves_the_neighbours(site: Site) {
    let store = site.open().await;
    let user = Scope::user(UserId(u64::MAX));
    for scope in [WAR, OTHER, user] {
        store.commit(founding(scope)).await.unwrap();
    }
    let neighbour = whole(&*store, OTHER).await;
    store.purge(WAR).await.unwrap();

    assert_eq!(store.load(WAR).await, Ok(Loaded::default()));
    assert!(numbers(&*store, 9, 9, None).await.is_empty());
    assert!(numbers(&*store, 9, 9, Some(4)).await.is_empty());
    assert!(!store.due(100).await.unwrap().contains(&WAR));
    assert_eq!(store.scopes(None).await, Ok(vec![OTHER, user]));
    assert_eq!(store.scopes(Some(GuildId(7))).await, Ok(vec![OTHER]));
    assert_eq!(whole(&*store, OTHER).await, neighbour);
}

async fn a_snapshot_replaces_a_scope(site: Site) {
    let store = site.open().await;
    store.commit(founding(WAR)).await.unwrap();
    let snapshot = Snapshot {
        scope: WAR,
        revision: 40,
        wake_at: Some(900),
        records: loaded(0, &[("army/5", "5")]).records,
        log: vec![entry(3, &[5]), entry(2, &[])],
    };
    store.replace(snapshot.clone()).await.unwrap();

    assert_eq!(whole(&*store, WAR).await, Ok(snapshot));
    assert_eq!(store.due(899).await, Ok(vec![]));
    assert_eq!(numbers(&*store, 9, 9, Some(5)).await, [3]);
    assert_eq!(store.commit(commit(WAR, 40, &[])).await, Ok(()));
}

async fn a_dump_moves_everything_there_and_back(site: Site) {
    let (home, back) = (Site::sled(), Site::sled());
    let (first, second, third) = (home.open().await, site.open().await, back.open().await);
    let scopes = [
        Scope::server(GuildId(7)),
        WAR,
        Scope::user(UserId(u64::MAX)),
    ];
    for scope in scopes {
        first.commit(founding(scope)).await.unwrap();
    }
    let damage = commit(WAR, 1, &[("army/5", Some("{not json\n"))]);
    first.commit(damage).await.unwrap();
    second.commit(founding(OTHER)).await.unwrap();

    let path = home.folder.path().join("dump");
    for (from, to) in [(&first, &second), (&second, &third)] {
        dump::write(&**from, &path, 0, |_, _| ()).await.unwrap();
        let dump = dump::Dump::check(&path, |_, _| ()).await.unwrap();
        dump.restore(&**to, |_, _| ()).await.unwrap();
    }
    assert_eq!(third.scopes(None).await, Ok(scopes.to_vec()));
    for scope in scopes {
        assert_eq!(whole(&*third, scope).await, whole(&*first, scope).await);
    }
}

/// A war whose log is over two pages long, and whose entries 3 to 5 have half a page of before-images.
async fn with_long_log(site: &Site) -> Arc<dyn Store> {
    let store = site.open().await;
    let log = (1..=2 * PAGE_ENTRIES as u64 + 9).map(|number| {
        let size = if (3..=5).contains(&number) {
            PAGE_BYTES / 2
        } else {
            9
        };
        LogRecord {
            before_images: Some(number.to_string() + &"x".repeat(size)),
            ..entry(number, &[4])
        }
    });
    let first = Commit {
        log: log.collect(),
        ..founding(WAR)
    };
    store.commit(first).await.unwrap();
    store
}

async fn a_page_of_the_log_is_bounded_in_bytes(site: Site) {
    let store = with_long_log(&site).await;
    assert_eq!(numbers(&*store, 6, 9, None).await, [5, 4, 3, 2, 1]);
    let page = store.history(WAR, 6, 9).await.unwrap();
    assert_eq!(page.iter().map(|entry| entry.number).collect_vec(), [5, 4]);

    let long = |number| LogRecord {
        json: "x".repeat(PAGE_BYTES / 2),
        ..entry(number, &[4])
    };
    let rewrite = Commit {
        log: (3..=5).map(long).collect(),
        ..commit(WAR, 1, &[])
    };
    store.commit(rewrite).await.unwrap();
    for subject in [None, Some(4)] {
        assert_eq!(numbers(&*store, 7, 9, subject).await, [6, 5, 4]);
    }
}

async fn a_snapshot_keeps_its_revision_while_the_scope_changes(site: Site) {
    let store = with_long_log(&site).await;
    let expected = whole(&*store, WAR).await.unwrap();
    let (mut snapshot, mut rest) = store.snapshot(WAR).await.unwrap();
    assert_eq!(snapshot.log.len(), PAGE_ENTRIES);
    let logging = |revision, number| Commit {
        log: vec![entry(number, &[7])],
        ..commit(WAR, revision, &[("army/4", None)])
    };
    store.commit(logging(1, 5000)).await.unwrap();
    let (rewritten, ()) = tokio::join!(store.commit(logging(2, 1)), async {
        // On sled this is written after whatever was queued before it.
        store.commit(founding(OTHER)).await.unwrap();
        read_on(&mut snapshot, &mut *rest).await.unwrap();
        drop(rest);
    });
    assert_eq!(rewritten, Ok(()));
    assert!(snapshot == expected);
    assert_eq!(numbers(&*store, u64::MAX, 9, Some(7)).await, [5000, 1]);
}

async fn a_log_of_many_pages_comes_through_a_dump(site: Site) {
    let store = with_long_log(&site).await;
    let (expected, path) = (whole(&*store, WAR).await, site.folder.path().join("dump"));
    dump::write(&*store, &path, 0, |_, _| ()).await.unwrap();
    store.purge(WAR).await.unwrap();
    let dump = dump::Dump::check(&path, |_, _| ()).await.unwrap();
    dump.restore(&*store, |_, _| ()).await.unwrap();
    assert!(whole(&*store, WAR).await == expected);
    assert_eq!(numbers(&*store, 3, 9, Some(4)).await, [2, 1]);
}

/// A dump of two wars, among the site's backups.
async fn two_wars_dumped_at(site: &Site) -> dump::Dump {
    let source = Site::sled();
    let store = source.open().await;
    for scope in [WAR, OTHER] {
        store.commit(founding(scope)).await.unwrap();
    }
    let backups = backups::Backups::in_data_folder(site.folder.path());
    let path = backups.path_for(jiff::Timestamp::now()).unwrap();
    dump::write(&*store, &path, 0, |_, _| ()).await.unwrap();
    dump::Dump::check(&path, |_, _| ()).await.unwrap()
}

async fn an_interrupted_restore_is_refused_until_it_is_repeated(site: Site) {
    let store = site.open().await;
    let dump = two_wars_dumped_at(&site).await;
    let first_war_is_in = tokio::sync::Notify::new();
    tokio::select! {
        biased;
        () = first_war_is_in.notified() => {}
        _ = dump.restore(&*store, |_, _| first_war_is_in.notify_one()) => unreachable!(),
    }
    drop(store);
    assert!(site.is_refused().await);

    let store = site.open_to_restore().await;
    dump.restore(&*store, |_, _| ()).await.unwrap();
    drop(store);
    assert_eq!(site.open().await.scopes(None).await, Ok(vec![WAR, OTHER]));
}

async fn a_missing_store_beside_dumps_is_refused_until_it_is_restored(site: Site) {
    let dump = two_wars_dumped_at(&site).await;
    assert!(site.is_refused().await);
    assert!(site.is_refused().await, "the refusal made a store");
    drop(site.open_to_restore().await);
    assert!(site.is_refused().await, "nothing was restored yet");

    let store = site.open_to_restore().await;
    dump.restore(&*store, |_, _| ()).await.unwrap();
    drop(store);
    assert_eq!(site.open().await.scopes(None).await, Ok(vec![WAR, OTHER]));
}

async fn any_run_of_commits_reads_like_two_plain_maps(site: Site) {
    let (mut store, mut dice) = (site.open().await, Generator::seeded(1));
    let (mut records, mut log, mut seen) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    let value = |dice: &mut Generator| {
        noise(if dice.die(40) == 1 {
            40_000
        } else {
            dice.pick(400)
        })
    };
    for revision in 0..500 {
        // Mostly rising, as Discord's ids are.
        let id = revision + u64::from(dice.die(20));
        assert_eq!(store.has_committed(WAR, id).await, Ok(seen.contains(&id)));
        let id = (id..)
            .find(|id| !seen.contains(id))
            .filter(|_| dice.die(40) > 1);
        seen.extend(id);
        let mut change = commit(WAR, revision, &[]);
        change.interaction = id;
        for _ in 0..dice.pick(3) {
            let name = format!("army/{}", dice.die(12));
            let json = (dice.die(4) > 1).then(|| value(&mut dice));
            records.insert(name.clone(), json.clone());
            change.changes.push((name, json));
        }
        // New entries leave gaps, which the rewriting of an earlier number may fill.
        let earlier = dice.pick(2 * revision as usize + 1) as u64;
        for (number, chances) in [(earlier, 1), (2 * revision + 1, 5)] {
            if dice.die(6) <= chances {
                let mut entry = entry(number, &[dice.die(3), 3 + dice.die(30)]);
                entry.json = value(&mut dice);
                entry.before_images = (dice.die(3) > 1).then(|| value(&mut dice));
                let old = log
                    .remove(&number)
                    .and_then(|old: LogRecord| old.before_images);
                let before_images = entry.before_images.clone().or(old);
                log.insert(
                    number,
                    LogRecord {
                        before_images,
                        ..entry.clone()
                    },
                );
                change.log.push(entry);
            }
        }
        store.commit(change).await.unwrap();
        if dice.die(70) == 1 {
            drop(store);
            store = site.open().await;
        }

        let present = |(name, json): (&String, &Option<_>)| Some((name.clone(), json.clone()?));
        let expected = records.iter().filter_map(present).collect_vec();
        assert_eq!(store.load(WAR).await.unwrap().records, expected);
        let before = [earlier, u64::MAX][dice.pick(2)];
        let (limit, subject) = (dice.pick(30), (dice.die(3) > 1).then(|| dice.die(6)));
        let older = log.range(..before).rev().map(|(_, entry)| entry);
        let expected = older.clone().take(limit).cloned().collect_vec();
        assert_eq!(store.history(WAR, before, limit).await, Ok(expected));
        let about = older.filter(|entry| subject.is_none_or(|id| entry.subjects.contains(&id)));
        let expected = about
            .take(limit)
            .map(|entry| LogRecord {
                before_images: None,
                ..entry.clone()
            })
            .collect();
        assert_eq!(store.log(WAR, before, limit, subject).await, Ok(expected));
    }
    let all = whole(&*store, WAR).await.unwrap();
    assert_eq!(all.log, log.into_values().rev().collect_vec());
}

async fn a_blob_is_in_a_snapshot_but_in_no_load(site: Site) {
    let store = site.open().await;
    let keys = ["army/1", "blob/1", "blob/12", "map/0"];
    let record = |key: &str| (key.to_owned(), format!("\"{key}\""));
    // sled keeps the commit of an interaction pending, and merges any other.
    for (expected_revision, interaction) in [(0, Some(5)), (1, None)] {
        let changes = keys.map(record).map(|(key, json)| (key, Some(json)));
        let commit = Commit {
            scope: WAR,
            expected_revision,
            interaction,
            changes: changes.into(),
            log: Vec::new(),
            wake_at: None,
        };
        store.commit(commit).await.unwrap();
        let loaded = store.load(WAR).await.unwrap();
        assert_eq!(loaded.records, ["army/1", "map/0"].map(record));
        let blobs = store.blobs(WAR, vec!["blob/1".into(), "blob/2".into()]);
        assert_eq!(blobs.await, Ok([record("blob/1")].into()));
        let (snapshot, _) = store.snapshot(WAR).await.unwrap();
        assert_eq!(snapshot.records, keys.map(record));
    }
}
