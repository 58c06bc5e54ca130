//! The GM's picture under the map: setting it, lining it up and removing it.

use crate::{Refusal, Result, Step, View, refuse};
use tercio_draw::map::{Backdrop, PictureFrame};
use tercio_ids::PictureId;
use tercio_rules::map::{MAX_SIDE, Map};

/// The columns of the empty map that a picture gets in a war that has none.
const COLUMNS: u8 = 24;

impl View<'_> {
    /// `None` unless there is a picture under the map.
    pub fn backdrop(self) -> Option<Backdrop> {
        self.war
            .backdrop
            .filter(|backdrop| backdrop.picture.is_some())
    }

    /// The map as it would be over a kept picture, which goes where the last one was, or where the
    /// map's file has it, or else over the whole map. A war with no map gets one of empty plains.
    pub fn with_picture(self, picture: PictureId) -> Result<(Map, Backdrop)> {
        self.viewer.require_gm("change the map's picture")?;
        let Some((width, height)) = self.war.picture_size(picture) else {
            return refuse("The war no longer has that picture. Attach it to /map edit again.");
        };
        let rows = f64::from(COLUMNS) * 0.75f64.sqrt() * f64::from(height) / f64::from(width);
        let map = match self.map() {
            Some(map) => map.clone(),
            None => Map::new(COLUMNS, (rows as u8).clamp(1, MAX_SIDE))?,
        };
        let frame = self
            .war
            .backdrop
            .map_or(PictureFrame::over(&map), |old| old.frame);
        let backdrop = Backdrop {
            picture: Some(picture),
            frame: frame.holding((width, height)),
        };
        Ok((map, backdrop))
    }

    /// The picture that a GM is to line up or remove.
    pub fn editable_backdrop(self) -> Result<Backdrop> {
        self.viewer.require_gm("change the map's picture")?;
        self.backdrop().ok_or_else(|| {
            Refusal(
                "The map has no picture now. Attach one to /map edit, as the picture option."
                    .into(),
            )
        })
    }
}

impl Step<'_> {
    /// Shows a kept picture to everyone. A war under way that has no map must mean to `replace` that.
    pub fn set_backdrop(&mut self, picture: PictureId, replace: bool) -> Result<Backdrop> {
        let (map, backdrop) = self.view().with_picture(picture)?;
        if self.war.map.is_none() {
            self.set_map(map, true, replace)?;
        }
        *self.war.backdrop.edit() = Some(backdrop);
        Ok(backdrop)
    }

    pub fn line_up_backdrop(&mut self, frame: PictureFrame) -> Result<()> {
        let old = self.view().editable_backdrop()?;
        *self.war.backdrop.edit() = Some(Backdrop { frame, ..old });
        Ok(())
    }

    pub fn remove_backdrop(&mut self) -> Result<()> {
        let old = self.view().editable_backdrop()?;
        *self.war.backdrop.edit() = Some(Backdrop {
            picture: None,
            ..old
        });
        Ok(())
    }
}
