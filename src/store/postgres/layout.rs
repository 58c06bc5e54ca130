//! Creates the tables, and brings them up from an earlier layout.

use tokio_postgres::types::Type;

use super::connection::Connection;
use crate::{Result, StoreError};

/// The version of the tables. Layout 1 lacks the log's column `before_images`.
pub const LAYOUT: u32 = 2;

/// Gives the layout of the tables, if there are any. Call it in a transaction.
/// On present tables it runs nothing that only their owner may.
pub async fn find(db: &mut Connection) -> Result<Option<u32>> {
    // The lock makes processes that start together take turns.
    db.script("SELECT pg_advisory_xact_lock(hashtext('tercio'))")
        .await?;
    if !has_column(db, "tercio_layout", "version").await? {
        return Ok(None);
    }
    let rows = db.query("SELECT version FROM tercio_layout", &[]).await?;
    let Some(row) = rows.first() else {
        return Err(StoreError::Damaged("tercio_layout is empty".into()));
    };
    let version = row.get::<_, i64>(0) as u32;
    if version > LAYOUT {
        return Err(StoreError::Newer(version));
    }
    if !has_column(db, "tercio_log", "before_images").await? {
        // The release before works as ever beside an empty column, so this is no upgrade yet.
        db.script("ALTER TABLE tercio_log ADD COLUMN before_images text")
            .await?;
    }
    Ok(Some(version))
}

async fn has_column(db: &mut Connection, table: &str, column: &str) -> Result<bool> {
    let sql = "SELECT FROM pg_attribute JOIN pg_class ON attrelid = pg_class.oid
        WHERE relname = $1 AND attname = $2 AND pg_table_is_visible(pg_class.oid)";
    let names = [(&table as _, Type::TEXT), (&column as _, Type::TEXT)];
    Ok(!db.query(sql, &names).await?.is_empty())
}

pub async fn create(db: &mut Connection) -> Result<()> {
    db.script(include_str!("schema.sql")).await?;
    db.script(&format!("INSERT INTO tercio_layout VALUES ({LAYOUT})"))
        .await
}

pub async fn stamp(db: &mut Connection) -> Result<()> {
    let sql = format!("UPDATE tercio_layout SET version = {LAYOUT} WHERE version < {LAYOUT}");
    db.script(&sql).await
}
