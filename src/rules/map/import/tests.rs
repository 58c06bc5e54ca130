//! Small files of each format, written here, and what must come of them.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::book::Rulebook;
use crate::map::{Hex, HexGround, PlaceKind, Terrain};

fn fit(
    file: impl AsRef<[u8]>,
    around: Option<&str>,
) -> Result<(FittedMap, Omissions), MapFileError> {
    match MapFile::read(file.as_ref(), &Rulebook::standard().map)? {
        MapFile::Foreign(survey) => Ok((survey.fit(around)?, survey.omitted)),
        MapFile::Own(_) => Err(MapFileError::Unknown("Tercio's own")),
    }
}

fn fitted(file: impl AsRef<[u8]>) -> FittedMap {
    fit(file, None).unwrap().0
}

fn text(file: impl AsRef<[u8]>) -> String {
    format!("{:#}", fitted(file).map)
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    fit(file, None).unwrap_err().to_string()
}

fn hexes_with(map: &Map, has: fn(HexGround) -> bool) -> String {
    map.hexes()
        .filter(|hex| has(map.ground(*hex)))
        .sorted()
        .join(" ")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(bytes).unwrap();
    file.finish().unwrap()
}

/// Each column is a string of terrain numbers, where `g` is a hex of hills for the GM only.
fn wxx(orientation: &str, columns: &[&str], rest: &str) -> String {
    let tile = |number| match number {
        'g' => "2\t0\t0\t1\t0\tZ\n".to_owned(),
        _ => format!("{number}\t0\t0\t0\t0\tZ\n"),
    };
    let tiles = columns
        .iter()
        .map(|column| format!("<tilerow>\n{}</tilerow>", column.chars().map(tile).join("")));
    format!(
        "<?xml version='1.1' encoding='utf-16'?>\n<map type=\"WORLD\" hexOrientation=\"{orientation}\">\
         <terrainmap>Classic/Flat Farmland\t0\tClassic/Water Kelp Forest\t1\tHills Forest Mixed\t2\tBlank\t3\tFlat Desert Sandy\t4</terrainmap>\
         <maplayer name=\"Plots\" isVisible=\"false\"/>\
         <tiles viewLevel=\"WORLD\" tilesWide=\"{}\" tilesHigh=\"{}\">{}</tiles>{rest}</map>",
        columns.len(),
        columns[0].len(),
        { tiles }.join("")
    )
}

