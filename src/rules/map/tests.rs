use itertools::Itertools;
use pathfinding::prelude::{bfs, bfs_reach};

use super::*;
use crate::book::Rulebook;

const VALE: &str = "
    .= f= h= m=~ .=
    .  f  h  .~  s
    w  w  m  f~  .
    .  w  .  .~  .
    major Breda A1
    minor Den Bosch E1
    bridge Maas Bridge D4
    region Brabant A1
    region Gelre E1 E4";

fn vale() -> Map {
    VALE.parse().unwrap()
}

fn hex(label: &str) -> Hex {
    label.parse().unwrap()
}

fn rules() -> MapRules {
    Rulebook::standard().map.clone()
}

#[test]
fn every_label_reads_back_in_any_case() {
    for hex in Map::new(60, 60).unwrap().hexes() {
        assert_eq!(hex.to_string().to_lowercase().parse(), Ok(hex));
    }
    assert_eq!(Hex::new(59, 59).to_string(), "BH60");
    assert_eq!(hex(" c 07 "), Hex::new(2, 6));
    for bad in ["", "C", "7", "C0", "C61", "BI1", "ZZZZ1", "é1", "C7x"] {
        assert!(bad.parse::<Hex>().is_err(), "{bad}");
    }
}

#[test]
fn distance_is_the_fewest_steps() {
    for [from, to] in Map::new(6, 5)
        .unwrap()
        .hexes()
        .collect_vec()
        .into_iter()
        .array_combinations()
    {
        let walk = bfs(&from, |hex| hex.neighbours(), |hex| *hex == to).unwrap();
        assert_eq!(from.distance(to) as usize, walk.len() - 1);
    }
    assert_eq!(hex("F6").within(2).count(), 19);
    assert_eq!(hex("A1").within(1).count(), 3);
}

#[test]
fn entering_costs_two_and_a_penalty_that_pioneers_halve() {
    let (map, rules) = (vale(), rules());
    for (label, full, halved) in [
        ("A2", 2, 2),
        ("B2", 4, 3),
        ("C2", 4, 3),
        ("E2", 6, 4),
        ("C3", 6, 4),
        ("D2", 6, 4),
        ("D3", 8, 5),
        ("D1", 2, 2),
        ("D4", 2, 2),
    ] {
        assert_eq!(map.cost(hex(label), rules.pace(100)), Some(full), "{label}");
        assert_eq!(
            map.cost(hex(label), rules.pace(50)),
            Some(halved),
            "{label}"
        );
    }
    assert_eq!(map.cost(hex("A3"), rules.pace(100)), None);
}

#[test]
fn a_route_takes_the_road_and_never_crosses_water() {
    let (map, rules) = (vale(), rules());
    let route = |from, to| map.route(hex(from), hex(to), rules.pace(100));
    let by_road = route("A2", "E2").unwrap();
    assert_eq!(by_road.hexes.iter().join(" "), "B1 C1 D1 E2");
    assert_eq!(by_road.cost, 12);
    assert_eq!(route("A1", "A1").unwrap().hexes, []);
    assert_eq!(route("A1", "A4"), None);
    assert_eq!(route("A1", "Z9"), None);
}

#[test]
fn places_and_regions_are_found_by_name_and_by_hex() {
    let map = vale();
    assert_eq!(map.locate(" den BOSCH"), Some(hex("E1")));
    assert_eq!(map.locate("b2"), Some(hex("B2")));
    assert_eq!(map.locate("F1"), None);
    assert_eq!(map.describe(hex("A1")), "Breda (A1)");
    assert_eq!(map.region_at(hex("B1")), map.region("brabant"));
    assert_eq!(map.region_at(hex("D4")).unwrap().name, "Gelre");
    assert_eq!(map.region_at(hex("A3")), None);
}

