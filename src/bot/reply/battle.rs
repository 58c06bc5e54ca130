//! What a field battle's replies have besides: a picture that is yet to be drawn, and a line above
//! the last card.

use serde::{Deserialize, Serialize};

use super::Reply;
use crate::app::WorkerPool;
use crate::draw;
use crate::ids::{GuildId, UserId};
use crate::war::BattleCard;

const PICTURE: &str = "field.png";

/// A picture as SVG. A step makes this, and leaves the drawing until the war is free.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    svg: String,
    alt_text: String,
}

/// What is to stand above a battle's last card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WaitingNote {
    pub card: BattleCard,
    pub text: String,
}

impl Reply {
    /// Gives the first card a picture.
    pub fn sketch(self, svg: String, alt_text: String) -> Self {
        Self {
            sketch: Some(Sketch { svg, alt_text }),
            ..self
        }
    }

    /// Draws its sketch in the queue of `user`. The step is committed by now, so a card whose
    /// picture fails is sent without one.
    pub async fn drawn(
        mut self,
        workers: &WorkerPool,
        guild: Option<GuildId>,
        user: UserId,
    ) -> Self {
        let Some(Sketch { svg, alt_text }) = self.sketch.take() else {
            return self;
        };
        let png = async {
            // The picture is too small to need room in memory while it is sent.
            let (worker, _) = workers.for_picture(guild, user).await?;
            anyhow::Ok(worker.run(move || draw::png(&svg, 1.0)).await??)
        };
        match (png.await, self.cards.first_mut()) {
            (Ok(png), Some(card)) => {
                card.image = Some(PICTURE.to_owned());
                self.picture(PICTURE, png, alt_text)
            }
            (Ok(_), None) => self,
            (Err(error), _) => {
                tracing::warn!(%error, "a battle's picture was not drawn");
                self
            }
        }
    }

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
