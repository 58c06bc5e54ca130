//! The ground of a battle, in the colours and signs of the map.

use super::{DEPTH, Half, WIDTH, banner, rectangle, stamps};
use crate::sheet::{Pen, Point, Sheet};
use crate::symbols;
use tercio_rules::field::{Ground, GroundKind, Side};
use tercio_rules::map::{MapRules, Terrain};

const GRASS: &str = "m-8 5l-3-10m11 10v-13m8 13l3-10";

pub fn draw(ground: Ground, rules: &MapRules, page: &mut Sheet) {
    let field = rectangle(0.0, banner::DEPTH, WIDTH, 2.0 * (DEPTH - banner::DEPTH));
    page.path(&field, symbols::terrain(rules, Terrain::PLAINS).0);
    match ground.kind {
        None
        | Some(GroundKind::Open(Terrain::PLAINS) | GroundKind::Earthworks | GroundKind::Walls) => {
            let tufts = [
                (60, -10),
                (215, 12),
                (345, -8),
                (480, 14),
                (610, -12),
                (745, 8),
            ];
            page.path(&stamps(scattered(&tufts), GRASS), Pen::line("#b3ab6e", 3.0));
        }
        Some(GroundKind::Open(terrain)) => cover(rules, terrain, page),
        Some(GroundKind::River) => river(rules, page),
        Some(GroundKind::Bridge) => {
            river(rules, page);
            let deck = stamps(
                [Point::new(WIDTH / 2.0, DEPTH)],
                "m-44-28l8 8v40l-8 8h88l-8-8v-40l8-8z",
            );
            page.path(&deck, Pen::line("#66574a", 4.0).filled("#e6dfd2"));
        }
        Some(GroundKind::Pass) => {
            let (land, peak, pen) = symbols::terrain(rules, Terrain::MOUNTAINS);
            let flanks = format!(
                "M0 {0}L300 {DEPTH}L0 {1}zM{WIDTH} {0}L500 {DEPTH}L{WIDTH} {1}z",
                DEPTH - 150.0,
                DEPTH + 150.0
            );
            page.path(&flanks, land);
            let peaks = [(45, -8), (125, 6), (205, 0), (595, 0), (675, 6), (755, -8)];
            page.path(&stamps(scattered(&peaks), peak), pen);
        }
    }
    for side in Side::BOTH {
        let has = |kind, dice: [u32; 2]| {
            dice[side.index()] > 0 || (side == Side::Defender && ground.kind == Some(kind))
        };
        let start = format!("M0 {}", Half(side).y(DEPTH - 14.0));
        if has(GroundKind::Walls, ground.walls) {
            let wall = format!("{start}m0 14v-18{}v18z", "h12v-10h26v10h12".repeat(16));
            page.path(&wall, Pen::solid("#857c70"));
        } else if has(GroundKind::Earthworks, ground.earthworks) {
            let out = 18.0 * Half(side).forward();
            let redans = format!("h26l24 {out}l24 {}h26", -out).repeat(8);
            page.path(&(start + &redans), Pen::line("#98733b", 9.0));
        }
    }
}

/// Places across the page, each some way below the middle of the field.
fn scattered(places: &[(i16, i16)]) -> impl Iterator<Item = Point> {
    places
        .iter()
        .map(|(x, below)| Point::new(f32::from(*x), DEPTH + f32::from(*below)))
}

/// The defender stands in the rough ground, and the attacker comes at it from the open.
fn cover(rules: &MapRules, terrain: Terrain, page: &mut Sheet) {
    let (land, sign, pen) = symbols::terrain(rules, terrain);
    let foot = Half(Side::Defender).y(banner::DEPTH);
    let edge = format!("M0 {}q200-40 400-24t400-12V{foot}H0z", DEPTH - 4.0);
    page.path(&edge, land);
    let places = [(48, 12), (165, 0), (290, -2), (510, 2), (635, -2), (752, 0)];
    page.path(&stamps(scattered(&places), sign), pen);
}

fn river(rules: &MapRules, page: &mut Sheet) {
    let (water, wave, pen) = symbols::terrain(rules, Terrain::WATER);
    let banks = format!(
        "M0 {}q100-16 200 0t200 0t200 0t200 0v36q-100 16-200 0t-200 0t-200 0t-200 0z",
        DEPTH - 18.0
    );
    page.path(&banks, water);
    let waves = [(100, -8), (290, 8), (510, -8), (700, 8)];
    page.path(&stamps(scattered(&waves), wave), pen);
}
