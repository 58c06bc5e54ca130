//! Export, import, deleting a war, and removing a user's data.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tercio::terminal::{SentReply, user_id};

use crate::game::{Game, assert_refused, assert_says};

/// Ann's Swedes and Bob's Imperials, one round into a battle.
async fn in_battle() -> Game {
    let mut game = Game::with_two_armies().await;
    game.play("as gm\n/battle start attacker:Swedes defender:Imperials\n/battle round")
        .await;
    game
}

pub async fn export(game: &mut Game) -> Vec<u8> {
    let reply = game.play("/campaign export").await;
    assert!(reply.ephemeral());
    reply.files().next().unwrap().bytes.to_vec()
}

pub async fn import(game: &mut Game, file: impl Into<Vec<u8>>) -> SentReply {
    game.table.attach("war.json", file.into());
    game.play("/campaign import file:war.json").await
}

fn zipped(file: &[u8]) -> Vec<u8> {
    let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
    zipped.write_all(file).unwrap();
    zipped.finish().unwrap()
}

pub async fn exported_json(game: &mut Game) -> Value {
    serde_json::from_slice(&export(game).await).unwrap()
}

async fn sheets(game: &mut Game) -> Vec<String> {
    let lines = "/army show army:Swedes\n/army show army:Imperials\n/battle status";
    let replies = game.table.script(lines).await.unwrap();
    replies.iter().map(SentReply::text).collect()
}

#[tokio::test]
async fn a_war_moves_to_another_server_and_goes_on() {
    let mut game = in_battle().await;
    let (before, file) = (sheets(&mut game).await, exported_json(&mut game).await);
    game.table.play("as gm manage guild=2").await.unwrap();
    assert_says(&import(&mut game, file.to_string()).await, "Imported");

    assert_eq!(sheets(&mut game).await, before);
    let moved = exported_json(&mut game).await;
    let (import, earlier) = moved["log"].as_array().unwrap().split_last().unwrap();
    assert_eq!(earlier, file["log"].as_array().unwrap());
    assert_eq!(import["title"], "Imported a war");
    let channel = |file: &Value| file["records"]["battle/3"]["channel"].as_u64().unwrap();
    assert_ne!(channel(&moved), channel(&file));
    assert_says(&game.play("/battle round").await, "ound 2");
}

#[tokio::test]
async fn undo_brings_back_the_old_war_with_its_own_log() {
    let mut game = in_battle().await;
    let file = export(&mut game).await;
    game.play("as gm manage guild=2\n/army create name:Danes")
        .await;
    import(&mut game, file).await;
    game.refused("/army show army:Danes", "no army").await;
    assert!(!game.play("/log").await.text().contains("Danes"));

    game.play("click Undo the import").await;
    game.refused("/army show army:Swedes", "no army").await;
    let log = game.play("/log army:Danes").await.text();
    assert!(log.contains("Danes") && !log.contains("Swedes"), "{log}");
    assert_says(&game.play("/undo").await, "Danes");
}

#[tokio::test]
async fn a_long_log_arrives_whole_and_can_forget_a_user() {
    let mut game = in_battle().await;
    let mut file = exported_json(&mut game).await;
    let entry = |number| {
        let mut entry = file["log"][0].clone();
        (entry["number"], entry["title"]) = (json!(number), json!(format!("Step {number}")));
        entry
    };
    file["log"] = (1..=1200).map(entry).collect();
    game.table.play("as gm manage guild=2").await.unwrap();
    import(&mut game, file.to_string()).await;
    let log = exported_json(&mut game).await["log"].take();
    assert_eq!(
        log.as_array().unwrap()[..1200],
        file["log"].as_array().unwrap()[..]
    );

    game.refused("/undo steps:2", "only 1 step").await;
    let author = file["log"][0]["actor"].to_string();
    assert_eq!(author, user_id("ann").to_string());
    game.play("as ann guild=2\n/privacy\nclick Remove me from this server\nclick Remove\nas gm manage guild=2").await;
    let forgotten = exported_json(&mut game).await;
    assert_eq!(forgotten["log"].as_array().unwrap().len(), 1201);
    assert!(!forgotten.to_string().contains(&author));
}

