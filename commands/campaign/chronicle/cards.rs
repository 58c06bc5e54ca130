//! The chronicle's card, which brings the history as a file and the replay as its picture.

use std::cmp::Reverse;

use itertools::Itertools;

use super::history;
use crate::headline::{Headline, date};
use crate::narration;
use crate::words::bold;
use tercio::app::Failure;
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::draw::map::replay::{self, ReplayFrame};
use tercio::draw::map::{Overlay, Scene};
use tercio::rules::campaign::PublicEvent;
use tercio::rules::map::Map;
use tercio::text::{counted, listed, thousands};
use tercio::war::{Chronicle, Result, View};

const REPLAY: &str = "replay.gif";
const TURNING_POINTS: usize = 5;
const FACTIONS_NAMED: usize = 8;

pub struct Story {
    card: Card,
    text: String,
    map: Option<Map>,
    frames: Vec<ReplayFrame>,
}

impl Story {
    pub fn new(view: View) -> Result<Self> {
        let chronicle = view.chronicle()?;
        let name = escape(view.settings().campaign.as_deref().unwrap_or_default());
        let title = format!("The chronicle of {name}");
        let (opening, outcome, standings) =
            (opening(view, &chronicle), outcome(view), standings(view));
        let ending = if view.has_turns() {
            "As it stands"
        } else {
            "The end"
        };
        let text = format!(
            "# {title}\n\n{opening}\n{}\n## {ending}\n\n{outcome}\n\n{standings}\n{}",
            history::chapters(view, &chronicle),
            history::sealed_orders(&chronicle),
        );
        let tone = if view.has_turns() {
            Tone::Plain
        } else {
            Tone::Triumph
        };
        let card = Card::new(tone, title)
            .line(format!("{opening} {outcome}"))
            .field("Turning points", turning_points(view, &chronicle))
            .field("Standing", standings);
        Ok(Self {
            card,
            text: history::within_file_limit(text),
            map: view.map().cloned(),
            frames: frames(view, &chronicle),
        })
    }

    pub fn reply(self) -> Result<Reply, Failure> {
        let Some((map, last)) = self.map.as_ref().zip(self.frames.last()) else {
            return Ok(Reply::from(self.card).file("chronicle.md", self.text));
        };
        let gif = replay::gif(map, &self.frames).map_err(anyhow::Error::from)?;
        let end = Scene::new(map, &last.overlay).alt_text();
        let alt_text =
            format!("An animated replay of the war, week by week. It ends on this. {end}");
        Ok(Reply::from(self.card.image(REPLAY))
            .file("chronicle.md", self.text)
            .picture(REPLAY, gif, alt_text))
    }
}

/// Each map, with the battles and the headline of the weeks since the one before.
fn frames(view: View, chronicle: &Chronicle) -> Vec<ReplayFrame> {
    let mut told = 0;
    let frame = |(weeks, overlay): &(u32, Overlay)| {
        let annals = chronicle.annals.range(told + 1..weeks.max(&told) + 1);
        let events = annals.flat_map(|(_, annal)| &annal.news);
        let fields = events.clone().filter_map(|event| match event {
            PublicEvent::Battle { at, .. } => *at,
            _ => None,
        });
        told = *weeks;
        let title = match weeks {
            0 => "The war begins".to_owned(),
            _ => format!("Turn {weeks} · {}", date(view, *weeks)),
        };
        ReplayFrame {
            overlay: Overlay {
                title,
                battles: fields.chain(overlay.battles.iter().copied()).collect(),
                ..overlay.clone()
            },
            caption: Headline::of(view, events)
                .map(|headline| headline.words)
                .unwrap_or_default(),
        }
    };
    chronicle.maps.iter().map(frame).collect()
}

/// Who fought, from when, and at what cost.
fn opening(view: View, chronicle: &Chronicle) -> String {
    let events = chronicle.annals.values().flat_map(|annal| &annal.news);
    let (mut battles, mut sieges, mut fallen) = (0u32, 0u32, 0i64);
    for event in events {
        match event {
            PublicEvent::Battle { losses, .. } => {
                battles += 1;
                fallen += losses.iter().flatten().copied().map(i64::from).sum::<i64>();
            }
            PublicEvent::Besieged(..) => sieges += 1,
            // The first release kept only the sentence.
            PublicEvent::Text(text) if text.contains(" beat ") || text.contains(" drew after ") => {
                battles += 1
            }
            PublicEvent::Text(text) if text.contains(" is besieged by ") => sieges += 1,
            _ => {}
        }
    }
    let factions = view.factions().map(|(_, name)| escape(name)).collect_vec();
    let began = view
        .date(1)
        .map(|date| format!(" on {date}"))
        .unwrap_or_default();
    let mut text = match factions.len() {
        0 => return "Nobody has taken the field.".to_owned(),
        1..=FACTIONS_NAMED => format!("{} took the field{began}.", listed(factions)),
        many => format!("{many} factions took the field{began}."),
    };
    let deeds = [(battles, "battle", "battles"), (sieges, "siege", "sieges")];
    let deeds = deeds.into_iter().filter(|(count, ..)| *count > 0);
    let deeds = listed(deeds.map(|(count, one, many)| counted(count, one, many)));
    if !deeds.is_empty() {
        text += &format!(
            " Their war {} {deeds}",
            if view.has_turns() { "has seen" } else { "saw" }
        );
        text += &match fallen {
            0 => ".".to_owned(),
            _ => format!(", with {} soldiers lost in battle.", thousands(fallen)),
        };
    }
    text
}

/// The greatest headlines, in their order.
fn turning_points(view: View, chronicle: &Chronicle) -> String {
    let annals = chronicle.annals.iter();
    let headlines =
        annals.filter_map(|(turn, annal)| Some((turn, Headline::of(view, &annal.news)?)));
    let greatest = headlines
        .sorted_by_key(|(_, headline)| Reverse(headline.weight))
        .take(TURNING_POINTS);
    greatest
        .sorted_by_key(|(turn, _)| *turn)
        .map(|(turn, headline)| format!("Turn {turn}: {}", escape(&headline.words)))
        .join("\n")
}

fn outcome(view: View) -> String {
    let weeks = counted(view.turn() - 1, "week", "weeks");
    let Some(conclusion) = view.conclusion() else {
        return format!(
            "The war has lasted {weeks} so far. Its secrets, orders and positions are left out until it ends."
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
    let reason = escape(&narration::history::war_end(&conclusion.reason));
    format!("After {weeks} the war ended {result}. {reason}")
        .trim_end()
        .to_owned()
}

/// Each faction's places, and once the fog has lifted, its armies.
fn standings(view: View) -> String {
    let held = view
        .factions()
        .map(|(id, name)| (view.board().places_held(id), id, name));
    let mut lines =
        held.sorted_by_key(|(places, ..)| Reverse(*places))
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
