//! What a turn's card warns of and points to.

use tercio::terminal::user_id;

use crate::game::{Game, assert_says};

#[tokio::test]
async fn an_order_is_read_back_with_the_enemy_on_its_route_and_the_walls_in_its_way() {
    let mut game = Game::sample().await;
    game.play(
        "/campaign deploy army:Royal Army at:F7
        /campaign deploy army:Blue Brigade at:G7
        /turn advance",
    )
    .await;
    let order = "as ann\n/turn order do:march target:I7 via:G7";
    game.says(
        order,
        "**Blue Brigade** stands on this route at G7, with about",
    )
    .await;
    let aimed = game.play("/turn order do:march target:Blue Brigade").await;
    assert!(!aimed.text().contains("stands on this route"));

    game.play("as gm\n/campaign place name:Bergmond walls:60")
        .await;
    let storm = "as ann\n/turn order do:assault target:Bergmond";
    game.says(storm, "The walls (60) outweigh its Shock").await;
}

#[tokio::test]
async fn the_card_counts_soldiers_and_points_to_recruits_where_there_is_gold_for_them() {
    let mut game = Game::sample().await;
    let card = game
        .says("as ann\n/turn show", "Tap **Army** to recruit here")
        .await;
    assert_says(&card, "00 soldiers");
    game.play("as gm\n/army edit army:Royal Army treasury:0")
        .await;
    assert!(
        !game
            .play("as ann\n/turn show")
            .await
            .text()
            .contains("to recruit here")
    );
}

#[tokio::test]
async fn a_ruling_can_have_the_turn_wait_for_another_order() {
    let mut game = Game::sample().await;
    game.play(
        "/army edit army:Royal Army treasury:50
        as ann
        /turn order do:other target:Fly
        /turn ready
        as bob
        /turn ready",
    )
    .await;
    let ruling = "as gm\n/turn rule ruling:No gold:-200 reopen:true";
    game.says(ruling, "could not bear all of that change").await;
    let card = game.says("as ann\n/turn show", "Turn 1: Royal Army").await;
    assert!(card.components().any(|control| control.name() == "Ready"));
}

#[tokio::test]
async fn an_enemy_sends_wagons_once_a_turn_and_under_its_faction_s_name() {
    let mut game = Game::sample().await;
    game.play(
        "/campaign deploy army:Royal Army at:F7
        /campaign deploy army:Blue Brigade at:G7
        /turn advance",
    )
    .await;
    let send = "as bob\n/army send to:Royal Army gold:1";
    game.play(send).await;
    game.discord
        .post_with("Wagons from Blue Brigade (The League)")
        .await
        .unwrap();
    game.refused(send, "once in a turn").await;
}

#[tokio::test]
async fn help_and_my_turn_lead_into_the_war_under_way() {
    let mut game = Game::sample().await;
    let zoe = user_id("zoe");
    game.play(&format!(
        "/party create name:The Rats at:Bergmond players:<@{zoe}>"
    ))
    .await;
    game.says("as zoe\n/help", "To play this channel's war")
        .await;
    game.says("click My turn", "The Rats").await;
}

#[tokio::test]
async fn the_standings_name_the_holders_of_the_places_that_win() {
    let mut game = Game::sample().await;
    game.play("/campaign victory places:Valmont, Bergmond and Lindenau")
        .await;
    game.board_with("Valmont: The Crown\nBergmond: nobody\nLindenau: The League")
        .await;
}

#[tokio::test]
async fn a_lone_player_is_told_that_the_turn_waits_for_a_gm() {
    let mut game = Game::start().await;
    let ready = "/campaign start name:River sample:true
        as ann
        /campaign join army:Royal Army
        /turn ready";
    game.says(ready, "the turn waits for a GM").await;
}
