//! What a field battle's cards show, how long they are, and how they wait.

use itertools::Itertools;
use tercio::terminal::{Message, SentReply};

use crate::game::{Game, assert_says};

const OPEN: &str = "as gm\n/battle start attacker:Swedes defender:Imperials";
/// Nobody routs, so that a test can count on a second round.
const STEADY: &str = "as gm\n/army edit army:Swedes morale:50\n/army edit army:Imperials morale:50";

/// Of a message's content and its one card, in the units that Discord counts.
#[track_caller]
fn length(reply: &SentReply) -> usize {
    let [message] = &reply.messages[..] else {
        panic!("not one message: {}", reply.text())
    };
    let card = message.embeds.iter().exactly_one().unwrap();
    assert_eq!(card.pictures().collect_vec(), ["attachment://field.png"]);
    assert!(message.files[0].bytes.len() < 60_000);
    card.texts().map(|text| text.encode_utf16().count()).sum()
}

fn public_cards(game: &Game) -> usize {
    let is_card = |message: &&Message| message.viewer.is_none() && !message.embeds.is_empty();
    game.discord.messages().iter().filter(is_card).count()
}

async fn steady_battle() -> (Game, Message) {
    let mut game = Game::with_two_armies().await;
    let opened = game.play(&format!("{STEADY}\n{OPEN}")).await;
    (game, opened.messages[0].clone())
}

#[tokio::test]
async fn the_cards_of_a_battle_on_a_hill() {
    let mut game = Game::with_two_armies().await;
    let script = "as gm
        /battle start attacker:Swedes defender:Imperials ground:hills
        as ann
        click Charge
        as bob
        click Hold
        click Dice
        /battle status
        as gm
        /battle round rounds:10";
    let mut replies = game.table.script(script).await.unwrap();
    let waiting = replies
        .iter_mut()
        .find(|reply| reply.text().contains("Orders sealed"))
        .unwrap();
    *waiting = game.discord.followed_up(waiting, 3).await.unwrap();
    let printed = replies.iter().map(|reply| game.discord.print(reply));
    insta::assert_snapshot!(printed.format("\n"));
}

#[tokio::test]
async fn a_usual_round_takes_about_600_characters_and_tells_it_anew_each_time() {
    let (mut game, _) = steady_battle().await;
    let mut stories = Vec::new();
    for _ in 0..3 {
        let round = game.play("as ann\nclick Hold\nas bob\nclick Hold").await;
        assert!(length(&round) <= 650, "{}", round.text());
        let card = round.embeds().next().unwrap();
        stories.push(card.description.split('.').next().unwrap().to_owned());
    }
    assert!(stories.iter().all_unique(), "{stories:?}");
}

#[tokio::test]
async fn no_card_passes_900_characters_with_the_longest_names_and_any_number_of_armies() {
    for (armies, letters) in [(2, "_*"), (2, "🐉W"), (5, "_*"), (40, "🐉*")] {
        let mut game = Game::start().await;
        let names = (10..10 + armies)
            .map(|number| format!("{number}{}", letters.repeat(29)))
            .collect_vec();
        for name in &names {
            game.play(&format!(
                "/army create name:{name} troops:40 jaegers, 30 tercios, 29 dragoons, sakers, chirurgeons funds:900000 \
                 renown:30 speciality:reaper assets:apothecary, magical beasts, archmage"
            ))
            .await;
        }
        let (name, [attacker, defender, ..]) = (letters.repeat(30), &names[..]) else {
            unreachable!()
        };
        let mut lines = vec![format!(
            "/battle start attacker:{attacker} defender:{defender} ambush:attacker ground:earthworks name:{name}"
        )];
        for (name, side) in names[2..]
            .iter()
            .zip(["attacker", "defender"].iter().cycle())
        {
            lines.push(format!("/battle join army:{name} side:{side}"));
        }
        lines.extend(["/battle round", "/battle status"].map(String::from));
        lines.extend(
            names
                .get(2)
                .map(|ally| format!("/battle withdraw army:{ally}")),
        );
        lines.extend([1, 2, 10].map(|rounds| format!("/battle round rounds:{rounds}")));
        for line in lines {
            let card = game.play(&line).await;
            assert!(length(&card) <= 900, "{}: {}", length(&card), card.text());
            if !card.buttons().contains(&"Next round") {
                break;
            }
        }
        assert_says(&game.play("click Dice").await, "Every die");
    }
}

