//! Quick mass combat: forces, the four rule sets, and the characters' part.

use itertools::Itertools;
use tercio::terminal::SentReply;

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

fn is_over(reply: &SentReply) -> bool {
    reply.text().contains("Victory for") && reply.buttons().is_empty()
}

/// The number that stands before the slash in a side's first `17/40`.
fn left(reply: &SentReply, side: &str) -> u32 {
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
    assert_says(&sheet, "no use for it: MV 90'.");
    assert_eq!(sheet.field("Morale"), Some("10"));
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
        "with catapult. In a War Roll, /battle advantage",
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
        "/battle join character:Ulf side:attacker",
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
    assert!((wins - 50.0).abs() <= 2.0, "{forecast}");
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

#[tokio::test]
async fn the_stats_choose_the_rules_and_the_card_says_what_went_unused() {
    let mut game = Game::start().await;
    let sides =
        "attacker:12 gnolls AC 15, HP 22, +4, 1d8+2 defender:3 bears AC 11, HP 34, +5, 2d6+4";
    let swarm = game.play(&format!("/battle quick {sides}")).await;
    assert_says(&swarm, "+5 to hit for 2d6+4");
    assert_says(&swarm, "264 hp");
    assert_says(
        &game.play(&format!("/battle forecast {sides}")).await,
        "Swarm War",
    );
    for command in ["quick", "forecast"] {
        let roll = game
            .play(&format!("/battle {command} {sides} multiplier:2"))
            .await;
        assert_says(
            &roll,
            "Not used in War Roll: the HP, AC, attack and damage of gnolls",
        );
        let yetis = "attacker:4 yetis AC 12, ATK 2 claw +3 (1d6) and 1 bite +3 (1d8), LV 5";
        let mixed = game
            .play(&format!("/battle {command} {yetis} defender:9 men 1HD"))
            .await;
        assert_says(
            &mixed,
            "Not used in War Roll: the AC, attack and damage of yetis",
        );
        assert_says(&mixed, "and 1 bite +3 (1d8)");
    }
}

#[tokio::test]
async fn a_swarms_totals_are_not_taken_for_one_members() {
    let mut game = Game::start().await;
    let line = "Levy: +2 Spear (2d6), HP: 40, AC: 11, HD: 10d6";
    for command in [
        format!("/battle quick defender:5 men attacker:\"10 {line}\""),
        format!("/force create count:10 stats:\"{line}\""),
        format!("/force create name:\"10 {line}\""),
    ] {
        game.refused(&command, "give one member's: HP 4, HD 1d6")
            .await;
    }
    game.play("/force create name:20 orcs").await;
    assert_eq!(count(&mut game, "20 orcs").await, 20);
}

#[tokio::test]
async fn no_option_is_ignored_in_silence() {
    let mut game = Game::start().await;
    game.play(
        "/battle quick attacker:9 orcs 1HD, HP 90, +20, save 12 defender:9 men 5HD rules:war-roll",
    )
    .await;
    assert_eq!(game.play("/battle forecast").await.field("Win"), Some("0%"));
    let swarm = game.play("/battle forecast rules:swarm").await;
    assert_says(&swarm, "Swarm War");
    assert_eq!(swarm.field("Lose"), Some("0%"));
    assert_says(
        &game.play("/battle forecast multiplier:3").await,
        "losses ×3",
    );
    for line in [
        "save group:orcs difficulty:20",
        "strike damage:1 target:orcs save:20",
    ] {
        assert_says(
            &game.play(&format!("/battle {line}")).await,
            "no difficulty changes",
        );
    }
    for (line, cause) in [
        (
            "/battle forecast ambush:attacker",
            "are set as a battle opens",
        ),
        ("/battle forecast rules:field", "This is a mass fight"),
        (
            "/battle forecast rules:hd multiplier:3",
            "belongs to a War Roll",
        ),
        (
            "/battle deed deed:scout side:attacker machine:Ram",
            "only for deed:wreck",
        ),
        (
            "/battle condition side:attacker name:Cold remove:true days:2",
            "Leave out",
        ),
        (
            "/battle wade character:Ulf luck:3 side:attacker stats:HP 9, count 3",
            "is one",
        ),
    ] {
        game.refused(line, cause).await;
    }
}

/// Bob commands 4 of the GM's 400 Guards, against 400 Orcs, and Ann has a character.
async fn with_a_minor_player(character: &str) -> Game {
    let mut game = Game::start().await;
    game.play(&format!(
        "/force create name:Guards count:400 hp:90
        /force create name:Orcs count:400 hp:90
        /force give name:Guards player:@bob count:4 part:Few
        /battle start attacker:Guards defender:Orcs rules:swarm
        /battle join side:attacker character:Mira {character}"
    ))
    .await;
    game
}

#[tokio::test]
async fn a_fight_stops_for_a_character_until_her_player_agrees() {
    let mut game = with_a_minor_player("initiative:30 player:@ann").await;
    assert_says(
        &game.play("as bob\nclick To the end").await,
        "Round 1 waits for **Mira**",
    );
    assert_eq!(game.discord.pings(), ["@ann"]);
    game.refused("click To the end", "waits for Mira").await;
    game.play("as ann\n/battle strike damage:5").await;
    let one = game.play("as bob\nclick To the end").await;
    assert_says(&one, "Orcs: round 1");
    assert_says(&one, "It stops here for **Mira**");
    game.play("click To the end").await;
    assert_says(
        &game.play("as ann\nclick 10 rounds").await,
        "rounds 2 to 11",
    );
    game.refused("as eve\nclick To the end", "You command nothing")
        .await;
    game.play("as ann\nclick To the end").await;
    assert!(is_over(&game.play("as bob\nclick To the end").await));
}

#[tokio::test]
async fn a_fight_waits_for_every_kind_of_character() {
    for character in ["initiative:30", "player:@ann stats:HP 20, +3, 1d8"] {
        let mut game = with_a_minor_player(character).await;
        assert_says(
            &game.play("as bob\nclick To the end").await,
            "waits for **Mira**",
        );
    }
    let mut game = with_a_minor_player("initiative:-5 player:@ann").await;
    let one = game.play("as bob\nclick To the end").await;
    assert_says(&one, "Orcs: round 1");
    assert_says(&one, "To act now: **Mira**");
}

#[tokio::test]
async fn a_minor_player_decides_for_nobody_else() {
    let mut game = with_a_minor_player("player:@ann").await;
    game.play("as bob\n/force create name:Dragons count:900 hd:20")
        .await;
    for side in ["attacker", "defender"] {
        let asked = game
            .play(&format!("/battle join army:Dragons side:{side}"))
            .await;
        assert_says(&asked, "can let it in");
    }
    game.play("as gm\n/force give name:Orcs player:@cat").await;
    game.play("as bob\n/battle end").await;
    assert_says(&game.play("as cat\n/battle end").await, "An offer");
    game.play("as bob\n/battle withdraw army:Few").await;
    game.refused("/battle end", "You command nothing").await;
    assert_says(&game.play("as ann\n/battle end").await, "A draw");
    game.refused(
        "as bob\n/force edit name:Few count:9000",
        "a part of Guards",
    )
    .await;
    game.refused("/force disband name:Few\nclick Disband", "a part of Guards")
        .await;
}

#[tokio::test]
async fn a_player_who_has_withdrawn_strikes_no_more() {
    let mut game = with_a_minor_player("").await;
    game.refused(
        "as bob\n/battle withdraw\n/battle strike damage:999 target:Orcs",
        "Only a GM",
    )
    .await;
}

#[tokio::test]
async fn a_melee_is_its_characters_own() {
    let mut game = with_two_forces().await;
    let script = "/force give name:Soldier player:@ann
        /force give name:Soldier player:@bob count:1 part:Scout
        /battle start attacker:Soldier defender:Orcs
        as bob
        /battle wade character:Ulf luck:1 charisma:30 attention:high table:true";
    let waded = game.play(script).await;
    assert_eq!(left(&waded, "Attacker"), 39, "{waded}");
    game.refused("as ann\n/battle rejoin allies:0", "Ulf is not yours")
        .await;
}

#[tokio::test]
async fn a_challenge_lapses_when_its_force_changes() {
    let mut game = Game::start().await;
    let script = "as ann\n/force create name:Reds count:9\nas bob\n/force create name:Blues count:2
        /battle start attacker:Blues defender:Reds";
    let challenge = game.play(script).await;
    assert_says(
        &game.play("/force edit name:Blues count:9000").await,
        "**Blues vs Reds** is off",
    );
    game.table.play("as ann").await.unwrap();
    let accepted = game.table.click_on(&challenge.messages[0], "Accept").await;
    assert_refused(&accepted.unwrap(), "no longer open");
}

#[tokio::test]
async fn a_card_names_each_player_whom_a_gm_decided_for() {
    let mut game = with_a_minor_player("player:@ann stats:HP 20").await;
    for (line, players) in [
        ("/battle strike damage:1 target:Mira", &["@ann"][..]),
        (
            "/battle target group:Few target:Orcs\n/battle deed deed:scout side:attacker",
            &["@bob"],
        ),
        (
            "/battle condition side:attacker name:Cold",
            &["@ann", "@bob"],
        ),
        ("click 10 rounds", &["@ann"]),
        ("/battle end winner:defender", &["@ann", "@bob"]),
    ] {
        let reply = game.play(line).await;
        let card = game.discord.print(&reply);
        for player in players {
            assert!(card.contains(&format!("acted for {player}")), "{card}");
        }
    }
}
