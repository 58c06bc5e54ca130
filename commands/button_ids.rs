//! The `custom_id` of every kind of button, menu and form. Players keep old messages for years, so
//! an id that was once sent must keep its meaning. Lines are added to the list, and never changed.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use tercio::bot::reply::ControlId;

use crate::taps::Tap;

const OF_THE_FIRST_RELEASE: &str = include_str!("../tests/fixtures/v1/button-ids.txt");
const ADDED_SINCE: &str = include_str!("../tests/fixtures/button-ids.txt");

fn ids() -> impl Iterator<Item = &'static str> {
    OF_THE_FIRST_RELEASE.lines().chain(ADDED_SINCE.lines())
}

fn read(id: &str) -> serde_json::Result<(Option<u32>, Tap)> {
    serde_json::from_str(id)
}

#[test]
fn every_id_reads_as_the_tap_that_writes_it() {
    for id in ids() {
        let (war, tap) = read(id).unwrap_or_else(|error| panic!("{id}: {error}"));
        assert_eq!(ControlId::new(&tap).custom_id(war), id);
    }
}

/// Writing an id back does not show that two of its numbers have changed places.
#[test]
fn what_each_id_means() {
    let meanings: Vec<_> = ids()
        .map(|id| format!("{id} {:?}", read(id).unwrap().1))
        .collect();
    insta::assert_snapshot!(meanings.join("\n"));
}

/// serde lists an enum's variants when it meets an unknown one, so each word is misspelt in turn.
#[test]
fn every_variant_within_a_tap_has_an_id_in_the_list() {
    let words = Regex::new("[A-Za-z_]+").unwrap();
    let unknown = Regex::new(r"^unknown variant `\?`, expected (?:one of )?(.*) at line").unwrap();
    let mut listed: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for id in ids() {
        for word in words.find_iter(id) {
            let misspelt = [&id[..word.start()], "?", &id[word.end()..]].concat();
            let error = read(&misspelt).err().map(|error| error.to_string());
            if let Some(found) = error.as_deref().and_then(|error| unknown.captures(error)) {
                let variants = found[1].to_owned();
                listed.entry(variants).or_default().insert(word.as_str());
            }
        }
    }
    assert!(listed.values().any(|names| names.contains("Cancel")));
    for (variants, names) in listed {
        for variant in variants.split('`').skip(1).step_by(2) {
            assert!(
                names.contains(variant),
                "no id has {variant}, of {variants}"
            );
        }
    }
}
