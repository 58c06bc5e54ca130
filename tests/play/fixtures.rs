//! What the first release stored or exported still opens, whole. The fixtures are never regenerated.
//!
//! All hold the sample campaign after three turns, with a mass fight and a field battle under way. The
//! report of turn 3 and the battle's first post still wait in the outbox. The PostgreSQL store was played
//! apart from the others, and `postgres.json` is its export.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::archive::{export, import};
use crate::game::{Game, assert_says, tercio};
use crate::hosting::{assert_fails, cli};
use crate::postgres::{TestDatabase, game_on};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

/// Later versions may add fields, and an import moves channels and forgets the last turn's entry.
/// A sentence of the campaign is now the text of an event.
fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(fields) => fields.iter().all(|(name, field)| {
            ["channel", "entry"].contains(&name.as_str())
                || holds(
                    &now.get("event").filter(|_| name == "text").unwrap_or(now)[name],
                    field,
                )
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(place, item)| holds(&now[place], item)),
        _ => now == then || now.get("text") == Some(then),
    }
}

/// As version 1 had them, where one in sight also had the week.
fn put_sightings_in_factions(records: &mut Value) {
    let turn = records["course/0"]["weeks_played"].as_u64().unwrap() + 1;
    for (key, record) in records.as_object().unwrap().clone() {
        let Some(army) = key.strip_prefix("sighting/") else {
            continue;
        };
        for shared in record.as_array().unwrap() {
            let mut seen = shared["seen"].clone();
            seen["week"] = seen["week"].as_u64().unwrap_or(turn).into();
            for faction in shared["by"].as_array().unwrap() {
                records[format!("faction/{faction}")]["sightings"][army] = seen.clone();
            }
        }
    }
}

async fn assert_whole(game: &mut Game, as_exported: &str) {
    let then: Value = serde_json::from_slice(&fs::read(fixture(as_exported)).unwrap()).unwrap();
    let mut now: Value = serde_json::from_slice(&export(game).await).unwrap();
    put_sightings_in_factions(&mut now["records"]);
    for (key, record) in then["records"].as_object().unwrap() {
        assert!(holds(&now["records"][key], record), "{key}");
    }
    assert!(holds(&now["log"], &then["log"]));
}

async fn assert_fights_go_on(game: &mut Game) {
    for battle in ["snakes vs soldiers", "Battle of Bergmond"] {
        let fought = game.play(&format!("/battle round battle:{battle}")).await;
        assert!(!fought.ephemeral(), "{}", fought.text());
        assert_says(&fought, "ound");
    }
}

/// A store or a dump also has the posts, the saved rolls and what undo needs.
async fn assert_all_goes_on(game: &mut Game, as_exported: &str) {
    game.discord.post_with("Turn 3 report").await.unwrap();
    assert_whole(game, as_exported).await;
    assert_says(&game.play("/roll dice:salvo").await, "12d6");
    assert_fights_go_on(game).await;
    game.play("/turn undo\nclick Undo").await;
    assert_says(&game.play("/turn advance").await, "Turn 3 report");
}

/// Of layout 2. It was killed with the mass fight and turn 3 only in its journal.
fn killed_sled_store() -> TempDir {
    let data = TempDir::new().unwrap();
    fs::write(data.path().join("lock"), "").unwrap();
    copy_store_to(&data.path().join("sled-1"));
    data
}

