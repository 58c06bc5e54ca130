//! Backups from the command line, and metrics.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use tempfile::TempDir;
use tercio::ids::GuildId;
use tercio::store::{self, Scope};
use tercio::terminal::guild_id;
use tokio::net::TcpListener;

use crate::game::{Game, assert_says, skipped, tercio};

/// Runs the binary to its end: what it printed, or its complaint.
pub fn cli(data: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = tercio(data)
        .current_dir(data)
        .args(arguments)
        .output()
        .unwrap();
    if output.status.success() {
        Ok(String::from_utf8(output.stdout).unwrap())
    } else {
        Err(String::from_utf8(output.stderr).unwrap())
    }
}

#[track_caller]
pub fn assert_fails(outcome: Result<String, String>, words: &str) {
    assert!(
        outcome.as_ref().is_err_and(|said| said.contains(words)),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn a_backup_of_the_running_bot_restores_but_never_unasked() {
    let mut game = Game::with_two_armies().await;
    let data = game.data.path().to_owned();
    cli(&data, &["backup", "two.gz"]).unwrap();
    assert_fails(
        cli(&data, &["backup", "--data", "mistyped"]),
        "holds no Tercio data",
    );
    assert_fails(cli(&data, &["backup", "two.gz"]), "already exists");
    assert_fails(cli(&data, &["restore", "two.gz", "--force"]), "in use");
    game.play("/army create name:Danes").await;
    game.kill();

    assert_fails(cli(&data, &["restore", "two.gz"]), "--force");
    assert_fails(
        cli(&data, &["restore", "lock", "--force"]),
        "not a Tercio dump",
    );
    let restored = cli(&data, &["restore", "two.gz", "--force"]).unwrap();
    game.restart().await;
    let list = game.play("/army list").await.text();
    assert!(list.contains("Swedes") && !list.contains("Danes"), "{list}");

    game.kill();
    let aside = restored
        .lines()
        .next()
        .unwrap()
        .split_once(" in ")
        .unwrap()
        .1;
    cli(&data, &["restore", aside, "--force"]).unwrap();
    game.restart().await;
    assert_says(&game.play("/army list").await, "Danes");
}

/// Starts the bot on a store that it must refuse, and runs the command that it names.
fn follow_the_advice(game: &Game) -> String {
    let mut run = tercio(game.data.path());
    run.env("DISCORD_API_URL", game.discord.origin());
    let output = run.arg("run").env("DISCORD_TOKEN", "unused").output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert_eq!(said.lines().count(), 1, "{said}");
    let cure = shlex::split(said.split_once("run: tercio ").expect(&said).1).unwrap();
    let arguments = cure.iter().map(String::as_str).collect_vec();
    cli(game.data.path(), &arguments).unwrap()
}

#[tokio::test]
async fn a_damaged_store_names_a_cure_that_works() {
    let mut game = Game::with_two_armies().await;
    let data = game.data.path().to_owned();
    cli(&data, &["backup"]).unwrap();
    let store = data.join("sled-1");
    let damages: [&dyn Fn(); 4] = [
        &|| fs::remove_file(store.join("journal")).unwrap(),
        &|| fs::write(store.join("db"), "").unwrap(),
        &|| fs::write(store.join("db"), [7; 5000]).unwrap(),
        &|| fs::remove_dir_all(&store).unwrap(),
    ];
    for damage in damages {
        game.kill();
        damage();
        assert_fails(cli(&data, &["backup"]), "tercio restore");
        let is_there = store.exists();
        let said = follow_the_advice(&game);
        assert_eq!(said.contains("The damaged store is now in"), is_there);
        game.restart().await;
        assert_says(&game.play("/army list").await, "Swedes");
    }
    let kept = data.read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(kept.filter(|path| path.join("sled-1").exists()).count(), 3);
}

#[tokio::test]
async fn the_cure_for_damage_after_a_restore_is_what_was_restored() {
    let mut game = Game::with_two_armies().await;
    let data = game.data.path().to_owned();
    cli(&data, &["backup", "two.gz"]).unwrap();
    game.play("/army create name:Danes").await;
    game.kill();
    cli(&data, &["restore", "two.gz", "--force"]).unwrap();

    fs::write(data.join("sled-1/db"), "").unwrap();
    follow_the_advice(&game);
    game.restart().await;
    let list = game.play("/army list").await.text();
    assert!(list.contains("Swedes") && !list.contains("Danes"), "{list}");
}

#[tokio::test]
async fn a_dump_of_any_name_shows_that_a_store_is_missing() {
    let game = Game::with_two_armies().await;
    cli(game.data.path(), &["backup", "mine.gz"]).unwrap();
    let data = TempDir::new().unwrap();
    let backups = data.path().join("backups");
    fs::create_dir(&backups).unwrap();
    fs::rename(game.data.path().join("mine.gz"), backups.join("mine.gz")).unwrap();
    let opened = store::open(data.path(), None).await;
    assert!(matches!(opened, Err(store::StoreError::Lost(_))));

    fs::write(backups.join("mine.gz"), "no dump").unwrap();
    assert!(store::open(data.path(), None).await.is_ok());
}

#[cfg(unix)]
#[tokio::test]
async fn what_root_restores_belongs_to_the_owner_of_the_folder() {
    use std::os::unix::fs::{MetadataExt, chown};
    const OWNER: u32 = 4321;
    let data = TempDir::new().unwrap();
    if chown(data.path(), Some(OWNER), Some(OWNER)).is_err() {
        return skipped("a restore as root: the tests run as another user");
    }
    let game = Game::with_two_armies().await;
    let dump = game.data.path().join("two.gz");
    cli(game.data.path(), &["backup", "two.gz"]).unwrap();
    cli(data.path(), &["restore", dump.to_str().unwrap()]).unwrap();
    for folder in ["", "sled-1", "backups"] {
        for entry in data.path().join(folder).read_dir().unwrap() {
            let entry = entry.unwrap();
            let owner = entry.metadata().unwrap();
            assert_eq!([owner.uid(), owner.gid()], [OWNER; 2], "{entry:?}");
        }
    }
}

#[tokio::test]
async fn a_removal_starts_the_thirty_days_for_that_server_alone() {
    let mut game = Game::start().await;
    game.play("/army create name:Swedes\nas gm manage guild=2\n/army create name:Danes")
        .await;
    game.discord.remove_from_guild(2);
    for _ in 0..100 {
        game.crash().await;
        tokio::time::sleep(Duration::from_millis(200)).await;
        game.kill();
        let store = store::open(game.data.path(), None).await.unwrap();
        let is_marked = async |guild| {
            store
                .load(Scope::server(GuildId(guild_id(guild))))
                .await
                .unwrap()
                .revision
                > 0
        };
        if is_marked(2).await {
            return assert!(!is_marked(1).await);
        }
    }
    panic!("the removal was never noticed");
}

pub async fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

#[tokio::test]
async fn the_endpoint_tells_health_and_timings() {
    let address = listen().await.1.to_string();
    let mut game = Game::start_in(TempDir::new().unwrap(), &[("TERCIO_METRICS", &address)]).await;
    game.discord.fail_next(99, 500, "callback|POST /channels");
    game.table
        .play("/army create name:Swedes")
        .await
        .unwrap_err();
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let get = async |page| {
        client
            .get(format!("http://{address}/{page}"))
            .send()
            .await
            .unwrap()
    };

    assert_eq!(get("health").await.status(), 200);
    let metrics = get("metrics").await.text().await.unwrap();
    for line in [
        "tercio_command_seconds_count{command=\"army create\"} 1",
        "tercio_commit_seconds_count",
        "tercio_outbox_posts 1",
        "tercio_shard_connected{shard=\"0\"} 1",
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
}
