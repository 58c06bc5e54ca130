//! Whether a user is pinged now, later or not at all. Every ping of a war passes through here.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Bulletin, Occasion};
use crate::{Step, War};
use tercio_ids::{ChannelId, UserId};

/// What a user wants to be pinged for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PingLevel {
    #[default]
    All,
    /// New turns, deadlines and the war's end.
    Turns,
    Off,
}

/// The one ping that a user gets for all that came in their quiet hours.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldPing {
    until: Timestamp,
    /// For a war that has no channel of its own.
    channel: ChannelId,
    /// The log entry of the first step that would have pinged them.
    pub(super) entry: Option<u64>,
    occasion: Occasion,
}

impl War {
    fn quiet_until(&self, user: UserId, now: Timestamp) -> Option<Timestamp> {
        Some(self.deadlines.quiet.get(&user)?.spell_at(now)?.end)
    }

    pub(super) fn next_held_ping(&self) -> Option<Timestamp> {
        self.held_pings.values().map(|held| held.until).min()
    }

    /// Posts the pings of those whose quiet hours are over.
    pub fn release_pings(&mut self, now: Timestamp) {
        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        for (user, held) in self.held_pings.iter().filter(|(_, held)| held.until <= now) {
            let channel = if self.settings.is_campaign() {
                self.campaign_info.channel
            } else {
                held.channel
            };
            let place = (channel, self.room_of(*user), held.occasion);
            by_place.entry(place).or_default().push(*user);
        }
        self.held_pings.retain(|held| held.until > now);
        for ((channel, room, occasion), pings) in by_place {
            let bulletin = Bulletin {
                pings,
                is_ping_only: true,
                ..Bulletin::new(occasion, room)
            };
            for post in bulletin.into_posts(channel, serde_json::Value::Null) {
                self.queue_post(post);
            }
        }
    }
}

impl Step<'_> {
    /// Whether a message of this step may ping the user. Only the first that asks may, and one that
    /// falls in quiet hours is made up for when they end.
    pub fn may_ping(&mut self, user: UserId) -> bool {
        let is_wanted = match self.war.deadlines.ping_level(user) {
            PingLevel::All => true,
            PingLevel::Turns => {
                self.played_turn || self.actor.user.is_none() || self.war.campaign.is_over()
            }
            PingLevel::Off => false,
        };
        is_wanted && self.pinged.insert(user) && self.war.quiet_until(user, self.now).is_none()
    }

    pub(super) fn hold_pings(&mut self, entry: Option<u64>, for_all: Option<Occasion>) {
        // A timer is in no channel, and has pinged in its post.
        let post = self
            .posted
            .first()
            .and_then(|nonce| self.war.queued_post(*nonce));
        let channel = post.map_or(self.actor.channel, |post| post.channel);
        for &user in self
            .pinged
            .iter()
            .filter(|user| Some(**user) != self.actor.user)
        {
            let Some(until) = self.war.quiet_until(user, self.now) else {
                continue;
            };
            let first = HeldPing {
                until,
                channel,
                entry,
                occasion: Occasion::Word,
            };
            let mut held = self.war.held_pings.remove(&user).unwrap_or(first);
            held.occasion = for_all.unwrap_or(held.occasion);
            self.war.held_pings.insert(user, held);
        }
    }

    /// For a user who is reading their card, and so needs no ping for what is on it.
    pub(crate) fn drop_held_ping(&mut self, user: UserId) {
        self.war.held_pings.remove(&user);
    }

    /// For a user who has changed their quiet hours or their level.
    pub(crate) fn reschedule_held_ping(&mut self, user: UserId) {
        let until = self.war.quiet_until(user, self.now).unwrap_or(self.now);
        if self.war.deadlines.ping_level(user) == PingLevel::Off {
            self.drop_held_ping(user);
        } else if let Some(held) = self.war.held_pings.get_mut(&user) {
            held.until = until;
        }
    }
}