#[tokio::test]
async fn only_a_gm_moves_or_deletes_a_war() {
    let mut game = in_battle().await;
    let file = export(&mut game).await;
    game.refused("as ann\n/campaign export", "Only a GM").await;
    game.refused("/campaign delete", "Only a GM").await;
    assert_refused(&import(&mut game, file).await, "Only a GM");
}

#[tokio::test]
async fn a_file_reads_the_same_however_it_was_saved() {
    let mut game = in_battle().await;
    let (before, file) = (sheets(&mut game).await, export(&mut game).await);
    let windows = format!(
        "\u{FEFF}{}",
        String::from_utf8(file).unwrap().replace('\n', "\r\n")
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        zipped(windows.as_bytes()),
        zipped(&utf16),
        windows.into_bytes(),
        utf16,
    ] {
        game.play("/campaign delete\nclick Delete").await;
        assert_says(&import(&mut game, saved).await, "Imported");
        assert_eq!(sheets(&mut game).await, before);
    }
}

#[tokio::test]
async fn a_bad_file_is_refused_with_its_cause_and_changes_nothing() {
    let mut game = in_battle().await;
    let file = exported_json(&mut game).await;
    let spoilt = [
        ("/version", json!(99), "newer Tercio"),
        ("/last_id", json!(1), "army/2: id must be from 1 to 1"),
        (
            "/records/army~11/health",
            json!(-1),
            "army/1: invalid value",
        ),
        (
            "/records/army~11/health",
            json!(9999),
            "army/1: health must be from 0",
        ),
        (
            "/records/army~11/units/0/kind",
            json!("heavy_infantri"),
            "Did you mean",
        ),
        ("/records/army~12/units", json!([]), "units must be from 1"),
        ("/records/army~12/name", json!("SWEDES"), "is used twice"),
        (
            "/records/army~12/commander",
            json!({"nmae": "Tilly"}),
            "no field \"nmae\"",
        ),
        (
            "/records/battle~13/fight/field/parts/0/army",
            json!(9),
            "army 9 is not in the file",
        ),
        (
            "/records/army~11/units/2/health",
            json!(100_001),
            r"army/1: units\[2\].health must be from 0 to 100000, not 100001.",
        ),
        (
            "/records/army~11/commander/name",
            json!("Two\nlines"),
            "army/1: commander.name must be one line.",
        ),
        (
            "/records/army~11/player",
            json!(0),
            "player must be a Discord id",
        ),
        (
            "/records/battle~13/fight/field/parts/1/rerolls_used",
            json!(2_000_000),
            r"parts\[1\].rerolls\_used must be from 0 to 1000000",
        ),
        ("/log/1/number", json!(1), "out of order"),
        (
            "/log/1/told",
            json!(1),
            "expected a boolean at line 1 column",
        ),
        (
            "/log/1/text",
            json!("x".repeat(8 << 20)),
            "an entry has over 8 MB",
        ),
        ("/records", json!([]), "mistake in records"),
        ("/format", json!("other"), "not a war"),
    ];
    for (path, value, cause) in spoilt {
        let mut file = file.clone();
        *file.pointer_mut(path).expect(path) = value;
        assert_refused(&import(&mut game, file.to_string()).await, cause);
    }
    let whole = export(&mut game).await;
    assert_refused(&import(&mut game, &whole[..500]).await, "cut short");
    let mut latin_1 = whole.clone();
    let name = whole.windows(6).rposition(|six| six == b"Swedes").unwrap();
    latin_1[name] = 0xE9;
    assert_refused(&import(&mut game, latin_1).await, "UTF-8");
    let newer = r#"{"war":{},"format":"tercio-war","version":99}"#;
    assert_refused(&import(&mut game, newer).await, "newer Tercio");
    assert_refused(&import(&mut game, "[".repeat(100_000)).await, "not a war");
    assert_refused(&import(&mut game, b"\x89PNG\r\n").await, "UTF-8");

    let after = exported_json(&mut game).await;
    assert_eq!(
        [&after["records"], &after["log"]],
        [&file["records"], &file["log"]]
    );
}

#[tokio::test]
async fn a_group_with_more_points_than_members_fights_on() {
    let mut game = Game::start().await;
    game.play("/battle quick attacker:40 men 2HD defender:35 orcs 1HD rules:swarm")
        .await;
    let mut file = exported_json(&mut game).await;
    file["records"]["battle/3"]["fight"]["mass"]["groups"][0]["worth"] = json!([1, 9]);
    assert_says(&import(&mut game, file.to_string()).await, "Imported");
    assert!(!game.play("/battle round").await.ephemeral());
}

