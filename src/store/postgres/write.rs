//! A transaction as one statement, which takes one round trip and needs no `BEGIN`.

use std::collections::BTreeMap;

use itertools::Itertools;
use tokio_postgres::types::Type;

use super::connection::{Connection, Parameter};
use crate::{Blobs, Commit, Result, Transaction};

/// What a write does to the scope's own row.
#[derive(Clone, Copy)]
pub enum HeadChange {
    /// Creates it at this revision, unless it is there.
    Create(u64),
    /// Takes it to this revision, if it is at the one before.
    Advance(u64),
    Keep,
}

impl HeadChange {
    pub fn of(commit: &Commit) -> Self {
        match commit.expected_revision {
            0 => Self::Create(1),
            revision => Self::Advance(revision + 1),
        }
    }
}

/// Writes all of `transaction`, or nothing if a head cannot be changed or the interaction was seen
/// before. That is a [`crate::StoreError::Conflict`] or `None`.
pub async fn write(
    db: &mut Connection,
    head: HeadChange,
    transaction: &Transaction,
) -> Result<Option<Blobs>> {
    let own = Columns::of(&transaction.commit, head);
    let server = (transaction.server.as_ref()).map(|it| Columns::of(it, HeadChange::of(it)));
    let mut parameters = own.parameters().to_vec();
    let mut sql = format!("WITH {}", clauses("own", 0, head, transaction.clears));
    let mut is_done = "true";
    if let Some(server) = &server {
        sql = format!(
            "{sql}, {}",
            clauses("server", PARAMETERS, server.head, false)
        );
        parameters.extend(server.parameters());
        // Only an error takes back what the statement has done to one of the two scopes.
        is_done = "1 / (SELECT count(*) FROM own_head, server_head) = 1";
    }
    parameters.push((&transaction.blobs, Type::TEXT_ARRAY));
    let blobs = format!("$1 AND war = $2 AND name = ANY (${})", parameters.len());
    let sql = format!(
        "{sql} SELECT {is_done} AND EXISTS (TABLE own_head), name, json
        FROM (SELECT) AS always LEFT JOIN tercio_records ON guild = {blobs}"
    );
    let rows = db.query(&sql, &parameters).await?;
    if !rows[0].get::<_, bool>(0) {
        return Ok(None);
    }
    let found = rows
        .iter()
        .map(|row| (row.get::<_, Option<String>>(1), row.get(2)));
    let mut blobs: Blobs = found.filter_map(|(key, json)| key.zip(json)).collect();
    // A statement does not see its own writes.
    let changes = transaction.commit.changes.iter();
    for (key, json) in changes.filter(|(key, _)| transaction.blobs.contains(key)) {
        match json {
            Some(json) => blobs.insert(key.clone(), json.clone()),
            None => blobs.remove(key),
        };
    }
    Ok(Some(blobs))
}

/// The clauses for one commit, whose parameters come after `earlier` others.
///
/// Every other clause draws on the row that the head's gives, and so does nothing without it. Of
/// two processes that race, the second waits for that row and then finds it changed.
fn clauses(name: &str, earlier: usize, head: HeadChange, clears: bool) -> String {
    let [
        guild,
        war,
        revision,
        wake_at,
        interaction,
        removed,
        names,
        jsons,
        numbers,
        subjects,
        entries,
        images,
    ]: [_; PARAMETERS] = std::array::from_fn(|place| format!("${}", earlier + place + 1));
    let in_scope = format!("guild = {guild} AND war = {war}");
    let is_new = format!(
        "NOT EXISTS (SELECT FROM tercio_interactions WHERE {in_scope} AND id = {interaction})"
    );
    let head = match head {
        HeadChange::Create(_) => format!(
            "INSERT INTO tercio_scopes SELECT {guild}, {war}, {revision}, {wake_at} WHERE {is_new}
            ON CONFLICT DO NOTHING RETURNING true"
        ),
        HeadChange::Advance(_) => format!(
            "UPDATE tercio_scopes SET revision = {revision}, wake_at = {wake_at}
            WHERE {in_scope} AND revision = {revision} - 1 AND {is_new} RETURNING true"
        ),
        HeadChange::Keep => "SELECT true".to_owned(),
    };
    let (mut goes, mut unlogged) = (format!("name = ANY ({removed})"), String::new());
    if clears {
        goes = format!("name <> ALL ({names})");
        let old = format!("USING {name}_head WHERE {in_scope} AND number <> ALL ({numbers})");
        unlogged = format!(
            ", {name}_unlogged AS (DELETE FROM tercio_log {old}),
            {name}_unmentioned AS (DELETE FROM tercio_mentions {old})"
        );
    }
    format!(
        "{name}_head AS ({head}), {name}_noted AS (
            INSERT INTO tercio_interactions SELECT {guild}, {war}, {interaction} FROM {name}_head
            WHERE {interaction} IS NOT NULL
        ), {name}_removed AS (
            DELETE FROM tercio_records USING {name}_head WHERE {in_scope} AND {goes}
        ), {name}_written AS (
            INSERT INTO tercio_records SELECT {guild}, {war}, record.*
            FROM {name}_head, unnest({names}, {jsons}) AS record
            ON CONFLICT (guild, war, name) DO UPDATE SET json = excluded.json
        ), {name}_logged AS (
            INSERT INTO tercio_log
            SELECT {guild}, {war}, number, subjects::bigint[], json, before_images
            FROM {name}_head, unnest({numbers}, {subjects}, {entries}, {images})
                AS entry (number, subjects, json, before_images)
            ON CONFLICT (guild, war, number)
            DO UPDATE SET subjects = excluded.subjects, json = excluded.json,
                before_images = coalesce(excluded.before_images, tercio_log.before_images)
            RETURNING number, subjects
        ), {name}_mentioned AS (
            INSERT INTO tercio_mentions SELECT {guild}, {war}, unnest(subjects), number
            FROM {name}_logged ON CONFLICT DO NOTHING
        ){unlogged}"
    )
}

