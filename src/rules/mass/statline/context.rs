//! What an unlabelled number or a bracket means, by the words around it.

use winnow::ascii::space0;
use winnow::combinator::{alt, opt, peek, terminated};
use winnow::prelude::*;
use winnow::token::one_of;

use super::ahead::{self, begins};
use super::items::{self, Item, clause_end};
use super::left_out::Weight;
use super::reader::{Last, StatReader};
use super::spelled::spelled;
use super::values::{dice, keyword, number, range, signed, size_named};
use super::vocabulary::{
    CONDITIONS, HARMLESS, MOST_ATTACKS, THREATS, TRAITS, is_weapon, names_attacks,
};

impl StatReader<'_> {
    /// Whether a bracket gives further stats. The save of `poison (save 12)` is the victim's.
    pub fn holds_stats(&self, inside: &str) -> bool {
        let save = items::labelled.verify(|item| matches!(item, Item::Saves(_)));
        if matches!(self.last, Last::Word(_)) && begins(inside, save) {
            return false;
        }
        if self.listing_attacks && begins(&self.input[1..], items::flat_damage) {
            return false;
        }
        size_named(inside).is_some()
            || items::opens_with_short_label(inside)
            || ahead::begins_with_label(inside)
            || begins(inside, (items::labelled, opt(" each"), clause_end))
    }

    /// Whether the save that runs from `start` to here is the member's usual one, as it is not in
    /// `poison save +2` or `save 12 or die`.
    pub fn is_own_save(&self, start: usize) -> bool {
        let before = self.text[..start].trim_end_matches([' ', ':']);
        let word = before
            .rsplit([' ', '(', ',', '+'])
            .next()
            .unwrap_or_default();
        let is_name = word.starts_with(char::is_uppercase) && self.sheet.line.name.ends_with(word);
        let is_labelled =
            self.text[..start].ends_with(": ") && self.sheet.line.name.ends_with(word);
        let outcome = (
            " or ",
            keyword(&["die", "be", "take", "fall", "lose", "flee", "suffer"]),
        );
        (is_name || is_labelled || !begins(word, keyword(THREATS))) && !self.sees(outcome)
    }

    /// Whether `and two trolls` follows in a line that already has its count.
    pub fn begins_another_group(&self) -> bool {
        let join = (keyword(&["and", "&", "plus"]), ' ', spelled, ' ');
        let Ok((rest, _)) = { join }.parse_peek(self.input) else {
            return false;
        };
        let (words, _) = ahead::words(rest);
        self.sheet.line.count.is_some()
            && !self.listing_attacks
            && !words.is_empty()
            && !words.iter().any(|word| is_weapon(word))
    }

    pub fn follows_weapon(&self) -> bool {
        match self.last {
            Last::Word(word) => self.clause.has_attack || is_weapon(word),
            Last::Item(Item::Attack(_) | Item::Preamble) => true,
            _ => false,
        }
    }

    /// Whether a bracket gives an attack's numbers. After another stat it mostly explains that
    /// stat, as in `AC 13 (+3 leather)` or `HD 2 (2d8)`.
    pub fn holds_arms(&self, inside: &str) -> bool {
        let (words, rest) = ahead::words(inside);
        let has_dice = ahead::begins_with_dice(rest.trim_start_matches(','));
        let leads_with_dice = has_dice && words.iter().all(|word| is_weapon(word));
        match &self.last {
            _ if words.first().is_some_and(|word| TRAITS.contains(word)) => false,
            Last::Item(Item::Hd(hd)) => {
                let spells_out = dice.verify(|dice| dice.dice == hd.hundredths / 100);
                let follows_figure = self.text[..self.at()].trim_end();
                let follows_figure = follows_figure.ends_with(|last: char| last.is_ascii_digit());
                let bonus = (signed, alt((clause_end, (' ', dice).void())));
                let is_health = begins(inside, (dice, space0, keyword(&["hp", "hit points"])));
                if is_health {
                    return false;
                }
                begins(inside, bonus)
                    || (leads_with_dice && !(follows_figure && begins(inside, spells_out)))
            }
            Last::Item(item) if item.is_armour_class() => leads_with_dice,
            Last::Item(Item::Remark) => has_dice,
            Last::Item(item) if !item.is_of_attack() => false,
            Last::Item(Item::Damage(_)) => false,
            _ => has_dice || begins(inside, signed),
        }
    }

    /// Whether the signed number just passed is the attack bonus, as in `+1 Sword`, and not a
    /// bonus to something else, as in `+1 shield`, `Stealth +6` or `+2 against elves`.
    pub fn is_attack_bonus(&self) -> bool {
        let (mut words, rest) = ahead::words(self.input);
        if self.sees((space0, keyword(CONDITIONS))) || begins(rest, (items::any_label, clause_end))
        {
            return false;
        }
        // A bonus belongs with the damage that follows it, and only the first damage is used.
        if ahead::begins_with_dice(rest) {
            return !self.has_damage();
        }
        // `by weapon +1` and `a second blow at +4` qualify the damage before them.
        let qualifies = matches!(self.last, Last::Word("weapon" | "at"));
        if (words.first() == Some(&"with") || qualifies) && self.has_damage() {
            return false;
        }
        words.retain(|word| Weight::of_word(word) == Weight::Words);
        if self.listing_attacks || (self.naming && self.sheet.line.name.is_empty()) {
            return true;
        }
        match self.last {
            Last::Word(word) if is_weapon(word) => true,
            _ if !words.is_empty() => words.iter().any(|word| is_weapon(word)),
            Last::Word(_) => ahead::begins_with_dice(rest.trim_start_matches(',')),
            _ => true,
        }
    }

    /// Whether the dice that begin `typed` are damage, as they are not in `surprises on 1-3`.
    pub fn is_damage(&self, typed: &str) -> bool {
        // `Attacks: 1d8 spikes Damage: 1d6` rolls how many attacks there are.
        let is_bracketed = self.at() <= self.weapon_bracket_end;
        if self.listing_attacks && !is_bracketed && ahead::reaches_damage_field(self.input) {
            return false;
        }
        let Last::Word(word) = self.last else {
            return true;
        };
        let is_harmless = begins(word, keyword(HARMLESS)) || begins(word, keyword(CONDITIONS));
        let is_plain = !begins(typed, alt((range, items::points)));
        !is_harmless && (self.clause.has_attack || is_weapon(word) || is_plain)
    }

    /// Whether a bonus or dice that open at `start` without a label belong to a book's notes: they
    /// stand before its line of attacks, deep in a sentence, or well after its damage.
    pub fn is_in_notes(&self, start: usize) -> bool {
        const LONGEST_WEAPON_NAME: usize = 6;
        if !self.sheet.is_from_book || self.listing_attacks {
            return false;
        }
        let is_early = self.first_strike.is_some_and(|strike| start < strike);
        let is_in_sentence =
            self.words_in_a_row > LONGEST_WEAPON_NAME && start > self.weapon_bracket_end;
        self.has_left_attacks || (!self.follows_weapon() && (is_early || is_in_sentence))
    }

    /// Whether the dice just passed may be a number of attacks, as in a book's `ATK 2d4 eye rays`.
    pub fn may_count_attacks(&self) -> bool {
        let (words, _) = ahead::words(self.input);
        self.sheet.is_from_book
            && matches!(self.last, Last::Item(Item::Preamble))
            && self.at() > self.weapon_bracket_end
            && words
                .first()
                .is_some_and(|word| !is_weapon(word) && *word != "or")
    }

    /// The `x2` of `claws x2` is no count of members.
    pub fn repeats_attack(&self, times: i64) -> bool {
        (self.clause.has_attack || self.clause.has_words) && times <= MOST_ATTACKS.into()
    }

    /// The number that leads into an attack with no label of its own: `1 x bite` or `2 claws`.
    pub fn further_attacks(&mut self) -> Option<i32> {
        let times = (space0, keyword(&["x"]), peek(' '));
        let mut lead = (terminated(number, peek(one_of([' ', 'x']))), opt(times));
        let (after, (number, times)) = lead.parse_peek(self.input).ok()?;
        let (words, rest) = ahead::words(after);
        let is_armed = self.armed || self.clause.has_attack;
        let has_arms = begins(rest, signed) || rest.starts_with('(');
        let is_listed = self.listing_attacks && (self.clause.has_attack || has_arms);
        let is_attack = names_attacks(number.into(), &words)
            || begins(after, (' ', keyword(&["attack", "attacks"])))
            || (times.is_some() && (is_armed || has_arms || ahead::begins_with_dice(after)))
            || (!words.is_empty() && (is_listed || (number == 1 && self.listing_attacks)))
            || (number == 1 && is_armed && has_arms);
        if !is_attack {
            return None;
        }
        self.input = after;
        self.take((' ', keyword(&["attack", "attacks"])));
        Some(number)
    }
}
