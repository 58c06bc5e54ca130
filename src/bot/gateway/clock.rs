//! Discord's time, by which an interaction's age is told. The host's own date may be far off, so
//! only the passing of its time is used.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serenity::all::InteractionId;

/// The host's clock may gain one part in this many.
const DRIFT: u32 = 5000;
const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;

/// serenity's own reading of an id drops the milliseconds.
pub fn created_at(id: InteractionId) -> Timestamp {
    Timestamp::from_millisecond((id.get() >> 22) as i64 + DISCORD_EPOCH_MS)
        .expect("42 bits of milliseconds end in the year 2154")
}

/// The latest time that Discord is known to have reached, and when that was learnt. It errs on the
/// early side, so nothing seems older than it is.
#[derive(Default)]
pub struct DiscordClock(Mutex<Option<(Timestamp, Instant)>>);

impl DiscordClock {
    /// Learns from a time that Discord has stamped on something, and tells how long ago that was.
    pub fn observe(&self, stamped: Timestamp) -> Duration {
        self.observe_at(stamped, Instant::now())
    }

    /// When an interaction's three seconds began.
    pub fn start_of(&self, id: InteractionId) -> Instant {
        let now = Instant::now();
        now.checked_sub(self.observe_at(created_at(id), now))
            .unwrap_or(now)
    }

    fn observe_at(&self, stamped: Timestamp, now: Instant) -> Duration {
        let mut known = self.known();
        let age = known.and_then(|(time, learnt)| {
            let passed = now - learnt;
            let ahead = time.as_millisecond() - stamped.as_millisecond();
            u64::try_from(ahead + (passed - passed / DRIFT).as_millis() as i64).ok()
        });
        if age.is_none() {
            *known = Some((stamped, now));
        }
        Duration::from_millis(age.unwrap_or(0))
    }

    /// For when Discord has shown the clock to be ahead.
    pub fn set_back(&self, to: Timestamp) {
        *self.known() = Some((to, Instant::now()));
    }

    fn known(&self) -> MutexGuard<'_, Option<(Timestamp, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn age_is_told_by_discords_stamps_whatever_the_hosts_date() {
        let (clock, start) = (DiscordClock::default(), Instant::now());
        let age = |stamped, arrived| {
            let stamped = Timestamp::from_second(stamped).unwrap();
            let age = clock.observe_at(stamped, start + Duration::from_secs(arrived));
            age.as_secs_f64().round()
        };
        assert_eq!(age(1000, 0), 0.0);
        assert_eq!(age(1005, 25), 20.0);
        assert_eq!(age(1026, 26), 0.0);
        // A quiet day, over which the host's clock has gained ten seconds.
        assert_eq!(age(1026 + 86_400, 36 + 86_400), 0.0);
        assert_eq!(age(1026 + 86_400, 40 + 86_400), 4.0);
    }
}
