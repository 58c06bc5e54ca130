//! Cards for the log and for undo.

use itertools::Itertools;

use crate::notices::notice;
use crate::taps::LogTap;
use crate::words::when;
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, mention};
use tercio::ids::Subject;
use tercio::text::counted;
use tercio::war::LogEntry;

fn byline(entry: &LogEntry) -> String {
    let who = entry.actor.map_or("the clock".to_owned(), mention);
    let undone = if entry.undone { " · **undone**" } else { "" };
    format!("{who} · <t:{}:R>{undone}", entry.at.as_second())
}

fn heading(entry: &LogEntry) -> String {
    match entry.title.as_str() {
        "" => format!("{}. Word for you", entry.number),
        title => format!("{}. {title}", entry.number),
    }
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
    let mut card = Card::new(Tone::Plain, "Log").line(when(entries.is_empty(), "Nothing to show."));
    let (mut used, mut count) = (0, 0);
    for entry in entries {
        let body = body(entry);
        used += entry.title.len() + body.len() + 100;
        if used > ROOM && count > 0 {
            break;
        }
        card = card.field(heading(entry), body);
        count += 1;
    }
    let (shown, rest) = entries.split_at(count);
    let older = rest
        .first()
        .and(shown.last())
        .map(|last| last.number)
        .or(older);
    let turn = |label, before| Button::new(label, LogTap::Page(subject, before));
    let newest = (!is_first).then(|| turn("Newest", None));
    let older = older.map(|before| turn("Older", Some(before)));
    let jump = |entry| Choice::new(heading(entry).replace('\\', ""), entry.number + 1);
    Reply::from(card)
        .menu(Menu::new(
            "Jump to",
            LogTap::Jump(subject),
            rest.iter().map(jump),
        ))
        .buttons(newest.into_iter().chain(older))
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
    let more = entries.len().saturating_sub(NAMED);
    let more = (more > 0).then(|| format!("and {more} before those"));
    let title = format!("{title} {}", counted(entries.len() as u32, "step", "steps"));
    // Only secret steps read alike.
    let runs = entries.iter().take(NAMED).map(line).dedup_with_count();
    let lines = runs.map(|(count, line)| match count {
        1 => line,
        _ => format!("{count} secret steps"),
    });
    Card::new(Tone::Plain, title).line(lines.chain(more).join("\n"))
}
