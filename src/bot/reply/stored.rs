//! A card that shows one of its war's pictures, which is read from the store as the card is sent.

use serde::{Deserialize, Serialize};

use super::{Card, Reply, Sketch};
use crate::app::read_picture;
use crate::draw::picture::Picture;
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
    /// Attaches the pictures that its cards name, and reads the one that its sketch is to be drawn
    /// over. The step is committed by now, so a picture that cannot be read is done without.
    pub async fn with_stored_pictures(mut self, store: &dyn Store, war: Scope) -> Self {
        if let Some(id) = self.sketch.as_ref().and_then(Sketch::backdrop) {
            self.backdrop = try_to_read(store, war, id).await;
        }
        for index in 0..self.cards.len() {
            if let Some(StoredPicture { id, alt_text }) = self.cards[index].stored_picture.take()
                && let Some(picture) = try_to_read(store, war, id).await
            {
                let name = format!("picture-{}.jpg", index + 1);
                self = self.picture(&name, picture.jpeg().to_vec(), alt_text);
                self.cards[index].image = Some(name);
            }
        }
        if let Some(next) = self.follow_up.take() {
            self = self.followed_by(Box::pin(next.with_stored_pictures(store, war)).await);
        }
        self
    }
}

async fn try_to_read(store: &dyn Store, war: Scope, id: PictureId) -> Option<Picture> {
    let read = read_picture(store, war, id).await;
    read.inspect_err(|error| tracing::warn!(%error, "a stored picture was not read"))
        .ok()?
}
