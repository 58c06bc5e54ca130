//! Reading lists of troops and assets as people type them.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_while};

use super::{ArmyError, MAX_UNITS};
use crate::book::{Entry, Named, Rows, Rulebook, find, offered};
use tercio_text::{clip, fold, lowered, pick, spelled_number, suggestion};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TroopKind {
    Soldier,
    Specialist,
}

/// One line of a troop list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Troop {
    pub kind: TroopKind,
    pub key: String,
    pub count: u32,
}

impl Troop {
    pub fn new(kind: TroopKind, key: &str, count: u32) -> Self {
        let key = key.to_owned();
        Self { kind, key, count }
    }

    /// Joins the line of its kind, if `troops` has one.
    pub(super) fn add_to(self, troops: &mut Vec<Self>) {
        let is_alike = |other: &&mut Self| other.kind == self.kind && other.key == self.key;
        match troops.iter_mut().find(is_alike) {
            Some(other) => other.count += self.count,
            None => troops.push(self),
        }
    }

    /// The soldier or specialist that a name stands for.
    pub fn named(rules: &Rulebook, name: &str, count: u32) -> Option<Self> {
        let soldier = find(&rules.soldiers, name).map(|(key, _)| (TroopKind::Soldier, key));
        let specialist =
            || find(&rules.specialists, name).map(|(key, _)| (TroopKind::Specialist, key));
        let (kind, key) = soldier.or_else(specialist)?;
        Some(Self::new(kind, key, count))
    }

    pub fn name<'r>(&self, rules: &'r Rulebook) -> &'r str {
        match self.kind {
            TroopKind::Soldier => &rules.soldiers[&self.key].name,
            TroopKind::Specialist => &rules.specialists[&self.key].name,
        }
    }

    /// Of one.
    pub fn price(&self, rules: &Rulebook) -> u32 {
        match self.kind {
            TroopKind::Soldier => rules.soldiers[&self.key].gp,
            TroopKind::Specialist => rules.specialists[&self.key].gp,
        }
    }

    pub fn is_retired(&self, rules: &Rulebook) -> bool {
        match self.kind {
            TroopKind::Soldier => rules.soldiers[&self.key].retired,
            TroopKind::Specialist => rules.specialists[&self.key].retired,
        }
    }

    pub fn has_hit_die(&self, rules: &Rulebook) -> bool {
        self.kind == TroopKind::Soldier && rules.soldiers[&self.key].hit_die.is_some()
    }

    pub fn times(&self, count: u32) -> Self {
        Self::new(self.kind, &self.key, count)
    }

    /// `3 Heavy Infantry`
    pub fn label(&self, rules: &Rulebook) -> String {
        format!("{} {}", self.count, self.name(rules))
    }
}

const JOINERS: [&str; 3] = ["and", "with", "plus"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    /// As typed, so that `-2` and `1.5` can be refused.
    Count(&'a str),
    Word(&'a str),
    Separator,
    Filler,
}

fn token<'a>(input: &mut &'a str) -> winnow::Result<Token<'a>, EmptyError> {
    let digits = || {
        take_while(1.., |letter: char| {
            letter.is_numeric() || "%⁄".contains(letter)
        })
    };
    let number = (opt('-'), digits(), opt(('.', digits()))).take();
    let word = take_while(1.., |letter: char| letter.is_alphabetic() || letter == '\'');
    alt((
        delimited(opt('x'), number, opt('x')).map(Token::Count),
        word.map(|word| match word {
            "x" | "a" | "an" | "the" | "unit" | "units" => Token::Filler,
            _ if spelled_number(word).is_some() => Token::Count(word),
            _ => Token::Word(word),
        }),
        one_of([',', ';', '+', '&', '/', '|', '，', '、']).value(Token::Separator),
        any.value(Token::Filler),
    ))
    .parse_next(input)
}

