//! What all commands share: the store, the wars in play, the dice and the threads for heavy work.

mod archive;
mod background;
mod cache;
mod catch_up;
pub mod dumps;
mod failure;
mod founding;
mod honour;
mod last_cards;
mod last_rolls;
mod log;
pub mod metrics;
mod pictures;
mod privacy;
#[cfg(test)]
mod queue_tests;
mod undo;
mod wakeups;
mod workers;

use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use tokio::sync::{RwLock, RwLockReadGuard};

pub use archive::{CheckedImport, DeletableWar, ImportedCampaign};
pub use background::in_background;
pub use cache::{Held, ScopeCache};
pub use catch_up::{CaughtUp, within_command};
pub use failure::Failure;
pub use founding::Founding;
pub use pictures::{Pictures, try_to_read_pictures};
pub use wakeups::Wakeups;
pub use workers::{OutputRoom, Worker, WorkerPool};

use tercio_dice::Generator;
use tercio_ids::{PictureId, UserId};
use tercio_store::table::{RecordChange, Tables};
use tercio_store::{LogRecord, Scope, Store, Transaction};
use tercio_war::{Actor, ImportedLog, Personal, Server, Step, War};

/// The bytes of records that each cache keeps: of wars, of servers and of users. Decoded, they take
/// up to four times as much, and the largest import must fit beside them in 512 MB.
const CACHED_BYTES: usize = 40 << 20;

/// What a step gives back, as far as the log must know it.
pub trait StepOutput {
    fn is_secret(&self) -> bool;

    /// The title and text of its entry in the log.
    fn take_log_entry(&mut self) -> (String, String);
}

pub struct App {
    pub store: Arc<dyn Store>,
    pub wars: ScopeCache<War>,
    pub servers: ScopeCache<Server>,
    pub people: ScopeCache<Personal>,
    pub workers: WorkerPool,
    pub wakeups: Wakeups,
    pub last_rolls: last_rolls::LastRolls,
    unstored_cards: last_cards::UnstoredCards,
    dice: Mutex<Generator>,
    /// Every command under way holds it for reading.
    busy: RwLock<()>,
}

/// An action that has changed a war in memory, and is yet to be committed.
pub struct Played<T> {
    held: Held<War>,
    outcome: T,
    changes: Vec<RecordChange>,
    log: Vec<LogRecord>,
    imported_log: ImportedLog,
    /// The war's waking time before the action.
    was_due: Option<i64>,
}

impl App {
    pub fn new(store: Arc<dyn Store>, seed: Option<u64>) -> Arc<Self> {
        Arc::new(Self {
            wars: ScopeCache::new(store.clone(), CACHED_BYTES),
            servers: ScopeCache::new(store.clone(), CACHED_BYTES),
            people: ScopeCache::new(store.clone(), CACHED_BYTES),
            store,
            workers: WorkerPool::default(),
            wakeups: Wakeups::default(),
            last_rolls: last_rolls::LastRolls::default(),
            unstored_cards: last_cards::UnstoredCards::default(),
            dice: Mutex::new(seed.map_or_else(Generator::from_os, Generator::seeded)),
            busy: RwLock::new(()),
        })
    }

    /// Dice for one command.
    pub fn dice(&self) -> Generator {
        self.dice
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .fork()
    }

    pub async fn working(&self) -> RwLockReadGuard<'_, ()> {
        self.busy.read().await
    }

    /// Waits for the commands under way.
    pub async fn idle(&self) {
        drop(self.busy.write().await);
    }

    /// Waits for a turn at a war, for [`Held::run`]. A large war comes with a thread, and so does a
    /// small one if the work `is_heavy`. The caller must hold no scope.
    pub async fn hold_war(
        &self,
        scope: Scope,
        user: Option<UserId>,
        is_heavy: impl FnOnce(&War) -> bool,
    ) -> Result<Held<War>, Failure> {
        let held = self.wars.hold(scope).await?;
        if !held.is_large() && !is_heavy(&held) {
            return Ok(held);
        }
        drop(held);
        let worker = self.workers.for_step(scope, user).await;
        let mut held = self.wars.hold(scope).await?;
        held.worker = Some(worker);
        Ok(held)
    }

    /// Takes one step in a war. A refusal leaves it as it was.
    pub fn play<T: StepOutput>(
        &self,
        mut held: Held<War>,
        actor: &Actor,
        action: impl FnOnce(&mut Step) -> tercio_war::Result<T>,
    ) -> Result<Played<T>, Failure> {
        let (mut dice, was_due) = (self.dice(), held.wake_at());
        let mut step = Step::new(held.edit(), actor, &mut dice, Timestamp::now());
        step.begin();
        match action(&mut step) {
            Ok(mut outcome) => {
                let imported_log = std::mem::take(&mut step.imported_log);
                let (changes, log) = step.finish(outcome.is_secret(), || outcome.take_log_entry());
                if held.due_job(Timestamp::now()).is_some() || held.is_turn_complete() {
                    // The timers wait for their turn at the war, and so for the commit.
                    self.wakeups.wake(held.scope());
                }
                Ok(Played {
                    held,
                    outcome,
                    changes,
                    log,
                    imported_log,
                    was_due,
                })
            }
            Err(refusal) => {
                held.edit().roll_back();
                held.settle();
                Err(refusal.into())
            }
        }
    }
}

impl<T> Played<T> {
    /// As the step has left it.
    pub fn war(&self) -> &War {
        &self.held
    }

    /// Gives up the outcome only once the change is durable. The same request reads the pictures
    /// that the outcome `shows`.
    pub async fn commit(
        self,
        app: &App,
        interaction: Option<u64>,
        shows: impl FnOnce(&T) -> Vec<PictureId>,
    ) -> Result<(T, Pictures), Failure> {
        let (mut held, shown) = (self.held, shows(&self.outcome));
        let mut log = held.write_ahead(self.imported_log, self.was_due).await?;
        log.extend(self.log);
        let Some(commit) = held.prepare(interaction, self.changes, log) else {
            held.settle();
            return Ok((self.outcome, Pictures::default()));
        };
        let mut server = match held.listing.take() {
            Some(listing) => Some(app.list(held.scope(), listing).await?),
            None => None,
        };
        let transaction = Transaction {
            blobs: pictures::keys(&shown),
            ..commit.into()
        };
        let blobs = held.write(transaction, server.as_mut()).await?;
        held.settle();
        drop((held, server));
        let pictures = pictures::decode(shown, blobs).await;
        Ok((self.outcome, pictures::or_none(pictures)))
    }
}
