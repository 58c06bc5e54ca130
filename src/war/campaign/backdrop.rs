//! The GM's picture under the map: setting it, lining it up and removing it.

use crate::draw::map::{Backdrop, PictureFrame};
use crate::draw::picture::Picture;
use crate::rules::map::{MAX_SIDE, Map};
use crate::war::{Refusal, Result, Step, View};

/// The columns of the empty map that a picture gets in a war that has none.
const COLUMNS: u8 = 24;

impl View<'_> {
    /// `None` unless there is a picture under the map.
    pub fn backdrop(self) -> Option<Backdrop> {
        self.war
            .backdrop
            .filter(|backdrop| backdrop.picture.is_some())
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
    /// It goes where the last picture was, or where the map's file has it, or else over the whole
    /// map. A war with no map gets one of empty plains, which a war under way must mean to `replace`.
    pub fn set_backdrop(&mut self, picture: Picture, replace: bool) -> Result<Backdrop> {
        self.actor.require_gm("change the map's picture")?;
        if self.war.map.is_none() {
            let (width, height) = picture.size();
            let rows = f64::from(COLUMNS) * 0.75f64.sqrt() * f64::from(height) / f64::from(width);
            self.set_map(
                Map::new(COLUMNS, (rows as u8).clamp(1, MAX_SIDE))?,
                true,
                replace,
            )?;
        }
        let whole = PictureFrame::over(self.view().require_map()?);
        let backdrop = self.framed(picture, self.war.backdrop.map_or(whole, |old| old.frame));
        *self.war.backdrop.edit() = Some(backdrop);
        Ok(backdrop)
    }

    pub(super) fn framed(&mut self, picture: Picture, frame: PictureFrame) -> Backdrop {
        Backdrop {
            frame: frame.holding(&picture),
            picture: Some(self.keep_picture(picture)),
        }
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
