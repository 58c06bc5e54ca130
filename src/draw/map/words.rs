//! The same scene as plain text, for a screen reader or a slow connection.

use itertools::Itertools;

use super::{Marker, Scene};
use crate::rules::map::{Hex, Place, PlaceKind};

/// More places than this, or more hexes of ground, are a wall of text on a phone.
const MOST_PLACES: usize = 40;
const MOST_HEXES: usize = 25;

impl Scene<'_> {
    /// What the picture shows, the most important first, as a long text is cut at its end.
    pub fn alt_text(&self) -> String {
        let first = Hex::new(self.columns.start, self.rows.start);
        let last = Hex::new(self.columns.end - 1, self.rows.end - 1);
        let heading = format!("Map of hexes {first} to {last}. {}", self.overlay.title);
        let sections = self
            .words(true)
            .into_iter()
            .map(|(name, lines)| format!("{name}:\n{}", lines.join("\n")));
        [heading].into_iter().chain(sections).join("\n")
    }

    /// The armies, the places region by region, and the ground row by row, each under its heading.
    /// `in_brief` leaves out the ground of a wide view, and the lesser places of a crowded one.
    pub fn words(&self, in_brief: bool) -> Vec<(String, Vec<String>)> {
        let armies = self
            .armies()
            .map(|(number, army)| self.army_line(number, army));
        let mut sections = vec![("Armies".to_owned(), armies.collect_vec())];
        let places = self
            .map
            .places()
            .iter()
            .filter(|place| self.shows(place.hex));
        let is_crowded = in_brief && places.clone().count() > MOST_PLACES;
        let places = places.filter(|place| !is_crowded || place.kind == PlaceKind::Major);
        let region = |place: &&Place| {
            self.map
                .region_at(place.hex)
                .map_or("Places", |region| &region.name)
        };
        for (region, places) in places
            .into_group_map_by(region)
            .into_iter()
            .sorted_by_key(|(name, _)| *name)
        {
            sections.push((
                region.to_owned(),
                places.iter().map(|place| self.place_line(place)).collect(),
            ));
        }
        if !in_brief || self.hexes().count() <= MOST_HEXES {
            let rows = self.rows.clone().map(|row| self.row_line(row));
            sections.push(("Ground".to_owned(), rows.collect()));
        }
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }

    fn army_line(&self, number: usize, army: &Marker) -> String {
        let at = if army.remembered {
            "last seen at"
        } else {
            "at"
        };
        let facts = [
            Some(format!("{at} {}", self.map.describe(army.hex))),
            Some(army.note.clone()).filter(|note| !note.is_empty()),
            army.in_battle.then(|| "in battle".to_owned()),
            army.route
                .last()
                .map(|end| format!("marching to {}", self.map.describe(*end))),
        ];
        let faction = self.faction_name(army.faction);
        format!(
            "{number}: {} ({faction}), {}",
            army.name,
            facts.iter().flatten().join(", ")
        )
    }

    fn place_line(&self, place: &Place) -> String {
        let holder = self.overlay.holders.get(&place.hex);
        let facts = [
            Some(place.kind.name().to_owned()),
            holder.map(|faction| format!("held by {}", self.faction_name(*faction))),
            self.overlay
                .sieges
                .contains(&place.hex)
                .then(|| "besieged".to_owned()),
            self.is_hidden(place.hex).then(|| "unseen".to_owned()),
        ];
        format!(
            "{}: {}",
            self.map.describe(place.hex),
            facts.iter().flatten().join(", ")
        )
    }

    fn row_line(&self, row: u8) -> String {
        let hexes = self
            .columns
            .clone()
            .map(|column| Hex::new(column, row))
            .collect_vec();
        let runs = hexes
            .chunk_by(|a, b| self.map.ground(*a) == self.map.ground(*b))
            .map(|run| {
                let ground = self.map.ground(run[0]).describe();
                match run {
                    [first, .., last] => format!("{first}-{last} {ground}"),
                    _ => format!("{} {ground}", run[0]),
                }
            });
        { runs }.join("; ")
    }
}
