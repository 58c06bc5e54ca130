//! How a war is told: the report, the turn's card, the chronicle and its replay.

use serde_json::{Value, json};
use tercio::terminal::SentReply;

use crate::archive::import;
use crate::game::{Game, PLAIN, assert_says};
use crate::map::in_full;

const VALE: &str = "\
. . . . . . . . . . . . . . . . . . . .
. . . . . . . . . . . . . . . . . . . .
major Breda A1
major Hulst E1
minor Goes T2
";

/// Ann's Swedes stand at their own Breda. Bob's League holds Hulst, and his Imperials are at Goes.
async fn lowlands() -> Game {
    let mut game = Game::start().await;
    game.table.attach("vale.txt", VALE);
    game.play(&format!(
        "/campaign start name:Lowlands
        /map edit file:vale.txt
        /army create name:Swedes faction:Union player:@ann troops:4 light infantry, 2 heavy infantry, sappers {PLAIN}
        /army create name:Imperials faction:League player:@bob troops:2 tercios {PLAIN}
        /campaign settings battles:plans
        /campaign place name:Breda holder:Union
        /campaign place name:Hulst holder:League
        /campaign place name:Goes holder:League
        /campaign deploy army:Swedes at:Breda
        /campaign deploy army:Imperials at:Goes"
    ))
    .await;
    game
}

/// The delay of each frame of a chronicle's replay, and its bytes.
fn replay(chronicle: &SentReply) -> (Vec<u16>, Vec<u8>) {
    let file = chronicle
        .files()
        .find(|file| file.name == "replay.gif")
        .unwrap();
    assert!(file.alt_text.starts_with("An animated replay"));
    let frames = gif::Decoder::new(&file.bytes[..]).unwrap().into_iter();
    (
        frames.map(|frame| frame.unwrap().delay).collect(),
        file.bytes.to_vec(),
    )
}

#[tokio::test]
async fn a_quiet_week_is_short() {
    let mut game = lowlands().await;
    let report = game.play("/turn advance").await;
    insta::assert_snapshot!(game.discord.print(&report));
    assert_eq!(report.files().count(), 0);
}

#[tokio::test]
async fn a_siege_has_its_line_each_week_and_the_chronicle_tells_it_as_a_history() {
    let mut game = lowlands().await;
    let weeks = [
        "/campaign deploy army:Swedes at:Hulst\n/turn order army:Swedes do:besiege",
        "/turn tell to:all text:A comet is seen.\nas bob\n/letter to:Union text:Hulst will never yield.",
        "/siege sap army:Swedes",
        "/campaign deploy army:Imperials at:F1\n/turn order army:Imperials do:march target:Hulst",
    ];
    let mut told = Vec::new();
    for orders in weeks {
        let (report, text) = in_full(&mut game, &format!("{orders}\nas gm\n/turn advance")).await;
        let map = report.files().find(|file| file.name == "map.png").unwrap();
        assert!(map.alt_text.contains("besieged") && !map.alt_text.contains("Swedes"));
        told.push(text);
    }
    assert!(told[2].contains("A mine is sprung under Hulst"));
    let (during, text) = in_full(&mut game, "/campaign chronicle").await;
    assert!(
        !text.contains("never yield") && !text.contains("Besiege Hulst"),
        "{text}"
    );
    let (after, text) = in_full(&mut game, "/campaign end winner:Union\n/campaign chronicle").await;
    told.push(text);
    insta::assert_snapshot!(told.join("\n\n"));

    assert_eq!(after.files().count(), 2);
    assert_eq!(replay(&after).0, [70, 200, 70, 200, 500]);
    assert_ne!(replay(&during).1, replay(&after).1);
}

#[tokio::test]
async fn the_turns_card_has_the_speed_the_surroundings_and_a_warning_of_hunger() {
    let mut game = lowlands().await;
    game.play("/army edit army:Swedes supplies:0\n/turn advance")
        .await;
    let card = game.play("as ann\n/turn show").await;
    assert_says(&card, "Speed 8: 4 hexes a week by road");
    assert!(!card.text().contains("will starve"));
    let picture = &card.files().next().unwrap().alt_text;
    assert!(
        picture.contains("hexes A1 to G2") && picture.contains("Swedes"),
        "{picture}"
    );

    game.says(
        "/turn order do:march target:Goes",
        "It will starve this turn",
    )
    .await;
    game.says(
        "as gm\n/army edit army:Swedes supplies:5\nas ann\n/turn show",
        "It will starve in turn 4",
    )
    .await;
    game.play("as gm\n/army edit army:Swedes supplies:500")
        .await;
    assert!(
        !game
            .play("as ann\n/turn show")
            .await
            .text()
            .contains("will starve")
    );
}

#[tokio::test]
async fn a_war_of_the_first_release_is_replayed_with_each_battle_in_its_own_turn() {
    const BATTLE: &str = "**Turn 2.** Bergmond was besieged by The Crown. Battle of Waal Bridge: Free Riders beat \
                          Marshal's Horse in 2 rounds. Waal Bridge fell to The League.\n";
    let at_once: Value = serde_json::from_str(include_str!("../fixtures/v1/war.json")).unwrap();
    // The same battle, as that release stored it when players fought it in a thread.
    let mut in_thread = at_once.clone();
    let records = &mut in_thread["records"];
    let mut late = records["annal/2"]["news"]
        .as_array_mut()
        .unwrap()
        .split_off(1);
    late.push(records["annal/3"]["news"][0].take());
    records["annal/3"]["news"] = late.into();
    records["past/9"]["channel"] = json!(77);
    for file in [at_once, in_thread] {
        let mut game = Game::start().await;
        assert_says(&import(&mut game, file.to_string()).await, "Imported");
        let (chronicle, text) = in_full(&mut game, "/campaign end\n/campaign chronicle").await;
        assert!(text.contains(BATTLE), "{text}");
        assert!(
            text.contains("**Turn 3.** Waal Bridge fell to The Crown."),
            "{text}"
        );
        assert_eq!(replay(&chronicle).0.len(), 4);
    }
}

#[tokio::test]
async fn what_ends_with_the_week_is_reported_once() {
    let mut game = lowlands().await;
    game.play("/campaign pact faction:Union with:League terms:truce weeks:1")
        .await;
    let (_, first) = in_full(&mut game, "/turn advance").await;
    let (_, second) = in_full(&mut game, "/turn advance").await;
    assert!(
        first.contains("are at war") && !second.contains("are at war"),
        "{first}{second}"
    );
}
