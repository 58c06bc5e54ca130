//! How often a whole command waits for the database.

use std::sync::atomic::Ordering::SeqCst;

use serenity::all::Permissions;
use tercio::terminal::SentReply;

use super::relay::{Line, Relay};
use super::{TestDatabase, game_on};
use crate::game::{Game, is_refusal};
use crate::letters::picture;

async fn round_trips(game: &mut Game, relay: &Relay, line: &str) -> usize {
    relay.line.round_trips.store(0, SeqCst);
    game.play(line).await;
    relay.line.round_trips.load(SeqCst)
}

/// For a command that wakes the timers, whose requests would be counted too. They are held back,
/// and so is a third request of the command, which then fails.
async fn in_two_round_trips(game: &mut Game, relay: &Relay, line: &str) -> SentReply {
    let count = || relay.line.round_trips.swap(0, SeqCst);
    while count() > 0 {
        game.table.script("wait 0.5").await.unwrap();
    }
    relay.line.allows_two.store(true, SeqCst);
    let reply = game.play(line).await;
    relay.line.allows_two.store(false, SeqCst);
    assert!(!is_refusal(&reply), "{line}: {}", reply.text());
    reply
}

#[tokio::test]
async fn a_change_takes_two_round_trips_and_a_look_takes_one() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let relay = Relay::start(&database, Line::default()).await;
    let mut game = game_on(&relay.url).await;
    let mut other = game_on(&database.url()).await;
    // The timers' work on the board and the war rooms would be counted too.
    for discord in [&game.discord, &other.discord] {
        discord.withhold(Permissions::CREATE_PRIVATE_THREADS.bits());
        discord.fail_next(99, 403, "POST /channels");
    }
    for (guild, channel, options) in [(1, "general", ""), (2, "war", "faction:Spain")] {
        let seat = format!("as gm manage guild={guild}\nin {channel}");
        game.table.script(&seat).await.unwrap();
        other
            .play(&format!(
                "{seat}\nin war\n/campaign start name:Flanders\nwait 0.5\n{seat}"
            ))
            .await;
        let raise = |name: &str| format!("/army create name:{name} {options}");

        assert_eq!(round_trips(&mut game, &relay, &raise("Cold")).await, 2);
        assert_eq!(round_trips(&mut game, &relay, &raise("Cached")).await, 2);
        other.play(&raise("Elsewhere")).await;
        assert_eq!(round_trips(&mut game, &relay, &raise("Stale")).await, 2);
        assert_eq!(round_trips(&mut game, &relay, "/army list").await, 1);
        assert_eq!(round_trips(&mut game, &relay, "/log").await, 2);
        game.play(&raise("Undone")).await;
        assert_eq!(round_trips(&mut game, &relay, "/undo").await, 2);
        assert!(!other.play("/army list").await.text().contains("Undone"));
        assert_eq!(round_trips(&mut game, &relay, "/roll dice:2d6").await, 0);
        for line in [
            "/macro save name:volley dice:2d6",
            "/macro delete name:volley",
            "/macro save name:volley dice:2d6 server:true",
            "/macro delete name:volley server:true",
        ] {
            assert_eq!(round_trips(&mut game, &relay, line).await, 2, "{line}");
        }
        for name in ["Cold", "Cached", "Elsewhere", "Stale"] {
            other.says("/army list", name).await;
        }
    }
}

#[tokio::test]
async fn an_undo_takes_two_round_trips_for_a_cold_war_and_for_several_steps() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let relay = Relay::start(&database, Line::default()).await;
    let mut game = game_on(&relay.url).await;
    let mut other = game_on(&database.url()).await;
    for name in ["Kept", "First", "Second", "Third"] {
        other.play(&format!("/army create name:{name}")).await;
    }
    assert_eq!(round_trips(&mut game, &relay, "/undo").await, 2);
    game.play("/undo steps:2").await;
    assert_eq!(round_trips(&mut game, &relay, "click Undo").await, 2);
    let left = other.play("/army list").await.text();
    assert!(left.contains("Kept") && !left.contains("First"), "{left}");
}

#[tokio::test]
async fn a_command_with_two_wars_asks_once_and_commits_each_scope_that_it_changes() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let relay = Relay::start(&database, Line::default()).await;
    let mut game = game_on(&relay.url).await;
    let mut other = game_on(&database.url()).await;
    other
        .discord
        .withhold(Permissions::CREATE_PRIVATE_THREADS.bits());
    other.discord.fail_next(99, 403, "POST /channels");
    other
        .play("in war\n/campaign start name:Flanders\nwait 0.5\nin general\n/army create name:Old")
        .await;
    game.play("in annex\n/army list").await;

    assert_eq!(
        round_trips(&mut game, &relay, "/campaign channel war:Flanders").await,
        2
    );
    other.play("/army edit army:Old name:Renamed").await;
    let bring = "/campaign bring army:Renamed faction:Spain";
    assert_eq!(round_trips(&mut game, &relay, bring).await, 2);
    other.says("in war\n/army list", "Renamed").await;
}

#[tokio::test]
async fn adding_and_deleting_a_war_take_two_round_trips() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let relay = Relay::start(&database, Line::default()).await;
    let mut game = game_on(&relay.url).await;
    let mut other = game_on(&database.url()).await;
    game.table.script("in war").await.unwrap();
    // The second war takes the number after that of the deleted one.
    for name in ["Flanders", "Bohemia"] {
        let start = format!("/campaign start name:{name}");
        in_two_round_trips(&mut game, &relay, &start).await;
        other.says("in war\n/campaign settings", name).await;
        let export = game.play("/campaign export").await;
        let export = export.files().next().unwrap().bytes.clone();
        game.table.attach("war.json", export);
        in_two_round_trips(&mut game, &relay, "/campaign delete").await;
        in_two_round_trips(&mut game, &relay, "click Delete").await;
        let left = other.play("/campaign settings").await.text();
        assert!(!left.contains(name), "{left}");
    }
    in_two_round_trips(&mut game, &relay, "/campaign import file:war.json").await;
    other.says("/campaign settings", "Bohemia").await;
}

#[tokio::test]
async fn a_card_with_a_stored_picture_takes_two_round_trips() {
    let Some(database) = TestDatabase::create().await else {
        return;
    };
    let relay = Relay::start(&database, Line::default()).await;
    let mut game = game_on(&relay.url).await;
    game.table.attach("spy.png", picture());
    game.play("/campaign start sample:true\n/turn tell to:all text:HERON picture:spy.png")
        .await;
    let report = in_two_round_trips(&mut game, &relay, "/turn advance").await;
    assert!(report.files().any(|file| file.alt_text.contains("HERON")));
}
