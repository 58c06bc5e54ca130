//! `/roll`, `/odds` and `/macro`.

use tercio::terminal::SentReply;

use crate::game::{Game, assert_says};

fn footer(reply: &SentReply) -> &str {
    reply.embeds().last().unwrap().footer()
}

#[tokio::test]
async fn roll_again_outlives_a_restart_and_names_who_tapped() {
    let mut game = Game::start().await;
    let typed = format!("3d1+4 {}", "long label ".repeat(20).trim());
    let first = game.play(&format!("as ann\n/roll dice:{typed}")).await;
    assert!(!first.ephemeral());
    assert_says(&first, "## **7**\n3d1 [1, 1, 1] + 4");
    game.crash().await;
    let second = game.play("as bob\nclick Roll again").await;
    assert_eq!(
        (second.ephemeral(), footer(&second)),
        (false, typed.as_str())
    );
    assert_says(
        &second,
        &format!("Rolled by <@{}>", tercio::terminal::user_id("bob")),
    );
    assert_eq!(game.play("click Odds").await.field("Mean"), Some("7"));
}

#[tokio::test]
async fn an_ambiguous_roll_waits_for_each_question_and_stays_secret() {
    let mut game = Game::start().await;
    let asked = game.play("/roll dice:10d6>4").await;
    assert!(asked.ephemeral());
    insta::assert_snapshot!(asked.text());
    let rolled = game.play("click 10d6 5+").await;
    assert!(!rolled.ephemeral());
    assert_says(&rolled, "hits on 5+");

    let rolled = game
        .play("/roll dice:9d6e5>4 secret:me\nclick 9d6!5>4\nclick 9d6!5 4+")
        .await;
    assert!(rolled.ephemeral());
    assert_says(&rolled, "explode on 5+ and chain, hits on 4+");
    let odds = game.play("/odds dice:2d6>=5 target:2\nclick 2d6 t5").await;
    assert_eq!(odds.field("Chance of 2 or more"), Some("11.11%"));
}

#[tokio::test]
async fn a_rule_in_a_label_is_rolled_or_asked_about_on_every_path() {
    let mut game = Game::start().await;
    for lines in ["/roll dice:d20 climb +2 adv", "click Roll again"] {
        assert_says(&game.play(lines).await, "drop the lowest) plus 2");
    }
    let odds = game.play("/odds dice:d4 cold + d6 fire").await;
    assert_eq!(odds.field("Mean"), Some("6"));
    for lines in [
        "/roll dice:d1+4 crit secret:me\nclick 2d1+4",
        "click Roll again",
    ] {
        let rolled = game.play(lines).await;
        assert!(rolled.ephemeral());
        assert_says(&rolled, "**6**");
    }
    game.play("/macro save name:up dice:d1 climb +4").await;
    assert_says(&game.play("/roll dice:up +1").await, "**6**");
    let asked = game.play("/macro save name:axe dice:d8 crit").await;
    assert_says(&asked, "only a label");
    game.refused("/roll dice:axe", "no dice").await;
}

#[tokio::test]
async fn what_follows_a_macro_is_read_with_all_of_the_macro() {
    let mut game = Game::start().await;
    game.play("/macro save name:axe dice:2d1+1 hew; d1").await;
    let crit = "/roll dice:axe crit\nclick 4d1+1 # hew; 1d1";
    game.says(crit, "4d1 [1, 1, 1, 1] + 1\n\n## **1**\n1d1")
        .await;
    for (lines, notation) in [
        ("axe: 2d1+1 hew; d1", "2d1+1 hew; d1"),
        ("axe: 2d1+1 hew; d1 +3", "2d1+1+3 # hew; 1d1"),
        ("axe: 5d1+1 hew", "5d1+1 hew"),
        ("axe: 2nd orc", "2d1+1 # 2nd orc; 1d1"),
    ] {
        let rolled = game.play(&format!("/roll dice:{lines}")).await;
        assert_eq!(footer(&rolled), notation);
    }
}

#[tokio::test]
async fn a_refusal_points_at_the_place_or_names_the_limit() {
    let mut game = Game::start().await;
    game.refused("/roll dice:4d6 kk3", "```\n4d6 kk3\n    ^^^\n```")
        .await;
    game.refused(
        "/roll dice:1+2+3+4+5+6+7+8+9+d6+",
        "…4+5+6+7+8+9+d6+\n                ^\n",
    )
    .await;
    game.refused("/odds dice:900d6+900d6", "1,000 dice").await;
    game.refused(
        &format!("/roll dice:{}", "🎲".repeat(2_900)),
        "500 characters",
    )
    .await;
    game.refused("/odds dice:d4;d6;d8;d10;d12", "the limit is 4")
        .await;
    game.refused("/roll dice:d20 secret:perhaps", "me or gm")
        .await;
}

