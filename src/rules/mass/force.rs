//! A force: a group of like creatures that is kept between fights, with its losses.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::{MAX_MEMBERS, MassError, MassRules, Size, Stats, in_range};
use crate::ranges::{MAX_LABEL, line, range};
use crate::{scaled, share_of};
use tercio_ids::{PieceId, UserId};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Force {
    pub id: PieceId,
    #[garde(custom(line(MAX_LABEL / 2)))]
    pub name: String,
    #[garde(dive)]
    pub player: Option<UserId>,
    #[garde(custom(range(0..=MAX_MEMBERS.into())))]
    pub count: u32,
    #[garde(custom(checked_stats))]
    pub stats: Stats,
    /// The members that the force has lost in fights.
    #[garde(custom(range(0..=1_000_000_000)))]
    pub fallen: u32,
    /// Damage from a Swarm War that has not yet cost the force a member.
    #[garde(custom(range(0..=1_000_000_000)))]
    pub wounds: u32,
    /// The count that the force's size stands for. Fighting as one creature, a force with fewer
    /// members has a share of the hit points.
    #[garde(custom(range(0..=MAX_MEMBERS.into())))]
    pub whole: u32,
    /// The hit points that it was left with as a creature, by a fight or by being split.
    pub battered_to: Option<u32>,
    /// The force that this one is a part of.
    pub origin: Option<PieceId>,
    /// Described for one fight, and gone when that ends.
    pub passing: bool,
}

fn checked_stats(stats: &Stats, _: &()) -> garde::Result {
    stats
        .check()
        .map_err(|error| garde::Error::new(format!("are refused: {error}")))
}

impl Force {
    /// With no count, the force has as many members as its size stands for, or else one.
    pub fn new(
        name: String,
        count: Option<u32>,
        stats: Stats,
        numbers: &MassRules,
    ) -> Result<Self, MassError> {
        stats.check()?;
        let usual = stats.size.map_or(1, |size| numbers.sizes[&size].members);
        let mut force = Self {
            name,
            stats,
            ..Self::default()
        };
        force.muster(count.unwrap_or(usual))?;
        Ok(force)
    }

    /// Makes the force `count` strong and unhurt.
    pub fn muster(&mut self, count: u32) -> Result<(), MassError> {
        self.count = in_range("A count", count, 1, MAX_MEMBERS)?;
        (self.whole, self.fallen, self.wounds, self.battered_to) = (count, 0, 0, None);
        Ok(())
    }

    pub fn size(&self, numbers: &MassRules) -> Size {
        self.stats.size.unwrap_or(numbers.size_of(self.whole))
    }

    pub fn creature_hp(&self, numbers: &MassRules) -> u32 {
        let full = numbers.sizes[&self.size(numbers)].hp;
        let share = scaled(full, self.count, self.whole.max(self.count));
        self.battered_to.map_or(share, |left| left.min(share))
    }

    /// Takes `count` members away as a new force, which has no id yet.
    pub fn detach(
        &mut self,
        count: u32,
        name: String,
        numbers: &MassRules,
    ) -> Result<Self, MassError> {
        check_part(&self.name, self.count, count)?;
        // Each share is rounded up, so the hit points are dealt out here or they would grow.
        let hp = self.creature_hp(numbers);
        let share = share_of(hp, count, self.count).max(1);
        self.count -= count;
        self.battered_to = Some(hp.saturating_sub(share).max(1));
        let origin = Some(self.origin.unwrap_or(self.id));
        Ok(Self {
            id: PieceId::default(),
            name,
            count,
            fallen: 0,
            wounds: 0,
            battered_to: Some(hp.saturating_sub(self.creature_hp(numbers)).max(1)),
            origin,
            ..self.clone()
        })
    }

    pub fn absorb(&mut self, other: &Self) -> Result<(), MassError> {
        if self.stats != other.stats {
            return Err(MassError::Unlike(self.name.clone(), other.name.clone()));
        }
        self.count = in_range("A count", self.count + other.count, 0, MAX_MEMBERS)?;
        self.whole = self.whole.max(other.whole).max(self.count);
        self.fallen = self.fallen.saturating_add(other.fallen);
        self.battered_to = None;
        Ok(())
    }
}

pub(super) fn check_part(name: &str, members: u32, part: u32) -> Result<(), MassError> {
    match members {
        ..=1 => Err(MassError::TooSmall(name.to_owned())),
        _ if (1..members).contains(&part) => Ok(()),
        _ => Err(MassError::BadPart {
            name: name.to_owned(),
            members,
        }),
    }
}
