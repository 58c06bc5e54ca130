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

#[tokio::test]
async fn a_challenge_waits_for_the_defender_alone() {
    let mut game = Game::with_two_armies().await;
    let challenge = game.play("as ann\n/battle start defender:Imperials").await;
    assert_eq!(challenge.messages[0].pings, ["@bob"]);
    game.refused("click Accept", "Only the player of Imperials")
        .await;
    game.refused("/battle round", "Only the player of Imperials")
        .await;
    game.refused("/orders roll", "must first tap Accept").await;
    game.refused("as eve\nclick Decline", "is not yours").await;
    assert_says(&game.play("as bob\nclick Decline").await, "called off");
    assert_refused(
        &game
            .table
            .click_on(&challenge.messages[0], "Accept")
            .await
            .unwrap(),
        "no longer open",
    );
}

#[tokio::test]
async fn a_double_tap_and_a_redelivery_fight_one_round() {
    let mut game = Game::with_two_armies().await;
    let opened = game
        .play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    game.play("click Next round").await;
    assert_refused(
        &game
            .table
            .click_on(&opened.messages[0], "Next round")
            .await
            .unwrap(),
        "was for round 1",
    );
    let rested = game.play("/battle modifier army:Swedes name:High ground stat:Morale amount:50\n/battle modifier army:Imperials name:Walls stat:Morale amount:50\n/battle round").await;
    game.discord.redeliver(&rested).await.unwrap();
    assert_says(&game.play("/battle status").await, "Round 3 waits");
}

#[tokio::test]
async fn no_round_waits_for_an_enemy_without_a_player() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/army create name:Bandits troops:5 tercios funds:5000")
        .await;
    assert_says(
        &game
            .play("as ann\n/battle start defender:Bandits\nas gm\nclick Accept\nas ann\n/battle round")
            .await,
        "Round 1:",
    );
    assert_says(&game.play("/battle round rounds:99").await, "Victory: ");
}

#[tokio::test]
async fn withdrawing_loses_and_both_sides_can_agree_to_a_draw() {
    let mut game = Game::with_two_armies().await;
    game.play(OPEN).await;
    assert_says(
        &game.play("/battle end").await,
        "An offer from **Imperials**",
    );
    game.refused("/battle end", "already offered").await;
    assert_says(
        &game.play("as ann\nclick Agree to a draw").await,
        "ends in a draw",
    );

    game.play(OPEN).await;
    assert_says(
        &game.play("click Withdraw\nclick Withdraw now").await,
        "will withdraw",
    );
    let end = game.play("as ann\n/battle round").await;
    assert_says(&end, "Victory: Swedes");
    let dice = game.play("click Dice").await.text();
    assert!(dice.contains("**Pursuit**") && !dice.contains("**Shock**"));
    assert_says(&game.play("/battle status").await, "victory for **Swedes**");
}

#[tokio::test]
async fn a_standing_plan_spares_its_player_the_rounds() {
    let mut game = Game::with_two_armies().await;
    game.play(OPEN).await;
    game.play("/orders plan dice:0 0 0 0 0 0 2 orders:form attack")
        .await;
    let dice = game.play("as ann\nclick Advised\nclick Dice").await;
    assert_says(&dice, "Orders: Imperials (by plan)");
    assert_says(&dice, "Heavy Cavalry: **form, attack**");
    assert_says(
        &game.play("click Standing plan\nclick Always advised").await,
        "Victory: ",
    );
    assert_eq!(game.discord.pings(), ["@bob", "@ann"]);
}

#[tokio::test]
async fn allies_late_arrivals_ambushes_and_modifiers() {
    let mut game = Game::with_two_armies().await;
    game.play("as ann\n/army give troops:2 tercios player:@cat")
        .await;
    game.refused(
        "/battle start defender:Imperials ambush:attacker",
        "Only a GM",
    )
    .await;
    let opened = game
        .play("as gm\n/battle start attacker:Swedes defender:Imperials ambush:attacker")
        .await;
    assert_says(&opened, "**caught**");
    game.play("/battle modifier army:Swedes name:High ground stat:Shock amount:3")
        .await;
    let first = game.play("/battle round\nclick Dice").await;
    assert_says(&first, "High ground +3");
    assert_says(&first, "Orders: Imperials**\nNone: caught in the ambush.");

    assert_says(
        &game.play("as cat\n/battle join side:attacker").await,
        "Asks to join the attack",
    );
    game.refused("click Accept", "Only a player who was asked")
        .await;
    game.refused("as ann\nclick Accept", "Only a player who was asked")
        .await;
    assert_says(
        &game.play("as bob\nclick Accept").await,
        "3 armies are on the field",
    );
    assert_says(&game.play("as cat\n/orders roll").await, "its share of");
    game.refused("as ann\n/orders roll", "already rolled").await;
    game.refused("/orders assign force:Swedes 2", "is not yours")
        .await;
    game.says("as gm\n/battle round\nclick Dice", "Attackers: **")
        .await;
}

