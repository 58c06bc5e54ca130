//! Battles under any rules: what a war keeps of one, and how one begins and ends.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    FIGHTERS, Fought, Kind, MassTerms, Piece, Refusal, Result, Step, View, Which, name, refuse,
};
use crate::rules::Id;
use crate::rules::field::{FieldBattle, Side};
use crate::rules::mass;
use crate::text::{clip, same};

/// Finished battles that `/log` and `/battle status` still know by name.
const PAST_FIGHTS: usize = 100;
/// As long as an autocomplete value can be.
const MAX_BATTLE_NAME: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fight {
    Field(FieldBattle),
    Mass(mass::Fight),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub id: Id,
    pub side: Side,
    pub standing: bool,
}

impl Fight {
    pub fn members(&self) -> Box<dyn Iterator<Item = Member> + '_> {
        match self {
            Self::Field(field) => Box::new(field.parts.iter().map(|part| Member {
                id: part.army,
                side: part.side,
                standing: part.fate.is_none(),
            })),
            Self::Mass(fight) => {
                Box::new(
                    fight
                        .pieces()
                        .map(|(id, side, standing)| Member { id, side, standing }),
                )
            }
        }
    }

    /// The rounds fought so far.
    pub fn rounds(&self) -> u32 {
        match self {
            Self::Field(field) => field.rounds,
            Self::Mass(fight) => fight.rounds - u32::from(fight.mid_round),
        }
    }

    pub fn field(&self) -> Option<&FieldBattle> {
        match self {
            Self::Field(field) => Some(field),
            Self::Mass(_) => None,
        }
    }

    pub fn mass(&self) -> Option<&mass::Fight> {
        match self {
            Self::Mass(fight) => Some(fight),
            Self::Field(_) => None,
        }
    }

    pub fn mass_mut(&mut self) -> Option<&mut mass::Fight> {
        match self {
            Self::Mass(fight) => Some(fight),
            Self::Field(_) => None,
        }
    }

    pub fn field_mut(&mut self) -> Option<&mut FieldBattle> {
        match self {
            Self::Field(field) => Some(field),
            Self::Mass(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    pub id: Id,
    pub name: String,
    pub channel: u64,
    pub fight: Fight,
    /// The pieces whose players want the next round fought.
    pub ready: BTreeSet<Id>,
    /// When the first of them said so.
    pub waiting_since: Option<Timestamp>,
    /// The side that has offered to end the battle this round.
    pub offer: Option<Side>,
}

impl Battle {
    pub fn new(id: Id, name: String, channel: u64, fight: Fight) -> Self {
        Self {
            id,
            name,
            channel,
            fight,
            ready: BTreeSet::new(),
            waiting_since: None,
            offer: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastFight {
    pub name: String,
    pub channel: u64,
    pub rounds: u32,
    /// The names of those who won; none for a draw.
    pub winners: Vec<String>,
}

/// The rules that a battle will be fought under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Terms {
    Field { ambusher: Option<Side> },
    Mass(MassTerms),
}

impl Terms {
    fn kinds(&self) -> &'static [Kind] {
        match self {
            Self::Field { .. } => &[Kind::Army],
            Self::Mass(_) => FIGHTERS,
        }
    }
}

/// A battle that has not opened yet. It keeps its id when it does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub id: Id,
    pub name: String,
    pub channel: u64,
    /// The attacker, then the defender.
    pub sides: [Id; 2],
    pub terms: Terms,
}

pub enum Started {
    /// It waits for the defender's player.
    Challenged {
        challenge: Challenge,
        player: u64,
    },
    Opened(Fought),
}

impl<'a> View<'a> {
    /// The challenge in this channel that concerns the viewer, when no battle there does.
    pub fn open_challenge(self) -> Option<&'a Challenge> {
        let concerns = |id: &Id| {
            self.war
                .piece(*id)
                .is_some_and(|piece| self.viewer.may_command(piece))
        };
        let mut challenges = self.war.challenges.values().rev();
        let challenge = challenges.find(|challenge| {
            challenge.channel == self.viewer.channel && challenge.sides.iter().any(concerns)
        });
        challenge.filter(|_| self.battle(Which::Only).is_err())
    }

    /// The latest finished battle of that name, or in this channel.
    pub fn past_fight(self, name: Option<&str>) -> Option<&'a PastFight> {
        let fits = |fight: &&PastFight| {
            name.map_or(fight.channel == self.viewer.channel, |name| {
                same(&fight.name, name)
            })
        };
        self.war.past_fights.values().rev().find(fits)
    }

    /// The armies that `attacker` could fight now.
    pub fn opponents(self, attacker: Id) -> impl Iterator<Item = Piece<'a>> {
        let free = self.armies().filter(move |army| {
            army.id != attacker && !army.is_destroyed() && self.battle_of(army.id).is_none()
        });
        free.map(Piece::from)
    }
}

