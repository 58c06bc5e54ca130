//! A whole war as an animated GIF.
//!
//! The land, its names and the legend are drawn once. Each frame draws only what stands on the land,
//! and the file holds only the pixels in which it differs from the frame before.

use std::collections::HashMap;

use color_quant::NeuQuant;
use itertools::Itertools;
use resvg::tiny_skia::Pixmap;

use super::sheet::{INK, Point, Sheet, Type};
use super::{HEADING, Marker, Overlay, PAGE, Scene, forces, ground, legend, lettering, symbols};
use crate::Error;
use tercio_rules::map::{Hex, MAX_SIDE, Map};

/// Within the 10 MiB that every server takes.
const MAX_BYTES: usize = 8 << 20;
/// A map of up to so many hexes is legible with fewer pixels than the page has units.
const SMALL_MAP: usize = 600;
const SMALL_MAP_SCALE: f32 = 0.75;
/// The band below the map for a frame's caption.
const CAPTION: f32 = 70.0;
/// In hundredths of a second.
const QUIET_DELAY: u16 = 70;
const CAPTIONED_DELAY: u16 = 200;
const LAST_DELAY: u16 = 500;
/// The one index that the palette leaves free.
const UNCHANGED: u8 = 255;
/// Where an army stands in a frame that it is not in, so that each keeps its number throughout.
const OFF_THE_MAP: Hex = Hex::new(MAX_SIDE, MAX_SIDE);

pub struct ReplayFrame {
    pub overlay: Overlay,
    /// What has happened since the frame before, or nothing.
    pub caption: String,
}

struct Projector<'a> {
    map: &'a Map,
    /// Every army of the war, and every sign that a frame shows.
    whole_war: Overlay,
    background: Pixmap,
    scale: f32,
}

impl<'a> Projector<'a> {
    fn new(map: &'a Map, frames: &[ReplayFrame], last: &Overlay) -> Result<Self, Error> {
        let overlays = || frames.iter().map(|frame| &frame.overlay);
        let armies = overlays()
            .flat_map(|overlay| &overlay.armies)
            .unique_by(|army| identity(army));
        let whole_war = Overlay {
            armies: armies.cloned().collect(),
            holders: overlays()
                .rev()
                .flat_map(|overlay| overlay.holders.clone())
                .collect(),
            battles: overlays()
                .flat_map(|overlay| overlay.battles.clone())
                .collect(),
            sieges: overlays()
                .flat_map(|overlay| overlay.sieges.clone())
                .collect(),
            ..last.clone()
        };
        let places = Overlay {
            holders: whole_war.holders.clone(),
            ..Overlay::default()
        };
        let scene = Scene::new(map, &whole_war);
        let (frame, mut land, mut page) = (scene.frame(), Sheet::default(), Sheet::default());
        ground::draw(&scene, &mut land);
        let taken = forces::draw(&Scene::new(map, &places), &frame, &mut Sheet::default());
        lettering::draw(&scene, &frame, taken, &mut land);
        frame.place(land, &mut page);
        let height = legend::draw_labelled(
            &scene,
            |army| army.name.clone(),
            HEADING + frame.size.y * frame.scale + CAPTION,
            &mut page,
        );
        let scale = if map.hexes().count() <= SMALL_MAP {
            SMALL_MAP_SCALE
        } else {
            1.0
        };

        Ok(Self {
            background: page.on_paper(Point::new(PAGE, height), scale)?,
            map,
            whole_war,
            scale,
        })
    }

    /// A frame, with an arrow from where each army stood `before`.
    fn draw(&self, frame: &ReplayFrame, before: &Overlay) -> Result<Pixmap, Error> {
        let [now, earlier] = [&frame.overlay, before].map(|overlay| {
            let hexes = overlay.armies.iter().map(|army| (identity(army), army.hex));
            hexes.collect::<HashMap<_, _>>()
        });
        let armies = self.whole_war.armies.iter().map(|army| Marker {
            hex: now.get(&identity(army)).copied().unwrap_or(OFF_THE_MAP),
            ..army.clone()
        });
        let overlay = Overlay {
            armies: armies.collect(),
            ..frame.overlay.clone()
        };
        let scene = Scene::new(self.map, &overlay);
        let (viewport, mut land, mut page) = (scene.frame(), Sheet::default(), Sheet::default());
        for (_, army) in scene.armies() {
            if let Some(from) = earlier
                .get(&identity(army))
                .filter(|from| **from != army.hex)
            {
                let (from, to) = (Point::of(*from), Point::of(army.hex));
                let tip = to + (from - to) * (36.0 / (from - to).length());
                let livery = scene.livery(army.faction);
                symbols::arrow(&[from, tip], livery.colour, livery.contrast(), &mut land);
            }
        }
        forces::draw(&scene, &viewport, &mut land);
        legend::heading(&scene, &mut page);
        viewport.place(land, &mut page);
        let style = Type::new(38.0, INK).bold();
        let below = HEADING + viewport.size.y * viewport.scale + CAPTION * 0.4;
        page.text(
            Point::new(PAGE / 2.0, below),
            &style.fit(&frame.caption, PAGE),
            style,
        );

        let mut pixmap = self.background.clone();
        page.paint(&mut pixmap, Point::new(0.0, 0.0), self.scale)?;
        Ok(pixmap)
    }
}

