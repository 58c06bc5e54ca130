//! Quick mass combat: forces, the four rule sets, and the characters' part.

use itertools::Itertools;
use tercio::commands::table::Reply;

use crate::archive::{export, import};
use crate::game::{Game, assert_refused, assert_says};

const SOLDIER: &str = r#"stats:"Soldier: +1 Sword (1d6), HP 3, AC 11, HD 1d6, Saves +1""#;
const SNAKES: &str = "/battle quick attacker:100 snakes 5HD defender:50 soldiers 1HD";

/// The GM's 40 Soldiers and 35 Orcs.
async fn with_two_forces() -> Game {
    let mut game = Game::start().await;
    game.play(&format!("/force create count:40 {SOLDIER}\n/force create name:Orcs count:35 hd:1 hp:4 ac:13 attack:1 damage:1d8 save:+1, fire +4")).await;
    game
}

async fn count(game: &mut Game, force: &str) -> u32 {
    let sheet = game.play(&format!("/force show force:{force}")).await;
    sheet
        .field("Count")
        .unwrap()
        .replace(',', "")
        .parse()
        .unwrap()
}

fn is_over(reply: &Reply) -> bool {
    reply.text().contains("Victory for") && reply.buttons().is_empty()
}

/// The number that stands before the slash in a side's first `17/40`.
fn left(reply: &Reply, side: &str) -> u32 {
    let (before, _) = reply.field(side).unwrap().split_once('/').unwrap();
    before
        .rsplit(' ')
        .next()
        .unwrap()
        .replace(',', "")
        .parse()
        .unwrap()
}

async fn snapshot(game: &mut Game, script: &str) -> String {
    let replies = game.table.script(script).await.unwrap();
    replies
        .iter()
        .map(|reply| game.discord.print(reply))
        .join("\n")
}

#[tokio::test]
async fn the_published_swarms_are_shown() {
    let mut game = Game::start().await;
    game.play(&format!("/force create {SOLDIER}")).await;
    for (count, rules, pool, expected) in [
        (10, "swarm", "HP", ["+2", "2d6", "30 hp"]),
        (15, "swarm", "HP", ["+2", "2d6", "45 hp"]),
        (20, "swarm", "HP", ["+3", "3d6", "60 hp"]),
        (10, "hd", "Pool", ["+2", "1d6", "10 HD"]),
    ] {
        let shown = game
            .play(&format!(
                "/force edit count:{count}\n/force show force:SOLDIER rules:{rules}"
            ))
            .await;
        assert_eq!(
            ["Attack", "Damage", pool].map(|name| shown.field(name).unwrap()),
            expected
        );
    }
}

#[tokio::test]
async fn a_pasted_line_says_what_it_left_out_and_follows_the_armour_setting() {
    let mut game = Game::start().await;
    let script = "/campaign settings descending_ac:true long_chain:true\n/force create name:Ogre AC 5, HD 4+1, THAC0 15, Dmg 1-10, MV 90', ML 10 count:3";
    let sheet = game.play(script).await;
    assert_eq!(
        (sheet.field("AC"), sheet.field("Attack")),
        (Some("5 [14]"), Some("+4"))
    );
    assert_says(&sheet, "MV 90'; ML 10");
    assert_says(&sheet, "War Roll: 1d16");
}

#[tokio::test]
async fn a_description_gets_hints_for_what_it_seems_to_mean() {
    let mut game = Game::start().await;
    let opened = game
        .play("/battle quick attacker:a dozen orcs 1HD each, AC 6 defender:9 men with catapult")
        .await;
    for text in [
        "12/12",
        "descending_ac:true",
        "with catapult. In a War Roll, `/battle advantage`",
    ] {
        assert_says(&opened, text);
    }
    game.play("/force create name:Spiders hd:2 stats:Huge Spider")
        .await;
    assert_eq!(count(&mut game, "Spiders").await, 1);
}

