//! Messages as text for a terminal.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::message::{Embed, Message};
use super::world::World;
use tercio_bot::reply::INTRODUCTION;

/// The terminal's codes that turn a style on and off.
type PrintStyle = (u8, u8);
const BOLD: PrintStyle = (1, 22);
const FAINT: PrintStyle = (2, 22);
const ITALIC: PrintStyle = (3, 23);
const UNDERLINED: PrintStyle = (4, 24);
const STRUCK: PrintStyle = (9, 29);
const CYAN: PrintStyle = (36, 39);

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"```(?:[a-z]*\n)?(?<block>(?s:.+?))\n?```",
        r"`(?<code>[^`]+)`",
        r"\\(?<escaped>[[:punct:]])",
        r"<(?<sigil>@&|@|#)!?(?<id>[0-9]+)>",
        r"<t:(?<time>-?[0-9]+)(?::[A-Za-z])?>",
        r"<(?<command>/[-a-z ]+):[0-9]+>",
        r"\*\*(?<bold>(?:\\.|[^\\\n])+?)\*\*",
        r"\*(?<italic>(?:\\.|[^\\\n* ])(?:\\.|[^\\\n*])*)\*",
        r"__(?<underlined>(?:\\.|[^\\\n])+?)__",
        r"~~(?<struck>(?:\\.|[^\\\n])+?)~~",
        r"(?m:^)#{1,3} (?<heading>.+)",
        r"(?m:^)-# (?<small>.+)",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

pub struct Printer<'a> {
    pub world: &'a World,
    /// Whether to use the terminal's bold and colour.
    pub styled: bool,
}

impl Printer<'_> {
    pub fn message(&self, message: &Message) -> String {
        let viewer = message
            .viewer
            .map(|viewer| format!("only {} sees this", self.world.mention("@", viewer)));
        let pings = message.pings.iter().map(|name| format!("pings {name}"));
        let notes = viewer
            .into_iter()
            .chain(message.edited.then(|| "edited".to_owned()))
            .chain(pings)
            .join(", ");
        let mut lines = Vec::new();
        lines.extend((!notes.is_empty()).then(|| self.style(FAINT, &format!("({notes})"))));
        // The table knows every name, and needs no introductions.
        let content = message
            .content
            .lines()
            .filter(|line| !line.starts_with(INTRODUCTION))
            .join("\n");
        lines.extend(self.markdown(&content).lines().map(str::to_owned));
        lines.extend(message.embeds.iter().flat_map(|embed| self.embed(embed)));
        lines.extend(
            message
                .rows
                .iter()
                .map(|row| self.style(CYAN, &row.components.iter().join(" "))),
        );
        lines.extend(
            message
                .files
                .iter()
                .map(|file| format!("(file {})", printable(&file.name))),
        );
        lines
            .iter()
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect()
    }

    fn embed(&self, embed: &Embed) -> Vec<String> {
        let mut parts = vec![
            printable(embed.author()),
            self.style(BOLD, &self.markdown(&embed.title)),
            self.markdown(&embed.description),
        ];
        for field in &embed.fields {
            let (name, value) = (
                self.style(BOLD, &self.markdown(&field.name)),
                self.markdown(&field.value),
            );
            parts.push(if value.contains('\n') {
                format!("{name}\n  {}", value.replace('\n', "\n  "))
            } else {
                format!("{name}: {value}")
            });
        }
        parts.push(self.style(FAINT, &printable(embed.footer())));
        let lines = parts.iter().flat_map(|part| part.lines());
        let mut card = vec!["╭─".to_owned()];
        card.extend(
            lines
                .map(|line| format!("│ {line}"))
                .chain(["╰─".to_owned()]),
        );
        card
    }

    fn style(&self, (on, off): PrintStyle, text: &str) -> String {
        if self.styled && !text.is_empty() {
            format!("\x1b[{on}m{text}\x1b[{off}m")
        } else {
            text.to_owned()
        }
    }

    fn markdown(&self, text: &str) -> String {
        MARKUP
            .replace_all(&printable(text), |found: &Captures| self.markup(found))
            .into_owned()
    }

    fn markup(&self, found: &Captures) -> String {
        let part = |name| found.name(name).map(|part| part.as_str());
        let styles = [
            ("bold", BOLD),
            ("heading", BOLD),
            ("italic", ITALIC),
            ("small", FAINT),
            ("struck", STRUCK),
            ("underlined", UNDERLINED),
        ];
        match styles
            .into_iter()
            .find_map(|(name, style)| Some((part(name)?, style)))
        {
            // A dropped die must look dropped without a style too.
            Some((text, STRUCK)) if !self.styled => format!("~{}~", self.markdown(text)),
            Some((text, style)) => self.style(style, &self.markdown(text)),
            None => {
                let literal = ["block", "code", "escaped", "command"]
                    .into_iter()
                    .find_map(part);
                let mention = || {
                    Some(
                        self.world
                            .mention(part("sigil")?, part("id")?.parse().ok()?),
                    )
                };
                let time = || local_time(part("time")?.parse().ok()?);
                literal
                    .map(str::to_owned)
                    .or_else(mention)
                    .or_else(time)
                    .unwrap_or_else(|| found[0].to_owned())
            }
        }
    }
}

fn local_time(second: i64) -> Option<String> {
    let time = Timestamp::from_second(second)
        .ok()?
        .to_zoned_datetime(TimeZone::system());
    Some(time.strftime("%a %-d %b %Y %H:%M %Z").to_string())
}

/// Drops what would steer the terminal, and the zero-width spaces that keep Discord from pinging.
fn printable(text: &str) -> String {
    text.chars()
        .filter(|c| *c == '\n' || !(c.is_control() || *c == '\u{200b}'))
        .collect()
}
