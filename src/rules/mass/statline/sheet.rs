//! The stats found in one line, and the doubts that only the whole line can settle.

use std::ops::Range;

use super::items::{Item, UNARMOURED};
use super::spelled::{level_alone, level_in};
use super::values::{check_damage, check_hit_dice};
use super::{Armour, QUOTED, StatLine, ahead};
use crate::mass::{HitDice, MAX_MEMBERS, MassError, Save, in_range};
use tercio_text::clip;

/// A smaller group has no swarm's bonus, and nobody writes its stats as totals.
const SMALLEST_SWARM: u32 = 10;

/// A number, and where it was typed.
type Placed = (i32, Range<usize>);

pub struct StatSheet<'a> {
    text: &'a str,
    armour: Armour,
    /// The line is a block from a book, whose doubts are listed and not refused.
    pub is_from_book: bool,
    pub line: StatLine,
    attack: Option<Placed>,
    /// The bonus that a THAC0 comes to.
    thac0: Option<Placed>,
    base_attack: Option<Placed>,
    unsigned_attack: Option<Placed>,
    damages: usize,
    /// An armour class that does not say which way it runs.
    written_ac: Option<i32>,
    /// Such as `1d6 +1`, which may hold the attack bonus unless the line has another.
    loose_bonus: Option<Range<usize>>,
    /// A size with no label, which may be one member's.
    loose_size: Option<Range<usize>>,
    /// A Swords & Wizardry line, which has `CL/XP`, gives no attack bonus and only saves to roll.
    has_challenge_level: bool,
    /// An AD&D block, whose morale runs to 20.
    is_advanced: bool,
}

impl<'a> StatSheet<'a> {
    pub fn new(text: &'a str, armour: Armour, is_from_book: bool) -> Self {
        Self {
            text,
            armour,
            is_from_book,
            line: StatLine::default(),
            attack: None,
            thac0: None,
            base_attack: None,
            unsigned_attack: None,
            damages: 0,
            written_ac: None,
            loose_bonus: None,
            loose_size: None,
            is_advanced: is_from_book && ahead::is_advanced(text),
            has_challenge_level: text.replace(' ', "").contains("CL/XP"),
        }
    }

