//! A database that is slow, silent or gone.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use futures::future::join_all;
use tempfile::TempDir;

use super::TestDatabase;
use super::relay::{Line, Relay};
use crate::game::{Game, assert_refused, is_refusal};

const REFUSAL: &str = "cannot reach its storage, so nothing was saved";

async fn with_swedes(line: Line) -> Option<(Game, Relay)> {
    let relay = Relay::start(&TestDatabase::create().await?, line).await;
    // The chores of a start find an empty store, so that their queries are not counted later.
    let settings = [
        ("DATABASE_URL", relay.url.as_str()),
        ("TERCIO_BACKUP_DAYS", "0"),
    ];
    let mut game = Game::start_in(TempDir::new().unwrap(), &settings).await;
    game.play("wait 0.5\n/army create name:Swedes").await;
    Some((game, relay))
}

#[tokio::test]
async fn a_slow_first_connection_is_awaited() {
    let slow = Line {
        delay: Duration::from_millis(2500),
        ..Line::default()
    };
    if let Some((mut game, _relay)) = with_swedes(slow).await {
        game.says("/army list", "Swedes").await;
    }
}

#[tokio::test]
async fn a_lost_database_is_refused_and_heals() {
    let Some((mut game, mut relay)) = with_swedes(Line::default()).await else {
        return;
    };
    relay.cut().await;
    game.refused("/army create name:Danes", REFUSAL).await;
    assert!(!game.play("/roll dice:2d6").await.ephemeral());
    relay.mend().await;
    let list = game
        .says("/army create name:Finns\n/army list", "Finns")
        .await
        .text();
    assert!(list.contains("Swedes") && !list.contains("Danes"), "{list}");
}

#[tokio::test]
async fn commands_do_not_take_turns_to_wait_for_a_silent_database() {
    refuses_and_heals(Line::default()).await;
}

#[tokio::test]
async fn a_command_that_a_pooler_keeps_waiting_is_refused() {
    let pooler = Line {
        is_pooler: true,
        ..Line::default()
    };
    refuses_and_heals(pooler).await;
}

async fn refuses_and_heals(line: Line) {
    let Some((mut game, relay)) = with_swedes(line).await else {
        return;
    };
    relay.line.is_silent.store(true, SeqCst);
    relay.line.round_trips.store(0, SeqCst);
    let raise = async |number| {
        let line = format!("/army create name:Host {number}");
        game.discord.table().play(&line).await.unwrap()
    };
    for reply in join_all((0..20).map(raise)).await {
        assert_refused(&reply, REFUSAL);
    }
    assert!(relay.line.round_trips.load(SeqCst) <= 1);

    relay.line.is_silent.store(false, SeqCst);
    for _ in 0..300 {
        if !is_refusal(&game.play("/army list").await) {
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert!(
        !game
            .says("/army list", "Swedes")
            .await
            .text()
            .contains("Host")
    );
}

#[tokio::test]
async fn a_commit_whose_answer_is_lost_is_not_called_unsaved() {
    let Some((mut game, relay)) = with_swedes(Line::default()).await else {
        return;
    };
    relay.line.cuts_next_commit.store(true, SeqCst);
    game.refused("/army create name:Danes", "may or may not have counted")
        .await;
    game.says("/army list", "Swedes").await;
}
