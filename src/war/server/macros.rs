//! Saved rolls, of one user or of a server.

use serde::{Deserialize, Serialize};

use crate::refusal::line;
use crate::{Refusal, Result, SavedCharacter, refuse};
use tercio_dice::{DiceProblem, RollRequest, extend};
use tercio_store::table::{Keeping, Listed, Table, Tables};
use tercio_text::{clip, equal, fold, lowered, suggestion};

pub const MAX_MACROS: usize = 100;
const MAX_MACRO_NAME: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Macro {
    pub name: String,
    pub dice: String,
}

/// By name in lower case.
pub type Macros = Table<Macro, String>;

/// What a user keeps across servers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Personal {
    pub macros: Macros,
    /// By name in lower case.
    pub characters: Table<SavedCharacter, String>,
}

impl Tables for Personal {
    fn tables(&mut self) -> Vec<Listed<'_>> {
        let Self { macros, characters } = self;
        vec![
            ("macro", Keeping::Aside, macros),
            ("character", Keeping::Aside, characters),
        ]
    }
}

impl Macro {
    /// `dice` must already have been read as a roll.
    pub fn new(name: &str, dice: &str) -> Result<Self> {
        let name = line("macro's name", name, MAX_MACRO_NAME)?;
        // Notation is tried first, so that a plain roll never waits for the store.
        if RollRequest::from_notation(&name).is_ok() {
            return refuse(format!(
                "\"{name}\" is itself a roll. Choose a name such as fireball."
            ));
        }
        // Words that change the roll are kept as notation, so that it is never asked about.
        let dice = match dice.parse::<RollRequest>() {
            Ok(request) if RollRequest::from_saved(dice).is_err() => request.to_string(),
            _ => dice.to_owned(),
        };
        if let Err(error) = RollRequest::from_saved(&dice) {
            return refuse(error.to_string());
        }
        Ok(Self { name, dice })
    }

    /// What follows its name, if `typed` opens with that: `+2` for `Fireball +2`.
    pub fn called_by<'a>(&self, typed: &'a str) -> Option<&'a str> {
        let name = fold(&self.name);
        let breaks = typed.match_indices(|letter: char| !letter.is_alphanumeric());
        let ends = breaks.map(|(at, _)| at).chain([typed.len()]);
        // Folding never makes a name longer than a few bytes for each character.
        let mut ends = ends.take_while(|end| *end <= 8 * MAX_MACRO_NAME);
        let end = ends.find(|end| fold(&typed[..*end]) == name)?;
        Some(typed[end..].trim())
    }

    /// How the macro is offered to someone who is typing.
    pub fn offered(&self) -> String {
        format!("{}: {}", self.name, self.dice)
    }

    /// The notation to roll when `extra` follows the name. Discord sends the whole of
    /// [`Self::offered`] once its line is edited, so `extra` may repeat the dice, or alter them.
    pub fn extended(
        &self,
        extra: &str,
    ) -> std::result::Result<String, (String, tercio_dice::Error)> {
        let Some(shown) = extra.strip_prefix(':').map(str::trim_start) else {
            return extend(&self.dice, extra);
        };
        let added = match shown.split_once('…') {
            Some((opening, added)) if self.dice.starts_with(opening) => Some(added),
            _ => shown.strip_prefix(&self.dice),
        };
        if let Some(added) = added.filter(|added| !added.starts_with(char::is_alphanumeric)) {
            return extend(&self.dice, added.trim());
        }
        match shown.parse::<RollRequest>() {
            Err(error) if error.problem() == DiceProblem::NoDice => extend(&self.dice, extra),
            _ => Ok(shown.to_owned()),
        }
    }
}

/// Gives back the macro of that name that it replaces.
pub fn save_macro(macros: &mut Macros, saved: Macro) -> Result<Option<Macro>> {
    let old = delete_macro(macros, &saved.name);
    if old.is_none() && macros.len() >= MAX_MACROS {
        return refuse(format!(
            "{MAX_MACROS} macros is the limit. Make room with /macro delete."
        ));
    }
    macros.insert(lowered(&saved.name), saved);
    Ok(old)
}

pub fn delete_macro(macros: &mut Macros, name: &str) -> Option<Macro> {
    let names = macros.iter().map(|(key, saved)| (key, saved.name.as_str()));
    let key = equal(name, names)?.clone();
    macros.remove(&key)
}

pub fn no_such_macro(name: &str, known: &[Macro]) -> Refusal {
    let hint = suggestion(name, known.iter().map(|saved| saved.name.as_str()));
    Refusal(format!(
        "There is no macro called \"{}\" here.{hint}",
        clip(name, 60)
    ))
}