fn identity(army: &Marker) -> (&str, usize) {
    (&army.name, army.faction)
}

/// The GIF's one palette.
struct Quantiser {
    colours: NeuQuant,
    indices: HashMap<[u8; 4], u8>,
}

impl Quantiser {
    /// The tokens are a small part of a picture, so they count for more than the background.
    fn new(background: &Pixmap, frames: [&Pixmap; 2]) -> Self {
        let mut sample = pixels(background).iter().step_by(7).collect_vec();
        for frame in frames {
            let pairs = pixels(frame).iter().zip(pixels(background));
            sample.extend(
                pairs
                    .filter(|(pixel, below)| pixel != below)
                    .map(|(pixel, _)| pixel),
            );
        }
        let sample = sample.into_iter().flatten().copied().collect_vec();
        Self {
            colours: NeuQuant::new(3, UNCHANGED.into(), &sample),
            indices: HashMap::new(),
        }
    }

    /// The index of each pixel of `frame` that differs from the one `shown`.
    fn changes(&mut self, frame: &Pixmap, shown: Option<&Pixmap>) -> Vec<u8> {
        const RUN: usize = 64;
        let mut changes = vec![UNCHANGED; pixels(frame).len()];
        let shown = shown.map(pixels);
        for (run, new) in pixels(frame).chunks(RUN).enumerate() {
            let old = shown.map(|shown| &shown[run * RUN..][..new.len()]);
            if old == Some(new) {
                continue;
            }
            for (place, pixel) in new.iter().enumerate() {
                if old.is_none_or(|old| old[place] != *pixel) {
                    let index = self.indices.entry(*pixel);
                    changes[run * RUN + place] =
                        *index.or_insert_with(|| self.colours.index_of(pixel) as u8);
                }
            }
        }
        changes
    }
}

fn pixels(pixmap: &Pixmap) -> &[[u8; 4]] {
    pixmap.data().as_chunks().0
}

/// This takes up to seconds. It holds three frames in memory, however many there are.
pub fn gif(map: &Map, frames: &[ReplayFrame]) -> Result<Vec<u8>, Error> {
    let failed = |error: gif::EncodingError| Error(error.to_string());
    let (first, last) = frames
        .first()
        .zip(frames.last())
        .ok_or_else(|| Error("it has no frame".into()))?;
    let projector = Projector::new(map, frames, &last.overlay)?;
    let background = &projector.background;
    let mut quantiser = Quantiser::new(
        background,
        [
            &projector.draw(first, &first.overlay)?,
            &projector.draw(last, &first.overlay)?,
        ],
    );
    let (width, height) = (background.width() as u16, background.height() as u16);
    let palette = quantiser.colours.color_map_rgb();
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let (mut shown, mut before) = (None, &first.overlay);
    for (number, frame) in frames.iter().enumerate() {
        let is_last = number + 1 == frames.len();
        // A crowded war leaves out frames, evenly, for as long as it is over its share of the file.
        let share = MAX_BYTES / 4 + MAX_BYTES / 2 * number / frames.len();
        if encoder.get_ref().len() > share && !is_last {
            continue;
        }
        let pixmap = projector.draw(frame, before)?;
        let delay = match frame.caption.as_str() {
            _ if is_last => LAST_DELAY,
            "" => QUIET_DELAY,
            _ => CAPTIONED_DELAY,
        };
        let encoded = gif::Frame {
            width,
            height,
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: quantiser.changes(&pixmap, shown.as_ref()).into(),
            ..gif::Frame::default()
        };
        encoder.write_frame(&encoded).map_err(failed)?;
        (shown, before) = (Some(pixmap), &frame.overlay);
    }
    encoder.into_inner().map_err(failed)
}