#[tokio::test]
async fn a_quick_fight_is_tapped_out_and_leaves_nothing_behind() {
    let mut game = Game::start().await;
    let opened = game.play(&format!("as ann\n{SNAKES}")).await;
    assert!(opened.field("Attacker").unwrap().contains("1d20+1d4"));
    game.refused("as bob\nclick Next round", "You command nothing")
        .await;
    let first = game.play("as ann\nclick Next round").await;
    assert_refused(
        &game
            .table
            .click_on(&opened.messages[0], "Next round")
            .await
            .unwrap(),
        "has been fought",
    );
    game.crash().await;
    let last = game
        .table
        .click_on(&first.messages[0], "To the end")
        .await
        .unwrap();
    assert!(is_over(&last) && left(&last, "Defender") == 0, "{last}");
    assert_says(&game.play("/force list").await, "None yet");
    assert_says(&game.play("/battle status").await, "victory for **snakes**");
    assert_says(&game.play("/log").await, "Round 2");
}

#[tokio::test]
async fn every_rule_set_ends_leaves_its_losses_and_can_be_undone() {
    let mut game = with_two_forces().await;
    for rules in ["swarm", "hd", "war-roll", "creature"] {
        game.play(&format!(
            "/battle start attacker:Soldier defender:Orcs rules:{rules}\n/battle round"
        ))
        .await;
        let last = game.play("/battle round rounds:10000").await;
        assert!(is_over(&last), "{last}");
        let counts = [
            count(&mut game, "Soldier").await,
            count(&mut game, "Orcs").await,
        ];
        assert_eq!(
            counts.iter().filter(|count| **count == 0).count(),
            1,
            "{rules}"
        );
        if rules != "creature" {
            assert_eq!(counts, [left(&last, "Attacker"), left(&last, "Defender")]);
        }
        game.refused(
            "/battle start attacker:Soldier defender:Orcs",
            "nobody left",
        )
        .await;
        game.play("/undo\n/undo\n/undo").await;
        assert_eq!(
            [
                count(&mut game, "Soldier").await,
                count(&mut game, "Orcs").await
            ],
            [40, 35]
        );
    }
}

#[tokio::test]
async fn players_roll_for_the_parts_that_they_are_given() {
    let mut game = with_two_forces().await;
    game.play("/force give name:Soldier player:@ann count:10 part:Left\n/battle start attacker:Soldier defender:Orcs rules:hd").await;
    game.play("/force give name:Soldier player:@bob count:12 part:Right")
        .await;
    assert_says(
        &game.play("as ann\nclick Next round").await,
        "waits for **Right**",
    );
    assert_eq!(game.discord.pings(), ["@bob"]);
    let round = game.play("as bob\nclick Next round").await;
    assert!(
        game.discord
            .print(&round)
            .contains("Left (@ann) against Orcs"),
        "{round}"
    );
    game.refused("/battle target group:Left target:Orcs", "not yours")
        .await;
    game.refused("/force give name:Left player:@bob", "not yours")
        .await;
    let stayed = left(&game.play("/battle withdraw").await, "Defender");
    game.play("as gm\n/battle end").await;
    assert_eq!(count(&mut game, "Orcs").await, stayed);
    let parts = count(&mut game, "Soldier").await + count(&mut game, "Left").await;
    game.play("/force merge name:Soldier part:Left").await;
    assert_eq!(count(&mut game, "Soldier").await, parts);
}

#[tokio::test]
async fn another_players_force_must_accept() {
    let mut game = Game::start().await;
    game.play("as ann\n/force create name:Reds count:9\nas bob\n/force create name:Blues count:8")
        .await;
    game.refused("/battle quick attacker:Blues defender:Reds", "not yours")
        .await;
    assert_says(
        &game
            .play("/battle start attacker:Blues defender:Reds rules:swarm")
            .await,
        "Swarm War",
    );
    assert!(
        game.play("as ann\nclick Accept")
            .await
            .field("Initiative")
            .is_some()
    );
    for line in [
        "deed deed:leader side:defender",
        "strike damage:99 target:Blues",
        "join side:defender character:Ulf",
    ] {
        game.refused(&format!("/battle {line}"), "Only a GM").await;
    }
}

#[tokio::test]
async fn a_swarm_war_with_characters() {
    let script = "/battle start attacker:Soldier defender:Orcs rules:swarm
        /battle join side:attacker character:Mira initiative:30 player:@ann
        as ann
        /battle strike damage:3d6 area:6 threat:fire
        as gm
        /battle join side:attacker character:Ulf stats:HP 20, AC 16, +3, 1d10
        /battle target group:Orcs target:Ulf
        click Next round
        /battle save group:Orcs threat:fear difficulty:12
        click To the end
        /force show force:Orcs";
    insta::assert_snapshot!(snapshot(&mut with_two_forces().await, script).await);
}

