//! Tables of entities that note their own before-images, from which come commit, rollback and undo.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::{StoreError, is_blob, record};

#[derive(Debug, Clone, PartialEq)]
pub struct Table<T, K> {
    rows: BTreeMap<K, Arc<T>>,
    before: BTreeMap<K, Option<Arc<T>>>,
    /// Rows that the store holds in an earlier form.
    upgraded: BTreeSet<K>,
}

impl<T, K> Default for Table<T, K> {
    fn default() -> Self {
        Self {
            rows: BTreeMap::new(),
            before: BTreeMap::new(),
            upgraded: BTreeSet::new(),
        }
    }
}

impl<T: Clone, K: Ord + Clone> Table<T, K> {
    pub fn get(&self, key: &K) -> Option<&T> {
        self.rows.get(key).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &T)> + Clone {
        self.rows.iter().map(|(key, row)| (key, row.as_ref()))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> {
        self.rows.keys()
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.rows.values().map(Arc::as_ref)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut T> {
        self.note(key);
        self.rows.get_mut(key).map(Arc::make_mut)
    }

    /// The row to change, which is inserted with its default if there is none.
    pub fn edit(&mut self, key: K) -> &mut T
    where
        T: Default,
    {
        self.note(&key);
        Arc::make_mut(self.rows.entry(key).or_default())
    }

    pub fn insert(&mut self, key: K, row: T) {
        self.note(&key);
        self.rows.insert(key, Arc::new(row));
    }

    pub fn remove(&mut self, key: &K) -> Option<T> {
        self.note(key);
        self.rows.remove(key).map(Arc::unwrap_or_clone)
    }

    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        for (key, row) in self.rows.extract_if(.., |_, row| !keep(row)) {
            self.before.entry(key).or_insert(Some(row));
        }
    }

    /// Removes all but the `count` rows with the highest keys.
    pub fn keep_last(&mut self, count: usize) {
        while self.len() > count
            && let Some(first) = self.rows.keys().next().cloned()
        {
            self.remove(&first);
        }
    }

    /// The rows that may have changed since the last commit, each as it was then.
    pub fn touched(&self) -> impl Iterator<Item = (&K, Option<&T>)> {
        self.before.iter().map(|(key, row)| (key, row.as_deref()))
    }

    /// A row as it was at the last commit.
    pub fn committed(&self, key: &K) -> Option<&T> {
        self.before
            .get(key)
            .map_or_else(|| self.get(key), Option::as_deref)
    }

    /// Has the next commit store a row, even if no step changes it.
    pub fn mark_upgraded(&mut self, key: K) {
        self.upgraded.insert(key);
    }

    fn note(&mut self, key: &K) {
        self.before
            .entry(key.clone())
            .or_insert_with(|| self.rows.get(key).cloned());
    }
}

/// For ids that the same step has already looked up.
impl<T: Clone, K: Ord + Clone> std::ops::Index<K> for Table<T, K> {
    type Output = T;

    fn index(&self, key: K) -> &T {
        &self.rows[&key]
    }
}

impl<T: Clone, K: Ord + Clone> std::ops::IndexMut<K> for Table<T, K> {
    fn index_mut(&mut self, key: K) -> &mut T {
        self.get_mut(&key).expect("the row was looked up")
    }
}

/// A table of one row, which reads as its default until it is written.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Single<T> {
    pub table: Table<T, u32>,
    unwritten: Arc<T>,
}

impl<T: Clone> std::ops::Deref for Single<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.table.get(&0).unwrap_or(&self.unwritten)
    }
}

impl<T: Clone + PartialEq> Single<T> {
    /// Since the last commit.
    pub fn has_changed(&self) -> bool {
        **self != *self.table.committed(&0).unwrap_or(&self.unwritten)
    }
}

impl<T: Clone + Default> Single<T> {
    pub fn edit(&mut self) -> &mut T {
        self.table.edit(0)
    }
}

/// A record's JSON on both sides of a change; `None` where there was or is none.
#[derive(Debug, Clone)]
pub struct RecordChange {
    /// Such as `army/12`.
    pub key: String,
    pub before: Option<Box<RawValue>>,
    pub after: Option<String>,
    pub keeping: Keeping,
}

/// What the log and undo make of a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Part of the game, and the log can be filtered by its ids.
    Subject,
    /// Part of the game.
    Game,
    /// Bookkeeping: never logged and never undone.
    Aside,
}

/// A table as the store sees it.
pub trait Records {
    /// Sets or deletes a row from its JSON.
    fn put(&mut self, key: &str, json: Option<&str>) -> Result<(), StoreError>;
    /// The first field of `row` that the type of these rows does not have.
    fn unknown_field(&self, row: &RawValue) -> Option<String>;
    /// Every row's key and JSON.
    fn records(&self) -> Box<dyn Iterator<Item = (String, String)> + '_>;
    /// The rows that differ from their before-images, which are then forgotten.
    fn take_changes(&mut self, kind: &str, keeping: Keeping) -> Vec<RecordChange>;
    fn forget_changes(&mut self);
    fn roll_back(&mut self);
}

