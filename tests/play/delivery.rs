//! Replies and posts while Discord fails.

use std::time::Duration;

use serenity::all::Permissions;
use tercio::terminal::{Message, SentReply};

use crate::game::{Game, PLAIN, assert_says, is_refusal};

fn times_shown(game: &Game, words: &str) -> usize {
    let messages = game.discord.messages();
    messages
        .iter()
        .filter(|message| message.text().contains(words))
        .count()
}

/// A command whose interaction has expired by the time that it is answered.
fn unanswered(game: &Game, line: &str) {
    game.discord.fail_next(1, 404, "callback");
    let mut table = game.table.clone();
    let line = line.to_owned();
    tokio::spawn(async move { table.play(&line).await });
}

#[tokio::test]
async fn a_reply_is_tried_again_and_shown_once() {
    let mut game = Game::start().await;
    for (name, status, is_applied) in [
        ("Swedes", 429, false),
        ("Danes", 500, false),
        ("Finns", 502, true),
    ] {
        if is_applied {
            game.discord.lose_next(1, status, "callback")
        } else {
            game.discord.fail_next(2, status, "callback")
        }
        game.play(&format!("/army create name:{name} {PLAIN}\nwait 0.3"))
            .await;
        assert_eq!(times_shown(&game, name), 1);
    }
    assert!(game.discord.posts().is_empty());
}

#[tokio::test]
async fn a_lost_reply_is_posted_once_unless_it_is_secret() {
    let game = Game::start().await;
    unanswered(&game, "/campaign settings");
    game.discord.faults_spent(0).await;
    game.discord.fail_next(1, 429, "POST /channels");
    game.discord.lose_next(1, 500, "POST /channels");
    unanswered(&game, "/army create name:Swedes");
    let post = game.discord.post_with("Swedes").await.unwrap();
    assert!(post.components().next().is_some() && post.pings.is_empty());

    unanswered(&game, "/army create name:Danes");
    game.discord.post_with("Danes").await.unwrap();
    assert_eq!(game.discord.posts().len(), 2);
}

#[tokio::test]
async fn a_post_outlives_a_crash() {
    let mut game = Game::start().await;
    game.discord.fail_next(2, 500, "POST /channels");
    unanswered(&game, "/army create name:Swedes");
    game.discord.faults_spent(1).await;
    game.crash().await;
    game.discord.post_with("Swedes").await.unwrap();
    assert_eq!(times_shown(&game, "Swedes"), 1);
}

#[tokio::test]
async fn a_gm_hears_once_of_a_post_that_could_not_be_made() {
    for (status, cause) in [(403, "lost permission to post"), (404, "was deleted")] {
        let mut game = Game::start().await;
        game.discord.fail_next(1, status, "POST /channels");
        unanswered(&game, "/army create name:Swedes");
        game.discord.faults_spent(0).await;
        unanswered(&game, "/army create name:Danes");
        game.discord.post_with("Danes").await.unwrap();

        game.play("as ann\nin elsewhere\n/army list").await;
        let next = game.play("as gm\n/army list").await;
        let notice = game
            .discord
            .followed_up(&next, 2)
            .await
            .unwrap()
            .messages
            .remove(1);
        assert!(notice.viewer.is_some() && notice.text().contains(cause));
        game.play("wait 0.2\n/army list\nwait 0.2").await;
        assert_eq!(times_shown(&game, cause), 1);
    }
}

#[tokio::test]
async fn a_slow_reply_is_deferred_in_private_and_then_shown_to_the_right_eyes() {
    let mut game = Game::start().await;
    game.play("/campaign start name:Vale").await;
    game.discord.delay_downloads(Duration::from_millis(1600));
    game.table.attach("typo.toml", "shok = 1");
    let secret = game.play("/campaign rules file:typo.toml").await;
    assert!(game.discord.was_deferred(&secret) && is_refusal(&secret));
    assert_says(&secret, "Nothing was applied");

    game.table.attach("vale.txt", ". .\n. .");
    let public = game.play("/map edit file:vale.txt").await;
    assert!(game.discord.was_deferred(&public));
    assert!(public.messages[0].viewer.is_none() && public.embeds().count() == 1);
}

