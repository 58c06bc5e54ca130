//! Scenario files, factions' colours and briefings, a war's own terrain, and the sea.

use tercio::terminal::SentReply;

use crate::game::{Game, assert_says};

const ASH: &str = "only_changes = true
[map.terrain.ash_waste]
colour = \"#555555\"
penalty = 5
forage_percent = 0
favours = \"fire\"";

fn file(reply: &SentReply) -> Vec<u8> {
    reply.files().next().expect("a file").bytes.to_vec()
}

#[tokio::test]
async fn a_gm_alone_gets_the_scenario_and_begins_the_same_war_from_it() {
    let mut game = Game::sample().await;
    game.refused("as ann\n/campaign scenario", "Only a GM")
        .await;
    let written = game.play("as gm\n/campaign scenario").await;
    assert!(written.ephemeral());
    game.table.attach("war.toml", file(&written));
    game.refused(
        "as ann\nin second\n/campaign start file:war.toml",
        "Only a GM",
    )
    .await;
    game.play("as gm\n/campaign start file:war.toml").await;
    game.crash().await;
    let again = String::from_utf8(file(&game.play("/campaign scenario").await)).unwrap();
    assert_eq!(
        again.replace("River War 2", "River War").as_bytes(),
        file(&written)
    );
}

#[tokio::test]
async fn a_file_with_mistakes_begins_nothing() {
    let mut game = Game::start().await;
    let text = "last_turn = 0\n[[factions]]\nname = \"Red\"\ncolor = \"plaid\"";
    game.table.attach("bad.toml", text.as_bytes().to_vec());
    game.refused("/campaign start name:Bad file:bad.toml", "has 2 mistakes")
        .await;
    game.refused("/campaign start file:bad.toml sample:true", "just one of")
        .await;
    game.table.attach("vale.wxx", vec![0x1f, 0x8b, 0xff]);
    game.refused("/campaign start file:vale.wxx", "For a map, begin the war")
        .await;
    game.table
        .attach("old.toml", b"# Ours\nname = \"Ch\xe2teau\"".to_vec());
    game.refused("/campaign start file:old.toml", "as line 2 shows")
        .await;
    game.refused("/campaign start", "Give the war a name").await;
    game.says("/campaign start name:Bad", "The war begins")
        .await;
}

#[tokio::test]
async fn a_briefing_is_for_its_own_faction() {
    let mut game = Game::start().await;
    game.says(
        "/campaign start scenario:short war for two\nas ann\n/campaign join army:Ducal Guard",
        "Briefing: The Elder",
    )
    .await;
    let own = game
        .says("/campaign status\nclick Briefing", "You were born first")
        .await;
    assert!(own.ephemeral() && !own.text().contains("The will names you"));
    game.refused(
        "as cat\n/campaign status\nclick Briefing",
        "no briefing for you",
    )
    .await;
}

#[tokio::test]
async fn a_gm_renames_and_colours_a_faction_and_its_players_stay_in_it() {
    let mut game = Game::sample().await;
    let before = file(&game.play("/map show").await);
    let open = "/campaign settings\nclick Edit factions\nclick The Crown";
    game.refused(
        &format!("{open}\nsubmit \"Name=the league\""),
        "already a faction",
    )
    .await;
    game.says(
        &format!("{open}\nsubmit 1=plaid"),
        "Its colour is as it was",
    )
    .await;
    game.says(
        &format!("{open}\nsubmit Name=Royalists 1=Yellow \"2=Take Bergmond.\""),
        "Colour: yellow",
    )
    .await;
    game.crash().await;
    assert_ne!(file(&game.play("/map show").await), before);
    let status = game.play("as ann\n/campaign status").await;
    assert!(status.text().contains("**Royalists** <@") && !status.text().contains("Crown"));
    game.says("/turn show", "a new briefing").await;
    game.says("/campaign status\nclick Briefing", "Take Bergmond.")
        .await;
    assert!(
        !game
            .play("as bob\n/log")
            .await
            .text()
            .contains("Take Bergmond")
    );
    game.says("as gm\n/undo\n/campaign status", "The Crown")
        .await;
}

#[tokio::test]
async fn a_terrain_of_house_rules_is_painted_foraged_and_fought_on() {
    let mut game = Game::sample().await;
    game.refused("/map edit hex:B7 terrain:ash waste", "no terrain called")
        .await;
    game.table.attach("ash.toml", ASH.as_bytes().to_vec());
    game.play("/campaign rules file:ash.toml\nclick Apply\n/map edit hex:B7 terrain:Ash")
        .await;
    game.refused("/campaign rules preset:standard", "The map has ash")
        .await;
    game.crash().await;
    game.says(
        "/rules topic:terrain",
        "**Ash waste**: penalty 5, forage 0%",
    )
    .await;
    let forecast = "/battle forecast attacker:Royal Army defender:Blue Brigade ground:ash";
    game.says(forecast, "If both sides Fire, the defender")
        .await;
    game.play("/campaign deploy army:Royal Army at:B7\n/turn order army:Royal Army do:forage")
        .await;
    assert_says(
        &game.play("/turn advance\nas ann\n/turn show").await,
        "ash waste yields 0%",
    );
}

#[tokio::test]
async fn an_army_sails_to_the_island_and_can_be_exported_at_sea() {
    let mut game = Game::start().await;
    game.play("/campaign start scenario:large war for three factions\nas ann\n/campaign join army:Sea Wolves").await;
    game.refused("/turn order do:sail target:Skarnhold", "not on a coast")
        .await;
    game.says(
        "/turn order do:besiege target:Aurelia",
        "Takes ship at Eidvik (N10), for 800 gp",
    )
    .await;
    game.play(
        "/turn order do:sail target:Port Jacana\nas gm\n/army edit army:Sea Wolves mobility:1",
    )
    .await;
    game.says("/turn advance\nas ann\n/turn show", "At sea")
        .await;
    let export = file(&game.play("as gm\n/campaign export").await);
    game.table.attach("war.json", export);
    game.play("in second\n/campaign import file:war.json").await;
    game.says("as ann\n/turn show", "Sail to Port Jacana").await;
}

#[tokio::test]
async fn a_war_room_stays_with_its_faction_through_renaming_and_undo() {
    let mut game = Game::sample().await;
    let rooms_are_as_before = async |game: &Game| {
        game.room_with("The Crown", &["ann", "gm"]).await;
        game.room_with("The League", &["bob", "gm"]).await;
    };
    rooms_are_as_before(&game).await;
    for (old, new) in [("The Crown", "Royalists"), ("The League", "The Crown")] {
        let rename =
            format!("/campaign settings\nclick Edit factions\nclick {old}\nsubmit \"Name={new}\"");
        game.says(&rename, "is saved").await;
    }

    rooms_are_as_before(&game).await;
    game.play("/undo steps:2\nclick Undo\n/turn advance").await;
    game.board_with("**Turn 2**").await;
    rooms_are_as_before(&game).await;
}