#[tokio::test]
async fn a_war_roll_with_wading_in() {
    let script = "/battle quick attacker:300 goblins 1HD defender:120 guards 2HD multiplier:5
        /battle advantage side:attacker name:Catapult
        /battle wade character:Ulf luck:3 charisma:20 side:defender attention:high table:true
        click Next round
        /battle deed deed:wreck
        /battle rejoin allies:1 enemies:0
        click 10 rounds";
    insta::assert_snapshot!(snapshot(&mut Game::start().await, script).await);
}

#[tokio::test]
async fn armies_as_creatures_with_deeds_and_conditions() {
    let script =
        "/battle quick attacker:Huge horde +3 1d10, save cold +5 defender:Townsfolk, medium, AC 15
        /battle deed deed:wreck side:defender
        /battle deed deed:sleep side:defender
        /battle condition side:attacker name:Hunger days:2
        /battle condition side:attacker name:Cold
        click Next round";
    insta::assert_snapshot!(snapshot(&mut Game::start().await, script).await);
}

#[tokio::test]
async fn a_fight_left_to_the_table_waits_for_it() {
    let mut game = Game::start().await;
    game.play("/battle quick attacker:2 orcs defender:9 guards\n/battle wade character:Ulf luck:1 side:defender attention:high").await;
    game.refused("/battle round", "/battle rejoin").await;
    game.refused("/battle rejoin enemies:3", "from 0 to 2")
        .await;
    assert!(is_over(&game.play("/battle rejoin enemies:0").await));
}

#[tokio::test]
async fn an_army_fights_by_conversion_and_takes_its_losses_home() {
    let mut game = Game::with_two_armies().await;
    let shown = game
        .play("as gm\n/force show force:Swedes rules:war-roll")
        .await;
    assert_eq!(shown.field("Die"), Some("1d8"));
    game.refused(
        "/battle start attacker:Swedes defender:Imperials rules:swarm",
        "Pike & Shotte army",
    )
    .await;
    for rules in ["war-roll", "creature"] {
        game.play(&format!(
            "/battle start attacker:Swedes defender:Imperials rules:{rules}"
        ))
        .await;
        let last = game.play("click To the end").await;
        let homes = last
            .field("Health")
            .unwrap()
            .lines()
            .skip(1)
            .step_by(2)
            .collect_vec();
        assert_eq!(
            homes
                .iter()
                .filter(|health| health.starts_with("0/"))
                .count(),
            1,
            "{last}"
        );
        for (army, health) in ["Swedes", "Imperials"].into_iter().zip(homes) {
            assert_says(&game.play(&format!("/army show army:{army}")).await, health);
        }
        game.play("/undo\n/undo").await;
    }
}

#[tokio::test]
async fn a_deed_is_a_named_modifier_in_a_field_battle() {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials")
        .await;
    game.play("/battle deed deed:wreck side:attacker\n/battle deed deed:leader side:attacker")
        .await;
    assert_says(
        &game.play("/battle deed deed:wreck side:attacker").await,
        "**Imperials**: Shock -6",
    );
    game.refused("/battle deed deed:leader side:attacker", "already counts")
        .await;
    game.refused(
        "/battle wade character:Ulf luck:9 side:attacker",
        "is a field battle",
    )
    .await;
    assert_says(&game.play("/battle status").await, "Leader removed");
}

#[tokio::test]
async fn a_forecast_takes_descriptions_and_changes_nothing() {
    let mut game = Game::start().await;
    let forecast = game
        .play("/battle forecast attacker:1 orc defender:1 guard")
        .await;
    let wins: f64 = forecast
        .field("Win")
        .unwrap()
        .trim_end_matches('%')
        .parse()
        .unwrap();
    assert!((wins - 50.0).abs() <= 0.5, "{forecast}");
    assert_eq!(forecast.field("Rounds"), Some("1.3 on average"));
    game.refused("/undo", "nothing to undo").await;
}