    /// Says whether the item has a place here.
    pub fn enter(&mut self, item: Item, place: Range<usize>) -> Result<bool, MassError> {
        let (StatLine { count, stats, .. }, sum) = (&mut self.line, self.armour.sum);
        match item {
            Item::Count(found) => {
                let found = in_range("A count", found, 1, MAX_MEMBERS)?;
                once("The count", count, found)?;
            }
            // `HD 1-1` is a die less a point, and `HD 3-5` leaves the choice open.
            Item::Hd(hd) if hd.sides.is_none() && -hd.bonus > hd.hundredths as i32 / 100 => {
                if self.is_from_book {
                    stats.hd = stats.hd.or(Some(HitDice { bonus: 0, ..hd }));
                }
                return Err(MassError::Misread {
                    text: clip(&self.text[place], QUOTED),
                    what: "hit dice",
                    example: "one number, as in HD 3, or hit points, as in HD 1-4 hp",
                });
            }
            Item::Hd(hd) => once("HD", &mut stats.hd, check_hit_dice(hd)?)?,
            Item::Hp(hp, hd) => {
                stats.hd = stats.hd.or(hd.map(check_hit_dice).transpose()?);
                once("HP", &mut stats.hp, hp.unsigned_abs())?;
            }
            Item::Protection(ac) if self.armour.descending => {
                return self.enter(Item::Ac(ac), place);
            }
            Item::Ac(ac) => {
                self.written_ac = Some(ac);
                once("AC", &mut stats.ac, self.armour.convert(ac))?;
            }
            Item::AscendingAc(ac) => once("AC", &mut stats.ac, ac)?,
            Item::DescendingAc(ac) => once("AC", &mut stats.ac, sum.saturating_sub(ac))?,
            Item::Initiative(bonus) => once("Initiative", &mut stats.initiative, bonus)?,
            Item::Morale(_) if self.is_advanced => {
                return Ok(false);
            }
            Item::Morale(score) => return Ok(first(&mut stats.morale, score)),
            Item::Size(size) => once("The size", &mut stats.size, size)?,
            Item::LooseSize(size) => {
                self.loose_size = Some(place);
                once("The size", &mut stats.size, size)?;
            }
            Item::Saves(saves) => {
                stats.saves.ready.extend(saves.ready);
                let usual = saves.usual.map(|save| match save {
                    Save::Bonus(number) if self.has_challenge_level => Save::Target(number),
                    _ => save,
                });
                if let Some(usual) = usual {
                    once("The save", &mut stats.saves.usual, usual)?;
                }
            }
            Item::Thac0(thac0, bonus) => {
                let bonus = bonus.unwrap_or(sum.saturating_sub(thac0));
                return Ok(first(&mut self.thac0, (bonus, place)));
            }
            Item::BaseAttack(bonus) => return Ok(first(&mut self.base_attack, (bonus, place))),
            Item::UnsignedAttack(number) => {
                return Ok(first(&mut self.unsigned_attack, (number, place)));
            }
            Item::Attack(bonus) => return Ok(self.enter_attack(bonus, place)),
            Item::Damage(damage) => {
                self.damages += 1;
                if stats.damage.is_some() {
                    return Ok(false);
                }
                stats.damage = Some(check_damage(damage)?);
            }
            Item::Protection(_)
            | Item::ArmourDie
            | Item::Preamble
            | Item::Attacks
            | Item::Remark
            | Item::Unused => {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A member makes one attack: the first that has damage.
    fn enter_attack(&mut self, bonus: i32, place: Range<usize>) -> bool {
        let (words, rest) = ahead::words(&self.text[place.end..]);
        if self.has_challenge_level && !words.is_empty() {
            return false;
        }
        if self.line.stats.damage.is_none()
            && ahead::begins_with_dice(rest)
            && let Some((earlier, typed)) = self.attack.clone()
            // In `Atk +5, +1 sword (1d8)` the second number is the sword's, and `+6/+1` is one weapon.
            && let between = &self.text[typed.end..place.start]
&& (between.contains(" or ") || (words.is_empty() && between.contains(char::is_alphabetic)))
            && earlier != bonus
        {
            self.line.remarks.leave_out(&self.text[typed]);
            self.attack = None;
        }
        first(&mut self.attack, (bonus, place))
    }

    /// The `+1` of `1d6 +1`, which is surely the stat's own in a weapon's bracket.
    pub fn add_loose_bonus(&mut self, to: &Item, bonus: i32, place: Range<usize>, is_sure: bool) {
        let stats = &mut self.line.stats;
        let own = match to {
            Item::Hd(_) => stats.hd.as_mut().map(|hd| &mut hd.bonus),
            _ => stats.damage.as_mut().map(|damage| &mut damage.bonus),
        };
        match own {
            Some(own) if *own == 0 => {
                *own = bonus;
                if !is_sure {
                    self.loose_bonus = Some(place);
                }
            }
            _ => {
                if !self.enter_attack(bonus, place.clone()) {
                    self.line.remarks.leave_out(&self.text[place]);
                }
            }
        }
    }

    /// `given` is a count from outside the line, which wins over the line's own.
    pub fn finish(mut self, given: Option<u32>) -> Result<StatLine, MassError> {
        if given.is_some() {
            (self.line.count, self.line.remarks.count_dice) = (given, None);
        }
        let has_thac0 = self.thac0.is_some();
        self.settle_attack();
        self.settle_level();
        let StatLine {
            count,
            stats,
            remarks,
            ..
        } = &mut self.line;
        if let Some(place) = self.loose_bonus.clone().filter(|_| stats.attack.is_none()) {
            let quote = clip(&self.text[place], QUOTED);
            if !self.is_from_book {
                return Err(MassError::LooseBonus(quote));
            }
            remarks.unsure.push(quote);
        }
        if let Some(place) = self.loose_size.clone()
            && count.is_none()
            && (stats.hd.is_some() || stats.hp.is_some())
        {
            stats.size = None;
            remarks.leave_out(&self.text[place]);
        }
        let is_low = |ac| ac < UNARMOURED || has_thac0;
        remarks.looks_descending = !self.armour.descending && self.written_ac.is_some_and(is_low);
        stats.hd.map(check_hit_dice).transpose()?;
        stats.damage.map(check_damage).transpose()?;
        stats.check()?;
        self.check_not_totals().map(|()| self.line)
    }

    /// A level in words gives the hit dice, unless the line has its own.
    fn settle_level(&mut self) {
        let StatLine {
            name,
            stats,
            remarks,
            ..
        } = &mut self.line;
        if stats.hd.is_some() {
            return;
        }
        let level = level_in(name).or_else(|| {
            let at = (remarks.left_out.iter()).position(|text| level_alone(text).is_some())?;
            level_alone(&remarks.left_out.remove(at))
        });
        stats.hd = level.map(|level| HitDice {
            hundredths: u32::try_from(level * 100).unwrap_or(u32::MAX),
            sides: None,
            bonus: 0,
        });
    }

    /// A THAC0 is the whole bonus, where a sword's `+1` or a base attack is only a part of it.
    fn settle_attack(&mut self) {
        let StatLine { stats, remarks, .. } = &mut self.line;
        let bonuses = [&self.thac0, &self.attack, &self.base_attack];
        for (bonus, place) in bonuses.into_iter().flatten() {
            if stats.attack.get_or_insert(*bonus) != bonus {
                remarks.leave_out(&self.text[place.clone()]);
            }
        }
        let Some((number, place)) = self.unsigned_attack.clone() else {
            return;
        };
        if stats.attack.is_none() && self.damages < 2 {
            stats.attack = Some(number);
            remarks.unsigned_attack = Some(number);
        } else if number != 1 && stats.attack != Some(number) {
            remarks.leave_out(&self.text[place]);
        }
    }

    /// A swarm is published with its members' hit dice and hit points summed, which a line of one
    /// member's stats can look like too.
    fn check_not_totals(&self) -> Result<(), MassError> {
        let StatLine { count, stats, .. } = &self.line;
        let (Some(count @ SMALLEST_SWARM..), Some(hd)) = (*count, stats.hd) else {
            return Ok(());
        };
        let dice = hd.hundredths as i32 / 100;
        let is_weak = match stats.hp {
            Some(hp) => hp % count == 0 && stats.attack.is_none_or(|bonus| bonus < dice),
            None => stats.attack.is_some_and(|bonus| bonus < dice / 2),
        };
        let mut words = self.text.split(|letter: char| !letter.is_alphabetic());
        let says_each = words.any(|word| word.eq_ignore_ascii_case("each") || word == "apiece");
        if says_each || !is_weak || hd.hundredths % (100 * count) != 0 {
            return Ok(());
        }
        Err(MassError::SwarmOrMember {
            count,
            hd: HitDice {
                hundredths: hd.hundredths / count,
                bonus: hd.bonus / count as i32,
                ..hd
            },
            hp: stats.hp.map(|hp| hp / count),
        })
    }
}

/// Fills an empty slot, and says whether it did.
fn first<T>(slot: &mut Option<T>, value: T) -> bool {
    let is_empty = slot.is_none();
    slot.get_or_insert(value);
    is_empty
}

fn once<T: PartialEq>(what: &'static str, slot: &mut Option<T>, value: T) -> Result<(), MassError> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(MassError::Twice(what));
    }
    *slot = Some(value);
    Ok(())
}
