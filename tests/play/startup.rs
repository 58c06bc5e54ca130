//! What a start asks of Discord, and what it tells the host.

use std::fs::{self, File};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tercio::terminal::Loopback;

use crate::game::{Game, Process, tercio};

/// The bot as its host sees it: what it prints, and how it ends.
pub struct Hosted {
    pub discord: Loopback,
    process: Process,
    data: TempDir,
}

impl Hosted {
    pub async fn start(prepare: impl FnOnce(&Loopback)) -> Self {
        let (discord, data) = (Loopback::start().await.unwrap(), TempDir::new().unwrap());
        prepare(&discord);
        let output = File::create(data.path().join("output")).unwrap();
        let mut run = tercio(data.path());
        run.env("DISCORD_TOKEN", discord.token())
            .env("DISCORD_API_URL", discord.origin())
            .stdout(output.try_clone().unwrap())
            .stderr(output);
        Self {
            process: Process(run.spawn().unwrap()),
            discord,
            data,
        }
    }

    fn output(&self) -> String {
        fs::read_to_string(self.data.path().join("output")).unwrap()
    }

    pub async fn prints(&self, words: &str) {
        let is_printed = eventually(|| self.output().contains(words)).await;
        assert!(is_printed, "\"{words}\" is not in: {}", self.output());
    }

    /// Waits for a failure that names all of `causes`.
    pub async fn ends_with(mut self, causes: &[&str]) -> Loopback {
        assert!(eventually(|| self.process.0.try_wait().unwrap().is_some()).await);
        assert_eq!(self.process.0.wait().unwrap().code(), Some(1));
        let output = self.output();
        let (_, last_words) = output.rsplit_once("\ntercio: ").unwrap_or(("", &output));
        assert!(
            causes.iter().all(|cause| last_words.contains(cause)),
            "{output}"
        );
        self.discord
    }
}

async fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    for _ in 0..3000 {
        if holds() {
            return true;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    false
}

#[tokio::test]
async fn a_start_outlasts_a_failure_of_each_request() {
    let bot = Hosted::start(|discord| {
        for request in ["@me", "gateway/bot", "GET .*commands", "PUT .*commands"] {
            discord.fail_next(1, 500, request);
            discord.fail_next(1, 429, request);
        }
    });
    let bot = bot.await;
    bot.discord.ready().await.unwrap();
}

#[tokio::test]
async fn commands_are_registered_on_a_change_and_for_the_installs_that_are_on() {
    let mut game = Game::start().await;
    game.crash().await;
    assert_eq!(game.discord.registrations().len(), 1);
    game.discord
        .set_application(json!({"integration_types_config": {"0": {}}}));
    game.crash().await;
    let registrations = game.discord.registrations();
    let for_users = registrations.iter().map(|commands| {
        let commands = commands.as_array().unwrap().iter();
        commands
            .filter(|command| command["integration_types"] != json!([0]))
            .count()
    });
    assert_eq!(for_users.collect::<Vec<_>>(), [7, 0]);
}

#[tokio::test]
async fn a_start_names_each_step_still_to_take() {
    let settings = json!({
        "bot_public": true, "bot_require_code_grant": true, "integration_types_config": {"0": {}},
    });
    let bot = Hosted::start(|discord| discord.set_application(settings)).await;
    for step in [
        "Code Grant",
        "Default Install Settings",
        "User Install",
        "Invite Tercio",
    ] {
        bot.prints(step).await;
    }
    bot.discord.ready().await.unwrap();
}

#[tokio::test]
async fn settings_that_keep_every_command_away_stop_the_start() {
    let settings = json!({
        "interactions_endpoint_url": "https://example.org", "integration_types_config": {"1": {}},
    });
    let bot = Hosted::start(|discord| discord.set_application(settings)).await;
    let steps = ["clear Interactions Endpoint URL", "tick Guild Install"];
    assert_eq!(bot.ends_with(&steps).await.sessions(), (0, 0));
}

#[tokio::test]
async fn the_last_logins_of_the_day_are_left_unused() {
    let bot = Hosted::start(|discord| discord.spend_logins(990)).await;
    let discord = bot.ends_with(&["only 10 of today's logins"]).await;
    assert_eq!(discord.sessions(), (990, 0));
}