fn count(typed: &str) -> Result<u32, ArmyError> {
    let count = spelled_number(typed).or(typed.parse().ok());
    let sensible = count.filter(|count| (1..=MAX_UNITS).contains(count));
    sensible.ok_or_else(|| ArmyError::BadCount(clip(typed, 20)))
}

/// Refuses `.5 pikes`, and the `2.` or `2)` of a numbered list, which would be taken for counts.
fn check_openings(text: &str) -> Result<(), ArmyError> {
    for part in text.split([',', ';']) {
        let first = part.split_whitespace().next().unwrap_or_default();
        let around = first.trim_matches(|letter: char| letter.is_ascii_digit());
        if [".", ")"].contains(&around) && first != around {
            return Err(ArmyError::BadCount(clip(first, 20)));
        }
    }
    Ok(())
}

/// Each name of a list with its count, which may stand before or after it. `known` tells a name
/// that holds "and" or "of" from two names.
fn items(text: &str, known: impl Fn(&str) -> bool) -> Result<Vec<(String, u32)>, ArmyError> {
    let text = lowered(&text.replace('\n', ",").nfkc().collect::<String>()).replace('−', "-");
    check_openings(&text)?;
    let mut tokens: Vec<Token> = repeat(0.., token).parse(&text).unwrap_or_default();
    tokens.retain(|token| *token != Token::Filler);
    let is_word = |token: &Token| matches!(token, Token::Word(_));
    // No name has a count in it, so an "and" beside a count stands between two kinds.
    for at in 1..tokens.len() {
        if let [Token::Count(_), other] | [other, Token::Count(_)] = &mut tokens[at - 1..=at]
            && matches!(other, Token::Word(word) if JOINERS.contains(word))
        {
            *other = Token::Separator;
        }
    }
    let mut items = Vec::new();
    for part in tokens.split(|token| *token == Token::Separator) {
        let count_leads = !part.first().is_some_and(is_word);
        let mut runs = part.chunk_by(|a, b| is_word(a) && is_word(b));
        while let Some(first) = runs.next() {
            let (amount, words) = if count_leads {
                (Some(first), runs.next())
            } else {
                (runs.next(), Some(first))
            };
            let amount = match (amount, words) {
                (Some([Token::Count(typed)]), Some([Token::Word(_), ..])) => count(typed)?,
                (None, _) if part.iter().all(is_word) => 1,
                (None, _) => return Err(ArmyError::LooseCount),
                _ => return Err(ArmyError::LoneCount),
            };
            let names = names(words.unwrap_or_default(), &known);
            let last = names.len().checked_sub(1).ok_or(ArmyError::LoneCount)?;
            let counted = items.len() + if count_leads { 0 } else { last };
            items.extend(names.into_iter().map(|name| (name, 1)));
            items[counted].1 = amount;
        }
    }
    if items.is_empty() {
        Err(ArmyError::EmptyList)
    } else {
        Ok(items)
    }
}

fn names(run: &[Token], known: impl Fn(&str) -> bool) -> Vec<String> {
    let words = run.iter().filter_map(|token| match token {
        Token::Word(word) => Some(*word),
        _ => None,
    });
    let words = words.skip_while(|word| *word == "of").collect_vec();
    if known(&words.join(" ")) {
        return vec![words.join(" ")];
    }
    let names = words.split(|word| JOINERS.contains(word));
    names
        .filter(|name| !name.is_empty())
        .map(|name| name.join(" "))
        .collect()
}

fn unknown<'a>(what: &str, typed: &str, names: impl Iterator<Item = &'a str>) -> ArmyError {
    ArmyError::Unknown {
        what: what.to_owned(),
        typed: clip(typed, 40),
        suggestion: suggestion(typed, names),
    }
}

fn all_names<T: Named>(table: &Rows<T>) -> impl Iterator<Item = &str> {
    offered(table).flat_map(|(_, row)| row.names())
}

/// The key of each row on offer, under each of its names.
fn keyed_names<T: Named>(table: &Rows<T>) -> impl Iterator<Item = (&String, &str)> {
    offered(table).flat_map(|(key, row)| row.names().map(move |name| (key, name)))
}

