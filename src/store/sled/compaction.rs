//! Copies the live keys into a fresh generation, a slice at a time between commits.
//! sled's file grows well past its data when values are rewritten, and seldom shrinks.

use std::ops::Bound;

use sled::{IVec, Tree};

use super::generation::Generation;
use super::totals::Totals;
use super::tree::Writes;
use crate::Result;

/// Keys copied in one go, which is how long a commit may have to wait.
const SLICE: usize = 256;

pub struct Compaction {
    next: Generation,
    /// Of what `next` holds so far.
    pub totals: Totals,
    copied_to: Bound<IVec>,
}

impl Compaction {
    pub fn begin(current: &Generation) -> Result<Self> {
        let folder = current.folder.next_unused();
        Ok(Self {
            next: Generation::begin(folder.clone()).inspect_err(|_| _ = folder.remove())?,
            totals: Totals::default(),
            copied_to: Bound::Unbounded,
        })
    }

    /// Copies one slice, and tells whether it was the last.
    pub fn advance(&mut self, current: &Tree) -> Result<bool> {
        let mut rest = current.range((self.copied_to.clone(), Bound::Unbounded));
        for _ in 0..SLICE {
            let Some((key, value)) = rest.next().transpose()? else {
                return Ok(true);
            };
            self.put(&key, Some(&value))?;
            self.copied_to = Bound::Excluded(key);
        }
        Ok(false)
    }

    /// Repeats a batch that the current generation has taken.
    pub fn mirror(&mut self, writes: &Writes) -> Result<()> {
        for (key, value) in writes {
            self.put(key, value.as_ref())?;
        }
        Ok(())
    }

    fn put(&mut self, key: &[u8], value: Option<&IVec>) -> Result<()> {
        let old = self.next.put(key, value)?;
        self.totals
            .replace(key, old.as_deref(), value.map(IVec::as_ref));
        Ok(())
    }

    pub fn into_generation(self) -> Generation {
        self.next
    }
}
