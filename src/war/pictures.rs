//! The pictures that GMs have attached. The war lists them, and their bytes are blobs in its scope,
//! which are read only to be shown or exported.

use serde::{Deserialize, Serialize};

use super::{Step, War};
use tercio_draw::picture::Picture;
use tercio_ids::PictureId;
use tercio_store::table::{Keeping, RecordChange};
use tercio_store::{BLOBS, record};

/// Beyond this, the oldest pictures but the map's are dropped, so that an export has room for all.
const KEPT_BYTES: usize = 5 << 20;
pub(super) const KEPT_PICTURES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptPicture {
    id: PictureId,
    bytes: usize,
    size: (u32, u32),
}

/// Of its blob.
pub fn picture_key(id: PictureId) -> String {
    format!("{BLOBS}{id}")
}

impl War {
    /// In pixels, or `None` once the picture has been dropped.
    pub(super) fn picture_size(&self, id: PictureId) -> Option<(u32, u32)> {
        Some(self.pictures.iter().find(|kept| kept.id == id)?.size)
    }

    /// Oldest first.
    pub fn picture_ids(&self) -> Vec<PictureId> {
        self.pictures.iter().map(|kept| kept.id).collect()
    }
}

impl Step<'_> {
    /// No undo takes a picture away, so whatever an undo puts back still finds its own.
    pub fn keep_picture(&mut self, picture: Picture) -> PictureId {
        let (id, bytes, size) = (picture.id(), picture.jpeg().len(), picture.size());
        let under_map = self.view().backdrop().and_then(|backdrop| backdrop.picture);
        let kept = self.war.pictures.edit();
        kept.retain(|old| old.id != id);
        kept.push(KeptPicture { id, bytes, size });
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
            key: picture_key(id),
            before: None,
            after: picture.as_ref().map(record::encode),
            keeping: Keeping::Aside,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{ImageFormat, RgbImage};
    use jiff::Timestamp;

    use super::*;
    use crate::Actor;
    use tercio_dice::Generator;

    fn picture(width: u32) -> Picture {
        let mut file = Cursor::new(Vec::new());
        RgbImage::new(width, 1)
            .write_to(&mut file, ImageFormat::Png)
            .unwrap();
        Picture::read(file.get_ref(), width).unwrap()
    }

    #[test]
    fn the_oldest_picture_but_the_maps_gives_way() {
        let (mut war, mut dice) = (War::default(), Generator::seeded(1));
        let mut step = Step::new(&mut war, &Actor::timer(), &mut dice, Timestamp::UNIX_EPOCH);
        let first = step.keep_picture(picture(1));
        step.set_backdrop(first, false).unwrap();
        for width in 2..=KEPT_PICTURES as u32 + 1 {
            step.keep_picture(picture(width));
        }
        let (changes, _) = step.finish(false, Default::default);
        let kept = war.picture_ids();
        assert_eq!(kept.len(), KEPT_PICTURES);
        assert_eq!(kept[..2], [picture(1).id(), picture(3).id()]);
        let dropped = changes
            .iter()
            .find(|change| change.key == picture_key(picture(2).id()));
        assert_eq!(dropped.unwrap().after, None);
    }
}
