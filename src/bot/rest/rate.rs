//! Discord's rate limits: one for the bot as a whole, and one for each route.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use reqwest::Method;
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

use super::{RestError, RestResult};

/// Discord allows 50. The rest is a margin.
const REQUESTS_A_SECOND: f64 = 48.0;

/// When a route opens again.
type Reopening = Arc<tokio::sync::Mutex<Instant>>;

pub struct RateLimits {
    turns: Arc<Semaphore>,
    paused_until: Mutex<Instant>,
    /// Only those that are in use or closed.
    routes: Mutex<HashMap<String, Reopening>>,
}

impl RateLimits {
    pub fn new(share: f64) -> Self {
        let turns = (REQUESTS_A_SECOND * share) as usize;
        Self {
            turns: Arc::new(Semaphore::new(turns.max(1))),
            paused_until: Mutex::new(Instant::now()),
            routes: Mutex::default(),
        }
    }

    /// A route takes one request at a time, as only an answer tells whether it has room for more.
    pub async fn route(&self, method: &Method, path: &str) -> RestResult<RouteTurn> {
        self.require_unpaused()?;
        // All the messages of a channel are one route.
        let name = format!("{method} {}", path.split(['/', '?']).take(3).format("/"));
        let reopening = {
            let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
            let now = Instant::now();
            routes.retain(|_, route| Arc::get_mut(route).is_none_or(|at| *at.get_mut() > now));
            let open = || Arc::new(now.into());
            routes.entry(name).or_insert_with(open).clone()
        };
        let route = RouteTurn(reopening.lock_owned().await);
        require_past(*route.0)?;
        Ok(route)
    }

    /// Waits until the bot as a whole may make a request.
    pub async fn turn(&self) -> Turn {
        Turn(self.turns.clone().acquire_owned().await.ok())
    }

    pub fn pause_for(&self, wait: Duration) {
        let mut until = (self.paused_until.lock()).unwrap_or_else(PoisonError::into_inner);
        *until = (Instant::now() + wait).max(*until);
    }

    pub fn require_unpaused(&self) -> RestResult {
        require_past(*(self.paused_until.lock()).unwrap_or_else(PoisonError::into_inner))
    }
}

fn require_past(moment: Instant) -> RestResult {
    match moment.saturating_duration_since(Instant::now()) {
        Duration::ZERO => Ok(()),
        wait => Err(RestError::Busy(wait)),
    }
}

pub struct RouteTurn(OwnedMutexGuard<Instant>);

impl RouteTurn {
    pub fn close_for(&mut self, wait: Duration) {
        *self.0 = Instant::now() + wait;
    }
}

/// A turn comes free a second after its answer. Discord counts requests as they arrive, so with
/// turns that were timed from the sending, a stall on the line could put too many in one second.
pub struct Turn(Option<OwnedSemaphorePermit>);

impl Drop for Turn {
    fn drop(&mut self) {
        let permit = self.0.take();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            drop(permit);
        });
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_process_takes_only_its_share_of_a_second() {
        for (share, most) in [(1.0, 48), (0.25, 12), (0.001, 1)] {
            let limits = RateLimits::new(share);
            let at_once = std::iter::from_fn(|| limits.turn().now_or_never());
            assert_eq!(at_once.count(), most);
            limits.turn().await;
        }
    }
}