#[tokio::test]
async fn labels_stay_plain_text_and_ping_nobody() {
    let mut game = Game::start().await;
    let rolled = game.play("/roll dice:d6[*hot*] # `x` @here <@1>").await;
    assert_says(&rolled, r"\`x\` @here \<@1>");
    assert_says(&rolled, r"\*hot\*");
    let refusal = game.play("/roll dice:d6+``` @here").await;
    assert_eq!(refusal.text().matches("```").count(), 2);
    assert_eq!(game.discord.pings(), [""; 0]);
}

#[tokio::test]
async fn the_largest_rolls_fit_one_message() {
    let mut game = Game::start().await;
    let many = game.play("/roll dice:10#100d100").await;
    assert_eq!(many.text().matches("** ← 100d100 [").count(), 10);
    assert_says(&many, " more]");
    for dice in [
        "1000d6! t4",
        &format!("100#d6[{}]", "*".repeat(490)),
        &"d2!;".repeat(125),
    ] {
        let rolled = game.play(&format!("/roll dice:{dice}")).await;
        assert_eq!((rolled.embeds().count(), rolled.files().count()), (1, 0));
    }
}

#[tokio::test]
async fn a_roll_for_me_leaves_no_trace_in_the_channel() {
    let mut game = Game::start().await;
    for lines in [
        "/roll dice:d20 secret:me",
        "click Roll again",
        "/roll dice:d20 secret:True",
    ] {
        let rolled = game.play(lines).await;
        assert!(matches!(&rolled.messages[..], [only] if only.viewer.is_some()));
    }
}

#[tokio::test]
async fn a_roll_for_the_gms_is_announced_and_only_they_can_look() {
    let mut game = Game::start().await;
    let rolled = game.play("as ann\n/roll dice:d1+76 poison secret:gm").await;
    let rolled = game.discord.followed_up(&rolled, 2).await.unwrap();
    let [result, notice] = &rolled.messages[..] else {
        panic!("{}", rolled.text());
    };
    assert!(result.viewer.is_some() && result.text().contains("**77**"));
    assert!(notice.viewer.is_none());
    assert!(!notice.text().contains("**77**") && !notice.text().contains("poison"));
    game.crash().await;
    game.refused("as bob\nclick Show result", "Only a GM").await;
    for who in ["gm", "ann"] {
        let shown = game.play(&format!("as {who}\nclick Show result")).await;
        assert!(shown.ephemeral());
        assert_says(&shown, "**77**");
    }
}

#[tokio::test]
async fn dice_work_in_a_dm() {
    let mut game = Game::start().await;
    game.play("as ann\n/macro save name:axe dice:d1+2").await;
    assert_says(
        &game
            .play("as ann dm\n/roll dice:axe\nclick Roll again")
            .await,
        "**3**",
    );
    assert_eq!(game.play("/roll dice:d6 secret:gm").await.messages.len(), 1);
    assert_eq!(game.play("/odds dice:2d6").await.field("Mean"), Some("7"));
    game.refused("/macro save name:bow dice:d8 server:true", "not a server")
        .await;
}

#[tokio::test]
async fn odds_give_figures_and_a_chart() {
    let mut game = Game::start().await;
    let mut cards = Vec::new();
    for options in [
        "4d6kh3 target:15",
        "2d6 8+",
        "3#3d6!",
        "6d6 target:36",
        "d12; 2d6",
    ] {
        let odds = game.play(&format!("/odds dice:{options}")).await;
        assert_eq!(odds.files().count(), odds.embeds().count());
        assert!(odds.files().all(|file| file.bytes.starts_with(b"\x89PNG")));
        cards.push(odds.text());
    }
    insta::assert_snapshot!(cards.join("\n\n"));
    let sampled = game.play("/odds dice:d2000*d2000").await;
    assert_says(&sampled, "**Sampled** from");
    assert_eq!(sampled.field("Max"), Some("4000000"));
}

