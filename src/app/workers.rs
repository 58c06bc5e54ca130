//! Threads for heavy work, shared fairly between servers and then between users.
//!
//! A job passes a row of first-come queues: its user's, its war's, its server's and the pool's.
//! Each lets only a few jobs on to the next, so a crowd in one queue is a short line in the next.
//! Steps have threads of their own, and never wait for a picture.
//!
//! Whoever holds a scope must not wait here, as those with a thread may be waiting for that scope.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::failure::Failure;
use tercio_ids::{GuildId, UserId};
use tercio_store::Scope;

/// Pictures, forecasts and files that one user can have running or waiting.
const MAX_QUEUED: usize = 10;
/// For each thread, how many pictures and files may be in memory: being made or being sent.
const OUTPUTS_PER_THREAD: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Queue {
    /// One user's steps in a war, or with `None`, its timers'.
    UserSteps(Scope, Option<UserId>),
    WarSteps(Scope),
    ServerSteps(GuildId),
    Steps,
    UserPictures(UserId),
    ServerPictures(GuildId),
    Outputs,
    Pictures,
}

pub struct WorkerPool {
    step_threads: usize,
    picture_threads: usize,
    /// A queue lasts while a job waits in it or has passed it.
    queues: Mutex<HashMap<Queue, Weak<Semaphore>>>,
}

/// The right to one thread, until this and its clones are dropped.
#[derive(Clone)]
pub struct Worker {
    _places: Arc<[OwnedSemaphorePermit]>,
}

/// Room in memory for what a job makes, to be kept until that has been sent.
pub struct OutputRoom {
    _place: OwnedSemaphorePermit,
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self::for_cores(std::thread::available_parallelism().map_or(1, NonZero::get))
    }
}

impl WorkerPool {
    /// The least counts leave a thread over when one war or one server takes all that it may.
    /// The greatest bound the memory of the jobs that run.
    pub(super) fn for_cores(cores: usize) -> Self {
        Self {
            step_threads: cores.clamp(3, 8),
            picture_threads: (cores / 2).clamp(2, 4),
            queues: Mutex::default(),
        }
    }

    pub fn threads(&self) -> usize {
        self.step_threads + self.picture_threads
    }

    /// Waits for a thread on which to work with a war.
    pub(super) async fn for_step(&self, war: Scope, user: Option<UserId>) -> Worker {
        let places = [
            self.pass(Queue::UserSteps(war, user)).await,
            self.pass(Queue::WarSteps(war)).await,
            self.pass(Queue::ServerSteps(war.guild)).await,
            self.pass(Queue::Steps).await,
        ];
        Worker {
            _places: places.into(),
        }
    }

    /// Waits for a thread for a picture, a forecast, odds or a file.
    pub async fn for_picture(
        &self,
        guild: Option<GuildId>,
        user: UserId,
    ) -> Result<(Worker, OutputRoom), Failure> {
        if Arc::strong_count(&self.queue(Queue::UserPictures(user))) > MAX_QUEUED {
            return Err(Failure::refused(format!(
                "You have {MAX_QUEUED} heavy commands waiting. Let them finish first."
            )));
        }
        let of_user = self.pass(Queue::UserPictures(user)).await;
        // A user's direct messages count as a server.
        let of_server = self
            .pass(Queue::ServerPictures(guild.unwrap_or(GuildId(user.0))))
            .await;
        let room = self.pass(Queue::Outputs).await;
        let places = [of_user, of_server, self.pass(Queue::Pictures).await];
        Ok((
            Worker {
                _places: places.into(),
            },
            OutputRoom { _place: room },
        ))
    }

    async fn pass(&self, queue: Queue) -> OwnedSemaphorePermit {
        let place = self.queue(queue).acquire_owned().await;
        place.expect("no queue is ever closed")
    }

    fn queue(&self, queue: Queue) -> Arc<Semaphore> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(open) = queues.get(&queue).and_then(Weak::upgrade) {
            return open;
        }
        queues.retain(|_, queue| queue.strong_count() > 0);
        let opened = Arc::new(Semaphore::new(match queue {
            Queue::UserSteps(..) | Queue::WarSteps(_) | Queue::UserPictures(_) => 1,
            Queue::ServerSteps(_) => self.step_threads - 1,
            Queue::Steps => self.step_threads,
            Queue::ServerPictures(_) => self.picture_threads - 1,
            Queue::Outputs => self.picture_threads * OUTPUTS_PER_THREAD,
            Queue::Pictures => self.picture_threads,
        }));
        queues.insert(queue, Arc::downgrade(&opened));
        opened
    }
}

impl Worker {
    pub async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        off_thread(move || {
            let _worker = self;
            job()
        })
        .await
    }
}

pub(super) async fn off_thread<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Failure> {
    Ok(tokio::task::spawn_blocking(job)
        .await
        .map_err(anyhow::Error::from)?)
}
