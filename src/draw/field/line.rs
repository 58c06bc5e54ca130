//! A side's units: the line with its orders and disorder, and the reserve behind it.

use itertools::Itertools;

use super::{Block, Deployment, Half, WIDTH, banner, signs, stamps};
use crate::sheet::{INK, PAPER, Pen, Point, Sheet, Type};
use tercio_rules::book::Arm;
use tercio_rules::orders::{MAX_ORDERS, Order};

/// The most units in a line that have a block each, which is then 25 pixels wide on a picture of 400.
const LONGEST_LINE: usize = 14;
/// The blocks that a longer line or a reserve is drawn as, unless it has more kinds of unit.
const SHORT_ROW: usize = 8;
/// From one block to the next, before a row is scaled.
const PITCH: f32 = 72.0;
const RESERVE_SCALE: f32 = 0.56;
const ORDER_SCALE: f32 = 0.88;
/// The most marks of disorder that fit on a block.
const MAX_MARKS: u32 = 3;

/// How many units a block of the line stands for. It is the same for both sides, so that they compare.
pub fn units_per_block(sides: &[Deployment; 2]) -> usize {
    let lines = sides.iter().map(|side| row(side, false));
    let long = lines.filter(|line| line.len() > LONGEST_LINE);
    long.map(|line| least_per_block(&line)).max().unwrap_or(1)
}

pub fn draw(half: Half, side: &Deployment, per_block: usize, page: &mut Sheet) {
    let reserve = row(side, true);
    let mut depth = banner::DEPTH + 66.0;
    if !reserve.is_empty() {
        let y = half.y(banner::DEPTH + 21.0);
        let blocks = merged(&reserve, least_per_block(&reserve));
        let centre = Point::new(WIDTH / 2.0 + 70.0, y);
        page.place(centre, RESERVE_SCALE, &units(half, &blocks));
        let left = centre.x - blocks.len() as f32 * PITCH * RESERVE_SCALE / 2.0;
        let label = format!("Reserve {}", reserve.len());
        page.text(
            Point::new(left - 6.0, y),
            &label,
            Type::new(24.0, INK).flush_right(),
        );
        depth += 22.0;
    }
    let blocks = merged(&row(side, false), per_block);
    let scale = ((WIDTH - 12.0) / (blocks.len() as f32 * PITCH)).min(1.2);
    let centre = Point::new(WIDTH / 2.0, half.y(depth));
    page.place(centre, scale, &units(half, &blocks));
    page.place(centre, scale * ORDER_SCALE, &orders(half, &blocks));
}

fn kind(unit: &Block) -> (u8, bool, bool) {
    let from_centre = match unit.arm {
        Arm::Artillery => 0,
        Arm::Infantry => 1,
        Arm::Cavalry => 2,
    };
    (from_centre, !unit.is_heavy, unit.is_leaving)
}

/// The units of the line or of the reserve, by kind.
fn row(side: &Deployment, in_reserve: bool) -> Vec<&Block> {
    let units = side
        .units
        .iter()
        .filter(|unit| unit.in_reserve == in_reserve);
    units.sorted_by_key(|unit| kind(unit)).collect()
}

fn least_per_block(row: &[&Block]) -> usize {
    let kinds = row
        .chunk_by(|a, b| kind(a) == kind(b))
        .map(<[_]>::len)
        .collect_vec();
    let blocks = |each: usize| {
        kinds
            .iter()
            .map(|units| units.div_ceil(each))
            .sum::<usize>()
    };
    let fits = |each: &usize| blocks(*each) <= SHORT_ROW.max(kinds.len());
    (1..=row.len()).find(fits).unwrap_or(1)
}

/// The blocks from left to right: guns in the centre, then foot, and horse on both wings.
fn merged(row: &[&Block], per_block: usize) -> Vec<Block> {
    let kinds = row.chunk_by(|a, b| kind(a) == kind(b));
    let blocks = kinds
        .flat_map(|units| units.chunks(per_block))
        .map(mean)
        .collect_vec();
    let left = blocks.iter().skip(1).step_by(2).rev();
    left.chain(blocks.iter().step_by(2)).cloned().collect()
}

