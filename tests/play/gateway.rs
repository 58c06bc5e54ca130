//! Faults of the gateway, after which a shard heals or the process ends, and interactions that must
//! not act.

use std::time::Duration;

use futures::future::join_all;
use tempfile::TempDir;
use tercio::terminal::GatewayFault::{Close, Garble, Invalidate, Reconnect, WithholdAcks};
use tercio::terminal::{HandshakeFault, guild_id};

use crate::game::{Game, assert_refused, assert_says, is_refusal};
use crate::hosting::listen;
use crate::startup::Hosted;

const HEALING: Duration = Duration::from_secs(30);

#[tokio::test]
async fn a_shard_resumes_where_it_may_and_logs_in_where_it_must() {
    let resumable = [1000, 1001, 4000, 4001, 4002, 4005, 4008, 4999].map(|code| Close(Some(code)));
    let others = [Close(None), Reconnect, Invalidate { resumable: true }];
    let ending = [4003, 4007, 4009].map(|code| Close(Some(code)));
    let cases = (resumable
        .into_iter()
        .chain(others)
        .map(|fault| (fault, (1, 1))))
    .chain(ending.map(|fault| (fault, (2, 0))))
    .chain([(Invalidate { resumable: false }, (2, 0))]);
    join_all(cases.map(async |(fault, sessions)| {
        let mut game = Game::start().await;
        assert!(game.discord.strike(0, fault, HEALING).await, "{fault:?}");
        assert_eq!(game.discord.sessions(), sessions, "{fault:?}");
        game.says("/roll dice:d1+41", "42").await;
    }))
    .await;
}

#[tokio::test]
async fn a_final_close_code_ends_the_process_with_its_cause() {
    let cases = [
        (4004, "rejected the token"),
        (4010, "TERCIO_SHARDS"),
        (4011, "more shards"),
        (4012, "version of its API"),
        (4013, "intents"),
        (4014, "intents"),
    ];
    join_all(cases.map(async |(code, cause)| {
        let bot = Hosted::start(|_| ()).await;
        bot.discord.ready().await.unwrap();
        bot.discord
            .strike(0, Close(Some(code)), Duration::ZERO)
            .await;
        bot.ends_with(&[&code.to_string(), cause]).await;
    }))
    .await;
}

#[tokio::test]
async fn a_failed_handshake_is_logged_and_made_again() {
    let cases = [
        (HandshakeFault::Refuse, "502"),
        (HandshakeFault::StallUpgrade, "greeting did not come"),
        (HandshakeFault::StallHello, "greeting did not come"),
    ];
    join_all(cases.map(async |(fault, logged)| {
        let bot = Hosted::start(|_| ()).await;
        bot.discord.ready().await.unwrap();
        bot.discord.fail_handshakes(1, fault);
        assert!(bot.discord.strike(0, Reconnect, HEALING).await);
        assert_eq!(bot.discord.sessions(), (1, 1));
        bot.prints(logged).await;
    }))
    .await;
}

#[tokio::test]
#[ignore = "waits for 28 seconds"]
async fn a_gateway_that_stays_away_ends_the_process() {
    let bot = Hosted::start(|discord| discord.fail_handshakes(99, HandshakeFault::Refuse)).await;
    bot.ends_with(&["no connection to Discord's gateway", "502"])
        .await;
}

#[tokio::test]
async fn unanswered_heartbeats_bring_a_new_connection() {
    let bot = Hosted::start(|discord| discord.set_heartbeat(500)).await;
    bot.discord.ready().await.unwrap();
    assert!(bot.discord.strike(0, WithholdAcks, HEALING).await);
    assert_eq!(bot.discord.sessions().0, 1);
    bot.prints("a heartbeat went unanswered").await;
}

#[tokio::test]
async fn an_unreadable_interaction_is_logged_and_the_next_is_answered() {
    let bot = Hosted::start(|_| ()).await;
    bot.discord.ready().await.unwrap();
    bot.discord.strike(0, Garble, Duration::ZERO).await;
    bot.prints("an interaction could not be read").await;
    assert_says(
        &bot.discord.table().play("/roll dice:d1+41").await.unwrap(),
        "42",
    );
}

