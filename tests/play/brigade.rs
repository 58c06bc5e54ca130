//! Stand-alone brigades, and advice.

use serde_json::{Value, json};

use crate::archive::export;
use crate::game::{Game, assert_says};

#[tokio::test]
async fn advice_gives_the_published_chances() {
    let mut game = Game::start().await;
    game.play(
        "/brigade create name:Blue command:16 battalions:Guards, Line, Militia, Guns disorder:2",
    )
    .await;
    let advice = game.play("/orders advise need:2 2 successes:6").await;
    assert_says(&advice, "is **56.2%**");
    assert_says(
        &advice,
        "**Guards** (disorder 2), 3 dice\n**Line** (disorder 2), 3 dice\n-# Each: 100% for an order, 75% for 2, 25% for 3",
    );
    assert_says(&advice, "/orders assign `dice:3 3`");
}

#[tokio::test]
async fn orders_change_formation_and_rally_and_aides_add_dice() {
    let mut game = Game::start().await;
    game.play("/campaign settings command_dice:3\n/brigade create name:Blue command:40 aides:2 battalions:3 disorder:1 2 0").await;
    assert_says(&game.play("/orders roll").await, "on 42 dice at 3+");
    game.refused("/orders roll", "already rolled").await;
    game.play("/orders assign dice:4 5 5 orders:rally, move in column, square")
        .await;
    let battalions = game.play("/brigade show").await;
    assert_eq!(
        battalions.field("Battalions"),
        Some("Battalion 1: line\nBattalion 2: column, disorder 2\nBattalion 3: square")
    );
    assert_says(
        &game.play("click Roll command dice\n/brigade show").await,
        "Round 2.",
    );
}

#[tokio::test]
async fn the_sides_take_turns_and_aides_move_between_rounds() {
    let mut game = Game::start().await;
    for (player, name) in [("ann", "Blue"), ("ann", "Yellow"), ("bob", "Red")] {
        game.play(&format!(
            "as {player}\n/brigade create name:{name} command:6 battalions:2"
        ))
        .await;
    }
    assert_says(
        &game.play("as ann\n/orders assign force:Blue").await,
        "To activate: Red.",
    );
    game.refused("/orders roll force:Yellow", "the other side is next")
        .await;
    game.refused("/orders roll force:Blue", "has had its turn")
        .await;
    game.refused("/brigade edit name:Yellow aides:1", "between rounds")
        .await;
    game.refused("/brigade round name:Blue", "before Red has had its turn")
        .await;
    game.play("as bob\n/orders roll\nclick Even\nas ann\n/orders assign force:Yellow")
        .await;
    assert_says(
        &game.play("/brigade edit name:Yellow aides:1").await,
        "6 + 1 aide-de-camp",
    );
    assert_says(
        &game.play("/orders assign force:Yellow").await,
        "Round 2. To activate: Red.",
    );
}

#[tokio::test]
async fn a_list_changes_only_the_battalions_that_it_reaches() {
    let mut game = Game::start().await;
    game.play(
        "/brigade create name:Blue command:9 battalions:Foot, Horse, Guns, Train disorder:2 formations:square
        /brigade edit disorder:3 1 formations:line column
        /brigade edit battalions:Horse, Foot, Train",
    )
    .await;
    game.refused("/brigade edit disorder:1 1 1 1", "4 battalions")
        .await;
    game.refused(
        "/brigade edit formations:line line line line",
        "3 battalions",
    )
    .await;
    let file: Value = serde_json::from_slice(&export(&mut game).await).unwrap();
    assert_eq!(
        file["records"]["brigade/1"]["battalions"],
        json!([
            {"name": "Horse", "disorder": 1, "formation": "column"},
            {"name": "Foot", "disorder": 3, "formation": "line"},
            {"name": "Train", "disorder": 2, "formation": "square"},
        ])
    );
}

#[tokio::test]
async fn disorder_is_a_tap_and_successes_can_come_from_real_dice() {
    let mut game = Game::start().await;
    game.play("as ann\n/brigade create name:Blue command:9 battalions:Foot, Horse")
        .await;
    let card = game
        .play("select Disorder Horse\nselect Disorder Horse\nselect Steady Horse")
        .await;
    assert_eq!(
        card.field("Battalions"),
        Some("`1` Foot: line\n`2` Horse: line, disorder 1")
    );
    game.refused("as bob\nselect Disorder Foot", "not yours")
        .await;
    game.refused("as ann\n/orders roll successes:10", "rolls 9 dice")
        .await;
    game.says(
        "select 7 successes",
        "7 successes on 9 dice at 4+\nRolled with real dice",
    )
    .await;
    game.says("/orders assign dice:3", "4 successes stay unspent")
        .await;
    game.says("/orders roll successes:0", "0 successes").await;
    game.refused(
        "/army create name:Swedes\n/orders roll force:Swedes successes:9",
        "Only a brigade",
    )
    .await;
    game.says(
        "/brigade create name:Host command:100 battalions:40 disorder:1",
        "Battalion 40",
    )
    .await;
}
