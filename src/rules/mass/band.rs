//! A band: the parts of one force in a fight. It is as strong and as tough as the force would be
//! whole, so handing parts to players does not change the odds.

use super::{Damage, Group, MassFight, MassRules};

/// A set of bands is the bits of a `u64`.
pub const MAX_BAND: u8 = 63;

impl Group {
    pub(super) fn band_bit(&self) -> u64 {
        1 << self.band
    }

    /// Whether the two were handed out from one force, and are still alike.
    pub(super) fn is_kin_of(&self, other: &Self) -> bool {
        let family = |group: &Self| group.origin.or(group.source.piece());
        family(self) == family(other)
            && (self.side, self.melee, self.size) == (other.side, other.melee, other.size)
            && self.profile == other.profile
    }
}

impl MassFight {
    pub(super) fn free_band(&self) -> u8 {
        let bands = self.groups.iter().map(Group::band_bit);
        bands.fold(0, |set, band| set | band).trailing_ones() as u8
    }

    /// The parts of a group's band that still stand, with their indices.
    pub(super) fn band(&self, index: usize) -> impl Iterator<Item = (usize, &Group)> {
        let band = self.groups[index].band;
        let parts = self.groups.iter().enumerate();
        parts.filter(move |(_, part)| part.band == band && part.is_standing())
    }

    pub fn band_members(&self, index: usize) -> u32 {
        self.band(index).map(|(_, part)| part.members()).sum()
    }

    /// The attack bonus and damage that a group rolls, which are those of its whole band.
    pub fn arms(&self, numbers: &MassRules, index: usize) -> (i32, Damage) {
        self.groups[index].strength_among(self.band_members(index), numbers, self.terms.rules)
    }

    /// What a part deals of the `damage` that it rolled, if it is one of several. The running total
    /// is what is rounded, so that the shares of a roll add up to it.
    pub(super) fn share(&self, index: usize, damage: u64) -> Option<u64> {
        self.band(index).nth(1)?;
        let all = u64::from(self.band_members(index));
        let up_to = |end: usize| {
            let parts = self.band(index).take_while(|(at, _)| *at < end);
            let members: u64 = parts.map(|(_, part)| u64::from(part.members())).sum();
            (damage * members + all / 2) / all
        };
        Some(up_to(index + 1) - up_to(index))
    }

    /// Whether a group has the numbers in its War Roll against another. A band that fights several
    /// at once divides its members among them.
    pub fn outnumbers(&self, numbers: &MassRules, group: usize, foe: usize) -> bool {
        let rolls = |index: usize| {
            let own = self.groups[index].band;
            let pairs = self
                .groups
                .iter()
                .filter_map(|one| Some((one, &self.groups[one.foe?])));
            let engaged = pairs
                .filter(|(one, other)| one.is_standing() && other.is_standing())
                .fold(0, |set, pair| match pair {
                    (part, enemy) | (enemy, part) if part.band == own => set | enemy.band_bit(),
                    _ => set,
                });
            u64::from(engaged.count_ones().max(1))
        };
        let members = |index: usize| u64::from(self.band_members(index));
        members(group) * rolls(foe)
            >= members(foe) * rolls(group) * u64::from(numbers.war_roll.numbers_ratio)
    }
}
