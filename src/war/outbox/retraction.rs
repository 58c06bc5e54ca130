//! Taking back the posts of a step that is undone.

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{PostKind, QueuedMessage};
use crate::{Step, War};
use tercio_ids::{ChannelId, MessageId};

/// An undo leaves older posts as they are. A turn of 20 factions makes about 25.
const REMEMBERED: usize = 200;

/// A message that Discord has, and the step that made it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentPost {
    pub entry: u64,
    pub channel: ChannelId,
    pub message: MessageId,
    /// An undo deletes a bulletin. Any other post stays, and is marked.
    pub is_bulletin: bool,
    /// The name of the battle's thread that was opened for it.
    pub opened_thread: Option<String>,
}

impl SentPost {
    pub(super) fn into_retraction(self) -> QueuedMessage {
        let blank = QueuedMessage::new(self.channel, serde_json::Value::Null);
        QueuedMessage {
            kind: PostKind::Retraction(self),
            ..blank
        }
    }
}

impl War {
    pub fn remember_post(&mut self, sent: SentPost) {
        self.sent_posts.insert(sent.message, sent);
        self.sent_posts.keep_last(REMEMBERED);
    }

    /// Drops a post that Discord has taken as `message` in `channel`.
    pub fn deliver_post(
        &mut self,
        nonce: u64,
        channel: ChannelId,
        message: MessageId,
        now: Timestamp,
    ) {
        let post = self.queued_post(nonce).cloned();
        self.finish_post(nonce);
        if let Some(room) = self.room_id_at(channel) {
            self.rooms[room].note_activity(now);
        }
        let Some((entry, post)) = post.and_then(|post| Some((post.entry?, post))) else {
            return;
        };
        let sent = SentPost {
            entry,
            channel,
            message,
            is_bulletin: matches!(post.kind, PostKind::Bulletin(_)),
            opened_thread: post.opened_thread,
        };
        if post.is_undone {
            self.queue_retraction(sent);
        } else {
            self.remember_post(sent);
        }
    }

    fn queue_retraction(&mut self, sent: SentPost) {
        self.queue_post(sent.into_retraction());
    }
}

impl QueuedMessage {
    /// Whether it was undone before anything of it can have reached Discord.
    pub fn is_void(&self) -> bool {
        self.is_undone && self.retry.failures == 0 && self.opened_thread.is_none()
    }
}

impl Step<'_> {
    /// Takes back what the step with this entry in the log has posted, or is yet to.
    pub(crate) fn retract_posts(&mut self, entry: u64) {
        let war = &mut *self.war;
        let waiting = war
            .outbox
            .iter()
            .filter(|(_, post)| post.entry == Some(entry));
        // They stay in the queue, as one of them may be on its way.
        for key in waiting.map(|(key, _)| *key).collect_vec() {
            war.outbox[key].is_undone = true;
        }
        let sent = war.sent_posts.values().filter(|sent| sent.entry == entry);
        for sent in sent.cloned().collect_vec() {
            war.sent_posts.remove(&sent.message);
            war.queue_retraction(sent);
        }
        war.held_pings.retain(|held| held.entry != Some(entry));
    }
}
