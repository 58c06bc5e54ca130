//! Where the description of one group ends and the next begins. The `and 1` of
//! `ATK 2 claw +4 (1d6) and 1 bite +4 (1d10)` begins no group.

use itertools::Itertools;
use winnow::ascii::space0;
use winnow::combinator::{alt, opt};
use winnow::prelude::*;
use winnow::token::one_of;

use super::ahead::{self, begins};
use super::items::{self, CLAUSE_ENDS, Item};
use super::spelled::spelled;
use super::values::{keyword, signed};
use super::vocabulary::{MOST_ATTACKS, is_weapon, names_attacks};
use super::{QUOTED, block, name};
use crate::mass::MassError;
use tercio_text::clip;

/// The text, cut at each of `joins` that another group follows.
pub fn split<'a>(text: &'a str, joins: &[&str]) -> Result<Vec<&'a str>, MassError> {
    let is_block = block::first_action(text).is_some();
    let end = (text.len(), text.len());
    let cuts = [(0, 0)].into_iter().chain(cuts(text, joins)).chain([end]);
    let (mut groups, mut start, mut group) = (Vec::new(), 0, Outline::default());
    for ((join, from), (to, _)) in cuts.tuple_windows() {
        let piece = text.get(from..to).unwrap_or_default().trim();
        let outline = Outline::of(piece);
        let is_new = if from == 0 {
            false
        } else if is_block && group.ac {
            outline.ac || outline.hd || (to == text.len() && !piece.contains('.'))
        } else {
            group.is_followed_by_group(piece, outline)?
        };
        if is_new {
            groups.push(&text[start..join]);
            (start, group) = (from, Outline::default());
        }
        group.extend(piece, outline);
    }
    groups.push(&text[start..]);
    Ok(groups)
}

/// Refuses stats after the last group that may be meant for all, as in `, all 2HD`.
pub fn check_unshared(groups: &[&str]) -> Result<(), MassError> {
    let [earlier @ .., last] = groups else {
        return Ok(());
    };
    let is_bare = earlier.iter().any(|group| ahead::stats(group).is_empty());
    let comma = last.find(',');
    let shares = |at: &usize| {
        let rest = &last[*at..];
        let verb = opt((keyword(&["with", "have", "are", "at", "of them"]), ' '));
        let stat = alt((items::labelled, items::bare));
        let each =
            begins(rest, keyword(&["each", "apiece"])) && comma.is_some_and(|comma| comma < *at);
        begins(rest, (keyword(&["all", "both"]), ' ', verb, stat))
            || is_bare && (each || ["all", "both"].contains(&rest))
    };
    if earlier.is_empty() || !ahead::word_starts(last).any(|at| shares(&at)) {
        return Ok(());
    }
    Err(MassError::Misread {
        text: clip(last.trim(), QUOTED),
        what: "stats for several groups",
        example: "each group with its own, as in 40 orcs 2HD and 20 goblins 2HD",
    })
}

/// The start and end of each join that a count follows, outside brackets.
fn cuts(text: &str, joins: &[&str]) -> Vec<(usize, usize)> {
    let (mut cuts, mut bracket_end) = (Vec::new(), 0);
    let description = name::description(text).filter(|_| ahead::is_from_book(text));
    for (at, _) in text.char_indices() {
        if at < bracket_end
            || description
                .as_ref()
                .is_some_and(|place| place.contains(&at))
        {
            continue;
        }
        let rest = &text[at..];
        bracket_end = at + ahead::bracketed(rest).map_or(0, str::len);
        if let Some(after) = joins.iter().find_map(|join| rest.strip_prefix(join))
            // The "and" of `a hundred and fifty` is inside a number.
            && !["hundred", "thousand"].iter().any(|word| ahead::ends_with(&text[..at], word))
            && (begins( after.trim_start(), (items::leading_count, one_of(char::is_alphanumeric)), )
 || (!rest.starts_with([',', ';']) && begins_rolled_group(after.trim_start())))
        {
            cuts.push((at, text.len() - after.len()));
        }
    }
    cuts
}