#[tokio::test]
async fn a_macro_is_saved_offered_extended_and_deleted() {
    let mut game = Game::start().await;
    game.play("as ann\n/macro save name:Fire Ball dice:8d1 fire")
        .await;
    game.crash().await;
    assert_eq!(
        game.play("? /roll dice:ba").await.choices[0].typed(),
        "Fire Ball"
    );
    assert_eq!(game.play("? /roll dice:2d6").await.suggestions(), ["2d6"]);
    assert_says(&game.play("/roll dice:fire  ball").await, "**8**");
    assert_eq!(
        footer(&game.play("/roll dice:FIRE BALL+2").await),
        "8d1+2 # fire"
    );
    assert_says(&game.play("click Roll again").await, "Fire Ball");
    assert_says(&game.play("/macro list\nselect Fire Ball").await, "**8**");
    game.refused("/roll dice:fire bal", "Did you mean Fire Ball?")
        .await;
    game.refused("/macro save name:d20 hide dice:d6", "itself a roll")
        .await;
    game.refused("/macro save name:bad dice:2d6+", "Expected")
        .await;
    let replaced = game.play("/macro save name:fire ball dice:9d1").await;
    assert_eq!(replaced.field("It replaces"), Some("8d1 fire"));
    game.refused("as bob\n/macro delete name:fire ball", "no macro")
        .await;
    assert_says(
        &game.play("as ann\n/macro delete name:FIRE BALL").await,
        "9d1",
    );
    game.refused("/roll dice:fire ball", "no dice").await;
}

#[tokio::test]
async fn a_servers_macro_is_for_all_its_members_but_only_gms_change_it() {
    let mut game = Game::start().await;
    game.play("/macro save name:volley dice:5d1 server:true")
        .await;
    assert_says(&game.play("as ann\n/roll dice:volley").await, "**5**");
    game.refused("/macro delete name:volley", "Only a GM").await;
    game.refused("/macro save name:x dice:d6 server:true", "Only a GM")
        .await;
    game.play("/macro save name:volley dice:6d1").await;
    assert_says(&game.play("/roll dice:volley").await, "**6**");
    game.refused("as cat guild=2\n/roll dice:volley", "no dice")
        .await;
    game.play("as gm\n/macro delete name:volley").await;
    game.refused("as bob\n/roll dice:volley", "no dice").await;
}

#[tokio::test]
async fn a_plain_roll_is_its_total_and_one_line_of_dice() {
    let mut game = Game::start().await;
    let rolled = game.play("/roll dice:2d1+5").await;
    assert_eq!(
        rolled.text(),
        "## **7**\n2d1 [1, 1] + 5\n[Roll again]\n[Odds]"
    );
    game.crash().await;
    assert_says(&game.play("as bob\nclick Roll again").await, "Rolled by");
    let odds = game.play("click Odds").await;
    assert_eq!((odds.ephemeral(), odds.field("Mean")), (true, Some("7")));
}

#[tokio::test]
async fn a_macro_stands_anywhere_in_a_roll_and_wins_over_shorthand() {
    let mut game = Game::start().await;
    game.play("/macro save name:sneak dice:3d1\n/macro save name:attack dice:d1+9")
        .await;
    for (typed, shown) in [
        ("attack", "**10**"),
        ("2#attack", "Sum: **20**"),
        ("sneak; attack +1", "**11**"),
        ("d1+4+sneak", "**8**"),
        ("d1 slashing + sneak", "**4**"),
        ("attack + sneak*2", "**16**"),
        ("max(sneak, attack)", "**10**"),
        ("d1 # slashing + sneak", "**1**"),
    ] {
        game.says(&format!("/roll dice:{typed}"), shown).await;
    }
    game.says("as ann\n/roll dice:attack +2", "1d20 [").await;
}

#[tokio::test]
async fn a_users_last_rolls_are_suggested_to_them_alone() {
    let mut game = Game::start().await;
    game.play("as ann\n/roll dice:d12+7 poison secret:me\n/roll dice:sw8")
        .await;
    let own = game.play("? /roll dice:").await;
    assert_eq!(own.suggestions()[..2], ["sw8", "d12+7 poison"]);
    let others = game.play("as bob\n? /roll dice:pois").await;
    assert_eq!(others.suggestions(), ["pois"]);
    game.play("as ann\n/privacy\nclick Remove all my data\nclick Remove")
        .await;
    assert_eq!(game.play("? /roll dice:pois").await.suggestions(), ["pois"]);
}
