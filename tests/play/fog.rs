//! Fog: a marker is planted in each secret, and an enemy calls up all that he can.

use itertools::Itertools;
use tercio::terminal::SentReply;

use crate::game::{CHECK_TROOPS, Game, PLAIN, assert_says};
use crate::schema;

/// Every marker holds one of these.
const MARKERS: [&str; 5] = ["zqx", "987,654", "987654", "76543", "76,543"];

/// Commands that would end Bob's part in the war, or take back what he did.
const NOT_FOR_BOB: [&str; 4] = ["/privacy", "/army give", "/battle withdraw", "/turn ready"];

/// Bob has the League's Blue Brigade. Ann's army and one without a player lie far off, for the Crown.
async fn planted() -> Game {
    let mut game = Game::start().await;
    game.play(&format!(
        "/campaign start name:Fog sample:true
        /army create name:Zqxarmy commander:Zqxgeneral religion:Zqxfaith faction:The Crown player:@ann troops:{CHECK_TROOPS} {PLAIN}
        /army edit army:Zqxarmy description:Zqxtale treasury:987654 supplies:76543
        /army create name:Zqxreserve faction:The Crown
        /turn order army:Zqxreserve do:ambush
        as bob
        /campaign join army:Blue Brigade"
    ))
    .await;
    game
}

/// Every command as bare as it can be, every autocomplete, and every option aimed at a near miss.
async fn pry(game: &mut Game) -> String {
    let mut suggested = Vec::new();
    game.table.play("as bob").await.unwrap();
    for command in schema::commands().iter().filter(|command| {
        !NOT_FOR_BOB
            .iter()
            .any(|name| command.name.starts_with(name))
    }) {
        // What the table itself refuses, such as words for a number, never reaches the bot.
        let _ = game.table.play(&command.name).await;
        for option in &command.options {
            let reply = game
                .table
                .play(&format!("? {} {}:", command.name, option.name))
                .await;
            suggested.extend(
                reply
                    .iter()
                    .flat_map(SentReply::suggestions)
                    .map(str::to_owned),
            );
            if [
                "army", "force", "attacker", "defender", "target", "with", "battle",
            ]
            .contains(&option.name.as_str())
            {
                let required = command
                    .options
                    .iter()
                    .filter(|other| other.required && other.name != option.name);
                let filler = |name: &str| {
                    if name == "do" {
                        "march"
                    } else {
                        "Blue Brigade"
                    }
                };
                let rest = required
                    .map(|other| format!("{}:{}", other.name, filler(&other.name)))
                    .join(" ");
                let _ = game
                    .table
                    .play(&format!("{} {}:Zqarmy {rest}", command.name, option.name))
                    .await;
            }
        }
    }
    let mut page = game.play("/log").await;
    while page.buttons().contains(&"Older") {
        page = game.play("click Older").await;
    }
    suggested.join("\n")
}

/// All that has been shown to Bob or to the channel, with the names of its threads and its files.
fn seen_by_bob(game: &Game) -> String {
    let seen = game.discord.seen_by("bob").into_iter();
    let texts = seen.map(|message| {
        let files = message
            .files
            .iter()
            .filter_map(|file| std::str::from_utf8(&file.bytes).ok())
            .join("\n");
        let alt_texts = message.files.iter().map(|file| &file.alt_text).join("\n");
        format!(
            "{:?}\n{}\n{files}\n{alt_texts}",
            message.channel,
            message.text()
        )
    });
    texts.into_iter().join("\n")
}

#[track_caller]
fn assert_no_marker(text: &str) {
    let leaks = text
        .lines()
        .filter(|line| {
            MARKERS
                .iter()
                .any(|marker| line.to_lowercase().contains(marker))
        })
        .collect_vec();
    assert_eq!(leaks, [""; 0]);
}

#[tokio::test]
async fn no_secret_reaches_an_enemy_until_the_war_ends() {
    let mut game = planted().await;
    game.play(
        "as ann
        /orders roll
        /army recruit troops:light infantry
        /turn order do:other target:Zqxplot
        as gm
        /turn rule ruling:Zqxruling
        /turn preview
        /campaign status
        /army list
        /army show army:Zqxarmy
        /battle forecast attacker:Zqxarmy defender:Blue Brigade
        /siege status place:Valmont
        /map show
        as ann
        /turn order do:split target:light cavalry name:Zqxscouts
        as gm
        /turn advance
        /army edit army:Zqxscouts commander:Zqxofficer
        /undo
        /turn undo
        /turn advance
        /army edit army:Zqxarmy treasury:987654 supplies:76543
        as ann
        /turn order army:Zqxarmy do:other target:Zqxscheme
        /undo
        /turn order army:Zqxscouts do:march target:A9
        /turn ready",
    )
    .await;
    assert_says(&game.play("/turn show army:Zqxarmy").await, "987,654");

    assert_no_marker(&pry(&mut game).await);
    assert_no_marker(&seen_by_bob(&game));

    // An army that he cannot see is refused in the same words as one that does not exist.
    for line in [
        "/army show army:",
        "/turn order do:harass target:",
        "/log army:",
        "/campaign join army:",
        "/battle forecast defender:",
    ] {
        let real = game.play(&format!("{line}Zqxreserve")).await.text();
        assert_eq!(
            real,
            game.play(&format!("{line}Zqxnothing"))
                .await
                .text()
                .replace("Zqxnothing", "Zqxreserve")
        );
    }

    game.play("as gm\n/campaign end").await;
    assert_says(
        &game.play("as bob\n/army show army:Zqxarmy").await,
        "Zqxgeneral",
    );
}