#[tokio::test]
async fn one_shard_that_is_away_shows_in_health_and_stops_no_other() {
    let address = listen().await.1.to_string();
    let settings = [("TERCIO_SHARDS", "0-1/2"), ("TERCIO_METRICS", &address)];
    let mut game = Game::start_in(TempDir::new().unwrap(), &settings).await;
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let health_comes_to = async |expected: &str| {
        for _ in 0..300 {
            let answer = client.get(format!("http://{address}/health")).send().await;
            if answer.unwrap().text().await.unwrap().trim() == expected {
                return;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("/health never said {expected}");
    };
    health_comes_to("ok").await;
    assert_eq!((guild_id(1) >> 22) % 2, 1);
    game.discord
        .fail_handshakes(1, HandshakeFault::StallUpgrade);
    game.discord
        .strike(0, Close(Some(4003)), Duration::ZERO)
        .await;
    health_comes_to("shard 0 is not connected").await;
    game.says("/army create name:Swedes", "Swedes").await;
    health_comes_to("shard 0 is not connected").await;
}

#[tokio::test]
async fn an_interaction_that_is_too_old_does_not_act() {
    let mut game = Game::start().await;
    game.play("/help").await;
    game.discord.set_lag(Duration::from_secs(20));
    game.discord.fail_next(2, 404, "callback");
    let late = ["/army create name:Danes", "click Raise an army"].map(async |line| {
        game.discord.table().play(line).await.unwrap_err();
    });
    join_all(late).await;
    game.discord.set_lag(Duration::ZERO);
    game.says("/army list", "Raise the first").await;
    assert_eq!(game.discord.posts(), []);
}

#[tokio::test]
async fn a_clock_that_is_ahead_costs_one_refusal() {
    let mut game = Game::start().await;
    game.discord.set_lag(Duration::from_secs(3600));
    game.refused("/army create name:Danes", "too late").await;
    for _ in 0..50 {
        // The clock is set back just after the refusal is shown.
        if !is_refusal(&game.play("/army create name:Danes").await) {
            return;
        }
    }
    panic!("the bot stayed deaf");
}

#[tokio::test]
async fn a_user_install_alone_reaches_no_war() {
    let mut game = Game::start().await;
    game.play("/help\n/army create name:Swedes\nclick Details")
        .await;
    game.discord.remove_from_guild(1);
    for line in ["click Raise an army", "submit"] {
        assert_refused(&game.play(line).await, "have added Tercio");
    }
    let welcome = game.play("select /army\nclick Back").await;
    assert_eq!(welcome.buttons(), ["Rules"]);
}

#[tokio::test]
async fn hints_are_mentions_with_the_registered_ids() {
    let mut game = Game::start().await;
    let registered = game.discord.registrations().remove(0);
    let mention = |name: &str| {
        let mut commands = registered.as_array().unwrap().iter();
        let parent = commands.find(|command| command["name"] == name.split(' ').next().unwrap());
        format!("</{name}:{}>", parent.unwrap()["id"].as_str().unwrap())
    };
    let help = game.play("/help\nselect Roll dice").await;
    let dice = &help.embeds().next().unwrap().description;
    assert!(
        dice.starts_with(&(mention("roll") + " `dice:4d6kh3`")),
        "{dice}"
    );
    assert!(
        game.discord
            .print(&help)
            .contains("/roll dice:4d6kh3 rolls")
    );
    let refusal = game.play("/battle round").await.messages.remove(0).content;
    assert!(refusal.contains(&mention("battle start")), "{refusal}");
}

#[tokio::test]
async fn a_name_that_looks_like_a_command_stays_text() {
    let mut game = Game::start().await;
    let lines = "/army create name:a `/undo` or /undo
        /army create name:/undo
        /army create name:/undo
        /army list
        /army show army:or /undo x
        /battle start attacker:/undo defender:a
        /army rest army:a
        /roll dice:1d6 + /undo
        /log";
    for reply in game.table.script(lines).await.unwrap() {
        let cards = reply.embeds().flat_map(|card| card.texts());
        for text in cards.chain([&*reply.messages[0].content]) {
            assert!(!text.contains("</undo"), "{text}");
        }
    }
    let refusal = game.play("/army rest army:a").await.messages.remove(0);
    assert!(
        refusal.content.contains("</battle withdraw:"),
        "{refusal:?}"
    );
}
