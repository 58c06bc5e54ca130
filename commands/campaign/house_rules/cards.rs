//! A war's rules as a file, and what new ones change.

use itertools::Itertools;

use crate::words::bold;
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::rules::book::RuleDifference;
use tercio::war::View;

pub fn hand_out(view: View) -> Reply {
    let card = Card::new(Tone::Plain, "This war's rules").line(
        "To make house rules, edit this file in any text editor and attach it to `/campaign rules \
         file:`. They apply to this war alone.",
    );
    Reply::from(card)
        .file("rules.toml", view.rules_text())
        .private()
}

fn change(difference: &RuleDifference) -> String {
    let RuleDifference {
        value, old, new, ..
    } = difference;
    let what = escape(value);
    match (value.as_str(), old, new) {
        ("", None, Some(new)) if difference.is_event => format!("**new**. {}", escape(new)),
        ("", None, _) => "**new**".to_owned(),
        ("", _, None) => "**removed**".to_owned(),
        ("name", _, Some(new)) => format!("now {}", bold(new)),
        ("aliases", _, None) => "no other name".to_owned(),
        ("aliases", _, Some(new)) => format!("also called {}", escape(new)),
        (_, Some(old), Some(new)) => format!("{what} {} → {}", escape(old), bold(new)),
        (_, None, Some(new)) => format!("{what} {}", bold(new)),
        (_, _, None) => format!("{what} **removed**"),
    }
}

/// A line for each entry or part of the rules.
pub fn listing(title: &str, differences: &[RuleDifference]) -> Card {
    let line = |some: &[RuleDifference]| {
        let changes = some
            .iter()
            .sorted_by_key(|one| (one.value == "aliases", one.value != "name"));
        format!(
            "- {}: {}",
            escape(&some[0].subject),
            changes.map(change).join("; ")
        )
    };
    let lines = differences.chunk_by(|a, b| a.subject == b.subject);
    let removes = differences
        .iter()
        .any(|one| one.value.is_empty() && one.new.is_none() && !one.is_event);
    Card::new(Tone::Plain, title)
        .field("Changes", lines.map(line).join("\n"))
        .footer(if removes {
            "Armies keep any removed unit or asset that they have."
        } else {
            ""
        })
}
