//! Which message holds each field battle's last card, so that waiting can be written above it.
//! The id is known only after the round's commit. So it is stored a little later, with no player
//! waiting, and the cards of quick rounds share one commit.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use super::{App, Held};
use tercio_ids::BattleId;
use tercio_store::Scope;
use tercio_war::{PostedCard, War};

const STORED_EVERY: Duration = Duration::from_secs(2);

/// By war. A war's cards are read and changed only while it is held.
#[derive(Default)]
pub struct UnstoredCards(Mutex<HashMap<Scope, BTreeMap<BattleId, PostedCard>>>);

impl UnstoredCards {
    fn lock(&self) -> MutexGuard<'_, HashMap<Scope, BTreeMap<BattleId, PostedCard>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn last(&self, war: &Held<War>, battle: BattleId) -> Option<PostedCard> {
        let unstored = self.lock();
        let card = unstored.get(&war.scope()).and_then(|all| all.get(&battle));
        card.or(war.last_cards.get(&battle)).copied()
    }
}

impl App {
    /// For a war that a step has just held, so the store is not asked again.
    pub async fn last_card(&self, scope: Scope, battle: BattleId) -> Option<PostedCard> {
        let war = self.wars.hold_unchecked(scope).await;
        self.unstored_cards.last(&war, battle)
    }

    /// Makes `posted` its battle's last card, unless a later round's came while it was being sent.
    /// Returns the other of the two, if that still says that it waits.
    pub async fn keep_card(&self, scope: Scope, posted: PostedCard) -> Option<PostedCard> {
        let (war, battle) = (self.wars.hold_unchecked(scope).await, posted.card.battle);
        let known = self.unstored_cards.last(&war, battle);
        // After an undo the newer message is of the earlier round.
        let is_later = |known: PostedCard| {
            known.card.rounds > posted.card.rounds && known.message > posted.message
        };
        let outdated = if known.is_some_and(is_later) {
            Some(posted)
        } else {
            let mut unstored = self.unstored_cards.lock();
            unstored.entry(scope).or_default().insert(battle, posted);
            known.filter(|known| known.message != posted.message)
        };
        outdated.filter(|old| old.card.says_it_waits)
    }

    pub async fn keep_storing_cards(&self) -> Infallible {
        loop {
            tokio::time::sleep(STORED_EVERY).await;
            self.store_cards().await;
        }
    }

    pub async fn store_cards(&self) {
        let _working = self.working().await;
        let scopes = self.unstored_cards.lock().keys().copied().collect_vec();
        for scope in scopes {
            if let Err(error) = self.store_cards_of(scope).await {
                tracing::warn!(%error, "a battle's last card was not stored");
            }
        }
    }

    async fn store_cards_of(&self, scope: Scope) -> tercio_store::Result<()> {
        let held = self.wars.hold(scope).await;
        let unstored = self.unstored_cards.lock().remove(&scope);
        let mut held = held?;
        let War {
            last_cards,
            battles,
            ..
        } = held.edit();
        for (battle, card) in unstored.into_iter().flatten() {
            last_cards.insert(battle, card);
        }
        last_cards.retain(|posted| battles.get(&posted.card.battle).is_some());
        held.commit(None).await
    }
}