fn troop(rules: &Rulebook, name: &str, count: u32) -> Result<Troop, ArmyError> {
    if let Some(troop) = Troop::named(rules, name, count) {
        return Ok(troop);
    }
    let of_kind = |kind| move |(key, name)| ((kind, key), name);
    let soldiers = keyed_names(&rules.soldiers).map(of_kind(TroopKind::Soldier));
    let specialists = keyed_names(&rules.specialists).map(of_kind(TroopKind::Specialist));
    let names = all_names(&rules.soldiers).chain(all_names(&rules.specialists));
    let (kind, key) =
        pick(name, soldiers.chain(specialists))?.ok_or_else(|| unknown("unit", name, names))?;
    Ok(Troop::new(kind, key, count))
}

/// Reads `2 light infantry, 3x Tercios; line officers`. Repeated kinds are added up.
pub fn parse_troops(rules: &Rulebook, text: &str) -> Result<Vec<Troop>, ArmyError> {
    let mut troops: Vec<Troop> = Vec::new();
    for (name, count) in items(text, |name| Troop::named(rules, name, 1).is_some())? {
        troop(rules, &name, count)?.add_to(&mut troops);
    }
    Ok(troops)
}

fn is_none(text: &str) -> bool {
    ["none", "no", "nothing", "-"].contains(&fold(text).as_str())
}

fn entry_key(table: &Rows<Entry>, what: &'static str, name: &str) -> Result<String, ArmyError> {
    let found = match find(table, name) {
        Some((key, _)) => Some(key),
        None => pick(name, keyed_names(table))?,
    };
    found
        .cloned()
        .ok_or_else(|| unknown(what, name, all_names(table)))
}

/// The keys of a list of assets, or of none for `none`.
pub fn parse_assets(rules: &Rulebook, text: &str) -> Result<Vec<String>, ArmyError> {
    let mut keys = Vec::new();
    if is_none(text) {
        return Ok(keys);
    }
    for (name, count) in items(text, |name| find(&rules.assets, name).is_some())? {
        let key = entry_key(&rules.assets, "asset", &name)?;
        if count > 1 || keys.contains(&key) {
            return Err(ArmyError::AssetTwice(rules.assets[&key].name.clone()));
        }
        keys.push(key);
    }
    Ok(keys)
}

/// The key of a speciality given by name or by its number on the table, or `None` for `none`.
pub fn parse_speciality(rules: &Rulebook, text: &str) -> Result<Option<String>, ArmyError> {
    if is_none(text) {
        return Ok(None);
    }
    let row = |number: usize| offered(&rules.specialities).nth(number.checked_sub(1)?);
    match text.trim().parse().ok().and_then(row) {
        Some((key, _)) => Ok(Some(key.clone())),
        None => entry_key(&rules.specialities, "speciality", text).map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Result<String, ArmyError> {
        let rules = Rulebook::standard();
        let troops = parse_troops(rules, typed)?;
        Ok(troops.iter().map(|troop| troop.label(rules)).join(", "))
    }

    #[test]
    fn a_count_stays_with_its_own_kind() {
        for typed in [
            "light cavalry and 2 heavy infantry",
            "light cavalry 1 with 2 heavy infantry",
            "light cav, ２ héavy inf",
        ] {
            assert_eq!(
                read(typed).unwrap(),
                "1 Light Cavalry, 2 Heavy Infantry",
                "{typed}"
            );
        }
        assert_eq!(
            read("light cavalry 2 heavy infantry"),
            Err(ArmyError::LooseCount)
        );
        assert!(matches!(read("2 light"), Err(ArmyError::Ambiguous(_))));
    }

    #[test]
    fn a_number_that_is_no_count_is_refused() {
        for count in ["−2", ".5", "½", "50%", "٣", "2.", "2)"] {
            let refusal = read(&format!("{count} tercios"));
            assert!(matches!(refusal, Err(ArmyError::BadCount(_))), "{count}");
        }
    }
}