#[tokio::test]
async fn a_map_follows_its_defer_and_a_chart_needs_none() {
    let mut game = Game::sample().await;
    let map = game.play("/map show").await;
    assert!(game.discord.was_deferred(&map));
    let alt_text = &map.files().next().unwrap().alt_text;
    assert!(
        alt_text.contains("Royal Army (The Crown), at"),
        "{alt_text}"
    );
    let odds = game.play("/odds dice:d2").await;
    assert_eq!(
        odds.files().next().unwrap().alt_text,
        "Bar chart: d2. The chance of each total. 1: 50%; 2: 50%"
    );
}

#[tokio::test]
async fn a_card_s_players_are_named_in_the_content_and_not_pinged() {
    let mut game = Game::sample().await;
    for line in ["/campaign status", "/log"] {
        let reply = game.play(line).await;
        let Message { content, pings, .. } = &reply.messages[0];
        assert_eq!(
            (content.matches("<@").count(), pings.len()),
            (2, 0),
            "{line}"
        );
    }
}

#[tokio::test]
async fn missing_permissions_are_named_wherever_the_bot_is_told_to_post() {
    let mut game = Game::start().await;
    let is_warned = |reply: SentReply| reply.text().contains("lacks **Embed Links**");
    game.discord.withhold(Permissions::EMBED_LINKS.bits());
    for (lines, warns) in [
        ("/campaign start name:River War sample:true", true),
        ("/campaign status", false),
        ("/turn deadline every:2 days", true),
        ("/battle deadline every:12h", true),
        ("/turn pause", false),
        ("/turn pause", true),
        ("in annex\n/campaign channel war:River War", true),
        ("/turn advance", true),
    ] {
        assert_eq!(is_warned(game.play(lines).await), warns, "{lines}");
    }
    game.discord.withhold(0);
    assert!(!is_warned(game.play("/turn deadline every:3 days").await));
}

#[tokio::test]
async fn a_rejected_token_ends_the_bot_and_keeps_the_post() {
    let mut game = Game::start().await;
    game.discord.fail_next(1, 401, "POST /channels");
    unanswered(&game, "/army create name:Swedes");
    let mut bot = game.bot.take().unwrap();
    let ended = tokio::task::spawn_blocking(move || bot.0.wait());
    assert!(!ended.await.unwrap().unwrap().success());
    assert!(game.discord.posts().is_empty());
    game.restart().await;
    game.discord.post_with("Swedes").await.unwrap();
}

#[tokio::test]
async fn a_thread_whose_answer_is_lost_is_opened_once_and_for_a_week() {
    let mut game = Game::sample().await;
    game.discord.lose_next(2, 500, "POST /channels/.*/threads");
    game.play("/campaign deploy army:Royal Army at:Kaltingen\n/turn advance")
        .await;
    let opening = game.discord.post_with("battle is joined").await.unwrap();
    let mut threads = game.discord.threads();
    threads.retain(|thread| !thread.channel.is_private());
    let [only] = &threads[..] else {
        panic!("{threads:?}")
    };
    assert_eq!(
        (&only.channel, only.idle_minutes),
        (&opening.channel, Some(10_080))
    );
}

#[tokio::test]
async fn a_battle_whose_thread_is_gone_moves_to_the_wars_channel() {
    let mut game = Game::sample().await;
    let turn = game
        .play("/campaign deploy army:Royal Army at:Kaltingen\n/turn advance")
        .await;
    let opening = game.discord.post_with("battle is joined").await.unwrap();
    let in_thread = format!("POST /channels/{}/messages", opening.channel.id);
    game.discord.fail_next(99, 404, &in_thread);
    game.play("/battle deadline battle:Battle in:1s").await;
    let round = game.discord.post_with("Round 1").await.unwrap();
    assert_eq!(round.channel, turn.messages[0].channel);
    game.says("as ann\n/battle status", "Round 2").await;
}
