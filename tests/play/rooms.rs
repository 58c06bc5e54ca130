//! War rooms: who is in each, and what may be said there.

use itertools::Itertools;
use serenity::all::Permissions;
use tercio::terminal::{Message, user_id};

use crate::game::{Game, PLAIN};

const CROWN: &str = "The Crown";
const LEAGUE: &str = "The League";

/// The newest message that holds `words`, of those that a person can read, once there is one.
async fn reads(game: &Game, name: &str, words: &str) -> Message {
    let found = || {
        let mut seen = game.discord.seen_by(name).into_iter();
        seen.rfind(|message| message.text().contains(words))
    };
    game.discord.until(found).await.expect(words)
}

fn times_shown(game: &Game, words: &str) -> usize {
    let messages = game.discord.messages().into_iter();
    messages
        .filter(|message| message.text().contains(words))
        .count()
}

#[tokio::test]
async fn each_turn_brings_a_room_its_dispatches_its_map_and_my_turn() {
    let mut game = Game::sample().await;
    game.play("as ann\n/turn order do:forage\nas gm\n/turn advance")
        .await;
    let room = game.room_with(CROWN, &["ann", "gm"]).await;
    assert_eq!(room.idle_minutes, Some(10_080));
    let post = reads(&game, "ann", "Dispatches of turn 1").await;
    assert_eq!(
        (&post.channel, &post.pings[..]),
        (&room.channel, &["@ann".to_owned()][..])
    );
    assert!(
        post.text().contains("**Royal Army**\n- "),
        "{}",
        post.text()
    );
    assert!(post.files[0].alt_text.contains("Royal Army (The Crown)"));
    game.table.play("as ann").await.unwrap();
    let card = game.table.click_on(&post, "My turn").await.unwrap();
    assert!(card.ephemeral() && card.text().contains("Royal Army"));
}

#[tokio::test]
async fn a_room_gets_its_own_part_of_a_large_map() {
    let mut game = Game::sample().await;
    game.play(
        "/map generate seed:1 width:40 height:40
        /map edit hex:T20 terrain:plains
        /campaign deploy army:Royal Army at:T20
        /turn advance",
    )
    .await;
    let post = reads(&game, "ann", "Dispatches of turn 1").await;
    let alt_text = &post.files[0].alt_text;
    assert!(
        alt_text.starts_with("Map of hexes L12 to AB28."),
        "{alt_text}"
    );
}

#[tokio::test]
async fn a_room_follows_joins_leaves_changes_of_side_and_undo() {
    let mut game = Game::sample().await;
    game.play("as cat\n/campaign join faction:The Crown").await;
    game.room_with(CROWN, &["ann", "cat", "gm"]).await;
    game.discord.archive_threads();
    game.play("as gm\n/campaign join player:@cat faction:The League")
        .await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.room_with(LEAGUE, &["bob", "cat", "gm"]).await;
    game.play("/undo").await;
    game.room_with(CROWN, &["ann", "cat", "gm"]).await;
    game.room_with(LEAGUE, &["bob", "gm"]).await;
    game.play("as cat\n/campaign leave").await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    assert_eq!(game.discord.threads().len(), 2);
}

#[tokio::test]
async fn a_room_follows_its_gms() {
    let mut game = Game::sample().await;
    game.play("/campaign settings gm:@dan gm_role:@umpires")
        .await;
    game.room_with(CROWN, &["ann", "dan", "gm"]).await;
    game.play("as mod manage\n/turn show\nas eve role=umpires\n/turn advance")
        .await;
    game.room_with(CROWN, &["ann", "dan", "eve", "gm"]).await;
    game.play("as gm\n/campaign settings remove_gm:@dan remove_gm_role:@umpires")
        .await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.play("as gm role=retired\n/turn show").await;
    game.room_with(LEAGUE, &["bob"]).await;
}

