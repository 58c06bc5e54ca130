//! The party on the map, its deeds, and characters in field battles.

use tercio::terminal::user_id;

use crate::archive::export;
use crate::game::{Game, assert_says};

async fn with_party(at: &str) -> Game {
    let mut game = Game::sample().await;
    let players = format!("<@{}>", user_id("pat"));
    game.play(&format!(
        "/party create name:The Rats at:{at} players:{players}"
    ))
    .await;
    game
}

#[tokio::test]
async fn the_gms_card_prepares_game_night_from_the_real_war() {
    let mut game = with_party("Bergmond").await;
    game.play(
        "/campaign settings battles:plans
        /campaign place name:Bergmond holder:The League
        /siege open army:Royal Army place:Bergmond
        /campaign place name:Bergmond stores:0 walls:12",
    )
    .await;
    let card = game.play("/party show").await;
    assert!(card.ephemeral());
    let field = |name| card.field(name).unwrap();
    assert!(field("Armies near").contains("Besiege Bergmond"));
    assert!(field("The war here").contains("12 of 30"));
    let hooks = field("Hooks");
    assert_eq!(hooks.lines().count(), 3);
    for hook in ["A starving garrison", "Guns to spike", "A letter to carry"] {
        assert!(hooks.contains(hook), "{hooks}");
    }
    game.says("click 2: Machines wrecked", "next battle of **Royal Army**")
        .await;
    game.says("/party show", "machines wrecked").await;
}

#[tokio::test]
async fn each_viewer_knows_only_their_share_of_the_party() {
    let mut game = with_party("Richeroy").await;
    let alt_text = |reply: &tercio::terminal::SentReply| format!("{:?}", reply.messages);
    game.play("/turn order army:Marshal's Horse do:other target:Burn the mill")
        .await;
    assert!(alt_text(&game.play("/map show").await).contains("The Rats"));

    let own = game.says("as pat\n/party show", "Marshal's Horse").await;
    for secret in ["Hooks", "Burn the mill", "Royal Army", "Health"] {
        assert!(!own.text().contains(secret), "{secret}: {}", own.text());
    }
    let map = alt_text(&game.play("/map show").await);
    assert!(
        map.contains("The Rats") && map.contains("Marshal's Horse") && !map.contains("Royal Army")
    );
    game.refused("/party move to:Royal Army", "no place called")
        .await;

    game.refused("as bob\n/party show", "know of no party")
        .await;
    game.refused("/party move to:Lindenau", "Only a GM").await;
    game.play("as gm\n/turn advance").await;
    for line in ["as bob\n/map show", "/campaign chronicle", "/log"] {
        assert!(
            !alt_text(&game.play(line).await).contains("The Rats"),
            "{line}"
        );
    }
    let met = game.says("as ann\n/party show", "has met it there").await;
    assert!(met.field("Rumours").is_none());
}

