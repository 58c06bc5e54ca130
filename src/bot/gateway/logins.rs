//! Discord's limits on logins: one in five seconds, and 1,000 a day, at which it resets the token.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::socket::{Disconnect, Remedy};
use crate::rest::{REJECTED_TOKEN, RestClient, RestError};

/// Half a second over the limit, as handshakes differ in length.
const BETWEEN_LOGINS: Duration = Duration::from_millis(5500);
/// Never used, as other processes may be logging in at the same moment.
const MARGIN: u32 = 5;
/// One login is kept back for each such span until the count is reset, so that a crash loop cannot
/// lock the bot out for the rest of the day.
const RATION: Duration = Duration::from_secs(15 * 60);

/// The answer to `GET /gateway/bot`.
#[derive(Deserialize)]
pub struct GatewayAdvice {
    pub url: String,
    pub shards: u32,
    session_start_limit: Allowance,
}

#[derive(Deserialize)]
struct Allowance {
    remaining: u32,
    /// In milliseconds.
    reset_after: u64,
}

impl Allowance {
    fn wait(&self) -> Duration {
        let spare = self.remaining.saturating_sub(MARGIN);
        Duration::from_millis(self.reset_after).saturating_sub(RATION * spare)
    }
}

pub struct Logins {
    rest: Arc<RestClient>,
    next_turn: Mutex<Instant>,
}

impl Logins {
    pub fn new(rest: Arc<RestClient>) -> Self {
        Self {
            rest,
            next_turn: Mutex::new(Instant::now()),
        }
    }

    /// When a shard may next log in, and how much of its wait is for other shards.
    pub fn take_turn(&self) -> (Instant, Duration) {
        let mut next = (self.next_turn.lock()).unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let turn = now.max(*next);
        *next = turn + BETWEEN_LOGINS;
        (turn, (turn - now).saturating_sub(BETWEEN_LOGINS))
    }

    /// Asks Discord, whose count covers every process and every restart.
    pub async fn check(&self) -> Result<(), Disconnect> {
        let asked = self.rest.get("gateway/bot").await;
        let advice: GatewayAdvice = asked.map_err(|error| match error {
            RestError::TokenRejected => Disconnect::new(Remedy::Exit, REJECTED_TOKEN),
            _ => Disconnect::new(
                Remedy::LogIn,
                format!("the count of logins could not be read: {error}"),
            ),
        })?;
        let allowance = advice.session_start_limit;
        if allowance.wait().is_zero() {
            return Ok(());
        }
        let (left, minutes) = (allowance.remaining, allowance.wait().as_secs() / 60 + 1);
        let cause = format!(
            "only {left} of today's logins are left, and Discord resets the token when they run \
             out. Find out what keeps restarting the bot, and start it again in {minutes} min"
        );
        Err(Disconnect::new(Remedy::Exit, cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_crashes_neither_uses_up_the_logins_nor_locks_the_bot_out() {
        let (mut remaining, mut longest_wait) = (1000, Duration::ZERO);
        for seconds_left in (1..=86_400).rev() {
            let allowance = Allowance {
                remaining,
                reset_after: seconds_left * 1000,
            };
            remaining -= u32::from(allowance.wait().is_zero());
            longest_wait = longest_wait.max(allowance.wait());
        }
        assert_eq!(remaining, MARGIN);
        assert!(longest_wait <= RATION, "{longest_wait:?}");
    }
}
