//! The phrases that cards share.

use itertools::Itertools;

use tercio::bot::reply::{escape, mention};
use tercio::dice::Rolled;
use tercio::ids::UserId;
use tercio::rules::book::Rulebook;
use tercio::rules::field::{Ground, Side};
use tercio::rules::scaled;
use tercio::text::{counted, thousands};

/// A name that a user chose, in bold.
pub fn bold(name: &str) -> String {
    format!("**{}**", escape(name))
}

/// A user's text as a block quote.
pub fn quote(text: &str) -> String {
    escape(text)
        .lines()
        .map(|line| format!("> {line}"))
        .join("\n")
}

/// `text` where it applies, and otherwise nothing, which a card leaves out.
pub fn when(applies: bool, text: impl Into<String>) -> String {
    if applies { text.into() } else { String::new() }
}

/// Short facts in a row, without those that are empty.
pub fn facts(facts: impl IntoIterator<Item = String>) -> String {
    facts
        .into_iter()
        .filter(|fact| !fact.is_empty())
        .join(" · ")
}

pub fn player(player: Option<UserId>) -> String {
    player.map_or_else(|| "no player".to_owned(), mention)
}

/// A battalion with the place that `/orders assign` knows it by, unless its name says as much.
pub fn battalion(place: usize, name: &str) -> String {
    if name == format!("Battalion {place}") {
        name.to_owned()
    } else {
        format!("`{place}` {}", escape(name))
    }
}

/// `▰▰▰▰▰▰▰▱▱▱`, empty only at 0 and full only at the maximum.
pub fn bar(value: u32, max: u32) -> String {
    const CELLS: u32 = 10;
    let full = scaled(CELLS, value, max).min(CELLS - u32::from(value < max));
    "▰".repeat(full as usize) + &"▱".repeat((CELLS - full) as usize)
}

/// `21/30 ▰▰▰▰▰▰▰▱▱▱`
pub fn health(value: u32, max: u32) -> String {
    format!("{value}/{max} {}", bar(value, max))
}

/// d6 from the highest down with the hits in bold, or a tally by face when there are many.
pub fn d6_faces(faces: &[u32], target: u32) -> String {
    const IN_FULL: usize = 18;
    let show = |wanted: &dyn Fn(u32) -> bool| {
        let mut text = String::new();
        for face in (1..=6).rev().filter(|face| wanted(*face)) {
            let count = faces.iter().filter(|rolled| **rolled == face).count();
            if count > 0 && faces.len() > IN_FULL {
                text += &format!("{face}×{count} ");
            } else {
                text += &format!("{face} ").repeat(count);
            }
        }
        text.pop();
        text
    };
    match (show(&|face| face >= target), show(&|face| face < target)) {
        (hits, misses) if hits.is_empty() => misses,
        (hits, misses) if misses.is_empty() => ["**", &hits, "**"].concat(),
        (hits, misses) => ["**", &hits, "** ", &misses].concat(),
    }
}

/// `7 (3, 4)`, or only `3` where one die tells it all.
pub fn rolled(roll: &Rolled) -> String {
    let total = tercio::text::thousands(roll.total);
    match roll.faces[..] {
        [] => total,
        [only] if i64::from(only) == roll.total => total,
        _ => format!("{total} ({})", roll.faces.iter().join(", ")),
    }
}

/// The part of a long list that one card shows.
pub struct Page {
    /// From 0.
    pub number: usize,
    pub last: usize,
    size: usize,
}

impl Page {
    pub fn of(wanted: usize, size: usize, items: usize) -> Self {
        let last = items.saturating_sub(1) / size;
        Self {
            number: wanted.min(last),
            last,
            size,
        }
    }

    pub fn slice<T>(&self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.skip(self.number * self.size).take(self.size)
    }

    pub fn footer(&self) -> String {
        let page = format!("Page {} of {}", self.number + 1, self.last + 1);
        when(self.last > 0, page)
    }

    /// The labels and pages of its Previous and Next buttons.
    pub fn turns(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let previous = self.number.checked_sub(1).map(|page| ("Previous", page));
        previous
            .into_iter()
            .chain((self.number < self.last).then_some(("Next", self.number + 1)))
    }
}

pub fn gp(amount: u32) -> String {
    format!("{} gp", thousands(amount))
}

/// The first few of many lines.
pub fn some(lines: impl Iterator<Item = String>, most: usize) -> String {
    let mut lines = lines.collect_vec();
    if let Some(more) = lines.len().checked_sub(most).filter(|more| *more > 1) {
        lines.truncate(most);
        lines.push(format!("and {more} more"));
    }
    lines.join("\n")
}

/// What the ground does, or nothing for a field that favours nobody.
pub fn ground(rules: &Rulebook, ground: &Ground) -> String {
    let Some((kind, (side, stance))) = ground.seen_as().zip(ground.favours(rules)) else {
        return String::new();
    };
    let side = ["attacker", "defender"][side.index()];
    let defender = Side::Defender.index();
    let dice = match ground.walls[defender] + ground.earthworks[defender] {
        0 => String::new(),
        dice => format!(" Up to {dice} dice off the attacker's Shock."),
    };
    format!("Ground: {kind}.{dice} If both sides {stance}, the {side} has the better stance.")
}

/// How long an army's food lasts, in whole weeks.
pub fn weeks_of_food(weeks: u32) -> String {
    match weeks {
        0 => "under a week".to_owned(),
        weeks => counted(weeks, "week", "weeks"),
    }
}
