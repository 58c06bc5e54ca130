//! The preview of a map from another tool: what it holds, what was changed, and how to apply it.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::taps::MapTap;
use crate::words::{bold, facts, when};
use tercio::bot::reply::{Button, Card, ControlId, MapSize, MapSketch, Reply, Tone, escape};
use tercio::rules::map::import::{FittedMap, MapTool, Omissions, Repairs, Survey};
use tercio::rules::map::{HexGround, Map};
use tercio::text::{counted, listed, thousands};
use tercio::war::{MapExtras, MapProposal, View};

/// A line of the card names this many, and the attached file has all.
const NAMES_SHOWN: usize = 3;
/// In hexes. Crossing a wider map takes an army over two months.
const WIDE: u8 = 36;

/// How a file was read.
pub struct Reading {
    tool: MapTool,
    pub is_turned: bool,
    grid: Option<(usize, usize)>,
    omitted: Omissions,
    repairs: Repairs,
    realms: Vec<String>,
}

impl Reading {
    pub fn new(survey: Survey, fitted: &FittedMap) -> Self {
        Self {
            tool: survey.tool,
            is_turned: survey.is_turned,
            grid: survey.grid,
            omitted: survey.omitted,
            repairs: fitted.repairs.clone(),
            realms: fitted
                .realms
                .iter()
                .map(|realm| realm.name.clone())
                .collect(),
        }
    }

