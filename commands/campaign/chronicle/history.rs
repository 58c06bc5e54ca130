//! The body of the chronicle, as Markdown: a chapter for each month, and a paragraph for each week.

use std::collections::HashMap;

use itertools::Itertools;

use crate::headline::Headline;
use crate::narration;
use crate::words::quote;
use tercio::bot::reply::escape;
use tercio::rules::WEEKS_PER_MONTH;
use tercio::rules::campaign::{ArmyEvent, Dispatch, PublicEvent};
use tercio::rules::map::Hex;
use tercio::rules::mass::Deed;
use tercio::text::listed;
use tercio::war::{Annal, Chronicle, Letter, Secret, View};

/// Within the 10 MiB that every server takes.
const MAX_BYTES: usize = 8 << 20;

pub fn within_file_limit(mut text: String) -> String {
    if text.len() > MAX_BYTES {
        text.truncate(text.floor_char_boundary(MAX_BYTES));
        text += "\n\nThe file has no room for the rest, which a GM's export holds.\n";
    }
    text
}

pub fn chapters(view: View, chronicle: &Chronicle) -> String {
    let letters = chronicle
        .letters
        .iter()
        .into_group_map_by(|letter| letter.week);
    let turns = chronicle
        .annals
        .keys()
        .chain(letters.keys())
        .copied()
        .sorted()
        .dedup();
    let (blank, mut sieges, mut text) = (Annal::default(), HashMap::new(), String::new());
    let annal = |turn: &u32| chronicle.annals.get(turn).unwrap_or(&blank);
    let month = |turn: &u32| match view.date(*turn) {
        Some(date) => date.month(),
        None => format!("Month {}", turn.saturating_sub(1) / WEEKS_PER_MONTH + 1),
    };
    for (month, turns) in &turns.chunk_by(month) {
        let turns = turns.collect_vec();
        let weeks = turns.iter().map(|turn| {
            let written = letters.get(turn).into_iter().flatten().copied();
            week(view, *turn, annal(turn), written, &mut sieges)
        });
        let body: String = weeks.collect();
        if !body.is_empty() {
            let headline = Headline::of(view, turns.iter().flat_map(|turn| &annal(turn).news));
            let title = headline.map(|headline| format!(": {}", escape(&headline.words)));
            text += &format!("\n## {month}{}\n{body}", title.unwrap_or_default());
        }
    }
    text
}

/// `sieges` holds the turn in which each running siege began.
fn week<'a>(
    view: View,
    turn: u32,
    annal: &Annal,
    letters: impl Iterator<Item = &'a Letter>,
    sieges: &mut HashMap<Hex, u32>,
) -> String {
    let (mut sentences, mut paragraphs) = (Vec::new(), Vec::new());
    for event in &annal.news {
        let since = match event {
            PublicEvent::News { words, .. } => {
                paragraphs.push(format!("The news went round:\n\n{}", quote(words)));
                continue;
            }
            PublicEvent::Besieged(place, _) => sieges.insert(place.0, turn),
            PublicEvent::SiegeLifted(place) | PublicEvent::Captured(place, ..) => {
                sieges.remove(&place.0)
            }
            _ => None,
        };
        let weeks = since.map(|since| turn - since + 1);
        sentences.push(escape(&narration::history::event(event, weeks)));
    }
    if !sentences.is_empty() {
        paragraphs.insert(0, sentences.join(" "));
    }
    paragraphs.extend(annal.secrets.iter().map(secret).chain(letters.map(letter)));
    if paragraphs.is_empty() {
        return String::new();
    }
    let date = view
        .date(turn)
        .map(|date| format!(", {date}"))
        .unwrap_or_default();
    format!("\n**Turn {turn}{date}.** {}\n", paragraphs.join("\n\n"))
}

fn secret(secret: &Secret) -> String {
    match secret {
        Secret::Word { to, words } => {
            format!(
                "Word reached {}:\n\n{}",
                escape(&to.to_string()),
                quote(words)
            )
        }
        Secret::Ruling {
            army,
            asked,
            answer,
        } => format!(
            "{} had this order:\n\n{}\n\nAnd this came of it:\n\n{}",
            escape(&army.1),
            quote(asked),
            quote(&outcome(answer))
        ),
        Secret::Pact(terms) => escape(&narration::history::pact(terms)),
        Secret::Deed {
            party,
            deed,
            against,
        } => {
            let did = match deed {
                Deed::Scout => "scouted the camp",
                Deed::Wreck => "wrecked the machines",
                Deed::Sleep => "ruined the sleep",
                Deed::Leader => "removed the leader",
            };
            escape(&format!(
                "{} {did} of {against}.",
                party.as_deref().unwrap_or("The characters")
            ))
        }
        Secret::Waded { character, battle } => {
            escape(&format!("{character} waded into the {battle}."))
        }
    }
}

/// `He takes the money (-200 gp)`
fn outcome(answer: &Dispatch) -> String {
    let ArmyEvent::Ruling(words) = &answer.event else {
        return narration::dispatch(answer);
    };
    match narration::adjustment(answer.change).as_str() {
        "" => words.clone(),
        change => format!("{words} ({change})"),
    }
}

fn letter(letter: &Letter) -> String {
    let mut lead = format!("{} wrote to {}", letter.from, letter.to);
    if !letter.interceptions.is_empty() {
        let readers = listed(letter.interceptions.iter().map(|read| &read.by));
        lead += &format!(", and {readers} read it on the way");
    }
    if letter.delivery.is_none() {
        lead += ", but the war ended before it arrived";
    }
    format!("{}:\n\n{}", escape(&lead), quote(&letter.words))
}

/// An appendix, which is empty until the war is over.
pub fn sealed_orders(chronicle: &Chronicle) -> String {
    let given = chronicle
        .annals
        .iter()
        .filter(|(_, annal)| !annal.orders.is_empty());
    let turns = given.map(|(turn, annal)| {
        let lines = annal.orders.iter().map(narration::sealed_order);
        format!(
            "\n### Turn {turn}\n\n{}",
            lines.map(|line| format!("- {}\n", escape(&line))).join("")
        )
    });
    match turns.collect::<String>() {
        none if none.is_empty() => none,
        turns => format!("\n## The sealed orders\n{turns}"),
    }
}