/// Of one commit.
const PARAMETERS: usize = 12;

/// A commit in PostgreSQL's types.
struct Columns<'a> {
    head: HeadChange,
    guild: i64,
    war: i64,
    revision: i64,
    wake_at: Option<i64>,
    interaction: Option<i64>,
    removed: Vec<&'a str>,
    names: Vec<&'a str>,
    jsons: Vec<&'a str>,
    numbers: Vec<i64>,
    subjects: Vec<String>,
    entries: Vec<&'a str>,
    images: Vec<Option<&'a str>>,
}

impl<'a> Columns<'a> {
    fn of(commit: &'a Commit, head: HeadChange) -> Self {
        // One statement may change a row only once, so the last change to each is the one that is sent.
        let changes: BTreeMap<_, _> = commit.changes.iter().map(|it| (&*it.0, &it.1)).collect();
        let (mut removed, mut names, mut jsons) = (Vec::new(), Vec::new(), Vec::new());
        for (name, json) in changes {
            if let Some(json) = json {
                names.push(name);
                jsons.push(json.as_str());
            } else {
                removed.push(name);
            }
        }
        let latest = commit.log.iter().rev().unique_by(|entry| entry.number);
        let (numbers, subjects, entries, images) = latest
            .map(|entry| {
                // PostgreSQL has no ragged arrays, so each entry's subjects travel as an array literal.
                let subjects = format!("{{{}}}", entry.subjects.iter().format(","));
                let (number, images) = (entry.number.cast_signed(), entry.before_images.as_deref());
                (number, subjects, entry.json.as_str(), images)
            })
            .collect();
        Self {
            head,
            guild: commit.scope.guild.0.cast_signed(),
            war: commit.scope.war.into(),
            revision: match head {
                HeadChange::Create(revision) | HeadChange::Advance(revision) => {
                    revision.cast_signed()
                }
                HeadChange::Keep => 0,
            },
            wake_at: commit.wake_at,
            interaction: commit.interaction.map(u64::cast_signed),
            removed,
            names,
            jsons,
            numbers,
            subjects,
            entries,
            images,
        }
    }

    /// In the order in which [`clauses`] names them.
    fn parameters(&self) -> [Parameter<'_>; PARAMETERS] {
        [
            (&self.guild, Type::INT8),
            (&self.war, Type::INT8),
            (&self.revision, Type::INT8),
            (&self.wake_at, Type::INT8),
            (&self.interaction, Type::INT8),
            (&self.removed, Type::TEXT_ARRAY),
            (&self.names, Type::TEXT_ARRAY),
            (&self.jsons, Type::TEXT_ARRAY),
            (&self.numbers, Type::INT8_ARRAY),
            (&self.subjects, Type::TEXT_ARRAY),
            (&self.entries, Type::TEXT_ARRAY),
            (&self.images, Type::TEXT_ARRAY),
        ]
    }
}
