//! A 5e stat block, whose traits are prose full of numbers that are not its stats.

use winnow::ascii::{Caseless, space0};
use winnow::combinator::{alt, delimited, opt, preceded, separated_pair};
use winnow::prelude::*;
use winnow::token::take_while;

use super::items::Item;
use super::name::before_size;
use super::reader::Source;
use super::values::{damage, mean_and_dice, number, signed};
use super::vocabulary::ABILITIES;
use super::{Armour, StatLine, ahead, reader};
use crate::mass::{Damage, MassError, Save};

/// `Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2)`, with the text around it.
pub struct BlockAction<'a> {
    pub before: &'a str,
    pub bonus: i32,
    pub damage: Damage,
    pub after: &'a str,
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
    let name = before_size(&before[..start], |_| true)
        .lines()
        .next()
        .unwrap_or_default();
    let text = format!(
        "{name}: {}, Attack {bonus:+}, Damage {damage}",
        &before[start..end]
    );
    let ascending = Armour {
        descending: false,
        ..armour
    };
    let source = Source {
        is_from_book: true,
        is_character: false,
    };
    let mut line = reader::read(&text, ascending, count, source)?;
    line.remarks.looks_descending = false;
    for (ability, modifier, save) in abilities(before) {
        line.stats
            .saves
            .ready
            .insert(ability.to_owned(), Save::Bonus(save));
        if ability == "dex" {
            line.stats.initiative.get_or_insert(modifier);
        }
    }
    let listed = stats.into_iter().find_map(|(_, item)| match item {
        Item::Saves(saves) => Some(saves.ready),
        _ => None,
    });
    // The 8 of `SAVE Str 8` is a score, under the last heading of a table.
    let is_ability = |(name, save): &(String, Save)| {
        ABILITIES.contains(&name.as_str()) && matches!(save, Save::Bonus(_))
    };
    line.stats
        .saves
        .ready
        .extend(listed.into_iter().flatten().filter(is_ability));
    line.stats.check()?;
    let multiattack = before.matches("Multiattack").take(1);
    for rest in multiattack.chain([&before[end..], after]) {
        line.remarks.leave_out(rest);
    }
    Ok(line)
}

/// Each ability with its modifier and its save, from `DEX 14 +2 +4` or from a table of `14 (+2)`.
fn abilities(text: &str) -> Vec<(&'static str, i32, i32)> {
    const NAMES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
    let gap = || take_while(1.., [' ', '\n', '|']);
    let Some(table) = text.find("STR").or_else(|| text.find("Str")) else {
        return Vec::new();
    };
    let scores = ahead::word_starts(&text[table..]).filter_map(|at| {
        let bracketed = delimited('(', signed, ')').map(|modifier| (modifier, modifier));
        let both = separated_pair(signed, gap(), signed);
        let mut score = preceded((number, gap()), alt((bracketed, both)));
        let follows_sign = text[..table + at].ends_with(['+', '-']);
        let found = score.parse_peek(&text[table + at..]).ok();
        found.filter(|_| !follows_sign).map(|(_, found)| found)
    });
    let all: Vec<_> = NAMES.into_iter().zip(scores).collect();
    let is_whole = all.len() == NAMES.len();
    let all = all.into_iter().filter(|_| is_whole);
    all.map(|(name, (modifier, save))| (name, modifier, save))
        .collect()
}
