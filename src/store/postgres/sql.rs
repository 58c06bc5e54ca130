//! The queries, each of them one statement. In those about one scope, `$1` is its guild and `$2` its war.

use std::collections::BTreeMap;

use itertools::Itertools;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

use super::connection::{Connection, Parameter};
use crate::ids::GuildId;
use crate::store::{
    BLOBS, CheckedScope, Commit, Listing, Loaded, LogRecord, PAGE_BYTES, RecentHistory, Result,
    Scope, StoreError,
};

async fn about(
    db: &mut Connection,
    scope: Scope,
    sql: &str,
    more: &[Parameter<'_>],
) -> Result<Vec<Row>> {
    let (guild, war) = (scope.guild.0.cast_signed(), i64::from(scope.war));
    let key: [Parameter; 2] = [(&guild, Type::INT8), (&war, Type::INT8)];
    db.query(sql, &[&key, more].concat()).await
}

/// Reads the scopes of guild `$1` that `asked` lists, in its order.
fn reading(asked: &str, entries: usize) -> String {
    let records = format!(
        "FROM tercio_records
        WHERE guild = $1 AND war = asked.war AND NOT starts_with(name, '{BLOBS}') ORDER BY name"
    );
    let is_changed = "known IS DISTINCT FROM coalesce(revision, 0)";
    let history = if entries == 0 {
        "NULL::text".to_owned()
    } else {
        let source = "before_images FROM tercio_log WHERE guild = $1 AND war = asked.war";
        let page = log_page(source, &entries.to_string());
        format!("(SELECT json_agg(page ORDER BY number DESC)::text FROM ({page}) AS page)")
    };
    format!(
        "SELECT asked.war, wake_at, coalesce(revision, 0),
            CASE WHEN {is_changed} THEN ARRAY(SELECT name {records}) END,
            CASE WHEN {is_changed} THEN ARRAY(SELECT json {records}) END,
            {history}
        FROM ({asked}) AS asked (war, known, place)
        LEFT JOIN tercio_scopes AS scope ON guild = $1 AND scope.war = asked.war
        ORDER BY place"
    )
}

fn checked_in(guild: GuildId, row: &Row) -> Result<CheckedScope> {
    let revision = unsigned(row, 2);
    let loaded = row.get::<_, Option<Vec<String>>>(3).map(|names| Loaded {
        revision,
        records: names.into_iter().zip(row.get::<_, Vec<_>>(4)).collect(),
    });
    let entries = serde_json::from_str(row.get::<_, Option<&str>>(5).unwrap_or("[]"));
    Ok(CheckedScope {
        loaded,
        wake_at: row.get(1),
        history: RecentHistory {
            scope: Scope::war(guild, unsigned(row, 0) as u32),
            revision,
            entries: entries.map_err(|error| StoreError::Damaged(error.to_string()))?,
        },
    })
}

pub async fn load(
    db: &mut Connection,
    guild: GuildId,
    copies: &[(u32, Option<u64>)],
    entries: usize,
) -> Result<Vec<CheckedScope>> {
    let (wars, known): (Vec<_>, Vec<_>) = (copies.iter())
        .map(|&(war, known)| (i64::from(war), known.map(u64::cast_signed)))
        .unzip();
    let sql = reading("SELECT * FROM unnest($2, $3) WITH ORDINALITY", entries);
    let parameters: [Parameter; _] = [
        (&guild.0.cast_signed(), Type::INT8),
        (&wars, Type::INT8_ARRAY),
        (&known, Type::INT8_ARRAY),
    ];
    let rows = db.query(&sql, &parameters).await?;
    rows.iter().map(|row| checked_in(guild, row)).collect()
}

/// Gives `scope`, and then the scope that it lists.
pub async fn load_with_listed(
    db: &mut Connection,
    scope: Scope,
    listing: &Listing,
    entries: usize,
) -> Result<Vec<CheckedScope>> {
    let sql = reading(
        "SELECT $2, NULL::bigint, 1 UNION ALL
        SELECT coalesce(min(substring(name FROM '/([0-9]{1,9})$')::bigint), $5), NULL, 2
        FROM tercio_records
        WHERE guild = $1 AND war = $2 AND starts_with(name, $3) AND strpos(json, $4) > 0",
        entries,
    );
    let parameters: [Parameter; _] = [
        (&format!("{}/", listing.table), Type::TEXT),
        (&listing.holding, Type::TEXT),
        (&i64::from(listing.otherwise), Type::INT8),
    ];
    let rows = about(db, scope, &sql, &parameters).await?;
    rows.iter()
        .map(|row| checked_in(scope.guild, row))
        .collect()
}

/// The blob that has `key`, or all of them.
pub async fn blobs(
    db: &mut Connection,
    scope: Scope,
    key: Option<&str>,
) -> Result<Vec<(String, String)>> {
    let sql = format!(
        "SELECT name, json FROM tercio_records
        WHERE guild = $1 AND war = $2 AND starts_with(name, '{BLOBS}') AND name = coalesce($3, name)"
    );
    let rows = about(db, scope, &sql, &[(&key, Type::TEXT)]).await?;
    Ok(rows.iter().map(|row| (row.get(0), row.get(1))).collect())
}

/// What a page of the log holds.
pub enum Selection {
    Entries,
    About(u32),
    WithBeforeImages,
}

/// A page of up to `limit` entries. `source` is their before-images, and the clauses that find them.
fn log_page(source: &str, limit: &str) -> String {
    // PostgreSQL knows a text's length without reading it.
    format!(
        "SELECT number, subjects, json, before_images FROM (
            SELECT *, sum(octet_length(json) + coalesce(octet_length(before_images), 0)) OVER (
                ORDER BY number DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
            ) AS earlier
            FROM (SELECT number, subjects, json, {source} ORDER BY number DESC LIMIT {limit}) AS entries
        ) AS sized
        WHERE coalesce(earlier, 0) < {PAGE_BYTES} ORDER BY number DESC"
    )
}