#[tokio::test]
async fn every_entry_that_acts_in_battle_is_named_on_its_cards() {
    let mut game = Game::start().await;
    let specialists = "chirurgeons, line officers, master smiths, standard bearers, war wizards";
    let assets = "venerable chronicler, crazed apothecary, battlefield reliquary, embedded assassins, varangians, great captain, horse lords, wallbreaker, fey allies, magical beasts, archmage";
    game.play(&format!("/army create name:All troops:9 tercios, {specialists} funds:99000 renown:50 speciality:reaper assets:{assets}\n/army create name:Foe")).await;
    let opened = game
        .play("/battle start attacker:All defender:Foe\nclick Dice")
        .await
        .text()
        .to_lowercase();
    for name in [specialists, assets, "reaper"]
        .iter()
        .flat_map(|list| list.split(", "))
    {
        assert!(opened.contains(name), "{name}");
    }
    game.says("/battle round\nclick Dice", "Archmage of All: ")
        .await;
}

#[tokio::test]
async fn the_largest_armies_and_the_longest_battle_fit() {
    let mut game = Game::start().await;
    for side in ["A", "B"] {
        let name = format!("{side}{}", "_*".repeat(29));
        game.play(&format!("/army create name:{name} troops:40 jaegers, 30 tercios, 30 dragoons, 30 chirurgeons funds:10000000")).await;
        game.play(&format!("/army edit army:{name} leadership:1000 morale:1000 max_health:100000 health:100000 disorder:3")).await;
    }
    game.play(&format!(
        "/battle start attacker:A{0} defender:B{0}",
        "_*".repeat(29)
    ))
    .await;
    assert_says(
        &game
            .play("click By hand\nclick More units\nselect Light Infantry 40\nclick Rally")
            .await,
        "1 die: rally",
    );
    game.says("/battle round\nclick Dice\nclick Next", "Page 2 of")
        .await;
    assert_says(&game.play("/battle round rounds:9").await, "Night falls");
    assert_eq!(game.play("/log").await.files().count(), 1);
}

#[tokio::test]
async fn a_forecast_changes_nothing() {
    let mut game = Game::start().await;
    game.play("/army create name:Many troops:6 tercios funds:6000\n/army create name:Few troops:jaegers funds:500").await;
    let before = game.play("/log").await.text();
    let forecast = game
        .play("/battle forecast attacker:Many defender:Few")
        .await;
    let forecast = if forecast.ephemeral() {
        game.discord.followed_up(&forecast, 2).await.unwrap()
    } else {
        forecast
    };
    assert!(forecast.field("Win").unwrap().contains("99."));
    assert_eq!(forecast.files().count(), 1);
    assert_eq!(game.play("/log").await.text(), before);
}

#[tokio::test]
async fn plans_that_were_left_beforehand_fight_the_whole_battle() {
    let mut game = Game::with_two_armies().await;
    let fought = game
        .play(
            "as ann
        /orders plan plan:advised
        /battle start defender:Imperials
        as bob
        /orders plan plan:even
        click Accept",
        )
        .await;
    assert!(!fought.buttons().contains(&"Next round") && !fought.text().contains("`0`"));
    game.refused("/battle round", "no battle").await;
}

#[tokio::test]
async fn a_pursuit_names_only_the_army_that_left() {
    let mut game = Game::with_two_armies().await;
    let round = game
        .play(
            "as gm
        /army create name:Saxons troops:9 tercios funds:9000
        /battle start attacker:Swedes defender:Imperials
        /battle join army:Saxons side:attacker
        /battle withdraw army:Saxons
        click Dice",
        )
        .await;
    let text = round.text();
    let pursuit = text
        .split("\n**")
        .find(|section| section.starts_with("Pursuit"))
        .unwrap();
    assert!(
        pursuit.contains("damage to Saxons") && !pursuit.contains("Attackers"),
        "{pursuit}"
    );
}
