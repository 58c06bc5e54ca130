//! The name of a campaign's battle. It is stored as text, since players type it and its thread bears it.

use crate::War;
use tercio_rules::campaign::{Board, Clash, ClashKind, PublicEvent};

impl War {
    /// `Battle of Breda`, or `Second Battle of Breda` where the war has had one.
    pub(super) fn name_battle(&self, clash: &Clash) -> String {
        let name = plain_name(self.board(), clash);
        // A sentence from version 1 goes on after the battle's name with a colon.
        let begins = |text: &str| {
            let rest = text.strip_prefix(name.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
        };
        let is_namesake = |text: &&str| {
            begins(text) || text.split_once(' ').is_some_and(|(_, rest)| begins(rest))
        };
        let told = self
            .annals
            .values()
            .flat_map(|annal| annal.news.iter().chain(&annal.late_news))
            .filter_map(|event| match event {
                PublicEvent::Battle { battle, .. } => Some(battle.1.as_str()),
                PublicEvent::Text(text) => Some(text),
                _ => None,
            });
        let open = self.battles.values().map(|battle| battle.name.as_str());
        match told.chain(open).filter(is_namesake).count() {
            0 => name,
            earlier => format!("{} {name}", ordinal(earlier + 1)),
        }
    }
}

/// `Battle of Breda`. The name is public, so it mentions no army.
fn plain_name(board: Board, clash: &Clash) -> String {
    let place = board.place(clash.at).map(|place| &place.name);
    let nearby = || {
        clash
            .at
            .neighbours()
            .find_map(|hex| board.place(hex))
            .filter(|_| board.map.is_some())
    };
    match (clash.kind, place) {
        (ClashKind::Assault, Some(name)) => format!("Storm of {name}"),
        (ClashKind::Sally | ClashKind::Breakout, Some(name)) => format!("Sally from {name}"),
        (_, Some(name)) => format!("Battle of {name}"),
        (_, None) => match nearby() {
            Some(place) => format!("Battle at {}, near {}", clash.at, place.name),
            None => format!("Battle {}", board.location(clash.at).whereabouts()),
        },
    }
}

/// `Second` to `Tenth`, and then `11th`.
fn ordinal(number: usize) -> String {
    const WORDS: [&str; 10] = [
        "First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth",
        "Tenth",
    ];
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    WORDS
        .get(number - 1)
        .map_or_else(|| format!("{number}{suffix}"), |word| (*word).to_owned())
}
