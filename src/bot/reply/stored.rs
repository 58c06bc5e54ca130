//! A card that shows one of its war's pictures, which is read from the store as the card is sent.

use serde::{Deserialize, Serialize};

use super::{Card, Reply, Sketch};
use tercio_app::{Pictures, try_to_read_pictures};
use tercio_ids::PictureId;
use tercio_store::{Scope, Store};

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
    /// The pictures that it has yet to be given: those that its cards name, and the one that its
    /// sketch is to be drawn over.
    pub fn picture_ids(&self) -> Vec<PictureId> {
        let backdrop = self.sketch.as_ref().and_then(Sketch::backdrop);
        let named = self.cards.iter().flat_map(|card| &card.stored_picture);
        let later = self.follow_up.iter().flat_map(|next| next.picture_ids());
        let backdrop = backdrop.filter(|_| self.backdrop.is_none());
        (named.map(|named| named.id).chain(backdrop).chain(later)).collect()
    }

    /// A card goes without a picture that is not among `pictures`.
    pub fn with_pictures(mut self, pictures: &Pictures) -> Self {
        let backdrop = self.sketch.as_ref().and_then(Sketch::backdrop);
        if let Some(picture) = backdrop.and_then(|id| pictures.get(&id)) {
            self.backdrop = Some(picture.clone());
        }
        for index in 0..self.cards.len() {
            let named = &mut self.cards[index].stored_picture;
            if let Some(named) = named.take_if(|named| pictures.contains_key(&named.id)) {
                let name = format!("picture-{}.jpg", index + 1);
                self = self.picture(&name, pictures[&named.id].jpeg().to_vec(), named.alt_text);
                self.cards[index].image = Some(name);
            }
        }
        if let Some(next) = self.follow_up.take() {
            self = self.followed_by(next.with_pictures(pictures));
        }
        self
    }

    pub async fn with_stored_pictures(self, store: &dyn Store, war: Scope) -> Self {
        let pictures = try_to_read_pictures(store, war, self.picture_ids()).await;
        self.with_pictures(&pictures)
    }
}
