//! Which message holds each field battle's last card, so that waiting can be written above it.
//! This is kept in memory alone, as storing it would cost every round a second commit.

use quick_cache::sync::Cache;

use crate::ids::{BattleId, ChannelId, MessageId};
use crate::store::Scope;
use crate::war::BattleCard;

const BATTLES: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PostedCard {
    pub card: BattleCard,
    pub channel: ChannelId,
    pub message: MessageId,
}

pub struct LastCards(Cache<(Scope, BattleId), PostedCard>);

impl Default for LastCards {
    fn default() -> Self {
        Self(Cache::new(BATTLES))
    }
}

impl LastCards {
    pub fn get(&self, scope: Scope, battle: BattleId) -> Option<PostedCard> {
        self.0.get(&(scope, battle))
    }

    /// Makes `posted` its battle's last card, unless a later round's came while it was being sent.
    /// Returns the other of the two, if that still says that it waits.
    pub fn keep(&self, scope: Scope, posted: PostedCard) -> Option<PostedCard> {
        let known = self.get(scope, posted.card.battle);
        // After an undo the newer message is of the earlier round.
        let is_later = |known: PostedCard| {
            known.card.rounds > posted.card.rounds && known.message > posted.message
        };
        let outdated = if known.is_some_and(is_later) {
            Some(posted)
        } else {
            self.0.insert((scope, posted.card.battle), posted);
            known.filter(|known| known.message != posted.message)
        };
        outdated.filter(|old| old.card.says_it_waits)
    }
}
