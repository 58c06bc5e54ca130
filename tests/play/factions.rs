//! Who speaks for a faction: joining, leaving, pacts, the GM's armies, and when a turn is complete.

use tercio::terminal::{Message, user_id};

use crate::game::{Game, assert_says};

/// The faction under which `/campaign status` lists a player.
async fn side_of(game: &mut Game, player: &str) -> Option<String> {
    let status = game.play("/campaign status").await;
    let mut lines = status.field("Factions").unwrap().lines();
    let line = lines.find(|line| line.contains(&user_id(player).to_string()))?;
    Some(line.split("**").nth(1).unwrap().to_owned())
}

#[tokio::test]
async fn only_a_gm_changes_a_players_side_and_her_armies_stay_behind() {
    let mut game = Game::sample().await;
    game.play("/campaign join player:@ann faction:The League")
        .await;
    game.refused(
        "as ann\n/army edit army:Royal Army name:Mine",
        "no army called",
    )
    .await;
    game.says("/turn show", "has taken **Royal Army** from your command")
        .await;
    let export = game.play("as gm\n/campaign export").await;
    game.table
        .attach("war.json", export.files().next().unwrap().bytes.clone());
    game.play("/campaign import file:war.json").await;
    assert_eq!(side_of(&mut game, "ann").await.unwrap(), "The League");

    game.play("/army give army:Old Tercios player:@bob").await;
    assert_eq!(side_of(&mut game, "bob").await.unwrap(), "The Crown");
    game.says("/army show army:Blue Brigade", "no player").await;
}

#[tokio::test]
async fn after_the_first_turn_a_newcomer_is_let_in_with_a_tap() {
    let mut game = Game::sample().await;
    game.play("/turn advance").await;
    game.refused("as eve\n/army create", "let into this war")
        .await;
    game.refused("/army create faction:The Crown", "let into this war")
        .await;
    let asked = game.play("/campaign join army:Old Tercios").await;
    assert_eq!(asked.messages[0].pings, ["@ann"]);
    assert!(!asked.text().contains("Old Tercios"));
    assert!(
        game.play("/campaign join army:Old Tercios").await.messages[0]
            .pings
            .is_empty()
    );
    game.refused("/army show army:Royal Army", "no army called")
        .await;
    game.refused("click Let in", "Only a GM").await;
    game.refused("as bob\nclick Let in", "Only a GM").await;
    game.says("as ann\nclick Let in", "fights for **The Crown**")
        .await;
    game.says("as eve\n/turn show", "Turn 2: Old Tercios").await;

    game.play("as zed\n/campaign join faction:League\nas bob\nclick Turn away")
        .await;
    assert_eq!(side_of(&mut game, "zed").await, None);
    game.play("as zed\n/campaign join faction:League\nas gm\n/turn show\nselect 1. The League")
        .await;
    assert_eq!(side_of(&mut game, "zed").await.unwrap(), "The League");
}

#[tokio::test]
async fn one_who_has_left_sees_nothing_and_comes_back_only_through_a_gm() {
    let mut game = Game::sample().await;
    game.refused("as bob\n/campaign leave player:@ann", "Only a GM")
        .await;
    game.says("as ann\n/campaign leave", "has left **The Crown**")
        .await;
    game.refused("/army show army:Royal Army", "no army called")
        .await;
    game.refused("/campaign leave", "no faction").await;
    game.refused("/army create", "let into this war").await;
    game.refused(
        "/campaign join faction:The League\nas bob\nclick Let in",
        "Only a GM",
    )
    .await;
    game.play("as gm\nclick Let in\n/campaign leave player:@bob")
        .await;
    assert_eq!(side_of(&mut game, "ann").await.unwrap(), "The League");
    assert_eq!(side_of(&mut game, "bob").await, None);
}

