//! What must hold after any step, worked out from two exports and not by the bot's own checks.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::{Value, json};
use tercio::ids::{FactionId, PieceId, UserId};
use tercio::rules::army::Army;
use tercio::rules::campaign::{ArmyEvent, Dispatch};
use tercio::store::table::Tables;
use tercio::terminal::{Message, OpenedThread, user_id};
use tercio::war::{LogEntry, News, War};

use super::MEMBERS;

fn member(name: &str) -> UserId {
    UserId(user_id(name))
}

pub fn army_marker(army: PieceId) -> String {
    format!("zqxarmy{army}z")
}

pub fn order_marker(who: &str) -> String {
    format!("zqxorder{who}")
}

pub struct State {
    pub war: War,
    log: Vec<LogEntry>,
}

pub struct Act<'a> {
    pub who: &'a str,
    pub line: &'a str,
    pub shown: Vec<Message>,
    pub suggested: String,
    pub threads: Vec<OpenedThread>,
}

impl State {
    /// `None` unless it is a fogged campaign under way in which no member is a GM.
    pub fn read(export: &[u8]) -> Option<Self> {
        let mut file: Value = serde_json::from_slice(export).unwrap();
        let records = file["records"].as_object().unwrap().iter();
        let records = records.map(|(key, data)| {
            (
                key.clone(),
                json!({"v": file["version"], "data": data}).to_string(),
            )
        });
        let war = War::from_records(&records.collect_vec()).unwrap();
        let log = serde_json::from_str(&file["log"].take().to_string()).unwrap();
        (war.has_turns() && war.settings.fog && war.settings.gms.is_empty())
            .then_some(Self { war, log })
    }

    /// Every army on the board: a garrison is one only while it fights.
    fn armies(&self) -> impl Iterator<Item = &Army> {
        self.war
            .campaign
            .posts
            .iter()
            .map(|(id, _)| &self.war.armies[*id])
    }

    fn total(&self, value: impl Fn(&Army) -> u32) -> i64 {
        self.armies().map(|army| i64::from(value(army))).sum()
    }

    fn side(&self, user: UserId) -> Option<FactionId> {
        self.war
            .campaign
            .faction_named(self.war.settings.members.get(&user)?)
    }

    pub fn waits_for_nobody(&self) -> bool {
        let campaign = &self.war.campaign;
        let played = self.armies().filter(|army| army.player.is_some());
        let posts = played.map(|army| &campaign.posts[army.id]).collect_vec();
        let has_rivals = posts.iter().any(|a| {
            posts
                .iter()
                .any(|b| !campaign.are_friends(a.faction, b.faction))
        });
        let is_fielded = |faction| campaign.posts.values().any(|post| post.faction == faction);
        has_rivals
            && !self.war.settings.battles_on_table
            && posts.iter().all(|post| post.ready)
            && !campaign.posts.values().any(|post| post.awaits_ruling())
            && campaign
                .course
                .beaten
                .values()
                .all(|beaten| is_fielded(beaten.faction))
    }

    /// The dispatches that have been written since `before`, those of departed armies too.
    fn dispatches_since(&self, before: &Self) -> Vec<Dispatch> {
        let notices = self.log[before.log.len()..]
            .iter()
            .flat_map(|entry| &entry.notices);
        let departed = notices.filter_map(|notice| match &notice.news {
            News::Departed(dispatches) => Some((&notice.army, dispatches)),
            _ => None,
        });
        let mut written = Vec::new();
        for (army, diary) in self.war.campaign.diaries.iter().chain(departed) {
            let old = before
                .war
                .campaign
                .diaries
                .get(army)
                .cloned()
                .unwrap_or_default();
            let kept = (0..=old.len())
                .rev()
                .find(|kept| diary.starts_with(&old[old.len() - kept..]));
            written.extend_from_slice(&diary[kept.unwrap()..]);
        }
        written
    }
}

/// What the earlier steps of one war allow.
#[derive(Default)]
pub struct Ledger {
    /// Those who have had a faction.
    joined: BTreeSet<UserId>,
    /// Those who have typed or picked a request to join.
    asked: BTreeSet<UserId>,
    /// The turns in which each player raised an army.
    raised: BTreeMap<UserId, Vec<u32>>,
    /// Each member with the markers that they have had a right to see.
    cleared: BTreeSet<(UserId, String)>,
}

impl Ledger {
    pub fn new(state: &State) -> Self {
        let mut ledger = Self::default();
        ledger.note(state);
        ledger
    }

    fn note(&mut self, state: &State) {
        let campaign = &state.war.campaign;
        self.joined.extend(state.war.settings.members.keys());
        for user in MEMBERS.map(member) {
            let Some(side) = state.side(user) else {
                continue;
            };
            let is_trusted = !state.war.board().is_on_probation(user);
            for (id, post) in campaign.posts.iter() {
                if !is_trusted && state.war.armies[*id].player != Some(user) {
                    continue;
                }
                if campaign.are_friends(side, post.faction) {
                    self.cleared.insert((user, army_marker(*id)));
                }
                if side == post.faction {
                    self.cleared
                        .extend(post.order.iter().map(|order| (user, order.words.clone())));
                }
            }
        }
    }

