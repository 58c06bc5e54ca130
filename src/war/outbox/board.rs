//! The war board: one pinned message, which is edited whenever what it shows has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{QueuedMessage, Retry, SentPost};
use crate::{Step, War};
use tercio_ids::{ChannelId, MessageId};
use tercio_store::table::Tables;

/// Changes that follow each other more closely share an edit.
const BETWEEN_EDITS: Duration = Duration::from_secs(1);
/// Only an edit tells that the board was deleted, so a step after this long makes one in any case.
const BETWEEN_CHECKS: SignedDuration = SignedDuration::from_mins(10);

/// Digests of the two parts of the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardDigest {
    /// The deadline and who is awaited, which an edit can change without sending the map again.
    heading: u64,
    card: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WarBoard {
    pub message: Option<(ChannelId, MessageId)>,
    /// Of the post that is to make the message.
    pub nonce: u64,
    pub retry: Retry,
    pub wanted: BoardDigest,
    shown: BoardDigest,
    written: Timestamp,
    /// Counts the changes of the map, which is too large to digest at each step.
    maps: u32,
    is_pinned: bool,
    is_pin_refused: bool,
    is_refused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoardTask {
    Post(ChannelId),
    EditHeading,
    EditAll,
    Pin(bool),
    Delete,
}

/// What came of a request about the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoardAnswer {
    Posted(MessageId),
    Done,
    Gone,
    Refused,
}

impl WarBoard {
    /// What Discord has refused is asked for again.
    pub(super) fn try_again(&mut self) {
        (self.is_refused, self.is_pin_refused) = (false, false);
    }

    /// The post that deletes it, for a war that is itself deleted.
    pub(crate) fn into_removal(self) -> Option<QueuedMessage> {
        let (channel, message) = self.message?;
        let sent = SentPost {
            entry: 0,
            channel,
            message,
            is_bulletin: true,
            opened_thread: None,
        };
        Some(sent.into_retraction())
    }

    fn forget_message(&mut self) {
        (self.message, self.is_pinned, self.nonce) = (None, false, rand::random());
    }
}

fn digest(facts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    facts.hash(&mut hasher);
    hasher.finish()
}

impl War {
    pub(super) fn board_task(&self) -> Option<BoardTask> {
        let (board, home) = (&*self.war_board, self.campaign_info.channel);
        if board.is_refused || board.wanted == BoardDigest::default() {
            return None;
        }
        let Some((channel, _)) = board.message else {
            return self.has_turns().then_some(BoardTask::Post(home));
        };
        if channel != home || !self.settings.is_campaign() {
            Some(BoardTask::Delete)
        } else if board.is_pinned != self.has_turns() && !board.is_pin_refused {
            Some(BoardTask::Pin(self.has_turns()))
        } else if board.shown.card != board.wanted.card {
            Some(BoardTask::EditAll)
        } else {
            (board.shown != board.wanted).then_some(BoardTask::EditHeading)
        }
    }

    /// `sent` is what the board was to show when the request was made.
    pub fn settle_board(
        &mut self,
        task: BoardTask,
        sent: BoardDigest,
        answer: BoardAnswer,
        now: Timestamp,
    ) {
        let board = self.war_board.edit();
        let failed = std::mem::take(&mut board.retry);
        match (task, answer) {
            (BoardTask::Post(channel), BoardAnswer::Posted(message)) => {
                (board.message, board.written) = (Some((channel, message)), now);
                // The message may be that of an earlier try, whose answer was lost.
                let is_first_try = failed.failures == 0;
                board.shown = if is_first_try {
                    sent
                } else {
                    BoardDigest::default()
                };
            }
            (BoardTask::Post(_), _) => board.is_refused = true,
            (BoardTask::Delete, _) | (_, BoardAnswer::Gone) => board.forget_message(),
            (BoardTask::Pin(is_pinned), BoardAnswer::Done) => board.is_pinned = is_pinned,
            (BoardTask::Pin(is_pinned), _) => {
                board.is_pin_refused = true;
                self.room_keeping.edit().needs_link |= is_pinned;
            }
            (_, BoardAnswer::Done) => {
                (board.shown, board.written) = (sent, now);
                board.retry.put_off(now, BETWEEN_EDITS);
            }
            _ => board.is_refused = true,
        }
    }

    /// For a change that no step has made. Gives the board's record, if the board is now out of date.
    pub fn redraw_board(&mut self) -> Option<(String, Option<String>)> {
        self.war_board.message?;
        self.take_changes();
        self.war_board.edit().wanted = self.board_digest();
        let change = self.take_changes().pop()?;
        Some((change.key, change.after))
    }

    fn board_digest(&self) -> BoardDigest {
        let view = self.view_from(None);
        let (course, clock) = (&self.campaign.course, view.countdown(None));
        let deadline = clock.map(|clock| (clock.due(), clock.is_paused()));
        let shown = (view.overlay(), &course.victory, course.start_date);
        let shown = serde_json::to_string(&shown).expect("a map's overlay is plain data");
        BoardDigest {
            heading: digest((view.awaited(), view.holdup(), deadline)),
            card: digest((shown, self.war_board.maps)),
        }
    }
}

impl Step<'_> {
    pub(super) fn keep_board(&mut self, has_changed: impl Fn(&str) -> bool, has_played: bool) {
        let war = &mut *self.war;
        if !war.settings.is_campaign() {
            return;
        }
        let is_new = war.war_board.wanted == BoardDigest::default();
        if !(is_new || has_played || has_changed("clock")) {
            return;
        }
        let board = war.war_board.edit();
        board.maps += u32::from(has_changed("map"));
        if is_new {
            board.forget_message();
        }
        if self.played_turn || has_changed("gazette") {
            board.try_again();
        }
        if self.now.duration_since(board.written) > BETWEEN_CHECKS {
            board.shown.heading = 0;
        }
        war.war_board.edit().wanted = war.board_digest();
    }
}
