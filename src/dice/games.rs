//! The games' own rolls, from `data/dice.toml`: what each stands for, and its words for the outcome.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::error::DiceProblem;
use super::formula::Formula;
use super::roll::{Face, RollOutcome};
use super::tree::{Condition, Expr};

/// The numbers of a spelling, by name.
pub(super) type ShorthandNumbers = BTreeMap<&'static str, i64>;

/// Each field is explained in the data file.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Shorthand {
    pub game: Option<String>,
    pub spellings: Vec<String>,
    pub defaults: BTreeMap<String, i64>,
    rolls: Vec<String>,
    pub counts_hits: bool,
    pub bonus: Option<FaceBonus>,
    outcomes: Vec<(String, String)>,
    notes: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FaceBonus {
    Pairs,
    Extra,
    Cancel,
}

impl FaceBonus {
    pub fn of(self, ones: i64, tops: i64) -> i64 {
        match self {
            Self::Pairs => tops / 2 * 2,
            Self::Extra => (tops - 1).max(0),
            Self::Cancel => ones.min(tops),
        }
    }
}

impl Shorthand {
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct ShorthandFile {
            shorthand: Vec<Shorthand>,
        }
        static FILE: LazyLock<ShorthandFile> = LazyLock::new(|| {
            toml::from_str(include_str!("../../data/dice.toml")).expect("a test reads this file")
        });
        &FILE.shorthand
    }

    /// The notation of each reading.
    pub fn readings(&self, numbers: &ShorthandNumbers) -> Result<Vec<String>, DiceProblem> {
        let reading = |roll: &String| match filled(roll, numbers) {
            None => Err(DiceProblem::TooLarge),
            Some(text) if text.trim_start_matches('(').starts_with('-') => {
                Err(DiceProblem::NotInGame)
            }
            Some(text) => Ok(text),
        };
        self.rolls.iter().map(reading).collect()
    }
}

/// `template` with its numbers put in, and each `[[sum]]` worked out.
fn filled(template: &str, numbers: &ShorthandNumbers) -> Option<String> {
    let mut text = template.to_owned();
    for (name, &number) in numbers {
        let figure = match number {
            0.. => number.to_string(),
            _ => format!("({number})"),
        };
        text = text.replace(&format!("<{name}>"), &figure);
    }
    while let Some((before, rest)) = text.split_once("[[") {
        let (sum, after) = rest.split_once("]]")?;
        text = format!("{before}{}{after}", worked_out(sum)?);
    }
    Some(text)
}

fn worked_out(sum: &str) -> Option<i64> {
    sum.parse::<Formula>().ok().map(|formula| formula.min())
}

/// `None` for a condition that cannot be read.
fn holds(condition: &str, numbers: &ShorthandNumbers) -> Option<bool> {
    let mut all = true;
    let condition = filled(condition, numbers)?;
    for part in condition.split(" and ").filter(|part| !part.is_empty()) {
        let (left, right) = part.split_once(" >= ")?;
        all &= worked_out(left)? >= worked_out(right)?;
    }
    Some(all)
}

/// A game's roll, as a part of a sum.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct GameRoll {
    pub shorthand: &'static Shorthand,
    pub spelled: String,
    pub numbers: ShorthandNumbers,
    pub sum: Expr,
    /// The top face of its dice.
    pub top: i64,
}

impl GameRoll {
    /// How many dice first showed a 1, and the top face. A die that another has added is not counted.
    fn ones_and_tops(&self, faces: &[Face]) -> (i64, i64) {
        let (mut ones, mut tops, mut is_added) = (0, 0, false);
        for face in faces {
            if !is_added {
                ones += i64::from(face.natural == 1);
                tops += i64::from(i64::from(face.natural) == self.top);
            }
            is_added = face.exploded;
        }
        (ones, tops)
    }

    /// What the game adds to the sum of its `faces`.
    pub fn bonus(&self, faces: &[Face]) -> i64 {
        self.shorthand.bonus.map_or(0, |bonus| {
            let (ones, tops) = self.ones_and_tops(faces);
            bonus.of(ones, tops)
        })
    }

    /// The game's words for a roll that it opens.
    pub fn outcome(&self, outcome: &RollOutcome, test: Option<Condition>) -> String {
        let mut terms = 0;
        self.sum.each_term(&mut |_| terms += 1);
        let until = |term: u16| outcome.faces.partition_point(|face| face.term < term);
        let (ones, tops) = self.ones_and_tops(&outcome.faces[..until(terms)]);
        let (last_ones, last_tops) =
            self.ones_and_tops(&outcome.faces[until(terms - 1)..until(terms)]);
        let mut numbers = self.numbers.clone();
        numbers.extend([
            ("total", outcome.total),
            ("ones", ones),
            ("tops", tops),
            ("last_ones", last_ones),
            ("last_tops", last_tops),
        ]);
        if let Some(Condition::AtLeast(target)) = test {
            numbers.insert("target", target);
        }
        let applies = |(condition, _): &&(String, String)| holds(condition, &numbers) == Some(true);
        let first = self.shorthand.outcomes.iter().find(applies);
        let notes = self.shorthand.notes.iter().filter(applies);
        let said = first.into_iter().chain(notes);
        said.filter_map(|(_, words)| filled(words, &numbers))
            .filter(|words| !words.is_empty())
            .join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RollRequest;

    #[test]
    fn every_entry_gives_rolls_and_conditions_that_can_be_read() {
        let names = "dice sides chance again difficulty hunger stress hit double wrath needed skill \
                     bonus penalty stat number target total ones tops last_ones last_tops";
        let numbers: ShorthandNumbers = names.split(' ').map(|name| (name, 8)).collect();
        for shorthand in Shorthand::all() {
            for reading in shorthand.readings(&numbers).unwrap() {
                assert!(RollRequest::from_notation(&reading).is_ok(), "{reading}");
            }
            for (condition, words) in shorthand.outcomes.iter().chain(&shorthand.notes) {
                assert!(holds(condition, &numbers).is_some(), "{condition}");
                assert!(!filled(words, &numbers).unwrap().contains('<'), "{words}");
            }
        }
    }
}
