//! Nothing that was shown is lost, and nothing acts twice, whatever breaks.

use std::time::Duration;

use futures::future::join_all;
use itertools::Itertools;
use serde_json::Value;
use tercio::ids::GuildId;
use tercio::store::{self, Commit, Scope, Snapshot};
use tercio::terminal::guild_id;

use crate::archive::export;
use crate::game::{Game, assert_refused, assert_says, skipped};
use crate::hosting::cli;

/// Each army's name, and the title of each log entry.
async fn armies_and_log(game: &mut Game) -> (Vec<String>, Vec<String>) {
    let file: Value = serde_json::from_slice(&export(game).await).unwrap();
    let texts = |values: Vec<&Value>, field: &str| {
        let texts = values.into_iter().filter_map(|value| value[field].as_str());
        texts.map(String::from).collect()
    };
    let records = file["records"].as_object().unwrap().iter();
    let armies = records
        .filter(|(key, _)| key.starts_with("army/"))
        .map(|(_, army)| army);
    (
        texts(armies.collect(), "name"),
        texts(file["log"].as_array().unwrap().iter().collect(), "title"),
    )
}

#[tokio::test]
async fn kills_under_writes_lose_nothing_that_was_shown() {
    let (mut game, mut shown) = (Game::start().await, Vec::new());
    for life in 1..=5 {
        let writers = (0..4).map(|writer| {
            let mut table = game.discord.table();
            async move {
                let mut raised = Vec::new();
                for name in (0..50).map(|number| format!("Host {life}-{writer}-{number}")) {
                    match table.play(&format!("/army create name:{name}")).await {
                        Ok(_) => raised.push(name),
                        Err(_) => break,
                    }
                }
                raised
            }
        });
        let writers = join_all(writers);
        let (raised, ()) = tokio::join!(writers, async {
            tokio::time::sleep(Duration::from_millis(37 * life)).await;
            game.kill();
        });
        shown.extend(raised.concat());
        game.restart().await;
    }
    let (armies, log) = armies_and_log(&mut game).await;
    assert!(shown.iter().all(|name| armies.contains(name)));
    assert_eq!(armies.len(), log.len(), "a step was half applied");
}

#[tokio::test]
async fn fifty_taps_and_a_redelivery_fight_one_round() {
    let mut game = Game::with_two_armies().await;
    let opened = game
        .play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    let before = armies_and_log(&mut game).await.1.len();
    let mut tables = (0..50).map(|_| game.discord.table()).collect_vec();
    for (number, table) in tables.iter_mut().enumerate() {
        table.play(&format!("as gm{number} manage")).await.unwrap();
    }
    let taps = tables
        .iter()
        .map(|table| table.click_on(&opened.messages[0], "Next round"));
    let replies: Vec<_> = join_all(taps).await.into_iter().try_collect().unwrap();
    let fought = replies
        .iter()
        .filter(|reply| !reply.ephemeral())
        .exactly_one()
        .unwrap();
    game.discord.redeliver(fought).await.unwrap();
    assert_eq!(armies_and_log(&mut game).await.1.len(), before + 1);
}

/// Stops the bot, and changes one record of server 1's war behind its back.
async fn tamper(game: &mut Game, key: &str, json: Option<&str>) -> Snapshot {
    game.kill();
    let (store, scope) = (
        store::open(game.data.path(), None).await.unwrap(),
        Scope::war(GuildId(guild_id(1)), 1),
    );
    let commit = Commit {
        scope,
        expected_revision: store.load(scope).await.unwrap().revision,
        interaction: None,
        changes: vec![(key.into(), json.map(String::from))],
        log: Vec::new(),
        wake_at: None,
    };
    store.commit(commit).await.unwrap();
    store.snapshot(scope).await.unwrap().0
}

#[tokio::test]
async fn an_unreadable_war_is_left_as_it_is_and_others_play_on() {
    let mut game = Game::with_two_armies().await;
    for (json, cause) in [
        (r#"{"v":99,"data":7}"#, "newer Tercio"),
        (r#"{"v":1,"da"#, "damaged"),
    ] {
        let before = tamper(&mut game, "army/2", Some(json)).await;
        game.restart().await;
        game.refused("as gm manage guild=1\n/army create name:Danes", cause)
            .await;
        assert_says(
            &game
                .play("as gm manage guild=2\n/army create name:Danes")
                .await,
            "Danes",
        );
        game.kill();
        let store = store::open(game.data.path(), None).await.unwrap();
        assert_eq!(store.snapshot(before.scope).await.unwrap().0, before);
    }
    game.restart().await;
    game.play("as gm manage guild=1\n/campaign delete\nclick Delete")
        .await;
    assert_says(&game.play("/army create name:Finns").await, "Finns");
}

#[tokio::test]
async fn a_panic_gets_an_apology_and_changes_nothing() {
    let mut game = Game::with_two_armies().await;
    let opened = game
        .play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    // The rules take it for granted that the armies of a battle exist.
    tamper(&mut game, "army/2", None).await;
    game.restart().await;
    let before = armies_and_log(&mut game).await;
    game.refused("/battle round", "Sorry").await;
    assert_refused(
        &game
            .table
            .click_on(&opened.messages[0], "Next round")
            .await
            .unwrap(),
        "Sorry",
    );
    assert_eq!(armies_and_log(&mut game).await, before);
    assert_says(&game.play("as cat\n/army create name:Danes").await, "Danes");
}

#[tokio::test]
async fn a_full_disk_is_refused_and_heals() {
    let Some(disk) = std::env::var_os("TERCIO_TEST_SMALL_DISK") else {
        return skipped(
            "the full disk test: TERCIO_TEST_SMALL_DISK names no folder that may be filled",
        );
    };
    let mut game = Game::start_in(tempfile::tempdir_in(&disk).unwrap(), &[]).await;
    game.play("/army create name:Swedes").await;
    let fill = |file: &mut std::fs::File| {
        let zeros = &mut std::io::Read::take(std::io::repeat(0), 64 << 20);
        std::io::copy(zeros, file).expect_err("the disk must be under 64 MB");
    };
    let mut filler = tempfile::tempfile_in(&disk).unwrap();
    fill(&mut filler);

    game.refused(
        "/army create name:Danes",
        "disk is full, so nothing was saved",
    )
    .await;
    assert_says(&game.play("/army list").await, "Swedes");
    let (data, elsewhere) = (game.data.path().to_owned(), tempfile::tempdir().unwrap());
    let back_up = |name: &str| {
        let file = elsewhere.path().join(name);
        let said = cli(&data, &["backup", file.to_str().unwrap()]).unwrap();
        assert!(said.contains("Wrote 1 war"), "{said}");
        file
    };
    let dump = back_up("running.gz");
    drop(filler);
    game.play("/army create name:Finns").await;

    // Now old dumps fill it, while the bot is down.
    game.kill();
    let old = |day| data.join(format!("backups/tercio-2020-01-0{day}-000000.jsonl.gz"));
    std::fs::create_dir_all(data.join("backups")).unwrap();
    for day in 1..=5 {
        std::fs::copy(&dump, old(day)).unwrap();
    }
    fill(&mut std::fs::File::options().append(true).open(old(1)).unwrap());
    back_up("stopped.gz");
    game.restart().await;
    game.play("/army create name:Scots").await;
    let armies = armies_and_log(&mut game).await.0;
    assert_eq!(armies, ["Swedes", "Finns", "Scots"]);
    assert!(!old(1).exists() && old(5).exists());
}