#[tokio::test]
async fn lost_answers_and_a_crash_leave_one_room_with_the_right_members() {
    let mut game = Game::start().await;
    game.discord.lose_next(1, 500, "POST /channels/.*/threads");
    game.discord.lose_next(1, 500, "PUT .*/thread-members");
    game.play("/campaign start name:Vale sample:true\nas ann\n/campaign join army:Royal Army")
        .await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    reads(&game, "ann", "Your war room").await;
    assert_eq!(game.discord.threads().len(), 1);

    game.discord.fail_next(3, 500, "DELETE .*/thread-members");
    game.play("as gm\n/campaign join player:@cat faction:The Crown\n/campaign leave player:@ann\n/turn advance")
        .await;
    game.discord.faults_spent(2).await;
    game.crash().await;
    let is_posted =
        || (times_shown(&game, "Dispatches of turn 1") > 0).then(|| game.discord.threads());
    let threads = game.discord.until(is_posted).await.unwrap();
    assert!(!threads[0].members.contains(&user_id("ann")));
    assert_eq!(times_shown(&game, "Your war room"), 1);
}

#[tokio::test]
async fn a_faction_gets_a_new_room_if_its_own_is_deleted_or_cannot_be_cleared() {
    let mut game = Game::sample().await;
    let first = game.room_with(CROWN, &["ann", "gm"]).await;
    reads(&game, "ann", "Your war room").await;
    game.discord.delete_thread(&first.channel);
    game.play("/campaign join player:@cat faction:The Crown\n/turn advance")
        .await;
    let second = game.room_with(CROWN, &["ann", "cat", "gm"]).await;
    assert_eq!(
        reads(&game, "cat", "Dispatches of turn 1").await.channel,
        second.channel
    );

    game.discord.fail_next(1, 403, "DELETE .*/thread-members");
    game.play("/campaign leave player:@cat\n/turn advance")
        .await;
    assert_ne!(
        reads(&game, "ann", "Dispatches of turn 2").await.channel,
        second.channel
    );
    game.room_with(CROWN, &["ann", "gm"]).await;
}

#[tokio::test]
async fn a_forgotten_player_is_put_out_of_their_room() {
    let mut game = Game::sample().await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.play("as ann\n/privacy\nclick Remove me from this server\nclick Remove")
        .await;
    game.room_with(CROWN, &["gm"]).await;
}

#[tokio::test]
async fn a_room_hears_what_its_whole_faction_may_know_and_no_more() {
    let mut game = Game::sample().await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    for line in [
        "/army show",
        "/army list",
        "/map show text:true",
        "/siege status",
    ] {
        for (who, place, is_open) in [
            ("ann", "general/War room: The Crown", true),
            ("ann", "general", false),
            ("gm", "general/War room: The Crown", false),
        ] {
            let reply = game.play(&format!("as {who}\nin {place}\n{line}")).await;
            assert_eq!(reply.ephemeral(), !is_open, "{who} in {place}: {line}");
        }
    }
    assert!(game.play("as ann\n/turn show").await.ephemeral());
    let intruder = game.table.script("as bob\n/army list").await;
    assert!(intruder.is_err());
}

#[tokio::test]
async fn nothing_in_a_room_brings_an_outsider_in() {
    let mut game = Game::sample().await;
    game.play("/campaign settings by_invitation:true\nas cat\n/campaign join faction:The League")
        .await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.play("as ann\nin general/War room: The Crown\n/campaign status\n/log")
        .await;
    game.play("as gm\n/turn show\nselect 1. The League").await;
    let called = game.discord.post_with("you are in").await.unwrap();
    assert_eq!(
        (&*called.channel.path, &called.pings[..]),
        ("general", &["@cat".to_owned()][..])
    );
    for line in [
        "/battle start attacker:Royal Army defender:Blue Brigade",
        "/turn deadline here:true",
    ] {
        game.refused(line, "This is a war room").await;
    }
    game.room_with(CROWN, &["ann", "gm"]).await;
}

