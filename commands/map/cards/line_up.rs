//! The card on which a GM moves and stretches the map's picture until it fits the grid.

use crate::taps::{Corner, MapTap, Nudge};
use crate::words::when;
use tercio::bot::reply::{Button, Card, ControlId, MapSize, MapSketch, Reply, Tone};
use tercio::draw::map::{Backdrop, Overlay, PictureFrame};
use tercio::ids::PictureId;
use tercio::rules::map::Hex;
use tercio::war::{Result, View};

pub fn button(frame: PictureFrame) -> Button {
    Button::new("Line up", MapTap::LineUp(frame, Nudge::Long, Corner::All))
}

/// Fog only shades a picture, and nothing can tell what it shows.
pub const SEEN_BY_ALL: &str = "**Every player will see the whole picture**, also under fog. Export it without whatever is for the GM only.";

/// Asks before a picture is shown to the players.
pub fn offer(view: View, picture: PictureId, replace: bool) -> Result<Reply> {
    let (map, backdrop) = view.with_picture(picture)?;
    let card = Card::new(Tone::Plain, "Put this picture under the map?")
        .line(SEEN_BY_ALL)
        .line(when(
            view.map().is_none(),
            "The war has no map, so it gets one of empty plains. Give that its terrain and places with `/map edit`.",
        ))
        .line("You can line it up next.");
    let overlay = Overlay {
        backdrop: Some(backdrop),
        ..view.public().overlay()
    };
    Ok(Reply::from(card)
        .map_sketch(MapSketch {
            map,
            overlay,
            zoom: None,
            size: MapSize::Full,
        })
        .buttons([
            Button::primary("Use it", MapTap::UsePicture(picture, replace)),
            Button::new("Cancel", ControlId::new(&"Cancel")),
        ])
        .private())
}

pub fn card(
    view: View,
    news: &str,
    frame: PictureFrame,
    stride: Nudge,
    corner: Corner,
) -> Result<Reply> {
    let (saved, map) = (view.editable_backdrop()?, view.require_map()?);
    let (length, size, next_stride) = match stride {
        Nudge::Long => (100, "a hex", ("Short steps", Nudge::Short)),
        Nudge::Short => (25, "a quarter of a hex", ("Tiny steps", Nudge::Tiny)),
        Nudge::Tiny => (5, "a twentieth of a hex", ("Long steps", Nudge::Long)),
    };
    let (centre, next_corner) = match corner {
        Corner::All => (None, ("See top left", Corner::First)),
        Corner::First => (Some(Hex::new(0, 0)), ("See bottom right", Corner::Last)),
        Corner::Last => (
            Some(Hex::new(map.width() - 1, map.height() - 1)),
            ("See all", Corner::All),
        ),
    };
    let nudges = |ways: [(&'static str, [i32; 2], [i32; 2]); 4]| {
        let frames = ways.map(|(label, moved, grown)| (label, frame.changed(moved, grown)));
        let changed = frames.into_iter().filter(move |(_, next)| *next != frame);
        changed.map(move |(label, next)| Button::new(label, MapTap::LineUp(next, stride, corner)))
    };
    let state = if frame == saved.frame {
        "This is what the players see."
    } else {
        "Not saved yet: the players see it as it was."
    };
    let card = Card::new(Tone::Plain, "The map's picture")
        .line(news)
        .line("Move it until the top left fits the grid, then stretch it until the bottom right does.")
        .footer(format!("Each tap is a step of {size}. {state}"));
    let sketch = MapSketch {
        map: map.clone(),
        overlay: Overlay {
            backdrop: Some(Backdrop { frame, ..saved }),
            ..view.public().overlay()
        },
        zoom: centre.map(|centre| (centre, super::CLOSE)),
        size: MapSize::Full,
    };
    let (west, east, north, south, none) =
        ([-length, 0], [length, 0], [0, -length], [0, length], [0, 0]);
    let lenses = [
        Button::new(next_stride.0, MapTap::LineUp(frame, next_stride.1, corner)),
        Button::new(next_corner.0, MapTap::LineUp(frame, stride, next_corner.1)),
        Button::new("Turn", MapTap::LineUp(frame.turned(), stride, corner)),
    ];
    // A nudge may lead to the same frame, and two buttons cannot share an id, so the stride differs.
    let filled = Some(frame.filling(map)).filter(|filled| *filled != frame);
    let fill = filled
        .map(|filled| Button::new("Fit to grid", MapTap::LineUp(filled, next_stride.1, corner)));
    Ok(Reply::from(card)
        .map_sketch(sketch)
        .buttons(nudges([
            ("Left", west, none),
            ("Right", east, none),
            ("Up", north, none),
            ("Down", south, none),
        ]))
        .buttons(nudges([
            ("Narrower", none, west),
            ("Wider", none, east),
            ("Shorter", none, north),
            ("Taller", none, south),
        ]))
        .buttons(lenses.into_iter().chain(fill))
        .buttons([
            Button::primary("Save", MapTap::SaveFrame(frame)),
            Button::danger("Remove picture", MapTap::RemovePicture),
        ])
        .private())
}