fn feature(sign: &str, name: &str, (x, y): (u32, u32), more: &str) -> String {
    let at = format!(r#"<location viewLevel="WORLD" x="{x}" y="{y}"/>"#);
    format!(
        r#"<features><feature type="Classic/{sign}" {more}>{at}<label>{at}{name}</label></feature></features>"#
    )
}

fn shape(tags: &str, points: &[(u32, u32)], more: &str) -> String {
    let points = points
        .iter()
        .map(|(x, y)| format!(r#"<p x="{x}" y="{y}"/>"#))
        .join("");
    format!(r#"<shapes><shape tags="{tags}" {more}>{points}</shape></shapes>"#)
}

fn valley() -> String {
    let rest = [
        feature("Settlement City", "Ash &amp; Elm", (150, 150), ""),
        feature("Military Castle", "Ash &amp; Elm", (375, 600), ""),
        feature("Settlement Village", "Wrack", (600, 150), ""),
        feature("Resource Mines", "Pit", (150, 750), ""),
        shape("Stone road", &[(150, 150), (150, 750)], ""),
    ];
    wxx("COLUMNS", &["000", "024", "113"], &rest.concat())
}

#[test]
fn worldographer_is_read_as_it_saves_and_its_places_are_repaired() {
    let utf16 = format!("\u{feff}{}", valley())
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect_vec();
    let FittedMap { map, repairs, .. } = fitted(gzip(&utf16));
    assert_eq!(
        format!("{map:#}"),
        ".= . w\n.= h w\n.= d w\n\nmajor Ash & Elm A1\nfort Ash & Elm II B2\nminor Wrack B1\n"
    );
    assert_eq!(
        (repairs.blanks, repairs.moved_ashore),
        (1, vec!["Wrack".to_owned()])
    );
    assert_eq!(
        repairs.renamed,
        [("Ash & Elm".into(), "Ash & Elm II".into())]
    );
}

#[test]
fn what_worldographer_keeps_for_the_gm_stays_out() {
    let rest = [
        feature("Settlement Town", "Lair", (150, 150), r#"isGMOnly="true""#),
        feature("Settlement Town", "Plot", (150, 450), r#"mapLayer="Plots""#),
        feature("Settlement Town", "Vault", (150, 750), ""),
        feature("Settlement Town", "Cult", (375, 300), "")
            .replace("<label>", r#"<label isGMOnly="true">"#),
        shape("road", &[(375, 300), (375, 900)], r#"isGMOnly="true""#),
    ];
    let (fitted, omitted) = fit(wxx("COLUMNS", &["00g", "000"], &rest.concat()), None).unwrap();
    let name = &fitted.repairs.named[0];
    assert_eq!(
        format!("{:#}", fitted.map),
        format!(". .\n. .\nw .\n\nminor {name} B1\n")
    );
    assert!(name != "Cult" && omitted.secrets == 6);
    assert_eq!(
        omitted.secret_names,
        ["Lair", "Plot", "Vault", "Cult (only its name)"]
    );
}

#[test]
fn pointed_hexes_are_turned_clockwise_and_keep_their_neighbours() {
    let town = feature("Settlement Town", "Oddrow", (600, 375), "");
    assert_eq!(
        text(wxx("ROWS", &["20", "04"], &town)),
        "w . h\nw d .\n\nminor Oddrow B2\n"
    );
    let note = "# Notes\n```text-mapper\noption horizontal\n0101 hill\n0201 green\n0102 green\n0202 desert town \"Page|Oddrow\"\n```\n0303 forest";
    assert_eq!(text(note), "w . h\nw d .\n\nminor Oddrow B2\n");
}

#[test]
fn a_line_is_one_chain_and_a_road_has_a_bridge_only_where_it_crosses() {
    let lay = |road: &[(u32, u32)]| {
        let shapes = shape("river", &[(825, 0), (825, 2700)], "") + &shape("road", road, "");
        fitted(wxx("COLUMNS", &["00000000"; 7], &shapes)).map
    };
    let beside = lay(&[(150, 450), (800, 600), (800, 1800), (150, 1950)]);
    assert_eq!(
        hexes_with(&beside, |ground| ground.river),
        "D1 D2 D3 D4 D5 D6 D7 D8"
    );
    assert_eq!(
        hexes_with(&beside, |ground| ground.river && ground.road),
        ""
    );
    let across = lay(&[(150, 450), (800, 600), (800, 1800), (1500, 1950)]);
    assert_eq!(
        hexes_with(&across, |ground| ground.river && ground.road)
            .split(' ')
            .count(),
        1
    );
    for (map, end) in [(beside, "A7"), (across, "G7")] {
        let onward = |hex: &Hex| {
            hex.neighbours()
                .filter(|next| map.ground(*next).road)
                .collect_vec()
        };
        let chain =
            pathfinding::prelude::bfs(&Hex::new(0, 1), onward, |hex| hex.to_string() == end);
        assert_eq!(
            chain.unwrap().into_iter().sorted().join(" "),
            hexes_with(&map, |ground| ground.road)
        );
    }
}

const MAPPER: &str = "include https://example.invalid/icons.txt
0202 light-green fir-hill city “Zwei Türme” 20
0203 water # a pond \"Mill\"
0302 sand large-town \"large-town\"
0303 green gloop \"Only a label\"
0402 swamp2
0403 jungle
020301 mountain
0202-0402 road \"Old Way\"
road path attributes stroke=\"red\"
";

#[test]
fn text_mapper_keeps_its_stagger_and_a_label_is_no_place() {
    let (fitted, omitted) = fit(MAPPER, None).unwrap();
    let name = &fitted.repairs.named[0];
    assert_eq!(
        format!("{:#}", fitted.map),
        format!("w h= d= s=\nw w . j\n\nmajor Zwei Türme B1\nmajor {name} C1\n")
    );
    assert_eq!(
        (
            omitted.unknown_words.iter().join(" "),
            omitted.on_other_levels
        ),
        ("gloop".into(), 1)
    );
    assert_eq!(
        text("099.100 hill\n100.100 forest\n099.100-100.100 river"),
        "h~ f~\n\n"
    );
    assert_eq!(text("-01-01 hill\n00-01 forest"), "h f\n\n");
}

const SHEET: &str = "The Marches,,,
Hex #,Terrain,Settlement,Kind,Road,Owner,GM only,Notes
0101,Wooded hills,\"Ayr, the Old\",City,yes,North,,
0201,grassland,Den,Village,TRUE,,x,a secret
0102,Lake,,,no,,,
0202,f,Barrow,ruin,FALSE,,,
,,,,,,,4 hexes
";

#[test]
fn a_spreadsheet_is_read_by_its_headings_however_it_was_saved() {
    let (sheet, omitted) = fit(SHEET, None).unwrap();
    let expected = "h= .=\nw f\n\nmajor Ayr the Old A1\n";
    assert_eq!(format!("{:#}", sheet.map), expected);
    assert_eq!(
        (sheet.realms[0].name.as_str(), omitted.secrets),
        ("North", 1)
    );
    assert_eq!(omitted.unread_columns, ["Notes"]);
    let relabelled = |[a1, b1, a2, b2]: [&str; 4]| {
        SHEET
            .replace("0101", a1)
            .replace("0201", b1)
            .replace("0102", a2)
            .replace("0202", b2)
    };
    for saved in [
        SHEET.replace(',', ";").replace('\n', "\r\n"),
        SHEET.replace(',', "\t"),
        relabelled(["101", "201", "102", "202.0"]),
        relabelled(["a1", "B1", "A2", "B2"]),
        relabelled(["00.00", "01.00", "00.01", "01.01"]),
        relabelled(["1,1", "2,1", "1,2", "2,2"])
            .replace("Hex #", "Col,Row")
            .replace(",4 hexes", ",,"),
    ] {
        assert_eq!(text(&saved), expected, "{saved}");
    }
    assert!(refusal(SHEET.replace("0202", "0101")).contains("Row 6: it is the same hex as row 3"));
    let said = refusal("hex;terrain\r\n\r\n01O2;plains\r\nx;hills\r\n");
    assert!(
        said.contains("Row 3: \"01O2\" is not") && said.contains("Row 4: \"x\" is not"),
        "{said}"
    );
    let (sheet, omitted) = fit("hex,terrain,place,seen by\nA1,hills,Lair,GM only", None).unwrap();
    assert!(sheet.map.places().is_empty() && omitted.secret_names == ["Lair"]);
}

#[test]
fn a_large_grid_is_shrunk_whole_or_cropped_hex_for_hex() {
    let row = |(column, row)| match (column, row) {
        (90, 70) => "90,70,hills,Far".to_owned(),
        _ => format!(
            "{column},{row},{},",
            if column % 2 == 0 { "forest" } else { "plains" }
        ),
    };
    let sheet = format!(
        "x,y,terrain,name\n{}",
        iproduct!(1..=90, 1..=70).map(row).join("\n")
    );
    let whole = fitted(&sheet);
    assert!(whole.repairs.is_shrunk && (whole.map.width(), whole.map.height()) == (60, 47));
    let FittedMap { map, repairs, .. } = fit(&sheet, Some("far")).unwrap().0;
    assert!(!repairs.is_shrunk && map.terrain(Hex::new(0, 0)) == Terrain::PLAINS);
    assert_eq!(map.terrain(map.place("Far").unwrap().hex), Terrain::HILLS);
    assert!(
        fit(&sheet, Some("Fur"))
            .unwrap_err()
            .to_string()
            .contains("\"Fur\"")
    );
}

const SIDE: usize = 12;

/// An island of 8 x 8 cells, in which West has the forest and East the desert. `filled` is the number
/// of coastal gaps that its version fills with a cell: none, or the widest, which follows cell 26.
fn azgaar_records(filled: bool) -> Vec<String> {
    let cells = iproduct!(0..SIDE, 0..SIDE)
        .map(|(y, x)| (x, y))
        .collect_vec();
    let coast = |&(x, y): &(usize, usize)| {
        [-2, -1, 1, 2, 2, 2][x.min(y).min(SIDE - 1 - x).min(SIDE - 1 - y)]
    };
    let point = |&(x, y): &(usize, usize)| match (x, y) {
        (2, 2) => [21.0, 21.0],
        (3, 2) => [38.0, 24.0],
        _ => [
            (x * 10 + 5) as f64 + (y % 2) as f64 * 0.1,
            (y * 10 + 5) as f64,
        ],
    };
    let mut kept = cells
        .iter()
        .enumerate()
        .filter(|(i, cell)| coast(cell) > -2 || i % 4 != 0)
        .map(|(_, cell)| *cell)
        .collect_vec();
    if filled {
        kept.insert(
            kept.iter().position(|cell| *cell == (2, 2)).unwrap(),
            (2, 2),
        );
    }
    let of_land = |west, east| {
        kept.iter()
            .map(|cell| {
                if coast(cell) < 0 {
                    0
                } else if cell.0 < 6 {
                    west
                } else {
                    east
                }
            })
            .join(",")
    };
    let number = |cell| kept.iter().position(|own| *own == cell).unwrap();
    let boundary = (0..=SIDE).flat_map(|i| {
        [
            [i as i32 * 10, -10],
            [i as i32 * 10, 130],
            [-10, i as i32 * 10],
            [130, i as i32 * 10],
        ]
    });
    let regiment = |name, fleet| json!({"name": name, "x": 30, "y": 40, "n": fleet, "u": {"infantry": 1600, "cavalry": "800"}});

    let mut records = vec![String::new(); 38];
    records[0] =
        "1.158.0|File can be loaded in azgaar.github.io/Fantasy-Map-Generator|2026-1-1|1|120|120|1"
            .into();
    records[3] = json!([{"i": 13, "name": "Glass Desert"}]).to_string();
    records[5] = "<svg>\n</svg>".into();
    records[6] = format!(
        r#"{{"spacing":10,"boundary":{},"points":{},"features":[0]}}"#,
        json!(boundary.collect_vec()),
        json!(cells.iter().map(point).collect_vec())
    );
    records[7] = cells
        .iter()
        .map(|cell| if coast(cell) > 0 { 30 } else { 5 })
        .join(",");
    records[9] = cells.iter().map(|_| 1).join(",");
    records[10] = cells.iter().map(coast).join(",");
    records[14] = json!([
        {"i": 0, "name": "Neutrals"},
        {"i": 1, "name": "West", "color": "#66c2a5", "military": [regiment("1st Foot", 0), regiment("1st Fleet", 1)]},
        {"i": 2, "name": "East", "color": "url(#hatch3)"},
        {"i": 3, "name": "Gone", "removed": true},
    ]).to_string();
    records[15] = json!([
        0,
        {"name": "Wold", "x": 35, "y": 45, "state": 1, "capital": 1, "population": 2},
        {"name": "Erg", "x": 85, "y": 45, "state": 2, "capital": true, "population": "9.5"},
        {"name": "Razed", "x": 55, "y": 85, "state": 1, "removed": true},
    ])
    .to_string();
    records[16] = of_land(6, 13);
    records[25] = of_land(1, 2);
    records[32] =
        json!([{"discharge": 9, "cells": [number((4, 7)), number((4, 9)), -1]}]).to_string();
    records[37] = json!([{"group": "roads", "points": [[35, 45, 0], [85, 45, 0]]}, {"group": "searoutes", "points": [[25, 85, 0], [95, 85, 0]]}]).to_string();
    records
}

#[test]
fn azgaars_cells_are_rebuilt_and_its_states_hold_their_towns() {
    for (filled, ending) in [(false, "\r\n"), (true, "\n")] {
        let (FittedMap { map, realms, .. }, omitted) =
            fit(azgaar_records(filled).join(ending), None).unwrap();
        assert!(!omitted.cells_lost);
        let about = |place: &crate::map::Place| {
            (
                map.terrain(place.hex),
                place.kind,
                map.region_at(place.hex).unwrap().name.as_str(),
            )
        };
        assert_eq!(
            map.places().iter().map(about).collect_vec(),
            [
                (Terrain::DESERT, PlaceKind::Major, "East"),
                (Terrain::FOREST, PlaceKind::Major, "West")
            ]
        );
        assert_eq!(hexes_with(&map, |ground| ground.road).split(' ').count(), 6);
        assert!(map.hexes().any(|hex| map.ground(hex).river));
        let army = FittedRegiment {
            name: "1st Foot".into(),
            at: "Wold".into(),
            troops: Some("4 heavy infantry, 2 light cavalry".into()),
        };
        assert_eq!(
            (
                &realms[0].regiments[..],
                realms[0].colour.as_ref().unwrap().as_str()
            ),
            (&[army][..], "#66c2a5")
        );
        assert_eq!(
            (realms.len(), realms[1].regiments[0].name.as_str()),
            (2, "Army of Erg")
        );
    }
}

#[test]
fn an_old_save_has_its_roads_in_the_svg_and_one_out_of_step_says_so() {
    let mut records = azgaar_records(false);
    let new = text(records.join("\r\n"));
    records.truncate(36);
    records[3] = format!("||{}Glass Desert", "Old,".repeat(13));
    records[5] = r#"<g id="roads"><path id="road0" d="M35,45C1,1,2,2,85,45"/></g><g id="trails"/><g id="searoutes"><path d="M25,85L95,85"/></g>"#.into();
    assert_eq!(text(gzip(records.join("\r\n").as_bytes())), new);
    records[16] = "6,6".into();
    let (fitted, omitted) = fit(records.join("\r\n"), None).unwrap();
    assert!(omitted.cells_lost && fitted.realms.len() == 2);
}

fn azgaar_json(cells: serde_json::Value) -> String {
    json!({
        "info": {"description": "Azgaar's Fantasy Map Generator output"},
        "grid": {"spacing": 10, "cellsX": 2, "cellsY": 1},
        "pack": {"cells": cells, "states": [{"i": 0, "name": "Neutrals"}], "burgs": [{}]},
    })
    .to_string()
}

fn full_json() -> String {
    azgaar_json(json!([
        {"i": 0, "p": [5, 5], "h": 60, "c": [1], "road": 5},
        {"i": 1, "p": [15, 5], "h": 30, "biome": 7, "c": [0], "road": 6},
    ]))
}

#[test]
fn azgaars_full_json_has_its_cells() {
    assert_eq!(text(full_json()), "h= j=\n\n");
}

#[test]
fn a_file_that_cannot_serve_is_named_for_what_it_is() {
    let deep = format!("<map hexOrientation='x'>{}", "<a>".repeat(200_000));
    let cases: [(Vec<u8>, &str); 20] = [
        (Vec::new(), "no map in that file"),
        (
            "Session notes\n1618 was a bad year".into(),
            "no map in that file",
        ),
        (vec![0x80; 1 << 20], "not plain text"),
        (
            azgaar_json(json!([]))
                .replace("{}", &[r#"{"name":"","x":1,"y":1}"#; 50_001].join(","))
                .into(),
            "over 50000 entries",
        ),
        (azgaar_json(json!([])).into(), "Minimal JSON"),
        (r#"{"type":"FeatureCollection"}"#.into(), "GeoJSON"),
        (r#"{"format":"tercio-war"}"#.into(), "/campaign import"),
        (r#"{"infoLayer":[]}"#.into(), "Hex Kit"),
        (valley().replace("WORLD", "BATTLEMAT").into(), "battle mat"),
        (wxx("COLUMNS", &["31"], "").into(), "has no land"),
        (valley()[..300].into(), "damaged or cut short"),
        (
            gzip(valley().as_bytes())[..99].into(),
            "damaged or cut short",
        ),
        (azgaar_records(false)[..20].join("\r\n").into(), "cut short"),
        (deep.into(), "damaged"),
        ("<?xml version='1.0'?><svg/>".into(), "SVG drawing"),
        ("PK\x03\x04".into(), "as CSV"),
        ("A1,forest\nA2,hills".into(), "heading row"),
        ("[[factions]]\nname = 'Crown'".into(), "/campaign start"),
        ("0101 hill\n9999.9999 hill".into(), "1,000 hexes each way"),
        (". .\n. x".into(), "Line 2"),
    ];
    for (file, cause) in cases {
        let said = refusal(file);
        assert!(said.contains(cause), "{cause}: {said}");
    }
}

/// The file with a few runs of bytes replaced by pieces that its format gives a meaning.
fn damaged(file: String) -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "", "0", "9", "-", "99999", "1e300", ".", ",", "\n", "\t", "\"", "é", "<", "{", "]", " A1 ",
    ];
    let edit = (
        any::<prop::sample::Index>(),
        0..3usize,
        prop::sample::select(pieces.to_vec()),
    );
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut bytes = file.clone().into_bytes();
        for (at, length, piece) in edits {
            let at = at.index(bytes.len() - length);
            bytes.splice(at..at + length, piece.bytes());
        }
        bytes
    })
}

/// It is refused in a few words, or gives a map whose text reads back the same.
fn holds(file: &[u8]) {
    match fit(file, None) {
        Ok((FittedMap { map, .. }, _)) => assert_eq!(map.to_string().parse(), Ok(map)),
        Err(error) => assert!(error.to_string().chars().count() < 2000),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_worldographer_file_is_read_or_refused(file in damaged(valley())) {
        holds(&file);
    }

    #[test]
    fn any_azgaar_file_is_read_or_refused(save in damaged(azgaar_records(true).join("\r\n")), json in damaged(full_json())) {
        holds(&save);
        holds(&json);
    }

    #[test]
    fn any_text_mapper_file_is_read_or_refused(file in damaged(MAPPER.into())) {
        holds(&file);
    }

    #[test]
    fn any_spreadsheet_is_read_or_refused(file in damaged(SHEET.into())) {
        holds(&file);
    }
}
