//! The pictures that GMs have attached. The war lists them, and their bytes are blobs in its scope,
//! which are read only to be shown or exported.

use serde::{Deserialize, Serialize};

use super::{Step, War};
use crate::draw::picture::Picture;
use crate::ids::PictureId;
use crate::store::{BLOBS, record};
use crate::table::{Keeping, RecordChange};

/// Beyond this, the oldest pictures but the map's are dropped, so that an export has room for all.
const KEPT_BYTES: usize = 5 << 20;
pub(super) const KEPT_PICTURES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptPicture {
    id: PictureId,
    bytes: usize,
}

impl PictureId {
    pub fn blob_key(self) -> String {
        format!("{BLOBS}{self}")
    }
}

impl War {
    /// Oldest first.
    pub fn picture_ids(&self) -> Vec<PictureId> {
        self.pictures.iter().map(|kept| kept.id).collect()
    }
}

impl Step<'_> {
    /// No undo takes a picture away, so whatever an undo puts back still finds its own.
    pub fn keep_picture(&mut self, picture: Picture) -> PictureId {
        let (id, bytes) = (picture.id(), picture.jpeg().len());
        let under_map = self.view().backdrop().and_then(|backdrop| backdrop.picture);
        let kept = self.war.pictures.edit();
        kept.retain(|old| old.id != id);
        kept.push(KeptPicture { id, bytes });
        self.blobs.insert(id, Some(picture));
        while (kept.len() > KEPT_PICTURES
            || kept.iter().map(|old| old.bytes).sum::<usize>() > KEPT_BYTES)
            && let Some(oldest) = kept
                .iter()
                .position(|old| old.id != id && Some(old.id) != under_map)
        {
            self.blobs.insert(kept.remove(oldest).id, None);
        }
        id
    }

    pub(super) fn take_blob_changes(&mut self) -> impl Iterator<Item = RecordChange> + use<> {
        let blobs = std::mem::take(&mut self.blobs).into_iter();
        blobs.map(|(id, picture)| RecordChange {
            key: id.blob_key(),
            before: None,
            after: picture.as_ref().map(record::encode),
            keeping: Keeping::Aside,
        })
    }
}