#[tokio::test]
async fn waiting_edits_the_last_card_however_a_player_gets_ready() {
    let ways = [
        ("click Fire", 3),
        ("click Next round", 2),
        ("click By hand\nclick Fire\nclick Give orders", 2),
        ("/battle round", 1),
    ];
    for ((way, messages), answer) in ways
        .into_iter()
        .cartesian_product(["click Hold", "/battle round"])
    {
        let (mut game, card) = steady_battle().await;
        let (cards, pings) = (public_cards(&game), game.discord.pings().len());
        let ready = game.play(&format!("as ann\n{way}")).await;
        let waits = |line: &str| line.starts_with("Round 1 waits for **Imperials**");
        let waiting = game.discord.edited(&card, waits).await.unwrap();
        assert_eq!(
            (&waiting.embeds, &waiting.files),
            (&card.embeds, &card.files)
        );
        assert_eq!(public_cards(&game), cards);

        let ready = game.discord.followed_up(&ready, messages).await.unwrap();
        let ping = ready
            .messages
            .iter()
            .find(|message| !message.pings.is_empty());
        assert!(!ping.unwrap().edited);
        assert_eq!(game.discord.pings()[pings..], ["@bob"]);
        let told = ready
            .messages
            .iter()
            .filter(|message| message.text().contains("**Fire**"));
        let told = told.map(|message| message.viewer.is_some()).collect_vec();
        assert_eq!(told, [true].repeat(usize::from(way.contains("Fire"))));
        assert!(!game.play("as bob\n/log").await.text().contains("Fire**"));

        game.says(answer, "Round 1: ").await;
        game.discord.edited(&card, str::is_empty).await.unwrap();
        assert_eq!(public_cards(&game), cards + 1);
    }
}

#[tokio::test]
async fn waiting_edits_a_card_that_was_sent_before_a_restart() {
    let (mut game, card) = steady_battle().await;
    game.stop().await;
    game.restart().await;
    game.play("as ann\n/battle round").await;
    let waits = |line: &str| line.starts_with("Round 1 waits for **Imperials**");
    game.discord.edited(&card, waits).await.unwrap();

    game.stop().await;
    game.restart().await;
    game.says("as bob\n/battle round", "Round 1: ").await;
    game.discord.edited(&card, str::is_empty).await.unwrap();
}

#[tokio::test]
async fn the_card_that_a_turn_posted_waits_too_and_stops_at_the_deadline() {
    let mut game = Game::sample().await;
    game.play("/campaign deploy army:Royal Army at:Kaltingen\n/turn advance")
        .await;
    let card = game.discord.post_with("battle is joined").await.unwrap();
    assert_eq!(card.files[0].name, "field.png");
    let dice = game
        .play("in general/Battle of Kaltingen\nas ann\nclick Dice")
        .await
        .text();
    assert!(
        dice.contains("Leadership") && !dice.contains("Places held"),
        "{dice}"
    );
    game.play("/battle withdraw").await;
    let waiting = game
        .discord
        .edited(&card, |line| line.contains("waits for"))
        .await
        .unwrap();
    assert!(!waiting.content.contains("withdraw"));
    game.play("as gm\n/battle deadline in:1s").await;
    let end = game.discord.post_with("Victory: ").await.unwrap();
    assert!(end.text().contains("Turning point"));
    game.discord.edited(&card, str::is_empty).await.unwrap();
}

#[tokio::test]
async fn every_die_is_one_tap_away_long_after_and_after_a_restart() {
    let mut game = Game::with_two_armies().await;
    game.play(&format!(
        "as gm\n/army edit army:Swedes leadership:6\n{STEADY}\n{OPEN}"
    ))
    .await;
    let first = game.play("as ann\nclick Charge\nas bob\nclick Fire").await;
    game.play("as ann\n/battle withdraw\nas bob\nclick Charge")
        .await;
    game.crash().await;
    let last = game.play("as eve\nclick Dice").await;
    assert!(last.ephemeral());
    for words in ["Round 2: ", "Unanswered Shock", "Pursuit", "Aftermath"] {
        assert_says(&last, words);
    }
    let dice = game
        .table
        .click_on(&first.messages[0], "Dice")
        .await
        .unwrap();
    for words in [
        "Round 1: ",
        "Charge beats Fire",
        "better stance +",
        "In reserve, at ",
    ] {
        assert_says(&dice, words);
    }
}

