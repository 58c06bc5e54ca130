//! The answer to a card's Dice button: what the log has kept of that step.

use itertools::Itertools;

use crate::taps::BattleTap;
use crate::words::Page;
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::ids::BattleId;
use tercio::war::{LogEntry, View};

/// In bytes. A card's text holds 4,096 characters.
const PAGE: usize = 3_800;

pub fn page(view: View, battle: BattleId, entry: &LogEntry, wanted: Option<usize>) -> Reply {
    let whole = format!("{}\n{}", entry.title, entry.text);
    // The entry of a turn holds all of its battles. Users' text never begins a line with a heading.
    let mut chapters = whole.split("\n### ").collect_vec();
    if let Some((_, name)) = view.battle_names().find(|(id, _)| *id == battle) {
        let name = escape(name);
        let is_own = |chapter: &&str| {
            let title = chapter.lines().next().unwrap_or_default();
            title == name || title.split_once(": ").is_some_and(|(_, rest)| rest == name)
        };
        if chapters.iter().any(is_own) {
            chapters.retain(is_own);
        }
    }
    let text = format!("### {}", chapters.join("\n### "));
    let pages = paginate(&text.lines().map(spaced).join("\n"));
    let page = Page::of(wanted.unwrap_or(0), 1, pages.len());
    let card = Card::new(Tone::Plain, "Every die")
        .line(if entry.undone {
            "**This was undone.**"
        } else {
            ""
        })
        .line(&pages[page.number])
        .footer(page.footer());
    let turn =
        |(label, number)| Button::new(label, BattleTap::Dice(battle, entry.number, Some(number)));
    Reply {
        replaces: wanted.is_some(),
        ..Reply::from(card).buttons(page.turns().map(turn)).private()
    }
}

/// The log keeps a field's name as a line in bold, which reads better with a gap above it.
fn spaced(line: &str) -> String {
    let inner = line
        .strip_prefix("**")
        .and_then(|line| line.strip_suffix("**"));
    match inner {
        Some(name) if !name.contains("**") => format!("\n{line}"),
        _ => line.to_owned(),
    }
}

/// Breaks between lines, and within one only if it is longer than a page.
fn paginate(text: &str) -> Vec<String> {
    let mut pages = vec![String::new()];
    for line in text.split_inclusive('\n') {
        let pieces = if line.len() > PAGE {
            line.split_inclusive(", ").collect()
        } else {
            vec![line]
        };
        for piece in pieces {
            match pages
                .last_mut()
                .filter(|page| page.len() + piece.len() <= PAGE)
            {
                Some(page) => *page += piece,
                None => pages.push(piece.to_owned()),
            }
        }
    }
    pages
}
