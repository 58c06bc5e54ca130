//! The queries that read or remove, each of them one statement. In those about one scope, `$1` is its guild and `$2` its war.

use itertools::Itertools;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

use super::connection::{Connection, Parameter};
use crate::{
    BLOBS, Blobs, CheckedScope, Listing, Loaded, LogRecord, PAGE_BYTES, RecentHistory, Result,
    Scope, StoreError,
};
use tercio_ids::GuildId;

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
            {history},
            (SELECT coalesce(max(war), 0) FROM tercio_scopes WHERE guild = $1 AND war < {user})
        FROM ({asked}) AS asked (war, known, place)
        LEFT JOIN tercio_scopes AS scope ON guild = $1 AND scope.war = asked.war
        ORDER BY place",
        user = Scope::USER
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
        highest_war: unsigned(row, 6) as u32,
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

/// The blobs that have these `keys`, or all of them.
pub async fn blobs(db: &mut Connection, scope: Scope, keys: Option<&[String]>) -> Result<Blobs> {
    let sql = format!(
        "SELECT name, json FROM tercio_records WHERE guild = $1 AND war = $2
        AND starts_with(name, '{BLOBS}') AND ($3 IS NULL OR name = ANY ($3))"
    );
    let rows = about(db, scope, &sql, &[(&keys, Type::TEXT_ARRAY)]).await?;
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