#[tokio::test]
async fn deleting_asks_first_and_takes_only_that_war() {
    let mut game = in_battle().await;
    game.play("in breda\n/campaign start name:Breda\n/army create name:Dutch")
        .await;
    let question = game.play("/campaign delete").await;
    game.play("/army create name:Spanish").await;
    let late = game
        .table
        .click_on(&question.messages[0], "Delete")
        .await
        .unwrap();
    assert_refused(&late, "has changed");

    let question = game.play("/campaign delete").await;
    assert_says(&game.play("click Delete").await, "Deleted Breda");
    let again = game
        .table
        .click_on(&question.messages[0], "Delete")
        .await
        .unwrap();
    assert_refused(&again, "has changed");
    game.crash().await;
    assert_says(&game.play("/army list").await, "Swedes");
    game.play("/campaign start name:Breda").await;
    assert!(!game.play("/log").await.text().contains("Dutch"));
}

#[tokio::test]
async fn the_buttons_of_a_deleted_war_do_nothing_to_the_next() {
    let mut game = Game::start().await;
    let raise = "/army create name:Swedes\n/army create name:Danes";
    let question = game.play(&format!("{raise}\n/undo steps:2")).await;
    game.play(&format!("/campaign delete\nclick Delete\n{raise}"))
        .await;
    let undo = game.table.click_on(&question.messages[0], "Undo").await;
    assert_refused(&undo.unwrap(), "moved on");

    let start = "/campaign start sample:true";
    let report = game.play(&format!("in war\n{start}\n/turn advance")).await;
    game.play(&format!("/campaign delete\nclick Delete\n{start}"))
        .await;
    let turn = game.table.click_on(&report.messages[0], "My turn").await;
    assert_refused(&turn.unwrap(), "has been deleted");
}

#[tokio::test]
async fn undoing_an_import_deletes_the_war_that_it_began_and_no_other() {
    let mut game = Game::start().await;
    let empty = export(&mut game).await;
    game.play("in war\n/campaign start name:Breda\n/army create name:Dutch faction:States")
        .await;
    let file = export(&mut game).await;
    import(&mut game, empty).await;
    import(&mut game, file.clone()).await;
    game.says("/undo\n/undo\n/army list", "Dutch").await;
    game.play("/campaign delete\nclick Delete").await;

    import(&mut game, file).await;
    game.play("click Undo the import").await;
    game.stop().await;
    let store = tercio::store::open(game.data.path(), None).await.unwrap();
    for scope in store.scopes(None).await.unwrap() {
        let stored = format!("{:?}", store.snapshot(scope).await.unwrap().0);
        assert!(!stored.contains("Dutch"), "{stored}");
    }
}

