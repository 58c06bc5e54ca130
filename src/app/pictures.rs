//! Reading a war's pictures, which are never loaded with it.

use std::collections::BTreeMap;

use super::Failure;
use super::workers::off_thread;
use crate::draw::picture::Picture;
use crate::ids::PictureId;
use crate::store::{Blobs, Scope, Store, record};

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
    ids.iter().map(|id| id.blob_key()).collect()
}

pub(super) async fn decode(ids: Vec<PictureId>, blobs: Blobs) -> Result<Pictures, Failure> {
    if blobs.is_empty() {
        return Ok(Pictures::new());
    }
    let decode = move || {
        let found = (ids.into_iter()).filter_map(|id| Some((id, blobs.get(&id.blob_key())?)));
        found
            .map(|(id, json)| Ok((id, record::decode(json)?)))
            .collect()
    };
    off_thread(decode).await?
}
