//! Letters, the GM's word and secret pacts: who reads them, and who does not.

use itertools::Itertools;
use serde_json::json;

use crate::archive::{exported_json, import};
use crate::game::{Game, assert_refused, assert_says};
use crate::map::in_full;

/// The sample war, with Cat beside Bob in the League, and Dan's Danes as a third faction.
async fn three_sides() -> Game {
    let mut game = Game::sample().await;
    game.play(
        "/campaign join army:Free Riders player:@cat
        /campaign settings factions:The Crown, The League, Denmark
        /army create name:Danes faction:Denmark player:@dan
        /campaign deploy army:Danes at:A12",
    )
    .await;
    game
}

/// Those who find `marker` on any card that they can ask for.
async fn readers(game: &mut Game, marker: &str) -> Vec<&'static str> {
    let mut readers = Vec::new();
    for user in ["ann", "bob", "cat", "dan", "eve", "gm"] {
        let lines = format!("as {user}\n/turn show\n/letter\n/log\n/campaign status");
        let replies = game.table.script(&lines).await.unwrap();
        if replies.iter().any(|reply| reply.text().contains(marker)) {
            readers.push(user);
        }
    }
    let public = game
        .discord
        .messages()
        .into_iter()
        .filter(|message| message.viewer.is_none() && message.channel.path == "general");
    assert!(
        !public
            .map(|message| message.text())
            .join("\n")
            .contains(marker)
    );
    readers
}

pub fn picture() -> Vec<u8> {
    tercio::draw::png(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>"#,
        1.0,
    )
    .unwrap()
}

#[tokio::test]
async fn a_letter_reaches_its_readers_and_the_gm_alone() {
    let mut game = three_sides().await;
    game.says("as ann\n/letter to:league text:ZEBRA", "Sent to The League")
        .await;
    assert_eq!(
        readers(&mut game, "ZEBRA").await,
        ["ann", "bob", "cat", "gm"]
    );

    let form = game.play("as bob\n/turn show\nclick Reply").await;
    assert!(form.modal.is_some());
    let receipt = game
        .play(r#"submit "Letter=Sir,\n\n\n# OTTER @everyone""#)
        .await;
    assert_says(
        &receipt,
        "Sent to Royal Army (The Crown)\nSir,\n\n\\# OTTER @everyone",
    );
    game.crash().await;
    // The answer is the faction's, as the letter was.
    assert_eq!(
        readers(&mut game, "OTTER").await,
        ["ann", "bob", "cat", "gm"]
    );
    assert!(
        game.play("as bob\n/turn show")
            .await
            .field("Letters")
            .is_none()
    );
    game.play("/letter to:Royal Army text:STOAT").await;
    assert_eq!(readers(&mut game, "STOAT").await, ["ann", "bob", "gm"]);

    game.play("as ann\n/letter from:The Crown to:Denmark text:HERON")
        .await;
    game.says("as dan\n/turn show", "From The Crown").await;
    game.refused(
        "/letter from:Royal Army to:The League text:Forged",
        "cannot write as",
    )
    .await;
    game.refused("as eve\n/letter to:The League text:Hello", "/campaign join")
        .await;
}

#[tokio::test]
async fn a_player_who_changes_sides_loses_the_old_sides_letters() {
    let mut game = three_sides().await;
    game.play(
        "as ann\n/letter to:The League text:ZEBRA
        as cat\n/campaign leave
        as gm\n/campaign join army:Old Tercios player:@cat
        as dan\n/letter to:The League text:OTTER",
    )
    .await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["ann", "bob", "gm"]);
    assert_eq!(readers(&mut game, "OTTER").await, ["bob", "dan", "gm"]);
}

#[tokio::test]
async fn a_letter_to_the_gm_leaves_the_order_and_is_never_published() {
    let mut game = three_sides().await;
    game.play("as ann\n/turn order do:forage\n/letter to:gm\nsubmit Letter=ZEBRA")
        .await;
    assert!(
        game.play("/turn show")
            .await
            .field("Order")
            .unwrap()
            .contains("Forage")
    );
    game.says("as gm\n/turn show", "From Royal Army (The Crown)")
        .await;
    game.play("click Reply\nsubmit Letter=OTTER").await;
    game.says("as ann\n/letter\nselect Word from the GM", "OTTER")
        .await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["ann", "gm"]);

    game.play("as ann\n/letter to:Denmark text:HERON\nas gm\n/campaign end")
        .await;
    let (_, chronicle) = in_full(&mut game, "as bob\n/campaign chronicle").await;
    assert!(chronicle.contains("Royal Army (The Crown) wrote to Denmark:\n\n> HERON"));
    assert!(!chronicle.contains("ZEBRA") && !chronicle.contains("OTTER"));
    assert_eq!(readers(&mut game, "ZEBRA").await, ["ann", "gm"]);
}

#[tokio::test]
async fn the_gm_answers_for_an_army_without_a_player() {
    let mut game = three_sides().await;
    game.play("as ann\n/letter to:Old Tercios text:ZEBRA").await;
    game.says(
        "as gm\n/turn show\nclick Reply\nsubmit Letter=Aye",
        "signed Old Tercios",
    )
    .await;
    game.says("as ann\n/turn show", "From Old Tercios (The Crown)")
        .await;
}

