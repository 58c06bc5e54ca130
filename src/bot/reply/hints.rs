//! Turns the commands that a reply names into mentions, which a player can tap.
//!
//! A card names a command as inline code. Users' text cannot, as [`super::escape`] has escaped its
//! backticks. A refusal is a plain sentence, and names a command bare.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};
use serenity::all::CommandId;

use super::Reply;
use super::fit::{CONTENT, FIELD, TEXT, TOTAL, length};
use crate::call::Command;
use tercio_war::{PieceKind, Refusal, View};

/// The id of each command that can be run, by its full name, such as `army create`.
type Ids = HashMap<String, CommandId>;

static IDS: OnceLock<Ids> = OnceLock::new();

// In each pattern, the forms without a name are text to be stepped over.
static IN_CARD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\\.|```.*?```|`/(?<hint>[^`]+)`|`[^`]+`").expect("the pattern is valid")
});
/// A refusal repeats what was typed in quotes, in code, or as its first word.
static IN_REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"(?s)\\.|```.*?```|`[^`]+`|"[^"]*"|Did you mean [^?]*"#;
    Regex::new(&format!("{skipped}| /(?<hint>[a-z]+(?: [a-z]+)?)")).expect("the pattern is valid")
});

/// Keeps the war's names in a refusal from being read as hints, with a zero-width space.
pub fn shield_names(Refusal(mut words): Refusal, view: View) -> Refusal {
    if words.contains('/') {
        let names = (view.pieces(PieceKind::ALL).map(|piece| piece.name))
            .chain(view.battle_names().map(|(_, name)| name))
            .chain(view.faction_names())
            .chain(view.board().places().map(|place| place.name));
        for name in names.filter(|name| name.starts_with('/') || name.contains(" /")) {
            words = words.replace(name, &name.replace('/', "\u{200B}/"));
        }
    }
    Refusal(words)
}

/// Takes the ids that Discord gave the top-level commands. A subcommand has its parent's.
pub fn learn(commands: &[Command], registered: &HashMap<String, CommandId>) {
    let mut ids = Ids::new();
    for command in commands {
        let Some(&id) = registered.get(&*command.name) else {
            continue;
        };
        if command.subcommands.is_empty() {
            ids.insert(command.name.to_string(), id);
        }
        for sub in &command.subcommands {
            ids.insert(format!("{} {}", command.name, sub.name), id);
        }
    }
    IDS.get_or_init(|| ids);
}

impl Reply {
    /// For a reply that already fits. A text that its mentions would make too long stays as it is.
    pub(super) fn mention_commands(&mut self) {
        if let Some(ids) = IDS.get() {
            self.mention_with(ids);
        }
    }

    fn mention_with(&mut self, ids: &Ids) {
        if self.private && self.cards.is_empty() {
            rewrite(&mut self.content, CONTENT, |text| in_refusal(text, ids));
        }
        let link = |text: &str| in_card(text, ids);
        rewrite(&mut self.content, CONTENT, link);
        let mut room = TOTAL.saturating_sub(self.cards.iter().map(|card| card.length()).sum());
        for card in &mut self.cards {
            // Discord draws no mention in a title, a field's name or a footer.
            let values = card
                .fields
                .iter_mut()
                .map(|field| (&mut field.value, FIELD));
            for (text, limit) in [(&mut card.text, TEXT)].into_iter().chain(values) {
                let most = length(text) + room;
                rewrite(text, limit.min(most), link);
                room = most - length(text);
            }
        }
    }
}

fn rewrite(text: &mut String, limit: usize, link: impl Fn(&str) -> String) {
    if text.contains('/') {
        let linked = link(text);
        if length(&linked) <= limit {
            *text = linked;
        }
    }
}

/// A mention cannot carry options, so they follow it as code.
fn in_card(text: &str, ids: &Ids) -> String {
    let linked = IN_CARD.replace_all(text, |found: &Captures| match mention(found, ids) {
        Some((mention, "")) => mention,
        Some((mention, options)) => format!("{mention} `{}`", options.trim_start()),
        None => found[0].to_owned(),
    });
    linked.into_owned()
}

fn in_refusal(text: &str, ids: &Ids) -> String {
    let linked = IN_REFUSAL.replace_all(text, |found: &Captures| match mention(found, ids) {
        Some((mention, rest)) => format!(" {mention}{rest}"),
        None => found[0].to_owned(),
    });
    linked.into_owned()
}

/// The mention of the command with which a hint begins, and the rest of the hint.
fn mention<'a>(found: &Captures<'a>, ids: &Ids) -> Option<(String, &'a str)> {
    let hint = found.name("hint")?.as_str();
    let word_ends = hint.match_indices(' ').map(|(at, _)| at);
    word_ends.chain([hint.len()]).take(2).find_map(|end| {
        let (name, rest) = hint.split_at(end);
        Some((format!("</{name}:{}>", ids.get(name)?), rest))
    })
}

#[cfg(test)]
mod tests {
    use super::super::{Card, Tone, escape};
    use super::*;

    fn linked(reply: impl Into<Reply>) -> Reply {
        let ids = [("army create", 11), ("undo", 22)];
        let mut reply = reply.into();
        reply.mention_with(&ids.map(|(name, id)| (name.to_owned(), id.into())).into());
        reply
    }

    fn card(text: &str) -> Card {
        Card::new(Tone::Plain, "`/undo`")
            .line(text)
            .footer("`/undo`")
    }

    #[test]
    fn a_hint_becomes_a_mention_where_discord_draws_one() {
        let hints = "`/army create name:Danes`, `/undo`";
        let mentions = "</army create:11> `name:Danes`, </undo:22>";
        assert_eq!(
            linked(card(hints).field("`/undo`", hints)).cards,
            [card(mentions).field("`/undo`", mentions)]
        );
        assert_eq!(
            linked(Reply::refusal("Use /undo again, or /army create.")).content,
            "Use </undo:22> again, or </army create:11>."
        );
    }

    #[test]
    fn other_text_stays_as_it_is() {
        let typed = escape("`/undo` /undo </undo:22> \\");
        for text in [
            &*typed,
            "```\n`/undo`\n```",
            "`/army`, `/undone`, `1`/undo`2`",
        ] {
            assert_eq!(linked(card(text)).cards, [card(text)]);
        }
        let refusal = Reply::refusal("/undo knows no \"a /undo\", 1/undo or /undone.");
        assert_eq!(linked(refusal.clone()), refusal);
        let misread = Reply {
            content: "Expected dice.\n```\n1 + /undo\n```".to_owned(),
            ..refusal
        };
        assert_eq!(linked(misread.clone()), misread);
    }

    #[test]
    fn no_mention_breaks_a_limit() {
        let hint = |length: usize| "x".repeat(length - 7) + "`/undo`";
        let full_field = card("").field("F", hint(FIELD));
        assert_eq!(linked(full_field.clone()).cards, [full_field]);
        // There is room for the three more characters of one mention, and not of two.
        let cards = linked(Reply::from(card(&hint(2984))).card(card(&hint(2984)))).cards;
        assert!(cards[0].text.ends_with("</undo:22>") && cards[1].text.ends_with("`/undo`"));
    }
}
