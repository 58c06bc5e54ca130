//! Long jobs that wait for the store again and again: an import, a dump, a search of every war.

use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

use super::catch_up::within_this_command;
use super::failure::Failure;

/// Enough for the dump, two imports and some searches.
static THREADS: Semaphore = Semaphore::const_new(6);

/// Runs `job` on a new thread, since even handing its pages on takes too long for the thread that
/// answers. That is no worker's thread, so the job may wait for one. Dropping this ends the job.
/// The caller must hold no scope.
pub async fn in_background<T: Send + 'static>(
    job: impl Future<Output = Result<T, Failure>> + Send + 'static,
) -> Result<T, Failure> {
    let _turn = THREADS.acquire().await;
    let (runtime, job) = (Handle::current(), within_this_command(job));
    let (mut done, outcome) = oneshot::channel();
    let run = async move {
        tokio::select! {
            outcome = job => drop(done.send(outcome)),
            () = done.closed() => {}
        }
    };
    let thread = std::thread::Builder::new().name("background".into());
    let spawned = thread.spawn(move || runtime.block_on(run));
    spawned.map_err(anyhow::Error::from)?;
    outcome.await.map_err(anyhow::Error::from)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_job_runs_on_another_thread() {
        let thread = || std::thread::current().id();
        let ran_on = in_background(async move { Ok(thread()) }).await;
        assert_ne!(ran_on.unwrap(), thread());
    }

    #[tokio::test]
    async fn a_job_that_nobody_waits_for_ends() {
        let (has_begun, begun) = oneshot::channel();
        let (held, dropped) = oneshot::channel::<()>();
        let job = in_background::<()>(async move {
            let _held = held;
            has_begun.send(()).unwrap();
            std::future::pending().await
        });
        tokio::select! {
            _ = job => panic!("the job never ends by itself"),
            begun = begun => begun.unwrap(),
        }
        assert!(dropped.await.is_err());
    }
}