#[tokio::test]
async fn the_party_travels_by_turns_and_outlasts_undo_import_and_privacy() {
    let mut game = with_party("Valmont").await;
    game.says("as pat\n/party move to:Lindenau", "in 2 weeks")
        .await;
    game.says(
        "as gm\n/turn advance\n/party show",
        "when this turn resolves",
    )
    .await;
    let file = export(&mut game).await;
    game.says("/turn advance\n/party show", "At Lindenau").await;
    game.table.attach("war.json", file);
    game.says(
        "/campaign import file:war.json\n/party show\nclick Arrive now",
        "At Lindenau",
    )
    .await;
    game.says("/undo\n/party show", "when this turn resolves")
        .await;
    game.play("as pat\n/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    game.refused("/party show", "know of no party").await;
    game.refused("as gm\n/party move to:A1", "open water").await;
    game.refused(
        "/party create name:X at:Valmont players:pat",
        "is no member",
    )
    .await;
    game.play("/party show\nclick Take off the map").await;
    game.refused("/party show", "no party yet").await;
}

#[tokio::test]
async fn a_deed_waits_for_the_next_battle_and_counts_once() {
    let mut game = Game::with_two_armies().await;
    game.refused("/battle deed deed:sleep army:Swedes", "Only a GM")
        .await;
    game.refused("as gm\n/battle deed deed:sleep", "Name the army")
        .await;
    game.play("/battle deed deed:leader army:Swedes\n/battle deed deed:scout army:Swedes")
        .await;
    game.refused("/battle deed deed:leader army:Swedes", "already waits")
        .await;
    let start = "/battle start attacker:Swedes defender:Imperials";
    assert_eq!(
        game.play(start).await.field("The characters"),
        Some("Leader removed: Swedes, Leadership -4\nEnemy scouted: Imperials, Skirmish +2")
    );
    game.says("/orders roll force:Swedes", "on 6 dice").await;
    game.says(
        "/battle deed deed:wreck army:Imperials",
        "Shock -3 for this battle",
    )
    .await;
    game.play("/battle end").await;
    assert_eq!(game.play(start).await.field("The characters"), None);
    game.play("/battle end\n/battle deed deed:sleep army:Swedes")
        .await;
    game.says(&format!("{start} rules:creature"), "Sleep ruined")
        .await;
}

#[tokio::test]
async fn a_character_wades_into_a_field_battle_and_changes_it() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    let wade = "/battle wade side:attacker attention:high character:";
    game.refused(&format!("as ann\n{wade}Ulf luck:1"), "Only a GM")
        .await;
    game.says(&format!("as gm\n{wade}Ulf luck:1"), "while the melee lasts")
        .await;
    assert_eq!(
        game.play("/battle status")
            .await
            .text()
            .matches("Shock 17")
            .count(),
        1
    );
    game.refused(&format!("{wade}Ulf luck:1"), "already in")
        .await;
    game.refused("/battle rejoin enemies:99", "no more can survive")
        .await;
    game.says("click Melee won", "**Imperials**: Morale -1")
        .await;
    game.refused("click Melee won", "is over").await;

    game.says(&format!("{wade}Ida luck:30"), "**Swedes**: Morale +1")
        .await;
    game.says(
        &format!("{wade}Bo luck:1\n/battle rejoin character:Bo"),
        "goes on as it was",
    )
    .await;
    game.refused(
        &format!("{wade}Kit luck:1 stats:AC 15"),
        "hit points and damage",
    )
    .await;
    let rolled = game
        .play(&format!("{wade}Kit luck:1 stats:HP 900, AC 30, +30, 9d8"))
        .await;
    assert_says(&rolled, "Kit wins the melee");
    let file = export(&mut game).await;
    game.table.attach("war.json", file);
    game.says("/campaign import file:war.json\n/battle status", "Ulf")
        .await;
}

#[tokio::test]
async fn a_letter_on_the_road_is_a_hook() {
    let mut game = with_party("Valmont").await;
    game.play("/campaign settings couriers:true\nas ann\n/letter to:The League text:Yield")
        .await;
    game.says(
        "as gm\n/party show",
        "a letter from Royal Army (The Crown) to The League",
    )
    .await;
}

#[tokio::test]
async fn the_chronicle_tells_a_deed_once_the_war_is_over() {
    let mut game = Game::sample().await;
    game.play("/party create name:The Rats at:Bergmond\n/battle deed deed:sleep army:Blue Brigade\n/turn advance")
        .await;
    for (line, is_told) in [
        ("/campaign chronicle", false),
        ("/campaign end\n/campaign chronicle", true),
    ] {
        let chronicle = game.play(line).await;
        let file = chronicle.files().find(|file| file.name.ends_with(".md"));
        let text = String::from_utf8_lossy(&file.unwrap().bytes);
        assert_eq!(
            text.contains("The Rats ruined the sleep of Blue Brigade."),
            is_told
        );
    }
}
