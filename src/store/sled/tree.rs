//! sled's tree, with the memtable laid over it: the writes since the last checkpoint.
//!
//! A war in play overwrites and removes most of its keys within minutes, and sled never sees those.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::{EitherOrBoth, Itertools};
use sled::IVec;

use super::keys::Key;
use crate::Result;

/// Keys with their new values. `None` removes the key.
pub type Writes = BTreeMap<Key, Option<IVec>>;

pub struct Tree {
    pub sled: sled::Tree,
    pub memtable: Writes,
}

impl Tree {
    pub fn over(sled: &sled::Tree) -> Self {
        Self {
            sled: sled.clone(),
            memtable: Writes::new(),
        }
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<IVec>> {
        match self.memtable.get(key) {
            Some(value) => Ok(value.clone()),
            None => Ok(self.sled.get(key)?),
        }
    }

    pub fn range(&self, keys: Range<Key>) -> impl Iterator<Item = Result<(Key, IVec)>> + use<'_> {
        let memtable = self.memtable.range(keys.clone());
        let both = self
            .sled
            .range(keys)
            .merge_join_by(memtable, |old, (new, _)| {
                (old.as_ref()).map_or(std::cmp::Ordering::Less, |(old, _)| old[..].cmp(new))
            });
        both.filter_map(|entry| match entry {
            EitherOrBoth::Left(Ok((key, value))) => Some(Ok((key.to_vec(), value))),
            EitherOrBoth::Left(Err(error)) => Some(Err(error.into())),
            EitherOrBoth::Right((key, value)) | EitherOrBoth::Both(_, (key, value)) => {
                Some(Ok((key.clone(), value.clone()?)))
            }
        })
    }
}
