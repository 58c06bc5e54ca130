//! One roll a player, and changes that would fit an army to its next enemy for free.

use crate::game::{CHECK_TROOPS, Game, PLAIN};

/// Starves an army that stands in open country.
fn starve(army: &str) -> String {
    format!(
        "as gm\n/campaign deploy army:{army} at:B11\n/army edit army:{army} health:1 supplies:0\n/turn advance"
    )
}

#[tokio::test]
async fn an_army_that_was_disbanded_given_away_or_merged_is_not_replaced() {
    for parting in [
        "/army disband\nclick Disband",
        "as dan\n/campaign join faction:The Crown\nas cat\n/army give player:@dan",
        "as gm\n/campaign deploy army:Levy at:B11\n/campaign deploy army:Royal Army at:B11
        /army edit army:Royal Army renown:20
        /turn order army:Levy do:merge target:Royal Army
        /turn order army:Royal Army do:merge target:Levy\n/turn advance",
        "/campaign leave\n/campaign join faction:The Crown\nas gm\nclick Let in",
    ] {
        let mut game = Game::sample().await;
        game.play(
            "as cat\n/campaign join faction:The Crown\n/army create name:Levy troops:dragoons",
        )
        .await;
        game.play(parting).await;
        game.refused("as cat\n/army create", "rolled once in a war")
            .await;
    }
}

#[tokio::test]
async fn a_beaten_player_comes_back_with_half_the_funds_once_in_eight_turns() {
    let mut game = Game::sample().await;
    game.play("/army create name:First faction:The Crown player:@cat funds:12000")
        .await;
    game.play(&starve("First")).await;
    game.says("as cat\n/turn show", "Raise a new army with 6,000 gp")
        .await;
    let second = game.play("/army create name:Second troops:2 tercios").await;
    assert_eq!(second.field("Treasury"), Some("4,000 gp"));
    game.play(&starve("Second")).await;
    game.refused("as cat\n/army create", "from turn 10 on")
        .await;
}

#[tokio::test]
async fn losing_the_rump_of_an_army_that_was_passed_on_gives_no_new_one() {
    let mut game = Game::sample().await;
    game.play(
        "/army create name:Host faction:The Crown player:@cat troops:9 tercios, gendarmes funds:12000
        /army split army:Host troops:9 tercios name:Wing
        as dan
        /campaign join faction:The Crown
        as cat
        /army give army:Wing player:@dan",
    )
    .await;
    game.play(&starve("Host")).await;
    game.refused("as cat\n/army create", "rolled once in a war")
        .await;
}

#[tokio::test]
async fn an_army_that_has_fought_keeps_its_religion_and_its_assets_until_its_renown_falls() {
    let mut game = Game::with_two_armies().await;
    let fight = |end: &str| {
        format!("as gm\n/battle start attacker:Swedes defender:Imperials\n/battle end{end}\nas ann")
    };
    game.play("as ann\n/army edit religion:Lutheran\n/army assets assets:varangians\n/army assets assets:reliquary").await;
    game.play(&fight("")).await;
    game.refused("/army edit religion:none", "once it has taken the field")
        .await;
    game.refused(
        "/army assets assets:varangians",
        "Keep Battlefield Reliquary",
    )
    .await;
    game.refused("/army assets assets:none", "keeps its assets")
        .await;
    game.says("/army assets assets:reliquary, chronicler", "Chose")
        .await;
    game.play(&fight(" winner:defender")).await;
    game.says("/army assets assets:herald", "Chose **Herald of Arms**")
        .await;
    game.refused("/army assets assets:reliquary", "keeps its assets")
        .await;
}

#[tokio::test]
async fn a_refund_is_what_was_paid() {
    let mut game = Game::start().await;
    game.table.attach(
        "rules.toml",
        "only_changes = true\n[soldiers.heavy_infantry]\ngp = 5000",
    );
    game.play(&format!(
        "as ann\n/army create name:Swedes troops:{CHECK_TROOPS} {PLAIN}\nas gm\n/campaign rules file:rules.toml\nclick Apply"
    ))
    .await;
    game.says(
        "as ann\n/army recruit troops:tercios\n/army dismiss troops:2 tercios",
        "6,000 gp back",
    )
    .await;
    game.says(
        "/army split troops:tercios, jaegers name:Wing\n/army dismiss army:Wing troops:tercios",
        "1,000 gp back",
    )
    .await;
}

