//! Opening a battle by hand, and the challenge that waits for the defender.

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::{
    FIGHTERS, Fought, MassTerms, Piece, PieceKind, Refusal, Result, Step, View, Which, name, refuse,
};
use tercio_dice::Generator;
use tercio_ids::{BattleId, ChannelId, PieceId, UserId};
use tercio_rules::field::{Forecast, Ground, GroundKind, Side};
use tercio_rules::ranges::line;
use tercio_text::{clip, same};

/// As long as an autocomplete value can be.
pub(super) const MAX_BATTLE_NAME: usize = 100;

/// Enough for odds to the nearest five points, in a few milliseconds.
const BATTLES_FOR_ODDS: u32 = 1_000;

/// The rules that a battle will be fought under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Terms {
    Field {
        #[garde(skip)]
        ambusher: Option<Side>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[garde(skip)]
        ground: Option<GroundKind>,
    },
    Mass(#[garde(dive)] MassTerms),
}

impl Terms {
    /// A field battle with no ambush, on ground that favours nobody.
    pub const OPEN_FIELD: Self = Self::Field {
        ambusher: None,
        ground: None,
    };

    fn kinds(&self) -> &'static [PieceKind] {
        match self {
            Self::Field { .. } => &[PieceKind::Army],
            Self::Mass(_) => FIGHTERS,
        }
    }
}

/// A battle that has not opened yet. It keeps its id when it does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Validate)]
pub struct Challenge {
    #[garde(skip)]
    pub id: BattleId,
    #[garde(custom(line(MAX_BATTLE_NAME)))]
    pub name: String,
    #[garde(skip)]
    pub channel: ChannelId,
    /// The attacker, then the defender.
    #[garde(skip)]
    pub sides: [PieceId; 2],
    #[garde(dive)]
    pub terms: Terms,
}

pub enum Started {
    /// It waits for the defender's player or, without one, for a GM.
    Challenged {
        challenge: Challenge,
        player: Option<UserId>,
    },
    Opened(Fought),
}

impl<'a> View<'a> {
    /// The challenge in this channel that concerns the viewer, when no battle there does.
    pub fn open_challenge(self) -> Option<&'a Challenge> {
        let concerns = |id: &PieceId| {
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

    /// The odds of a challenge to a field battle. Its dice are its own, so they stay as first shown.
    pub fn odds(self, challenge: &Challenge) -> Option<Forecast> {
        let Terms::Field { ambusher, ground } = challenge.terms else {
            return None;
        };
        let [attacker, defender] = challenge.sides;
        let (field, armies) = self.matchup(attacker, defender, ground).ok()?;
        let mut dice = Generator::seeded(0);
        Some(field.forecast(
            self.rules(),
            &armies,
            Some(ambusher),
            BATTLES_FOR_ODDS,
            &mut dice,
        ))
    }

    /// Whether it is a rolled enemy, which any player may attack at once.
    pub fn fights_unasked(self, piece: Piece) -> bool {
        piece.player.is_none() && !self.war.needs_gms_consent(piece)
    }

    /// The armies that `attacker` could fight now.
    pub fn opponents(self, attacker: PieceId) -> impl Iterator<Item = Piece<'a>> {
        let free = self.armies().filter(move |army| {
            army.id != attacker && !army.is_destroyed() && self.battle_of(army.id).is_none()
        });
        free.map(Piece::from)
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
        if matches!(
            terms,
            Terms::Field {
                ambusher: Some(_),
                ..
            }
        ) {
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
        let (sides, player) = ([attacker.id, defender.id], defender.player);
        let must_ask = !self.actor.may_command(defender) && !view.fights_unasked(defender);
        sides.iter().try_for_each(|id| self.require_fit(*id))?;
        let challenge = Challenge {
            id: BattleId(self.war.new_id()),
            name,
            channel: self.actor.channel,
            sides,
            terms,
        };
        if !must_ask {
            return self.open(&challenge).map(Started::Opened);
        }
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
    pub fn fight_rolled_enemy(&mut self, attacker: PieceId) -> Result<Started> {
        let attacker = self.command(attacker, &[PieceKind::Army])?;
        self.require_fit(attacker)?;
        if self
            .view()
            .opponents(attacker)
            .any(|enemy| self.view().fights_unasked(enemy))
        {
            self.actor
                .require_gm("roll another enemy while a rolled one is free to fight")?;
        }
        let funds = self.war.armies[attacker].cost(self.war.rules());
        let enemy = self.raise_unplayed(Some(funds))?.army.id;
        self.war.armies[enemy].rolled_enemy = true;
        self.start_battle(attacker, enemy, Terms::OPEN_FIELD, None)
    }

    /// Dice rolled before the battle opens would not count in it.
    pub(crate) fn require_unchallenged(&self, id: PieceId) -> Result<()> {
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

    /// Calls off the challenges that a piece is a part of, and gives their names.
    pub(crate) fn lapse_challenges(&mut self, id: PieceId) -> Vec<String> {
        let involves = |challenge: &Challenge| {
            challenge.sides.contains(&id)
                || matches!(&challenge.terms, Terms::Mass(terms) if terms.allies.iter().any(|(ally, _)| *ally == id))
        };
        let lapsed = self.war.challenges.values().filter(|one| involves(one));
        let names = lapsed.map(|challenge| challenge.name.clone()).collect();
        self.war.challenges.retain(|challenge| !involves(challenge));
        names
    }

    fn challenge(&self, id: BattleId) -> Result<Challenge> {
        self.war
            .challenges
            .get(&id)
            .cloned()
            .ok_or_else(|| Refusal("That challenge is no longer open: it was answered or called off, or one of its sides has changed.".into()))
    }

    pub fn accept(&mut self, id: BattleId) -> Result<Fought> {
        let challenge = self.challenge(id)?;
        let defender = self
            .view()
            .find(challenge.sides[1], challenge.terms.kinds())?;
        if !self.actor.may_command(defender) {
            if defender.player.is_none() {
                self.actor
                    .require_gm(&format!("accept a challenge to {}", defender.name))?;
            }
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
    pub fn decline(&mut self, id: BattleId) -> Result<Challenge> {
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
            Terms::Field { ambusher, ground } => {
                let ground = ground.or_else(|| self.war.ground_under(sides[1]));
                let armies = [(sides[0], Side::Attacker), (sides[1], Side::Defender)];
                let opened = self.open_field_battle(
                    id,
                    challenge.name.clone(),
                    channel,
                    &armies,
                    Ground::named(self.war.rules(), ground),
                    ambusher,
                );
                let is_unawaited = |battle| self.view().holdouts(battle).next().is_none();
                // A GM may want to set the scene first.
                Ok(Fought::Field(
                    if !self.actor.is_gm && self.war.battles.get(&id).is_some_and(is_unawaited) {
                        self.fight_through(opened)
                    } else {
                        opened
                    },
                ))
            }
        }
    }
}
