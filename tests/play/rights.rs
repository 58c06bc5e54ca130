//! Every registered command, and every control that they lead to, as a stranger, a player and a GM.

use std::collections::HashSet;

use itertools::Itertools;

use tercio::terminal::SentReply;

use crate::catalogue::{CASES, Case, SCENES, Who, attach_export, check_complete, controls, kind};
use crate::game::{Game, is_refusal};

/// The controls with which somebody who has no part in a war can change it: they bring in, or
/// take out, what is their own.
const OPEN_TO_ALL: &[&str] = &[
    "ArmyRaise",
    "CampaignJoin",
    "CampaignJoinWar",
    "CampaignClaim",
    "DiceAgain",
    "PrivacyRemove",
];

/// Further pages of long lists, a secret roll's second message, a truce that takes luck, what waits for a second person, and
/// what follows an attached file, a table battle or a fight in progress. Other tests tap them.
const OUT_OF_REACH: &[&str] = &[
    "ArmyList",
    "LogPage",
    "LogJump",
    "MassForces",
    "DiceReveal",
    "PactRefuse",
    "PactAgree",
    "PactAccept",
    "PactAcceptSecret",
    "PactAgreeSecret",
    "ArchiveChronicle",
    "LetterTold",
    "CampaignLetInPicked",
    "CampaignVouch",
    "CampaignStrikeOff",
    "CharacterPlayNext",
    "FactionBriefing",
    "InitiativeJoinAs",
    "InitiativeWade",
    "InitiativeRoll",
    "InitiativeAim",
    "InitiativeAttack",
    "InitiativeInRounds",
    "MapAdopt",
    "MapLineUp",
    "MapSaveFrame",
    "MapRemovePicture",
    "MapUsePicture",
    "MassMelee",
    "TableWon",
    "TableReport",
    "TableConfirm",
    "TableDispute",
    "TurnAskRuling",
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

    async fn play(&mut self, who: Who, line: &str) -> SentReply {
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

#[tokio::test]
async fn no_control_lets_a_stranger_or_a_former_gm_change_a_war() {
    let (mut walk, mut seen, mut wrong) = (Walk::start().await, HashSet::new(), Vec::new());
    let tried = CASES.iter().filter(|case| !case.line.contains("forecast"));
    // Each path is a case, who plays it, and the kinds of the taps that follow.
    let mut paths = tried
        .cartesian_product([Who::Player, Who::Gm])
        .filter(|(case, who)| *who >= case.who)
        .map(|(case, who)| (case, who, Vec::<String>::new()))
        .collect_vec();
    'paths: while let Some((case, who, taps)) = paths.pop() {
        walk.set_up(case).await;
        let (mut reply, lines) = (walk.play(who, case.line).await, (case.line, &taps));
        for tap in &taps {
            // What was rolled this time may not offer it.
            let Some((_, line)) = controls(&reply).into_iter().find(|(kind, _)| kind == tap) else {
                continue 'paths;
            };
            reply = walk.play(who, &line).await;
        }
        if who == Who::Gm && reply.text().contains("Only a GM") {
            wrong.push(format!("{lines:?} was refused to a GM"));
        }
        for (kind, line) in controls(&reply) {
            if !seen.insert((kind.clone(), who)) {
                continue;
            }
            let before = walk.log().await;
            paths.push((
                case,
                who,
                [taps.as_slice(), std::slice::from_ref(&kind)].concat(),
            ));
            // Only its owner sees a private card, so there the stranger is a GM who has lost the right.
            let stranger = match (reply.ephemeral() || reply.modal.is_some(), who) {
                _ if OPEN_TO_ALL.contains(&kind.as_str()) => continue,
                (false, _) => "eve",
                // The army that they have just taken, or the fight that they opened, is still theirs.
                _ if taps.iter().any(|tap| tap == "CampaignJoinWar")
                    || case.line.starts_with("/initiative") =>
                {
                    continue;
                }
                (true, Who::Gm) if case.who != Who::Anyone || !taps.is_empty() => "gm",
                (true, _) => continue,
            };
            // The table itself refuses a control that the stranger cannot see.
            let _ = walk
                .game
                .table
                .script(&format!("as {stranger} guild={}\n{line}", walk.servers))
                .await;
            if walk.log().await != before {
                wrong.push(format!("{lines:?}: {stranger} changed the war with {line}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let walked: HashSet<_> = seen.into_iter().map(|(kind, _)| kind).collect();
    // A test of the binary holds these two lists to every kind of tap.
    let ids = concat!(
        include_str!("../fixtures/v1/button-ids.txt"),
        include_str!("../fixtures/button-ids.txt")
    );
    let kinds = ids.lines().filter(|id| id.contains('{')).map(kind).unique();
    let missed =
        kinds.filter(|kind| !walked.contains(kind) && !OUT_OF_REACH.contains(&kind.as_str()));
    assert_eq!(
        missed.collect_vec(),
        [""; 0],
        "add a case that leads to these"
    );
}