#[tokio::test]
async fn an_enemy_who_stalls_in_a_battle_does_not_cost_an_army_its_order() {
    let mut game = Game::sample().await;
    game.play("/campaign deploy army:Royal Army at:B11\n/campaign deploy army:Blue Brigade at:B11\n/army edit army:Royal Army shock:300\n/turn advance").await;
    game.says("as ann\n/turn order do:forage", "In battle")
        .await;
    game.says(
        "/turn ready\nas gm\n/turn advance\nas ann\n/turn show",
        "Foraged",
    )
    .await;
}

#[tokio::test]
async fn armies_without_a_faction_found_no_more_than_a_war_can_hold() {
    let mut game = Game::start().await;
    game.play(&format!(
        "/campaign start name:Many{}",
        "\n/army create".repeat(20)
    ))
    .await;
    game.refused("/army create", "20 factions").await;
    game.refused("as eve\n/campaign join faction:Another", "20 factions")
        .await;
}

#[tokio::test]
async fn a_challenge_lapses_when_an_army_grows() {
    let mut game = Game::with_two_armies().await;
    game.play("as ann\n/battle start defender:Imperials\n/army recruit troops:9 tercios")
        .await;
    game.refused("as bob\nclick Accept", "has changed").await;
}

#[tokio::test]
async fn a_player_cannot_beat_her_own_army_for_renown_or_launder_typed_gold() {
    let mut game = Game::with_two_armies().await;
    game.play("as ann\n/army create name:Dummy\n/battle start attacker:Swedes defender:Dummy")
        .await;
    game.refused("/army give army:Dummy", "both sides").await;
    game.says("/battle end\n/army create name:Rich funds:900000 renown:0 troops:LI\n/army merge army:Dummy with:Rich", "Set by hand").await;
}

#[tokio::test]
async fn only_a_gm_strikes_an_army_by_hand() {
    let mut game = Game::sample().await;
    game.play("/army give army:Royal Army\n/battle start attacker:Blue Brigade defender:Royal Army rules:war-roll").await;
    game.refused(
        "as bob\n/battle strike damage:100000 target:Royal Army",
        "Only a GM",
    )
    .await;
}

#[tokio::test]
async fn an_army_that_changes_after_asking_to_join_a_battle_must_ask_again() {
    for (change, answer) in [
        (
            "/army recruit army:Saxons troops:tercios",
            "has changed since it asked",
        ),
        (
            "/army assets army:Saxons assets:varangians",
            "has changed since it asked",
        ),
        (
            "/army merge army:Saxons with:Wing",
            "has changed since it asked",
        ),
        (
            "/army give army:Saxons player:@dan",
            "has changed since it asked",
        ),
        (
            "/army edit army:Saxons name:Hessians",
            "3 armies are on the field",
        ),
    ] {
        let mut game = Game::with_two_armies().await;
        game.play(
            "as gm
            /army create name:Saxons player:@cat troops:4 tercios funds:9000 renown:5
            /army split army:Saxons troops:tercios name:Wing
            /battle start attacker:Swedes defender:Imperials
            as cat
            /battle join army:Saxons side:attacker",
        )
        .await;
        game.play(change).await;
        game.says("as bob\nclick Accept", answer).await;
    }
}

#[tokio::test]
async fn a_force_that_changes_after_asking_to_join_a_fight_must_ask_again() {
    let mut game = Game::start().await;
    game.play(
        "as gm
        /force create name:Orcs stats:20 orcs, HD 1 player:@ann
        /force create name:Guards stats:20 guards, HD 1 player:@bob
        /force create name:Wolves stats:5 wolves, HD 1 player:@cat
        /battle start attacker:Orcs defender:Guards 
        as cat
        /battle join army:Wolves side:attacker
        /force edit name:Wolves count:500",
    )
    .await;
    game.refused("as bob\nclick Accept", "has changed since it asked")
        .await;
}
