//! Everyone is told, once.

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serenity::all::Permissions;
use tercio::terminal::{Message, user_id};

use crate::game::Game;

/// Whom the lines ping.
async fn pinged(game: &mut Game, lines: &str) -> Vec<String> {
    let before = game.discord.pings().len();
    game.play(lines).await;
    settle(game).await;
    game.discord.pings().drain(before..).sorted().collect()
}

/// Waits for every post so far. A pause of the deadlines changes the board, which is written last.
async fn settle(game: &Game) {
    let mut gm = game.discord.table();
    gm.play("/turn deadline in:9 days").await.unwrap();
    gm.play("/turn pause resume:false").await.unwrap();
    game.board_with("Deadline: Paused").await;
    gm.play("/turn deadline off:true").await.unwrap();
    game.board_with("Deadline: none").await;
}

fn last_ping(game: &Game) -> Message {
    let mut posts = game.discord.posts().into_iter();
    posts.rfind(|post| !post.pings.is_empty()).unwrap()
}

#[tokio::test]
async fn a_turn_pings_each_player_once_whatever_else_it_brings() {
    let mut game = Game::sample().await;
    game.play("as cat\n/campaign join faction:The Crown").await;
    let all = ["@ann", "@bob", "@cat"];
    let by_the_players = "as ann\n/turn ready\nas bob\n/turn ready";
    assert_eq!(pinged(&mut game, by_the_players).await, all);
    assert!(last_ping(&game).channel.is_private());
    let battle = "as gm\n/campaign deploy army:Royal Army at:Kaltingen\n/turn advance";
    assert_eq!(pinged(&mut game, battle).await, all);
    game.discord.post_with("battle is joined").await.unwrap();
    assert_eq!(pinged(&mut game, "/turn advance").await, all);
    assert_eq!(pinged(&mut game, "/turn undo").await, all);

    let before = game.discord.pings().len();
    game.play("/campaign end").await;
    let unpinned = || game.discord.pinned().is_empty().then_some(());
    game.discord.until(unpinned).await.unwrap();
    assert_eq!(
        game.discord.pings().drain(before..).sorted().collect_vec(),
        all
    );
}

#[tokio::test]
async fn what_needs_a_player_or_a_gm_between_turns_pings_them() {
    let mut game = Game::sample().await;
    let petition = "as ann\n/turn order do:other target:bribe the ferryman";
    assert_eq!(pinged(&mut game, petition).await, ["@gm"]);
    assert!(!last_ping(&game).text().contains("ferryman"));
    let reworded = "/turn order do:other target:bribe the miller";
    assert_eq!(pinged(&mut game, reworded).await, [""; 0]);
    assert_eq!(
        pinged(&mut game, "as gm\n/turn rule ruling:He takes it").await,
        ["@ann"]
    );
    assert!(
        last_ping(&game)
            .content
            .contains("ruled on the order of Royal Army")
    );
    for (lines, told) in [
        ("as bob\n/letter to:The Crown text:Yield", &["@ann"][..]),
        ("/letter to:GM text:May I?", &["@gm"]),
        (
            "/campaign pact with:The Crown terms:truce weeks:3",
            &["@ann"],
        ),
        ("as gm\n/turn tell to:Blue Brigade text:You may", &["@bob"]),
    ] {
        assert_eq!(pinged(&mut game, lines).await, told, "{lines}");
    }
    let given = "/army give army:Blue Brigade player:@cat";
    assert_eq!(pinged(&mut game, given).await, ["@bob", "@cat"]);
    for (name, news) in [("bob", "no longer"), ("cat", "now")] {
        let line = format!("<@{}>: You {news} command Blue Brigade.", user_id(name));
        assert!(last_ping(&game).text().contains(&line), "{line}");
    }
    assert_eq!(
        pinged(&mut game, "/campaign leave player:@cat").await,
        ["@cat"]
    );
    let request = "/campaign settings by_invitation:true\nas dan\n/campaign join faction:The Crown";
    assert_eq!(pinged(&mut game, request).await, ["@gm"]);
}

#[tokio::test]
async fn a_player_cannot_ping_a_gm_without_end() {
    let mut game = Game::sample().await;
    let again = "as ann\n/turn order do:other target:hello\n/turn order do:rest\n".repeat(6);
    assert_eq!(pinged(&mut game, &again).await, ["@gm"; 3]);
}

#[tokio::test]
async fn quiet_hours_hold_a_ping_until_they_end_even_across_a_restart() {
    let mut game = Game::sample().await;
    let hour =
        |from_now| (Timestamp::now() + SignedDuration::from_hours(from_now)).strftime("%I:%M%P");
    game.play(&format!(
        "as ann\n/turn quiet hours:{}-{} zone:UTC",
        hour(-1),
        hour(2)
    ))
    .await;
    let turns = "as gm\n/turn advance\n/turn advance";
    assert_eq!(pinged(&mut game, turns).await, ["@bob", "@bob"]);
    let has_dispatches = |message: &Message| message.text().contains("Dispatches of turn 2");
    assert!(game.discord.seen_by("ann").iter().any(has_dispatches));
    game.crash().await;
    assert_eq!(
        pinged(&mut game, "as ann\n/turn quiet hours:none").await,
        ["@ann"]
    );
    assert!(last_ping(&game).content.contains("Turn 3 is open"));
}

#[tokio::test]
async fn a_player_can_turn_pings_down_and_an_export_keeps_that() {
    let mut game = Game::sample().await;
    game.says("as ann\n/turn quiet\nselect Turns only", "the war's end")
        .await;
    game.play("as bob\n/turn quiet pings:none").await;
    game.table.play("as gm").await.unwrap();
    let file = crate::archive::export(&mut game).await;
    let mut game = Game::start().await;
    crate::archive::import(&mut game, file).await;
    let ruling = "as ann\n/turn order do:other target:dig\nas gm\n/turn rule ruling:No";
    assert_eq!(pinged(&mut game, ruling).await, ["@gm"]);
    assert_eq!(pinged(&mut game, "/turn advance").await, ["@ann"]);
}

#[tokio::test]
async fn a_crowd_is_pinged_within_discords_limits_with_rooms_or_without() {
    for withheld in [0, Permissions::CREATE_PRIVATE_THREADS.bits()] {
        let mut game = Game::start().await;
        game.discord.withhold(withheld);
        game.play("/campaign start name:Crowd sample:true").await;
        let players = (0..110)
            .map(|number| format!("@p{number}"))
            .sorted()
            .collect_vec();
        for player in &players {
            game.play(&format!("/campaign join faction:The Crown player:{player}"))
                .await;
        }
        settle(&game).await;
        assert_eq!(pinged(&mut game, "/turn advance").await, players);
        let posts = game.discord.posts().into_iter();
        let posts = posts.filter(|post| post.content.contains("Turn 2 is open"));
        let is_in_room = posts.map(|post| post.channel.is_private()).collect_vec();
        assert_eq!(is_in_room, [withheld == 0; 3]);
    }
}
