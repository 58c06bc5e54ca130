//! Deadlines on the real clock. Their arithmetic is tested on an injected one, beside the code.

use crate::game::{Game, assert_says};

/// Ann's Swedes and Bob's Imperials, in a campaign with no map.
async fn campaign() -> Game {
    let mut game = Game::start().await;
    game.play(
        "/campaign start name:Baltic
        /army create name:Swedes faction:Union player:@ann
        /army create name:Imperials faction:League player:@bob",
    )
    .await;
    game
}

fn posts_with(game: &Game, words: &str) -> usize {
    game.discord
        .posts()
        .iter()
        .filter(|post| post.text().contains(words))
        .count()
}

async fn assert_turn(game: &mut Game, turn: u32) {
    assert_says(
        &game.play("as ann\n/turn show").await,
        &format!("Turn {turn}:"),
    );
}

#[tokio::test]
async fn a_deadline_reminds_those_who_owe_and_then_resolves_the_turn() {
    let mut game = campaign().await;
    game.play("as ann\n/turn order do:forage").await;
    game.play("as gm\n/turn deadline in:3s remind:1h grace:2s")
        .await;
    game.discord.post_with("Turn 1 report").await.unwrap();
    let reminders = game
        .discord
        .posts()
        .into_iter()
        .filter(|post| !post.channel.is_private());
    assert_eq!(
        reminders.flat_map(|post| post.pings).collect::<Vec<_>>(),
        ["@bob", "@bob"]
    );
    assert_eq!(
        (posts_with(&game, "are due"), posts_with(&game, "last call")),
        (1, 1)
    );
    assert_says(&game.play("/turn deadline").await, "There is none");
    assert_turn(&mut game, 2).await;
}

#[tokio::test]
async fn a_missed_deadline_fires_once_and_an_undone_turn_waits_for_the_next() {
    let mut game = campaign().await;
    game.play("/turn deadline in:1s every:1h").await;
    game.crash().await;
    game.discord.post_with("Turn 1 report").await.unwrap();
    assert_turn(&mut game, 2).await;
    game.play("as gm\n/undo\nwait 1.5").await;
    assert_turn(&mut game, 1).await;
    assert_eq!(posts_with(&game, "Turn 1 report"), 1);
}

#[tokio::test]
async fn a_pause_holds_the_turn_until_a_gm_resumes_it() {
    let mut game = campaign().await;
    game.play("/turn deadline in:2s\n/turn pause\nwait 3").await;
    assert_turn(&mut game, 1).await;
    game.refused("click Resume", "Only a GM").await;
    game.play("as gm\nclick Resume").await;
    game.discord.post_with("Turn 1 report").await.unwrap();
}

#[tokio::test]
async fn an_absent_player_stops_holding_up_the_rest() {
    let mut game = campaign().await;
    for turn in ["Turn 1 report", "Turn 2 report"] {
        game.play("as ann\n/turn ready\nas gm\n/turn deadline in:1s remind:never")
            .await;
        game.discord.post_with(turn).await.unwrap();
    }
    game.play("as ann\n/turn ready").await;
    assert_turn(&mut game, 4).await;
    game.play("as bob\n/turn show\nas ann\n/turn ready").await;
    assert_turn(&mut game, 4).await;
}

#[tokio::test]
async fn a_round_is_fought_at_its_deadline() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials\nas ann\n/battle round")
        .await;
    game.play("as gm\n/battle deadline in:1s every:1 day").await;
    let round = game
        .discord
        .post_with("deadline has passed without")
        .await
        .unwrap();
    assert!(
        round.text().to_lowercase().contains("round 1"),
        "{}",
        round.text()
    );
    assert!(game.play("/battle deadline").await.field("Next").is_some());
}

#[tokio::test]
async fn mistakes_are_named_and_change_nothing() {
    let mut game = campaign().await;
    for (line, cause) in [
        ("/turn deadline in:48", "such as 48h"),
        ("/turn deadline at:monday", "Give a date and an hour"),
        (
            "/turn deadline at:mon 20:00 zone:Stokholm",
            "Europe/Stockholm",
        ),
        ("/turn deadline every:1d at:mon 20:00", "either every or at"),
        ("/turn deadline extend:1h", "No deadline is running"),
        ("/turn quiet hours:late", "two different hours"),
        ("as ann\n/turn deadline in:1h", "Only a GM"),
    ] {
        game.refused(line, cause).await;
    }
    assert_says(&game.play("/turn deadline").await, "There is none");
}

#[tokio::test]
async fn a_date_sets_one_deadline_in_the_zone_that_comes_with_it() {
    let mut game = campaign().await;
    let year = jiff::Timestamp::now()
        .to_zoned_datetime(jiff::tz::TimeZone::UTC)
        .year()
        + 1;
    let due: jiff::Timestamp = format!("{year}-03-20T23:00Z").parse().unwrap();
    game.play(&format!("/turn deadline at:20.3.{year} 8pm zone:São Paulo"))
        .await;
    let before = game.play("/turn deadline").await;
    assert_says(&before, &format!("<t:{}:F>", due.as_second()));
    game.refused("/turn deadline at:9/1 20:00", "Do you mean")
        .await;
    game.refused("/turn deadline at:tomorrow in:2h", "either")
        .await;
    game.refused("/turn quiet zone:Berlin", "hours too").await;
    assert_eq!(game.play("/turn deadline").await.text(), before.text());
    game.play("/turn advance").await;
    assert_says(&game.play("/turn deadline").await, "There is none");
}
