//! A 5e stat block, whose traits are prose full of numbers that are not its stats.

use winnow::ascii::{Caseless, space0};
use winnow::combinator::{alt, opt, preceded};
use winnow::prelude::*;

use super::items::Item;
use super::values::{damage, keyword, mean_and_dice, signed};
use super::{Armour, StatLine, ahead, reader};
use crate::rules::mass::{Damage, MassError};

const SIZES: &[&str] = &["tiny", "small", "medium", "large", "huge", "gargantuan"];

/// `Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2)`, with the text around it.
pub struct BlockAction<'a> {
    before: &'a str,
    bonus: i32,
    damage: Damage,
    after: &'a str,
}

/// The first attack that deals damage.
pub fn first_action(text: &str) -> Option<BlockAction<'_>> {
    let mut attack = None;
    for at in ahead::word_starts(text) {
        let label = (Caseless("attack"), opt(Caseless(" roll")), ':', space0);
        if let Ok((_, bonus)) = preceded(label, signed).parse_peek(&text[at..]) {
            attack = Some((&text[..at], bonus));
        }
        let mut hit = preceded((Caseless("hit:"), space0), alt((mean_and_dice, damage)));
        if let Some((before, bonus)) = attack
            && let Ok((after, damage)) = hit.parse_peek(&text[at..])
        {
            return Some(BlockAction {
                before,
                bonus,
                damage,
                after,
            });
        }
    }
    None
}

/// Reads the name, the stats up to the armour class and hit points, and the attack.
pub fn read(
    action: &BlockAction,
    armour: Armour,
    count: Option<u32>,
) -> Result<StatLine, MassError> {
    let BlockAction {
        before,
        bonus,
        damage,
        after,
    } = *action;
    let stats = ahead::stats(before);
    let end_of = |is: fn(&Item) -> bool| {
        let (place, _) = stats.iter().find(|(_, item)| is(item))?;
        Some(place.end)
    };
    let end = end_of(Item::is_armour_class)
        .max(end_of(|item| matches!(item, Item::Hp(..))))
        .unwrap_or(before.len());
    let start = stats.first().map_or(end, |(place, _)| place.start);
    let name = without_type(&before[..start]);
    let text = format!(
        "{name}: {}, Attack {bonus:+}, Damage {damage}",
        &before[start..end]
    );
    let mut line = reader::read(&text, armour, count)?;
    let multiattack = before.matches("Multiattack").take(1);
    for rest in multiattack.chain([&before[end..], after]) {
        line.remarks.leave_out(rest);
    }
    Ok(line)
}

/// `Orc`, of `Orc Medium humanoid (orc), chaotic evil`.
fn without_type(heading: &str) -> &str {
    let size = ahead::word_starts(heading).find(|at| {
        heading[..*at].contains(char::is_alphabetic)
            && ahead::begins(&heading[*at..], keyword(SIZES))
    });
    heading[..size.unwrap_or(heading.len())].trim()
}
