//! The war's map: a GM's changes to it, and what each viewer sees on it.

use itertools::Itertools;

use crate::{Refusal, Result, Step, View, refuse};
use tercio_draw::map::{Marker, Overlay, Palette};
use tercio_ids::FactionId;
use tercio_rules::campaign::{Holding, Victory};
use tercio_rules::map::{Hex, Map, Place};
use tercio_text::counted;

/// In hexes. A phone shows a hex of such a map 16 pixels wide.
const LONGEST_LEGIBLE_SIDE: u8 = 22;
const FRONT_RADIUS: u8 = 8;
const FRONTS_TRIED: usize = 50;

impl<'a> View<'a> {
    pub fn require_map(self) -> Result<&'a Map> {
        self.map().ok_or_else(|| {
            Refusal(
                "This war has no map. A GM can make one with /map generate, or attach one to /map \
                 edit."
                    .into(),
            )
        })
    }

    /// All that this viewer knows to be on the map, their own armies first.
    pub fn overlay(self) -> Overlay {
        let side = |id: FactionId| {
            self.factions()
                .position(|(other, _)| other == id)
                .unwrap_or_default()
        };
        let stations = self
            .stations()
            .sorted_by_key(|station| !self.viewer.plays(station.army.into()));
        let known = stations.map(|station| Marker {
            name: station.army.name.clone(),
            faction: side(station.faction),
            hex: station.at,
            note: format!("Health {}/{}", station.army.health, station.army.max_health),
            remembered: false,
            in_battle: self.battle_of(station.army.id).is_some(),
            route: self.itinerary(station).route,
        });
        let sighted = self.sightings().map(|(id, seen)| Marker {
            name: seen.name.clone(),
            faction: side(seen.faction),
            hex: seen.at,
            note: if seen.in_sight {
                seen.size(self.rules())
            } else {
                format!("{} on turn {}", seen.size(self.rules()), seen.week)
            },
            remembered: !seen.in_sight,
            in_battle: seen.in_sight && self.battle_of(id).is_some(),
            route: Vec::new(),
        });
        let hexes = self.map().into_iter().flat_map(Map::hexes);
        // The channel at large has no sight at all, and a map that is all fog would say nothing.
        let sight = self
            .sight()
            .filter(|_| self.faction.is_some() || self.probation().is_some());
        self.with_party(Overlay {
            title: self.map_title(),
            party: None,
            factions: self.factions().map(|(_, name)| name.to_owned()).collect(),
            holders: self
                .places()
                .filter_map(|(hex, place)| Some((hex, side(place.holder?))))
                .collect(),
            armies: known.chain(sighted).collect(),
            battles: self.battlefields().collect(),
            sieges: self
                .places()
                .filter(|(_, place)| place.siege.is_some())
                .map(|(hex, _)| hex)
                .collect(),
            sight: sight.map(|sight| hexes.filter(|hex| sight.contains(*hex)).collect()),
            palette: self.palette(),
            backdrop: self.backdrop(),
        })
    }

    /// On a map that is too large for a phone: the centre and radius of the part where most of the
    /// viewer's faction stands. Armies with players count before the others.
    pub fn front(self) -> Option<(Hex, u8)> {
        let map = self.map()?;
        if map.width().max(map.height()) <= LONGEST_LEGIBLE_SIDE {
            return None;
        }
        let own = self
            .stations()
            .filter(|station| Some(station.faction) == self.faction);
        let own = own.max_set_by_key(|station| station.army.player.is_some());
        let near = |centre: Hex| {
            let hexes = own.iter().map(|station| station.at);
            hexes.filter(move |hex| hex.distance(centre) < FRONT_RADIUS.into())
        };
        let tried = own.iter().take(FRONTS_TRIED).map(|station| station.at);
        let busiest = tried.max_by_key(|hex| near(*hex).count())?;
        let middle = |coordinate: fn(Hex) -> u8| {
            let (least, most) = near(busiest).map(coordinate).minmax().into_option()?;
            Some(least.midpoint(most))
        };
        let centre = Hex::new(middle(|hex| hex.column)?, middle(|hex| hex.row)?);
        Some((centre, FRONT_RADIUS))
    }

    /// The colours of the war's terrain and factions.
    pub fn palette(self) -> Palette {
        let factions = self.war.campaign.factions.values();
        Palette {
            ground: self.rules().map.clone(),
            factions: factions.map(|faction| faction.colour.clone()).collect(),
        }
    }

    fn map_title(self) -> String {
        match &self.settings().campaign {
            Some(name) if self.has_turns() => format!("Turn {} · {name}", self.turn()),
            Some(name) => format!("The end · {name}"),
            None => "The theatre of war".to_owned(),
        }
    }
}

