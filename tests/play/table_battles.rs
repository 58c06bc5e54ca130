//! Battles that are fought on a real table.

use crate::game::{Game, assert_says};

/// Ann's Royal Army has attacked `enemy` at E6, in the thread that the table is then in.
async fn meeting(enemy: &str) -> Game {
    let mut game = Game::sample().await;
    game.play(&format!(
        "/campaign settings battles:table
        /campaign deploy army:Royal Army at:D6
        /campaign deploy army:{enemy} at:E6
        /turn order army:{enemy} do:rest
        /turn order army:Royal Army do:march target:E6
        /orders plan army:Royal Army plan:advised
        /turn advance"
    ))
    .await;
    game.discord.post_with("tap who won").await.unwrap();
    game.play("as ann\n/battle status battle:Royal Army").await;
    game
}

#[tokio::test]
async fn one_side_reports_the_other_confirms_and_the_map_moves_on() {
    let mut game = meeting("Blue Brigade").await;
    game.says("/turn ready\nas bob\n/turn ready", "Turn 2")
        .await;
    game.refused("as eve\nclick Royal Army won", "command nothing")
        .await;
    let claim = game
        .play("as ann\nclick Royal Army won\nclick Crushing")
        .await;
    assert_eq!(claim.messages[0].pings, ["@bob"]);
    game.refused("click Confirm", "Your side reported").await;
    game.says("as bob\nclick Dispute", "disputes").await;
    game.play("as ann\nclick Royal Army won\nclick Heavy").await;
    game.crash().await;
    game.play("as bob\n/turn show").await;
    let old = game
        .table
        .click_on(&claim.messages[0], "Confirm")
        .await
        .unwrap();
    assert_says(&old, "Another result");
    let end = game.says("click Confirm", "Victory: Royal Army").await;
    assert_says(&end, "fought on the table");
    assert_says(&end, "Renown +1");
    game.refused("/undo", "only a GM").await;
    game.says("/turn show", "Fell back").await;
    game.says(
        "/turn ready\nas ann\n/turn ready\n/campaign status\nclick Roll of honour",
        "1 victory",
    )
    .await;
}

#[tokio::test]
async fn a_gm_confirms_for_an_army_without_a_player() {
    let mut game = meeting("Free Riders").await;
    game.says("click Royal Army won\nclick Light", "A GM confirms")
        .await;
    game.refused("click Confirm", "Your side reported").await;
    game.says("as gm\nclick Confirm", "Victory: Royal Army")
        .await;
}

#[tokio::test]
async fn dice_fight_it_when_both_ask_or_the_turn_is_forced() {
    let mut game = meeting("Blue Brigade").await;
    game.play("click Use dice").await;
    game.refused("/battle round battle:Royal Army", "must agree")
        .await;
    game.says("as bob\n/battle round battle:Royal Army", "Round 1")
        .await;
    game.refused("click Royal Army won", "with dice now").await;

    let mut game = meeting("Blue Brigade").await;
    game.play("click Royal Army won\nclick Crushing\nas bob\nclick Dispute\nas gm\n/turn advance")
        .await;
    game.discord.post_with("standing plans").await.unwrap();
}

#[tokio::test]
async fn silence_does_not_give_the_loser_another_chance() {
    let mut game = meeting("Blue Brigade").await;
    game.play("click Royal Army won\nclick Crushing\n/turn ready\nas bob\n/turn ready")
        .await;
    let desk = game.play("as gm\n/turn show").await;
    let bob = format!("<@{}>", tercio::terminal::user_id("bob"));
    assert_eq!(desk.field("Waiting for"), Some(bob.as_str()));
    assert!(
        desk.field("On the table")
            .unwrap()
            .contains("Royal Army won, with crushing losses")
    );
    game.play("/turn advance").await;
    game.discord.post_with("so it stands").await.unwrap();
}

#[tokio::test]
async fn a_result_that_nobody_could_dispute_does_not_stand_at_a_deadline() {
    let mut game = meeting("Blue Brigade").await;
    game.play("click Royal Army won\nclick Crushing\nas gm\n/turn deadline in:1 second")
        .await;
    game.discord
        .post_with("fought by standing plans")
        .await
        .unwrap();
}

#[tokio::test]
async fn to_withdraw_is_to_report_a_light_defeat() {
    let mut game = meeting("Blue Brigade").await;
    game.says("/battle withdraw", "Blue Brigade won, with light losses")
        .await;
    game.says("as bob\nclick Confirm", "Victory: Blue Brigade")
        .await;
}