fn copy_store_to(folder: &Path) {
    fs::create_dir(folder).unwrap();
    for file in fs::read_dir(fixture("sled-1")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
}

fn assert_version(dump: &Path, version: u32) {
    let text = flate2::read::GzDecoder::new(fs::File::open(dump).unwrap());
    let mut lines = serde_json::Deserializer::from_reader(text).into_iter::<Value>();
    assert_eq!(lines.next().unwrap().unwrap()["version"], version);
}

/// The lines of a dump after its header.
fn scopes_in(dump: &Path) -> String {
    let text = flate2::read::GzDecoder::new(fs::File::open(dump).unwrap());
    let text = std::io::read_to_string(text).unwrap();
    text.split_once('\n').unwrap().1.to_owned()
}

#[tokio::test]
async fn the_sled_store_is_dumped_and_then_upgraded() {
    let data = killed_sled_store();
    let manifest = data.path().join("manifest");
    cli(data.path(), &["backup", "read.gz"]).unwrap();
    assert!(!manifest.exists(), "a backup upgraded the store");
    assert_version(&data.path().join("read.gz"), 1);

    let mut game = Game::start_in(killed_sled_store(), &[]).await;
    assert_all_goes_on(&mut game, "war.json").await;
    let mut dumps = game.data.path().join("backups").read_dir().unwrap();
    let dump = dumps.next().unwrap().unwrap().path();
    assert_eq!(scopes_in(&dump), scopes_in(&fixture("dump.gz")));

    game.crash().await;
    assert_says(&game.play("/log").await, "Turn 3 report");
    game.kill();
    // Only the upgraded store can tell this from a journal with nothing in it.
    fs::write(game.data.path().join("sled-1/journal"), "").unwrap();
    assert_fails(cli(game.data.path(), &["backup"]), "not whole");
}

#[tokio::test]
async fn a_released_war_gains_the_party_new_orders_newcomers_and_table_battles() {
    let mut game = Game::start_in(killed_sled_store(), &[]).await;
    game.play("/campaign settings battles:table\n/turn advance")
        .await;
    game.play("/party create name:The Rats at:Bergmond").await;
    game.says("/party show", "Bergmond").await;
    game.says("/turn order army:Old Tercios do:hold", "Hold")
        .await;
    let board = game.board_with("Turn 5").await;
    game.table.play("as zoe").await.unwrap();
    let joined = game.table.click_on(&board, "Join").await.unwrap();
    assert!(
        joined.components().any(|control| control.name() == "Ready"),
        "{}",
        joined.text()
    );
    game.says("as gm\n/turn advance", "Turn 5 report").await;
}

#[test]
fn a_store_that_cannot_be_dumped_is_not_upgraded() {
    let data = TempDir::new().unwrap();
    let table = data.path().join("table");
    fs::rename(killed_sled_store().keep(), &table).unwrap();
    fs::write(table.join("backups"), "").unwrap();
    assert_fails(cli(data.path(), &["table"]), "TERCIO_BACKUP_DAYS=0");
    assert!(!table.join("manifest").exists());
}

#[test]
fn the_table_says_that_it_upgrades_its_store() {
    for days in ["7", "0"] {
        let data = TempDir::new().unwrap();
        fs::rename(killed_sled_store().keep(), data.path().join("table")).unwrap();
        let said = || {
            let played = tercio(data.path())
                .args(["table", "--backup-days", days])
                .output();
            String::from_utf8(played.unwrap().stderr).unwrap()
        };
        assert!(said().contains("upgrading the store"));
        assert_eq!(said(), "");
    }
}

#[tokio::test]
async fn the_first_step_stores_the_upgraded_sightings() {
    let mut game = Game::start_in(killed_sled_store(), &[]).await;
    game.play("/army edit army:Royal Army treasury:1\n/undo")
        .await;
    game.crash().await;
    assert_whole(&mut game, "war.json").await;
}

#[tokio::test]
async fn a_released_log_forgets_a_user_and_keeps_its_undo() {
    let mut game = Game::start_in(killed_sled_store(), &[]).await;
    let ann = tercio::terminal::user_id("ann").to_string();
    assert!(scopes_in(&fixture("dump.gz")).contains(&ann));
    game.play("as ann\n/privacy\nclick Remove all my data\nclick Remove")
        .await;
    assert_says(&game.play("as gm\n/turn undo").await, "Undone");
    assert_says(&game.play("/turn advance").await, "Turn 3 report");
    game.kill();
    cli(game.data.path(), &["backup", "after.gz"]).unwrap();
    assert!(!scopes_in(&game.data.path().join("after.gz")).contains(&ann));
}

#[test]
fn damage_to_the_sled_store_is_refused_before_its_upgrade_too() {
    let mut flipped = fs::read(fixture("sled-1/journal")).unwrap();
    flipped[40] ^= 1;
    for (file, bytes) in [("journal", flipped), ("db", Vec::new())] {
        let data = killed_sled_store();
        fs::write(data.path().join("sled-1").join(file), bytes).unwrap();
        assert_fails(cli(data.path(), &["backup"]), "not whole");
    }
}

/// The release could be killed with both folders whole, or with the old one half removed.
#[test]
fn the_sled_store_opens_from_the_end_of_a_compaction() {
    for removed in ["conf", "db", "journal"] {
        let data = killed_sled_store();
        copy_store_to(&data.path().join("sled-2"));
        fs::remove_file(data.path().join("sled-1").join(removed)).unwrap();
        cli(data.path(), &["backup", "read.gz"]).unwrap();
        let read = scopes_in(&data.path().join("read.gz"));
        assert_eq!(read, scopes_in(&fixture("dump.gz")));
    }
}

#[tokio::test]
async fn the_postgresql_store_is_dumped_once_and_then_upgraded() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let sql = fs::read_to_string(fixture("postgres.sql")).unwrap();
    database.run(&sql).await;
    let mut game = game_on(&database.url()).await;
    assert_all_goes_on(&mut game, "postgres.json").await;
    game.crash().await;
    assert_says(&game.play("/log").await, "Turn 3 report");
    let dumps = game.data.path().join("backups").read_dir().unwrap();
    let dump = dumps.exactly_one().unwrap().unwrap().path();
    assert_version(&dump, 1);
    let data = TempDir::new().unwrap();
    cli(data.path(), &["restore", dump.to_str().unwrap()]).unwrap();
    assert_whole(&mut Game::start_in(data, &[]).await, "postgres.json").await;
    let layout = database.run("SELECT version FROM tercio_layout").await;
    assert_eq!(layout, ["2"]);
}

#[tokio::test]
async fn the_dump_restores() {
    let (data, dump) = (TempDir::new().unwrap(), fixture("dump.gz"));
    cli(data.path(), &["restore", dump.to_str().unwrap()]).unwrap();
    assert_all_goes_on(&mut Game::start_in(data, &[]).await, "war.json").await;
}

/// An export has no posts, and nothing with which to undo the steps before it.
#[tokio::test]
async fn the_export_imports() {
    let mut game = Game::start().await;
    import(&mut game, fs::read(fixture("war.json")).unwrap()).await;
    assert_whole(&mut game, "war.json").await;
    assert_fights_go_on(&mut game).await;
}

/// A war of its own, in which a GM gave dan an army of the League beside his army of the Crown.
#[tokio::test]
async fn a_player_with_armies_on_two_sides_reads_the_new_orders_of_one() {
    let mut game = Game::start().await;
    let file = fs::read(fixture("two-sides.json")).unwrap();
    assert_says(&import(&mut game, file).await, "Imported");
    game.play("as ann\n/turn order do:other target:Zqxcrown\nas bob\n/turn order do:other target:Zqxleague")
        .await;
    game.says("as dan\n/turn show army:Free Riders", "Zqxleague")
        .await;
    let other = game.play("/turn show army:Old Tercios").await;
    assert_says(&other, "There is no army called");
}
