//! The characters that a user has saved, who follow them to any server.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::macros::Personal;
use crate::refusal::paragraphs;
use crate::{Refusal, Result, name, refuse};
use tercio_rules::mass::{Armour, MAX_ATTACKS, NamedAttack, StatLine};
use tercio_text::{clip, lowered, pick, suggestion};

const MAX_CHARACTERS: usize = 25;
/// As much as a form holds.
pub const MAX_STAT_BLOCK: usize = 4_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedCharacter {
    pub name: String,
    /// As typed, since each war reads armour class in its own way.
    pub stats: String,
    /// The one who joins the user's next fight.
    pub is_next: bool,
}

/// A saved character, as read for one war.
#[derive(Debug, Clone, PartialEq)]
pub struct CharacterSheet {
    pub name: String,
    pub line: StatLine,
    /// Those of the stats, and then the user's saved rolls that can serve.
    pub attacks: Vec<NamedAttack>,
}

impl Personal {
    pub fn sheet(&self, saved: &SavedCharacter, armour: Armour) -> Result<CharacterSheet> {
        let (mut line, own) = StatLine::read_character(&saved.stats, armour)?;
        if own.len() > MAX_ATTACKS {
            return refuse(format!(
                "A character has at most {MAX_ATTACKS} attacks, not {}.",
                own.len()
            ));
        }
        let rolls = self.macros.values();
        let rolls = rolls.filter_map(|saved| NamedAttack::saved(&saved.name, &saved.dice));
        // A saved roll that the stats name is sure of a place.
        let is_named =
            |attack: &NamedAttack| lowered(&saved.stats).contains(&lowered(&attack.name));
        let rolls = rolls.filter(|roll| {
            own.iter()
                .all(|one| lowered(&one.name) != lowered(&roll.name))
        });
        let rolls = rolls
            .sorted_by_key(|attack| !is_named(attack))
            .collect_vec();
        line.remarks.left_out.retain(|text| {
            lowered(text) != lowered(&saved.name) && {
                rolls
                    .iter()
                    .all(|roll| lowered(&roll.name) != lowered(text))
            }
        });
        Ok(CharacterSheet {
            name: saved.name.clone(),
            line,
            attacks: own.into_iter().chain(rolls).take(MAX_ATTACKS).collect(),
        })
    }

    /// Saves a character in the place of any of that name, and makes them the next to join.
    pub fn save_character(
        &mut self,
        called: &str,
        stats: &str,
        armour: Armour,
    ) -> Result<CharacterSheet> {
        let saved = SavedCharacter {
            name: name("character's name", called)?,
            stats: paragraphs("stat block", stats, MAX_STAT_BLOCK)?.unwrap_or_default(),
            is_next: true,
        };
        let (sheet, key) = (self.sheet(&saved, armour)?, lowered(&saved.name));
        if self.characters.get(&key).is_none() && self.characters.len() >= MAX_CHARACTERS {
            return refuse(format!(
                "{MAX_CHARACTERS} characters is the limit. Make room with /character delete."
            ));
        }
        self.characters.insert(key, saved);
        self.play_next(&sheet.name)?;
        Ok(sheet)
    }

    pub fn character(&self, typed: &str) -> Result<&SavedCharacter> {
        let known = self
            .characters
            .values()
            .map(|saved| (saved, saved.name.as_str()));
        pick(typed, known.clone())?.ok_or_else(|| {
            let hint = suggestion(typed, known.map(|(_, name)| name));
            Refusal(format!(
                "You have no character called \"{}\".{hint}",
                clip(typed, 60)
            ))
        })
    }

    pub fn next_character(&self) -> Option<&SavedCharacter> {
        self.characters.values().max_by_key(|saved| saved.is_next)
    }

    pub fn play_next(&mut self, typed: &str) -> Result<()> {
        let chosen = self.character(typed)?.name.clone();
        let changing = self
            .characters
            .iter()
            .filter(|(_, one)| one.is_next != (one.name == chosen));
        for key in changing.map(|(key, _)| key.clone()).collect_vec() {
            if let Some(saved) = self.characters.get_mut(&key) {
                saved.is_next = !saved.is_next;
            }
        }
        Ok(())
    }

    pub fn delete_character(&mut self, typed: &str) -> Result<SavedCharacter> {
        let saved = self.character(typed)?.clone();
        self.characters.remove(&lowered(&saved.name));
        Ok(saved)
    }
}
