//! The host's line to Discord. Uploads queue for it here, so that however slow it is, the first
//! response to an interaction never waits on it for long.

use std::time::{Duration, Instant};

use tokio::sync::{Mutex, watch};

/// Bytes a second at 0.5 Mbit/s, the slowest line that is planned for.
const SLOWEST: f64 = 62_500.0;
/// The largest request that may be a first response.
const SMALL: usize = 64 << 10;
/// The bytes that a lane may have under way before it has shown that it carries more.
const FIRST_WINDOW: usize = 32 << 10;

/// How long a transfer may take. It may have only a quarter of the line.
pub fn timeout_for(bytes: usize) -> Duration {
    Duration::from_secs(20) + at_slowest(bytes) * 4
}

fn at_slowest(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / SLOWEST)
}

/// Small requests have a lane of their own, so that no battle waits for a war's export.
#[derive(Default)]
pub struct Uplink {
    small: Lane,
    large: Lane,
}

impl Uplink {
    pub async fn enter(&self, size: usize) -> Transfer<'_> {
        let lane = if size <= SMALL {
            &self.small
        } else {
            &self.large
        };
        lane.enter(size).await
    }

    /// Whether more waits for the line than one small request.
    pub fn is_crowded(&self) -> bool {
        self.small.load.borrow().wanted + self.large.load.borrow().wanted > SMALL
    }

    pub fn carries_within(&self, size: usize, time: Duration) -> bool {
        let small = self.small.load.borrow().wanted + size;
        // The lanes share the line evenly.
        let beside = self.large.load.borrow().wanted.min(small);
        size <= SMALL && at_slowest(small + beside) <= time
    }
}

#[derive(Default)]
struct Lane {
    queue: Mutex<()>,
    load: watch::Sender<Load>,
}

/// In bytes. A lane that falls idle forgets its speed, as a home line's changes.
#[derive(Default)]
struct Load {
    /// Waiting or under way.
    wanted: usize,
    under_way: usize,
    carried: usize,
    busy_since: Option<Instant>,
}

impl Load {
    /// A lane takes on what it has been carrying in a second.
    fn has_room(&self) -> bool {
        let busy = self.busy_since.map(|since| since.elapsed().as_secs_f64());
        let speed = self.carried as f64 / busy.unwrap_or(1.0);
        self.under_way < FIRST_WINDOW.max(speed as usize)
    }
}

impl Lane {
    async fn enter(&self, size: usize) -> Transfer<'_> {
        self.load.send_modify(|load| {
            load.wanted += size;
            load.busy_since.get_or_insert_with(Instant::now);
        });
        let mut transfer = Transfer {
            lane: self,
            size,
            under_way: 0,
            carried: 0,
        };
        let _first = self.queue.lock().await;
        _ = self.load.subscribe().wait_for(Load::has_room).await;
        self.load.send_modify(|load| load.under_way += size);
        transfer.under_way = size;
        transfer
    }
}

/// One request's part of a lane's load.
pub struct Transfer<'a> {
    lane: &'a Lane,
    size: usize,
    under_way: usize,
    carried: usize,
}

impl Transfer<'_> {
    pub fn arrived(mut self) {
        self.carried = self.size;
    }
}

impl Drop for Transfer<'_> {
    fn drop(&mut self) {
        self.lane.load.send_modify(|load| {
            load.wanted -= self.size;
            load.under_way -= self.under_way;
            load.carried += self.carried;
            if load.wanted == 0 {
                *load = Load::default();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_large_upload_waits_for_another_and_a_small_one_does_not() {
        let uplink = Uplink::default();
        let export = uplink.enter(9_000_000).await;
        let mut map = pin!(uplink.enter(500_000));
        assert!(map.as_mut().now_or_never().is_none());
        assert!(uplink.enter(40_000).now_or_never().is_some());
        export.arrived();
        assert!(map.now_or_never().is_some());
    }

    #[tokio::test]
    async fn a_small_file_is_quick_only_on_a_clear_line() {
        let (uplink, time) = (Uplink::default(), Duration::from_secs(2));
        assert!(uplink.carries_within(60_000, time) && !uplink.carries_within(70_000, time));
        assert!(!uplink.carries_within(60_000, time / 4));
        let others = (uplink.enter(20_000).await, uplink.enter(60_000).await);
        assert!(!uplink.carries_within(60_000, time));
        drop(others);
        assert!(uplink.carries_within(60_000, time));
    }
}
