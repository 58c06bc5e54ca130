//! Drawing the picture of a field battle, from one unit a side to twenty armies of 100.

use criterion::Criterion;
use tercio::draw::field::{Battlefield, Block, Deployment};
use tercio::rules::book::{Arm, Rulebook, Stance};
use tercio::rules::field::{Ground, GroundKind};
use tercio::rules::map::Terrain;
use tercio::rules::orders::Order;

/// Every kind of unit, order and disorder in turn. Of each hundred units, 14 are in the line.
fn deployment(units: usize, stance: Stance) -> Deployment {
    let orders = [stance.order(), Order::Rally, Order::Move];
    let unit = |index: usize| Block {
        arm: [Arm::Infantry, Arm::Cavalry, Arm::Artillery][index % 3],
        is_heavy: index.is_multiple_of(2),
        in_reserve: index % 100 >= 14,
        is_leaving: false,
        disorder: index as u32 % 4,
        orders: orders[..index % 4].to_vec(),
    };
    Deployment {
        name: "Army of the Estates".to_owned(),
        health: 3 * units as u32,
        max_health: 4 * units as u32,
        lost: units as u32 / 2,
        stance: Some(stance),
        heading: stance.to_string(),
        has_won: stance == Stance::Hold,
        hits: vec![6; units / 2],
        caption: format!("{} hits on {} dice", units / 2, 4 * units),
        units: (0..units).map(unit).collect(),
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    // 100 units are the most to draw: the longest line with a block for each unit, and a reserve.
    for units in [1, 7, 100, 2000] {
        let field = Battlefield {
            ground: Ground {
                kind: Some(GroundKind::Open(Terrain::MOUNTAINS)),
                ..Ground::default()
            },
            terrain: Rulebook::standard().map.clone(),
            sides: [Stance::Charge, Stance::Hold].map(|stance| deployment(units, stance)),
        };
        let draw = || tercio::draw::png(&field.svg(), 1.0).unwrap();
        println!("{units} units a side: {} bytes", draw().len());
        criterion.bench_function(&format!("draw {units} units a side"), |bencher| {
            bencher.iter(draw)
        });
    }
}
