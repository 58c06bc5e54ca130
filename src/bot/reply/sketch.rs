//! A picture that is yet to be drawn. A step makes it, and leaves the drawing until the war is free.

use serde::{Deserialize, Serialize};

use super::Reply;
use tercio_app::WorkerPool;
use tercio_draw::map::{Overlay, Scene};
use tercio_draw::picture::Picture;
use tercio_ids::{GuildId, PictureId, UserId};
use tercio_rules::map::{Hex, Map};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MapSize {
    /// For those who pinch it open.
    Full,
    /// Sharp on a phone, for the maps that every faction gets each turn.
    Phone,
    /// A few hexes are legible at half the size, and then go with the first response.
    CloseUp,
}

impl MapSize {
    fn scale(self) -> f32 {
        match self {
            Self::Full => 1.0,
            Self::Phone => 0.625,
            Self::CloseUp => 0.5,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sketch {
    Field { svg: String, alt_text: String },
    Map(Box<MapSketch>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapSketch {
    pub map: Map,
    pub overlay: Overlay,
    /// A centre and a radius, or `None` for the whole map.
    pub zoom: Option<(Hex, u8)>,
    pub size: MapSize,
}

impl Sketch {
    /// The picture that is to lie under its map.
    pub(super) fn backdrop(&self) -> Option<PictureId> {
        match self {
            Self::Field { .. } => None,
            Self::Map(sketch) => sketch.overlay.backdrop?.picture,
        }
    }

    /// The file's name, its bytes and its alt text.
    fn draw(
        self,
        backdrop: Option<Picture>,
    ) -> Result<(&'static str, Vec<u8>, String), tercio_draw::Error> {
        match self {
            Self::Field { svg, alt_text } => {
                Ok(("field.png", tercio_draw::png(&svg, 1.0)?, alt_text))
            }
            Self::Map(sketch) => {
                let mut scene = Scene::new(&sketch.map, &sketch.overlay).over(backdrop.as_ref());
                if let Some((centre, radius)) = sketch.zoom {
                    scene = scene.zoom(centre, radius);
                }
                let scale = sketch.size.scale();
                Ok(match backdrop {
                    Some(_) => ("map.jpg", scene.jpeg(scale)?, scene.alt_text()),
                    None => ("map.png", scene.png(scale)?, scene.alt_text()),
                })
            }
        }
    }
}

impl Reply {
    /// Gives the first card the picture of a battlefield.
    pub fn sketch(self, svg: String, alt_text: String) -> Self {
        Self {
            sketch: Some(Sketch::Field { svg, alt_text }),
            ..self
        }
    }

    /// Gives the first card a map.
    pub fn map_sketch(self, sketch: MapSketch) -> Self {
        Self {
            sketch: Some(Sketch::Map(sketch.into())),
            ..self
        }
    }

    /// Draws its sketch in the queue of `user`. The step is committed by now, so a card whose
    /// picture fails is sent without one.
    pub async fn drawn(
        mut self,
        workers: &WorkerPool,
        guild: Option<GuildId>,
        user: UserId,
    ) -> Self {
        let Some(sketch) = self.sketch.take() else {
            return self;
        };
        let backdrop = self.backdrop.take();
        let drawn = async {
            // The picture is too small to need room in memory while it is sent.
            let (worker, _) = workers.for_picture(guild, user).await?;
            anyhow::Ok(worker.run(move || sketch.draw(backdrop)).await??)
        };
        match (drawn.await, self.cards.first_mut()) {
            (Ok((name, png, alt_text)), Some(card)) => {
                card.image = Some(name.to_owned());
                self.picture(name, png, alt_text)
            }
            (Ok(_), None) => self,
            (Err(error), _) => {
                tracing::warn!(%error, "a card's picture was not drawn");
                self
            }
        }
    }
}
