//! When a battle's next round is fought, so that one player cannot rush another, and when it is called off.

use itertools::Itertools;
use jiff::SignedDuration;

use super::mass::turn_order;
use crate::{Battle, FieldReport, Fight, MassReport, Piece, Result, Step, View, Which, refuse};
use tercio_ids::{BattleId, PieceId, Subject, UserId};
use tercio_rules::field::Side;
use tercio_rules::mass::MassError;
use tercio_text::{counted, listed};

/// After this long, those who are ready can force the round.
const PATIENCE: SignedDuration = SignedDuration::from_hours(24);

/// What happened on the field, under whichever rules.
pub enum Fought {
    Field(FieldReport),
    Mass(MassReport),
}

pub enum Progress {
    /// `nudge` holds the players to ping: those who hold the round up, when that is news.
    Waiting {
        battle: BattleId,
        nudge: Vec<UserId>,
    },
    Fought(Fought),
}

pub enum Ending {
    /// The other side has yet to agree.
    Offered {
        battle: BattleId,
        side: Side,
    },
    Ended(Fought),
}

impl<'a> View<'a> {
    /// The pieces still on the field, each with its side.
    pub fn standing(self, battle: &Battle) -> impl Iterator<Item = (Piece<'a>, Side)> {
        let standing = battle.fight.members().filter(|member| member.standing);
        standing.filter_map(move |member| Some((self.war.piece(member.id)?, member.side)))
    }

    /// The pieces whose players the next round waits for.
    pub fn holdouts(self, battle: &Battle) -> impl Iterator<Item = Piece<'a>> {
        let has_plan = move |id| {
            battle.fight.field().is_some()
                && !self.waits_for_table(battle)
                && self
                    .war
                    .armies
                    .get(&id)
                    .is_some_and(|army| army.plan.is_some())
        };
        let pieces = self.standing(battle).map(|(piece, _)| piece);
        pieces.filter(move |piece| {
            piece.player.is_some() && !battle.ready.contains(&piece.id) && !has_plan(piece.id)
        })
    }

    /// The name and player of each piece or character that the next round waits for.
    pub fn awaited_in<'b>(self, battle: &'b Battle) -> Vec<(&'b str, Option<UserId>)>
    where
        'a: 'b,
    {
        let pieces = self
            .holdouts(battle)
            .map(|piece| (piece.name, piece.player));
        let characters = self.awaited_characters(battle).into_iter();
        pieces
            .chain(characters.map(|group| (group.name.as_str(), group.player)))
            .collect()
    }

    /// What a battle's buttons act for: the viewer's own pieces or, for a GM without any, the GM's side.
    pub fn own_in(self, battle: &Battle) -> Result<Vec<PieceId>> {
        let with = |player: Option<UserId>| {
            self.standing(battle)
                .filter(|(piece, _)| piece.player == player)
                .map(|(piece, _)| piece.id)
                .collect_vec()
        };
        match with(self.viewer.user) {
            own if !own.is_empty() => Ok(own),
            _ if !self.viewer.is_gm => refuse(format!(
                "You command nothing in {}: only its players or a GM can do that.",
                battle.name
            )),
            _ => match with(None) {
                unplayed if unplayed.is_empty() => refuse(
                    "Every side here has a player. To act for one, type the command and name its \
                     army.",
                ),
                unplayed => Ok(unplayed),
            },
        }
    }

    /// A character alone gives no say over a fight that somebody else runs.
    fn require_a_say(self, battle: &Battle, to: &str) -> Result<()> {
        let is_hosted = turn_order(battle).is_some_and(|order| order.player.is_some());
        if is_hosted && self.own_in(battle).is_err() {
            return refuse(format!("Only whoever runs this fight, or a GM, can {to}."));
        }
        Ok(())
    }

    /// Refuses a button that was drawn for another round, as the second tap of two is.
    pub fn battle_at(self, id: BattleId, rounds: u32) -> Result<&'a Battle> {
        let battle = self.battle(id)?;
        match battle.fight.rounds() {
            now if now == rounds => Ok(battle),
            now => refuse(format!(
                "That button was for round {}, and round {} is next. Use the newest card, or \
                 /battle status.",
                rounds + 1,
                now + 1
            )),
        }
    }
}

