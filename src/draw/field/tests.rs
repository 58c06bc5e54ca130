use itertools::iproduct;

use super::*;
use tercio_rules::book::Rulebook;
use tercio_rules::field::GroundKind;

/// Every kind of unit in turn. The first `line` of each hundred are in the line.
fn deployment(name: &str, units: usize, line: usize, stance: Stance) -> Deployment {
    let unit = |index: usize| Block {
        arm: [Arm::Infantry, Arm::Cavalry, Arm::Artillery][index % 3],
        is_heavy: index.is_multiple_of(2),
        in_reserve: index % 100 >= line,
        is_leaving: false,
        disorder: index as u32 % 4,
        orders: [stance.order(), signs::ORDERS[index % 5], Order::Rally][..=index % 3].to_vec(),
    };
    Deployment {
        name: name.to_owned(),
        health: 3 * units as u32,
        max_health: 4 * units as u32,
        lost: units as u32 / 2,
        stance: Some(stance),
        heading: stance.to_string(),
        has_won: stance == Stance::Hold,
        hits: vec![6; units.div_ceil(2)],
        caption: format!("{} hits on {} dice", units.div_ceil(2), 4 * units),
        units: (0..units).map(unit).collect(),
    }
}

fn field(kind: Option<GroundKind>, name: &str, units: usize, line: usize) -> Battlefield {
    Battlefield {
        ground: Ground {
            kind,
            ..Ground::default()
        },
        terrain: Rulebook::standard().map.clone(),
        sides: [
            deployment(name, units, line, Stance::Charge),
            deployment(name, units, line, Stance::Hold),
        ],
    }
}

#[test]
fn a_round_at_a_bridge() {
    let field = field(Some(GroundKind::Bridge), "Swedes", 4, 3);
    insta::assert_snapshot!(format!("{}\n{}", field.alt_text(), field.svg()));
}

#[test]
fn any_ground_and_any_armies_take_under_60_kb() {
    let grounds = GroundKind::all(Rulebook::standard());
    let name = "Жemčug & Ωmega".repeat(4);
    for (kind, (units, line)) in iproduct!(grounds, [(1, 10), (100, 14), (2000, 100)]) {
        let png = crate::png(&field(Some(kind), &name, units, line).svg(), 1.0).unwrap();
        assert!(
            png.len() < 60_000,
            "{kind}, {units} units: {} bytes",
            png.len()
        );
    }
}

#[test]
fn a_long_line_is_drawn_as_a_few_blocks_and_the_key_says_so() {
    let blocks = |svg: &str| svg.matches(signs::BLOCK).count();
    let (long, crowd) = (
        field(None, "A", 14, 14).svg(),
        field(None, "A", 2000, 10).svg(),
    );
    assert_eq!((blocks(&long), long.contains("block:")), (28, false));
    assert!(
        blocks(&crowd) <= 32 && crowd.contains("block: 33 units") && crowd.contains("Reserve 1800")
    );
}

#[test]
fn a_name_is_text() {
    let svg = field(None, "</text><g>&", 1, 1).svg();
    assert!(!svg.contains("<g>") && crate::png(&svg, 1.0).is_ok());
}
