//! What a war has yet to do in Discord: its posts, its war rooms and its board. Each job is
//! committed with its cause, and kept until Discord has done it.

mod alerts;
mod board;
mod pings;
mod retraction;
mod rooms;

use std::time::Duration;

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use alerts::{Addressee, Alert, Bulletin, BulletinLine, Occasion, PINGS_IN_MESSAGE};
pub use board::{BoardAnswer, BoardTask, WarBoard};
pub use pings::{HeldPing, PingLevel};
pub use retraction::SentPost;
pub use rooms::{Room, RoomAnswer, RoomKeeping, RoomTask};

use super::{Step, War};
use tercio_ids::{BattleId, ChannelId, MessageId, RoomId};
use tercio_store::table::{RecordChange, kind_of};

/// Beyond this many, the oldest posts are dropped. The log still holds what they told.
const MAX_POSTS: usize = 500;
/// After this many failures, a post no longer holds back those behind it.
const STUCK: u32 = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueuedMessage {
    pub channel: ChannelId,
    /// A battle that is to get a thread under `channel`, with this post in it.
    pub thread_for: Option<BattleId>,
    /// Discord has been asked for that thread, and may have opened it.
    #[serde(default)]
    pub thread_asked: bool,
    /// What to show, in the form of whoever sends it.
    pub message: serde_json::Value,
    /// Lets Discord tell a second try from a second post.
    pub nonce: u64,
    #[serde(flatten)]
    pub retry: Retry,
    #[serde(default)]
    pub kind: PostKind,
    /// The log entry of the step that made it.
    #[serde(default)]
    entry: Option<u64>,
    #[serde(default)]
    is_undone: bool,
    /// The name of the thread that was opened for it.
    #[serde(default)]
    opened_thread: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PostKind {
    #[default]
    Message,
    /// The post's message, if it has one, is the bulletin's enclosure.
    Bulletin(Bulletin),
    Retraction(SentPost),
}

/// When a request may next be made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retry {
    pub failures: u32,
    pub not_before: Timestamp,
}

/// One thing for the timers to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutboxJob {
    Room(RoomId, RoomTask),
    /// The one that [`War::next_post`] gives.
    Post,
    ReleasePings,
    Board(BoardTask),
}

impl Step<'_> {
    pub fn queue_post(&mut self, post: QueuedMessage) {
        self.posted.push(post.nonce);
        self.war.queue_post(post);
    }

    /// Sets the jobs that follow from a step's `changes`. `entry` is the step's in the log.
    pub(super) fn set_jobs(
        &mut self,
        changes: &[RecordChange],
        entry: Option<u64>,
        for_all: Option<Occasion>,
    ) {
        let has_changed = |kind: &str| changes.iter().any(|change| kind_of(&change.key) == kind);
        self.keep_rooms(has_changed, entry.is_some());
        self.keep_board(has_changed, entry.is_some());
        if self.war.settings.is_campaign() {
            self.queue_bulletins(for_all);
        }
        self.hold_pings(entry, for_all);
        for nonce in std::mem::take(&mut self.posted) {
            if let Some(post) = self.war.queued_post(nonce) {
                post.entry = entry;
            }
        }
    }
}

impl War {
    /// Every job with the time from which it is due, the most pressing first. Whoever has left
    /// a faction is put out of its room before anything else is sent.
    fn jobs(&self) -> impl Iterator<Item = (Timestamp, OutboxJob)> {
        let rooms = self.room_tasks();
        let rooms = rooms.map(|(due, id, task)| (due, OutboxJob::Room(id, task)));
        let removals = rooms
            .clone()
            .filter(|(_, job)| matches!(job, OutboxJob::Room(_, RoomTask::Remove(_))));
        let is_ready = |post: &&QueuedMessage| {
            !self
                .room_for(post)
                .is_some_and(|id| self.is_room_unready(id))
        };
        let post = self.next_post().filter(is_ready);
        let board = self.board_task().map(OutboxJob::Board);
        removals
            .chain(post.map(|post| (post.retry.not_before, OutboxJob::Post)))
            .chain(rooms)
            .chain(
                self.next_held_ping()
                    .map(|due| (due, OutboxJob::ReleasePings)),
            )
            .chain(board.map(|job| (self.war_board.retry.not_before, job)))
    }

