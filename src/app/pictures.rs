//! Reading a war's pictures, which are never loaded with it.

use std::collections::BTreeMap;

use super::Failure;
use super::workers::off_thread;
use tercio_draw::picture::Picture;
use tercio_ids::PictureId;
use tercio_store::{Blobs, Scope, Store, record};
use tercio_war::picture_key;

/// One that was asked for is missing once the war has dropped it for newer ones.
pub type Pictures = BTreeMap<PictureId, Picture>;

pub(super) async fn read(
    store: &dyn Store,
    war: Scope,
    ids: Vec<PictureId>,
) -> Result<Pictures, Failure> {
    if ids.is_empty() {
        return Ok(Pictures::new());
    }
    let blobs = store.blobs(war, keys(&ids)).await?;
    decode(ids, blobs).await
}

/// For a card, which can do without them.
pub async fn try_to_read_pictures(store: &dyn Store, war: Scope, ids: Vec<PictureId>) -> Pictures {
    or_none(read(store, war, ids).await)
}

pub(super) fn or_none(read: Result<Pictures, Failure>) -> Pictures {
    read.inspect_err(|error| tracing::warn!(%error, "a stored picture was not read"))
        .unwrap_or_default()
}

pub(super) fn keys(ids: &[PictureId]) -> Vec<String> {
    ids.iter().map(|&id| picture_key(id)).collect()
}

pub(super) async fn decode(ids: Vec<PictureId>, blobs: Blobs) -> Result<Pictures, Failure> {
    if blobs.is_empty() {
        return Ok(Pictures::new());
    }
    let decode = move || {
        let found = (ids.into_iter()).filter_map(|id| Some((id, blobs.get(&picture_key(id))?)));
        found
            .map(|(id, json)| Ok((id, record::decode(json)?)))
            .collect()
    };
    off_thread(decode).await?
}
