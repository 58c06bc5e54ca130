//! Matching names as people type them.

use deunicode::deunicode_char;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{clip, listed};

/// Lower case, with single spaces and the straight apostrophe that phones replace. Accents stay.
pub fn lowered(text: &str) -> String {
    let words = text.split_whitespace().join(" ");
    words.to_lowercase().replace('’', "'")
}

/// [`lowered`], and without accents. It is for reading words: compare names with [`same`].
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return lowered(text);
    }
    let mut plain = String::new();
    for letter in text.replace(['‘', '´', 'ʼ'], "'").nfkd() {
        match letter {
            '\u{300}'..='\u{36F}' if plain.ends_with(takes_accents) => {}
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' => {}
            '‐' | '−' => plain.push('-'),
            'À'..='ɏ' | 'ə' | 'ẞ' if letter.is_alphabetic() => {
                plain.push_str(deunicode_char(letter).unwrap_or_default());
            }
            _ => plain.push(letter),
        }
    }
    lowered(&plain).replace('ς', "σ").nfc().collect()
}

/// Latin and Greek letters, and the е of ё. Elsewhere a mark makes another letter, as in й and ガ.
fn takes_accents(letter: char) -> bool {
    letter.is_ascii_alphabetic() || matches!(letter, 'Α'..='ω' | 'Е' | 'е')
}

/// What two equal names have in common: all but letter case, accents and spaces.
pub fn name_key(name: &str) -> String {
    fold(name).replace(' ', "")
}

/// Whether two names have one [`name_key`].
pub fn same(a: &str, b: &str) -> bool {
    // Every name of a war is tried at each command, and the first byte that differs rules out most.
    let differs = |(a, b): (u8, u8)| a.is_ascii_graphic() && b.is_ascii_graphic();
    let mut pairs = a.bytes().zip(b.bytes());
    let first_difference = pairs.find(|(a, b)| !a.eq_ignore_ascii_case(b));
    !first_difference.is_some_and(differs) && name_key(a) == name_key(b)
}

/// What was typed fits several names equally well.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize, thiserror::Error)]
#[error("\"{typed}\" fits {fitting}. Type the one that you mean.")]
pub struct Ambiguous {
    typed: String,
    fitting: String,
}

impl Ambiguous {
    fn new(typed: &str, names: &[&str]) -> Self {
        const SHOWN: usize = 10;
        let shown = names.iter().take(SHOWN).map(|name| name.to_string());
        let more = (names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN));
        Self {
            typed: clip(typed.trim(), 60),
            fitting: listed(shown.chain(more)),
        }
    }
}

/// The thing that has the [`same`] name, and of several, the one that is spelled most like `name`.
pub fn equal<'a, T>(name: &str, things: impl IntoIterator<Item = (T, &'a str)>) -> Option<T> {
    let mut alike = Vec::new();
    for (thing, known) in things {
        if known == name {
            return Some(thing);
        }
        if same(known, name) {
            alike.push((thing, lowered(known) != lowered(name)));
        }
    }
    let closest = alike.into_iter().min_by_key(|(_, differs)| *differs);
    closest.map(|(thing, _)| thing)
}

/// The thing that someone means by `typed`: its name, or a beginning that fits it alone. A thing
/// may be listed under several names, and of things that share a name the first is taken.
///
/// The error lists names, so `things` must hold only what the person who typed may know.
pub fn pick<'a, T: PartialEq>(
    typed: &str,
    things: impl IntoIterator<Item = (T, &'a str)>,
) -> Result<Option<T>, Ambiguous> {
    let mut things = things.into_iter().collect_vec();
    if let Some(exact) = things.iter().position(|(_, name)| *name == typed.trim()) {
        return Ok(Some(things.swap_remove(exact).0));
    }
    let sought = Sought::new(typed);
    let fitting = (things.into_iter()).filter_map(|(thing, name)| {
        let fit = sought.fit(name).filter(|fit| *fit <= Fit::Beginning)?;
        Some((fit, thing, name))
    });
    let mut best = fitting.min_set_by_key(|(fit, ..)| *fit);
    best = best.into_iter().unique_by(|(.., name)| *name).collect();
    if best.iter().map(|(_, thing, _)| thing).all_equal() {
        return Ok(best.pop().map(|(_, thing, _)| thing));
    }
    let names = best.iter().map(|(.., name)| *name).collect_vec();
    Err(Ambiguous::new(typed, &names))
}

