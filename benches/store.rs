//! The sled store under a small war and under one with 50,000 log entries.

use std::time::{Duration, Instant};

use criterion::Criterion;
use tercio::store::{self, Commit, LogRecord, Scope, Store};
use tokio::runtime::Runtime;

const WAR: Scope = Scope { guild: 1, war: 1 };
/// The subject of twenty entries, spread through the log.
const RARE: u32 = 0;

fn step(revision: u64, log: Vec<LogRecord>) -> Commit {
    Commit {
        scope: WAR,
        expected_revision: revision,
        interaction: Some(revision),
        changes: vec![(format!("army/{}", revision % 20), Some("a".repeat(700)))],
        log,
        wake_at: Some(i64::MAX),
    }
}

fn entry(number: u64, of: u64) -> LogRecord {
    let subject = if number.is_multiple_of(of / 20) {
        RARE
    } else {
        1
    };
    LogRecord {
        number,
        subjects: vec![subject],
        json: "e".repeat(1500),
    }
}

/// The mean time of each operation.
fn measure(
    criterion: &mut Criterion,
    runtime: &Runtime,
    store: &dyn Store,
    entries: u64,
) -> Vec<(&'static str, Duration)> {
    let log = (1..=entries).map(|number| entry(number, entries)).collect();
    runtime.block_on(store.commit(step(0, log))).unwrap();
    let (mut group, mut means) = (
        criterion.benchmark_group(format!("{entries} entries")),
        Vec::new(),
    );
    let mut time = |name, work: &mut dyn FnMut()| {
        let (mut spent, mut runs) = (Duration::ZERO, 0);
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let start = Instant::now();
                work();
                (spent, runs) = (spent + start.elapsed(), runs + 1);
            })
        });
        means.push((name, spent / runs.max(1)));
    };
    let page = |subject| {
        drop(
            runtime
                .block_on(store.log(WAR, u64::MAX, 20, subject))
                .unwrap(),
        )
    };
    time("log page", &mut || page(None));
    time("log page by subject", &mut || page(Some(RARE)));
    time("due", &mut || drop(runtime.block_on(store.due(0)).unwrap()));
    let mut revision = 0;
    time("commit", &mut || {
        revision += 1;
        let change = step(revision, vec![entry(entries + revision, entries)]);
        runtime.block_on(store.commit(change)).unwrap();
    });
    means
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let runtime = Runtime::new().unwrap();
    let [small, large] = [500, 50_000].map(|entries| {
        let folder = tempfile::tempdir().unwrap();
        let store = runtime.block_on(store::open(folder.path(), None)).unwrap();
        measure(&mut criterion, &runtime, &*store, entries)
    });
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!(
            "{name}, large over small: {:.2}",
            large.div_duration_f64(small)
        );
    }
}