#[tokio::test]
async fn no_room_board_or_ping_tells_a_secret_to_an_enemy_or_to_one_who_has_gone_over() {
    let mut game = planted().await;
    let secrets = "as ann
        in general/War room: The Crown
        /army show
        /army list
        /map show
        /turn order do:other target:Zqxplot
        /letter to:The Crown text:Zqxcircular
        /letter to:GM text:Zqxaside
        as gm
        /turn rule ruling:Zqxruling
        /turn tell to:The Crown text:Zqxword
        /turn tell to:Zqxarmy text:Zqxwhisper
        /turn order army:Zqxreserve do:rest
        /turn advance
        in general";
    game.room_with("The Crown", &["ann", "gm"]).await;
    game.play(secrets).await;
    game.board_with("**Turn 2**").await;
    assert_no_marker(&seen_by_bob(&game));

    game.play("/campaign join player:@bob faction:The Crown")
        .await;
    game.room_with("The Crown", &["ann", "bob", "gm"]).await;
    assert!(
        seen_by_bob(&game).contains("Zqxarmy"),
        "a member reads the room"
    );

    // The bot dies before it has put Bob out.
    game.discord.fail_next(2, 500, "DELETE .*/thread-members");
    game.play("/campaign join player:@bob army:Blue Brigade")
        .await;
    game.discord.faults_spent(1).await;
    game.crash().await;
    game.play(secrets).await;
    game.room_with("The Crown", &["ann", "gm"]).await;
    game.board_with("**Turn 3**").await;
    assert_no_marker(&seen_by_bob(&game));
}

#[tokio::test]
async fn what_an_enemy_sees_does_not_change_with_an_unseen_army_or_a_sealed_order() {
    let mut game = planted().await;
    game.play("as gm\n/campaign deploy army:Zqxreserve at:J4\n/turn order army:Zqxreserve do:rest\n/turn advance")
        .await;
    let look = async |game: &mut Game| {
        let replies = game.table.script("as bob\n/turn show\n/army list\n/map show\n/siege status\n/campaign status\n/army show army:Zqxreserve").await.unwrap();
        replies
            .iter()
            .map(|reply| {
                (
                    reply.text(),
                    reply.files().map(|file| file.bytes.clone()).collect_vec(),
                )
            })
            .collect_vec()
    };
    let before = look(&mut game).await;
    assert!(
        before[0].0.contains("Zqxreserve"),
        "an army in sight is seen"
    );
    game.play("as gm\n/campaign deploy army:Zqxarmy at:B8\n/turn order army:Zqxreserve do:march target:Lindenau\n/army edit army:Zqxreserve treasury:987654\nas ann\n/turn order do:besiege target:Kaltingen").await;
    assert!(look(&mut game).await == before);
}

#[tokio::test]
async fn battle_orders_stay_sealed_until_the_round_is_fought() {
    let mut game = planted().await;
    game.play("as gm\n/army edit army:Zqxarmy name:Swedes\n/campaign deploy army:Swedes at:Kaltingen\n/turn advance").await;
    game.discord.post_with("battle is joined").await.unwrap();
    let given = game.play("in general/Battle of Kaltingen\nas ann\n/orders assign dice:1 1 1 orders:rally, rally, rally").await;
    assert!(given.ephemeral() && given.text().contains("rally"));
    game.play("/battle round").await;
    game.table
        .script("as bob\n/battle status\n/orders advise\n/log\n/log battle:Battle of Kaltingen")
        .await
        .unwrap();
    let is_about_ann = |line: &&str| line.contains("Light Infantry 1") && line.contains("rally");
    assert_eq!(seen_by_bob(&game).lines().find(is_about_ann), None);
    game.says("/battle round\nclick Dice", "rally").await;
    assert_no_marker(&seen_by_bob(&game));
}

#[tokio::test]
async fn the_log_shows_the_heading_of_a_battle_in_bold() {
    let mut game = planted().await;
    game.play("as gm\n/campaign deploy army:Zqxarmy at:Kaltingen\n/turn advance")
        .await;
    let log = game.says("/log", "**Battle of Kaltingen").await;
    assert!(!log.text().contains("###"));
}

#[tokio::test]
async fn the_name_of_a_hidden_army_is_as_free_as_any_other() {
    let mut game = planted().await;
    game.says("as bob\n/army edit name:Zqxarmy", "→ **Zqxarmy**")
        .await;
    game.play("/army edit name:Blue Brigade").await;
    game.says("/undo", "Und").await;
    game.says(
        "/brigade create name:Zqxreserve command:3 battalions:2",
        "Zqxreserve",
    )
    .await;
    game.refused("/army edit name:Free Riders", "in use").await;
    game.says("/turn show army:Zqxarmy", "Turn 1: Zqxarmy")
        .await;

    game.refused("as gm\n/army show army:Zqxarmy", "Zqxarmy (The League)")
        .await;
    game.says("/army show army:Zqxarmy (The Crown)", "Zqxgeneral")
        .await;
    let file = crate::archive::export(&mut game).await;
    assert_says(&crate::archive::import(&mut game, file).await, "Imported");
}

#[tokio::test]
async fn a_detachment_is_not_numbered_after_a_hidden_army() {
    let mut game = planted().await;
    game.play("as gm\n/army recruit army:Blue Brigade troops:jaegers\nas bob\n/turn order do:split target:jaegers name:Zqxarmy\nas gm\n/turn advance").await;
    game.says("as bob\n/turn show army:Blue Brigade", "Detached Zqxarmy.")
        .await;
}

#[tokio::test]
async fn an_army_that_joins_the_faction_of_its_namesake_is_numbered() {
    let mut game = planted().await;
    game.says(
        "as cat\n/army create name:Zqxarmy faction:The Crown",
        "Zqxarmy 2",
    )
    .await;
}
