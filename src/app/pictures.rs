//! Reading a war's pictures, which are never loaded with it.

use super::Failure;
use super::workers::off_thread;
use crate::draw::picture::Picture;
use crate::ids::PictureId;
use crate::store::{Scope, Store, record};

/// `None` once the war has dropped it for newer ones.
pub async fn read_picture(
    store: &dyn Store,
    war: Scope,
    id: PictureId,
) -> Result<Option<Picture>, Failure> {
    let Some(json) = store.blob(war, id.blob_key()).await? else {
        return Ok(None);
    };
    Ok(Some(off_thread(move || record::decode(&json)).await??))
}
