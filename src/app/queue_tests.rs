//! The pool's order and the cache's bound. No test waits: a job either has its thread or does not.

use std::pin::pin;
use std::sync::Arc;

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tempfile::TempDir;

use super::{App, ScopeCache, StepOutput, WorkerPool};
use tercio_ids::{ChannelId, GuildId, PieceId, UserId};
use tercio_store::{Scope, Store};
use tercio_war::{Actor, Settings, Step, War};

const ANN: UserId = UserId(1);

/// Polls once, without tokio's budget for a task, which could put off a job that may run.
fn at_once<T>(job: impl Future<Output = T>) -> Option<T> {
    tokio::task::unconstrained(job).now_or_never()
}

/// The order in which pictures get a thread, when all are asked for while no thread is free.
fn order_of_pictures(asked: &[(u64, u64)]) -> Vec<(u64, u64)> {
    let pool = &WorkerPool::for_cores(2);
    let take = |guild| at_once(pool.for_picture(Some(GuildId(guild)), UserId(guild))).unwrap();
    let (busy, _busy_throughout) = (take(1001), take(1002));
    let job = |&(guild, user)| async move {
        let worker = pool
            .for_picture(Some(GuildId(guild)), UserId(user))
            .await
            .unwrap();
        ((guild, user), worker)
    };
    let mut waiting: FuturesUnordered<_> = asked.iter().map(job).collect();
    assert!(at_once(waiting.next()).is_none());
    drop(busy);
    let mut next = || (0..10).find_map(|_| at_once(waiting.next())).unwrap();
    asked.iter().map(|_| next().unwrap().0).collect()
}

#[test]
fn servers_take_turns_and_then_their_users_do() {
    let asked = [(1, 1), (1, 1), (1, 1), (1, 2), (1, 3), (2, 4), (2, 4)];
    let served = [(1, 1), (2, 4), (1, 2), (2, 4), (1, 3), (1, 1), (1, 1)];
    assert_eq!(order_of_pictures(&asked), served);
}

#[test]
fn no_war_or_server_takes_every_thread() {
    for cores in [1, 2, 4, 64] {
        let pool = WorkerPool::for_cores(cores);
        let step = |guild, war, user| {
            at_once(pool.for_step(Scope::war(GuildId(guild), war), Some(UserId(user))))
        };
        let in_one_war: Vec<_> = (0..50).filter_map(|user| step(1, 1, user)).collect();
        let in_its_server: Vec<_> = (2..50).filter_map(|war| step(1, war, 1)).collect();
        assert!(in_one_war.len() == 1 && !in_its_server.is_empty());
        assert!(step(2, 1, 1).is_some());

        let picture = |guild, user| at_once(pool.for_picture(Some(GuildId(guild)), UserId(user)));
        let _running: Vec<_> = (0..50).filter_map(|user| picture(1, user)).collect();
        assert!(picture(2, 99).is_some());
    }
}

#[test]
fn a_step_does_not_wait_for_pictures() {
    let pool = WorkerPool::for_cores(2);
    let picture = |id| at_once(pool.for_picture(Some(GuildId(id)), UserId(id)));
    let running: Vec<_> = (1..50).filter_map(picture).collect();
    assert_eq!(running.len(), 2);
    assert!(at_once(pool.for_step(Scope::war(GuildId(1), 1), Some(ANN))).is_some());
}

#[test]
fn unsent_pictures_hold_up_the_next() {
    let pool = WorkerPool::for_cores(2);
    let draw = |id| {
        Some(
            at_once(pool.for_picture(Some(GuildId(id)), UserId(id)))?
                .unwrap()
                .1,
        )
    };
    let mut unsent: Vec<_> = (1..50).filter_map(draw).collect();
    assert_eq!(unsent.len(), 8);
    unsent.pop();
    assert!(draw(1).is_some());
}

#[test]
fn a_users_eleventh_picture_is_refused() {
    let pool = WorkerPool::for_cores(2);
    let picture = || Box::pin(pool.for_picture(None, ANN));
    let _running = at_once(picture()).unwrap();
    let mut waiting: Vec<_> = (1..10).map(|_| picture()).collect();
    assert!(waiting.iter_mut().all(|job| at_once(job).is_none()));
    assert!(at_once(picture()).unwrap().is_err());
}

struct Untold;

impl StepOutput for Untold {
    fn is_secret(&self) -> bool {
        false
    }

    fn take_log_entry(&mut self) -> (String, String) {
        Default::default()
    }
}

async fn empty_store() -> (TempDir, Arc<dyn Store>) {
    let folder = TempDir::new().unwrap();
    let store = tercio_store::open(folder.path(), None).await.unwrap();
    (folder, store)
}