    pub fn check(&mut self, before: &State, act: &Act, after: &State) {
        let step = format!("{}: {:.300}", act.who, act.line);
        let is_undo = after.log[before.log.len()..]
            .iter()
            .any(|entry| entry.title.starts_with("Undone"));
        if act.who == "gm" && is_undo {
            // The war is as it was at some earlier step, whose rights are in force again.
            self.raised.clear();
            self.joined = after.war.settings.former_members.clone();
        } else if !is_undo {
            self.check_sides(before, act, after, &step);
            if act.who != "gm" || act.line == "/turn advance" {
                self.check_books(before, member(act.who), after, &step);
            }
        }
        for army in after.armies() {
            let side = army.player.map(|player| after.side(player));
            assert!(
                side.is_none_or(|side| side == Some(after.war.campaign.posts[army.id].faction)),
                "{step}"
            );
        }
        self.note(after);
        self.check_secrets(act);
    }

    fn check_sides(&mut self, before: &State, act: &Act, after: &State, step: &str) {
        let actor = member(act.who);
        if act
            .shown
            .iter()
            .any(|message| message.text().contains("asks to"))
        {
            self.asked.insert(actor);
        }
        for user in MEMBERS.map(member).into_iter().filter(|_| act.who != "gm") {
            let is_fair = match (before.side(user), after.side(user)) {
                (old, new) if old == new => true,
                (Some(_), Some(_)) => false,
                (_, None) => actor == user,
                // One who has had the bot forget them is a stranger to it, and a GM lets them in.
                (None, _) if self.joined.contains(&user) => false,
                (None, _) if actor == user => {
                    before.war.campaign.turn() == 1 || after.war.board().is_on_probation(user)
                }
                (None, side) => {
                    self.asked.contains(&user)
                        && before.side(actor) == side
                        && before.armies().any(|army| army.player == Some(actor))
                }
            };
            assert!(is_fair, "{user} changed sides at {step}");
        }
    }

    fn check_books(&mut self, before: &State, actor: UserId, after: &State, step: &str) {
        let rules = after.war.rules();
        let change = |value: &dyn Fn(&Army) -> u32| after.total(value) - before.total(value);
        let (gold, health) = (change(&|army| army.treasury), change(&|army| army.health));
        let (cost, most) = (
            change(&|army| army.cost(rules)),
            change(&|army| army.max_health),
        );
        let (turn, dispatches) = (before.war.campaign.turn(), after.dispatches_since(before));
        let has_fought = before.war.past_fights != after.war.past_fights;
        if after.war.campaign.turn() != turn || has_fought {
            let told: i64 = dispatches.iter().map(|line| line.change.gold).sum();
            assert_eq!(gold, told, "gold without a dispatch at {step}");
            let healed: i64 = dispatches
                .iter()
                .map(|line| line.change.health.max(0))
                .sum();
            let is_levy = |line: &Dispatch| {
                matches!(
                    line.event,
                    ArmyEvent::Recruited { .. }
                        | ArmyEvent::TroopsJoined { .. }
                        | ArmyEvent::Mustered(..)
                )
            };
            // Chirurgeons mend what an earlier step's round cost.
            assert!(
                health <= healed || has_fought || dispatches.iter().any(is_levy),
                "Health without a dispatch at {step}"
            );
        } else if after
            .armies()
            .any(|army| before.war.armies.get(&army.id).is_none())
        {
            let turns = self.raised.entry(actor).or_default();
            turns.push(turn);
            let may_have = after.war.settings.armies_per_player as usize;
            let is_comeback = before.war.campaign.course.beaten.contains_key(&actor)
                && turns
                    .iter()
                    .skip(may_have)
                    .tuple_windows()
                    .all(|(a, b)| b - a >= 8);
            assert!(
                turns.len() <= may_have || is_comeback,
                "a second roll at {step}"
            );
        } else {
            assert!(gold + cost <= 0, "gold from nowhere at {step}");
            assert!(
                health <= 0 || (gold < 0 && health <= most),
                "Health from nowhere at {step}"
            );
        }
    }

    pub fn check_secrets(&self, act: &Act) {
        for name in MEMBERS {
            let user = member(name);
            let seen = act
                .shown
                .iter()
                .filter(|message| message.viewer.is_none_or(|viewer| viewer == user.0))
                .filter(|message| {
                    let is_in = |thread: &OpenedThread| {
                        thread.channel == message.channel && thread.members.contains(&user.0)
                    };
                    !message.channel.is_private() || act.threads.iter().any(is_in)
                });
            let own = (act.who == name).then(|| act.suggested.clone());
            let text = seen.map(Message::text).chain(own).join("\n");
            for word in text.split(|letter: char| !letter.is_alphanumeric()) {
                let is_secret = word.starts_with("zqx") && word != order_marker(name);
                assert!(
                    !is_secret || self.cleared.contains(&(user, word.to_owned())),
                    "{name} saw {word} at {:.300}:\n{text}",
                    act.line
                );
            }
        }
    }
}