#[tokio::test]
async fn a_million_a_side_take_one_card() {
    let mut game = Game::start().await;
    game.play("/battle quick attacker:1,000,000 orcs defender:1000000 men rules:swarm")
        .await;
    assert_says(&game.play("click Next round").await, "100,001d6 (1×16,");
    let last = game.play("click To the end").await;
    assert!(
        is_over(&last) && last.messages.len() == 1 && last.files().count() == 0,
        "{last}"
    );
}

#[tokio::test]
async fn the_most_crowded_fight_keeps_within_discords_limits() {
    let mut game = Game::start().await;
    let side = |letter: &str| format!("1000000 {} 100HD", format!("{letter}_").repeat(30));
    game.play(&format!(
        "/battle quick attacker:{} defender:{} split:10",
        side("a"),
        side("b")
    ))
    .await;
    assert_says(
        &game.play("click Next round\nclick 10 rounds").await,
        "In 10 rounds",
    );
    game.refused(
        "/battle wade character:Ulf luck:1 side:attacker attention:high",
        "at most 20",
    )
    .await;
}

#[tokio::test]
async fn long_fights_and_wounded_survivors_can_be_imported() {
    let mut game = Game::start().await;
    let script = "/force create name:Orcs count:2 hp:4
        /battle quick attacker:Orcs defender:9 guards
        /battle strike damage:1 target:Orcs
        /battle end
        /battle quick attacker:Orcs defender:9 guards
        /battle wade character:Ulf luck:1 side:defender attention:high
        /battle rejoin";
    game.play(script).await;
    let status = game.play("/battle status").await.text();
    let mut file: serde_json::Value = serde_json::from_slice(&export(&mut game).await).unwrap();
    file["records"]["past/3"]["rounds"] = 1_600_000.into();
    game.table.play("as gm manage guild=2").await.unwrap();
    assert_says(&import(&mut game, file.to_string()).await, "Imported");
    assert_eq!(game.play("/battle status").await.text(), status);
}

#[tokio::test]
async fn bad_input_is_refused_and_changes_nothing() {
    let mut game = with_two_forces().await;
    game.play("/army create name:Swedes").await;
    let log = game.play("/log").await.text();
    for (line, cause) in [
        (
            "/force create name:Rats count:0",
            "from 1 to 1,000,000, not 0",
        ),
        ("/force create name:Rats count:1000001", "not 1,000,001"),
        ("/force create name:orcs", "in use"),
        ("/force create name:Rats hd:lots", "\"lots\" as hit dice"),
        ("/force create name:\"Rats: HP many, AC 9\"", "\"HP many\""),
        ("/force create count:5", "Give the force a name"),
        ("/force give name:Orcs player:@ann count:36", "from 1 to 34"),
        ("/force merge name:Orcs part:Soldier", "different stats"),
        ("/battle quick attacker:0 snakes defender:5 men", "not 0"),
        (
            "/battle quick attacker:snakes 5HD defender:5 men",
            "how many",
        ),
        (
            "/battle quick attacker:5 snakes 5HX defender:5 men",
            "\"5HX\"",
        ),
        ("/battle quick attacker:5 snakes defender:100", "name"),
        (
            "/battle quick attacker:5 snakes defender:5 men rules:swarm multiplier:10",
            "belongs to a War Roll",
        ),
        (
            "/battle quick attacker:5 snakes defender:5 men multiplier:0",
            "not 0",
        ),
        (
            "/battle start attacker:Swedes defender:Orcs",
            "their rules differ",
        ),
        (
            "/battle start attacker:Soldier defender:Orcs rules:field",
            "only armies",
        ),
        (
            "/battle start attacker:Soldier defender:Orks",
            "Did you mean Orcs",
        ),
        ("/battle start attacker:Orcs defender:Orcs", "already in"),
        (
            "/battle start attacker:5 snakes defender:Orcs",
            "/battle quick",
        ),
        ("/battle strike damage:5", "no battle"),
    ] {
        game.refused(line, cause).await;
    }
    assert_eq!(game.play("/log").await.text(), log);
}

#[tokio::test]
async fn groups_that_lack_the_same_stats_share_a_line() {
    let mut game = Game::start().await;
    let line = "/battle quick attacker:100 snakes 5HD defender:50 soldiers 1HD and 5 knights 3HD AC 16 rules:hd";
    assert_says(
        &game.play(line).await,
        "-# Default AC, attack and damage for snakes and soldiers.\n-# Default attack and damage for knights.",
    );
}