impl super::War {
    /// Of a battle under way or past.
    pub fn name_of(&self, battle: Id) -> Option<&str> {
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
    pub fn channel_of(&self, battle: Id) -> Option<u64> {
        let past = || self.past_fights.get(&battle).map(|fight| fight.channel);
        self.battles
            .get(&battle)
            .map(|battle| battle.channel)
            .or_else(past)
    }
}

impl Step<'_> {
    pub fn start_battle(
        &mut self,
        attacker: impl Into<Which>,
        defender: impl Into<Which>,
        terms: Terms,
        called: Option<&str>,
    ) -> Result<Started> {
        if self.war.settings.is_campaign() {
            self.actor.require_gm(
                "open a battle by hand in a campaign, where armies fight when they meet",
            )?;
        }
        if matches!(terms, Terms::Field { ambusher: Some(_) }) {
            self.actor.require_gm("set an ambush")?;
        }
        let attacker = self.command(attacker, terms.kinds())?;
        let view = self.view();
        let (attacker, defender) = (
            view.find(attacker, terms.kinds())?,
            view.find(defender, terms.kinds())?,
        );
        if attacker.id == defender.id {
            return refuse(format!(
                "{} cannot fight itself. Name another defender.",
                attacker.name
            ));
        }
        let usual = || {
            Ok(clip(
                &format!("{} vs {}", attacker.name, defender.name),
                MAX_BATTLE_NAME,
            ))
        };
        let name = called.map_or_else(usual, |typed| name("battle's name", typed))?;
        if called.is_some() && view.battles().any(|battle| same(&battle.name, &name)) {
            return refuse(format!(
                "A battle called {name} is being fought. Choose another name."
            ));
        }
        let (sides, to_ask) = (
            [attacker.id, defender.id],
            defender
                .player
                .filter(|_| !self.actor.may_command(defender)),
        );
        sides.iter().try_for_each(|id| self.require_fit(*id))?;
        let challenge = Challenge {
            id: self.war.new_id(),
            name,
            channel: self.actor.channel,
            sides,
            terms,
        };
        let Some(player) = to_ask else {
            return self.open(&challenge).map(Started::Opened);
        };
        if self
            .war
            .challenges
            .values()
            .any(|old| old.sides == sides && old.channel == challenge.channel)
        {
            return refuse(
                "That challenge is already waiting for an answer. /battle end takes it back.",
            );
        }
        self.war.challenges.retain(|old| old.sides[0] != sides[0]);
        self.war.challenges.insert(challenge.id, challenge.clone());
        Ok(Started::Challenged { challenge, player })
    }

    /// Lets a player with nobody to fight raise an enemy of their own strength, and attack it.
    pub fn fight_rolled_enemy(&mut self, attacker: Id) -> Result<Started> {
        let attacker = self.command(attacker, &[Kind::Army])?;
        self.require_fit(attacker)?;
        if self
            .view()
            .opponents(attacker)
            .any(|enemy| enemy.player.is_none())
        {
            self.actor
                .require_gm("raise an enemy while an army without a player is free to fight")?;
        }
        let funds = self.war.armies[attacker].cost(self.war.rules());
        let enemy = self.raise_unplayed(Some(funds))?.army.id;
        self.start_battle(attacker, enemy, Terms::Field { ambusher: None }, None)
    }