/// One block with the mean disorder of `units`, and their commonest orders. An order shows once a
/// third of them have it.
fn mean(units: &[&Block]) -> Block {
    let given = |order: &Order| {
        let orders = units.iter().flat_map(|unit| &unit.orders);
        orders.filter(|given| *given == order).count()
    };
    let orders = signs::ORDERS
        .into_iter()
        .sorted_by_key(|order| std::cmp::Reverse(given(order)))
        .flat_map(|order| vec![order; (given(&order) + units.len() * 2 / 3) / units.len()]);
    let disorder: u32 = units.iter().map(|unit| unit.disorder).sum();
    Block {
        disorder: disorder.div_ceil(units.len() as u32),
        orders: orders.take(MAX_ORDERS).collect(),
        ..units[0].clone()
    }
}

/// Each block with its place in a row that is centred on the origin. Those that leave fall back raggedly.
fn placed(half: Half, blocks: &[Block]) -> impl Iterator<Item = (Point, &Block)> {
    blocks.iter().enumerate().map(move |(index, block)| {
        let back = if block.is_leaving {
            [14.0, 0.0, 8.0][index % 3]
        } else {
            0.0
        };
        let x = offset(index, blocks.len()) * PITCH;
        (Point::new(x, -back * half.forward()), block)
    })
}

/// How far the thing at `index` lies from the middle of `count`.
fn offset(index: usize, count: usize) -> f32 {
    index as f32 - (count as f32 - 1.0) / 2.0
}

/// Heavy units are solid and light ones hollow. Those that leave have a broken outline.
fn units(half: Half, blocks: &[Block]) -> Sheet {
    let mut sheet = Sheet::default();
    for (is_heavy, is_leaving) in [true, false].into_iter().cartesian_product([false, true]) {
        let alike = || {
            placed(half, blocks)
                .filter(|(_, block)| (block.is_heavy, block.is_leaving) == (is_heavy, is_leaving))
        };
        let (fill, ink) = if is_heavy {
            (half.colour(), "#fff")
        } else {
            (PAPER, half.colour())
        };
        let frames = stamps(alike().map(|(at, _)| at), signs::BLOCK);
        if is_leaving {
            sheet.path(
                &frames,
                Pen::line(INK, 3.0).dashed("9 7").filled(fill).faded(0.6),
            );
        } else {
            // Two fills take a fraction of the time of an outline.
            sheet.path(&frames, Pen::solid(half.colour()));
            sheet.path(
                &stamps(alike().map(|(at, _)| at), signs::FACE),
                Pen::solid(fill),
            );
        }
        let arms = alike().map(|(at, block)| stamps([at], signs::unit(block.arm, is_heavy)));
        sheet.path(&arms.collect::<String>(), Pen::solid(ink));
    }
    let marks = placed(half, blocks).flat_map(|(at, block)| {
        let count = block.disorder.min(MAX_MARKS);
        (0..count)
            .map(move |mark| at + Point::new(24.0 - 16.0 * mark as f32, -27.0 * half.forward()))
    });
    let marks = marks.collect_vec();
    sheet.path(
        &stamps(marks.iter().copied(), signs::TAB),
        Pen::solid("#ffd84a"),
    );
    sheet.path(&stamps(marks, signs::DISORDER), Pen::solid(INK));
    sheet
}

/// The orders stand before their blocks. Arrows and stakes are turned to face the enemy.
fn orders(half: Half, blocks: &[Block]) -> Sheet {
    let (mut upright, mut facing) = (String::new(), String::new());
    for (at, block) in placed(half, blocks) {
        for (index, order) in block.orders.iter().enumerate() {
            let before = Point::new(
                offset(index, block.orders.len()) * 23.0,
                47.0 * half.forward(),
            );
            let at = at * (1.0 / ORDER_SCALE) + before;
            if matches!(order, Order::Attack | Order::Form) {
                facing += &stamps([at * -half.forward()], signs::order(*order));
            } else {
                upright += &stamps([at], signs::order(*order));
            }
        }
    }
    let (mut sheet, mut turned) = (Sheet::default(), Sheet::default());
    turned.path(&facing, Pen::solid(INK));
    sheet.place(Point::new(0.0, 0.0), -half.forward(), &turned);
    sheet.path(&upright, Pen::solid(INK));
    sheet
}
