//! What a stat line holds that plays no part, in the words that it was typed in.

use std::ops::Range;

const FILLER: [&str; 10] = [
    "each", "apiece", "all", "with", "and", "or", "of", "a", "an", "the",
];

/// What a piece of text that gave no stat is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Not worth a mention on its own.
    Filler,
    /// Words, which beside an attack only name its weapon.
    Words,
    Unused,
}

impl Weight {
    pub fn of_word(word: &str) -> Self {
        let is_filler = |filler: &&str| filler.eq_ignore_ascii_case(word.trim_end_matches('.'));
        if word.contains(char::is_alphabetic) && !FILLER.iter().any(is_filler) {
            Self::Words
        } else {
            Self::Filler
        }
    }
}

/// The stretches of one clause that lie between the stats that were used.
#[derive(Default)]
pub struct Clause {
    stretches: Vec<(Range<usize>, Weight)>,
    /// The last stretch is still growing.
    open: bool,
    pub has_words: bool,
    pub has_attack: bool,
    /// The clause's latest item is damage.
    pub has_damage: bool,
}

impl Clause {
    pub fn pass_over(&mut self, place: Range<usize>, weight: Weight) {
        match self.stretches.last_mut().filter(|_| self.open) {
            Some((stretch, most)) => (stretch.end, *most) = (place.end, weight.max(*most)),
            None => self.stretches.push((place, weight)),
        }
        self.open = true;
    }

    pub fn end_stretch(&mut self) {
        self.open = false;
    }

    pub fn stretch_start(&self) -> Option<usize> {
        let (stretch, _) = self.stretches.last().filter(|_| self.open)?;
        Some(stretch.start)
    }

    pub fn quotes(self, line: &str) -> impl Iterator<Item = String> {
        self.stretches
            .into_iter()
            .filter_map(move |(place, weight)| {
                let text = line[place].trim_end_matches([' ', '.']);
                let is_weapon = self.has_attack && !text.starts_with("with ");
                let matters = weight == Weight::Unused || (weight == Weight::Words && !is_weapon);
                matters.then(|| balanced(text))
            })
    }
}

/// Closes the brackets that `text` opens, and drops those that it only closes.
pub fn balanced(text: &str) -> String {
    let mut owed = Vec::new();
    let mut kept: String = text
        .chars()
        .filter(|letter| {
            match letter {
                '(' => owed.push(')'),
                '[' => owed.push(']'),
                ')' | ']' => return owed.pop().is_some(),
                _ => {}
            }
            true
        })
        .collect();
    kept.extend(owed.into_iter().rev());
    kept
}