#[tokio::test]
async fn only_a_gm_destroys_an_army_that_its_player_did_not_raise() {
    let mut game = Game::sample().await;
    game.refused(
        "as bob\n/army dismiss troops:4 HI, 2 LI, HC",
        "more than half",
    )
    .await;
    game.says("/army dismiss troops:2 HI", "2,000 gp back")
        .await;
    game.play("as gm\n/army edit army:Blue Brigade health:2")
        .await;
    game.refused("as bob\n/army disband", "did not raise").await;

    game.play("in open\nas ann\n/army create name:Lent funds:9000\n/army give player:@eve")
        .await;
    game.refused("as eve\n/army disband", "did not raise").await;
    game.play("/army create name:Own renown:9\n/army merge army:Own with:Lent")
        .await;
    game.refused("/army disband", "did not raise").await;
    game.says(
        "/army give player:@ann\nas ann\n/army disband\nclick Disband",
        "is disbanded",
    )
    .await;
}

#[tokio::test]
async fn a_pact_takes_most_of_a_factions_players_with_armies() {
    let mut game = Game::sample().await;
    game.play("as ann\n/campaign pact with:The League terms:truce weeks:3")
        .await;
    game.refused(
        "as eve\n/campaign join faction:The League\n/turn show\n/campaign pact with:The Crown terms:truce", "players with armies",
    )
    .await;

    let first = game
        .play("/campaign join army:Free Riders\n/turn show\nclick Accept")
        .await;
    assert_says(&first, "1 of the 2 votes");
    assert!(first.ephemeral());
    game.says("click Accept", "1 of the 2 votes").await;
    game.says(
        "as bob\n/campaign pact with:The Crown terms:truce",
        "to the end of turn 3",
    )
    .await;

    game.play("as gm\n/campaign pact faction:The Crown with:The League terms:alliance")
        .await;
    assert!(
        game.play("as eve\n/campaign pact with:The Crown terms:war")
            .await
            .ephemeral()
    );
    assert!(
        game.play("as ann\n/turn show")
            .await
            .field("For your vote")
            .is_none()
    );
    let war = game
        .play("as bob\n/turn show\nclick Agree: war with The Crown")
        .await;
    assert_says(&war, "are at war");
    assert!(!war.ephemeral());
    game.says("as ann\n/turn show", "The League and The Crown are at war")
        .await;
}

#[tokio::test]
async fn a_gm_accepts_for_their_own_army_and_a_rolled_enemy_fights_at_once() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/army create name:Bandits\n/army create name:Watch\n/force create name:Orcs count:30 hd:1").await;
    game.says(
        "as ann\n/battle start defender:Bandits",
        "when a GM accepts",
    )
    .await;
    game.refused("click Accept", "Only a GM").await;
    game.says("as gm\nclick Accept", "Next round").await;
    game.says(
        "as ann\n/army create name:Wing\n/battle join army:Wing side:attacker",
        "A GM can let it in",
    )
    .await;
    game.says(
        "/force create name:Men count:9 hd:1\n/battle start attacker:Men defender:Orcs",
        "when a GM accepts",
    )
    .await;
    game.says(
        "as bob\n/army show\nclick Fight\nclick Fight a rolled enemy",
        "Next round",
    )
    .await;

    game.refused(
        "as eve\n/campaign join army:Watch\nclick Let in",
        "Only a GM",
    )
    .await;
    game.says("as gm\nclick Let in", "commands **Watch**").await;
}

#[tokio::test]
async fn a_lone_player_cannot_run_the_war_out_until_a_gm_sets_its_pace() {
    let mut game = Game::start().await;
    game.play("/campaign start name:W sample:true\nas ann\n/campaign join army:Royal Army")
        .await;
    game.says("/turn ready\n/turn ready", "A player on a hostile side")
        .await;
    game.says(
        "as bob\n/campaign join army:Blue Brigade\n/turn ready",
        "Turn 1 report",
    )
    .await;
    game.says(
        "/campaign leave\nas ann\n/turn ready",
        "A player on a hostile side",
    )
    .await;
    game.says("as gm\n/turn advance\nas ann\n/turn ready", "Turn 3 report")
        .await;
}

