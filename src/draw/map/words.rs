//! The same scene as plain text, for a screen reader or a slow connection.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Marker, Scene};
use tercio_rules::map::{Hex, Place, PlaceKind};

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
        sections.insert(
            0,
            ("The party".to_owned(), Vec::from_iter(self.party_line())),
        );
        let places = self.places();
        let is_crowded = in_brief && places.clone().count() > MOST_PLACES;
        let places = places.filter(|place| !is_crowded || place.kind == PlaceKind::Major);
        let mut regions = BTreeMap::<&str, Vec<_>>::new();
        for place in places {
            let region = self.map.region_at(place.hex);
            let lines = regions.entry(region.map_or("Places", |region| &region.name));
            lines.or_default().push(self.place_line(place));
        }
        sections.extend(
            regions
                .into_iter()
                .map(|(name, lines)| (name.into(), lines)),
        );
        if !in_brief || self.hexes().count() <= MOST_HEXES {
            let rows = self.rows.clone().map(|row| self.row_line(row));
            sections.push(("Ground".to_owned(), rows.collect()));
        }
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }

    fn army_line(&self, number: usize, army: &Marker) -> String {
        let seen = if army.remembered { "last seen " } else { "" };
        let end = army.route.last().map(|end| self.map.describe(*end));
        let facts = [
            Some(format!("{seen}at {}", self.map.describe(army.hex))),
            Some(army.note.clone()).filter(|note| !note.is_empty()),
            army.in_battle.then(|| "in battle".to_owned()),
            end.map(|end| format!("marching to {end}")),
        ];
        let faction = self.faction_name(army.faction);
        let facts = facts.iter().flatten().join(", ");
        format!("{number}: {} ({faction}), {facts}", army.name)
    }

    fn place_line(&self, place: &Place) -> String {
        let holder = self.overlay.holders.get(&place.hex);
        let holder = holder.map(|faction| format!("held by {}", self.faction_name(*faction)));
        let siege = self.overlay.sieges.get(&place.hex).map(|_| "besieged");
        let fog = self.is_hidden(place.hex).then_some("unseen");
        let facts = [Some(place.kind.name()), holder.as_deref(), siege, fog];
        let facts = facts.iter().flatten().join(", ");
        format!("{}: {facts}", self.map.describe(place.hex))
    }

    fn row_line(&self, row: u8) -> String {
        let hexes = self.hexes().filter(|hex| hex.row == row).collect_vec();
        let runs = hexes.chunk_by(|a, b| self.map.ground(*a) == self.map.ground(*b));
        let words = |run: &[Hex]| {
            let ground = self.map.ground(run[0]).describe();
            match run {
                [first, .., last] => format!("{first}-{last} {ground}"),
                _ => format!("{} {ground}", run[0]),
            }
        };
        runs.map(words).join("; ")
    }
}
