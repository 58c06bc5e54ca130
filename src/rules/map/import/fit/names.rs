//! Names from a file, made fit for a map and different from each other.

use std::collections::HashSet;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::map::text::{check_name, is_separator};
use crate::map::{Hex, MAX_NAME};
use tercio_text::{clip, is_invisible, name_key};

const NUMERALS: [&str; 10] = [
    "", " II", " III", " IV", " V", " VI", " VII", " VIII", " IX", " X",
];

#[derive(Default)]
pub struct NameList {
    keys: HashSet<String>,
}

impl NameList {
    /// The free name that is nearest to `wanted`, which is then taken. `None` if nothing is left of it.
    pub fn take(&mut self, wanted: &str) -> Option<String> {
        let letters = wanted.chars().take(200).nfc().filter(|c| !is_invisible(*c));
        let letters: String = letters
            .map(|c| {
                if c.is_control() || is_separator(c) || c == '#' {
                    ' '
                } else {
                    c
                }
            })
            .collect();
        let unlike_hex = |word: &str| match word.parse::<Hex>() {
            Ok(_) => format!("({word})"),
            Err(_) => word.to_owned(),
        };
        let plain = unlike_hex(&letters.split_whitespace().map(unlike_hex).join(" "));
        if plain.is_empty() {
            return None;
        }
        let names = NUMERALS
            .iter()
            .map(|numeral| clip(&plain, MAX_NAME - numeral.len()) + numeral);
        names
            .filter_map(|name| check_name(&name).ok())
            .find(|name| self.keys.insert(name_key(name)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.keys.contains(&name_key(name))
    }
}