    pub(super) fn require_fit(&self, id: Id) -> Result<()> {
        self.require_at_peace(id)?;
        match self.war.armies.get(&id).filter(|army| army.is_destroyed()) {
            Some(army) => refuse(format!(
                "{} is destroyed and cannot fight. A GM can restore it with /army rest.",
                army.name
            )),
            None => Ok(()),
        }
    }

    /// Dice rolled before the battle opens would not count in it.
    pub(super) fn require_unchallenged(&self, id: Id) -> Result<()> {
        let mut challenges = self.war.challenges.values();
        match challenges.find(|challenge| {
            challenge.channel == self.actor.channel && challenge.sides.contains(&id)
        }) {
            Some(challenge) => refuse(format!(
                "{} has not opened: the defender must first tap Accept.",
                challenge.name
            )),
            None => Ok(()),
        }
    }

    fn challenge(&self, id: Id) -> Result<Challenge> {
        self.war
            .challenges
            .get(&id)
            .cloned()
            .ok_or_else(|| Refusal("That challenge is no longer open.".into()))
    }

    pub fn accept(&mut self, id: Id) -> Result<Fought> {
        let challenge = self.challenge(id)?;
        let defender = self
            .view()
            .find(challenge.sides[1], challenge.terms.kinds())?;
        if !self.actor.may_command(defender) {
            return refuse(format!(
                "Only the player of {}, or a GM, can accept this challenge.",
                defender.name
            ));
        }
        self.command(challenge.sides[1], challenge.terms.kinds())?;
        challenge
            .sides
            .iter()
            .try_for_each(|id| self.require_fit(*id))?;
        self.open(&challenge)
    }

    /// Either side can call a challenge off.
    pub fn decline(&mut self, id: Id) -> Result<Challenge> {
        let challenge = self.challenge(id)?;
        let kinds = challenge.terms.kinds();
        self.view()
            .commanded(challenge.sides[0], kinds)
            .or_else(|_| self.view().commanded(challenge.sides[1], kinds))?;
        self.war.challenges.remove(&id);
        Ok(challenge)
    }

    fn open(&mut self, challenge: &Challenge) -> Result<Fought> {
        let Challenge {
            id, channel, sides, ..
        } = *challenge;
        match challenge.terms {
            Terms::Mass(ref terms) => self.open_fight(challenge, terms).map(Fought::Mass),
            Terms::Field { ambusher } => {
                let armies = [(sides[0], Side::Attacker), (sides[1], Side::Defender)];
                let opened = self.open_field_battle(
                    id,
                    challenge.name.clone(),
                    channel,
                    &armies,
                    Default::default(),
                    ambusher,
                );
                let is_unawaited = |battle| self.view().holdouts(battle).next().is_none();
                // A GM may want to set the scene first.
                Ok(Fought::Field(
                    match !self.actor.is_gm && self.war.battles.get(&id).is_some_and(is_unawaited) {
                        true => self.fight_through(opened),
                        false => opened,
                    },
                ))
            }
        }
    }

    /// Clears what a piece was doing before it entered a battle.
    pub(super) fn enter_battle(&mut self, id: Id) {
        self.war
            .challenges
            .retain(|challenge| !challenge.sides.contains(&id));
        self.war.drills.remove(&id);
        self.war.drafts.remove(&id);
    }

    /// Stores a battle that goes on.
    pub(super) fn keep_battle(&mut self, battle: &Battle) {
        self.subjects
            .extend(battle.fight.members().map(|member| member.id));
        self.war.battles.insert(battle.id, battle.clone());
    }

    /// Moves a battle into the past.
    pub(super) fn close_battle(&mut self, battle: &Battle, winner: Option<Side>) {
        let won = battle
            .fight
            .members()
            .filter(|member| Some(member.side) == winner);
        let winners = won
            .filter_map(|member| Some(self.war.piece(member.id)?.name.to_owned()))
            .collect();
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
                .map(|member| member.id)
                .chain([battle.id]),
        );
        self.war.battles.remove(&battle.id);
        self.war.past_fights.insert(battle.id, past);
        self.war.past_fights.keep_last(PAST_FIGHTS);
    }
}
