//! Morale: a group with a score rolls 2d6 at its first loss and at half strength, and flees on more.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::round::MassEngine;
use super::{Group, MassEvent, MassFight};
use tercio_dice::Dice;

/// How far a group's morale has been tried.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nerve {
    #[default]
    Untested,
    HeldFirstLoss,
    HeldAtHalf,
    Fled,
}

impl Nerve {
    pub(super) fn is_untested(&self) -> bool {
        *self == Self::Untested
    }
}

impl MassFight {
    /// The creatures that were described with a group, or else the parts of its band.
    pub fn comrades(&self, index: usize) -> Vec<usize> {
        let own = &self.groups[index];
        let belongs = |other: &Group| match own.pack {
            Some(_) => other.pack == own.pack,
            None => other.band == own.band,
        };
        self.groups.iter().positions(belongs).collect()
    }
}

impl<D: Dice + ?Sized> MassEngine<'_, D> {
    pub fn check_morale(&mut self, index: usize) {
        let hurt = &self.fight.groups[index];
        let is_tried = !hurt.is_character() && hurt.nerve < Nerve::HeldAtHalf;
        let Some(score) = hurt.profile.morale.filter(|_| is_tried) else {
            return;
        };
        let comrades = self.fight.comrades(index);
        let groups = || comrades.iter().map(|at| &self.fight.groups[*at]);
        // One creature's losses are its hit points.
        let (left, began) = match groups().map(|group| u64::from(group.began.1)).sum::<u64>() {
            1 => (hurt.pool, hurt.began.0),
            began => (
                groups().map(|group| u64::from(group.members())).sum(),
                began,
            ),
        };
        let Some(first) = groups().find(|group| group.is_standing()) else {
            return;
        };
        let name = first.name.clone();
        let tried = groups()
            .map(|group| group.nerve)
            .filter(|nerve| *nerve != Nerve::Fled);
        let mut nerve = tried.max().unwrap_or_default();
        for (held, is_due) in [
            (Nerve::HeldFirstLoss, left < began),
            (Nerve::HeldAtHalf, 2 * left <= began),
        ] {
            if is_due && nerve < held {
                let faces = [self.dice.die(6), self.dice.die(6)];
                nerve = if faces[0] + faces[1] > score {
                    Nerve::Fled
                } else {
                    held
                };
                self.tell(|_| MassEvent::Morale {
                    name: name.clone(),
                    faces,
                    score,
                });
            }
        }
        for at in comrades {
            let group = &mut self.fight.groups[at];
            if group.is_standing() {
                (group.nerve, group.withdrawn) = (nerve, nerve == Nerve::Fled);
            }
        }
    }
}
