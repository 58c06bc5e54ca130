//! Reading and writing the log of a held war.

use super::workers::off_thread;
use super::{Failure, Held};
use tercio_ids::Subject;
use tercio_store::{LogRecord, RecentHistory, StoreError};
use tercio_war::{ImportedLog, LogEntry, War};

impl Held<War> {
    /// Entries numbered below `before`, newest first; with a `subject`, only those about it.
    pub async fn log(
        &self,
        before: u64,
        limit: usize,
        subject: Option<Subject>,
    ) -> Result<Vec<LogEntry>, Failure> {
        let collect = move |found: &mut Vec<_>, entry| {
            found.push(entry);
            found.len() < limit
        };
        self.scan_log(before, subject, limit, Vec::new(), collect)
            .await
    }

    /// Hands `visit` the entries that [`Self::log`] would give, until it returns false. They are
    /// read up to `at_once` at a time, and are decoded and visited off the thread that answers.
    pub(super) async fn scan_log<T: Send + 'static>(
        &self,
        before: u64,
        subject: Option<Subject>,
        at_once: usize,
        mut state: T,
        visit: impl Fn(&mut T, LogEntry) -> bool + Copy + Send + 'static,
    ) -> Result<T, Failure> {
        let subject = subject.map(|subject| subject.0);
        for span in self.log_spans() {
            let mut below = before.min(span.end);
            while span.start.max(1) < below {
                let mut page = self.log_page(below, at_once, subject).await?;
                below = page.last().map_or(0, |entry| entry.number);
                page.retain(|entry| entry.number >= span.start);
                let read = move || -> tercio_store::Result<_> {
                    for stored in page {
                        if !visit(&mut state, LogEntry::decode(&stored)?) {
                            return Ok((state, false));
                        }
                    }
                    Ok((state, true))
                };
                let goes_on;
                (state, goes_on) = off_thread(read).await??;
                if !goes_on {
                    return Ok(state);
                }
            }
        }
        Ok(state)
    }

    /// Has the log read from `history` for as far as that reaches, if it is of this copy.
    pub fn with_history(mut self, history: Option<RecentHistory>) -> Self {
        if let Some(history) = history
            && (history.scope, Some(history.revision)) == (self.scope(), self.known_revision())
        {
            self.recent = history.entries;
        }
        self
    }

    async fn log_page(
        &self,
        before: u64,
        limit: usize,
        subject: Option<u32>,
    ) -> tercio_store::Result<Vec<LogRecord>> {
        let recent = self.recent.iter().filter(|entry| entry.number < before);
        let recent = recent.take(if subject.is_none() { limit } else { 0 });
        let page: Vec<_> = recent.map(LogRecord::without_before_images).collect();
        if !page.is_empty() {
            return Ok(page);
        }
        self.store().log(self.scope(), before, limit, subject).await
    }

    /// One entry with its before-images.
    pub(super) async fn whole_entry(&self, number: u64) -> tercio_store::Result<LogRecord> {
        if let Some(recent) = self.recent.iter().find(|entry| entry.number == number) {
            return Ok(recent.clone());
        }
        let mut page = self.store().history(self.scope(), number + 1, 1).await?;
        // Another process has deleted the war.
        page.pop().ok_or(StoreError::Conflict)
    }

    /// Stores an import's log a page at a time, and returns the last page for the step's own commit.
    /// Entries beyond a war's last are never read, so they count only once that has moved it on.
    pub(super) async fn write_ahead(
        &mut self,
        mut log: ImportedLog,
        wake_at: Option<i64>,
    ) -> Result<Vec<LogRecord>, Failure> {
        let mut page = Vec::new();
        while !log.is_empty() {
            if !page.is_empty() {
                self.commit_log(page, wake_at).await?;
            }
            (page, log) = off_thread(move || (log.next_page(), log)).await?;
        }
        Ok(page)
    }
}
