//! Draws a field battle: the attacker above, the defender below, and the ground between them.
//!
//! Nothing is told by colour alone: a side has its half and its name, and each unit and order a sign.
//! The number of shapes is bounded whatever the size of the armies, and so is the time to draw them.

mod banner;
mod ground;
mod line;
mod signs;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::sheet::{INK, PAPER, Pen, Point, Sheet, Type};
use super::symbols;
use tercio_rules::book::{Arm, Stance};
use tercio_rules::field::{Ground, Side};
use tercio_rules::map::MapRules;
use tercio_rules::orders::Order;

/// In the page's own units. Discord shows a card's picture at up to 400 by 300.
const WIDTH: f32 = 800.0;
const HEIGHT: f32 = 600.0;
const PIXELS_PER_UNIT: f32 = 0.75;
/// The height of the key, at the foot of the page.
const KEY: f32 = 36.0;
/// From a side's edge of the page to the middle of the field.
const DEPTH: f32 = (HEIGHT - KEY) / 2.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Battlefield {
    pub ground: Ground,
    /// For the terrain's colour and sign.
    pub terrain: MapRules,
    /// The attacker's and the defender's.
    pub sides: [Deployment; 2],
}

/// All the armies of one side.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Deployment {
    pub name: String,
    pub health: u32,
    pub max_health: u32,
    /// The Health that the round has cost.
    pub lost: u32,
    pub stance: Option<Stance>,
    /// The stance in a word or two, or what the side does in place of one.
    pub heading: String,
    /// It won the round or the battle.
    pub has_won: bool,
    /// The faces of the Shock dice that hit.
    pub hits: Vec<u32>,
    /// A few words beside the dice.
    pub caption: String,
    pub units: Vec<Block>,
}

/// A unit, or several of one kind that are drawn as one.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub arm: Arm,
    /// It has more Shock than Skirmish.
    pub is_heavy: bool,
    pub in_reserve: bool,
    /// Its army has just routed, withdrawn or been destroyed.
    pub is_leaving: bool,
    pub disorder: u32,
    pub orders: Vec<Order>,
}

impl Battlefield {
    pub fn svg(&self) -> String {
        let mut page = Sheet::default();
        ground::draw(self.ground, &self.terrain, &mut page);
        let per_block = line::units_per_block(&self.sides);
        for (side, deployment) in Side::BOTH.into_iter().zip(&self.sides) {
            line::draw(Half(side), deployment, per_block, &mut page);
            banner::draw(Half(side), deployment, &mut page);
        }
        self.key(per_block, &mut page);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {WIDTH} {HEIGHT}">{page}</svg>"#,
            WIDTH * PIXELS_PER_UNIT,
            HEIGHT * PIXELS_PER_UNIT,
        )
    }

    /// Names the signs of orders and disorder that are on the field, and without orders the blocks.
    fn key(&self, per_block: usize, page: &mut Sheet) {
        let style = Type::new(24.0, INK).flush_left();
        page.path(&rectangle(0.0, HEIGHT - KEY, WIDTH, KEY), Pen::solid(PAPER));
        let units = || self.sides.iter().flat_map(|side| &side.units);
        let given = signs::ORDERS
            .into_iter()
            .filter(|order| units().any(|unit| unit.orders.contains(order)))
            .map(|order| (signs::order(order), order.to_string()));
        let disorder = units()
            .any(|unit| unit.disorder > 0)
            .then(|| (signs::DISORDER, "disorder".to_owned()));
        let mut at = Point::new(22.0, HEIGHT - KEY / 2.0);
        for (sign, word) in given.chain(disorder) {
            page.path(&stamps([at], sign), Pen::solid(INK));
            page.text(at + Point::new(15.0, 0.0), &word, style);
            at.x += style.width(&word) + 36.0;
        }
        if units().all(|unit| unit.orders.is_empty()) {
            page.text(at, "solid: heavy · hollow: light", style);
        }
        if per_block > 1 {
            let scale = format!("block: {per_block} units");
            page.text(Point::new(WIDTH - 10.0, at.y), &scale, style.flush_right());
        }
    }

    pub fn alt_text(&self) -> String {
        let ground = self
            .ground
            .seen_as()
            .map_or_else(String::new, |kind| format!(" Ground: {kind}."));
        let mut sides = self.sides.iter().zip(["Above", "Below"]).map(|(side, place)| {
            let count = |is_counted: fn(&&Block) -> bool| side.units.iter().filter(is_counted).count();
            format!(
                "{place}, {}: {}, {}. Health {} of {}. Units: {} in the line, {} in reserve, {} in disorder.",
                side.name,
                side.heading,
                side.caption,
                side.health,
                side.max_health,
                count(|unit| !unit.in_reserve),
                count(|unit| unit.in_reserve),
                count(|unit| unit.disorder > 0),
            )
        });
        format!("The field of battle.{ground} {}", sides.join(" "))
    }
}

/// A side's half of the page. The two mirror each other.
#[derive(Clone, Copy)]
struct Half(Side);

impl Half {
    /// The height on the page of what lies `depth` from this side's edge.
    fn y(self, depth: f32) -> f32 {
        DEPTH + (depth - DEPTH) * self.forward()
    }

    /// 1 where the enemy is further down the page, and otherwise -1.
    fn forward(self) -> f32 {
        match self.0 {
            Side::Attacker => 1.0,
            Side::Defender => -1.0,
        }
    }

    fn colour(self) -> &'static str {
        symbols::colour(self.0.index())
    }

    /// A rectangle between two depths.
    fn strip(self, left: f32, width: f32, [near, far]: [f32; 2]) -> String {
        rectangle(left, self.y(near).min(self.y(far)), width, far - near)
    }
}

fn rectangle(left: f32, top: f32, width: f32, height: f32) -> String {
    format!("M{left:.0} {top:.0}h{width:.0}v{height:.0}H{left:.0}z")
}

/// One path that repeats a shape, which renders far faster than a path for each.
fn stamps(places: impl IntoIterator<Item = Point>, shape: &str) -> String {
    let stamp = |at| format!("M{at}{shape}");
    places.into_iter().map(stamp).collect()
}
