//! A campaign from its start to its end, through `/campaign`, `/turn` and `/siege`.

use crate::game::{CHECK_TROOPS, Game, PLAIN, assert_says};

/// The sample war, in which Ann has the Royal Army and Bob the Blue Brigade.
async fn sample() -> Game {
    let mut game = Game::start().await;
    game.play("/campaign start name:River War sample:true\nas ann\nclick Take an army\nselect Royal Army\nas bob\n/campaign join army:blue brigade").await;
    game
}

#[tokio::test]
async fn a_turn_takes_three_taps_and_resolves_when_all_are_ready() {
    let mut game = sample().await;
    let card = game
        .play("as ann\nclick My turn\nselect Besiege Bergmond (H7)")
        .await;
    assert!(card.ephemeral());
    assert!(
        card.field("Order")
            .unwrap()
            .contains("Route: D5 → E6 → F6 → G7 → H7\nArrives in turn 2"),
        "{}",
        card.text()
    );
    assert_says(
        &game.play("click Ready").await,
        "The turn resolves when everyone is",
    );
    let report = game
        .play("as bob\n/turn order do:forage\nclick Ready")
        .await;
    assert!(!report.ephemeral());
    assert_says(&report, "Turn 1 report");
    assert!(
        game.play("click My turn")
            .await
            .field("Since you last looked")
            .unwrap()
            .contains("Foraged")
    );
    game.table.play("as ann").await.unwrap();
    let stale = game
        .table
        .click_on(&card.messages[0], "Ready")
        .await
        .unwrap();
    assert_says(&stale, "it is now turn 2");
}

#[tokio::test]
async fn an_order_is_checked_on_entry() {
    let mut game = sample().await;
    game.refused("as ann\n/turn order do:forge", "Did you mean forage?")
        .await;
    game.refused(
        "/turn order do:march target:Bergmund",
        "Did you mean Bergmond?",
    )
    .await;
    for (target, cause) in [
        ("Lindenau (H4)", "not at H4"),
        ("Lindenua (H4)", "Did you mean Lindenau?"),
    ] {
        game.refused(&format!("/turn order do:march target:{target}"), cause)
            .await;
    }
    game.refused("/turn order do:march target:A1", "open water")
        .await;
    game.refused("/turn order do:besiege target:Richeroy", "not an enemy's")
        .await;
    game.refused("/turn order do:split target:9 tercios", "not 9")
        .await;
    game.refused("/turn order do:rest army:Old Tercios", "not yours")
        .await;
    game.refused("/turn advance", "Only a GM").await;
    game.refused("/army give player:@bob", "another faction")
        .await;
    assert_says(
        &game.play("/turn order do:March to richeroy").await,
        "March to Richeroy (E3)",
    );
    assert_eq!(
        game.play("? /turn order do:merge target:old")
            .await
            .suggestions(),
        ["Old Tercios"]
    );
    game.refused("in elsewhere\n/turn show", "no campaign has started")
        .await;
}

#[tokio::test]
async fn a_gm_previews_a_turn_and_undoes_it_with_the_orders_kept() {
    let mut game = sample().await;
    let before = game
        .play("as ann\n/turn order do:march target:Richeroy\n/turn show")
        .await
        .text();
    let previews = game
        .table
        .script("as gm\n/turn preview\n/turn preview")
        .await
        .unwrap();
    assert!(previews[0].ephemeral() && previews[0].text().contains("Marched to"));
    assert_ne!(previews[0].text(), previews[1].text());
    game.play("/turn advance\nas ann\n/turn order do:forage\nas gm\n/turn undo\nclick Undo")
        .await;
    assert_eq!(game.play("as ann\n/turn show").await.text(), before);
}

#[tokio::test]
async fn a_battle_opens_in_a_thread_or_is_fought_by_plans_as_the_gm_chooses() {
    for (battles, words) in [
        ("players", "battle is joined"),
        ("plans", "fought by standing plans"),
    ] {
        let mut game = sample().await;
        game.play(&format!("as gm\n/campaign settings battles:{battles}\n/campaign deploy army:Royal Army at:Kaltingen\n/turn advance")).await;
        let post = game.discord.post_with(words).await.unwrap();
        assert!(format!("{:?}", post.channel).contains("Battle of Kaltingen"));
        // A battle that is over leaves the ping to the news of the turn.
        assert_eq!(post.pings.len(), if battles == "players" { 2 } else { 0 });
        if battles == "players" {
            game.says("as ann\n/turn ready", "In battle").await;
            assert_says(
                &game.play("as gm\n/turn advance").await,
                "**Battle of Kaltingen**: ",
            );
        }
    }
}

#[tokio::test]
async fn a_war_with_no_map_has_places_sieges_and_a_victor() {
    let mut game = Game::start().await;
    game.play("/campaign start name:Flanders").await;
    game.refused("/turn advance", "two armies").await;
    game.play(&format!(
        "/army create name:Spinola faction:Spain player:@ann troops:{CHECK_TROOPS}, sappers {PLAIN}
        /army create name:Nassau faction:States player:@bob
        /campaign place name:Breda kind:major holder:States
        /campaign victory places:Breda
        /campaign place name:Breda holder:none
        /siege open army:Spinola place:breda"
    ))
    .await;
    let status = game.play("as ann\n/siege status").await;
    assert_eq!(
        (status.field("Walls"), status.field("Stores")),
        (Some("30"), Some("8 weeks"))
    );
    game.play("/siege sap\nas gm\n/turn advance").await;
    assert_says(&game.play("as ann\n/turn show").await, "Sprang a mine");
    game.refused("/siege sap", "no mine").await;
    game.refused("/siege sally", "No place of yours").await;
    game.play("/siege assault\nas gm\n/turn advance").await;
    let end = game
        .play("/battle end battle:Storm of Breda winner:attacker")
        .await;
    assert_says(&end, "Breda falls to Spain");
    assert_says(&end, "victory for Spain");
    game.refused("/turn advance", "over").await;
}

