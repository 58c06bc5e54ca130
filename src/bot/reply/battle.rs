//! What a field battle's replies have besides: a line above the last card.

use super::Reply;
use tercio_war::BattleCard;

/// What is to stand above a battle's last card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WaitingNote {
    pub card: BattleCard,
    pub text: String,
}

impl Reply {
    /// Once it is sent, it is its battle's last card.
    pub fn into_battle_card(self, card: BattleCard) -> Self {
        Self {
            battle_card: Some(card),
            ..self
        }
    }

    /// Writes `text` above the battle's last card.
    pub fn noting(self, card: BattleCard, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            note: Some(WaitingNote { card, text }),
            ..self
        }
    }

    /// An edit of a message's content alone.
    pub fn line_above_cards(text: impl Into<String>) -> Self {
        Self {
            content: text.into(),
            replaces: true,
            keeps_cards: true,
            ..Self::default()
        }
    }

    /// An edit of a message's content and controls, which leaves its cards.
    pub fn new_controls(text: impl Into<String>) -> Self {
        Self {
            replaces_controls: true,
            ..Self::line_above_cards(text)
        }
    }

    /// The battle's card that it is, or that follows it.
    pub fn sent_battle_card(&self) -> Option<BattleCard> {
        (self.battle_card).or_else(|| self.follow_up.as_ref()?.sent_battle_card())
    }

    /// For a tap on a public card: its note is then the response, and the reply itself follows.
    pub fn noted_on_tapped_card(mut self) -> Self {
        let Some(WaitingNote { card, text }) = self.note.take() else {
            return self;
        };
        self.replaces = false;

        Self::line_above_cards(text)
            .into_battle_card(card)
            .followed_by(self)
    }
}
