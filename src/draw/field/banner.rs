//! The edge of a side's half: its name and Health, and then its stance and dice.

use super::{Deployment, Half, WIDTH, signs, stamps};
use crate::sheet::{INK, PAPER, Pen, Point, Sheet, Type};
use tercio_text::thousands;

const NAME: [f32; 2] = [0.0, 44.0];
const HEALTH: [f32; 2] = [44.0, 56.0];
const STANCE: [f32; 2] = [56.0, 100.0];
/// Where the field begins.
pub const DEPTH: f32 = STANCE[1];
const MARGIN: f32 = 14.0;
const DIE_PITCH: f32 = 36.0;
/// The caption counts the rest.
const MAX_DICE: usize = 7;

pub fn draw(half: Half, side: &Deployment, page: &mut Sheet) {
    name_and_health(half, side, page);
    stance_and_dice(half, side, page);
}

fn middle(half: Half, [near, far]: [f32; 2]) -> f32 {
    half.y((near + far) / 2.0)
}

fn name_and_health(half: Half, side: &Deployment, page: &mut Sheet) {
    let (y, style) = (middle(half, NAME), Type::new(30.0, "#fff").bold());
    let mut health = format!("{}/{}", thousands(side.health), thousands(side.max_health));
    if side.lost > 0 {
        health += &format!(" (−{})", thousands(side.lost));
    }
    let name = style.fit(&side.name, WIDTH - 3.0 * MARGIN - style.width(&health));
    page.path(&half.strip(0.0, WIDTH, NAME), Pen::solid(half.colour()));
    page.text(Point::new(MARGIN, y), &name, style.flush_left());
    page.text(Point::new(WIDTH - MARGIN, y), &health, style.flush_right());

    let bars = [
        (side.max_health, INK),
        (side.health + side.lost, "#fff"),
        (side.health, "#e0a81c"),
    ];
    for (value, colour) in bars {
        let share = (value as f32 / side.max_health.max(1) as f32).min(1.0);
        page.path(&half.strip(0.0, WIDTH * share, HEALTH), Pen::solid(colour));
    }
}

fn stance_and_dice(half: Half, side: &Deployment, page: &mut Sheet) {
    let mut at = Point::new(MARGIN, middle(half, STANCE));
    page.path(&half.strip(0.0, WIDTH, STANCE), Pen::solid(PAPER));
    if let Some(stance) = side.stance {
        let sign = stamps([at + Point::new(12.0, 0.0)], signs::order(stance.order()));
        page.path(&sign, Pen::solid(half.colour()));
        at.x += 32.0;
    }
    let (heading, style) = (
        side.heading.to_uppercase(),
        Type::new(28.0, half.colour()).bold(),
    );
    page.text(at, &heading, style.flush_left());
    at.x += style.width(&heading) + 24.0;
    if side.has_won {
        page.path(
            &stamps([at], signs::STAR),
            Pen::line(INK, 2.0).filled("#e0a81c"),
        );
    }

    let style = Type::new(26.0, INK).flush_right();
    page.text(Point::new(WIDTH - MARGIN, at.y), &side.caption, style);
    let right = WIDTH - MARGIN - style.width(&side.caption) - 14.0;
    let room = ((right - at.x - 8.0) / DIE_PITCH) as usize;
    let (mut dice, mut pips) = (Vec::new(), Vec::new());
    for (index, face) in side.hits.iter().take(room.min(MAX_DICE)).enumerate() {
        let die = Point::new(right - DIE_PITCH * index as f32, at.y);
        dice.push(die);
        pips.extend(signs::pips(*face).map(|(x, y)| die + Point::new(x * 7.0, y * 9.0)));
    }
    page.path(&stamps(dice, signs::DIE), Pen::solid(half.colour()));
    page.path(&stamps(pips, signs::PIP), Pen::solid("#fff"));
}
