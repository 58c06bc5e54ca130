//! A seeded random player. Four members and a GM use every command and whatever buttons those bring
//! up in the sample war, and after each step the war is exported and held against [`promises`].

mod promises;

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use tercio::terminal::{Error, Message, SentReply};
use tercio::war::War;

use self::promises::{Act, Ledger, State};
use crate::game::{Game, is_refusal};
use crate::odd;
use crate::schema::{self, Node, USER};

const MEMBERS: [&str; 4] = ["ann", "bob", "cat", "eve"];
/// The commands that move a war on come up more often than the rest.
const COMMON: &[&str] = &[
    "/turn ready",
    "/turn ready",
    "/turn ready",
    "/turn order",
    "/turn order",
    "/turn show",
    "/turn show",
    "/campaign join",
    "/campaign join",
    "/campaign pact",
    "/letter",
    "/army create",
    "/army recruit",
    "/army dismiss",
    "/army give",
    "/army disband",
    "/army show",
    "/battle round",
    "/log",
];
const COMMON_FOR_GM: &[&str] = &[
    "/turn advance",
    "/turn advance",
    "/turn rule",
    "/turn show",
    "/campaign deploy",
];
const STEPS_IN_WAR: usize = 200;

/// A value that is likely to mean something in this war.
fn value(war: &War, who: &str, option: &Node, random: &mut ChaCha8Rng) -> String {
    let armies = || war.armies.values().map(|army| army.name.clone());
    let places = || war.campaign.places.values().map(|place| place.name.clone());
    let listed = |list: &str| list.split('|').map(str::to_owned).collect_vec();
    let values = match option.name.as_str() {
        _ if option.kind == Some(USER) => MEMBERS.map(|name| format!("@{name}")).to_vec(),
        _ if !option.choices.is_empty() => Vec::new(),
        "army" | "attacker" | "defender" | "force" => armies().collect(),
        "with" => armies()
            .chain(listed("Crown|League|Crown|League|Crown|League"))
            .collect(),
        "faction" | "holder" | "winner" => listed("The Crown|The League"),
        "target" => armies().chain(places()).collect(),
        "place" | "at" => places().collect(),
        "troops" => listed("LI|2 LI|HI|3 HI|dragoons|sappers"),
        "do" => listed(&format!(
            "march|forage|rest|loot|besiege|assault|parley|harass|merge|split LI|cancel|other {}",
            promises::order_marker(who)
        )),
        _ => Vec::new(),
    };
    values
        .choose(random)
        .cloned()
        .unwrap_or_else(|| odd::value(option, random))
}

struct Trial {
    game: Game,
    random: ChaCha8Rng,
    commands: Vec<Node>,
    /// The commands that have yet to come up in this pass over all of them, each for a GM or a member.
    deck: Vec<(usize, bool)>,
    tried: BTreeSet<String>,
}

impl Trial {
    /// `None` once the channel plays no campaign that the promises are about.
    async fn state(&mut self) -> Option<State> {
        let export = self.game.play("as umpire\n/campaign export").await;
        State::read(&export.files().next()?.bytes)
    }