#[tokio::test]
async fn a_player_sees_the_enemys_troops_temperament_ground_and_stances() {
    let mut game = Game::with_two_armies().await;
    game.play(
        "as gm
        /army edit army:Swedes morale:50
        /army create name:Bandits troops:4 tercios, 2 sakers funds:9000 speciality:cautious
        /army edit army:Bandits morale:50 disorder:1",
    )
    .await;
    let opened = game
        .play("/battle start attacker:Swedes defender:Bandits ground:forest")
        .await;
    let enemy = opened.field("Bandits · defending").unwrap();
    assert!(
        enemy.contains("4 Heavy Infantry, 2 Light Artillery · disorder 6 · likes to Hold"),
        "{enemy}"
    );
    let second = game.play("as ann\nclick Charge\nclick Hold").await;
    for words in [
        "So far: Charge, Hold",
        "4 infantry, 2 artillery",
        "likes to Hold",
        "Ground: forest",
    ] {
        assert_says(&second, words);
    }
}

#[tokio::test]
async fn renamed_soldiers_carry_no_pikes_and_braces_in_a_name_stay_text() {
    let mut game = Game::start().await;
    game.table.attach(
        "legions.toml",
        include_str!("../../data/examples/legions.toml"),
    );
    game.play("/campaign rules file:legions.toml\nclick Apply")
        .await;
    for name in ["{other}", "Rome"] {
        game.play(&format!(
            "/army create name:{name} troops:5 hastati, 2 elephants funds:20000"
        ))
        .await;
        game.play(&format!(
            "/army edit army:{name} morale:500 max_health:900 health:900"
        ))
        .await;
    }
    let opened = game
        .play("/battle start attacker:{other} defender:Rome")
        .await;
    assert!(
        opened
            .embeds()
            .next()
            .unwrap()
            .description
            .contains("**{other}**")
    );
    for _ in 0..9 {
        let story = game
            .play("/battle round")
            .await
            .embeds()
            .next()
            .unwrap()
            .description
            .clone();
        assert!(
            !["pike", "musket", "smoke", "guns", "horse"]
                .iter()
                .any(|word| story.contains(word)),
            "{story}"
        );
    }
}

#[tokio::test]
async fn under_fog_plunder_does_not_tell_what_the_loser_had() {
    let mut game = Game::sample().await;
    game.play("/campaign deploy army:Royal Army at:Kaltingen\n/army edit army:Blue Brigade supplies:1554 morale:0\n/army edit army:Royal Army shock:90 morale:50 max_health:900 health:900\n/turn advance").await;
    game.discord.post_with("battle is joined").await.unwrap();
    let end = game
        .play("in general/Battle of Kaltingen\n/battle round rounds:10")
        .await;
    assert_says(&end, "Supplies taken");
    let dice = game.play("as ann\nclick Dice").await;
    assert!(!(end.text() + &dice.text()).contains("Supplies +"));
}

#[tokio::test]
async fn the_last_card_gives_losses_in_soldiers_the_turning_point_and_each_commanders_lot() {
    let mut game = Game::with_two_armies().await;
    game.play(STEADY).await;
    game.play("/army edit army:Swedes shock:60\n/army edit army:Imperials max_health:40 health:40")
        .await;
    let end = game.play(&format!("{OPEN}\n/battle round rounds:10")).await;
    assert_says(&end, "Victory: Swedes");
    assert!(
        end.field("Turning point")
            .unwrap()
            .starts_with("Round 1, when ")
    );
    let loser = end.field("Imperials · destroyed").unwrap();
    assert!(
        loser.starts_with("Lost **4,000** of 4,000 soldiers") && loser.contains("Renown -1, now 2")
    );
    assert!(end.field("Swedes").unwrap().contains("Renown +1, now 4"));
}

#[tokio::test]
async fn long_names_stay_apart_and_a_name_in_any_script_is_drawn() {
    let mut game = Game::start().await;
    let [north, south] =
        ["North", "South"].map(|end| format!("The Grand Army of the Holy League of the {end}"));
    for name in [&north, &south, "武田"] {
        game.play(&format!("/army create name:{name} funds:9000"))
            .await;
    }
    let start =
        format!("/battle start attacker:{north} defender:{south}\n/battle end winner:defender");
    let end = game.play(&start).await;
    assert!(
        end.embeds()
            .next()
            .unwrap()
            .texts()
            .any(|text| text.starts_with("Victory") && text.ends_with("South"))
    );
    let opened = game
        .play(&format!("/battle start attacker:武田 defender:{south}"))
        .await;
    let alt_text = &opened.files().next().unwrap().alt_text;
    assert!(alt_text.contains("Above, 武田") && alt_text.contains("…South"));
}