#[tokio::test]
async fn neither_a_refusal_nor_a_receipt_tells_what_the_fog_hides() {
    let mut game = three_sides().await;
    let hidden = game
        .play("as ann\n/letter to:Blue Brigade text:Hello")
        .await
        .text();
    let unreal = game.play("/letter to:Grey Brigade text:Hello").await.text();
    assert_eq!(hidden.replace("Blue", "Grey"), unreal);
    assert!(
        !game
            .play("? /letter to:")
            .await
            .suggestions()
            .join("")
            .contains("Blue")
    );

    game.play(
        "as gm\n/campaign settings couriers:true
        /campaign deploy army:Blue Brigade at:D6
        /turn advance",
    )
    .await;
    let write = "as ann\n/letter to:Blue Brigade text:Hello";
    let near = game.play(write).await.text();
    assert!(near.contains("arrives as turn 3 opens"), "{near}");
    game.play("as gm\n/campaign deploy army:Blue Brigade at:P5")
        .await;
    assert_eq!(game.play(write).await.text(), near);
    game.play("as gm\n/army disband army:Blue Brigade").await;
    assert_eq!(game.play(write).await.text(), near);
}

#[tokio::test]
async fn a_courier_takes_its_time_and_an_undone_turn_brings_it_back() {
    let mut game = three_sides().await;
    game.play("/campaign settings couriers:true\nas ann\n/letter to:The League text:ZEBRA")
        .await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["ann", "gm"]);
    game.play("/turn advance").await;
    game.says("as bob\n/turn show", "ZEBRA").await;
    game.play("as gm\n/turn undo").await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["ann", "gm"]);
}

#[tokio::test]
async fn letters_have_a_limit_of_size_and_rate() {
    let mut game = Game::sample().await;
    let long = format!("as ann\n/letter to:GM text:{}", "x".repeat(2001));
    game.refused(&long, "2001 characters; 2000 is the most")
        .await;
    for _ in 0..20 {
        game.says(&long[..long.len() - 1], "Sent to the GM").await;
    }
    game.refused("/letter to:GM text:More", "20 letters this turn")
        .await;
    game.refused("/letter to:GM", "20 letters this turn").await;
    game.refused("/undo", "only a GM can undo it").await;
    game.says("as gm\n/letter\nclick Next", "Page 2 of 3").await;
    game.says(
        "/turn advance\nas ann\n/letter to:GM text:More",
        "Sent to the GM",
    )
    .await;
}

#[tokio::test]
async fn letters_are_exported_checked_undone_and_forgotten() {
    let mut game = three_sides().await;
    game.play(
        "/campaign settings couriers:true
        as ann\n/letter to:The League text:ZEBRA
        as gm\n/turn advance
        as bob\n/letter to:The Crown text:OTTER\n/letter to:GM text:HERON
        as gm\n/undo",
    )
    .await;
    assert_eq!(readers(&mut game, "HERON").await, [""; 0]);
    let file = exported_json(&mut game).await;
    let records = file["records"].as_object().unwrap();
    let key = records
        .keys()
        .find(|key| key.starts_with("letter/"))
        .unwrap();
    let mut wrong = file.clone();
    wrong["records"][key]["to"] = json!({"faction": [999, "Nobody"]});
    assert_refused(&import(&mut game, wrong.to_string()).await, "faction 999");

    game.play("as ann\n/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    game.play("as gm\n/turn undo").await;
    assert!(!exported_json(&mut game).await.to_string().contains("ZEBRA"));

    assert_says(&import(&mut game, file.to_string()).await, "Imported");
    game.says("as bob\n/letter", "ZEBRA").await;
    game.says("as gm\n/turn advance\nas ann\n/turn show", "OTTER")
        .await;
}

#[tokio::test]
async fn the_gms_word_is_private_until_the_end_and_news_waits_for_the_report() {
    let mut game = three_sides().await;
    game.refused("as ann\n/turn tell to:all text:Lies", "Only a GM")
        .await;
    game.table.attach("spy.png", picture());
    game.play(
        "/turn order do:other target:Bribe the ferryman
        as gm
        /turn rule ruling:STOAT
        /turn tell to:Blue Brigade text:ZEBRA picture:spy.png
        /turn tell to:The League
        submit Text=OTTER
        /turn tell to:all text:HERON picture:spy.png
        /turn tell to:everyone text:EGRET",
    )
    .await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["bob", "gm"]);
    assert_eq!(readers(&mut game, "OTTER").await, ["bob", "cat", "gm"]);
    assert_eq!(readers(&mut game, "HERON").await, ["gm"]);
    assert!(
        !in_full(&mut game, "/campaign chronicle")
            .await
            .1
            .contains("HERON")
    );

    game.crash().await;
    let (report, text) = in_full(&mut game, "/turn advance").await;
    assert!(text.contains("HERON") && text.contains("> EGRET"), "{text}");
    assert!(report.files().any(|file| file.alt_text.contains("HERON")));
    let (_, during) = in_full(&mut game, "/campaign chronicle").await;
    let (_, after) = in_full(&mut game, "/campaign end\n/campaign chronicle").await;
    assert!(during.contains("HERON"));
    for secret in ["ZEBRA", "OTTER", "STOAT", "ferryman"] {
        assert!(
            !during.contains(secret) && after.contains(secret),
            "{secret}"
        );
    }
}

