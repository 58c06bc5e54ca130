use std::collections::BTreeMap;

use jiff::Timestamp;
use strum::VariantArray;

use super::{ReadyWar, ScenarioFile};
use crate::{Actor, Result, Settings, Step, View, War};
use tercio_dice::Generator;

const VALE: &str = r##"name = "The Vale"
hold = ["Breda", "Lillo"]
start_date = 1624-08-28
alliances = [["States", "England"]]
map = """
.= .= ash w
d  f  .   w
major Breda A1
fort Lillo C2
"""

[[factions]]
name = "States"
colour = "orange"
briefing = "Hold “Breda”.\nTrust nobody."
places = ["Breda"]

[[factions.armies]]
name = "Maurice"
funds = 9000
troops = "3 heavy infantry, 2 elephants"

[[factions]]
name = "England"

[[factions]]
name = "Spain"

[[factions.armies]]
name = "Spinola"
objective = "besiege Breda"
at = "B2"

[[places]]
name = "Lillo"
walls = 35

[rules.map.terrain.ash]
colour = "#555"

# They came by sea.
[rules.soldiers.elephants]
name = "Elephants"
arm = "cavalry"
gp = 3000
supply = 6
hit_die = 10
"##;

fn step<'a>(war: &'a mut War, dice: &'a mut Generator) -> Step<'a> {
    Step::new(war, &Actor::timer(), dice, Timestamp::UNIX_EPOCH)
}

fn begin(text: &str, dice: &mut Generator) -> Result<War> {
    let (file, mut war) = (ScenarioFile::read(text)?, War::default());
    let mut step = step(&mut war, dice);
    step.start_campaign("Trial".into(), true, &Settings::default());
    step.stage_scenario(&file)?;
    Ok(war)
}

fn written(war: &War) -> String {
    View::of(war, &Actor::timer()).scenario().unwrap()
}

fn rewritten(text: &str, seed: u64) -> String {
    written(&begin(text, &mut Generator::seeded(seed)).unwrap())
}

fn refusal(text: &str) -> String {
    begin(text, &mut Generator::seeded(1))
        .map(drop)
        .unwrap_err()
        .0
}

#[test]
fn a_file_sets_up_all_that_it_names() {
    let war = begin(VALE, &mut Generator::seeded(1)).unwrap();
    let text = written(&war);
    let (keys, rules) = text.split_once("[rules]").unwrap();
    insta::assert_snapshot!(keys);
    assert!(
        rules.contains("# They came by sea.\n[rules.soldiers.elephants]"),
        "{rules}"
    );
}

#[test]
fn a_written_war_begins_again_as_it_stood_whatever_the_dice() {
    let mapless = "victory = \"none\"\n[[factions]]\nname = \"Red\"\nplaces = [\"Breda\"]\n\
                   [[factions.armies]]\nname = \"Host\"\nat = \"field\"\n\
                   [[places]]\nname = \"Breda\"\nkind = \"major\"";
    let ready = ReadyWar::VARIANTS.iter().map(|ready| ready.text());
    for text in ready.chain([VALE, mapless]) {
        let mut dice = Generator::seeded(1);
        let mut war = begin(text, &mut dice).unwrap();
        for _ in 0..2 {
            let file = written(&war);
            assert_eq!(rewritten(&file, 2), file);
            for _ in 0..3 {
                drop(step(&mut war, &mut dice).advance_turn());
            }
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = VALE.replace(['“', '”'], "");
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("Our war\n```toml\n{clean}```"),
        clean.replace("\"Spain\"", "“Spain”").replace(' ', "\u{A0}"),
        clean
            .replace("funds = 9000", "Funds = 9,000")
            .replace("colour", "Color"),
    ] {
        assert_eq!(rewritten(&saved, 1), rewritten(&clean, 1), "{saved}");
    }
}

#[test]
fn every_mistake_is_listed_at_once_with_its_line() {
    let mut text = VALE.to_owned();
    for (right, wrong) in [
        ("\"Breda\", \"Lillo\"", "\"Breda\", \"Lilo\""),
        ("d  f  .", "d  x  ."),
        ("fort Lillo C2", "fort Lillo C2\nminor Hulst D1"),
        ("\"orange\"", "\"plaid\""),
        ("funds = 9000", "funds = \"lots\""),
        ("3 heavy infantry", "3 heavy infantree"),
        (
            "name = \"England\"",
            "name = \"England\"\nreligon = \"Anglican\"",
        ),
        ("at = \"B2\"", "at = \"D2\"\nrenown = two"),
        ("walls = 35", "walls = 3500"),
        ("supply = 6", "supply = 6\nshok = 2\nsight = 99"),
    ] {
        text = text.replacen(right, wrong, 1);
    }
    insta::assert_snapshot!(refusal(&text));
}

#[test]
fn a_missing_row_and_a_key_in_the_wrong_table_are_one_mistake_each() {
    let text =
        "map = \"\"\"\n1 . .\n3 . .\n4 . .\n\"\"\"\n[[factions]]\nname = \"Red\"\nlast_turn = 8";
    assert_eq!(
        refusal(text),
        "That scenario has 2 mistakes, so no war was begun.\n\
         Line 3: This row is numbered 3, but row 2 comes next.\n\
         Line 8: last_turn is for the whole war, so move it above the first line in square brackets."
    );
}

#[test]
fn another_kind_of_file_is_sent_where_it_belongs() {
    let map = include_str!("../../../../tests/fixtures/v1/map.txt");
    let rules = include_str!("../../../../tests/fixtures/v1/rules.toml");
    for text in ["", map, rules, "{\"format\": 2}"] {
        assert!(refusal(text).starts_with("That file is not a scenario"));
    }
}

/// How often the side that wins most does so, when the bot plays them all. The file is read as the
/// test runs, so that one build serves while it is tuned.
fn best_share(file: &str, wars: u64) -> f64 {
    let text = std::fs::read_to_string(format!("../../data/{file}.toml")).unwrap();
    let (mut wins, mut battles) = (BTreeMap::<String, u32>::new(), 0);
    for seed in 0..wars {
        let mut dice = Generator::seeded(seed);
        let mut war = begin(&text, &mut dice).unwrap();
        while !war.campaign.is_over() {
            battles += step(&mut war, &mut dice)
                .advance_turn()
                .unwrap()
                .battles
                .len();
        }
        for winner in &war.campaign.course.conclusion.as_ref().unwrap().winners {
            *wins
                .entry(war.board().faction_name(*winner).into())
                .or_default() += 1;
        }
    }
    println!("{file}: {wars} wars, {battles} battles, won by {wins:?}");
    assert!(battles as u64 >= wars, "the sides must meet");
    f64::from(wins.into_values().max().unwrap_or(0)) / wars as f64
}

/// So few wars show only that no side wins nearly all.
#[test]
fn a_few_short_wars_are_won_by_either_side() {
    assert!(best_share("scenarios/short", 12) <= 0.75);
}

#[test]
#[ignore = "plays 400 wars"]
fn no_side_wins_over_60_percent_of_the_short_war() {
    assert!(best_share("scenarios/short", 400) <= 0.6);
}

#[test]
#[ignore = "plays 200 wars"]
fn no_side_wins_over_60_percent_of_the_sample() {
    assert!(best_share("sample", 200) <= 0.6);
}

#[test]
#[ignore = "plays 100 wars"]
fn no_side_wins_over_60_percent_of_the_large_war() {
    assert!(best_share("scenarios/large", 100) <= 0.6);
}
