//! Every registered command, and every control that they lead to, as a stranger, a player and a GM.

use std::collections::HashSet;

use itertools::Itertools;
use tercio::commands::table::{Component, Reply};

use crate::catalogue::{CASES, Case, SCENES, Who, attach_export, check_complete};
use crate::game::{Game, is_refusal};

/// The controls with which somebody who has no part in a war can change it: they bring in, or
/// take out, what is their own.
const OPEN_TO_ALL: &[&str] = &[
    "ArmyRaise",
    "CampaignJoin",
    "CampaignClaim",
    "DiceAgain",
    "PrivacyRemove",
];

struct Walk {
    game: Game,
    /// Each try has a server of its own.
    servers: u32,
}

impl Walk {
    async fn start() -> Self {
        let mut game = Game::start().await;
        game.play(SCENES[0].1).await;
        attach_export(&mut game).await;
        Self { game, servers: 1 }
    }

    async fn sit(&mut self, who: Who) {
        let name = match who {
            Who::Anyone => "eve",
            Who::Player => "ann",
            Who::Gm => "gm manage",
        };
        self.game
            .table
            .play(&format!("as {name} guild={}", self.servers))
            .await
            .unwrap();
    }

    async fn set_up(&mut self, case: &Case) {
        self.servers += 1;
        self.sit(Who::Gm).await;
        let borrows = |channel| {
            matches!(
                (channel, case.line.split(' ').nth(1)),
                ("general", Some("bring")) | ("war", Some("channel"))
            )
        };
        for (channel, scene) in SCENES
            .iter()
            .filter(|(channel, _)| *channel == case.channel || borrows(*channel))
        {
            self.game.play(&format!("in {channel}\n{scene}")).await;
        }
        self.game
            .table
            .script(&format!("in {}\n{}", case.channel, case.before))
            .await
            .unwrap();
    }

    /// Every change to a war is in its log.
    async fn log(&mut self) -> String {
        self.sit(Who::Gm).await;
        self.game.play("/log").await.text()
    }

    async fn play(&mut self, who: Who, line: &str) -> Reply {
        self.sit(who).await;
        let reply = self.game.play(line).await;
        assert!(
            !reply.text().contains("on the bot's side"),
            "{line} as {who:?}"
        );
        reply
    }
}

#[tokio::test]
async fn every_command_is_refused_to_those_who_may_not_and_works_for_the_rest() {
    check_complete();
    let (mut walk, mut wrong) = (Walk::start().await, Vec::new());
    for (case, who) in CASES
        .iter()
        .cartesian_product([Who::Anyone, Who::Player, Who::Gm])
    {
        // Slow in a debug build, and alike for all.
        if case.line.contains("forecast") && who != Who::Anyone {
            continue;
        }
        walk.set_up(case).await;
        let before = walk.log().await;
        let reply = walk.play(who, case.line).await;
        let is_right = if who >= case.who {
            !is_refusal(&reply)
        } else {
            is_refusal(&reply) && walk.log().await == before
        };
        wrong.extend(
            (!is_right).then(|| format!("{} as {who:?}: {:.200}", case.line, reply.text())),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// `BattleRound` for the custom id `[1,{"Battle":{"Round":[4,0]}}]`.
fn kind(control: &Component) -> String {
    control
        .custom_id
        .split('"')
        .skip(1)
        .step_by(2)
        .take(2)
        .collect()
}

fn line_for(control: &Component) -> String {
    control.options.first().map_or_else(
        || format!("click {}", control.name()),
        |choice| format!("select {}", choice.name),
    )
}

#[tokio::test]
async fn no_control_lets_a_stranger_or_a_former_gm_change_a_war() {
    let (mut walk, mut seen, mut wrong) = (Walk::start().await, HashSet::new(), Vec::new());
    let tried = CASES.iter().filter(|case| !case.line.contains("forecast"));
    // Each path is a case, who plays it, and the taps that follow.
    let mut paths = tried
        .cartesian_product([Who::Player, Who::Gm])
        .filter(|(case, who)| *who >= case.who)
        .map(|(case, who)| (case, who, Vec::new()))
        .collect_vec();
    while let Some((case, who, taps)) = paths.pop() {
        walk.set_up(case).await;
        let lines: Vec<String> = [case.line.to_owned()]
            .into_iter()
            .chain(taps.iter().cloned())
            .collect();
        let reply = walk.play(who, &lines.join("\n")).await;
        if who == Who::Gm && reply.text().contains("Only a GM") {
            wrong.push(format!("{lines:?} was refused to a GM"));
        }
        for control in reply
            .components()
            .filter(|control| seen.insert((kind(control), who)))
        {
            let (line, before) = (line_for(control), walk.log().await);
            paths.push((
                case,
                who,
                [taps.as_slice(), std::slice::from_ref(&line)].concat(),
            ));
            // Only its owner sees a private card, so there the stranger is a GM who has lost the right.
            let stranger = match (reply.ephemeral(), who) {
                _ if OPEN_TO_ALL.contains(&kind(control).as_str()) => continue,
                (false, _) => "eve",
                (true, Who::Gm) if case.who != Who::Anyone || !taps.is_empty() => "gm",
                (true, _) => continue,
            };
            let tapped = walk
                .game
                .table
                .script(&format!("as {stranger} guild={}\n{line}", walk.servers))
                .await;
            if walk.log().await != before {
                wrong.push(
                    format!(
                        "{lines:?}: {stranger} changed the war with {line} ({}): {tapped:.0?}",
                        kind(control)
                    )
                    .chars()
                    .take(300)
                    .collect(),
                );
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!(
        "{}",
        seen.iter()
            .map(|(kind, _)| kind)
            .unique()
            .sorted()
            .join(" ")
    );
    assert!(seen.len() > 100);
}
