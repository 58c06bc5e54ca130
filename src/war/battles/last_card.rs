//! Which message holds each field battle's last card, so that waiting can be written above it.

use serde::{Deserialize, Serialize};

use crate::ids::{BattleId, ChannelId, MessageId};
use crate::war::War;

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

impl War {
    /// The last card of a battle, if it is of the round that is next.
    pub fn last_card(&self, battle: BattleId) -> Option<PostedCard> {
        let last = self.last_cards.get(&battle).copied();
        last.filter(|last| self.is_current(last.card))
    }

    fn is_current(&self, card: BattleCard) -> bool {
        let battle = self.battles.get(&card.battle);
        battle.is_some_and(|battle| battle.fight.rounds() == card.rounds)
    }

    /// Makes `posted` its battle's last card, unless the battle has moved on while it was sent.
    /// Returns the cards that still say that they wait, and no longer should.
    pub fn keep_last_card(&mut self, posted: PostedCard) -> Vec<PostedCard> {
        let known = self.last_cards.values().copied();
        let mut outdated: Vec<_> = known.filter(|old| !self.is_current(old.card)).collect();
        for old in &outdated {
            self.last_cards.remove(&old.card.battle);
        }
        if self.is_current(posted.card) {
            let old = self.last_cards.remove(&posted.card.battle);
            outdated.extend(old.filter(|old| old.message != posted.message));
            self.last_cards.insert(posted.card.battle, posted);
        } else {
            outdated.push(posted);
        }
        outdated.retain(|old| old.card.says_it_waits);
        outdated
    }
}
