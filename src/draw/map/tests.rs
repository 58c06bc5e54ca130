use itertools::Itertools;
use resvg::tiny_skia::Pixmap;

use super::*;

fn hex(label: &str) -> Hex {
    label.parse().unwrap()
}

fn vale() -> Map {
    let text = "
        .= .= f=~ .= .=
        .  h  f~  m  s
        w  w  w   .  .
        major Breda A1
        fort Lillo E1
        region Brabant A1
        region Gelre E1";
    text.parse().unwrap()
}

fn army(name: &str, faction: usize, at: &str) -> Marker {
    Marker {
        name: name.into(),
        faction,
        hex: hex(at),
        note: String::new(),
        remembered: false,
        in_battle: false,
        route: Vec::new(),
    }
}

fn war() -> Overlay {
    Overlay {
        party: None,
        title: "Turn 3".into(),
        factions: vec!["The States".into(), "Spain".into()],
        holders: [(hex("A1"), 0), (hex("E1"), 1)].into(),
        armies: vec![
            Marker {
                note: "7 units".into(),
                route: vec![hex("B1"), hex("C1")],
                ..army("Maurice", 0, "A1")
            },
            Marker {
                remembered: true,
                ..army("Spinola", 1, "E2")
            },
        ],
        backdrop: None,
        battles: BTreeSet::new(),
        sieges: [hex("A1")].into(),
        sight: Some(hex("A1").within(2).collect()),
        palette: Palette::default(),
    }
}

/// All that is written in the picture.
fn lettering(scene: &Scene) -> Vec<String> {
    let svg = scene.svg();
    let tree = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
    let texts = tree.descendants().filter(|node| node.has_tag_name("text"));
    texts
        .filter_map(|node| node.text().map(String::from))
        .collect()
}

#[test]
fn the_text_version_tells_all_that_the_picture_does() {
    let words = Scene::new(&vale(), &war()).words(false);
    let text = words
        .iter()
        .map(|(heading, lines)| format!("{heading}\n{}", lines.join("\n")))
        .join("\n\n");
    insta::assert_snapshot!(text);
}

#[test]
fn the_legend_explains_what_is_shown_and_no_more() {
    let (map, overlay) = (vale(), war());
    let whole = lettering(&Scene::new(&map, &overlay));
    let close = lettering(&Scene::new(&map, &overlay).zoom(hex("A1"), 1));
    for near in [
        "Breda",
        "A1 · Maurice",
        "The States",
        "major",
        "siege",
        "route",
        "river",
    ] {
        assert!(
            whole.contains(&near.into()) && close.contains(&near.into()),
            "{near}"
        );
    }
    for far in [
        "Lillo",
        "E2 · Spinola",
        "Spain",
        "fort",
        "last seen",
        "marsh",
    ] {
        assert!(
            whole.contains(&far.into()) && !close.contains(&far.into()),
            "{far}"
        );
    }
    assert!(!whole.contains(&"battle".into()));
}

#[test]
fn no_two_factions_share_a_letter() {
    let factions = ["The States", "Spain", "Savoy", "北", "ss"].map(String::from);
    assert_eq!(forces::letters(&factions), ["S", "P", "A", "B", "C"]);
}

#[test]
fn a_crowded_hex_counts_the_armies_it_cannot_show() {
    let overlay = Overlay {
        armies: vec![army("Host", 0, "B2"); 7],
        ..war()
    };
    assert!(lettering(&Scene::new(&vale(), &overlay)).contains(&"+5".into()));
}

#[test]
fn names_stay_text() {
    let name = "</text><a>&amp;";
    let overlay = Overlay {
        title: name.into(),
        ..war()
    };
    assert_eq!(lettering(&Scene::new(&vale(), &overlay))[0], name);
}

#[test]
fn maps_of_any_shape_make_a_picture_of_modest_size() {
    for (width, height) in [(1, 1), (60, 1), (1, 60)] {
        let (map, overlay) = (Map::new(width, height).unwrap(), war());
        let png = Scene::new(&map, &overlay)
            .zoom(hex("BH60"), 200)
            .png(1.0)
            .unwrap();
        let picture = Pixmap::decode_png(&png).unwrap();
        assert!((1200..2400).contains(&picture.width()) && picture.height() < 3600);
    }
}