/// The names that hold what was typed, the best fit first.
pub fn completions<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if typed.trim().is_empty() {
        return names.into_iter().collect();
    }
    let sought = Sought::new(typed);
    let fitting = (names.into_iter()).filter_map(|name| Some((sought.fit(name)?, name)));
    let sorted = fitting.sorted_by_key(|(fit, _)| *fit);
    sorted.map(|(_, name)| name).collect()
}

/// How well a name fits what was typed, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WithAccents,
    Same,
    /// The same but for punctuation, or "The" in front.
    Bare,
    Beginning,
    Part,
}

struct Sought {
    lowered: String,
    key: String,
    bare: [String; 2],
}

impl Sought {
    fn new(typed: &str) -> Self {
        Self {
            lowered: lowered(typed),
            key: name_key(typed),
            bare: bare(&fold(typed)),
        }
    }

    fn fit(&self, name: &str) -> Option<Fit> {
        let folded = fold(name);
        let key = folded.replace(' ', "");
        if key == self.key {
            let has_accents = lowered(name) == self.lowered;
            return Some(if has_accents {
                Fit::WithAccents
            } else {
                Fit::Same
            });
        }
        let ([typed, typed_short], [whole, short]) = (&self.bare, bare(&folded));
        if typed.is_empty() {
            return (!self.key.is_empty() && key.contains(&self.key)).then_some(Fit::Part);
        }
        if *typed_short == short {
            Some(Fit::Bare)
        } else if begins(&whole, typed) || begins(&short, typed_short) {
            Some(Fit::Beginning)
        } else {
            whole.contains(typed).then_some(Fit::Part)
        }
    }
}

/// A folded name without spaces and punctuation: whole, and without "the" in front.
fn bare(folded: &str) -> [String; 2] {
    let is_gap = |letter: char| letter.is_ascii_punctuation() || " –—“”".contains(letter);
    let short = folded.strip_prefix("the ").unwrap_or(folded);
    [folded, short].map(|name| name.replace(is_gap, ""))
}

/// Half of a number is no beginning: whoever types "Guard 1" does not mean Guard 12.
fn begins(name: &str, beginning: &str) -> bool {
    let splits_number =
        |rest: &str| beginning.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
    let rest = name.strip_prefix(beginning);
    !beginning.is_empty() && rest.is_some_and(|rest| !splits_number(rest))
}

/// The candidate that `typed` was most likely meant to be: a near spelling of it, or of some of its
/// words. A wild guess would mislead, so there may be none.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE: f64 = 0.6;
    let typed = fold(&clip(typed, 100));
    let score = |candidate: &str| {
        let candidate = fold(candidate);
        let best_word = |word| {
            let likenesses = words(&candidate).map(|known| likeness(word, known));
            likenesses.fold(0.0, f64::max)
        };
        let by_words = words(&typed).map(best_word).reduce(f64::min).unwrap_or(0.0);
        let whole = likeness(&typed, &candidate);
        // "Army of" alone makes two names fairly alike, so several words must be nearer as a whole.
        let is_phrase = words(&typed).count() > 1 && words(&candidate).count() > 1;
        (
            by_words.max(if is_phrase { whole * whole } else { whole }),
            whole,
        )
    };
    let scored = candidates.into_iter().map(|name| (score(name), name));
    let close = scored.filter(|((score, _), _)| *score >= CLOSE);
    let best = close.min_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    best.map(|(_, name)| name)
}

fn words(folded: &str) -> impl Iterator<Item = &str> {
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !["", "the", "of"].contains(word))
}

