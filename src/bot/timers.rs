//! The loop that wakes wars: to ring their deadlines and to send their posts. The store knows when
//! each is due, so nothing is lost at a restart.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::call::Data;
use super::host::{Shards, metrics};
use super::outbox;

use tercio_app::{App, Failure};
use tercio_store::{Scope, StoreError};
use tercio_war::{Actor, War};

/// Wars that are attended at once, so that a restart after a long stop does not load them all.
const AT_ONCE: usize = 32;
const REST_AFTER_FAULT: Duration = Duration::from_secs(20);

pub async fn run(data: Arc<Data>, shards: Shards) -> Infallible {
    let slots = Arc::new(Semaphore::new(AT_ONCE));
    let (mut tasks, mut attended) = (JoinSet::new(), HashMap::new());
    let mut seconds = tokio::time::interval_at(next_second(), Duration::from_secs(1));
    seconds.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        let scopes = tokio::select! {
            _ = seconds.tick() => due(&data.app).await,
            scopes = data.app.wakeups.woken() => scopes,
        };
        while tasks.try_join_next().is_some() {}
        attended.retain(|_, task: &mut tokio::task::AbortHandle| !task.is_finished());
        let is_ours = |scope: &Scope| scope.is_war() && shards.serves(scope.guild);
        for scope in scopes.into_iter().filter(is_ours) {
            let task = || tasks.spawn(attend(data.clone(), slots.clone(), scope));
            attended.entry(scope).or_insert_with(task);
        }
    }
}

/// The store keeps whole seconds, so the loop looks just after each begins.
fn next_second() -> tokio::time::Instant {
    let gone = Timestamp::now().subsec_millisecond().unsigned_abs();
    tokio::time::Instant::now() + Duration::from_millis((1005 - gone).into())
}

async fn due(app: &App) -> Vec<Scope> {
    let due = app.store.due(Timestamp::now().as_second()).await;
    due.inspect_err(|error| tracing::warn!(%error, "the timers could not be read"))
        .unwrap_or_default()
}

async fn attend(data: Arc<Data>, slots: Arc<Semaphore>, scope: Scope) {
    loop {
        match work(&data, &slots, scope).await {
            Ok(true) => {}
            // In a conflict, another process has done it.
            Ok(false) | Err(Failure::Store(StoreError::Conflict)) => return,
            Err(error) => {
                tracing::error!(
                    %scope.guild, scope.war,
                    error = format!("{error:#}"),
                    "a timer failed"
                );
                return tokio::time::sleep(REST_AFTER_FAULT).await;
            }
        }
    }
}

#[derive(PartialEq)]
enum Due {
    Outbox,
    Ring,
}

fn next_due(war: &War) -> Option<Due> {
    let now = Timestamp::now();
    if war.is_turn_complete() {
        Some(Due::Ring)
    } else if war.due_job(now).is_some() {
        // Posts come before the clocks, so that a reminder is never sent after its deadline.
        Some(Due::Outbox)
    } else {
        war.next_alarm()
            .filter(|alarm| *alarm <= now)
            .and(Some(Due::Ring))
    }
}

/// Does one thing that is due, if there is any.
async fn work(data: &Arc<Data>, slots: &Semaphore, scope: Scope) -> Result<bool, Failure> {
    let app = &data.app;
    let slot = slots.acquire().await;
    let _working = app.working().await;
    let held = app.wars.hold(scope).await?;
    metrics::note_outbox(&held);
    let due = next_due(&held);
    drop(held);
    match due {
        None => return Ok(false),
        Some(Due::Outbox) => outbox::run_job(data, scope).await?,
        Some(Due::Ring) => {
            // One server's wars could otherwise take every slot while they wait for threads.
            drop(slot);
            let held = app.hold_war(scope, None, |_| true).await?;
            if next_due(&held) == Some(Due::Ring) {
                let ring = Box::new(data.handlers.ring);
                let played = data.clone().step(held, Actor::timer(), ring).await?;
                played.commit(&data.app, None, |_| Vec::new()).await?;
            }
        }
    }
    Ok(true)
}
