//! The war's story as a Markdown file, with maps of how it went.

use itertools::Itertools;

use crate::app::Failure;
use crate::bot::reply::{Card, Reply, Tone, escape};
use crate::commands::narration;
use crate::commands::words::bold;
use crate::draw::map::{Overlay, Scene};
use crate::rules::map::Map;
use crate::text::{counted, listed};
use crate::war::{Annal, Chronicle, Result, View};

const LAST_MAP: &str = "map-now.png";
/// Maps of more hexes than this take long to draw and to load, so there are fewer of them.
const LARGE_MAP: usize = 900;

pub struct Story {
    card: Card,
    text: String,
    map: Option<Map>,
    /// Each with the name of its file.
    pictures: Vec<(String, Overlay)>,
}

impl Story {
    pub fn new(view: View) -> Result<Self> {
        let Chronicle { annals, sketches } = view.chronicle()?;
        let name = escape(view.settings().campaign.as_deref().unwrap_or_default());
        let sketches = spread(sketches, view.map());
        let (outcome, standings) = (outcome(view), standings(view));

        let mut text = format!("# The chronicle of {name}\n\n{outcome}\n\n{standings}\n");
        let turns = annals
            .keys()
            .copied()
            .merge(sketches.iter().map(|(turn, _)| *turn));
        for turn in turns.dedup() {
            text += &format!("\n## Turn {turn}\n");
            if sketches.iter().any(|(sketched, _)| *sketched == turn) {
                text += &format!("\n![The map as turn {turn} began]({})\n", file_name(turn));
            }
            if let Some(Annal { news, orders, .. }) = annals.get(&turn) {
                text += &passage("", news.iter().map(narration::public_event));
                text += &passage(
                    "The sealed orders were:\n\n",
                    orders.iter().map(narration::sealed_order),
                );
            }
        }
        let mut pictures = sketches
            .into_iter()
            .map(|(turn, sketch)| (file_name(turn), sketch))
            .collect_vec();
        let tone = if view.has_turns() {
            Tone::Plain
        } else {
            Tone::Triumph
        };
        let mut card = Card::new(tone, format!("The chronicle of {name}"))
            .line(outcome)
            .field("Standing", standings);
        if view.map().is_some() {
            text += &format!("\n## As it stands\n\n![The map now]({LAST_MAP})\n");
            pictures.push((LAST_MAP.to_owned(), view.overlay()));
            card = card.image(LAST_MAP);
        }
        Ok(Self {
            card,
            text,
            map: view.map().cloned(),
            pictures,
        })
    }

    pub fn reply(self) -> Result<Reply, Failure> {
        let mut reply = Reply::from(self.card).file("chronicle.md", self.text);
        for (map, (name, overlay)) in self.map.iter().cartesian_product(&self.pictures) {
            let scene = Scene::new(map, overlay);
            let png = scene.png().map_err(anyhow::Error::from)?;
            reply = reply.picture(name, png, scene.alt_text());
        }
        Ok(reply)
    }
}

fn file_name(turn: u32) -> String {
    format!("map-turn-{turn}.png")
}

/// As many sketches as are worth sending, from the first on at even steps.
fn spread(sketches: Vec<(u32, Overlay)>, map: Option<&Map>) -> Vec<(u32, Overlay)> {
    let most = if map.is_some_and(|map| map.hexes().count() > LARGE_MAP) {
        2
    } else {
        5
    };
    let step = sketches.len().div_ceil(most).max(1);
    sketches.into_iter().step_by(step).collect()
}

fn passage(lead: &str, lines: impl Iterator<Item = String>) -> String {
    let list = lines.map(|line| format!("- {}\n", escape(&line))).join("");
    if list.is_empty() {
        list
    } else {
        format!("\n{lead}{list}")
    }
}

fn outcome(view: View) -> String {
    let weeks = counted(view.turn() - 1, "week", "weeks");
    let Some(conclusion) = view.conclusion() else {
        return format!(
            "The war has lasted {weeks} so far. Orders and positions are left out until it ends."
        );
    };
    let winners = conclusion
        .winners
        .iter()
        .map(|faction| bold(view.board().faction_name(*faction)));
    let result = match conclusion.winners.len() {
        0 => "with no victor".to_owned(),
        _ => format!("in victory for {}", listed(winners)),
    };
    format!(
        "After {weeks} the war ended {result}. {}",
        escape(&narration::war_end(&conclusion.reason))
    )
}

/// Each faction's places, and once the fog has lifted, its armies.
fn standings(view: View) -> String {
    let held = view
        .factions()
        .map(|(id, name)| (view.board().places_held(id), id, name));
    let mut lines = held
        .sorted_by_key(|(places, ..)| std::cmp::Reverse(*places))
        .map(|(places, id, name)| {
            let armies = view
                .stations()
                .filter(|station| station.faction == id && !view.has_turns());
            let armies = armies
                .map(|station| escape(&station.army.name))
                .collect_vec();
            let in_the_field = if armies.is_empty() {
                String::new()
            } else {
                format!("; {}", listed(armies))
            };
            format!(
                "- {}: {}{in_the_field}",
                bold(name),
                counted(places as u32, "place", "places")
            )
        });
    lines.join("\n")
}
