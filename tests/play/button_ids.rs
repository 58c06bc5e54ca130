//! The `custom_id` of every kind of button, menu and form. Players keep old messages for years, so
//! an id that was once sent must keep its meaning. Lines are added here, and never changed.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use tercio::bot::reply::ControlId;
use tercio::commands::taps::Tap;

const OF_THE_FIRST_RELEASE: &str = include_str!("../fixtures/v1/button-ids.txt");
const ADDED_SINCE: &[&str] = &[
    r#"[0,{"Battle":{"Dice":[7,31,null]}}]"#,
    r#"[0,{"Battle":{"LineUp":7}}]"#,
    r#"[0,{"Army":{"Buy":[3,12]}}]"#,
    r#"[0,{"Turn":{"Here":[3,2,"hold"]}}]"#,
    r#"[0,{"Turn":{"Here":[3,2,"sail"]}}]"#,
    r#"[0,{"Character":"Mend"}]"#,
    r#"[0,{"Character":"Save"}]"#,
    r#"[0,{"Character":"PlayNext"}]"#,
    r#"[0,{"Mass":{"Mend":3}}]"#,
    r#"[0,{"Mass":{"Described":null}}]"#,
    r#"[0,{"Initiative":{"Join":[7,null]}}]"#,
    r#"[0,{"Initiative":{"JoinAs":[7,"attacker"]}}]"#,
    r#"[0,{"Initiative":{"Wade":[7,"defender"]}}]"#,
    r#"[0,{"Initiative":{"Next":[7,2]}}]"#,
    r#"[0,{"Initiative":{"Roll":[7,2]}}]"#,
    r#"[0,{"Initiative":{"Aim":[7,2,[1,"Neither",false]]}}]"#,
    r#"[0,{"Initiative":{"Aim":[7,2,[1,"Advantage",true]]}}]"#,
    r#"[0,{"Initiative":{"Attack":[7,2,[1,"Disadvantage",false],4000000000]}}]"#,
    r#"[0,{"Initiative":{"Manage":7}}]"#,
    r#"[0,{"Initiative":{"Group":7}}]"#,
    r#"[0,{"Initiative":{"AskStats":[7,99,true]}}]"#,
    r#"[0,{"Initiative":{"Stats":[7,99,false]}}]"#,
    r#"[0,{"Initiative":{"AskCondition":[7,99]}}]"#,
    r#"[0,{"Initiative":{"Condition":[7,99]}}]"#,
    r#"[0,{"Initiative":{"Out":[7,99,true]}}]"#,
    r#"[0,{"Initiative":{"AskEnemies":7}}]"#,
    r#"[0,{"Initiative":{"Enemies":7}}]"#,
    r#"[0,{"Initiative":{"Numbers":[7,true]}}]"#,
    r#"[0,{"Initiative":{"End":7}}]"#,
    r#"[0,{"Initiative":{"InRounds":7}}]"#,
    r#"[null,{"Dice":{"Of":[{"Roll":"All"},"d20+5"]}}]"#,
    r#"[0,{"Map":{"Show":{"z":null,"t":false,"p":false,"b":true}}}]"#,
    r#"[0,{"Map":{"Adopt":[11,"Nothing"]}}]"#,
    r#"[0,{"Map":{"Adopt":[11,"Factions"]}}]"#,
    r#"[0,{"Map":{"Adopt":[11,"Armies"]}}]"#,
    r#"[0,{"Map":{"LineUp":[{"at":[-58,-50],"size":[900,400],"turns":1},"Long","All"]}}]"#,
    r#"[0,{"Map":{"LineUp":[{"at":[-58,-50],"size":[900,400],"turns":1},"Short","First"]}}]"#,
    r#"[0,{"Map":{"LineUp":[{"at":[-58,-50],"size":[900,400],"turns":1},"Tiny","Last"]}}]"#,
    r#"[0,{"Map":{"SaveFrame":{"at":[-58,-50],"size":[900,400],"turns":1}}}]"#,
    r#"[0,{"Map":"RemovePicture"}]"#,
    r#"[0,{"Map":{"UsePicture":[4294967297,false]}}]"#,
    r#"[0,{"Campaign":{"LetIn":11}}]"#,
    r#"[0,{"Campaign":{"TurnAway":11}}]"#,
    r#"[0,{"Campaign":"LetInPicked"}]"#,
    r#"[0,{"Help":"Goal"}]"#,
    r#"[0,{"Archive":"Chronicle"}]"#,
    r#"[0,{"Letter":{"List":1}}]"#,
    r#"[0,{"Letter":"Read"}]"#,
    r#"[0,{"Letter":"Pick"}]"#,
    r#"[0,{"Letter":{"Write":{"Faction":2}}}]"#,
    r#"[0,{"Letter":{"Reply":12}}]"#,
    r#"[0,{"Letter":{"Written":[{"Army":3},"Gm"]}}]"#,
    r#"[0,{"Letter":{"Told":null}}]"#,
    r#"[0,{"Pact":{"AcceptSecret":[[1,2],"alliance"]}}]"#,
    r#"[0,{"Pact":{"AgreeSecret":[2,"alliance"]}}]"#,
    r#"[0,{"Faction":"Briefing"}]"#,
    r#"[0,{"Faction":"List"}]"#,
    r#"[0,{"Faction":{"Edit":null}}]"#,
    r#"[0,{"Faction":{"Save":4000000000}}]"#,
    r#"[0,{"Turn":{"WriteRuling":7}}]"#,
    r#"[0,{"Help":"CampaignRules"}]"#,
    r#"[0,{"Campaign":"JoinWar"}]"#,
    r#"[0,{"Campaign":{"Vouch":[1234567890123456789,true]}}]"#,
    r#"[0,{"Campaign":"Honour"}]"#,
    r#"[0,{"Campaign":"StrikeOff"}]"#,
    r#"[0,{"Brigade":{"Show":3}}]"#,
    r#"[0,{"Brigade":{"Disorder":[3,1]}}]"#,
    r#"[0,{"Brigade":{"Rolled":[3,2]}}]"#,
    r#"[0,{"Table":{"Won":[7,"attacker"]}}]"#,
    r#"[0,{"Table":{"Report":[7,null,"light"]}}]"#,
    r#"[0,{"Table":{"Report":[7,"defender","heavy"]}}]"#,
    r#"[0,{"Table":{"Confirm":[7,"attacker","crushing"]}}]"#,
    r#"[0,{"Table":{"Dispute":7}}]"#,
    r#"[0,{"Party":"Arrive"}]"#,
    r#"[0,{"Party":"Disband"}]"#,
    r#"[0,{"Party":{"Deed":[3,"scout",0]}}]"#,
    r#"[0,{"Party":{"Deed":[3,"wreck",1]}}]"#,
    r#"[0,{"Party":{"Deed":[3,"sleep",0]}}]"#,
    r#"[0,{"Party":{"Deed":[3,"leader",0]}}]"#,
    r#"[0,{"Mass":{"Melee":[7,1,true]}}]"#,
    r#"[0,{"Pact":{"Agree":[2,{"truce":6}]}}]"#,
    r#"[0,{"Battle":{"Deal":[7,2,{"Stance":"charge"}]}}]"#,
    r#"[0,{"Battle":{"Deal":[7,2,{"Stance":"hold"}]}}]"#,
    r#"[0,{"Orders":{"Deal":[3,2,{"Stance":"fire"}]}}]"#,
    r#"[0,{"Deadline":"Pings"}]"#,
];

fn ids() -> impl Iterator<Item = &'static str> {
    OF_THE_FIRST_RELEASE
        .lines()
        .chain(ADDED_SINCE.iter().copied())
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