async fn resize(wars: &ScopeCache<War>, scope: Scope, bytes: usize) {
    let mut held = wars.hold(scope).await.unwrap();
    held.edit().bygones.insert(PieceId(1), "x".repeat(bytes));
    held.commit(None).await.unwrap();
}

#[tokio::test]
async fn a_war_is_free_while_its_step_waits_for_a_thread() {
    let (_folder, store) = empty_store().await;
    let (app, scope) = (App::new(store, None), Scope::war(GuildId(1), 1));
    resize(&app.wars, scope, 1).await;
    let step = |guild| at_once(app.workers.for_step(Scope::war(GuildId(guild), 1), None));
    let running: Vec<_> = (2..50).filter_map(step).collect();

    let mut heavy = pin!(app.hold_war(scope, Some(ANN), |_| true));
    assert!(at_once(&mut heavy).is_none());
    assert!(at_once(app.hold_war(scope, Some(ANN), |_| false)).is_some());
    drop(running);
    assert!(at_once(heavy).is_some());
}

#[tokio::test]
async fn a_server_is_free_while_its_new_war_waits_for_a_thread_and_begins() {
    let (_folder, store) = empty_store().await;
    let (app, server) = (App::new(store, None), Scope::server(GuildId(1)));
    drop(app.servers.hold(server).await.unwrap());
    let is_free = || at_once(app.servers.hold(server)).is_some();
    let step = |guild| at_once(app.workers.for_step(Scope::war(GuildId(guild), 1), None));
    let running: Vec<_> = (2..50).filter_map(step).collect();

    let mut waiting = pin!(app.wait_to_found(GuildId(1), ANN));
    assert!(at_once(&mut waiting).is_none() && is_free());
    drop(running);
    let held = app.found(waiting.await, "Flanders".into(), ChannelId(5), None);
    let held = held.await.unwrap();
    assert!(is_free() && at_once(app.wait_to_found(GuildId(1), UserId(2))).is_none());
    let begin = |step: &mut Step| {
        step.start_campaign("Flanders".into(), true, &Settings::default());
        Ok(Untold)
    };
    let played = app.play(held, &Actor::timer(), begin).unwrap();
    played.commit(&app, None, |_| Vec::new()).await.unwrap();
    assert_eq!(
        app.servers.hold(server).await.unwrap().war_in(ChannelId(5)),
        2
    );
}

#[tokio::test]
async fn only_a_large_war_leaves_the_answering_thread() {
    let (_folder, store) = empty_store().await;
    let (app, scope) = (App::new(store, None), Scope::war(GuildId(1), 1));
    for (bytes, stays) in [(1_000, true), (300_000, false), (1_000, true)] {
        resize(&app.wars, scope, bytes).await;
        for is_loaded_afresh in [false, true] {
            if is_loaded_afresh {
                drop(app.wars.withdraw(scope).await);
            }
            let held = app.hold_war(scope, Some(ANN), |_| false).await.unwrap();
            let thread = held.run(|_| std::thread::current().id()).await.unwrap();
            assert_eq!(thread == std::thread::current().id(), stays);
        }
    }
}

#[tokio::test]
async fn the_cache_keeps_as_many_wars_as_its_bytes_allow() {
    let (_folder, store) = empty_store().await;
    let scopes = || (1..=12).map(|war| Scope::war(GuildId(1), war));
    let cache = || ScopeCache::<War>::new(store.clone(), 4_000_000);
    let kept = |wars: &ScopeCache<War>| scopes().filter(|scope| wars.has(*scope)).count();
    for (bytes, expected) in [(1_000, 12), (900_000, 4)] {
        let (written, loaded) = (cache(), cache());
        for scope in scopes() {
            resize(&written, scope, bytes).await;
            drop(loaded.hold(scope).await.unwrap());
        }
        assert_eq!([kept(&written), kept(&loaded)], [expected; 2]);
    }
}

#[tokio::test]
async fn a_held_war_stays_though_it_outweighs_the_cache() {
    let (_folder, store) = empty_store().await;
    let (wars, huge) = (ScopeCache::new(store, 1_000_000), Scope::war(GuildId(1), 1));
    resize(&wars, huge, 2_000_000).await;
    let held = wars.hold(huge).await.unwrap();
    for war in 2..10 {
        resize(&wars, Scope::war(GuildId(1), war), 400_000).await;
    }
    assert!(wars.has(huge));
    drop(held);
    for war in 2..10 {
        resize(&wars, Scope::war(GuildId(1), war), 500_000).await;
    }
    assert!(!wars.has(huge));
}
