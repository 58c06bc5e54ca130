//! What an undo reads from the store. The war stays held from the search to the step, so that no
//! other step comes between.

use super::workers::off_thread;
use super::{Failure, Held};
use tercio_war::{LogEntry, Undo, UndoSearch, UndoTarget, Viewer, War};

/// Most undos need the newest entry alone.
const ENTRIES_AT_ONCE: usize = 20;

impl Held<War> {
    /// The entries that `viewer` would take back, newest first. It reads no before-images.
    pub async fn undoable(
        &self,
        viewer: Viewer,
        target: UndoTarget,
    ) -> Result<Vec<LogEntry>, Failure> {
        let search = UndoSearch::new(viewer, target)?;
        let search = self.scan_log(u64::MAX, None, ENTRIES_AT_ONCE, search, UndoSearch::read);
        let search = search.await?;
        Ok(off_thread(|| search.finish()).await??)
    }

    /// Reads the before-images of those entries, one entry at a time.
    pub async fn read_undo(&self, entries: Vec<LogEntry>) -> Result<Undo, Failure> {
        let mut undo = Undo::default();
        for entry in entries {
            let stored = self.whole_entry(entry.number).await?;
            undo = off_thread(move || undo.add(entry, &stored).map(|()| undo)).await??;
        }
        Ok(undo)
    }
}