pub async fn log(
    db: &mut Connection,
    scope: Scope,
    before: u64,
    limit: usize,
    selection: Selection,
) -> Result<Vec<LogRecord>> {
    let (source, subject) = match selection {
        Selection::Entries => ("NULL::text AS before_images FROM tercio_log WHERE", None),
        Selection::About(subject) => (
            "NULL::text AS before_images
            FROM tercio_mentions JOIN tercio_log USING (guild, war, number)
            WHERE subject = $5 AND $5 = ANY (subjects) AND",
            Some(i64::from(subject)),
        ),
        Selection::WithBeforeImages => ("before_images FROM tercio_log WHERE", None),
    };
    let source = format!("{source} guild = $1 AND war = $2 AND number < $3");
    let sql = log_page(&source, "$4");
    let parameters: [Parameter; _] = [
        (&i64::try_from(before).unwrap_or(i64::MAX), Type::INT8),
        (&i64::try_from(limit).unwrap_or(i64::MAX), Type::INT8),
        (&subject, Type::INT8),
    ];
    let entry = |row: &Row| LogRecord {
        number: unsigned(row, 0),
        subjects: (row.get::<_, Vec<i64>>(1).iter().map(|&id| id as u32)).collect(),
        json: row.get(2),
        before_images: row.get(3),
    };
    let rows = about(db, scope, &sql, &parameters).await?;
    Ok(rows.iter().map(entry).collect())
}

pub async fn due(db: &mut Connection, now: i64) -> Result<Vec<Scope>> {
    let sql = "SELECT guild, war FROM tercio_scopes WHERE wake_at <= $1 ORDER BY wake_at";
    let rows = db.query(sql, &[(&now, Type::INT8)]).await?;
    Ok(rows.iter().map(scope_in).collect())
}

pub async fn scopes(db: &mut Connection, guild: Option<GuildId>) -> Result<Vec<Scope>> {
    let sql = "SELECT guild, war FROM tercio_scopes WHERE $1 IS NULL OR guild = $1";
    let guild = guild.map(|guild| guild.0.cast_signed());
    let rows = db.query(sql, &[(&guild, Type::INT8)]).await?;
    Ok(rows.iter().map(scope_in).sorted().collect())
}

pub async fn has_committed(db: &mut Connection, scope: Scope, id: u64) -> Result<bool> {
    let sql = "SELECT FROM tercio_interactions WHERE guild = $1 AND war = $2 AND id = $3";
    let rows = about(db, scope, sql, &[(&id.cast_signed(), Type::INT8)]).await?;
    Ok(!rows.is_empty())
}

pub async fn forget_old_interactions(db: &mut Connection) -> Result<()> {
    db.script("DELETE FROM tercio_interactions WHERE seen_at < now() - interval '1 hour'")
        .await
}

/// What a write does to the scope's own row.
pub enum HeadChange {
    /// Creates it at this revision, unless it is there.
    Create(u64),
    /// Takes it to this revision, if it is at the one before.
    Advance(u64),
    Keep,
}

