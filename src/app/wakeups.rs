//! The wars that need the timers now.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use tokio::sync::Notify;

use tercio_store::Scope;

/// Lets a command have its war attended now, and not at the loop's next look at the store.
#[derive(Default)]
pub struct Wakeups {
    woken: Mutex<BTreeSet<Scope>>,
    bell: Notify,
}

impl Wakeups {
    pub fn wake(&self, scope: Scope) {
        let mut woken = self.woken.lock().unwrap_or_else(PoisonError::into_inner);
        woken.insert(scope);
        self.bell.notify_one();
    }

    pub async fn woken(&self) -> Vec<Scope> {
        self.bell.notified().await;
        let mut woken = self.woken.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *woken).into_iter().collect()
    }
}