impl Step<'_> {
    /// A GM fights up to `rounds` at once. A player gets ready, and fights them if nobody else is awaited.
    pub fn next_round(
        &mut self,
        which: impl Into<Which<BattleId>>,
        rounds: u32,
    ) -> Result<Progress> {
        let battle = self.view().battle(which)?;
        let id = battle.id;
        if battle
            .fight
            .mass()
            .is_some_and(|fight| fight.waits_on_table())
        {
            return Err(MassError::WaitingOnTable.into());
        }
        if self.actor.is_gm || (turn_order(battle).is_some() && self.view().referees(battle)) {
            return Ok(Progress::Fought(self.fight(id, rounds)));
        }
        let view = self.view();
        view.require_a_say(battle, "roll a whole round")?;
        let awaited = view.awaited_in(battle);
        let own = match view.own_in(battle) {
            Err(_) if view.has_a_voice(battle) => Vec::new(),
            own => own?,
        };
        let was_ready = own.iter().all(|own| battle.ready.contains(own))
            && awaited.iter().all(|(_, player)| *player != self.actor.user);
        if let Some(since) = battle
            .waiting_since
            .filter(|_| was_ready && !awaited.is_empty())
        {
            if view.waits_for_table(battle) {
                return refuse(
                    "You have asked for dice. The other side or a GM must agree, or else the \
                     battle is fought on the table.",
                );
            }
            let left = PATIENCE - self.now.duration_since(since);
            if !left.is_positive() {
                return Ok(Progress::Fought(self.fight(id, 1)));
            }
            let hours = counted((left.as_secs() + 3599) / 3600, "hour", "hours");
            let names = listed(awaited.iter().map(|(name, _)| name));
            return refuse(format!(
                "You are ready, and the round waits for {names}. You can force it in {hours}; a \
                 GM can at any time."
            ));
        }
        self.agree_to_rounds(id, rounds);
        self.get_ready(id, &own, rounds)
    }

    /// Marks pieces ready, and fights if that was all that the round waited for.
    pub fn get_ready(&mut self, id: BattleId, pieces: &[PieceId], rounds: u32) -> Result<Progress> {
        let now = self.now;
        self.subjects
            .extend(pieces.iter().copied().map(Subject::from));
        let battle = &mut self.war.battles[id];
        let is_news = pieces.iter().any(|piece| !battle.ready.contains(piece));
        battle.ready.extend(pieces);
        let is_first = battle.waiting_since.is_none();
        battle.waiting_since.get_or_insert(now);
        let awaited = self.view().awaited_in(&self.war.battles[id]);
        if !awaited.is_empty() {
            let awaited = awaited.iter().filter_map(|(_, player)| *player);
            let awaited = awaited.unique().collect_vec();
            let nudge = if is_first || (is_news && awaited.len() == 1) {
                awaited
            } else {
                Vec::new()
            };
            return Ok(Progress::Waiting { battle: id, nudge });
        }
        if self.war.battles[id].fight.mass().is_some() {
            return Ok(Progress::Fought(self.fight_agreed_rounds(id, rounds)));
        }
        // Another player's readiness was for this round alone.
        let fresh = Battle {
            ready: pieces.iter().copied().collect(),
            ..self.war.battles[id].clone()
        };
        let rounds = if self.view().holdouts(&fresh).next().is_some() {
            1
        } else {
            rounds
        };
        Ok(Progress::Fought(self.fight(id, rounds)))
    }

    /// Fights up to `rounds`, whoever is ready.
    pub fn fight(&mut self, id: BattleId, rounds: u32) -> Fought {
        let old = &self.war.battles[id];
        let battle = Battle::new(id, old.name.clone(), old.channel, old.fight.clone());
        match &battle.fight {
            Fight::Field(_) => Fought::Field(self.fight_field(battle, rounds)),
            Fight::Mass(fight) => Fought::Mass(self.fight_mass(&battle, fight.clone(), rounds)),
        }
    }

    /// A GM ends a battle at once, and may name a winner. Players end it as a draw when both sides ask.
    pub fn end_battle(
        &mut self,
        which: impl Into<Which<BattleId>>,
        winner: Option<Side>,
    ) -> Result<Ending> {
        let battle = self.view().battle(which)?.clone();
        if let Fight::Mass(fight) = &battle.fight
            && fight.turn_order.is_some()
            && self.view().referees(&battle)
        {
            let winner = winner.or(fight.last_standing());
            let ended = self.call_off_mass(&battle, fight.clone(), winner);
            return Ok(Ending::Ended(Fought::Mass(ended)));
        }
        self.view().require_a_say(&battle, "end it")?;
        if winner.is_some() {
            self.actor
                .require_gm("name a winner; a player concedes with /battle withdraw")?;
        }
        if !self.actor.is_gm && battle.fight.mass().is_some() {
            if let Some(side) = self.ask_for_draw(battle.id)? {
                let battle = battle.id;
                return Ok(Ending::Offered { battle, side });
            }
        } else if !self.actor.is_gm {
            self.view().own_in(&battle)?;
            let sides = self
                .view()
                .standing(&battle)
                .filter(|(piece, _)| self.actor.plays(*piece))
                .map(|(_, side)| side);
            if let [side] = sides.unique().collect_vec()[..]
                && battle.offer != Some(side.enemy())
            {
                if self.war.battles[battle.id].offer.replace(side).is_some() {
                    return refuse(
                        "Your side has already offered to end it. The other side or a GM must \
                         agree.",
                    );
                }
                return Ok(Ending::Offered {
                    battle: battle.id,
                    side,
                });
            }
        }
        Ok(Ending::Ended(match &battle.fight {
            Fight::Field(_) => Fought::Field(self.call_off_field(battle, winner)),
            Fight::Mass(fight) => Fought::Mass(self.call_off_mass(&battle, fight.clone(), winner)),
        }))
    }
}
