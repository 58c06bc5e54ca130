//! Many processes on one database.

use std::time::Duration;

use futures::future::join_all;
use itertools::Itertools;
use tempfile::TempDir;
use tercio::terminal::Loopback;

use super::TestDatabase;
use crate::game::{Game, Process, assert_says};

#[tokio::test]
async fn a_killed_shard_is_carried_on_by_its_successor() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let (discord, url) = (Loopback::start().await.unwrap(), database.url());
    let folders = [(); 3].map(|()| TempDir::new().unwrap());
    let launch = |machine: usize, shards| {
        let settings = [("DATABASE_URL", url.as_str()), ("TERCIO_SHARDS", shards)];
        Process::launch(&discord, folders[machine].path(), &settings)
    };
    let (odd, _even) = (launch(0, "1/2"), launch(1, "0/2"));
    discord.ready().await.unwrap();
    let mut table = discord.table();
    let opening = "/army create name:Swedes\n/army create name:Danes\n/battle start attacker:Swedes defender:Danes";
    let opened = table.script(opening).await.unwrap().pop().unwrap();

    drop(odd);
    let elsewhere = table
        .script("as gm manage guild=2\n/army create name:Finns")
        .await
        .unwrap();
    assert_says(&elsewhere[0], "Finns");
    let _successor = launch(2, "1/2");
    discord.ready().await.unwrap();
    table.play("as gm manage guild=1").await.unwrap();
    assert_says(
        &table
            .click_on(&opened.messages[0], "Next round")
            .await
            .unwrap(),
        "ound 1",
    );
    assert!(
        folders
            .iter()
            .all(|folder| !folder.path().join("sled-1").exists())
    );
}

/// Each has a Discord of its own here, so a post that both sent would show twice.
#[tokio::test]
async fn overlapping_processes_share_their_wars_and_post_once() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let url = database.url();
    let settings = [("DATABASE_URL", url.as_str())];
    let mut old = Game::start_in(TempDir::new().unwrap(), &settings).await;
    let mut new = Game::start_in(TempDir::new().unwrap(), &settings).await;
    old.play("/army create name:Swedes").await;
    assert_says(&new.play("/army list").await, "Swedes");
    new.play("/army create name:Danes").await;
    assert_says(&old.play("/army list").await, "Danes");

    // Each result goes to the outbox, and waits there for a second try that either may make.
    old.discord.fail_next(5, 404, "callback");
    old.discord.fail_next(1, 429, "POST /channels");
    let raise = async |number| {
        old.discord
            .table()
            .play(&format!("/army create name:Host {number}"))
            .await
    };
    assert!(join_all((0..5).map(raise)).await.iter().all(Result::is_err));
    let posts = || [old.discord.posts(), new.discord.posts()].concat();
    for _ in 0..300 {
        if posts().len() >= 5 {
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(posts().iter().map(|post| post.text()).unique().count(), 5);
    assert_eq!(posts().len(), 5);
}
