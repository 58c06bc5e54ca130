//! Saved characters, ordinary fights, and changes in the middle of a fight.

use std::time::Duration;

use tercio::terminal::SentReply;

use crate::archive::{export, import};
use crate::game::{Game, assert_says};

/// Mira always goes first, and the goblins last.
const MIRA: &str =
    "/character save name:Mira stats:HP 24, AC 16, Init +90, Dart 7d1, Axe +50 9d1, Cure 5d1";
const GOBLINS: &str = "/initiative enemies:2 goblins AC 17, HP 13, +4, 1d6+2, Init -50";

/// Ann's Mira and Bob's Ulf against two goblins, on Mira's turn.
async fn begun() -> Game {
    let mut game = Game::start().await;
    game.play(&format!(
        "as ann\n{MIRA}\nas bob\n/character save name:Ulf stats:HP 30, AC 12, Init +50, Maul 20d1\nas gm"
    ))
    .await;
    tap(&mut game, GOBLINS).await;
    tap(
        &mut game,
        "as ann\nclick Join\nas bob\nclick Join\nas gm\nclick Next",
    )
    .await;
    game
}

/// Plays lines whose last is answered with two messages.
async fn tap(game: &mut Game, lines: &str) -> SentReply {
    let reply = game.play(lines).await;
    game.discord.followed_up(&reply, 2).await.unwrap()
}

