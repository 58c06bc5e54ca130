//! The rules file and the map file that the first release handed out still apply, whatever keys
//! later versions add. The fixtures are never regenerated.

use serde_json::{Value, json};

use crate::archive::{export, import};
use crate::game::{Game, assert_says};

const RULES: &str = include_str!("../fixtures/v1/rules.toml");
/// A war to which `house_rules()` were applied.
const EXPORT: &str = include_str!("../fixtures/v1/house-rules.json");
const MAP: &str = include_str!("../fixtures/v1/map.txt");

/// The old file with one change, as a file that changes nothing is refused.
fn house_rules() -> String {
    RULES.replacen("gp = 500", "gp = 400", 1)
}

/// Whether every value of `then` is in `now`, which may have more keys.
fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(keys) => keys.iter().all(|(key, value)| holds(&now[key], value)),
        _ => now == then,
    }
}

async fn assert_house_rules_hold(game: &mut Game) {
    let army = game
        .play("/army create name:Levy troops:light infantry assets:none speciality:none")
        .await;
    assert_eq!(army.field("Cost"), Some("400 gp"));
}

#[tokio::test]
async fn the_rules_file_applies() {
    let mut game = Game::start().await;
    game.table.attach("rules.toml", house_rules());
    game.says("/campaign rules file:rules.toml", "→ **400**")
        .await;
    game.play("click Apply").await;
    game.crash().await;
    assert_house_rules_hold(&mut game).await;
}

#[tokio::test]
async fn stored_house_rules_open_with_every_value_they_had() {
    let mut then: Value = serde_json::from_str(EXPORT).unwrap();
    let mut game = Game::start().await;
    assert_says(&import(&mut game, EXPORT).await, "Imported");
    let now: Value = serde_json::from_slice(&export(&mut game).await).unwrap();
    assert_ne!(then["records"]["rules/0"], json!(null));
    // The penalties are now in the rows of their terrains.
    let map = &mut then["records"]["rules/0"]["book"]["map"];
    let penalties = map.as_object_mut().unwrap().remove("penalty").unwrap();
    for (key, penalty) in penalties.as_object().unwrap() {
        if key == "river" {
            map["river"] = penalty.clone();
        } else {
            map["terrain"][key]["penalty"] = penalty.clone();
        }
    }
    assert!(holds(
        &now["records"]["rules/0"],
        &then["records"]["rules/0"]
    ));
    assert_house_rules_hold(&mut game).await;
}

#[tokio::test]
async fn the_map_file_applies() {
    let mut game = Game::start().await;
    game.table.attach("map.txt", MAP);
    game.play("/campaign start name:Old\n/map edit file:map.txt")
        .await;
    let reply = game.play("/map edit").await;
    let now = String::from_utf8(reply.files().next().unwrap().bytes.to_vec()).unwrap();
    for line in MAP.lines().filter(|line| !line.starts_with('#')) {
        assert!(
            now.lines().any(|kept| kept == line),
            "{line}\nis not in:\n{now}"
        );
    }
}