impl<T, K> Records for Table<T, K>
where
    T: Clone + PartialEq + Serialize + DeserializeOwned,
    K: Ord + Clone + Display + FromStr,
{
    fn put(&mut self, key: &str, json: Option<&str>) -> Result<(), StoreError> {
        let key = key
            .parse()
            .map_err(|_| StoreError::Damaged(format!("\"{key}\" is no id")))?;
        match json {
            Some(json) => self.insert(key, record::decode(json)?),
            None => {
                self.note(&key);
                self.rows.remove(&key);
            }
        }
        Ok(())
    }

    fn unknown_field(&self, row: &RawValue) -> Option<String> {
        let mut first = None;
        let _: Result<T, _> = serde_ignored::deserialize(row, |path| {
            if let serde_ignored::Path::Map { key, .. } = path {
                first.get_or_insert(key);
            }
        });
        first
    }

    fn records(&self) -> Box<dyn Iterator<Item = (String, String)> + '_> {
        Box::new(
            self.iter()
                .map(|(key, row)| (key.to_string(), record::encode(row))),
        )
    }

    fn take_changes(&mut self, kind: &str, keeping: Keeping) -> Vec<RecordChange> {
        let mut changes = Vec::new();
        if self.before.is_empty() && self.upgraded.is_empty() {
            return changes;
        }
        for (key, before) in std::mem::take(&mut self.before) {
            let after = self.rows.get(&key);
            if before.as_ref() != after {
                self.upgraded.remove(&key);
                let before = before.filter(|_| keeping != Keeping::Aside);
                changes.push(RecordChange {
                    key: format!("{kind}/{key}"),
                    before: before.map(|row| record::encode_raw(&row)),
                    after: after.map(record::encode),
                    keeping,
                });
            }
        }
        for key in std::mem::take(&mut self.upgraded) {
            changes.push(RecordChange {
                key: format!("{kind}/{key}"),
                before: None,
                after: self.rows.get(&key).map(record::encode),
                keeping: Keeping::Aside,
            });
        }
        changes
    }

    fn forget_changes(&mut self) {
        self.before.clear();
    }

    fn roll_back(&mut self) {
        for (key, before) in std::mem::take(&mut self.before) {
            match before {
                Some(row) => self.rows.insert(key, row),
                None => self.rows.remove(&key),
            };
        }
    }
}

/// `army` for `army/12`.
pub fn kind_of(key: &str) -> &str {
    key.split_once('/').map_or(key, |(kind, _)| kind)
}

/// A kind of key, and the table that holds it.
pub type Listed<'a> = (&'static str, Keeping, &'a mut dyn Records);

/// The tables of one scope of the store.
pub trait Tables: Default + Send + 'static {
    /// A table that is left out is never stored. So take `self` apart without `..`, and the compiler
    /// reports any field that is not listed.
    fn tables(&mut self) -> Vec<Listed<'_>>;

    /// When it next needs attention, in Unix seconds.
    fn wake_at(&self) -> Option<i64> {
        None
    }

    /// A record as this version reads it. An old one may also fill rows of other tables.
    fn upgrade<'a>(
        &mut self,
        _key: &str,
        json: Option<&'a str>,
    ) -> Result<Option<Cow<'a, str>>, StoreError> {
        Ok(json.map(Cow::from))
    }

    fn from_records(records: &[(String, String)]) -> Result<Self, StoreError> {
        let mut state = Self::default();
        for (key, json) in records.iter().filter(|(key, _)| !is_blob(key)) {
            state.put(key, Some(json))?;
        }
        for (.., table) in state.tables() {
            table.forget_changes();
        }
        Ok(state)
    }

    /// Sets or deletes a record, from stored text of any version.
    fn put(&mut self, key: &str, json: Option<&str>) -> Result<(), StoreError> {
        let json = self.upgrade(key, json)?;
        let (kind, id) = key.split_once('/').unwrap_or_default();
        let table = self.tables().into_iter().find(|(known, ..)| *known == kind);
        let (.., table) =
            table.ok_or_else(|| StoreError::Damaged(format!("\"{key}\" is of no known kind")))?;
        table.put(id, json.as_deref())
    }

    fn take_changes(&mut self) -> Vec<RecordChange> {
        self.tables()
            .into_iter()
            .flat_map(|(kind, keeping, table)| table.take_changes(kind, keeping))
            .collect()
    }

    fn roll_back(&mut self) {
        for (.., table) in self.tables() {
            table.roll_back();
        }
    }
}