#[tokio::test]
async fn a_word_shows_its_picture_and_a_report_has_room_for_so_much_news() {
    let mut game = Game::sample().await;
    game.table.attach("spy.png", picture());
    game.table.attach("spy.txt", "No picture");
    game.refused("/turn tell to:all text:Look picture:spy.txt", "picture")
        .await;
    game.play("/turn tell to:Royal Army text:Look picture:spy.png")
        .await;
    let word = game
        .play("as ann\n/turn show\nclick Letters\nselect Word from the GM")
        .await;
    assert!(word.files().any(|file| file.alt_text.contains("Look")));

    let long = format!("as gm\n/turn tell to:all text:{}", "x".repeat(2000));
    game.play(&long).await;
    game.refused(&long, "room for 1,000 more characters").await;
}

#[tokio::test]
async fn a_secret_pact_is_known_to_its_two_factions_until_the_end() {
    let mut game = three_sides().await;
    let offer = game
        .play("as ann\n/campaign pact with:Denmark terms:alliance secret:true")
        .await;
    assert!(offer.ephemeral());
    assert_eq!(readers(&mut game, "are allies").await, ["ann", "dan", "gm"]);
    assert!(
        game.play("as dan\n/turn show\nclick Accept")
            .await
            .ephemeral()
    );
    game.play("as gm\n/turn advance").await;
    assert_eq!(readers(&mut game, "are allies").await, ["ann", "dan", "gm"]);
    game.says("as dan\n/army show army:Royal Army", "Valmont")
        .await;

    assert!(
        game.play("/campaign pact with:The Crown terms:war")
            .await
            .ephemeral()
    );
    assert_eq!(
        readers(&mut game, "secret pact").await,
        ["ann", "dan", "gm"]
    );
    assert!(
        !in_full(&mut game, "/campaign chronicle")
            .await
            .1
            .contains("allies")
    );
    let (_, after) = in_full(&mut game, "/campaign end\n/campaign chronicle").await;
    assert!(
        after.contains("The Crown and Denmark became allies in secret."),
        "{after}"
    );
}

#[tokio::test]
async fn a_pact_that_goes_secret_looks_broken_and_can_be_made_public_again() {
    let mut game = three_sides().await;
    let pact = "/campaign pact faction:The Crown with:Denmark terms:alliance";
    game.says(&format!("{pact}\n/campaign status"), "are allies")
        .await;
    game.says(
        &format!("{pact} secret:true\n/turn advance"),
        "The Crown and Denmark are at war",
    )
    .await;
    game.refused(pact, "Nothing would change").await;
    game.says(
        &format!("{pact} secret:false\n/campaign status"),
        "are allies",
    )
    .await;
}

#[tokio::test]
async fn no_army_passes_for_the_gm_or_for_another_faction() {
    let mut game = three_sides().await;
    game.play("as ann\n/letter to:Denmark text:Hello").await;
    for name in ["the GM", "Game Master", "Denmark"] {
        game.refused(
            &format!("/army edit name:{name}\n/letter to:The League text:Obey"),
            "would pass for another's",
        )
        .await;
    }
    game.says(
        "/army edit name:the GM\nas dan\n/letter to:the GM text:ZEBRA",
        "Only the GMs read it",
    )
    .await;
    assert_eq!(readers(&mut game, "ZEBRA").await, ["dan", "gm"]);
}

#[tokio::test]
async fn a_war_room_gets_its_factions_letters_and_offers_and_no_others() {
    let mut game = three_sides().await;
    game.play(
        "as bob\n/letter to:Denmark text:Hello
        as dan\n/letter to:Blue Brigade text:STOAT
        as ann\n/campaign pact with:The League terms:truce weeks:9 secret:true
        as gm\n/campaign settings couriers:true
        as ann\n/letter to:The League text:ZEBRA\n/letter to:The League text:OTTER
        as gm\n/turn advance",
    )
    .await;
    let post = game.discord.post_with("2 letters").await.unwrap();
    assert!(post.channel.path.ends_with("The League"));
    assert!(post.text().contains("ZEBRA") && post.text().contains("OTTER"));
    game.board_with("**Turn 2**").await;
    let has_seen = |user, marker| {
        let seen = game.discord.seen_by(user);
        seen.iter().any(|message| message.text().contains(marker))
    };
    assert!(has_seen("cat", "to the end of turn 9") && !has_seen("dan", "to the end of turn 9"));
    assert!(!has_seen("cat", "STOAT"));
    assert!(game.discord.pings().contains(&"@cat".to_owned()));
}