    /// What was done to the map as a whole.
    fn changes(&self, map: &Map) -> Vec<String> {
        let Self {
            repairs, omitted, ..
        } = self;
        let with =
            |has: fn(HexGround) -> bool| map.hexes().filter(|hex| has(map.ground(*hex))).count();
        let thinned = |what: &str, before: usize, after: usize| {
            when(
                after < before,
                format!("{what} thinned from {before} hexes to {after}."),
            )
        };
        let original = self.grid.map_or(String::new(), |(columns, rows)| {
            format!(" from {columns} x {rows} hexes")
        });
        let lines = [
            when(
                !repairs.centres.is_empty(),
                format!("Cropped around {}.", escape(&listed(&repairs.centres))),
            ),
            when(repairs.is_shrunk, format!("Shrunk{original} to fit.")),
            when(
                self.is_turned,
                "Turned a quarter, as its hexes have pointed tops. North is now to the right.",
            ),
            when(
                repairs.blanks > 0,
                format!(
                    "{} now water.",
                    count(repairs.blanks, "blank hex is", "blank hexes are")
                ),
            ),
            thinned("Roads", repairs.road_hexes, with(|ground| ground.road)),
            thinned("Rivers", repairs.river_hexes, with(|ground| ground.river)),
            when(
                repairs.false_bridges > 0,
                format!(
                    "Roads moved off the rivers in {}, where they only ran alongside.",
                    count(repairs.false_bridges, "hex", "hexes")
                ),
            ),
            when(
                omitted.secrets > 0,
                format!(
                    "Kept from the players: {} hidden or GM only.",
                    count(omitted.secrets, "thing marked", "things marked")
                ),
            ),
            when(
                omitted.on_other_levels > 0,
                format!(
                    "{} on the file's other levels left out.",
                    count(omitted.on_other_levels, "thing", "things")
                ),
            ),
            when(
                omitted.cells_lost,
                "**Its forests, rivers and borders could not be read.** The generator's Full JSON export has them.",
            ),
        ];
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// What was done to single places and the like, each under a heading.
    fn lists(&self, view: View, proposal: &MapProposal) -> Vec<(&'static str, Vec<String>)> {
        let Self {
            repairs, omitted, ..
        } = self;
        let renamed = repairs
            .renamed
            .iter()
            .map(|(old, new)| format!("{old} to {new}"));
        let is_left_out = |name: &&String| {
            !proposal
                .factions
                .iter()
                .any(|faction| faction.name == **name)
        };
        let is_staged = view.has_turns() && (proposal.is_new || proposal.turns_played == 0);
        let no_room = self
            .realms
            .iter()
            .filter(|name| is_staged && is_left_out(name));
        let unnamed = |name: &String| {
            if name.is_empty() {
                "an unnamed place".to_owned()
            } else {
                name.clone()
            }
        };
        let lists = [
            ("Hidden places and names", omitted.secret_names.clone()),
            ("Renamed", renamed.collect()),
            ("Given names", repairs.named.clone()),
            ("Moved out of the water", repairs.moved_ashore.clone()),
            ("Given land to stand on", repairs.islands.clone()),
            ("Moved out of a shared hex", repairs.moved_aside.clone()),
            (
                "Lesser places left out",
                repairs.left_out.iter().map(unnamed).collect(),
            ),
            ("States beyond the 20 factions", no_room.cloned().collect()),
            (
                "Words and signs not known",
                omitted.unknown_words.iter().cloned().collect(),
            ),
            ("Columns not read", omitted.unread_columns.clone()),
        ];
        lists
            .into_iter()
            .filter(|(_, names): &(_, Vec<_>)| !names.is_empty())
            .collect()
    }
}

fn count(count: usize, one: &str, many: &str) -> String {
    counted(count as i64, one, many)
}

/// `a, b, c and 5 more`
fn first_few(names: &[String]) -> String {
    let more = names.len().saturating_sub(NAMES_SHOWN);
    let shown = names.iter().take(NAMES_SHOWN).map(|name| escape(name));
    listed(shown.chain((more > 0).then(|| format!("{} more", thousands(more as i64)))))
}

fn armies(proposal: &MapProposal) -> usize {
    proposal
        .factions
        .iter()
        .map(|faction| faction.armies.len())
        .sum()
}

pub fn card(view: View, proposal: &MapProposal, reading: &Reading) -> Reply {
    let map = &proposal.map;
    let terrains = map.hexes().map(|hex| map.terrain(hex)).counts().into_iter();
    let terrains = terrains.sorted_by_key(|(terrain, hexes)| (Reverse(*hexes), *terrain));
    let lists = reading.lists(view, proposal);
    let listed_changes = lists
        .iter()
        .map(|(heading, names)| format!("{heading}: {}.", first_few(names)));
    let changes = reading.changes(map).into_iter().chain(listed_changes);
    let is_costly = proposal.is_new && proposal.turns_played > 0;
    let is_wide = map.width().max(map.height()) > WIDE;
    let card = Card::new(Tone::Plain, format!("Apply this {} map?", reading.tool))
        .line(format!(
            "{} x {} hexes with {}.",
            map.width(),
            map.height(),
            count(map.places().len(), "place", "places")
        ))
        .line(when(
            proposal.backdrop.picture.is_some(),
            super::line_up::SEEN_BY_ALL,
        ))
        .line(when(
            is_costly,
            format!(
                "**It would move every army and forget who holds what, after {}.**",
                counted(proposal.turns_played, "turn", "turns")
            ),
        ))
        .line(when(
            !proposal.is_new,
            "It is this war's map, changed. Armies stay, and places keep their history.",
        ))
        .line(when(
            (reading.repairs.is_shrunk || is_wide) && reading.repairs.centres.is_empty(),
            format!(
                "{}For a closer map, attach it again and name a place or a state in `around`.",
                when(
                    is_wide,
                    "An army marches 3 to 6 hexes a week, so the sides may take months to meet. "
                )
            ),
        ))
        .field(
            "Ground",
            facts(
                terrains.map(|(terrain, hexes)| {
                    format!("{} {}", thousands(hexes as i64), terrain.name())
                }),
            ),
        )
        .field("Factions", factions(view, proposal, reading))
        .field(
            "Changed",
            changes.map(|line| format!("- {line}")).join("\n"),
        );

    let choices = [
        (armies(proposal) > 0, "Apply with armies", MapExtras::Armies),
        (
            !proposal.factions.is_empty() && !proposal.are_halves,
            "Apply with factions",
            MapExtras::Factions,
        ),
        (
            true,
            if proposal.factions.is_empty() {
                "Apply"
            } else {
                "Apply map only"
            },
            MapExtras::Nothing,
        ),
    ];
    let choices = choices
        .into_iter()
        .filter(|(is_offered, ..)| *is_offered)
        .enumerate();
    let buttons = choices.map(|(place, (_, label, extras))| {
        let tap = MapTap::Adopt(proposal.id, extras);
        match place {
            _ if is_costly => Button::danger(label, tap),
            0 => Button::primary(label, tap),
            _ => Button::new(label, tap),
        }
    });
    let reply = Reply::from(card)
        .map_sketch(MapSketch {
            map: map.clone(),
            overlay: proposal.overlay(view),
            zoom: None,
            size: MapSize::Full,
        })
        .buttons(buttons.chain([Button::new("Cancel", ControlId::new(&"Cancel"))]))
        .private();
    if lists.iter().all(|(_, names)| names.len() <= NAMES_SHOWN) {
        return reply;
    }
    let in_full = lists
        .iter()
        .map(|(heading, names)| format!("{heading}:\n{}\n", names.join("\n")));
    reply.file("changes.txt", { in_full }.join("\n"))
}

fn factions(view: View, proposal: &MapProposal, reading: &Reading) -> String {
    let names = proposal
        .factions
        .iter()
        .map(|faction| faction.name.clone())
        .collect_vec();
    let armies = count(armies(proposal), "army", "armies");
    if names.is_empty() {
        let has_states = !reading.realms.is_empty() && !view.has_turns();
        when(
            has_states,
            "To make its states factions, use `/campaign start` before you attach it.",
        )
    } else if proposal.are_halves {
        let held: usize = proposal.factions.iter().map(|side| side.places.len()).sum();
        let holdings = match proposal.map.places().len() {
            0 => "There is no place to fight for yet. Found some with `/map edit`.".to_owned(),
            1 => String::new(),
            all if all == held => "Each holds half of the places.".to_owned(),

            all => format!(
                "Of its {all} places, {} nobody's.",
                count(all - held, "is", "are")
            ),
        };
        format!(
            "The file has none. With armies, {} share {armies} for players to claim. {holdings}",
            first_few(&names)
        )
    } else {
        let offer = when(
            self::armies(proposal) > 0,
            format!(" They can bring {armies} for players to claim."),
        );
        format!("{}, with their towns.{offer}", first_few(&names))
    }
}

/// What the channel is told. Where the armies stand is their factions' secret.
pub fn adopted(proposal: &MapProposal) -> String {
    let factions = listed(proposal.factions.iter().map(|faction| bold(&faction.name)));
    let lines = [
        when(factions.is_empty(), "From a file."),
        when(!factions.is_empty(), format!("Its factions: {factions}.")),
        when(
            armies(proposal) > 0,
            format!(
                "Players can claim one of {}.",
                count(armies(proposal), "army", "armies")
            ),
        ),
    ];
    lines.iter().filter(|line| !line.is_empty()).join("\n")
}