/// Every other part of the statement draws on the row that `head` gives, and so does nothing
/// without it. Of two processes that race, the second waits for that row and then finds it changed.
const WRITES: &str = "
    noted AS (
        INSERT INTO tercio_interactions SELECT $1, $2, $5 FROM head WHERE $5 IS NOT NULL
    ), removed AS (
        DELETE FROM tercio_records USING head WHERE guild = $1 AND war = $2 AND name = ANY ($6)
    ), written AS (
        INSERT INTO tercio_records SELECT $1, $2, record.* FROM head, unnest($7, $8) AS record
        ON CONFLICT (guild, war, name) DO UPDATE SET json = excluded.json
    ), logged AS (
        INSERT INTO tercio_log SELECT $1, $2, number, subjects::bigint[], json, before_images
        FROM head, unnest($9, $10, $11, $12) AS entry (number, subjects, json, before_images)
        ON CONFLICT (guild, war, number)
        DO UPDATE SET subjects = excluded.subjects, json = excluded.json,
            before_images = coalesce(excluded.before_images, tercio_log.before_images)
        RETURNING number, subjects
    ), mentioned AS (
        INSERT INTO tercio_mentions SELECT $1, $2, unnest(subjects), number FROM logged
        ON CONFLICT DO NOTHING
    )";

/// Writes all of `commit`, or nothing and gives false if `head` cannot be done or the interaction
/// was seen before.
pub async fn write(db: &mut Connection, head: HeadChange, commit: &Commit) -> Result<bool> {
    let (head, revision) = match head {
        HeadChange::Create(revision) => (
            "INSERT INTO tercio_scopes SELECT $1, $2, $3, $4 WHERE NOT EXISTS (TABLE seen)
            ON CONFLICT DO NOTHING RETURNING true",
            revision,
        ),
        HeadChange::Advance(revision) => (
            "UPDATE tercio_scopes SET revision = $3, wake_at = $4
            WHERE guild = $1 AND war = $2 AND revision = $3 - 1 AND NOT EXISTS (TABLE seen)
            RETURNING true",
            revision,
        ),
        HeadChange::Keep => ("SELECT true", 0),
    };
    let sql = format!(
        "WITH seen AS (SELECT FROM tercio_interactions WHERE guild = $1 AND war = $2 AND id = $5),
        head AS ({head}), {WRITES} TABLE head"
    );

    // One statement may change a row only once, so the last change to each is the one that is sent.
    let changes: BTreeMap<_, _> = commit.changes.iter().map(|it| (&it.0, &it.1)).collect();
    let (mut removed, mut names, mut jsons) = (Vec::new(), Vec::new(), Vec::new());
    for (name, json) in changes {
        if let Some(json) = json {
            names.push(name);
            jsons.push(json);
        } else {
            removed.push(name);
        }
    }
    let latest = commit.log.iter().rev().unique_by(|entry| entry.number);
    let (numbers, subjects, entries, images): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = latest
        .map(|entry| {
            // PostgreSQL has no ragged arrays, so each entry's subjects travel as an array literal.
            let subjects = format!("{{{}}}", entry.subjects.iter().format(","));
            let number = entry.number.cast_signed();
            (number, subjects, &entry.json, &entry.before_images)
        })
        .collect();
    let parameters: [Parameter; _] = [
        (&revision.cast_signed(), Type::INT8),
        (&commit.wake_at, Type::INT8),
        (&commit.interaction.map(u64::cast_signed), Type::INT8),
        (&removed, Type::TEXT_ARRAY),
        (&names, Type::TEXT_ARRAY),
        (&jsons, Type::TEXT_ARRAY),
        (&numbers, Type::INT8_ARRAY),
        (&subjects, Type::TEXT_ARRAY),
        (&entries, Type::TEXT_ARRAY),
        (&images, Type::TEXT_ARRAY),
    ];
    Ok(!about(db, commit.scope, &sql, &parameters).await?.is_empty())
}

pub async fn purge(db: &mut Connection, scope: Scope) -> Result<()> {
    let sql = "DELETE FROM tercio_scopes WHERE guild = $1 AND war = $2";
    about(db, scope, sql, &[]).await?;
    Ok(())
}

fn scope_in(row: &Row) -> Scope {
    Scope::war(GuildId(unsigned(row, 0)), unsigned(row, 1) as u32)
}

fn unsigned(row: &Row, column: usize) -> u64 {
    row.get::<_, i64>(column).cast_unsigned()
}
