//! The name of a character's attack, among the other words around its numbers.

use itertools::Itertools;
use winnow::ascii::alpha1;
use winnow::combinator::preceded;
use winnow::prelude::*;
use winnow::token::take_while;

use super::ahead;
use super::labels::LABELS;
use super::values::{keyword, number};
use super::vocabulary::{ABILITIES, is_ability, is_among, is_weapon};

fn is_filler(word: &str) -> bool {
    is_among(word, &LABELS.attack_filler)
}

/// The name in what stands before an attack's dice. It is empty if there is none.
pub fn before_dice(lead: &str) -> String {
    let mut heading = (
        take_while(0.., [' ', '-']),
        keyword(&LABELS.attack_headings),
        ':',
    );
    let named = heading.parse_peek(lead).map_or(lead, |(rest, _)| rest);
    let runs = [named, lead]
        .into_iter()
        .flat_map(|text| text.split(|letter: char| letter.is_ascii_digit()));
    runs.map(name_in)
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}

/// The weapon of `1d8 (battle axe +1)` or `1d8 axe`, from what follows the dice.
pub fn after_dice(tail: &str) -> Option<String> {
    let tail = tail.trim();
    let name = ahead::bracketed(tail).map_or_else(|| before_dice(tail), str::to_owned);
    name.split(' ').any(is_weapon).then_some(name)
}

fn name_in(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphabetic() && !"'’-".contains(letter));
    let mut name: Vec<&str> = Vec::new();
    let mut follows_name = false;
    for word in words.filter(|word| word.contains(char::is_alphabetic)) {
        // `Sneak attack` is a name, and `Sword attack` is a sword.
        if !is_filler(word) || (follows_name && word.eq_ignore_ascii_case("attack")) {
            name.push(word);
        }
        follows_name = !is_filler(word) && !is_weapon(word);
    }
    // The last word of `Fireball Dex` says which save it allows.
    if name.len() > 1 {
        name.pop_if(|last| is_among(last, ABILITIES));
    }
    name.join(" ")
}

/// Where the name begins in `Ki 5 Quarterstaff +7`, whose first words are another matter.
pub fn start_in(lead: &str) -> usize {
    let outside = lead.split('(').next().unwrap_or_default();
    let starts = ahead::word_starts(outside)
        .tuple_windows()
        .filter_map(|(word, at)| {
            let is_counted = outside[word..].starts_with(char::is_alphabetic)
                && !is_filler(outside[word..at].trim());
            let mut next = preceded((number, ' '), alpha1);
            let (rest, name) = next.parse_peek(&outside[at..]).ok()?;
            let is_name = is_weapon(name) || name.starts_with(char::is_uppercase);
            (is_counted && is_name && !is_filler(name) && !is_ability(name))
                .then_some(outside.len() - rest.len() - name.len())
        });
    starts.last().unwrap_or(0)
}
