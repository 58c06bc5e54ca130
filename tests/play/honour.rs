//! The server's roll of honour.

use tercio::terminal::user_id;

use crate::archive::export;
use crate::game::{Game, PLAIN};

async fn roll(game: &mut Game, field: &str) -> String {
    let card = game.play("/campaign status\nclick Roll of honour").await;
    card.field(field).unwrap_or_default().to_owned()
}

async fn win(game: &mut Game, winner: &str, loser: &str) {
    game.play(&format!(
        "as gm\n/battle start attacker:{winner} defender:{loser}\n/battle end winner:attacker"
    ))
    .await;
}

#[tokio::test]
async fn it_cannot_be_farmed() {
    let mut game = Game::with_two_armies().await;
    let troops = "troops:2 light infantry, 3 heavy infantry, light cavalry, heavy cavalry";
    game.play(&format!(
        "as ann
        /army create name:Own {troops} {PLAIN}
        /army create name:Lent {troops} {PLAIN}
        /army give army:Lent player:@cat
        as bob
        /army create name:Spare {troops} {PLAIN}
        /army create name:Loaned {troops} {PLAIN}
        /army give army:Loaned player:@dan
        as ann
        /army show army:Swedes
        click Fight
        click Fight a rolled enemy
        as gm
        /battle end winner:attacker"
    ))
    .await;
    win(&mut game, "Swedes", "Own").await;
    win(&mut game, "Swedes", "Lent").await;
    assert_eq!(roll(&mut game, "Players").await, "");
    for loser in ["Imperials", "Imperials", "Spare", "Loaned"] {
        win(&mut game, "Swedes", loser).await;
    }
    let ann = user_id("ann");
    assert_eq!(
        roll(&mut game, "Players").await,
        format!("1. <@{ann}> · Renown +1 · 1 victory")
    );
}

#[tokio::test]
async fn it_sums_the_servers_wars_and_follows_undo_deletion_and_privacy() {
    let mut game = Game::with_two_armies().await;
    win(&mut game, "Swedes", "Imperials").await;
    game.play(
        "in war
        /campaign start name:River War sample:true
        /campaign join army:Royal Army player:@ann",
    )
    .await;
    win(&mut game, "Royal Army", "Blue Brigade").await;
    assert!(
        roll(&mut game, "Players")
            .await
            .ends_with("Renown +2 · 2 victories")
    );
    game.play("/undo").await;
    assert!(roll(&mut game, "Players").await.ends_with("1 victory"));
    game.play("/battle end winner:attacker\n/campaign end winner:The Crown")
        .await;
    let file = export(&mut game).await;
    game.play("/campaign delete\nclick Delete").await;
    game.crash().await;
    assert_eq!(
        roll(&mut game, "Past wars").await,
        "**River War**: won by The Crown, after 0 turns"
    );
    game.table.attach("war.json", file);
    game.play("/campaign import file:war.json").await;
    assert!(roll(&mut game, "Players").await.ends_with("2 victories"));

    game.play("/campaign delete\nclick Delete\nas ann\n/privacy\nclick Remove me from this server\nclick Remove").await;
    assert_eq!(roll(&mut game, "Players").await, "");
    let commanders = roll(&mut game, "Commanders").await;
    assert!(
        commanders.lines().count() == 2 && !commanders.contains("<@"),
        "{commanders}"
    );
    game.play("as gm\n/campaign status\nclick Roll of honour\nselect River War")
        .await;
    assert_eq!(roll(&mut game, "Past wars").await, "");
}
