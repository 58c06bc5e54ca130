//! Field battles.

use crate::game::{Game, assert_refused, assert_says};

const OPEN: &str = "as ann\n/battle start attacker:swedes defender:IMPERIALS\nas bob\nclick Accept";

#[tokio::test]
async fn two_players_fight_to_the_end_through_a_crash() {
    let mut game = Game::with_two_armies().await;
    game.play(OPEN).await;
    let waiting = game.play("as ann\n/orders assign dice:0 0 2 2 0 0 3 orders:attack form, attack form, attack form attack\n/battle round").await;
    assert_says(&waiting, "Round 1 waits for **Imperials**");
    assert_eq!(waiting.messages[0].pings, ["@bob"]);
    game.refused("/battle round", "You can force it in 24 hours")
        .await;
    let first = game.play("as bob\n/orders assign\n/battle round").await;
    assert_says(&first, "Round 1: Swedes vs Imperials");

    game.crash().await;
    let mut last = game
        .play("as ann\nclick Next round\nas bob\nclick Next round")
        .await;
    assert_says(&last, "Round 2: Swedes vs Imperials");
    assert_refused(
        &game
            .table
            .click_on(&first.messages[0], "Next round")
            .await
            .unwrap(),
        "",
    );
    while last.buttons().contains(&"Next round") {
        last = game
            .play("as ann\n/battle round\nas bob\n/battle round")
            .await;
    }
    assert_says(&last, "Victory: ");
    assert_says(&last, "Renown +1, now 4");
    assert_says(&last, "Renown -1, now 2");
    game.refused("/battle round", "There is no battle").await;
}
