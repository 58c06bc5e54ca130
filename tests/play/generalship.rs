//! The orders that generals give, as players type and tap them.

use crate::game::{Game, assert_says};

#[tokio::test]
async fn a_march_is_read_back_with_its_stops_company_and_contact() {
    let mut game = Game::sample().await;
    let card = game
        .play(
            "as ann\n/turn order do:besiege target:Bergmond via:richeroy with:marshal contact:halt",
        )
        .await;
    assert_says(
        &card,
        "by way of Richeroy (E3), in company with Marshal's Horse, halting short of any enemy",
    );
    assert_says(&card, "will come along");
    game.refused(
        "/turn order do:march target:Bergmond with:Blue Brigade",
        "No other army of your side",
    )
    .await;
    game.refused("/turn order do:rest contact:halt", "takes it nowhere")
        .await;
    game.crash().await;
    game.says(
        "as gm\n/turn advance\nas ann\n/turn show",
        "in company with Marshal's Horse",
    )
    .await;
}

#[tokio::test]
async fn taps_hold_join_a_march_and_say_how_to_march() {
    let mut game = Game::sample().await;
    game.says(
        "as ann\n/turn show\nselect Hold at Valmont (C6)",
        "until it gets another order",
    )
    .await;
    game.play("/turn order do:march target:Bergmond").await;
    game.says("select …halting short of any enemy", "(H7), halting short")
        .await;
    game.says(
        "select …in company with Old Tercios",
        "in company with Old Tercios, halting",
    )
    .await;
    game.says(
        "as cat\n/campaign join army:Old Tercios\nas ann\n/turn show",
        "Waits for Old Tercios",
    )
    .await;
    game.play("as cat\n/turn show").await;
    game.says(
        "select March to Bergmond (H7), in company with Royal Army, halting short of any enemy",
        "Royal Army marches with it",
    )
    .await;
}

#[tokio::test]
async fn supplies_are_bought_by_a_tap_or_by_name_and_wagons_are_sent() {
    let mut game = Game::sample().await;
    game.play("/army edit army:Royal Army supplies:0\nas ann\n/army show")
        .await;
    game.says("select Buy 4 Supplies", "for 400 gp").await;
    game.says("/army recruit troops:2 Supplies", "for 200 gp")
        .await;
    game.refused("/army recruit troops:99 supplies", "up to 8 weeks")
        .await;
    game.says(
        "/army send to:old gold:400",
        "Sent 400 gp to **Old Tercios**",
    )
    .await;
    game.refused("/army send to:old supplies:1", "same hex")
        .await;
    game.refused("/army send to:old", "Say how much").await;
    game.refused(
        "/army send to:Blue Brigade gold:1",
        "on your side or in sight",
    )
    .await;
    game.says(
        "as cat\n/campaign join army:Old Tercios\n/turn show",
        "wagons from Royal Army",
    )
    .await;
}

#[tokio::test]
async fn a_gm_sets_the_date_the_opponent_and_any_objective() {
    let mut game = Game::sample().await;
    let card = game
        .play("/campaign settings start_date:1631-09-01 opponent:gentle")
        .await;
    assert_says(&card, "1 September 1631");
    assert_says(&card, "Gentle");
    game.refused(
        "/campaign settings start_date:1/9/1631",
        "such as 1631-09-01",
    )
    .await;
    game.refused(
        "/army edit army:Royal Army objective:besiege Bergmnod",
        "Did you mean Bergmond?",
    )
    .await;
    game.says(
        "/army edit army:Royal Army objective:Bring the Infanta home",
        "neither pursue nor judge",
    )
    .await;
    game.says(
        "/campaign settings start_date:1631-11-24\n/turn advance",
        "Winter has come",
    )
    .await;
    game.says("as ann\n/turn show", "1 December 1631 · winter")
        .await;
    game.says("as ann\n/turn show", "Bring the Infanta home")
        .await;
    game.says(
        "as gm\n/army edit army:Royal Army objective:reach hirschfurt",
        "Reach Hirschfurt",
    )
    .await;
    let card = game
        .play(
            "/army edit army:Royal Army objective:none\n/turn advance\n/army show army:Royal Army",
        )
        .await;
    assert!(!card.text().contains("Objective"), "{}", card.text());
}