#[tokio::test]
async fn the_turn_resolves_whatever_made_it_complete() {
    for (before, last) in [
        (
            "/turn order do:other target:Bribe\n/turn ready",
            "as gm\n/turn rule ruling:Done",
        ),
        (
            "/turn order do:other target:Bribe\n/turn ready",
            "/turn order do:rest",
        ),
        ("", "as gm\n/army give army:Old Tercios"),
        ("", "as gm\n/army disband army:Old Tercios\nclick Disband"),
        (
            "",
            "as gm\n/army merge army:Royal Army with:Old Tercios\n/turn ready army:Royal Army",
        ),
        ("", "/campaign leave"),
        (
            "",
            "/privacy\nclick Remove me from this server\nclick Remove",
        ),
    ] {
        let mut game = Game::sample().await;
        game.play(&format!(
            "/army edit army:Royal Army renown:9\nas cat\n/campaign join army:Old Tercios\nas ann\n/turn ready\nas bob\n/turn ready\nas cat\n{before}"
        ))
        .await;
        game.says("/turn show", "Turn 1:").await;
        game.play(last).await;
        let is_report = |message: &Message| message.text().contains("Turn 1 report");
        let report = || game.discord.messages().into_iter().find(is_report);
        game.discord.until(report).await.expect(last);
    }
}

#[tokio::test]
async fn a_turn_that_resolved_by_itself_stays_undone() {
    let mut game = Game::sample().await;
    game.play("as ann\n/turn order do:other target:Bribe\n/turn ready\nas bob\n/turn order do:forage\n/turn ready\nas gm\n/turn rule ruling:Done").await;
    game.discord.post_with("Turn 1 report").await.unwrap();
    game.play("/turn undo").await;
    let card = game.says("as bob\n/turn show", "Turn 1:").await;
    assert!(card.field("Order").unwrap().contains("Forage"));
}

#[tokio::test]
async fn a_new_player_does_not_inherit_ready() {
    let mut game = Game::sample().await;
    game.play("as ann\n/turn ready\nas gm\n/army give army:Royal Army player:@cat")
        .await;
    let card = game.play("as bob\n/turn ready").await;
    assert_eq!(
        card.field("Waiting for").unwrap(),
        format!("<@{}>", user_id("cat"))
    );
}

#[tokio::test]
async fn an_undo_of_the_turn_never_takes_an_order_in_its_place() {
    let mut game = Game::sample().await;
    for _ in 0..20 {
        game.play("as gm\n/turn advance").await;
        let (mut gm, mut ann) = (game.table.clone(), game.table.clone());
        let (undone, _) = tokio::join!(
            gm.play("/turn undo"),
            ann.script("as ann\n/turn order do:forage")
        );
        if undone.unwrap().buttons().contains(&"Undo") {
            game.play("click Undo").await;
        }
        game.says("/turn show", "Turn 1:").await;
    }
}

#[tokio::test]
async fn an_offer_stands_only_while_most_of_its_faction_back_it() {
    let mut game = Game::sample().await;
    game.play("as bob\n/campaign pact with:The Crown terms:alliance\nas ann\n/turn show\nas eve\n/campaign join army:Free Riders").await;
    game.refused("as ann\nclick Accept", "does not stand now")
        .await;
    game.play("as eve\n/turn show\nclick Agree: alliance with The Crown")
        .await;
    game.says(
        "as bob\n/campaign pact with:The Crown terms:war",
        "Your vote is withdrawn",
    )
    .await;
    game.refused("as ann\nclick Accept", "does not stand now")
        .await;
    game.says(
        "as bob\n/campaign leave\nas ann\nclick Accept",
        "are allies",
    )
    .await;
}

#[tokio::test]
async fn a_gift_costs_its_receiver_nothing_and_its_giver_takes_no_other_unasked() {
    let mut game = Game::sample().await;
    game.refused(
        "as bob\n/army recruit troops:culverins\n/army dismiss troops:4 HI, 2 LI",
        "full Health",
    )
    .await;
    game.play("as cat\n/campaign join faction:The League\nas bob\n/army give player:@cat")
        .await;
    game.says("/campaign join army:Free Riders", "A GM can agree")
        .await;
    game.says("as cat\n/army give\n/army create name:Mine", "Rolls")
        .await;
}
