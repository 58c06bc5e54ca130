//! Choosing a stance: what is sealed, and what helps a player to guess.

use crate::game::{Game, assert_says};

const OPEN: &str = "as gm\n/battle start attacker:Swedes defender:Imperials";

/// All that Bob can read after Ann has played `lines` in a new battle, with his own enquiries.
async fn seen_by_the_enemy(lines: &str) -> Vec<String> {
    let mut game = Game::with_two_armies().await;
    game.play(&format!("{OPEN}\nas ann\n{lines}")).await;
    let public = game.discord.messages().into_iter();
    let public = public.filter(|message| message.viewer.is_none());
    let mut seen: Vec<_> = public.map(|message| message.text()).collect();
    let times = regex::Regex::new("<t:[0-9]+").unwrap();
    for line in [
        "/battle status",
        "/army show army:Swedes",
        "/log",
        "/orders advise",
    ] {
        let text = game.play(&format!("as bob\n{line}")).await.text();

        seen.push(times.replace_all(&text, "").into_owned());
    }
    seen
}

#[tokio::test]
async fn the_enemy_sees_the_same_whichever_stance_was_chosen() {
    for [one, other] in [
        ["click Charge", "click Fire"],
        [
            "/orders assign orders:attack, attack\n/battle round",
            "/orders assign orders:form\n/battle round",
        ],
        ["/orders plan plan:hold", "/orders plan plan:fire"],
        [
            "click By hand\nclick Form\nclick Give orders",
            "click By hand\nclick Fire\nclick Give orders",
        ],
    ] {
        assert_eq!(seen_by_the_enemy(one).await, seen_by_the_enemy(other).await);
    }
}

#[tokio::test]
async fn orders_by_hand_show_their_stance_and_cannot_change() {
    let mut game = Game::with_two_armies().await;
    game.play(OPEN).await;
    game.says("as bob\nclick By hand\nclick Rally", "Stance: **none**")
        .await;
    game.says(
        "click Fire",
        "Stance: **Fire**, which beats Hold and loses to Charge",
    )
    .await;
    let typed = game
        .play("as ann\n/orders assign orders:-, -, form, attack, form")
        .await;
    assert!(typed.ephemeral());
    assert_says(&typed, "Stance: **Hold**");
    game.refused("click Charge", "already given").await;
}

#[tokio::test]
async fn advice_shows_the_chance_for_each_pair_of_stances() {
    let mut game = Game::with_two_armies().await;
    let advice = game.play(&format!("{OPEN}\nas ann\n/orders advise")).await;
    let text = advice.text();
    let row = |stance: &str| -> Vec<u32> {
        let line = text.lines().find(|line| line.starts_with(stance)).unwrap();
        assert!(line.len() <= 36);
        let cells = line.split_whitespace().skip(1);
        cells
            .map(|cell| cell.trim_end_matches('%').parse().unwrap())
            .collect()
    };
    for (stance, beats, loses_to) in [("Charge ", 2, 1), ("Hold ", 0, 2), ("Fire ", 1, 0)] {
        assert!(
            row(stance)[beats] > 50 && row(stance)[loses_to] < 35,
            "{text}"
        );
    }
    assert!(advice.ephemeral() && advice.buttons().starts_with(&["Charge", "Hold", "Fire"]));
}

#[tokio::test]
async fn a_challenge_shows_its_ground_and_its_odds() {
    let mut game = Game::with_two_armies().await;
    let mut attacker_wins = Vec::new();
    for ground in ["plains", "walls"] {
        let challenge = game
            .play(&format!(
                "as ann\n/battle start defender:Imperials ground:{ground}"
            ))
            .await;
        assert_says(&challenge, &format!("Ground: {ground}."));
        let odds = challenge.field("Odds").unwrap();
        let points = odds.split('%').next().unwrap().rsplit(' ').next().unwrap();
        attacker_wins.push(points.parse::<u32>().unwrap());
        game.play("click Decline").await;
    }
    assert!(
        attacker_wins[0] > attacker_wins[1] + 15,
        "{attacker_wins:?}"
    );
    game.refused("/battle start ground:hills", "Name the defender")
        .await;
    game.refused(
        "/battle start defender:Imperials rules:swarm ground:hills",
        "for field battles",
    )
    .await;
}

#[tokio::test]
async fn a_stance_typed_alone_deals_every_die() {
    for (typed, stance) in [("charge", "Charge"), ("Hold", "Hold"), ("fire", "Fire")] {
        let mut game = Game::with_two_armies().await;
        let given = game
            .play(&format!("{OPEN}\nas ann\n/orders assign orders:{typed}"))
            .await;
        assert_says(&given, &format!("Stance: **{stance}**"));
        assert!(!given.text().contains("unspent"));
    }
}

#[tokio::test]
async fn a_loser_cannot_hand_his_army_to_the_winner() {
    let mut game = Game::with_two_armies().await;
    let gift = format!("{OPEN}\nas bob\n/army give player:@ann");
    game.refused(&gift, "a player who is fighting it").await;
}

#[tokio::test]
async fn a_stance_does_not_seem_to_cancel_a_withdrawal() {
    let mut game = Game::with_two_armies().await;
    game.play(&format!("{OPEN}\nas ann\n/battle withdraw"))
        .await;
    game.refused("click Hold", "withdraws this round").await;
    game.says(
        "/undo\nas bob\nclick Charge\nas ann\nclick Hold",
        "Round 1:",
    )
    .await;
}