#[tokio::test]
async fn without_the_permission_the_war_goes_on_and_the_gm_gets_one_link() {
    let mut game = Game::start().await;
    let pin_messages = 1 << 51;
    let wanted = Permissions::CREATE_PRIVATE_THREADS.bits() | pin_messages;
    game.discord.withhold(wanted);
    game.play(&format!(
        "/campaign start name:Vale sample:true
        /army create name:Zqxarmy faction:The Crown player:@ann {PLAIN}
        /turn advance
        /turn show"
    ))
    .await;
    let ping = game.discord.post_with("Turn 2 is open").await.unwrap();
    assert_eq!(
        ping.text(),
        format!("<@{}> Turn 2 is open.\n[My turn]\n[Map]", user_id("ann"))
    );
    let link = reads(&game, "gm", "oauth2/authorize").await;
    let text = link.text();
    let bits = text
        .split("permissions=")
        .nth(1)
        .unwrap()
        .split('&')
        .next()
        .unwrap();
    assert_eq!(bits.parse::<u64>().unwrap() & wanted, wanted);
    assert!(link.viewer.is_some() && game.discord.threads().is_empty());
    game.discord.post_with("War board").await.unwrap();

    game.discord.withhold(0);
    game.play("as ann\n/turn show").await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.board_with("Turn 2").await;
    assert_eq!(times_shown(&game, "oauth2/authorize"), 1);
}

#[tokio::test]
async fn an_undo_takes_back_a_turns_posts_and_closes_its_threads() {
    let mut game = Game::sample().await;
    let turn = game
        .play("/campaign deploy army:Royal Army at:Kaltingen\n/turn advance")
        .await;
    let opening = game.discord.post_with("battle is joined").await.unwrap();
    game.board_with("**Turn 2**").await;
    assert_eq!(times_shown(&game, "Dispatches of turn 1"), 2);
    game.play("/turn undo").await;
    game.board_with("**Turn 1**").await;
    assert_eq!(times_shown(&game, "Dispatches of turn 1"), 0);
    for marked in [&turn.messages[0], &opening] {
        let is_marked = |content: &str| content.starts_with("**Undone.**");
        game.discord.edited(marked, is_marked).await.unwrap();
    }
    let threads = game.discord.threads().into_iter();
    let closed = threads
        .filter(|thread| thread.is_archived)
        .map(|thread| thread.name);
    assert_eq!(closed.collect_vec(), ["Undone: Battle of Kaltingen"]);
}

#[tokio::test]
async fn an_intruder_who_acts_is_put_out_and_a_player_without_pings_is_brought_back() {
    let mut game = Game::sample().await;
    let room = game.room_with(CROWN, &["ann", "gm"]).await;
    game.discord.set_member(&room.channel, "bob", true);
    game.play("as bob\nin general/War room: The Crown\n/army list")
        .await;
    game.room_with(CROWN, &["ann", "gm"]).await;

    game.discord.set_member(&room.channel, "ann", false);
    game.play("in general\nas ann\n/turn quiet pings:none\nas gm\n/turn advance")
        .await;
    reads(&game, "ann", "Dispatches of turn 1").await;
}

#[tokio::test]
async fn what_concerns_all_sides_is_told_outside_the_room_too() {
    let mut game = Game::sample().await;
    game.room_with(CROWN, &["ann", "gm"]).await;
    game.play("in general/War room: The Crown\n/turn pause\nas ann\n/campaign leave")
        .await;
    for words in ["Deadlines are paused", "has left"] {
        assert_eq!(reads(&game, "bob", words).await.channel.path, "general");
    }
}

#[tokio::test]
async fn a_room_hears_of_each_army_that_its_faction_loses() {
    let mut game = Game::sample().await;
    for army in ["Royal Army", "Old Tercios"] {
        game.play(&format!(
            "/army edit army:{army} health:1 supplies:0
            /campaign deploy army:{army} at:D11
            /turn order army:{army} do:hold"
        ))
        .await;
    }
    game.play("/turn advance").await;
    let post = reads(&game, "ann", "Dispatches of turn 1").await;
    for words in ["Royal Army is no more.", "Old Tercios is no more."] {
        assert!(post.text().contains(words), "{}", post.text());
    }
    assert_eq!(post.pings, ["@ann"]);
}