#[tokio::test]
async fn a_ruling_form_opens_by_a_button_and_never_by_a_pick() {
    let mut game = Game::sample().await;
    for band in 1..=6 {
        game.play(&format!(
            "/army create name:Band {band} faction:The Crown player:@ann
            /turn order army:Band {band} do:other target:Plot {band}"
        ))
        .await;
    }
    game.play("/turn show\nclick Rule: Band 1\nsubmit Ruling=Foiled")
        .await;
    game.play("/turn order army:Band 1 do:other target:Plot again\n/turn show")
        .await;
    let picked = game.play("select Band 6").await;
    assert!(picked.modal.is_none() && picked.text().contains("Plot 6"));
    game.says("click Rule: Band 6\nsubmit Ruling=Granted", "Granted")
        .await;
}

#[tokio::test]
async fn a_free_text_order_gets_a_ruling_that_only_its_player_reads() {
    let mut game = sample().await;
    let desk = game
        .play("as ann\n/turn order do:other target:Bribe the ferryman\nas gm\n/turn show")
        .await;
    assert!(
        desk.field("For your ruling")
            .unwrap()
            .contains("Bribe the ferryman")
    );
    assert!(
        game.play("/turn rule ruling:He takes it gold:-200")
            .await
            .ephemeral()
    );
    assert_says(
        &game.play("as ann\n/turn show").await,
        "The GM rules: He takes it: -200 gp.",
    );
}

#[tokio::test]
async fn a_beaten_player_comes_back_with_a_new_army() {
    let mut game = sample().await;
    game.refused("as ann\n/army create", "may have 1 army")
        .await;
    game.play("as gm\n/army edit army:Royal Army health:0\n/turn advance")
        .await;
    assert_says(
        &game.play("as ann\n/turn show").await,
        "Royal Army melted away",
    );
    let raised = game.play("click Raise a new army").await;
    assert_says(&raised, "The Crown");
    assert!(raised.field("Position").unwrap().contains("Valmont"));
}

#[tokio::test]
async fn an_alliance_needs_both_sides() {
    let mut game = sample().await;
    game.play("as ann\n/campaign pact with:league terms:alliance")
        .await;
    assert!(game.play("/turn show").await.field("On offer").is_none());
    assert_says(
        &game.play("as bob\n/turn show\nclick Accept").await,
        "are allies",
    );
    assert_says(&game.play("/army show army:Royal Army").await, "Valmont");
    game.play("/campaign pact with:The Crown terms:war").await;
    game.refused("/army show army:Royal Army", "no army called")
        .await;
}

/// Ann and Bob meet at Kaltingen in the next turn.
const COLLISION: &str = "as gm\n/campaign deploy army:Royal Army at:Kaltingen";

#[tokio::test]
async fn no_week_is_played_after_the_last_turn() {
    let mut game = sample().await;
    let last = game
        .play(&format!(
            "{COLLISION}\n/campaign victory condition:most places turn:1\n/turn advance"
        ))
        .await;
    assert_says(&last, "The war ends with its open battles");
    assert_says(&game.play("/turn advance").await, "It lasted 1 turn.");
}

#[tokio::test]
async fn the_channel_hears_of_a_battle_that_was_finished_in_its_thread() {
    for (victory, next, news) in [
        ("last standing", "/turn advance", "Since the last report"),
        ("most places turn:1", "/help", "The war is over"),
    ] {
        let mut game = sample().await;
        game.play(&format!(
            "{COLLISION}\n/campaign victory condition:{victory}\n/turn advance"
        ))
        .await;
        game.discord.post_with("battle is joined").await.unwrap();
        let fought = "in general/Battle of Kaltingen\n/battle round rounds:99\nin general";
        let mut told = game
            .play(&format!("{fought}\n{next}"))
            .await
            .messages
            .remove(0);
        if told.viewer.is_some() {
            told = game.discord.post_with(news).await.unwrap();
        }
        assert!(told.text().contains(news) && told.channel.path == "general");
    }
}

#[tokio::test]
async fn a_player_cannot_draft_a_bystander_or_spy_by_being_forgotten() {
    let mut game = sample().await;
    game.refused("as bob\n/army give player:@eve", "has not joined")
        .await;
    game.refused("/army disband", "Only a GM").await;
    game.play("/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    for way_in in [
        "/campaign join faction:The Crown",
        "/campaign join army:Old Tercios",
    ] {
        game.refused(
            &format!("as bob\n{way_in}\nas ann\nclick Let in"),
            "Only a GM",
        )
        .await;
    }
    game.refused(
        "as bob\n/army create name:Spies faction:The Crown",
        "let into this war",
    )
    .await;
    let invited = game
        .play("as gm\n/campaign join army:Blue Brigade player:@bob")
        .await;
    assert_says(&invited, "commands **Blue Brigade**");
}

#[tokio::test]
async fn without_fog_no_public_card_shows_an_ambush() {
    let mut game = sample().await;
    game.play("as gm\n/campaign settings fog:false\n/campaign deploy army:Blue Brigade at:P2\nas bob\n/turn order do:ambush\nas gm\n/turn advance").await;
    for line in ["as bob\n/army show", "/army list", "as gm\n/army list"] {
        assert!(!game.play(line).await.text().contains("P2"), "{line}");
    }
}
