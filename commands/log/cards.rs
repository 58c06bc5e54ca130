//! Cards for the log and for undo.

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Choice, Menu, Reply, Tone};
use crate::commands::notices::notice;
use crate::commands::taps::LogTap;
use crate::commands::words::player;
use crate::ids::Subject;
use crate::text::counted;
use crate::war::LogEntry;

fn byline(entry: &LogEntry) -> String {
    let who = entry
        .actor
        .map_or_else(|| "the clock".to_owned(), |user| player(Some(user)));
    format!(
        "{who} · <t:{}:R>{}",
        entry.at.as_second(),
        if entry.undone { " · **undone**" } else { "" }
    )
}

fn heading(entry: &LogEntry) -> String {
    let title = if entry.title.is_empty() {
        "Word for you"
    } else {
        &entry.title
    };
    format!("{}. {title}", entry.number)
}

fn body(entry: &LogEntry) -> String {
    [byline(entry), entry.text.clone()]
        .into_iter()
        .chain(entry.notices.iter().map(notice))
        .filter(|line| !line.is_empty())
        .join("\n")
}

/// As many whole entries as fit on a card, newest first, and always one.
pub fn page(
    entries: &[LogEntry],
    subject: Option<Subject>,
    older: Option<u64>,
    is_first: bool,
) -> Reply {
    const ROOM: usize = 5_000;
    let mut used = 0;
    let fits = |entry: &&LogEntry| {
        used += entry.title.len() + body(entry).len() + 100;
        used <= ROOM
    };
    let shown = &entries[..entries
        .iter()
        .take_while(fits)
        .count()
        .max(1)
        .min(entries.len())];
    let card = Card::new(Tone::Plain, "Log").line(if shown.is_empty() {
        "Nothing to show."
    } else {
        ""
    });
    let card = shown
        .iter()
        .fold(card, |card, entry| card.field(heading(entry), body(entry)));
    let older = if shown.len() < entries.len() {
        shown.last().map(|entry| entry.number)
    } else {
        older
    };
    let turn = |label, before| Button::new(label, LogTap::Page(subject, before));
    let buttons = (!is_first)
        .then(|| turn("Newest", None))
        .into_iter()
        .chain(older.map(|before| turn("Older", Some(before))));
    let jump = entries
        .iter()
        .skip(shown.len())
        .map(|entry| Choice::new(heading(entry).replace('\\', ""), entry.number + 1));
    Reply::from(card)
        .menu(Menu::new("Jump to", LogTap::Jump(subject), jump))
        .buttons(buttons)
        .private()
}

/// With `in_public`, a secret step is counted but not named.
pub fn steps(title: &str, entries: &[LogEntry], in_public: bool) -> Card {
    const NAMED: usize = 15;
    let line = |entry: &LogEntry| {
        if entry.secret && in_public {
            "A secret step".to_owned()
        } else {
            format!("`{}` {} · {}", entry.number, entry.title, byline(entry))
        }
    };
    let more = entries
        .len()
        .checked_sub(NAMED)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} before those"));
    let title = format!("{title} {}", counted(entries.len() as u32, "step", "steps"));
    Card::new(Tone::Plain, title).line(entries.iter().take(NAMED).map(line).chain(more).join("\n"))
}