#[test]
fn text_and_json_read_back() {
    let map = vale();
    assert_eq!(map.to_string().parse().as_ref(), Ok(&map));
    let json = serde_json::to_string(&map).unwrap();
    assert_eq!(serde_json::from_str::<Map>(&json).unwrap(), map);
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let clean = vale().to_string();
    let as_cells = |separator| {
        let cells = |line: &str| {
            line.split_whitespace()
                .map(|w| format!("\"{w}\""))
                .join(separator)
        };
        clean.lines().map(cells).join("\n")
    };
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("major Breda A1", "MAJOR a1: Breda # the capital"),
        format!("sep=;\nThe vale, spring 1625\n```\n{clean}```"),
        as_cells(";"),
        as_cells("\t"),
    ] {
        assert_eq!(saved.parse(), Ok(vale()), "{saved}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (text, expected) in [
        ("", "A map has 1 to 60 columns"),
        (". .\n. x", "Line 2: \"x\" is not a kind of ground"),
        (
            ". .\n\n.",
            "Line 3: This row has 1 hexes, but the first has 2",
        ),
        (
            "1 .\n3 .",
            "Line 2: This row is numbered 3, but row 2 comes next",
        ),
        (
            ". w=",
            "Line 1: A road or river would be in open water at B1",
        ),
        (
            ". w\nfort Lillo B1",
            "Line 2: Lillo would be in open water at B1",
        ),
        (
            ". .\nfort Lillo C1",
            "Line 2: C1 is off the map, which runs from A1 to B1",
        ),
        (". .\nregion Zeeland A2", "Line 2: A2 is off the map"),
        (". .\nfort Lillo", "Line 2: Give a name and then its hex"),
        (
            ". .\nfort Lillo A1\nminor LILLO B1",
            "Line 3: There is already a place",
        ),
        (
            ". .\nfort Lillo A1\nminor Hulst A1",
            "Line 3: A1 already holds Lillo",
        ),
        ("x .\n. .", "Line 1: \"x\" begins neither"),
        (". .\ncity Breda A1", "Line 2: \"city\" begins neither"),
        (&". ".repeat(61), "Line 1: A map has 1 to 60 columns"),
        (&".\n".repeat(61), "Line 61: A map has 1 to 60 columns"),
    ] {
        let error = text.parse::<Map>().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_seed_always_gives_the_same_map() {
    let map = Map::generate(1618, 16, 12).unwrap();
    insta::assert_snapshot!(map.to_string());
    assert_ne!(Map::generate(1648, 16, 12).unwrap(), map);
    assert_eq!(Map::generate(1, 5, 12), Err(MapError::GeneratedSize));
}

#[test]
fn generated_maps_are_playable_at_every_size() {
    let small = (0..60).map(|seed| (seed, 6 + seed as u8 % 12, 6 + seed as u8 % 7));
    for (seed, width, height) in small.chain([(1, 60, 6), (2, 6, 60), (3, 60, 60)]) {
        let map = Map::generate(seed, width, height).unwrap();
        let start = map.places()[0].hex;
        let roads = |hex: &Hex| map.exits(*hex).filter(|next| map.ground(*next).road);
        let by_road = bfs_reach(start, roads).collect_vec();
        assert!(
            map.places()
                .iter()
                .all(|place| by_road.contains(&place.hex)),
            "{map}"
        );
        let land = map
            .hexes()
            .filter(|hex| map.region_at(*hex).is_some())
            .count();
        assert_eq!(
            bfs_reach(start, |hex| map.exits(*hex)).count(),
            land,
            "{map}"
        );
        assert!(land < map.hexes().count(), "no sea in {map}");
        let cities = map
            .places()
            .iter()
            .filter(|place| place.kind == PlaceKind::Major);
        assert!(cities.count() >= 2 && map.regions().len() >= 2, "{map}");
        assert_eq!(map.to_string().parse(), Ok(map));
    }
}

#[test]
fn hexes_are_selected_singly_in_lines_and_in_blocks() {
    let select = |typed| vale().select(typed).map(|hexes| hexes.iter().join(" "));
    assert_eq!(select("den bosch").unwrap(), "E1");
    assert_eq!(select("a1, B2;a1").unwrap(), "A1 B2");
    assert_eq!(select("A1 - A3-E1").unwrap(), "A1 A2 A3 B2 C2 D1 E1");
    assert_eq!(select("B2:A1").unwrap(), "B2 A1 A2 B1");
    for bad in ["", "A1-", "-A1", "A1:Z9", "Paris"] {
        assert!(select(bad).is_err(), "{bad}");
    }
}

#[test]
fn an_edit_founds_renames_moves_or_removes_a_place() {
    let map = vale();
    let places = |at: &str, name: &str, remove_place| {
        let place = (!name.is_empty()).then(|| name.to_owned());
        let edit = MapEdit {
            place,
            remove_place,
            ..MapEdit::default()
        };
        let map = map.edited(&map.select(at).unwrap(), &edit)?;
        let listed = map
            .places()
            .iter()
            .map(|place| format!("{} {} {}", place.kind.name(), place.name, place.hex));
        Ok(listed
            .filter(|place| !place.contains("Maas"))
            .sorted()
            .join(", "))
    };
    assert_eq!(
        places("A2", "Hulst", false).unwrap(),
        "major Breda A1, minor Den Bosch E1, minor Hulst A2"
    );
    assert_eq!(
        places("A1", "Hulst", false).unwrap(),
        "major Hulst A1, minor Den Bosch E1"
    );
    assert_eq!(
        places("A2", "breda", false).unwrap(),
        "major Breda A2, minor Den Bosch E1"
    );
    assert_eq!(places("A1:B2", "", true).unwrap(), "minor Den Bosch E1");
    assert_eq!(places("A1 A2", "Hulst", false), Err(MapError::OneHex));
    assert!(matches!(
        places("E1", "Breda", false),
        Err(MapError::NameTaken(..))
    ));
}

#[test]
fn flooding_takes_roads_with_it_but_never_a_place() {
    let flood = MapEdit {
        terrain: Some(Terrain::WATER),
        ..MapEdit::default()
    };
    let map = vale()
        .edited(&vale().select("C1-C4").unwrap(), &flood)
        .unwrap();
    assert_eq!(map.ground(hex("C1")), Terrain::WATER.into());
    assert_eq!(map.cut_off().unwrap().1.name, "Den Bosch");
    assert_eq!(vale().cut_off(), None);
    assert!(matches!(
        map.edited(&[hex("A1")], &flood),
        Err(MapError::InWater(..))
    ));
}

const LAVA: &str = r##"only_changes = true
[map.terrain.lava_field]
Color = "#A33"
penalty = 7
"##;

fn amended(file: &str) -> Rulebook {
    let amended = Rulebook::standard().amended(crate::book::STANDARD_TEXT, file);
    amended.unwrap().0
}

#[test]
fn a_terrain_of_house_rules_is_read_costed_and_stored() {
    let (rules, text) = (
        amended(LAVA).map,
        "Desert War\nLava_Field d j\nn lava_field= .",
    );
    let map = Map::read(text, &rules).unwrap();
    let costs = map
        .hexes()
        .map(|hex| map.cost(hex, rules.pace(100)).unwrap());
    assert_eq!(costs.collect_vec(), [9, 4, 6, 5, 2, 2]);
    assert_eq!(map.ground(hex("B2")).describe(), "lava field with a road");
    assert_eq!(
        rules.land(map.terrain(hex("A1"))).unwrap().colour.as_str(),
        "#aa3333"
    );
    assert_eq!(Map::read(&map.to_string(), &rules).as_ref(), Ok(&map));
    let json = serde_json::to_string(&map).unwrap();
    assert_eq!(serde_json::from_str::<Map>(&json).unwrap(), map);
    assert!(text.parse::<Map>().is_err());
    assert!(matches!(
        map.check_terrain(&self::rules()),
        Err(MapError::TerrainLacking(..))
    ));
}

#[test]
fn the_released_table_of_penalties_still_applies() {
    let old = "only_changes = true\n[map.penalty]\nmarsh = 9\nriver = 1";
    let mut expected = rules();
    (expected.terrain[&Terrain::MARSH].penalty, expected.river) = (9, 1);
    assert_eq!(amended(old).map, expected);

    let whole = include_str!("../../../tests/fixtures/v1/rules.toml");
    let whole = whole
        .replace("marsh = 4", "marsh = 9")
        .replace("river = 4", "river = 1");
    assert_eq!(amended(&whole).map, expected);

    let stored = serde_json::to_string(&whole.parse::<toml::Table>().unwrap()).unwrap();
    let stored = Rulebook::read_stored(&mut serde_json::Deserializer::from_str(&stored)).unwrap();
    assert_eq!(stored.map, expected);
    let later = "only_changes = true\n[map.terrain.marsh]\npenalty = 5";
    expected.terrain[&Terrain::MARSH].penalty = 5;
    assert_eq!(stored.amended(&whole, later).unwrap().0.map, expected);
}

#[test]
fn a_terrain_needs_a_key_that_a_map_can_hold_and_a_colour() {
    for (from, to, said) in [
        ("lava_field", "fort", "will not do as a terrain's key"),
        ("lava_field", "lava2", "will not do as a terrain's key"),
        ("lava_field", "water", "cannot be changed"),
        (
            "lava_field]\nColor = \"#A33\"",
            "water]",
            "[campaign.sea] sets",
        ),
        ("#A33", "<g>", "is not a colour"),
        ("= 7", "= 700", "must be from 0 to 100"),
    ] {
        let file = LAVA.replace(from, to);
        let amended = Rulebook::standard().amended(crate::book::STANDARD_TEXT, &file);
        let mistake = amended.unwrap_err().to_string();
        assert!(mistake.contains(said), "{mistake}");
    }
}