/// Waits until the one status card in the channel has been edited to hold `words`.
async fn assert_status(game: &Game, words: &str) {
    let mut cards = Vec::new();
    for _ in 0..500 {
        let messages = game
            .discord
            .messages()
            .into_iter()
            .filter(|message| message.viewer.is_none());
        cards = messages
            .map(|message| message.text())
            .filter(|text| text.contains("Initiative"))
            .collect();
        if matches!(&cards[..], [only] if only.contains(words)) {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("\"{words}\" is not in: {cards:#?}");
}

#[tokio::test]
async fn an_attack_takes_two_taps_and_moves_on_with_a_ping() {
    let mut game = begun().await;
    game.refused("as bob\nclick Dart", "turn of Mira").await;
    game.play("as ann\nclick Dart").await;
    let struck = tap(&mut game, "click Goblin 2").await;
    assert_says(&struck, "**Mira** hits **Goblin 2** with Dart");
    assert_says(&struck, "Next up: **Ulf**");
    assert_eq!(game.discord.pings(), ["@ann", "@bob"]);
    assert_status(&game, "Goblin 2 · bloodied").await;
    game.stop().await;
    game.restart().await;
    let felled = tap(&mut game, "as bob\nclick Maul\nclick Goblin 1").await;
    assert_says(&felled, "**Goblin 1** is down");
    assert_status(&game, "~~Goblin 1~~ · down").await;
    assert_says(
        &tap(&mut game, "as gm\nclick Roll for them").await,
        "Next up: **Mira**",
    );
    assert_status(&game, "Round 2").await;
    tap(&mut game, "as ann\nclick Dart\nclick Goblin 2").await;
    game.says("as gm\nclick End the fight", "Victory for the party")
        .await;
    game.says("/battle status", "victory for **Mira** and **Ulf**")
        .await;
}

#[tokio::test]
async fn an_undo_takes_the_status_card_back_too() {
    let mut game = begun().await;
    tap(&mut game, "as ann\nclick Dart\nclick Goblin 2").await;
    assert_status(&game, "▶ **Ulf**").await;
    game.play("as gm\n/undo").await;
    assert_status(&game, "▶ **Mira**").await;
    let struck = tap(&mut game, "as ann\nclick Dart\nclick Goblin 1").await;
    assert_says(&struck, "Next up: **Ulf**");
}

#[tokio::test]
async fn advantage_rolls_two_dice_and_a_turn_can_go_on() {
    let mut game = begun().await;
    let struck = tap(
        &mut game,
        "as ann\nclick Axe\nclick Advantage\nclick Keep the turn\nclick Goblin 1",
    )
    .await;
    let text = struck.text();
    let (_, faces) = text.split_once("+50 = ").unwrap();
    assert_eq!(
        faces.split_once(')').unwrap().0.matches(", ").count(),
        1,
        "{text}"
    );
    assert_says(&struck, "Next up: **Mira**");
}

#[tokio::test]
async fn the_enemies_numbers_are_hidden_until_the_gm_shows_them() {
    let mut game = begun().await;
    tap(&mut game, "as ann\nclick Axe\nclick Goblin 1").await;
    tap(&mut game, "as bob\nclick Next").await;
    tap(&mut game, "as gm\nclick Roll for them").await;
    let mut seen = game.play("as ann\n/log").await.text();
    for line in [
        "/force list",
        "/battle save group:Goblin 2",
        "/battle forecast",
        "click Manage",
    ] {
        seen += &game.play(line).await.text();
    }
    let public = game
        .discord
        .messages()
        .into_iter()
        .filter(|message| message.viewer.is_none());
    seen.extend(public.map(|message| message.text()));
    for secret in ["AC 17", "/13", "HP 13", "1d6+2"] {
        assert!(!seen.contains(secret), "{secret} is in: {seen}");
    }
    game.play("as gm\nclick Manage\nclick Show numbers").await;
    assert_status(&game, "Goblin 2 · 13/13 hp · AC 17").await;
}

#[tokio::test]
async fn a_player_neither_ends_the_fight_nor_takes_back_a_blow() {
    let mut game = begun().await;
    for command in ["as ann\n/battle end", "as ann\n/battle round"] {
        game.refused(command, "Only whoever runs this fight").await;
    }
    game.play("as ann\n/battle strike damage:1 target:Goblin 1")
        .await;
    game.refused("as ann\n/undo", "revealed something").await;
}

#[tokio::test]
async fn a_character_is_healed_revived_and_taken_out() {
    let mut game = begun().await;
    game.says("/battle strike damage:99 target:Ulf", "**Ulf** is down")
        .await;
    game.refused("as eve\n/battle heal target:Ulf amount:5", "Only a GM")
        .await;
    game.refused("as ann\n/battle heal target:Goblin 1 amount:5", "Only a GM")
        .await;
    let cured = tap(&mut game, "click Dart\nclick Back\nclick Cure\nclick Ulf").await;
    assert_says(&cured, "regains **5** hp and is back up");
    assert_says(&cured, "Next up: **Ulf**");
    game.says("/battle heal target:Ulf amount:90", "regains **25** hp")
        .await;
    game.refused("/battle heal target:Ulf amount:1", "lost no hit points")
        .await;
    game.refused("/battle withdraw army:Ulf", "Only a GM").await;
    game.says("as bob\n/battle withdraw army:Ulf", "**Goblin")
        .await;
    game.says(
        "click Manage\nselect Ulf\nclick Bring back",
        "back in the fight",
    )
    .await;
}

#[tokio::test]
async fn a_fight_needs_only_names_and_a_condition_lasts_its_rounds() {
    let mut game = Game::start().await;
    let opened = game.play("as cat\n/initiative enemies:Vex").await;
    assert_eq!(
        (opened.ephemeral(), opened.buttons()),
        (false, vec!["Join", "Next", "Manage"])
    );
    game.says("as ann\nclick Join\nsubmit 0=Mira", "Mira").await;
    game.says("/character list", "**Mira**").await;
    game.refused("click Next", "Whoever runs this fight").await;
    tap(&mut game, "as cat\nclick Next").await;
    game.play("/battle condition target:Vex name:prone rounds:2")
        .await;
    assert_status(&game, "prone (2 rounds)").await;
    for _ in 0..3 {
        assert!(!tap(&mut game, "click Next").await.text().contains("ends"));
    }
    assert_says(&tap(&mut game, "click Next").await, "**Vex**: prone ends");
    game.refused(
        "as ann\n/initiative enemies:Dragon",
        "whoever runs this fight",
    )
    .await;
    game.says("as cat\n/battle end", "The fight is over").await;
}

#[tokio::test]
async fn a_skirmish_grows_into_a_swarm_war_and_back() {
    let mut game = begun().await;
    tap(
        &mut game,
        "/initiative enemies:30 orcs AC 13, HP 4, +1, 1d6, ML 2",
    )
    .await;
    assert_status(&game, "Swarm War").await;
    game.play("/battle strike damage:60 target:Orcs").await;
    assert_status(&game, "~~Orcs~~ · fled").await;
    assert!(
        !game
            .play("/battle status")
            .await
            .text()
            .contains("Swarm War")
    );
}

#[tokio::test]
async fn a_saved_roll_is_an_attack_and_a_mass_fight_is_joined() {
    let mut game = Game::start().await;
    game.play("as ann\n/macro save name:smite dice:d20+99; 8d1\n/macro save name:hide dice:d20+5")
        .await;
    let saved = game
        .play("/character save name:Mira stats:HP 24, Init +90")
        .await;
    assert_eq!(saved.field("Attacks"), Some("**smite**: 1d20+99 for 8d1"));
    game.play("as gm\n/battle quick attacker:30 orcs HP 4 defender:20 guards HP 4")
        .await;
    game.says("as ann\nclick Join\nclick guards", "Mira · 24/24 hp")
        .await;
    tap(&mut game, "click Next").await;
    assert_says(
        &tap(&mut game, "click smite\nclick orcs").await,
        "with smite",
    );
    let rounds = game.play("as gm\nclick Manage\nclick Whole rounds").await;
    assert!(rounds.buttons().contains(&"To the end"), "{rounds}");
    game.says("/initiative", "▶").await;
}

#[tokio::test]
async fn stats_change_in_the_middle_of_any_fight() {
    let mut game = Game::start().await;
    game.play("/force create name:Orcs count:30 hp:4 ac:12\n/force create name:Men count:9 hp:4 player:@ann\n/battle start attacker:Orcs defender:Men").await;
    game.says(
        "/force edit name:Orcs ac:18 save:+3",
        "now has AC 18, Save +3",
    )
    .await;
    game.refused("/force edit name:Orcs count:90", "is in a battle")
        .await;
    let changed = game
        .play("click Manage\nselect Men\nclick Change stats\nsubmit 0=\"Attack +7\"")
        .await;
    assert_says(&changed, "+7 to hit");
    game.refused("as ann\n/force edit name:Men ac:30", "Only a GM")
        .await;
}

#[tokio::test]
async fn a_form_takes_a_block_and_mend_corrects_it() {
    let mut game = Game::start().await;
    let made = game
        .play(
            r#"/force create
submit 1="2d1 Newts\nArmour Class 6 [13]\nHit Dice 3 to 5\nMovement 90'\nMorale 7""#,
        )
        .await;
    assert_eq!(
        ["Count", "AC", "HD", "Morale"].map(|name| made.field(name).unwrap()),
        ["2", "13", "3", "7"]
    );
    assert_says(&made, "Hit Dice 3 to 5");
    let mended = game.play("click Mend\nsubmit 1=\"HD 5\"").await;
    assert_eq!(
        (mended.field("HD"), mended.field("AC")),
        (Some("5"), Some("13"))
    );
    tap(&mut game, GOBLINS).await;
    game.says("click Mend\nsubmit 0=\"HP 20\"", "**Goblin 2** · 20/20 hp")
        .await;
}

#[tokio::test]
async fn an_ordinary_fight_survives_undo_and_an_import() {
    let mut game = begun().await;
    game.play("/battle condition target:Ulf name:blessed rounds:3")
        .await;
    let before = game.play("/battle status").await.text();
    tap(&mut game, "as ann\nclick Dart\nclick Goblin 1").await;
    assert_eq!(
        game.play("as gm\n/undo\n/battle status").await.text(),
        before
    );
    let file = export(&mut game).await;
    game.table.play("as gm manage guild=2").await.unwrap();
    assert_says(&import(&mut game, file).await, "Imported");
    assert_eq!(game.play("/battle status").await.text(), before);
}

#[tokio::test]
async fn characters_are_a_users_own_and_privacy_deletes_them() {
    let mut game = Game::start().await;
    game.play(&format!(
        "as ann dm\n{MIRA}\n/character save name:Brand stats:HP 9"
    ))
    .await;
    game.crash().await;
    game.says(
        "as ann\n/character list\nselect Mira",
        "**Mira** (joins next)",
    )
    .await;
    game.refused("/character save name:Bad stats:HP lots", "HP lots")
        .await;
    game.refused("as bob\n/character delete name:Mira", "no character")
        .await;
    game.says("as ann\n/character delete name:brand", "Deleted")
        .await;
    game.says(
        "/privacy\nclick Remove all my data\nclick Remove\n/character list",
        "None yet",
    )
    .await;
}

#[tokio::test]
async fn a_saved_character_wades_into_a_war_roll_but_not_against_a_player() {
    let mut game = Game::start().await;
    game.play(&format!(
        "as ann\n{MIRA}\nas gm\n/battle quick attacker:90 orcs 1HD defender:40 guards 1HD"
    ))
    .await;
    game.says(
        "as ann\nclick Join\nclick guards\nsubmit 0=1 1=18",
        "**Mira** wades in",
    )
    .await;
    game.play("as gm\nin yard\n/force create name:Reds count:9 player:@bob\n/force create name:Blues count:9 player:@cat\n/battle start attacker:Blues defender:Reds rules:swarm")
        .await;
    game.refused("as ann\nclick Join\nclick Blues", "against another player")
        .await;
}

#[tokio::test]
async fn a_run_of_rounds_rolls_each_saved_character_s_weapon() {
    let mut game = begun().await;
    let fought = game
        .play("click Manage\nclick Show numbers\nclick Whole rounds\nclick 10 rounds")
        .await;
    assert_says(&fought, "**Mira** hits **Goblin");
    assert_says(&fought, "with Axe");
    assert_says(&fought, "Victory for the party");
}

#[tokio::test]
async fn a_spell_catches_as_many_of_a_swarm_as_its_caster_says() {
    let mut game = Game::start().await;
    game.play("as ann\n/character save name:Zed stats:HP 9, Init +90, Fireball 20d1 DC 40\nas gm")
        .await;
    tap(
        &mut game,
        "/initiative enemies:60 orcs AC 13, HP 6, Init -50",
    )
    .await;
    tap(&mut game, "as ann\nclick Join\nas gm\nclick Next").await;
    let struck = tap(
        &mut game,
        "as ann\nclick Fireball\nclick Catch 10\nclick Orcs",
    )
    .await;
    assert_says(&struck, "for **20** to each of 10. 10 fall.");
}
