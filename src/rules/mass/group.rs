//! A group: one force, one part of it or one character, as it stands in a fight.

use garde::Validate;
use serde::{Deserialize, Serialize};

use super::force::check_part;
use super::{
    BONUS, Damage, Force, MAX_ATTACKS, MAX_BAND, MAX_MARKS, MAX_MEMBERS, MAX_POOL, MassError,
    MassRules, NamedAttack, Nerve, Profile, RuleSet, Save, SaveRoll, Size, TimedCondition,
};
use crate::field::Side;
use crate::ranges::{MAX_LABEL, items, line, range};
use tercio_dice::Dice;
use tercio_ids::{PieceId, UserId};
use tercio_text::equal;

/// Where a group's losses go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Force(PieceId),
    Army(PieceId),
    Character,
    /// Described for an ordinary fight, and kept nowhere else.
    Described,
}

impl Source {
    pub fn piece(self) -> Option<PieceId> {
        match self {
            Self::Force(id) | Self::Army(id) => Some(id),
            Self::Character | Self::Described => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[garde(allow_unvalidated)]
pub struct Group {
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    pub side: Side,
    pub source: Source,
    /// The force from which this group's force was split.
    pub origin: Option<PieceId>,
    /// A number that the fight gives to all the parts of a force that fight as one.
    #[garde(custom(range(0..=MAX_BAND.into())))]
    pub band: u8,
    #[garde(dive)]
    pub player: Option<UserId>,
    #[garde(dive)]
    pub profile: Profile,
    /// Set where the group fights as one creature.
    pub size: Option<Size>,
    /// What damage comes off: hit points, or hit dice in HD damage.
    #[garde(custom(range(0..=MAX_POOL)))]
    pub pool: u64,
    /// So many points of the pool stand for so many members.
    #[garde(custom(points_and_members(1, 1)))]
    pub worth: (u64, u64),
    /// The group's hit points and members when the fight began.
    #[garde(custom(points_and_members(self.pool, self.pool.min(1))))]
    pub began: (u64, u32),
    #[garde(inner(custom(range(BONUS))))]
    pub initiative: Option<i32>,
    /// A character whose player rolls their attacks at the table.
    pub by_hand: bool,
    /// Whether the group has had its turn in this round.
    pub acted: bool,
    pub withdrawn: bool,
    /// The index of the group that this one fights.
    pub foe: Option<usize>,
    /// The key of the melee that has taken the group out of the War Roll.
    pub melee: Option<u32>,
    /// The name of the group that this one's survivors rejoin.
    pub parent: Option<String>,
    /// How many further rounds the group's player has agreed to.
    #[serde(default)]
    pub agreed_rounds: u32,
    /// The group's player has asked for a draw since the last round.
    #[serde(default)]
    pub agreed_draw: bool,
    /// A saved character's. The profile's attack bonus is added to each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(dive, custom(items(0..=MAX_ATTACKS)))]
    pub attacks: Vec<NamedAttack>,
    /// A number shared by creatures that were described together, and that check morale together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<u8>,
    #[serde(default, skip_serializing_if = "Nerve::is_untested")]
    pub nerve: Nerve,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(dive, custom(items(0..=MAX_MARKS)))]
    pub conditions: Vec<TimedCondition>,
}

/// Bounds a pair of hit points and members, given the least of each.
fn points_and_members<T: Copy + Into<i128>>(
    least_points: u64,
    least_members: u64,
) -> impl Fn(&(u64, T), &()) -> garde::Result {
    move |(points, members), ()| {
        range(least_points as i64..=MAX_POOL)(points, &())?;
        range(least_members as i64..=MAX_MEMBERS.into())(members, &())
    }
}

impl Group {
    pub fn muster(
        force: &Force,
        source: Source,
        side: Side,
        numbers: &MassRules,
        rules: RuleSet,
    ) -> Self {
        let (profile, count) = (force.stats.profile(numbers, rules), u64::from(force.count));
        let (hp, hd) = (u64::from(profile.hp), u64::from(profile.hd.hundredths));
        let (pool, worth) = match rules {
            RuleSet::Swarm | RuleSet::WarRoll => (
                (count * hp).saturating_sub(u64::from(force.wounds).min(hp - 1)),
                (hp, 1),
            ),
            RuleSet::Hd => ((count * hd).div_ceil(100), (hd, 100)),
            RuleSet::Creature => {
                let hp = u64::from(force.creature_hp(numbers));
                (hp, (hp.max(1), count.max(1)))
            }
        };
        Self {
            name: force.name.clone(),
            side,
            source,
            origin: force.origin,
            band: 0,
            player: force.player,
            profile,
            size: (rules == RuleSet::Creature).then(|| force.size(numbers)),
            pool,
            worth,
            began: (pool, force.count),
            initiative: None,
            by_hand: false,
            acted: false,
            withdrawn: false,
            foe: None,
            melee: None,
            parent: None,
            agreed_rounds: 0,
            agreed_draw: false,
            attacks: Vec::new(),
            pack: None,
            nerve: Nerve::Untested,
            conditions: Vec::new(),
        }
    }

    pub fn members(&self) -> u32 {
        let (points, members) = self.worth;
        (self.pool * members)
            .div_ceil(points)
            .min(self.began.1.into()) as u32
    }

    pub fn is_standing(&self) -> bool {
        self.pool > 0 && !self.withdrawn
    }

    pub fn is_character(&self) -> bool {
        self.source == Source::Character
    }

    /// A character, or one creature of an ordinary fight.
    pub fn is_single(&self) -> bool {
        self.is_character() || (self.source == Source::Described && self.began.1 == 1)
    }

    /// Whether the table keeps its hit points, as the fight was given none.
    pub fn is_only_named(&self) -> bool {
        self.began.0 == 0 && self.source.piece().is_none()
    }

    /// Tells it from the fight's other groups in a button, which has no room for its name.
    pub fn key(&self) -> u32 {
        let mut checksum = flate2::Crc::new();
        checksum.update(self.name.as_bytes());
        checksum.sum()
    }

    /// A character, or an army fought as one creature, is told by hit points and not by members.
    pub fn counts_hit_points(&self) -> bool {
        self.is_single() || self.size.is_some()
    }

    /// A character who was given no health stays in the order, and cannot be attacked.
    pub fn has_a_turn(&self) -> bool {
        self.is_standing() || (self.is_only_named() && !self.withdrawn)
    }

    /// Forgets what the group's player has agreed to.
    pub fn clear_consent(&mut self) {
        (self.agreed_rounds, self.agreed_draw) = (0, false);
    }

    /// The attack bonus and damage of this group alone. Both shrink as a swarm does.
    pub fn strength(&self, numbers: &MassRules, rules: RuleSet) -> (i32, Damage) {
        self.strength_among(self.members(), numbers, rules)
    }

    pub(super) fn strength_among(
        &self,
        members: u32,
        numbers: &MassRules,
        rules: RuleSet,
    ) -> (i32, Damage) {
        let (attack, mut damage) = (self.profile.attack, self.profile.damage);
        let tens = members / numbers.swarm.members_per_bonus;
        match rules {
            RuleSet::Creature => return (attack, damage),
            RuleSet::Hd => {}
            RuleSet::Swarm | RuleSet::WarRoll => damage.dice += tens,
        }
        (attack + tens as i32, damage)
    }

    /// Takes points off the pool, and gives the members that fall.
    pub(super) fn hurt(&mut self, points: u64) -> u32 {
        let before = self.members();
        self.pool = self.pool.saturating_sub(points);
        before - self.members()
    }

    /// The points of the pool that so many members hold, rounded up.
    pub(super) fn points_of(&self, members: u64) -> u64 {
        (members * self.worth.0).div_ceil(self.worth.1)
    }

    /// The members that an `area` catches, and the damage in all if each takes `each`, up to all that
    /// it has. An army fought as one creature is caught once, like any creature.
    pub(super) fn caught_in(&self, area: Option<u32>, each: u64) -> (Option<u32>, u64) {
        let area = area.filter(|_| self.size.is_none());
        let caught = area.map(|area| area.min(self.members()));
        let dealt = caught.map_or(each, |caught| {
            (each * u64::from(caught)).min(self.points_of(caught.into()))
        });
        (caught, dealt)
    }

    /// Moves `count` members to a new group.
    pub(super) fn take(&mut self, count: u32, name: String) -> Self {
        let pool = self.points_of(count.into()).min(self.pool);
        self.pool -= pool;
        Self {
            name,
            pool,
            began: (pool, count),
            foe: None,
            ..self.clone()
        }
    }

    /// Like [`Self::take`], but for good: the part no longer counts toward this group's losses.
    pub(super) fn split(&mut self, count: u32, name: String) -> Result<Self, MassError> {
        let members = self.members();
        check_part(&self.name, members, count)?;
        let mut part = self.take(count, name);
        // Where a point is worth several members, each part keeps a point and exactly its own members.
        self.pool = self.pool.max(1);
        self.began.0 = self.began.0.saturating_sub(part.pool).max(self.pool);
        self.began.1 -= count;
        if self.worth.1 > 1 && (self.size.is_some() || self.members() != members - count) {
            self.worth = (self.pool, (members - count).into());
            part.worth = (part.pool, count.into());
        }
        Ok(part)
    }

    pub(super) fn is_ready_for(&self, threat: &str) -> bool {
        self.named_save(threat).is_some()
    }

    fn named_save(&self, threat: &str) -> Option<&Save> {
        let ready = self.profile.ready.iter();
        equal(threat, ready.map(|(known, save)| (save, known.as_str())))
    }

    pub fn save_against(&self, threat: Option<&str>) -> Save {
        let ready = threat.and_then(|threat| self.named_save(threat));
        *ready.unwrap_or(&self.profile.save)
    }

    pub fn roll_save(
        &self,
        threat: Option<&str>,
        difficulty: i32,
        dice: &mut (impl Dice + ?Sized),
    ) -> SaveRoll {
        let (bonus, needed) = match self.save_against(threat) {
            Save::Bonus(bonus) => (bonus, difficulty),
            Save::Target(target) => (0, target),
        };
        SaveRoll {
            name: self.name.clone(),
            threat: threat.map(str::to_owned),
            face: dice.die(20),
            bonus: bonus + self.profile.forewarned,
            needed,
        }
    }
}