    pub fn due_job(&self, now: Timestamp) -> Option<OutboxJob> {
        let mut jobs = self.jobs();
        jobs.find_map(|(due, job)| (due <= now).then_some(job))
    }

    pub(super) fn next_job(&self) -> Option<Timestamp> {
        self.jobs().map(|(due, _)| due).min()
    }

    /// The war room that a post is meant for.
    pub fn room_for(&self, post: &QueuedMessage) -> Option<RoomId> {
        match &post.kind {
            PostKind::Message => self.room_id_at(post.channel),
            PostKind::Bulletin(bulletin) => bulletin.room,
            PostKind::Retraction(_) => None,
        }
    }

    /// For a post that its room cannot take. A room that is gone is opened again for it. Otherwise
    /// only a bulletin's pings go on, to the war's channel.
    pub fn divert_post(&mut self, nonce: u64, room: RoomId, is_room_gone: bool) {
        if let Some(room) = self.rooms.get_mut(&room).filter(|_| is_room_gone) {
            room.abandon_thread();
        }
        let Some(post) = self.queued_post(nonce) else {
            return;
        };
        post.retry.not_before = Timestamp::UNIX_EPOCH;
        match &mut post.kind {
            PostKind::Bulletin(bulletin)
                if is_room_gone && bulletin.occasion != Occasion::RoomOpened => {}
            PostKind::Bulletin(bulletin) if !bulletin.pings.is_empty() => bulletin.room = None,
            _ => self.finish_post(nonce),
        }
    }
}

/// A post is named by its nonce, as the queue may change while it is being sent.
impl War {
    pub fn queue_post(&mut self, post: QueuedMessage) {
        let last = self.outbox.iter().next_back().map_or(0, |(key, _)| *key);
        self.outbox.insert(last + 1, post);
        self.outbox.keep_last(MAX_POSTS);
    }

    /// A war's posts go out in the order in which they were made, but past any that are stuck.
    pub fn next_post(&self) -> Option<&QueuedMessage> {
        let posts = self.outbox.values();
        let open = posts.take_while_inclusive(|post| post.retry.failures >= STUCK);
        open.min_by_key(|post| post.retry.not_before)
    }

    pub fn waiting_posts(&self) -> usize {
        self.outbox.len()
    }

    pub fn queued_post(&mut self, nonce: u64) -> Option<&mut QueuedMessage> {
        let key = self.post_key(nonce)?;
        self.outbox.get_mut(&key)
    }

    /// Drops a post that Discord has taken or refused. As Discord is answering, the stuck posts
    /// before it are due again, in their order.
    pub fn finish_post(&mut self, nonce: u64) {
        let Some(finished) = self.post_key(nonce) else {
            return;
        };
        self.outbox.remove(&finished);
        let keys = self.outbox.iter().map(|(key, _)| *key);
        for key in keys.take_while(|key| *key < finished).collect_vec() {
            self.outbox[key].retry.not_before = Timestamp::UNIX_EPOCH;
        }
    }

    /// Moves a post and its battle into their new thread. Without one, both stay put.
    pub fn settle_thread(&mut self, nonce: u64, thread: Option<(ChannelId, String)>) {
        let Some(post) = self.queued_post(nonce) else {
            return;
        };
        if let Some((thread, name)) = thread {
            (post.channel, post.opened_thread) = (thread, Some(name));
        }
        post.retry.not_before = Timestamp::UNIX_EPOCH;
        let (channel, battle) = (post.channel, post.thread_for.take());
        if let Some(battle) = battle.and_then(|id| self.battles.get_mut(&id)) {
            battle.channel = channel;
        }
    }