/// `1d4 ogres`, and not the `1d4 fire` of an attack.
fn begins_rolled_group(text: &str) -> bool {
    items::rolled_count.parse_peek(text).is_ok_and(|(rest, _)| {
        let (words, _) = ahead::words(rest);
        (words.iter().take(2)).any(|word| word.ends_with('s') || word.ends_with("men"))
    })
}

/// What a description is in the middle of when it breaks off.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Name,
    Stats,
    Attacks,
    Prose,
}

/// Which stats a description has, found without reading it.
#[derive(Clone, Copy, Default)]
struct Outline {
    hd: bool,
    hp: bool,
    ac: bool,
    ending: Section,
}

impl Outline {
    fn of(text: &str) -> Self {
        let (mut outline, mut last) = (Self::default(), 0);
        if text.contains(['+', '(', ',']) || text.contains(" with ") {
            outline.ending = Section::Stats;
        }
        for (place, item) in ahead::stats(text) {
            outline.hd |= matches!(item, Item::Hd(_) | Item::Hp(_, Some(_)));
            outline.hp |= matches!(item, Item::Hp(..));
            outline.ac |= item.is_armour_class();
            last = place.end;
            outline.ending = match item {
                Item::Preamble | Item::Attacks => Section::Attacks,
                _ => Section::Stats,
            };
        }
        let tail = &text[last..];
        let has = |label: fn(&mut &str) -> _| {
            ahead::word_starts(tail).any(|at| at > 0 && begins::<()>(&tail[at..], label))
        };
        if outline.ending != Section::Name && has(items::prose_label) {
            outline.ending = Section::Prose;
        } else if outline.ending == Section::Attacks && has(items::unused_label) {
            outline.ending = Section::Stats;
        }
        outline
    }

    fn has_member_stats(self) -> bool {
        self.hd || self.hp || self.ac
    }

    fn extend(&mut self, piece: &str, next: Self) {
        self.hd |= next.hd;
        self.hp |= next.hp;
        self.ac |= next.ac;
        if self.ending != Section::Attacks || piece.contains(CLAUSE_ENDS) {
            self.ending = next.ending;
        }
    }

    /// `piece` begins with a count, and `next` is its outline.
    fn is_followed_by_group(self, piece: &str, next: Self) -> Result<bool, MassError> {
        let (clause, tail) = piece.split_once(CLAUSE_ENDS).unwrap_or((piece, ""));
        let Ok((named, count)) = items::leading_count.parse_peek(clause) else {
            return Ok(true);
        };
        let repeats = (self.hd && next.hd) || (self.hp && next.hp) || (self.ac && next.ac);
        if self.ending == Section::Name || repeats || count > MOST_ATTACKS.into() {
            return Ok(true);
        }
        let (words, after) = ahead::words(named);
        let has_arms = begins(after, signed) || ahead::begins_with_dice(after);
        if !has_arms && Self::of(clause).has_member_stats() {
            return Ok(true);
        }
        if names_attacks(count, &words) || begins(named, keyword(&["attack", "attacks"])) {
            return Ok(false);
        }
        // `and two javelins` is as often what the group before carries.
        let is_carried = begins(clause, spelled) && words.iter().any(|word| is_weapon(word));
        let line_goes_on = begins(tail, (space0, alt((items::unused_label, keyword(&["lv"])))));
        match self.ending {
            Section::Attacks if line_goes_on => Ok(false),
            _ if is_carried && !next.has_member_stats() => {
                Err(MassError::GroupOrNot(clip(clause, QUOTED)))
            }
            Section::Attacks if !has_arms => Ok(true),
            Section::Attacks | Section::Prose if !next.has_member_stats() => {
                Err(MassError::GroupOrNot(clip(clause, QUOTED)))
            }
            _ => Ok(true),
        }
    }
}
