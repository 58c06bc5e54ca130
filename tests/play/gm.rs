//! The GM's reins: wars and channels, settings, the log, undo and house rules.

use crate::game::{Game, assert_says};

#[tokio::test]
async fn a_campaign_is_bound_to_its_channel_and_threads() {
    let mut game = Game::with_two_armies().await;
    game.refused("in war\n/campaign start name:Breda", "Only a GM")
        .await;
    game.play(
        "as gm\n/campaign start name:Breda fog:false\n/campaign settings factions:Dutch; Spanish",
    )
    .await;
    assert_says(&game.play("/army list").await, "No armies yet");
    game.play("/campaign bring army:swedes faction:dutch").await;
    assert_says(&game.play("in war/siege\n/army list").await, "1 army");
    assert_says(&game.play("in tavern\n/army list").await, "2 armies");
    assert_says(
        &game.play("/campaign channel war:breda\n/army list").await,
        "1 army",
    );
    game.refused("/campaign start name:Another", "This channel plays Breda")
        .await;

    game.refused(
        "as bob\n/campaign join faction:French",
        "This war has Dutch and Spanish",
    )
    .await;
    game.play("/campaign join faction:spanish").await;
    game.refused("/campaign join faction:dutch", "Only a GM")
        .await;
    game.refused(
        "/army create name:Rich funds:99999",
        "Only a GM can set funds by hand",
    )
    .await;
    assert_says(&game.play("/army create name:Flanders").await, "Spanish");
    game.refused("/army create name:Second", "A player may have 1 army")
        .await;
}

#[tokio::test]
async fn co_gms_are_named_by_user_or_role() {
    let mut game = Game::with_two_armies().await;
    game.refused("/campaign settings gm:@bob", "Only a GM")
        .await;
    game.play("as cat role=Umpire\n/help\nas gm\n/campaign settings gm:@bob gm_role:Umpire")
        .await;
    for co_gm in ["bob", "cat"] {
        assert_says(
            &game
                .play(&format!("as {co_gm}\n/army rest army:Swedes"))
                .await,
            "A week's rest",
        );
    }
    game.refused(
        "as gm\n/campaign settings remove_gm:@bob\nas bob\n/army rest army:Swedes",
        "Only a GM",
    )
    .await;
}

#[tokio::test]
async fn the_gm_undoes_rounds_and_the_log_keeps_their_dice() {
    let mut game = Game::with_two_armies().await;
    let before = game.play("as gm\n/army show army:Swedes").await.text();
    let round = game
        .play("/battle start attacker:Swedes defender:Imperials\n/battle round\nclick Dice")
        .await;
    game.crash().await;
    assert!(game.play("/undo steps:2").await.ephemeral());
    assert!(!game.play("click Undo").await.ephemeral());
    game.refused("click Undo", "has moved on").await;
    assert_eq!(game.play("/army show army:Swedes").await.text(), before);
    let log = game.play("/log army:Swedes").await;
    assert_says(&log, "**undone**");
    let dice = round.embeds().next().unwrap().description.clone();
    for line in dice.split_once("**Shock**").unwrap().1.lines() {
        assert_says(&log, line);
    }
    assert!(!log.text().contains("Imperials is raised"));
}

#[tokio::test]
async fn a_player_undoes_only_their_own_step_that_rolled_nothing() {
    let mut game = Game::with_two_armies().await;
    game.refused("/undo", "rolled dice").await;
    game.play(
        "/army dismiss troops:gendarmes\nas ann\n/army assets assets:varangians\nas bob\n/undo",
    )
    .await;
    assert_eq!(game.play("/army show").await.field("Shock"), Some("17"));
    assert_eq!(
        game.play("/army show army:Swedes").await.field("Shock"),
        Some("20")
    );
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    game.refused("as ann\n/undo", "since built on").await;
    game.refused("/undo steps:2", "Only a GM").await;
    game.refused("as eve\n/undo", "no recent step").await;
}

#[tokio::test]
async fn the_log_is_paged_and_filtered_by_battle() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials name:Lutzen\n/battle round rounds:10").await;
    for supplies in 100..130 {
        game.play(&format!("/army edit army:Swedes supplies:{supplies}"))
            .await;
    }
    assert_says(&game.play("/log").await, "34. Swedes is edited");
    assert_says(&game.play("click Older").await, "14. Swedes is edited");
    let battle = game.play("/log battle:lutzen").await;
    assert!(battle.text().contains("Round 1: Lutzen") && !battle.text().contains("edited"));
}

#[tokio::test]
async fn house_rules_are_asked_about_and_leave_armies_whole() {
    let mut game = Game::with_two_armies().await;
    let handed = game.play("/campaign rules").await;
    let text = String::from_utf8(handed.files().next().unwrap().bytes.to_vec()).unwrap();
    let (start, end) = (
        text.find("[soldiers.heavy_cavalry]").unwrap(),
        text.find("[soldiers.light_artillery]").unwrap(),
    );
    let edited = [&text[..start], &text[end..]]
        .concat()
        .replacen("gp = 500", "gp = 400", 1)
        .replace('\n', "\r\n");
    // As Notepad saves "Unicode".
    game.table.attach(
        "rules.toml",
        format!("\u{FEFF}{edited}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    game.table
        .attach("typo.toml", text.replacen("shock = 1", "shok = 1", 1));
    game.refused("/campaign rules file:rules.toml", "Only a GM")
        .await;
    game.refused(
        "as gm\n/campaign rules file:typo.toml",
        "Did you mean shock? Nothing was applied.",
    )
    .await;

    assert_says(
        &game.play("/campaign rules file:rules.toml").await,
        "500 → **400**",
    );
    assert_eq!(
        game.play("/army show army:Swedes").await.field("Cost"),
        Some("7,500 gp")
    );
    game.play("click Apply").await;
    game.crash().await;
    let swedes = game.play("/army show army:Swedes").await;
    assert_eq!(
        (swedes.field("Cost"), swedes.field("Shock")),
        (Some("7,300 gp"), Some("17"))
    );
    game.refused(
        "/army recruit army:Swedes troops:gendarmes",
        "no longer in this war's rules",
    )
    .await;
    assert_says(
        &game.play("/rules topic:jaegers").await,
        "This war's own house rule.",
    );
    assert_says(
        &game
            .play("as gm manage guild=2\n/rules topic:jaegers")
            .await,
        "500 gp",
    );

    game.play("as gm manage guild=1\n/campaign rules preset:legions\nclick Apply\n/army recruit army:Swedes troops:elephants").await;
    game.play("/campaign rules preset:standard\nclick Apply")
        .await;
    assert_says(
        &game.play("/army show army:Swedes").await,
        "1 War Elephants",
    );
}

#[tokio::test]
async fn the_log_still_finds_an_army_that_is_gone() {
    let mut game = Game::with_two_armies().await;
    let log = game
        .play("as ann\n/army disband\nclick Disband\n/log army:swedes")
        .await;
    assert_says(&log, "Swedes is raised");
}

#[tokio::test]
async fn house_rules_are_listed_in_the_words_of_the_game() {
    let mut game = Game::start().await;
    let proposal = game.play("/campaign rules preset:legions").await;
    insta::assert_snapshot!(game.discord.print(&proposal));
}
