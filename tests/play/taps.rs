//! A whole game with one typed command, and the cards that it shows.

use crate::game::{Game, assert_says};

#[tokio::test]
async fn from_help_to_a_finished_battle_by_tapping() {
    let mut game = Game::start().await;
    game.play(
        "as ann\n/help\nclick Raise an army\nselect Dismiss Heavy Infantry\nselect Light Infantry",
    )
    .await;
    game.play("click Details\nsubmit Army=Swedes\nclick Fight\nclick Fight a rolled enemy")
        .await;
    let mut round = game
        .play("click By hand\nclick Attack\nclick Give orders")
        .await;
    assert_says(&round, "Round 1: Swedes vs");
    while round.buttons().contains(&"Advised") {
        round = game.play("click Advised").await;
    }
    assert!(game.play("click Swedes").await.field("Battles").is_some());
}

#[tokio::test]
async fn two_players_take_one_card_and_one_ping_for_a_round() {
    let mut game = Game::with_two_armies().await;
    game.play("click Fight\nselect Swedes\nas ann\nclick Accept")
        .await;
    let public = |game: &Game| {
        game.discord
            .messages()
            .iter()
            .filter(|message| message.viewer.is_none() && !message.embeds.is_empty())
            .count()
    };
    let (posts, pings) = (public(&game), game.discord.pings().len());
    game.play("click By hand\nselect Heavy Cavalry\nclick Attack\nclick Start over\nclick Fire\nclick Give orders").await;
    game.refused("click Advised", "already given").await;
    let round = game.play("as bob\nclick Hold").await;
    assert!(round.field("Swedes · Fire").is_some());
    assert_eq!(public(&game), posts + 1);
    assert_eq!(game.discord.pings()[pings..], ["@bob"]);
}

#[tokio::test]
async fn the_cards_of_a_battle() {
    let mut game = Game::start().await;
    let script = "as ann
        /army create name:Swedes troops:2 jaegers, 3 tercios, gendarmes, chirurgeons funds:9000 speciality:reaper renown:4 assets:apothecary, varangians
        as bob
        /army create name:Imperials funds:9000 religion:Catholic
        /army list
        /battle start defender:Swedes
        as ann
        click Accept
        /orders roll
        /orders advise
        click Advised
        as bob
        /battle round
        as gm
        /battle round rounds:10
        /rules topic:master smiths";
    let replies = game.table.script(script).await.unwrap();
    insta::assert_snapshot!(
        replies
            .iter()
            .map(|reply| game.discord.print(reply))
            .collect::<Vec<_>>()
            .join("\n")
    );
}

#[tokio::test]
async fn help_leads_by_what_one_wants_to_do_and_names_only_real_commands() {
    let mut game = Game::start().await;
    game.play("/help").await;
    for (goal, command) in [
        ("Fight a battle", "/army create"),
        ("Join a campaign", "/turn show"),
        ("Deal with friends and enemies", "/letter"),
        ("Roll dice", "/odds"),
        ("Fight with characters", "/initiative"),
        ("Run a campaign", "/turn deadline"),
        ("Use my own world", "/map edit"),
        ("Mend a mistake", "/undo"),
    ] {
        let page = game.play(&format!("select {goal}")).await.text();
        // A hint that is no command stays in its backticks.
        assert!(page.contains(command) && !page.contains("`/"), "{page}");
    }
}
