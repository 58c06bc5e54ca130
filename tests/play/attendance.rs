//! A war that many come and go in: Join, probation, and drifting away.

use tercio::terminal::{SentReply, user_id};

use crate::archive::export;
use crate::game::{Game, assert_says};

async fn join(game: &mut Game, who: &str) -> SentReply {
    game.play(&format!("as {who}\n/campaign status\nclick Join"))
        .await
}

/// The sample war, in which the bot's armies stay where they are.
async fn quiet_war() -> Game {
    let mut game = Game::sample().await;
    game.play("/campaign settings battles:plans").await;
    for army in [
        "Marshal's Horse",
        "Old Tercios",
        "Army of the Estates",
        "Free Riders",
    ] {
        game.play(&format!("/turn order army:{army} do:hold")).await;
    }
    game
}

/// A turn in which only these players do anything.
async fn turn_of(game: &mut Game, players: &[&str]) {
    for player in players {
        game.play(&format!("as {player}\n/turn order do:rest"))
            .await;
    }
    game.play("as gm\n/turn advance").await;
}

#[tokio::test]
async fn join_fills_the_smaller_side_with_its_free_armies_and_then_new_ones() {
    let mut game = Game::sample().await;
    game.play("as cat\n/campaign join army:Old Tercios").await;
    let card = join(&mut game, "dan").await;
    assert_says(&card, "Army of the Estates");
    assert_says(&card, "You fight for **The League**");
    for who in ["p1", "p2", "p3", "p4"] {
        assert_says(&join(&mut game, who).await, "You fight for");
    }
    let status = game.play("/campaign status").await;
    let sides = status.field("Factions").unwrap().lines();
    let players: Vec<_> = sides.map(|side| side.matches("<@").count()).collect();
    assert_eq!(players, [4, 4]);
    assert!(!join(&mut game, "p4").await.text().contains("You fight for"));
    game.refused("/army create", "may have 1 army").await;
}

#[tokio::test]
async fn a_late_newcomer_has_an_army_and_an_order_in_three_taps_but_no_secrets() {
    let mut game = quiet_war().await;
    game.play("/turn advance\nas ann\n/turn order do:other target:Poison the wells")
        .await;
    let mut seen = join(&mut game, "eve").await.text();
    assert!(seen.contains("You fight for **The Crown**"), "{seen}");
    seen += &game
        .says("select Forage at Valmont (C6)", "Sealed")
        .await
        .text();
    seen += &game.says("click Ready", "(ready)").await.text();
    for line in [
        "/turn show",
        "/army list",
        "/map show",
        "/log",
        "/campaign join",
        "/siege status",
    ] {
        seen += &format!("{:?}", game.play(line).await.messages);
    }
    game.play("as ann\n/letter to:The Crown text:Poison the river too\nas gm\n/turn advance\nas eve\n/turn show").await;
    game.board_with("**Turn 3**").await;
    seen += &format!("{:?}", game.discord.seen_by("eve"));
    game.refused("/turn order do:loot", "on probation").await;
    for secret in ["Old Tercios", "Marshal's Horse", "Poison"] {
        assert!(!seen.contains(secret), "{secret}: {seen}");
    }
    game.refused("/turn order do:march target:Old Tercios", "knows nothing")
        .await;
    game.refused("/campaign pact with:The League terms:truce", "no vote")
        .await;
    game.says("/campaign join faction:The Crown", "asks to")
        .await;
    game.refused("/army show army:Royal Army", "no army called")
        .await;
    game.says("/campaign leave", "has left").await;
    assert_says(&join(&mut game, "eve").await, "A GM can agree");
    game.play("as gm\nclick Let in").await;
    assert_says(&join(&mut game, "eve").await, "You have had your army");
}

#[tokio::test]
async fn probation_ends_by_a_comrades_tap_or_three_played_turns_unless_the_side_objects() {
    let mut game = quiet_war().await;
    game.play("/turn advance").await;
    let sees = "/army show army:Royal Army";
    join(&mut game, "eve").await;
    game.refused("click Let in", "Only a GM").await;
    game.refused("as bob\nclick Let in", "Only a GM").await;
    game.says("as ann\nclick Let in", "has let").await;
    game.says(&format!("as eve\n{sees}"), "Royal Army").await;

    join(&mut game, "fay").await;
    game.says("as bob\nclick Not unless let in", "keeps").await;
    join(&mut game, "gus").await;
    let file = export_as_gm(&mut game).await;
    game.table.attach("war.json", file);
    game.play("/campaign import file:war.json").await;
    for _ in 0..3 {
        game.refused(&format!("as gus\n{sees}"), "no army called")
            .await;
        turn_of(&mut game, &["ann", "bob", "fay", "gus"]).await;
    }
    assert!(
        game.play(&format!("as gus\n{sees}"))
            .await
            .field("Supplies")
            .is_some()
    );
    assert!(
        game.play("as fay\n/army show army:Blue Brigade")
            .await
            .field("Supplies")
            .is_none()
    );
}

async fn export_as_gm(game: &mut Game) -> Vec<u8> {
    game.play("as gm\n/help").await;
    export(game).await
}

#[tokio::test]
async fn the_bot_stands_in_for_a_player_who_drifts_away_until_they_are_back() {
    let mut game = quiet_war().await;
    let bob = format!("<@{}>", user_id("bob"));
    game.play("as bob\n/turn order do:fortify").await;
    for _ in 0..4 {
        game.says("as gm\n/army show army:Blue Brigade", &bob).await;
        turn_of(&mut game, &["ann"]).await;
    }
    game.says("/turn show army:Blue Brigade", "Its captain's")
        .await;
    game.refused("as eve\n/campaign join army:Blue Brigade", "no army called")
        .await;
    game.crash().await;
    let card = game.says("as bob\n/turn show", "It is yours again").await;
    assert_says(&card, "Blue Brigade");
    game.says("/turn order do:rest", "Sealed").await;
    game.refused("/army create", "may have 1 army").await;
}

#[tokio::test]
async fn weeks_that_a_gm_lets_pass_cost_nobody_their_army() {
    let mut game = quiet_war().await;
    for _ in 0..4 {
        turn_of(&mut game, &[]).await;
    }
    game.says(
        "/army show army:Blue Brigade",
        &format!("<@{}>", user_id("bob")),
    )
    .await;
}

#[tokio::test]
async fn in_a_war_by_invitation_join_only_asks() {
    let mut game = Game::sample().await;
    game.play("/campaign settings by_invitation:true").await;
    assert_says(&join(&mut game, "eve").await, "A GM can agree");
    game.play("as gm\nclick Let in").await;
    assert_says(&join(&mut game, "eve").await, "Pick an order");
}

#[tokio::test]
async fn joining_and_leaving_gives_a_side_no_army() {
    let mut game = quiet_war().await;
    let before = game.play("/turn advance\n/army list").await.text();
    for who in ["eve", "fay"] {
        join(&mut game, who).await;
        game.play("/campaign leave").await;
    }
    assert_eq!(game.play("as gm\n/army list").await.text(), before);
}
