//! The map as a card: the picture or its words, and the controls to move about it.

pub mod edit;
pub mod line_up;
pub mod preview;

use itertools::Itertools;

use crate::taps::{Look, MapTap};
use crate::words::bold;
use tercio::app::Failure;
use tercio::bot::reply::{Button, Card, Choice, MapSize, MapSketch, Menu, Reply, Tone, escape};
use tercio::draw::map::{Overlay, Scene};
use tercio::rules::map::{Hex, Map};
use tercio::war::{Result, View};

const PICTURE: &str = "map.png";
/// Nine hexes across, which a phone shows without pinching.
pub const CLOSE: u8 = 4;
const CLOSEST: u8 = 2;

/// For other cards, in a war that has a map.
pub fn button(view: View) -> Option<Button> {
    view.map().map(|_| Button::new("Map", MapTap::Open))
}

/// Gives the first card the map as `view` knows it, in a war that has one.
pub fn sketched(view: View, reply: Reply, zoom: Option<(Hex, u8)>, size: MapSize) -> Reply {
    match view.map() {
        Some(map) => reply.map_sketch(MapSketch {
            map: map.clone(),
            overlay: view.overlay(),
            zoom,
            size,
        }),
        None => reply,
    }
}

/// All that a map card needs of a war, so that it can be drawn once the war is free again.
pub struct MapJob {
    map: Map,
    overlay: Overlay,
    look: Look,
    note: &'static str,
    is_for_gm: bool,
}

impl MapJob {
    pub fn new(view: View, mut look: Look) -> Result<Self> {
        let is_for_gm = view.viewer().is_gm;
        // Without turns there are no secrets.
        look.public |= !view.has_turns();
        let view = if look.public { view.public() } else { view };
        let note = if !view.is_fogged() {
            ""
        } else if view.viewer().is_gm {
            "The GM's map, with every army and route."
        } else if look.public {
            "Under fog, this map has only what all sides know."
        } else {
            "What your side sees and remembers."
        };
        Ok(Self {
            map: view.require_map()?.clone(),
            overlay: view.overlay(),
            look,
            note,
            is_for_gm,
        })
    }

    pub fn reply(&self) -> Result<Reply, Failure> {
        let mut scene = Scene::new(&self.map, &self.overlay);
        let mut card = Card::new(Tone::Plain, escape(&self.overlay.title)).footer(self.note);
        if let Some((centre, radius)) = self.look.zoom {
            scene = scene.zoom(centre, radius);
            card = card.line(self.surroundings(centre));
        }
        let reply = if self.look.in_words {
            in_words(card, &scene)
        } else if self.overlay.backdrop.is_some() && !self.look.bare {
            // The GM's picture is yet to be read from the store.
            Reply::from(card).map_sketch(MapSketch {
                map: self.map.clone(),
                overlay: self.overlay.clone(),
                zoom: self.look.zoom,
                size: MapSize::Full,
            })
        } else {
            let png = scene.png(1.0).map_err(anyhow::Error::from)?;
            Reply::from(card.image(PICTURE)).picture(PICTURE, png, scene.alt_text())
        };
        Ok(reply
            .buttons(self.pans())
            .buttons(self.lenses())
            .menu(self.sights())
            .private_if(!self.look.public))
    }

    fn surroundings(&self, hex: Hex) -> String {
        let (place, ground) = (
            bold(&self.map.describe(hex)),
            self.map.ground(hex).describe(),
        );
        match self.map.region_at(hex) {
            Some(region) => format!("Around {place}: {ground}, in {}.", escape(&region.name)),
            None => format!("Around {place}: {ground}."),
        }
    }

    fn button(&self, label: &str, zoom: Option<(Hex, u8)>) -> Button {
        Button::new(label, MapTap::Show(Look { zoom, ..self.look }))
    }

    fn pans(&self) -> Vec<Button> {
        let Some((centre, radius)) = self.look.zoom else {
            return Vec::new();
        };
        // Where the view would move, if it is not already at that edge.
        let slide = |at: u8, side: u8, way: i8| {
            let within = |at: u8| at.min(side.saturating_sub(radius + 1)).max(radius);
            Some(within(within(at).saturating_add_signed(way * radius as i8)))
                .filter(|to| *to != within(at))
        };
        let Hex { column, row } = centre;
        let across = |way| Some(Hex::new(slide(column, self.map.width(), way)?, row));
        let down = |way| Some(Hex::new(column, slide(row, self.map.height(), way)?));
        let ways = [
            ("West", across(-1)),
            ("North", down(-1)),
            ("South", down(1)),
            ("East", across(1)),
        ];
        ways.into_iter()
            .filter_map(|(label, to)| Some(self.button(label, Some((to?, radius)))))
            .collect()
    }

    fn lenses(&self) -> Vec<Button> {
        let mut buttons = Vec::new();
        if let Some((centre, radius)) = self.look.zoom {
            if radius > CLOSEST {
                buttons.push(self.button("Zoom in", Some((centre, (radius / 2).max(CLOSEST)))));
            }
            if radius < self.map.width().max(self.map.height()) / 4 {
                buttons.push(self.button("Zoom out", Some((centre, radius * 2))));
            }
            buttons.push(self.button("Whole map", None));
        }
        let (mut other_form, mut own) = (self.look, self.look);
        (other_form.in_words, own.public) = (!self.look.in_words, false);
        let label = if other_form.in_words {
            "As text"
        } else {
            "As a picture"
        };
        buttons.push(Button::new(label, MapTap::Show(other_form)));
        if self.look.public && !self.note.is_empty() {
            buttons.push(Button::primary("What I see", MapTap::Show(own)));
        }
        if let Some(backdrop) = self.overlay.backdrop.filter(|_| !self.look.in_words) {
            let bare = !self.look.bare;
            let label = if bare { "Plain hexes" } else { "Painted map" };
            buttons.push(Button::new(label, MapTap::Show(Look { bare, ..self.look })));
            buttons.extend(self.is_for_gm.then(|| line_up::button(backdrop.frame)));
        }
        buttons
    }

    /// The armies and then the greatest places, to zoom to.
    fn sights(&self) -> Menu {
        let armies = self.overlay.armies.iter().map(|one| (&one.name, one.hex));
        let places = self.map.places().iter().sorted_by_key(|place| place.kind);
        let sights = armies
            .chain(places.map(|place| (&place.name, place.hex)))
            .unique_by(|(_, hex)| *hex);
        let choices = sights.map(|(name, hex)| Choice::new(name, hex).note(hex.to_string()));
        Menu::new("Zoom to", MapTap::ZoomTo(self.look), choices)
    }
}

/// What is too much for a phone's screen goes in a file.
fn in_words(card: Card, scene: &Scene) -> Reply {
    let (brief, whole) = (scene.words(true), scene.words(false));
    let card = brief.iter().fold(card, |card, (heading, lines)| {
        card.field(escape(heading), escape(&lines.join("\n")))
    });
    if brief == whole {
        return card.into();
    }
    let section =
        |(heading, lines): &(String, Vec<_>)| format!("{heading}\n{}\n", lines.join("\n"));
    let card = card.line("-# The file has every place, and the ground of every hex.");
    Reply::from(card).file("map.txt", whole.iter().map(section).join("\n"))
}
