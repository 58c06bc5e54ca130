//! Keeps a scope's log still while a snapshot reads it page by page.
//!
//! sled has no snapshots of its own. Most commits only add to the log, and those need not wait.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedRwLockReadGuard, RwLock};

use super::batch::KeyChange;
use crate::Scope;

/// The open snapshots of one scope.
#[derive(Default)]
pub struct OpenSnapshots {
    /// The highest entry that any of them holds.
    newest_entry: u64,
    /// Each holds it for reading.
    open: Arc<RwLock<()>>,
}

/// Held by a change until it is written, and by a snapshot while it reads its first page.
pub type ScopeGuard = OwnedMutexGuard<OpenSnapshots>;

/// While it lives, the entries of its snapshot stay as they are.
pub struct LogGuard {
    _scope: Arc<Mutex<OpenSnapshots>>,
    _open: OwnedRwLockReadGuard<()>,
}

impl LogGuard {
    pub async fn new(mut scope: ScopeGuard, newest_entry: u64) -> Self {
        scope.newest_entry = scope.newest_entry.max(newest_entry);
        Self {
            _open: scope.open.clone().read_owned().await,
            _scope: ScopeGuard::mutex(&scope).clone(),
        }
    }
}

#[derive(Default)]
pub struct ScopeLocks(std::sync::Mutex<HashMap<Scope, Weak<Mutex<OpenSnapshots>>>>);

impl ScopeLocks {
    pub async fn lock(&self, scope: Scope) -> ScopeGuard {
        let lock = {
            let mut locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks
                .get(&scope)
                .and_then(Weak::upgrade)
                .unwrap_or_default();
            locks.insert(scope, Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }

    /// Also waits for the snapshots that the change would disturb.
    pub async fn lock_for(&self, change: &KeyChange) -> Vec<ScopeGuard> {
        let mut guards = Vec::with_capacity(2);
        for scope in change.scopes() {
            let guard = self.lock(scope).await;
            if !change.spares(guard.newest_entry) {
                drop(guard.open.write().await);
            }
            guards.push(guard);
        }
        guards
    }
}
