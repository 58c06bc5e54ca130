//! The binary as a host meets it: the terminal table, and starts that cannot work.

use std::process::{Command, Output};

use crate::game::{Game, at_the_table, tercio};

#[test]
fn the_table_plays_a_battle_from_a_script_and_keeps_it() {
    let data = tempfile::tempdir().unwrap();
    let opening = "as ann\n/army create name:Swedes funds:9000\nas bob\n/army create name:Imperials funds:9000\n/battle start attacker:Imperials defender:Swedes\nas ann\nclick Accept\n";
    let round = "as ann\n/orders assign\n/battle round\nas bob\n/orders assign\n/battle round\n";
    assert!(
        at_the_table(data.path(), &[opening, round].concat())
            .contains("Round 1: Imperials vs Swedes")
    );
    assert!(at_the_table(data.path(), &round.repeat(9)).contains("Victory: "));
}

#[track_caller]
fn assert_stops_with(command: &mut Command, words: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let said = String::from_utf8(stderr).unwrap();
    assert!(
        !status.success() && said.lines().count() == 1 && said.contains(words),
        "{said}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_start_that_cannot_work_says_why_in_one_line() {
    let (game, empty) = (Game::start().await, tempfile::tempdir().unwrap());
    let run = |data: &std::path::Path| {
        let mut command = tercio(data);
        command
            .arg("run")
            .env("DISCORD_API_URL", game.discord.origin());
        command
    };
    assert_stops_with(&mut run(empty.path()), "DISCORD_TOKEN is not set");
    assert_stops_with(
        run(empty.path()).env("DISCORD_TOKEN", "wrong"),
        "rejected the token",
    );
    assert_stops_with(
        run(game.data.path()).env("DISCORD_TOKEN", game.discord.token()),
        "in use by another",
    );
}
