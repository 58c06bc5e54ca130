//! The pinned war board.

use tercio::terminal::user_id;

use crate::game::Game;

fn boards(game: &Game) -> usize {
    let messages = game.discord.messages().into_iter();
    messages
        .filter(|message| message.text().contains("War board"))
        .count()
}

#[tokio::test]
async fn one_pinned_message_follows_the_war_and_pings_nobody() {
    let mut game = Game::sample().await;
    let [ann, bob] = ["ann", "bob"].map(|name| format!("<@{}>", user_id(name)));
    let first = game.board_with(&format!("waits for {ann} {bob}")).await;
    assert!(first.text().contains("The Crown") && !first.files[0].alt_text.contains("Royal Army"));

    game.play("/turn deadline every:2 days\nas ann\n/turn ready")
        .await;
    let second = game
        .board_with(&format!("waits for {bob}\nDeadline: <t:"))
        .await;
    assert_eq!(second.files, first.files, "the map is not sent again");
    assert!(game.discord.pings().is_empty());

    game.crash().await;
    game.play("as bob\n/turn ready").await;
    let third = game.board_with("**Turn 2**").await;
    assert!(third.id == first.id && third.files != first.files && third.files.len() == 1);
    let card = game.table.click_on(&third, "My turn").await.unwrap();
    assert!(card.ephemeral() && card.text().contains("Blue Brigade"));
    game.table.play("as cat").await.unwrap();
    assert!(
        game.table
            .click_on(&third, "Join")
            .await
            .unwrap()
            .ephemeral()
    );
    assert_eq!(boards(&game), 1);
}

#[tokio::test]
async fn the_board_comes_back_once_and_moves_with_the_war() {
    let mut game = Game::sample().await;
    let first = game.board_with(&user_id("bob").to_string()).await;
    game.discord.delete_message(&first);
    game.discord.lose_next(1, 500, "POST /channels/.*/messages");
    game.play("as ann\n/turn ready").await;
    assert_ne!(game.board_with("War board").await.id, first.id);
    assert_eq!(boards(&game), 1);

    game.play("as gm\nin annex\n/campaign channel war:River War\n/turn advance")
        .await;
    assert_eq!(game.board_with("**Turn 2**").await.channel.path, "annex");
    assert_eq!(boards(&game), 1);
}

#[tokio::test]
async fn the_board_of_a_war_that_is_over_names_the_victor_and_is_unpinned() {
    let mut game = Game::sample().await;
    let board = game.board_with("War board").await;
    game.play("/campaign end").await;
    let is_last = |content: &str| content == "**River War**";
    let last = game.discord.edited(&board, is_last).await.unwrap();
    assert!(last.text().contains("The war is over") && last.components().next().is_none());
    assert_eq!(game.discord.pinned(), []);
}

#[tokio::test]
async fn a_deleted_war_takes_its_board_with_it() {
    let mut game = Game::sample().await;
    game.board_with("War board").await;
    game.play("/campaign delete\nclick Delete").await;
    let is_gone = || (boards(&game) == 0).then_some(());
    game.discord.until(is_gone).await.unwrap();
}

#[tokio::test]
async fn the_board_stops_naming_a_forgotten_player() {
    let mut game = Game::sample().await;
    let [ann, bob] = ["ann", "bob"].map(|name| format!("<@{}>", user_id(name)));
    game.board_with(&format!("waits for {ann} {bob}")).await;
    game.play("as ann\n/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    game.board_with(&format!("waits for {bob}")).await;
}