/// From 0 to 1. What holds all that was typed counts as nearly the same.
fn likeness(typed: &str, known: &str) -> f64 {
    let alike = strsim::normalized_damerau_levenshtein(typed, known);
    if known.contains(typed) {
        alike.max(0.9)
    } else {
        alike
    }
}

/// " Did you mean X?" for the [`nearest`] candidate, or nothing.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, candidates).map_or_else(String::new, |name| format!(" Did you mean {name}?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked<'a>(typed: &str, names: &[&'a str]) -> Result<Option<&'a str>, String> {
        pick(typed, names.iter().map(|name| (*name, *name))).map_err(|error| error.to_string())
    }

    #[test]
    fn case_accents_and_spaces_make_no_other_name() {
        for (typed, name) in [
            ("King’s  OWN ", "king's own"),
            ("RedGuard", "Red Guard"),
            ("lutzen", "Lützen"),
            ("Lu\u{308}tzen", "LÜTZEN"),
            ("GIESSEN", "Gießen"),
            ("Lodz", "Łódź"),
            ("aero", "Ærø"),
            ("istanbul", "İstanbul"),
            ("Thorshofn", "Þórshöfn"),
            ("Da Nang", "Đà Nẵng"),
            ("ΑΡΓΟΣ", "Άργος"),
            ("орел", "Орёл"),
            ("Ｇｕａｒｄ", "Guard"),
        ] {
            assert!(same(typed, name), "{typed}");
            assert_eq!(name_key(typed), name_key(name));
        }
        for (one, other) in [
            ("Swedes", "Swede"),
            ("Бой", "Бои"),
            ("Рим", "Rim"),
            ("ガード", "カート"),
            ("山西", "陕西"),
            ("कुल", "कल"),
            ("🐺", "🦊"),
        ] {
            assert!(!same(one, other), "{one}");
            assert_eq!(picked(one, &[other]), Ok(None));
        }
    }

    #[test]
    fn a_beginning_picks_what_it_alone_fits() {
        let names = [
            "Red Guard",
            "Red",
            "Red Horse",
            "The Crown",
            "Saint-Omer",
            "Wing 12",
        ];
        for (typed, name) in [
            ("red", "Red"),
            ("red g", "Red Guard"),
            ("crown", "The Crown"),
            ("cro", "The Crown"),
            ("saint omer", "Saint-Omer"),
            ("the red horse", "Red Horse"),
        ] {
            assert_eq!(picked(typed, &names), Ok(Some(name)));
        }
        for typed in ["", " ", "?", "Guard", "Wing 1", "Red Guards"] {
            assert_eq!(picked(typed, &names), Ok(None), "{typed}");
        }
        assert_eq!(
            picked("re", &names).unwrap_err(),
            "\"re\" fits Red Guard, Red and Red Horse. Type the one that you mean."
        );
        assert_eq!(pick("pi", [(1, "Pikes"), (1, "Pikemen")]), Ok(Some(1)));
    }

    #[test]
    fn names_that_differ_only_in_accents_are_told_apart_by_them() {
        let names = ["Côte", "Cote", "Co te"];
        for name in names {
            assert_eq!(picked(name, &names), Ok(Some(name)));
            assert_eq!(picked(&name.to_uppercase(), &names), Ok(Some(name)));
            assert_eq!(
                equal(&name.to_uppercase(), names.map(|name| (name, name))),
                Some(name)
            );
        }
        assert!(picked("Coté", &names).is_err());
    }

    #[test]
    fn completions_and_suggestions_put_the_best_fit_first() {
        let names = ["Army of Flanders", "Flåm", "Swedes"];
        assert_eq!(completions("fla", names), ["Flåm", "Army of Flanders"]);
        assert_eq!(completions(" ", names), names);
        assert_eq!(nearest("sweeds", names), Some("Swedes"));
        assert_eq!(nearest("flanders", names), Some("Army of Flanders"));
        assert_eq!(nearest("the flandres", names), Some("Army of Flanders"));
        for wild in ["xyz", "north", "Army of Steindorf"] {
            assert_eq!(nearest(wild, names), None, "{wild}");
        }
    }
}