    /// A turn that a step completed is resolved a moment after the step's reply.
    async fn settled_state(&mut self) -> Option<State> {
        for _ in 0..500 {
            let state = self.state().await?;
            if !state.waits_for_nobody() {
                return Some(state);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("the turn waits for nobody");
    }

    async fn start_war(&mut self) -> State {
        self.game = Game::start().await;
        odd::attach_files(&mut self.game);
        self.game
            .play("as umpire manage\n/campaign start name:Trial sample:true")
            .await;
        for army in self.state().await.unwrap().war.armies.values() {
            let marker = promises::army_marker(army.id);
            self.game
                .play(&format!(
                    "/army edit army:{} description:{marker}",
                    army.name
                ))
                .await;
        }
        self.game
            .play(
                "as ann\n/campaign join army:Royal Army\nas bob\n/campaign join army:Blue Brigade",
            )
            .await;
        self.state().await.unwrap()
    }

    fn next_command(&mut self, war: &War) -> (&'static str, String) {
        let random = &mut self.random;
        if self.deck.is_empty() {
            self.deck = (0..self.commands.len())
                .cartesian_product([false, true])
                .collect();
            self.deck.shuffle(random);
        }
        let (command, is_gm) = if random.random_bool(0.3) {
            let (place, is_gm) = self.deck.pop().unwrap();
            (&self.commands[place], is_gm)
        } else {
            let is_gm = random.random_bool(0.1);
            let name = if is_gm { COMMON_FOR_GM } else { COMMON }
                .choose(random)
                .unwrap();
            (
                self.commands
                    .iter()
                    .find(|command| command.name == *name)
                    .unwrap(),
                is_gm,
            )
        };
        let who = if is_gm {
            "gm"
        } else {
            MEMBERS.choose(random).unwrap()
        };
        self.tried.insert(command.name.clone());
        // Most people leave out every option that they can.
        if command.options.iter().all(|option| !option.required) && random.random() {
            return (who, command.name.clone());
        }
        (
            who,
            odd::command(command, random, |option, random| {
                value(war, who, option, random)
            }),
        )
    }

    /// Anyone may tap a public card, and only its owner a private one.
    fn next_tap(
        &mut self,
        (who, reply): (&'static str, SentReply),
    ) -> Option<(&'static str, String)> {
        let random = &mut self.random;
        let is_public = !reply.ephemeral() && reply.modal.is_none();
        let anyone = ["ann", "bob", "cat", "eve", "gm"].choose(random).unwrap();
        let line = odd::tap(&reply, random).filter(|_| random.random_bool(0.7))?;
        Some((if is_public { anyone } else { who }, line))
    }

    /// Returns the steps that it took.
    async fn play_war(&mut self) -> usize {
        let mut state = self.start_war().await;
        let (mut ledger, mut last) = (Ledger::new(&state), None);
        let newest = |messages: &[Message]| messages.last().map(|message| message.id);
        let mut read = newest(&self.game.discord.messages());
        for step in 1..=STEPS_IN_WAR {
            let tap = last.take().and_then(|last| self.next_tap(last));
            let (who, line) = tap.unwrap_or_else(|| self.next_command(&state.war));
            self.game.table.play(&format!("as {who}")).await.unwrap();
            let reply = match self.game.table.play(&line).await {
                Ok(reply) => reply,
                // Discord's client would not have sent it.
                Err(Error::Refused(_)) => continue,
                Err(error) => panic!("{line:.300}: {error}"),
            };
            assert!(!reply.text().contains("on the bot's side"), "{line:.300}");
            // Whatever a refusal changed would show at the next step.
            if is_refusal(&reply) {
                ledger.check_secrets(&Act {
                    who,
                    line: &line,
                    shown: reply.messages,
                    suggested: String::new(),
                    threads: self.game.discord.threads(),
                });
                continue;
            }
            let Some(after) = self.settled_state().await else {
                return step;
            };
            let messages = self.game.discord.messages();
            let shown = messages
                .iter()
                .filter(|message| Some(message.id) > read)
                .chain(&reply.messages)
                .cloned()
                .collect();
            let act = Act {
                who,
                line: &line,
                shown,
                suggested: reply.suggestions().join("\n"),
                threads: self.game.discord.threads(),
            };
            ledger.check(&state, &act, &after);
            (state, read, last) = (after, newest(&messages), Some((who, reply)));
        }
        STEPS_IN_WAR
    }
}

/// `TERCIO_RANDOM_STEPS` makes the run longer, and is its seed too.
#[tokio::test]
async fn no_random_step_breaks_a_promise() {
    let steps = std::env::var("TERCIO_RANDOM_STEPS").map_or(800, |steps| steps.parse().unwrap());
    let mut trial = Trial {
        game: Game::start().await,
        random: ChaCha8Rng::seed_from_u64(steps as u64),
        commands: schema::commands(),
        deck: Vec::new(),
        tried: BTreeSet::new(),
    };
    let mut taken = 0;
    while taken < steps || trial.tried.len() < trial.commands.len() {
        taken += trial.play_war().await;
    }
}
