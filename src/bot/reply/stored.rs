//! A card that shows one of its war's pictures, which is read from the store as the card is sent.

use serde::{Deserialize, Serialize};

use super::{Card, Reply};
use crate::app::read_picture;
use crate::ids::PictureId;
use crate::store::{Scope, Store};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPicture {
    id: PictureId,
    alt_text: String,
}

impl Card {
    pub fn stored_picture(self, id: PictureId, alt_text: impl Into<String>) -> Self {
        let alt_text = alt_text.into();
        Self {
            stored_picture: Some(StoredPicture { id, alt_text }),
            ..self
        }
    }
}

impl Reply {
    /// Attaches the pictures that its cards name. The step is committed by now, so a card whose
    /// picture cannot be read is sent without one.
    pub async fn with_stored_pictures(mut self, store: &dyn Store, war: Scope) -> Self {
        for index in 0..self.cards.len() {
            let Some(StoredPicture { id, alt_text }) = self.cards[index].stored_picture.take()
            else {
                continue;
            };
            match read_picture(store, war, id).await {
                Ok(Some(picture)) => {
                    let name = format!("picture-{}.jpg", index + 1);
                    self = self.picture(&name, picture.jpeg().to_vec(), alt_text);
                    self.cards[index].image = Some(name);
                }
                Ok(None) => {}
                Err(error) => tracing::warn!(%error, "a stored picture was not read"),
            }
        }
        if let Some(next) = self.follow_up.take() {
            self = self.followed_by(Box::pin(next.with_stored_pictures(store, war)).await);
        }
        self
    }
}