    /// Drops a post that Discord has refused, unless it was for the thread of a campaign's battle.
    /// That battle and its posts then move to the war's channel, where its players will see them.
    pub fn refuse_post(&mut self, nonce: u64, channel: ChannelId) {
        let home = self.campaign_info.channel;
        let is_there = |id: &BattleId| self.channel_of(*id) == Some(channel) && channel != home;
        let in_thread = self
            .campaign
            .clashes
            .iter()
            .map(|(id, _)| *id)
            .find(is_there);
        let Some(battle) = in_thread.and_then(|id| self.battles.get_mut(&id)) else {
            return self.finish_post(nonce);
        };
        battle.channel = home;
        let stranded = self
            .outbox
            .iter()
            .filter(|(_, post)| post.channel == channel);
        for key in stranded.map(|(key, _)| *key).collect_vec() {
            let post = &mut self.outbox[key];
            (post.channel, post.retry.not_before) = (home, Timestamp::UNIX_EPOCH);
            post.opened_thread = None;
        }
    }

    /// Where battles are and were fought.
    pub fn battle_channels(&self) -> impl Iterator<Item = ChannelId> {
        let past = self.past_fights.values().map(|fight| fight.channel);
        self.battles
            .values()
            .map(|battle| battle.channel)
            .chain(past)
    }

    fn post_key(&self, nonce: u64) -> Option<u64> {
        let found = self.outbox.iter().find(|(_, post)| post.nonce == nonce);
        found.map(|(key, _)| *key)
    }
}

impl QueuedMessage {
    pub fn new(channel: ChannelId, message: serde_json::Value) -> Self {
        Self {
            channel,
            thread_for: None,
            thread_asked: false,
            message,
            nonce: rand::random(),
            retry: Retry::default(),
            kind: PostKind::Message,
            entry: None,
            is_undone: false,
            opened_thread: None,
        }
    }

    /// A post that is to open a thread for its battle under `channel`.
    pub fn in_new_thread(self, battle: BattleId) -> Self {
        Self {
            thread_for: Some(battle),
            ..self
        }
    }
}

impl Retry {
    pub fn put_off(&mut self, now: Timestamp, wait: Duration) {
        self.not_before = now.checked_add(wait).unwrap_or(now);
    }

    /// Each failure doubles the wait, up to about four minutes.
    pub fn fail(&mut self, now: Timestamp) {
        self.put_off(
            now,
            Duration::from_millis(250) * (1 << self.failures.min(10)),
        );
        self.failures = self.failures.saturating_add(1);
    }
}

/// Why a post could not be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    ChannelGone,
    NoPermission,
    NoThreads,
    Rejected,
}

/// A war's latest failure to post, kept until one of its GMs has been told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undelivered {
    pub channel: ChannelId,
    pub obstacle: Obstacle,
}

/// What a message is to the field battle whose card it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleCard {
    pub battle: BattleId,
    /// The rounds that were over when it was drawn.
    pub rounds: u32,
    /// A line above it says whom the next round waits for.
    pub says_it_waits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostedCard {
    pub card: BattleCard,
    pub channel: ChannelId,
    pub message: MessageId,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nonces of three posts in the order in which they get through.
    fn delivered(mut fails: impl FnMut(u64) -> bool) -> Vec<u64> {
        let mut war = War::default();
        for nonce in 1..=3 {
            war.queue_post(QueuedMessage {
                nonce,
                ..QueuedMessage::new(ChannelId(1), serde_json::Value::Null)
            });
        }
        let (mut now, mut through) = (Timestamp::now(), Vec::new());
        for _ in 0..100 {
            let Some(post) = war.next_post() else { break };
            let nonce = post.nonce;
            now = now.max(post.retry.not_before);
            if fails(nonce) {
                war.queued_post(nonce).unwrap().retry.fail(now);
            } else {
                through.push(nonce);
                war.finish_post(nonce);
            }
        }
        through
    }

    #[test]
    fn a_post_that_always_fails_does_not_block_the_rest() {
        assert_eq!(delivered(|nonce| nonce == 1), [2, 3]);
    }

    #[test]
    fn a_short_outage_keeps_the_order_and_a_long_one_loses_nothing() {
        let outage = |mut tries: std::ops::Range<u32>| delivered(|_| tries.next().is_some());
        assert_eq!(outage(1..STUCK), [1, 2, 3]);
        assert_eq!(outage(0..STUCK), [2, 1, 3]);
        assert_eq!(outage(0..50).len(), 3);
    }
}