impl Step<'_> {
    /// Puts `map` in place of the war's. If it has none of the old one's places it is another
    /// country, where all begin again, and in a war under way the GM must mean to `replace` it.
    /// Returns whether it was that.
    pub fn set_map(&mut self, map: Map, is_new: bool, replace: bool) -> Result<bool> {
        self.actor.require_gm("change the map")?;
        map.check_terrain(&self.war.rules().map)?;
        let old = self.war.map.as_ref();
        let is_new = is_new || old.is_none();
        let played = self.war.campaign.course.weeks_played;
        if is_new && played > 0 && !replace {
            return refuse(format!(
                "A new map would move every army and forget who holds what, after {}. Add \
                 replace:true if you mean that.",
                counted(played, "turn", "turns")
            ));
        }
        let unsettled = |hex: &Hex| {
            is_new
                || !map.is_land(*hex)
                || old.and_then(|old| old.place_at(*hex)) != map.place_at(*hex)
        };
        if let Some(hex) = self.view().battlefields().find(unsettled) {
            return refuse(format!(
                "A battle is being fought at {hex}. Finish it first, or use /battle end."
            ));
        }
        let heirs = if is_new {
            Vec::new()
        } else {
            self.carry_places(&map)
        };
        *self.war.map.edit() = Some(map);
        if is_new {
            self.war.sketches.retain(|_| false);
        }
        if is_new && self.war.backdrop.is_some() {
            *self.war.backdrop.edit() = None;
        }
        self.map_changed(is_new);
        self.edit_board(|editor| {
            for (hex, holder) in heirs {
                editor.set_holder(hex, holder);
            }
            editor.lift_sieges();
            editor.survey();
        });
        Ok(is_new)
    }

    /// Takes each place's history to wherever `map` has its name. A place that is to change its
    /// kind is built anew, so its hex and holder are returned.
    fn carry_places(&mut self, map: &Map) -> Vec<(Hex, Option<FactionId>)> {
        let places = &mut self.war.campaign.places;
        let moved = |(hex, old): (&Hex, &Holding)| {
            let new = map.place(&old.name)?;
            // Two places may differ only in their accents, and neither inherits from the other.
            let is_another = places
                .values()
                .any(|other| other.name == new.name && other.name != old.name);
            (new.hex != *hex && !is_another).then_some((*hex, new.hex))
        };
        let moves = places.iter().filter_map(moved).collect_vec();
        let lifted = moves
            .iter()
            .filter_map(|(from, to)| Some((*to, places.remove(from)?)))
            .collect_vec();
        for (to, place) in lifted {
            places.insert(
                to,
                Holding {
                    siege: None,
                    ..place
                },
            );
        }
        if let Victory::Hold(hexes) = &mut self.war.campaign.course.edit().victory {
            for hex in hexes {
                *hex = moves
                    .iter()
                    .find(|(from, _)| from == hex)
                    .map_or(*hex, |(_, to)| *to);
            }
        }
        let rebuilt = |place: &Place| {
            let old = self
                .war
                .campaign
                .places
                .get(&place.hex)
                .filter(|old| old.kind != place.kind)?;
            Some((place.hex, old.holder))
        };
        map.places().iter().filter_map(rebuilt).collect()
    }
}