#[tokio::test]
async fn a_user_is_removed_from_one_server_or_from_all() {
    let mut game = in_battle().await;
    let ann = user_id("ann").to_string();
    let names_ann = async |game: &mut Game, server| {
        game.table
            .script(&format!("as gm manage guild={server}"))
            .await
            .unwrap();
        String::from_utf8(export(game).await)
            .unwrap()
            .contains(&ann)
    };
    game.play("as ann guild=2\n/army create name:Finns\n/macro save name:axe dice:1d8")
        .await;
    game.play("as ann guild=1\n/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    assert!(!names_ann(&mut game, 1).await);
    game.play("/undo").await;
    assert!(!names_ann(&mut game, 1).await, "an undo brought her back");
    assert_says(&game.play("/army list").await, "Swedes");
    assert!(names_ann(&mut game, 2).await);

    game.play("as ann guild=1\n/privacy\nclick Remove all my data\nclick Remove")
        .await;
    assert!(!game.play("/macro list").await.text().contains("axe"));
    assert!(!names_ann(&mut game, 2).await);
}

#[tokio::test]
async fn a_campaign_arrives_in_one_channel_with_its_deadlines() {
    let mut game = Game::start().await;
    game.play(
        "/campaign start name:River War sample:true\n/turn deadline every:2 days\n/turn advance",
    )
    .await;
    let file = export(&mut game).await;
    game.play("as gm manage guild=2\n/army create name:Danes")
        .await;
    assert!(import(&mut game, file).await.field("Deadline").is_some());
    assert_says(&game.play("/turn deadline").await, "Every 2 days");
    game.refused("/turn undo", "No turn has been resolved")
        .await;
    assert_says(&game.play("in elsewhere\n/army list").await, "Danes");
    assert_says(&game.play("in general\n/undo\n/army list").await, "Danes");
}

#[tokio::test]
async fn the_chronicle_and_the_deadlines_of_a_file_are_checked() {
    let mut game = Game::start().await;
    game.play(
        "/campaign start name:Sample sample:true
        /turn quiet hours:22:00-07:00
        /turn advance",
    )
    .await;
    let file = exported_json(&mut game).await;
    let records = &file["records"];
    let quiet = json!({"7": {"from": "07:00", "until": "07:00", "zone": "UTC"}});
    for (key, field, value, cause) in [
        ("gazette/0", "on_offer", json!([9999]), "not 9999"),
        (
            "sketch/1",
            "holders",
            json!({"C6": 2}),
            "not among the war's factions",
        ),
        ("deadlines/0", "missed", json!({"0": 1}), "Discord id"),
        (
            "deadlines/0",
            "unattended",
            json!(4_000_000_000u32),
            "unattended",
        ),
        ("deadlines/0", "quiet", quiet, "another hour"),
    ] {
        let mut file = file.clone();
        file["records"][key][field] = value;
        let refusal = import(&mut game, file.to_string()).await;
        assert_refused(&refusal, key);
        assert_refused(&refusal, cause);
    }
    for (key, record) in [
        (
            "annal/900",
            json!({"news": [{"text": "Peace."}], "orders": []}),
        ),
        ("sketch/900", records["sketch/1"].clone()),
    ] {
        let mut file = file.clone();
        file["records"][key] = record;
        assert_refused(
            &import(&mut game, file.to_string()).await,
            &format!("{key}: its turn"),
        );
    }
    assert_says(&import(&mut game, file.to_string()).await, "Imported");
}

#[tokio::test]
async fn the_events_and_notices_of_a_file_are_checked() {
    let mut game = Game::sample().await;
    game.play("/turn advance\n/army edit army:Royal Army supplies:40\n/turn advance")
        .await;
    let file = exported_json(&mut game).await;
    let mut keys = file["records"].as_object().unwrap().keys();
    let notices = keys.find(|key| key.starts_with("notice/")).unwrap();
    let huge = 4_000_000_000u32;
    let hunger = json!({"hunger": {"dice": "1d4", "faces": [1], "total": huge}});
    let edited = json!({"edited": [{"sheet": [{"supplies": 1}, {"supplies": huge}]}]});
    let beaten = json!({"7": {"faction": 1, "week": 1, "epitaph": {"recruited": {"units": huge}}}});
    let end = json!({"winners": [], "reason": {"most_places": huge}});
    for (key, part, value, cause) in [
        ("diary/3", "/0/event", hunger, "not 4000000000"),
        (
            "diary/3",
            "/0/event",
            json!({"detached": [4, ""]}),
            "is empty",
        ),
        (
            "annal/1",
            "/news",
            json!([{"text": "x".repeat(20_000)}]),
            "characters long",
        ),
        ("course/0", "/beaten", beaten, "not 4000000000"),
        ("course/0", "/conclusion", end, "not 4000000000"),
        (notices, "/0/week", json!(huge), "not 4000000000"),
        (notices, "/0/news", edited, "not 4000000000"),
    ] {
        let mut file = file.clone();
        file["records"]["annal/1"] = json!({"news": [], "orders": []});
        *file["records"][key].pointer_mut(part).unwrap() = value;
        let refusal = import(&mut game, file.to_string()).await;
        assert_refused(&refusal, key);
        assert_refused(&refusal, cause);
    }
    let mut logged = file.clone();
    logged["log"][0]["notices"] = file["records"][notices].clone();
    logged["log"][0]["notices"][0]["week"] = json!(huge);
    assert_refused(&import(&mut game, logged.to_string()).await, "log entry 1");
    assert_says(&import(&mut game, file.to_string()).await, "Imported");
}
