//! Battles under any rules: what a war keeps of one, while it lasts and afterwards.

pub(super) mod challenge;
pub(super) mod characters;
pub(super) mod field;
pub(super) mod joining;

pub(super) mod mass;
pub(super) mod orders;
pub(super) mod report;
pub(super) mod rounds;
pub(super) mod table;

use std::collections::BTreeSet;

use garde::Validate;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::challenge::MAX_BATTLE_NAME;
use super::{Result, Step, View, refuse};
use tercio_ids::{BattleId, ChannelId, PieceId, Subject};
use tercio_rules::field::{FieldBattle, Side};
use tercio_rules::mass::{MAX_STORED_ROUNDS, MassFight};
use tercio_rules::ranges::{line, range};

/// Finished battles that `/log` and `/battle status` still know by name.
const PAST_FIGHTS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Fight {
    Field(#[garde(dive)] SealedBattle),
    Mass(#[garde(dive)] MassFight),
}

/// A field battle with its sealed orders, which no card can read. Cards get a [`super::FieldReport`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(transparent)]
#[garde(transparent)]
pub struct SealedBattle(#[garde(dive)] pub(super) FieldBattle);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BattleMember {
    pub id: PieceId,
    pub side: Side,
    pub standing: bool,
}

impl Fight {
    pub fn members(&self) -> Box<dyn Iterator<Item = BattleMember> + '_> {
        match self {
            Self::Field(SealedBattle(field)) => {
                Box::new(field.parts.iter().map(|part| BattleMember {
                    id: part.army,
                    side: part.side,
                    standing: part.fate.is_none(),
                }))
            }
            Self::Mass(fight) => {
                Box::new(fight.pieces().map(|(id, side, standing)| BattleMember {
                    id,
                    side,
                    standing,
                }))
            }
        }
    }

    /// The rounds fought so far.
    pub fn rounds(&self) -> u32 {
        match self {
            Self::Field(SealedBattle(field)) => field.rounds,
            Self::Mass(fight) => fight.rounds - u32::from(fight.mid_round),
        }
    }

    pub(super) fn field(&self) -> Option<&FieldBattle> {
        match self {
            Self::Field(SealedBattle(field)) => Some(field),
            Self::Mass(_) => None,
        }
    }

    pub fn mass(&self) -> Option<&MassFight> {
        match self {
            Self::Mass(fight) => Some(fight),
            Self::Field(_) => None,
        }
    }

    pub fn mass_mut(&mut self) -> Option<&mut MassFight> {
        match self {
            Self::Mass(fight) => Some(fight),
            Self::Field(_) => None,
        }
    }

    pub(super) fn field_mut(&mut self) -> Option<&mut FieldBattle> {
        match self {
            Self::Field(SealedBattle(field)) => Some(field),
            Self::Mass(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
pub struct Battle {
    #[garde(skip)]
    pub id: BattleId,
    #[garde(custom(line(MAX_BATTLE_NAME)))]
    pub name: String,
    #[garde(skip)]
    pub channel: ChannelId,
    #[garde(dive)]
    pub fight: Fight,
    /// The pieces whose players want the next round fought.
    #[garde(skip)]
    pub ready: BTreeSet<PieceId>,
    /// When the first of them said so.
    #[garde(skip)]
    pub waiting_since: Option<Timestamp>,
    /// The side that has offered to end the battle this round.
    #[garde(skip)]
    pub offer: Option<Side>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(skip)]
    pub claim: Option<table::Claim>,
}

impl Battle {
    pub fn new(id: BattleId, name: String, channel: ChannelId, fight: Fight) -> Self {
        Self {
            id,
            name,
            channel,
            fight,
            ready: BTreeSet::new(),
            waiting_since: None,
            offer: None,
            claim: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct PastFight {
    #[garde(custom(line(MAX_BATTLE_NAME)))]
    pub name: String,
    #[garde(skip)]
    pub channel: ChannelId,
    #[garde(custom(range(0..=MAX_STORED_ROUNDS)))]
    pub rounds: u32,
    /// The names of those who won; none for a draw.
    #[garde(skip)]
    pub winners: Vec<String>,
}

impl<'a> View<'a> {
    pub fn channel_of(self, battle: BattleId) -> Option<ChannelId> {
        self.war.channel_of(battle)
    }

    /// The latest finished battle of that name, or in this channel.
    pub fn past_fight(self, name: Option<&str>) -> Option<&'a PastFight> {
        match name {
            Some(name) => self.war.past_fights.get(&self.logged_battle(name).ok()?),
            None => (self.war.past_fights.values())
                .rev()
                .find(|fight| fight.channel == self.viewer.channel),
        }
    }
}

impl super::War {
    /// Of a battle under way or past.
    pub fn name_of(&self, battle: BattleId) -> Option<&str> {
        let past = || {
            self.past_fights
                .get(&battle)
                .map(|fight| fight.name.as_str())
        };
        self.battles
            .get(&battle)
            .map(|battle| battle.name.as_str())
            .or_else(past)
    }

    /// Of a battle under way or past.
    pub fn channel_of(&self, battle: BattleId) -> Option<ChannelId> {
        let past = || self.past_fights.get(&battle).map(|fight| fight.channel);
        self.battles
            .get(&battle)
            .map(|battle| battle.channel)
            .or_else(past)
    }
}

impl Step<'_> {
    pub(super) fn require_fit(&self, id: PieceId) -> Result<()> {
        self.require_at_peace(id)?;
        match self.war.armies.get(&id).filter(|army| army.is_destroyed()) {
            Some(army) => refuse(format!(
                "{} is destroyed and cannot fight. A GM can restore it with /army rest.",
                army.name
            )),
            None => Ok(()),
        }
    }

    /// Clears what a piece was doing before it entered a battle.
    pub(super) fn enter_battle(&mut self, id: PieceId) {
        self.war
            .challenges
            .retain(|challenge| !challenge.sides.contains(&id));
        self.war.drills.remove(&id);
        self.war.drafts.remove(&id);
    }

    /// Stores a battle that goes on.
    pub(super) fn keep_battle(&mut self, battle: &Battle) {
        self.subjects.extend(
            battle
                .fight
                .members()
                .map(|member| Subject::from(member.id)),
        );
        self.war.battles.insert(battle.id, battle.clone());
    }

    /// Moves a battle into the past.
    pub(super) fn close_battle(&mut self, battle: &Battle, winner: Option<Side>) {
        let won = battle
            .fight
            .members()
            .filter(|member| Some(member.side) == winner);
        let mut winners: Vec<_> = won
            .filter_map(|member| Some(self.war.piece(member.id)?.name.to_owned()))
            .collect();
        if let (Some(fight), Some(side), true) = (battle.fight.mass(), winner, winners.is_empty()) {
            winners.extend(fight.side(side).map(|group| group.name.clone()));
        }
        let past = PastFight {
            name: battle.name.clone(),
            channel: battle.channel,
            rounds: battle.fight.rounds(),
            winners,
        };
        self.subjects.extend(
            battle
                .fight
                .members()
                .map(|member| Subject::from(member.id))
                .chain([battle.id.into()]),
        );
        self.war.battles.remove(&battle.id);
        self.war.past_fights.insert(battle.id, past);
        self.war.past_fights.keep_last(PAST_FIGHTS);
    }
}
